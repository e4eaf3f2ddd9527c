/* Everything else that moves, as this station shows it: news goes in, and things at their shown times come out.
 *
 * One thread uses each. The frame loop runs one and calls neighbours_show; the control thread runs another and calls
 * neighbours_watch. Nothing allocates after creation. Every time is on the hub's clock, and must not go back. */
#pragma once

#include "protocol/entity_record.h"
#include "sync/shown.h"
#include "sync/time_mode.h"

enum {
    MOST_WATCHED = 64
};

typedef struct news news;
typedef struct neighbours neighbours;

typedef struct neighbours_options {
    time_mode mode;
    size_t capacity; /* things beyond this many are not shown; default: 4096 */
} neighbours_options;

/* Valid until the next call that takes the neighbours as other than const. */
typedef struct shown_things {
    const shown_thing *items;
    size_t count;
} shown_things;

neighbours *neighbours_create(const neighbours_options *options);
void neighbours_free(neighbours *self);

/* Takes any news, and ignores the kinds that are not about others. */
void neighbours_take(neighbours *self, const news *item, double now_t);

/* Every thing, for a frame at `viewer->t`. The viewer is the own car, or a spectator's camera. */
shown_things neighbours_show(neighbours *self, const motion_state *viewer);

/* The nearest MOST_WATCHED things within about 100 m of the own car, for a control tick at `own->t`, at a cost that
 * does not grow with the world. Those that are close enough to touch soon are as of this tick; the rest may be a few
 * ticks old. */
shown_things neighbours_watch(neighbours *self, const motion_state *own, body_model own_model);

/* The tightest level at which anything needs the own car, as of neighbours_watch: what reckoner_step takes. */
interest_level neighbours_own_level(const neighbours *self);

/* S(place) at the last show or watch: how long ago the moment is that is shown there. For signals. */
double neighbours_lag_at(const neighbours *self, xy place);

/* The name of a driver whose delay has outgrown the causal surface's cap, and who is thus shown by prediction even
 * when far. NULL when there is none. */
const char *neighbours_too_delayed(const neighbours *self);

/* The last record of that thing, whose ghost is the best guess at its present. NULL when there is none. */
const entity_record *neighbours_newest_record(const neighbours *self, uint32_t id);
