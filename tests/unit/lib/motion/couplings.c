/* The tow and the linked wheels, over simulated channels. */
#include "support/driving/manoeuvres.h"
#include "support/driving/towing.h"
#include "support/testing.h"

static const struct {
    double delay_s, most_stretch_m;
} links[] = {{0, 0.2}, {0.05, 0.2}, {0.1, 0.2}, {0.2, 0.5}, {0.4, 2}};

TEST(tow_makes_no_energy_does_not_ring_and_stretches_little_with_jitter_and_stalls)
{
    for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
        double delay_s = links[i].delay_s;
        const tow_trial trials[] = {
            {.delay_s = delay_s, .is_back_car_held = true},
            {.delay_s = delay_s, .jitter_s = delay_s / 5, .is_bar = true},
            {.delay_s = delay_s, .jitter_s = delay_s / 5, .has_stalls = true},
            {.delay_s = delay_s, .jitter_s = delay_s / 5, .has_stalls = true, .speed_m_s = 10},
        };
        for (size_t k = 0; k < sizeof trials / sizeof *trials; k++) {
            tow_result result = measure_tow_step(&trials[k]);
            assert_int_equal(result.fate, TOW_HOLDS);
            assert_near(result.tension_n, 1000, 30);
            assert_between(result.made_j, 0, 10);
            assert_between(result.swing_ratio, 0, 0.5);
            assert_between(result.stretch_m_per_kn, 0.01, links[i].most_stretch_m);
        }
    }
}

TEST(plain_spring_rings_up_and_makes_most_energy_at_a_quarter_of_one_over_the_delay)
{
    const double delays_s[] = {0.1, 0.2, 0.4};
    for (size_t i = 0; i < sizeof delays_s / sizeof *delays_s; i++) {
        tow_trial trial = {.delay_s = delays_s[i], .is_bar = true, .is_plain_spring = true};
        double made_j = 0;
        assert_true(measure_tow_step(&trial).most_tension_n > 5000);
        assert_near(measure_worst_hz(&trial, &made_j) * 4 * delays_s[i], 1, 0.15);
        assert_true(made_j > 0.2);
        trial.is_plain_spring = false;
        measure_worst_hz(&trial, &made_j);
        assert_between(made_j, -100, 0.02);
    }
}

TEST(slack_rope_carries_nothing_and_an_overloaded_one_snaps)
{
    tow_end ends[2];
    for (int side = 0; side < 2; side++)
        tow_begin(&ends[side], &(tow_terms){.span_m = 2, .slack_m = 2});
    double first_pull_m = INFINITY;
    for (int step = 0; step < 5000 && ends[0].fate == TOW_HOLDS; step++) {
        double span_m = 2 + ends[0].own.travel_m;
        for (int side = 0; side < 2; side++)
            if (tow_step(&ends[side], side == 0 ? 1 : 0, span_m))
                tow_hear(&ends[1 - side], &ends[side].own);
        if (ends[1].tension_n > 1)
            first_pull_m = fmin(first_pull_m, span_m);
        assert_true(ends[0].tension_n >= 0 && ends[1].tension_n >= 0);
    }
    assert_near(first_pull_m, 4, 0.3);
    assert_int_equal(ends[0].fate, TOW_SNAPPED);
    assert_near(ends[0].tension_n, 0, 0);
}

TEST(force_fades_and_the_tow_lets_go_when_the_other_end_falls_silent)
{
    tow_end ends[2];
    for (int side = 0; side < 2; side++)
        tow_begin(&ends[side], &(tow_terms){.span_m = 5});
    double before_n = 0;
    for (int step = 0; step < 5200; step++) {
        before_n = ends[0].tension_n;
        for (int side = 0; side < 2; side++)
            if (tow_step(&ends[side], step < 1000 ? 0.1 : 0, 5 + 2 * ends[0].own.travel_m) && step < 4000)
                tow_hear(&ends[1 - side], &ends[side].own);
        if (step == 4300)
            assert_near(ends[0].tension_n, 1250, 100);
        if (step > 4000)
            assert_near(ends[0].tension_n, before_n, 5);
    }
    assert_int_equal(ends[0].fate, TOW_ABANDONED);
}

static const double inertias_kg_m2[] = {0.01, 0.03, 0.1};

TEST(linked_wheels_follow_within_three_degrees_on_a_local_network_whoever_steers)
{
    for (int run = 0; run < 12; run++) {
        bool is_learner = run % 2;
        wheel_trial trial = {.delay_s = 0.01,
                             .inertia_kg_m2 = inertias_kg_m2[run % 3],
                             .speed_m_s = run < 6 ? 0 : 10,
                             .is_learner_holding = is_learner,
                             .is_instructor_holding = !is_learner,
                             .turned_deg = 90};
        wheel_result result = measure_linked_wheels(&trial);
        assert_between(result.apart_deg, 0, 3);
        assert_near(result.learner_deg, 90, 8);
        assert_false(result.is_cut);
    }
}

TEST(linked_wheels_settle_with_both_hands_off_at_any_delay)
{
    const double delays_s[] = {0.002, 0.03, 0.2};
    for (int run = 0; run < 18; run++) {
        wheel_trial trial = {.delay_s = delays_s[run / 6],
                             .inertia_kg_m2 = inertias_kg_m2[run % 3],
                             .speed_m_s = run % 2 ? 0 : 25,
                             .is_instructor_holding = true,
                             .lets_go = true,
                             .turned_deg = 20};
        wheel_result result = measure_linked_wheels(&trial);
        assert_between(result.swing_deg, 0, 1);
        assert_false(result.is_cut);
    }
}

TEST(unheld_wheel_that_is_linked_to_one_at_full_lock_comes_round_without_a_cut_on_weak_and_strong_motors)
{
    const double motors_nm[] = {1.5, 6, 9};
    for (int run = 0; run < 18; run++) {
        wheel_trial trial = {.delay_s = 0.01,
                             .inertia_kg_m2 = inertias_kg_m2[run % 3],
                             .capped_nm = motors_nm[run / 6],
                             .speed_m_s = run % 2 ? 0 : 6,
                             .is_learner_holding = true,
                             .others_are_off = true,
                             .turned_deg = 400,
                             .linked_at_s = 5};
        wheel_result result = measure_linked_wheels(&trial);
        assert_that(!result.is_cut && result.apart_deg < 3, "run %d ends %.1f degrees apart", run, result.apart_deg);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tow_makes_no_energy_does_not_ring_and_stretches_little_with_jitter_and_stalls),
        cmocka_unit_test(plain_spring_rings_up_and_makes_most_energy_at_a_quarter_of_one_over_the_delay),
        cmocka_unit_test(slack_rope_carries_nothing_and_an_overloaded_one_snaps),
        cmocka_unit_test(force_fades_and_the_tow_lets_go_when_the_other_end_falls_silent),
        cmocka_unit_test(linked_wheels_follow_within_three_degrees_on_a_local_network_whoever_steers),
        cmocka_unit_test(
            unheld_wheel_that_is_linked_to_one_at_full_lock_comes_round_without_a_cut_on_weak_and_strong_motors),
        cmocka_unit_test(linked_wheels_settle_with_both_hands_off_at_any_delay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
