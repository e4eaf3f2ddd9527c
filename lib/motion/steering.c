#include "motion/steering.h"

#define COLUMN_LAG_S 0.024
#define RATE_LAG_S 0.004
#define MOST_HAND_RATE_RAD_S 60.0

#define TRAIL_ENDS_AT 0.9 /* the saturation at which the pneumatic trail is gone */
#define SCRUB_RADIUS_M 0.008
#define JACKING_M 0.03        /* steering lifts the nose, which centres the wheel at a crawl */
#define KERB_ARM_M 0.05       /* a kerb meets the tyre ahead of the steering axis */
#define TWIST_ARM_M 0.04      /* the patch's friction acts at this radius */
#define TWIST_SLIDES_RAD 0.05 /* at the road wheel */
#define TWIST_ROLLS_OUT_M 0.12
#define ROLLING_FROM_M_S 0.3
#define ROLLING_BY_M_S 3.0
#define STEADYING_FROM_M_S 15.0
#define STEADYING_BY_M_S 40.0
#define STIFFEST_M_S 34.0 /* a stiffer feel than at this speed would make a light wheel ring */
#define MOST_STEADYING 0.5
#define PARKING_ASSIST_ENDS_M_S 14.0

/* A motor's damping comes late, so there is just enough of it to settle a wheel that is let go. */
#define LEAST_DAMPING_NM_S 0.12
#define MOST_DAMPING_NM_S 0.6
#define MOST_DAMPING_BY_M_S 35.0
#define DAMPING_LIMIT_NM 2.0

#define END_STOP_NM_RAD 18.0
#define END_STOP_DAMPING_NM_S 0.3
#define END_STOP_BEDS_RAD 0.05
#define END_STOP_LIMIT_NM 8.0

#define TEXTURE_NM 0.7 /* on the roughest ground */
#define TEXTURE_FULL_M_S 8.0
#define JOLT_NM_PER_M_S 4.0
#define STEADY_PUSH_M_S 0.03 /* in one step */
#define JOLT_LIMIT_NM 8.0
#define JOLT_FADES_S 0.07
#define ROAD_LIMIT_NM 8.0

static double front_static_load(const wheel *wheels)
{
    return wheels[WHEEL_FRONT_LEFT].static_load_n + wheels[WHEEL_FRONT_RIGHT].static_load_n;
}

/* Where the hands put the road wheels, once the column has caught up. */
static double asked_road_wheel(const steering *self, const steering_spec *spec, const wheel *wheels)
{
    double side_force_n = wheels[WHEEL_FRONT_LEFT].tyre.force_n.y + wheels[WHEEL_FRONT_RIGHT].tyre.force_n.y;
    return clamp(self->hand_rad / spec->ratio, -spec->lock_rad, spec->lock_rad) -
           spec->compliance_rad_per_g * side_force_n / front_static_load(wheels);
}

void steering_turn(steering *self, const vehicle_spec *spec, const wheel *wheels, double steer_deg, double step_s)
{
    double turned_rad = self->is_held ? radians(steer_deg) - self->hand_rad : 0;
    double rate_rad_s = clamp(turned_rad / step_s, -MOST_HAND_RATE_RAD_S, MOST_HAND_RATE_RAD_S);
    self->hand_rate_rad_s = mix(self->hand_rate_rad_s, rate_rad_s, step_s / RATE_LAG_S);
    self->hand_rad = radians(steer_deg);
    self->is_held = true;
    self->road_wheel_rad =
        mix(self->road_wheel_rad, asked_road_wheel(self, &spec->steering, wheels), step_s / COLUMN_LAG_S);

    double twist = turned_rad / spec->steering.ratio / TWIST_SLIDES_RAD;
    double rolled_m = fabs(wheels[WHEEL_FRONT_LEFT].duty.velocity.x) * step_s;
    self->wind_up = (self->wind_up + twist) / (1 + fabs(twist) + rolled_m / TWIST_ROLLS_OUT_M);
    self->rolled_m += rolled_m;
}

xy steering_direction(const steering *self, const wheel *wheels, wheel_place place)
{
    if (wheels[place].axle == AXLE_REAR)
        return (xy){1, 0};
    double wheelbase_m = wheels[WHEEL_FRONT_LEFT].mount.x - wheels[WHEEL_REAR_LEFT].mount.x;
    double tangent = tan(self->road_wheel_rad);
    return xy_unit((xy){wheelbase_m - wheels[place].mount.y * tangent, wheelbase_m * tangent});
}

/* A free wheel that follows the front tyres' slip lets a fast car weave. So, as electric power steering does, part of
 * the slip that is felt at speed is the one that this steering would settle at. */
static double steadied_slip(const vehicle_spec *spec, double slip, double road_wheel_rad, double speed_m_s)
{
    double steer_per_g = body_wheelbase_m(spec->body) * GRAVITY_M_S2 / square(fmin(speed_m_s, STIFFEST_M_S)) +
                         spec->steering.compliance_rad_per_g;
    double settled =
        road_wheel_rad / steer_per_g / (spec->tyre.across.stiffness * spec->axles[AXLE_FRONT].cornering_stiffness);
    double share =
        MOST_STEADYING * smoothstep((speed_m_s - STEADYING_FROM_M_S) / (STEADYING_BY_M_S - STEADYING_FROM_M_S));
    return mix(slip, settled, share);
}

/* The rolling tyre's moment is taken at the slip that the hands ask for now. The column and the carcass reach it some
 * tens of milliseconds later, and that lag on top of the motor's would make a free wheel swing. */
static double aligning_moment(const steering *self, const wheel *corner, const vehicle_spec *spec, double lead_rad)
{
    const tyre_duty *duty = &corner->duty;
    double rolling = smoothstep((duty->velocity.x - ROLLING_FROM_M_S) / (ROLLING_BY_M_S - ROLLING_FROM_M_S));
    if (rolling == 0)
        return 0; /* backwards too, where the trail would throw a free wheel to the lock */
    double asked_slip = lead_rad - duty->velocity.y / duty->velocity.x;
    double hands_rad = clamp(self->hand_rad / spec->steering.ratio, -spec->steering.lock_rad, spec->steering.lock_rad);
    xy slip = {corner->tyre.slip.x, steadied_slip(spec, asked_slip, hands_rad, duty->velocity.x)};
    double saturation = 0;
    double side_force_n = tyre_force(&spec->tyre, duty, slip, &saturation).y;
    double pneumatic_m = spec->steering.pneumatic_trail_m * (1 - smoothstep(saturation / TRAIL_ENDS_AT));
    double trail_m = spec->steering.caster_trail_m + pneumatic_m;
    return -side_force_n * trail_m * rolling;
}

static double kerb_moment(const wheel *corner, const chassis *body)
{
    if (corner->footing.step_m == 0)
        return 0;
    xy push_n = xy_to_local(xy_scale(corner->footing.slope, -corner->duty.load_n), body->level_forward);
    return KERB_ARM_M * (push_n.y - push_n.x * copysign(1, corner->mount.y));
}

static double kingpin_moment(const steering *self, const vehicle_spec *spec, const wheel *corner, const chassis *body,
                             double lead_rad)
{
    double load_n = corner->duty.load_n;
    return aligning_moment(self, corner, spec, lead_rad) + kerb_moment(corner, body) -
           corner->tyre.force_n.x * copysign(SCRUB_RADIUS_M, corner->mount.y) -
           load_n * JACKING_M * (self->road_wheel_rad + lead_rad) -
           load_n * corner->duty.friction * TWIST_ARM_M * self->wind_up;
}

/* Three waves whose lengths share no factor stand in for the surface's bumps. */
static double texture_torque(const steering *self, const wheel *wheels, double speed_m_s)
{
    const surface_traits *left = surface_traits_of(wheels[WHEEL_FRONT_LEFT].footing.ground.surface);
    const surface_traits *right = surface_traits_of(wheels[WHEEL_FRONT_RIGHT].footing.ground.surface);
    const surface_traits *rougher = left->roughness > right->roughness ? left : right;
    double phase = 2 * M_PI * self->rolled_m / rougher->grain_m;
    double bumps = (sin(phase) + sin(phase * M_SQRT1_2) + sin(phase / M_E)) / 3;
    return TEXTURE_NM * rougher->roughness * bumps * fmin(1, speed_m_s / TEXTURE_FULL_M_S);
}

static double damping_torque(const steering *self, double speed_m_s)
{
    double damping = mix(LEAST_DAMPING_NM_S, MOST_DAMPING_NM_S, fmin(1, speed_m_s / MOST_DAMPING_BY_M_S));
    return -clamp(damping * self->hand_rate_rad_s, -DAMPING_LIMIT_NM, DAMPING_LIMIT_NM);
}

static double end_stop_torque(const steering *self, const steering_spec *spec)
{
    double past_rad = fabs(self->hand_rad) - spec->lock_rad * spec->ratio;
    if (past_rad <= 0)
        return 0;
    double side = copysign(1, self->hand_rad);
    double damping_nm = END_STOP_DAMPING_NM_S * self->hand_rate_rad_s * side * fmin(1, past_rad / END_STOP_BEDS_RAD);
    return -side * clamp(END_STOP_NM_RAD * past_rad + damping_nm, 0, END_STOP_LIMIT_NM);
}

void steering_feel(steering *self, const vehicle_spec *spec, const wheel *wheels, const chassis *body, double step_s)
{
    const steering_spec *column = &spec->steering;
    double speed_m_s = fabs(wheels[WHEEL_FRONT_LEFT].duty.velocity.x);
    double lead_rad = asked_road_wheel(self, column, wheels) - self->road_wheel_rad;
    double moment_nm = kingpin_moment(self, spec, &wheels[WHEEL_FRONT_LEFT], body, lead_rad) +
                       kingpin_moment(self, spec, &wheels[WHEEL_FRONT_RIGHT], body, lead_rad);
    double assist = mix(column->parking_assist, column->assist, smoothstep(speed_m_s / PARKING_ASSIST_ENDS_M_S));
    double road_nm = clamp(moment_nm * (1 - assist) / column->ratio, -ROAD_LIMIT_NM, ROAD_LIMIT_NM);
    self->torque_nm = road_nm + texture_torque(self, wheels, speed_m_s) + damping_torque(self, speed_m_s) +
                      end_stop_torque(self, column);
    self->jolt_nm *= 1 - step_s / JOLT_FADES_S;
    if (fabs(self->jolt_nm) < 1e-6)
        self->jolt_nm = 0;
}

/* The wheel turns the way that the nose is knocked. A square blow is felt too, but a square, steady push is not. */
void steering_jolt(steering *self, xy velocity_change)
{
    double turning_m_s = velocity_change.y;
    double felt_m_s = fmax(fabs(turning_m_s), xy_length(velocity_change) - STEADY_PUSH_M_S);
    double size_nm = copysign(JOLT_NM_PER_M_S * felt_m_s, turning_m_s);
    self->jolt_nm = clamp(self->jolt_nm + size_nm, -JOLT_LIMIT_NM, JOLT_LIMIT_NM);
}
