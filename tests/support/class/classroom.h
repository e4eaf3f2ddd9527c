/* A hub's logic and its stations' in one process, over simulated channels and in simulated time. Every station has a
 * clock of its own, which is offset and drifts. The same seed and calls give the same hash. */
#pragma once

#include "school/school.h"
#include "session/session.h"
#include "support/class/lap.h"
#include "support/class/ledger.h"
#include "transport/channel.h"

typedef struct classroom classroom;

typedef struct classroom_options {
    uint64_t seed;
    double step_s; /* default: 0.005 */
    world_conditions conditions;
    bool lets_stations_pause;

    /* With a city the school has the usual parts, and `add_parts` may add more. With none it has only those. */
    const char *city;
    void (*add_parts)(void *context, school *host);
    void *context;
    const char *load; /* more members of the first "load" command, as a JSON object, or NULL */
} classroom_options;

/* What drives a pupil's car. `step` is called at every step once the session is ready, with this station's monotonic
 * time, and returns a record to publish or NULL. */
typedef struct pilot {
    void *context;
    void (*take)(void *context, const news *item);
    const entity_record *(*step)(void *context, double monotonic_s);
    void (*ordered)(void *context, note order); /* a JSON order; may be NULL */
} pilot;

typedef struct pupil_options {
    const char *name;
    bool is_spectator;
    body_model model;
    channel_quality quality; /* each way */
    pilot pilot;             /* default: drives `lap`, with the product's own reckoner and thresholds */
    lap lap;
} pupil_options;

typedef struct pupil {
    session *session;
    ledger known;
    channel *up, *down;
    refusal last_refusal;
    size_t bytes_sent_to_it;

    /* Faults, which a test may switch at any time. */
    bool is_frozen;      /* it does nothing, while its packets wait */
    bool is_not_reading; /* it goes on sending */
} pupil;

classroom *classroom_create(const classroom_options *options);
void classroom_free(classroom *self);

/* The pupil lasts as long as the classroom. */
pupil *classroom_add(classroom *self, const pupil_options *options);

/* The pupil's connections close, as when its process is killed or its cable is pulled. Unless frozen, it rejoins. */
void classroom_cut(classroom *self, pupil *victim);

/* The pupil's machine sleeps while the others go on, and its monotonic clock stands still. */
void classroom_suspend(classroom *self, pupil *sleeper, double duration_s);

/* A new hub takes over, whose clock starts from 0. */
void classroom_restart_hub(classroom *self);

void classroom_run(classroom *self, double duration_s);

school *classroom_school(const classroom *self);
world *classroom_world(const classroom *self); /* the first */

/* The command is JSON, made as by printf. The reply lasts until the next. The first fails the test on an error; the
 * second returns the error, and fails the test if there is none. */
const json_t *classroom_command(classroom *self, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *classroom_refusal(classroom *self, const char *command);
double classroom_hub_t(const classroom *self);
double classroom_clock_error_s(const classroom *self,
                               const pupil *asked); /* its reading of the hub's, less the truth */

/* Of every packet so far, with its time. */
uint64_t classroom_hash(const classroom *self);
