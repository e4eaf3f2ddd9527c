/* A classroom's driver whose car moves by a formula, so that every measure of its drive has a closed form. It goes
 * straight on at SCRIPTED_M_S, with a surge along its way and a weave across it. */
#pragma once

#include "support/class/classroom.h"
#include "sync/time_mode.h"

#define SCRIPTED_M_S 15.0
#define SCRIPT_BEGINS_T 2.0 /* on the hub's clock; the script's own seconds count from then */
#define SCRIPT_LASTS_S 60.0
#define WEAVE_RAD_S (2 * M_PI / 10)
#define SURGE_RAD_S (2 * M_PI / 20)

/* The hatchback's, from assets/vehicles. */
#define SCRIPTED_LENGTH_M 4.298
#define SCRIPTED_WIDTH_M 1.674

typedef struct scripted_car {
    xy start;
    double heading_rad;
    double surge_m, weave_m; /* amplitudes: of a cosine, and of a sine to the left */
    time_mode mode;
    double delay_s;
    void (*amend)(double s, drive_sample *sample); /* its controls and counts; may be NULL */

    classroom *room;
    pupil *station;
    int samples, tellings;
    entity_record record;
} scripted_car;

/* Seats it. The car must outlive the classroom. */
void scripted_car_join(scripted_car *self, classroom *room, const char *name);

/* Runs the classroom up to that second of the script. */
void scripted_car_run_to(const scripted_car *self, double s);

/* Runs up to that second, and announces something of this driver. The details are JSON with ' for ". */
void scripted_car_announce(const scripted_car *self, double s, const char *kind, const char *details);

uint32_t scripted_car_id(const scripted_car *self);

/* A map of one road with a lane each way and a limit of 50 km/h, from x = -700 to 700, named Long Road. */
const char *straight_map(void);

/* The place on its eastward lane at that x, and the lane's width. */
xy straight_lane_at(const classroom *room, double x, double *width_m);
