/* Properties of the causal surface, over seeded classes of drivers. */
#include "sync/surface.h"

#include "base/random.h"
#include "support/testing.h"

enum {
    CLASSES = 150,
    PROBES = 200,
    MOST_IN_CLASS = 60,
};

typedef struct class_of_drivers {
    surface lags;
    size_t count;
    double delays_s[MOST_IN_CLASS];
} class_of_drivers;

static xy anywhere(random_source *dice, double reach_m)
{
    return (xy){random_between(dice, -reach_m, reach_m), random_between(dice, -reach_m, reach_m)};
}

/* Some are strung out, some crowd together, and some stand on the same spot. */
static void seat_class(class_of_drivers *self, time_mode mode, random_source *dice)
{
    *self = (class_of_drivers){.lags.mode = mode, .count = 1 + random_below(dice, MOST_IN_CLASS)};
    double reach_m = random_between(dice, 5, 300);
    double longest_s = random_between(dice, 0.002, 0.5);
    surface_set_hub_delay(&self->lags, random_between(dice, 0, longest_s / 2));
    for (size_t i = 0; i < self->count; i++) {
        surface_bump *bump = surface_add_driver(&self->lags);
        bump->centre = i > 0 && random_chance(dice, 0.2) ? bump[-1].centre : anywhere(dice, reach_m);
        self->delays_s[i] = random_between(dice, 0.001, longest_s);
        surface_set_delay(&self->lags, bump, self->delays_s[i]);
    }
    surface_advance(&self->lags, anywhere(dice, 5), 0);
}

static double slope_at(const surface *lags, xy place, xy direction)
{
    const double probe_m = 1e-7;
    return (surface_at(lags, xy_add_scaled(place, direction, probe_m)) - surface_at(lags, place)) / probe_m;
}

TEST(it_is_zero_at_the_local_driver_and_flat_for_15_m)
{
    random_source dice = {1};
    class_of_drivers room;
    for (int round = 0; round < CLASSES; round++) {
        seat_class(&room, TIME_CAUSAL_STRICT, &dice);
        assert_near(surface_at(&room.lags, room.lags.viewer), 0, 0);
        seat_class(&room, TIME_CAUSAL, &dice);
        for (int metres = 0; metres <= 15; metres++) {
            xy place = xy_add_scaled(room.lags.viewer, xy_unit(anywhere(&dice, 1)), metres);
            assert_near(surface_at(&room.lags, place), 0, 1e-20);
        }
    }
}

TEST(its_slope_and_its_height_are_bounded)
{
    random_source dice = {2};
    class_of_drivers room;
    for (int round = 0; round < CLASSES; round++) {
        seat_class(&room, TIME_CAUSAL, &dice);
        assert_between(room.lags.highest_s, 0, 0.6 * 1.09);
        for (int probe = 0; probe < PROBES; probe++) {
            xy place = anywhere(&dice, probe % 2 == 0 ? 60 : 400);
            double slope = hypot(slope_at(&room.lags, place, (xy){1, 0}), slope_at(&room.lags, place, (xy){0, 1}));
            assert_between(slope, 0, 0.005 * 1.2);
            assert_between(surface_at(&room.lags, place), 0, room.lags.highest_s);
        }
    }
}

/* At a kink the slope changes by as much however short the step; on a smooth surface, the change shrinks with it. */
static double sharpest_change_of_slope(const surface *lags, xy from, xy direction)
{
    const double step_m = 0.05;
    double sharpest = 0;
    double last_slope = slope_at(lags, from, direction);
    for (int step = 1; step < 4000; step++) {
        xy near = xy_add_scaled(from, direction, (step - 1) * step_m);
        xy far = xy_add_scaled(from, direction, step * step_m);
        double slope = slope_at(lags, far, direction);
        double near_slope = last_slope, far_slope = slope;
        while (fabs(far_slope - near_slope) > 1e-4 && xy_distance(near, far) > 5e-7) {
            xy middle = xy_mix(near, far, 0.5);
            double middle_slope = slope_at(lags, middle, direction);
            bool is_in_near_half = fabs(middle_slope - near_slope) > fabs(far_slope - middle_slope);
            *(is_in_near_half ? &far : &near) = middle;
            *(is_in_near_half ? &far_slope : &near_slope) = middle_slope;
        }
        sharpest = fmax(sharpest, fabs(far_slope - near_slope));
        last_slope = slope;
    }
    return sharpest;
}

TEST(velocity_is_continuous_along_any_line_across_it)
{
    random_source dice = {3};
    class_of_drivers room;
    for (int round = 0; round < CLASSES / 3; round++) {
        seat_class(&room, TIME_CAUSAL, &dice);
        assert_between(sharpest_change_of_slope(&room.lags, anywhere(&dice, 20), xy_unit(anywhere(&dice, 1))), 0, 1e-4);
    }
}

TEST(it_is_above_the_real_delay_at_each_far_driver)
{
    random_source dice = {4};
    class_of_drivers room;
    int far_count = 0;
    for (int round = 0; round < CLASSES; round++) {
        seat_class(&room, TIME_CAUSAL, &dice);
        for (size_t i = 0; i < room.count; i++) {
            surface_bump *bump = &room.lags.bumps[i];
            double far_m = 15 + fmin(1.5 * room.delays_s[i], 0.6) / 0.005;
            if (i == 0)
                bump->centre = xy_add(room.lags.viewer, (xy){far_m + 1e-9, 0});
            if (xy_distance(bump->centre, room.lags.viewer) < far_m)
                continue;
            far_count++;
            assert_between(surface_at(&room.lags, bump->centre), room.delays_s[i], 1);
        }
    }
    assert_true(far_count > 1000);
}

TEST(the_strict_one_has_its_full_height_at_every_driver_with_no_cap)
{
    random_source dice = {5};
    class_of_drivers room;
    for (int round = 0; round < CLASSES; round++) {
        seat_class(&room, TIME_CAUSAL_STRICT, &dice);
        for (size_t i = 0; i < room.count; i++)
            if (xy_distance(room.lags.bumps[i].centre, room.lags.viewer) > 1)
                assert_between(surface_at(&room.lags, room.lags.bumps[i].centre), 1.5 * room.delays_s[i] - 1e-12,
                               room.lags.highest_s);
    }
}

TEST(it_follows_a_change_of_delay_and_a_departure_without_a_jerk)
{
    const double frame_s = 1.0 / 60;
    surface lags = {.mode = TIME_CAUSAL};
    surface_bump *bump = surface_add_driver(&lags);
    bump->centre = (xy){500, 0};
    surface_set_delay(&lags, bump, 0.1);
    double last_s = 0.15, last_rate = 0;
    for (int frame = 0; frame < 1500; frame++) {
        if (frame == 60)
            surface_set_delay(&lags, bump, 0.3);
        if (frame == 600) {
            assert_near(last_s, 0.45, 1e-4);
            surface_remove_driver(bump);
        }
        surface_advance(&lags, (xy){0}, frame * frame_s);
        double lag_s = surface_at(&lags, bump->centre);
        double rate = (lag_s - last_s) / frame_s;
        assert_between(rate, -0.13, 0.13);
        assert_near(rate, last_rate, 0.01);
        last_s = lag_s;
        last_rate = rate;
    }
    assert_near(last_s, 0, 0);
    assert_ptr_equal(surface_add_driver(&lags), bump);
}

TEST(the_modes_without_a_surface_show_the_present_everywhere)
{
    random_source dice = {6};
    class_of_drivers room;
    for (time_mode mode = TIME_SYNCHRONISED; mode <= TIME_UNSYNCHRONISED; mode++) {
        seat_class(&room, mode, &dice);
        assert_near(surface_at(&room.lags, room.lags.bumps[0].centre), 0, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_zero_at_the_local_driver_and_flat_for_15_m),
        cmocka_unit_test(its_slope_and_its_height_are_bounded),
        cmocka_unit_test(velocity_is_continuous_along_any_line_across_it),
        cmocka_unit_test(it_is_above_the_real_delay_at_each_far_driver),
        cmocka_unit_test(the_strict_one_has_its_full_height_at_every_driver_with_no_cap),
        cmocka_unit_test(it_follows_a_change_of_delay_and_a_departure_without_a_jerk),
        cmocka_unit_test(the_modes_without_a_surface_show_the_present_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
