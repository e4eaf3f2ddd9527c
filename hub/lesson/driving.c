/* An actor on wheels. It keeps to the speed that it is told, but slows for bends, red lights and whatever is in its
 * way. */

#include "city/signals.h"
#include "lesson/state.h"
#include "motion/outline.h"

#define EASY_BRAKING_M_S2 2.5
#define HARDEST_BRAKING_M_S2 8.0
#define AMBER_BRAKING_M_S2 3.5
#define BRAKE_LAMPS_M_S2 0.8
#define CORNERING_M_S2 2.8
#define STANDING_GAP_M 2.0
#define LOOK_STRIDE_M 1.5
#define LEAST_SIGHT_M 6.0
#define BEND_CHORD_M 6.0
#define SIDE_ROOM_M 0.1
#define SAME_LEVEL_M 3.0
#define AXLE_M 1.3
#define YAW_SMOOTHING_S 0.08
#define INDICATED_SIDESTEP_M 0.8
#define INDICATING_M 30.0
#define PULLING_IN_M 16.0
#define PARKING_SEARCH_M 400.0
#define PARKING_ROOM_M 11.0
#define PARKED_ASIDE_M 1.0
#define RETIRING_M_S 11.0

double actor_left_m(const actor *self, double along_m)
{
    const sidestep *step = &self->sidestep;
    double left_m = mix(step->from_left_m, step->to_left_m, smoothstep((along_m - step->from_m) / step->length_m));
    return self->parking_left_m == 0
               ? left_m
               : mix(left_m, self->parking_left_m, smoothstep(1 - (self->stop_m - AXLE_M - along_m) / PULLING_IN_M));
}

void actor_sidestep(actor *self, double to_left_m, double length_m)
{
    self->sidestep = (sidestep){self->along_m + AXLE_M, length_m, actor_left_m(self, self->along_m), to_left_m};
}

static xyz path_at(const actor *self, double along_m)
{
    return roadside_place(self->way, along_m, actor_left_m(self, along_m)).at;
}

void actor_pose(actor *self)
{
    xyz front = path_at(self, self->along_m + AXLE_M), rear = path_at(self, self->along_m - AXLE_M);
    xyz along = xyz_unit(xyz_sub(front, rear));
    self->state.position = xyz_add(xyz_mix(rear, front, 0.5), (xyz){0, 0, body_shape_of(self->model)->centre_height_m});
    self->state.heading_rad = xy_heading(xy_of(along));
    self->state.pitch_rad = asin(along.z);
    self->state.velocity = xyz_scale(along, self->speed_m_s);
}

/* The fastest from which it can come down in comfort to `final_m_s` within `room_m`. */
static double arriving_m_s(double room_m, double final_m_s)
{
    return sqrt(square(final_m_s) + 2 * EASY_BRAKING_M_S2 * fmax(room_m, 0));
}

static double speed_for_road(const lesson *self, const actor *driven, double sight_m)
{
    const journey *way = driven->way;
    double nose_m = driven->along_m + nose_of_m(driven->model), most_m_s = INFINITY;
    for (int step = 0; step * BEND_CHORD_M / 2 < sight_m; step++) {
        double ahead_m = step * BEND_CHORD_M / 2, at_m = driven->along_m + ahead_m;
        xy turn = xy_to_local(journey_pose_at(way, at_m + BEND_CHORD_M).forward,
                              journey_pose_at(way, at_m - BEND_CHORD_M).forward);
        double bend_m_s = sqrt(CORNERING_M_S2 * 2 * BEND_CHORD_M / fmax(fabs(xy_heading(turn)), 1e-6));
        double limit_m_s = driven->keeps_limits ? journey_lane_of(way, journey_leg_at(way, at_m))->limit_m_s : INFINITY;
        most_m_s = fmin(most_m_s, arriving_m_s(ahead_m, fmin(bend_m_s, limit_m_s)));
    }
    const journey_leg *last = MIN(journey_leg_at(way, nose_m + sight_m), &ARRAY_LAST(&way->legs) - 1);
    for (const journey_leg *leg = journey_leg_at(way, nose_m); !driven->runs_red_lights && leg <= last; leg++) {
        const city_lane *next = journey_lane_of(way, leg + 1);
        double room_m = leg->start_m + journey_lane_of(way, leg)->stop_m - nose_m;
        if (lane_is_movement(next) && next->signal_group != CITY_NONE &&
            city_signal_at(self->town, next->signal_group, self->world_t).aspect != SIGNAL_GREEN &&
            room_m > square(driven->speed_m_s) / (2 * AMBER_BRAKING_M_S2))
            most_m_s = fmin(most_m_s, arriving_m_s(room_m - 1, 0));
    }
    return most_m_s;
}

static double speed_behind(const actor *driven, const neighbour *other, double sight_m)
{
    outline body =
        outline_of_body(other->model, xy_of(other->state.position), xy_from_heading(other->state.heading_rad));
    double half_width_m = body_shape_of(driven->model)->width_m / 2 + SIDE_ROOM_M;
    double gap_m = 0;
    while (gap_m < sight_m) {
        xyz nose = path_at(driven, driven->along_m + nose_of_m(driven->model) + gap_m);
        double clear_m = outline_distance(&body, xy_of(nose)) - half_width_m;
        if (clear_m <= 0 && fabs(nose.z - other->state.position.z) < SAME_LEVEL_M) {
            double going_m_s = xy_dot(xy_of(other->state.velocity), xy_from_heading(driven->state.heading_rad));
            return arriving_m_s(gap_m + half_width_m - STANDING_GAP_M - fmax(going_m_s, 0) / 2, fmax(going_m_s, 0));
        }
        gap_m += fmax(clear_m, LOOK_STRIDE_M / 3);
    }
    return INFINITY;
}

static double speed_for_others(lesson *self, const actor *driven, double sight_m)
{
    actors_look_round(self);
    double most_m_s = INFINITY;
    xy forward = xy_from_heading(driven->state.heading_rad);
    for (size_t index = 0; index < self->neighbours.count; index++) {
        const neighbour *other = &self->neighbours.items[index];
        xy apart = xy_of(xyz_sub(other->state.position, driven->state.position));
        if (other->id != driven->id && xy_dot(apart, forward) > nose_of_m(driven->model) &&
            xy_length(apart) < sight_m + body_shape_of(other->model)->length_m)
            most_m_s = fmin(most_m_s, speed_behind(driven, other, sight_m));
    }
    return most_m_s;
}

static uint8_t indicators_of(const actor *self)
{
    double shift_m = actor_left_m(self, self->along_m + INDICATING_M) - actor_left_m(self, self->along_m);
    if (self->wanted_m_s == 0 || self->model == BODY_CYCLIST)
        return 0;
    if (fabs(shift_m) > INDICATED_SIDESTEP_M)
        return indicator_lamp(shift_m);
    const journey_leg *last = journey_leg_at(self->way, self->along_m + INDICATING_M);
    int side = 0;
    for (const journey_leg *leg = journey_leg_at(self->way, self->along_m); side == 0 && leg <= last; leg++)
        side = lane_signal_side(self->way->town, journey_lane_of(self->way, leg));
    return indicator_lamp(side);
}

static double choose_speed(lesson *self, const actor *driven)
{
    double wanted_m_s = driven->wanted_m_s, speed_m_s = driven->speed_m_s;
    if (driven->swing_m_s > 0)
        wanted_m_s +=
            driven->swing_m_s * sin(2 * M_PI * (self->world_t - driven->swing_from_t) / driven->swing_period_s);
    double free_m_s = approach(speed_m_s, fmax(wanted_m_s, 0), driven->rate_m_s2 * WORLD_STEP_S);
    double sight_m = LEAST_SIGHT_M + speed_m_s + square(speed_m_s) / (2 * EASY_BRAKING_M_S2);
    double safe_m_s = arriving_m_s(driven->stop_m - driven->along_m, 0);
    if (fmin(free_m_s, safe_m_s) > 0)
        safe_m_s = fmin(safe_m_s, fmin(speed_for_road(self, driven, sight_m), speed_for_others(self, driven, sight_m)));
    return fmin(free_m_s, fmax(safe_m_s, speed_m_s - HARDEST_BRAKING_M_S2 * WORLD_STEP_S));
}

void actor_drive(lesson *self, actor *driven)
{
    motion_state *state = &driven->state;
    double before_m_s = driven->speed_m_s, before_rad = state->heading_rad;
    driven->speed_m_s = choose_speed(self, driven);
    driven->along_m += (before_m_s + driven->speed_m_s) / 2 * WORLD_STEP_S;
    if (driven->is_spent && driven->along_m >= driven->stop_m) {
        driven->wanted_m_s = 0;
        driven->lamps = 0;
    }
    actor_pose(driven);

    double acceleration_m_s2 = (driven->speed_m_s - before_m_s) / WORLD_STEP_S;
    state->yaw_rate_rad_s = mix(state->yaw_rate_rad_s, angle_wrap(state->heading_rad - before_rad) / WORLD_STEP_S,
                                WORLD_STEP_S / YAW_SMOOTHING_S);
    state->acceleration = xy_to_world((xy){acceleration_m_s2, driven->speed_m_s * state->yaw_rate_rad_s},
                                      xy_from_heading(state->heading_rad));
    bool is_braking = acceleration_m_s2 < -BRAKE_LAMPS_M_S2 || (driven->speed_m_s == 0 && driven->wanted_m_s > 0);
    state->lamps |= (uint8_t)(indicators_of(driven) |
                              (is_braking && !driven->hides_easing && driven->model != BODY_CYCLIST ? LAMP_BRAKE : 0));
}

static bool is_taken(lesson *self, const actor *comer, xyz place)
{
    actors_look_round(self);
    for (size_t index = 0; index < self->neighbours.count; index++) {
        const neighbour *other = &self->neighbours.items[index];
        if (other->id != comer->id && xyz_length(other->state.velocity) < STANDING_M_S &&
            xy_distance(xy_of(other->state.position), xy_of(place)) < PARKING_ROOM_M)
            return true;
    }
    return false;
}

/* Well to one side, or where it was put. */
static bool is_parked(const actor *self)
{
    return self->speed_m_s == 0 && (fabs(actor_left_m(self, self->along_m)) > PARKED_ASIDE_M ||
                                    xy_distance(xy_of(self->state.position), self->home) < PARKED_ASIDE_M);
}

void actor_retire(lesson *self, size_t index, double distance_m)
{
    actor *leaver = index != NO_ACTOR ? actor_at(self, index) : NULL;
    if (leaver == NULL || leaver->is_spent)
        return;
    leaver->is_spent = true;
    if (leaver->gait != GAIT_DRIVING || is_parked(leaver)) {
        leaver->wanted_m_s = leaver->gait == GAIT_DRIVING ? 0 : leaver->wanted_m_s;
        return;
    }
    leaver->lamps &= (uint8_t) ~(LAMP_BRAKE | LAMP_LEFT | LAMP_RIGHT);
    leaver->hides_easing = false;
    int side = kerb_side_of(self->town);
    double to_m = fmin(leaver->along_m + PARKING_SEARCH_M, leaver->way->length_m);
    double stand_m =
        leaver->along_m + fmax(distance_m, PULLING_IN_M + square(leaver->speed_m_s) / (2 * EASY_BRAKING_M_S2));
    while (!isnan(stand_m = site_find_stand(leaver->way, stand_m, to_m, side, PULLING_IN_M))) {
        double left_m = site_stand_left_m(leaver->way, stand_m, side, leaver->model);
        if (!is_taken(self, leaver, roadside_place(leaver->way, stand_m - PULLING_IN_M / 3, left_m).at)) {
            leaver->parking_left_m = left_m;
            break;
        }
        stand_m += PARKING_ROOM_M / 2;
    }
    leaver->stop_m = isnan(stand_m) ? leaver->way->length_m - nose_of_m(leaver->model) : stand_m;
    leaver->wanted_m_s = leaver->model == BODY_CYCLIST ? leaver->wanted_m_s : fmax(leaver->wanted_m_s, RETIRING_M_S);
    leaver->rate_m_s2 = EASY_BRAKING_M_S2;
    leaver->keeps_limits = true;
}
