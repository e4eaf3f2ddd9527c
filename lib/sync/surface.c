#include "sync/surface.h"

/* The share of a bump's height over which the foot and the top of the ramp are rounded. */
#define RAMP_ROUNDING 0.2

/* Two heights are merged where they differ by less than this share of their sum. However many are merged, the result
 * is under (1 + this) / (1 - this) times the greatest. */
#define MERGE_SHARE 0.04

/* The hub holds far things back for a bundle, which the round trips do not show. */
#define BUNDLING_S 0.03

/* A changing height changes the pace of whatever is shown on it. */
#define FASTEST_RISE 0.12
#define RISE_CHANGE_PER_S 0.5
#define SETTLING_S 0.4
#define SETTLED_S 1e-6
#define LONGEST_STEP_S 0.1

#define LONGEST_DELAY_S 5.0
#define NEAREST_DRIVER_M 1.0

surface_bump *surface_add_driver(surface *self)
{
    size_t index = 0;
    while (index < self->bump_count && (self->bumps[index].has_driver || self->bumps[index].height_s > 0))
        index++;
    if (index == SURFACE_MOST_DRIVERS)
        return NULL;
    if (index == self->bump_count)
        self->bump_count++;
    self->bumps[index] = (surface_bump){.has_driver = true};
    return &self->bumps[index];
}

void surface_remove_driver(surface_bump *bump)
{
    bump->has_driver = false;
    bump->wanted_s = 0;
}

void surface_set_delay(const surface *self, surface_bump *bump, double delay_s)
{
    double height_s = SURFACE_DELAY_FACTOR * fmin(fmax(delay_s, 0), LONGEST_DELAY_S);
    if (self->mode == TIME_CAUSAL)
        bump->wanted_s = fmin(height_s, SURFACE_CAP_S);
    else if (self->mode == TIME_CAUSAL_STRICT)
        bump->wanted_s = height_s;
    if (!self->has_begun)
        bump->height_s = bump->wanted_s;
}

void surface_set_hub_delay(surface *self, double delay_s)
{
    surface_set_delay(self, &self->hub, delay_s + BUNDLING_S / SURFACE_DELAY_FACTOR);
}

static void settle(surface_bump *bump, double step_s)
{
    double lacking_s = bump->wanted_s - bump->height_s;
    if (fabs(lacking_s) < SETTLED_S && fabs(bump->rise_rate) * SETTLING_S < 2 * SETTLED_S) {
        bump->height_s = bump->wanted_s;
        bump->rise_rate = 0;
        return;
    }
    double wanted_rate = clamp(lacking_s / SETTLING_S, -FASTEST_RISE, FASTEST_RISE);
    bump->rise_rate = approach(bump->rise_rate, wanted_rate, RISE_CHANGE_PER_S * step_s);
    bump->height_s = fmax(bump->height_s + bump->rise_rate * step_s, 0);
}

void surface_advance(surface *self, xy viewer, double t)
{
    double step_s = self->has_begun ? clamp(t - self->t, 0, LONGEST_STEP_S) : 0;
    self->viewer = viewer;
    self->t = t;
    self->has_begun = true;
    settle(&self->hub, step_s);
    double highest_s = self->hub.height_s;
    for (size_t i = 0; i < self->bump_count; i++) {
        settle(&self->bumps[i], step_s);
        if (self->bumps[i].height_s > highest_s)
            highest_s = self->bumps[i].height_s;
    }
    self->highest_s = highest_s * (1 + MERGE_SHARE) / (1 - MERGE_SHARE);
}

/* min(ramp, height), with the ramp's foot and the corner both rounded, and never above either. */
static double rounded_min(double ramp_s, double height_s)
{
    double width_s = RAMP_ROUNDING * height_s;
    if (ramp_s >= height_s + width_s)
        return height_s;
    if (ramp_s < width_s)
        return square(ramp_s) / (2 * width_s);
    if (ramp_s > height_s)
        return height_s - square(height_s + width_s - ramp_s) / (2 * width_s);
    return ramp_s - width_s / 2;
}

/* max(a, b), with the corner rounded, and never below either. */
static double rounded_max(double a, double b)
{
    double width = MERGE_SHARE * (a + b);
    double overlap = width - fabs(a - b);
    return (a > b ? a : b) + (overlap > 0 ? square(overlap) / (4 * width) : 0);
}

/* The radius is such that the steepest part of the bump has the surface's slope. */
static double bump_at(const surface_bump *bump, xy place)
{
    double radius_m = bump->height_s * (1.5 / SURFACE_SLOPE_S_M);
    xy apart = xy_sub(place, bump->centre);
    double squared_m2 = xy_dot(apart, apart);
    return squared_m2 < square(radius_m) ? bump->height_s * smoothstep(1 - sqrt(squared_m2) / radius_m) : 0;
}

double surface_at(const surface *self, xy place)
{
    bool is_strict = self->mode == TIME_CAUSAL_STRICT;
    double distance_m = xy_distance(place, self->viewer);
    double ramp_s = SURFACE_SLOPE_S_M * (is_strict ? distance_m : distance_m - SURFACE_FLAT_M);
    if (ramp_s <= 0)
        return 0;
    double lag_s = rounded_min(ramp_s, self->hub.height_s);
    for (size_t i = 0; i < self->bump_count; i++) {
        const surface_bump *bump = &self->bumps[i];
        double height_s = bump_at(bump, place);
        if (height_s == 0)
            continue;
        if (is_strict)
            height_s *= smoothstep(distance_m / fmax(xy_distance(bump->centre, self->viewer), NEAREST_DRIVER_M));
        else
            height_s = rounded_min(ramp_s, height_s);
        lag_s = rounded_max(lag_s, height_s);
    }
    return lag_s;
}
