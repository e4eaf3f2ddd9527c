#include "support/towing.h"

#include "motion/contact.h"
#include "motion/wheel_link.h"
#include "support/manoeuvres.h"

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
    MOTOR_MEMORY_MS = 16,
    STREAM_PERIOD_MS = 10
};

typedef struct rim {
    double angle_rad, rate_rad_s, sensed_rad_s, other_rad;
    double asked_nm[MOTOR_MEMORY_MS];
    wheel_link link;
    channel *out;
} rim;

/* An arm is a spring and a damper towards where its owner wants the wheel. One that only rests there just damps. */
static double hand_torque(const wheel_trial *trial, const rim *self, bool is_holding, double now_s)
{
    const double arm_nm_rad = 40;
    const double arm_nm_s = 1;
    const double resting_nm_s = 0.3;
    if (trial->lets_go && now_s > TRIAL_S / 2)
        return 0;
    if (!is_holding)
        return -resting_nm_s * self->rate_rad_s;
    return arm_nm_rad * (radians(trial->turned_deg) * smoothstep(now_s - 1) - self->angle_rad) -
           arm_nm_s * self->rate_rad_s;
}

wheel_result measure_linked_wheels(const wheel_trial *trial)
{
    const double friction_nm = 0.02;
    cruise pace = {trial->speed_m_s, 0};
    vehicle car = proving_car(BODY_HATCHBACK, GEARBOX_AUTO_CLUTCH, trial->speed_m_s);
    rim rims[2] = {{.out = channel_create((channel_quality){trial->delay_s, 0, 0}, 1)},
                   {.out = channel_create((channel_quality){trial->delay_s, 0, 0}, 2)}};
    wheel_result result = {0};
    xy range_deg = {INFINITY, -INFINITY};
    for (int step = 0; step * VEHICLE_STEP_S < TRIAL_S; step++) {
        double now_s = step * VEHICLE_STEP_S;
        cruise_step(&pace, &car, degrees(rims[0].angle_rad));
        for (int side = 0; side < 2; side++) {
            rim *own = &rims[side];
            size_t size = 0;
            for (const uint8_t *bytes; (bytes = channel_take(rims[1 - side].out, now_s, &size)) != NULL;)
                memcpy(&own->other_rad, bytes, sizeof own->other_rad);
            if (step % STREAM_PERIOD_MS == 0)
                channel_put(own->out, now_s, &own->angle_rad, sizeof own->angle_rad);
            own->sensed_rad_s = mix(own->sensed_rad_s, own->rate_rad_s, 0.25);
            own->asked_nm[(step + MOTOR_DELAY_MS) % MOTOR_MEMORY_MS] =
                (side == 0 ? vehicle_steering_torque(&car) : 0) +
                wheel_link_step(&own->link, own->angle_rad, own->sensed_rad_s, own->other_rad, trial->delay_s);
            double torque_nm =
                own->asked_nm[(step - step % MOTOR_PERIOD_MS) % MOTOR_MEMORY_MS] +
                hand_torque(trial, own, side == 0 ? trial->is_learner_holding : trial->is_instructor_holding, now_s);
            own->rate_rad_s = approach(own->rate_rad_s + torque_nm / trial->inertia_kg_m2 * VEHICLE_STEP_S, 0,
                                       friction_nm / trial->inertia_kg_m2 * VEHICLE_STEP_S);
            own->angle_rad += own->rate_rad_s * VEHICLE_STEP_S;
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
