/* A public road that ends gets a circle to turn in, where buildings and other roads leave room for one. */
#include "city/segment_grid.h"
#include "osm/tags.h"
#include "roads/graph.h"

#define LEAST_ROAD_M 30.0
#define CELL_M 64.0

typedef struct circles {
    road_graph *graph;
    segment_grid grid; /* of vertices */
} circles;

static void keep_clear_of(const circles *self, xy from, xy to, double clearance_m, const graph_edge *edge)
{
    road_graph *graph = self->graph;
    grid_search search = segment_grid_search(&self->grid, from, to, TURNING_CIRCLE_M + clearance_m);
    for (uint32_t index; grid_search_next(&search, &index);) {
        graph_vertex *vertex = &graph->vertices.items[index];
        xy centre = vertex->node->at;
        if (xy_distance(centre, xy_mix(from, to, xy_nearest_share(from, to, centre))) >= TURNING_CIRCLE_M + clearance_m)
            continue;
        const graph_edge *own = edge_of(graph, vertex->ends.items[0]);
        if (edge != own &&
            (!edge || (edge->profile.class != ROAD_SERVICE && edge->profile.layer == own->profile.layer)))
            vertex->marks &= ~(uint32_t)MARK_TURNING_CIRCLE;
    }
}

static bool has_circle_near(const circles *self, plan_box box)
{
    grid_search search = segment_grid_search(&self->grid, box.low, box.high, TURNING_CIRCLE_M);
    for (uint32_t index; grid_search_next(&search, &index);)
        if (box_holds(box_grown(box, TURNING_CIRCLE_M), self->graph->vertices.items[index].node->at))
            return true;
    return false;
}

static void keep_clear_of_buildings(const circles *self, const osm_map *map)
{
    for (const osm_area *area = map->areas.items; area < map->areas.items + map->areas.count; area++) {
        building_walls walls;
        if (!building_walls_of(map, area, &walls) || !has_circle_near(self, walls.box))
            continue;
        for (uint32_t i = 0, before = walls.count - 1; i < walls.count; before = i++)
            keep_clear_of(self, walls.corners[before], walls.corners[i], 0, NULL);
    }
}

static void keep_clear_of_roads(const circles *self)
{
    const road_graph *graph = self->graph;
    for (const graph_edge *edge = graph->edges.items; edge < graph->edges.items + graph->edges.count; edge++)
        for (size_t i = 1; edge->state == EDGE_ROAD && i < edge->line.count; i++) {
            xy from = xy_of(edge->line.items[i - 1].at);
            xy to = xy_of(edge->line.items[i].at);
            int pieces = 1 + (int)(xy_distance(from, to) / CELL_M);
            for (int piece = 0; piece < pieces; piece++)
                keep_clear_of(self, xy_mix(from, to, (double)piece / pieces), xy_mix(from, to, (piece + 1.0) / pieces),
                              road_half_width_m(&edge->profile), edge);
        }
}

void graph_find_turning_circles(road_graph *self)
{
    circles found = {self, {.cell_m = CELL_M}};
    for (uint32_t i = 0; i < self->vertices.count; i++) {
        graph_vertex *vertex = &self->vertices.items[i];
        const graph_edge *edge = vertex->ends.count == 1 ? edge_of(self, vertex->ends.items[0]) : NULL;
        if (!edge || edge->profile.flags & (ROAD_ONE_WAY | ROAD_TUNNEL | ROAD_BRIDGE) ||
            path_length_m(&edge->line) < LEAST_ROAD_M)
            continue;
        if (edge->profile.class != ROAD_SERVICE ||
            osm_tag_is(self->map, vertex->node->tags, "highway", "turning_circle")) {
            vertex->marks |= MARK_TURNING_CIRCLE;
            segment_grid_add(&found.grid, i, vertex->node->at, vertex->node->at);
        }
    }
    segment_grid_finish(&found.grid);
    keep_clear_of_buildings(&found, self->map);
    keep_clear_of_roads(&found);
    segment_grid_free(&found.grid);
}
