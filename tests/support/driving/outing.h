/* Autopilots driving real cars round a compiled city, watched as an examiner would watch them. */
#pragma once

#include "city/line.h"
#include "city/route.h"
#include "motion/driver.h"

enum {
    OUTING_MOST_CARS = 16,
    OUTING_REAL_CITIES = 6
};

typedef struct outing_log {
    double distance_m, duration_s;
    double off_road_s; /* with any wheel off the carriageway */
    double longest_stand_s;
    double speeding_s; /* over the lane's limit by more than 5% */
    double most_cornering_m_s2, most_braking_m_s2;
    double offset_m2_s; /* the square of the offset from the lane's centre, over time */
    int wall_hits, recoveries, reversals, red_lights_run, touches;
    xyz first_fault; /* where the car first left the road, hit something or gave up */
    bool has_fault;
} outing_log;

typedef struct outing_car {
    vehicle car;
    driver *pilot; /* NULL for a parked car */
    ground *land;
    outing_log log;
    double standing_s, since_touch_s;
    uint32_t nose_lane;
    double nose_along_m;
    line_pose goal; /* where its route ends; zero with none */
} outing_car;

typedef struct outing {
    city *town;
    outing_car cars[OUTING_MOST_CARS];
    road_user users[OUTING_MOST_CARS];
    size_t car_count;
    uint64_t step;
    double wetness;
} outing;

/* For reference_path. */
const char *outing_real_city(int number);

/* `name` is anything that a user may give as a CITY. */
outing *outing_open(const char *name);
void outing_close(outing *self);

/* A seed of 0 parks the car. */
outing_car *outing_add(outing *self, body_model model, city_place place, uint64_t seed);
void outing_clear(outing *self);

/* As driver_follow. */
void outing_follow(const outing *self, outing_car *one, const uint32_t *lanes, size_t count);

/* Whether it stands with its nose at the end of its route. */
bool outing_has_arrived(const outing_car *one);

void outing_run(outing *self, double duration_s);
double outing_time_s(const outing *self);

city_place outing_place_on(const outing *self, uint32_t lane, double along_m);

/* Drives one car along a seeded random route, or its first `most_m`, with the three cars in turn and lane changes on
 * every other route. False when the car did not arrive. */
bool outing_drive_route(outing *self, uint64_t seed, double most_m, outing_log *log);
