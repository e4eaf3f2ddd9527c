#include "support/display.h"

#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

static const double START_LIMIT_S = 60, POLL_S = 0.02;
enum {
    MONITOR_WIDTH_PX = 640
};

/* The server picks a free display, and prints its number once it is ready. */
static process start_server(const char *const *words)
{
    process server = process_start(words);
    while (clock_now_s() < server.began_s + START_LIMIT_S) {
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

process display_start(int width_px, int height_px)
{
    return start_server(COMMAND("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0",
                                text_of("%dx%dx24", width_px, height_px)));
}

process display_start_monitors(int count)
{
    /* /usr/bin/Xorg may be a wrapper that admits only someone at the console. */
    process server =
        start_server(COMMAND("/usr/lib/xorg/Xorg", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-config",
                             source_path("tests/support/dummy-monitors.conf"), "-logfile", scratch_path("Xorg.log")));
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

void display_stop(process *server)
{
    process_stop(server, SIGTERM);
    g_unsetenv("DISPLAY");
    g_unsetenv("SDL_VIDEODRIVER");
}
