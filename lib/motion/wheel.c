#include "motion/wheel.h"

#define BUMP_TRAVEL_M 0.09
#define BUMP_STOP_N_M 2.5e5
#define BUMP_STOP_N_S_M 1e4
#define DROOP_TRAVEL_M 0.1
#define DAMPER_KNEE_M_S 0.4 /* the damper's valve opens here, so that a kerb does not launch the car */
#define OPEN_VALVE_SHARE 0.25
#define MOST_LOADS 40.0         /* in static loads */
#define MOST_GRIPPING_LOADS 6.0 /* beyond this the rim and the floor take the load, and not the tread */
#define MOST_SENSITIVE_LOADS 3.0

#define FLAT_DROP_M 0.05
#define FLAT_SIDE_LOSS 0.6 /* of grip and stiffness */
#define FLAT_ROLLING_RESISTANCE 0.25

#define ABS_FROM_M_S 1.5
#define ABS_SLIP 0.14
#define ABS_RELEASE_PER_S 14.0
#define ABS_APPLY_PER_S 4.0
#define ABS_LOOK_AHEAD_S 0.012

void wheel_fit(wheel *self, const vehicle_spec *spec, wheel_place place)
{
    const body_shape *shape = body_shape_of(spec->body);
    axle which = place <= WHEEL_FRONT_RIGHT ? AXLE_FRONT : AXLE_REAR;
    double side = place == WHEEL_FRONT_LEFT || place == WHEEL_REAR_LEFT ? 1 : -1;
    double ahead_m = which == AXLE_FRONT ? shape->front_axle_m : -shape->rear_axle_m;
    double weight_share = 1 - fabs(ahead_m) / body_wheelbase_m(spec->body);
    *self = (wheel){.axle = which,
                    .mount = {ahead_m, side * spec->axles[which].track_m / 2, -shape->centre_height_m},
                    .static_load_n = spec->mass_kg * GRAVITY_M_S2 * weight_share / 2,
                    .abs_limit = 1};
}

void wheel_find_ground(wheel *self, const vehicle_spec *spec, const chassis *body, const ground *land)
{
    self->arm = chassis_to_world(body, self->mount);
    xyz mount = xyz_add(body->position, self->arm);
    footing_move(&self->footing, land, xyz_at(xy_of(mount), mount.z + spec->tyre.radius_m), spec->tyre.radius_m);
    self->compression_m = self->footing.height_m - mount.z - FLAT_DROP_M * self->flatness;
}

static double damper_force(const axle_spec *spec, double rate_m_s)
{
    return spec->damper_n_s_m * mix(clamp(rate_m_s, -DAMPER_KNEE_M_S, DAMPER_KNEE_M_S), rate_m_s, OPEN_VALVE_SHARE);
}

static double upward_force(const wheel *self, const wheel *opposite, const axle_spec *spec, double rate_m_s)
{
    double twist_m = fmax(self->compression_m, -DROOP_TRAVEL_M) - fmax(opposite->compression_m, -DROOP_TRAVEL_M);
    double force_n = self->static_load_n + spec->spring_n_m * self->compression_m + spec->roll_bar_n_m * twist_m;
    if (force_n <= 0)
        return 0;
    force_n += damper_force(spec, rate_m_s);
    double crushed_m = self->compression_m - BUMP_TRAVEL_M;
    if (crushed_m > 0)
        force_n += fmax(0, BUMP_STOP_N_M * crushed_m + BUMP_STOP_N_S_M * rate_m_s);
    return clamp(force_n, 0, MOST_LOADS * self->static_load_n);
}

static double friction_under_load(const wheel *self, const tyre_spec *spec, double load_n, double wetness,
                                  double speed_m_s)
{
    double extra_loads = fmin(load_n / self->static_load_n, MOST_SENSITIVE_LOADS) - 1;
    return surface_friction(self->footing.ground.surface, wetness, speed_m_s) *
           (1 - spec->load_sensitivity * extra_loads);
}

void wheel_bear(wheel *self, const wheel *opposite, const vehicle_spec *spec, const chassis *body, xy steer,
                double wetness, double step_s, wrench *load)
{
    const axle_spec *fitted = &spec->axles[self->axle];
    xyz rise = {-self->footing.slope.x, -self->footing.slope.y, 1};
    double rise_length = xyz_length(rise);
    xyz normal = xyz_scale(rise, 1 / rise_length);
    xyz across = xyz_unit(xyz_cross(normal, chassis_to_world(body, xyz_at(steer, 0))));
    xyz ahead = xyz_cross(across, normal);

    xyz velocity = chassis_velocity_at(body, self->arm);
    double load_n = upward_force(self, opposite, fitted, -xyz_dot(velocity, rise)) * rise_length;
    xy over_ground = {xyz_dot(velocity, ahead), xyz_dot(velocity, across)};
    self->duty = (tyre_duty){.velocity = over_ground,
                             .tread_m_s = self->spin_rad_s * spec->tyre.radius_m,
                             .load_n = fmin(load_n, MOST_GRIPPING_LOADS * self->static_load_n),
                             .friction = friction_under_load(self, &spec->tyre, load_n, wetness, fabs(over_ground.x)),
                             .side_grip = fitted->grip * (1 - FLAT_SIDE_LOSS * self->flatness),
                             .side_stiffness = fitted->cornering_stiffness * (1 - FLAT_SIDE_LOSS * self->flatness)};
    tyre_step(&self->tyre, &spec->tyre, &self->duty, step_s);

    xyz grip = xyz_add(xyz_scale(ahead, self->tyre.force_n.x), xyz_scale(across, self->tyre.force_n.y));
    xyz force = xyz_add(grip, xyz_scale(normal, load_n));
    load->force_n = xyz_add(load->force_n, force);
    load->moment_nm = xyz_add(load->moment_nm, xyz_cross(self->arm, force));
}

/* The tyre's damping acts on the wheel implicitly, which is the same as making the wheel heavier. */
double wheel_mobility(const wheel *self, const tyre_spec *spec, double step_s)
{
    return 1 / (spec->inertia_kg_m2 + self->tyre.damping_n_s_m * square(spec->radius_m) * step_s);
}

void wheel_drive(wheel *self, const tyre_spec *spec, double torque_nm, double step_s)
{
    self->spin_rad_s += torque_nm * step_s * wheel_mobility(self, spec, step_s);
}

/* The valve lets pressure off while the wheel is heading for a lock, and builds it again more slowly. */
static void modulate(wheel *self, const vehicle_spec *spec, double pedal, double step_s)
{
    double speed_m_s = self->duty.velocity.x;
    if (!spec->has_abs || fabs(speed_m_s) < ABS_FROM_M_S || pedal == 0) {
        self->abs_limit = fmin(1, self->abs_limit + ABS_RELEASE_PER_S * step_s);
        return;
    }
    const tyre_spec *rubber = &spec->tyre;
    double brake_nm = copysign(fmin(pedal, self->abs_limit) * spec->axles[self->axle].brake_nm, speed_m_s);
    double tread_m_s2 =
        -(self->tyre.force_n.x * rubber->radius_m + brake_nm) * rubber->radius_m / rubber->inertia_kg_m2;
    double slip = 1 - (self->duty.tread_m_s + tread_m_s2 * ABS_LOOK_AHEAD_S) / speed_m_s;
    if (slip > ABS_SLIP * self->duty.friction)
        self->abs_limit = fmax(0, fmin(pedal, self->abs_limit) - ABS_RELEASE_PER_S * step_s);
    else
        self->abs_limit = fmin(1, self->abs_limit + ABS_APPLY_PER_S * step_s);
}

void wheel_brake(wheel *self, const vehicle_spec *spec, double pedal, double handbrake, double step_s)
{
    modulate(self, spec, pedal, step_s);
    double resistance = spec->tyre.rolling_resistance +
                        surface_traits_of(self->footing.ground.surface)->rolling_resistance +
                        FLAT_ROLLING_RESISTANCE * self->flatness;
    double torque_nm = fmin(pedal, self->abs_limit) * spec->axles[self->axle].brake_nm +
                       resistance * self->duty.load_n * spec->tyre.radius_m;
    if (self->axle == AXLE_REAR)
        torque_nm += handbrake * spec->handbrake_nm;
    self->spin_rad_s = approach(self->spin_rad_s, 0, torque_nm * step_s * wheel_mobility(self, &spec->tyre, step_s));
}
