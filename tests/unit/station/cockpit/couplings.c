/* Tows and dual controls, through real cockpits, the protocol and the hub's referee. */
#include "base/random.h"
#include "feel/tethers.h"
#include "support/chance.h"
#include "support/class/duet.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>

/* The towed driver steers at the car ahead. */
static void follow(duet *pair, double duration_s)
{
    for (int step = 0; step < duration_s * 100; step++) {
        motion_state back = duet_motion(pair, 1);
        xy ahead = xy_to_local(xy_of(xyz_sub(duet_motion(pair, 0).position, back.position)),
                               xy_from_heading(back.heading_rad));
        pair->players[1].hands.steer_deg = 8 * degrees(xy_heading(ahead));
        classroom_run(pair->room, 0.01);
        assert_between(xy_length(ahead), 7.5, 12.5);
    }
}

TEST(towed_car_follows_round_a_bend_and_each_driver_feels_the_other)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open_in_line(2, DUET_DELAYS_S[index], 4);
        duet_hitch(pair, false);
        pair->players[0].hands = (controls){0};
        pair->players[1].hands = (controls){.has_lever = true, .brake = 0.04};
        follow(pair, 3);
        pair->players[0].hands.throttle = 0.3;
        follow(pair, 15);
        double towing_m_s = duet_speed_m_s(pair, 0);
        assert_between(towing_m_s, 4, 15);
        assert_near(duet_speed_m_s(pair, 1), towing_m_s, 0.4);

        double before_nm[] = {pair->players[0].torque_nm, pair->players[1].torque_nm};
        pair->players[1].hands.brake = 0.2;
        follow(pair, 3);
        assert_true(duet_speed_m_s(pair, 0) < towing_m_s);
        assert_true(pair->players[0].torque_nm < before_nm[0] - 0.2 && pair->players[1].torque_nm > before_nm[1] + 0.2);

        pair->players[1].hands.brake = 0.05;
        pair->players[0].hands.steer_deg = 40;
        follow(pair, 30);
        assert_int_equal(duet_count(pair, "uncoupled") + duet_count(pair, "collision"), 0);
        json_auto_t *shown = school_state(classroom_school(pair->room));
        const json_t *first = json_array_get(json_object_get(shown, "stations"), 0);
        assert_near(1 / (4 * json_number_at(first, "coupling.bandwidth_hz")), DUET_DELAYS_S[index],
                    0.02 + DUET_DELAYS_S[index] / 10);
        duet_close(pair);
    }
}

TEST(hitch_button_fits_a_bar_to_a_near_car_which_then_pushes_too)
{
    duet *pair = duet_open_in_line(3, 0.02, 1.8);
    duet_press_hitch(pair, 2);
    assert_int_equal(duet_count(pair, "coupled"), 0);
    duet_press_hitch(pair, 1);
    assert_int_equal(duet_role(pair, 0), ROLE_BAR_FRONT);
    assert_int_equal(duet_role(pair, 1), ROLE_BAR_BACK);
    pair->players[0].hands = NEUTRAL;
    pair->players[1].hands = (controls){.throttle = 0.2};
    classroom_run(pair->room, 5);
    assert_true(duet_speed_m_s(pair, 0) > 1.5);
    assert_near(duet_gap_m(pair), 1.8, 0.1);
    duet_press_hitch(pair, 0);
    assert_int_equal(duet_role(pair, 1), ROLE_NONE);
    assert_string_equal(duet_last_parting(pair), "unhitched");
    duet_close(pair);
}

TEST(tow_ends_when_it_snaps_a_car_is_moved_or_the_partner_freezes_but_not_in_a_pause)
{
    const char *const causes[] = {"snapped", "moved", "silence", ""};
    for (size_t run = 0; run < COUNT_OF(causes); run++) {
        duet *pair = duet_open_in_line(2, 0.05, run == 0 ? 0.5 : 4);
        duet_hitch(pair, false);
        pair->players[0].hands = (controls){.throttle = run == 0 ? 1 : 0.2};
        pair->players[1].hands = run == 0 ? (controls){.brake = 1} : NEUTRAL;
        classroom_run(pair->room, 6);
        if (run == 1)
            duet_place(pair, 1, (xy){-30, 0}, 0, 0);
        pair->players[1].pupil->is_frozen = run == 2;
        if (run == 3) {
            classroom_command(pair->room, "{\"do\":\"pause\"}");
            classroom_run(pair->room, 4);
            classroom_command(pair->room, "{\"do\":\"resume\"}");
        }
        classroom_run(pair->room, 2);
        assert_string_equal(duet_last_parting(pair), causes[run]);
        assert_int_equal(duet_role(pair, 0), run == 3 ? ROLE_ROPE_FRONT : ROLE_NONE);
        duet_close(pair);
    }
}

TEST(commands_that_cannot_be_met_say_why)
{
    duet *pair = duet_open(2, 0.004, 0, 1);
    const char *const refusals[][2] = {
        {"{\"do\":\"tow\",\"front\":1,\"back\":2}", "within 30 m"},
        {"{\"do\":\"tow\",\"front\":1,\"back\":1}", "two different drivers"},
        {"{\"do\":\"ride\",\"learner\":1,\"instructor\":9}", "instructor"},
        {"{\"do\":\"unhitch\",\"station\":1}", "not coupled"},
        {"{\"do\":\"prop\",\"kind\":\"piano\",\"x\":0,\"y\":0}", "cone, ball, car or beam"},
    };
    for (size_t index = 0; index < COUNT_OF(refusals); index++) {
        const char *reason = classroom_refusal(pair->room, refusals[index][0]);
        assert_that(strstr(reason, refusals[index][1]) != NULL, "%s", reason);
    }
    duet_close(pair);
}

static duet *open_exercise(const char *name, const char *city_name)
{
    duet *pair = duet_open_in(city_name, 2, 0.02, 0, 1);
    classroom_command(pair->room, "{\"do\":\"load\",\"lesson\":\"%s\"}", name);
    classroom_run(pair->room, 5);
    return pair;
}

TEST(bundled_exercises_hitch_the_cars_lay_out_the_beam_and_seat_the_instructor)
{
    duet *pair = open_exercise("towing", "pad");
    assert_int_equal(duet_role(pair, 0), ROLE_ROPE_FRONT);
    assert_near(duet_gap_m(pair), 3.5, 0.1);
    duet_close(pair);

    pair = open_exercise("moving-the-beam", "pad");
    pair->players[0].hands = pair->players[1].hands = (controls){.throttle = 0.05};
    classroom_run(pair->room, 60);
    assert_int_equal(duet_count(pair, "collision"), 2);
    assert_int_equal(duet_count(pair, "end"), 1);
    duet_close(pair);

    pair = open_exercise("dual-controls", "harbour");
    assert_int_equal(duet_role(pair, 0), ROLE_LEARNER);
    assert_int_equal(duet_role(pair, 1), ROLE_INSTRUCTOR);
    duet_close(pair);
}

TEST(instructors_brake_overrides_and_taking_over_and_handing_back_are_recorded)
{
    duet *pair = duet_open(3, 0.02, 0, 1);
    const player *instructor = &pair->players[1];
    classroom_command(pair->room, "{\"do\":\"ride\",\"learner\":%u,\"instructor\":%u}", pair->players[0].id,
                      instructor->id);
    pair->players[0].hands = (controls){.throttle = 0.6};
    pair->players[1].hands = (controls){0};
    classroom_run(pair->room, 6);
    assert_true(duet_speed_m_s(pair, 0) > 8);
    assert_near(xyz_length(xyz_sub(duet_motion(pair, 0).position, duet_motion(pair, 1).position)), 0, 0.15);
    assert_null(ledger_find(&pair->players[2].pupil->known, instructor->id));
    assert_near(pair->players[1].torque_nm, 0, 0);

    pair->players[1].hands.brake = 0.9;
    classroom_run(pair->room, 3);
    assert_near(duet_speed_m_s(pair, 0), 0, 0.05);
    assert_int_equal(duet_count(pair, "takeover"), 1);
    assert_int_equal(duet_count(pair, "handback"), 0);
    pair->players[1].hands = (controls){.steer_deg = 30};
    duet_press_hitch(pair, 1);
    classroom_run(pair->room, 2);
    assert_int_equal(duet_count(pair, "handback"), 1);
    assert_true(duet_speed_m_s(pair, 0) > 2);
    assert_true(pair->players[0].torque_nm > 1 && pair->players[1].torque_nm < -1);

    pair->players[1].pupil->is_frozen = true;
    classroom_run(pair->room, 0.6);
    assert_near(pair->players[0].torque_nm, 0, 0.2);
    classroom_run(pair->room, 1.2);
    assert_string_equal(duet_last_parting(pair), "silence");
    pair->players[1].pupil->is_frozen = false;
    classroom_run(pair->room, 2);
    assert_near(duet_motion(pair, 1).position.y, 60, 0.5);
    assert_non_null(ledger_find(&pair->players[2].pupil->known, instructor->id));
    assert_int_equal(duet_count(pair, "collision"), 0);
    duet_close(pair);
}

static feeling wild_feeling(random_source *random, const duet *pair)
{
    const double sizes[] = {0, 1, 30, 1e4, 1e300, NAN};
    feeling item = {.kind = (feeling_kind)random_below(random, FEELING_KIND_COUNT),
                    .code = random_below(random, 2),
                    .id = 1 + random_below(random, 4),
                    .number = 1};
    item.kind = item.kind == FEELING_PARTING ? FEELING_WAVE : item.kind;
    for (int index = 0; index < FEELING_MOST_VALUES; index++)
        item.values[index] = sizes[random_below(random, COUNT_OF(sizes))] * random_normal(random);
    item.values[0] = random_chance(random, 0.5) ? classroom_hub_t(pair->room) : item.values[0];
    return item;
}

TEST(faulty_partner_cannot_throw_the_car_or_exceed_the_wheels_torques)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        duet *pair = duet_open_in_line(2, 0.02, 4);
        duet_add_prop(pair, "ball", (xy){0, 6}, 0);
        if (seed % 2)
            duet_hitch(pair, true);
        else
            classroom_command(pair->room, "{\"do\":\"ride\",\"learner\":1,\"instructor\":2,\"link_wheels\":true}");
        random_source random = {seed};
        for (int step = 0; step < 400; step++) {
            feeling item = wild_feeling(&random, pair);
            small_note report = feeling_pack(&item, REPORT_FEELING);
            session_report(pair->players[1].pupil->session,
                           (note){report.kind, report.bytes, report.size - (size_t)(step % 50 == 0)});
            classroom_run(pair->room, 0.01);
            assert_between(pair->players[0].torque_nm, -15, 15);
            assert_between(xyz_length(duet_motion(pair, 0).velocity), 0, 8);
        }
        duet_close(pair);
    }
}

TEST(rope_is_drawn_from_eye_to_eye_slack_then_taut_and_red_where_the_tension_is)
{
    tethers *drawing = tethers_create();
    const scene_car own = {.thing = {.id = 1, .state.position = {7, 0, 0.5578}}};
    const shown_thing other = {.id = 2, .state.position = {0, 0, 0.5578}};
    feel_sample felt = {.role = ROLE_ROPE_FRONT, .partner_id = 2, .rope_length_m = 4};
    for (int pass = 0; pass < 2; pass++) {
        scene frame = {.car = &own, .things = &other, .thing_count = 1};
        tethers_draw(drawing, &felt, &frame);
        assert_true(frame.line_count > 0);
        const scene_line *last = &frame.lines[frame.line_count - 1];
        assert_near(frame.lines[0].from.x, 7 - (4.298 - 1.80), 0.01);
        assert_near(last->to.x, 1.80, 0.01);
        assert_near(frame.lines[frame.line_count / 2].from.z, pass == 0 ? 0.04 : 0.4, 0.05);
        assert_int_equal(frame.lines[0].colour, pass == 0 ? 0xFFFFFFFF : 0xFF0000FF);
        assert_true((last->colour >> 16 & 0xFF) > 200);
        for (int point = 0; point < ROPE_POINTS; point++)
            felt.tensions_n[point] = point < 3 ? 7000 : 500;
    }
    tethers_free(drawing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(towed_car_follows_round_a_bend_and_each_driver_feels_the_other),
        cmocka_unit_test(hitch_button_fits_a_bar_to_a_near_car_which_then_pushes_too),
        cmocka_unit_test(tow_ends_when_it_snaps_a_car_is_moved_or_the_partner_freezes_but_not_in_a_pause),
        cmocka_unit_test(commands_that_cannot_be_met_say_why),
        cmocka_unit_test(bundled_exercises_hitch_the_cars_lay_out_the_beam_and_seat_the_instructor),
        cmocka_unit_test(instructors_brake_overrides_and_taking_over_and_handing_back_are_recorded),
        cmocka_unit_test(faulty_partner_cannot_throw_the_car_or_exceed_the_wheels_torques),
        cmocka_unit_test(rope_is_drawn_from_eye_to_eye_slack_then_taut_and_red_where_the_tension_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
