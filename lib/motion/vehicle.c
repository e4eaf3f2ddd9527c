#include "motion/vehicle.h"

#include "motion/contact.h"

#define AIR_KG_M3 1.2
#define MOST_STEER_DEG 1440.0
#define MOST_PLACED_M_S 90.0
#define BRAKE_SLACK 0.015 /* of the pedal's travel, before the pads touch */
#define BRAKE_LINEAR_SHARE 0.45
#define BRAKE_LAG_S 0.03
#define PARKED_PRESSURE 0.5
#define TRACTION_SLIP 0.12
#define TRACTION_LEAST_M_S 5.0
#define TRACTION_CUT_PER_S 6.0
#define TRACTION_RETURN_PER_S 1.5
#define SAME_KERB_S 3.0
#define ABS_SHOWS_S 0.3
#define LONG_AGO_S 1e3
#define SQUEAL_FROM 0.55 /* saturations */
#define SQUEAL_FULL 2.0
#define FULL_NOISE_M_S 4.0
#define HANDBRAKE_LAMP_FROM 0.1

static double finite_within(double value, double low, double high)
{
    return isfinite(value) ? clamp(value, low, high) : 0;
}

static controls within_range(const controls *input)
{
    controls safe = *input;
    safe.steer_deg = finite_within(input->steer_deg, -MOST_STEER_DEG, MOST_STEER_DEG);
    safe.throttle = finite_within(input->throttle, 0, 1);
    safe.brake = finite_within(input->brake, 0, 1);
    safe.clutch = finite_within(input->clutch, 0, 1);
    safe.handbrake = finite_within(input->handbrake, 0, 1);
    return safe;
}

static gearbox_kind gearbox_in_use(const vehicle *self)
{
    if (self->options.gearbox != GEARBOX_BY_CONTROLS)
        return self->options.gearbox;
    return self->input.has_lever ? GEARBOX_MANUAL : GEARBOX_AUTOMATIC;
}

static double forward_speed(const vehicle *self)
{
    return xyz_dot(self->body.velocity, self->body.forward);
}

void vehicle_init(vehicle *self, const vehicle_spec *spec, const vehicle_options *options)
{
    *self = (vehicle){.spec = *spec,
                      .options = options ? *options : (vehicle_options){0},
                      .since_wall_s = LONG_AGO_S,
                      .since_kerb_s = LONG_AGO_S,
                      .since_abs_s = LONG_AGO_S};
    vehicle_place(self, NULL, (xyz){0, 0, 0}, 0, 0);
}

static void stand_wheels(vehicle *self, const ground *land, xyz place)
{
    for (wheel_place i = 0; i < WHEEL_COUNT; i++) {
        wheel *corner = &self->wheels[i];
        wheel_fit(corner, &self->spec, i);
        xy offset = xy_of(chassis_to_world(&self->body, corner->mount));
        footing_reset(&corner->footing, land, xyz_at(xy_add(xy_of(place), offset), place.z));
    }
}

/* Leans the body to the plane through its four footings. */
static void lean_on_wheels(vehicle *self, xyz place)
{
    xyz feet[WHEEL_COUNT];
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        feet[i] = xyz_at(self->wheels[i].footing.place, self->wheels[i].footing.height_m);
    xyz up = xyz_unit(xyz_cross(xyz_sub(feet[WHEEL_FRONT_RIGHT], feet[WHEEL_REAR_LEFT]),
                                xyz_sub(feet[WHEEL_FRONT_LEFT], feet[WHEEL_REAR_RIGHT])));
    xy tilt = xy_to_local(xy_of(up), self->body.level_forward);
    chassis_orient(&self->body, self->body.heading_rad, atan2(-tilt.x, up.z), -asin(tilt.y));

    self->body.position = xyz_at(xy_of(place), 0);
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        self->body.position.z += (feet[i].z - chassis_to_world(&self->body, self->wheels[i].mount).z) / WHEEL_COUNT;
}

void vehicle_place(vehicle *self, const ground *land, xyz place, double heading_rad, double speed_m_s)
{
    speed_m_s = finite_within(speed_m_s, -MOST_PLACED_M_S, MOST_PLACED_M_S);
    self->body = (chassis){0};
    chassis_orient(&self->body, isfinite(heading_rad) ? heading_rad : 0, 0, 0);
    /* Leaning moves the wheels a little, so it is done twice. */
    for (int pass = 0; pass < 2; pass++) {
        stand_wheels(self, land, place);
        lean_on_wheels(self, place);
    }
    self->body.velocity = xyz_scale(self->body.forward, speed_m_s);

    double spin_rad_s = speed_m_s / self->spec.tyre.radius_m;
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        self->wheels[i].spin_rad_s = spin_rad_s;
    self->steering = (steering){0};
    self->brake_pressure = 0;
    self->traction_share = 1;
    self->impact_m_s = 0;
    gearbox_reset(&self->gearbox, &self->spec, gearbox_in_use(self), speed_m_s);
    engine_reset(&self->engine, &self->spec, &self->gearbox, spin_rad_s);
}

double vehicle_brake_pedal_for(double share)
{
    if (share <= 0)
        return 0;
    double curved_share = 1 - BRAKE_LINEAR_SHARE;
    double travel =
        (sqrt(square(BRAKE_LINEAR_SHARE) + 4 * curved_share * share) - BRAKE_LINEAR_SHARE) / (2 * curved_share);
    return fmin(1, mix(BRAKE_SLACK, 1, travel));
}

static void work_controls(vehicle *self, const controls *input)
{
    self->input = within_range(input);
    switches_step(&self->switches, &self->input);
    steering_turn(&self->steering, &self->spec, self->wheels, self->input.steer_deg, VEHICLE_STEP_S);
    if (self->gearbox.kind != gearbox_in_use(self))
        gearbox_reset(&self->gearbox, &self->spec, gearbox_in_use(self), forward_speed(self));
    gearbox_step(&self->gearbox, &self->spec, &self->input, &self->switches, forward_speed(self),
                 self->engine.spin_rad_s * RPM_PER_RAD_S, VEHICLE_STEP_S);

    /* The pedal is progressive, since a rig's pedal is light and gentle stops need its first half. */
    double travel = fmax(0, self->input.brake - BRAKE_SLACK) / (1 - BRAKE_SLACK);
    double pressure = fmax(mix(square(travel), travel, BRAKE_LINEAR_SHARE), self->is_parked ? PARKED_PRESSURE : 0);
    self->brake_pressure =
        approach(self->brake_pressure, pressure,
                 (fabs(pressure - self->brake_pressure) + BRAKE_SLACK) * VEHICLE_STEP_S / BRAKE_LAG_S);
}

static wrench bear_on_ground(vehicle *self, const ground *land, double wetness)
{
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        wheel_find_ground(&self->wheels[i], &self->spec, &self->body, land);
    double drag_n_s_m = AIR_KG_M3 / 2 * self->spec.drag_area_m2 * xyz_length(self->body.velocity);
    wrench load = {.force_n = xyz_scale(self->body.velocity, -drag_n_s_m)};
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        wheel_bear(&self->wheels[i], &self->wheels[i ^ 1U], &self->spec, &self->body,
                   steering_direction(&self->steering, self->wheels, i), wetness, VEHICLE_STEP_S, &load);
    return load;
}

/* Open differentials give each wheel a fixed share of the torque. */
static double drive_share(const vehicle *self, const wheel *corner)
{
    return self->spec.axles[corner->axle].drive_share / 2;
}

static void control_traction(vehicle *self)
{
    bool is_spinning = false;
    for (wheel_place i = 0; i < WHEEL_COUNT; i++) {
        const tyre_duty *duty = &self->wheels[i].duty;
        double speed_m_s = fabs(duty->velocity.x);
        is_spinning |=
            fabs(duty->tread_m_s) - speed_m_s > TRACTION_SLIP * duty->friction * fmax(speed_m_s, TRACTION_LEAST_M_S);
    }
    double rate_per_s = is_spinning && self->spec.has_traction_control ? -TRACTION_CUT_PER_S : TRACTION_RETURN_PER_S;
    self->traction_share = clamp(self->traction_share + rate_per_s * VEHICLE_STEP_S, 0, 1);
}

static void turn_wheels(vehicle *self)
{
    const tyre_spec *rubber = &self->spec.tyre;
    driveline driven = {0};
    for (wheel_place i = 0; i < WHEEL_COUNT; i++) {
        wheel *corner = &self->wheels[i];
        wheel_drive(corner, rubber, -corner->tyre.force_n.x * rubber->radius_m, VEHICLE_STEP_S);
        driven.spin_rad_s += drive_share(self, corner) * corner->spin_rad_s;
        driven.mobility += square(drive_share(self, corner)) * wheel_mobility(corner, rubber, VEHICLE_STEP_S);
    }
    control_traction(self);
    controls pedals = self->input;
    pedals.throttle *= self->traction_share;
    double torque_nm = engine_step(&self->engine, &self->spec, &self->gearbox, &pedals, &driven, VEHICLE_STEP_S);
    for (wheel_place i = 0; i < WHEEL_COUNT; i++) {
        wheel *corner = &self->wheels[i];
        wheel_drive(corner, rubber, torque_nm * drive_share(self, corner), VEHICLE_STEP_S);
        wheel_brake(corner, &self->spec, self->brake_pressure, self->input.handbrake, VEHICLE_STEP_S);
    }
}

static void note_events(vehicle *self)
{
    self->since_kerb_s += VEHICLE_STEP_S;
    self->since_abs_s += VEHICLE_STEP_S;
    for (wheel_place i = 0; i < WHEEL_COUNT; i++) {
        if (self->wheels[i].abs_limit < self->brake_pressure)
            self->since_abs_s = 0;
        if (self->wheels[i].footing.has_met_kerb) {
            self->kerb_hits += self->since_kerb_s > SAME_KERB_S;
            self->since_kerb_s = 0;
        }
    }
}

void vehicle_step(vehicle *self, const controls *input, const ground *land, double wetness)
{
    self->impact_m_s = 0;
    work_controls(self, input);
    wrench load = bear_on_ground(self, land, finite_within(wetness, 0, 1));
    steering_feel(&self->steering, &self->spec, self->wheels, &self->body, VEHICLE_STEP_S);
    turn_wheels(self);
    chassis_step(&self->body, &self->spec, &load, VEHICLE_STEP_S);
    vehicle_touch_walls(self, land);
    note_events(self);
}

static uint8_t lit_lamps(const vehicle *self)
{
    const switches *stalks = &self->switches;
    return (uint8_t)((self->input.brake > BRAKE_SLACK ? LAMP_BRAKE : 0) | indicator_lamp(stalks->indicator) |
                     (stalks->are_headlamps_on ? LAMP_HEAD : 0) |
                     (self->gearbox.gear == GEAR_REVERSE ? LAMP_REVERSE : 0) |
                     (controls_hold(&self->input, BUTTON_HORN) ? LAMP_HORN : 0));
}

motion_state vehicle_motion(const vehicle *self, double t)
{
    const chassis *body = &self->body;
    return (motion_state){.t = t,
                          .position = body->position,
                          .velocity = body->velocity,
                          .acceleration = xy_of(body->acceleration),
                          .heading_rad = body->heading_rad,
                          .yaw_rate_rad_s = chassis_yaw_rate(body),
                          .pitch_rad = body->pitch_rad,
                          .roll_rad = body->roll_rad,
                          .lamps = lit_lamps(self)};
}

static void read_wheel(const wheel *corner, vehicle_readings *readings)
{
    ground_surface surface = corner->footing.ground.surface;
    double speed_m_s = fmax(xy_length(corner->duty.velocity), fabs(corner->duty.tread_m_s));
    double moving = corner->duty.load_n > 0 ? fmin(1, speed_m_s / FULL_NOISE_M_S) : 0;
    double slip = clamp((corner->tyre.saturation - SQUEAL_FROM) / (SQUEAL_FULL - SQUEAL_FROM), 0, 1);
    double roughness = fabs(corner->footing.step_m) > 0 ? 1 : surface_traits_of(surface)->roughness;
    readings->tyre_slip = fmax(readings->tyre_slip, slip * moving);
    readings->roughness = fmax(readings->roughness, roughness * moving);
    readings->wheels_off_road += !ground_is_road(surface);
}

vehicle_readings vehicle_read(const vehicle *self)
{
    vehicle_readings readings = {.speed_m_s = forward_speed(self),
                                 .engine_rpm = fmax(0, self->engine.spin_rad_s * RPM_PER_RAD_S),
                                 .engine_load = self->engine.load,
                                 .gear = self->gearbox.gear,
                                 .road_wheel_rad = self->steering.road_wheel_rad,
                                 .impact_m_s = self->impact_m_s,
                                 .wall_hits = self->wall_hits,
                                 .kerb_hits = self->kerb_hits,
                                 .stalls = self->engine.stalls,
                                 .is_engine_running = self->engine.is_running,
                                 .is_automatic = self->gearbox.kind == GEARBOX_AUTOMATIC,
                                 .is_abs_working = self->since_abs_s < ABS_SHOWS_S,
                                 .is_handbrake_on = HANDBRAKE_LAMP_FROM < self->input.handbrake,
                                 .are_wipers_on = self->switches.are_wipers_on};
    for (wheel_place i = 0; i < WHEEL_COUNT; i++)
        read_wheel(&self->wheels[i], &readings);
    return readings;
}

double vehicle_steering_torque(const vehicle *self)
{
    return self->steering.torque_nm + self->steering.jolt_nm;
}
