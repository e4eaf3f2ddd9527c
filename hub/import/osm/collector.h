/* Gathers the objects that a reader finds, in any order, and keeps those that the importer wants. */
#pragma once

#include "osm/map.h"
#include "osm/stream.h"

#define E7_PER_DEGREE 1e7

enum {
    MOST_OBJECT_PARTS = 200000 /* nodes, members or tags of one object; OpenStreetMap itself allows 32,000 */
};

/* One object as a file has it. Its strings last only until it is taken. */
typedef struct osm_object {
    osm_identity identity;
    int64_t latitude_e7, longitude_e7;
    ARRAY(osm_pair) tags;
    ARRAY(int64_t) nodes;
    ARRAY(osm_member) members;
} osm_object;

void osm_object_begin(osm_object *self, osm_type type, int64_t id);
void osm_object_free(osm_object *self);

/* With a box, the file is read three times, since any object may come first. */
typedef enum collector_pass {
    PASS_EVERYTHING,
    PASS_NODES_IN_BOX,
    PASS_WAYS_IN_BOX,
    PASS_THE_REST, /* those ways' nodes outside the box, and their relations */
} collector_pass;

/* Until the map is resolved, the `nodes` of its ways lie in `node_ids`. */
typedef struct collector {
    osm_map *map;
    const osm_input *input;
    repairs *report;
    collector_pass pass;
    osm_way_list whole_ways; /* the map's, once reading is over */
    ARRAY(int64_t) node_ids;
    ARRAY(int64_t) wanted_nodes; /* sorted */
    size_t text_size;
    size_t seen[OSM_RELATION + 1]; /* by type, in the first pass */
} collector;

/* Fails once the map is past its limits. */
bool collector_take(collector *self, const osm_object *object, error *err);

/* Sorts by id and keeps one of each. */
void collector_end_pass(collector *self);
void collector_free(collector *self);

bool osm_box_holds(const osm_box *box, int64_t latitude_e7, int64_t longitude_e7);

/* The readers. */
bool collect_xml(collector *self, map_stream *stream, error *err);
bool collect_pbf(collector *self, map_stream *stream, error *err);
bool stream_holds_pbf(const map_stream *stream);

/* What has been collected, as an uncompressed PBF file. */
GBytes *collector_to_pbf(const collector *self);
