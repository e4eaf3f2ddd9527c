/* Debriefs and measures, from a recording or from a bare telemetry CSV. docs/debrief.md defines every measure.
 * These read files and may take a second, so keep them off the relay's thread. Any thread may call them. */
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

/* Some of the drives in one file. */
typedef struct report_source {
    const char *path;
    uint32_t driver; /* a number in the recording; 0 for all */
} report_source;

/* The debrief: one HTML file that loads nothing and runs no script. It has a style element and inline SVG. */
bool report_write_debrief(report_source source, FILE *stream, error *err);

/* Two drives side by side, and then each one's debrief. Each source must come to one driver. */
bool report_write_comparison(report_source first, report_source second, FILE *stream, error *err);

/* {"drivers":[{"driver","name","distance_m","mean_speed","sdlp_m","reversals_per_min","collisions","faults",…}]}.
 * What could not be measured is null. The caller releases it. NULL on failure. */
json_t *report_summarise(report_source source, error *err);

/* All three in one reading: the summary, and the debrief too if there is a stream. `compared` may be NULL. */
json_t *report_make(report_source source, const report_source *compared, FILE *stream, error *err);
