/* A city's own road users: cars, vans, buses, cyclists and pedestrians. No I/O, and the same seed with the same
 * outsiders gives the same traffic. docs/traffic.md explains the method. */
#pragma once

#include "city/city.h"
#include "motion/body.h"
#include "motion/motion_state.h"

enum {
    MOST_TRAFFIC = 20000
};

#define LONGEST_TRAFFIC_STEP_S 0.5

typedef struct traffic traffic;

/* Something that traffic must reckon with but does not move: a person's car, a prop, a lesson's actor. */
typedef struct traffic_outsider {
    uint32_t id; /* not 0 */
    body_model model;
    motion_state state;
    bool is_watching; /* nothing appears or vanishes within its sight, and the traffic gathers round it */
} traffic_outsider;

typedef struct traffic_options {
    uint64_t seed;
    size_t vehicles, pedestrians; /* as many of them as there is room for */
    const xy *start;              /* where the drivers are to start, if not at the city's own place */
    bool is_gathered;             /* begins round the drivers' start, instead of all over the city */
    const struct network *roads;  /* the city's, to share; default: worked out anew */
} traffic_options;

typedef struct traffic_user {
    uint32_t serial; /* never 0, and never the same for two; a user that is put elsewhere gets a new one */
    body_model model;
    uint32_t colour;
    motion_state state; /* its t is the world's */

    /* Of a vehicle's front bumper; CITY_NONE for a pedestrian. */
    uint32_t lane;
    double along_m;
} traffic_user;

/* The city must outlive it. */
traffic *traffic_create(const city *town, const traffic_options *options);
void traffic_free(traffic *self);

/* A copy of everything that changes. It can be restored any number of times, into the traffic that it was taken from.
 */
void *traffic_save(const traffic *self);
void traffic_restore(traffic *self, const void *saved);
void traffic_discard(void *saved);

/* The numbers change over the next steps, out of every watcher's sight. */
void traffic_set_numbers(traffic *self, size_t vehicles, size_t pedestrians);

/* Takes away the vehicles near a place where something is being put. Others come in their stead, out of sight. */
void traffic_make_room(traffic *self, xy place, double radius_m);

/* Takes away only the vehicles that one who has just appeared stands on, or that could not stop short of it. */
void traffic_make_way(traffic *self, const traffic_outsider *comer);

/* The vehicle at that index has been hit. It is pushed aside, and stops. */
void traffic_knock(traffic *self, size_t index, const traffic_outsider *striker, double closing_m_s);

/* Advances by `step_s`, to `world_t`. */
void traffic_step(traffic *self, double world_t, double step_s, const traffic_outsider *outsiders,
                  size_t outsider_count);

/* Vehicles come first, then pedestrians. A place that is empty for now has serial 0. */
size_t traffic_user_count(const traffic *self);
size_t traffic_vehicle_count(const traffic *self);
traffic_user traffic_user_at(const traffic *self, size_t index);
