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

static void stall_at_five_seconds(double s, drive_sample *sample)
{
    sample->stalls = s > 5;
}

static void keep_fault(void *kept, const happening *what)
{
    if (strcmp(what->kind, "fault") == 0)
        *(happening *)kept = *what;
}

/* Over this link the stall reaches the hub after the command. */
TEST(a_fault_that_arrives_after_an_end_or_a_rewind_keeps_its_own_moment)
{
    const struct {
        const char *command;
        int standing;
    } cases[] = {{"{\"do\":\"end\"}", 1}, {"{\"do\":\"rewind\",\"world_t\":3}", 0}};
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        classroom *room = classroom_create(&(classroom_options){.seed = 1, .city = straight_map()});
        happening marked = {0};
        school_add_part(classroom_school(room), (school_part){.context = &marked, .happened = keep_fault});
        scripted_car car = {
            .start = straight_lane_at(room, -600, NULL), .delay_s = 0.4, .amend = stall_at_five_seconds};
        scripted_car_join(&car, room, "Late");
        scripted_car_run_to(&car, 5.3);
        assert_null(marked.kind);
        classroom_command(room, "%s", cases[index].command);
        scripted_car_run_to(&car, 6);
        assert_between(marked.world_t, SCRIPT_BEGINS_T + 5, SCRIPT_BEGINS_T + 5.11);
        assert_int_equal(marked.attempt, 0);
        json_auto_t *now = school_state(classroom_school(room));
        assert_int_equal((int)measure_in(item_of(now, "stations", 0), "faults"), cases[index].standing);
        classroom_free(room);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_examiner_judges_by_what_was_shown_and_tells_if_asked),
        cmocka_unit_test(a_fault_that_arrives_after_an_end_or_a_rewind_keeps_its_own_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
