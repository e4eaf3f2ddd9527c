/* Rectangles in plan, and how two of them overlap. A wall is a rectangle with no width. */
#pragma once

#include "motion/road_user.h"

#include <stdbool.h>

typedef struct outline {
    xy centre;
    xy forward;             /* a unit vector */
    xy half_m;              /* along and across */
    double corner_radius_m; /* added all round, so a circle has only this */
} outline;

typedef struct overlap {
    xy point;
    xy normal; /* the shortest way to move the first clear of the second */
    double depth_m;
} overlap;

outline outline_of_body(body_model model, xy centre_of_gravity, xy forward);

outline outline_of_user(const road_user *user);

/* How far the outline reaches from its centre in a direction. */
double outline_reach(const outline *self, xy direction);

/* From the outline to a point; 0 or less inside it. */
double outline_distance(const outline *self, xy point);

bool outlines_overlap(const outline *first, const outline *second, overlap *found);
