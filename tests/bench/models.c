/* What road users add to a frame, with levels of detail and without, and what sound costs. */
#include "sound/sound.h"
#include "support/bench.h"
#include "support/microphone.h"
#include "support/picture/studio.h"
#include "support/places.h"

#include "base/array.h"

#include <glib.h>
#include <time.h>

#define SPACING_M 4.0 /* along the route: all 200 are within 400 m */

enum {
    ROAD_USERS = 200,
    MIXED_FRAMES = MICROPHONE_HZ / 60
};

typedef struct cost {
    double triangles, draw_calls, processor_ms;
} cost;

static double processor_ms(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

/* A jam both ways, with people on the pavement, round the middle of the route. */
static void crowd_the_route(const tour *route, shown_thing things[ROAD_USERS])
{
    static const body_model kinds[] = {BODY_HATCHBACK,  BODY_SALOON, BODY_PEDESTRIAN, BODY_VAN,    BODY_HATCHBACK,
                                       BODY_PEDESTRIAN, BODY_SALOON, BODY_BUS,        BODY_CYCLIST};
    static const double to_the_left_m[] = {0, 3.4, -3};
    for (uint32_t i = 0; i < ROAD_USERS; i++) {
        city_place place = tour_place(route, i * SPACING_M);
        xy aside = xy_scale(xy_left(xy_from_heading(place.heading_rad)), to_the_left_m[i % 3]);
        things[i] = studio_thing(i + 2, kinds[i % COUNT_OF(kinds)], 0x204080 * i, xyz_add(place.at, xyz_at(aside, 0)),
                                 place.heading_rad + (i % 3 == 1 ? M_PI : 0));
        things[i].state.velocity = xyz_at(xy_from_heading(things[i].state.heading_rad), 0);
    }
}

/* The mean over places along the middle of the route. */
static cost measure(renderer *studio, const tour *route, scene shown, int place_count)
{
    cost mean = {0};
    for (int i = -1; i < place_count; i++) {
        city_place place = tour_place(route, (ROAD_USERS / 4.0 + 1.5 + 9 * MAX(i, 0)) * SPACING_M);
        scene_car car = studio_car(place.at, place.heading_rad);
        shown.car = &car;
        renderer_wait_until_loaded(studio, &shown);
        renderer_draw(studio, &shown); /* brings the shadow maps up to date */
        glFinish();
        double began_ms = processor_ms();
        renderer_draw(studio, &shown);
        glFinish();
        double weight = i < 0 ? 0 : 1.0 / place_count;
        mean.processor_ms += (processor_ms() - began_ms) * weight;
        mean.triangles += (double)renderer_read_stats(studio).drawn.triangles * weight;
        mean.draw_calls += (double)renderer_read_stats(studio).drawn.draw_calls * weight;
    }
    return mean;
}

static cost cost_of_crowd(const char *city_name, renderer_options options, const tour *route, const scene *crowded,
                          int place_count)
{
    renderer *studio = studio_open(city_name, options);
    scene empty = *crowded;
    empty.thing_count = 0;
    cost with = measure(studio, route, *crowded, place_count), without = measure(studio, route, empty, place_count);
    renderer_close(studio);
    return (cost){with.triangles - without.triangles, with.draw_calls - without.draw_calls,
                  with.processor_ms - without.processor_ms};
}

static void bench_sound(const scene *crowded, int frame_count)
{
    double began_ms = processor_ms();
    sound *speakers = microphone_open();
    double opened_ms = processor_ms(), updating_ms = 0;
    scene shown = *crowded;
    for (int i = 0; i < frame_count; i++) {
        float mixed[MIXED_FRAMES][2];
        shown.t += 1.0 / 60;
        double before_ms = processor_ms();
        sound_update(speakers, &shown, &(sound_cues){.throttle = 0.5});
        updating_ms += processor_ms() - before_ms;
        microphone_record(mixed, MIXED_FRAMES);
    }
    bench_table("Sound among 200 road users, in processor time", "real time");
    bench_row("synthesising every voice, ms", opened_ms - began_ms, NAN, "");
    bench_row("on the frame loop, ms a frame", updating_ms / frame_count, 1000.0 / 60, "");
    bench_row("with the mixing, ms a frame", (processor_ms() - opened_ms) / frame_count, 1000.0 / 60, "");
    sound_close(speakers);
}

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    int place_count = is_short ? 1 : 6;
    city *town = studio_city("harbour");
    tour route = tour_make(town, ROAD_USERS * SPACING_M, 1);
    shown_thing things[ROAD_USERS];
    crowd_the_route(&route, things);
    scene_car car = studio_car(things[ROAD_USERS / 2].state.position, 0);
    scene crowded = studio_seat_scene(&car);
    crowded.things = things;
    crowded.thing_count = ROAD_USERS;

    renderer_options options = {.screen_count = 3,
                                .width_px = is_short ? 160 : 1280,
                                .height_px = is_short ? 90 : 720,
                                .quality = is_short ? QUALITY_LOW : QUALITY_MEDIUM};
    cost ours = cost_of_crowd("harbour", options, &route, &crowded, place_count);
    options.has_full_detail = true;
    cost full = cost_of_crowd("harbour", options, &route, &crowded, place_count);
    bench_table(text_of("What 200 road users add to three screens of %dx%d and three mirrors", options.width_px,
                        options.height_px),
                "full detail");
    bench_row("triangles", ours.triangles, full.triangles, "");
    bench_row("draw calls", ours.draw_calls, full.draw_calls, "");
    bench_row("processor time, ms", ours.processor_ms, full.processor_ms, "");
    bench_sound(&crowded, is_short ? 10 : 600);
    free(route.points);
    city_close(town);
    return 0;
}
