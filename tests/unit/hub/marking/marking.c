#include "support/class/scripted_car.h"
#include "support/reports.h"

/* At 1.1 s the gap is lawful, but a station that plays records as they arrive shows it 0.2 s shorter. */
TEST(the_examiner_judges_by_what_was_shown_and_tells_if_asked)
{
    const time_mode modes[] = {TIME_CAUSAL, TIME_UNSYNCHRONISED};
    for (int is_late = 0; is_late <= 1; is_late++) {
        classroom *room = classroom_create(&(classroom_options){.seed = 1, .step_s = 0.002, .city = straight_map()});
        scripted_car follower = {.start = straight_lane_at(room, -600, NULL), .mode = modes[is_late], .delay_s = 0.2},
                     leader = {.start = straight_lane_at(room, -600 + 1.1 * SCRIPTED_M_S + SCRIPTED_LENGTH_M, NULL)};
        scripted_car_join(&follower, room, "Follower");
        scripted_car_join(&leader, room, "Leader");
        scripted_car_run_to(&follower, 0);
        classroom_command(room, "{\"do\":\"examine\",\"tell\":true}");
        classroom_run(room, 10);
        json_auto_t *now = school_state(classroom_school(room));
        const json_t *station = item_named(json_object_get(now, "stations"), "Follower");
        assert_int_equal((int)measure_in(station, "faults"), is_late);
        assert_string_equal(text_in(json_object_get(station, "last_fault"), "fault"), is_late ? "too_close" : "");
        assert_int_equal(follower.tellings, is_late);
        classroom_free(room);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examiner_judges_by_what_was_shown_and_tells_if_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
