/* How a drive's frames went, for the overlay and for --stats. The zero value is a drive with no frames yet. */
#pragma once

#include "overlay/panels.h"
#include "station/drive.h"

typedef struct frame_stats {
    uint64_t frames;
    histogram frame_ms, input_to_frame_ms;
    double triangles, draw_calls; /* sums */
    double shown_s, input_s;      /* of the last frame */

    /* The second that is running, and the figures of the one before. */
    double second_began_s, slowest_ms;
    uint64_t second_first_frame, second_first_update, second_first_byte;
    live_figures figures;
} frame_stats;

/* A frame was shown at `shown_s`, and the newest input in it happened at `input_s`, or 0 if there was none. */
void frame_stats_add(frame_stats *self, double shown_s, double input_s, draw_counts drawn);

/* The figures of the last whole second. */
const live_figures *frame_stats_live(frame_stats *self, drive *journey, rig *devices);

/* After drive_finish. */
bool stats_write(const char *path, const frame_stats *frames, drive *journey, rig *devices, error *err);
