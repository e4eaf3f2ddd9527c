#include "support/driving/towing.h"

#include "feel/coupling.h"
#include "force/safety.h"
#include "motion/contact.h"
#include "support/driving/manoeuvres.h"

#include <glib.h>
#include <string.h>

#define SPAN_M 5.0
#define STALL_S 0.3
#define STALLS_EVERY_S 2.3
#define PULLS_FROM_S 2.0
#define TRIAL_S 22.0
#define NOISE_N 50.0 /* a smaller change of the tension is no swing */
#define SHAKE_M 0.01

typedef struct tow_pair {
    tow_trial trial;
    tow_end ends[2];
    channel *from[2];
    tow_wave last_heard[2];
    double tensions_n[2], now_s, work_j;
} tow_pair;

static tow_pair *open_pair(const tow_trial *trial)
{
    tow_pair *self = g_new0(tow_pair, 1);
    self->trial = *trial;
    for (unsigned side = 0; side < 2; side++) {
        tow_begin(&self->ends[side],
                  &(tow_terms){.is_bar = trial->is_bar, .delay_s = trial->delay_s, .span_m = SPAN_M});
        self->from[side] = channel_create((channel_quality){trial->delay_s, trial->jitter_s, 0}, side + 1);
    }
    return self;
}

static void close_pair(tow_pair *self)
{
    channel_free(self->from[0]);
    channel_free(self->from[1]);
    g_free(self);
}

static void deliver(tow_pair *self, int side)
{
    if (self->trial.has_stalls && fmod(self->now_s + side * STALLS_EVERY_S / 2, STALLS_EVERY_S) < STALL_S &&
        self->now_s > 1)
        return;
    size_t size = 0;
    for (const uint8_t *bytes; (bytes = channel_take(self->from[1 - side], self->now_s, &size)) != NULL;) {
        memcpy(&self->last_heard[side], bytes, sizeof(tow_wave));
        tow_hear(&self->ends[side], &self->last_heard[side]);
    }
}

static void step_pair(tow_pair *self, const double *outward_m_s)
{
    self->now_s += VEHICLE_STEP_S;
    double span_m = SPAN_M + self->ends[0].own.travel_m + self->ends[1].own.travel_m;
    for (int side = 0; side < 2; side++) {
        tow_end *end = &self->ends[side];
        deliver(self, side);
        if (self->trial.is_plain_spring) {
            end->own.travel_m += outward_m_s[side] * VEHICLE_STEP_S;
            double whole_m_n = 2 / end->spring_n_m + end->line_delay_s / end->impedance_n_s_m;
            self->tensions_n[side] = (end->own.travel_m + self->last_heard[side].travel_m) / whole_m_n;
            channel_put(self->from[side], self->now_s, &end->own, sizeof end->own);
        } else {
            if (tow_step(end, outward_m_s[side], span_m))
                channel_put(self->from[side], self->now_s, &end->own, sizeof end->own);
            self->tensions_n[side] = end->tension_n;
        }
        self->work_j -= self->tensions_n[side] * outward_m_s[side] * VEHICLE_STEP_S;
    }
}

/* A swing is the furthest that the tension goes from its final value, between one crossing of it and the next. */
static double worst_swing_ratio(const double *tensions_n, size_t count, double final_n)
{
    double worst = 0;
    double last_n = INFINITY;
    double swing_n = -final_n;
    for (size_t index = 0; index <= count; index++) {
        double away_n = index < count ? tensions_n[index] - final_n : -swing_n;
        if (away_n * swing_n > 0) {
            swing_n = fabs(away_n) > fabs(swing_n) ? away_n : swing_n;
        } else if (fabs(away_n) > NOISE_N) {
            worst = fmax(worst, fabs(swing_n) / last_n);
            last_n = fabs(swing_n);
            swing_n = away_n;
        }
    }
    return worst;
}

tow_result measure_tow_step(const tow_trial *trial)
{
    tow_pair *pair = open_pair(trial);
    vehicle cars[] = {proving_car(BODY_HATCHBACK, GEARBOX_MANUAL, trial->speed_m_s),
                      proving_car(BODY_SALOON, GEARBOX_MANUAL, trial->speed_m_s)};
    const controls feet[] = {{.has_lever = true}, {.has_lever = true, .brake = trial->is_back_car_held}};
    const double pull_n = trial->is_back_car_held ? 1000 : 2100;
    for (int side = 0; side < 2; side++) {
        cars[side].spec.tyre.rolling_resistance = 0; /* so that only the tow can damp the swing */
        cars[side].spec.drag_area_m2 = 0;
    }
    tow_result result = {0};
    const size_t steps = (size_t)(TRIAL_S / VEHICLE_STEP_S);
    double *tensions_n = g_new(double, steps);
    for (size_t step = 0; step < steps; step++) {
        step_pair(pair, (double[]){cars[0].body.velocity.x, -cars[1].body.velocity.x});
        for (int side = 0; side < 2; side++) {
            double force_n =
                side == 0 ? (pair->now_s > PULLS_FROM_S) * pull_n - pair->tensions_n[0] : pair->tensions_n[1];
            vehicle_step(&cars[side], &feet[side], NULL, 0);
            vehicle_pull(&cars[side], (xy){0, 0}, (xy){force_n, 0});
        }
        tensions_n[step] = pair->tensions_n[0];
        result.made_j = fmax(result.made_j, pair->work_j);
        result.most_tension_n = fmax(result.most_tension_n, pair->tensions_n[0]);
    }
    result.swing_ratio = worst_swing_ratio(tensions_n, steps, tensions_n[steps - 1]);
    result.tension_n = (pair->tensions_n[0] + pair->tensions_n[1]) / 2;
    result.stretch_m_per_kn = (cars[0].body.position.x - cars[1].body.position.x) / result.tension_n * 1000;
    result.fate = MAX(pair->ends[0].fate, pair->ends[1].fate);
    g_free(tensions_n);
    close_pair(pair);
    return result;
}

double measure_shaken_j(const tow_trial *trial, double frequency_hz)
{
    const int cycles = 4;
    tow_pair *pair = open_pair(trial);
    double rad_s = 2 * M_PI * frequency_hz;
    double from_s = ceil(10 * frequency_hz) / frequency_hz;
    double before_j = 0;
    while (pair->now_s < from_s + cycles / frequency_hz) {
        double outward_m_s = SHAKE_M * rad_s * cos(rad_s * pair->now_s);
        before_j = pair->now_s < from_s ? pair->work_j : before_j;
        step_pair(pair, (double[]){outward_m_s, outward_m_s});
    }
    double made_j = (pair->work_j - before_j) / cycles;
    close_pair(pair);
    return made_j;
}

double measure_worst_hz(const tow_trial *trial, double *made_j)
{
    const int points = 25;
    double worst_hz = 0;
    *made_j = -INFINITY;
    for (int point = 1; point <= points; point++) {
        double frequency_hz = point / (2 * trial->delay_s * points);
        double found_j = measure_shaken_j(trial, frequency_hz);
        worst_hz = found_j > *made_j ? frequency_hz : worst_hz;
        *made_j = fmax(*made_j, found_j);
    }
    return worst_hz;
}

enum {
    MOTOR_DELAY_MS = 8,
    MOTOR_PERIOD_MS = 4,
    MOTOR_MEMORY_MS = 16
};

typedef struct rim {
    double angle_rad, rate_rad_s;
    double forces[MOTOR_MEMORY_MS];
    coupling end;
    mail outbox;
    safety guard;
    channel *out;
} rim;

/* An arm is a spring and a damper towards where its owner wants the wheel. One that only rests there just damps. */
static double hand_torque(const wheel_trial *trial, const rim *self, bool is_holding, double now_s)
{
    const double arm_nm_rad = 40;
    const double arm_nm_s = 1;
    const double turning_s = fmax(1, trial->turned_deg / 180);
    const double resting_nm_s = 0.3;
    if (trial->lets_go && now_s > TRIAL_S / 2)
        return 0;
    if (!is_holding)
        return trial->others_are_off ? 0 : -resting_nm_s * self->rate_rad_s;
    return arm_nm_rad * (radians(trial->turned_deg) * smoothstep((now_s - 1) / turning_s) - self->angle_rad) -
           arm_nm_s * self->rate_rad_s;
}

static double link_torque(rim *own, channel *in, double now_s)
{
    size_t size = 0;
    feeling word;
    for (const uint8_t *bytes; (bytes = channel_take(in, now_s, &size)) != NULL;)
        if (feeling_unpack(&word, bytes, size))
            coupling_take(&own->end, &word, now_s);
    double torque_nm = coupling_share_wheel(&own->end, &(controls){.steer_deg = degrees(own->angle_rad)}, &own->outbox);
    for (small_note report; mail_take(&own->outbox, &report);)
        channel_put(own->out, now_s, report.bytes, report.size);
    return torque_nm;
}

/* What the motor gives now, of what was asked a little earlier. */
static double motor_torque(const wheel_trial *trial, rim *own, double asked_nm, int step)
{
    const force_situation situation = {.torque_nm = asked_nm,
                                       .is_allowed = true,
                                       .has_motor = true,
                                       .wheel_deg = degrees(own->angle_rad),
                                       .speed_m_s = trial->speed_m_s};
    own->forces[(step + MOTOR_DELAY_MS) % MOTOR_MEMORY_MS] =
        safety_step(&own->guard, &(force_limits){.cap = 1}, &situation, step * VEHICLE_STEP_S);
    return own->forces[(step - step % MOTOR_PERIOD_MS) % MOTOR_MEMORY_MS] *
           (trial->capped_nm > 0 ? trial->capped_nm : SAFETY_FULL_TORQUE_NM);
}

wheel_result measure_linked_wheels(const wheel_trial *trial)
{
    const double friction_nm = 0.02;
    cruise pace = {trial->speed_m_s, 0};
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTO_CLUTCH, trial->speed_m_s);
    rim rims[2] = {0};
    for (unsigned side = 0; side < 2; side++) {
        rims[side].out = channel_create((channel_quality){trial->delay_s, 0, 0}, 1 + side);
        coupling_take(&rims[side].end,
                      &(feeling){.kind = FEELING_COUPLING,
                                 .code = ROLE_LEARNER + side,
                                 .number = 1,
                                 .terms = {.delay_s = trial->delay_s, .wheel_link = 1}},
                      0);
    }
    wheel_result result = {0};
    xy range_deg = {INFINITY, -INFINITY};
    for (int step = 0; step * VEHICLE_STEP_S < TRIAL_S; step++) {
        double now_s = step * VEHICLE_STEP_S;
        cruise_step(&pace, &car, degrees(rims[0].angle_rad));
        for (int side = 0; side < 2; side++) {
            rim *own = &rims[side];
            double asked_nm = (side == 0 ? vehicle_steering_torque(&car) : 0) +
                              (now_s >= trial->linked_at_s ? link_torque(own, rims[1 - side].out, now_s) : 0);
            double torque_nm =
                motor_torque(trial, own, asked_nm, step) +
                hand_torque(trial, own, side == 0 ? trial->is_learner_holding : trial->is_instructor_holding, now_s);
            own->rate_rad_s = approach(own->rate_rad_s + torque_nm / trial->inertia_kg_m2 * VEHICLE_STEP_S, 0,
                                       friction_nm / trial->inertia_kg_m2 * VEHICLE_STEP_S);
            own->angle_rad += own->rate_rad_s * VEHICLE_STEP_S;
            result.is_cut |= own->guard.cut != FORCE_NOT_CUT;
        }
        result.learner_deg = degrees(rims[0].angle_rad);
        if (now_s > TRIAL_S - 2) {
            result.apart_deg = fmax(result.apart_deg, degrees(fabs(rims[0].angle_rad - rims[1].angle_rad)));
            range_deg = (xy){fmin(range_deg.x, result.learner_deg), fmax(range_deg.y, result.learner_deg)};
        }
    }
    result.swing_deg = range_deg.y - range_deg.x;
    channel_free(rims[0].out);
    channel_free(rims[1].out);
    return result;
}
