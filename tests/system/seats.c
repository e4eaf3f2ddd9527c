/* A real station process that obeys an instructor. The hub's server runs in this process, to be given commands. */

#include "base/clock.h"
#include "server/server.h"
#include "support/drive_logs.h"
#include "support/places.h"
#include "support/process.h"
#include "support/reports.h"
#include "support/testing.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stb_image.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

#define PATIENCE_S 120.0
#define GLANCE_S 0.02

#define SERVE_UNTIL(hub, condition)                                                                                    \
    for (double end_s = clock_now_s() + PATIENCE_S; !(condition); server_run_for(hub, GLANCE_S))                       \
    assert_that(clock_now_s() < end_s, "%s did not come about", #condition)

static server *open_hub(void)
{
    error err;
    json_auto_t *load = json_pack("{ss ss}", "do", "load", "city", "pad");
    server *hub = server_open(&(server_options){0}, &err);
    assert_that(hub != NULL && server_begin(hub, load, &err), "%s", err.message);
    g_setenv(JOIN_CODE_VARIABLE, server_credentials(hub)->code, TRUE);
    return hub;
}

static void command(server *hub, const char *text)
{
    error err;
    json_auto_t *request = json_loads(text, 0, NULL);
    json_auto_t *reply = school_command(server_school(hub), request, school_time(server_school(hub)), &err);
    assert_that(reply != NULL, "%s: %s", text, err.message);
}

/* Of the first station: a number, or 1 for true. NAN while there is none. */
static double figure_of(const server *hub, const char *group, const char *key)
{
    json_auto_t *described = school_state(server_school(hub));
    const json_t *first = json_array_get(json_object_get(described, "stations"), 0);
    const json_t *value = json_object_get(group != NULL ? json_object_get(first, group) : first, key);
    if (json_is_boolean(value))
        return json_is_true(value);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static bool has_ended(const process *watched)
{
    siginfo_t ending = {0};
    waitid(P_PID, (id_t)watched->id, &ending, WEXITED | WNOHANG | WNOWAIT);
    return ending.si_pid != 0;
}

/* It hands in its last samples first, so the hub must go on. */
static void stop_station(server *hub, process *station)
{
    kill(station->id, SIGTERM);
    SERVE_UNTIL(hub, has_ended(station));
    assert_int_equal(process_wait(station, PATIENCE_S).status, 0);
}

static const char *address_of(const server *hub)
{
    return text_of("127.0.0.1:%u", server_port(hub));
}

TEST(a_station_changes_city_and_profile_rewinds_and_is_removed_with_one_telemetry_file)
{
    server *hub = open_hub();
    const char *telemetry_path = scratch_path("obedient.csv");
    process station = process_start(COMMAND("causeway-station", "--hub", address_of(hub), "--headless", "--autopilot",
                                            "--wait", "--telemetry", telemetry_path));
    SERVE_UNTIL(hub, figure_of(hub, "health", "throttle") > 0);

    command(hub, "{\"do\":\"load\",\"city\":\"harbour\",\"traffic\":0}");
    assert_true(figure_of(hub, NULL, "loading") == 1);
    SERVE_UNTIL(hub, figure_of(hub, NULL, "speed") > 2);
    command(hub, "{\"do\":\"rewind\",\"world_t\":0}");

    command(hub,
            "{\"do\":\"seat\",\"station\":1,\"name\":\"Jo\",\"profile\":\"[profile]\\nversion = 1\\nwings = 2\\n\"}");
    SERVE_UNTIL(hub, figure_of(hub, "health", "profile_failed") == 1 && figure_of(hub, "health", "brake") > 0.5);
    command(hub, "{\"do\":\"seat\",\"station\":1,\"name\":\"Jo\",\"profile\":\"[profile]\\nversion = "
                 "1\\nforce_limit_percent = 0\\n\"}");
    SERVE_UNTIL(hub, figure_of(hub, "health", "profile_failed") == 0 && figure_of(hub, NULL, "speed") > 1);
    assert_near(figure_of(hub, "health", "force"), 0, 0);

    command(hub, "{\"do\":\"say\",\"text\":\"Pull over\"}");
    SERVE_UNTIL(hub, file_holds(station.err_path, "Pull over"));
    command(hub, "{\"do\":\"delay\",\"ms\":60}");
    SERVE_UNTIL(hub, figure_of(hub, NULL, "rtt_ms") > 115);
    command(hub, "{\"do\":\"remove\",\"station\":1}");
    SERVE_UNTIL(hub, has_ended(&station));
    outcome ended = process_wait(&station, PATIENCE_S);
    assert_int_equal(ended.status, 0); /* or systemd would start it again */
    assert_null(strstr(ended.err, "Jo"));
    const char *const said[] = {"wings", "has removed this station"};
    for (size_t index = 0; index < COUNT_OF(said); index++)
        assert_that(strstr(ended.err, said[index]) != NULL, "\"%s\" is not in: %s", said[index], ended.err);

    table *rows = read_telemetry(telemetry_path);
    assert_near(cell_number(rows, 0, "attempt"), 0, 0);
    assert_near(cell_number(rows, table_row_count(rows) - 1, "attempt"), 1, 0);
    table_free(rows);
    server_close(hub);
}

static bool is_written_as_paused(const char *telemetry_path)
{
    table *rows = peek_telemetry(telemetry_path);
    size_t count = rows != NULL ? table_row_count(rows) : 0;
    bool is_paused = count > 1 && cell_number(rows, count - 1, "world_t") == cell_number(rows, count - 2, "world_t");
    table_free(rows);
    return is_paused;
}

/* A pupil lets go of the wheel during a pause, so a corner's force must not come back at once. */
TEST(the_force_fades_in_when_the_instructor_resumes_in_a_corner)
{
    server *hub = open_hub();
    const char *telemetry_path = scratch_path("resumed.csv");
    process station = process_start(
        COMMAND("causeway-station", "--hub", address_of(hub), "--headless", "--start", "0,0,0,12", "--inputs",
                scratch_file("corner.csv", "t,steer,throttle,brake\n0,80,0.2,0\n"), "--telemetry", telemetry_path));
    SERVE_UNTIL(hub, figure_of(hub, "health", "force") < -0.1);
    command(hub, "{\"do\":\"pause\"}");
    SERVE_UNTIL(hub, figure_of(hub, "health", "force") == 0 && is_written_as_paused(telemetry_path));
    command(hub, "{\"do\":\"resume\"}");
    SERVE_UNTIL(hub, figure_of(hub, "health", "force") < -0.1);
    stop_station(hub, &station);
    server_close(hub);

    table *rows = read_telemetry(telemetry_path);
    size_t resumed = table_row_count(rows) - 1;
    while (cell_number(rows, resumed, "world_t") > cell_number(rows, resumed - 1, "world_t"))
        resumed--;
    assert_between(telemetry_at(rows, "force", cell_number(rows, resumed, "t") + 0.08), -0.05, 0);
    table_free(rows);
}

/* The mean of the newest picture's colours, from 0 to 255. NAN while there is none. */
static double brightness_seen(const server *hub)
{
    size_t size = 0;
    const uint8_t *jpeg = seat_picture(school_seat_at(server_school(hub), 0), &size);
    if (jpeg == NULL)
        return NAN;

    int width = 0;
    int height = 0;
    uint8_t *grey = stbi_load_from_memory(jpeg, (int)size, &width, &height, &(int){0}, 1);
    assert_that(grey != NULL && width == 320 && height == 180, "the picture is no JPEG of 320 by 180");
    double sum = 0;
    for (int index = 0; index < width * height; index++)
        sum += grey[index];
    stbi_image_free(grey);
    return sum / (width * height);
}

TEST(the_instructor_sees_what_the_driver_sees_also_after_a_change_of_city_and_hour)
{
    server *hub = open_hub();
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    process station = process_start(COMMAND("causeway-station", "--hub", address_of(hub), "--autopilot", "--screens",
                                            "1", "--size", "320x180", "--quality", "low", "--draw-distance", "100"));
    SERVE_UNTIL(hub, figure_of(hub, "health", "fps") > 0);
    SERVE_UNTIL(hub, brightness_seen(hub) > 0);
    double by_day = brightness_seen(hub);
    command(hub, "{\"do\":\"load\",\"city\":\"harbour\",\"traffic\":0,\"hour\":0}");
    SERVE_UNTIL(hub, figure_of(hub, NULL, "speed") > 0.5 && brightness_seen(hub) < 0.7 * by_day);
    stop_station(hub, &station);
    server_close(hub);
}

typedef struct caller {
    server *hub;
    pthread_t thread;
    atomic_int done_count;
    error err;
} caller;

static void *mark_until_stopped(void *context)
{
    caller *self = context;
    json_auto_t *request = json_pack("{ss}", "do", "mark");
    for (json_t *reply; (reply = server_command(self->hub, request, &self->err)) != NULL; json_decref(reply))
        self->done_count++;
    return NULL;
}

TEST(other_threads_take_turns_with_commands_until_the_server_stops)
{
    server *hub = open_hub();
    caller callers[3] = {{.hub = hub}, {.hub = hub}, {.hub = hub}};
    for (size_t index = 0; index < COUNT_OF(callers); index++)
        pthread_create(&callers[index].thread, NULL, mark_until_stopped, &callers[index]);
    SERVE_UNTIL(hub, callers[0].done_count > 2 && callers[1].done_count > 2 && callers[2].done_count > 2);
    server_stop(hub);
    for (size_t index = 0; index < COUNT_OF(callers); index++) {
        pthread_join(callers[index].thread, NULL);
        assert_string_equal(callers[index].err.message, "the hub is stopping");
    }
    server_close(hub);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_station_changes_city_and_profile_rewinds_and_is_removed_with_one_telemetry_file),
        cmocka_unit_test(the_force_fades_in_when_the_instructor_resumes_in_a_corner),
        cmocka_unit_test(the_instructor_sees_what_the_driver_sees_also_after_a_change_of_city_and_hour),
        cmocka_unit_test(other_threads_take_turns_with_commands_until_the_server_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
