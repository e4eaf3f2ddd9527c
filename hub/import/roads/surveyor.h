/* What the steps that set the roads' heights share. */
#pragma once

#include "city/segment_grid.h"
#include "roads/graph.h"
#include "roads/levels.h"

#define LINK_M 6.0
#define HEADROOM_M 6.2F /* from surface to surface, before crests are rounded */
#define JUNCTION_GRADE 0.03
#define TIED_STEP_M 0.04F

typedef struct surveyor {
    road_graph *graph;
    const terrain *land;
    levels heights;         /* the junctions' nodes come first */
    uint32_t *first_nodes;  /* by edge */
    size_t road_link_count; /* those after them only tie heights together */
    segment_grid grid;      /* of links */
    float *distances_m;     /* by node, along the roads from the last explored one; 0 when out of reach */
    index_list explored;
    ARRAY(level_bond) overlaps; /* in plan, and not tied yet */
    uint32_t *last_asker;       /* by link, plus 1: a search gives some links twice */
} surveyor;

static inline const road_profile *profile_of(const surveyor *self, const level_link *link)
{
    return &self->graph->edges.items[link->edge].profile;
}

static inline xy place_of(const surveyor *self, const level_link *link, int end)
{
    return self->heights.nodes.items[link->nodes[end]].at;
}

/* Fills `distances_m`, and returns how far it is to a junction of roads in the open. */
double explore_from(surveyor *self, uint32_t start, double reach_m);

/* Bonds each road to those on lower layers that it crosses. The context is the surveyor. */
void bond_crossing_roads(void *context);

/* Leaves roads that overlap in plan either level with each other, or one clear over the other. */
void settle_among_roads(surveyor *self);
