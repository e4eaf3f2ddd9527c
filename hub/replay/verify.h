/* Runs a recorded session again from its journal, and compares all that comes of it with the recording. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* What was found equal. */
typedef struct verification {
    double duration_s;
    size_t drivers, samples, records, events;
} verification;

/* Fails at the first difference, and for a recording that has no journal. Only the build that made a recording is
 * sure to reproduce it. It shows its progress on a terminal, and stops when stop_is_requested. */
bool recording_verify(const char *path, verification *tally, error *err);
