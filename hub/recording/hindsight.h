/* The moving things of a recorded stage at any moment: as they were, and as one station showed them.
 * Any order of times works, and going forward is the quickest. It shares its recording's thread. */
#pragma once

#include "recording/recording.h"
#include "sync/shown.h"

typedef struct hindsight hindsight;

/* Valid until the next call of the same function. */
typedef struct seen_things {
    const shown_thing *items;
    size_t count;
} seen_things;

/* Everything within the reach is given, and a little more may be. */
typedef struct sight_range {
    xy centre;
    double reach_m; /* may be INFINITY */
} sight_range;

/* The recording must outlive it. */
hindsight *hindsight_open(recording *source, const recorded_stage *stage);
void hindsight_close(hindsight *self);

/* Drivers, traffic and props at `t`, each within the threshold that its owner was keeping (docs/network.md). */
bool hindsight_as_it_was(hindsight *self, double t, sight_range range, seen_things *things, error *err);

/* The others within `reach_m` as that driver's station showed them at that sample: from the records that had reached
 * it, in its time mode and with its delays. Each one's `state.t` is the moment that was shown. */
bool hindsight_as_shown(hindsight *self, const recorded_driver *viewer, const drive_sample *at, double reach_m,
                        seen_things *things, error *err);
