/* Roads follow the ground, but for the ramps that take one over or under another. */
#include "city/frontier.h"
#include "city/segment_grid.h"
#include "osm/tags.h"
#include "roads/graph.h"
#include "roads/levels.h"

#include <string.h>

#define LINK_M 6.0
#define CELL_M 40.0
#define WIDEST_PAIR_M 24.0
#define HEADROOM_M 6.2F /* from surface to surface, before crests are rounded */
#define LOW_HEADROOM_M 4.0
#define JUNCTION_GRADE 0.03
#define STEEPEST_JUNCTION 0.07
#define KNOTTED_JUNCTION_GRADE 0.1 /* where the ramps around it have no other room */
#define STEEPEST_RAMP 0.16
#define STEEPEST_HILL 0.22
#define SAME_PLACE_M 40.0 /* along the roads: nearer than this, two cannot be at different levels */
#define EXPLORED_M 110.0
#define PORTAL_APRON_M 10.0
#define LEAST_DEEP_TUNNEL_M 60.0
#define LEAST_COVER_M 2.5
#define PARALLEL_COSINE 0.9
#define TIED_STEP_M 0.04F
#define TIED_GRADE 0.015
#define UNTIED_STEP_M 0.2
#define TIED_OVERLAP_M 0.3
#define HEIGHT_TOLERANCE_M 0.008

enum {

    MOST_TYING_ROUNDS = 8,
    SPAN_SWEEPS = 200,
};

static const repair_kind no_headroom = {"no_headroom",
                                        "roads with too little room for their ramps: they meet on the level"};

typedef struct surveyor {
    road_graph *graph;
    const terrain *land;
    levels heights;         /* the junctions' nodes come first */
    uint32_t *first_nodes;  /* by edge */
    size_t road_link_count; /* those after them only tie heights together */
    segment_grid grid;      /* of links */
    float *distances_m;     /* by node, along the roads from the last explored one; 0 when out of reach */
    index_list explored;
    uint32_t *last_asker; /* by link, plus 1: a search gives some links twice */
} surveyor;

static const road_profile *profile_of(const surveyor *self, const level_link *link)
{
    return &self->graph->edges.items[link->edge].profile;
}

static xy place_of(const surveyor *self, const level_link *link, int end)
{
    return self->heights.nodes.items[link->nodes[end]].at;
}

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

/* Fills `distances_m`, and returns how far it is to a junction of roads in the open. */
static double explore_from(surveyor *self, uint32_t start, double reach_m)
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

static double widths_m(const surveyor *self, const level_link *a, const level_link *b)
{
    return road_half_width_m(profile_of(self, a)) + road_half_width_m(profile_of(self, b));
}

/* A link into a junction runs the way that its road does, wherever the junction's centre lies. */
static xy direction_of(const surveyor *self, const level_link *link)
{
    for (end_id end = 0; end < 2; end++)
        if (link->nodes[end] < self->graph->junctions.count)
            return end_pose(self->graph, 2 * link->edge + end, 0).forward;
    return xy_unit(xy_sub(place_of(self, link, 1), place_of(self, link, 0)));
}

/* Two carriageways side by side may brush each other, and have their bridges start at different places. */
static bool one_is_over_the_other(const surveyor *self, const level_link *a, const level_link *b)
{
    xy ends[] = {place_of(self, a, 0), place_of(self, a, 1), place_of(self, b, 0), place_of(self, b, 1)};
    bool are_parallel = fabs(xy_dot(direction_of(self, a), direction_of(self, b))) > PARALLEL_COSINE;
    return segment_gap_between(ends[0], ends[1], ends[2], ends[3]).distance_m <
           widths_m(self, a, b) * (are_parallel ? 0.5 : 1);
}

static level_bond bond_between(const surveyor *self, uint32_t node, uint32_t link_index)
{
    const level_link *link = &self->heights.links.items[link_index];
    double share =
        xy_nearest_share(place_of(self, link, 0), place_of(self, link, 1), self->heights.nodes.items[node].at);
    return (level_bond){.node = node, .link = link_index, .share = (float)share};
}

static void hold_apart(surveyor *self, uint32_t upper_index, uint32_t lower_index)
{
    const level_link *upper = &self->heights.links.items[upper_index];
    int32_t upper_layer = profile_of(self, upper)->layer;
    int32_t lower_layer = profile_of(self, &self->heights.links.items[lower_index])->layer;
    for (int end = 0; end < 2; end++) {
        level_bond bond = bond_between(self, upper->nodes[end], lower_index);
        bond.least_m = HEADROOM_M;

        bond.node_part = lower_layer >= 0 ? 1 : upper_layer <= 0 ? 0 : 0.5F;
        ARRAY_PUSH(&self->heights.bonds, bond);
    }
}

static void separate_from_others(surveyor *self, uint32_t index)
{
    const level_link *own = &self->heights.links.items[index];
    int32_t layer = profile_of(self, own)->layer;
    bool is_explored = false;
    grid_search search =
        segment_grid_search(&self->grid, place_of(self, own, 0), place_of(self, own, 1), WIDEST_PAIR_M);
    for (uint32_t other_index; grid_search_next(&search, &other_index);) {
        const level_link *other = &self->heights.links.items[other_index];
        int32_t other_layer = profile_of(self, other)->layer;
        if ((other_layer != 0 && other_layer >= layer) || self->last_asker[other_index] == index + 1 ||
            !one_is_over_the_other(self, own, other))
            continue;
        self->last_asker[other_index] = index + 1;
        if (!is_explored)
            explore_from(self, own->nodes[0], SAME_PLACE_M);
        is_explored = true;
        if (self->distances_m[other->nodes[0]] == 0 && self->distances_m[other->nodes[1]] == 0)
            hold_apart(self, layer > other_layer ? index : other_index, layer > other_layer ? other_index : index);
    }
}

/* Roads that overlap in plan and are not one clear over the other must be at one height, or there is a step in a lane.
 * Those within `allowed_m` of that already are left alone. */
static void tie_to_neighbours(surveyor *self, uint32_t node, double allowed_m)
{
    levels *heights = &self->heights;
    const level_node *own = &heights->nodes.items[node];
    level_link own_link = heights->links.items[heights->touching[own[1].first_link - 1]];
    grid_search search = segment_grid_search(&self->grid, own->at, own->at, WIDEST_PAIR_M / 2);
    for (uint32_t index; grid_search_next(&search, &index);) {
        level_link link = heights->links.items[index];
        if (link.edge == own_link.edge)
            continue;
        level_bond bond = bond_between(self, node, index);
        double gap_m = fabs(level_bond_gap_m(heights, &bond));
        double apart_m = xy_distance(own->at, xy_mix(place_of(self, &link, 0), place_of(self, &link, 1), bond.share));
        if (bond.share <= 0 || bond.share >= 1 || gap_m < allowed_m || gap_m > LOW_HEADROOM_M ||
            apart_m > widths_m(self, &own_link, &link) - TIED_OVERLAP_M)
            continue;
        float rise_m =
            TIED_STEP_M + (float)(TIED_GRADE * fmin(link.length_m, LINK_M)) * fminf(bond.share, 1 - bond.share);
        ARRAY_PUSH(&heights->links,
                   (level_link){{node, link.nodes[bond.share > 0.5F]}, link.edge, link.length_m, rise_m, rise_m});
    }
}

/* Returns whether it found any. */
static bool tie_overlaps(surveyor *self, double allowed_m)
{
    levels *heights = &self->heights;
    size_t link_count = heights->links.count;
    for (uint32_t node = 0; node + 1 < heights->nodes.count; node++)
        if (heights->nodes.items[node].z != 0 &&
            heights->nodes.items[node].first_link < heights->nodes.items[node + 1].first_link)
            tie_to_neighbours(self, node, allowed_m);
    if (heights->links.count > link_count)
        levels_connect(heights);
    return heights->links.count > link_count;
}

/* A crossing that cannot be given headroom ends up tied, and so level: it can always be driven through. */
static void settle(surveyor *self)
{
    levels *heights = &self->heights;
    for (uint32_t i = 0; i < self->road_link_count; i++)
        if (profile_of(self, &heights->links.items[i])->layer != 0)
            separate_from_others(self, i);
    levels_settle(heights);
    for (int round = 0; round < MOST_TYING_ROUNDS && tie_overlaps(self, round == 0 ? 0 : UNTIED_STEP_M); round++)
        levels_settle(heights);
    levels_smooth(heights);
    for (int round = 0; round < MOST_TYING_ROUNDS && tie_overlaps(self, UNTIED_STEP_M); round++)
        levels_rest(heights);
    for (const level_bond *bond = heights->bonds.items; bond < heights->bonds.items + heights->bonds.count; bond++)
        if (level_bond_gap_m(heights, bond) < LOW_HEADROOM_M)
            repairs_note(self->graph->report, &no_headroom, OSM_WAY,
                         self->graph->edges.items[heights->links.items[bond->link].edge].ends[0].way);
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
    sink_tunnels(&survey);
    lift_bridges_over_railways(&survey);
    settle(&survey);
    for (uint32_t i = 0; i < self->edges.count; i++)
        if (self->edges.items[i].state == EDGE_ROAD)
            take_heights(&survey, i);
    for (size_t i = 0; i < self->junctions.count; i++)
        self->junctions.items[i].centre.z = survey.heights.nodes.items[i].z;

    levels_free(&survey.heights);
    segment_grid_free(&survey.grid);
    ARRAY_FREE(&survey.explored);
    g_free(survey.first_nodes);
    g_free(survey.distances_m);
    g_free(survey.last_asker);
}
