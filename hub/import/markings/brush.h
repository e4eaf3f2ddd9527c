/* Puts paint on the road along a line. Places are given along the line and to its left. */
#pragma once

#include "city/line.h"
#include "markings/code.h"
#include "site/site.h"

typedef struct brush {
    site *site;
    city_line line;
    double from_m, to_m; /* a line is painted only within these, and a shape only if its place is */
    int level_count;     /* of detail, from the finest */
    bool is_indoors;
    const piece *own; /* if given, paint stops where it runs into the carriageway of one of the site's `nearby` */
} brush;

/* Follows the line. The marks of a broken one are stretched so that a whole number fit. */
void brush_along(const brush *self, line_style style, double left_m, double from_m, double to_m);

void brush_across(const brush *self, line_style style, double along_m, double left_m, double right_m);

/* A straight white stripe. In each end, x is along the line and y to its left. */
void brush_stripe(const brush *self, xy from, xy to, double width_m);

/* A convex white shape, anticlockwise, about a place. With a `direction` of -1 it is turned to face backwards. */
void brush_shape(const brush *self, xy place, int direction, const xy *corners, uint32_t count);
