/* One real car on a compiled city, driven by the autopilot or by a bad habit laid over it, with an examiner beside. */
#pragma once

#include "examiner/examiner.h"
#include "support/driving/outing.h"
#include "traffic/traffic.h"

typedef struct exam exam;

struct exam {
    outing *trip; /* its only car is the one examined */
    vehicle *car;
    examiner *judge;
    city_route route;
    traffic *others_source; /* or NULL */
    ARRAY(road_user) others;
    ARRAY(fault) faults;
    double world_t, driven_s, distance_m, touched_t;
    uint32_t touches;

    /* How the driver errs. `habit` may change these, the others and the controls, at every step. */
    void (*habit)(exam *self, controls *input);
    bool is_blind;      /* to the others */
    double green_t;     /* the time for which it reads the signals, or 0 for the true one */
    double misjudged_m; /* it drives this far to the left of where it should */
    double memory;      /* the habit's own */
};

/* The outing is cleared, and must outlive it. */
exam *exam_begin(outing *trip, body_model model, city_place place, uint64_t seed);
void exam_end(exam *self);

/* Sends the autopilot from where it is to the lane at that place, or else by a seeded route. */
void exam_head_for(exam *self, xy place, double heading_rad);
void exam_head_anywhere(exam *self, uint64_t seed);

/* Stops early when the autopilot arrives. */
void exam_run(exam *self, double duration_s);

/* The faults' names, with spaces between. It lasts until the program ends. */
const char *exam_faults(const exam *self);

/* The autopilot takes a seeded route through traffic, and is examined on everything. The caller ends the exam. */
exam *exam_of_autopilot(outing *trip, uint64_t seed, size_t vehicles, double duration_s);
