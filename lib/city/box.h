/* Rectangles in plan, square to the axes. */
#pragma once

#include "base/geometry.h"

#include <stdbool.h>

typedef struct plan_box {
    xy low, high;
} plan_box;

#define EMPTY_BOX ((plan_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline plan_box box_with(plan_box box, xy point)
{
    return (plan_box){{lesser(box.low.x, point.x), lesser(box.low.y, point.y)},
                      {greater(box.high.x, point.x), greater(box.high.y, point.y)}};
}

static inline plan_box box_grown(plan_box box, double margin_m)
{
    return (plan_box){{box.low.x - margin_m, box.low.y - margin_m}, {box.high.x + margin_m, box.high.y + margin_m}};
}

static inline plan_box box_around(xy point, double radius_m)
{
    return box_grown((plan_box){point, point}, radius_m);
}

static inline plan_box box_between(xy a, xy b)
{
    return box_with((plan_box){a, a}, b);
}

static inline xy box_middle(plan_box box)
{
    return xy_mix(box.low, box.high, 0.5);
}

/* One branch, since a processor would guess each of four wrongly. */
static inline bool boxes_meet(plan_box a, plan_box b)
{
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y);
}

static inline bool box_holds(plan_box box, xy point)
{
    return boxes_meet(box, (plan_box){point, point});
}

/* Corners count anticlockwise from the south-west, round and round. */
static inline xy box_corner(plan_box box, int corner)
{
    corner %= 4;
    return (xy){corner == 1 || corner == 2 ? box.high.x : box.low.x, corner >= 2 ? box.high.y : box.low.y};
}
