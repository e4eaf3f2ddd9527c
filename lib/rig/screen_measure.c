#include "rig/screen_measure.h"

#include <glib.h>

#define MM_PER_M 1000.0

const char *const screen_windows_names[] = {"auto", "plain", "spanning", "per-monitor", NULL};

static const measure_facts facts[MEASURE_COUNT] = {
    [MEASURE_WIDTH] = {"width_mm", 100, 10000, MM_PER_M, offsetof(screen_layout, width_m)},
    [MEASURE_BEZEL] = {"bezel_mm", 0, 500, MM_PER_M, offsetof(screen_layout, bezel_m)},
    [MEASURE_DISTANCE] = {"distance_mm", 200, 10000, MM_PER_M, offsetof(screen_layout, distance_m)},
    [MEASURE_SIDE_ANGLE] = {"side_angle_degrees", 0, 90, 1, offsetof(screen_layout, side_angle_deg)},
    [MEASURE_FOV] = {"fov_degrees", 10, 150, 1, offsetof(screen_layout, fov_deg)},
    [MEASURE_EYE_ABOVE] = {"eye_above_mm", -2000, 2000, MM_PER_M, offsetof(screen_layout, eye_above_m)},
    [MEASURE_EYE_RIGHT] = {"eye_right_mm", -2000, 2000, MM_PER_M, offsetof(screen_layout, eye_right_m)},
};

const measure_facts *screen_measure_facts(screen_measure measure)
{
    return &facts[measure];
}

double screen_measure_get(const screen_layout *layout, screen_measure measure)
{
    return G_STRUCT_MEMBER(const double, layout, facts[measure].offset) * facts[measure].per_si_unit;
}

void screen_measure_set(screen_layout *layout, screen_measure measure, double value)
{
    G_STRUCT_MEMBER(double, layout, facts[measure].offset) = value / facts[measure].per_si_unit;
    if (measure == MEASURE_DISTANCE)
        layout->fov_deg = 0;
}
