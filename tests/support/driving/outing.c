#include "support/driving/outing.h"

#include "city/lookup.h"
#include "city/signals.h"
#include "import/resolve.h"
#include "motion/contact.h"
#include "motion/recover.h"
#include "support/chance.h"
#include "support/driving/manoeuvres.h"
#include "support/testing.h"

#include <glib.h>

#define WATCH_STEPS 50
#define WATCH_S (WATCH_STEPS * VEHICLE_STEP_S)
#define STANDING_M_S 0.1
#define SPEEDING_SHARE 1.05
#define SAME_TOUCH_S 3.0
#define LEAST_START_LANE_M 12.0
#define SLOWEST_MEAN_M_S 1.0
#define AT_GOAL_M 3.0
#define SPARE_S 300.0

const char *outing_real_city(int number)
{
    static const char *const maps[OUTING_REAL_CITIES] = {"maps/austin.osm.pbf", "maps/chiang-mai.osm.pbf",
                                                         "maps/dublin.osm.pbf", "maps/helsinki.osm.pbf",
                                                         "maps/monaco.osm.pbf", "maps/reisterstown.osm.pbf"};
    return maps[number];
}

outing *outing_open(const char *name)
{
    error err;
    g_autofree char *path = city_resolve(name, &err);
    assert_that(path, "%s", err.message);
    outing *self = g_new0(outing, 1);
    self->town = city_open(path, &err);
    assert_that(self->town, "%s", err.message);
    return self;
}

void outing_clear(outing *self)
{
    for (size_t i = 0; i < self->car_count; i++) {
        driver_free(self->cars[i].pilot);
        ground_free(self->cars[i].land);
    }
    self->car_count = 0;
}

void outing_close(outing *self)
{
    outing_clear(self);
    city_close(self->town);
    g_free(self);
}

static void load_ground(ground *land, xyz place)
{
    error err;
    assert_that(ground_load_around(land, xy_of(place), &err), "%s", err.message);
}

outing_car *outing_add(outing *self, body_model model, city_place place, uint64_t seed)
{
    assert_that(self->car_count < OUTING_MOST_CARS, "too many cars");
    error err;
    outing_car *added = &self->cars[self->car_count++];
    *added = (outing_car){.car = proving_car(model, GEARBOX_AUTOMATIC, 0),
                          .pilot = seed ? driver_create(self->town, &(driver_options){.seed = seed}) : NULL,
                          .land = ground_open(self->town, &err),
                          .since_touch_s = SAME_TOUCH_S,
                          .nose_lane = CITY_NONE};
    assert_that(added->land, "%s", err.message);
    load_ground(added->land, place.at);
    vehicle_place(&added->car, added->land, place.at, place.heading_rad, 0);
    return added;
}

double outing_time_s(const outing *self)
{
    return (double)self->step * VEHICLE_STEP_S;
}

static void note_fault(outing_car *one)
{
    if (!one->log.has_fault)
        one->log.first_fault = one->car.body.position;
    one->log.has_fault = true;
}

static bool is_all_red(const outing *self, const city_lane *lane)
{
    if (lane->signal_group == CITY_NONE)
        return false;
    for (uint32_t i = 0; i < lane->next.count; i++) {
        uint32_t group = self->town->lanes[lane->next.first + i].signal_group;
        if (group == CITY_NONE || city_signal_at(self->town, group, outing_time_s(self)).aspect != SIGNAL_RED)
            return false;
    }
    return lane->next.count > 0;
}

static xyz nose_of(const vehicle *car)
{
    return xyz_add(car->body.position, xyz_scale(car->body.forward, body_shape_of(car->spec.body)->nose_m));
}

void outing_follow(const outing *self, outing_car *one, const uint32_t *lanes, size_t count)
{
    const city_lane *last = &self->town->lanes[lanes[count - 1]];
    one->goal =
        line_pose_at(city_line_of(self->town, last->line), lane_is_movement(last) ? last->length_m : last->stop_m);
    driver_follow(one->pilot, lanes, count);
}

bool outing_has_arrived(const outing_car *one)
{
    const chassis *body = &one->car.body;
    return xyz_length(body->velocity) < STANDING_M_S && xy_dot(body->level_forward, one->goal.forward) > 0 &&
           xyz_length(xyz_sub(nose_of(&one->car), one->goal.at)) < AT_GOAL_M;
}

static void watch_stop_line(const outing *self, outing_car *one)
{
    const chassis *body = &one->car.body;
    xyz nose = nose_of(&one->car);
    if (one->nose_lane != CITY_NONE) {
        const city_lane *lane = &self->town->lanes[one->nose_lane];
        double along_m = line_nearest(city_line_of(self->town, lane->line), xy_of(nose)).along_m;
        one->log.red_lights_run +=
            one->nose_along_m < lane->stop_m && along_m >= lane->stop_m && is_all_red(self, lane);
    }
    lane_match match = city_nearest_lane(
        self->town, &(lane_query){.at = nose, .forward = body->level_forward, .reach_m = 1, .is_roads_only = true});
    one->nose_lane = match.lane;
    one->nose_along_m = match.foot.along_m;
}

static void watch(const outing *self, outing_car *one)
{
    const chassis *body = &one->car.body;
    outing_log *log = &one->log;
    vehicle_readings now = vehicle_read(&one->car);
    xyz felt = chassis_to_local(body, body->acceleration);
    log->duration_s += WATCH_S;
    log->distance_m += fabs(now.speed_m_s) * WATCH_S;
    log->off_road_s += now.wheels_off_road > 0 ? WATCH_S : 0;
    log->wall_hits = (int)now.wall_hits;
    log->most_cornering_m_s2 = fmax(log->most_cornering_m_s2, fabs(felt.y));
    log->most_braking_m_s2 = fmax(log->most_braking_m_s2, -felt.x);
    one->standing_s = fabs(now.speed_m_s) < STANDING_M_S ? one->standing_s + WATCH_S : 0;
    log->longest_stand_s = fmax(log->longest_stand_s, one->standing_s);
    if (now.wheels_off_road > 0 || now.wall_hits > 0)
        note_fault(one);

    lane_match match =
        city_nearest_lane(self->town, &(lane_query){.at = body->position, .forward = body->level_forward});
    if (match.lane != CITY_NONE) {
        const city_lane *lane = &self->town->lanes[match.lane];
        log->offset_m2_s += square(match.foot.distance_m) * WATCH_S;
        log->speeding_s += !lane_is_movement(lane) && now.speed_m_s > lane->limit_m_s * SPEEDING_SHARE ? WATCH_S : 0;
    }
    watch_stop_line(self, one);
    load_ground(one->land, body->position);
}

/* The last in the list stands in for the car itself, so that all but the last are its others. */
static void step_car(outing *self, size_t index)
{
    outing_car *one = &self->cars[index];
    road_user own = self->users[index];
    driver_view view = {.world_t = outing_time_s(self),
                        .wetness = self->wetness,
                        .others = self->users,
                        .other_count = self->car_count - 1};
    self->users[index] = self->users[view.other_count];

    controls input = one->pilot ? driver_step(one->pilot, &one->car, &view) : (controls){.handbrake = 1};
    one->log.reversals += controls_hold(&input, BUTTON_REVERSE);
    if (controls_hold(&input, BUTTON_RECOVER)) {
        one->log.recoveries++;
        note_fault(one);
        vehicle_recover(&one->car, self->town, one->land, view.others, view.other_count);
        load_ground(one->land, one->car.body.position);
    }
    vehicle_step(&one->car, &input, one->land, self->wetness);
    one->since_touch_s += VEHICLE_STEP_S;
    for (size_t i = 0; i < view.other_count; i++)
        if (vehicle_touch(&one->car, &view.others[i], &(contact){0})) {
            one->log.touches += one->since_touch_s > SAME_TOUCH_S;
            one->since_touch_s = 0;
            note_fault(one);
        }
    self->users[index] = own;
}

void outing_run(outing *self, double duration_s)
{
    for (long left = lround(duration_s / VEHICLE_STEP_S); left > 0; left--) {
        for (uint32_t i = 0; i < self->car_count; i++) {
            const vehicle *car = &self->cars[i].car;
            self->users[i] = (road_user){i, car->spec.body, vehicle_motion(car, outing_time_s(self))};
        }
        for (size_t i = 0; i < self->car_count; i++) {
            step_car(self, i);
            if (self->step % WATCH_STEPS == 0)
                watch(self, &self->cars[i]);
        }
        self->step++;
    }
}

city_place outing_place_on(const outing *self, uint32_t lane, double along_m)
{
    line_pose pose = line_pose_at(city_line_of(self->town, self->town->lanes[lane].line), along_m);
    return (city_place){pose.at, xy_heading(pose.forward)};
}

static uint32_t roomy_lane(const city *town, random_source *random)
{
    uint32_t lane = city_random_lane(town, random);
    for (int i = 0; i < 100 && town->lanes[lane].length_m < LEAST_START_LANE_M; i++)
        lane = city_random_lane(town, random);
    return lane;
}

bool outing_drive_route(outing *self, uint64_t seed, double most_m, outing_log *log)
{
    random_source random = {seed};
    uint32_t from = roomy_lane(self->town, &random);
    uint32_t to = roomy_lane(self->town, &random);
    city_route route = {0};
    assert_that(city_find_route(self->town, from, to, (route_options){.may_change_lanes = seed % 2}, &route),
                "no route from lane %u to lane %u", from, to);
    size_t count = 0;
    double length_m = 0;
    while (count < route.count && length_m < most_m)
        length_m += self->town->lanes[route.items[count++]].length_m;

    outing_clear(self);
    self->step = 0;
    city_place start = outing_place_on(self, from, LEAST_START_LANE_M / 2);
    outing_car *one = outing_add(self, (body_model)(seed % BUNDLED_CARS), start, seed + 1);
    outing_follow(self, one, route.items, count);
    while (!outing_has_arrived(one) && one->log.recoveries == 0 &&
           one->log.duration_s < SPARE_S + length_m / SLOWEST_MEAN_M_S)
        outing_run(self, 1);
    bool has_arrived = outing_has_arrived(one);
    *log = one->log;
    outing_clear(self);
    ARRAY_FREE(&route);
    return has_arrived;
}
