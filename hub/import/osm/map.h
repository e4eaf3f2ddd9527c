/* An OpenStreetMap file, read, repaired and projected. It is the same whatever form the file had: objects are sorted
 * by id and tags by key, and text is valid UTF-8. Any number of threads may read it. */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/log.h"
#include "city/projection.h"
#include "osm/repairs.h"

#include <glib.h>
#include <stdint.h>

#define OSM_ABSENT UINT32_MAX

typedef struct osm_span {
    uint32_t first, count;
} osm_span;

typedef struct osm_pair {
    const char *key, *value;
} osm_pair;

typedef struct osm_node {
    int64_t id;
    int32_t latitude_e7, longitude_e7;
    xy at;
    osm_span tags;
} osm_node;

/* At least two nodes, all present, and none twice in a row. A way with a gap is split into several with one id. */
typedef struct osm_way {
    int64_t id;
    osm_span tags;
    osm_span nodes;                      /* in way_nodes */
    bool is_cut_at_start, is_cut_at_end; /* it goes on beyond the map */
} osm_way;

typedef ARRAY(osm_way) osm_way_list;

typedef struct osm_member {
    osm_identity object;
    const char *role;
} osm_member;

/* Only multipolygons and turn restrictions are kept. */
typedef struct osm_relation {
    int64_t id;
    osm_span tags, members;
} osm_relation;

/* One outer ring and its holes, from a tagged closed way or a multipolygon. A multipolygon with several outer rings
 * gives several areas in a row with one identity. A ring has at least three points and does not repeat its first, but
 * it may cross itself. */
typedef struct osm_area {
    osm_identity source;
    osm_span tags;
    osm_span rings; /* the first is the outer one, anticlockwise; holes are clockwise */
} osm_area;

typedef struct osm_map {
    projection origin; /* the middle of the roads' box */
    xy low, high;      /* that box; other things may lie far outside it */
    ARRAY(osm_node) nodes;
    osm_way_list ways;
    ARRAY(uint32_t) way_nodes; /* indices of nodes */
    ARRAY(osm_relation) relations;
    ARRAY(osm_member) members;
    ARRAY(osm_area) areas;
    ARRAY(osm_span) rings; /* in ring_points */
    ARRAY(xy) ring_points;
    ARRAY(osm_pair) tags;
    GStringChunk *text;
    double road_length_m;
    GBytes *source; /* what was kept of the file, as PBF */
} osm_map;

typedef struct osm_box {
    double west_deg, south_deg, east_deg, north_deg;
} osm_box;

typedef struct osm_input {
    const char *path;
    const void *bytes; /* when not NULL, these are read, and `path` only names them */
    size_t size;
    const osm_box *box; /* when not NULL, only what touches it is kept, and roads are cut at its edge */
    progress *shown;    /* may be NULL */
} osm_input;

/* Reads PBF or XML, compressed or not, told apart by content. With a box, memory follows the box. Fails, saying why,
 * unless the map has a road. Free the map either way. */
bool osm_map_read(osm_map *self, const osm_input *input, repairs *report, error *err);
void osm_map_free(osm_map *self);

/* The index of the node, or of the way's first piece, or OSM_ABSENT. */
uint32_t osm_find_node(const osm_map *self, int64_t id);
uint32_t osm_find_way(const osm_map *self, int64_t id);

static inline const osm_node *osm_way_node(const osm_map *self, const osm_way *way, uint32_t index)
{
    return &self->nodes.items[self->way_nodes.items[way->nodes.first + index]];
}
