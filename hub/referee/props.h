/* The loose things on a stage, which belong to nobody. The hub moves them. A driver's push comes late, so the prop is
 * rolled back to the push's own moment and run forward again. */
#pragma once

#include "protocol/feeling.h"
#include "school/school.h"

enum {
    MOST_PROPS = 256
};

typedef struct props props;

props *props_create(stage *place);
void props_free(props *self);

/* Its id, or 0 when there are too many. */
uint32_t props_add(props *self, body_model model, xy place, double heading_rad);
void props_clear(props *self);

/* Tells a station which things are loose. */
void props_introduce(const props *self, seat *who);

/* The same for one thing, if it is a prop: a station that began its drive afresh has forgotten. */
void props_remind(const props *self, seat *who, uint32_t id);

void props_take_shove(props *self, const seat *who, const feeling *shove);
void props_step(props *self, const source_step *step);

/* The save is for g_free. */
void *props_save(const props *self);
void props_restore(props *self, const void *saved, double t);
