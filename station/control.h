/* The control thread: a thousand times a second it reads the rig, steps the cockpit and asks for a force. It never
 * waits for another thread, a file or the allocator. */
#pragma once

#include "base/histogram.h"
#include "cockpit/cockpit.h"
#include "link/link.h"
#include "rig/rig.h"

typedef struct control control;

typedef struct control_sample {
    cockpit_sample car;
    rig_reading rig;
    double input_s;       /* when the newest of the applied controls was made, on the monotonic clock */
    double latest_tick_s; /* the most that a tick was late, in the last whole second */
    double force;         /* asked of the motor, from -1 to 1 */
} control_sample;

typedef struct control_timing {
    histogram tick_us, late_us;
} control_timing;

/* Starts the thread, which has the cockpit and the rig's control side to itself until it is stopped. It ends by
 * itself after `duration_s`. There is a first sample on return. */
control *control_start(cockpit *logic, rig *devices, hub_link *link, double duration_s);

/* Waits for the thread to end. The samples can still be read. */
void control_stop(control *self);
void control_free(control *self);

/* Whether it has made every tick of its duration, however late. */
bool control_has_run_out(const control *self);

/* The newest sample, for one reader: the frame loop. */
const control_sample *control_newest(control *self);

/* Every tenth sample in order, for one other reader. False when there is none waiting. */
bool control_next_sample(control *self, control_sample *sample);

/* From any thread: brake to a halt and stay there, or drive on. */
void control_hold(control *self, bool must_stop);

/* From any thread: as if the driver had pressed the button that puts the car back on the road. */
void control_recover(control *self);

/* Only after control_stop. */
const control_timing *control_timing_of(const control *self);

/* Asks that the calling thread wake on time. Most users may not have real-time priority, and all works without it. */
void control_ask_to_be_punctual(void);
