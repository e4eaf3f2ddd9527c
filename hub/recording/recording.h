/* Reads a recording: one SQLite file that holds a session's cities, drivers, samples, events and traffic. It may still
 * be growing; the lists here are as of opening. docs/recordings.md describes the file.
 *
 * One thread uses each `recording`. Opening takes about a millisecond, so to share out work, open one a thread. */
#pragma once

#include "base/error.h"
#include "city/city.h"
#include "protocol/conditions.h"
#include "protocol/identity.h"
#include "telemetry/sample.h"

#include <jansson.h>

#define RECORDING_SUFFIX ".recording"

/* The moving things are stored, and read, in pages that begin at multiples of this. */
#define TRACK_PAGE_S 10.0

typedef struct recording recording;

/* One world, for as long as it kept one city and lesson. */
typedef struct recorded_stage {
    uint32_t number; /* from 1 */
    uint32_t world;
    const char *city_name, *lesson; /* the lesson is "" in a free drive */
    double first_t, last_t;
    const json_t *scenario; /* the details of its "scenario" event, or NULL */
    const char *title;      /* the lesson's, or "" */
} recorded_stage;

typedef struct recorded_attempt {
    uint32_t attempt;
    double first_t, last_t, first_world_t, last_world_t;
    double rewound_to_world_t; /* later attempts took the place of all from then on; INFINITY if none did */
} recorded_attempt;

/* One person at one station on one stage. A new pupil, city or lesson begins another. */
typedef struct recorded_driver {
    uint32_t number; /* from 1 */
    uint32_t id;     /* of the car, as the API and the other stations knew it */
    const recorded_stage *stage;
    const char *name;  /* the pupil's, or else the station's */
    const char *pupil; /* the pupil's id, or "" */
    const char *station;
    body_model model;
    size_t sample_count;
    double first_t, last_t, distance_m;
    const recorded_attempt *attempts; /* in order of t */
    size_t attempt_count;
} recorded_driver;

typedef struct recorded_event {
    int64_t number; /* from 1, in the order of writing */
    double t, world_t;
    uint32_t attempt;
    uint32_t stage;  /* its number, or 0 for the whole session */
    uint32_t driver; /* its number, or 0 for nobody */
    const char *kind;
    bool is_added; /* by recording_add_event */
    bool has_place;
    xyz place;
    json_t *details; /* an object; borrowed */
} recorded_event;

/* How well a station was keeping time, about once a second. */
typedef struct recorded_timing {
    uint32_t driver;
    double t;
    double frame_rate, frame_ms, tick_late_ms, rtt_ms; /* NaN where the station gave none */
} recorded_timing;

typedef struct recording_contents {
    const char *path;
    const char *began; /* ISO 8601, in local time with its offset */
    double first_t, last_t;
    const recorded_stage *stages;
    const recorded_driver *drivers; /* those who have samples, in order of number */
    const recorded_event *events;   /* in order of t */
    size_t stage_count, driver_count, event_count;
} recording_contents;

/* What a sample adds to its driver's distance. */
static inline double sample_distance_m(const drive_sample *sample)
{
    return sample->is_paused ? 0 : sample_speed_m_s(sample) * SAMPLE_PERIOD_S;
}

/* Whether the file starts as a recording does. */
bool path_holds_recording(const char *path);

/* The file's name without its suffix, for the caller to g_free. */
char *recording_name(const char *path);

/* Refuses any other kind of file, and a newer format. NULL on failure. */
recording *recording_open(const char *path, error *err);

/* The same with no events, and so no stage's scenario or title. They take most of the time to open a long one. */
recording *recording_open_without_events(const char *path, error *err);

/* As recording_open, but it goes on seeing the file as it was, whatever a hub adds. The hub's log grows until it is
 * closed. */
recording *recording_open_still(const char *path, error *err);
void recording_close(recording *self);

/* Valid until the recording is closed. */
const recording_contents *recording_contents_of(const recording *self);

/* NULL when there is none of that number. */
const recorded_driver *recording_find_driver(const recording *self, uint32_t number);
const recorded_stage *recording_find_stage(const recording *self, uint32_t number);

/* The path of the stage's city, which is unpacked into the cache, for the caller to g_free. NULL on failure. */
char *recording_city_path(recording *self, const recorded_stage *stage, error *err);

/* The driver's next samples that are later than `after_t`, up to ten seconds of them; none at the end. They are valid
 * until the next call for that driver. To read all, begin with -INFINITY and go on from the last one's t. */
bool recording_samples_after(recording *self, const recorded_driver *who, double after_t, sample_run *samples,
                             error *err);

/* The newest sample at or before `t`, or else the first. Valid as above. NULL on failure. */
const drive_sample *recording_sample_at(recording *self, const recorded_driver *who, double t, error *err);

/* The stage's light and weather, and its own clock, as they were at `t`. */
world_conditions recording_conditions_at(const recording *self, const recorded_stage *stage, double t);
world_clock recording_clock_at(const recording *self, const recorded_stage *stage, double t);

/* In order of driver and t. */
bool recording_visit_timing(recording *self, void (*visit)(void *context, const recorded_timing *timing), void *context,
                            error *err);

/* Adds an event, such as a note or the dismissal of a fault, whether or not a hub is still writing the file. Its
 * `number` is ignored. It waits on the disk. */
bool recording_add_event(const char *path, const recorded_event *event, error *err);

/* Reads all of the file, and fails at the first thing that is damaged. */
bool recording_check(const char *path, error *err);
