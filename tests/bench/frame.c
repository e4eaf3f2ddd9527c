/* The frame: its rate beside osgviewer's, how it grows with the town, its evenness, and what it asks of a graphics
 * card. Each timed drive is a child process under Xvfb, as the peer's is, so that its memory can be told too. */
#include "base/array.h"
#include "base/clock.h"
#include "base/histogram.h"
#include "support/bench.h"
#include "support/picture/display.h"
#include "support/picture/popping.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    WIDTH_PX = 1280,
    HEIGHT_PX = 720,
    ROAD_USERS = 200,
    LOAD_PLACES = 12,
};

static const double ROUTE_M = 400, LAP_S = 6, EYE_HEIGHT_M = 1.2;
static const double PEER_FOV_DEG = 50, PEER_LIMIT_S = 60, PEER_KEY_M = 2, POLL_S = 0.05;

typedef struct drive {
    const char *city_path;
    double lap_s;
    double whole_range_m; /* 0 for the station as it is used: from the seat, with mirrors, at its own range */
    uint64_t seed;
    bool is_paced;               /* as the station is unless --vsync is off */
    const char *route_city_path; /* the route is found in this city, which may be a part of the one that is drawn */
} drive;

typedef struct timing {
    double frames_a_second, median_ms, p99_ms, processor_ms, triangles, peak_mib;
} timing;

static double processor_time_s(pid_t id)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    clock_getcpuclockid(id, &clock);
    clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static tour tour_of(const char *city_path, double length_m, uint64_t seed)
{
    city *town = studio_city(city_path);
    tour route = tour_make(town, length_m, seed);
    city_close(town);
    return route;
}

static tour route_of(const drive *plan)
{
    city *part = studio_city(plan->route_city_path);
    city *whole = studio_city(plan->city_path);
    tour route = tour_make(part, ROUTE_M, plan->seed);
    for (city_point *point = route.points; point < route.points + route.count; point++)
        point->at = xyz_at(projection_to_plane(&whole->origin, projection_to_globe(&part->origin, xy_of(point->at))),
                           point->at.z);
    city_close(part);
    city_close(whole);
    return route;
}

static scene scene_at(const drive *plan, const tour *route, double t, scene_car *car)
{
    city_place place = tour_place(route, t * ROUTE_M / LAP_S);
    *car = studio_car(place.at, place.heading_rad);
    scene shown = plan->whole_range_m > 0
                      ? studio_scene(xyz_add(place.at, (xyz){0, 0, EYE_HEIGHT_M}), place.heading_rad, 0)
                      : studio_seat_scene(car);
    shown.t = t;
    return shown;
}

/* The child's part. The first lap warms up, as the peer's does, and the second is timed. */
static int drive_and_print(const drive *plan)
{
    renderer_options options = {.width_px = WIDTH_PX,
                                .height_px = HEIGHT_PX,
                                .quality = QUALITY_LOW,
                                .has_no_vsync = !plan->is_paced,
                                .draw_distance_m = plan->whole_range_m,
                                .fov_deg = plan->whole_range_m > 0 ? PEER_FOV_DEG : 0};
    error err;
    city *town = studio_city(plan->city_path);
    renderer *screens = renderer_open(&options, &err);
    assert_that(screens != NULL && renderer_set_city(screens, town, &err), "%s", err.message);
    tour route = route_of(plan);
    histogram frame_ms;
    double triangles = 0;
    double processor_s = 0;
    for (int lap = 0; lap < 2; lap++) {
        scene_car car;
        scene shown = scene_at(plan, &route, 0, &car);
        renderer_wait_until_loaded(screens, &shown);
        frame_ms = (histogram){0};
        triangles = 0;
        processor_s = processor_time_s(getpid());
        double began_s = clock_now_s();
        for (double t = 0; t < plan->lap_s;) {
            shown = scene_at(plan, &route, t, &car);
            renderer_wait_for_frame(screens);
            renderer_draw(screens, &shown);
            renderer_present(screens);
            t = clock_now_s() - began_s;
            histogram_add(&frame_ms, 1000 * (t - shown.t));
            triangles += (double)renderer_read_stats(screens).drawn.triangles;
        }
    }
    double frames = (double)frame_ms.count;
    printf("{\"rate\": %f, \"median\": %f, \"p99\": %f, \"processor\": %f, \"triangles\": %f}\n",
           1000 * frames / frame_ms.sum, histogram_percentile(&frame_ms, 50), histogram_percentile(&frame_ms, 99),
           1000 * (processor_time_s(getpid()) - processor_s) / frames, triangles / frames);
    renderer_close(screens);
    city_close(town);
    free(route.points);
    return EXIT_SUCCESS;
}

static timing time_drive(drive plan)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    outcome ran = assert_runs(COMMAND(self, "--drive", plan.city_path, text_of("%f", plan.lap_s),
                                      text_of("%f", plan.whole_range_m), text_of("%d", (int)plan.seed),
                                      plan.is_paced ? "paced" : "free", plan.route_city_path));
    json_t *figures = json_loads(ran.out, 0, NULL);
    timing found = {json_number_at(figures, "rate"),      json_number_at(figures, "median"),
                    json_number_at(figures, "p99"),       json_number_at(figures, "processor"),
                    json_number_at(figures, "triangles"), ran.peak_mib};
    json_decref(figures);
    return found;
}

/* OpenSceneGraph's camera looks down its z axis: a quarter turn about x levels it, and a turn about z aims it. */
static const char *write_peer_route(const char *city_path)
{
    tour route = tour_of(city_path, ROUTE_M, 1);
    g_autoptr(GString) keys = g_string_new(NULL);
    for (int key = 0; key <= ROUTE_M / PEER_KEY_M; key++) {
        city_place place = tour_place(&route, key * PEER_KEY_M);
        xy half_turn = xy_scale(xy_from_heading((place.heading_rad - M_PI / 2) / 2), M_SQRT1_2);
        g_string_append_printf(keys, "%f %f %f %f %f %f %f %f\n", key * PEER_KEY_M * LAP_S / ROUTE_M, place.at.x,
                               place.at.y, place.at.z + EYE_HEIGHT_M, half_turn.x, half_turn.y, half_turn.y,
                               half_turn.x);
    }
    free(route.points);
    return scratch_file("route.path", keys->str);
}

/* osgviewer prints its mean frame rate after each lap. */
static double rate_of_lap(const process *peer, unsigned lap)
{
    static const char LABEL[] = "average frame rate = ";
    while (clock_now_s() < peer->began_s + PEER_LIMIT_S) {
        g_autofree char *text = NULL;
        g_file_get_contents(peer->out_path, &text, NULL, NULL);
        g_auto(GStrv) laps = g_strsplit(text != NULL ? text : "", LABEL, -1);
        if (g_strv_length(laps) > lap)
            return g_ascii_strtod(laps[lap], NULL);
        clock_sleep(POLL_S);
    }
    return NAN;
}

static timing time_peer(const char *city_path)
{
    g_autofree char *program = g_find_program_in_path("osgviewer");
    if (program == NULL) {
        printf("osgviewer is not installed (package openscenegraph), so it is not measured\n");
        return (timing){.frames_a_second = NAN, .processor_ms = NAN, .peak_mib = NAN};
    }
    const char *model = scratch_path("city.obj");
    assert_runs(COMMAND("causeway-hub", "export", city_path, "-o", model));
    process peer = process_start(COMMAND("stdbuf", "--output=L", program, "--window", "0", "0", text_of("%d", WIDTH_PX),
                                         text_of("%d", HEIGHT_PX), model, "-p", write_peer_route(city_path)));
    rate_of_lap(&peer, 1);
    double processor_s = processor_time_s(peer.id);
    timing found = {.frames_a_second = rate_of_lap(&peer, 2)};
    found.processor_ms = 1000 * (processor_time_s(peer.id) - processor_s) / (found.frames_a_second * LAP_S);
    found.peak_mib = process_stop(&peer, SIGTERM).peak_mib;
    return found;
}

static void compare_with_peer(const char *name, const char *city_path)
{
    city *town = studio_city(city_path);
    double whole_range_m = xy_distance(town->low, town->high);
    city_close(town);

    timing ours = time_drive((drive){city_path, LAP_S, whole_range_m, 1, false, city_path});
    timing theirs = time_peer(city_path);
    bench_table(text_of("%s, all %.1f km of it in range, 1280x720, low", name, whole_range_m / 1000), "osgviewer");
    bench_row("frames a second", ours.frames_a_second, theirs.frames_a_second, "at least 2");
    bench_row("processor time a frame, ms", ours.processor_ms, theirs.processor_ms, "");
    bench_row("peak memory, MiB", ours.peak_mib, theirs.peak_mib, "");
    bench_row("triangles a frame", ours.triangles, NAN, "");
    bench_row("p99 frame over the median, unpaced", ours.p99_ms / ours.median_ms, NAN, "");
}

static timing time_town(const char *city_path, const char *route_city_path)
{
    enum {
        ROUTES = 3
    };
    timing mean = {0};
    for (uint64_t seed = 1; seed <= ROUTES; seed++) {
        timing found = time_drive((drive){city_path, LAP_S / 3, 0, seed, false, route_city_path});
        mean.median_ms += found.median_ms / ROUTES;
        mean.processor_ms += found.processor_ms / ROUTES;
        mean.p99_ms += found.p99_ms / ROUTES;
        mean.peak_mib += found.peak_mib / ROUTES;
    }
    return mean;
}

/* The small town is the part of the large one about its start, so that both are driven along the same streets. */
static void compare_town_sizes(void)
{
    static const double SMALL_M = 1500;
    const char *map = scratch_path("town.osm");
    const char *small_path = scratch_path("small.city");
    assert_runs(COMMAND("causeway-hub", "generate", "--size", text_of("%f", SMALL_M * sqrt(10) / 1000), "-o", map));
    city *town = studio_city(map);
    xy start = xy_of(city_start_place(town, 0).at);
    lat_lon low = projection_to_globe(&town->origin, xy_sub(start, (xy){SMALL_M / 2, SMALL_M / 2}));
    lat_lon high = projection_to_globe(&town->origin, xy_add(start, (xy){SMALL_M / 2, SMALL_M / 2}));
    city_close(town);
    assert_runs(COMMAND(
        "causeway-hub", "import", map, "-o", small_path,
        text_of("--bbox=%f,%f,%f,%f", low.longitude_deg, low.latitude_deg, high.longitude_deg, high.latitude_deg)));

    timing small = time_town(small_path, small_path);
    timing large = time_town(studio_city_path(map), small_path);
    bench_table("A town of ten times the area, from the seat with mirrors, 1280x720, low", "a 1.5 km town");
    bench_row("median frame, ms", large.median_ms, small.median_ms, "at most 1.2");
    bench_row("processor time a frame, ms", large.processor_ms, small.processor_ms, "");
    bench_row("peak memory, MiB", large.peak_mib, small.peak_mib, "at most 1.5");
    bench_row("p99 frame over the median, unpaced", large.p99_ms / large.median_ms, small.p99_ms / small.median_ms, "");
}

/* Cars, vans, buses, cyclists and people, on the lanes that lead from the start. */
static void scatter_road_users(const char *city_path, shown_thing *users)
{
    static const body_model MODELS[] = {BODY_HATCHBACK, BODY_SALOON,  BODY_PEDESTRIAN, BODY_HATCHBACK,  BODY_VAN,
                                        BODY_SALOON,    BODY_CYCLIST, BODY_HATCHBACK,  BODY_PEDESTRIAN, BODY_BUS};
    enum {
        ROUTES = 10
    };
    for (uint32_t route_number = 0; route_number < ROUTES; route_number++) {
        tour route = tour_of(city_path, 2 * ROUTE_M, route_number + 1);
        for (uint32_t i = route_number; i < ROAD_USERS; i += ROUTES) {
            city_place place = tour_place(&route, 2 * ROUTE_M * (i + 2) / (ROAD_USERS + 2));
            users[i] =
                studio_thing(i + 2, MODELS[i / ROUTES % COUNT_OF(MODELS)], 0x808080, place.at, place.heading_rad);
        }
        free(route.points);
    }
}

/* The mean samples that pass the depth test in a frame whose shadow maps are already drawn. */
static double count_samples(renderer *screens, const scene *shown)
{
    GLuint query = 0;
    GLuint samples = 0;
    glGenQueries(1, &query);
    glBeginQuery(GL_SAMPLES_PASSED, query);
    renderer_draw(screens, shown);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    glDeleteQueries(1, &query);
    return samples;
}

static void report_load(const char *name, const char *city_path, quality level)
{
    static shown_thing users[ROAD_USERS];
    scatter_road_users(city_path, users);
    tour route = tour_of(city_path, ROUTE_M, 1);
    renderer *screens = studio_open(
        city_path, (renderer_options){.screen_count = 3, .width_px = 1920, .height_px = 1080, .quality = level});
    draw_counts sum = {0};
    draw_counts most = {0};
    double overdraw = 0;
    for (int place = 0; place < LOAD_PLACES; place++) {
        scene_car car;
        scene shown = scene_at(&(drive){0}, &route, (place + 0.5) * LAP_S / LOAD_PLACES, &car);
        shown.things = users;
        shown.thing_count = ROAD_USERS;
        renderer_wait_until_loaded(screens, &shown);
        glEnable(GL_RASTERIZER_DISCARD); /* counting needs no pixels, and they take seconds here */
        renderer_draw(screens, &shown);
        if (place == LOAD_PLACES / 2)
            glDisable(GL_RASTERIZER_DISCARD);
        overdraw += count_samples(screens, &shown);
        draw_counts drawn = renderer_read_stats(screens).drawn;
        sum = (draw_counts){sum.triangles + drawn.triangles, sum.draw_calls + drawn.draw_calls};
        most = (draw_counts){MAX(most.triangles, drawn.triangles), MAX(most.draw_calls, drawn.draw_calls)};
    }
    GLint samples = 0;
    glGetIntegerv(GL_SAMPLES, &samples);
    bool is_medium = level == QUALITY_MEDIUM;
    bench_table(text_of("%s, 3x1920x1080, three mirrors, 200 road users, %s", name, is_medium ? "medium" : "high"),
                "no peer");
    bench_row("triangles a frame, mean", (double)sum.triangles / LOAD_PLACES, NAN, is_medium ? "under 150000" : "");
    bench_row("triangles a frame, most", (double)most.triangles, NAN, "");
    bench_row("draw calls a frame, mean", (double)sum.draw_calls / LOAD_PLACES, NAN, is_medium ? "under 300" : "");
    bench_row("draw calls a frame, most", (double)most.draw_calls, NAN, "");
    bench_row("overdraw, half way along", overdraw / (3.0 * 1920 * 1080 * MAX(samples, 1)), NAN, "");
    renderer_close(screens);
    free(route.points);
}

static void report_seat(const char *name, const char *city_path, double lap_s)
{
    timing seated = time_drive((drive){city_path, lap_s, 0, 1, true, city_path});
    bench_table(text_of("%s, from the seat with mirrors, paced, 1280x720, low", name), "no peer");
    bench_row("median frame, ms", seated.median_ms, NAN, "");
    bench_row("p99 frame over the median", seated.p99_ms / seated.median_ms, NAN, "at most 1.5");
    bench_row("triangles a frame", seated.triangles, NAN, "");
}

static void report_popping(const char *name, const char *city_path)
{
    popping found = popping_measure(&(popping_drive){city_path, 480, 270, QUALITY_LOW, 700, 14, 1.0 / 30});
    bench_table(
        text_of("%s, %zu frames over %zu sectors, 480x270, low", name, found.frame_count, found.sectors_crossed),
        "with no fades");
    bench_row("largest step in the difference, % of pixels", 100 * found.faded_step, 100 * found.unfaded_step,
              "ours at most 0.2");
}

static bool is_wanted(int argc, char **argv, const char *part)
{
    return argc < 2 || strcmp(argv[1], part) == 0;
}

static void report_city(int argc, char **argv, const char *name)
{
    const char *map = strcmp(name, "harbour") == 0 ? name : reference_path(text_of("maps/%s.osm.pbf", name));
    if (map == NULL || (argc > 2 && strcmp(argv[2], name) != 0))
        return;
    if (is_wanted(argc, argv, "peer"))
        compare_with_peer(name, studio_city_path(map));
    if (argc > 1 && is_wanted(argc, argv, "popping"))
        report_popping(name, studio_city_path(map));
    if (is_wanted(argc, argv, "seat"))
        report_seat(name, studio_city_path(map), LAP_S);
    for (quality level = QUALITY_MEDIUM; level <= QUALITY_HIGH && is_wanted(argc, argv, "load"); level++)
        report_load(name, studio_city_path(map), level);
}

/* The arguments may name one part (peer, seat, load, size, or the slow popping, which runs only when named), and then
 * one city. */
int main(int argc, char **argv)
{
    if (argc == 8 && strcmp(argv[1], "--drive") == 0)
        return drive_and_print(&(drive){argv[2], strtod(argv[3], NULL), strtod(argv[4], NULL),
                                        strtoull(argv[5], NULL, 10), strcmp(argv[6], "paced") == 0, argv[7]});

    static const char *const CITIES[] = {"harbour", "dublin", "helsinki", "monaco", "austin"};
    process server = display_start(WIDTH_PX, HEIGHT_PX);
    if (bench_is_short(argc, argv))
        report_seat("harbour", studio_city_path("harbour"), 0.5);
    for (size_t i = 0; i < COUNT_OF(CITIES); i++) {
        report_city(argc, argv, CITIES[i]);
        g_setenv("SDL_VIDEODRIVER", "x11", TRUE); /* a studio changes it */
    }
    if (is_wanted(argc, argv, "size"))
        compare_town_sizes();
    display_stop(&server);
    return EXIT_SUCCESS;
}
