/* Plans every junction, and adds what the plans hold to the city. */
#include "base/parallel.h"
#include "lanes/plan.h"

#define OWN_CROSSING_M 12.0
#define OWN_SIGNALLED_CROSSING_M 28.0
#define STOP_LINE_GAP_M 1.0

enum {
    BATCH = 512
};

static const repair_kind restriction_ignored = {"restriction_ignored",
                                                "roads whose restrictions leave no way on: let through"};

bool junction_has_signals(const graph_junction *junction)
{
    return junction->arms.count > 1 && junction->marks & (MARK_SIGNALS | MARK_SIGNALLED_CROSSING);
}

line_pose entry_pose(const junction_plan *self, int arm, int lane)
{
    city_span line = entry_lane(self, arm, lane)->line;
    return (line_pose){self->draft->points.items[line.first + line.count - 1].at,
                       xy_scale(self->arms[arm].mouth.forward, -1)};
}

line_pose exit_pose(const junction_plan *self, int arm, int lane)
{
    return (line_pose){self->draft->points.items[exit_lane(self, arm, lane)->line.first].at,
                       self->arms[arm].mouth.forward};
}

int arm_importance(const plan_arm *arm)
{
    int rank = arm->road->class == ROAD_UNCLASSIFIED ? ROAD_RESIDENTIAL : (int)arm->road->class;
    return 2 * (ROAD_CLASS_COUNT - rank) - (arm->road->flags & ROAD_SLIP ? 3 : 0);
}

static lane_row row_of(const city_draft *draft, const city_road *road, int32_t direction)
{
    lane_row row = {0};
    for (uint32_t i = 0; i < road->strips.count; i++) {
        const city_strip *strip =
            &draft->strips.items[road->strips.first + (direction > 0 ? i : road->strips.count - 1 - i)];
        if (strip->lane != CITY_NONE && strip->direction == direction)
            row.lanes[row.count++] = strip->lane;
    }
    return row;
}

/* A crossing belongs to the nearer of its road's junctions, or to the one with signals if it has them itself. */
static bool owns_crossing(const junction_plan *self, const plan_arm *arm, const city_crossing *crossing)
{
    bool owns[2];
    double distances_m[2];
    for (end_id side = 0; side < 2; side++) {
        bool is_signalled = crossing->kind == CROSSING_SIGNALLED;
        bool has_signals = junction_has_signals(junction_of(self->draft->graph, (arm->end & ~1U) | side));
        distances_m[side] = side == 0 ? crossing->along_m : arm->road->length_m - crossing->along_m;
        owns[side] = is_signalled ? has_signals && distances_m[side] <= OWN_SIGNALLED_CROSSING_M
                                  : distances_m[side] <= OWN_CROSSING_M;
    }
    end_id own = arm->end % 2;
    return owns[own] && (!owns[!own] || (distances_m[0] <= distances_m[1]) == (own == 0));
}

static void find_crossings(const junction_plan *self, plan_arm *arm, uint32_t road)
{
    const city_draft *draft = self->draft;
    uint32_t first = draft->first_crossings[road];
    uint32_t count = draft->first_crossings[road + 1] - first;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = first + (arm->end % 2 == 0 ? i : count - 1 - i);
        const city_crossing *crossing = &draft->crossings.items[index];
        if (!owns_crossing(self, arm, crossing))
            break;
        arm->crossings = (city_span){arm->end % 2 == 0 ? first : index, i + 1};
        double distance_m = arm->end % 2 == 0 ? crossing->along_m : arm->road->length_m - crossing->along_m;
        if (crossing->kind != CROSSING_UNMARKED || junction_has_signals(self->source))
            arm->stop_back_m = fmin(distance_m + crossing->width_m / 2 + STOP_LINE_GAP_M, arm->road->length_m);
    }
}

static plan_arm arm_of(const junction_plan *self, end_id end)
{
    const city_draft *draft = self->draft;
    uint32_t road = draft->road_of_edge[end / 2];
    int32_t outwards = end % 2 == 0 ? 1 : -1;
    plan_arm arm = {
        .end = end,
        .road = &draft->roads.items[road],
        .mouth = end_pose(draft->graph, end, 0),
        .entries = row_of(draft, &draft->roads.items[road], -outwards),
        .exits = row_of(draft, &draft->roads.items[road], outwards),
        .arrows = lanes_leaving(draft->graph, far_end(end))->arrows,
        .corner = CITY_NONE,
        .signal_group = CITY_NONE,
        .crossing_group = CITY_NONE,
    };
    find_crossings(self, &arm, road);
    return arm;
}

static void plan_one(void *context, size_t index, __attribute__((unused)) size_t worker)
{
    junction_plan *self = (junction_plan *)context + index;
    self->movements.count = self->conflicts.count = self->signal_groups.count = 0;
    self->points.count = self->outline.count = 0;
    self->is_guessed = self->has_ignored_restriction = false;
    self->arm_count = (int)self->source->arms.count;
    for (int i = 0; i < self->arm_count; i++)
        self->arms[i] = arm_of(self, self->source->arms.items[i]);
    plan_movements(self);
    plan_shapes(self);
    plan_conflicts(self);
    plan_priorities(self);
    if (self->kind == JUNCTION_SIGNALS)
        plan_signals(self);
}

static uint32_t group_in_city(const city_draft *self, uint32_t group)
{
    return group == CITY_NONE ? CITY_NONE : (uint32_t)self->signal_groups.count + group;
}

static void add_arm(city_draft *self, const plan_arm *arm)
{
    float stop_back_m = arm->control == CONTROL_PRIORITY ? 0 : (float)arm->stop_back_m;
    ARRAY_PUSH(&self->arms, (city_arm){self->road_of_edge[arm->end / 2], arm->end % 2, arm->corner, arm->control,
                                       group_in_city(self, arm->signal_group), stop_back_m});
    for (int i = 0; i < arm->entries.count; i++) {
        city_lane *lane = &self->lanes.items[arm->entries.lanes[i]];
        lane->stop_m = fmaxf(0, lane->length_m - stop_back_m);
    }
    for (uint32_t i = 0; i < arm->crossings.count && arm->crossing_group != CITY_NONE; i++) {
        city_crossing *crossing = &self->crossings.items[arm->crossings.first + i];
        crossing->kind = CROSSING_SIGNALLED;
        crossing->signal_group = group_in_city(self, arm->crossing_group);
    }
}

static city_span add_conflicts(city_draft *self, const junction_plan *plan, uint32_t own, uint32_t first_lane)
{
    city_span span = {(uint32_t)self->conflicts.count, 0};
    for (const plan_conflict *pair = plan->conflicts.items; pair < plan->conflicts.items + plan->conflicts.count;
         pair++) {
        int side = pair->movements[1] == own;
        if (pair->movements[side] != own)
            continue;
        ARRAY_PUSH(&self->conflicts,
                   (city_conflict){first_lane + pair->movements[!side], pair->from_m[side], pair->to_m[side],
                                   pair->from_m[!side], pair->to_m[!side], pair->yielder == side});
        span.count++;
    }
    return span;
}

/* Arrows are painted where the map has them, and before signals where there is a lane to choose. */
static bool has_painted_arrow(const junction_plan *plan, const movement *move)
{
    const plan_arm *from = &plan->arms[move->from_arm];
    bool is_choice = plan->arm_count > 2 && from->entries.count > 1 && plan->kind == JUNCTION_SIGNALS;
    return move->turn != TURN_BACK && plan->arm_count > 2 && (from->arrows[move->from_lane] != 0 || is_choice) &&
           (plan->arms[move->to_arm].road->class != ROAD_SERVICE || from->arrows[move->from_lane] >> move->turn & 1);
}

static void add_movement(city_draft *self, const junction_plan *plan, uint32_t index, uint32_t first_lane)
{
    const uint32_t inherited = LANE_LIMIT_GUESSED | LANE_BUS_ONLY | LANE_PRIVATE;
    const movement *move = &plan->movements.items[index];
    uint32_t from_index = plan->arms[move->from_arm].entries.lanes[move->from_lane];
    city_lane *from = &self->lanes.items[from_index];
    const city_lane *to = exit_lane(plan, move->to_arm, move->to_lane);
    from->next = (city_span){from->next.count > 0 ? from->next.first : first_lane + index, from->next.count + 1};
    from->signal_group = group_in_city(self, move->signal_group);
    from->arrows |= has_painted_arrow(plan, move) ? 1U << move->turn : 0;
    path line = {plan->points.items + move->line.first, move->line.count, 0};
    ARRAY_PUSH(&self->lanes, (city_lane){
                                 .line = draft_add_line(self, &line),
                                 .next = {plan->arms[move->to_arm].exits.lanes[move->to_lane], 1},
                                 .conflicts = add_conflicts(self, plan, index, first_lane),
                                 .road = CITY_NONE,
                                 .junction = (uint32_t)self->junctions.count,
                                 .from = from_index,
                                 .left = CITY_NONE,
                                 .right = CITY_NONE,
                                 .signal_group = from->signal_group,
                                 .control = move->control,
                                 .turn = move->turn,
                                 .flags = ((from->flags | to->flags) & inherited) | (move->is_tight ? LANE_TIGHT : 0) |
                                          (plan->is_guessed ? LANE_PRIORITY_GUESSED : 0),
                                 .length_m = (float)path_length_m(&line),
                                 .width_m = fminf(from->width_m, to->width_m),
                                 .limit_m_s = fminf(from->limit_m_s, to->limit_m_s),
                             });
}

static void add_junction(city_draft *self, const junction_plan *plan)
{
    city_junction junction = {
        .osm_node = self->graph->vertices.items[plan->source->vertices.items[0]].node->id,
        .centre = plan->source->centre,
        .outline = draft_add_line(self, &plan->outline),
        .arms = {(uint32_t)self->arms.count, (uint32_t)plan->arm_count},
        .movements = {(uint32_t)self->lanes.count, (uint32_t)plan->movements.count},
        .kind = plan->kind,
        .is_guessed = plan->is_guessed,
    };
    for (int i = 0; i < plan->arm_count; i++)
        add_arm(self, &plan->arms[i]);
    for (uint32_t i = 0; i < plan->movements.count; i++)
        add_movement(self, plan, i, junction.movements.first);
    for (size_t i = 0; i < plan->signal_groups.count; i++) {
        ARRAY_PUSH(&self->signal_groups, plan->signal_groups.items[i]);
        ARRAY_LAST(&self->signal_groups).junction = (uint32_t)self->junctions.count;
    }
    if (plan->has_ignored_restriction)
        repairs_note(self->graph->report, &restriction_ignored, OSM_NODE, junction.osm_node);
    ARRAY_PUSH(&self->junctions, junction);
}

static void free_plan(junction_plan *plan)
{
    ARRAY_FREE(&plan->movements);
    ARRAY_FREE(&plan->conflicts);
    ARRAY_FREE(&plan->signal_groups);
    ARRAY_FREE(&plan->points);
    ARRAY_FREE(&plan->outline);
    ARRAY_FREE(&plan->scratch);
}

void draft_add_junctions(city_draft *self)
{
    g_autofree junction_plan *plans = g_new0(junction_plan, BATCH);
    for (size_t next = 0; next < self->graph->junctions.count;) {
        size_t count = 0;
        for (; count < BATCH && next < self->graph->junctions.count; next++)
            if (self->junction_numbers[next] != CITY_NONE) {
                plans[count].draft = self;
                plans[count++].source = &self->graph->junctions.items[next];
            }
        parallel_for(count, plan_one, plans);
        for (size_t i = 0; i < count; i++)
            add_junction(self, &plans[i]);
    }
    for (size_t i = 0; i < BATCH; i++)
        free_plan(&plans[i]);
    for (size_t i = 0; i < self->crossings.count; i++)
        if (self->crossings.items[i].kind == CROSSING_SIGNALLED && self->crossings.items[i].signal_group == CITY_NONE)
            self->crossings.items[i].kind = CROSSING_ZEBRA;
}
