#include "motion/chassis.h"

/* The body leans no further, so the car always comes back down on its wheels. */
#define MOST_ROLL_RAD 0.6
#define MOST_PITCH_RAD 0.7
#define ACCELERATION_LAG_S 0.02

void chassis_orient(chassis *self, double heading_rad, double pitch_rad, double roll_rad)
{
    self->heading_rad = angle_wrap(heading_rad);
    self->pitch_rad = clamp(pitch_rad, -MOST_PITCH_RAD, MOST_PITCH_RAD);
    self->roll_rad = clamp(roll_rad, -MOST_ROLL_RAD, MOST_ROLL_RAD);
    xy pitch = xy_from_heading(self->pitch_rad);
    xy roll = xy_from_heading(self->roll_rad);
    self->level_forward = xy_from_heading(self->heading_rad);
    self->forward = xyz_at(xy_scale(self->level_forward, pitch.x), pitch.y);
    xyz level_left = xyz_at(xy_left(self->level_forward), 0);
    xyz unrolled_up = xyz_cross(self->forward, level_left);
    self->left = xyz_add(xyz_scale(level_left, roll.x), xyz_scale(unrolled_up, roll.y));
    self->up = xyz_cross(self->forward, self->left);
}

double chassis_yaw_rate(const chassis *self)
{
    double level_share = 1 - square(self->forward.z);
    return (self->spin_rad_s.y * self->left.z + self->spin_rad_s.z * self->up.z) / level_share;
}

static void add_moment_impulse(chassis *self, const vehicle_spec *spec, xyz local_nm_s)
{
    self->spin_rad_s.x += local_nm_s.x / spec->roll_inertia_kg_m2;
    self->spin_rad_s.y += local_nm_s.y / spec->pitch_inertia_kg_m2;
    self->spin_rad_s.z += local_nm_s.z / spec->yaw_inertia_kg_m2;
}

static void turn(chassis *self, double step_s)
{
    xyz level_left = xyz_at(xy_left(self->level_forward), 0);
    double yaw_rate = chassis_yaw_rate(self);
    double pitch_rate = -xyz_dot(chassis_to_world(self, self->spin_rad_s), level_left);
    double roll_rate = self->spin_rad_s.x - yaw_rate * self->forward.z;
    chassis_orient(self, self->heading_rad + yaw_rate * step_s, self->pitch_rad + pitch_rate * step_s,
                   self->roll_rad + roll_rate * step_s);
    if (fabs(self->roll_rad) >= MOST_ROLL_RAD && self->spin_rad_s.x * self->roll_rad > 0)
        self->spin_rad_s.x = 0;
    if (fabs(self->pitch_rad) >= MOST_PITCH_RAD && self->spin_rad_s.y * self->pitch_rad < 0)
        self->spin_rad_s.y = 0;
}

void chassis_step(chassis *self, const vehicle_spec *spec, const wrench *load, double step_s)
{
    xyz acceleration = xyz_scale(load->force_n, 1 / spec->mass_kg);
    acceleration.z -= GRAVITY_M_S2;
    self->acceleration = xyz_mix(self->acceleration, acceleration, step_s / ACCELERATION_LAG_S);
    self->velocity = xyz_add(self->velocity, xyz_scale(acceleration, step_s));
    self->position = xyz_add(self->position, xyz_scale(self->velocity, step_s));

    xyz spin = self->spin_rad_s;
    xyz momentum = {spin.x * spec->roll_inertia_kg_m2, spin.y * spec->pitch_inertia_kg_m2,
                    spin.z * spec->yaw_inertia_kg_m2};
    xyz moment = xyz_sub(chassis_to_local(self, load->moment_nm), xyz_cross(spin, momentum));
    add_moment_impulse(self, spec, xyz_scale(moment, step_s));
    turn(self, step_s);
}

void chassis_strike(chassis *self, const vehicle_spec *spec, blow struck)
{
    self->velocity = xyz_add(self->velocity, xyz_at(xy_scale(struck.impulse_n_s, 1 / spec->mass_kg), 0));
    xyz spin_change = {0, 0, struck.twist_n_m_s / spec->yaw_inertia_kg_m2};
    self->spin_rad_s = xyz_add(self->spin_rad_s, chassis_to_local(self, spin_change));
}
