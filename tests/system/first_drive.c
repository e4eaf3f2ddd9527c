/* A real hub and real stations: what each driver is shown, against what the others' own telemetry says. */

#include "base/clock.h"
#include "base/histogram.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/places.h"
#include "support/testing.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

#define DRIVE_S 14.0
#define NEAR_M 15.0

static const char *file_of(const char *name, const char *kind)
{
    return scratch_path(text_of("%s-%s", name, kind));
}

static process start_driver(const running_hub *hub, const char *name)
{
    remove(file_of(name, "telemetry"));
    process station =
        process_start(COMMAND("causeway-station", "--hub", hub->address, "--name", name, "--headless", "--autopilot",
                              "--duration", text_of("%g", DRIVE_S), "--telemetry", file_of(name, "telemetry"),
                              "--observed", file_of(name, "observed"), "--stats", file_of(name, "stats")));
    assert_that(wait_for_file(file_of(name, "telemetry"), 60), "%s did not appear: %s", name,
                process_stop(&station, SIGKILL).err);
    return station;
}

static void assert_sees_truly(const char *viewer, const char *other)
{
    table *seen = read_observed(file_of(viewer, "observed"));
    table *own = read_telemetry(file_of(viewer, "telemetry")), *truth = read_telemetry(file_of(other, "telemetry"));
    histogram errors_m = {0};
    size_t while_moving = 0;
    for (size_t row = 0; row < table_row_count(seen); row++) {
        double t = cell_number(seen, row, "t"), shown_t = cell_number(seen, row, "shown_t");
        xy here = {telemetry_at(own, "x", t), telemetry_at(own, "y", t)};
        xy there = {telemetry_at(truth, "x", shown_t), telemetry_at(truth, "y", shown_t)};
        if (strcmp(cell_text(seen, row, "name"), other) != 0 || !(xy_distance(here, there) <= NEAR_M))
            continue;
        assert_string_equal(cell_text(seen, row, "kind"), "driver");
        histogram_add(&errors_m, xy_distance(cell_place(seen, row), there));
        while_moving += telemetry_at(truth, "speed", shown_t) > 1;
    }
    double updates_per_s = stats_figure(file_of(other, "stats"), "updates_sent") / DRIVE_S;
    printf("%s sees %s within %.3f m (p99 of %zu frames, %zu moving), on %.1f updates a second\n", viewer, other,
           histogram_percentile(&errors_m, 99), (size_t)errors_m.count, while_moving, updates_per_s);
    assert_between((double)while_moving, 30, INFINITY);
    assert_between(histogram_percentile(&errors_m, 99), 0, 0.25);
    assert_between(updates_per_s, 0.1, 4.999);
    table_free(seen);
    table_free(own);
    table_free(truth);
}

/* On the monotonic clock; -INFINITY if never. */
static double last_seen_s(const char *viewer, const char *other)
{
    table *seen = read_observed(file_of(viewer, "observed"));
    double last_s = -INFINITY;
    for (size_t row = 0; row < table_row_count(seen); row++)
        if (strcmp(cell_text(seen, row, "name"), other) == 0)
            last_s = cell_number(seen, row, "monotonic");
    table_free(seen);
    return last_s;
}

static void drive_together(const char *city)
{
    running_hub hub = hub_start(COMMAND("--city", city, "--traffic", "0"));
    process first = start_driver(&hub, "first"), second = start_driver(&hub, "second");
    clock_sleep(2);
    process late = start_driver(&hub, "late");
    clock_sleep(2.5);
    process_stop(&late, SIGKILL);
    double killed_s = clock_now_s();
    assert_int_equal(process_wait(&first, 60).status, 0);
    assert_int_equal(process_wait(&second, 60).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);

    assert_sees_truly("first", "second");
    assert_sees_truly("second", "first");
    assert_between(last_seen_s("late", "first"), killed_s - 2.5, killed_s);
    assert_between(last_seen_s("late", "second"), killed_s - 2.5, killed_s);
    assert_between(last_seen_s("first", "late"), killed_s - 1, killed_s + 5);
    assert_between(last_seen_s("second", "late"), killed_s - 1, killed_s + 5);
    assert_between(last_seen_s("second", "first"), killed_s + 5, INFINITY);
}

TEST(drivers_see_each_other_in_the_bundled_town)
{
    drive_together("harbour");
}

TEST(drivers_see_each_other_in_a_real_city)
{
    drive_together(reference_path_or_skip("maps/helsinki.osm.pbf"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(drivers_see_each_other_in_the_bundled_town),
                                       cmocka_unit_test(drivers_see_each_other_in_a_real_city)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
