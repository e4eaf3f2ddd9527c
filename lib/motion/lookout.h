/* What the driver model sees ahead along its course: lines that it must stop at, and things in its way. */
#pragma once

#include "motion/course.h"
#include "motion/driver.h"

/* The nearest thing in the way. */
typedef struct obstacle {
    road_user user;
    double gap_m;      /* from the nose; INFINITY when there is nothing */
    double speed_m_s;  /* along the course */
    double foreseen_s; /* it is not there yet, and may be after this long; else 0 */
} obstacle;

typedef struct junction_call {
    double stop_m;     /* from the nose to where the car must wait; INFINITY when it may go on */
    double slow_m;     /* likewise to a line that it must come up to slowly */
    bool is_red_light; /* the wait is for a signal */
} junction_call;

typedef struct lookout {
    double stopped_at_m; /* the place of the last stop line at which the car has stood */
    double stood_s;
} lookout;

junction_call lookout_junctions(lookout *self, const course *way, const vehicle *car, const driver_view *view,
                                double step_s);

/* Looks at every `stride`th of the others from `first` on, and keeps the nearest in `nearest`. */
void lookout_ahead(obstacle *nearest, const course *way, const vehicle *car, const driver_view *view, size_t first,
                   size_t stride);

/* How far the car can go forwards (`direction` 1) or backwards (-1) with the wheel held as it is, up to `most_m`. */
double lookout_room(const vehicle *car, const driver_view *view, double direction, double most_m);

/* Bends the course round a standing obstacle. False when the road is too narrow for that, or not clear. */
bool lookout_pass(course *way, const vehicle *car, const driver_view *view, const obstacle *standing);

/* Whether the lane that it is about to move into has somebody alongside, or coming up too fast to pull out before. */
bool lookout_is_next_lane_taken(const course *way, const vehicle *car, const driver_view *view);

/* 1 for left, -1 for right, or 0. */
int lookout_indicator(const course *way, double speed_m_s);

/* The shoulder to look over, likewise, as a change of lane begins. */
int lookout_glance(const course *way);

/* From the rear axle to the nose. */
double lookout_nose_m(const vehicle *car);
