/* Something that moves entities which the hub owns, such as traffic or props. It states where they truly are at each
 * step; the world decides when to tell which station. A source reads no clock and does no I/O. */
#pragma once

#include "protocol/conditions.h"
#include "protocol/entity_record.h"
#include "protocol/identity.h"

#include <stddef.h>

#define WORLD_STEP_S 0.02

typedef struct world world;

typedef struct source_driver {
    uint32_t id;
    unsigned seat;
    body_model model;
    motion_state state; /* its ghost, at the step's t */
    double delay_s;     /* one way, between it and the hub */
} source_driver;

typedef struct source_step {
    double t, world_t; /* at the end of the step, which lasts WORLD_STEP_S */
    world_conditions conditions;
    const source_driver *drivers; /* those whose cars have appeared */
    size_t driver_count;
} source_step;

typedef struct entity_source {
    void *context;
    void (*step)(void *context, world *host, const source_step *step);
    void (*free)(void *context);

    /* For rewinding; all three or none. `save` is called about once a second, after a step. `restore` may be given one
     * save several times. It must also move, add and remove its entities to match, as of `step`, without advancing. */
    void *(*save)(void *context);
    void (*restore)(void *context, const void *saved, world *host, const source_step *step);
    void (*discard)(void *saved);
} entity_source;

/* The new entity's id, or 0 when the world is full. Stations hear of it after its first world_move_entity. */
uint32_t world_add_entity(world *self, body_model model, uint32_t colour);
void world_name_entity(world *self, uint32_t id, const char *name); /* before its first move; plain UTF-8 */
void world_remove_entity(world *self, uint32_t id);

/* Call at every step. `truth->t` is the step's t. */
void world_move_entity(world *self, uint32_t id, const motion_state *truth);

/* 0xRRGGBB. Sent with the next move. */
void world_paint_entity(world *self, uint32_t id, uint32_t colour);

/* Before its first move: stations take it for a driver, and follow it as finely as any. For a replay. */
void world_cast_as_driver(world *self, uint32_t id);
