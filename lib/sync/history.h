/* What a station knows of another entity over the last moments: a list of trajectory functions for its pose, one for
 * its lamps and one for its colour. Nothing allocates after the store is made. */
#pragma once

#include "protocol/entity_record.h"
#include "sync/trajectory.h"

/* The room that a station's histories share. */
typedef struct history_store {
    trajectory_pool *poses, *steps;
} history_store;

/* The zero value is empty. */
typedef struct history {
    trajectory_list pose, lamps, colour;
} history;

history_store history_store_create(size_t entity_count);
void history_store_free(history_store *self);

static inline bool history_is_empty(const history *self)
{
    return self->pose.count == 0;
}

/* The record's ghost takes over at the record's time, with a jump. `colour` stands in where the record has none. */
void history_add(history *self, history_store *store, const entity_record *record, uint32_t colour);

/* The pose up to `shown_t` has been seen and stays as it was. From there it joins the record's ghost with no step in
 * position, nor in velocity except at an impact. Only a thing that was put somewhere else jumps. */
void history_add_blended(history *self, history_store *store, const entity_record *record, uint32_t colour,
                         double shown_t);

/* These three need a history that is not empty. */
motion_state history_state_at(const history *self, double t);
uint32_t history_colour_at(const history *self, double t);
const entity_record *history_newest_record(const history *self);

/* Forgets what is needed only before `earliest_t`. */
void history_prune(history *self, history_store *store, double earliest_t);
void history_clear(history *self, history_store *store);
