/* Real hubs and stations that are recorded through an outage, a killed hub and a full disk. */

#include "recording/recording.h"

#include "base/clock.h"
#include "base/json_file.h"
#include "import/resolve.h"
#include "support/api.h"
#include "support/class/recorded_class.h"
#include "support/drive_logs.h"
#include "support/network/proxy.h"
#include "support/places.h"
#include "support/reports.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#define PATIENCE_S 90.0
#define POLL_S 0.2
#define OUTAGE_S 10.0

static const char *recording_of(const running_hub *hub, const char *folder)
{
    json_auto_t *state = api_get(hub, "api/state");
    return text_of("%s/recordings/%s" RECORDING_SUFFIX, folder, json_string_value(json_object_get(state, "recording")));
}

static void wait_for_sample_after(const char *path, double monotonic_s)
{
    for (double end_s = clock_now_s() + PATIENCE_S; newest_sample_s(path) <= monotonic_s; clock_sleep(POLL_S))
        assert_that(clock_now_s() < end_s, "no sample came");
}

static void assert_matches_telemetry(const char *path, const char *telemetry_path)
{
    recording *source = open_recording(path);
    const recording_contents *contents = recording_contents_of(source);
    assert_int_equal(contents->driver_count, 1);
    table *rows = read_telemetry(telemetry_path);
    size_t row = 0;
    sample_run run = {0};
    error err;
    while (recording_samples_after(source, contents->drivers, sample_run_last_t(run), &run, &err) && run.count > 0)
        for (size_t index = 0; index < run.count; index++, row++) {
            assert_near(run.items[index].monotonic_s, cell_number(rows, row, "monotonic"), 2e-6);
            assert_between(xy_distance(xy_of(run.items[index].motion.position), cell_place(rows, row)), 0, 1e-3);
        }
    assert_int_equal(row, contents->drivers->sample_count);
    table_free(rows);
    recording_close(source);
}

TEST(an_outage_leaves_no_gap_and_a_killed_hub_leaves_all_that_it_had_written)
{
    const char *folder = scratch_path("killed");
    const char *telemetry = scratch_path("telemetry.csv");
    running_hub hub = hub_start(COMMAND("--city", "pad", "--traffic", "10", "--data", folder));
    const char *path = recording_of(&hub, folder);
    proxy *cable = proxy_start(&(proxy_options){.target_port = hub.port});
    process station = process_start(COMMAND("causeway-station", "--hub", proxy_address(cable), "--headless",
                                            "--autopilot", "--telemetry", telemetry));
    wait_for_sample_after(path, 0);

    proxy_hold_replies(cable, true);
    proxy_cut(cable);
    double cut_s = clock_now_s();
    clock_sleep(OUTAGE_S);
    assert_between(newest_sample_s(path), 0, cut_s + 1);
    proxy_hold_replies(cable, false);
    wait_for_sample_after(path, clock_now_s());
    wait_for_sample_after(path, clock_now_s() + 1);

    double written_s = newest_sample_s(path);
    process_stop(&hub.process, SIGKILL);
    assert_int_equal(process_stop(&station, SIGTERM).status, 0);
    proxy_stop(cable);
    assert_between(newest_sample_s(path), written_s, clock_now_s());
    assert_matches_telemetry(path, telemetry);
    assert_runs(COMMAND("causeway-hub", "check", path));
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", path));
    GStatBuf status;
    assert_true(g_stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);
    assert_true(g_stat(folder, &status) == 0 && (status.st_mode & 0777) == 0700);
}

TEST(a_city_that_is_imported_again_during_a_class_is_recorded_as_it_was_driven)
{
    error err;
    g_autofree char *small = city_resolve("pad", &err), *large = city_resolve("harbour", &err);
    const char *path = scratch_path("town.city");
    assert_runs(COMMAND("cp", small, path));
    running_hub hub = hub_start(COMMAND("--city", path, "--data", scratch_path("reimported")));
    assert_runs(COMMAND("cp", "--remove-destination", large, path));
    json_decref(api_command(&hub, "{\"do\":\"load\"}"));
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    assert_runs(COMMAND("causeway-hub", "check", hub.recording));
    recording *source = open_recording(hub.recording);
    assert_int_equal(recording_contents_of(source)->stage_count, 2);
    recording_close(source);
}

/* What a reader finds is what a kill leaves. In simulated time, the machine's speed has no say in how much that is. */
TEST(the_file_never_lacks_as_much_as_the_last_second)
{
    const char *path = scratch_path("growing" RECORDING_SUFFIX);
    recorded_class *lesson = recorded_class_open(
        &(recorded_class_options){.path = path, .city = "pad", .driver_count = 1, .quality = {.delay_s = 0.05}});
    recorded_class_run(lesson, 2);
    const double step_s = 0.07;
    for (int step = 0; step * step_s < TRACK_PAGE_S + 1; step++) {
        classroom_run(lesson->room, step_s);
        recording *source = open_recording(path);
        const recording_contents *contents = recording_contents_of(source);
        error err;
        double sample_t = recording_sample_at(source, contents->drivers, INFINITY, &err)->motion.t;
        assert_between(classroom_hub_t(lesson->room) - fmin(sample_t, contents->last_t), 0, 1);
        recording_close(source);
    }
    recorded_class_end(lesson);
    recorded_class_free(lesson);
}

/* A limit on the size of files stands in for the disk: writes fail from then on. */
TEST(a_full_disk_stops_the_recording_loudly_and_the_class_goes_on)
{
    const char *folder = scratch_path("full");
    signal(SIGXFSZ, SIG_IGN);
    running_hub hub = hub_start(COMMAND("--city", "pad", "--data", folder));
    const char *path = recording_of(&hub, folder);
    process station = process_start(COMMAND("causeway-station", "--hub", hub.address, "--headless", "--autopilot"));
    wait_for_sample_after(path, 0);
    assert_int_equal(prlimit(hub.process.id, RLIMIT_FSIZE, &(struct rlimit){8192, 8192}, NULL), 0);

    xy noticed_at = {NAN, NAN}, place = noticed_at;
    for (double end_s = clock_now_s() + PATIENCE_S; !(xy_distance(place, noticed_at) > 1); clock_sleep(POLL_S)) {
        json_auto_t *now = api_get(&hub, "api/state");
        const json_t *car = json_array_get(json_object_get(now, "stations"), 0);
        place = (xy){json_number_or(car, "x", NAN), json_number_or(car, "y", NAN)};
        if (isnan(noticed_at.x) && json_object_get(now, "recording_problem") != NULL)
            noticed_at = place;
        assert_that(clock_now_s() < end_s, "the hub did not notice, or the car did not drive on");
    }
    json_decref(api_command(&hub, "{\"do\":\"rewind\",\"world_t\":0}"));
    assert_int_equal(process_stop(&station, SIGTERM).status, 0);
    outcome ended = process_stop(&hub.process, SIGTERM);
    assert_that(strstr(ended.err, "THE RECORDING HAS STOPPED") != NULL && strstr(ended.err, "has left") != NULL, "%s",
                ended.err);
    assert_runs(COMMAND("causeway-hub", "check", path));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outage_leaves_no_gap_and_a_killed_hub_leaves_all_that_it_had_written),
        cmocka_unit_test(a_city_that_is_imported_again_during_a_class_is_recorded_as_it_was_driven),
        cmocka_unit_test(the_file_never_lacks_as_much_as_the_last_second),
        cmocka_unit_test(a_full_disk_stops_the_recording_loudly_and_the_class_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
