/* A drive's faults in plain words. Each function takes its summary, and returns JSON for the caller to release.
 * What a rewind took back counts towards no grade, but is named beside it, and is still something to practise. */
#pragma once

#include <jansson.h>

/* One {area, grade, level, reason} for each side of driving, always in the same order. */
json_t *grades_of(const json_t *summary);

/* One sentence on the whole, and one more if mistakes were rewound. */
json_t *grades_headline(const json_t *summary);

/* Up to three {title, advice}, the weightiest first. */
json_t *grades_advice(const json_t *summary);
