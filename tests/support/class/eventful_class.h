/* Four pupils with awkward names, recorded in a data folder through an outage, a pause and a rewind. Each station is
 * two drivers: its own name for 3 s, and then its pupil. It is the shared state of a group of cmocka tests. */
#pragma once

#include "support/class/recorded_class.h"

#define EVENTFUL_OUTAGE_S 10.0

enum {
    EVENTFUL_DRIVERS = 4,
    CUT_OFF_MEMBER = 1, /* whose link fails */
};

/* Their codes are P0 to P3. The last has the fault "No belt", and is named in a mark. */
extern const char *const eventful_names[EVENTFUL_DRIVERS];

typedef struct eventful_class {
    recorded_class *lesson;
    const char *folder, *path; /* the recording is called "class" */
    double rewound_t;
} eventful_class;

int eventful_class_record(void **state);
int eventful_class_release(void **state);

/* A data folder of its own, with the pupils and the recording. */
const char *eventful_class_copy(const eventful_class *self, const char *name);

/* The path of the recording in such a folder, after the SQL has run on it. */
const char *eventful_class_changed(const eventful_class *self, const char *name, const char *sql);
