/* Props that cars push and strike, through real cockpits, the protocol and the hub's referee. */
#include "support/class/duet.h"
#include "support/process.h"
#include "support/testing.h"

/* Where every station last heard that it is, which must be one place, at rest. */
static motion_state agreed_rest(const duet *pair, uint32_t id)
{
    motion_state first = ledger_find(&pair->players[0].pupil->known, id)->record.state;
    for (size_t index = 0; index < pair->player_count; index++) {
        motion_state known = ledger_find(&pair->players[index].pupil->known, id)->record.state;
        assert_near(xyz_length(xyz_sub(known.position, first.position)), 0, 0.03);
        assert_near(xyz_length(known.velocity), 0, 0.01);
        assert_int_equal(cockpit_read(pair->players[index].logic).felt.shift_count, 0);
    }
    return first;
}

TEST(two_cars_push_the_beam_together_and_it_ends_in_one_place)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, DUET_DELAYS_S[index], DUET_DELAYS_S[index] / 10, 1);
        duet_place(pair, 0, (xy){0, 15}, 0, 0);
        duet_place(pair, 1, (xy){-0.22, -15}, 0, 0);
        uint32_t beam = duet_add_prop(pair, "beam", (xy){3, 0}, M_PI / 2);
        classroom_run(pair->room, 1);
        pair->players[0].hands = pair->players[1].hands = (controls){.throttle = 0.05};
        classroom_run(pair->room, 15);
        pair->players[0].hands = pair->players[1].hands = (controls){.brake = 1};
        classroom_run(pair->room, 8);
        motion_state rest = agreed_rest(pair, beam);
        assert_between(rest.position.x, 10, 45);
        assert_near(rest.heading_rad, M_PI / 2, 0.25);
        for (size_t side = 0; side < 2; side++) {
            xy car = xy_of(xyz_sub(duet_motion(pair, side).position, rest.position));
            assert_between(xy_to_local(car, xy_from_heading(rest.heading_rad)).y, 1.9, 8);
        }
        duet_close(pair);
    }
}

TEST(two_cars_that_push_a_stalled_one_from_both_ends_hold_each_other)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, DUET_DELAYS_S[index], 0, 1);
        duet_place(pair, 0, (xy){-4.6, 0}, 0, 0);
        duet_place(pair, 1, (xy){4.1, 0}, M_PI, 0);
        uint32_t stalled = duet_add_prop(pair, "car", (xy){0, 0}, 0);
        classroom_run(pair->room, 1);
        pair->players[0].hands = pair->players[1].hands = (controls){0};
        for (int sample = 0; sample < 100; sample++) {
            classroom_run(pair->room, 0.1);
            assert_between(duet_motion(pair, 1).position.x - duet_motion(pair, 0).position.x, 7.2, 9.5);
            assert_between(fabs(duet_speed_m_s(pair, 0)) + fabs(duet_speed_m_s(pair, 1)), 0, 2);
        }
        pair->players[0].hands = pair->players[1].hands = (controls){.buttons = 1U << BUTTON_REVERSE};
        classroom_run(pair->room, 9);
        assert_near(agreed_rest(pair, stalled).position.x, 0, 3);
        duet_close(pair);
    }
}

TEST(ball_goes_the_same_way_at_any_delay_and_knocks_a_cone)
{
    double first_x = 0;
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, DUET_DELAYS_S[index], 0, 1);
        uint32_t ball = duet_add_prop(pair, "ball", (xy){12, 0}, 0);
        uint32_t cone = duet_add_prop(pair, "cone", (xy){22, 0}, 0);
        pair->players[0].hands = NEUTRAL;
        classroom_run(pair->room, 2);
        duet_place(pair, 0, (xy){0, 0}, 0, 5);
        while (cockpit_read(pair->players[0].logic).jolts == 0)
            classroom_run(pair->room, VEHICLE_STEP_S);
        assert_between(duet_speed_m_s(pair, 0), 4.3, 4.7);
        pair->players[0].hands.brake = 1;
        classroom_run(pair->room, 14);
        motion_state rest = agreed_rest(pair, ball);
        first_x = index == 0 ? rest.position.x : first_x;
        assert_between(rest.position.x, 20, 40);
        assert_near(rest.position.x, first_x, 1);
        assert_true(agreed_rest(pair, cone).position.x > 23);
        duet_close(pair);
    }
}

/* The middle of a long wall near the city's first start, and the way out from it. */
static void find_facade(const city *town, xy *middle, xy *outwards)
{
    error err;
    ground *land = ground_open(town, &err);
    xyz start = city_start_place(town, 0).at;
    assert_that(land != NULL && ground_load_around(land, xy_of(start), &err), "%s", err.message);
    ground_wall walls[64];
    size_t count = ground_walls_near(land, xyz_add(start, (xyz){0, 0, 0.5}), 40, walls, COUNT_OF(walls));
    double nearest_m = INFINITY;
    for (const ground_wall *wall = walls; wall < walls + count; wall++) {
        xy centre = xy_mix(wall->from, wall->to, 0.5);
        if (xy_distance(wall->from, wall->to) < 6 || xy_distance(centre, xy_of(start)) > nearest_m)
            continue;
        nearest_m = xy_distance(centre, xy_of(start));
        *middle = centre;
        *outwards = xy_left(xy_unit(xy_sub(wall->from, wall->to)));
    }
    assert_true(isfinite(nearest_m));
    ground_free(land);
}

TEST(ball_that_is_struck_at_a_house_stops_at_its_wall)
{
    duet *pair = duet_open_in("harbour", 1, 0.1, 0, 1);
    xy wall = {0, 0};
    xy outwards = {0, 0};
    find_facade(school_stage_at(classroom_school(pair->room), 0)->city->town, &wall, &outwards);
    uint32_t ball = duet_add_prop(pair, "ball", xy_add_scaled(wall, outwards, 5), 0);
    classroom_run(pair->room, 1);
    duet_place(pair, 0, xy_add_scaled(wall, outwards, 9), xy_heading(xy_scale(outwards, -1)), 6);
    pair->players[0].hands = NEUTRAL;
    classroom_run(pair->room, 0.3);
    assert_int_equal(cockpit_read(pair->players[0].logic).jolts, 1);
    pair->players[0].hands.brake = 1;
    classroom_run(pair->room, 10);
    double clear_m = xy_dot(xy_sub(xy_of(agreed_rest(pair, ball).position), wall), outwards);
    assert_between(clear_m, body_shape_of(BODY_BALL)->width_m / 2 - 0.05, 3);
    duet_close(pair);
}

TEST(rewind_puts_a_prop_back_and_ends_a_tow)
{
    duet *pair = duet_open_in_line(2, 0.05, 4);
    duet_add_prop(pair, "ball", (xy){14, 0}, 0);
    duet_hitch(pair, false);
    classroom_run(pair->room, 2);
    double before_t = stage_world_t(school_stage_at(classroom_school(pair->room), 0));
    pair->players[0].hands = (controls){.throttle = 0.2};
    pair->players[1].hands = NEUTRAL;
    classroom_run(pair->room, 6);
    assert_int_equal(duet_count(pair, "collision"), 1);
    assert_string_equal(json_string_value(json_object_get(duet_last(pair, "collision"), "struck_kind")), "ball");

    pair->players[0].hands = pair->players[1].hands = (controls){.brake = 1};
    classroom_command(pair->room, "{\"do\":\"rewind\",\"world_t\":%g}", before_t);
    classroom_run(pair->room, 2);
    assert_string_equal(duet_last_parting(pair), "moved");
    const ledger *known = &pair->players[0].pupil->known;
    int balls = 0;
    for (size_t index = 0; index < known->entries.count; index++)
        if (known->entries.items[index].identity.model == BODY_BALL)
            balls += fabs(known->entries.items[index].record.state.position.x - 14) < 0.02 ? 1 : 2;
    assert_int_equal(balls, 1);
    duet_close(pair);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_cars_push_the_beam_together_and_it_ends_in_one_place),
        cmocka_unit_test(two_cars_that_push_a_stalled_one_from_both_ends_hold_each_other),
        cmocka_unit_test(ball_goes_the_same_way_at_any_delay_and_knocks_a_cone),
        cmocka_unit_test(ball_that_is_struck_at_a_house_stops_at_its_wall),
        cmocka_unit_test(rewind_puts_a_prop_back_and_ends_a_tow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
