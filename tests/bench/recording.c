/* An hour of eight drivers and 300 road users: the recording's size, and how long it takes to report on, to seek in, to
 * export and to verify. The baseline is the same drive as the CSV files that a station can write. */

#include "base/clock.h"
#include "base/geometry.h"
#include "base/random.h"
#include "recording/database.h"
#include "recording/hindsight.h"
#include "support/bench.h"
#include "support/class/recorded_class.h"
#include "support/hubs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <signal.h>

#define BYTES_PER_MB 1e6
#define PATIENCE_S 1800.0
#define POLL_S 0.05
#define KILLS_APART_S 0.33 /* no multiple of the time between batches */

enum {
    SEEKS = 50,
    KILLS = 10,
};

static void record(const char *path, size_t driver_count, int traffic, double duration_s)
{
    recorded_class *lesson =
        recorded_class_open(&(recorded_class_options){.path = path,
                                                      .city = "harbour",
                                                      .load = text_of("{\"traffic\": %d}", traffic),
                                                      .driver_count = driver_count,
                                                      .quality = {.delay_s = 0.002, .jitter_s = 0.002}});
    recorded_class_run(lesson, duration_s);
    recorded_class_end(lesson);
    recorded_class_free(lesson);
}

static double size_mb(const char *path)
{
    GStatBuf status;
    assert_int_equal(g_stat(path, &status), 0);
    return (double)status.st_size / BYTES_PER_MB;
}

static void list_parts(const char *path)
{
    database file;
    error err;
    assert_that(database_open(&file, path, DATABASE_READ, &err), "%s", err.message);
    for (const char *const *name = COMMAND("samples", "tracks", "journal", "city_pieces"); *name != NULL; name++) {
        int64_t bytes = database_number(&file, text_of("SELECT sum(length(data)) FROM %s", *name), NULL);
        bench_row(text_of("Of which %s, MB", *name), (double)bytes / BYTES_PER_MB, NAN, "");
    }
    database_close(&file);
}

/* From a closed file to everything at a random moment, and every driver's sample and view. */
static double seek_ms(const char *path, random_source *random)
{
    double began_s = clock_now_s();
    error err;
    recording *source = open_recording(path);
    const recording_contents *contents = recording_contents_of(source);
    double t = random_between(random, 1, contents->last_t);
    hindsight *sight = hindsight_open(source, contents->stages);
    seen_things things;
    assert_true(hindsight_as_it_was(sight, t, (sight_range){.reach_m = INFINITY}, &things, &err) && things.count > 0);
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        const drive_sample *sample = recording_sample_at(source, who, t, &err);
        assert_true(sample != NULL && hindsight_as_shown(sight, who, sample, INFINITY, &things, &err));
    }
    hindsight_close(sight);
    recording_close(source);
    return (clock_now_s() - began_s) * MS_PER_S;
}

static outcome run(const char *const *words)
{
    process child = process_start(words);
    outcome result = process_wait(&child, PATIENCE_S);
    assert_that(result.status == 0, "%s", result.err);
    return result;
}

static void measure(const char *title, const char *path)
{
    const char *folder = scratch_path("tables");
    const char *telemetry = text_of("%s/telemetry.csv", folder);
    outcome exported = run(COMMAND("causeway-hub", "export", path, "-o", folder));
    bench_table(title, "The drivers' telemetry alone, as CSV");
    bench_row("Size, MB", size_mb(path), size_mb(telemetry), "under 100");
    list_parts(path);

    outcome reported = run(COMMAND("causeway-hub", "report", path, "-o", scratch_path("debrief.html")));
    bench_row("Report, s", reported.wall_s, NAN, "under 2");
    bench_row("Report, s of CPU", reported.cpu_s, NAN, "");
    random_source random = {0};
    double slowest_ms = 0, sum_ms = 0;
    for (int count = 0; count < SEEKS; count++) {
        double taken_ms = seek_ms(path, &random);
        slowest_ms = fmax(slowest_ms, taken_ms);
        sum_ms += taken_ms;
    }
    bench_row("Seek, mean ms", sum_ms / SEEKS, NAN, "");
    bench_row("Seek, slowest ms", slowest_ms, NAN, "under 100");
    bench_row("Export, s of CPU", exported.cpu_s, NAN, "");
    const char *bare = scratch_path("bare.csv");
    run(COMMAND("sh", "-c", "grep -E '^(driver|1),' \"$0\" > \"$1\"", telemetry, bare));
    bench_row("Report on one driver's CSV, s of CPU", run(COMMAND("causeway-hub", "report", bare)).cpu_s, NAN, "");
    bench_row("Verify, s of CPU", run(COMMAND("causeway-hub", "replay", "--verify", path)).cpu_s, NAN, "exact");
}

static double lost_to_a_kill_s(double drive_s)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    process station = process_start(COMMAND("causeway-station", "--hub", hub.address, "--headless", "--autopilot"));
    for (double end_s = clock_now_s() + PATIENCE_S; newest_sample_s(hub.recording) == 0; clock_sleep(POLL_S))
        assert_that(clock_now_s() < end_s, "no sample came");
    clock_sleep(drive_s);
    double killed_s = clock_now_s();
    process_stop(&hub.process, SIGKILL);
    process_stop(&station, SIGKILL);
    return killed_s - newest_sample_s(hub.recording);
}

int main(int argc, char **argv)
{
    const char *path = scratch_path("class" RECORDING_SUFFIX);
    bool is_short = bench_is_short(argc, argv);
    record(path, is_short ? 2 : 8, is_short ? 50 : 300, is_short ? 10 : 3600);
    measure(is_short ? "Ten seconds of two drivers" : "An hour of eight drivers and 300 road users", path);
    double most_lost_s = 0;
    for (int kill = 0; kill < (is_short ? 1 : KILLS); kill++)
        most_lost_s = fmax(most_lost_s, lost_to_a_kill_s(kill * KILLS_APART_S));
    bench_row("Lost to kill -9 of a real hub, most s", most_lost_s, NAN, "under 1");
    return EXIT_SUCCESS;
}
