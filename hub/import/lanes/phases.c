/* A fixed-time plan for a junction's signals. Groups share a phase only where each conflict between them is a turn
 * across oncoming traffic or out of a driveway, which then has to give way. People on foot never share theirs with
 * traffic. */
#include "lanes/plan.h"

#define LEAST_GREEN_S 6.0
#define SPARE_GREEN_S 16.0 /* that a cycle must have, to share out by demand */
#define WALK_S 5.0
#define WALKING_M_S 1.2
#define CLEARING_M_S 10.0
#define LEAST_ALL_RED_S 1.5
#define REACTION_S 1.0
#define BRAKING_M_S2 3.0
#define LEAST_CYCLE_S 60.0
#define CYCLE_STEP_S 30.0 /* so that neighbours often share a cycle, and stay in step */
#define USUAL_CYCLE_S 90.0
#define NEIGHBOUR_M 25.0
#define WAVE_M_S 12.0

enum {
    MOST_GROUPS = 3 * MOST_ARMS,
    BUSY_ONCOMING_LANES = 2,
};

typedef struct group {
    int arm;
    bool is_arrow, is_for_pedestrians;
    int phase;
} group;

typedef struct phase {
    double demand, green_s, amber_s, all_red_s;
} phase;

typedef struct timetable {
    junction_plan *plan;
    bool allows_arrows;
    group groups[MOST_GROUPS];
    uint32_t group_count;
    phase phases[MOST_GROUPS + 1];
    int phase_count;
} timetable;

static uint32_t add_group(timetable *self, group added)
{
    self->groups[self->group_count] = added;
    return self->group_count++;
}

static bool lane_only_turns_across(const junction_plan *plan, int arm, int lane)
{
    for (const movement *move = plan->movements.items; move < plan->movements.items + plan->movements.count; move++)
        if (move->from_arm == arm && move->from_lane == lane && !crosses_oncoming(plan, move))
            return false;
    return true;
}

/* A turning lane gets an arrow of its own where it would have to cross a busy road. */
static bool deserves_arrow(const junction_plan *plan, const movement *turn)
{
    int oncoming_lanes = 0;
    bool has_other_lanes = false;
    for (const movement *move = plan->movements.items; move < plan->movements.items + plan->movements.count; move++) {
        oncoming_lanes += move->turn == TURN_STRAIGHT && arms_are_opposite(plan, move->from_arm, turn->from_arm);
        has_other_lanes |= move->from_arm == turn->from_arm && !crosses_oncoming(plan, move);
    }
    return has_other_lanes && oncoming_lanes >= BUSY_ONCOMING_LANES &&
           lane_only_turns_across(plan, turn->from_arm, turn->from_lane);
}

static double arm_demand(const plan_arm *arm)
{
    const double importance_per_lane = 6;
    return arm->road->class == ROAD_SERVICE ? 0.1 : arm->entries.count + arm_importance(arm) / importance_per_lane;
}

static int compare_demands(const void *a, const void *b, void *context)
{
    const junction_plan *plan = context;
    double first = arm_demand(&plan->arms[*(const int *)a]);
    double second = arm_demand(&plan->arms[*(const int *)b]);
    return (first < second) - (first > second);
}

/* In the order in which they choose their phases: the busiest arms, then arrows, then crossings. */
static void form_groups(timetable *self)
{
    junction_plan *plan = self->plan;
    int order[MOST_ARMS];
    uint32_t arrows[MOST_ARMS];
    for (int i = 0; i < MOST_ARMS; i++) {
        order[i] = i;
        arrows[i] = CITY_NONE;
    }
    g_qsort_with_data(order, plan->arm_count, sizeof *order, compare_demands, plan);
    for (int i = 0; i < plan->arm_count; i++)
        if (plan->arms[order[i]].entries.count > 0)
            plan->arms[order[i]].signal_group = add_group(self, (group){.arm = order[i]});
    for (movement *move = plan->movements.items; move < plan->movements.items + plan->movements.count; move++) {
        bool has_arrow = self->allows_arrows && deserves_arrow(plan, move);
        if (has_arrow && arrows[move->from_arm] == CITY_NONE)
            arrows[move->from_arm] = add_group(self, (group){.arm = move->from_arm, .is_arrow = true});
        move->signal_group = has_arrow ? arrows[move->from_arm] : plan->arms[move->from_arm].signal_group;
    }
    for (int i = 0; i < plan->arm_count; i++)
        if (plan->arms[i].crossings.count > 0)
            plan->arms[i].crossing_group = add_group(self, (group){.arm = i, .is_for_pedestrians = true});
}

static bool is_placed_in(const timetable *self, const movement *move, uint32_t placed_count, int phase_index)
{
    return move->signal_group < placed_count && self->groups[move->signal_group].phase == phase_index;
}

static bool traffic_fits(const timetable *self, uint32_t index, int phase_index)
{
    const junction_plan *plan = self->plan;
    for (size_t i = 0; i < 2 * plan->conflicts.count; i++) {
        const plan_conflict *pair = &plan->conflicts.items[i / 2];
        const movement *own = &plan->movements.items[pair->movements[i % 2]];
        const movement *other = &plan->movements.items[pair->movements[1 - i % 2]];
        if (own->signal_group != index || !is_placed_in(self, other, index, phase_index))
            continue;
        const movement *yielder = &plan->movements.items[pair->movements[pair->yielder]];
        bool is_oncoming =
            arms_are_opposite(plan, own->from_arm, other->from_arm) &&
            (crosses_oncoming(plan, yielder) || yielder->to_arm != (yielder == own ? other : own)->to_arm);
        bool is_from_driveway = plan->arms[yielder->from_arm].road->class == ROAD_SERVICE && phase_index > 0;
        if (self->groups[yielder->signal_group].is_arrow || !(is_oncoming || is_from_driveway || plan->arm_count == 2))
            return false;
    }
    return true;
}

static bool pedestrians_fit(const timetable *self, uint32_t index, int phase_index)
{
    const junction_plan *plan = self->plan;
    int arm = self->groups[index].arm;
    for (const movement *move = plan->movements.items; move < plan->movements.items + plan->movements.count; move++)
        if ((move->from_arm == arm || move->to_arm == arm) && is_placed_in(self, move, index, phase_index))
            return false;
    return true;
}

static void assign_phases(timetable *self)
{
    for (uint32_t i = 0; i < self->group_count; i++) {
        group *own = &self->groups[i];
        while (!(own->is_for_pedestrians ? pedestrians_fit : traffic_fits)(self, i, own->phase))
            own->phase++;
        self->phase_count = MAX(self->phase_count, own->phase + 1);
    }
    /* With nothing to take turns with, the signals still stop the traffic now and then. */
    self->phase_count = MAX(self->phase_count, 2);
}

static double crossing_time_s(const plan_arm *arm)
{
    return 2 * arm->road->half_width_m / WALKING_M_S;
}

static void size_phases(timetable *self)
{
    const junction_plan *plan = self->plan;
    for (int i = 0; i < self->phase_count; i++)
        self->phases[i] = (phase){.green_s = LEAST_GREEN_S, .all_red_s = LEAST_ALL_RED_S};
    for (const movement *move = plan->movements.items; move < plan->movements.items + plan->movements.count; move++) {
        const group *owner = &self->groups[move->signal_group];
        phase *own = &self->phases[owner->phase];
        const plan_arm *arm = &plan->arms[move->from_arm];
        double limit_m_s = entry_lane(plan, move->from_arm, move->from_lane)->limit_m_s;
        double to_clear_m =
            arm->stop_back_m + line_length_m(movement_line(plan, move)) + plan->arms[move->to_arm].stop_back_m;
        own->demand = fmax(own->demand, owner->is_arrow ? 1 : arm_demand(arm));
        own->amber_s = fmax(own->amber_s, clamp(ceil(2 * (REACTION_S + limit_m_s / (2 * BRAKING_M_S2))) / 2, 3, 6));
        own->all_red_s = fmax(own->all_red_s, ceil(2 * to_clear_m / CLEARING_M_S) / 2);
    }
    for (const group *own = self->groups; own < self->groups + self->group_count; own++)
        if (own->is_for_pedestrians)
            self->phases[own->phase].green_s =
                fmax(self->phases[own->phase].green_s, WALK_S + crossing_time_s(&plan->arms[own->arm]));
}

static double least_cycle_s(const timetable *self)
{
    double total_s = 0;
    for (const phase *own = self->phases; own < self->phases + self->phase_count; own++)
        total_s += own->green_s + own->amber_s + own->all_red_s;
    return total_s;
}

static bool has_signalled_neighbour(const junction_plan *plan)
{
    for (const plan_arm *arm = plan->arms; arm < plan->arms + plan->arm_count; arm++)
        if (arm->road->length_m < NEIGHBOUR_M &&
            junction_has_signals(junction_of(plan->draft->graph, far_end(arm->end))))
            return true;
    return false;
}

/* Rounds the cycle up, and shares what is spare by demand. Returns its length. */
static double fill_cycle(timetable *self)
{
    double least_s = least_cycle_s(self);
    double demand = 0;
    for (const phase *own = self->phases; own < self->phases + self->phase_count; own++)
        demand += own->demand;
    bool is_simple = least_s + SPARE_GREEN_S <= LEAST_CYCLE_S && !has_signalled_neighbour(self->plan);
    double cycle_s = is_simple ? LEAST_CYCLE_S : fmax(USUAL_CYCLE_S, CYCLE_STEP_S * ceil(least_s / CYCLE_STEP_S));
    for (phase *own = self->phases; own < self->phases + self->phase_count; own++)
        own->green_s += (cycle_s - least_s) * own->demand / demand;
    return cycle_s;
}

static void write_groups(timetable *self, double cycle_s)
{
    junction_plan *plan = self->plan;
    double offset_s = (plan->source->centre.x + plan->source->centre.y) / WAVE_M_S;
    for (const group *own = self->groups; own < self->groups + self->group_count; own++) {
        double from_s = offset_s - cycle_s * floor(offset_s / cycle_s);
        for (const phase *before = self->phases; before < self->phases + own->phase; before++)
            from_s += before->green_s + before->amber_s + before->all_red_s;
        const phase *times = &self->phases[own->phase];
        double amber_s = own->is_for_pedestrians ? crossing_time_s(&plan->arms[own->arm]) : times->amber_s;
        ARRAY_PUSH(&plan->signal_groups,
                   (city_signal_group){.is_for_pedestrians = own->is_for_pedestrians,
                                       .cycle_s = (float)cycle_s,
                                       .green_from_s = (float)fmod(from_s, cycle_s),
                                       .green_s = (float)(times->green_s + times->amber_s - amber_s),
                                       .amber_s = (float)amber_s});
    }
}

static void mark_turns_that_give_way(const timetable *self)
{
    junction_plan *plan = self->plan;
    for (const plan_conflict *pair = plan->conflicts.items; pair < plan->conflicts.items + plan->conflicts.count;
         pair++) {
        movement *yielder = &plan->movements.items[pair->movements[pair->yielder]];
        const movement *other = &plan->movements.items[pair->movements[!pair->yielder]];
        if (self->groups[yielder->signal_group].phase == self->groups[other->signal_group].phase)
            yielder->control = CONTROL_SIGNAL_GIVE_WAY;
    }
}

static void draw_up(timetable *self)
{
    form_groups(self);
    assign_phases(self);
    size_phases(self);
}

void plan_signals(junction_plan *self)
{
    timetable table = {.plan = self, .allows_arrows = true};
    draw_up(&table);
    if (least_cycle_s(&table) + 2 * SPARE_GREEN_S > USUAL_CYCLE_S) {
        table = (timetable){.plan = self};
        draw_up(&table);
    }
    write_groups(&table, fill_cycle(&table));
    mark_turns_that_give_way(&table);
}
