/* One driver's controls and car at one moment. A station makes a hundred a second, and the hub records them all.
 * docs/recordings.md gives the step to which each number is kept. */
#pragma once

#include "motion/controls.h"
#include "motion/motion_state.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SAMPLE_PERIOD_S 0.01

typedef struct drive_sample {
    uint32_t number;  /* counts a station's samples, from 0 */
    uint32_t stage;   /* of the world's clock, as the station had it; 0 while it is in no world */
    uint32_t attempt; /* counts rewinds, from 0 */
    double world_t;
    double monotonic_s;  /* on the station's own clock */
    motion_state motion; /* its t is the sample's time on the hub's clock */

    double steer_deg, throttle, brake, clutch, handbrake; /* as applied to the car */
    uint32_t buttons; /* a bit for each control_button that is held: the looks, the horn, the response */
    int32_t gear;
    double road_wheel_rad, engine_rpm;
    double force; /* asked of the motor, from -1 to 1 */

    uint32_t lane;        /* the nearest that runs the car's way, or CITY_NONE */
    double lane_along_m;  /* of the centre of gravity */
    double lane_offset_m; /* to the left of the lane's centre */

    uint32_t kerb_hits, stalls, collisions; /* so far */
    uint8_t wheels_off_road;
    bool is_engine_running, is_automatic;
    bool is_hands_off; /* a script or the autopilot is driving */
    bool is_paused;    /* the world is */

    /* How the station was showing others. */
    uint8_t time_mode;
    double hub_delay_s; /* one way */
    double unheard_s;   /* how long the hub had been silent, in a stall or an outage; else 0 */
} drive_sample;

typedef struct sample_run {
    const drive_sample *items;
    size_t count;
} sample_run;

/* -INFINITY when it is empty, so that a reader can begin with an empty one. */
static inline double sample_run_last_t(sample_run self)
{
    return self.count > 0 ? self.items[self.count - 1].motion.t : -INFINITY;
}

static inline double sample_speed_m_s(const drive_sample *self)
{
    return xy_length(xy_of(self->motion.velocity));
}

static inline bool sample_holds(const drive_sample *self, control_button button)
{
    return (self->buttons >> button & 1U) != 0;
}
