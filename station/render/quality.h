/* What each level of quality draws, and how one is chosen for a machine. */
#pragma once

#include "view/view.h"

typedef struct quality_settings {
    double range_m, mirror_range_m;
    double tolerance_px;
    int samples; /* of multisampling */
    int pattern_px;
    float anisotropy;
    int shadow_px; /* 0 for no shadows */
    int lamp_map_px;
    double lamp_map_m;
    size_t raindrops; /* in the heaviest rain */
    size_t budget_mib;
} quality_settings;

const quality_settings *quality_settings_of(quality level);

/* Climbs from low for as long as frames leave time to spare for traffic and weather. `time_frame` gives the seconds
 * that a frame takes at a level. */
quality quality_choose(double (*time_frame)(void *context, quality level), void *context, double refresh_hz);

/* The level that was chosen before for this graphics card and number of pixels, or QUALITY_AUTOMATIC. */
quality quality_recall(const char *card, size_t pixels);
void quality_remember(const char *card, size_t pixels, quality level);
