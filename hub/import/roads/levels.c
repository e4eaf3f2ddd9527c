#include "roads/levels.h"

#include <glib.h>

#define TOLERANCE_M 0.02
#define OVERSHOOT 1.5 /* spreads a ramp in far fewer sweeps */
#define STEEPEST_GRADE 0.2F
#define GRADE_RELIEF 0.0006F /* a sweep */
#define LEAST_HEADROOM_M 4.6F
#define HEADROOM_RELIEF_M 0.004F
#define TIE_RELIEF_M 0.002F

enum {
    PATIENT_SWEEPS = 150,
    MOST_SWEEPS = 700,
    SMOOTHING_PASSES = 4,
};

void levels_connect(levels *self)
{
    ARRAY_PUSH(&self->nodes, (level_node){0});
    level_node *nodes = self->nodes.items;
    for (size_t i = 0; i < 2 * self->links.count; i++)
        nodes[self->links.items[i / 2].nodes[i % 2]].first_link++;
    for (size_t i = 1; i < self->nodes.count; i++)
        nodes[i].first_link += nodes[i - 1].first_link;
    self->touching = g_new(uint32_t, 2 * self->links.count + 1);
    for (uint32_t i = 0; i < 2 * self->links.count; i++)
        self->touching[--nodes[self->links.items[i / 2].nodes[i % 2]].first_link] = i / 2;
}

void levels_wake(levels *self, uint32_t node)
{
    level_node *own = &self->nodes.items[node];
    if (own->is_awake)
        return;
    own->is_awake = true;
    ARRAY_PUSH(&self->awake_nodes, node);
    for (uint32_t i = own->first_link; i < own[1].first_link; i++) {
        level_link *link = &self->links.items[self->touching[i]];
        if (!link->is_awake)
            ARRAY_PUSH(&self->awake_links, self->touching[i]);
        link->is_awake = true;
    }
}

static void move(levels *self, uint32_t node, double rise_m)
{
    if (rise_m == 0)
        return;
    self->nodes.items[node].z += rise_m;
    levels_wake(self, node);
}

double level_bond_gap_m(const levels *self, const level_bond *bond)
{
    const level_node *nodes = self->nodes.items;
    const level_link *link = &self->links.items[bond->link];
    return nodes[bond->node].z - mix(nodes[link->nodes[0]].z, nodes[link->nodes[1]].z, bond->share);
}

/* Each returns whether it had to move anything. */
static bool hold_bond(levels *self, level_bond *bond, bool is_yielding)
{
    double gap_m = level_bond_gap_m(self, bond);
    double lack_m = clamp(gap_m, bond->least_m, bond->most_m) - gap_m;
    if (fabs(lack_m) <= TOLERANCE_M)
        return false;
    /* With equal parts, a knot of roads that cannot be satisfied does not climb away as a whole. */
    double node_part = is_yielding ? 0.5 : bond->node_part;
    move(self, bond->node, lack_m * node_part);
    for (int i = 0; i < 2; i++)
        move(self, self->links.items[bond->link].nodes[i], -lack_m * (1 - node_part));
    if (is_yielding && bond->least_m > LEAST_HEADROOM_M) {
        bond->least_m -= HEADROOM_RELIEF_M;
    } else if (is_yielding && bond->least_m < 0) {
        bond->least_m -= TIE_RELIEF_M;
        bond->most_m += TIE_RELIEF_M;
    }
    return true;
}

static bool hold_grade(levels *self, level_link *link, bool is_yielding)
{
    double rise_m = self->nodes.items[link->nodes[1]].z - self->nodes.items[link->nodes[0]].z;
    double excess_m = rise_m - clamp(rise_m, -link->most_rise_m, link->most_rise_m);
    if (fabs(excess_m) <= TOLERANCE_M * fmin(link->length_m / 4, 1))
        return false;
    double shift_m = copysign(fmin(fabs(excess_m) * OVERSHOOT, fabs(rise_m)), excess_m) / 2;
    move(self, link->nodes[0], shift_m);
    move(self, link->nodes[1], -shift_m);
    if (is_yielding && link->most_rise_m < STEEPEST_GRADE * link->length_m)
        link->most_rise_m += GRADE_RELIEF * link->length_m;
    return true;
}

static bool hold_wish(level_node *node)
{
    double wished_z = clamp(node->z, node->floor_z, node->ceiling_z);
    bool is_far = fabs(wished_z - node->z) > TOLERANCE_M;
    node->z = wished_z;
    return is_far;
}

void levels_settle(levels *self)
{
    bool has_moved = true;
    for (int sweep = 0; has_moved && sweep < MOST_SWEEPS; sweep++) {
        bool is_yielding = sweep >= PATIENT_SWEEPS;
        has_moved = false;
        for (size_t i = 0; !is_yielding && i < self->awake_nodes.count; i++)
            has_moved |= hold_wish(&self->nodes.items[self->awake_nodes.items[i]]);
        for (size_t i = 0; i < self->bonds.count; i++)
            has_moved |= hold_bond(self, &self->bonds.items[i], is_yielding);
        for (size_t i = 0; i < self->awake_links.count; i++)
            has_moved |= hold_grade(self, &self->links.items[self->awake_links.items[i]], is_yielding);
    }
}

/* Weighted so that an even ramp stays as it is, and a junction stays flatter than its roads. */
static double height_among_neighbours(const levels *self, uint32_t node)
{
    const level_node *own = &self->nodes.items[node];
    double sum = 0;
    double total_weight = 0;
    for (uint32_t i = own->first_link; i < own[1].first_link; i++) {
        const level_link *link = &self->links.items[self->touching[i]];
        sum += self->nodes.items[link_other_node(link, node)].z / link->most_rise_m;
        total_weight += 1.0 / link->most_rise_m;
    }
    return total_weight > 0 ? sum / total_weight : own->z;
}

void levels_smooth(levels *self)
{
    for (size_t i = 0, count = self->awake_links.count; i < 2 * count; i++)
        levels_wake(self, self->links.items[self->awake_links.items[i / 2]].nodes[i % 2]);
    size_t count = self->awake_nodes.count;
    g_autofree double *targets = g_new(double, count + 1);
    for (int pass = 0; pass < SMOOTHING_PASSES; pass++) {
        for (size_t i = 0; i < count; i++)
            targets[i] = height_among_neighbours(self, self->awake_nodes.items[i]);
        for (size_t i = 0; i < count; i++) {
            level_node *node = &self->nodes.items[self->awake_nodes.items[i]];
            node->z = mix(node->z, targets[i], 0.5);
        }
    }
}

void levels_free(levels *self)
{
    ARRAY_FREE(&self->nodes);
    ARRAY_FREE(&self->links);
    ARRAY_FREE(&self->bonds);
    ARRAY_FREE(&self->awake_nodes);
    ARRAY_FREE(&self->awake_links);
    g_free(self->touching);
}
