/* The station as a script uses it: its files, and its refusals. */

#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/patience.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#define ALONE "causeway-station", "--city", "pad", "--headless"

static void assert_first_line(const char *path, const char *line)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_that(g_str_has_prefix(text, text_of("%s\n", line)), "%s begins otherwise: %.200s", path, text);
}

TEST(inputs_drive_the_car_and_telemetry_tells_of_it)
{
    const char *inputs = scratch_file("inputs.csv", "t,steer,throttle,brake\n0,0,0.2,0\n1,60,0.2,0\n");
    const char *path = scratch_path("telemetry.csv"), *stats = scratch_path("stats.json");
    outcome driven =
        assert_runs(COMMAND(ALONE, "--inputs", inputs, "--start", "10,20,1.5,10", "--duration", "2", "--telemetry",
                            path, "--observed", scratch_path("observed.csv"), "--stats", stats));
    assert_first_line(path, "t,world_t,attempt,monotonic,x,y,z,heading,speed,vx,vy,ax,ay,yaw_rate,steer,road_wheel,"
                            "throttle,brake,clutch,gear,force,lane_offset");
    assert_first_line(scratch_path("observed.csv"), "t,monotonic,id,name,kind,shown_t,x,y,z,heading");

    table *rows = read_telemetry(path);
    assert_between((double)table_row_count(rows), 200, 201);
    size_t last = table_row_count(rows) - 1;
    assert_between(xy_distance(cell_place(rows, 0), (xy){10, 20}), 0, 0.02);
    assert_near(cell_number(rows, 0, "heading"), 1.5, 0.001);
    assert_near(cell_number(rows, 0, "speed"), 10, 0.05);
    assert_near(cell_number(rows, 50, "steer"), 30, 0.1);
    assert_near(cell_number(rows, last, "steer"), 60, 0.001);
    assert_between(cell_number(rows, last, "yaw_rate"), 0.1, 0.5);
    for (size_t row = 1; row <= last; row++) {
        assert_near(cell_number(rows, row, "t") - cell_number(rows, row - 1, "t"), 0.01, 0.001);
        assert_near(xy_distance(cell_place(rows, row), cell_place(rows, row - 1)),
                    cell_number(rows, row, "speed") * 0.01, 0.002);
    }
    table_free(rows);

    assert_between(stats_figure(stats, "tick_us.count"), 1990, 2001);
    assert_between(stats_figure(stats, "frames"), 1, 60 * driven.wall_s);
    assert_between(stats_figure(stats, "updates_sent"), 1, 40);
    assert_near(stats_figure(stats, "collisions"), 0, 0);
}

static double newest_force(const char *telemetry_path)
{
    table *rows = peek_telemetry(telemetry_path);
    double force = rows != NULL ? cell_number(rows, table_row_count(rows) - 1, "force") : NAN;
    table_free(rows);
    return force;
}

/* It is waited for, since the force fades in afresh whenever the machine stalls. */
TEST(telemetry_tells_of_a_force_against_the_steering)
{
    const char *path = scratch_path("cornering.csv");
    process station =
        process_start(COMMAND(ALONE, "--inputs", scratch_file("left.csv", "t,steer,throttle,brake\n0,60,0.2,0\n"),
                              "--start", "0,0,0,10", "--telemetry", path));
    AWAIT(newest_force(path) < -0.02);
    assert_ends_cleanly(&station);
    assert_between(newest_force(path), -1, 0);
}

TEST(a_signal_ends_a_drive_with_its_files_whole)
{
    const char *path = scratch_path("cut.csv"), *stats = scratch_path("cut.json");
    process station = process_start(COMMAND(ALONE, "--telemetry", path, "--stats", stats));
    assert_true(wait_for_file(path, 60));
    assert_int_equal(process_stop(&station, SIGTERM).status, 0);
    assert_near(stats_figure(stats, "reconnects"), 0, 0);
}

TEST(the_hub_is_remembered_unless_a_city_is_named)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    const char *config = text_of("XDG_CONFIG_HOME=%s", scratch_path("remembering")),
               *station = program_path("causeway-station");
    assert_runs(COMMAND("env", config, station, "--hub", hub.address, "--headless", "--duration", "0"));
    assert_runs(COMMAND("env", "--unset=CAUSEWAY_CODE", config, station, "--headless", "--duration", "0"));
    process_stop(&hub.process, SIGTERM);
    assert_runs(COMMAND("env", config, station, "--city", "pad", "--headless", "--duration", "0"));
    assert_refuses(COMMAND("env", config, station, "--headless", "--duration", "0"), 1, hub.address);
}

TEST(a_bad_map_is_refused_in_one_line)
{
    const char *maps[] = {
        scratch_path("absent.osm"), scratch_file("empty.osm", ""),
        scratch_file("cut.osm",
                     "<?xml version='1.0'?>\n<osm version='0.6'>\n<node id='1' lat='1' lon='2'/>\n<node id='2' la")};
    for (size_t index = 0; index < G_N_ELEMENTS(maps); index++) {
        assert_refuses(COMMAND("causeway-station", "--city", maps[index], "--headless"), 1, maps[index]);
        assert_refuses(COMMAND("causeway-hub", "serve", "--listen", "localhost", "--port", "0", "--city", maps[index]),
                       1, maps[index]);
    }
}

TEST(a_machine_without_opengl_is_told_so)
{
    assert_refuses(COMMAND("env", "SDL_VIDEODRIVER=dummy", program_path("causeway-station"), "--city", "pad"), 1,
                   "OpenGL");
}

TEST(bad_inputs_are_refused_with_their_line)
{
    assert_refuses(COMMAND(ALONE, "--inputs", scratch_file("a.csv", "t,steer,throttle\n0,0,0\n")), 1,
                   "no column \"brake\"");
    assert_refuses(COMMAND(ALONE, "--inputs", scratch_file("b.csv", "t,steer,throttle,brake\n0,0,50,0\n")), 1,
                   "line 2, column throttle");
    assert_refuses(COMMAND(ALONE, "--inputs", scratch_file("c.csv", "t,steer,throttle,brake\n1,0,0,0\n\n0,0,0,0\n")), 1,
                   "line 4");
    assert_refuses(COMMAND(ALONE, "--inputs", scratch_file("d.csv", "t,steer,throttle,brake\n0,nan,0,0\n")), 1,
                   "not a number");
}

TEST(an_output_never_replaces_an_input_and_a_failed_write_is_told)
{
    const char *inputs = scratch_file("kept.csv", "t,steer,throttle,brake\n0,0,0,0\n");
    assert_refuses(COMMAND(ALONE, "--inputs", inputs, "--telemetry", inputs), 1, "also the input");
    assert_first_line(inputs, "t,steer,throttle,brake");
    assert_refuses(COMMAND(ALONE, "--stats", scratch_path("nowhere/stats.json")), 1, "cannot be written");
    assert_refuses(COMMAND(ALONE, "--telemetry", "/dev/full"), 1, "No space");
}

TEST(wrong_usage_gets_one_line_and_status_2)
{
    assert_refuses(COMMAND("causeway-station", "--wings"), 2, "--wings");
    assert_refuses(COMMAND("causeway-station", "--size", "big"), 2, "WxH");
    assert_refuses(COMMAND("causeway-station", "--start", "1,2"), 2, "X,Y,HEADING");
    assert_refuses(COMMAND("causeway-station", "--start", "300000,0,0"), 2, "within 250 km");
    assert_refuses(COMMAND("causeway-station", "--link", "-5"), 2, "--link");
    assert_refuses(COMMAND("causeway-station", "--hub", "localhost:1", "--city", "pad"), 2, "the hub that chooses");
    assert_refuses(COMMAND("causeway-hub", "fly"), 2, "fly");
    assert_non_null(strstr(assert_runs(COMMAND("causeway-station", "--help")).out, "Examples:"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_drive_the_car_and_telemetry_tells_of_it),
        cmocka_unit_test(telemetry_tells_of_a_force_against_the_steering),
        cmocka_unit_test(a_signal_ends_a_drive_with_its_files_whole),
        cmocka_unit_test(the_hub_is_remembered_unless_a_city_is_named),
        cmocka_unit_test(a_bad_map_is_refused_in_one_line),
        cmocka_unit_test(a_machine_without_opengl_is_told_so),
        cmocka_unit_test(bad_inputs_are_refused_with_their_line),
        cmocka_unit_test(an_output_never_replaces_an_input_and_a_failed_write_is_told),
        cmocka_unit_test(wrong_usage_gets_one_line_and_status_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
