#include "support/picture/display.h"

#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <glib.h>
#include <signal.h>
#include <string.h>

static const double PATIENCE_S = 120, POLL_S = 0.02;
enum {
    MONITOR_WIDTH_PX = 640
};

/* The server picks a free display, and prints its number once it is ready. */
static process start_server(const char *const *words)
{
    process server = process_start(words);
    while (clock_now_s() < server.began_s + PATIENCE_S) {
        g_autofree char *number = NULL;
        if (g_file_get_contents(server.out_path, &number, NULL, NULL) && strchr(number, '\n') != NULL) {
            g_setenv("DISPLAY", text_of(":%s", g_strstrip(number)), TRUE);
            g_setenv("SDL_VIDEODRIVER", "x11", TRUE);
            return server;
        }
        clock_sleep(POLL_S);
    }
    test_fail(__FILE__, __LINE__, "%s did not start: %s", words[0], process_stop(&server, SIGTERM).err);
}

/* Keys do not repeat, however long a busy machine holds one down. */
process display_start(int width_px, int height_px)
{
    return start_server(COMMAND("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-r", "-screen", "0",
                                text_of("%dx%dx24", width_px, height_px)));
}

process display_start_monitors(int count)
{
    /* /usr/bin/Xorg may be a wrapper that admits only someone at the console. */
    process server = start_server(COMMAND("/usr/lib/xorg/Xorg", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                                          "-config", source_path("tests/support/picture/dummy-monitors.conf"),
                                          "-logfile", scratch_path("Xorg.log")));
    assert_runs(
        COMMAND("xrandr", "--newmode", "small", "17.75", "640", "688", "720", "800", "360", "363", "368", "374"));
    for (int i = 0; i < count; i++) {
        const char *output = text_of("DUMMY%d", i);
        assert_runs(COMMAND("xrandr", "--addmode", output, "small"));
        assert_runs(
            COMMAND("xrandr", "--output", output, "--mode", "small", "--pos", text_of("%dx0", i * MONITOR_WIDTH_PX)));
    }
    /* The driver finds that an output is connected only when it is next asked. */
    assert_runs(COMMAND("xrandr", "--query"));
    return server;
}

static int count_pixels(Display *server, unsigned long colour)
{
    Screen *desktop = DefaultScreenOfDisplay(server);
    XImage *image = XGetImage(server, RootWindowOfScreen(desktop), 0, 0, (unsigned)WidthOfScreen(desktop),
                              (unsigned)HeightOfScreen(desktop), AllPlanes, ZPixmap);
    int count = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            count += (XGetPixel(image, x, y) & 0xffffff) == colour;
    XDestroyImage(image);
    return count;
}

void display_await_colour(unsigned long colour, int least_count)
{
    Display *server = XOpenDisplay(NULL);
    assert_that(server != NULL, "the X server does not answer");
    for (double until_s = clock_now_s() + PATIENCE_S; count_pixels(server, colour) < least_count; clock_sleep(POLL_S))
        assert_that(clock_now_s() < until_s, "the desktop never showed %06lx", colour);
    XCloseDisplay(server);
}

void display_stop(process *server)
{
    process_stop(server, SIGTERM);
    g_unsetenv("DISPLAY");
    g_unsetenv("SDL_VIDEODRIVER");
}
