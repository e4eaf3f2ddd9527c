/* A car whose seat may be empty. */
#include "support/class/duet.h"
#include "support/testing.h"

static double distance_in(duet *lone, double duration_s)
{
    xy from = xy_of(duet_motion(lone, 0).position);
    classroom_run(lone->room, duration_s);
    return xy_distance(from, xy_of(duet_motion(lone, 0).position));
}

TEST(a_car_put_down_at_rest_stays_until_a_pedal_is_pressed_and_then_creeps)
{
    const controls presses[] = {{.throttle = 0.1}, {.brake = 0.3}};
    duet *lone = duet_open(1, DUET_DELAYS_S[0], 0, 1);
    for (size_t index = 0; index < COUNT_OF(presses); index++) {
        lone->players[0].hands = (controls){.steer_deg = 30};
        duet_place(lone, 0, (xy){0, 0}, 0, 0);
        assert_between(distance_in(lone, 10), 0, 0.05);

        lone->players[0].hands = presses[index];
        classroom_run(lone->room, 0.1);
        lone->players[0].hands = (controls){0};
        assert_between(distance_in(lone, 10), 5, 25);
    }
    duet_close(lone);
}

TEST(a_car_put_down_at_speed_rolls_on)
{
    duet *lone = duet_open(1, DUET_DELAYS_S[0], 0, 1);
    lone->players[0].hands = (controls){0};
    duet_place(lone, 0, (xy){0, 0}, 0, 10);
    assert_between(distance_in(lone, 2), 17, 20);
    duet_close(lone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_car_put_down_at_rest_stays_until_a_pedal_is_pressed_and_then_creeps),
        cmocka_unit_test(a_car_put_down_at_speed_rolls_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
