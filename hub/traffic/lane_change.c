/* MOBIL (Kesting, Treiber and Helbing): a vehicle changes lane when its gain, with a share of its followers', is
 * worth it and nobody need brake hard. While it changes it stands in the queues of both lanes. */

#include "traffic/state.h"

#define SAFE_BRAKING_M_S2 4.0
#define THRESHOLD_M_S2 0.2
#define KERB_BIAS_M_S2 0.3
#define CHANGE_S 3.5
#define SHORTEST_CHANGE_SHARE 3.0 /* of its length */
#define TIGHTEST_CHANGE_M 5.0     /* round something that stands in the lane */
#define LEAST_GAP_M 2.5
#define GATE_SPARE_S 2.5
#define OUTSIDER_BEHIND_S 3.0

typedef struct ahead {
    double gap_m, speed_m_s;
    bool is_obstacle;
} ahead;

static ahead find_ahead(const traffic *all, uint32_t lane, uint32_t leader, double along_m)
{
    ahead found = {.gap_m = INFINITY};
    if (leader != CITY_NONE)
        found = (ahead){front_on_lane_m(all, leader) - owner_of(all, leader)->length_m - along_m,
                        owner_of(all, leader)->speed_m_s, false};
    const obstacle *met = obstacle_after(all, lane, along_m, 0);
    if (met != NULL && met->from_m - along_m < found.gap_m)
        found = (ahead){met->from_m - along_m, fmax(0, met->speed_m_s), met->outsider_id != 0};
    return found;
}

static double acceleration_behind(const traffic_vehicle *self, double gap_m, double speed_m_s)
{
    return following_acceleration(self, following_wanted_speed(self), gap_m, speed_m_s);
}

/* What a follower gains when the vehicle is no longer between it and `beyond`. */
static double follower_gain(const traffic *all, uint32_t follower, const traffic_vehicle *self, double along_m,
                            ahead beyond, double *behind_us_m_s2)
{
    *behind_us_m_s2 = 0;
    if (follower == CITY_NONE)
        return 0;
    const traffic_vehicle *other = owner_of(all, follower);
    double gap_m = along_m - self->length_m - front_on_lane_m(all, follower);
    *behind_us_m_s2 = gap_m < LEAST_GAP_M ? -INFINITY : acceleration_behind(other, gap_m, self->speed_m_s);
    return acceleration_behind(other, gap_m + self->length_m + beyond.gap_m, beyond.speed_m_s) - *behind_us_m_s2;
}

static bool is_outsider_coming(const traffic *all, uint32_t lane, const traffic_vehicle *self, double along_m)
{
    for (uint32_t index = all->lanes[lane].obstacles; index != CITY_NONE; index = all->obstacles.items[index].next) {
        const obstacle *met = &all->obstacles.items[index];
        double needed_m = LEAST_GAP_M + OUTSIDER_BEHIND_S * fmax(met->speed_m_s - self->speed_m_s / 2, 0);
        if (met->from_m < along_m + LEAST_GAP_M && met->to_m > along_m - self->length_m - needed_m)
            return true;
    }
    return false;
}

typedef struct change {
    uint32_t lane, leader;
    double along_m, length_m, gain_m_s2;
} change;

static bool may_join_before(const traffic *all, uint32_t follower)
{
    if (follower == CITY_NONE)
        return true;
    const traffic_vehicle *other = owner_of(all, follower);
    return leg_of(all, follower) == leg_at(other, other->granted_end - 1);
}

/* A change that stopped half way would block both lanes. */
static bool leaves_room(ahead leader, const traffic_vehicle *self, double change_m)
{
    return leader.gap_m >= LEAST_GAP_M &&
           leader.gap_m + leader.speed_m_s * CHANGE_S >= change_m + self->length_m + STANDING_GAP_M;
}

static change weigh(traffic *all, const traffic_vehicle *self, uint32_t lane, double bias_m_s2)
{
    change none = {.gain_m_s2 = -INFINITY};
    if (lane == CITY_NONE || (all->roads.lanes[lane].users & self->user) == 0 || !berth_has_room(all, lane, self))
        return none;
    const leg *own = leg_at(self, self->front_leg);
    if (population_is_way_barred(all, lane) && !population_is_way_barred(all, own->lane))
        return none;
    const lane_facts *facts = &all->roads.lanes[lane];
    double here_m = self->odometer_m - own->start_m,
           there_m = network_along_beside(&all->roads, own->lane, here_m, lane);
    ahead present = find_ahead(all, own->lane, own->ahead, here_m);
    double length_m = fmax(CHANGE_S * self->speed_m_s, SHORTEST_CHANGE_SHARE * self->length_m);
    if (present.is_obstacle)
        length_m = fmin(length_m, present.gap_m + present.speed_m_s * CHANGE_S - 1);
    double needed_m = length_m + self->length_m + STANDING_GAP_M + GATE_SPARE_S * self->speed_m_s;
    if (length_m < fmax(TIGHTEST_CHANGE_M, self->speed_m_s) || there_m - self->length_m < facts->berth_from_m ||
        there_m + needed_m > facts->berth_to_m || self->odometer_m + needed_m > self->gate_m)
        return none;

    uint32_t leader = queue_leg_ahead_of(all, lane, there_m), follower = queue_leg_behind(all, lane, leader);
    ahead future = find_ahead(all, lane, leader, there_m);
    double own_m_s2 = acceleration_behind(self, future.gap_m, future.speed_m_s), new_follower_m_s2 = 0,
           old_follower_m_s2 = 0;
    double others_gain = follower_gain(all, own->behind, self, here_m, present, &old_follower_m_s2) -
                         follower_gain(all, follower, self, there_m, future, &new_follower_m_s2);
    if (!leaves_room(future, self, length_m) || (!present.is_obstacle && !leaves_room(present, self, length_m)) ||
        own_m_s2 < -COMFORTABLE_BRAKING_M_S2 || new_follower_m_s2 < -SAFE_BRAKING_M_S2 ||
        !may_join_before(all, follower) || is_outsider_coming(all, lane, self, there_m))
        return none;
    double gain_m_s2 = own_m_s2 - acceleration_behind(self, present.gap_m, present.speed_m_s) +
                       (isfinite(others_gain) ? self->temperament.politeness * others_gain : 0);
    return (change){lane, leader, there_m, length_m, gain_m_s2 + bias_m_s2};
}

static void begin(traffic *all, traffic_vehicle *self, const change *chosen)
{
    const city *town = all->roads.town;
    leg *own = leg_at(self, self->front_leg), *left_behind = &self->legs[LEFT_BEHIND_LEG];
    line_pose from = line_pose_at(city_line_of(town, lane_of(all, own)->line), self->odometer_m - own->start_m);
    line_pose to = line_pose_at(city_line_of(town, town->lanes[chosen->lane].line), chosen->along_m);
    self->swerve =
        (swerve){self->odometer_m, chosen->length_m, xy_cross(to.forward, xy_of(xyz_sub(from.at, to.at))), 0};

    *left_behind = (leg){.start_m = own->start_m, .lane = own->lane};
    queue_join(all, self, left_behind, own->ahead);
    berth_book(all, self, left_behind);
    queue_leave(all, self, own);

    *own = passage_leg(all, chosen->lane, self->odometer_m - chosen->along_m, true);
    pose_reset(all, self);
    queue_join(all, self, own, chosen->leader);
    berth_book(all, self, own);
    self->gate_m = gate_of_m(all, own);
    self->planned_end = self->granted_end;
    self->is_leaving = false;
}

void lane_change_consider(traffic *all, traffic_vehicle *self)
{
    const city_lane *lane = lane_of(all, leg_at(self, self->front_leg));
    if (self->model == BODY_CYCLIST || (lane->left == CITY_NONE && lane->right == CITY_NONE))
        return;
    double left_bias_m_s2 = all->roads.town->side == DRIVE_ON_LEFT ? KERB_BIAS_M_S2 : -KERB_BIAS_M_S2;
    change left = weigh(all, self, lane->left, left_bias_m_s2), right = weigh(all, self, lane->right, -left_bias_m_s2);
    const change *better = left.gain_m_s2 > right.gain_m_s2 ? &left : &right;
    if (better->gain_m_s2 > THRESHOLD_M_S2)
        begin(all, self, better);
}

void lane_change_follow_up(traffic *all, traffic_vehicle *self)
{
    leg *left_behind = &self->legs[LEFT_BEHIND_LEG];
    const leg *own = leg_at(self, self->front_leg);
    left_behind->start_m = self->odometer_m - network_along_beside(&all->roads, own->lane,
                                                                   self->odometer_m - own->start_m, left_behind->lane);
    if (self->odometer_m - self->length_m >= self->swerve.from_m + self->swerve.length_m)
        queue_leave(all, self, left_behind);
}
