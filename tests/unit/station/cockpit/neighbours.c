#include "cockpit/neighbours.h"

#include "base/random.h"
#include "explain/explain.h"
#include "protocol/news.h"
#include "support/testing.h"

#define TICK_S 0.001
#define FRAME_S (1.0 / 60)

static void announce(neighbours *others, uint32_t id, body_model model, bool is_driver)
{
    news item = {.kind = NEWS_ARRIVAL, .id = id, .identity = {id, model, is_driver, 0x123456, "Partner"}};
    neighbours_take(others, &item, 0);
}

static void tell_delay(neighbours *others, uint32_t id, double delay_s)
{
    neighbours_take(others, &(news){.kind = NEWS_DELAY, .id = id, .delay_s = delay_s}, 0);
}

static void tell_state(neighbours *others, uint32_t id, motion_state truth, double now_t)
{
    neighbours_take(others, &(news){.kind = NEWS_UPDATE, .id = id, .record = {.id = id, .state = truth}}, now_t);
}

static neighbours *with_partner(time_mode mode, double delay_s, motion_state partner)
{
    neighbours *others = neighbours_create(&(neighbours_options){.mode = mode, .capacity = 8});
    tell_delay(others, 0, delay_s / 2);
    announce(others, 1, BODY_SALOON, true);
    tell_delay(others, 1, delay_s);
    tell_state(others, 1, partner, partner.t + delay_s);
    return others;
}

/* Billiards, after Ryan and Sharkey. The first player's red ball rolls along x. The second player's white one lands,
 * and rolls along y into its path. Each player hears of the other's ball 200 ms late, and works out the impact from
 * what their own station shows. */

#define BILLIARDS_DELAY_S 0.2
#define BALL_WIDTH_M 1.5

typedef struct impact {
    bool has_happened;
    xy white_velocity; /* afterwards */
} impact;

/* Equal, smooth, elastic balls swap their velocities along the line between their centres. */
static impact impact_between(const motion_state *red, const motion_state *white)
{
    xy apart = xy_of(xyz_sub(white->position, red->position));
    double closing_m_s = xy_dot(xy_of(xyz_sub(red->velocity, white->velocity)), xy_unit(apart));
    return (impact){xy_length(apart) <= BALL_WIDTH_M,
                    xy_add_scaled(xy_of(white->velocity), xy_unit(apart), closing_m_s)};
}

static impact impact_seen_by(int player, time_mode mode, double table_x)
{
    const xy seats[2] = {{0, 0}, {2 * table_x, 0}};
    const motion_state strokes[2] = {{.t = 1, .position = {table_x - 4.2, 0, 0}, .velocity = {3, 0, 0}},
                                     {.t = 1.5, .position = {table_x, -1.9, 0}, .velocity = {0, 2, 0}}};
    neighbours *others =
        with_partner(mode, BILLIARDS_DELAY_S, (motion_state){.position = xyz_at(seats[1 - player], 0)});
    impact seen = {0};
    for (long tick = 0; tick < 4000 && !seen.has_happened; tick++) {
        double t = (double)tick * TICK_S;
        for (int ball = 0; ball < 2; ball++)
            if (tick == lround((strokes[ball].t + (ball == player ? 0 : BILLIARDS_DELAY_S)) / TICK_S)) {
                announce(others, 2 + (uint32_t)ball, BODY_BALL, false);
                tell_state(others, 2 + (uint32_t)ball, strokes[ball], t);
            }
        shown_things shown = neighbours_show(others, &(motion_state){.t = t, .position = xyz_at(seats[player], 0)});
        if (shown.count == 3)
            seen = impact_between(&shown.items[1].state, &shown.items[2].state);
    }
    neighbours_free(others);
    assert_true(seen.has_happened);
    return seen;
}

TEST(billiards_diverge_when_unsynchronised_and_agree_otherwise)
{
    /* The balls touch at t = 2, when white is 1.2 m along x and -0.9 m along y from red: a 3-4-5 triangle. They close
     * at 3.6 m/s along it. */
    const xy true_velocity = {0.8 * 3.6, 2 - 0.6 * 3.6};
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        for (int table_x = 10; table_x <= 70; table_x += 30) {
            xy first = impact_seen_by(0, mode, table_x).white_velocity;
            xy second = impact_seen_by(1, mode, table_x).white_velocity;
            if (mode == TIME_UNSYNCHRONISED) {
                assert_between(xy_distance(first, second), 1, 10);
            } else {
                assert_between(xy_distance(first, true_velocity), 0, 0.25);
                assert_between(xy_distance(second, true_velocity), 0, 0.25);
            }
        }
}

TEST(each_mode_shows_a_near_and_a_far_driver_at_its_own_moment)
{
    const double lags_s[TIME_MODE_COUNT][2] = {{0, 0.3}, {0.3, 0.3}, {0, 0}, {0.2, 0.2}};
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        for (int is_far = 0; is_far < 2; is_far++) {
            neighbours *others =
                with_partner(mode, 0.2, (motion_state){.position.y = is_far ? 400 : 8, .velocity.x = 1});
            const shown_thing *partner = neighbours_show(others, &(motion_state){.t = 1}).items;
            assert_near(partner->state.t, 1 - lags_s[mode][is_far], 1e-6);
            assert_near(partner->state.position.x, partner->state.t, 1e-9);
            assert_string_equal(partner->name, "Partner");
            assert_int_equal(partner->colour, 0x123456);
            neighbours_free(others);
        }
}

TEST(far_lamps_traffic_and_signals_are_shown_in_the_same_past)
{
    neighbours *others = with_partner(TIME_CAUSAL, 0.2, (motion_state){.position.x = 400});
    announce(others, 2, BODY_BUS, false);
    tell_state(others, 2, (motion_state){.position.x = -400}, 0.1);
    neighbours_show(others, &(motion_state){.t = 1.2});
    tell_state(others, 1, (motion_state){.t = 1, .position.x = 400, .lamps = LAMP_BRAKE}, 1.2);
    assert_int_equal(neighbours_show(others, &(motion_state){.t = 1.29}).items[0].state.lamps, 0);
    shown_things shown = neighbours_show(others, &(motion_state){.t = 1.31});
    assert_int_equal(shown.items[0].state.lamps, LAMP_BRAKE);
    assert_near(neighbours_lag_at(others, (xy){400, 0}), 0.3, 1e-9);
    assert_between(1.31 - shown.items[1].state.t, 0.15, 0.2);
    assert_near(neighbours_lag_at(others, (xy){-400, 0}), 1.31 - shown.items[1].state.t, 1e-9);
    neighbours_free(others);
}

TEST(a_far_driver_leaves_in_the_past_in_which_it_is_shown_and_a_near_one_at_once)
{
    for (int is_far = 0; is_far < 2; is_far++) {
        /* It leaves the hub at t = 1, which is 0.2 s away. Far off, it is shown 0.6 s in the past. */
        neighbours *others = with_partner(TIME_CAUSAL, 0.4, (motion_state){.position.x = is_far ? 400 : 8});
        neighbours_show(others, &(motion_state){.t = 1.2});
        neighbours_take(others, &(news){.kind = NEWS_DEPARTURE, .id = 1}, 1.2);
        assert_int_equal(neighbours_show(others, &(motion_state){.t = 1.21}).count, is_far);
        assert_int_equal(neighbours_show(others, &(motion_state){.t = 1.59}).count, is_far);
        assert_int_equal(neighbours_show(others, &(motion_state){.t = 1.61}).count, 0);
        neighbours_free(others);
    }
}

TEST(shown_time_never_goes_back_whatever_the_viewer_and_the_delays_do)
{
    random_source dice = {1};
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++) {
        neighbours *others = with_partner(mode, 0.1, (motion_state){0});
        motion_state viewer = {.t = 1};
        double last_t = -INFINITY;
        for (int frame = 0; frame < 3000; frame++) {
            viewer.t += FRAME_S;
            if (random_chance(&dice, 0.02))
                viewer.position.x = random_between(&dice, -1, 1) * (frame % 2 == 0 ? 3 : 300);
            if (random_chance(&dice, 0.02))
                tell_delay(others, 1, random_between(&dice, 0, 2));
            if (random_chance(&dice, 0.05))
                tell_state(others, 1, (motion_state){.t = viewer.t - random_between(&dice, 0, 0.4), .velocity.x = 9},
                           viewer.t);
            double shown_t = neighbours_show(others, &viewer).items[0].state.t;
            assert_between(shown_t, last_t, viewer.t + 1e-9);
            last_t = shown_t;
        }
        neighbours_free(others);
    }
}

TEST(things_come_and_go_within_the_capacity)
{
    neighbours *others = neighbours_create(&(neighbours_options){.capacity = 20});
    random_source dice = {2};
    bool is_here[32] = {0};
    size_t count = 0;
    motion_state viewer = {0};
    for (int round = 0; round < 3000; round++) {
        uint32_t id = 1 + random_below(&dice, 31);
        count -= is_here[id];
        is_here[id] = count < 20 && random_chance(&dice, 0.7);
        count += is_here[id];
        viewer.t += 0.3;
        if (is_here[id] || count == 20)
            announce(others, id, (body_model)(id % BODY_COUNT), id % 2 == 0);
        else
            neighbours_take(others, &(news){.kind = NEWS_DEPARTURE, .id = id}, viewer.t);
        tell_state(others, id, (motion_state){.t = viewer.t, .position.x = id}, viewer.t);
        shown_things shown = neighbours_watch(others, &viewer, BODY_SALOON);
        assert_int_equal(shown.count, count);
        for (size_t i = 0; i < shown.count; i++)
            assert_true(is_here[shown.items[i].id] && shown.items[i].state.position.x == shown.items[i].id);
    }
    neighbours_take(others, &(news){.kind = NEWS_OWN_ID, .id = 99}, viewer.t);
    assert_int_equal(neighbours_show(others, &viewer).count, 0);
    assert_int_equal(neighbours_own_level(others), INTEREST_NONE);
    neighbours_free(others);
}

TEST(the_own_level_tightens_in_good_time_as_a_driver_comes_up)
{
    neighbours *others = with_partner(TIME_CAUSAL, 0.4, (motion_state){.position.x = 260, .velocity.x = -20});
    double reached_at_m[INTEREST_LEVEL_COUNT] = {0};
    for (int tick = 400; tick < 7900; tick++) {
        neighbours_watch(others, &(motion_state){.t = tick * TICK_S}, BODY_SALOON);
        double *reached_m = &reached_at_m[neighbours_own_level(others)];
        *reached_m = fmax(*reached_m, 260 - 20 * tick * TICK_S);
    }
    assert_near(reached_at_m[INTEREST_NONE], 252, 1e-6);
    assert_near(reached_at_m[INTEREST_OVERLAP], 200 + 40, 6);
    assert_near(reached_at_m[INTEREST_INSIDE], 100 + 40, 6);
    assert_near(reached_at_m[INTEREST_SENSITIVE], 20 + 40 + 40, 6);
    neighbours_free(others);
}

TEST(the_watch_keeps_the_nearest_of_a_crowd_and_has_the_very_near_as_of_this_tick)
{
    neighbours *others = neighbours_create(&(neighbours_options){0});
    for (uint32_t id = 1; id <= 1000; id++) {
        announce(others, id, BODY_PEDESTRIAN, false);
        tell_state(others, id, (motion_state){.position.x = (1001 - id) * 0.5}, 0);
    }
    shown_things shown = {0};
    for (int tick = 0; tick <= 300; tick++)
        shown = neighbours_watch(others, &(motion_state){.t = tick * TICK_S}, BODY_SALOON);
    assert_int_equal(shown.count, 64);
    for (size_t i = 0; i < shown.count; i++) {
        const motion_state *seen = &shown.items[i].state;
        assert_between(seen->position.x, 0, 32);
        assert_between(seen->t, seen->position.x < 10 ? 0.3 - 1e-9 : 0.27, 0.3);
    }
    neighbours_free(others);
}

TEST(a_delay_that_outgrows_the_cap_is_told)
{
    neighbours *others = with_partner(TIME_CAUSAL, 0.45, (motion_state){0});
    assert_null(neighbours_too_delayed(others));
    tell_delay(others, 1, 0.65);
    assert_string_equal(neighbours_too_delayed(others), "Partner");
    tell_delay(others, 1, 0.3);
    assert_null(neighbours_too_delayed(others));
    neighbours_free(others);
}

TEST(the_explanation_draws_the_surface_to_scale_and_the_ghost_in_the_present)
{
    neighbours *others = with_partner(TIME_CAUSAL, 0.2, (motion_state){.position.x = 89, .velocity.x = 10});
    scene_car car = {.thing = {.model = BODY_SALOON, .state = {.t = 1, .position.z = 0.5749}}};
    shown_things shown = neighbours_show(others, &car.thing.state);
    scene frame = {.t = 1, .car = &car, .things = shown.items, .thing_count = shown.count};
    explanation *drawing = explanation_create();
    explanation_draw(drawing, others, &car.thing.state, &frame);
    double highest_m = 0, ghost_nose_x = 0;
    for (size_t i = 0; i < frame.line_count; i++) {
        highest_m = fmax(highest_m, frame.lines[i].to.z);
        if (frame.lines[i].colour == 0xFFFFFFFF)
            ghost_nose_x = fmax(ghost_nose_x, frame.lines[i].to.x);
    }
    assert_near(highest_m, 6, 0.1);
    assert_near(ghost_nose_x, 99 + body_shape_of(BODY_SALOON)->nose_m, 1e-6);
    explanation_free(drawing);
    neighbours_free(others);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(billiards_diverge_when_unsynchronised_and_agree_otherwise),
        cmocka_unit_test(each_mode_shows_a_near_and_a_far_driver_at_its_own_moment),
        cmocka_unit_test(far_lamps_traffic_and_signals_are_shown_in_the_same_past),
        cmocka_unit_test(a_far_driver_leaves_in_the_past_in_which_it_is_shown_and_a_near_one_at_once),
        cmocka_unit_test(shown_time_never_goes_back_whatever_the_viewer_and_the_delays_do),
        cmocka_unit_test(things_come_and_go_within_the_capacity),
        cmocka_unit_test(the_own_level_tightens_in_good_time_as_a_driver_comes_up),
        cmocka_unit_test(the_watch_keeps_the_nearest_of_a_crowd_and_has_the_very_near_as_of_this_tick),
        cmocka_unit_test(a_delay_that_outgrows_the_cap_is_told),
        cmocka_unit_test(the_explanation_draws_the_surface_to_scale_and_the_ghost_in_the_present),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
