/* The true shape is sampled finely, and then as few of the samples are kept as will do. Halving from the top would be
 * cheaper, but steps over a kink or a band of colour that falls between its probes. */
#include "sync/distortion.h"

enum {
    MOST_SPANS = 480,
    MOST_SAMPLES = MOST_SPANS + 1 + DISTORTION_MOST_SLICES,
    MOST_ROUNDS = 12,
};

#define SHORTEST_BENT_M 20.0
#define SPACING_PER_BOUND 12.0
#define SETTLED_S 1e-5

/* The rest of the bound is for what lies between the samples. */
#define SAMPLED_SHARE 0.8

typedef struct samples {
    shown_slice items[MOST_SAMPLES];
    size_t count;
} samples;

bool distortion_applies_to(body_model model)
{
    return body_shape_of(model)->length_m >= SHORTEST_BENT_M;
}

/* The moment depends on the place and the place on the moment, so this goes round from a guess in `lag_s`. It settles
 * because the surface's slope times any speed on a road is well under 1. */
static shown_slice settle_slice(const long_thing *thing, const surface *lags, double ahead_m, double *lag_s)
{
    shown_slice slice = {0};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double t = lags->t - *lag_s;
        motion_state state = history_state_at(thing->past, t);
        xy level = xy_scale(xy_from_heading(state.heading_rad), cos(state.pitch_rad));
        xyz centre = xyz_add(state.position, xyz_scale(xyz_at(level, sin(state.pitch_rad)), ahead_m));
        slice = (shown_slice){centre, state.heading_rad, history_colour_at(thing->past, t)};
        double guess_s = *lag_s;
        *lag_s = surface_at(lags, xy_of(centre));
        if (fabs(*lag_s - guess_s) < SETTLED_S)
            break;
    }
    return slice;
}

shown_slice distortion_slice_at(const long_thing *thing, const surface *lags, double ahead_m)
{
    double lag_s = 0;
    return settle_slice(thing, lags, ahead_m, &lag_s);
}

/* Adds a sample on each side of the place between `from_m` and `to_m` where the last sample's colour ends. */
static void sample_colour_edge(samples *self, const long_thing *thing, const surface *lags, double from_m, double to_m,
                               double bound_m)
{
    uint32_t colour = self->items[self->count - 1].colour;
    while (to_m - from_m > bound_m * SAMPLED_SHARE) {
        double middle_m = (from_m + to_m) / 2;
        *(distortion_slice_at(thing, lags, middle_m).colour == colour ? &from_m : &to_m) = middle_m;
    }
    self->items[self->count++] = distortion_slice_at(thing, lags, from_m);
    self->items[self->count++] = distortion_slice_at(thing, lags, to_m);
}

static void sample_shape(samples *self, const long_thing *thing, const surface *lags, double bound_m)
{
    const body_shape *shape = body_shape_of(thing->model);
    size_t span_count = (size_t)clamp(ceil(shape->length_m / (SPACING_PER_BOUND * bound_m)), 1, MOST_SPANS);
    double spacing_m = shape->length_m / (double)span_count;
    double lag_s = 0;
    self->count = 0;
    for (size_t i = 0; i <= span_count; i++) {
        double ahead_m = shape->nose_m - spacing_m * (double)(span_count - i);
        shown_slice slice = settle_slice(thing, lags, ahead_m, &lag_s);
        bool has_room = self->count + 3 + span_count - i <= MOST_SAMPLES;
        if (i > 0 && has_room && slice.colour != self->items[self->count - 1].colour)
            sample_colour_edge(self, thing, lags, ahead_m - spacing_m, ahead_m, bound_m);
        self->items[self->count++] = slice;
    }
}

static bool is_straight_and_plain(const samples *self, size_t first, size_t last, double bound_m)
{
    xyz from = self->items[first].centre;
    xyz to = self->items[last].centre;
    if (self->items[first].colour != self->items[last].colour)
        return false;
    for (size_t i = first + 1; i < last; i++) {
        const shown_slice *sample = &self->items[i];
        xyz nearest = xyz_mix(from, to, xy_nearest_share(xy_of(from), xy_of(to), xy_of(sample->centre)));
        if (sample->colour != self->items[first].colour || xyz_length(xyz_sub(sample->centre, nearest)) > bound_m)
            return false;
    }
    return true;
}

/* The furthest sample that one straight piece from `first` can reach, by bisection. */
static size_t reach_from(const samples *self, size_t first, double bound_m)
{
    size_t reached = first + 1;
    size_t beyond = self->count;
    for (size_t tried = beyond - 1; beyond - reached > 1; tried = (reached + beyond) / 2)
        *(is_straight_and_plain(self, first, tried, bound_m) ? &reached : &beyond) = tried;
    return reached;
}

size_t distortion_slice(const long_thing *thing, const surface *lags, double bound_m,
                        shown_slice slices[DISTORTION_MOST_SLICES])
{
    samples shape;
    sample_shape(&shape, thing, lags, bound_m);
    size_t count = 0;
    for (size_t i = 0; i + 1 < shape.count && count + 1 < DISTORTION_MOST_SLICES;
         i = reach_from(&shape, i, bound_m * SAMPLED_SHARE))
        slices[count++] = shape.items[i];
    slices[count++] = shape.items[shape.count - 1];
    return count;
}
