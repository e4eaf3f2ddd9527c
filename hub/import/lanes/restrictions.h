/* Turn restrictions, and the ways through a junction that they and its one-way roads leave open. */
#pragma once

#include "roads/graph.h"

typedef struct restriction {
    int64_t from_way, to_way;
    const osm_node *first_node, *last_node; /* where it leaves the one and joins the other */
    bool is_only;                           /* the one way on, rather than a banned one */
} restriction;

typedef ARRAY(restriction) restriction_list;

/* Those that bind cars at all hours, sorted by `from_way`. */
restriction_list restrictions_read(const road_graph *graph);

/* The arms of the junction that can be reached from the arm `entry`, as a set of 1 << their place in its list. */
uint32_t reachable_arms(const road_graph *graph, const restriction_list *restrictions, end_id entry);
