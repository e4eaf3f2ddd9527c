#include "traffic/state.h"

#include "city/route.h"

#define PLAN_WITHIN_M 45.0 /* besides the distance at which a passage is asked for: time to indicate */
#define ASK_WITHIN_M 9.0
#define ASK_WITHIN_S 2.2
#define YIELD_WITHIN_M 5.0
#define YIELD_WITHIN_S 2.2
#define AT_GATE_M 2.0
#define ANOTHER_WAY_AFTER_S 1.5
#define TOLERABLE_JAM 0.3
#define LONG_QUEUE_M 150.0
#define HOMING_BEYOND_M 220.0
#define LAST_RESORT 1e-9
#define LEAVING_WITHIN_M 50.0
#define CREEPING_M_S 2.0
#define GIVING_UP_BRAKING_M_S2 6.0

enum {
    JAM_HOPS = 9,
    PLANS = 3
};

static bool is_open_to(const traffic *all, const traffic_vehicle *self, uint32_t lane)
{
    return (all->roads.lanes[lane].users & self->user) != 0;
}

/* CITY_NONE at an exit. One that would have to wait there, in a driver's sight, is taken only if there is no other way.
 */
static uint32_t draw_successor(traffic *all, const traffic_vehicle *self, uint32_t lane)
{
    const city *town = all->roads.town;
    city_span ways = town->lanes[lane].next;
    uint32_t chosen = CITY_NONE;
    double total = 0;
    for (uint32_t next = ways.first; next < ways.first + ways.count; next++) {
        if (!is_open_to(all, self, next))
            continue;
        double weight =
            city_lane_appeal(town, &town->lanes[next]) * (population_is_way_barred(all, next) ? LAST_RESORT : 1);
        total += weight;
        if (chosen == CITY_NONE || random_between(&all->random, 0, total) < weight)
            chosen = next;
    }
    return chosen;
}

/* How full a lane is, or the emptiest way on from it, from 0 to 1. */
static double jam_on(const traffic *all, const traffic_vehicle *self, uint32_t lane, int hops)
{
    const city_lane *road = &all->roads.town->lanes[lane];
    if (all->lanes[lane].shunned_until_t > all->world_t)
        return 1;
    double onward = hops > 0 && all->roads.lanes[lane].exit != lane ? 1 : 0;
    for (uint32_t next = road->next.first; hops > 0 && onward > 0 && next < road->next.first + road->next.count; next++)
        if (is_open_to(all, self, next))
            onward = fmin(onward, jam_on(all, self, next, hops - 1));
    return fmax(onward, fmin(1, all->lanes[lane].booked_m / fmin(road->length_m + self->length_m, LONG_QUEUE_M)));
}

/* Drivers avoid a jam that they can see. Those who have strayed from the drivers tend back towards them. */
static uint32_t choose_successor(traffic *all, const traffic_vehicle *self, uint32_t lane)
{
    const city *town = all->roads.town;
    uint32_t first = draw_successor(all, self, lane);
    if (first == CITY_NONE || town->lanes[lane].next.count == 1)
        return first;
    double jam = jam_on(all, self, first, JAM_HOPS);
    if (jam > TOLERABLE_JAM) {
        for (uint32_t other = town->lanes[lane].next.first;
             other < town->lanes[lane].next.first + town->lanes[lane].next.count; other++) {
            double other_jam = is_open_to(all, self, other) && !population_is_way_barred(all, other)
                                   ? jam_on(all, self, other, JAM_HOPS)
                                   : 1;
            first = other_jam < jam ? other : first;
            jam = fmin(jam, other_jam);
        }
        return first;
    }
    if (!all->is_gathered)
        return first;
    xy focus = population_focus(all, lane_end_of(town, lane));
    if (xy_distance(focus, lane_end_of(town, lane)) < HOMING_BEYOND_M)
        return first;
    uint32_t second = draw_successor(all, self, lane);
    return xy_distance(focus, lane_end_of(town, town->lanes[second].next.first)) <
                   xy_distance(focus, lane_end_of(town, town->lanes[first].next.first))
               ? second
               : first;
}

static bool is_on_route(const traffic_vehicle *self, uint32_t lane)
{
    for (uint32_t count = self->front_leg; count < self->planned_end; count++)
        if (leg_at(self, count)->lane == lane)
            return true;
    return false;
}

/* It goes at its gate, which had better be near the exit's end. */
static bool may_leave_by(const traffic *all, const traffic_vehicle *self, const leg *last)
{
    return last->start_m + lane_of(all, last)->length_m - self->gate_m < LEAVING_WITHIN_M ||
           all->roads.lanes[leg_at(self, self->granted_end - 1)->lane].exit != CITY_NONE;
}

leg passage_leg(const traffic *all, uint32_t lane, double start_m, bool is_berth)
{
    const city *town = all->roads.town;
    const city_lane *taken = &town->lanes[lane];
    bool is_junction = lane_is_movement(taken) && town->junctions[taken->junction].kind != JUNCTION_JOIN;
    return (leg){.start_m = start_m,
                 .lane = lane,
                 .is_berth = is_berth,
                 .has_signal = lane_is_movement(taken) && taken->signal_group != CITY_NONE,
                 .signal_side = (int8_t)(is_junction ? lane_signal_side(town, taken) : NO_JUNCTION),
                 .entry_m_s = all->roads.point_speeds_m_s[taken->line.first]};
}

/* As far as the next berth that is long enough. False when the legs run out first, the way comes back on itself, or
 * it leaves the map. */
static bool plan_once(traffic *all, traffic_vehicle *self, bool is_at_random)
{
    self->planned_end = self->granted_end;
    self->is_leaving = false;
    while (self->planned_end - self->tail_leg < MOST_LEGS) {
        const leg *last = leg_at(self, self->planned_end - 1);
        uint32_t lane = (is_at_random ? draw_successor : choose_successor)(all, self, last->lane);
        self->is_leaving = lane == CITY_NONE && may_leave_by(all, self, last);
        if (lane == CITY_NONE || is_on_route(self, lane))
            break;
        const lane_facts *facts = network_survey(&all->roads, lane);
        bool is_berth = berth_fits(facts, self->length_m);
        *leg_at(self, self->planned_end++) =
            passage_leg(all, lane, last->start_m + lane_of(all, last)->length_m, is_berth);
        if (is_berth)
            return true;
    }
    self->planned_end = self->granted_end;
    return false;
}

static bool destination_has_room(traffic *all, const traffic_vehicle *self)
{
    uint32_t lane = leg_at(self, self->planned_end - 1)->lane;
    const obstacle *first = obstacle_after(all, lane, 0, 0);
    double needed_m = all->roads.lanes[lane].berth_from_m + self->length_m + STANDING_GAP_M;
    /* A berth that is too short for a bus is still one for cars, which may be waiting in it. */
    for (uint32_t count = self->granted_end; count + 1 < self->planned_end; count++)
        if (all->lanes[leg_at(self, count)->lane].booked_m > 0)
            return false;
    bool is_shut = first != NULL && first->outsider_id != 0 && first->speed_m_s < CREEPING_M_S &&
                   first->from_m < needed_m + all->lanes[lane].booked_m;
    return berth_has_room(all, lane, self) && !is_shut;
}

/* The emptiest way may be a loop with no berth on it, so a driver who has had no luck takes any. */
static void plan(traffic *all, traffic_vehicle *self)
{
    for (int attempt = 0; attempt < PLANS; attempt++)
        if (plan_once(all, self,
                      attempt > 0 && (self->planned_end == self->granted_end || self->waited_s > PATIENCE_S)) &&
            destination_has_room(all, self) && !duties_of(all, self).is_held_further_on)
            return;
}

static bool is_next_in_line(const traffic *all, const traffic_vehicle *self)
{
    const leg *berth = leg_at(self, self->granted_end - 1);
    if (berth->ahead != CITY_NONE) {
        const traffic_vehicle *ahead = owner_of(all, berth->ahead);
        const leg *theirs = leg_of(all, berth->ahead);
        if (theirs == leg_at(ahead, ahead->granted_end - 1) || theirs == &ahead->legs[LEFT_BEHIND_LEG])
            return false;
    }
    const obstacle *between = obstacle_after(all, berth->lane, self->odometer_m - berth->start_m, 0);
    return between == NULL || between->speed_m_s >= CREEPING_M_S;
}

/* Room goes to whoever has waited longest for it, once that is long. A bus needs the berths on its way empty too, and
 * claims none beyond the first that is not, since those in that must get out. */
static bool has_best_claim(traffic *all, const traffic_vehicle *self)
{
    const lane_state *destination = &all->lanes[leg_at(self, self->planned_end - 1)->lane];
    if (destination->wanted_until_t >= all->world_t && destination->longest_wait_s > (float)self->waited_s)
        return false;
    for (uint32_t count = self->granted_end; self->waited_s > CLAIM_AFTER_S && count < self->planned_end; count++) {
        lane_state *wanted = &all->lanes[leg_at(self, count)->lane];
        if (wanted->wanted_until_t < all->world_t || wanted->longest_wait_s < (float)self->waited_s) {
            wanted->longest_wait_s = (float)self->waited_s;
            wanted->wanted_until_t = all->world_t + 1.5 * all->step_s;
        }
        if (wanted->booked_m > 0)
            break;
    }
    return true;
}

static void think_again(traffic *all, traffic_vehicle *self, double after_s)
{
    if (self->waited_s > after_s && random_chance(&all->random, all->step_s / ANOTHER_WAY_AFTER_S))
        plan(all, self);
}

static void grant(traffic *all, traffic_vehicle *self, bool has_signal)
{
    /* Room before a signal is kept until the vehicle is through, since the light may yet turn it back. */
    if (!has_signal)
        berth_release(all, self, leg_at(self, self->granted_end - 1));
    self->granted_end = self->planned_end;
    leg *berth = leg_at(self, self->granted_end - 1);
    berth_book(all, self, berth);
    self->gate_m = gate_of_m(all, berth);
    self->waited_s = 0;
    self->has_stopped_at_gate = false;
}

static bool is_ready_to_ask(traffic_vehicle *self, duties owed, double to_gate_m)
{
    self->has_stopped_at_gate = self->has_stopped_at_gate || (to_gate_m < AT_GATE_M && self->speed_m_s < STANDING_M_S);
    if (owed.must_stop && !self->has_stopped_at_gate)
        return false;
    if (!owed.gives_way)
        return true;
    return to_gate_m < YIELD_WITHIN_M + YIELD_WITHIN_S * self->speed_m_s &&
           (!self->has_stopped_at_gate || self->waited_s >= LOOKING_S);
}

void passage_seek(traffic *all, traffic_vehicle *self)
{
    if (self->stood_s > PATIENCE_S)
        duties_note_standing(all, self);
    double to_gate_m = self->gate_m - self->odometer_m;
    double ask_m =
        ASK_WITHIN_M + ASK_WITHIN_S * self->speed_m_s + stopping_distance_m(self->speed_m_s, COMFORTABLE_BRAKING_M_S2);
    if (to_gate_m > ask_m + PLAN_WITHIN_M || is_changing_lane(self) || self->overtaking.is_on ||
        self->overtaken_by != CITY_NONE)
        return;
    if (self->planned_end == self->granted_end && !(self->is_leaving && population_lets_go(all, self)))
        plan(all, self);
    if (to_gate_m > ask_m || self->planned_end == self->granted_end || !is_next_in_line(all, self))
        return;

    duties owed = duties_of(all, self);
    if (owed.has_signal)
        duties_keep_way_clear(all, self);
    if (owed.is_held_at_gate) {
        /* At green, those with priority are then first to ask. Those who have waited long keep their claim. */
        self->waited_s = self->waited_s < LOOKING_S * 2 ? 0 : self->waited_s;
        return;
    }
    if (self->speed_m_s < CREEPING_M_S)
        self->waited_s += all->step_s;
    if (owed.is_held_further_on || !has_best_claim(all, self) || !destination_has_room(all, self))
        think_again(all, self, ANOTHER_WAY_AFTER_S);
    else if (is_ready_to_ask(self, owed, to_gate_m) && turns_take(all, self, owed))
        grant(all, self, owed.has_signal);
    else
        think_again(all, self, PATIENCE_S);
}

static void withdraw_to(traffic *all, traffic_vehicle *self, uint32_t berth_count)
{
    if (berth_count + 1 == self->granted_end)
        return;
    self->is_leaving = false;
    self->planned_end = berth_count + 1;
    while (!leg_at(self, self->planned_end++)->is_berth)
        continue;
    while (self->granted_end > berth_count + 1)
        queue_leave(all, self, leg_at(self, --self->granted_end));
    leg *berth = leg_at(self, berth_count);
    berth_book(all, self, berth);
    self->gate_m = gate_of_m(all, berth);
    self->waited_s = fmin(self->stood_s, PATIENCE_S);
    for (uint32_t index = self->blocker_count; index-- > 0;)
        if (self->blockers[index].stop_m >= self->gate_m)
            self->blockers[index] = self->blockers[--self->blocker_count];
}

void passage_give_up(traffic *all, traffic_vehicle *self, uint32_t count)
{
    const leg *berth = leg_at(self, count);
    if (!berth->is_berth ||
        gate_of_m(all, berth) - self->odometer_m < stopping_distance_m(self->speed_m_s, GIVING_UP_BRAKING_M_S2))
        return;
    withdraw_to(all, self, count);

    /* Whoever was let through this gate behind it has lost the right as well. */
    for (uint32_t id = berth->behind; id != CITY_NONE; id = leg_of(all, id)->behind) {
        traffic_vehicle *follower = owner_of(all, id);
        for (count = follower->front_leg; count < follower->granted_end; count++)
            if (leg_at(follower, count) == leg_of(all, id) && leg_of(all, id)->is_berth)
                withdraw_to(all, follower, count);
    }
}
