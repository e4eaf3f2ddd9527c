/* Small maps for tests, drawn in metres. Places are written "x,y", and one place is one node. Tags are written
 * "key=value&key=value". */
#pragma once

#include "city/city.h"
#include "osm/map.h"

#define IN_GERMANY ((lat_lon){51.0, 10.0})
#define IN_ENGLAND ((lat_lon){52.5, -1.5})
#define IN_KANSAS ((lat_lon){38.5, -98.0})

typedef struct sketch {
    projection origin;
    GString *nodes, *others;
    GPtrArray *places; /* a node's id is its index here, plus 1 */
    int way_count, relation_count;
} sketch;

sketch sketch_begin(lat_lon origin);

/* Each returns the object's id. A tagged node must come before the ways that pass through it. */
int sketch_node(sketch *self, const char *place, const char *tags);
int sketch_way(sketch *self, const char *places, const char *tags);

/* Members are written "way 1 from&node 2 via". */
int sketch_relation(sketch *self, const char *members, const char *tags);

/* Each ends the sketch. The map's text lasts until the program ends. */
const char *sketch_to_xml(sketch *self);
osm_map sketch_to_map(sketch *self, repairs *report);
city *sketch_to_network(sketch *self);

/* Whether the report has this key. */
bool repairs_mention(const repairs *report, const char *key);
