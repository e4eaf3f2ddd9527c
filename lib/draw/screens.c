#include "draw/screens.h"

#include <stdlib.h>

static const double USUAL_WIDTH_M = 0.53; /* a 24-inch monitor */

/* Wider than life on one screen, so that the instruments and a junction's mouth can be seen. */
static const double LONE_FOV_DEG = 72, JOINED_FOV_DEG = 66, MOST_TOTAL_FOV_DEG = 300;

/* In heights of a screen. The narrower field of joined screens would cut the instruments off. */
static const double JOINED_EYE_ABOVE = 0.04;

size_t screens_count(const screen_layout *layout)
{
    return layout->count > 0 ? (size_t)layout->count : 1;
}

size_t screens_centre(const screen_layout *layout)
{
    return screens_count(layout) / 2;
}

static double viewing_distance_m(const screen_layout *layout, double width_m)
{
    if (layout->fov_deg <= 0 && layout->distance_m > 0)
        return layout->distance_m;
    double usual_deg = layout->count > 1 ? fmin(JOINED_FOV_DEG, MOST_TOTAL_FOV_DEG / layout->count) : LONE_FOV_DEG;
    return width_m / 2 / tan(radians(layout->fov_deg > 0 ? layout->fov_deg : usual_deg) / 2);
}

screen_rectangle screens_place(const screen_layout *layout, size_t screen, double aspect)
{
    double width_m = layout->width_m > 0 ? layout->width_m : USUAL_WIDTH_M;
    double distance_m = viewing_distance_m(layout, width_m);
    double half_pitch_m = (width_m + layout->bezel_m) / 2;
    double turn_rad =
        layout->side_angle_deg != 0 ? radians(layout->side_angle_deg) : 2 * atan(half_pitch_m / distance_m);

    int steps = (int)screen - (int)screens_centre(layout);
    double way = steps < 0 ? -1 : 1;
    xy middle = {distance_m, layout->eye_right_m};
    xy rightwards = {0, -1};
    for (int i = 0; i < abs(steps); i++) {
        xy hinge = xy_add_scaled(middle, rightwards, way * half_pitch_m);
        rightwards = xy_to_world(rightwards, xy_from_heading(-way * turn_rad));
        middle = xy_add_scaled(hinge, rightwards, way * half_pitch_m);
    }

    double height_m = width_m / aspect;
    bool is_measured = layout->distance_m > 0 || layout->eye_above_m != 0;
    double eye_above_m = layout->count > 1 && !is_measured ? JOINED_EYE_ABOVE * height_m : layout->eye_above_m;
    return (screen_rectangle){
        .corner = xyz_at(xy_add_scaled(middle, rightwards, -width_m / 2), -eye_above_m - height_m / 2),
        .across = xyz_at(xy_scale(rightwards, width_m), 0),
        .up = {0, 0, height_m},
    };
}

window_options screens_window_options(const screen_layout *layout)
{
    static const window_mode MODES[] = {
        [SCREEN_WINDOWS_UNSET] = WINDOW_AUTOMATIC,
        [SCREEN_WINDOWS_PLAIN] = WINDOW_PLAIN,
        [SCREEN_WINDOWS_SPANNING] = WINDOW_SPANNING,
        [SCREEN_WINDOWS_PER_MONITOR] = WINDOW_PER_MONITOR,
    };
    return (window_options){.mode = MODES[layout->windows],
                            .screen_count = screens_count(layout),
                            .width_px = layout->width_px,
                            .height_px = layout->height_px};
}
