/* A city's arrays while they grow. */
#pragma once

#include "lanes/restrictions.h"
#include "roads/graph.h"

typedef struct city_draft {
    const road_graph *graph;
    driving_side side;
    restriction_list restrictions;
    uint32_t *road_of_edge;
    uint32_t *junction_numbers; /* in the city, by the graph's */
    uint32_t *first_crossings;  /* by road, and one more */

    ARRAY(city_point) points;
    ARRAY(city_road) roads;
    ARRAY(city_strip) strips;
    ARRAY(city_junction) junctions;
    ARRAY(city_arm) arms;
    ARRAY(city_lane) lanes;
    ARRAY(city_conflict) conflicts;
    ARRAY(city_crossing) crossings;
    ARRAY(city_signal_group) signal_groups;
    GString *text;
} city_draft;

/* A car cannot follow a tighter bend, nor turn round in a much wider one. */
#define LEAST_BEND_RADIUS_M 4.3
#define LEAST_U_TURN_RADIUS_M 5.2

city_span draft_add_line(city_draft *self, const path *line);

static inline city_line draft_line(const city_draft *self, city_span span)
{
    return (city_line){self->points.items + span.first, span.count};
}

/* Roads, with their strips and lanes. */
void draft_add_roads(city_draft *self);
void draft_add_crossings(city_draft *self);

/* Junctions, with their movements, rules and signals. */
void draft_add_junctions(city_draft *self);

bool junction_has_signals(const graph_junction *junction);
