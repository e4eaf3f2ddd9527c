/* Plays a recording in a school's first world, for stations to watch from any seat. It plays what was recorded, and
 * recomputes nothing. It adds the command "replay", and "replay" to the state. */
#pragma once

#include "recording/recording.h"
#include "school/school.h"

#define FASTEST_REPLAY 16.0

typedef struct playback_options {
    uint32_t driver; /* whose seat stations take; default: the first */
    double from_t;   /* default: that driver's first moment */
    double rate;     /* from when the first station joins; default: 1 */
} playback_options;

/* Returns the first "load" command, for the caller to run and release. NULL on failure. The recording must outlive the
 * school, and is used on the school's thread. */
json_t *playback_join_school(school *host, recording *source, playback_options options, error *err);
