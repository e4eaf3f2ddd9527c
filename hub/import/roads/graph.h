/* The roads as a graph, on its way from a map's ways to a city's roads and junctions. */
#pragma once

#include "roads/corrections.h"
#include "roads/path.h"
#include "roads/terrain.h"
#include "rules/profile.h"

enum {
    MOST_ARMS = 24
};

/* One end of an edge: twice the edge's index, plus 1 for the end of its line. */
typedef uint32_t end_id;
typedef ARRAY(uint32_t) index_list;

typedef struct edge_end {
    uint32_t vertex;
    int64_t way;
    lane_control sign; /* that the map shows for traffic which arrives here */
    double needed_m;   /* how far from the vertex the road is clear of the others */
    double trim_m;     /* how far it is cut back, which also leaves room to turn */
} edge_end;

typedef enum edge_state {
    EDGE_ROAD,
    EDGE_INSIDE, /* part of a junction */
    EDGE_GONE
} edge_state;

typedef struct graph_edge {
    road_profile profile; /* a one-way road always runs along its line */
    path line;
    edge_end ends[2];
    edge_state state;
    bool is_opened; /* to both directions, as a repair */
} graph_edge;

enum vertex_mark {
    MARK_SIGNALS = 1 << 0,
    MARK_SIGNALLED_CROSSING = 1 << 1,
    MARK_STOP = 1 << 2,
    MARK_GIVE_WAY = 1 << 3,
    MARK_ALL_WAY_STOP = 1 << 4,
    MARK_MINI_ROUNDABOUT = 1 << 5,
    MARK_BORDER = 1 << 6,
    MARK_TURNING_CIRCLE = 1 << 7, /* a dead end with room for one */
};

typedef struct graph_vertex {
    const osm_node *node;
    index_list ends;
    uint32_t marks;
    uint32_t junction;
} graph_vertex;

/* Vertices so close that they are driven through as one. */
typedef struct graph_junction {
    index_list vertices; /* none once it is merged into another */
    index_list arms;     /* the ends of roads; anticlockwise once they are trimmed */
    uint32_t marks;      /* of all its vertices */
    xyz centre;
} graph_junction;

typedef struct mapped_crossing {
    xy at, along;
    int layer;
    crossing_kind kind;
} mapped_crossing;

typedef struct road_graph {
    const osm_map *map;
    const customs *place;
    repairs *report;
    ARRAY(graph_vertex) vertices;
    ARRAY(graph_edge) edges;
    ARRAY(graph_junction) junctions;
    ARRAY(mapped_crossing) crossings;
} road_graph;

#define TURNING_CIRCLE_M 8.2 /* the radius of its kerb */

/* Runs every step below. Afterwards each EDGE_ROAD's line runs from mouth to mouth, with heights. */
road_graph road_graph_of(const osm_map *map, const customs *place, const terrain *land, repairs *report);
void road_graph_free(road_graph *self);

/* After the steps. One that fits no road is noted as a repair, under its number in the list made negative. */
void graph_apply_corrections(road_graph *self, const correction_list *corrections);

/* The steps, in order. */
void graph_split_ways(road_graph *self);
void graph_open_traps(road_graph *self);
void graph_assign_signs(road_graph *self);
void graph_join_edges(road_graph *self);
void graph_find_turning_circles(road_graph *self);
void graph_form_junctions(road_graph *self);
void graph_space_roads(road_graph *self);
void graph_set_heights(road_graph *self, const terrain *land);

/* Sets `needed_m` and `trim_m` for each of the junction's arms. */
void junction_measure_trims(road_graph *self, const graph_junction *junction);

static inline graph_edge *edge_of(const road_graph *self, end_id end)
{
    return &self->edges.items[end / 2];
}

static inline edge_end *end_of(const road_graph *self, end_id end)
{
    return &edge_of(self, end)->ends[end % 2];
}

static inline end_id far_end(end_id end)
{
    return end ^ 1;
}

static inline graph_vertex *vertex_of(const road_graph *self, end_id end)
{
    return &self->vertices.items[end_of(self, end)->vertex];
}

static inline graph_junction *junction_of(const road_graph *self, end_id end)
{
    return &self->junctions.items[vertex_of(self, end)->junction];
}

/* The lanes that leave the vertex by this end. Those that arrive are the far end's. */
static inline road_half *lanes_leaving(const road_graph *self, end_id end)
{
    return &edge_of(self, end)->profile.halves[end % 2];
}

static inline bool end_is_exit(const road_graph *self, end_id end)
{
    return lanes_leaving(self, end)->lane_count > 0;
}

static inline bool end_is_entry(const road_graph *self, end_id end)
{
    return end_is_exit(self, far_end(end));
}

/* On the edge's line, this far from the end, facing away from it. */
line_pose end_pose(const road_graph *self, end_id end, double distance_m);

/* Of a road that is cut back. `side` is 1 for the left corner, looking out, where the kerb runs inwards; and -1 for the
 * right, where it runs outwards. */
line_pose mouth_corner(const road_graph *self, end_id arm, double side);
