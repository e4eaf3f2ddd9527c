#include "roads/graph.h"

#include "osm/tags.h"

#include <string.h>

#define MAP_WOBBLE_M 0.12
#define CORNER_RADIUS_M 6.0 /* of a road's inner edge */

static const repair_kind doubled_road = {"doubled_road", "roads drawn twice: one kept"};
static const repair_kind crowded_node = {"crowded_node", "roads at a node where too many meet: skipped"};
static const repair_kind one_way_trap = {"one_way_trap", "one-way service roads with no way on: opened both ways"};

typedef struct splitter {
    road_graph *graph;
    const surroundings *around; /* by way */
    uint8_t *uses;              /* by node, up to 2 */
    uint32_t *vertices;         /* by node, plus 1 */
} splitter;

static bool is_signalled_crossing(const osm_map *map, osm_span tags)
{
    return osm_value_in(osm_tag(map, tags, "crossing"), "traffic_signals|pelican|toucan|puffin") ||
           osm_tag_is(map, tags, "crossing:signals", "yes");
}

static uint32_t marks_of(const osm_map *map, osm_span tags)
{
    const char *highway = osm_tag(map, tags, "highway");
    uint32_t marks = is_signalled_crossing(map, tags) ? MARK_SIGNALLED_CROSSING : 0;
    if (osm_value_in(highway, "traffic_signals"))
        return osm_value_in(osm_tag(map, tags, "traffic_signals"),
                            "blinker|emergency|continuous_green|ramp_meter|bridge")
                   ? marks
                   : marks | MARK_SIGNALS;
    if (osm_value_in(highway, "stop"))
        return marks | (osm_tag_is(map, tags, "stop", "all") ? MARK_ALL_WAY_STOP : MARK_STOP);
    if (osm_value_in(highway, "give_way"))
        return marks | MARK_GIVE_WAY;
    return osm_value_in(highway, "mini_roundabout") ? MARK_MINI_ROUNDABOUT : marks;
}

static void note_crossing(road_graph *self, const osm_way *way, uint32_t index, int layer)
{
    const osm_map *map = self->map;
    const osm_node *node = osm_way_node(map, way, index);
    const char *kind = osm_tag(map, node->tags, "crossing");
    bool is_signalled = is_signalled_crossing(map, node->tags);
    if (!is_signalled && (!osm_tag_is(map, node->tags, "highway", "crossing") || osm_value_in(kind, "no")))
        return;
    bool is_unmarked =
        osm_value_in(kind, "unmarked|informal") || osm_tag_is(map, node->tags, "crossing:markings", "no");
    xy along = xy_sub(osm_way_node(map, way, MIN(index + 1, way->nodes.count - 1))->at,
                      osm_way_node(map, way, index > 0 ? index - 1 : 0)->at);
    ARRAY_PUSH(&self->crossings, (mapped_crossing){node->at, xy_unit(along), layer,
                                                   is_signalled  ? CROSSING_SIGNALLED
                                                   : is_unmarked ? CROSSING_UNMARKED
                                                                 : CROSSING_ZEBRA});
}

static uint32_t vertex_at(splitter *self, uint32_t node_index)
{
    road_graph *graph = self->graph;
    if (self->vertices[node_index] == 0) {
        const osm_node *node = &graph->map->nodes.items[node_index];
        ARRAY_PUSH(&graph->vertices, (graph_vertex){.node = node, .marks = marks_of(graph->map, node->tags)});
        self->vertices[node_index] = (uint32_t)graph->vertices.count;
    }
    return self->vertices[node_index] - 1;
}

static void reverse_edge(graph_edge *edge)
{
    road_profile_reverse(&edge->profile);
    path_reverse(&edge->line);
    edge_end kept = edge->ends[0];
    edge->ends[0] = edge->ends[1];
    edge->ends[1] = kept;
}

static bool is_drawn_already(const road_graph *self, const graph_edge *edge)
{
    const double alike_m = 0.2;
    const index_list *ends = &self->vertices.items[edge->ends[0].vertex].ends;
    for (size_t i = 0; i < ends->count; i++) {
        const graph_edge *other = edge_of(self, ends->items[i]);
        double length_m = path_length_m(&edge->line);
        if (end_of(self, far_end(ends->items[i]))->vertex != edge->ends[1].vertex ||
            fabs(path_length_m(&other->line) - length_m) > alike_m || !end_is_exit(self, ends->items[i]))
            continue;
        if (length_m < alike_m || xy_distance(xy_of(end_pose(self, ends->items[i], length_m / 2).at),
                                              xy_of(line_point_at(path_line(&edge->line), length_m / 2))) < alike_m)
            return true;
    }
    return false;
}

static void add_edge(road_graph *self, graph_edge edge)
{
    if (edge.profile.halves[0].lane_count == 0)
        reverse_edge(&edge);
    bool is_crowded = MAX(self->vertices.items[edge.ends[0].vertex].ends.count,
                          self->vertices.items[edge.ends[1].vertex].ends.count) +
                          2 >
                      MOST_ARMS;
    if (is_crowded || is_drawn_already(self, &edge)) {
        repairs_note(self->report, is_crowded ? &crowded_node : &doubled_road, OSM_WAY, edge.ends[0].way);
        ARRAY_FREE(&edge.line);
        return;
    }
    for (uint32_t side = 0; side < 2; side++)
        ARRAY_PUSH(&self->vertices.items[edge.ends[side].vertex].ends, 2 * (uint32_t)self->edges.count + side);
    ARRAY_PUSH(&self->edges, edge);
}

static bool is_barred_to_cars(const osm_map *map, osm_span tags)
{
    return osm_value_in(osm_tag(map, tags, "barrier"), "bollard|block|planter|bus_trap|jersey_barrier") &&
           !osm_tag_is(map, tags, "motor_vehicle", "yes") && !osm_tag_is(map, tags, "motorcar", "yes");
}

static void split_way(splitter *self, const osm_way *way)
{
    road_graph *graph = self->graph;
    const osm_map *map = graph->map;
    const uint32_t *nodes = map->way_nodes.items + way->nodes.first;
    graph_edge edge = {.profile =
                           road_profile_of(map, way, self->around[way - map->ways.items], graph->place, graph->report)};
    uint32_t flags = edge.profile.flags;
    edge.ends[0] = (edge_end){.vertex = vertex_at(self, nodes[0]), .way = way->id};
    graph->vertices.items[edge.ends[0].vertex].marks |= way->is_cut_at_start ? MARK_BORDER : 0;
    for (uint32_t i = 0; i < way->nodes.count; i++) {
        const osm_node *node = &map->nodes.items[nodes[i]];
        path_add(&edge.line, xyz_at(node->at, 0));
        if (node->tags.count > 0)
            note_crossing(graph, way, i, edge.profile.layer);
        if (i > 0 && is_barred_to_cars(map, node->tags))
            edge.profile.flags |= ROAD_PRIVATE;
        if (i == 0 || (self->uses[nodes[i]] < 2 && (node->tags.count == 0 || !marks_of(map, node->tags))))
            continue;
        edge.ends[1] = (edge_end){.vertex = vertex_at(self, nodes[i]), .way = way->id};
        add_edge(graph, edge);
        edge.ends[0] = edge.ends[1];
        edge.profile.flags = flags;
        edge.line = (path){0};
        path_add(&edge.line, xyz_at(node->at, 0));
    }
    graph->vertices.items[edge.ends[0].vertex].marks |= way->is_cut_at_end ? MARK_BORDER : 0;
    ARRAY_FREE(&edge.line);
}

void graph_split_ways(road_graph *self)
{
    const osm_map *map = self->map;
    uint8_t *uses = g_new0(uint8_t, map->nodes.count);
    uint32_t *vertices = g_new0(uint32_t, map->nodes.count);
    index_list roads = {0};
    for (uint32_t index = 0; index < map->ways.count; index++) {
        const osm_way *way = &map->ways.items[index];
        road_class class;
        if (!osm_road_class(map, way->tags, &class))
            continue;
        ARRAY_PUSH(&roads, index);
        for (uint32_t i = 0; i < way->nodes.count; i++) {
            uint8_t *count = &uses[map->way_nodes.items[way->nodes.first + i]];
            *count = *count > 0 || i == 0 || i + 1 == way->nodes.count ? 2 : 1;
        }
    }
    g_autofree surroundings *around = surroundings_of_ways(map);
    splitter ways = {self, around, uses, vertices};
    for (size_t i = 0; i < roads.count; i++)
        split_way(&ways, &map->ways.items[roads.items[i]]);
    ARRAY_FREE(&roads);
    g_free(uses);
    g_free(vertices);
}

static bool is_trap(const road_graph *self, end_id end)
{
    const graph_vertex *vertex = vertex_of(self, end);
    for (size_t i = 0; i < vertex->ends.count; i++)
        if (end_is_exit(self, vertex->ends.items[i]) && !edge_of(self, vertex->ends.items[i])->is_opened)
            return false;
    const road_profile *profile = &edge_of(self, end)->profile;
    return end % 2 == 1 && profile->flags & ROAD_ONE_WAY && profile->class == ROAD_SERVICE &&
           !(vertex->marks & MARK_BORDER);
}

/* Such a road leads into a garage or a yard that the map does not draw. A public one-way road never just ends, so
 * where one does, the map has ended. */
void graph_open_traps(road_graph *self)
{
    const float narrow_lane_m = 2.5F;
    index_list suspects = {0};
    for (end_id end = 1; end < 2 * self->edges.count; end += 2)
        ARRAY_PUSH(&suspects, end);
    while (suspects.count > 0) {
        end_id end = suspects.items[--suspects.count];
        if (!is_trap(self, end))
            continue;
        const index_list *behind = &vertex_of(self, far_end(end))->ends;
        for (size_t i = 0; i < behind->count; i++)
            ARRAY_PUSH(&suspects, behind->items[i]);
        edge_of(self, end)->is_opened = true;
        road_profile *profile = &edge_of(self, end)->profile;
        profile->flags &= ~(uint32_t)(ROAD_ONE_WAY | ROAD_ROUNDABOUT);
        profile->lane_width_m = narrow_lane_m;
        for (int half = 0; half < 2; half++)
            profile->halves[half] = (road_half){.lane_count = 1, .limit_m_s = profile->halves[0].limit_m_s};
        repairs_note(self->report, &one_way_trap, OSM_WAY, end_of(self, end)->way);
    }
    ARRAY_FREE(&suspects);
}

static void rename_end(road_graph *self, uint32_t vertex, end_id from, end_id to)
{
    index_list *ends = &self->vertices.items[vertex].ends;
    for (size_t i = 0; i < ends->count; i++)
        if (ends->items[i] == from) {
            ends->items[i] = to;
            return;
        }
}

/* Whether the edge goes on unchanged past the end of its line, and by which end. */
static bool carries_on(const road_graph *self, end_id end, end_id *onward)
{
    const graph_vertex *vertex = vertex_of(self, end);
    if (vertex->ends.count != 2 || vertex->marks & (MARK_SIGNALS | MARK_SIGNALLED_CROSSING))
        return false;
    *onward = vertex->ends.items[vertex->ends.items[0] == end];
    road_profile next = edge_of(self, *onward)->profile;
    if (*onward % 2 == end % 2)
        road_profile_reverse(&next);
    return *onward / 2 != end / 2 && road_profiles_match(&edge_of(self, end)->profile, &next);
}

static void extend_edge(road_graph *self, end_id end)
{
    graph_edge *edge = edge_of(self, end);
    for (end_id onward; carries_on(self, end, &onward);) {
        graph_edge *next = edge_of(self, onward);
        vertex_of(self, end)->ends.count = 0;
        rename_end(self, end_of(self, far_end(onward))->vertex, far_end(onward), end);
        if (onward % 2 == 1)
            reverse_edge(next);
        for (size_t i = 1; i < next->line.count; i++)
            path_add(&edge->line, next->line.items[i].at);
        edge->ends[1] = next->ends[1];
        memcpy(edge->profile.halves[0].arrows, next->profile.halves[0].arrows, MOST_LANES);
        next->state = EDGE_GONE;
    }
}

void graph_join_edges(road_graph *self)
{
    for (end_id start = 0; start < 2 * self->edges.count; start += 2) {
        if (edge_of(self, start)->state == EDGE_GONE)
            continue;
        end_id first = start;
        for (end_id onward; carries_on(self, first, &onward) && onward / 2 != start / 2;)
            first = far_end(onward);
        graph_edge *edge = edge_of(self, first);
        if (first % 2 == 1) {
            end_id turned = far_end(first);
            reverse_edge(edge);
            rename_end(self, edge->ends[0].vertex, first, turned);
            rename_end(self, edge->ends[1].vertex, turned, first);
        }
        extend_edge(self, first | 1);
    }
}

static void smooth_lines(road_graph *self)
{
    /* The faster the road, the smaller a kink that is felt. */
    static const double steps_rad[ROAD_CLASS_COUNT] = {0.05, 0.08, 0.1, 0.12, 0.13, 0.15, 0.17, 0.2, 0.26};
    for (graph_edge *edge = self->edges.items; edge < self->edges.items + self->edges.count; edge++) {
        if (edge->state == EDGE_GONE)
            continue;
        path_simplify(&edge->line, edge->profile.class == ROAD_SERVICE ? 2 * MAP_WOBBLE_M : MAP_WOBBLE_M);
        path_round_corners(&edge->line, CORNER_RADIUS_M + road_half_width_m(&edge->profile),
                           steps_rad[edge->profile.class]);
    }
}

line_pose end_pose(const road_graph *self, end_id end, double distance_m)
{
    const path *line = &edge_of(self, end)->line;
    if (line->count < 2)
        return (line_pose){line->items[0].at, {1, 0}};
    line_pose pose = line_pose_at(path_line(line), end % 2 == 0 ? distance_m : path_length_m(line) - distance_m);
    return (line_pose){pose.at, xy_scale(pose.forward, end % 2 == 0 ? 1 : -1)};
}

line_pose mouth_corner(const road_graph *self, end_id arm, double side)
{
    line_pose mouth = end_pose(self, arm, 0);
    xy at =
        xy_add_scaled(xy_of(mouth.at), xy_left(mouth.forward), side * road_half_width_m(&edge_of(self, arm)->profile));
    return (line_pose){xyz_at(at, mouth.at.z), xy_scale(mouth.forward, -side)};
}

road_graph road_graph_of(const osm_map *map, const customs *place, const terrain *land, repairs *report)
{
    road_graph self = {.map = map, .place = place, .report = report};
    graph_split_ways(&self);
    graph_open_traps(&self);
    graph_assign_signs(&self);
    graph_join_edges(&self);
    smooth_lines(&self);
    graph_find_turning_circles(&self);
    graph_form_junctions(&self);
    graph_space_roads(&self);
    graph_set_heights(&self, land);
    return self;
}

void road_graph_free(road_graph *self)
{
    for (size_t i = 0; i < self->vertices.count; i++)
        ARRAY_FREE(&self->vertices.items[i].ends);
    for (size_t i = 0; i < self->edges.count; i++)
        ARRAY_FREE(&self->edges.items[i].line);
    for (size_t i = 0; i < self->junctions.count; i++) {
        ARRAY_FREE(&self->junctions.items[i].vertices);
        ARRAY_FREE(&self->junctions.items[i].arms);
    }
    ARRAY_FREE(&self->vertices);
    ARRAY_FREE(&self->edges);
    ARRAY_FREE(&self->junctions);
    ARRAY_FREE(&self->crossings);
}
