/* Pedestrians keep to pavements, go round corners, and cross at crossings when they may. Where a real map's pavement
 * runs into a lane, they turn back. */

#include "traffic/state.h"

#include "city/road_parts.h"
#include "city/scenery.h"
#include "city/signals.h"

#define BODY_ROOM_M 0.55
#define LOOK_AHEAD_M 1.2
#define LOOK_PERIOD_S 0.5
#define CROSSING_CHANCE 0.5
#define CROSSING_HALF_WIDTH_M 1.2
#define PATH_STEP_M 0.5
#define LONGEST_CORNER_M 30.0
#define ARRIVED_M 0.25
#define TURNING_RAD_S 4.0
#define HURRY_SHARE 1.25
#define GAP_S 7.0 /* that a pedestrian wants at an unmarked crossing, and of any person's car */

static double pavement_m(const city_road *road, int side)
{
    return side > 0 ? road->left_pavement_m : road->right_pavement_m;
}

/* The two directions keep to different halves of the pavement. */
static xyz pavement_place(const city *town, const walker *self, uint32_t road_index, int side, double along_m)
{
    const city_road *road = &town->roads[road_index];
    line_pose pose = line_pose_at(city_line_of(town, road->line), along_m);
    double out_m = road->half_width_m + pavement_m(road, side) * (self->direction == side ? 0.68 : 0.36);
    return xyz_at(xy_add_scaled(xy_of(pose.at), xy_left(pose.forward), side * out_m), pose.at.z + KERB_HEIGHT_M);
}

static bool is_path_clear(const traffic *all, xyz from, xyz to)
{
    int steps = (int)ceil(xy_distance(xy_of(from), xy_of(to)) / PATH_STEP_M);
    for (int step = 1; step <= steps; step++)
        if (!network_is_clear_of_lanes(&all->roads, xyz_mix(from, to, (double)step / steps), BODY_ROOM_M))
            return false;
    return true;
}

bool walker_place(traffic *all, walker *self, uint32_t road)
{
    const city *town = all->roads.town;
    walker made = {.road = road,
                   .side = random_chance(&all->random, 0.5) ? 1 : -1,
                   .direction = random_chance(&all->random, 0.5) ? 1 : -1,
                   .crossing = CITY_NONE};
    made.along_m = random_between(&all->random, 0, town->roads[road].length_m);
    made.pace_m_s = random_between(&all->random, 1.1, 1.6);
    made.at = made.goal = pavement_place(town, &made, road, made.side, made.along_m);
    if (pavement_m(&town->roads[road], made.side) < 1 || !network_is_clear_of_lanes(&all->roads, made.at, BODY_ROOM_M))
        return false;
    *self = made;
    return true;
}

/* The first of the road's crossings between two places, other than the last that the walker came to. */
static uint32_t crossing_between(const city *town, const walker *self, double from_m, double to_m)
{
    crossing_run run = crossings_of_road(town, &town->roads[self->road]);
    for (uint32_t index = (uint32_t)(run.first - town->crossings); &town->crossings[index] < run.end; index++)
        if (index != self->crossing && town->crossings[index].along_m >= fmin(from_m, to_m) &&
            town->crossings[index].along_m <= fmax(from_m, to_m))
            return index;
    return CITY_NONE;
}

static bool note_crossed(walker *self, uint32_t lane, double along_m)
{
    crossed_lane found = {lane, (float)(along_m - CROSSING_HALF_WIDTH_M), (float)(along_m + CROSSING_HALF_WIDTH_M)};
    for (crossed_lane *known = self->crossed; known < self->crossed + self->crossed_count; known++)
        if (known->lane == lane) {
            *known = (crossed_lane){lane, fminf(known->from_m, found.from_m), fmaxf(known->to_m, found.to_m)};
            return true;
        }
    if (self->crossed_count == MOST_CROSSED_LANES)
        return false;
    self->crossed[self->crossed_count++] = found;
    return true;
}

static bool find_crossed_lanes(const traffic *all, walker *self, xyz to)
{
    self->crossed_count = 0;
    int steps = (int)ceil(xy_distance(xy_of(self->at), xy_of(to)) / PATH_STEP_M);
    for (int step = 1; step <= steps; step++) {
        xyz place = xyz_mix(self->at, to, (double)step / steps);
        grid_search search =
            segment_grid_search(&all->roads.grid, xy_of(place), xy_of(place), WIDEST_REACH_M + BODY_ROOM_M);
        for (uint32_t index; grid_search_next(&search, &index);) {
            const lane_piece *piece = &all->roads.pieces.items[index];
            piece_foot foot = piece_foot_of(piece, xy_of(place));
            if (piece->reach_m > 0 && fabs(piece->z - place.z) < SAME_LEVEL_M &&
                foot.distance_m < piece->reach_m + BODY_ROOM_M && !note_crossed(self, piece->lane, foot.along_m))
                return false;
        }
    }
    return true;
}

static bool decide_to_cross(traffic *all, walker *self)
{
    const city *town = all->roads.town;
    xyz far = pavement_place(town, self, self->road, -self->side, self->along_m);
    if (!random_chance(&all->random, CROSSING_CHANCE) || pavement_m(&town->roads[self->road], -self->side) < 1 ||
        !network_is_clear_of_lanes(&all->roads, far, BODY_ROOM_M) || !find_crossed_lanes(all, self, far))
        return false;
    self->task = WAITING_TO_CROSS;
    self->goal = far;
    return true;
}

static bool lane_is_safe_to_cross(const traffic *all, const crossed_lane *crossed, bool has_priority)
{
    for (uint32_t id = all->lanes[crossed->lane].first; id != CITY_NONE; id = leg_of(all, id)->behind) {
        const traffic_vehicle *comer = owner_of(all, id);
        double front_m = front_on_lane_m(all, id);
        double needed_m =
            has_priority
                ? comer->speed_m_s + stopping_distance_m(comer->speed_m_s, COMFORTABLE_BRAKING_M_S2)
                : GAP_S * comer->speed_m_s + stopping_distance_m(comer->speed_m_s, 2 * COMFORTABLE_BRAKING_M_S2);
        if (front_m - comer->length_m < crossed->to_m &&
            (front_m + needed_m > crossed->from_m || comer->overtaking.is_on || is_changing_lane(comer)))
            return false;
    }
    const obstacle *met = obstacle_after(all, crossed->lane, crossed->from_m, 0);
    return met == NULL || met->from_m > crossed->to_m || met->from_m == crossed->from_m;
}

static bool may_cross(const traffic *all, const walker *self, const traffic_outsider *outsiders, size_t outsider_count)
{
    const city_crossing *crossing = &all->roads.town->crossings[self->crossing];
    if (crossing->signal_group != CITY_NONE &&
        city_signal_at(all->roads.town, crossing->signal_group, all->world_t).aspect != SIGNAL_GREEN)
        return false;
    for (uint32_t index = 0; index < self->crossed_count; index++)
        if (!lane_is_safe_to_cross(all, &self->crossed[index], crossing->kind != CROSSING_UNMARKED))
            return false;
    xy middle = xy_mix(xy_of(self->at), xy_of(self->goal), 0.5);
    for (size_t index = 0; index < outsider_count; index++) {
        const motion_state *state = &outsiders[index].state;
        xy towards = xy_sub(middle, xy_of(state->position));
        if (xy_length(towards) < GAP_S * xy_dot(xy_of(state->velocity), xy_unit(towards)))
            return false;
    }
    return true;
}

/* On to the pavement of the next arm of the junction, on the same corner. */
static bool round_corner(traffic *all, walker *self)
{
    const city *town = all->roads.town;
    const city_road *road = &town->roads[self->road];
    city_span arms = town->junctions[self->direction > 0 ? road->to_junction : road->from_junction].arms;
    for (uint32_t index = 0; index < arms.count; index++) {
        const city_arm *arm = &town->arms[arms.first + index];
        if (arm->road != self->road || (arm->is_road_end != 0) != (self->direction > 0))
            continue;
        int hand = self->side * self->direction;
        const city_arm *next = &town->arms[arms.first + (index + (hand > 0 ? arms.count - 1 : 1)) % arms.count];
        walker turned = *self;
        turned.road = next->road;
        turned.direction = next->is_road_end ? -1 : 1;
        turned.side = hand * turned.direction;
        turned.along_m = next->is_road_end ? town->roads[next->road].length_m : 0;
        turned.goal = pavement_place(town, &turned, turned.road, turned.side, turned.along_m);
        if (pavement_m(&town->roads[turned.road], turned.side) < 1 ||
            xy_distance(xy_of(self->at), xy_of(turned.goal)) > LONGEST_CORNER_M ||
            !is_path_clear(all, self->at, turned.goal))
            return false;
        *self = turned;
        return true;
    }
    return false;
}

/* Sets the next goal along the pavement, or finds something else to do. */
static void choose_next_stretch(traffic *all, walker *self)
{
    const city *town = all->roads.town;
    double next_m = clamp(self->along_m + self->direction * LOOK_AHEAD_M * 2, 0, town->roads[self->road].length_m);
    uint32_t crossing = crossing_between(town, self, self->along_m, next_m);
    if (crossing != CITY_NONE && town->crossings[crossing].along_m == self->along_m) {
        self->crossing = crossing;
        if (decide_to_cross(all, self))
            return;
    } else if (crossing != CITY_NONE) {
        next_m = town->crossings[crossing].along_m;
    }
    xyz goal = pavement_place(town, self, self->road, self->side, next_m);
    if (next_m != self->along_m && is_path_clear(all, self->at, goal)) {
        self->along_m = next_m;
        self->goal = goal;
    } else if (next_m != self->along_m || !round_corner(all, self)) {
        self->direction = -self->direction;
        self->crossing = CITY_NONE;
        self->next_look_t = all->world_t + 2 * LOOK_PERIOD_S;
    }
}

void walker_step(traffic *all, walker *self, const traffic_outsider *outsiders, size_t outsider_count)
{
    self->velocity = (xy){0};
    if (all->world_t < self->next_look_t)
        return;
    if (self->task == WAITING_TO_CROSS) {
        if (may_cross(all, self, outsiders, outsider_count))
            self->task = CROSSING;
        else
            self->next_look_t = all->world_t + LOOK_PERIOD_S;
        return;
    }
    double speed_m_s = self->pace_m_s * (self->task == CROSSING ? HURRY_SHARE : 1),
           rest_m = xy_distance(xy_of(self->at), xy_of(self->goal));
    if (rest_m > 0) {
        xy direction = xy_unit(xy_sub(xy_of(self->goal), xy_of(self->at)));
        self->velocity = xy_scale(direction, speed_m_s);
        self->heading_rad +=
            approach(0, angle_wrap(xy_heading(direction) - self->heading_rad), TURNING_RAD_S * all->step_s);
        self->at = xyz_mix(self->at, self->goal, fmin(1, speed_m_s * all->step_s / rest_m));
    }
    if (rest_m - speed_m_s * all->step_s > ARRIVED_M * (self->task == WALKING))
        return;
    if (self->task == CROSSING)
        self->side = -self->side;
    self->task = WALKING;
    choose_next_stretch(all, self);
}

void walker_hold_crossing(traffic *all, const walker *self)
{
    for (uint32_t index = 0; self->task == CROSSING && index < self->crossed_count; index++)
        obstacles_add(all, (obstacle){.lane = self->crossed[index].lane,
                                      .from_m = self->crossed[index].from_m,
                                      .to_m = self->crossed[index].to_m});
}

traffic_user walker_as_user(const traffic *all, const walker *self)
{
    xyz centre = {self->at.x, self->at.y,
                  self->at.z + body_shape_of(BODY_PEDESTRIAN)->centre_height_m -
                      (self->task == CROSSING ? KERB_HEIGHT_M : 0)};
    return (traffic_user){.serial = self->serial,
                          .model = BODY_PEDESTRIAN,
                          .colour = self->colour,
                          .lane = CITY_NONE,
                          .state = {.t = all->world_t,
                                    .position = centre,
                                    .velocity = xyz_at(self->velocity, 0),
                                    .heading_rad = angle_wrap(self->heading_rad)}};
}
