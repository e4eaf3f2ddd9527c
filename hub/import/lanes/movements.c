/* Which lane leads to which across a junction. Sets of lanes are 1 << their place in their row. */
#include "lanes/plan.h"

#include <string.h>

#define STRAIGHT_RAD 0.8
#define TURN_BACK_RAD 2.62
#define LESSER_ROAD_RAD 0.12 /* how much straighter an exit must be to be the way on, for each step down in rank */
#define OTHER_NAME_RAD 0.25

typedef struct exit_choice {
    int arm;
    double angle_rad;
    lane_turn turn;
    unsigned lanes; /* of the entry */
} exit_choice;

typedef struct approach_plan {
    junction_plan *plan;
    int arm;
    exit_choice exits[MOST_ARMS]; /* from the driver's right to left */
    int count;
    exit_choice *onward; /* the one straight on, or NULL */
} approach_plan;

static unsigned general_lanes(const junction_plan *plan, const lane_row *row)
{
    unsigned lanes = 0;
    for (int i = 0; i < row->count; i++)
        lanes |= (unsigned)!(plan->draft->lanes.items[row->lanes[i]].flags & LANE_BUS_ONLY) << i;
    return lanes;
}

static int count_of(unsigned lanes)
{
    return __builtin_popcount(lanes);
}

/* The first `count` of the lanes from the left, or from the right. */
static unsigned outer_lanes(unsigned lanes, int count, bool from_left)
{
    while (count_of(lanes) > count)
        lanes &= from_left ? ~(1U << g_bit_nth_msf(lanes, -1)) : lanes - 1;
    return lanes;
}

static int nth_lane(unsigned lanes, int place)
{
    return g_bit_nth_msf(outer_lanes(lanes, place + 1, true), -1);
}

static bool may_turn_back(const approach_plan *self, int to_arm)
{
    const junction_plan *plan = self->plan;
    const plan_arm *from = &plan->arms[self->arm];
    const plan_arm *to = &plan->arms[to_arm];
    for (int i = 0; i < from->entries.count; i++)
        if (from->arrows[i] >> TURN_BACK & 1)
            return true;
    if (from->road->class == ROAD_SERVICE || to->road->class == ROAD_SERVICE)
        return true;
    bool is_gap_in_median = vertex_of(plan->draft->graph, from->end) != vertex_of(plan->draft->graph, to->end);
    return !junction_has_signals(plan->source) && from->road->class != ROAD_MOTORWAY && plan->arm_count > 3 &&
           is_gap_in_median;
}

static void list_exits(approach_plan *self, uint32_t arms, bool allows_any_turn)
{
    const junction_plan *plan = self->plan;
    xy inwards = xy_scale(plan->arms[self->arm].mouth.forward, -1);
    for (int step = 1; step < plan->arm_count; step++) {
        int arm = (self->arm + step) % plan->arm_count;
        if (!(arms >> arm & 1) || plan->arms[arm].exits.count == 0)
            continue;
        double angle_rad = turn_between_rad(inwards, plan->arms[arm].mouth.forward);
        lane_turn turn = fabs(angle_rad) > TURN_BACK_RAD ? TURN_BACK : angle_rad > 0 ? TURN_LEFT : TURN_RIGHT;
        if (turn != TURN_BACK || allows_any_turn || may_turn_back(self, arm))
            self->exits[self->count++] = (exit_choice){arm, angle_rad, turn, 0};
    }
}

/* Rules that leave no way on are given up, one kind after another. */
static void find_exits(approach_plan *self)
{
    junction_plan *plan = self->plan;
    const plan_arm *from = &plan->arms[self->arm];
    uint32_t allowed = reachable_arms(plan->draft->graph, &plan->draft->restrictions, from->end);
    list_exits(self, allowed, false);
    if (self->count == 0)
        list_exits(self, allowed, true);
    if (self->count == 0) {
        list_exits(self, reachable_arms(plan->draft->graph, &(restriction_list){0}, from->end), true);
        plan->has_ignored_restriction |= self->count > 0;
    }
    if (self->count == 0 && from->exits.count > 0)
        self->exits[self->count++] = (exit_choice){self->arm, M_PI, TURN_BACK, 0};
    if (self->count == 0)
        list_exits(self, UINT32_MAX, true);
}

static double crookedness_rad(const approach_plan *self, const exit_choice *choice)
{
    const plan_arm *from = &self->plan->arms[self->arm];
    const plan_arm *to = &self->plan->arms[choice->arm];
    if (choice->turn != TURN_BACK &&
        (self->plan->arm_count == 2 || from->road->flags & to->road->flags & ROAD_ROUNDABOUT))
        return -1;
    if (fabs(choice->angle_rad) > STRAIGHT_RAD || (from->road->flags ^ to->road->flags) & ROAD_ROUNDABOUT)
        return INFINITY;
    return fabs(choice->angle_rad) + LESSER_ROAD_RAD * abs(arm_importance(from) - arm_importance(to)) +
           (from->road->name != to->road->name ? OTHER_NAME_RAD : 0);
}

/* One exit at most is straight on. At a fork, the others count as turns to their side of it. */
static void name_turns(approach_plan *self)
{
    const junction_plan *plan = self->plan;
    double least_rad = INFINITY;
    for (exit_choice *choice = self->exits; choice < self->exits + self->count; choice++) {
        double own_rad = crookedness_rad(self, choice);
        if (own_rad < least_rad) {
            least_rad = own_rad;
            self->onward = choice;
        }
        if (choice->turn != TURN_BACK &&
            (plan->arms[self->arm].road->flags ^ plan->arms[choice->arm].road->flags) & ROAD_ROUNDABOUT &&
            fabs(choice->angle_rad) < STRAIGHT_RAD)
            choice->turn = near_turn(plan);
    }
    for (exit_choice *choice = self->exits; self->onward && choice < self->exits + self->count; choice++)
        if (choice == self->onward)
            choice->turn = TURN_STRAIGHT;
        else if (fabs(choice->angle_rad) < STRAIGHT_RAD)
            choice->turn = choice < self->onward ? TURN_RIGHT : TURN_LEFT;
}

static bool is_to_the_left(const approach_plan *self, const exit_choice *choice)
{
    return (choice->turn == TURN_BACK ? far_turn(self->plan) : choice->turn) == TURN_LEFT;
}

static int room_in(const approach_plan *self, const exit_choice *choice)
{
    return count_of(general_lanes(self->plan, &self->plan->arms[choice->arm].exits));
}

/* Arrows run on past driveways and side streets, up to the junction that they are for. */
static bool arrows_are_for_later(const approach_plan *self)
{
    const plan_arm *from = &self->plan->arms[self->arm];
    if (!self->onward || junction_has_signals(self->plan->source))
        return false;
    const road_half *next = lanes_leaving(self->plan->draft->graph, self->plan->arms[self->onward->arm].end);
    if (next->lane_count == from->entries.count && memcmp(next->arrows, from->arrows, MOST_LANES) == 0)
        return true;
    for (const exit_choice *choice = self->exits; choice < self->exits + self->count; choice++)
        if (choice != self->onward && self->plan->arms[choice->arm].road->class != ROAD_SERVICE)
            return false;
    return true;
}

static void share_by_arrows(approach_plan *self, unsigned lanes)
{
    const plan_arm *from = &self->plan->arms[self->arm];
    for (int lane = 0; lane < from->entries.count; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        bool is_served = false;
        for (exit_choice *choice = self->exits; choice < self->exits + self->count; choice++)
            if (from->arrows[lane] >> choice->turn & 1) {
                choice->lanes |= 1U << lane;
                is_served = true;
            }
        if (!is_served)
            (self->onward ? self->onward : &self->exits[2 * lane < from->entries.count ? self->count - 1 : 0])->lanes |=
                1U << lane;
    }
}

static exit_choice *main_turn_to(approach_plan *self, bool is_left)
{
    exit_choice *best = NULL;
    for (exit_choice *choice = self->exits; choice < self->exits + self->count; choice++)
        if (choice->turn == (is_left ? TURN_LEFT : TURN_RIGHT) &&
            (!best || arm_importance(&self->plan->arms[choice->arm]) > arm_importance(&self->plan->arms[best->arm])))
            best = choice;
    return best;
}

/* Lanes that the road ahead has no room for become turning lanes, on the far side first. */
static void share_by_custom(approach_plan *self, unsigned lanes)
{
    bool far_is_left = far_turn(self->plan) == TURN_LEFT;
    exit_choice *turns[] = {main_turn_to(self, far_is_left), main_turn_to(self, !far_is_left)};
    int spare = count_of(lanes) - (self->onward ? room_in(self, self->onward) : 0);
    for (int i = 0; i < 2; i++) {
        if (!turns[i] || spare <= 0 || (self->onward && self->plan->arms[turns[i]->arm].road->class == ROAD_SERVICE))
            continue;
        int count = MIN(i == 0 && turns[1] ? (spare + 1) / 2 : spare, room_in(self, turns[i]));
        turns[i]->lanes = outer_lanes(lanes, count, is_to_the_left(self, turns[i]));
        lanes &= ~turns[i]->lanes;
        spare -= count;
    }
    (self->onward ? self->onward : turns[1] ? turns[1] : turns[0] ? turns[0] : self->exits)->lanes |= lanes;
}

static void share_lanes(approach_plan *self)
{
    const plan_arm *from = &self->plan->arms[self->arm];
    unsigned lanes = general_lanes(self->plan, &from->entries);
    if (from->arrows[0] != 0 && !arrows_are_for_later(self))
        share_by_arrows(self, lanes);
    else
        share_by_custom(self, lanes);
    for (exit_choice *choice = self->exits; choice < self->exits + self->count; choice++)
        if (choice->lanes == 0)
            choice->lanes = outer_lanes(lanes, 1, is_to_the_left(self, choice));
}

static void add_movement(junction_plan *plan, int from_arm, int from_lane, int to_arm, int to_lane, lane_turn turn)
{
    ARRAY_PUSH(&plan->movements, (movement){from_arm, to_arm, from_lane, to_lane, turn, .signal_group = CITY_NONE});
}

/* The nth entry lane leads to exit lane n + shift. */
static int target_of(unsigned targets, int place, int shift)
{
    return nth_lane(targets, CLAMP(place + shift, 0, count_of(targets) - 1));
}

static double swerve_m(const approach_plan *self, const exit_choice *choice, unsigned targets, int shift)
{
    double total_m = 0;
    for (int i = 0; i < count_of(choice->lanes); i++) {
        line_pose from = entry_pose(self->plan, self->arm, nth_lane(choice->lanes, i));
        line_pose to = exit_pose(self->plan, choice->arm, target_of(targets, i, shift));
        total_m += fabs(xy_cross(xy_unit(xy_add(from.forward, to.forward)), xy_sub(xy_of(to.at), xy_of(from.at))));
    }
    return total_m;
}

/* Where a road joins another at a shallow angle from one side, it keeps to that side. */
static int choose_shift(const approach_plan *self, const exit_choice *choice, unsigned targets)
{
    const double tie_m = 0.3;
    int to_right = count_of(targets) - count_of(choice->lanes);
    if (choice->turn == TURN_BACK)
        return far_turn(self->plan) == TURN_LEFT ? to_right : 0; /* the widest sweep */
    if (choice->turn != TURN_STRAIGHT)
        return choice->turn == TURN_LEFT ? 0 : to_right;
    int best = near_turn(self->plan) == TURN_LEFT ? 0 : to_right;
    double least_m = swerve_m(self, choice, targets, best) - tie_m;
    for (int shift = MIN(0, to_right); shift <= MAX(0, to_right); shift++)
        if (swerve_m(self, choice, targets, shift) < least_m) {
            least_m = swerve_m(self, choice, targets, shift);
            best = shift;
        }
    return best;
}

static void connect_bus_lanes(const approach_plan *self)
{
    junction_plan *plan = self->plan;
    const lane_row *entries = &plan->arms[self->arm].entries;
    for (int lane = 0; lane < entries->count; lane++) {
        if (general_lanes(plan, entries) >> lane & 1)
            continue;
        bool is_left = 2 * lane < entries->count;
        const exit_choice *choice = self->onward ? self->onward : &self->exits[is_left ? self->count - 1 : 0];
        add_movement(plan, self->arm, lane, choice->arm, is_left ? 0 : plan->arms[choice->arm].exits.count - 1,
                     choice->turn);
    }
}

static void connect_arm(junction_plan *plan, int arm)
{
    approach_plan self = {.plan = plan, .arm = arm};
    find_exits(&self);
    if (self.count == 0)
        return;
    name_turns(&self);
    share_lanes(&self);
    for (const exit_choice *choice = self.exits; choice < self.exits + self.count; choice++) {
        unsigned targets = general_lanes(plan, &plan->arms[choice->arm].exits);
        int shift = choose_shift(&self, choice, targets);
        for (int i = 0; i < count_of(choice->lanes); i++)
            add_movement(plan, arm, nth_lane(choice->lanes, i), choice->arm, target_of(targets, i, shift),
                         choice->turn);
    }
    connect_bus_lanes(&self);
}

/* A lane that starts here, such as a turning bay, branches from the nearest one that comes straight on. */
static void feed_lane(junction_plan *self, int arm, int lane, size_t movement_count)
{
    const movement *best = NULL;
    int least_cost = INT_MAX;
    for (const movement *move = self->movements.items; move < self->movements.items + movement_count; move++) {
        bool is_for_buses = entry_lane(self, move->from_arm, move->from_lane)->flags &
                            ~exit_lane(self, arm, lane)->flags & LANE_BUS_ONLY;
        int cost = abs(move->to_lane - lane) + (move->turn == TURN_STRAIGHT ? 0 : MOST_LANES);
        if (move->to_arm == arm && !is_for_buses && cost < least_cost) {
            least_cost = cost;
            best = move;
        }
    }
    if (best && best->to_lane != lane)
        add_movement(self, best->from_arm, best->from_lane, arm, lane, best->turn);
}

static int compare_movements(const void *a, const void *b, __attribute__((unused)) void *context)
{
    const movement *first = a;
    const movement *second = b;
    return (first->from_arm - second->from_arm) * MOST_LANES + first->from_lane - second->from_lane;
}

void plan_movements(junction_plan *self)
{
    for (int arm = 0; arm < self->arm_count; arm++)
        if (self->arms[arm].entries.count > 0)
            connect_arm(self, arm);
    size_t count = self->movements.count;
    for (int arm = 0; arm < self->arm_count; arm++)
        for (int lane = 0; lane < self->arms[arm].exits.count; lane++)
            feed_lane(self, arm, lane, count);
    g_qsort_with_data(self->movements.items, (int)self->movements.count, sizeof(movement), compare_movements, NULL);
}
