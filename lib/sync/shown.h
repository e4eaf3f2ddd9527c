/* A moving thing as one station shows it: what the picture, the sound and --observed all take. */
#pragma once

#include "motion/body.h"
#include "motion/motion_state.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A cross-section of a long thing. Each is at its own moment, which is what bends the thing. */
typedef struct shown_slice {
    xyz centre;
    double heading_rad;
    uint32_t colour; /* 0xRRGGBB */
} shown_slice;

typedef struct shown_thing {
    uint32_t id;
    const char *name; /* a driver's, or "" */
    bool is_driver;
    body_model model;
    uint32_t colour;           /* 0xRRGGBB */
    motion_state state;        /* its t is `shown_t` */
    const shown_slice *slices; /* from tail to nose; none for a thing that is drawn rigid */
    size_t slice_count;
} shown_thing;

/* As files spell it. */
static inline const char *shown_thing_kind(const shown_thing *thing)
{
    if (thing->is_driver)
        return "driver";
    if (thing->model <= BODY_BUS)
        return "vehicle";
    if (thing->model == BODY_CYCLIST)
        return "cyclist";
    return body_is_on_foot(thing->model) ? "pedestrian" : "prop";
}
