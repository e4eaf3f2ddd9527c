#include "motion/lookout.h"

#include "city/route.h"
#include "city/signals.h"
#include "motion/outline.h"

#define LEAST_SIGHT_M 30.0
#define SIGHT_S 3.0
#define SIGHT_BRAKING_M_S2 1.5
#define SAME_LEVEL_M 2.5

#define SHORT_OF_LINE_M 0.8
#define LEAST_SHORT_M 0.2
#define AMBER_BRAKING_M_S2 3.2
#define RED_BRAKING_M_S2 6.5
#define GIVING_WAY_BRAKING_M_S2 4.5
#define AT_LINE_M 2.5
#define STANDING_M_S 0.2
#define STOP_SIGN_WAIT_S 1.0

#define MOVING_M_S 0.4
#define ACCEPTED_GAP_S 5.0
#define GATHERING_M_S 2.0    /* what a slow car may gain on its way to the junction */
#define COMING_COSINE 0.75   /* its velocity points at least this nearly at the place */
#define SAME_WAY_COSINE 0.45 /* and along the conflicting movement */
#define ROUND_COSINE 0.4
#define PASSING_M 4.0 /* this near the place, it is on it */
#define SET_BACK_M 6.0
#define JUDGED_FROM_M 45.0

#define SIDE_CLEARANCE_M 0.25
#define CHORD_M 2.5
#define STRIDE_SHARE 0.7
#define LEAST_STRIDE_M 0.1
#define ROOM_STRIDE_M 0.4
#define FORESEEN_STEPS 3
#define FORESEEN_STEP_S 0.8
#define CLEARED_BY_S 0.7
#define CROSSING_COSINE 0.94

#define PASSING_CLEARANCE_M 0.7
#define KERB_CLEARANCE_M 0.2
#define PASSING_M_S 5.0
#define ONCOMING_S 14.0
#define PULLING_IN_M 14.0

#define INDICATING_M 25.0
#define INDICATING_S 2.0
#define LANE_CHANGE_SHOWN_M 45.0
#define MERGING_S 5.0
#define MERGING_GAP_M 3.0
#define MERGED_M 32.0 /* into a change of lane, it is too late to hold back */
#define NEXT_LANE_FROM_M 1.4
#define NEXT_LANE_TO_M 5.0
#define GLANCING_M 8.0

double lookout_nose_m(const vehicle *car)
{
    const body_shape *shape = body_shape_of(car->spec.body);
    return shape->rear_axle_m + shape->nose_m;
}

static double speed_of(const vehicle *car)
{
    return xy_length(xy_of(car->body.velocity));
}

static double sight_m(const vehicle *car)
{
    double speed_m_s = speed_of(car);
    return LEAST_SIGHT_M + speed_m_s * SIGHT_S + square(speed_m_s) / (2 * SIGHT_BRAKING_M_S2);
}

static bool can_stop(const vehicle *car, double room_m, double braking_m_s2)
{
    return square(speed_of(car)) < 2 * braking_m_s2 * room_m;
}

static bool is_in_junction(const course *way, const city_lane *lane)
{
    return lane_is_movement(lane) && way->town->junctions[lane->junction].kind != JUNCTION_JOIN;
}

static signal_aspect aspect_of(const city *town, const city_lane *movement, double world_t)
{
    return movement->signal_group == CITY_NONE ? SIGNAL_GREEN
                                               : city_signal_at(town, movement->signal_group, world_t).aspect;
}

/* Nobody's intentions are known, so anyone who is heading for the place, the way that the movement runs, counts. */
static bool is_coming(const road_user *other, xyz place, xy entering, xy there, double within_s)
{
    xy velocity = xy_of(other->state.velocity);
    xy to_place = xy_sub(xy_of(place), xy_of(other->state.position));
    double speed_m_s = xy_length(velocity);
    double distance_m = xy_length(to_place);
    if (!(speed_m_s > MOVING_M_S && distance_m < within_s * (speed_m_s + GATHERING_M_S)))
        return false;
    bool runs_that_way = fmax(xy_dot(velocity, entering), xy_dot(velocity, there)) > SAME_WAY_COSINE * speed_m_s;
    return runs_that_way && fabs(other->state.position.z - place.z) < SAME_LEVEL_M + distance_m / 10 &&
           (distance_m < PASSING_M || xy_dot(velocity, to_place) > COMING_COSINE * speed_m_s * distance_m);
}

/* On a roundabout, one who is a third of the way round from the place points neither at it nor the same way. */
static bool is_coming_round(const road_user *other, xyz place, xy entering, double within_s)
{
    xy velocity = xy_of(other->state.velocity), to_place = xy_of(xyz_sub(place, other->state.position));
    double speed_m_s = xy_length(velocity), distance_m = xy_length(to_place);
    return speed_m_s > MOVING_M_S && distance_m < fmin(within_s * (speed_m_s + GATHERING_M_S), JUDGED_FROM_M) &&
           fabs(other->state.position.z - place.z) < SAME_LEVEL_M && xy_dot(to_place, entering) > 0 &&
           xy_dot(velocity, to_place) > ROUND_COSINE * speed_m_s * distance_m;
}

static bool is_following(const road_user *other, const vehicle *car)
{
    xy apart = xy_to_local(xy_of(xyz_sub(other->state.position, car->body.position)), car->body.level_forward);
    return fabs(apart.y) < body_shape_of(car->spec.body)->width_m &&
           xy_dot(xy_of(other->state.velocity), car->body.level_forward) > 0;
}

static bool must_give_way(const city *town, const city_lane *movement, double room_m, const vehicle *car,
                          const driver_view *view)
{
    double within_s = ACCEPTED_GAP_S + fmin(room_m / fmax(speed_of(car), GATHERING_M_S), SIGHT_S);
    bool is_roundabout = town->junctions[movement->junction].kind == JUNCTION_ROUNDABOUT;
    for (uint32_t i = 0; i < movement->conflicts.count && view->other_count > 0; i++) {
        const city_conflict *conflict = &town->conflicts[movement->conflicts.first + i];
        const city_lane *rival = &town->lanes[conflict->other];
        if (!conflict->gives_way || aspect_of(town, rival, view->world_t) == SIGNAL_RED)
            continue;
        city_line line = city_line_of(town, rival->line);
        line_pose meeting = line_pose_at(line, (conflict->other_from_m + conflict->other_to_m) / 2);
        xy entering = line_pose_at(line, 0).forward;
        for (size_t k = 0; k < view->other_count; k++)
            if ((is_coming(&view->others[k], meeting.at, entering, meeting.forward, within_s) ||
                 (is_roundabout && is_coming_round(&view->others[k], meeting.at, entering, within_s))) &&
                !is_following(&view->others[k], car))
                return true;
    }
    return false;
}

/* From a line that is set well back, a driver cannot yet judge the gap. */
static bool must_wait_at_mouth(const city *town, const city_lane *movement, double room_m, const vehicle *car,
                               const driver_view *view)
{
    const city_lane *before = &town->lanes[movement->from];
    return before->length_m - before->stop_m > SET_BACK_M && can_stop(car, room_m, GIVING_WAY_BRAKING_M_S2) &&
           must_give_way(town, movement, room_m, car, view);
}

/* The way round a turning place may cross the way in, so it takes one car at a time. */
static bool is_turning_place_taken(const city *town, const city_lane *movement, const driver_view *view)
{
    if (town->junctions[movement->junction].arms.count > 1)
        return false;
    city_line line = city_line_of(town, movement->line);
    for (size_t i = 0; i < view->other_count; i++) {
        const motion_state *other = &view->others[i].state;
        if (xyz_length(xyz_sub(other->position, line.points[0].at)) < movement->length_m &&
            xy_length(xy_of(other->velocity)) > MOVING_M_S &&
            line_nearest(line, xy_of(other->position)).distance_m < movement->width_m / 2)
            return true;
    }
    return false;
}

static bool has_stood_at(lookout *self, const vehicle *car, double line_m, double room_m, double step_s)
{
    if (self->stopped_at_m >= line_m)
        return true;
    if (room_m < AT_LINE_M && speed_of(car) < STANDING_M_S)
        self->stood_s += step_s;
    if (self->stood_s > STOP_SIGN_WAIT_S)
        *self = (lookout){.stopped_at_m = line_m};
    return false;
}

junction_call lookout_junctions(lookout *self, const course *way, const vehicle *car, const driver_view *view,
                                double step_s)
{
    junction_call call = {INFINITY, INFINITY, false};
    double nose_m = way->here_m + lookout_nose_m(car);
    for (size_t number = way->current_leg + 1; number < way->leg_count; number++) {
        const course_leg *approach_leg = course_leg_number(way, number - 1);
        const city_lane *movement = course_lane_of(way, course_leg_number(way, number));
        double line_m = approach_leg->start_m + course_lane_of(way, approach_leg)->stop_m;
        double room_m = line_m - nose_m;
        if (!lane_is_movement(movement))
            continue;
        if (room_m < 0) {
            double to_mouth_m = course_leg_number(way, number)->start_m - nose_m;
            if (!must_wait_at_mouth(way->town, movement, to_mouth_m, car, view))
                continue;
            call.stop_m = to_mouth_m - SHORT_OF_LINE_M;
            break;
        }
        if (room_m > sight_m(car))
            break;
        signal_aspect aspect = aspect_of(way->town, movement, view->world_t);
        call.is_red_light = aspect != SIGNAL_GREEN &&
                            can_stop(car, room_m, aspect == SIGNAL_AMBER ? AMBER_BRAKING_M_S2 : RED_BRAKING_M_S2);
        if (movement->control == CONTROL_GIVE_WAY || movement->turn == TURN_BACK)
            call.slow_m = fmin(call.slow_m, room_m);
        if (call.is_red_light ||
            (movement->control == CONTROL_STOP && !has_stood_at(self, car, line_m, room_m, step_s)) ||
            (room_m < JUDGED_FROM_M && can_stop(car, room_m, GIVING_WAY_BRAKING_M_S2) &&
             (must_give_way(way->town, movement, room_m, car, view) ||
              is_turning_place_taken(way->town, movement, view)))) {
            double firm_stop_m = square(speed_of(car)) / (2 * AMBER_BRAKING_M_S2);
            call.stop_m = clamp(firm_stop_m, room_m - SHORT_OF_LINE_M, room_m - LEAST_SHORT_M);
            break;
        }
    }
    return call;
}

static bool is_near(const road_user *other, const vehicle *car, double reach_m)
{
    xy apart = xy_of(xyz_sub(other->state.position, car->body.position));
    return other->model < BODY_COUNT && xy_dot(apart, apart) < square(reach_m + body_shape_of(other->model)->length_m);
}

/* How far the car can go along its course before it comes too near the outline, or INFINITY. Two discs stand for the
 * car: its nose, which swings wide in a bend, and its rear wheels, which cut in. The search strides on by the
 * clearance, so it takes few steps. */
static double first_meeting(const course *way, const vehicle *car, const outline *thing, double z_m, double most_m)
{
    double radius_m = body_shape_of(car->spec.body)->width_m / 2 + SIDE_CLEARANCE_M;
    double ahead_m = lookout_nose_m(car) - radius_m / 2;
    bool is_alongside = outline_distance(thing, xy_of(course_point_at(way, way->here_m))) < radius_m + SIDE_CLEARANCE_M;
    double gone_m = 0;
    while (gone_m < most_m) {
        xyz before = course_point_at(way, way->here_m + gone_m - CHORD_M / 2);
        xyz after = course_point_at(way, way->here_m + gone_m + CHORD_M / 2);
        xy tail = xy_mix(xy_of(before), xy_of(after), 0.5);
        xy nose = xy_add_scaled(tail, xy_unit(xy_of(xyz_sub(after, before))), ahead_m);
        double apart_m = fmin(outline_distance(thing, nose), is_alongside ? INFINITY : outline_distance(thing, tail));
        double clear_m = fmax(apart_m - radius_m, fabs(after.z - z_m) - SAME_LEVEL_M);
        if (clear_m <= 0)
            return gone_m + radius_m / 2;
        gone_m += fmax(STRIDE_SHARE * clear_m, LEAST_STRIDE_M);
    }
    return INFINITY;
}

/* How far a body goes if it keeps braking and turning as it does now. */
static xy foreseen_travel(const motion_state *state, double after_s)
{
    xy velocity = xy_of(state->velocity);
    xy way = xy_unit(velocity);
    double speed_m_s = xy_length(velocity);
    double braking_m_s2 = fmax(0, -xy_dot(state->acceleration, way));
    double moving_s = braking_m_s2 * after_s > speed_m_s ? speed_m_s / braking_m_s2 : after_s;
    xy chord = xy_to_world(xy_from_heading(state->yaw_rate_rad_s * moving_s / 2), way);
    return xy_scale(chord, (speed_m_s - braking_m_s2 * moving_s / 2) * moving_s);
}

/* Between junctions a car that seems bound to cross is only coming round a bend. */
static bool may_cross_at(const course *way, const road_user *other, double place_m)
{
    return other->model >= BODY_CYCLIST || is_in_junction(way, course_lane_of(way, course_leg_at(way, place_m)));
}

static void consider(obstacle *nearest, const course *way, const vehicle *car, const road_user *other, double after_s)
{
    outline thing = outline_of_user(other);
    xy velocity = xy_of(other->state.velocity);
    if (after_s > 0)
        thing.centre = xy_add(thing.centre, foreseen_travel(&other->state, after_s));
    double most_m = fmin(fmin(sight_m(car), nearest->gap_m), course_reach_m(way) - way->here_m);
    double gap_m = first_meeting(way, car, &thing, other->state.position.z, most_m);
    if (isinf(gap_m))
        return;
    double met_m = way->here_m + lookout_nose_m(car) + gap_m;
    xy forward = xy_unit(xy_of(xyz_sub(course_point_at(way, met_m), course_point_at(way, met_m - 1))));
    obstacle found = {*other, gap_m, xy_dot(velocity, forward), after_s};
    bool is_crossing = fabs(found.speed_m_s) < CROSSING_COSINE * xy_length(velocity);
    bool would_meet = can_stop(car, found.gap_m, RED_BRAKING_M_S2) &&
                      found.gap_m < (speed_of(car) + GATHERING_M_S) * (after_s + SIGHT_S / 2);
    double crossing_m = body_shape_of(other->model)->length_m + 2 * body_shape_of(car->spec.body)->width_m;
    double cleared_s = after_s + crossing_m / fabs(xy_cross(forward, velocity)) + CLEARED_BY_S;
    bool will_have_cleared = is_crossing && gap_m > (speed_of(car) + GATHERING_M_S) * cleared_s;
    if (found.gap_m < nearest->gap_m && !will_have_cleared &&
        (after_s == 0 || (is_crossing && would_meet && may_cross_at(way, other, met_m))))
        *nearest = found;
}

void lookout_ahead(obstacle *nearest, const course *way, const vehicle *car, const driver_view *view, size_t first,
                   size_t stride)
{
    double reach_m = sight_m(car);
    for (size_t i = first; i < view->other_count; i += stride) {
        const road_user *other = &view->others[i];
        if (!is_near(other, car, reach_m))
            continue;
        bool is_foreseen = xy_length(xy_of(other->state.velocity)) > MOVING_M_S && !is_following(other, car);
        for (int step = 0; step <= (is_foreseen ? FORESEEN_STEPS : 0); step++)
            consider(nearest, way, car, other, step * FORESEEN_STEP_S);
    }
}

/* The car's outline, a little widened, after it has gone `gone_m` with the wheel held as it is. */
static outline outline_after(const vehicle *car, double gone_m)
{
    const body_shape *shape = body_shape_of(car->spec.body);
    double turn_rad = gone_m * tan(car->steering.road_wheel_rad) / body_wheelbase_m(car->spec.body);
    xy forward = xy_from_heading(car->body.heading_rad + turn_rad);
    xy tail = xy_add_scaled(xy_of(car->body.position), car->body.level_forward, -shape->rear_axle_m);
    tail = xy_add_scaled(tail, xy_from_heading(car->body.heading_rad + turn_rad / 2), gone_m);
    outline moved = outline_of_body(car->spec.body, xy_add_scaled(tail, forward, shape->rear_axle_m), forward);
    moved.half_m.y += SIDE_CLEARANCE_M;
    return moved;
}

double lookout_room(const vehicle *car, const driver_view *view, double direction, double most_m)
{
    double room_m = most_m;
    for (size_t i = 0; i < view->other_count; i++) {
        const road_user *other = &view->others[i];
        xyz apart = xyz_sub(other->state.position, car->body.position);
        if (!is_near(other, car, most_m + lookout_nose_m(car)) || fabs(apart.z) > SAME_LEVEL_M ||
            direction * xy_dot(xy_of(apart), car->body.level_forward) < 0)
            continue;
        outline thing = outline_of_user(other);
        double gone_m = 0;
        while (gone_m < room_m) {
            outline moved = outline_after(car, direction * (gone_m + ROOM_STRIDE_M));
            if (outlines_overlap(&moved, &thing, &(overlap){0}))
                room_m = gone_m;
            gone_m += fmax(ROOM_STRIDE_M, outline_distance(&thing, moved.centre) - xy_length(moved.half_m));
        }
    }
    return room_m;
}

static bool is_on_carriageway(const course *way, double place_m, xy point, double margin_m)
{
    const city_lane *lane = course_lane_of(way, course_leg_at(way, place_m));
    if (lane_is_movement(lane))
        return false;
    const city_road *road = &way->town->roads[lane->road];
    return line_nearest(city_line_of(way->town, road->line), point).distance_m + margin_m < road->half_width_m;
}

static bool is_swerve_clear(const outline *swerve, const driver_view *view, const road_user *passed)
{
    for (size_t i = 0; i < view->other_count; i++) {
        const road_user *other = &view->others[i];
        if (other->id == passed->id || other->model >= BODY_COUNT)
            continue;
        outline swept = outline_of_user(other);
        double coming_m = xy_length(xy_of(other->state.velocity)) * ONCOMING_S / 2;
        swept.centre = xy_add_scaled(swept.centre, swept.forward, coming_m);
        swept.half_m.x += coming_m;
        if (outlines_overlap(swerve, &swept, &(overlap){0}))
            return false;
    }
    return true;
}

bool lookout_pass(course *way, const vehicle *car, const driver_view *view, const obstacle *standing)
{
    const body_shape *shape = body_shape_of(car->spec.body);
    outline thing = outline_of_user(&standing->user);
    double from_m = way->here_m + lookout_nose_m(car) + standing->gap_m;
    course_pose there = course_pose_at(way, from_m, 0);
    double half_length_m = outline_reach(&thing, there.forward);
    double to_m = from_m + 2 * half_length_m + shape->length_m / 2;
    double offset_m = xy_cross(there.forward, xy_sub(thing.centre, there.at));
    double berth_m = outline_reach(&thing, xy_left(there.forward)) + shape->width_m / 2 + PASSING_CLEARANCE_M;
    double offside = way->town->side == DRIVE_ON_RIGHT ? 1 : -1;

    for (int nearside = 0; nearside <= 1; nearside++) {
        double shift_m = offset_m + (nearside ? -offside : offside) * berth_m;
        xy start = xy_add_scaled(there.at, xy_left(there.forward), shift_m);
        course_pose after = course_pose_at(way, to_m, 0);
        xy end = xy_add_scaled(after.at, xy_left(after.forward), shift_m);
        double margin_m = shape->width_m / 2 + KERB_CLEARANCE_M;
        outline swerve = {xy_mix(start, end, 0.5), there.forward, {half_length_m + PULLING_IN_M, margin_m}, 0};
        outline landing = {
            xy_add_scaled(after.at, after.forward, PULLING_IN_M / 2), after.forward, {PULLING_IN_M / 2, margin_m}, 0};
        if (is_on_carriageway(way, from_m, start, margin_m) && is_on_carriageway(way, to_m, end, margin_m) &&
            is_swerve_clear(&swerve, view, &standing->user) && is_swerve_clear(&landing, view, &standing->user)) {
            course_swerve(way, from_m, to_m, shift_m, PASSING_M_S);
            return true;
        }
    }
    return false;
}

static int side_of_lane_change(const course *way, const course_leg *leg)
{
    if (leg->from_lane == leg->lane || way->here_m > leg->changes_m + LANE_CHANGE_SHOWN_M)
        return 0;
    const city *town = way->town;
    line_pose from = line_pose_at(city_line_of(town, town->lanes[leg->from_lane].line), 0);
    xy across = xy_of(xyz_sub(town->points[course_lane_of(way, leg)->line.first].at, from.at));
    return xy_cross(from.forward, across) > 0 ? 1 : -1;
}

static int side_of_leg(const course *way, const course_leg *leg)
{
    const city_lane *lane = course_lane_of(way, leg);
    if (!lane_is_movement(lane))
        return side_of_lane_change(way, leg);
    return way->here_m > leg->start_m + lane->length_m / 2 ? 0 : lane_signal_side(way->town, lane);
}

int lookout_glance(const course *way)
{
    for (size_t number = way->current_leg; number < way->leg_count; number++) {
        const course_leg *leg = course_leg_number(way, number);
        if (leg->start_m > way->here_m + GLANCING_M)
            break;
        if (leg->changes_m > way->here_m - GLANCING_M && leg->from_lane != leg->lane)
            return side_of_lane_change(way, leg);
    }
    return 0;
}

static bool is_in_next_lane(const vehicle *car, const road_user *other, int side)
{
    xy local = xy_to_local(xy_of(xyz_sub(other->state.position, car->body.position)), car->body.level_forward);
    double speed_m_s = xy_dot(xy_of(other->state.velocity), car->body.level_forward);
    if (other->model > BODY_CYCLIST || side * local.y < NEXT_LANE_FROM_M || side * local.y > NEXT_LANE_TO_M ||
        xy_dot(xy_from_heading(other->state.heading_rad), car->body.level_forward) < CROSSING_COSINE)
        return false;
    double alongside_m = (body_shape_of(other->model)->length_m + body_shape_of(car->spec.body)->length_m) / 2;
    double behind_m = alongside_m + MERGING_S * fmax(0, speed_m_s - speed_of(car)) + fmin(speed_m_s, MERGING_GAP_M);
    return local.x > -behind_m && local.x < alongside_m + MERGING_GAP_M;
}

bool lookout_is_next_lane_taken(const course *way, const vehicle *car, const driver_view *view)
{
    const course_leg *leg = course_leg_at(way, way->here_m + MERGING_S / 2 * speed_of(car));
    if (leg->from_lane == leg->lane || way->here_m > leg->start_m + MERGED_M)
        return false;
    int side = side_of_lane_change(way, leg);
    for (size_t i = 0; i < view->other_count; i++)
        if (is_in_next_lane(car, &view->others[i], side))
            return true;
    return false;
}

int lookout_indicator(const course *way, double speed_m_s)
{
    double until_m = way->here_m + INDICATING_M + INDICATING_S * speed_m_s;
    for (size_t number = way->current_leg; number < way->leg_count; number++) {
        const course_leg *leg = course_leg_number(way, number);
        if (leg->start_m > until_m)
            break;
        int side = side_of_leg(way, leg);
        if (side != 0)
            return side;
    }
    bool is_pulling_in = way->has_end && way->finish_left_m != 0 && way->end_m < until_m + INDICATING_M;
    return is_pulling_in ? (int)copysign(1, way->finish_left_m) : 0;
}
