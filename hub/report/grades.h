/* A drive's faults in plain words. Each function takes its summary, and returns JSON for the caller to release. */
#pragma once

#include <jansson.h>

/* One {area, grade, level, reason} for each side of driving, always in the same order. */
json_t *grades_of(const json_t *summary);

/* One sentence on the whole. */
json_t *grades_headline(const json_t *summary);

/* Up to three {title, advice}, the weightiest first. */
json_t *grades_advice(const json_t *summary);
