/* Watches one driver's samples, and marks faults as they happen. No I/O, and the same samples and sights give the same
 * faults. It starts afresh when the car is moved or the world is rewound. docs/faults.md gives the rules. */
#pragma once

#include "examiner/fault.h"
#include "examiner/stance.h"

typedef struct examiner examiner;

/* The zero value marks everything. */
typedef struct examiner_brief {
    uint32_t ignored; /* a bit for each fault_kind */
    bool wants_looks; /* mark missing looks even of a driver who has never pressed a look button */
    double limit_m_s; /* in place of the map's limits, or 0 */
} examiner_brief;

typedef struct parking_bay {
    xy centre;
    double heading_rad, length_m, width_m;
} parking_bay;

typedef struct examiner_options {
    const city *town; /* must outlive it */
    body_model model;
    void *context;

    /* The others as that driver was shown them at that sample. Asked ten times a second. */
    road_users (*see)(void *context, const drive_sample *sample);
    void (*mark)(void *context, const fault *found);
} examiner_options;

examiner *examiner_create(const examiner_options *options);
void examiner_free(examiner *self);

void examiner_set_brief(examiner *self, examiner_brief brief);
void examiner_set_wetness(examiner *self, double wetness);

/* Braking hard is right for the next few seconds. */
void examiner_expect_emergency(examiner *self, double world_t);

/* The car is judged once it has come to stand in the bay. */
void examiner_expect_parking(examiner *self, parking_bay bay);

void examiner_watch(examiner *self, const drive_sample *sample);
