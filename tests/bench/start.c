/* From starting the station, to drive alone, until the city is on its screen. The floor is a program that only opens
 * a window and shows one empty frame. */
#include "base/clock.h"
#include "draw/window.h"
#include "support/bench.h"
#include "support/picture/display.h"
#include "support/places.h"
#include "support/testing.h"

#include <epoxy/gl.h>
#include <glib.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define GLANCE_S 0.002
#define PATIENCE_S 120.0

enum {
    RUNS = 5
};

static int show_empty_frame(const char *sign_path)
{
    error err;
    window *bare = window_open(&(window_options){0}, &err);
    assert_that(bare != NULL, "%s", err.message);
    glClear(GL_COLOR_BUFFER_BIT);
    window_present(bare);
    g_file_set_contents_full(sign_path, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    window_close(bare);
    return EXIT_SUCCESS;
}

/* The station creates its telemetry as the car appears, which is straight after its first frame of the city. */
static double time_until_shown(const char *const *words, const char *sign_path)
{
    unlink(sign_path);
    process started = process_start(words);
    for (; access(sign_path, F_OK) != 0; clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < started.began_s + PATIENCE_S, "nothing was shown");
    double taken_s = clock_now_s() - started.began_s;
    process_stop(&started, SIGTERM);
    return taken_s;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_until_shown(const char *const *words, const char *sign_path, size_t runs)
{
    double taken_s[RUNS];
    for (size_t i = 0; i < runs; i++)
        taken_s[i] = time_until_shown(words, sign_path);
    qsort(taken_s, runs, sizeof taken_s[0], compare_times);
    return taken_s[runs / 2];
}

static void report_city(const char *name, const char *map, double floor_s, size_t runs)
{
    const char *sign_path = scratch_path("telemetry.csv");
    const char *const *words = COMMAND("causeway-station", "--city", map, "--telemetry", sign_path);
    bench_row(text_of("%s, the first time, s", name), time_until_shown(words, sign_path), floor_s, "");
    if (runs > 0)
        bench_row(text_of("%s, cached, s", name), median_until_shown(words, sign_path, runs), floor_s, "ours under 1");
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--empty") == 0)
        return show_empty_frame(argv[2]);

    bool is_short = bench_is_short(argc, argv);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    process server = display_start(1280, 720);
    const char *sign_path = scratch_path("shown");
    double floor_s = median_until_shown(COMMAND(self, "--empty", sign_path), sign_path, is_short ? 1 : RUNS);
    bench_table("From the start until the city is on the screen, 1280x720", "an empty window");
    report_city("harbour", "harbour", floor_s, is_short ? 0 : RUNS);

    static const char *const CITIES[] = {"dublin", "reisterstown"};
    for (size_t i = 0; i < G_N_ELEMENTS(CITIES) && !is_short; i++) {
        const char *map = reference_path(text_of("maps/%s.osm.pbf", CITIES[i]));
        if (map != NULL)
            report_city(CITIES[i], map, floor_s, RUNS);
    }
    display_stop(&server);
    return EXIT_SUCCESS;
}
