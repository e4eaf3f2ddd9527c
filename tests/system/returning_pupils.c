/* Real stations keep their pupils when the hub is killed and started again. */

#include "base/clock.h"
#include "pupils/pupils.h"
#include "support/api.h"
#include "support/places.h"
#include "support/reports.h"

#include <signal.h>

#define PATIENCE_S 120.0
#define POLL_S 0.05
#define PROFILE "[profile]\\nversion = 1\\nforce_limit_percent = 0\\n"

#define WAIT_UNTIL(condition)                                                                                          \
    for (double end_s = clock_now_s() + PATIENCE_S; !(condition); clock_sleep(POLL_S))                                 \
    assert_that(clock_now_s() < end_s, "%s did not come about", #condition)

static const char *folder(void)
{
    return scratch_path("school");
}

static running_hub start_hub(uint16_t port)
{
    return hub_start(COMMAND("--city", "pad", "--data", folder(), "--port", text_of("%u", port)));
}

static process start_station(const running_hub *hub, const char *rig)
{
    return process_start(
        COMMAND("causeway-station", "--hub", hub->address, "--headless", "--autopilot", "--name", rig));
}

/* Once it drives. The caller releases it. */
static json_t *await_station(const running_hub *hub, const char *rig)
{
    for (double end_s = clock_now_s() + PATIENCE_S; clock_now_s() < end_s; clock_sleep(POLL_S)) {
        json_auto_t *now = api_get(hub, "api/state");
        size_t index = 0;
        json_t *station = NULL;
        json_array_foreach (json_object_get(now, "stations"), index, station)
            if (strcmp(text_in(station, "station"), rig) == 0 && !isnan(measure_in(station, "x")))
                return json_incref(station);
    }
    test_fail(__FILE__, __LINE__, "%s did not join", rig);
}

static size_t count_connected(const running_hub *hub)
{
    json_auto_t *now = api_get(hub, "api/state");
    size_t count = 0, index = 0;
    json_t *station = NULL;
    json_array_foreach (json_object_get(now, "stations"), index, station)
        count += json_is_true(json_object_get(station, "connected"));
    return count;
}

static void command_rig(const running_hub *hub, const char *rig, const char *members)
{
    json_auto_t *station = await_station(hub, rig);
    json_decref(api_command(hub, text_of("{\"station\":%.0f,%s}", measure_in(station, "id"), members)));
}

static const char *plan_of(const running_hub *hub)
{
    return text_of("%s/seating/port-%u.json", folder(), hub->port);
}

static bool is_in_seating(const char *text)
{
    return folder_holds(text_of("%s/seating", folder()), text);
}

/* Of the pupil's drives, counted from 0; 0 if there is no such drive yet. */
static double duration_of_drive_s(const char *who, size_t index)
{
    error err;
    json_auto_t *drives = pupils_progress(folder(), who, &err);
    return json_number_value(json_object_get(json_array_get(drives, index), "duration_s"));
}

static size_t count_drives(const char *who)
{
    error err;
    json_auto_t *drives = pupils_progress(folder(), who, &err);
    return json_array_size(drives);
}

static void assert_seat(const running_hub *hub, const char *rig, const char *name, bool has_profile, bool has_force)
{
    json_auto_t *station = await_station(hub, rig);
    assert_string_equal(text_in(station, "name"), name);
    assert_int_equal(json_is_true(json_object_get(station, "has_profile")), has_profile);
    assert_int_equal(json_is_true(json_object_get(station, "force")), has_force);
}

TEST(a_killed_hub_gives_each_station_its_pupil_back_unless_erased_and_a_closed_one_does_not)
{
    running_hub hub = start_hub(0);
    process stations[] = {start_station(&hub, "Rig 1"), start_station(&hub, "Rig 2")};
    json_decref(api_command(&hub, "{\"do\":\"save_pupil\",\"name\":\"Pupil Kept\",\"profile\":\"" PROFILE "\"}"));
    json_decref(api_command(&hub, "{\"do\":\"save_pupil\",\"name\":\"Pupil Gone\",\"profile\":\"" PROFILE "\"}"));
    command_rig(&hub, "Rig 2", "\"do\":\"force\",\"on\":false");
    command_rig(&hub, "Rig 2", "\"do\":\"seat\",\"pupil\":\"Pupil Gone\"");
    command_rig(&hub, "Rig 1", "\"do\":\"seat\",\"pupil\":\"Pupil Kept\"");
    WAIT_UNTIL(duration_of_drive_s("Pupil Kept", 0) > 3);
    WAIT_UNTIL(folder_holds(plan_of(&hub), "Pupil Kept"));
    process_stop(&hub.process, SIGKILL);
    assert_runs(COMMAND("causeway-hub", "pupils", "erase", "Pupil Gone", "--yes", "--data", folder()));
    assert_false(folder_holds(folder(), "Pupil Gone"));

    hub = start_hub(hub.port);
    assert_seat(&hub, "Rig 1", "Pupil Kept", true, true);
    assert_seat(&hub, "Rig 2", "Rig 2", false, false);
    WAIT_UNTIL(count_drives("Pupil Kept") == 2);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", hub.recording));
    json_auto_t *drivers = report_drivers(COMMAND(hub.recording));
    for (size_t index = 0; index < json_array_size(drivers); index++)
        assert_string_not_equal(text_in(json_array_get(drivers, index), "name"), "Rig 1");
    assert_between(duration_of_drive_s("Pupil Kept", 1),
                   measure_in(item_named(drivers, "Pupil Kept"), "duration_s") - 0.1, INFINITY);

    hub = start_hub(hub.port);
    assert_seat(&hub, "Rig 1", "Rig 1", false, true);
    command_rig(&hub, "Rig 1", "\"do\":\"seat\",\"name\":\"Visitor\"");
    WAIT_UNTIL(is_in_seating("Visitor") && count_drives("Visitor") == 1);
    json_decref(api_command(&hub, "{\"do\":\"erase_pupil\",\"pupil\":\"Visitor\"}"));
    assert_seat(&hub, "Rig 1", "Rig 1", false, true);
    assert_false(is_in_seating("Visitor"));
    for (size_t index = 0; index < COUNT_OF(stations); index++)
        assert_int_equal(process_stop(&stations[index], SIGTERM).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
}

TEST(a_station_that_was_away_leaves_a_pupil_who_has_moved_and_a_cut_for_all_holds_for_newcomers)
{
    running_hub hub = start_hub(0);
    process away = start_station(&hub, "Rig 1");
    json_decref(api_command(&hub, "{\"do\":\"save_pupil\",\"name\":\"Pupil Moved\"}"));
    command_rig(&hub, "Rig 1", "\"do\":\"seat\",\"pupil\":\"Pupil Moved\"");
    json_decref(api_command(&hub, "{\"do\":\"force\",\"on\":false}"));
    WAIT_UNTIL(folder_holds(plan_of(&hub), "everybody"));
    kill(away.id, SIGSTOP);
    process_stop(&hub.process, SIGKILL);
    const char *const mistakes[][2] = {{"--scenario", "no-such-lesson"}, {"--ready-file", "/dev/null/ready.json"}};
    for (size_t index = 0; index < COUNT_OF(mistakes); index++) {
        assert_refuses(COMMAND("causeway-hub", "serve", "--city", "pad", "--listen", "127.0.0.1", "--data", folder(),
                               "--port", text_of("%u", hub.port), mistakes[index][0], mistakes[index][1]),
                       1, mistakes[index][1]);
        assert_true(folder_holds(plan_of(&hub), "Pupil Moved"));
    }

    hub = start_hub(hub.port);
    process newcomer = start_station(&hub, "Rig 2");
    assert_seat(&hub, "Rig 2", "Rig 2", false, false);
    command_rig(&hub, "Rig 2", "\"do\":\"seat\",\"pupil\":\"Pupil Moved\"");
    kill(away.id, SIGCONT);
    assert_seat(&hub, "Rig 1", "Rig 1", false, false);

    /* Now to the seat that joined first, from one that has only just lost its link. */
    command_rig(&hub, "Rig 1", "\"do\":\"seat\",\"pupil\":\"Pupil Moved\"");
    kill(away.id, SIGSTOP);
    WAIT_UNTIL(count_connected(&hub) == 1);
    command_rig(&hub, "Rig 2", "\"do\":\"seat\",\"pupil\":\"Pupil Moved\"");
    kill(away.id, SIGCONT);
    WAIT_UNTIL(count_connected(&hub) == 2);
    assert_seat(&hub, "Rig 1", "Rig 1", false, false);
    assert_seat(&hub, "Rig 2", "Pupil Moved", false, false);
    assert_int_equal(process_stop(&away, SIGTERM).status, 0);
    assert_int_equal(process_stop(&newcomer, SIGTERM).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_killed_hub_gives_each_station_its_pupil_back_unless_erased_and_a_closed_one_does_not),
        cmocka_unit_test(a_station_that_was_away_leaves_a_pupil_who_has_moved_and_a_cut_for_all_holds_for_newcomers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
