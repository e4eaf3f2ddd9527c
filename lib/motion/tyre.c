#include "motion/tyre.h"

#define PEAK_SCALED_SLIP 2.0 /* B times the slip, where the formula peaks */

/* Rolling damps the carcass. Without it, the rubber's own damping has to settle the car. */
#define ROLLING_M_S 3.0
#define STANDING_DAMPING_S 0.04
#define ROLLING_DAMPING_S 0.002

/* A standing tyre slides before it is wound up further than this, so a skid ends with no spring back. */
#define STANDING_SLIP_LIMIT 0.08
#define SLIP_LIMIT_PER_M_S 0.4

static double magic_formula(const tyre_curve *curve, double scaled_slip)
{
    return sin(curve->shape * atan(scaled_slip - curve->curvature * (scaled_slip - atan(scaled_slip))));
}

xy tyre_force(const tyre_spec *spec, const tyre_duty *duty, xy slip, double *saturation)
{
    xy peak = {spec->along.peak_friction * duty->friction,
               spec->across.peak_friction * duty->friction * duty->side_grip};
    xy scaled = {slip.x * spec->along.stiffness / (spec->along.shape * peak.x),
                 slip.y * spec->across.stiffness * duty->side_stiffness / (spec->across.shape * peak.y)};
    double combined = xy_length(scaled);
    *saturation = combined / PEAK_SCALED_SLIP;
    if (combined < 1e-12)
        return (xy){0, 0};
    double share = duty->load_n / combined;
    return (xy){scaled.x * share * peak.x * magic_formula(&spec->along, combined),
                scaled.y * share * peak.y * magic_formula(&spec->across, combined)};
}

/* Implicit, so that it is stable at any speed. */
static double relax(double slip, double sliding_m_s, double rolling_m_s, double length_m, double step_s)
{
    return (slip * length_m + sliding_m_s * step_s) / (length_m + rolling_m_s * step_s);
}

static xy limit_length(xy vector, double most)
{
    double length = xy_length(vector);
    return length > most ? xy_scale(vector, most / length) : vector;
}

void tyre_step(tyre *self, const tyre_spec *spec, const tyre_duty *duty, double step_s)
{
    if (duty->load_n <= 0) {
        *self = (tyre){0};
        return;
    }
    xy sliding = {duty->tread_m_s - duty->velocity.x, -duty->velocity.y};
    double rolling_m_s = fmax(fabs(duty->velocity.x), fabs(duty->tread_m_s));
    double speed_m_s = fmax(xy_length(duty->velocity), rolling_m_s);
    xy relaxed = {relax(self->slip.x, sliding.x, rolling_m_s, spec->along.relaxation_m, step_s),
                  relax(self->slip.y, sliding.y, rolling_m_s, spec->across.relaxation_m, step_s)};

    double damping_s = mix(STANDING_DAMPING_S, ROLLING_DAMPING_S, smoothstep(speed_m_s / ROLLING_M_S));
    xy damped = xy_add_scaled(relaxed, xy_sub(relaxed, self->slip), damping_s / step_s);
    self->force_n = tyre_force(spec, duty, damped, &self->saturation);
    self->damping_n_s_m = spec->along.stiffness * duty->load_n * damping_s / spec->along.relaxation_m;
    self->slip = limit_length(relaxed, STANDING_SLIP_LIMIT * duty->friction + SLIP_LIMIT_PER_M_S * speed_m_s);
}
