/* Three monitors on a real X server, which are switched off, moved and switched on again during a drive. */
#include "base/clock.h"
#include "rig/screen_layout.h"
#include "support/drive_logs.h"
#include "support/picture/display.h"
#include "support/picture/studio.h"
#include "support/places.h"
#include "support/testing.h"

#include <SDL.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <glib.h>
#include <signal.h>

#define PATIENCE_S 120.0
#define POLL_S 0.05

enum {
    WIDTH_PX = 640,
    HEIGHT_PX = 360,
    LEFT = 0,
    CENTRE,
    RIGHT,
    NO_MONITOR
};

static Display *server;

/* Whether the monitor that stands `place` widths from the desktop's left edge shows exactly that screen. */
static bool shows(int place, const picture *drawn, int screen)
{
    XImage *image =
        XGetImage(server, DefaultRootWindow(server), place * WIDTH_PX, 0, WIDTH_PX, HEIGHT_PX, AllPlanes, ZPixmap);
    bool is_same = drawn->width == 3 * WIDTH_PX && drawn->height == HEIGHT_PX;
    for (int y = 0; y < HEIGHT_PX && is_same; y++)
        for (int x = 0; x < WIDTH_PX && is_same; x++) {
            const uint8_t *rgb = picture_pixel(drawn, screen * WIDTH_PX + x, y);
            is_same = (XGetPixel(image, x, y) & 0xffffff) == (unsigned long)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
        }
    XDestroyImage(image);
    return is_same;
}

/* Draws frames until the desktop shows these screens, from left to right. */
static void await_screens(renderer *studio, int first, int second, int third)
{
    const int screens[] = {first, second, third};
    scene_car car = studio_car((xyz){0}, 0);
    scene shown = studio_seat_scene(&car);
    double limit_s = clock_now_s() + PATIENCE_S;
    for (bool is_so = false; !is_so;) {
        assert_that(clock_now_s() < limit_s, "the monitors never showed screens %d, %d and %d", first, second, third);
        SDL_PumpEvents();
        renderer_draw(studio, &shown);
        renderer_present(studio);
        picture drawn = renderer_read_picture(studio);
        is_so = renderer_read_stats(studio).lacks_monitor ==
                (first == NO_MONITOR || second == NO_MONITOR || third == NO_MONITOR);
        for (int place = 0; place < 3; place++)
            is_so = is_so && (screens[place] == NO_MONITOR || shows(place, &drawn, screens[place]));
        g_free(drawn.rgb);
    }
}

/* Gives each socket's place on the desktop, in widths. */
static void plug(int first, int second, int third)
{
    const int places[] = {first, second, third};
    g_autoptr(GString) command = g_string_new("xrandr");
    for (int socket = 0; socket < 3; socket++)
        g_string_append_printf(
            command, " --output DUMMY%d %s", socket,
            places[socket] == NO_MONITOR ? "--off" : text_of("--mode small --pos %dx0", places[socket] * WIDTH_PX));
    g_auto(GStrv) words = g_strsplit(command->str, " ", -1);
    assert_runs((const char *const *)words);
}

static int count_windows(void)
{
    const Uint32 most_ids = 64;
    int count = 0;
    for (Uint32 id = 1; id < most_ids; id++)
        count += SDL_GetWindowFromID(id) != NULL;
    return count;
}

static void assert_picture_follows_monitors(screen_windows windows, int window_count)
{
    error err;
    plug(0, 1, 2);
    renderer *studio = renderer_open(
        &(renderer_options){.layout = &(screen_layout){.count = 3, .windows = windows}, .has_no_mirrors = true}, &err);
    assert_that(studio != NULL, "%s", err.message);
    assert_int_equal(count_windows(), window_count);
    await_screens(studio, LEFT, CENTRE, RIGHT);

    /* A desktop closes the gap that a monitor leaves, and may put it at the far end when it is back. */
    plug(NO_MONITOR, 0, 1);
    await_screens(studio, CENTRE, RIGHT, NO_MONITOR);
    plug(2, 0, 1);
    await_screens(studio, CENTRE, RIGHT, LEFT);

    plug(0, NO_MONITOR, 1);
    await_screens(studio, CENTRE, RIGHT, NO_MONITOR);
    plug(NO_MONITOR, NO_MONITOR, 0);
    await_screens(studio, CENTRE, NO_MONITOR, NO_MONITOR);
    plug(0, 1, 2);
    await_screens(studio, LEFT, CENTRE, RIGHT);
    renderer_close(studio);
}

TEST(with_a_window_on_each_monitor_the_view_ahead_is_kept_and_the_rest_comes_back)
{
    assert_picture_follows_monitors(SCREEN_WINDOWS_UNSET, 3);
}

TEST(so_it_is_with_one_window_across_them)
{
    assert_picture_follows_monitors(SCREEN_WINDOWS_SPANNING, 1);
}

TEST(too_few_monitors_are_refused_at_the_start)
{
    error err;
    screen_layout five = {.count = 5, .windows = SCREEN_WINDOWS_PER_MONITOR};
    plug(0, 1, 2);
    assert_null(renderer_open(&(renderer_options){.layout = &five}, &err));
    assert_non_null(strstr(err.message, "needs 5 monitors, and this computer has 3"));
}

static void await_windows_on_show(unsigned wanted)
{
    for (double limit_s = clock_now_s() + PATIENCE_S; clock_now_s() < limit_s; clock_sleep(POLL_S)) {
        Window root, parent, *children = NULL;
        unsigned count = 0, on_show = 0;
        XGrabServer(server); /* or a window might go between the two questions */
        XQueryTree(server, DefaultRootWindow(server), &root, &parent, &children, &count);
        for (XWindowAttributes found; count > 0 && XGetWindowAttributes(server, children[--count], &found);)
            on_show += found.map_state == IsViewable && found.width == WIDTH_PX;
        XUngrabServer(server);
        XSync(server, False);
        XFree(children);
        if (on_show == wanted)
            return;
    }
    fail_msg("there never were %u windows on show", wanted);
}

/* Waits for a row from after now, in which the car corners and its wheel pulls back. */
static void await_force(const char *telemetry_path)
{
    double from_s = clock_now_s();
    for (bool is_felt = false; !is_felt; clock_sleep(POLL_S)) {
        assert_that(clock_now_s() < from_s + PATIENCE_S, "there is no force");
        table *rows = peek_telemetry(telemetry_path);
        for (size_t row = 0; rows != NULL && row < table_row_count(rows); row++)
            is_felt = is_felt || (cell_number(rows, row, "monotonic") > from_s && cell_number(rows, row, "speed") > 1 &&
                                  cell_number(rows, row, "force") < -0.01);
        table_free(rows);
    }
}

TEST(the_drive_and_its_force_go_on_meanwhile)
{
    const char *path = scratch_path("telemetry.csv");
    plug(0, 1, 2);
    process station = process_start(
        COMMAND("causeway-station", "--city", "pad", "--screens", "3", "--size", "128x72", "--start", "0,0,0,8",
                "--inputs", scratch_file("circle.csv", "t,steer,throttle,brake\n0,90,0.15,0\n"), "--telemetry", path));
    await_force(path);
    plug(0, NO_MONITOR, 1);
    await_windows_on_show(2);
    await_force(path);
    plug(0, 1, 2);
    await_windows_on_show(3);
    await_force(path);
    assert_int_equal(process_stop(&station, SIGTERM).status, 0);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_a_window_on_each_monitor_the_view_ahead_is_kept_and_the_rest_comes_back),
        cmocka_unit_test(so_it_is_with_one_window_across_them),
        cmocka_unit_test(too_few_monitors_are_refused_at_the_start),
        cmocka_unit_test(the_drive_and_its_force_go_on_meanwhile),
    };
    process xorg = display_start_monitors(3);
    server = XOpenDisplay(NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    XCloseDisplay(server);
    display_stop(&xorg);
    return failures;
}
