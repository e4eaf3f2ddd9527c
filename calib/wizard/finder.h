/* Finds which axis or button a person is moving, and its travel. Pure logic on a plain value. */
#pragma once

#include "wizard/seen.h"

typedef struct axis_track {
    bool has_start; /* an axis starts where it is first heard, since until then it reads 0 wherever it stands */
    int start, peak;
    int calm_low, calm_high; /* its readings since it last moved */
    double calm_since_s;
} axis_track;

typedef struct finder {
    axis_track axes[WIRING_MOST_DEVICES][ABS_CNT];
    bool was_down[WIRING_MOST_DEVICES][KEY_CNT];
    bool knows_device[WIRING_MOST_DEVICES];
    binding ignored;
    binding button; /* the last that was pressed */
} finder;

/* Starts afresh. The axis of `ignored` does not count: a hand rests on the wheel. */
void finder_start(finder *self, const binding *ignored);

/* After finder_start: each axis starts where it rested in `before`, though a quick foot is already pressing it. */
void finder_keep_rests(finder *self, const finder *before, double now_s);

void finder_watch(finder *self, const seen_devices *seen, double now_s);

/* The axis that has gone furthest, from its start to its peak. Not bound while none has gone far. */
binding finder_leader(const finder *self, const seen_devices *seen);

/* The axis that has been moved, let go and come to rest; else a button that was pressed. Not bound until then.
 * Some triggers are both, so with `prefers_axis` a button counts only once it is released. */
binding finder_result(const finder *self, const seen_devices *seen, bool prefers_axis, double now_s);
