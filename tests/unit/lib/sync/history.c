/* Trajectory lists, the histories that are made of them, and the long things that are bent through them. */
#include "sync/history.h"

#include "base/random.h"
#include "support/testing.h"
#include "sync/distortion.h"

enum {
    RED = 0xFF0000,
    BLUE = 0x0000FF,
};

TEST(pruning_keeps_exactly_what_can_still_be_shown)
{
    enum {
        COUNT = 3000
    };
    random_source dice = {1};
    trajectory_pool *pool = trajectory_pool_create(sizeof(trajectory), 1, 100);
    trajectory_list list = {0};
    double starts_t[COUNT];
    double earliest_t = 0;
    for (size_t added = 0; added < COUNT; added++) {
        starts_t[added] = (added > 0 ? starts_t[added - 1] : 0) + random_between(&dice, 0.01, 0.5);
        trajectory_list_add(&list, pool, starts_t[added]);
        earliest_t = fmax(earliest_t, random_chance(&dice, 0.2) ? starts_t[added] : starts_t[added] - 0.6);
        trajectory_list_prune(&list, pool, earliest_t);

        size_t oldest = added;
        while (oldest > 0 && starts_t[oldest] > earliest_t)
            oldest--;
        assert_int_equal(list.count, added - oldest + 1);
        for (size_t i = oldest; i <= added; i++) {
            const trajectory *found = trajectory_list_at(&list, fmax(starts_t[i], earliest_t));
            assert_near(found->start_t, starts_t[i], 0);
        }
    }
    trajectory_pool_free(pool);
}

TEST(a_flood_takes_no_room_from_another_list_and_the_newest_function_is_kept)
{
    trajectory_pool *pool = trajectory_pool_create(sizeof(trajectory), 2, 5);
    trajectory_list flooded = {0}, quiet = {0};
    for (int i = 0; i < 100; i++)
        trajectory_list_add(&flooded, pool, i);
    trajectory_list_add(&quiet, pool, 1);
    trajectory_list_add(&quiet, pool, 2);
    assert_int_equal(flooded.count, 6);
    assert_near(flooded.newest->start_t, 99, 0);
    assert_near(quiet.newest->start_t, 2, 0);
    trajectory_list_clear(&flooded, pool);
    trajectory_list_add(&quiet, pool, 3);
    assert_int_equal(quiet.count, 2);
    trajectory_pool_free(pool);
}

TEST(each_state_has_a_list_of_its_own)
{
    history_store store = history_store_create(1);
    history past = {0};
    for (int second = 0; second < 5; second++) {
        entity_record record = {.state = {.t = second, .position.x = second, .lamps = second >= 2 ? LAMP_BRAKE : 0}};
        history_add(&past, &store, &record, RED);
    }
    assert_true(past.pose.count == 5 && past.lamps.count == 2 && past.colour.count == 1);
    assert_int_equal(history_state_at(&past, 1.99).lamps, 0);
    assert_int_equal(history_state_at(&past, 2).lamps, LAMP_BRAKE);
    history_prune(&past, &store, 3.5);
    assert_true(past.pose.count == 2 && past.lamps.count == 1 && past.colour.count == 1);
    assert_near(history_state_at(&past, 3.5).position.x, 3, 0);
    assert_int_equal(history_colour_at(&past, 3.5), RED);
    history_store_free(&store);
}

TEST(a_late_record_is_joined_with_no_step_in_position_velocity_or_heading)
{
    const double tick_s = 1e-4;
    history_store store = history_store_create(1);
    history past = {0};
    history_add(&past, &store, &(entity_record){.state.velocity.x = 10}, RED);
    entity_record late = {.state = {.t = 1, .position = {10, 0.3, 0}, .velocity = {9, 0.5, 0}, .heading_rad = 0.05}};
    history_add_blended(&past, &store, &late, RED, 1.2);

    motion_state last = history_state_at(&past, 1);
    assert_near(history_state_at(&past, 1.2).position.x, 12, 1e-9);
    for (int tick = 1; tick <= 20000; tick++) {
        motion_state shown = history_state_at(&past, 1 + tick * tick_s);
        xyz moved = xyz_scale(xyz_sub(shown.position, last.position), 1 / tick_s);
        assert_near(xyz_length(xyz_sub(moved, shown.velocity)), 0, 0.01);
        assert_near(xyz_length(xyz_sub(shown.velocity, last.velocity)), 0, 0.01);
        assert_near(shown.heading_rad, last.heading_rad, 1e-4);
        last = shown;
    }
    assert_near(xy_distance(xy_of(last.position), (xy){28, 1.3}), 0, 1e-9);
    assert_near(last.heading_rad, 0.05, 1e-12);
    history_store_free(&store);
}

TEST(a_thing_that_is_put_elsewhere_jumps_and_a_bounce_is_sharp)
{
    history_store store = history_store_create(1);
    history past = {0};
    history_add(&past, &store, &(entity_record){.state.velocity.x = 10}, RED);
    entity_record bounce = {.onset = ONSET_IMPACT, .state = {.t = 1, .position.x = 10, .velocity.x = -10}};
    entity_record placed = {.onset = ONSET_PLACED, .state = {.t = 2, .position.y = 3}};
    history_add_blended(&past, &store, &bounce, RED, 0.5);
    history_add_blended(&past, &store, &placed, RED, 0.5);
    assert_near(history_state_at(&past, 0.99).position.x, 9.9, 1e-9);
    assert_near(history_state_at(&past, 1.01).position.x, 9.9, 1e-9);
    assert_near(history_state_at(&past, 1.999).position.y, 0, 0);
    assert_near(history_state_at(&past, 2).position.y, 3, 0);
    history_store_free(&store);
}

/* A 60 m beam lies along x and slides along y. At `turn_t` it rebounds and turns from red to blue. */
typedef struct sliding_beam {
    xy place; /* at the turn */
    double speed_m_s, turn_t;
    surface lags;
} sliding_beam;

static double true_y(const sliding_beam *beam, double t)
{
    return beam->place.y - beam->speed_m_s * fabs(t - beam->turn_t);
}

/* The moment at which the part at `x` is shown, by bisection, at a present of 0. */
static double true_moment(const sliding_beam *beam, double x)
{
    double early_t = -2, late_t = 0;
    for (int round = 0; round < 30; round++) {
        double t = (early_t + late_t) / 2;
        *(t + surface_at(&beam->lags, (xy){x, true_y(beam, t)}) < 0 ? &early_t : &late_t) = t;
    }
    return late_t;
}

static size_t slice_beam(const sliding_beam *beam, double bound_m, shown_slice *slices)
{
    history_store store = history_store_create(1);
    history past = {0};
    entity_record before = {.state = {.t = -3, .position = {beam->place.x, true_y(beam, -3), 0}}};
    entity_record after = {.state = {.t = beam->turn_t, .position = xyz_at(beam->place, 0)}};
    before.state.velocity.y = beam->speed_m_s;
    after.state.velocity.y = -beam->speed_m_s;
    history_add(&past, &store, &before, RED);
    history_add(&past, &store, &after, BLUE);
    size_t count = distortion_slice(&(long_thing){&past, BODY_BEAM}, &beam->lags, bound_m, slices);
    history_store_free(&store);
    return count;
}

static void assert_slices_follow(const sliding_beam *beam, const shown_slice *slices, size_t count, double bound_m)
{
    assert_near(slices[0].centre.x, beam->place.x - 30, 1e-9);
    assert_near(slices[count - 1].centre.x, beam->place.x + 30, 1e-9);
    for (size_t i = 0; i + 1 < count; i++) {
        xy from = xy_of(slices[i].centre), to = xy_of(slices[i + 1].centre);
        bool is_plain = slices[i].colour == slices[i + 1].colour;
        assert_between(to.x - from.x, 0, is_plain ? 60.001 : bound_m);
        for (int step = 0; step < (to.x - from.x) / 0.11; step++) {
            double x = from.x + step * 0.11;
            double t = true_moment(beam, x);
            xy truth = {x, true_y(beam, t)};
            assert_between(xy_distance(truth, xy_mix(from, to, xy_nearest_share(from, to, truth))), 0, bound_m);
            if (is_plain && fabs(t - beam->turn_t) > 1e-4)
                assert_int_equal(slices[i].colour, t < beam->turn_t ? RED : BLUE);
        }
    }
}

TEST(a_long_thing_is_within_the_bound_of_its_true_shape_and_colours_with_few_slices)
{
    random_source dice = {2};
    size_t counts[2] = {0}, two_coloured_count = 0;
    const double bounds_m[2] = {0.01, 0.1};
    for (int round = 0; round < 40; round++) {
        sliding_beam beam = {{random_between(&dice, 0, 90), random_between(&dice, -30, 30)},
                             random_between(&dice, 1, 25),
                             random_between(&dice, -0.25, 0),
                             {.mode = TIME_CAUSAL}};
        surface_set_hub_delay(&beam.lags, random_between(&dice, 0, 0.1));
        for (int driver = 0; driver < 2; driver++) {
            surface_bump *bump = surface_add_driver(&beam.lags);
            bump->centre = (xy){random_between(&dice, 20, 120), random_between(&dice, -30, 30)};
            surface_set_delay(&beam.lags, bump, random_between(&dice, 0.05, 0.4));
        }
        surface_advance(&beam.lags, (xy){0}, 0);
        for (size_t i = 0; i < 2; i++) {
            shown_slice slices[DISTORTION_MOST_SLICES];
            size_t count = slice_beam(&beam, bounds_m[i], slices);
            assert_slices_follow(&beam, slices, count, bounds_m[i]);
            counts[i] += count;
            two_coloured_count += slices[0].colour != slices[count - 1].colour;
        }
    }
    assert_true(two_coloured_count > 20);
    assert_between((double)counts[0] / 40, 6, 24);
    assert_between((double)counts[1] / 40, 3, 8);
}

TEST(a_long_thing_that_needs_no_bending_is_one_piece)
{
    shown_slice slices[DISTORTION_MOST_SLICES];
    sliding_beam beam = {.place = {40, 0}, .speed_m_s = 0, .turn_t = -2, .lags.mode = TIME_CAUSAL};
    surface_set_hub_delay(&beam.lags, 0.3);
    assert_int_equal(slice_beam(&beam, 0.01, slices), 2);
    beam.speed_m_s = 20;
    beam.lags = (surface){.mode = TIME_SYNCHRONISED};
    assert_int_equal(slice_beam(&beam, 0.01, slices), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_keeps_exactly_what_can_still_be_shown),
        cmocka_unit_test(a_flood_takes_no_room_from_another_list_and_the_newest_function_is_kept),
        cmocka_unit_test(each_state_has_a_list_of_its_own),
        cmocka_unit_test(a_late_record_is_joined_with_no_step_in_position_velocity_or_heading),
        cmocka_unit_test(a_thing_that_is_put_elsewhere_jumps_and_a_bounce_is_sharp),
        cmocka_unit_test(a_long_thing_is_within_the_bound_of_its_true_shape_and_colours_with_few_slices),
        cmocka_unit_test(a_long_thing_that_needs_no_bending_is_one_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
