/* The picture, drawn by the real renderer and read back. */
#include "base/array.h"
#include "city/lookup.h"
#include "render/quality.h"
#include "support/driving/sketch.h"
#include "support/picture/popping.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>

enum {
    WIDTH_PX = 480,
    HEIGHT_PX = 270
};

typedef bool colour_test(const uint8_t *rgb);

static bool is_red(const uint8_t *rgb)
{
    return rgb[0] > 90 && rgb[0] > 2 * rgb[1] && rgb[0] > 2 * rgb[2];
}

static bool is_magenta(const uint8_t *rgb)
{
    return rgb[0] > 90 && rgb[0] > 2 * rgb[1] && rgb[2] > 2 * rgb[1];
}

typedef struct blob {
    double count;
    xy middle; /* from the top left of the picture */
} blob;

static blob find_blob(const picture *taken, colour_test *belongs, int first_column, int end_column)
{
    blob found = {0};
    for (int y = 0; y < taken->height; y++)
        for (int x = first_column; x < end_column; x++)
            if (belongs(picture_pixel(taken, x, y))) {
                found.count++;
                found.middle = xy_add(found.middle, (xy){x + 0.5, y + 0.5});
            }
    found.middle = xy_scale(found.middle, 1 / fmax(found.count, 1));
    return found;
}

static const screen_layout TRIPLE = {.count = 3,
                                     .width_px = WIDTH_PX,
                                     .height_px = HEIGHT_PX,
                                     .width_m = 0.6,
                                     .bezel_m = 0.05,
                                     .distance_m = 0.65,
                                     .side_angle_deg = 35};

/* Where a pixel of TRIPLE is in the room, were its bezel this wide. */
static xyz pixel_in_room(xy pixel, double bezel_m)
{
    double pitch_m = TRIPLE.width_m / WIDTH_PX;
    double left_m = (1.5 * WIDTH_PX - pixel.x) * pitch_m;
    double up_m = (HEIGHT_PX / 2.0 - pixel.y) * pitch_m;
    if (fabs(left_m) < TRIPLE.width_m / 2)
        return (xyz){TRIPLE.distance_m, left_m, up_m};
    double past_hinge_m = fabs(left_m) - TRIPLE.width_m / 2 + bezel_m / 2;
    double angle_rad = radians(TRIPLE.side_angle_deg);
    return (xyz){TRIPLE.distance_m - past_hinge_m * sin(angle_rad),
                 copysign((TRIPLE.width_m + bezel_m) / 2 + past_hinge_m * cos(angle_rad), left_m), up_m};
}

/* A line looks straight when all of its pixels lie in one plane with the eye. */
static double largest_bend_px(const picture *taken, scene_line line, double bezel_m)
{
    xyz normal = xyz_unit(xyz_cross(line.from, line.to));
    double bend_m = 0;
    for (int x = 0; x < taken->width; x++) {
        blob crossing = find_blob(taken, is_magenta, x, x + 1);
        assert_that(crossing.count > 0, "the line misses column %d", x);
        bend_m = fmax(bend_m, fabs(xyz_dot(normal, pixel_in_room(crossing.middle, bezel_m))));
    }
    return bend_m / (TRIPLE.width_m / WIDTH_PX);
}

TEST(a_straight_line_stays_straight_across_angled_screens_and_their_bezels)
{
    renderer *studio = studio_open(NULL, (renderer_options){.layout = &TRIPLE});
    scene_line line = {{10, 45, -8}, {10, -45, 7}, 0xff00ffff};
    scene shown = studio_scene((xyz){0}, 0, 0);
    shown.lines = &line;
    shown.line_count = 1;
    picture taken = studio_take(studio, &shown);
    renderer_close(studio);

    assert_between(largest_bend_px(&taken, line, TRIPLE.bezel_m), 0, 1);
    assert_between(largest_bend_px(&taken, line, 0), 4, INFINITY);
    g_free(taken.rgb);
}

/* A red car in the next lane to the left, and a magenta one in the lane beyond it. */
static picture take_overtakers(renderer *studio, double look_rad, double behind_m)
{
    scene_car car = studio_car((xyz){0}, 0);
    car.thing.colour = 0x808080;
    const shown_thing others[] = {studio_thing(2, BODY_SALOON, 0xff0000, (xyz){-behind_m, 3, 0}, 0),
                                  studio_thing(3, BODY_VAN, 0xff00ff, (xyz){-behind_m - 3, 6.3, 0}, 0)};
    scene shown = studio_seat_scene(&car);
    shown.camera.look_rad = look_rad;
    shown.things = others;
    shown.thing_count = COUNT_OF(others);
    return studio_take(studio, &shown);
}

/* The red pixels that the other cars add to the cockpit's own. */
static picture only_overtakers(renderer *studio, double look_rad, double behind_m)
{
    static const double OUT_OF_SIGHT_M = 5000;
    picture taken = take_overtakers(studio, look_rad, behind_m);
    picture empty = take_overtakers(studio, look_rad, OUT_OF_SIGHT_M);
    for (size_t i = 0; i < (size_t)taken.width * (size_t)taken.height * 3; i += 3)
        if (memcmp(taken.rgb + i, empty.rgb + i, 3) == 0)
            memset(taken.rgb + i, 0, 3);
    g_free(empty.rgb);
    return taken;
}

/* In a mirror, unlike a camera that faces back, what is farther to the left is seen farther to the left. */
static void assert_left_mirror_shows_overtakers(renderer *studio, int end_column, int right_mirror_from)
{
    picture taken = only_overtakers(studio, 0, 13);
    blob nearer_lane = find_blob(&taken, is_red, 0, end_column);
    blob farther_lane = find_blob(&taken, is_magenta, 0, end_column);
    assert_between(nearer_lane.count, 15, INFINITY);
    assert_between(farther_lane.count, 15, INFINITY);
    assert_between(nearer_lane.middle.x - farther_lane.middle.x, 8, 60);
    assert_near(find_blob(&taken, is_red, right_mirror_from, taken.width).count, 0, 0);
    g_free(taken.rgb);
}

TEST(a_car_behind_and_to_the_left_is_in_the_left_mirror_the_right_way_round)
{
    renderer *studio = studio_open(NULL, (renderer_options){.screen_count = 3});
    assert_left_mirror_shows_overtakers(studio, 800, 1400);
    renderer_close(studio);
}

TEST(one_screen_shows_that_mirror_as_an_inset_and_a_shoulder_check_shows_a_car_alongside)
{
    renderer *studio = studio_open(NULL, (renderer_options){0});
    assert_left_mirror_shows_overtakers(studio, 160, 480);

    picture ahead = only_overtakers(studio, 0, 1.5);
    picture aside = only_overtakers(studio, radians(105), 1.5);
    double in_mirror = find_blob(&ahead, is_red, 0, ahead.width).count;
    assert_between(find_blob(&aside, is_red, 0, aside.width).count, 2000 + 5 * in_mirror, INFINITY);
    g_free(ahead.rgb);
    g_free(aside.rgb);
    renderer_close(studio);
}

static scene_car car_at_start(const char *city_name)
{
    city *town = studio_city(city_name);
    city_place start = city_start_place(town, 0);
    city_close(town);
    return studio_car(start.at, start.heading_rad);
}

/* The mean of all channels over a patch of the ground about 12 m ahead of the bonnet. */
static double brightness_ahead(renderer *studio, const scene *shown)
{
    picture taken = studio_take(studio, shown);
    double sum = 0;
    int count = 0;
    for (int y = taken.height * 55 / 100; y < taken.height * 59 / 100; y++)
        for (int x = taken.width * 47 / 100; x < taken.width * 57 / 100; x++, count += 3)
            sum += picture_pixel(&taken, x, y)[0] + picture_pixel(&taken, x, y)[1] + picture_pixel(&taken, x, y)[2];
    g_free(taken.rgb);
    return sum / count;
}

TEST(night_is_dark_until_the_headlamps_are_on)
{
    renderer *studio = studio_open("pad", (renderer_options){.has_no_mirrors = true});
    scene_car car = car_at_start("pad");
    scene shown = studio_seat_scene(&car);
    double by_day = brightness_ahead(studio, &shown);
    shown.conditions.hour = 23;
    assert_between(brightness_ahead(studio, &shown) / by_day, 0.05, 0.3);
    car.thing.state.lamps = LAMP_HEAD;
    assert_between(brightness_ahead(studio, &shown) / by_day, 0.6, 1.5);
    renderer_close(studio);
}

TEST(fog_hides_a_bus_that_is_plain_on_a_clear_day)
{
    renderer *studio = studio_open("pad", (renderer_options){0});
    shown_thing bus = studio_thing(2, BODY_BUS, 0xff0000, (xyz){60, 0, 0}, M_PI / 2);
    scene shown = studio_scene((xyz){0, 0, 1.2}, 0, 0);
    shown.things = &bus;
    shown.thing_count = 1;
    for (int fog = 0; fog <= 1; fog++) {
        shown.conditions.fog = fog;
        picture taken = studio_take(studio, &shown);
        assert_between(find_blob(&taken, is_red, 0, taken.width).count, fog ? 0 : 300, fog ? 0 : INFINITY);
        g_free(taken.rgb);
    }
    renderer_close(studio);
}

static bool is_sky(const uint8_t *rgb)
{
    return rgb[2] > 200 && rgb[2] > rgb[0] + 20;
}

/* Monaco's tunnels fork, merge and run side by side at different heights. */
TEST(no_sky_shows_through_the_floor_of_a_tunnel)
{
    const char *map = reference_path_or_skip("maps/monaco.osm.pbf");
    city *town = studio_city(map);
    renderer *studio = studio_open(
        map, (renderer_options){.width_px = 96, .height_px = 54, .quality = QUALITY_LOW, .draw_distance_m = 150});
    int views = 0;
    for (const city_road *road = town->roads; road < town->roads + town->road_count; road++) {
        line_pose middle = line_pose_at(city_line_of(town, road->line), road->length_m / 2);
        if (!(road->flags & ROAD_TUNNEL) || middle.at.z > -4)
            continue;
        scene shown = studio_scene(xyz_add(middle.at, (xyz){0, 0, 1.2}), xy_heading(middle.forward), radians(-24));
        picture taken = studio_take(studio, &shown);
        assert_that(find_blob(&taken, is_sky, 0, taken.width).count == 0, "sky at %.0f, %.0f", middle.at.x,
                    middle.at.y);
        g_free(taken.rgb);
        views++;
    }
    assert_between(views, 30, INFINITY);
    renderer_close(studio);
    city_close(town);
}

static bool is_lamp(const uint8_t *rgb)
{
    return rgb[0] > 245 && rgb[1] > 245 && rgb[2] > 235;
}

/* A road that runs east through a tunnel of 400 m, under a lit street. */
static const char *road_with_tunnel(void)
{
    sketch map = sketch_begin((lat_lon){52.5, 13.4});
    sketch_way(&map, "-300,0 0,0", "highway=secondary&lit=no");
    sketch_way(&map, "0,0 400,0", "highway=secondary&tunnel=yes&layer=-1");
    sketch_way(&map, "400,0 700,0", "highway=secondary&lit=no");
    sketch_way(&map, "130,3 270,3", "highway=residential&lit=yes");
    return scratch_file("tunnel.osm", sketch_to_xml(&map));
}

static xyz place_on_road(const char *map, double east_m)
{
    city *town = studio_city(map);
    xy origin = projection_to_plane(&town->origin, (lat_lon){52.5, 13.4});
    lane_match road = city_nearest_lane(
        town, &(lane_query){.at = {origin.x + east_m, origin.y, -5}, .forward = {1, 0}, .is_roads_only = true});
    assert_that(road.lane != CITY_NONE, "there is no road %.0f m east", east_m);
    city_close(town);
    return road.foot.pose.at;
}

static picture take_from_road(const char *map, double east_m, bool has_full_detail)
{
    renderer *studio = studio_open(
        map, (renderer_options){.width_px = WIDTH_PX, .height_px = HEIGHT_PX, .has_full_detail = has_full_detail});
    scene shown = studio_scene(xyz_add(place_on_road(map, east_m), (xyz){0, 0, 1.2}), 0, 0);
    picture taken = studio_take(studio, &shown);
    renderer_close(studio);
    return taken;
}

TEST(a_tunnel_has_lamps_and_is_seen_through_its_mouth)
{
    const char *map = road_with_tunnel();
    picture inside = take_from_road(map, 200, false);
    blob lamps = find_blob(&inside, is_lamp, 0, inside.width);
    assert_between(lamps.count, 20, 2000);
    assert_between(lamps.middle.y, 0, HEIGHT_PX / 2.0);

    picture outside = take_from_road(map, -15, false), unculled = take_from_road(map, -15, true);
    assert_between(picture_difference(&outside, &unculled), 0, 0.002);
    g_free(inside.rgb);
    g_free(outside.rgb);
    g_free(unculled.rgb);
}

/* How much of the picture a bus, a walker and the own cabin change between noon and night, at this place. */
static double change_at_night(renderer *studio, xyz foot)
{
    const shown_thing things[] = {studio_thing(2, BODY_BUS, 0xFFFFFF, xyz_add(foot, (xyz){10, 0, 0}), 0),
                                  studio_thing(3, BODY_PEDESTRIAN, 0xFFFFFF, xyz_add(foot, (xyz){3, 0.4, 0}), 0)};
    scene_car car = studio_car(foot, 0);
    scene shown = studio_seat_scene(&car);
    shown.things = things;
    shown.thing_count = COUNT_OF(things);
    picture by_day = studio_take(studio, &shown);
    shown.conditions.hour = 23;
    picture by_night = studio_take(studio, &shown);
    double change = picture_difference(&by_day, &by_night);
    g_free(by_day.rgb);
    g_free(by_night.rgb);
    return change;
}

TEST(road_users_in_a_tunnel_look_the_same_by_day_and_by_night)
{
    const char *map = road_with_tunnel();
    xyz inside = place_on_road(map, 200);
    renderer *studio = studio_open(map, (renderer_options){.width_px = 160, .height_px = 90, .has_no_mirrors = true});
    assert_between(change_at_night(studio, inside), 0, 0.03);
    renderer_close(studio);
}

TEST(the_sun_casts_shadows_at_medium_quality_and_a_wet_night_draws_there_too)
{
    /* From above, at seven in the morning, a town is much darker with its shadows than without. */
    scene_car car = car_at_start("harbour");
    scene shown = studio_scene(xyz_add(car.thing.state.position, (xyz){0, 0, 90}), 0, -M_PI / 2);
    shown.conditions.hour = 7;
    renderer_options options = {.width_px = 160, .height_px = 90, .draw_distance_m = 400};
    renderer *studio = studio_open("harbour", options);
    picture plain = studio_take(studio, &shown);
    renderer_close(studio);
    options.quality = QUALITY_MEDIUM;
    studio = studio_open("harbour", options);
    picture shaded = studio_take(studio, &shown);
    double darkened = 0;
    for (int i = 0; i < plain.width * plain.height * 3; i += 3)
        darkened += shaded.rgb[i] < 0.8 * plain.rgb[i];
    assert_between(darkened / (plain.width * plain.height), 0.2, 0.9);

    shown = studio_seat_scene(&car);
    shown.conditions = (world_conditions){.hour = 23, .rain = 1};
    assert_between(brightness_ahead(studio, &shown), 5, 100);
    renderer_close(studio);
    g_free(plain.rgb);
    g_free(shaded.rgb);
}

/* Mesa takes another name for its driver from the environment, so the renderer believes that it has a graphics card. */
TEST(a_graphics_card_is_timed_at_its_first_start_and_the_choice_is_kept)
{
    enum {
        SIDE_PX = 32
    };
    g_setenv("force_gl_renderer", "Test card", TRUE);
    renderer_options options = {.width_px = SIDE_PX, .height_px = SIDE_PX, .draw_distance_m = 50};
    renderer *studio = studio_open("pad", options);
    g_unsetenv("force_gl_renderer");
    g_autofree char *card = g_strdup((const char *)glGetString(GL_RENDERER));
    if (strcmp(card, "Test card") != 0) {
        renderer_close(studio);
        g_clear_pointer(&card, g_free);
        skip();
        return;
    }
    assert_int_equal(quality_recall(card, (size_t)SIDE_PX * SIDE_PX), QUALITY_AUTOMATIC);
    scene shown = studio_scene((xyz){0, 0, 1.2}, 0, 1.2);
    g_free(studio_take(studio, &shown).rgb);
    assert_int_equal(quality_recall(card, (size_t)SIDE_PX * SIDE_PX), renderer_read_stats(studio).quality);
    renderer_close(studio);
}

TEST(sectors_come_and_go_within_the_budget_as_the_eye_crosses_the_town)
{
    static const size_t BUDGET_MIB = 2;
    renderer *studio = studio_open(
        "harbour",
        (renderer_options){
            .width_px = 64, .height_px = 36, .fov_deg = 4, .memory_budget_mib = BUDGET_MIB, .waits_for_sectors = true});
    double most_bytes = 0;
    for (int frame = 0; frame < 500; frame++) {
        scene shown = studio_scene((xyz){-1000 + 10.0 * frame, 0, 30}, 0, 0);
        shown.t = frame * 0.1;
        renderer_draw(studio, &shown);
        most_bytes = fmax(most_bytes, (double)renderer_read_stats(studio).mesh_bytes);
    }
    assert_between(most_bytes / (1 << 20), (double)BUDGET_MIB * 0.6, (double)BUDGET_MIB);
    assert_int_equal(renderer_read_stats(studio).sectors_loaded, 0);
    assert_int_equal(renderer_read_stats(studio).mesh_bytes, 0);
    renderer_close(studio);
}

/* An unlit straight road of 4 km in open country, with a tower on either side every 150 m. */
static const char *avenue_of_towers(void)
{
    static const double DEGREES_A_METRE = 1 / 111320.0, HALF_LENGTH_M = 2000, SPACING_M = 150, TOWER_M = 40;
    static const xy CORNERS[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    g_autoptr(GString) nodes = g_string_new(NULL);
    g_autoptr(GString) ways = g_string_new(
        "<way id='1'><nd ref='1'/><nd ref='2'/><tag k='highway' v='primary'/><tag k='lit' v='no'/></way>\n");
    for (int end = 1; end <= 2; end++)
        g_string_append_printf(nodes, "<node id='%d' lat='0' lon='%f'/>\n", end,
                               (2 * end - 3) * HALF_LENGTH_M * DEGREES_A_METRE);
    for (int tower = 0; tower < 2 * (int)(2 * HALF_LENGTH_M / SPACING_M); tower++) {
        xy foot = {tower * SPACING_M / 2 - HALF_LENGTH_M, tower % 2 ? 2 * TOWER_M : -3 * TOWER_M};
        int first = 10 * (tower + 1);
        g_string_append_printf(ways, "<way id='%d'>", first);
        for (int i = 0; i < 4; i++) {
            xy at = xy_scale(xy_add_scaled(foot, CORNERS[i], TOWER_M), DEGREES_A_METRE);
            g_string_append_printf(nodes, "<node id='%d' lat='%f' lon='%f'/>\n", first + i, at.y, at.x);
            g_string_append_printf(ways, "<nd ref='%d'/>", first + i);
        }
        g_string_append_printf(ways, "<nd ref='%d'/><tag k='building' v='office'/><tag k='height' v='90'/></way>\n",
                               first);
    }
    return scratch_file("avenue.osm", text_of("<osm version='0.6'>\n%s%s</osm>\n", nodes->str, ways->str));
}

static popping measure_and_print(popping_drive drive)
{
    popping found = popping_measure(&drive);
    print_message("%zu frames over %zu sectors; the largest step is %.3f%% with fades, and %.3f%% without\n",
                  found.frame_count, found.sectors_crossed, 100 * found.faded_step, 100 * found.unfaded_step);
    return found;
}

TEST(far_towers_do_not_pop_in_unless_fades_are_switched_off)
{
    popping found = measure_and_print((popping_drive){avenue_of_towers(), 448, 252, QUALITY_LOW, 800, 30, 1.0 / 24});
    assert_between((double)found.sectors_crossed, 5, INFINITY);
    assert_between(found.faded_step, 0, POPPING_LIMIT);
    assert_between(found.unfaded_step, POPPING_LIMIT, 1);
}

TEST(nothing_pops_on_a_drive_through_the_town)
{
    popping found = measure_and_print((popping_drive){"harbour", 256, 144, QUALITY_LOW, 300, 20, 1.0 / 20});
    assert_between(found.faded_step, 0, POPPING_LIMIT);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_line_stays_straight_across_angled_screens_and_their_bezels),
        cmocka_unit_test(a_car_behind_and_to_the_left_is_in_the_left_mirror_the_right_way_round),
        cmocka_unit_test(one_screen_shows_that_mirror_as_an_inset_and_a_shoulder_check_shows_a_car_alongside),
        cmocka_unit_test(night_is_dark_until_the_headlamps_are_on),
        cmocka_unit_test(fog_hides_a_bus_that_is_plain_on_a_clear_day),
        cmocka_unit_test(no_sky_shows_through_the_floor_of_a_tunnel),
        cmocka_unit_test(a_tunnel_has_lamps_and_is_seen_through_its_mouth),
        cmocka_unit_test(road_users_in_a_tunnel_look_the_same_by_day_and_by_night),
        cmocka_unit_test(the_sun_casts_shadows_at_medium_quality_and_a_wet_night_draws_there_too),
        cmocka_unit_test(a_graphics_card_is_timed_at_its_first_start_and_the_choice_is_kept),
        cmocka_unit_test(sectors_come_and_go_within_the_budget_as_the_eye_crosses_the_town),
        cmocka_unit_test(far_towers_do_not_pop_in_unless_fades_are_switched_off),
        cmocka_unit_test(nothing_pops_on_a_drive_through_the_town),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
