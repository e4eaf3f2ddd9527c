/* What befalls the machines of a real hub and a real station, and what is left of the drive. */

#include "base/clock.h"
#include "protocol/message.h"
#include "recording/recording.h"
#include "support/api.h"
#include "support/drive_logs.h"
#include "support/patience.h"
#include "support/places.h"
#include "support/reports.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRIVEN_ALONE_S 1.0
#define YEAR_S (365L * 24 * 3600)

typedef struct drive {
    running_hub hub;
    process station;
    const char *telemetry_path;
} drive;

typedef struct recorded {
    size_t sample_count;
    double last_t;
} recorded;

/* Fails the test if they are not all of one car. */
static recorded recorded_by(const running_hub *hub)
{
    error err;
    recording *kept = recording_open(hub->recording, &err);
    assert_that(kept != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(kept);
    recorded sum = {0};
    for (size_t index = 0; index < contents->driver_count; index++) {
        const recorded_driver *driver = &contents->drivers[index];
        assert_int_equal(driver->id, contents->drivers[0].id);
        sum = (recorded){sum.sample_count + driver->sample_count, fmax(sum.last_t, driver->last_t)};
    }
    recording_close(kept);
    return sum;
}

static double hub_time(const running_hub *hub)
{
    json_auto_t *state = api_get(hub, "api/state");
    return json_number_at(state, "t");
}

static void await_recording_of_now(const drive *self)
{
    double now_t = hub_time(&self->hub);
    AWAIT(recorded_by(&self->hub).last_t > now_t);
}

static const char *step_path(void)
{
    return scratch_path("step");
}

static void step_wall_clocks(long by_s)
{
    assert_true(symlink(text_of("%ld", by_s), scratch_path("draft")) == 0 &&
                rename(scratch_path("draft"), step_path()) == 0);
}

/* The car goes round in a circle on the pad, for as long as it takes. */
static drive begin_drive(const char *name)
{
    const char *inputs = scratch_file("circle.csv", "t,steer,throttle,brake\n0,200,0.2,0\n");
    g_setenv("CAUSEWAY_CLOCK_STEP", step_path(), TRUE);
    g_setenv("ASAN_OPTIONS", "verify_asan_link_order=0", TRUE);
    g_setenv("LD_PRELOAD", program_path("../tests/libstepped_clock.so"), TRUE);
    drive self = {.hub = hub_start(COMMAND("--city", "pad")), .telemetry_path = scratch_path(name)};
    self.station = process_start(COMMAND("causeway-station", "--headless", "--hub", self.hub.address, "--inputs",
                                         inputs, "--start", "0,0,0,5", "--telemetry", self.telemetry_path));
    g_unsetenv("LD_PRELOAD");
    await_recording_of_now(&self);
    return self;
}

/* Both programs run on this machine, so the hub's clock must keep pace with its monotonic one. */
static void assert_recorded_whole(drive *self)
{
    assert_ends_cleanly(&self->station);
    assert_ends_cleanly(&self->hub.process);
    table *rows = read_telemetry(self->telemetry_path);
    assert_int_equal(recorded_by(&self->hub).sample_count, table_row_count(rows));
    for (size_t row = 1; row < table_row_count(rows); row++)
        assert_between(cell_number(rows, row, "t") - cell_number(rows, row - 1, "t"), 0,
                       2 * (cell_number(rows, row, "monotonic") - cell_number(rows, row - 1, "monotonic")) + 1);
    table_free(rows);
    assert_runs(COMMAND("causeway-hub", "replay", "--verify", self->hub.recording));
}

TEST(steps_in_the_wall_clock_do_no_harm)
{
    drive self = begin_drive("stepped.csv");
    step_wall_clocks(10 * YEAR_S);
    await_recording_of_now(&self);
    step_wall_clocks(-(long)time(NULL) + YEAR_S / 2);
    await_recording_of_now(&self);
    const char *header = api_request(self.hub.console, COMMAND("--head")).body;
    assert_that(strstr(header, " 1970 ") != NULL, "the hub's clock was not stepped: %s", header);
    assert_runs(COMMAND("causeway-station", "--headless", "--spectate", "--duration", "0", "--hub", self.hub.address));
    assert_recorded_whole(&self);
}

TEST(a_suspended_hub_or_station_loses_nothing)
{
    drive self = begin_drive("suspended.csv");
    kill(self.station.id, SIGSTOP);
    AWAIT(file_holds(self.hub.process.err_path, "has stopped answering"));
    kill(self.station.id, SIGCONT);
    await_recording_of_now(&self);

    /* For longer than either waits for the other. */
    kill(self.hub.process.id, SIGSTOP);
    clock_sleep(SILENCE_LIMIT_S + 0.5);
    kill(self.hub.process.id, SIGCONT);
    await_recording_of_now(&self);
    assert_recorded_whole(&self);
}

/* On this machine's monotonic clock. */
static double driven_until_s(const drive *self)
{
    table *rows = peek_telemetry(self->telemetry_path);
    double until_s = rows != NULL ? cell_number(rows, table_row_count(rows) - 1, "monotonic") : 0;
    table_free(rows);
    return until_s;
}

static json_int_t unsent_files_shown_by(const running_hub *hub)
{
    json_auto_t *state = api_get(hub, "api/state");
    const json_t *health = json_object_get(json_array_get(json_object_get(state, "stations"), 0), "health");
    return json_integer_value(json_object_get(health, "unsent_files"));
}

static void assert_next_hub_is_told(void)
{
    running_hub next = hub_start(COMMAND("--city", "pad"));
    process station = process_start(COMMAND("causeway-station", "--headless", "--hub", next.address));
    AWAIT(unsent_files_shown_by(&next) == 1);
    assert_ends_cleanly(&station);
    assert_ends_cleanly(&next.process);
}

static void assert_has_exported_columns(const char *path, const running_hub *hub)
{
    assert_runs(COMMAND("causeway-hub", "export", hub->recording, "-o", scratch_path("tables")));
    const char *exported = text_of_file(scratch_path("tables/telemetry.csv")) + strlen("driver,");
    assert_memory_equal(text_of_file(path), exported, strcspn(exported, "\n") + 1);
}

TEST(a_station_that_is_closed_without_its_hub_keeps_what_was_not_recorded)
{
    drive self = begin_drive("orphaned.csv");
    process_stop(&self.hub.process, SIGKILL);
    double lost_s = clock_now_s();
    AWAIT(driven_until_s(&self) > lost_s + DRIVEN_ALONE_S);
    const char *said = assert_ends_cleanly(&self.station).err;
    const char *named = strstr(said, "which is kept in ");
    assert_that(named != NULL, "%s", said);
    const char *path = named + strlen("which is kept in ");
    path = text_of("%.*s", (int)strcspn(path, "\n"), path);
    struct stat status;
    assert_true(stat(path, &status) == 0 && (status.st_mode & 0777) == 0600);

    table *driven = read_telemetry(self.telemetry_path), *kept = read_telemetry(path);
    size_t first = table_row_count(driven) - table_row_count(kept);
    assert_in_range(first, 0, recorded_by(&self.hub).sample_count);
    double distance_m = 0;
    for (size_t row = 0; row < table_row_count(kept); row++) {
        assert_near(xy_distance(cell_place(kept, row), cell_place(driven, first + row)), 0, 0.005);
        assert_near(cell_number(kept, row, "sample"), (double)(first + row), 0);
        distance_m += row > 0 ? xy_distance(cell_place(driven, first + row - 1), cell_place(driven, first + row)) : 0;
    }
    assert_has_exported_columns(path, &self.hub);
    json_auto_t *reported = report_drivers(COMMAND(path));
    assert_near(measure_in(json_array_get(reported, 0), "distance_m") / distance_m, 1, 0.1);
    assert_next_hub_is_told();
    table_free(driven);
    table_free(kept);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_in_the_wall_clock_do_no_harm),
        cmocka_unit_test(a_suspended_hub_or_station_loses_nothing),
        cmocka_unit_test(a_station_that_is_closed_without_its_hub_keeps_what_was_not_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
