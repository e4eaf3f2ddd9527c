/* `report` on bare CSV, against closed forms, and at the end of a drive alone. */

#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"

#include <glib.h>

#define SURGE_RAD_S (2 * M_PI / 20)

/* Forwards and backwards, the filter's gain is 1 / (1 + (f / 0.6)^4). */
static json_t *measure_steering(double amplitude_deg, double frequency_hz, double rate_hz)
{
    g_autoptr(GString) rows = g_string_new("t,steer\n");
    for (int i = 0; i <= 300 * rate_hz; i++)
        g_string_append_printf(rows, "%.4f,%.4f\n", i / rate_hz,
                               20 + amplitude_deg * sin(2 * M_PI * frequency_hz * i / rate_hz));
    return report_drivers(COMMAND(scratch_file("steering.csv", rows->str)));
}

TEST(reversals_are_the_swings_that_the_filter_leaves_above_three_degrees)
{
    const struct {
        double amplitude_deg, frequency_hz, rate_hz, expected;
    } cases[] = {{10, 0.2, 100, 24},  {10, 0.2, 10, 24},     {3.06, 0.6, 100, 72},
                 {2.94, 0.6, 100, 0}, {26.5, 1.2, 100, 144}, {24.5, 1.2, 100, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_auto_t *drivers = measure_steering(cases[i].amplitude_deg, cases[i].frequency_hz, cases[i].rate_hz);
        assert_near(measure_in(json_array_get(drivers, 0), "reversals_per_min"), cases[i].expected,
                    fmax(cases[i].expected / 100, 0.5 * (cases[i].expected == 0)));
        assert_true(json_is_null(json_object_get(json_array_get(drivers, 0), "sdlp_m")));
    }
}

TEST(bare_telemetry_gives_speeds_and_lane_keeping_without_pauses_or_lane_changes)
{
    g_autoptr(GString) rows = g_string_new("t;world_t;Speed;lane_offset\r\n");
    for (int i = 0; i <= 22000; i++) {
        double t = i / 100.0, world_t = t < 50 ? t : fmax(50, t - 20);
        double crossing_m =
            fabs(world_t - 100) < 2.5 ? copysign(1.75 * (1 - fabs(world_t - 100) / 2.5), 100 - world_t) : 0;
        g_string_append_printf(rows, "%.2f;%.2f;%.5f;%.5f\r\n", t, world_t, 12 + 4 * sin(SURGE_RAD_S * world_t),
                               0.1 + 0.3 * sin(M_PI * world_t) + crossing_m);
    }
    const char *path = scratch_file("drive.csv", g_strdelimit(rows->str, ".", ','));
    json_auto_t *drivers = report_drivers(COMMAND(path, "-o", scratch_path("bare.html")));
    const json_t *drive = json_array_get(drivers, 0);
    assert_measure(drive, "duration_s", 200.0);
    assert_measure(drive, "distance_m", 2400.0);
    assert_measure(drive, "mean_speed", 12.0);
    assert_measure(drive, "max_speed", 16.0);
    assert_measure(drive, "speed_sd", 4 / M_SQRT2);
    assert_measure(drive, "max_braking_m_s2", 4 * SURGE_RAD_S);
    assert_measure(drive, "sdlp_m", 0.3 / M_SQRT2);
    assert_measure(drive, "mean_offset_m", 0.1);
    assert_true(json_is_null(json_object_get(drive, "faults")));
    assert_holds(text_of_file(scratch_path("bare.html")), "not a validated test of fitness to drive");
}

TEST(a_file_that_cannot_be_measured_is_refused_and_left_alone)
{
    const char *backwards = scratch_file("backwards.csv", "t,speed\n1,2\n0,2\n");
    assert_refuses(COMMAND("causeway-hub", "report", backwards), 1, "line 3");
    assert_refuses(COMMAND("causeway-hub", "report", scratch_file("nan.csv", "t,speed\n0,2\n1,nan\n")), 1, "line 3");
    assert_refuses(COMMAND("causeway-hub", "report", scratch_file("other.csv", "t,pulse\n0,60\n1,61\n")), 1,
                   "nothing to measure");
    assert_refuses(COMMAND("causeway-hub", "report", backwards, "-o", backwards), 1, "backwards.csv");
    assert_refuses(COMMAND("causeway-hub", "report", backwards, "-o", scratch_path("never.html")), 1, "line 3");
    assert_false(g_file_test(scratch_path("never.html"), G_FILE_TEST_EXISTS));
    assert_refuses(COMMAND("causeway-hub", "report"), 2, "name a recording");
}

TEST(a_file_in_other_units_or_with_only_places_gives_the_same_drive)
{
    g_autoptr(GString) rows = g_string_new("Time sheet\nT [ms],X (ft),Y (ft),Steer (rad),Lane Offset (cm)\n");
    for (int i = 0; i <= 6000; i++)
        g_string_append_printf(rows, "%d,%.4f,%.4f,%.5f,%s\n", 10 * i, 0.09 * i / 0.3048, 0.12 * i / 0.3048,
                               0.1 * sin(2 * M_PI * i / 500), i % 100 == 0 ? "NA" : "-20");
    json_auto_t *drivers = report_drivers(COMMAND(scratch_file("units.csv", rows->str)));
    const json_t *drive = json_array_get(drivers, 0);
    assert_measure(drive, "distance_m", 900.0);
    assert_measure(drive, "mean_speed", 15.0);
    assert_measure(drive, "reversals_per_min", 24.0);
    assert_measure(drive, "mean_offset_m", -0.2);
}

TEST(nothing_is_measured_across_a_rewind_or_a_car_that_is_moved)
{
    g_autoptr(GString) rows = g_string_new("t,attempt,x,y,speed\n");
    for (int i = 0; i < 3000; i++) {
        /* The second attempt begins with three samples from where the first ended. */
        double t = i / 100.0, speed_m_s = i < 1003 ? 20 : (i < 2000 ? 10 : 5);
        g_string_append_printf(rows, "%.2f,%d,%.2f,0,%g\n", t, i >= 1000, speed_m_s * t, speed_m_s);
    }
    json_auto_t *drivers = report_drivers(COMMAND(scratch_file("rewound.csv", rows->str)));
    const json_t *first = item_of(json_array_get(drivers, 0), "parts", 0),
                 *second = item_of(json_array_get(drivers, 0), "parts", 1);
    assert_measure(first, "distance_m", 200.0);
    assert_measure(second, "distance_m", 150.0);
    assert_measure(second, "max_speed", 10.0);
    assert_measure(second, "max_braking_m_s2", 0.0);
}

TEST(a_rewind_in_a_file_takes_driving_back_only_if_the_driver_drives_on)
{
    for (int driven_on_s = 0; driven_on_s <= 2; driven_on_s += 2) {
        /* Ten seconds at 10 m/s, a rewind to 4 s, and a second's pause. */
        g_autoptr(GString) rows = g_string_new("t,world_t,attempt,speed\n");
        for (int i = 0; i <= 1100 + 100 * driven_on_s; i++) {
            double t = i / 100.0;
            g_string_append_printf(rows, "%.2f,%.2f,%d,10\n", t, i <= 1000 ? t : fmax(4, t - 7), i > 1000);
        }
        json_auto_t *drivers = report_drivers(COMMAND(scratch_file("paused.csv", rows->str)));
        assert_measure(json_array_get(drivers, 0), "distance_m", (driven_on_s > 0 ? 60.0 : 100.0));
    }
}

TEST(a_rewind_in_one_lesson_of_a_file_has_no_say_in_the_next)
{
    /* Two lessons of ten seconds at 10 m/s. One is rewound to 2 s and the other to 8 s, and each goes on for 5 s. */
    g_autoptr(GString) rows = g_string_new("t,world_t,attempt,speed\n");
    for (int i = 0; i < 3000; i++) {
        double since_s = (i % 1500) / 100.0, back_s = i < 1500 ? 8 : 2;
        g_string_append_printf(rows, "%.2f,%.2f,%d,10\n", i / 100.0, since_s < 10 ? since_s : since_s - back_s,
                               since_s >= 10);
    }
    json_auto_t *drivers = report_drivers(COMMAND(scratch_file("lessons.csv", rows->str)));
    assert_measure(json_array_get(drivers, 0), "distance_m", 200.0);
}

TEST(driving_alone_ends_with_a_debrief)
{
    outcome drive = assert_runs(COMMAND("causeway-station", "--city", "pad", "--headless", "--autopilot", "--duration",
                                        "1.5", "--name", "Rig 1"));
    g_autofree char *path = g_strstrip(g_strdup(strchr(drive.out, '/')));
    assert_holds(text_of_file(path), "<bdi>Rig 1</bdi>");

    assert_runs(COMMAND("causeway-station", "--city", "pad", "--headless", "--autopilot", "--duration", "1.5", "--name",
                        "Rig 1", "--debrief", scratch_path("named.html")));
    assert_holds(text_of_file(scratch_path("named.html")), "<bdi>Rig 1</bdi>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reversals_are_the_swings_that_the_filter_leaves_above_three_degrees),
        cmocka_unit_test(bare_telemetry_gives_speeds_and_lane_keeping_without_pauses_or_lane_changes),
        cmocka_unit_test(a_file_that_cannot_be_measured_is_refused_and_left_alone),
        cmocka_unit_test(a_file_in_other_units_or_with_only_places_gives_the_same_drive),
        cmocka_unit_test(nothing_is_measured_across_a_rewind_or_a_car_that_is_moved),
        cmocka_unit_test(a_rewind_in_a_file_takes_driving_back_only_if_the_driver_drives_on),
        cmocka_unit_test(a_rewind_in_one_lesson_of_a_file_has_no_say_in_the_next),
        cmocka_unit_test(driving_alone_ends_with_a_debrief),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
