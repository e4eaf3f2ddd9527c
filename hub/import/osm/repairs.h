/* What was wrong with a map and what was done about it, by kind. The zero value is an empty report. */
#pragma once

#include "base/array.h"

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

typedef enum osm_type {
    OSM_NODE,
    OSM_WAY,
    OSM_RELATION
} osm_type;

const char *osm_type_name(osm_type type);

typedef struct osm_identity {
    osm_type type;
    int64_t id;
} osm_identity;

/* Define each as a static constant beside the code that makes the repair. */
typedef struct repair_kind {
    const char *key;         /* for scripts: "open_ring" */
    const char *description; /* for people, after a count: "outlines with a gap: closed" */
} repair_kind;

typedef struct repair {
    const repair_kind *kind;
    osm_identity object;
} repair;

typedef ARRAY(repair) repairs;

/* One thread at a time: give each worker a report of its own, and merge them. */
void repairs_note(repairs *self, const repair_kind *kind, osm_type type, int64_t id);

/* Moves the notes of `other` into `self`, and frees it. */
void repairs_merge(repairs *self, repairs *other);

/* Each counts an object once for a kind, whatever the order of the notes. */
json_t *repairs_to_json(repairs *self);
void repairs_print(repairs *self, FILE *stream);
