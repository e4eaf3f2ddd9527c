/* The safety limits and the pacing of the force, on simulated time. */

#include "base/geometry.h"
#include "base/random.h"
#include "force/pacer.h"
#include "force/safety.h"
#include "support/chance.h"
#include "support/testing.h"
#include "support/wheels/mock_wheel.h"

#define TICK_S 0.001

static const force_limits limits = {.cap = 0.7};

typedef struct bench {
    safety safety;
    force_situation situation;
    double now_s, force;
} bench;

static double tick(bench *self)
{
    self->now_s += TICK_S;
    self->force = safety_step(&self->safety, &limits, &self->situation, self->now_s);
    return self->force;
}

static double hold(bench *self, double torque_nm, double duration_s)
{
    self->situation.torque_nm = torque_nm;
    for (long i = 0; i < lround(duration_s / TICK_S); i++)
        tick(self);
    return self->force;
}

static bench faded_in(double speed_m_s)
{
    bench self = {.now_s = 100, .situation = {.is_allowed = true, .has_motor = true, .speed_m_s = speed_m_s}};
    hold(&self, 0, 2);
    return self;
}

/* A stiff, lagging spring, as a car's self-aligning torque is. */
static void steer(bench *self, double wheel_deg)
{
    self->situation.wheel_deg = wheel_deg;
    self->situation.torque_nm = mix(self->situation.torque_nm, clamp(-0.06 * wheel_deg, -5, 5), TICK_S / 0.08);
    tick(self);
}

static void weave(bench *self, double amplitude_deg, double frequency_hz, double duration_s)
{
    for (long i = 0; i < lround(duration_s / TICK_S) && self->safety.cut == FORCE_NOT_CUT; i++)
        steer(self, amplitude_deg * sin(2 * M_PI * frequency_hz * (double)i * TICK_S));
}

static void sweep(bench *self, double to_deg, double rate_deg_s)
{
    while (self->situation.wheel_deg != to_deg)
        steer(self, approach(self->situation.wheel_deg, to_deg, rate_deg_s * TICK_S));
}

TEST(force_is_in_proportion_to_the_torque_up_to_the_cap)
{
    bench self = faded_in(20);
    assert_near(hold(&self, 3, 0.1), 0.35, 1e-9);
    assert_near(hold(&self, -1.5, 0.1), -0.175, 1e-9);
    assert_near(hold(&self, 600, 0.1), 0.7, 1e-9);
}

TEST(no_torque_and_no_timing_breaks_the_cap_or_the_rate)
{
    static const double absurd[] = {NAN, INFINITY, -INFINITY, 1e300, -1e300, 0};
    random_source random = {4};
    bench self = faded_in(20);
    double strongest = 0;
    for (int i = 0; i < 200000; i++) {
        double before = self.force;
        double step_s = random_chance(&random, 0.01) ? random_between(&random, 0, 0.09) : TICK_S;
        if (random_chance(&random, 0.02))
            self.situation.torque_nm =
                random_chance(&random, 0.5) ? absurd[random_below(&random, 6)] : 20 * random_normal(&random);
        self.now_s += step_s - TICK_S;
        assert_between(tick(&self), -0.7, 0.7);
        assert_between(fabs(self.force - before), 0, 0.7 * fmin(step_s, 0.004) / 0.04 + 1e-6);
        strongest = fmax(strongest, fabs(self.force));
    }
    assert_near(strongest, 0.7, 1e-9);
}

TEST(force_fades_in_at_the_start_after_a_pause_and_after_a_hang)
{
    bench self = {.now_s = 100, .situation = {.is_allowed = true}};
    for (int round = 0; round < 3; round++) {
        assert_between(hold(&self, 6, 0.15), 0.05, 0.075);
        assert_near(hold(&self, 6, 1.4), 0.7, 1e-9);
        self.situation.is_allowed = round != 0;
        self.now_s += round == 0 ? 0 : 3;
        assert_near(tick(&self), 0, 0);
        self.situation.is_allowed = true;
    }
}

TEST(small_torques_are_raised_over_the_wheels_friction_without_a_step_at_the_centre)
{
    bench self = faded_in(20);
    force_limits geared = {.cap = 0.7, .weakest = 0.1};
    const double torques_nm[] = {0, 0.01, 0.3, 6};
    const double least[] = {0, 0, 0.1, 0.7};
    const double most[] = {0, 0.01, 0.15, 0.7};
    for (size_t i = 0; i < 4; i++) {
        self.situation.torque_nm = torques_nm[i];
        for (int step = 0; step < 100; step++)
            self.force = safety_step(&self.safety, &geared, &self.situation, self.now_s += TICK_S);
        assert_between(self.force, least[i] - 1e-9, most[i] + 1e-9);
    }
}

TEST(a_free_wheel_with_the_wrong_sign_is_cut_and_stays_cut_until_reset)
{
    for (int speed_m_s = 0; speed_m_s <= 20; speed_m_s += 20) {
        bench self = faded_in(speed_m_s);
        mock_wheel wheel = {.model = MODEL_G29, .wheel_deg = 20};
        wheel.model.force_sign = -1;
        for (int i = 0; i < 1500 && self.safety.cut == FORCE_NOT_CUT; i++) {
            steer(&self, wheel.wheel_deg);
            mock_wheel_step(&wheel, self.force, TICK_S);
        }
        assert_int_equal(self.safety.cut, FORCE_CUT_BY_RUNAWAY);
        assert_between(wheel.wheel_deg, 20, 449);
        assert_near(hold(&self, 3, 5), 0, 0);
        self.situation.wheel_deg = 0;
        safety_reset(&self.safety);
        assert_near(hold(&self, 3, 2), 0.35, 1e-9);
    }
}

TEST(a_slow_runaway_is_cut_at_the_stop)
{
    bench self = faded_in(15);
    sweep(&self, 450, 300);
    assert_int_equal(self.safety.cut, FORCE_NOT_CUT);
    hold(&self, -4, 1.1);
    assert_int_equal(self.safety.cut, FORCE_CUT_BY_RUNAWAY);
}

TEST(a_wheel_of_270_degrees_with_the_wrong_sign_is_cut_at_its_own_stop)
{
    bench self = faded_in(15);
    self.situation.lock_deg = 135;
    weave(&self, 100, 0.7, 10);
    assert_int_equal(self.safety.cut, FORCE_NOT_CUT);

    mock_wheel wheel = {.model = MODEL_COMBINED, .wheel_deg = 30};
    wheel.model.force_sign = -1;
    for (int i = 0; i < 2500; i++) {
        steer(&self, wheel.wheel_deg);
        mock_wheel_step(&wheel, self.force, TICK_S);
    }
    assert_int_equal(self.safety.cut, FORCE_CUT_BY_RUNAWAY);
}

/* That is a turn of about 10 m on the hatchback. */
TEST(a_wheel_of_180_degrees_keeps_its_force_round_a_small_roundabout)
{
    bench self = faded_in(6);
    self.situation.lock_deg = 90;
    sweep(&self, 75, 100);
    hold(&self, -4, 5);
    assert_int_equal(self.safety.cut, FORCE_NOT_CUT);
}

TEST(a_sustained_oscillation_is_cut_within_five_cycles)
{
    const double frequencies_hz[] = {1.3, 2, 4, 8};
    for (size_t i = 0; i < 4; i++) {
        bench self = faded_in(25);
        weave(&self, 45, frequencies_hz[i], 5 / frequencies_hz[i]);
        assert_int_equal(self.safety.cut, FORCE_CUT_BY_OSCILLATION);
    }
}

TEST(hard_driving_is_not_cut)
{
    bench self = faded_in(18);
    weave(&self, 150, 0.7, 20); /* a slalom, at the frequency of the sine-with-dwell test */
    sweep(&self, 0, 300);
    weave(&self, 2, 12, 5); /* cobbles */
    sweep(&self, 270, 720); /* the fishhook */
    sweep(&self, -270, 720);
    sweep(&self, 0, 1500);
    steer(&self, 400); /* a first report */
    sweep(&self, 0, 1500);
    self.situation.speed_m_s = 1;
    sweep(&self, 450, 800); /* parking with the palm */
    hold(&self, -5, 10);
    sweep(&self, -450, 800);
    assert_int_equal(self.safety.cut, FORCE_NOT_CUT);
}

TEST(a_wobble_that_dies_away_is_not_cut)
{
    bench self = faded_in(25);
    for (int i = 0; i < 5000; i++)
        steer(&self, 150 * exp(-1.6 * i * TICK_S) * sin(2 * M_PI * 3 * i * TICK_S));
    assert_int_equal(self.safety.cut, FORCE_NOT_CUT);
}

static int sends_in_a_second(double force, double change_a_tick, double rate_hz)
{
    pacer paced = {0};
    force_order order;
    random_source jitter = {9};
    int sends = 0;
    for (int i = 0; i < 1000; i++)
        sends += pacer_step(&paced, force + change_a_tick * i, 0, rate_hz,
                            50 + (i + random_between(&jitter, 0, 0.3)) * TICK_S, &order);
    return sends;
}

TEST(force_is_sent_on_change_at_the_devices_rate_and_renewed_when_steady)
{
    assert_between(sends_in_a_second(0, 0.0005, 250), 245, 251);
    assert_between(sends_in_a_second(0, 0.0005, 500), 490, 501);
    assert_between(sends_in_a_second(0.5, 0, 250), 30, 41);
    assert_int_equal(sends_in_a_second(0, 0, 250), 0);
}

TEST(an_input_is_answered_within_one_tick_and_one_send_period)
{
    pacer paced = {0};
    random_source random = {2};
    double input_s = 0;
    int answered = 0;
    for (int i = 0; i < 100000; i++) {
        double now_s = 50 + i * TICK_S;
        if (random_chance(&random, 0.4))
            input_s = now_s - random_between(&random, 0, TICK_S);
        force_order order;
        if (pacer_step(&paced, sin(i), input_s, 250, now_s, &order) && order.input_s > 0) {
            assert_between(now_s - order.input_s, 0, 0.005);
            answered++;
        }
    }
    assert_between(answered, 15000, 25001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(force_is_in_proportion_to_the_torque_up_to_the_cap),
        cmocka_unit_test(no_torque_and_no_timing_breaks_the_cap_or_the_rate),
        cmocka_unit_test(force_fades_in_at_the_start_after_a_pause_and_after_a_hang),
        cmocka_unit_test(small_torques_are_raised_over_the_wheels_friction_without_a_step_at_the_centre),
        cmocka_unit_test(a_free_wheel_with_the_wrong_sign_is_cut_and_stays_cut_until_reset),
        cmocka_unit_test(a_slow_runaway_is_cut_at_the_stop),
        cmocka_unit_test(a_wheel_of_270_degrees_with_the_wrong_sign_is_cut_at_its_own_stop),
        cmocka_unit_test(a_wheel_of_180_degrees_keeps_its_force_round_a_small_roundabout),
        cmocka_unit_test(a_sustained_oscillation_is_cut_within_five_cycles),
        cmocka_unit_test(hard_driving_is_not_cut),
        cmocka_unit_test(a_wobble_that_dies_away_is_not_cut),
        cmocka_unit_test(force_is_sent_on_change_at_the_devices_rate_and_renewed_when_steady),
        cmocka_unit_test(an_input_is_answered_within_one_tick_and_one_send_period),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
