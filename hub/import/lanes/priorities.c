/* What kind of junction it is, what each arm must do, and who gives way in each conflict. */
#include "lanes/plan.h"

#define PARALLEL_COSINE 0.85

static lane_control mapped_sign(const junction_plan *self, int arm)
{
    return self->arms[arm].entries.count > 0 ? end_of(self->draft->graph, self->arms[arm].end)->sign : CONTROL_PRIORITY;
}

static void set_all(junction_plan *self, junction_kind kind, lane_control control)
{
    self->kind = kind;
    for (int i = 0; i < self->arm_count; i++)
        self->arms[i].control = self->arms[i].entries.count > 0 ? control : CONTROL_PRIORITY;
}

static bool has_ring(const junction_plan *self)
{
    for (int i = 0; i < self->arm_count; i++)
        if (self->arms[i].road->flags & ROAD_ROUNDABOUT && self->arms[i].entries.count > 0)
            return true;
    return false;
}

static void give_way_to_ring(junction_plan *self)
{
    set_all(self, JUNCTION_ROUNDABOUT, CONTROL_GIVE_WAY);
    for (int i = 0; i < self->arm_count; i++)
        if (self->arms[i].road->flags & ROAD_ROUNDABOUT || mapped_sign(self, i) == CONTROL_STOP)
            self->arms[i].control = mapped_sign(self, i);
}

static bool are_all_equal(const junction_plan *self)
{
    for (int i = 1; i < self->arm_count; i++)
        if (arm_importance(&self->arms[i]) != arm_importance(&self->arms[0]))
            return false;
    return true;
}

static bool is_all_way_stop(const junction_plan *self)
{
    int entries = 0;
    int stops = 0;
    for (int i = 0; i < self->arm_count; i++) {
        entries += self->arms[i].entries.count > 0;
        stops += mapped_sign(self, i) == CONTROL_STOP;
    }
    return self->source->marks & MARK_ALL_WAY_STOP || (stops == entries && stops > 1) ||
           (self->source->marks & MARK_STOP && stops == 0 && are_all_equal(self));
}

/* Signs count most, then class, then the name, the lanes and straightness. */
static double claim_to_be_main(const junction_plan *self, const movement *move)
{
    const plan_arm *from = &self->arms[move->from_arm];
    const plan_arm *to = &self->arms[move->to_arm];
    double signs =
        (mapped_sign(self, move->from_arm) != CONTROL_PRIORITY) + (mapped_sign(self, move->to_arm) != CONTROL_PRIORITY);
    double straightness = -xy_dot(from->mouth.forward, to->mouth.forward);
    return -1000 * signs + 10.0 * (arm_importance(from) + arm_importance(to)) - (move->turn == TURN_BACK ? 500 : 0) +
           (from->road->name != 0 && from->road->name == to->road->name ? 1 : 0) + 0.3 * from->entries.count +
           3 * straightness;
}

static const movement *find_main_movement(const junction_plan *self)
{
    const movement *best = self->movements.items;
    for (size_t i = 1; i < self->movements.count; i++)
        if (claim_to_be_main(self, &self->movements.items[i]) > claim_to_be_main(self, best))
            best = &self->movements.items[i];
    return best;
}

/* The main road may also arrive by its other carriageway. */
static bool is_on_main_road(const junction_plan *self, const movement *main, int arm)
{
    const plan_arm *own = &self->arms[arm];
    const plan_arm *to = &self->arms[main->to_arm];
    return arm == main->from_arm || arm == main->to_arm ||
           (to->entries.count == 0 && arm_importance(own) >= arm_importance(to) &&
            xy_dot(own->mouth.forward, to->mouth.forward) > PARALLEL_COSINE);
}

static lane_control guess_sign(const junction_plan *self, const plan_arm *arm)
{
    bool stops_by_custom = self->draft->graph->place->local.equal_roads == EQUAL_STEM_STOPS &&
                           arm->road->class != ROAD_SERVICE && !(arm->road->flags & ROAD_SLIP) &&
                           arm->road->class != ROAD_MOTORWAY;
    return self->source->marks & MARK_STOP || stops_by_custom ? CONTROL_STOP : CONTROL_GIVE_WAY;
}

static void give_way_to_main_road(junction_plan *self)
{
    const movement *main = find_main_movement(self);
    set_all(self, JUNCTION_PRIORITY, CONTROL_PRIORITY);
    for (int i = 0; i < self->arm_count; i++) {
        plan_arm *arm = &self->arms[i];
        arm->control = mapped_sign(self, i);
        if (arm->control == CONTROL_PRIORITY && arm->entries.count > 0 && !is_on_main_road(self, main, i))
            arm->control = guess_sign(self, arm);
    }
}

static bool follows_the_right(const junction_plan *self)
{
    for (int i = 0; i < self->arm_count; i++)
        if (mapped_sign(self, i) != CONTROL_PRIORITY)
            return false;
    return self->draft->graph->place->local.equal_roads == EQUAL_FROM_THE_RIGHT && are_all_equal(self) &&
           self->arms[0].road->class >= ROAD_UNCLASSIFIED && !(self->source->marks & MARK_GIVE_WAY);
}

static bool leads_nowhere(const junction_plan *self)
{
    return self->movements.count == 0 || (self->arm_count == 1 && self->source->marks & MARK_BORDER);
}

static void choose_kind(junction_plan *self)
{
    if (leads_nowhere(self))
        set_all(self, JUNCTION_BORDER, CONTROL_PRIORITY);
    else if (self->arm_count == 1)
        set_all(self, JUNCTION_TURNING_PLACE, CONTROL_PRIORITY);
    else if (junction_has_signals(self->source))
        set_all(self, JUNCTION_SIGNALS, CONTROL_SIGNAL);
    else if (self->arm_count == 2)
        set_all(self, JUNCTION_JOIN, CONTROL_PRIORITY);
    else if (self->source->marks & MARK_MINI_ROUNDABOUT)
        set_all(self, JUNCTION_MINI_ROUNDABOUT, CONTROL_GIVE_WAY);
    else if (has_ring(self))
        give_way_to_ring(self);
    else if (is_all_way_stop(self))
        set_all(self, JUNCTION_ALL_WAY_STOP, CONTROL_STOP);
    else if (follows_the_right(self))
        set_all(self, JUNCTION_EQUAL, CONTROL_PRIORITY);
    else
        give_way_to_main_road(self);
}

/* Lower goes first. */
static int turn_order(const junction_plan *self, const movement *move)
{
    return move->turn == TURN_STRAIGHT ? 0 : move->turn == near_turn(self) ? 1 : move->turn == TURN_BACK ? 3 : 2;
}

static double sideways_m(const junction_plan *self, const movement *move)
{
    line_pose from = entry_pose(self, move->from_arm, move->from_lane);
    line_pose to = exit_pose(self, move->to_arm, move->to_lane);
    return fabs(xy_cross(xy_unit(xy_add(from.forward, to.forward)), xy_sub(xy_of(to.at), xy_of(from.at))));
}

static bool gives_way_to(const junction_plan *self, const movement *own, const movement *other)
{
    const plan_arm *own_arm = &self->arms[own->from_arm];
    const plan_arm *other_arm = &self->arms[other->from_arm];
    if ((own_arm->control == CONTROL_PRIORITY) != (other_arm->control == CONTROL_PRIORITY))
        return other_arm->control == CONTROL_PRIORITY;
    if (self->kind == JUNCTION_SIGNALS &&
        (own_arm->road->class == ROAD_SERVICE) != (other_arm->road->class == ROAD_SERVICE))
        return own_arm->road->class == ROAD_SERVICE;
    int turn_gap = turn_order(self, own) - turn_order(self, other);
    if (own_arm == other_arm)
        return turn_gap != 0 ? turn_gap > 0 : sideways_m(self, own) > sideways_m(self, other);
    bool are_opposite = arms_are_opposite(self, own->from_arm, other->from_arm);
    bool is_main_road = self->kind == JUNCTION_PRIORITY && own_arm->control == CONTROL_PRIORITY;
    if (self->kind == JUNCTION_MINI_ROUNDABOUT && are_opposite && turn_gap != 0)
        return turn_gap < 0; /* the one that turns across is already on the ring */
    if (turn_gap != 0 && (are_opposite || is_main_road || own->turn == TURN_BACK || other->turn == TURN_BACK))
        return turn_gap > 0;
    bool is_from_the_right = xy_cross(own_arm->mouth.forward, other_arm->mouth.forward) > 0;
    return is_from_the_right != (self->kind == JUNCTION_MINI_ROUNDABOUT && self->draft->side == DRIVE_ON_RIGHT);
}

/* A sign that was only guessed is taken down where there is nobody to give way to. */
static void review_guessed_signs(junction_plan *self)
{
    bool is_needed[MOST_ARMS] = {0};
    for (const plan_conflict *pair = self->conflicts.items; pair < self->conflicts.items + self->conflicts.count;
         pair++) {
        const movement *yielder = &self->movements.items[pair->movements[pair->yielder]];
        const movement *other = &self->movements.items[pair->movements[!pair->yielder]];
        is_needed[yielder->from_arm] |=
            yielder->from_arm != other->from_arm &&
            (yielder->to_arm == other->to_arm || self->arm_count > 3 || crosses_oncoming(self, yielder));
    }
    for (int i = 0; i < self->arm_count; i++) {
        if (self->arms[i].control == mapped_sign(self, i))
            continue;
        if (is_needed[i])
            self->is_guessed = true;
        else
            self->arms[i].control = CONTROL_PRIORITY;
    }
}

void plan_priorities(junction_plan *self)
{
    choose_kind(self);
    for (plan_conflict *pair = self->conflicts.items; pair < self->conflicts.items + self->conflicts.count; pair++)
        pair->yielder =
            !gives_way_to(self, &self->movements.items[pair->movements[0]], &self->movements.items[pair->movements[1]]);
    if (self->kind == JUNCTION_PRIORITY)
        review_guessed_signs(self);
    self->is_guessed |= self->kind == JUNCTION_EQUAL;
    for (size_t i = 0; i < self->movements.count; i++)
        self->movements.items[i].control = self->arms[self->movements.items[i].from_arm].control;
}
