/* A hub with traffic and four real stations, through a crash of the hub. `./run bench races` runs this under
 * ThreadSanitizer, whose reports make a program end with a failure. */

#include "base/clock.h"
#include "recording/recording.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#define PATIENCE_S 120.0
#define GLANCE_S 0.2

enum {
    STATIONS = 4,
    SAMPLES_WANTED = 200,
};

/* How many drivers have driven for a while in the hub's recording. */
static size_t count_recorded(const running_hub *hub, double *first_t, double *last_t)
{
    error err;
    recording *kept = recording_open(hub->recording, &err);
    assert_that(kept != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(kept);
    size_t count = 0;
    for (size_t index = 0; index < contents->driver_count; index++)
        count += contents->drivers[index].sample_count >= SAMPLES_WANTED;
    *first_t = contents->stage_count > 0 ? contents->stages[0].first_t : 0;
    *last_t = contents->last_t;
    recording_close(kept);
    return count;
}

TEST(four_stations_drive_on_through_a_crash_of_their_hub_whose_clock_goes_on)
{
    const char *town = source_path("tests/samples/version-1.city");
    running_hub first = hub_start(COMMAND("--city", town, "--traffic", "4"));
    process stations[STATIONS];
    for (int index = 0; index < STATIONS; index++)
        stations[index] = process_start(COMMAND("causeway-station", "--headless", "--autopilot", "--hub", first.address,
                                                "--stats", scratch_path(text_of("%d.json", index)), "--telemetry",
                                                scratch_path(text_of("%d.csv", index))));
    double first_t = 0;
    double crash_t = 0;
    for (double end_s = clock_now_s() + PATIENCE_S; count_recorded(&first, &first_t, &crash_t) < STATIONS;
         clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < end_s, "the stations were not recorded: %s",
                    process_stop(&stations[0], SIGTERM).err);
    const char *said = process_stop(&first.process, SIGKILL).err;
    assert_that(strstr(said, "Sanitizer") == NULL, "%s", said);
    assert_int_equal(count_recorded(&first, &first_t, &crash_t), STATIONS);

    running_hub second = hub_start(COMMAND("--city", town, "--traffic", "4", "--port", text_of("%u", first.port)));
    double last_t = 0;
    for (double end_s = clock_now_s() + PATIENCE_S; count_recorded(&second, &first_t, &last_t) < STATIONS;
         clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < end_s, "the stations did not come back");
    assert_between(first_t, crash_t, crash_t + PATIENCE_S);

    for (int index = 0; index < STATIONS; index++) {
        outcome ended = process_stop(&stations[index], SIGTERM);
        assert_that(ended.status == 0, "%s", ended.err);
        assert_between(stats_figure(scratch_path(text_of("%d.json", index)), "reconnects"), 1, INFINITY);
    }
    outcome ended = process_stop(&second.process, SIGTERM);
    assert_that(ended.status == 0, "%s", ended.err);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_stations_drive_on_through_a_crash_of_their_hub_whose_clock_goes_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
