/* A screen layout's measurements in the units that people use, millimetres and degrees, with their limits. */
#pragma once

#include "rig/screen_layout.h"

#include <stddef.h>

typedef enum screen_measure {
    MEASURE_WIDTH,
    MEASURE_BEZEL,
    MEASURE_DISTANCE,
    MEASURE_SIDE_ANGLE,
    MEASURE_FOV,
    MEASURE_EYE_ABOVE,
    MEASURE_EYE_RIGHT,
    MEASURE_COUNT,
} screen_measure;

typedef struct measure_facts {
    const char *key; /* in a rig file */
    double low, high;
    double per_si_unit;
    size_t offset;
} measure_facts;

/* In the order of screen_windows, ending in NULL. */
extern const char *const screen_windows_names[];

const measure_facts *screen_measure_facts(screen_measure measure);
double screen_measure_get(const screen_layout *layout, screen_measure measure);

/* A field of view would override a distance, so setting the distance clears it. */
void screen_measure_set(screen_layout *layout, screen_measure measure, double value);
