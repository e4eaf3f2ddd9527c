/* Collisions, tows, props and dual controls, through real cockpits, the protocol and the hub's referee. */
#include "base/random.h"
#include "feel/tethers.h"
#include "support/duet.h"
#include "support/process.h"
#include "support/testing.h"

#include <string.h>

static const double delays_s[] = {0.004, 0.1, 0.4};
#define EACH_DELAY(index) for (size_t index = 0; (index) < COUNT_OF(delays_s); (index)++)

static double speed_of(const duet *pair, size_t index)
{
    return cockpit_read(pair->players[index].logic).readings.speed_m_s;
}

static double gap_between(const duet *pair)
{
    return duet_motion(pair, 0).position.x - duet_motion(pair, 1).position.x - (4.298 - 1.80) - 2.02;
}

/* The hatchback stands ahead of the saloon, both facing east. */
static duet *open_in_line(size_t players, double delay_s, double gap_m)
{
    duet *pair = duet_open(players, delay_s, delay_s / 10, 1);
    duet_place(pair, 0, (xy){gap_m + (4.298 - 1.80) + 2.02, 0}, 0, 0);
    duet_place(pair, 1, (xy){0, 0}, 0, 0);
    classroom_run(pair->room, 1.5);
    return pair;
}

static const controls neutral = {.has_lever = true};

TEST(seeded_crashes_and_near_misses_are_judged_as_with_no_delay)
{
    for (size_t index = 1; index < COUNT_OF(delays_s); index++) {
        crash_tally tally = measure_crashes(delays_s[index], 40, 7);
        assert_between(tally.crashes, 10, 30);
        assert_int_equal(tally.phantoms + tally.missed + tally.disagreements, 0);
        assert_between(tally.error_p95_m_s, 0, 0.6);
    }
}

TEST(head_on_crash_jolts_both_wheels_at_once_and_is_recorded_once_with_its_striker)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, delays_s[index], 0, 1);
        pair->players[0].hands = pair->players[1].hands = neutral;
        classroom_run(pair->room, 1);
        duet_place(pair, 0, (xy){-10, 0}, 0, 4);
        duet_place(pair, 1, (xy){30, 0}, M_PI, 12);
        double touched_s = 0;
        double jolted_s[2] = {0, 0};
        for (int step = 1; step < 8000; step++) {
            classroom_run(pair->room, VEHICLE_STEP_S);
            if (touched_s == 0 &&
                duet_motion(pair, 1).position.x - duet_motion(pair, 0).position.x < 1.80 + 2.02 + 0.02)
                touched_s = step * VEHICLE_STEP_S;
            for (int side = 0; side < 2; side++)
                if (jolted_s[side] == 0 && fabs(pair->players[side].torque_nm) > 4)
                    jolted_s[side] = step * VEHICLE_STEP_S;
        }
        assert_true(touched_s > 0);
        assert_near(jolted_s[0], touched_s, 0.01);
        assert_near(jolted_s[1], touched_s, 0.01);
        assert_int_equal(duet_count(pair, "collision"), 1);
        assert_near(json_number_at(duet_last(pair, "collision"), "striker"), pair->players[1].id, 0);
        assert_near(json_number_at(duet_last(pair, "collision"), "closing_speed"), 15.2, 0.5);
        assert_int_equal(cockpit_read(pair->players[0].logic).collisions, 1);
        assert_true(duet_motion(pair, 1).position.x - duet_motion(pair, 0).position.x > 3.7);
        assert_true(speed_of(pair, 0) < -2);
        duet_close(pair);
    }
}

TEST(one_car_pushes_another_steadily_at_any_delay)
{
    EACH_DELAY(index)
    {
        duet *pair = open_in_line(2, delays_s[index], 0.1);
        pair->players[0].hands = (controls){.has_lever = true, .brake = 0.04};
        pair->players[1].hands = (controls){0};
        classroom_run(pair->room, 12);
        for (int sample = 0; sample < 50; sample++) {
            classroom_run(pair->room, 0.1);
            assert_between(gap_between(pair), -0.6, 0.02);
            assert_near(speed_of(pair, 0), speed_of(pair, 1), 0.15);
            assert_between(speed_of(pair, 0), 0.5, 2);
        }
        assert_int_equal(duet_count(pair, "collision"), 1);
        duet_close(pair);
    }
}

TEST(scraping_along_another_car_throws_neither_and_counts_once)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, delays_s[index], 0, 1);
        duet_place(pair, 0, (xy){0, 2.2}, 0, 10);
        duet_place(pair, 1, (xy){0, 0}, 0, 10);
        pair->players[0].hands = pair->players[1].hands = neutral;
        classroom_run(pair->room, 1.5);
        pair->players[0].hands.steer_deg = -4;
        for (int sample = 0; sample < 60; sample++) {
            classroom_run(pair->room, 0.1);
            motion_state first = duet_motion(pair, 0);
            xy apart = xy_to_local(xy_of(xyz_sub(first.position, duet_motion(pair, 1).position)),
                                   xy_from_heading(first.heading_rad));
            assert_between(apart.y, 1.1, 3);
            assert_between(fabs(first.yaw_rate_rad_s) + fabs(duet_motion(pair, 1).yaw_rate_rad_s), 0, 0.5);
            assert_between(speed_of(pair, 0) + speed_of(pair, 1), 15, 20);
        }
        assert_int_equal(duet_count(pair, "collision"), 1);
        duet_close(pair);
    }
}

static void hitch(duet *pair, bool is_bar)
{
    classroom_command(pair->room, "{\"do\":\"tow\",\"front\":%u,\"back\":%u,\"bar\":%s}", pair->players[0].id,
                      pair->players[1].id, is_bar ? "true" : "false");
}

static const char *last_cause(const duet *pair)
{
    const char *cause = json_string_value(json_object_get(duet_last(pair, "uncoupled"), "cause"));
    return cause != NULL ? cause : "";
}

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
        duet *pair = open_in_line(2, delays_s[index], 4);
        hitch(pair, false);
        pair->players[0].hands = (controls){0};
        pair->players[1].hands = (controls){.has_lever = true, .brake = 0.04};
        follow(pair, 3);
        pair->players[0].hands.throttle = 0.3;
        follow(pair, 15);
        double towing_m_s = speed_of(pair, 0);
        assert_between(towing_m_s, 4, 15);
        assert_near(speed_of(pair, 1), towing_m_s, 0.4);

        double before_nm[] = {pair->players[0].torque_nm, pair->players[1].torque_nm};
        pair->players[1].hands.brake = 0.2;
        follow(pair, 3);
        assert_true(speed_of(pair, 0) < towing_m_s);
        assert_true(pair->players[0].torque_nm < before_nm[0] - 0.2 && pair->players[1].torque_nm > before_nm[1] + 0.2);

        pair->players[1].hands.brake = 0.05;
        pair->players[0].hands.steer_deg = 40;
        follow(pair, 30);
        assert_int_equal(duet_count(pair, "uncoupled") + duet_count(pair, "collision"), 0);
        json_auto_t *shown = school_state(classroom_school(pair->room));
        const json_t *first = json_array_get(json_object_get(shown, "stations"), 0);
        assert_near(1 / (4 * json_number_at(first, "coupling.bandwidth_hz")), delays_s[index],
                    0.02 + delays_s[index] / 10);
        duet_close(pair);
    }
}

static void press_hitch(duet *pair, size_t index)
{
    pair->players[index].hands.buttons = 1U << BUTTON_HITCH;
    classroom_run(pair->room, 0.05);
    pair->players[index].hands.buttons = 0;
    classroom_run(pair->room, 0.5);
}

static coupling_role role_of(const duet *pair, size_t index)
{
    return cockpit_read(pair->players[index].logic).felt.role;
}

TEST(hitch_button_fits_a_bar_to_a_near_car_which_then_pushes_too)
{
    duet *pair = open_in_line(3, 0.02, 1.8);
    press_hitch(pair, 2);
    assert_int_equal(duet_count(pair, "coupled"), 0);
    press_hitch(pair, 1);
    assert_int_equal(role_of(pair, 0), ROLE_BAR_FRONT);
    assert_int_equal(role_of(pair, 1), ROLE_BAR_BACK);
    pair->players[0].hands = neutral;
    pair->players[1].hands = (controls){.throttle = 0.2};
    classroom_run(pair->room, 5);
    assert_true(speed_of(pair, 0) > 1.5);
    assert_near(gap_between(pair), 1.8, 0.1);
    press_hitch(pair, 0);
    assert_int_equal(role_of(pair, 1), ROLE_NONE);
    assert_string_equal(last_cause(pair), "unhitched");
    duet_close(pair);
}

TEST(tow_ends_when_it_snaps_a_car_is_moved_or_the_partner_freezes_but_not_in_a_pause)
{
    const char *const causes[] = {"snapped", "moved", "silence", ""};
    for (size_t run = 0; run < COUNT_OF(causes); run++) {
        duet *pair = open_in_line(2, 0.05, run == 0 ? 0.5 : 4);
        hitch(pair, false);
        pair->players[0].hands = (controls){.throttle = run == 0 ? 1 : 0.2};
        pair->players[1].hands = run == 0 ? (controls){.brake = 1} : neutral;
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
        assert_string_equal(last_cause(pair), causes[run]);
        assert_int_equal(role_of(pair, 0), run == 3 ? ROLE_ROPE_FRONT : ROLE_NONE);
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

static uint32_t add_prop(duet *pair, const char *kind, xy place, double heading_rad)
{
    const json_t *reply =
        classroom_command(pair->room, "{\"do\":\"prop\",\"kind\":\"%s\",\"x\":%g,\"y\":%g,\"heading\":%g}", kind,
                          place.x, place.y, heading_rad);
    return (uint32_t)json_number_at(reply, "id");
}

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
        duet *pair = duet_open(2, delays_s[index], delays_s[index] / 10, 1);
        duet_place(pair, 0, (xy){0, 15}, 0, 0);
        duet_place(pair, 1, (xy){-0.22, -15}, 0, 0);
        uint32_t beam = add_prop(pair, "beam", (xy){3, 0}, M_PI / 2);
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
        duet *pair = duet_open(2, delays_s[index], 0, 1);
        duet_place(pair, 0, (xy){-4.6, 0}, 0, 0);
        duet_place(pair, 1, (xy){4.1, 0}, M_PI, 0);
        uint32_t stalled = add_prop(pair, "car", (xy){0, 0}, 0);
        classroom_run(pair->room, 1);
        pair->players[0].hands = pair->players[1].hands = (controls){0};
        for (int sample = 0; sample < 100; sample++) {
            classroom_run(pair->room, 0.1);
            assert_between(duet_motion(pair, 1).position.x - duet_motion(pair, 0).position.x, 7.2, 9.5);
            assert_between(fabs(speed_of(pair, 0)) + fabs(speed_of(pair, 1)), 0, 2);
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
        duet *pair = duet_open(2, delays_s[index], 0, 1);
        uint32_t ball = add_prop(pair, "ball", (xy){12, 0}, 0);
        uint32_t cone = add_prop(pair, "cone", (xy){22, 0}, 0);
        pair->players[0].hands = neutral;
        classroom_run(pair->room, 2);
        duet_place(pair, 0, (xy){0, 0}, 0, 5);
        while (cockpit_read(pair->players[0].logic).jolts == 0)
            classroom_run(pair->room, VEHICLE_STEP_S);
        assert_between(speed_of(pair, 0), 4.3, 4.7);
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
    uint32_t ball = add_prop(pair, "ball", xy_add_scaled(wall, outwards, 5), 0);
    classroom_run(pair->room, 1);
    duet_place(pair, 0, xy_add_scaled(wall, outwards, 9), xy_heading(xy_scale(outwards, -1)), 6);
    pair->players[0].hands = neutral;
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
    duet *pair = open_in_line(2, 0.05, 4);
    add_prop(pair, "ball", (xy){14, 0}, 0);
    hitch(pair, false);
    classroom_run(pair->room, 2);
    double before_t = stage_world_t(school_stage_at(classroom_school(pair->room), 0));
    pair->players[0].hands = (controls){.throttle = 0.2};
    pair->players[1].hands = neutral;
    classroom_run(pair->room, 6);
    assert_int_equal(duet_count(pair, "collision"), 1);
    assert_string_equal(json_string_value(json_object_get(duet_last(pair, "collision"), "struck_kind")), "ball");

    pair->players[0].hands = pair->players[1].hands = (controls){.brake = 1};
    classroom_command(pair->room, "{\"do\":\"rewind\",\"world_t\":%g}", before_t);
    classroom_run(pair->room, 2);
    assert_string_equal(last_cause(pair), "moved");
    const ledger *known = &pair->players[0].pupil->known;
    int balls = 0;
    for (size_t index = 0; index < known->entries.count; index++)
        if (known->entries.items[index].identity.model == BODY_BALL)
            balls += fabs(known->entries.items[index].record.state.position.x - 14) < 0.02 ? 1 : 2;
    assert_int_equal(balls, 1);
    duet_close(pair);
}

typedef struct standing_thing {
    body_model model;
    uint32_t id;
} standing_thing;

static void keep_standing(void *context, world *host, const source_step *step)
{
    standing_thing *self = context;
    self->id = self->id != 0 ? self->id : world_add_entity(host, self->model, 0);
    world_move_entity(host, self->id, &(motion_state){.t = step->t, .position = {30, 0, 0.9}});
}

TEST(hubs_bus_stops_a_car_and_its_pedestrian_only_jolts_it)
{
    const body_model models[] = {BODY_BUS, BODY_PEDESTRIAN};
    for (size_t index = 0; index < COUNT_OF(models); index++) {
        duet *pair = duet_open(1, 0.1, 0, 1);
        standing_thing *thing = calloc(1, sizeof *thing);
        assert_that(thing != NULL, "out of memory");
        thing->model = models[index];
        world_add_source(classroom_world(pair->room),
                         (entity_source){.context = thing, .step = keep_standing, .free = free});
        pair->players[0].hands = neutral;
        classroom_run(pair->room, 1);
        duet_place(pair, 0, (xy){0, 0}, 0, 10);
        classroom_run(pair->room, 4);
        assert_between(speed_of(pair, 0), index == 0 ? -2 : 7.5, index == 0 ? 0.1 : 9.3);
        assert_int_equal(duet_count(pair, "collision"), 1);
        assert_int_equal(cockpit_read(pair->players[0].logic).collisions, 1);
        duet_close(pair);
    }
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
    assert_int_equal(role_of(pair, 0), ROLE_ROPE_FRONT);
    assert_near(gap_between(pair), 3.5, 0.1);
    duet_close(pair);

    pair = open_exercise("moving-the-beam", "pad");
    pair->players[0].hands = pair->players[1].hands = (controls){.throttle = 0.05};
    classroom_run(pair->room, 60);
    assert_int_equal(duet_count(pair, "collision"), 2);
    assert_int_equal(duet_count(pair, "end"), 1);
    duet_close(pair);

    pair = open_exercise("dual-controls", "harbour");
    assert_int_equal(role_of(pair, 0), ROLE_LEARNER);
    assert_int_equal(role_of(pair, 1), ROLE_INSTRUCTOR);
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
    assert_true(speed_of(pair, 0) > 8);
    assert_near(xyz_length(xyz_sub(duet_motion(pair, 0).position, duet_motion(pair, 1).position)), 0, 0.15);
    assert_null(ledger_find(&pair->players[2].pupil->known, instructor->id));
    assert_near(pair->players[1].torque_nm, 0, 0);

    pair->players[1].hands.brake = 0.9;
    classroom_run(pair->room, 3);
    assert_near(speed_of(pair, 0), 0, 0.05);
    assert_int_equal(duet_count(pair, "takeover"), 1);
    assert_int_equal(duet_count(pair, "handback"), 0);
    pair->players[1].hands = (controls){.steer_deg = 30};
    press_hitch(pair, 1);
    classroom_run(pair->room, 2);
    assert_int_equal(duet_count(pair, "handback"), 1);
    assert_true(speed_of(pair, 0) > 2);
    assert_true(pair->players[0].torque_nm > 1 && pair->players[1].torque_nm < -1);

    pair->players[1].pupil->is_frozen = true;
    classroom_run(pair->room, 0.6);
    assert_near(pair->players[0].torque_nm, 0, 0.2);
    classroom_run(pair->room, 1.2);
    assert_string_equal(last_cause(pair), "silence");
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
        duet *pair = open_in_line(2, 0.02, 4);
        add_prop(pair, "ball", (xy){0, 6}, 0);
        if (seed % 2)
            hitch(pair, true);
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
        cmocka_unit_test(seeded_crashes_and_near_misses_are_judged_as_with_no_delay),
        cmocka_unit_test(head_on_crash_jolts_both_wheels_at_once_and_is_recorded_once_with_its_striker),
        cmocka_unit_test(one_car_pushes_another_steadily_at_any_delay),
        cmocka_unit_test(scraping_along_another_car_throws_neither_and_counts_once),
        cmocka_unit_test(towed_car_follows_round_a_bend_and_each_driver_feels_the_other),
        cmocka_unit_test(hitch_button_fits_a_bar_to_a_near_car_which_then_pushes_too),
        cmocka_unit_test(tow_ends_when_it_snaps_a_car_is_moved_or_the_partner_freezes_but_not_in_a_pause),
        cmocka_unit_test(commands_that_cannot_be_met_say_why),
        cmocka_unit_test(two_cars_push_the_beam_together_and_it_ends_in_one_place),
        cmocka_unit_test(two_cars_that_push_a_stalled_one_from_both_ends_hold_each_other),
        cmocka_unit_test(ball_goes_the_same_way_at_any_delay_and_knocks_a_cone),
        cmocka_unit_test(ball_that_is_struck_at_a_house_stops_at_its_wall),
        cmocka_unit_test(rewind_puts_a_prop_back_and_ends_a_tow),
        cmocka_unit_test(hubs_bus_stops_a_car_and_its_pedestrian_only_jolts_it),
        cmocka_unit_test(bundled_exercises_hitch_the_cars_lay_out_the_beam_and_seat_the_instructor),
        cmocka_unit_test(instructors_brake_overrides_and_taking_over_and_handing_back_are_recorded),
        cmocka_unit_test(faulty_partner_cannot_throw_the_car_or_exceed_the_wheels_torques),
        cmocka_unit_test(rope_is_drawn_from_eye_to_eye_slack_then_taut_and_red_where_the_tension_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
