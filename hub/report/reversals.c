#include "report/reversals.h"

#define RATE_HZ 100.0
#define CUTOFF_HZ 0.6
#define LEAST_SWING_DEG 3.0
#define STILL_DEG 1e-7 /* a step of the filtered angle that is only rounding */

enum {
    PADDING = 500 /* over which the filter settles, at each end */
};

typedef ARRAY(double) series;

/* A second-order Butterworth low-pass, by the bilinear transform. It starts as if it had always had its first value. */
static void low_pass(double *first, size_t count, ptrdiff_t stride)
{
    double warped = tan(M_PI * CUTOFF_HZ / RATE_HZ);
    double scale = 1 / (1 + M_SQRT2 * warped + square(warped));
    double gain = square(warped) * scale;
    double feedback[2] = {2 * (square(warped) - 1) * scale, (1 - M_SQRT2 * warped + square(warped)) * scale};
    double level = *first, in[2] = {0}, out[2] = {0};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        double input = first[i * stride] - level;
        double output = gain * (input + 2 * in[0] + in[1]) - feedback[1] * out[1] - feedback[0] * out[0];
        in[1] = in[0];
        in[0] = input;
        out[1] = out[0];
        out[0] = fabs(output) < square(STILL_DEG) ? 0 : output; /* subnormal numbers are slow */
        first[i * stride] = output + level;
    }
}

/* Beyond each end the angle is mirrored through its end point, which carries its slope on. */
static void smooth(series *angles)
{
    size_t count = angles->count - PADDING;
    ARRAY_RESERVE(angles, angles->count + PADDING);
    double *first = angles->items + PADDING, *last = first + count - 1;
    for (size_t i = 1; i <= PADDING; i++) {
        size_t mirrored = i < count ? i : count - 1;
        *(first - i) = 2 * *first - first[mirrored];
        last[i] = 2 * *last - *(last - mirrored);
    }
    low_pass(angles->items, angles->count + PADDING, 1);
    low_pass(last + PADDING, angles->count + PADDING, -1);
}

/* A swing runs from one stationary point to a later one; smaller ones on the way do not break it. */
static size_t count_swings(const double *angles, size_t count)
{
    double low = angles[0], high = angles[0];
    int direction = 0;
    size_t swings = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        double before = angles[i] - angles[i - 1], after = angles[i + 1] - angles[i];
        if (before * after > 0 && fabs(after) > STILL_DEG)
            continue;
        int swing = angles[i] > low + LEAST_SWING_DEG && direction <= 0
                        ? 1
                        : (angles[i] < high - LEAST_SWING_DEG && direction >= 0 ? -1 : 0);
        if (swing != 0) {
            swings++;
            direction = swing;
            low = high = angles[i];
        }
        low = fmin(low, angles[i]);
        high = fmax(high, angles[i]);
    }
    return swings;
}

static bool is_steered(stretch part, const trace_point *point)
{
    return !isnan(point->steer_deg) && !stretch_skips(part, point);
}

/* Takes one unbroken run at an even rate, and returns where the next begins. */
static size_t resample_run(const trace_point *points, stretch part, size_t first, series *angles)
{
    ARRAY_RESERVE(angles, PADDING + 1);
    angles->count = PADDING;
    ARRAY_PUSH(angles, points[first].steer_deg);
    size_t next = first + 1;
    for (; next < part.end && !points[next].begins_run && is_steered(part, &points[next]); next++) {
        const trace_point *from = &points[next - 1], *to = &points[next];
        for (;;) {
            double due_s = points[first].driven_s + (double)(angles->count - PADDING) / RATE_HZ;
            if (due_s > to->driven_s)
                break;
            ARRAY_PUSH(angles,
                       mix(from->steer_deg, to->steer_deg, (due_s - from->driven_s) / (to->driven_s - from->driven_s)));
        }
    }
    return next;
}

double reversals_per_min(const account *drive, stretch part)
{
    const trace_point *points = drive->points.items;
    series angles = {0};
    double steered_s = 0;
    size_t swings = 0;
    for (size_t first = part.first; first < part.end;) {
        if (!is_steered(part, &points[first])) {
            first++;
            continue;
        }
        size_t next = resample_run(points, part, first, &angles);
        if (angles.count > PADDING + 2) {
            smooth(&angles);
            swings += count_swings(angles.items + PADDING, angles.count - PADDING);
        }
        steered_s += points[next - 1].driven_s - points[first].driven_s;
        first = next;
    }
    ARRAY_FREE(&angles);
    return steered_s > 0 ? (double)swings * 60 / steered_s : NAN;
}
