#include "support/driving/exam.h"

#include "city/lookup.h"
#include "cockpit/sampling.h"
#include "motion/contact.h"
#include "motion/recover.h"
#include "support/chance.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>

#define SAME_TOUCH_S 3.0
#define SEEN_WITHIN_M 130.0

enum {
    STEPS_A_SAMPLE = 10,
    STEPS_A_TRAFFIC_STEP = 20,
    STEPS_A_LOAD = 100
};

static road_users see(void *context, const drive_sample *sample)
{
    (void)sample;
    const exam *self = context;
    return (road_users){self->others.items, self->others.count};
}

static void keep_fault(void *context, const fault *found)
{
    exam *self = context;
    ARRAY_PUSH(&self->faults, *found);
}

exam *exam_begin(outing *trip, body_model model, city_place place, uint64_t seed)
{
    outing_clear(trip);
    exam *self = g_new0(exam, 1);
    self->trip = trip;
    self->car = &outing_add(trip, model, place, seed)->car;
    self->judge = examiner_create(&(examiner_options){trip->town, model, self, see, keep_fault});
    self->touched_t = -INFINITY;
    return self;
}

void exam_end(exam *self)
{
    outing_clear(self->trip);
    examiner_free(self->judge);
    if (self->others_source != NULL)
        traffic_free(self->others_source);
    ARRAY_FREE(&self->route);
    ARRAY_FREE(&self->others);
    ARRAY_FREE(&self->faults);
    g_free(self);
}

static uint32_t lane_at(const city *town, xyz place, double heading_rad)
{
    return city_nearest_lane(town,
                             &(lane_query){.at = place, .forward = xy_from_heading(heading_rad), .is_roads_only = true})
        .lane;
}

static void head_for_lane(exam *self, uint32_t to)
{
    const city *town = self->trip->town;
    uint32_t from = lane_at(town, self->car->body.position, self->car->body.heading_rad);
    assert_that(city_find_route(town, from, to, (route_options){.may_change_lanes = true}, &self->route),
                "no route from lane %u to %u", from, to);
    outing_follow(self->trip, &self->trip->cars[0], self->route.items, self->route.count);
}

void exam_head_for(exam *self, xy place, double heading_rad)
{
    head_for_lane(self, lane_at(self->trip->town, xyz_at(place, 0), heading_rad));
}

void exam_head_anywhere(exam *self, uint64_t seed)
{
    head_for_lane(self, city_random_lane(self->trip->town, &(random_source){seed}));
}

static void step_traffic(exam *self)
{
    traffic_outsider own = {1, self->car->spec.body, vehicle_motion(self->car, self->world_t), true};
    traffic_step(self->others_source, self->world_t, STEPS_A_TRAFFIC_STEP * VEHICLE_STEP_S, &own, 1);
    self->others.count = 0;
    for (size_t i = 0; i < traffic_user_count(self->others_source); i++) {
        traffic_user user = traffic_user_at(self->others_source, i);
        if (user.serial != 0 && xy_distance(xy_of(user.state.position), xy_of(own.state.position)) < SEEN_WITHIN_M)
            ARRAY_PUSH(&self->others, (road_user){user.serial + 1, user.model, user.state});
    }
}

static controls choose_controls(exam *self)
{
    driver_view view = {.world_t = self->green_t > 0 ? self->green_t : self->world_t,
                        .others = self->others.items,
                        .other_count = self->is_blind ? 0 : self->others.count};
    xyz truth = self->car->body.position;
    self->car->body.position =
        xyz_at(xy_add_scaled(xy_of(truth), xy_left(self->car->body.level_forward), -self->misjudged_m), truth.z);
    controls input = driver_step(self->trip->cars[0].pilot, self->car, &view);
    self->car->body.position = truth;
    if (self->habit != NULL)
        self->habit(self, &input);
    return input;
}

static void step_car(exam *self)
{
    const ground *land = self->trip->cars[0].land;
    controls input = choose_controls(self);
    if (controls_hold(&input, BUTTON_RECOVER))
        vehicle_recover(self->car, self->trip->town, land, self->others.items, self->others.count);
    vehicle_step(self->car, &input, land, 0);
    for (size_t i = 0; i < self->others.count; i++) {
        road_user *other = &self->others.items[i];
        other->state.position = xyz_add(other->state.position, xyz_scale(other->state.velocity, VEHICLE_STEP_S));
        if (vehicle_touch(self->car, other, &(contact){0})) {
            self->touches += self->world_t > self->touched_t + SAME_TOUCH_S;
            self->touched_t = self->world_t;
        }
    }
    self->world_t += VEHICLE_STEP_S;
    self->driven_s += VEHICLE_STEP_S;
}

static void take_sample(exam *self)
{
    vehicle_readings readings = vehicle_read(self->car);
    cockpit_sample car = {.world_t = self->world_t,
                          .motion = vehicle_motion(self->car, self->world_t),
                          .readings = readings,
                          .applied = self->car->input,
                          .collisions = readings.wall_hits + self->touches};
    drive_sample sample = sample_of_car(&car, 0, self->trip->town);
    self->distance_m += sample_speed_m_s(&sample) * SAMPLE_PERIOD_S;
    examiner_watch(self->judge, &sample);
}

void exam_run(exam *self, double duration_s)
{
    long steps = lround(duration_s / VEHICLE_STEP_S);
    for (long step = 0; step < steps && !outing_has_arrived(&self->trip->cars[0]); step++) {
        error err;
        if (step % STEPS_A_LOAD == 0)
            assert_that(ground_load_around(self->trip->cars[0].land, xy_of(self->car->body.position), &err), "%s",
                        err.message);
        if (self->others_source != NULL && step % STEPS_A_TRAFFIC_STEP == 0)
            step_traffic(self);
        step_car(self);
        if (step % STEPS_A_SAMPLE == 0)
            take_sample(self);
    }
}

const char *exam_faults(const exam *self)
{
    const char *names = "";
    for (size_t i = 0; i < self->faults.count; i++)
        names = text_of("%s%s%s", names, i > 0 ? " " : "", fault_kind_names[self->faults.items[i].kind]);
    return names;
}

exam *exam_of_autopilot(outing *trip, uint64_t seed, size_t vehicles, double duration_s)
{
    const body_model cars[] = {BODY_HATCHBACK, BODY_SALOON, BODY_VAN};
    exam *self = exam_begin(trip, cars[seed % COUNT_OF(cars)], city_start_place(trip->town, 0), seed);
    examiner_set_brief(self->judge, (examiner_brief){.wants_looks = true});
    self->others_source = traffic_create(
        trip->town,
        &(traffic_options){.seed = seed, .vehicles = vehicles, .pedestrians = vehicles / 2, .is_gathered = true});
    exam_head_anywhere(self, seed);
    exam_run(self, duration_s);
    return self;
}
