/* Going round a cyclist, a prop or a car that has stopped, where there is no lane to change to. The overtaker has the
 * oncoming lane to itself for as far as it needs, by standing in it as an obstacle. */

#include "traffic/state.h"

#define CYCLIST_CLEARANCE_M 1.5
#define STANDING_CLEARANCE_M 0.6
#define NEAR_ENOUGH_M 18.0
#define LEAST_RUN_UP_M 4.0
#define CUT_IN_GAP_M 2.5
#define RETURN_M 12.0
#define LEAST_FASTER_M_S 3.0
#define ONCOMING_M_S 14.0 /* assumed of one that has yet to show itself */
#define GATE_SPARE_M 12.0
#define AROUND_STANDING_M_S 4.0

/* What is to be passed, along the overtaker's lane. */
typedef struct hindrance {
    double rear_m, front_m, speed_m_s;
    double offside_m; /* its edge, and the clearance, from the lane's line towards the middle of the road */
    uint32_t cyclist, outsider_id;
    uint32_t leg_beyond;
} hindrance;

static double offside_sign(const traffic *all)
{
    return all->roads.town->side == DRIVE_ON_RIGHT ? 1 : -1;
}

static bool find_hindrance(const traffic *all, const leg *own, double along_m, hindrance *found)
{
    const obstacle *met = obstacle_after(all, own->lane, along_m, 0);
    if (own->ahead != CITY_NONE && (met == NULL || front_on_lane_m(all, own->ahead) < met->from_m)) {
        const traffic_vehicle *other = owner_of(all, own->ahead);
        double front_m = front_on_lane_m(all, own->ahead);
        double edge_m = offside_sign(all) * other->swerve.to_left_m + body_shape_of(BODY_CYCLIST)->width_m / 2;
        *found = (hindrance){front_m - other->length_m,
                             front_m,
                             other->speed_m_s,
                             edge_m + CYCLIST_CLEARANCE_M,
                             vehicle_index(all, other),
                             0,
                             leg_of(all, own->ahead)->ahead};
        return other->model == BODY_CYCLIST && other->overtaken_by == CITY_NONE && !other->overtaking.is_on &&
               other->speed_m_s > 1 && other->granted_end == other->front_leg + 1 &&
               leg_at(other, other->front_leg)->lane == own->lane;
    }
    if (met == NULL)
        return false;
    *found = (hindrance){met->from_m, met->to_m,
                         0,           (offside_sign(all) > 0 ? met->left_m : -met->right_m) + STANDING_CLEARANCE_M,
                         CITY_NONE,   met->outsider_id,
                         own->ahead};
    return met->may_be_passed;
}

static bool is_oncoming_lane_free(traffic *all, uint32_t lane, uint32_t oncoming, double from_m, double to_m,
                                  double duration_s)
{
    double near_m = network_along_beside(&all->roads, lane, from_m, oncoming),
           far_m = network_along_beside(&all->roads, lane, to_m, oncoming);
    const lane_facts *facts = network_survey(&all->roads, oncoming);
    if (facts->users != 0 && (far_m < facts->berth_from_m || near_m > facts->berth_to_m))
        return false;
    for (uint32_t id = all->lanes[oncoming].last; id != CITY_NONE; id = leg_of(all, id)->ahead) {
        const traffic_vehicle *other = owner_of(all, id);
        double front_m = front_on_lane_m(all, id);
        if (front_m - other->length_m < near_m &&
            (other->overtaking.is_on || front_m + other->speed_m_s * duration_s + RETURN_M > far_m))
            return false;
    }
    const obstacle *met = obstacle_after(all, oncoming, far_m - ONCOMING_M_S * duration_s, 0);
    return all->lanes[oncoming].driver_due_t <= all->world_t && (met == NULL || met->from_m > near_m);
}

void overtaking_consider(traffic *all, traffic_vehicle *self)
{
    const leg *own = leg_at(self, self->front_leg);
    const city_lane *lane = lane_of(all, own);
    double along_m = self->odometer_m - own->start_m;
    hindrance target;
    if (!find_hindrance(all, own, along_m, &target) || target.rear_m - along_m > NEAR_ENOUGH_M + self->speed_m_s ||
        target.rear_m - along_m < LEAST_RUN_UP_M)
        return;
    bool is_moving = target.cyclist != CITY_NONE;
    double top_m_s = is_moving ? following_wanted_speed(self) : fmax(AROUND_STANDING_M_S, self->speed_m_s);
    if (is_moving && (self->user != USER_CAR || top_m_s < target.speed_m_s + LEAST_FASTER_M_S ||
                      self->speed_m_s > target.speed_m_s + LEAST_FASTER_M_S))
        return;

    double gain_m = target.front_m - along_m + self->length_m + CUT_IN_GAP_M;
    double duration_s =
        fmax(gain_m / (top_m_s - target.speed_m_s), sqrt(2 * gain_m / self->temperament.acceleration_m_s2)) + 1;
    double end_m = along_m + gain_m + target.speed_m_s * duration_s + RETURN_M + self->length_m;
    const obstacle *beyond = obstacle_after(all, own->lane, along_m, target.outsider_id);
    if (own->start_m + end_m + (is_moving ? GATE_SPARE_M : 0) > self->gate_m ||
        (beyond != NULL && beyond->from_m < end_m + RETURN_M) ||
        (target.leg_beyond != CITY_NONE &&
         front_on_lane_m(all, target.leg_beyond) - owner_of(all, target.leg_beyond)->length_m < end_m + STANDING_GAP_M))
        return;

    double half_width_m = body_shape_of(self->model)->width_m / 2, offside_m = fmax(0, target.offside_m + half_width_m);
    uint32_t oncoming = CITY_NONE;
    if (offside_m + half_width_m > lane->width_m / 2) {
        oncoming = network_oncoming_lane(&all->roads, own->lane);
        if (oncoming == CITY_NONE ||
            offside_m + half_width_m > lane->width_m / 2 + all->roads.town->lanes[oncoming].width_m ||
            !is_oncoming_lane_free(all, own->lane, oncoming, along_m - self->length_m, end_m, duration_s))
            return;
    }
    self->overtaking = (overtaking){true, target.cyclist, target.outsider_id, oncoming, own->start_m + end_m};
    self->swerve =
        (swerve){self->odometer_m, target.rear_m - along_m, self->swerve.to_left_m, offside_sign(all) * offside_m};
    if (is_moving)
        all->vehicles.items[target.cyclist].overtaken_by = vehicle_index(all, self);
    overtaking_hold_oncoming_lane(all, self);
}

void overtaking_hold_oncoming_lane(traffic *all, const traffic_vehicle *self)
{
    const leg *own = leg_at(self, self->front_leg);
    uint32_t oncoming = self->overtaking.oncoming_lane;
    if (oncoming != CITY_NONE)
        obstacles_add(
            all, (obstacle){.lane = oncoming,
                            .from_m = network_along_beside(&all->roads, own->lane,
                                                           self->overtaking.end_m - own->start_m, oncoming),
                            .to_m = network_along_beside(&all->roads, own->lane,
                                                         self->odometer_m - self->length_m - own->start_m, oncoming)});
}

static bool is_past_cyclist(traffic *all, traffic_vehicle *self)
{
    traffic_vehicle *cyclist = &all->vehicles.items[self->overtaking.cyclist];
    leg *own = leg_at(self, self->front_leg), *theirs = leg_at(cyclist, cyclist->front_leg);
    double lead_m = (self->odometer_m - own->start_m) - (cyclist->odometer_m - theirs->start_m);
    if (lead_m > 0 && own->ahead == leg_id(all, cyclist, theirs)) {
        queue_leave(all, self, own);
        queue_join(all, self, own, theirs->ahead);
        berth_book(all, self, own);
    }
    if (lead_m < self->length_m + CUT_IN_GAP_M)
        return false;
    cyclist->overtaken_by = CITY_NONE;
    self->overtaking.cyclist = CITY_NONE;
    return true;
}

void overtaking_follow_up(traffic *all, traffic_vehicle *self)
{
    double kerb_left_m = self->model == BODY_CYCLIST ? -offside_sign(all) * CYCLIST_OFFSET_M : 0;
    double last_return_m = self->overtaking.end_m - RETURN_M - self->length_m;
    if (self->swerve.to_left_m == kerb_left_m && self->overtaking.cyclist == CITY_NONE) {
        self->overtaking.is_on =
            self->odometer_m < self->swerve.from_m + self->swerve.length_m + self->length_m - GATE_ROOM_M;
        return;
    }
    bool is_past =
        self->overtaking.cyclist != CITY_NONE ? is_past_cyclist(all, self) : self->odometer_m >= last_return_m;
    if (is_past)
        self->swerve = (swerve){self->odometer_m,
                                clamp(self->overtaking.end_m - self->length_m - self->odometer_m, LEAST_RUN_UP_M,
                                      RETURN_M + self->speed_m_s),
                                self->swerve.to_left_m, kerb_left_m};
}
