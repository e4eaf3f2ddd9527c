#include "models/wipers.h"

#include "base/random.h"
#include "scene/rhythms.h"

#define PARKED_RAD (-0.02)
#define STROKE_RAD 1.66
#define BLADE_FROM_M 0.16
#define BLADE_TO_M 0.64
#define DROP_LIFE_S 5.0
#define GLASS_HALF_WIDTH_M 0.7
#define GLASS_HEIGHT_M 0.72

void wipers_update(wipers *self, bool is_switched_on, double t)
{
    double next_stroke_t = ceil(t / WIPER_PERIOD_S) * WIPER_PERIOD_S;
    bool is_a_jump = t < self->t || t > self->t + WIPER_PERIOD_S;
    if (is_a_jump)
        *self = (wipers){.running_since_t = is_switched_on ? -INFINITY : INFINITY, .running_until_t = -INFINITY};
    else if (is_switched_on && !self->is_switched_on && t > self->running_until_t)
        self->running_since_t = next_stroke_t;
    if (is_switched_on)
        self->running_until_t = fmax(next_stroke_t, self->running_since_t + WIPER_PERIOD_S);
    self->t = t;
    self->is_switched_on = is_switched_on;
}

xy wiper_pivot(size_t wiper)
{
    return wiper == 0 ? (xy){-0.58, 0} : (xy){0.02, 0};
}

double wipers_angle_rad(const wipers *self)
{
    bool is_running = self->t >= self->running_since_t && self->t <= self->running_until_t;
    return PARKED_RAD + (is_running ? STROKE_RAD * wiper_reach(self->t) : 0);
}

/* A blade crosses a place twice in each stroke, as far before the stroke's end as after its start. */
static double last_wiped_t(const wipers *self, xy from_pivot)
{
    double reach = (xy_heading(from_pivot) - PARKED_RAD) / STROKE_RAD, distance_m = xy_length(from_pivot);
    if (reach < 0 || reach > 1 || distance_m < BLADE_FROM_M || distance_m > BLADE_TO_M)
        return -INFINITY;
    double into_stroke_s = acos(1 - 2 * reach) / (2 * M_PI) * WIPER_PERIOD_S, t = fmin(self->t, self->running_until_t);
    double rising_t = floor((t - into_stroke_s) / WIPER_PERIOD_S) * WIPER_PERIOD_S + into_stroke_s;
    double falling_t = floor((t + into_stroke_s) / WIPER_PERIOD_S) * WIPER_PERIOD_S - into_stroke_s;
    return fmax(rising_t, falling_t) >= self->running_since_t ? fmax(rising_t, falling_t) : -INFINITY;
}

drop wipers_drop(const wipers *self, size_t index)
{
    double lives = self->t / DROP_LIFE_S + random_between(&(random_source){index}, 0, 1), age = lives - floor(lives);
    random_source dice = {hash_bytes(index, &(double){floor(lives)}, sizeof(double))};
    drop fallen = {.strength = fmin(5 * (1 - age), 1)};
    fallen.at.x = random_between(&dice, -GLASS_HALF_WIDTH_M, GLASS_HALF_WIDTH_M);
    fallen.at.y = random_between(&dice, 0, GLASS_HEIGHT_M);
    fallen.radius_m = 0.0016 + 0.003 * square(random_between(&dice, 0, 1));
    for (size_t wiper = 0; wiper < WIPER_COUNT; wiper++)
        if (last_wiped_t(self, xy_sub(fallen.at, wiper_pivot(wiper))) > self->t - age * DROP_LIFE_S)
            fallen.strength = 0;
    return fallen;
}
