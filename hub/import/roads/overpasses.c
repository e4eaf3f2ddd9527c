/* Where one road lies over another in plan. */
#include "city/box.h"
#include "roads/surveyor.h"

#define WIDEST_PAIR_M 24.0
#define LOW_HEADROOM_M 4.0
#define SAME_PLACE_M 40.0 /* along the roads: nearer than this, two cannot be at different levels */
#define PARALLEL_COSINE 0.9
#define TIED_GRADE 0.015
#define UNTIED_STEP_M 0.2
#define TIED_OVERLAP_M 0.3

enum {
    MOST_TYING_ROUNDS = 8
};

static const repair_kind no_headroom = {"no_headroom",
                                        "roads with too little room for their ramps: they meet on the level"};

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
    if (!boxes_meet(box_grown(box_between(ends[0], ends[1]), widths_m(self, a, b)), box_between(ends[2], ends[3])))
        return false;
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

void bond_crossing_roads(void *context)
{
    surveyor *self = context;
    for (uint32_t i = 0; i < self->road_link_count; i++)
        if (profile_of(self, &self->heights.links.items[i])->layer != 0)
            separate_from_others(self, i);
}

static uint32_t own_link_of(const levels *heights, uint32_t node)
{
    return heights->touching[heights->nodes.items[node + 1].first_link - 1];
}

static void find_overlaps(surveyor *self, uint32_t node)
{
    const levels *heights = &self->heights;
    xy at = heights->nodes.items[node].at;
    const level_link *own = &heights->links.items[own_link_of(heights, node)];
    grid_search search = segment_grid_search(&self->grid, at, at, WIDEST_PAIR_M / 2);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const level_link *link = &heights->links.items[index];
        xy from = place_of(self, link, 0);
        xy along = xy_sub(place_of(self, link, 1), from);
        xy local = xy_to_local(xy_sub(at, from), along); /* in metres times the link's length */
        if (link->edge != own->edge && local.x > 0 && local.x < xy_dot(along, along) &&
            fabs(local.y) < (widths_m(self, own, link) - TIED_OVERLAP_M) * link->length_m)
            ARRAY_PUSH(&self->overlaps, bond_between(self, node, index));
    }
}

static void flatten_link(level_link *link)
{
    link->most_rise_m = link->utmost_rise_m = fminf(link->most_rise_m, (float)JUNCTION_GRADE * link->length_m);
}

/* A junction's paving is one surface, so it is flattened as a whole. */
static void flatten(surveyor *self, level_link *link)
{
    const levels *heights = &self->heights;
    uint32_t first = MIN(link->nodes[0], link->nodes[1]);
    const level_node *node = &heights->nodes.items[first];
    flatten_link(link);
    for (uint32_t i = node->first_link; first < self->graph->junctions.count && i < node[1].first_link; i++)
        flatten_link(&heights->links.items[heights->touching[i]]);
}

static void tie(surveyor *self, const level_bond *overlap)
{
    levels *heights = &self->heights;
    level_link *own = &heights->links.items[own_link_of(heights, overlap->node)];
    level_link *link = &heights->links.items[overlap->link];
    /* Each is level from side to side, so two that cross can only match where neither slopes. */
    if (fabs(xy_dot(direction_of(self, own), direction_of(self, link))) < PARALLEL_COSINE) {
        flatten(self, own);
        flatten(self, link);
    }
    float rise_m =
        TIED_STEP_M + (float)(TIED_GRADE * fmin(link->length_m, LINK_M)) * fminf(overlap->share, 1 - overlap->share);
    ARRAY_PUSH(
        &heights->links,
        (level_link){{overlap->node, link->nodes[overlap->share > 0.5F]}, link->edge, link->length_m, rise_m, rise_m});
}

/* Roads that overlap in plan and are not one clear over the other must be at one height, or there is a step in a lane.
 * Those within `allowed_m` of that already are left alone. Returns whether it tied any. */
static bool tie_overlaps(surveyor *self, double allowed_m)
{
    levels *heights = &self->heights;
    for (uint32_t i = 0; i + 1 < heights->nodes.count; i++) {
        level_node *node = &heights->nodes.items[i];
        if (node->z == 0 || node->is_searched || node->first_link == node[1].first_link)
            continue;
        node->is_searched = true;
        find_overlaps(self, i);
    }
    size_t link_count = heights->links.count;
    size_t kept = 0;
    for (size_t i = 0; i < self->overlaps.count; i++) {
        double gap_m = fabs(level_bond_gap_m(heights, &self->overlaps.items[i]));
        if (gap_m >= allowed_m && gap_m <= LOW_HEADROOM_M)
            tie(self, &self->overlaps.items[i]);
        else
            self->overlaps.items[kept++] = self->overlaps.items[i];
    }
    self->overlaps.count = kept;
    if (heights->links.count > link_count)
        levels_connect(heights);
    return heights->links.count > link_count;
}

/* A crossing that cannot be given headroom ends up tied, and so level: it can always be driven through. */
void settle_among_roads(surveyor *self)
{
    levels *heights = &self->heights;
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
