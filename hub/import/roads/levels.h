/* The roads as chains of short links, whose heights are settled against each other and the ground. */
#pragma once

#include "base/array.h"
#include "base/geometry.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct level_node {
    xy at;
    double z;
    float floor_z, ceiling_z; /* wishes, which yield to the rest in the end */
    uint32_t first_link;      /* in `touching`; the next node's ends the run */
    bool is_awake;            /* it has moved, or a neighbour has */
} level_node;

typedef struct level_link {
    uint32_t nodes[2];
    uint32_t edge;
    float length_m, most_rise_m;
    bool is_awake;
} level_link;

/* Holds a node at least `least_m` and at most `most_m` above a point on a link. */
typedef struct level_bond {
    uint32_t node, link;
    float share;
    float least_m, most_m;
    float node_part; /* of a correction; the link takes the rest */
} level_bond;

typedef struct levels {
    ARRAY(level_node) nodes; /* with one more at the end, once they are connected */
    ARRAY(level_link) links;
    ARRAY(level_bond) bonds;
    uint32_t *touching; /* links, by node */
    ARRAY(uint32_t) awake_nodes, awake_links;
} levels;

/* Call once all nodes and links are there. */
void levels_connect(levels *self);
void levels_wake(levels *self, uint32_t node);

/* Moves the nodes that must move, as little as it can. Where not everything can hold, ramps get steeper and then
 * headroom gets less. */
void levels_settle(levels *self);

/* Rounds the crests and dips at the ends of ramps. */
void levels_smooth(levels *self);

/* How far the node is above the bond's point. */
double level_bond_gap_m(const levels *self, const level_bond *bond);
void levels_free(levels *self);

static inline uint32_t link_other_node(const level_link *link, uint32_t node)
{
    return link->nodes[link->nodes[0] == node];
}
