/* What the map holds besides roads, sorted by what is to be built for it. */
#pragma once

#include "survey/ring.h"

/* The layers of a ground mosaic. A later one hides an earlier one. */
typedef enum ground_layer {
    LAYER_YARD,
    LAYER_FIELD,
    LAYER_LAWN,
    LAYER_WOOD,
    LAYER_SAND,
    LAYER_WATER,
    LAYER_BALLAST,
    LAYER_PATH,
    LAYER_PARKING,
    LAYER_PAVEMENT,
    LAYER_UNDER_BRIDGE,
    LAYER_HOLE,
    LAYER_CUTTING,
    LAYER_GRAVEL,
    LAYER_SETTS,
    LAYER_ASPHALT,
} ground_layer;

typedef enum feature_kind {
    FEATURE_COVER,    /* an area of a `layer` */
    FEATURE_BAND,     /* a way of a `layer`, `width_m` wide */
    FEATURE_BUILDING, /* an area */
    FEATURE_BUILDING_PART,
    FEATURE_WALL, /* a way, as are the next two */
    FEATURE_HEDGE,
    FEATURE_TREE_ROW,
    FEATURE_TREE, /* a node, as are the rest */
    FEATURE_LAMP,
    FEATURE_SHOP,
    FEATURE_KIND_COUNT
} feature_kind;

typedef struct feature {
    plan_box box;
    uint32_t object; /* its index among the map's areas, ways or nodes */
    float width_m;
    feature_kind kind;
    ground_layer layer;
} feature;

typedef ARRAY(feature) feature_list;

/* Appends those that touch `reach`. Returns how many buildings the map has there, counting also those underground. */
size_t features_find(const osm_map *map, plan_box reach, feature_list *found);
