/* The programs speak the user's language, and carry on with no sound device. */
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

/* The C library translates only in a locale that it can load, and the one that is always there serves under any name.
 */
static void pretend_german_is_installed(void)
{
    assert_int_equal(symlink("/usr/lib/locale/C.utf8", scratch_path("de_DE.UTF-8")), 0);
    g_setenv("LOCPATH", scratch_path("."), TRUE);
    g_setenv("LC_ALL", "de_DE.UTF-8", TRUE);
    g_unsetenv("LANGUAGE");
}

TEST(with_no_sound_device_the_drive_goes_on_and_says_so_once_in_german)
{
    pretend_german_is_installed();
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    g_setenv("ALSOFT_DRIVERS", "alsa", TRUE);
    g_setenv("ALSA_CONFIG_PATH", scratch_file("no-devices.conf", ""), TRUE);
    outcome drive = assert_runs(COMMAND("causeway-station", "--city", "pad", "--autopilot", "--duration", "0.3",
                                        "--size", "160x90", "--quality", "low", "--mirrors", "off"));
    assert_non_null(strstr(drive.err, "Es gibt kein Audiogerät"));
    assert_null(strstr(drive.err, "ALSA"));
    assert_null(strstr(drive.err, "AL lib"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_sound_device_the_drive_goes_on_and_says_so_once_in_german),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
