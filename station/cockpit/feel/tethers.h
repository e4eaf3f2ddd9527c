/* The picture's side of feeling: ropes and bars with their tension, things where this station has pushed them, the
 * instructor's seat in a learner's car, and the words that tell a driver what has happened. No I/O. */
#pragma once

#include "feel/feel.h"
#include "scene/scene.h"

typedef struct tethers tethers;

tethers *tethers_create(void);
void tethers_free(tethers *self);

/* Takes any news, and ignores the kinds that are not its own. */
void tethers_take(tethers *self, const news *item);

/* The next thing to tell the driver, translated. NULL when there is none. */
const char *tethers_next_notice(tethers *self);

/* A line about the own coupling and its bandwidth, for the caller to g_free. NULL when there is no coupling. */
char *tethers_status(const feel_sample *felt);

/* Changes the frame's things and adds to its lines, which then last until the next call. `felt` is NULL for a
 * spectator. */
void tethers_draw(tethers *self, const feel_sample *felt, scene *frame);
