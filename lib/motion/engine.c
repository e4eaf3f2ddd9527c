#include "motion/engine.h"

#include "base/geometry.h"

#define INTAKE_LAG_S 0.06
#define IDLE_BAND_RPM 400.0 /* the governor would be wide open this far below idle */
#define IDLE_MOST_LOAD 0.7
#define FILLING_SHARE 0.4 /* of the limit: below this speed, a part-open throttle fills the cylinders better */
#define MOST_FILLING 3.0
#define LIMITER_BAND_RPM 150.0
#define STALL_RPM 350.0

/* Friction and pumping, as shares of the peak torque, at standstill and at the limit. */
#define LEAST_DRAG_SHARE 0.06
#define MOST_DRAG_SHARE 0.28

#define STARTER_SHARE 0.2 /* of the peak torque */
#define FIRING_RPM 400.0
#define CRANKING_S 1.5
#define RESTART_PEDAL 0.9 /* as with stop-start, the clutch pedal restarts a stalled engine */
#define RESTART_AFTER_S 1.5

#define BITE_PEDAL 0.75 /* the clutch starts to bite here, on the pedal's way up */
#define BITE_LINEAR_SHARE 0.45
#define HOME_PEDAL 0.1
#define SHIFT_S 0.25
#define SHIFT_THROTTLE_SHARE 0.4
#define ENGAGING_S 0.5
#define LOCKING_UP_S 2.0
#define LAUNCH_BAND_RPM 2200.0

#define CONVERTER_STALL_SHARE 0.42 /* of the limit: the engine's speed at full throttle against the brakes */
#define CONVERTER_GAIN 1.8
#define CONVERTER_COUPLES_AT 0.85
#define CONVERTER_OVERRUN_SHARE 0.15 /* of the peak torque: the most that it passes back to the engine */
#define LOCK_UP_IDLES 1.4

#define GEARBOX_EFFICIENCY 0.92

static double rpm_of(const engine *self)
{
    return self->spin_rad_s * RPM_PER_RAD_S;
}

static double full_torque(const engine_spec *spec, double rpm)
{
    double place = clamp(rpm / spec->limit_rpm, 0, 1) * (spec->torque_count - 1);
    int below = (int)fmin(place, spec->torque_count - 2);
    return mix(spec->torque_nm[below], spec->torque_nm[below + 1], place - below);
}

static double drag_torque(const engine *self, const engine_spec *spec, double rpm)
{
    return self->peak_torque_nm * mix(LEAST_DRAG_SHARE, MOST_DRAG_SHARE, fabs(rpm) / spec->limit_rpm);
}

static double idle_load(const engine *self, const engine_spec *spec)
{
    double drag_nm = drag_torque(self, spec, spec->idle_rpm);
    double steady = drag_nm / (drag_nm + full_torque(spec, spec->idle_rpm));
    return clamp(steady + (spec->idle_rpm - rpm_of(self)) / IDLE_BAND_RPM, 0, IDLE_MOST_LOAD);
}

void engine_reset(engine *self, const vehicle_spec *spec, const gearbox *box, double wheel_spin_rad_s)
{
    double idle_rad_s = spec->engine.idle_rpm / RPM_PER_RAD_S;
    double geared_rad_s = wheel_spin_rad_s * gearbox_ratio(&spec->gearbox, box->gear);
    *self = (engine){.spin_rad_s = fmax(idle_rad_s, geared_rad_s), .stalls = self->stalls, .is_running = true};
    for (int i = 0; i < spec->engine.torque_count; i++)
        self->peak_torque_nm = fmax(self->peak_torque_nm, spec->engine.torque_nm[i]);
    self->load = idle_load(self, &spec->engine);
}

static void stall_or_start(engine *self, const gearbox *box, const controls *input, double step_s)
{
    if (self->is_running) {
        self->is_running = rpm_of(self) > STALL_RPM;
        self->stalls += !self->is_running;
        self->stopped_s = 0;
        self->cranking_s = 0;
        return;
    }
    self->stopped_s += step_s;
    self->cranking_s = fmax(0, self->cranking_s - step_s);
    bool is_manual = box->kind == GEARBOX_MANUAL;
    bool is_free = !is_manual || box->gear == GEAR_NEUTRAL || input->clutch > BITE_PEDAL;
    bool restarts = self->stopped_s > RESTART_AFTER_S && (!is_manual || input->clutch > RESTART_PEDAL);
    if (!is_free)
        self->cranking_s = 0;
    else if (restarts || controls_hold(input, BUTTON_STARTER))
        self->cranking_s = CRANKING_S;
    self->is_running = self->cranking_s > 0 && rpm_of(self) > FIRING_RPM;
}

static double filling_gain(const engine *self, const engine_spec *spec)
{
    return clamp(FILLING_SHARE * spec->limit_rpm / fmax(rpm_of(self), 1), 1, MOST_FILLING);
}

double engine_throttle_for(const engine *self, const engine_spec *spec, double load)
{
    double gain = filling_gain(self, spec);
    return load / (gain - load * (gain - 1));
}

static void burn(engine *self, const engine_spec *spec, double throttle, double step_s)
{
    double rpm = rpm_of(self);
    double limiter = clamp((spec->limit_rpm - rpm) / LIMITER_BAND_RPM, 0, 1);
    double gain = filling_gain(self, spec);
    double opened = throttle * gain / (1 + throttle * (gain - 1));
    double asked = self->is_running ? mix(idle_load(self, spec), 1, opened) * limiter : 0;
    self->load = mix(self->load, asked, step_s / INTAKE_LAG_S);

    double drag_nm = drag_torque(self, spec, rpm);
    double torque_nm = self->load * (full_torque(spec, rpm) + drag_nm);
    if (self->cranking_s > 0)
        torque_nm += STARTER_SHARE * self->peak_torque_nm;
    self->spin_rad_s += torque_nm * step_s / spec->inertia_kg_m2;
    self->spin_rad_s = approach(self->spin_rad_s, 0, drag_nm * step_s / spec->inertia_kg_m2);
}

/* The share of the clutch's full torque that it can carry now. */
static double clutch_grip(engine *self, const engine_spec *spec, const gearbox *box, double pedal, double shaft_rpm,
                          double step_s)
{
    double bite = clamp((BITE_PEDAL - pedal) / (BITE_PEDAL - HOME_PEDAL), 0, 1);
    double pedal_grip = bite * mix(BITE_LINEAR_SHARE, 1, square(square(bite)));
    if (box->kind == GEARBOX_MANUAL)
        return pedal_grip;
    bool is_automatic = box->kind == GEARBOX_AUTOMATIC;
    bool may_lock = shaft_rpm > spec->idle_rpm * LOCK_UP_IDLES && (!is_automatic || box->gear > 1);
    self->engagement = may_lock ? fmin(1, self->engagement + step_s / (is_automatic ? LOCKING_UP_S : ENGAGING_S)) : 0;
    if (box->since_shift_s < SHIFT_S) {
        self->engagement = 0;
        return 0;
    }
    if (is_automatic)
        return square(self->engagement);
    double launch = clamp((rpm_of(self) - spec->idle_rpm) / LAUNCH_BAND_RPM, 0, 1);
    return fmin(pedal_grip, square(fmax(self->engagement, launch)));
}

/* Takes the pump's torque from the engine, and returns the turbine's. */
static double convert_torque(engine *self, const engine_spec *spec, double shaft_rad_s, double step_s)
{
    double stall_rad_s = CONVERTER_STALL_SHARE * spec->limit_rpm / RPM_PER_RAD_S;
    double pump_nm =
        self->peak_torque_nm * (square(self->spin_rad_s) - square(fmax(0, shaft_rad_s))) / square(stall_rad_s);
    pump_nm = fmax(pump_nm, -CONVERTER_OVERRUN_SHARE * self->peak_torque_nm);
    double coupled = clamp(shaft_rad_s / (CONVERTER_COUPLES_AT * fmax(self->spin_rad_s, 1)), 0, 1);
    self->spin_rad_s -= pump_nm * step_s / spec->inertia_kg_m2;
    return pump_nm * mix(CONVERTER_GAIN, 1, coupled);
}

/* The torque that would bring both sides to one speed within the step, as far as friction allows. */
static double slip_clutch(engine *self, const engine_spec *spec, double shaft_rad_s, double shaft_mobility,
                          double most_nm, double step_s)
{
    double locking_nm = (self->spin_rad_s - shaft_rad_s) / ((1 / spec->inertia_kg_m2 + shaft_mobility) * step_s);
    double torque_nm = clamp(locking_nm, -most_nm, most_nm);
    self->spin_rad_s -= torque_nm * step_s / spec->inertia_kg_m2;
    return torque_nm;
}

static double shift_throttle_share(const gearbox *box)
{
    if (box->kind == GEARBOX_MANUAL || box->since_shift_s >= SHIFT_S)
        return 1;
    if (box->kind == GEARBOX_AUTOMATIC)
        return box->has_changed_up ? SHIFT_THROTTLE_SHARE : 1;
    return 0;
}

double engine_step(engine *self, const vehicle_spec *spec, const gearbox *box, const controls *input,
                   const driveline *wheels, double step_s)
{
    stall_or_start(self, box, input, step_s);
    burn(self, &spec->engine, input->throttle * shift_throttle_share(box), step_s);
    if (box->gear == GEAR_NEUTRAL)
        return 0;

    double ratio = gearbox_ratio(&spec->gearbox, box->gear);
    double shaft_rad_s = wheels->spin_rad_s * ratio;
    double grip = clutch_grip(self, &spec->engine, box, input->clutch, shaft_rad_s * RPM_PER_RAD_S, step_s);
    double torque_nm = box->kind == GEARBOX_AUTOMATIC ? convert_torque(self, &spec->engine, shaft_rad_s, step_s) : 0;
    torque_nm += slip_clutch(self, &spec->engine, shaft_rad_s, wheels->mobility * square(ratio),
                             grip * spec->gearbox.clutch_nm, step_s);
    return torque_nm * ratio * (torque_nm > 0 ? GEARBOX_EFFICIENCY : 1);
}
