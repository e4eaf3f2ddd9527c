/* The ghost, the reckoner that runs it, and the thresholds that it is given. */
#include "sync/reckoner.h"

#include "base/random.h"
#include "support/chance.h"
#include "support/testing.h"
#include "sync/ghost.h"
#include "sync/interest.h"

#define TICK_S 0.001

static motion_state circling(double radius_m, double speed_m_s, double t)
{
    double heading_rad = speed_m_s / radius_m * t;
    xy forward = xy_from_heading(heading_rad);
    return (motion_state){
        .t = t,
        .position = xyz_at(xy_scale(xy_left(forward), -radius_m), 0),
        .velocity = xyz_at(xy_scale(forward, speed_m_s), 0),
        .acceleration = xy_scale(xy_left(forward), square(speed_m_s) / radius_m),
        .heading_rad = heading_rad,
        .yaw_rate_rad_s = speed_m_s / radius_m,
    };
}

/* At 15 m/s along x, weaving 2 m to each side every 2 pi seconds. */
static motion_state weaving(double t)
{
    xy velocity = {15, 2 * cos(t)};
    xy acceleration = {0, -2 * sin(t)};
    return (motion_state){
        .t = t,
        .position = {15 * t, 2 * sin(t), 0},
        .velocity = xyz_at(velocity, 0),
        .acceleration = acceleration,
        .heading_rad = xy_heading(velocity),
        .yaw_rate_rad_s = xy_cross(velocity, acceleration) / xy_dot(velocity, velocity),
    };
}

static double ghost_error_m(const entity_record *record, const motion_state *truth)
{
    return xyz_length(xyz_sub(ghost_at(record, truth->t).position, truth->position));
}

TEST(ghost_of_a_braking_car_stops_instead_of_reversing)
{
    entity_record record = {.state = {.velocity = {10, 0, 0}, .acceleration = {-5, 0}}};
    assert_near(ghost_at(&record, 1).position.x, 7.5, 1e-9);
    assert_near(ghost_at(&record, 4).position.x, 10, 1e-9);
    assert_near(ghost_at(&record, 4).velocity.x, 0, 0);
    record.path = PATH_PARABOLA;
    assert_near(ghost_at(&record, 4).position.x, 0, 1e-9);
}

TEST(ghost_of_a_car_that_pulls_away_was_standing_before)
{
    entity_record record = {.state = {.t = 5, .acceleration = {2, 0}}};
    assert_near(ghost_at(&record, 7).position.x, 4, 1e-9);
    assert_near(ghost_at(&record, 4.5).position.x, 0, 0);
}

TEST(ghost_of_a_turning_car_keeps_to_its_circle_and_its_gradient)
{
    entity_record record = {.state = circling(20, 8, 1)};
    record.state.velocity.z = 0.4;
    motion_state truth = circling(20, 8, 5);
    motion_state ghost = ghost_at(&record, 5);
    assert_near(xy_distance(xy_of(ghost.position), xy_of(truth.position)), 0, 1e-9);
    assert_near(xy_distance(xy_of(ghost.velocity), xy_of(truth.velocity)), 0, 1e-9);
    assert_near(ghost.heading_rad, truth.heading_rad, 1e-9);
    assert_near(ghost.position.z, 1.6, 1e-9);
}

TEST(ghost_whose_owner_has_gone_silent_comes_to_rest)
{
    entity_record record = {.state.velocity = {10, 0, 0}};
    assert_near(ghost_at(&record, 60).position.x, ghost_at(&record, 600).position.x, 0);
}

TEST(every_scheme_keeps_every_levels_threshold_and_looser_levels_send_less)
{
    for (reckoning_scheme scheme = 0; scheme < RECKONING_SCHEME_COUNT; scheme++) {
        int tighter_count = INT32_MAX;
        for (interest_level level = 0; level < INTEREST_LEVEL_COUNT; level++) {
            reckoner owner = reckoner_start(&(reckoner_options){.scheme = scheme});
            int count = 0;
            for (int tick = 0; tick < 30000; tick++) {
                motion_state truth = weaving(1000.0003 + tick * TICK_S);
                count += reckoner_step(&owner, &truth, level);
                assert_between(ghost_error_m(&owner.sent, &truth), 0, interest_threshold_m(level));
                assert_near(ghost_at(&owner.sent, truth.t).heading_rad, truth.heading_rad, radians(3));
            }
            assert_between(count, 6, tighter_count);
            tighter_count = count;
        }
    }
}

TEST(a_parked_car_that_trembles_sends_only_its_heartbeat)
{
    random_source dice = {1};
    reckoner owner = reckoner_start(&(reckoner_options){0});
    int count = 0;
    for (int tick = 0; tick < 21000; tick++) {
        motion_state truth = {.t = tick * TICK_S,
                              .velocity.x = 0.002 * random_normal(&dice),
                              .acceleration.y = 0.02 * random_normal(&dice)};
        count += reckoner_step(&owner, &truth, INTEREST_SENSITIVE);
    }
    assert_int_equal(count, 5);
}

TEST(lamps_colour_impacts_and_jumps_are_sent_at_once)
{
    reckoner owner = reckoner_start(&(reckoner_options){.id = 9});
    motion_state truth = {0};
    assert_true(reckoner_step(&owner, &truth, INTEREST_NONE));
    truth.t += TICK_S;
    assert_false(reckoner_step(&owner, &truth, INTEREST_NONE));

    truth.t += TICK_S;
    truth.lamps = LAMP_BRAKE;
    assert_true(reckoner_step(&owner, &truth, INTEREST_NONE) && owner.sent.state.lamps == LAMP_BRAKE);
    truth.t += TICK_S;
    reckoner_set_colour(&owner, 0);
    assert_true(reckoner_step(&owner, &truth, INTEREST_NONE) && owner.sent.has_colour);
    truth.t += TICK_S;
    truth.velocity.y = 3;
    truth.acceleration.y = 3000;
    assert_true(reckoner_step(&owner, &truth, INTEREST_NONE) && owner.sent.onset == ONSET_IMPACT);
    assert_near(owner.sent.state.acceleration.y, 0, 0);
    truth.t += TICK_S;
    truth.position.x = 1.5;
    assert_true(reckoner_step(&owner, &truth, INTEREST_NONE) && owner.sent.onset == ONSET_PLACED);
    assert_int_equal(owner.sent.id, 9);
}

static interest_level level_at(double distance_m, double closing_m_s, body_model observer)
{
    return interest_level_of(&(interest_party){BODY_SALOON, {distance_m, 0}, {-closing_m_s, 0}},
                             &(interest_party){.model = observer});
}

TEST(the_level_follows_distance_closing_speed_and_the_observers_type)
{
    assert_int_equal(level_at(0, 0, BODY_SALOON), INTEREST_SENSITIVE);
    assert_int_equal(level_at(15, -30, BODY_CONE), INTEREST_SENSITIVE);
    assert_int_equal(level_at(50, 0, BODY_SALOON), INTEREST_INSIDE);
    assert_int_equal(level_at(50, 20, BODY_SALOON), INTEREST_SENSITIVE);
    assert_int_equal(level_at(50, 0, BODY_PEDESTRIAN), INTEREST_OVERLAP);
    assert_int_equal(level_at(150, 0, BODY_SALOON), INTEREST_OVERLAP);
    assert_int_equal(level_at(210, 0, BODY_SALOON), INTEREST_NONE);
    assert_int_equal(level_at(210, 10, BODY_SALOON), INTEREST_OVERLAP);
    for (body_model model = 0; model < BODY_COUNT; model++)
        assert_int_equal(level_at(300, 200, model), INTEREST_NONE);
}

TEST(thinning_sends_less_and_keeps_the_observer_within_its_own_threshold)
{
    for (interest_level level = INTEREST_INSIDE; level < INTEREST_LEVEL_COUNT; level++) {
        reckoner owner = reckoner_start(&(reckoner_options){0});
        entity_record forwarded = {0};
        double due_t = 0;
        int sent_count = 0, forwarded_count = 0;
        for (int tick = 0; tick < 60000; tick++) {
            motion_state truth = weaving(tick * TICK_S);
            if (reckoner_step(&owner, &truth, INTEREST_SENSITIVE) && sent_count++ > 0)
                due_t = interest_forward_by_t(&forwarded, &owner.sent, level, truth.t);
            if (truth.t >= due_t) {
                forwarded = owner.sent;
                forwarded_count++;
                due_t = INFINITY;
            }
            assert_between(ghost_error_m(&forwarded, &truth), 0, interest_threshold_m(level));
        }
        assert_between(forwarded_count, 12, level == INTEREST_INSIDE ? sent_count : sent_count * 0.75);
    }
}

TEST(the_ends_of_a_long_thing_that_swings_keep_the_threshold)
{
    const double reach_m = 30;
    reckoner owner = reckoner_start(&(reckoner_options){.reach_m = reach_m});
    int updates = 0;
    for (int tick = 0; tick < 20000; tick++) {
        double t = tick * TICK_S;
        motion_state truth = {.t = t, .heading_rad = 0.2 * sin(t / 2), .yaw_rate_rad_s = 0.1 * cos(t / 2)};
        updates += reckoner_step(&owner, &truth, INTEREST_INSIDE);
        assert_near(reach_m * ghost_at(&owner.sent, t).heading_rad, reach_m * truth.heading_rad, 0.1);
    }
    assert_between(updates, 1, 5 * 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ghost_of_a_braking_car_stops_instead_of_reversing),
        cmocka_unit_test(ghost_of_a_car_that_pulls_away_was_standing_before),
        cmocka_unit_test(ghost_of_a_turning_car_keeps_to_its_circle_and_its_gradient),
        cmocka_unit_test(ghost_whose_owner_has_gone_silent_comes_to_rest),
        cmocka_unit_test(every_scheme_keeps_every_levels_threshold_and_looser_levels_send_less),
        cmocka_unit_test(a_parked_car_that_trembles_sends_only_its_heartbeat),
        cmocka_unit_test(the_ends_of_a_long_thing_that_swings_keep_the_threshold),
        cmocka_unit_test(lamps_colour_impacts_and_jumps_are_sent_at_once),
        cmocka_unit_test(the_level_follows_distance_closing_speed_and_the_observers_type),
        cmocka_unit_test(thinning_sends_less_and_keeps_the_observer_within_its_own_threshold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
