#include "motion/course.h"

#include "base/array.h"
#include "city/route.h"

/* The line is averaged over this far each way. That also pulls it inwards in a bend, by about as much as the rear axle
 * runs inside the middle of the car. */
#define LEAST_ROUNDING_M 2.0
#define ROUNDING_S 0.48
#define MOST_ROUNDING_M 27
#define ROUNDING_SAMPLES 6

#define BEHIND_M 32 /* what is kept of the way already driven */
#define LEAST_AHEAD_M 110.0
#define POINTS_A_CALL 2
#define CRAWL_M_S 1.0
#define STEERING_RATE_PER_M_S 0.14 /* of the curvature: what the hands can do in comfort */
#define HUMP_M 4.0
#define HEAVING_M_S2 2.5
#define QUICK_STEERING_PER_M_S 0.17
#define WINDING_M 3.0
#define WINDING_BELOW_M_S 3.0 /* faster than this, the line is rounded over more than WINDING_M */
#define LANE_CHANGE_M 70.0
#define PULLING_OUT_M_S 1.6
#define SWERVE_IN_M 7.0
#define SWERVE_OUT_M 12.0
#define MOST_ADVANCE_M 1.0
#define PULLING_IN_M 13.0
#define PULLED_IN_M 8.0 /* before the finish: the car's length, and room to straighten */
#define PULLING_IN_M_S 2.5
#define ROAMING_DRAWS 8

static course_point *point_number(course *self, size_t number)
{
    return &self->points[number % COURSE_POINTS];
}

/* The point before a place, and how far the place is towards the next. */
static size_t point_before(const course *self, double place_m, double *share)
{
    double held_m = clamp(place_m, 0, course_reach_m(self) - 1);
    size_t number = (size_t)held_m;
    *share = place_m - (double)number;
    return number;
}

xyz course_point_at(const course *self, double place_m)
{
    double share = 0;
    size_t number = point_before(self, place_m, &share);
    return xyz_mix(self->points[number % COURSE_POINTS].at, self->points[(number + 1) % COURSE_POINTS].at, share);
}

double course_speed_at(const course *self, double place_m)
{
    double share = 0;
    size_t number = point_before(self, place_m, &share);
    return mix(self->points[number % COURSE_POINTS].speed_m_s, self->points[(number + 1) % COURSE_POINTS].speed_m_s,
               clamp(share, 0, 1));
}

static xy plan_at(const course *self, double place_m)
{
    return xy_of(course_point_at(self, place_m));
}

static double curvature_over(const course *self, double place_m, double rounding_m)
{
    xy here = plan_at(self, place_m);
    xy before = xy_sub(here, plan_at(self, place_m - rounding_m));
    xy after = xy_sub(plan_at(self, place_m + rounding_m), here);
    double lengths = xy_length(before) * xy_length(after) * xy_length(xy_add(before, after));
    return lengths > 0 ? 2 * xy_cross(before, after) / lengths : 0;
}

course_pose course_pose_at(const course *self, double place_m, double speed_m_s)
{
    double rounding_m = fmin(LEAST_ROUNDING_M + ROUNDING_S * fabs(speed_m_s), MOST_ROUNDING_M);
    course_pose pose = {.curvature_per_m = curvature_over(self, place_m, rounding_m)};
    for (int i = 0; i < ROUNDING_SAMPLES; i++) {
        double share = (i + 0.5) / ROUNDING_SAMPLES;
        xy ahead = plan_at(self, place_m + share * rounding_m);
        xy behind = plan_at(self, place_m - share * rounding_m);
        pose.at = xy_add_scaled(pose.at, xy_add(ahead, behind), (1 - share) / ROUNDING_SAMPLES);
        pose.forward = xy_add(pose.forward, xy_sub(ahead, behind));
    }
    pose.forward = xy_unit(pose.forward);
    return pose;
}

uint32_t course_roam_from(const city *town, uint32_t lane, random_source *random)
{
    uint32_t best = CITY_NONE;
    for (int i = 0; i < ROAMING_DRAWS; i++) {
        uint32_t next = city_random_successor(town, lane, random);
        if (next == CITY_NONE || town->lanes[next].flags & LANE_CORE)
            return next;
        if (best == CITY_NONE || town->lanes[best].flags & LANE_TIGHT)
            best = next;
    }
    return best;
}

static bool is_beside(const city *town, uint32_t lane, uint32_t other)
{
    return town->lanes[lane].left == other || town->lanes[lane].right == other;
}

static void add_leg(course *self, uint32_t lane, size_t route_index, double start_m)
{
    course_leg leg = {lane, lane, route_index, start_m, fmax(start_m, BEHIND_M)};
    while (self->route && leg.route_index + 1 < self->route_count &&
           is_beside(self->town, leg.lane, self->route[leg.route_index + 1]))
        leg.lane = self->route[++leg.route_index];
    self->legs[self->leg_count++ % COURSE_LEGS] = leg;
}

static double end_of_leg(const course *self, const course_leg *leg)
{
    return leg->start_m + course_lane_of(self, leg)->length_m;
}

/* From a place on the route's last leg to the finish. Infinite anywhere else. */
static double to_finish_m(const course *self, const course_leg *leg, double place_m)
{
    bool is_last = self->route && leg->route_index + 1 == self->route_count && self->finish_along_m > 0;
    return is_last ? leg->start_m + self->finish_along_m - place_m : INFINITY;
}

/* A course that ends on a road ends at its stop line. */
static double last_place_of(const course *self, const course_leg *leg)
{
    const city_lane *lane = course_lane_of(self, leg);
    if (isfinite(to_finish_m(self, leg, 0)))
        return to_finish_m(self, leg, 0);
    return leg->start_m + (lane_is_movement(lane) ? lane->length_m : lane->stop_m);
}

static uint32_t lane_after(course *self, const course_leg *leg)
{
    if (!self->route)
        return course_roam_from(self->town, leg->lane, &self->random);
    return leg->route_index + 1 < self->route_count ? self->route[leg->route_index + 1] : CITY_NONE;
}

/* Before a lane's start and after its end, the line runs straight on. */
static xyz place_on_lane(const city *town, uint32_t lane, double along_m)
{
    city_line line = city_line_of(town, town->lanes[lane].line);
    line_pose pose = line_pose_at(line, along_m);
    double beyond_m = along_m - clamp(along_m, 0, line_length_m(line));
    return xyz_at(xy_add_scaled(xy_of(pose.at), pose.forward, beyond_m), pose.at.z);
}

static xyz place_on_leg(const course *self, const course_leg *leg, double place_m)
{
    double along_m = place_m - leg->start_m;
    xyz place = place_on_lane(self->town, leg->lane, along_m);
    if (leg->from_lane == leg->lane)
        return place;
    double length_m = course_lane_of(self, leg)->length_m;
    xyz left_behind =
        place_on_lane(self->town, leg->from_lane, along_m / length_m * self->town->lanes[leg->from_lane].length_m);
    return xyz_mix(
        left_behind, place,
        smoothstep((place_m - leg->changes_m) / clamp(end_of_leg(self, leg) - leg->changes_m, 1, LANE_CHANGE_M)));
}

static bool lay_point(course *self)
{
    double place_m = (double)self->point_count;
    const course_leg *leg = course_leg_number(self, self->leg_count - 1);
    while (!self->has_end && (place_m > end_of_leg(self, leg) || to_finish_m(self, leg, place_m) < 0)) {
        if (self->leg_count - self->current_leg >= COURSE_LEGS - 1)
            return false;
        uint32_t next = lane_after(self, leg);
        self->has_end = next == CITY_NONE;
        if (self->has_end)
            self->end_m = last_place_of(self, leg);
        else
            add_leg(self, next, leg->route_index + 1, end_of_leg(self, leg));
        leg = course_leg_number(self, self->leg_count - 1);
    }
    double limit_m_s = fmin(course_lane_of(self, leg)->limit_m_s * self->pace.limit_share, self->pace.top_speed_m_s);
    xyz place = place_on_leg(self, leg, place_m);
    double pulled_in = smoothstep(1 - (to_finish_m(self, leg, place_m) - PULLED_IN_M) / PULLING_IN_M);
    if (pulled_in > 0 && self->finish_left_m != 0) {
        xy forward = xy_unit(xy_of(xyz_sub(place_on_leg(self, leg, place_m + 1), place)));
        place = xyz_at(xy_add_scaled(xy_of(place), xy_left(forward), self->finish_left_m * pulled_in), place.z);
        limit_m_s = fmin(limit_m_s, PULLING_IN_M_S);
    }
    *point_number(self, self->point_count++) = (course_point){place, limit_m_s};
    return true;
}

/* A faster driver rounds a kink off over a longer way, so each length of rounding is tried with its own speeds. */
static double bend_speed(const course *self, double place_m, double limit_m_s)
{
    static const double roundings_m[] = {3, 4, 6, 9, 13, 19, MOST_ROUNDING_M};
    const size_t count = COUNT_OF(roundings_m);
    double speed_m_s = CRAWL_M_S;
    for (size_t i = 0; i < count && speed_m_s < limit_m_s; i++) {
        double curvature = fmax(fabs(curvature_over(self, place_m, roundings_m[i])), 1e-6);
        double by_grip_m_s = sqrt(self->pace.cornering_m_s2 / curvature);
        double by_hands_m_s = STEERING_RATE_PER_M_S * roundings_m[i] / curvature;
        double allowed_m_s = fmin(by_grip_m_s, by_hands_m_s);
        double next_m_s =
            i + 1 < count ? ((roundings_m[i] + roundings_m[i + 1]) / 2 - LEAST_ROUNDING_M) / ROUNDING_S : INFINITY;
        if (allowed_m_s < next_m_s)
            return fmin(limit_m_s, fmax(speed_m_s, allowed_m_s));
        speed_m_s = next_m_s;
    }
    return limit_m_s;
}

/* Where one tight bend runs into another, the hands need time to go from lock to lock. */
static double winding_speed(const course *self, double place_m)
{
    double change = curvature_over(self, place_m + 1, WINDING_M) - curvature_over(self, place_m - 1, WINDING_M);
    double speed_m_s = 2 * QUICK_STEERING_PER_M_S / fmax(fabs(change), 1e-6);
    return speed_m_s > WINDING_BELOW_M_S ? INFINITY : fmax(CRAWL_M_S, speed_m_s);
}

/* Over a crest or through a dip. */
static double hump_speed(const course *self, double place_m)
{
    double sag_m = course_point_at(self, place_m - HUMP_M).z + course_point_at(self, place_m + HUMP_M).z -
                   2 * course_point_at(self, place_m).z;
    return fmax(CRAWL_M_S, HUMP_M * sqrt(HEAVING_M_S2 / fmax(fabs(sag_m), 1e-6)));
}

/* Lowers a point's speed, and those before it so that the car can slow down in time. */
static void slow_down_for(course *self, size_t number, double speed_m_s)
{
    point_number(self, number)->speed_m_s = fmin(point_number(self, number)->speed_m_s, speed_m_s);
    while (number > (size_t)self->here_m) {
        speed_m_s = sqrt(square(speed_m_s) + 2 * self->pace.braking_m_s2);
        course_point *before = point_number(self, --number);
        if (before->speed_m_s <= speed_m_s)
            return;
        before->speed_m_s = speed_m_s;
    }
}

static void extend(course *self, double speed_m_s, int most_points)
{
    double ahead_m =
        fmin(LEAST_AHEAD_M + square(speed_m_s) / (2 * self->pace.braking_m_s2), COURSE_POINTS - 2 * BEHIND_M);
    for (int i = 0; i < most_points && course_reach_m(self) < self->here_m + ahead_m && lay_point(self); i++) {
        if (self->judged_count + MOST_ROUNDING_M + 1 >= self->point_count)
            continue;
        size_t number = self->judged_count++;
        double limit_m_s = fmin(point_number(self, number)->speed_m_s,
                                fmin(hump_speed(self, (double)number), winding_speed(self, (double)number)));
        slow_down_for(self, number, bend_speed(self, (double)number, limit_m_s));
    }
}

void course_begin(course *self, uint32_t lane, size_t route_index, double along_m, double speed_m_s)
{
    self->point_count = 0;
    self->leg_count = 0;
    self->current_leg = 0;
    self->has_end = false;
    self->judged_count = BEHIND_M;
    self->here_m = BEHIND_M;
    add_leg(self, lane, route_index, BEHIND_M - along_m);
    extend(self, speed_m_s, COURSE_POINTS);
}

void course_advance(course *self, xy rear_axle, double speed_m_s)
{
    course_pose pose = course_pose_at(self, self->here_m, speed_m_s);
    double moved_m = clamp(xy_dot(xy_sub(rear_axle, pose.at), pose.forward), -MOST_ADVANCE_M, MOST_ADVANCE_M);
    double oldest_m = fmax(0, course_reach_m(self) - (COURSE_POINTS - BEHIND_M));
    self->here_m = clamp(self->here_m + moved_m, oldest_m, course_reach_m(self));
    while (self->current_leg + 1 < self->leg_count &&
           course_leg_number(self, self->current_leg + 1)->start_m < self->here_m)
        self->current_leg++;
    extend(self, speed_m_s, POINTS_A_CALL);
}

void course_swerve(course *self, double from_m, double to_m, double shift_m, double speed_m_s)
{
    size_t first = (size_t)fmax(1, from_m - SWERVE_IN_M);
    size_t last = (size_t)fmin(course_reach_m(self) - 1, to_m + SWERVE_OUT_M);
    xy before = xy_of(point_number(self, first - 1)->at);
    for (size_t number = first; number <= last; number++) {
        course_point *point = point_number(self, number);
        xy left = xy_left(xy_unit(xy_sub(xy_of(point_number(self, number + 1)->at), before)));
        double place_m = (double)number;
        double share =
            smoothstep(1 + (place_m - from_m) / SWERVE_IN_M) * smoothstep(1 + (to_m - place_m) / SWERVE_OUT_M);
        before = xy_of(point->at);
        point->at = xyz_at(xy_add_scaled(before, left, shift_m * share), point->at.z);
        point->speed_m_s = fmin(point->speed_m_s, place_m < from_m ? PULLING_OUT_M_S : speed_m_s);
    }
}

const course_leg *course_leg_at(const course *self, double place_m)
{
    size_t number = self->current_leg;
    while (number + 1 < self->leg_count && course_leg_number(self, number + 1)->start_m < place_m)
        number++;
    return course_leg_number(self, number);
}
