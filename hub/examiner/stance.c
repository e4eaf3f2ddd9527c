#include "examiner/stance.h"

#define SAME_WAY_COSINE 0.5
#define BESIDE_LANES 1.5 /* in lane widths from its centre */
#define SAME_LEVEL_M 2.5
#define STEEPEST_GRADE 0.15
#define PAST_END_M 0.5

enum {
    MOST_LANES_AHEAD = 8
};

stance stance_of(const city *town, const drive_sample *sample, body_model model)
{
    xy forward = xy_from_heading(sample->motion.heading_rad);
    stance found = {.forward = forward, .speed_m_s = xy_dot(xy_of(sample->motion.velocity), forward)};
    if (town == NULL || sample->lane >= town->lane_count)
        return found;
    const city_lane *lane = &town->lanes[sample->lane];
    line_pose pose = line_pose_at(city_line_of(town, lane->line), sample->lane_along_m);
    if (xy_dot(pose.forward, forward) < SAME_WAY_COSINE ||
        xy_distance(xy_of(pose.at), xy_of(sample->motion.position)) > BESIDE_LANES * lane->width_m)
        return found;

    /* In a bend the lane has turned too by the front axle, so the axle is set against the lane beside it. */
    const body_shape *shape = body_shape_of(model);
    line_pose by_axle = line_pose_at(city_line_of(town, lane->line), sample->lane_along_m + shape->front_axle_m);
    xy axle = xy_add_scaled(xy_of(sample->motion.position), forward, shape->front_axle_m);
    double axle_offset_m = xy_cross(by_axle.forward, xy_sub(axle, xy_of(by_axle.at)));
    found.lane = lane;
    found.road = lane_is_movement(lane) ? NULL : &town->roads[lane->road];
    found.along_m = sample->lane_along_m;
    found.offset_m = sample->lane_offset_m;
    found.margin_m = (lane->width_m - shape->width_m) / 2 - fabs(axle_offset_m);
    found.side = axle_offset_m >= 0 ? 1 : -1;
    found.sideways_m_s = xy_cross(pose.forward, xy_of(sample->motion.velocity));
    return found;
}

static const city_lane *lane_after(const city *town, const city_lane *lane, uint8_t lamps)
{
    lane_turn meant = lamps & LAMP_LEFT ? TURN_LEFT : (lamps & LAMP_RIGHT ? TURN_RIGHT : TURN_STRAIGHT);
    const city_lane *chosen = lane->next.count == 1 ? &town->lanes[lane->next.first] : NULL;
    for (uint32_t i = 0; i < lane->next.count; i++) {
        const city_lane *next = &town->lanes[lane->next.first + i];
        if (next->turn == meant)
            return next;
        if (next->turn == TURN_STRAIGHT)
            chosen = next;
    }
    return chosen;
}

/* The other's centre, as metres along the path and to the left of it. False when the path does not lead there. */
static bool place_on_path(const stance *self, const city *town, uint8_t lamps, const motion_state *other, xy *place,
                          xy *way)
{
    double start_m = -self->along_m;
    const city_lane *lane = self->lane;
    for (int count = 0; lane != NULL && start_m < LEADER_REACH_M && count < MOST_LANES_AHEAD; count++) {
        line_foot foot = line_nearest(city_line_of(town, lane->line), xy_of(other->position));
        if (foot.distance_m < lane->width_m && foot.distance_m < fabs(foot.offset_m) + PAST_END_M) {
            *place = (xy){start_m + foot.along_m, foot.offset_m - self->offset_m};
            *way = foot.pose.forward;
            return true;
        }
        start_m += lane->length_m;
        lane = lane_after(town, lane, lamps);
    }
    return false;
}

leader stance_leader(const stance *self, const city *town, const drive_sample *sample, body_model model,
                     road_users others)
{
    const body_shape *own = body_shape_of(model);
    leader nearest = {.gap_m = LEADER_REACH_M};
    for (size_t i = 0; i < others.count; i++) {
        const road_user *other = &others.items[i];
        xyz apart = xyz_sub(other->state.position, sample->motion.position);
        xy place = xy_to_local(xy_of(apart), self->forward), way = self->forward;
        if (other->model > BODY_CYCLIST || place.x <= 0 || fabs(apart.z) > SAME_LEVEL_M + STEEPEST_GRADE * place.x)
            continue;
        const body_shape *shape = body_shape_of(other->model);
        double bumpers_m = own->nose_m + shape->length_m - shape->nose_m;
        if (xy_dot(place, place) > square(nearest.gap_m + bumpers_m) ||
            (self->lane != NULL && !place_on_path(self, town, sample->motion.lamps, &other->state, &place, &way)))
            continue;
        double gap_m = place.x - bumpers_m;
        if (gap_m > 0 && gap_m < nearest.gap_m && fabs(place.y) < (own->width_m + shape->width_m) / 2 &&
            xy_dot(xy_from_heading(other->state.heading_rad), way) > SAME_WAY_COSINE)
            nearest = (leader){other, gap_m, self->speed_m_s - xy_dot(xy_of(other->state.velocity), way)};
    }
    return nearest;
}
