/* One update of a moving thing: the terms of its ghost, quantised, and their bytes on the wire.
 *
 * A record stands alone, so any may be dropped or thinned out. It is about 21 bytes. Its layout belongs to the
 * protocol's version. Nothing here allocates. */
#pragma once

#include "motion/motion_state.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ENTITY_RECORD_MOST_BYTES = 64
};

/* How finely an observer must see an entity, tightest first: see sync/interest.h. */
typedef enum interest_level {
    INTEREST_SENSITIVE, /* in the observer's sensitive region */
    INTEREST_INSIDE,    /* in its area of interest */
    INTEREST_OVERLAP,   /* their areas overlap */
    INTEREST_NONE,
    INTEREST_LEVEL_COUNT,
} interest_level;

typedef enum record_path {
    PATH_VEHICLE,  /* second order, along an arc; stops instead of reversing */
    PATH_PARABOLA, /* p + vT + aT^2/2; the simpler schemes send zero for the terms that they lack */
} record_path;

/* How a record follows on from the one before. */
typedef enum record_onset {
    ONSET_SMOOTH,
    ONSET_IMPACT, /* the velocity changed at once */
    ONSET_PLACED, /* the thing was put somewhere else */
} record_onset;

typedef struct entity_record {
    uint32_t id;
    record_path path;
    record_onset onset;
    interest_level level; /* whose threshold the owner is keeping */
    bool has_colour;      /* otherwise the thing has the colour that it arrived with */
    uint32_t colour;      /* 0xRRGGBB */
    motion_state state;   /* the ghost's terms at state.t */
} entity_record;

/* False when the time, the place or the speed is beyond the format's range: 262 km from the origin, 8 km of height
 * and 128 m/s. */
bool entity_record_can_hold(const motion_state *state);

/* The record exactly as a receiver will decode it. Values beyond the format's range are clamped, and NaN becomes 0. */
entity_record entity_record_quantise(const entity_record *record);

/* Returns how many bytes it wrote. A quantised or decoded record passes through unchanged. */
size_t entity_record_encode(const entity_record *record, uint8_t bytes[ENTITY_RECORD_MOST_BYTES]);

/* Reads the record at the front of `bytes`, and returns how many it took, or 0 when they are cut off or malformed.
 * Every decoded number is finite and bounded. Only the low bits of the time travel, so `near_t` must be within 30 s
 * of the record's own time. */
size_t entity_record_decode(const uint8_t *bytes, size_t size, double near_t, entity_record *record);
