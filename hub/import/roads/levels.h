/* The roads as chains of short links, whose heights are settled against each other and the ground. */
#pragma once

#include "base/array.h"
#include "base/geometry.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct level_node {
    xy at;
    double z;
    float rest_z;        /* where it would lie if nothing were in the way */
    float wish_m;        /* how far above (or below) that it would rather be, as far as the rest allows */
    uint32_t first_link; /* in `touching`; the next node's ends the run */
    uint32_t cause;      /* the link that last dragged it, plus 1 */
    bool is_moved;
    bool is_searched; /* for roads that overlap it */
} level_node;

typedef struct level_link {
    uint32_t nodes[2];
    uint32_t edge;
    float length_m;
    float most_rise_m;
    float utmost_rise_m; /* what that may grow to where there is no room for the ramp */
} level_link;

/* Holds a node above a point on a link. */
typedef struct level_bond {
    uint32_t node, link;
    float share;
    float least_m;
    float node_part; /* of a correction; the link takes the rest */
} level_bond;

typedef struct levels {
    ARRAY(level_node) nodes; /* the last one only ends the runs of links */
    ARRAY(level_link) links;
    ARRAY(level_bond) bonds;
    uint32_t *touching;     /* links, by node, from the latest to the earliest */
    ARRAY(uint32_t) moved;  /* nodes that may be away from their rest */
    ARRAY(uint32_t) pushed; /* those whose neighbours have not followed yet */
} levels;

/* Call after adding links. */
void levels_connect(levels *self);

/* Cuts and fills the nodes' heights until no link is too steep, and makes them their rest. */
void levels_rest(levels *self);

/* Moves the nodes that must move, as little as it can, and never makes a link too steep. Where not every bond can
 * hold, the ramps to blame get steeper, and then the headroom gets less. */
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
