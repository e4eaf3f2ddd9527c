/* Roads follow the ground, but for the ramps that take one over or under another. */
#include "base/parallel.h"
#include "city/frontier.h"
#include "osm/tags.h"
#include "roads/surveyor.h"

#define CELL_M 24.0
#define STEEPEST_JUNCTION 0.07
#define KNOTTED_JUNCTION_GRADE 0.1 /* where the ramps around it have no other room */
#define STEEPEST_RAMP 0.16
#define STEEPEST_HILL 0.22
#define EXPLORED_M 110.0
#define PORTAL_APRON_M 10.0
#define LEAST_DEEP_TUNNEL_M 60.0
#define LEAST_COVER_M 2.5
#define HEIGHT_TOLERANCE_M 0.008

enum {
    SPAN_SWEEPS = 200,
};

static bool is_structure(const road_profile *profile)
{
    return profile->flags & (ROAD_BRIDGE | ROAD_TUNNEL);
}

static double ramp_grade(const road_profile *profile)
{
    static const double by_class[ROAD_CLASS_COUNT] = {0.04, 0.05, 0.06, 0.06, 0.07, 0.08, 0.08, 0.08, 0.12};
    return profile->flags & ROAD_SLIP ? by_class[ROAD_PRIMARY] : by_class[profile->class];
}

static void add_node(surveyor *self, xy at)
{
    ARRAY_PUSH(&self->heights.nodes, (level_node){.at = at, .z = terrain_height(self->land, at)});
}

static void add_link(surveyor *self, uint32_t from, uint32_t to, uint32_t edge)
{
    const double least_m = 0.05;
    double length_m = fmax(xy_distance(self->heights.nodes.items[from].at, self->heights.nodes.items[to].at), least_m);
    ARRAY_PUSH(&self->heights.links, (level_link){.nodes = {from, to}, .edge = edge, .length_m = (float)length_m});
}

static void lay_edge(surveyor *self, uint32_t index)
{
    path line = {0};
    path_add_parallel(&line, path_line(&self->graph->edges.items[index].line), 0);
    path_divide(&line, LINK_M);
    for (size_t i = 0; i < line.count; i++)
        add_node(self, xy_of(line.items[i].at));
    ARRAY_FREE(&line);
    uint32_t last = (uint32_t)self->heights.nodes.count - 1;
    add_link(self, vertex_of(self->graph, 2 * index)->junction, self->first_nodes[index], index);
    for (uint32_t node = self->first_nodes[index]; node < last; node++)
        add_link(self, node, node + 1, index);
    add_link(self, last, vertex_of(self->graph, 2 * index + 1)->junction, index);
}

static void lay_links(surveyor *self)
{
    const road_graph *graph = self->graph;
    for (size_t i = 0; i < graph->junctions.count; i++)
        add_node(self, xy_of(graph->junctions.items[i].centre));
    for (uint32_t i = 0; i <= graph->edges.count; i++) {
        self->first_nodes[i] = (uint32_t)self->heights.nodes.count;
        if (i < graph->edges.count && graph->edges.items[i].state == EDGE_ROAD)
            lay_edge(self, i);
    }
    add_node(self, (xy){0});
    self->road_link_count = self->heights.links.count;
    for (uint32_t i = 0; i < self->heights.links.count; i++)
        segment_grid_add(&self->grid, i, place_of(self, &self->heights.links.items[i], 0),
                         place_of(self, &self->heights.links.items[i], 1));
    segment_grid_finish(&self->grid);
    self->distances_m = g_new0(float, self->heights.nodes.count);
    self->last_asker = g_new0(uint32_t, self->heights.links.count + 1);
}

static size_t count_open_arms(const road_graph *graph, const graph_junction *junction)
{
    size_t count = 0;
    for (size_t i = 0; i < junction->arms.count; i++)
        count += !is_structure(&edge_of(graph, junction->arms.items[i])->profile);
    return count;
}

static void level_with_its_structures(surveyor *self, uint32_t index)
{
    const road_graph *graph = self->graph;
    const index_list *arms = &graph->junctions.items[index].arms;
    double sum = 0;
    double total_weight = 0;
    for (size_t i = 0; i < arms->count; i++) {
        double weight = 1 / (LINK_M + path_length_m(&edge_of(graph, arms->items[i])->line));
        sum += weight * self->heights.nodes.items[vertex_of(graph, far_end(arms->items[i]))->junction].z;
        total_weight += weight;
    }
    self->heights.nodes.items[index].z = sum / total_weight;
}

/* Bridges and tunnels run straight from end to end, whatever the ground does between. */
static void span_the_ground(surveyor *self)
{
    const road_graph *graph = self->graph;
    index_list aloft = {0};
    for (uint32_t i = 0; i < graph->junctions.count; i++)
        if (graph->junctions.items[i].arms.count > 1 && count_open_arms(graph, &graph->junctions.items[i]) == 0)
            ARRAY_PUSH(&aloft, i);
    for (size_t i = 0; i < SPAN_SWEEPS * aloft.count; i++)
        level_with_its_structures(self, aloft.items[i % aloft.count]);
    ARRAY_FREE(&aloft);

    level_node *nodes = self->heights.nodes.items;
    for (uint32_t index = 0; index < graph->edges.count; index++) {
        const graph_edge *edge = &graph->edges.items[index];
        if (edge->state != EDGE_ROAD || !is_structure(&edge->profile))
            continue;
        double along_m = edge->ends[0].trim_m;
        double whole_m = along_m + path_length_m(&edge->line) + edge->ends[1].trim_m;
        for (uint32_t i = self->first_nodes[index]; i < self->first_nodes[index + 1]; i++) {
            along_m += i > self->first_nodes[index] ? xy_distance(nodes[i - 1].at, nodes[i].at) : 0;
            nodes[i].z = mix(nodes[vertex_of(graph, 2 * index)->junction].z,
                             nodes[vertex_of(graph, 2 * index + 1)->junction].z, along_m / whole_m);
        }
    }
}

/* Junctions and roundabouts are kept flatter than the roads that lead to them. */
static void limit_grades(surveyor *self)
{
    const double hill_allowance = 1.15;
    const double junction_hill_share = 0.55;
    const road_graph *graph = self->graph;
    levels *heights = &self->heights;
    for (level_link *link = heights->links.items; link < heights->links.items + heights->links.count; link++) {
        double hill =
            fabs(heights->nodes.items[link->nodes[0]].z - heights->nodes.items[link->nodes[1]].z) / link->length_m;
        uint32_t first = MIN(link->nodes[0], link->nodes[1]);
        bool is_in_junction = profile_of(self, link)->flags & ROAD_ROUNDABOUT ||
                              (first < graph->junctions.count && graph->junctions.items[first].arms.count > 2);
        double grade = is_in_junction ? clamp(junction_hill_share * hill, JUNCTION_GRADE, STEEPEST_JUNCTION)
                                      : clamp(hill_allowance * hill, ramp_grade(profile_of(self, link)), STEEPEST_HILL);
        link->most_rise_m = (float)(grade * link->length_m);
        link->utmost_rise_m =
            (float)(fmax(grade, is_in_junction ? KNOTTED_JUNCTION_GRADE : STEEPEST_RAMP) * link->length_m);
    }
}

static uint32_t mouth_node(const surveyor *self, end_id arm)
{
    return arm % 2 == 0 ? self->first_nodes[arm / 2] : self->first_nodes[arm / 2 + 1] - 1;
}

/* A mouth is level from side to side, so two whose corners nearly touch must be nearly level with each other. */
static void link_kerbs(surveyor *self)
{
    const road_graph *graph = self->graph;
    for (const graph_junction *junction = graph->junctions.items;
         junction < graph->junctions.items + graph->junctions.count; junction++)
        for (size_t i = 0; junction->arms.count > 2 && i < junction->arms.count; i++) {
            end_id arm = junction->arms.items[i];
            end_id next = junction->arms.items[(i + 1) % junction->arms.count];
            double kerb_m = xy_distance(xy_of(mouth_corner(graph, arm, 1).at), xy_of(mouth_corner(graph, next, -1).at));
            add_link(self, mouth_node(self, arm), mouth_node(self, next), arm / 2);
            level_link *link = &ARRAY_LAST(&self->heights.links);
            link->most_rise_m = (float)(TIED_STEP_M + STEEPEST_JUNCTION * kerb_m);
            link->utmost_rise_m = (float)(TIED_STEP_M + STEEPEST_RAMP * kerb_m);
        }
    levels_connect(&self->heights);
}

double explore_from(surveyor *self, uint32_t start, double reach_m)
{
    const float at_start_m = 0.01F;
    const road_graph *graph = self->graph;
    while (self->explored.count > 0)
        self->distances_m[self->explored.items[--self->explored.count]] = 0;
    double to_open_m = reach_m;
    frontier open = {0};
    frontier_add(&open, start, at_start_m);
    while (open.count > 0) {
        frontier_item next = frontier_take(&open);
        if (self->distances_m[next.place] > 0)
            continue;
        self->distances_m[next.place] = next.cost;
        ARRAY_PUSH(&self->explored, next.place);
        const graph_junction *junction =
            next.place < graph->junctions.count ? &graph->junctions.items[next.place] : NULL;
        if (junction && junction->arms.count > 2 && count_open_arms(graph, junction) > 1)
            to_open_m = fmin(to_open_m, next.cost);
        const level_node *node = &self->heights.nodes.items[next.place];
        for (uint32_t i = node->first_link; i < node[1].first_link; i++) {
            const level_link *link = &self->heights.links.items[self->heights.touching[i]];
            if (self->heights.touching[i] < self->road_link_count && next.cost + link->length_m < reach_m &&
                self->distances_m[link_other_node(link, next.place)] == 0)
                frontier_add(&open, link_other_node(link, next.place), next.cost + link->length_m);
        }
    }
    ARRAY_FREE(&open);
    return to_open_m;
}

/* How far a node can leave the ground without taking a junction with it. */
static double free_rise_m(surveyor *self, uint32_t node, const road_profile *profile)
{
    return clamp((explore_from(self, node, EXPLORED_M) - PORTAL_APRON_M) * ramp_grade(profile), 0, HEADROOM_M);
}

static bool has_tunnel_beyond(const road_graph *graph, end_id end)
{
    const index_list *arms = &junction_of(graph, end)->arms;
    for (size_t i = 0; i < arms->count; i++)
        if (arms->items[i] != end && edge_of(graph, arms->items[i])->profile.flags & ROAD_TUNNEL)
            return true;
    return false;
}

static void sink_tunnels(surveyor *self)
{
    const road_graph *graph = self->graph;
    for (uint32_t index = 0; index < graph->edges.count; index++) {
        const graph_edge *edge = &graph->edges.items[index];
        if (edge->state != EDGE_ROAD || !(edge->profile.flags & ROAD_TUNNEL) ||
            (path_length_m(&edge->line) < LEAST_DEEP_TUNNEL_M && !has_tunnel_beyond(graph, 2 * index) &&
             !has_tunnel_beyond(graph, 2 * index + 1)))
            continue;
        for (uint32_t i = self->first_nodes[index]; i < self->first_nodes[index + 1]; i++) {
            level_node *node = &self->heights.nodes.items[i];
            node->wish_m =
                (float)fmin(0, terrain_height(self->land, node->at) - free_rise_m(self, i, &edge->profile) - node->z);
        }
    }
}

static void lift_bridges_over(surveyor *self, xy from, xy to)
{
    const double track_reach_m = 3;
    grid_search search = segment_grid_search(&self->grid, from, to, track_reach_m);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const level_link *link = &self->heights.links.items[index];
        if (!(profile_of(self, link)->flags & ROAD_BRIDGE) ||
            segment_gap_between(from, to, place_of(self, link, 0), place_of(self, link, 1)).distance_m > track_reach_m)
            continue;
        for (int end = 0; end < 2; end++) {
            level_node *node = &self->heights.nodes.items[link->nodes[end]];
            if (node->wish_m == 0)
                node->wish_m =
                    (float)fmax(0, terrain_height(self->land, node->at) +
                                       free_rise_m(self, link->nodes[end], profile_of(self, link)) - node->z);
        }
    }
}

static void lift_bridges_over_railways(surveyor *self)
{
    const double most_segment_m = 3000;
    const osm_map *map = self->graph->map;
    for (const osm_way *way = map->ways.items; way < map->ways.items + map->ways.count; way++) {
        if (!osm_value_in(osm_tag(map, way->tags, "railway"), "rail|light_rail|narrow_gauge") ||
            osm_tag_is_set(map, way->tags, "bridge") || osm_tag_is_set(map, way->tags, "tunnel"))
            continue;
        for (uint32_t i = 1; i < way->nodes.count; i++)
            if (xy_distance(osm_way_node(map, way, i - 1)->at, osm_way_node(map, way, i)->at) < most_segment_m)
                lift_bridges_over(self, osm_way_node(map, way, i - 1)->at, osm_way_node(map, way, i)->at);
    }
}

/* It writes only the nodes' wishes, and explores with a copy, so it can run beside bond_crossing_roads. */
static void make_wishes(void *context)
{
    const surveyor *shared = context;
    surveyor own = {.graph = shared->graph,
                    .land = shared->land,
                    .heights = {.nodes = shared->heights.nodes,
                                .links = shared->heights.links,
                                .touching = shared->heights.touching},
                    .first_nodes = shared->first_nodes,
                    .road_link_count = shared->road_link_count,
                    .grid = shared->grid,
                    .distances_m = g_new0(float, shared->heights.nodes.count)};
    sink_tunnels(&own);
    lift_bridges_over_railways(&own);
    ARRAY_FREE(&own.explored);
    g_free(own.distances_m);
}

static void take_heights(surveyor *self, uint32_t index)
{
    graph_edge *edge = &self->graph->edges.items[index];
    const level_node *first = &self->heights.nodes.items[self->first_nodes[index]];
    const level_node *end = &self->heights.nodes.items[self->first_nodes[index + 1]];
    bool is_level = true;
    double most_cover_m = 0;
    for (const level_node *node = first; node < end; node++) {
        is_level &= node->z == first->z;
        if (edge->profile.flags & ROAD_TUNNEL)
            most_cover_m = fmax(most_cover_m, terrain_height(self->land, node->at) - node->z);
    }
    if (edge->profile.flags & ROAD_TUNNEL && most_cover_m < LEAST_COVER_M)
        edge->profile.flags ^= ROAD_TUNNEL | ROAD_COVERED;
    for (size_t i = 0; i < edge->line.count; i++)
        edge->line.items[i].at.z = first->z;
    if (is_level)
        return;
    edge->line.count = 0;
    for (const level_node *node = first; node < end; node++)
        path_add(&edge->line, xyz_at(node->at, node->z));
    path_simplify(&edge->line, HEIGHT_TOLERANCE_M);
}

void graph_set_heights(road_graph *self, const terrain *land)
{
    surveyor survey = {
        .graph = self, .land = land, .first_nodes = g_new(uint32_t, self->edges.count + 1), .grid.cell_m = CELL_M};
    lay_links(&survey);
    if (!terrain_is_flat(land))
        span_the_ground(&survey);
    limit_grades(&survey);
    link_kerbs(&survey);
    levels_rest(&survey.heights);
    parallel_both(bond_crossing_roads, make_wishes, &survey);
    settle_among_roads(&survey);
    for (uint32_t i = 0; i < self->edges.count; i++)
        if (self->edges.items[i].state == EDGE_ROAD)
            take_heights(&survey, i);
    for (size_t i = 0; i < self->junctions.count; i++)
        self->junctions.items[i].centre.z = survey.heights.nodes.items[i].z;

    levels_free(&survey.heights);
    segment_grid_free(&survey.grid);
    ARRAY_FREE(&survey.explored);
    ARRAY_FREE(&survey.overlaps);
    g_free(survey.first_nodes);
    g_free(survey.distances_m);
    g_free(survey.last_asker);
}
