/* A station's own car among the others: time, controls and news go in; torque, updates and samples come out.
 * It reads no clock or device, and allocates nothing after creation. */
#pragma once

#include "city/city.h"
#include "cockpit/control_script.h"
#include "feel/feel.h"
#include "motion/vehicle.h"
#include "protocol/news.h"
#include "sync/reckoner.h"
#include "sync/time_mode.h"

typedef struct cockpit cockpit;

/* What the pointers name must outlive the cockpit. */
typedef struct cockpit_options {
    const city *town;
    const struct ground *land;
    const vehicle_spec *spec;
    gearbox_kind gearbox; /* a script and the autopilot always have an automatic */
    city_place start;
    double start_speed_m_s;
    const control_script *script; /* steers in place of the person */
    bool has_autopilot;           /* likewise */
    uint64_t seed;
    time_mode time_mode;
    reckoning_scheme scheme;
} cockpit_options;

typedef struct cockpit_input {
    controls person;
    bool must_stop; /* brakes to a halt, whoever is steering */
} cockpit_input;

typedef struct cockpit_output {
    double torque_nm;            /* at the steering wheel, positive to the left */
    const entity_record *update; /* to publish, or NULL; valid until the next step */
    bool is_paused;              /* the world is */
} cockpit_output;

/* The car at one tick. */
typedef struct cockpit_sample {
    uint64_t tick;
    double monotonic_s, world_t;
    uint32_t stage;
    uint16_t attempt;
    bool is_paused;
    time_mode time_mode;
    motion_state motion;
    vehicle_readings readings;
    controls applied;
    bool is_hands_off;   /* a script or the autopilot made them */
    uint32_t collisions; /* with walls, and with bodies as the hub has ruled, so far */
    uint32_t jolts;      /* the same as they were felt, at once */
    feel_sample felt;
    double last_impact_m_s;
    uint32_t presses; /* of the response button, so far */
    double pressed_t;
} cockpit_sample;

cockpit *cockpit_create(const cockpit_options *options);
void cockpit_free(cockpit *self);

void cockpit_take_news(cockpit *self, const news *item, double monotonic_s);

/* Advances by VEHICLE_STEP_S, to `monotonic_s`. While the world is paused the car stands where it is. */
cockpit_output cockpit_step(cockpit *self, const cockpit_input *input, double monotonic_s);

/* After each step, until it is false: what to send to the hub, ahead of the step's update. */
bool cockpit_next_report(cockpit *self, small_note *report);

cockpit_sample cockpit_read(const cockpit *self);
