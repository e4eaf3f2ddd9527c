#include "motion/outline.h"

#include "base/array.h"

#define FLUSH_M 0.04 /* a face whose two ends are this near in depth touches all along */

outline outline_of_body(body_model model, xy centre_of_gravity, xy forward)
{
    const body_shape *shape = body_shape_of(model);
    if (model == BODY_BALL)
        return (outline){.centre = centre_of_gravity, .forward = forward, .corner_radius_m = shape->width_m / 2};
    return (outline){.centre = xy_add_scaled(centre_of_gravity, forward, shape->nose_m - shape->length_m / 2),
                     .forward = forward,
                     .half_m = {shape->length_m / 2, shape->width_m / 2}};
}

outline outline_of_user(const road_user *user)
{
    return outline_of_body(user->model, xy_of(user->state.position), xy_from_heading(user->state.heading_rad));
}

double outline_reach(const outline *self, xy direction)
{
    xy local = xy_to_local(direction, self->forward);
    return self->half_m.x * fabs(local.x) + self->half_m.y * fabs(local.y) + self->corner_radius_m;
}

/* The stretch, measured along `tangent` from `origin`, of the corner or face that leads in `direction`. */
static xy leading_stretch(const outline *self, xy direction, xy tangent, xy origin)
{
    double front_m = outline_reach(self, direction) - self->corner_radius_m;
    xy stretch = {INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        xy corner = xy_to_world(
            (xy){i & 1 ? self->half_m.x : -self->half_m.x, i & 2 ? self->half_m.y : -self->half_m.y}, self->forward);
        if (xy_dot(corner, direction) < front_m - FLUSH_M)
            continue;
        double along_m = xy_dot(xy_sub(xy_add(self->centre, corner), origin), tangent);
        stretch = (xy){fmin(stretch.x, along_m), fmax(stretch.y, along_m)};
    }
    return stretch;
}

static xy touching_point(const outline *first, const outline *second, const overlap *found)
{
    xy inward = xy_scale(found->normal, -1);
    xy tangent = xy_left(found->normal);
    xy own = leading_stretch(first, inward, tangent, first->centre);
    xy other = leading_stretch(second, found->normal, tangent, first->centre);
    double along_m = (fmax(own.x, other.x) + fmin(own.y, other.y)) / 2;
    if (fmax(own.x, other.x) > fmin(own.y, other.y))
        along_m = own.y - own.x > other.y - other.x ? clamp(other.x, own.x, own.y) : clamp(own.x, other.x, other.y);
    xy face = xy_add_scaled(first->centre, inward, outline_reach(first, inward) - found->depth_m / 2);
    return xy_add_scaled(face, tangent, along_m);
}

/* From the nearest point of the rectangle, in its own frame. */
static xy step_outside(const outline *self, xy point)
{
    xy local = xy_to_local(xy_sub(point, self->centre), self->forward);
    return xy_sub(
        local, (xy){clamp(local.x, -self->half_m.x, self->half_m.x), clamp(local.y, -self->half_m.y, self->half_m.y)});
}

double outline_distance(const outline *self, xy point)
{
    return xy_length(step_outside(self, point)) - self->corner_radius_m;
}

/* A round thing may be nearest to a corner, along none of the rectangles' axes. */
static xy axis_towards(const outline *self, xy point)
{
    xy outside = step_outside(self, point);
    return xy_length(outside) > 0 ? xy_unit(xy_to_world(outside, self->forward)) : self->forward;
}

bool outlines_overlap(const outline *first, const outline *second, overlap *found)
{
    xy apart = xy_sub(first->centre, second->centre);
    xy axes[] = {xy_left(second->forward), second->forward, xy_left(first->forward), first->forward};
    if (second->corner_radius_m > 0)
        axes[0] = axes[1] = axis_towards(first, second->centre);
    /* A wall's own face is preferred, or a car that scrapes along it would catch on the end of its next piece. */
    bool is_wall = second->half_m.y == 0 && second->corner_radius_m == 0;
    double preference_m = is_wall ? FLUSH_M : 0;
    found->depth_m = INFINITY;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double apart_m = xy_dot(apart, axes[i]);
        double depth_m = outline_reach(first, axes[i]) + outline_reach(second, axes[i]) - fabs(apart_m);
        if (!(depth_m > 0))
            return false;
        if (depth_m < found->depth_m - preference_m)
            *found = (overlap){.normal = xy_scale(axes[i], copysign(1, apart_m)), .depth_m = depth_m};
    }
    found->point = touching_point(first, second, found);
    return true;
}
