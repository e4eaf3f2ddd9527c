/* Whole studies, with the autopilot for participants. */

#include "base/clock.h"
#include "support/api.h"
#include "support/class/learner_rig.h"
#include "support/class/recorded_class.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

static void send(const running_hub *hub, const char *command)
{
    json_decref(api_command(hub, command));
}

static void await(const running_hub *hub, bool (*is_so)(const json_t *state, double number), double number)
{
    bool is_reached = false;
    for (double until_s = clock_now_s() + 90; !is_reached; clock_sleep(0.1)) {
        assert_that(clock_now_s() < until_s, "the hub never reached %g", number);
        json_t *state = api_get(hub, "api/state");
        is_reached = is_so(state, number);
        json_decref(state);
    }
}

static bool has_stations(const json_t *state, double count)
{
    const json_t *stations = json_object_get(state, "stations");
    for (size_t index = 0; index < json_array_size(stations); index++)
        count -= json_is_true(json_object_get(json_array_get(stations, index), "connected"));
    return count == 0;
}

static bool has_run_for(const json_t *state, double world_t)
{
    return json_number_at(json_array_get(json_object_get(state, "worlds"), 0), "world_t") >= world_t;
}

static bool has_completed(const json_t *state, double count)
{
    return json_number_at(state, "study.completed") == count;
}

static table *read_trials(const char *folder)
{
    error err;
    table *rows =
        table_read(text_of("%s/trials.csv", folder), COMMAND("participant", "trial", "condition", "segment"), &err);
    assert_that(rows != NULL, "%s", err.message);
    return rows;
}

TEST(four_pairs_in_two_conditions_give_a_balanced_table_despite_an_abort)
{
    scenario_written("{'version':1,'title':'Trial','wait_for':2,'parameters':{'fog':0},'fog':'$fog','events':["
                     "{'do':[{'do':'segment','name':'moving off'}]},"
                     "{'when':{'time_s':1.5},'do':[{'do':'segment','name':'following'}]},"
                     "{'when':{'time_s':3},'do':[{'do':'finish'}]}]}");
    const char *file = scratch_file(
        "study.json",
        "{\"scenario\": \"trial.json\", \"participants\": [[\"A1\", \"A2\"], [\"B1\", \"B2\"], [\"C1\", \"C2\"], "
        "[\"D1\", \"D2\"]], \"conditions\": [{\"name\": \"clear\"}, {\"name\": \"fog\", \"parameters\": {\"fog\": "
        "0.7}}]}");
    assert_runs(COMMAND("causeway-hub", "check", file));
    running_hub hub = hub_start(COMMAND("--traffic", "0"));
    process rigs[2];
    for (size_t rig = 0; rig < 2; rig++)
        rigs[rig] = process_start(COMMAND("causeway-station", "--hub", hub.address, "--headless", "--autopilot"));
    await(&hub, has_stations, 2);
    send(&hub, text_of("{\"do\": \"study_open\", \"file\": \"%s\"}", file));
    for (int trial = 1; trial <= 8; trial++) {
        send(&hub, "{\"do\": \"study_start\"}");
        if (trial == 3) {
            await(&hub, has_run_for, 0.3);
            send(&hub, "{\"do\": \"study_abort\"}");
            send(&hub, "{\"do\": \"study_start\"}");
        }
        await(&hub, has_completed, trial);
    }
    for (size_t rig = 0; rig < 2; rig++)
        assert_int_equal(process_stop(&rigs[rig], SIGTERM).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    assert_runs(COMMAND("causeway-hub", "export", hub.recording, "-o", scratch_path("tables")));

    table *rows = read_trials(scratch_path("tables"));
    g_autoptr(GHashTable) cells = g_hash_table_new(g_str_hash, g_str_equal);
    int fog_first = 0;
    for (size_t row = 0; row < table_row_count(rows); row++) {
        const char *who = cell_text(rows, row, "participant"), *condition = cell_text(rows, row, "condition");
        assert_true(
            g_hash_table_add(cells, (char *)text_of("%s %s %s", who, condition, cell_text(rows, row, "segment"))));
        assert_near(cell_number(rows, row, "group"), who[0] - 'A' + 1, 0);
        fog_first += strcmp(condition, "fog") == 0 && cell_number(rows, row, "position") == 1;
    }
    /* Eight people, two conditions, and the whole drive with its two segments. */
    assert_int_equal(g_hash_table_size(cells), 8 * 2 * 3);
    assert_int_equal(fog_first, 4 * 3);
    table_free(rows);
}

static bool room_has_completed(const classroom *room, int count)
{
    json_auto_t *state = school_state(classroom_school(room));
    return has_completed(state, count);
}

/* The station drives on until it hears of the trial's end, and by then the hub has seated the next participant. */
TEST(over_a_slow_link_no_participant_gets_a_row_in_the_trial_before)
{
    scenario_written("{'version':1,'title':'Trial','events':[{'when':{'time_s':2},'do':[{'do':'finish'}]}]}");
    const char *file =
        scratch_file("alone.json", "{\"scenario\": \"trial.json\", \"participants\": [[\"A\"], [\"B\"]], "
                                   "\"conditions\": [{\"name\": \"only\"}]}");
    const char *path = scratch_path("slow.recording");
    recorded_class *lab = recorded_class_open(
        &(recorded_class_options){.path = path, .city = "pad", .driver_count = 1, .quality = {.delay_s = 0.2}});
    recorded_class_run(lab, 3);
    classroom_command(lab->room, "{\"do\": \"study_open\", \"file\": \"%s\"}", file);
    for (int trial = 1; trial <= 2; trial++) {
        classroom_command(lab->room, "{\"do\": \"study_start\"}");
        for (double end_t = classroom_hub_t(lab->room) + 20; !room_has_completed(lab->room, trial);
             classroom_run(lab->room, 0.01))
            assert_that(classroom_hub_t(lab->room) < end_t, "trial %d never ended", trial);
    }
    recorded_class_end(lab);
    recorded_class_free(lab);
    assert_runs(COMMAND("causeway-hub", "export", path, "-o", scratch_path("slow")));

    table *rows = read_trials(scratch_path("slow"));
    assert_int_equal(table_row_count(rows), 2);
    assert_string_equal(cell_text(rows, 0, "participant"), "A");
    assert_string_equal(cell_text(rows, 1, "participant"), "B");
    assert_near(cell_number(rows, 1, "trial"), 2, 0);
    table_free(rows);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_pairs_in_two_conditions_give_a_balanced_table_despite_an_abort),
        cmocka_unit_test(over_a_slow_link_no_participant_gets_a_row_in_the_trial_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
