/* All that a hub has to record since the last batch, as plain data that can pass to the writer's thread. The zero
 * value is empty. The batch owns its texts. */
#pragma once

#include "protocol/desk.h"
#include "recording/recording.h"
#include "telemetry/formats.h"

typedef struct stage_entry {
    uint32_t number, world, lane_count;
    double t;
    city_digest city;
    int city_file; /* the batch closes it */
    char *city_name, *lesson;
} stage_entry;

typedef struct driver_entry {
    uint32_t number, id, stage;
    body_model model;
    char *name, *pupil, *station;
} driver_entry;

typedef struct setting_entry {
    uint32_t stage;
    world_clock clock; /* its t is when the setting begins */
    world_conditions conditions;
} setting_entry;

/* Of the batch's samples, the next `count` are this driver's. Each is later than that driver's last. */
typedef struct sample_entry {
    uint32_t driver;
    size_t count;
} sample_entry;

typedef struct track_entry {
    uint32_t stage;
    track_point point;
} track_entry;

typedef struct event_entry {
    recorded_event event; /* without its kind and details, which are here as text */
    char *kind, *details;
} event_entry;

typedef struct recording_batch {
    double t; /* when it was closed */
    ARRAY(stage_entry) stages;
    ARRAY(driver_entry) drivers;
    ARRAY(setting_entry) settings;
    ARRAY(sample_entry) sample_runs;
    ARRAY(drive_sample) samples;
    ARRAY(track_entry) tracks; /* in the order in which the hub had them */
    ARRAY(event_entry) events;
    ARRAY(recorded_timing) timings;
    ARRAY(uint32_t) ended_stages;
    byte_array journal;
} recording_batch;

void recording_batch_add_samples(recording_batch *self, uint32_t driver, sample_run samples);
void recording_batch_add_event(recording_batch *self, const recorded_event *event);

/* Emptying keeps the memory, for the next use. */
void recording_batch_empty(recording_batch *self);
void recording_batch_release(recording_batch *self);
