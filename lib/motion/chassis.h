/* The car's body: one rigid mass with six degrees of freedom. */
#pragma once

#include "motion/blow.h"
#include "motion/vehicle_spec.h"

typedef struct chassis {
    xyz position, velocity; /* of the centre of gravity, in the world's frame */
    double heading_rad, pitch_rad, roll_rad;
    xyz spin_rad_s;        /* about the body's own forward, left and up axes */
    xyz forward, left, up; /* those axes, in the world's frame */
    xy level_forward;      /* the heading as a unit vector */
    xyz acceleration;      /* leaving out impacts, and smoothed so that a bump is not taken for a trend */
} chassis;

/* Forces in the world's frame, and their moment about the centre of gravity. */
typedef struct wrench {
    xyz force_n, moment_nm;
} wrench;

void chassis_orient(chassis *self, double heading_rad, double pitch_rad, double roll_rad);

/* Gravity is added here. */
void chassis_step(chassis *self, const vehicle_spec *spec, const wrench *load, double step_s);

double chassis_yaw_rate(const chassis *self);

/* It acts at the height of the centre of gravity. */
void chassis_strike(chassis *self, const vehicle_spec *spec, blow struck);

static inline xyz chassis_to_world(const chassis *self, xyz local)
{
    return xyz_add(xyz_scale(self->forward, local.x),
                   xyz_add(xyz_scale(self->left, local.y), xyz_scale(self->up, local.z)));
}

static inline xyz chassis_to_local(const chassis *self, xyz vector)
{
    return (xyz){xyz_dot(self->forward, vector), xyz_dot(self->left, vector), xyz_dot(self->up, vector)};
}

static inline xyz chassis_velocity_at(const chassis *self, xyz arm)
{
    return xyz_add(self->velocity, xyz_cross(chassis_to_world(self, self->spin_rad_s), arm));
}
