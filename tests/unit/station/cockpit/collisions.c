/* Collisions between drivers, and with the hub's things, through real cockpits, the protocol and the hub's referee. */
#include "support/class/duet.h"
#include "support/process.h"
#include "support/testing.h"

TEST(seeded_crashes_and_near_misses_are_judged_as_with_no_delay)
{
    for (size_t index = 1; index < COUNT_OF(DUET_DELAYS_S); index++) {
        crash_tally tally = measure_crashes(DUET_DELAYS_S[index], 40, 7);
        assert_between(tally.crashes, 10, 30);
        assert_int_equal(tally.phantoms + tally.missed + tally.disagreements, 0);
        assert_between(tally.error_p95_m_s, 0, 0.6);
    }
}

TEST(head_on_crash_jolts_both_wheels_at_once_and_is_recorded_once_with_its_striker)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, DUET_DELAYS_S[index], 0, 1);
        pair->players[0].hands = pair->players[1].hands = NEUTRAL;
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
        assert_true(duet_speed_m_s(pair, 0) < -2);
        duet_close(pair);
    }
}

TEST(one_car_pushes_another_steadily_at_any_delay)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open_in_line(2, DUET_DELAYS_S[index], 0.1);
        pair->players[0].hands = (controls){.has_lever = true, .brake = 0.04};
        pair->players[1].hands = (controls){0};
        classroom_run(pair->room, 12);
        for (int sample = 0; sample < 50; sample++) {
            classroom_run(pair->room, 0.1);
            assert_between(duet_gap_m(pair), -0.6, 0.02);
            assert_near(duet_speed_m_s(pair, 0), duet_speed_m_s(pair, 1), 0.15);
            assert_between(duet_speed_m_s(pair, 0), 0.5, 2);
        }
        assert_int_equal(duet_count(pair, "collision"), 1);
        duet_close(pair);
    }
}

TEST(scraping_along_another_car_throws_neither_and_counts_once)
{
    EACH_DELAY(index)
    {
        duet *pair = duet_open(2, DUET_DELAYS_S[index], 0, 1);
        duet_place(pair, 0, (xy){0, 2.2}, 0, 10);
        duet_place(pair, 1, (xy){0, 0}, 0, 10);
        pair->players[0].hands = pair->players[1].hands = NEUTRAL;
        classroom_run(pair->room, 1.5);
        pair->players[0].hands.steer_deg = -4;
        for (int sample = 0; sample < 60; sample++) {
            classroom_run(pair->room, 0.1);
            motion_state first = duet_motion(pair, 0);
            xy apart = xy_to_local(xy_of(xyz_sub(first.position, duet_motion(pair, 1).position)),
                                   xy_from_heading(first.heading_rad));
            assert_between(apart.y, 1.1, 3);
            assert_between(fabs(first.yaw_rate_rad_s) + fabs(duet_motion(pair, 1).yaw_rate_rad_s), 0, 0.5);
            assert_between(duet_speed_m_s(pair, 0) + duet_speed_m_s(pair, 1), 15, 20);
        }
        assert_int_equal(duet_count(pair, "collision"), 1);
        duet_close(pair);
    }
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
        pair->players[0].hands = NEUTRAL;
        classroom_run(pair->room, 1);
        duet_place(pair, 0, (xy){0, 0}, 0, 10);
        classroom_run(pair->room, 4);
        assert_between(duet_speed_m_s(pair, 0), index == 0 ? -2 : 7.5, index == 0 ? 0.1 : 9.3);
        assert_int_equal(duet_count(pair, "collision"), 1);
        assert_int_equal(cockpit_read(pair->players[0].logic).collisions, 1);
        duet_close(pair);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_crashes_and_near_misses_are_judged_as_with_no_delay),
        cmocka_unit_test(head_on_crash_jolts_both_wheels_at_once_and_is_recorded_once_with_its_striker),
        cmocka_unit_test(one_car_pushes_another_steadily_at_any_delay),
        cmocka_unit_test(scraping_along_another_car_throws_neither_and_counts_once),
        cmocka_unit_test(hubs_bus_stops_a_car_and_its_pedestrian_only_jolts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
