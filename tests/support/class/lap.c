#include "support/class/lap.h"

#define SWING_SHARE (1.0 / 3)
#define SWING_RAD_S 0.6

motion_state lap_state_at(const lap *self, double t)
{
    if (self->radius_m == 0)
        return (motion_state){.t = t, .position = xyz_at(self->centre, 0)};

    double driven_s = t + self->phase_s;
    double swing_rad = SWING_RAD_S * driven_s;
    double distance_m = self->speed_m_s * (driven_s - SWING_SHARE / SWING_RAD_S * cos(swing_rad));
    double speed_m_s = self->speed_m_s * (1 + SWING_SHARE * sin(swing_rad));
    double along_m_s2 = self->speed_m_s * SWING_SHARE * SWING_RAD_S * cos(swing_rad);

    double angle_rad = distance_m / self->radius_m;
    xy outward = xy_from_heading(angle_rad);
    xy forward = xy_left(outward);
    return (motion_state){
        .t = t,
        .position = xyz_at(xy_add_scaled(self->centre, outward, self->radius_m), 0),
        .velocity = xyz_at(xy_scale(forward, speed_m_s), 0),
        .acceleration = xy_to_world((xy){along_m_s2, square(speed_m_s) / self->radius_m}, forward),
        .heading_rad = angle_wrap(angle_rad + M_PI / 2),
        .yaw_rate_rad_s = speed_m_s / self->radius_m,
    };
}
