/* What the sync code costs a station's threads in a crowded town. The baseline works everything out at every tick. */
#include "cockpit/neighbours.h"

#include "base/clock.h"
#include "base/random.h"
#include "protocol/news.h"
#include "support/bench.h"
#include "support/places.h"
#include "sync/reckoner.h"

#define TICK_S 0.001
#define UPDATES_A_SECOND 1.5

typedef struct town_crowd {
    uint32_t driver_count, other_count;
    double reach_m;
} town_crowd;

typedef enum duty {
    DUTY_WATCH,
    DUTY_SHOW
} duty;

/* Each thing circles a place of its own. */
static void tell_update(neighbours *others, const town_crowd *crowd, uint32_t id, double t)
{
    random_source dice = {id};
    xy centre = {random_between(&dice, -crowd->reach_m, crowd->reach_m),
                 random_between(&dice, -crowd->reach_m, crowd->reach_m)};
    double heading_rad = id + t / 3;
    xy forward = xy_from_heading(heading_rad);
    motion_state state = {.t = t - 0.1,
                          .position = xyz_at(xy_add_scaled(centre, xy_left(forward), -30), 0),
                          .velocity = xyz_at(xy_scale(forward, 10), 0),
                          .acceleration = xy_scale(xy_left(forward), 3),
                          .heading_rad = heading_rad};
    neighbours_take(others, &(news){.kind = NEWS_UPDATE, .id = id, .record = {.id = id, .state = state}}, t);
}

static neighbours *gather(const town_crowd *crowd)
{
    neighbours *others = neighbours_create(&(neighbours_options){0});
    neighbours_take(others, &(news){.kind = NEWS_DELAY, .delay_s = 0.05}, 0);
    for (uint32_t id = 1; id <= crowd->driver_count + crowd->other_count; id++) {
        entity_identity identity = {.id = id, .model = BODY_SALOON, .is_driver = id <= crowd->driver_count};
        neighbours_take(others, &(news){.kind = NEWS_ARRIVAL, .id = id, .identity = identity}, 0);
        neighbours_take(others, &(news){.kind = NEWS_DELAY, .id = id, .delay_s = 0.1}, 0);
        tell_update(others, crowd, id, 0);
    }
    return others;
}

/* The mean for one tick: its news, the duty and the reckoner. */
static double tick_us(const town_crowd *crowd, duty work, int tick_count)
{
    neighbours *others = gather(crowd);
    reckoner owner = reckoner_start(&(reckoner_options){0});
    uint32_t count = crowd->driver_count + crowd->other_count;
    uint32_t told_count = 0;
    double began_s = clock_now_s();
    for (int tick = 0; tick < tick_count; tick++) {
        motion_state own = {.t = tick * TICK_S, .position.x = tick * TICK_S, .velocity.x = 1};
        for (; told_count < own.t * UPDATES_A_SECOND * count; told_count++)
            tell_update(others, crowd, 1 + told_count % count, own.t);
        if (work == DUTY_WATCH)
            neighbours_watch(others, &own, BODY_SALOON);
        else
            neighbours_show(others, &own);
        reckoner_step(&owner, &own, neighbours_own_level(others));
    }
    double spent_s = clock_now_s() - began_s;
    neighbours_free(others);
    return 1e6 * spent_s / tick_count;
}

int main(int argc, char **argv)
{
    int tick_count = bench_is_short(argc, argv) ? 200 : 5000;
    const town_crowd crowds[] = {{1, 0, 20}, {15, 300, 400}, {63, 1000, 600}, {255, 2000, 800}};
    bench_table("Sync's share of a control tick, in microseconds. The baseline is also the cost of a frame",
                "Show everything");
    for (size_t i = 0; i < sizeof crowds / sizeof crowds[0]; i++)
        bench_row(text_of("%u drivers and %u others", crowds[i].driver_count, crowds[i].other_count),
                  tick_us(&crowds[i], DUTY_WATCH, tick_count), tick_us(&crowds[i], DUTY_SHOW, tick_count), "");
    return 0;
}
