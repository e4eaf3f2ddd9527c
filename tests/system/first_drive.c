/* A real hub and real stations: what each driver is shown, against what the others' own telemetry says. */

#include "base/clock.h"
#include "base/histogram.h"
#include "support/api.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define PATIENCE_S 120.0
#define GLANCE_S 0.25
#define GONE_WITHIN_S 5.0
#define NEAR_M 15.0
#define MOVING_M_S 0.5

static const char *file_of(const char *name, const char *kind)
{
    return scratch_path(text_of("%s-%s", name, kind));
}

static process start_driver(const running_hub *hub, const char *name)
{
    remove(file_of(name, "observed"));
    return process_start(COMMAND("causeway-station", "--hub", hub->address, "--name", name, "--headless", "--autopilot",
                                 "--telemetry", file_of(name, "telemetry"), "--observed", file_of(name, "observed"),
                                 "--stats", file_of(name, "stats")));
}

/* On the monotonic clock; -INFINITY if never. */
static double last_seen_s(const char *viewer, const char *other)
{
    table *seen = peek_observed(file_of(viewer, "observed"));
    double last_s = -INFINITY;
    for (size_t row = 0; seen != NULL && row < table_row_count(seen); row++)
        if (strcmp(cell_text(seen, row, "name"), other) == 0 && strcmp(cell_text(seen, row, "kind"), "driver") == 0)
            last_s = cell_number(seen, row, "monotonic");
    table_free(seen);
    return last_s;
}

static void await_meeting(const char *one, const char *other, double after_s)
{
    for (double end_s = clock_now_s() + PATIENCE_S; fmin(last_seen_s(one, other), last_seen_s(other, one)) <= after_s;
         clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < end_s, "%s and %s did not see each other", one, other);
}

static void assert_sees_truly(const char *viewer, const char *other)
{
    table *seen = read_observed(file_of(viewer, "observed"));
    table *own = read_telemetry(file_of(viewer, "telemetry")), *truth = read_telemetry(file_of(other, "telemetry"));
    histogram errors_m = {0};
    for (size_t row = 0; row < table_row_count(seen); row++) {
        double t = cell_number(seen, row, "t"), shown_t = cell_number(seen, row, "shown_t");
        xy here = {telemetry_at(own, "x", t), telemetry_at(own, "y", t)};
        xy there = {telemetry_at(truth, "x", shown_t), telemetry_at(truth, "y", shown_t)};
        if (strcmp(cell_text(seen, row, "name"), other) != 0 || !(xy_distance(here, there) <= NEAR_M))
            continue;
        assert_string_equal(cell_text(seen, row, "kind"), "driver");
        if (telemetry_at(truth, "speed", shown_t) > MOVING_M_S)
            histogram_add(&errors_m, xy_distance(cell_place(seen, row), there));
    }
    double driven_s = cell_number(truth, table_row_count(truth) - 1, "t") - cell_number(truth, 0, "t");
    double updates_per_s = stats_figure(file_of(other, "stats"), "updates_sent") / driven_s;
    printf("%s sees %s within %.3f m (p99 of %zu frames in motion), on %.1f updates a second\n", viewer, other,
           histogram_percentile(&errors_m, 99), (size_t)errors_m.count, updates_per_s);
    assert_between((double)errors_m.count, 10, INFINITY);
    double slack_m =
        fmax(slack_for_holdups(file_of(viewer, "stats")).place_m, slack_for_holdups(file_of(other, "stats")).place_m);
    assert_between(histogram_percentile(&errors_m, 99), 0, 0.25 + slack_m);
    assert_between(updates_per_s, 0.1, 4.999);
    table_free(seen);
    table_free(own);
    table_free(truth);
}

/* Each step waits for what it needs, since a busy machine may take seconds to load a city. The world is paused
 * meanwhile, or one driver would be far ahead before the other appeared. */
static void drive_together(const char *city)
{
    running_hub hub = hub_start(COMMAND("--city", city, "--traffic", "0"));
    json_decref(api_command(&hub, "{\"do\":\"pause\"}"));
    process first = start_driver(&hub, "first"), second = start_driver(&hub, "second");
    await_meeting("first", "second", 0);
    json_decref(api_command(&hub, "{\"do\":\"resume\"}"));
    process late = start_driver(&hub, "late");
    const char *const early[] = {"first", "second"};
    for (size_t index = 0; index < 2; index++)
        await_meeting("late", early[index], 0);
    process_stop(&late, SIGKILL);
    double gone_by_s = clock_now_s() + GONE_WITHIN_S;
    await_meeting("first", "second", gone_by_s);
    assert_int_equal(process_stop(&first, SIGTERM).status, 0);
    assert_int_equal(process_stop(&second, SIGTERM).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);

    for (size_t index = 0; index < 2; index++) {
        assert_sees_truly(early[index], early[1 - index]);
        assert_between(last_seen_s(early[index], "late"), 0, gone_by_s);
    }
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
