#include "motion/limbs.h"

#define HAND_RAD_S 16.0 /* the natural frequency of the arms */
#define HAND_DEG_S 480.0
#define LOCK_SHARE 0.99 /* a driver stops short of the end stop */

#define EASING_M_S3 2.5
#define URGENT_EASING_M_S3 25.0
#define URGENT_M_S2 (-2.8)
#define LEARNING_S 0.7
#define SHIFT_FELT_S 0.5
#define CREEP_M_S2 0.5
#define MOST_LEARNED_M_S2 4.0
#define COASTING_M_S2 0.08 /* for less than this, the foot stays off the brake */
#define PEDAL_PER_S 4.0
#define THROTTLE_PRESS_PER_S 0.6
#define AT_REST_M_S 0.15
#define ROLLING_BACK_M_S 0.03
#define HOLDING_M_S2 2.0
#define SETTLING_M_S2 (-0.6)

double limbs_lock_curvature(const vehicle *car)
{
    return tan(car->spec.steering.lock_rad * LOCK_SHARE) / body_wheelbase_m(car->spec.body);
}

static void turn_wheel(limbs *self, const intent *wish, const vehicle *car, double speed_m_s)
{
    const steering_spec *spec = &car->spec.steering;
    double cornering_g = wish->curvature_per_m * square(speed_m_s) / GRAVITY_M_S2;
    double road_wheel_rad =
        atan(wish->curvature_per_m * body_wheelbase_m(car->spec.body)) + spec->compliance_rad_per_g * cornering_g;
    double most_rad = spec->lock_rad * LOCK_SHARE;
    double wanted_deg = degrees(clamp(road_wheel_rad, -most_rad, most_rad) * spec->ratio);
    double pull_deg_s2 = square(HAND_RAD_S) * (wanted_deg - self->steer_deg) - 2 * HAND_RAD_S * self->steer_rate_deg_s;
    self->steer_rate_deg_s = clamp(self->steer_rate_deg_s + pull_deg_s2 * VEHICLE_STEP_S, -HAND_DEG_S, HAND_DEG_S);
    self->steer_deg += self->steer_rate_deg_s * VEHICLE_STEP_S;
}

static double throttle_for(const vehicle *car, double acceleration_m_s2)
{
    double ratio = fabs(gearbox_ratio(&car->spec.gearbox, car->gearbox.gear));
    double full_m_s2 = car->engine.peak_torque_nm * ratio / (car->spec.tyre.radius_m * car->spec.mass_kg);
    return full_m_s2 > 0
               ? engine_throttle_for(&car->engine, &car->spec.engine, clamp(acceleration_m_s2 / full_m_s2, 0, 1))
               : 0;
}

static double brake_for(const vehicle *car, double deceleration_m_s2)
{
    double full_nm = 2 * (car->spec.axles[AXLE_FRONT].brake_nm + car->spec.axles[AXLE_REAR].brake_nm);
    return vehicle_brake_pedal_for(deceleration_m_s2 * car->spec.mass_kg * car->spec.tyre.radius_m / full_nm);
}

static void ease_acceleration(limbs *self, const intent *wish)
{
    double wanted_m_s2 = wish->is_holding ? fmin(wish->acceleration_m_s2, SETTLING_M_S2) : wish->acceleration_m_s2;
    bool is_urgent = wanted_m_s2 < URGENT_M_S2 || self->acceleration_m_s2 < URGENT_M_S2;
    self->acceleration_m_s2 =
        approach(self->acceleration_m_s2, wanted_m_s2, (is_urgent ? URGENT_EASING_M_S3 : EASING_M_S3) * VEHICLE_STEP_S);
}

static void learn(limbs *self, const vehicle *car, double way)
{
    double felt_m_s2 = way * xyz_dot(car->body.acceleration, car->body.forward);
    double missing_m_s2 = self->acceleration_m_s2 - felt_m_s2;
    bool is_shifting = missing_m_s2 > 0 && car->gearbox.since_shift_s < SHIFT_FELT_S;
    if (!is_shifting && (missing_m_s2 > 0 ? self->throttle < 1 : self->brake < 1))
        self->learned_m_s2 = clamp(self->learned_m_s2 + missing_m_s2 * VEHICLE_STEP_S / LEARNING_S, -MOST_LEARNED_M_S2,
                                   MOST_LEARNED_M_S2);
}

static void press_pedals(limbs *self, const intent *wish, const vehicle *car, double speed_m_s, bool is_in_gear)
{
    double way = wish->is_reversing ? -1 : 1;
    double uphill_m_s2 = way * GRAVITY_M_S2 * car->body.forward.z;
    double throttle = 0;
    double brake = brake_for(car, HOLDING_M_S2 + fabs(uphill_m_s2));
    if (!is_in_gear || (wish->is_holding && way * speed_m_s < AT_REST_M_S)) {
        self->acceleration_m_s2 = 0;
        self->learned_m_s2 = -CREEP_M_S2;
    } else {
        ease_acceleration(self, wish);
        learn(self, car, way);
        double effort_m_s2 = self->acceleration_m_s2 + uphill_m_s2 + self->learned_m_s2;
        throttle = throttle_for(car, effort_m_s2);
        if (way * speed_m_s > -ROLLING_BACK_M_S)
            brake = brake_for(car, -effort_m_s2 - COASTING_M_S2);
    }
    self->throttle = approach(self->throttle, throttle,
                              (throttle > self->throttle ? THROTTLE_PRESS_PER_S : PEDAL_PER_S) * VEHICLE_STEP_S);
    self->brake = approach(self->brake, brake, PEDAL_PER_S * VEHICLE_STEP_S);
}

controls limbs_move(limbs *self, const intent *wish, const vehicle *car)
{
    double speed_m_s = xyz_dot(car->body.velocity, car->body.forward);
    bool is_in_gear = wish->is_reversing ? car->gearbox.gear == GEAR_REVERSE : car->gearbox.gear > GEAR_NEUTRAL;
    turn_wheel(self, wish, car, speed_m_s);
    press_pedals(self, wish, car, speed_m_s, is_in_gear);
    controls moved = {.steer_deg = self->steer_deg, .throttle = self->throttle, .brake = self->brake};
    if (!is_in_gear && fabs(speed_m_s) < AT_REST_M_S)
        moved.buttons = (1U << (wish->is_reversing ? BUTTON_REVERSE : BUTTON_DRIVE)) & ~car->switches.held;
    return moved;
}
