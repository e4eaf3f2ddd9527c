#include "motion/gearbox.h"

#include "base/geometry.h"

#define DIRECTION_CHANGE_M_S 2.0 /* the gear for the other direction waits until the car is slower than this */
#define DISENGAGED_PEDAL 0.6
#define MATCHED_RPM 150.0 /* a gear slips in with no clutch when the engine is this near its speed */

/* An automatic's shift points, as shares of the engine's limit, with the throttle closed and wide open. */
#define GENTLE_UP_SHARE 0.31
#define FULL_UP_SHARE 0.9
#define GENTLE_DOWN_SHARE 0.16
#define FULL_DOWN_SHARE 0.48
#define SHIFT_INTERVAL_S 0.9

double gearbox_ratio(const gearbox_spec *spec, int gear)
{
    if (gear == GEAR_NEUTRAL)
        return 0;
    return spec->final_drive * (gear == GEAR_REVERSE ? -spec->reverse_ratio : spec->ratios[gear - 1]);
}

static double rpm_in_gear(const vehicle_spec *spec, int gear, double speed_m_s)
{
    return speed_m_s / spec->tyre.radius_m * gearbox_ratio(&spec->gearbox, gear) * RPM_PER_RAD_S;
}

static int automatic_choice(const vehicle_spec *spec, int gear, double speed_m_s, double throttle)
{
    double up_rpm = spec->engine.limit_rpm * mix(GENTLE_UP_SHARE, FULL_UP_SHARE, square(throttle));
    double down_rpm = spec->engine.limit_rpm * mix(GENTLE_DOWN_SHARE, FULL_DOWN_SHARE, square(square(throttle)));
    double rpm = rpm_in_gear(spec, gear, speed_m_s);
    if (gear < spec->gearbox.gear_count && rpm > up_rpm && rpm_in_gear(spec, gear + 1, speed_m_s) > down_rpm)
        return gear + 1;
    if (gear > 1 && rpm < down_rpm && rpm_in_gear(spec, gear - 1, speed_m_s) < up_rpm)
        return gear - 1;
    return gear;
}

static int cruising_gear(const vehicle_spec *spec, double speed_m_s)
{
    int gear = 1;
    while (automatic_choice(spec, gear, speed_m_s, 0) > gear)
        gear++;
    return gear;
}

void gearbox_reset(gearbox *self, const vehicle_spec *spec, gearbox_kind kind, double speed_m_s)
{
    int gear = speed_m_s < 0 ? GEAR_REVERSE : cruising_gear(spec, speed_m_s);
    if (kind == GEARBOX_MANUAL && fabs(speed_m_s) < DIRECTION_CHANGE_M_S)
        gear = GEAR_NEUTRAL;
    *self = (gearbox){.kind = kind,
                      .gear = gear,
                      .asked_gear = kind == GEARBOX_AUTOMATIC && gear > 1 ? 1 : gear,
                      .since_shift_s = SHIFT_INTERVAL_S};
}

static int asked_gear(const gearbox *self, const vehicle_spec *spec, const controls *input, const switches *buttons)
{
    int top = self->kind == GEARBOX_AUTOMATIC ? 1 : spec->gearbox.gear_count;
    if (input->has_lever)
        return (int)clamp(input->lever_gear, GEAR_REVERSE, top);
    if (switches_pressed(buttons, BUTTON_REVERSE))
        return GEAR_REVERSE;
    if (switches_pressed(buttons, BUTTON_DRIVE) && self->asked_gear < 1)
        return 1;
    int steps = switches_pressed(buttons, BUTTON_SHIFT_UP) - switches_pressed(buttons, BUTTON_SHIFT_DOWN);
    return (int)clamp(self->asked_gear + steps, GEAR_REVERSE, top);
}

static bool can_engage(const gearbox *self, const vehicle_spec *spec, int gear, const controls *input, double speed_m_s,
                       double engine_rpm)
{
    if (speed_m_s * (gear == GEAR_REVERSE ? 1 : -1) > DIRECTION_CHANGE_M_S)
        return false;
    double rpm = rpm_in_gear(spec, gear, speed_m_s);
    if (self->kind == GEARBOX_MANUAL)
        return input->clutch > DISENGAGED_PEDAL || fabs(rpm - engine_rpm) < MATCHED_RPM;
    return self->kind == GEARBOX_AUTOMATIC || rpm < spec->engine.limit_rpm;
}

static int next_gear(const gearbox *self, const vehicle_spec *spec, const controls *input, double speed_m_s)
{
    if (self->kind != GEARBOX_AUTOMATIC || self->asked_gear < 1)
        return self->asked_gear;
    if (self->gear < 1)
        return cruising_gear(spec, speed_m_s);
    if (self->since_shift_s < SHIFT_INTERVAL_S)
        return self->gear;
    return automatic_choice(spec, self->gear, speed_m_s, input->throttle);
}

void gearbox_step(gearbox *self, const vehicle_spec *spec, const controls *input, const switches *buttons,
                  double speed_m_s, double engine_rpm, double step_s)
{
    self->since_shift_s += step_s;
    self->asked_gear = asked_gear(self, spec, input, buttons);
    int gear = next_gear(self, spec, input, speed_m_s);
    if (gear == self->gear)
        return;
    self->has_changed_up = gear > self->gear;
    self->gear = can_engage(self, spec, gear, input, speed_m_s, engine_rpm) ? gear : GEAR_NEUTRAL;
    self->since_shift_s = 0;
}
