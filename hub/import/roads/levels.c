#include "roads/levels.h"

#include "city/frontier.h"

#include <glib.h>

#define TOLERANCE_M 0.03
#define SETTLED_M 0.003
#define STEEPER 1.1F
#define LEAST_GIVE 0.12F /* of its utmost, so that even a flat link gets there in a few attempts */
#define LEAST_HEADROOM_M 4.8F
#define HEADROOM_STEP_M 0.7F
#define ROUNDING_RISE_M 0.5 /* a crest is rounded over the length in which its ramp rises this much */

enum {
    PASSES = 4, /* before a bond that still fails is taken to be in a knot */
    MOST_ATTEMPTS = 24,
    MOST_BLAME_STEPS = 120,
    SMOOTHING_SWEEPS = 24,
};

typedef ARRAY(uint32_t) node_list;

void levels_connect(levels *self)
{
    level_node *nodes = self->nodes.items;
    for (size_t i = 0; i < self->nodes.count; i++)
        nodes[i].first_link = 0;
    for (size_t i = 0; i < 2 * self->links.count; i++)
        nodes[self->links.items[i / 2].nodes[i % 2]].first_link++;
    for (size_t i = 1; i < self->nodes.count; i++)
        nodes[i].first_link += nodes[i - 1].first_link;
    self->touching = g_renew(uint32_t, self->touching, 2 * self->links.count + 1);
    for (uint32_t i = 0; i < 2 * self->links.count; i++)
        self->touching[--nodes[self->links.items[i / 2].nodes[i % 2]].first_link] = i / 2;
}

static void note_moved(levels *self, uint32_t node)
{
    if (!self->nodes.items[node].is_moved)
        ARRAY_PUSH(&self->moved, node);
    self->nodes.items[node].is_moved = true;
}

/* `sense` is 1 to lift the node to at least `z`, and -1 to sink it. */
static bool would_move(const levels *self, uint32_t node, double z, double sense)
{
    return sense * (z - self->nodes.items[node].z) >= SETTLED_M;
}

static void push(levels *self, uint32_t index, double z, double sense, uint32_t cause)
{
    if (!would_move(self, index, z, sense))
        return;
    self->nodes.items[index].z = z;
    self->nodes.items[index].cause = cause;
    note_moved(self, index);
    ARRAY_PUSH(&self->pushed, index);
}

/* Most pushed nodes move together with their neighbours, and need no place in the queue. */
static void queue_those_that_pull(levels *self, frontier *open, double sense)
{
    while (self->pushed.count > 0) {
        uint32_t index = self->pushed.items[--self->pushed.count];
        const level_node *node = &self->nodes.items[index];
        bool pulls = false;
        for (uint32_t i = node->first_link; i < node[1].first_link; i++) {
            const level_link *link = &self->links.items[self->touching[i]];
            pulls |= would_move(self, link_other_node(link, index), node->z - sense * link->most_rise_m, sense);
        }
        if (pulls)
            frontier_add(open, index, (float)(-sense * node->z));
    }
}

/* Drags neighbours after the pushed nodes, which lays the ramps. */
static void drag(levels *self, double sense)
{
    frontier open = {0};
    for (queue_those_that_pull(self, &open, sense); open.count > 0; queue_those_that_pull(self, &open, sense)) {
        frontier_item next = frontier_take(&open);
        const level_node *node = &self->nodes.items[next.place];
        for (uint32_t i = node->first_link; next.cost == (float)(-sense * node->z) && i < node[1].first_link; i++) {
            const level_link *link = &self->links.items[self->touching[i]];
            push(self, link_other_node(link, next.place), node->z - sense * link->most_rise_m, sense,
                 self->touching[i] + 1);
        }
    }
    ARRAY_FREE(&open);
}

static void drag_steep_links(levels *self, double sense)
{
    for (uint32_t i = 0; i < 2 * self->links.count; i++) {
        const level_link *link = &self->links.items[i / 2];
        push(self, link->nodes[i % 2], self->nodes.items[link->nodes[1 - i % 2]].z - sense * link->most_rise_m, sense,
             0);
    }
    drag(self, sense);
}

/* Filling alone would do, and so would cutting alone; half of each does too. */
void levels_rest(levels *self)
{
    level_node *nodes = self->nodes.items;
    for (size_t i = 0; i < self->nodes.count; i++)
        nodes[i].rest_z = (float)nodes[i].z;
    drag_steep_links(self, 1);
    for (size_t i = 0; i < self->nodes.count; i++) {
        float filled_z = (float)nodes[i].z;
        nodes[i].z = nodes[i].rest_z;
        nodes[i].rest_z = filled_z;
    }
    drag_steep_links(self, -1);
    for (size_t i = 0; i < self->nodes.count; i++) {
        nodes[i].rest_z = (nodes[i].rest_z + (float)nodes[i].z) / 2;
        nodes[i].z = nodes[i].rest_z;
    }
}

double level_bond_gap_m(const levels *self, const level_bond *bond)
{
    const level_node *nodes = self->nodes.items;
    const level_link *link = &self->links.items[bond->link];
    return nodes[bond->node].z - mix(nodes[link->nodes[0]].z, nodes[link->nodes[1]].z, bond->share);
}

static double lack_m(const levels *self, const level_bond *bond)
{
    return bond->least_m - level_bond_gap_m(self, bond);
}

/* Puts those nodes back at their rest, and then as near to their wishes as they can get. */
static void start_from_wishes(levels *self, const node_list *redone)
{
    level_node *nodes = self->nodes.items;
    for (const uint32_t *index = redone->items; index < redone->items + redone->count; index++) {
        nodes[*index].z = nodes[*index].rest_z;
        nodes[*index].cause = 0;
    }
    for (int sense = -1; sense <= 1; sense += 2) {
        for (const uint32_t *index = redone->items; index < redone->items + redone->count; index++)
            if (sense * (double)nodes[*index].wish_m > 0)
                push(self, *index, nodes[*index].rest_z + nodes[*index].wish_m, sense, 0);
        drag(self, sense);
    }
}

/* Returns whether every bond held already. */
static bool hold_bonds(levels *self)
{
    const level_node *nodes = self->nodes.items;
    bool all_held = true;
    for (int sense = -1; sense <= 1; sense += 2) {
        for (const level_bond *bond = self->bonds.items; bond < self->bonds.items + self->bonds.count; bond++) {
            double short_m = lack_m(self, bond);
            if (short_m <= TOLERANCE_M)
                continue;
            all_held = false;
            const uint32_t *below = self->links.items[bond->link].nodes;
            if (sense > 0 && bond->node_part > 0)
                push(self, bond->node, nodes[bond->node].z + short_m, sense, 0);
            double sunk_z = nodes[bond->node].z - bond->least_m + bond->node_part * short_m;
            for (int end = 0; sense < 0 && bond->node_part < 1 && end < 2; end++)
                push(self, below[end], sunk_z, sense, 0);
        }
        drag(self, sense);
    }
    return all_held;
}

/* Follows what dragged the node back to its source. Returns whether any link on the way could get steeper. */
static bool steepen_behind(levels *self, uint32_t node, bool *is_steepened)
{
    bool has_given = false;
    for (int step = 0; step < MOST_BLAME_STEPS && self->nodes.items[node].cause > 0; step++) {
        uint32_t index = self->nodes.items[node].cause - 1;
        level_link *link = &self->links.items[index];
        if (!is_steepened[index] && link->most_rise_m < link->utmost_rise_m) {
            link->most_rise_m =
                fminf(STEEPER * link->most_rise_m + LEAST_GIVE * link->utmost_rise_m, link->utmost_rise_m);
            is_steepened[index] = true;
        }
        has_given |= is_steepened[index];
        node = link_other_node(link, node);
    }
    return has_given;
}

/* Adds their nodes to `knotted`. */
static void loosen_knots(levels *self, node_list *knotted)
{
    bool *is_steepened = g_new0(bool, self->links.count);
    for (level_bond *bond = self->bonds.items; bond < self->bonds.items + self->bonds.count; bond++) {
        if (lack_m(self, bond) <= TOLERANCE_M)
            continue;
        ARRAY_PUSH(knotted, bond->node);
        ARRAY_PUSH(knotted, self->links.items[bond->link].nodes[0]);
        ARRAY_PUSH(knotted, self->links.items[bond->link].nodes[1]);
        bool has_given = steepen_behind(self, bond->node, is_steepened);
        for (int end = 0; end < 2; end++)
            has_given |= steepen_behind(self, self->links.items[bond->link].nodes[end], is_steepened);
        if (!has_given)
            bond->least_m =
                bond->least_m > LEAST_HEADROOM_M + TOLERANCE_M ? bond->least_m - HEADROOM_STEP_M : -INFINITY;
    }
    g_free(is_steepened);
}

/* Adds the rest of the ramps that the nodes are on, as far as where they come to rest. */
static void add_ramps(const levels *self, node_list *list)
{
    bool *is_listed = g_new0(bool, self->nodes.count);
    for (size_t i = 0; i < list->count; i++)
        is_listed[list->items[i]] = true;
    for (size_t next = 0; next < list->count; next++) {
        uint32_t index = list->items[next];
        const level_node *node = &self->nodes.items[index];
        for (uint32_t i = node->first_link; i < node[1].first_link; i++) {
            uint32_t other = link_other_node(&self->links.items[self->touching[i]], index);
            if (!is_listed[other] && self->nodes.items[other].z != self->nodes.items[other].rest_z) {
                is_listed[other] = true;
                ARRAY_PUSH(list, other);
            }
        }
    }
    g_free(is_listed);
}

/* After the first attempt, only the ramps that have a knot are laid again. */
void levels_settle(levels *self)
{
    node_list redone = {0};
    for (uint32_t i = 0; i < self->nodes.count; i++)
        ARRAY_PUSH(&redone, i);
    for (int attempt = 0; attempt < MOST_ATTEMPTS && redone.count > 0; attempt++) {
        start_from_wishes(self, &redone);
        for (int pass = 0; pass < PASSES && !hold_bonds(self);)
            pass++;
        redone.count = 0;
        loosen_knots(self, &redone);
        add_ramps(self, &redone);
    }
    ARRAY_FREE(&redone);
}

/* Weighted so that an even ramp stays as it is, and a junction stays flatter than its roads. */
static void smooth_node(levels *self, uint32_t index)
{
    level_node *own = &self->nodes.items[index];
    double sum = 0;
    double total_weight = 0;
    for (uint32_t i = own->first_link; i < own[1].first_link; i++) {
        const level_link *link = &self->links.items[self->touching[i]];
        double stiffness = ROUNDING_RISE_M / link->most_rise_m;
        double inertia = link->most_rise_m / (2 * ROUNDING_RISE_M);
        sum += stiffness * self->nodes.items[link_other_node(link, index)].z + inertia * own->rest_z;
        total_weight += stiffness + inertia;
    }
    if (total_weight == 0 || fabs(sum / total_weight - own->z) < SETTLED_M)
        return;
    own->z = sum / total_weight;
    for (uint32_t i = own->first_link; i < own[1].first_link; i++)
        note_moved(self, link_other_node(&self->links.items[self->touching[i]], index));
}

void levels_smooth(levels *self)
{
    for (size_t i = 0; i < self->moved.count; i++)
        self->nodes.items[self->moved.items[i]].rest_z = (float)self->nodes.items[self->moved.items[i]].z;
    for (int sweep = 0; sweep < SMOOTHING_SWEEPS; sweep++)
        for (size_t i = 0; i < self->moved.count; i++)
            smooth_node(self, self->moved.items[i]);
    /* Among tied roads, rounding one can steepen another. */
    for (size_t i = 0; i < self->links.count; i++)
        self->links.items[i].most_rise_m = self->links.items[i].utmost_rise_m;
    levels_rest(self);
}

void levels_free(levels *self)
{
    ARRAY_FREE(&self->nodes);
    ARRAY_FREE(&self->links);
    ARRAY_FREE(&self->bonds);
    ARRAY_FREE(&self->moved);
    ARRAY_FREE(&self->pushed);
    g_free(self->touching);
}
