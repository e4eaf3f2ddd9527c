#include "view/horizon.h"

#include <float.h>
#include <stdint.h>
#include <string.h>

static const float NEAREST_M = 0.5F, FIRST_BAND_M = 4;
static const double LEAST_FORWARD_SHARE = 0.2;

/* A point in the level frame of the eye. */
typedef struct sighting {
    float depth_m, left_m;
} sighting;

/* The exponent of a float and the top two bits of its fraction count quarters of an octave. */
static int quarter_octaves(float value)
{
    enum {
        DROPPED_BITS = FLT_MANT_DIG - 1 - 2
    };
    int32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> DROPPED_BITS;
}

/* Negative for what is nearer than the first band. */
static int band_of(float depth_m)
{
    return quarter_octaves(depth_m) - quarter_octaves(FIRST_BAND_M);
}

static float least(float a, float b)
{
    return a < b ? a : b;
}

static float most(float a, float b)
{
    return a > b ? a : b;
}

static sighting sight(const horizon *self, xy point)
{
    xy local = xy_to_local(xy_sub(point, xy_of(self->eye)), self->forward);
    return (sighting){(float)local.x, (float)local.y};
}

static float column_of(const horizon *self, sighting point)
{
    return (point.left_m / point.depth_m - self->first_tangent) * self->columns_a_tangent;
}

static int whole_column(float column)
{
    return (int)least(most(column, 0), HORIZON_COLUMNS);
}

bool horizon_begin(horizon *self, const lens *seen_through)
{
    self->eye = seen_through->from.at;
    self->forward = xy_unit(xy_of(lens_ray(seen_through, 0, 0)));
    double low = INFINITY;
    double high = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        xyz ray = xyz_unit(lens_ray(seen_through, corner & 1 ? 1 : -1, corner & 2 ? 1 : -1));
        xy local = xy_to_local(xy_of(ray), self->forward);
        if (!(local.x > LEAST_FORWARD_SHARE))
            return false;
        low = fmin(low, local.y / local.x);
        high = fmax(high, local.y / local.x);
    }
    self->first_tangent = (float)low;
    self->columns_a_tangent = (float)(HORIZON_COLUMNS / (high - low));
    for (int band = 0; band < HORIZON_BANDS; band++)
        for (int column = 0; column < HORIZON_COLUMNS; column++)
            self->slopes[band][column] = -FLT_MAX;
    return true;
}

/* `near`, moved along the way to `far` until it is in front of the eye. */
static sighting clipped(sighting near, sighting far)
{
    if (near.depth_m >= NEAREST_M)
        return near;
    float share = (NEAREST_M - near.depth_m) / (far.depth_m - near.depth_m);
    return (sighting){NEAREST_M, near.left_m + (far.left_m - near.left_m) * share};
}

/* Covers the columns whose middles the wall spans, so that the walls of a terrace join with no gap. */
static void add_wall(horizon *self, sighting from, sighting to, float rise_m)
{
    if (from.depth_m <= NEAREST_M && to.depth_m <= NEAREST_M)
        return;
    sighting left = clipped(from, to);
    sighting right = clipped(to, from);
    float first = column_of(self, right);
    float last = column_of(self, left);
    float first_nearness = 1 / right.depth_m;
    float nearness_step = (1 / left.depth_m - first_nearness) / (last - first);
    int end = whole_column(last + 0.5F);
    for (int column = whole_column(first + 0.5F); column < end; column++) {
        float nearness = first_nearness + nearness_step * ((float)column + 0.5F - first);
        int band = band_of(most(1 / nearness, FIRST_BAND_M)) + 1;
        if (band < HORIZON_BANDS)
            self->slopes[band][column] = most(self->slopes[band][column], rise_m * nearness);
    }
}

/* A wall that faces away runs from right to left, and so covers no column. */
void horizon_add(horizon *self, const xy corners[4], double top_m)
{
    sighting from = sight(self, corners[3]);
    for (int i = 0; i < 4; i++) {
        sighting to = sight(self, corners[i]);
        add_wall(self, from, to, (float)(top_m - self->eye.z));
        from = to;
    }
}

void horizon_finish(horizon *self)
{
    for (int band = 1; band < HORIZON_BANDS; band++)
        for (int column = 0; column < HORIZON_COLUMNS; column++)
            self->slopes[band][column] = most(self->slopes[band][column], self->slopes[band - 1][column]);
}

bool horizon_hides(const horizon *self, xyz low, xyz high)
{
    float near_m = FLT_MAX;
    float far_m = 0;
    float first = FLT_MAX;
    float last = -FLT_MAX;
    for (int i = 0; i < 4; i++) {
        sighting corner = sight(self, (xy){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y});
        if (corner.depth_m < FIRST_BAND_M)
            return false;
        float column = column_of(self, corner);
        near_m = least(near_m, corner.depth_m);
        far_m = most(far_m, corner.depth_m);
        first = least(first, column);
        last = most(last, column);
    }
    float rise_m = (float)(high.z - self->eye.z);
    float slope = rise_m / (rise_m > 0 ? near_m : far_m);
    int band = band_of(near_m);
    const float *slopes = self->slopes[band < HORIZON_BANDS ? band : HORIZON_BANDS - 1];

    /* One more column on each side allows for a wall that covers only the middle of its last. */
    int end = whole_column(last + 2);
    for (int column = whole_column(first - 1); column < end; column++)
        if (slopes[column] < slope)
            return false;
    return true;
}
