/* The page of controls, the key to --explain, a bar of progress, and the corner with the frame time, the latency and
 * the link. */
#pragma once

#include "draw/canvas.h"

#include <stddef.h>

/* NAN for a figure that there is none of yet. */
typedef struct live_figures {
    double frame_ms, slowest_frame_ms; /* over the last second */
    double input_to_force_ms, input_to_frame_ms;
    double rtt_ms, updates_per_s, received_kb_per_s;
    size_t triangles, draw_calls;
    bool is_connected;
} live_figures;

typedef struct shown_progress {
    const char *words; /* NULL when nothing is awaited */
    double share_done; /* NAN when it is not known */
} shown_progress;

void panel_draw_progress(canvas *page, shown_progress awaited, double now_s);
void panel_draw_controls(canvas *page);
void panel_draw_legend(canvas *page);
void panel_draw_patch(canvas *page, bool is_lit); /* for a photodiode */
void panel_draw_figures(canvas *page, const live_figures *figures);
