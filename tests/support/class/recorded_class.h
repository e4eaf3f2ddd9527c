/* Real cockpits, driven by the autopilot, in a classroom whose session is recorded. They follow it from city to city.
 */
#pragma once

#include "cockpit/cockpit.h"
#include "cockpit/neighbours.h"
#include "support/class/classroom.h"
#include "support/class/tape.h"

enum {
    MOST_IN_RECORDED_CLASS = 8
};

typedef struct sighting {
    double t;
    uint32_t id;
    motion_state shown;
} sighting;

typedef struct class_member {
    struct recorded_class *all;
    pupil *pupil;
    const city *town;
    ground *land;
    cockpit *car;
    double monotonic_s;
    uint32_t id; /* from recorded_class_end on */
    uint64_t ticks;
    city_offer ordered_city;
    bool wants_city, has_stopped;

    /* With `keeps_truth`: what the station made, and what a frame loop of its own showed at every tenth sample. */
    neighbours *screen;
    ARRAY(drive_sample) samples;
    ARRAY(sighting) sightings;
} class_member;

typedef struct recorded_class_options {
    const char *path, *city;
    const char *load; /* as for a classroom */
    size_t driver_count;
    channel_quality quality;
    bool keeps_truth;
} recorded_class_options;

typedef struct recorded_class {
    recorded_class_options options;
    classroom *room;
    vehicle_spec spec;
    tape *kept;
    class_member members[MOST_IN_RECORDED_CLASS];
} recorded_class;

recorded_class *recorded_class_open(const recorded_class_options *options);
void recorded_class_run(recorded_class *self, double duration_s);

/* Ends the session once the hub has every sample, and finishes the recording. The truth can still be read. */
void recorded_class_end(recorded_class *self);
void recorded_class_free(recorded_class *self);

uint32_t class_member_id(const class_member *self);
