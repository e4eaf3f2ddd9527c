/* The line that the driver model means to follow: a moving window of points one metre apart, laid along lanes, each
 * with the speed that the bends and limits ahead of it allow. A place on it is its distance from where it began. */
#pragma once

#include "base/random.h"
#include "city/line.h"

enum {
    COURSE_POINTS = 512,
    COURSE_LEGS = 128
};

typedef struct course_point {
    xyz at;
    double speed_m_s;
} course_point;

typedef struct course_leg {
    uint32_t lane;      /* the one that it ends in */
    uint32_t from_lane; /* the one that it starts in: another where it changes lanes */
    size_t route_index;
    double start_m;
    double changes_m; /* where a change of lane begins: at the start, unless the car set out further on */
} course_leg;

/* How briskly this driver goes. */
typedef struct course_pace {
    double limit_share, top_speed_m_s, cornering_m_s2, braking_m_s2;
} course_pace;

typedef struct course {
    const city *town;
    random_source random;
    course_pace pace;
    const uint32_t *route; /* NULL while roaming */
    size_t route_count;
    double finish_along_m, finish_left_m; /* see driver_finish_at; zero for the stop line of the route's last lane */

    course_point points[COURSE_POINTS];
    course_leg legs[COURSE_LEGS];
    size_t point_count, judged_count; /* so far; those that are not yet judged have only their limit for a speed */
    size_t leg_count, current_leg;
    bool has_end;
    double end_m;
    double here_m; /* of the car's rear axle */
} course;

/* The line with its kinks rounded off, as a driver at that speed rounds them. */
typedef struct course_pose {
    xy at, forward;
    double curvature_per_m;
} course_pose;

/* Starts afresh, `along_m` into a lane, which is the one at `route_index` if there is a route. */
void course_begin(course *self, uint32_t lane, size_t route_index, double along_m, double speed_m_s);

/* Moves `here_m` to where the course passes `rear_axle`, and lays a little more of it. */
void course_advance(course *self, xy rear_axle, double speed_m_s);

xyz course_point_at(const course *self, double place_m);
course_pose course_pose_at(const course *self, double place_m, double speed_m_s);
double course_speed_at(const course *self, double place_m);

/* Moves the line to the left by `shift_m` between two places, easing in before them and out after them. */
void course_swerve(course *self, double from_m, double to_m, double shift_m, double speed_m_s);

const course_leg *course_leg_at(const course *self, double place_m);

static inline const course_leg *course_leg_number(const course *self, size_t number)
{
    return &self->legs[number % COURSE_LEGS];
}

static inline const city_lane *course_lane_of(const course *self, const course_leg *leg)
{
    return &self->town->lanes[leg->lane];
}

/* The furthest place that has been laid. */
static inline double course_reach_m(const course *self)
{
    return (double)self->point_count - 1;
}

/* A lane to roam on to, where possible one that a car can take and come back from. CITY_NONE at a dead end. */
uint32_t course_roam_from(const city *town, uint32_t lane, random_source *random);
