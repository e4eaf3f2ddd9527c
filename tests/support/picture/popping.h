/* Measures popping. A frame's difference is the share of its pixels that are unlike the same frame at full
 * detail and unlimited range. Something that appears or changes at a stroke makes that difference step. */
#pragma once

#include "support/picture/studio.h"

#define POPPING_LIMIT 0.002

typedef struct popping_drive {
    const char *city_name;
    int width_px, height_px;
    quality quality;
    double length_m, speed_m_s, frame_s;
} popping_drive;

typedef struct popping {
    double faded_step, unfaded_step; /* the largest step, as a share of the pixels: as usual, and with no fades */
    size_t frame_count, sectors_crossed;
} popping;

popping popping_measure(const popping_drive *drive);
