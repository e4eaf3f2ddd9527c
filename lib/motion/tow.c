#include "motion/tow.h"

#define WAVE_S (TOW_STEPS_PER_WAVE * VEHICLE_STEP_S)
#define SPARE_DELAY_S 0.012 /* so that a wave has usually come before its turn */

/* A line's stretch is its delay over its impedance, and it adds their product to the cars' inertia. So keeping that
 * mass within bounds makes the stretch grow with the square of the delay. */
#define STRETCH_M_N_S2 9.6e-3
#define ROPE_LEAST_M_N 1.6e-4
#define BAR_LEAST_M_N 2e-5
#define STRETCH_RATIO 5.0     /* the whole's stretch over the line's; the rest is in the damped springs */
#define REDUCED_MASS_KG 700.0 /* of two cars, which the damper is tuned to */

#define ROPE_SNAPS_N 12000.0
#define BAR_SNAPS_N 30000.0
#define MAKING_UP_S 1.2
#define TREND_WAVES 50
#define FADES_FROM_S 0.45 /* of lateness */
#define LETS_GO_AT_S 1.0

/* The two ends measure along slightly different lines, so the length that they add up to drifts. */
#define DRIFT_ALLOWED_M 0.15
#define MENDING_M_S 0.01

#define EYE_ASIDE_M 0.3
#define EYE_HEIGHT_M 0.4

void tow_begin(tow_end *self, const tow_terms *terms)
{
    double line_delay_s = fmax(terms->delay_s, 0) + WAVE_S + SPARE_DELAY_S;
    double whole_m_n =
        fmax(STRETCH_M_N_S2 * square(line_delay_s - WAVE_S / 2), terms->is_bar ? BAR_LEAST_M_N : ROPE_LEAST_M_N);
    double line_m_n = whole_m_n / STRETCH_RATIO;

    /* A spring in series with a damped spring loses most at one frequency, which is put where the cars swing. */
    double root = sqrt(STRETCH_RATIO);
    double swing_rad_s = sqrt(root / (whole_m_n * REDUCED_MASS_KG));
    double spring_n_m = 2 / (whole_m_n - line_m_n);
    *self = (tow_end){.terms = *terms,
                      .impedance_n_s_m = line_delay_s / line_m_n,
                      .line_delay_s = line_delay_s,
                      .spring_n_m = spring_n_m,
                      .damper_n_s_m = spring_n_m * root / swing_rad_s,
                      .slack_m = terms->is_bar ? 0 : fmax(0, terms->slack_m) / 2,
                      .own = {.age_s = terms->age_s},
                      .heard_count = 1};
}

static const tow_wave *heard_number(const tow_end *self, uint64_t number)
{
    return &self->heard[number % TOW_MEMORY];
}

void tow_hear(tow_end *self, const tow_wave *wave)
{
    if (!(wave->age_s > heard_number(self, self->heard_count - 1)->age_s &&
          wave->age_s < self->own.age_s + LETS_GO_AT_S))
        return;
    self->heard[self->heard_count++ % TOW_MEMORY] = *wave;
    if (self->heard_count - self->playing > TOW_MEMORY)
        self->playing = self->heard_count - TOW_MEMORY;
}

static double trend_n_s(const tow_end *self)
{
    uint64_t oldest = self->heard_count > TOW_MEMORY ? self->heard_count - TOW_MEMORY : 1;
    const tow_wave *last = heard_number(self, self->playing);
    const tow_wave *first =
        heard_number(self, self->playing >= oldest + TREND_WAVES ? self->playing - TREND_WAVES : oldest);
    return (last->wave_n - first->wave_n) / fmax(last->age_s - first->age_s, WAVE_S);
}

/* Waves are played a fixed delay after they were made, since they carry the cars' common speed and jitter would turn
 * that into jerks. A late one is guessed from the trend, and the difference is made up when it comes. */
static double play_wave(tow_end *self, double outward_m_s, double *late_s)
{
    double due_s = self->own.age_s - self->line_delay_s;
    while (self->playing + 1 < self->heard_count && heard_number(self, self->playing)->age_s < due_s)
        self->playing++;
    const tow_wave *wave = heard_number(self, self->playing);
    *late_s = due_s - wave->age_s;
    if (self->playing == 0 || (self->playing == 1 && *late_s < -WAVE_S))
        return -self->impedance_n_s_m * outward_m_s; /* until the first wave, the line just goes along with the car */

    double trend = trend_n_s(self);
    double ending_n = wave->wave_n + trend * WAVE_S / 2;
    double due_n_s = wave->total_n_s + (ending_n + trend * *late_s / 2) * *late_s;
    self->taken_n_s = self->is_playing ? self->taken_n_s : due_n_s;
    self->is_playing = true;
    double wave_n = ending_n + trend * *late_s + (due_n_s - self->taken_n_s) / MAKING_UP_S;
    self->taken_n_s += wave_n * VEHICLE_STEP_S;
    return wave_n;
}

static double pull_on_line(tow_end *self, double outward_m_s, double incoming_n)
{
    double impedance = self->impedance_n_s_m;
    double spring_n = self->spring_n_m * self->stretch_m;
    double stretching_m_s = (impedance * outward_m_s + incoming_n - spring_n) / (impedance + self->damper_n_s_m);
    double tension_n = spring_n + self->damper_n_s_m * stretching_m_s;
    if (!self->terms.is_bar && (tension_n < 0 || self->slack_m > 0)) {
        tension_n = 0;
        stretching_m_s = -spring_n / self->damper_n_s_m;
        self->slack_m =
            fmax(0, self->slack_m + (stretching_m_s - incoming_n / impedance - outward_m_s) * VEHICLE_STEP_S);
    }
    self->stretch_m += stretching_m_s * VEHICLE_STEP_S;
    return tension_n;
}

static double mending_m_s(const tow_end *self, double span_m)
{
    const tow_wave *other = heard_number(self, self->heard_count - 1);
    double other_travel_m = other->travel_m + other->outward_m_s * (self->own.age_s - other->age_s);
    double drift_m = span_m - (self->terms.span_m + self->own.travel_m + other_travel_m);
    return fabs(drift_m) > DRIFT_ALLOWED_M ? copysign(MENDING_M_S, drift_m) : 0;
}

static bool finish_wave(tow_end *self, double incoming_n)
{
    if (++self->steps % TOW_STEPS_PER_WAVE != 0)
        return false;
    self->own.wave_n = (self->own.total_n_s - self->sent_total_n_s) / WAVE_S;
    self->sent_total_n_s = self->own.total_n_s;
    uint64_t slot = self->steps / TOW_STEPS_PER_WAVE % TOW_MEMORY;
    self->outgoing_n[slot] = self->own.wave_n;
    self->incoming_n[slot] = incoming_n;
    return true;
}

bool tow_step(tow_end *self, double outward_m_s, double span_m)
{
    outward_m_s += mending_m_s(self, span_m);
    double late_s = 0;
    double incoming_n = play_wave(self, outward_m_s, &late_s);
    double tension_n = pull_on_line(self, outward_m_s, incoming_n);

    self->own.age_s += VEHICLE_STEP_S;
    self->own.total_n_s += (2 * tension_n - incoming_n) * VEHICLE_STEP_S;
    self->own.travel_m += outward_m_s * VEHICLE_STEP_S;
    self->own.outward_m_s = outward_m_s;
    self->tension_n = tension_n * (1 - smoothstep((late_s - FADES_FROM_S) / (LETS_GO_AT_S - FADES_FROM_S)));
    if (late_s > LETS_GO_AT_S)
        self->fate = TOW_ABANDONED;
    if (!(fabs(self->tension_n) < (self->terms.is_bar ? BAR_SNAPS_N : ROPE_SNAPS_N)))
        self->fate = TOW_SNAPPED;
    if (self->fate != TOW_HOLDS)
        self->tension_n = 0;
    self->own.tension_n = self->tension_n;
    return finish_wave(self, incoming_n);
}

static double remembered(const tow_end *self, const double *waves_n, double ago_s)
{
    uint64_t back = (uint64_t)fmin(ago_s / WAVE_S, TOW_MEMORY - 1);
    return waves_n[(self->steps / TOW_STEPS_PER_WAVE + TOW_MEMORY - back) % TOW_MEMORY];
}

double tow_tension_along(const tow_end *self, double share)
{
    return (remembered(self, self->outgoing_n, (1 + share) * self->line_delay_s) +
            remembered(self, self->incoming_n, (1 - share) * self->line_delay_s)) /
           2;
}

/* As on most cars, the eyes are off the centre line, so even a straight pull is felt in the wheel. */
xyz tow_eye(body_model model, bool is_at_rear)
{
    const body_shape *shape = body_shape_of(model);
    return (xyz){shape->nose_m - (is_at_rear ? shape->length_m : 0), -EYE_ASIDE_M,
                 EYE_HEIGHT_M - shape->centre_height_m};
}

xyz tow_eye_in_world(body_model model, const motion_state *state, bool is_at_rear)
{
    xyz eye = tow_eye(model, is_at_rear);
    xy arm = xy_to_world(xy_of(eye), xy_from_heading(state->heading_rad));
    return xyz_add(state->position, xyz_at(arm, eye.z + eye.x * state->pitch_rad));
}
