/* causeway-calib as a user meets it, in all that needs no device. */

#include "faces/sheet.h"
#include "rig/profile.h"
#include "support/picture/display.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

TEST(every_task_has_help_with_an_example_and_refuses_wrong_usage)
{
    const char *tasks[] = {"--terminal", "list", "test", "screens", "profile"};
    for (size_t i = 0; i < G_N_ELEMENTS(tasks); i++) {
        assert_non_null(strstr(assert_runs(COMMAND("causeway-calib", tasks[i], "--help")).out, "Example"));
        assert_non_null(strstr(assert_runs(COMMAND("causeway-calib", tasks[i], "--version")).out, "Causeway"));
        assert_refuses(COMMAND("causeway-calib", tasks[i], "--bogus"), 2, "bogus");
    }
    assert_refuses(COMMAND("causeway-calib", "lsit"), 2, "lsit");
    assert_refuses(COMMAND("causeway-calib", "profile"), 2, "name the profile");
    assert_refuses(COMMAND("causeway-calib", "profile", "p", "--use", "throtle=clutch"), 2, "throtle");
    assert_refuses(COMMAND("causeway-calib", "profile", "p", "--force-limit", "120"), 2, "from 0 to 100");
    assert_refuses(COMMAND("causeway-calib", "screens", "--width", "59.7"), 2, "from 100");
}

TEST(the_list_is_one_json_object)
{
    json_t *listing = json_loads(assert_runs(COMMAND("causeway-calib", "list", "--json")).out, 0, NULL);
    assert_true(json_is_array(json_object_get(listing, "devices")));
    json_decref(listing);
}

TEST(a_wizard_that_is_left_or_cannot_save_changes_nothing)
{
    const char *path = scratch_file("kept.ini", "precious");
    assert_refuses(COMMAND("causeway-calib", "--terminal", "-o", path), 1, "nothing was saved");
    assert_refuses(COMMAND("causeway-calib", "screens", "--save", "-o", path), 1, "kept.ini: line 1");
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, "precious");
    assert_refuses(COMMAND("causeway-calib", "--terminal", "-o", scratch_path("absent/rig.ini")), 1, "absent/rig.ini");
}

TEST(a_profile_is_changed_a_little_at_a_time_and_is_private)
{
    assert_runs(COMMAND("causeway-calib", "profile", "p17", "--use", "throttle=clutch", "--off", "horn"));
    assert_runs(
        COMMAND("causeway-calib", "profile", "p17", "--travel", "brake=60", "--force-limit", "0", "--plain", "horn"));
    g_autofree char *path = profile_path("p17");
    profile saved;
    error err;
    assert_that(profile_load(&saved, path, &err), "%s", err.message);
    assert_int_equal(saved.adaptations[CONTROL_THROTTLE].source, CONTROL_CLUTCH);
    assert_near(saved.adaptations[CONTROL_BRAKE].travel, 0.6, 1e-9);
    assert_false(saved.adaptations[CONTROL_OF(BUTTON_HORN)].is_off);
    assert_near(saved.force_limit, 0, 0);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

TEST(the_screens_are_set_by_flags_and_then_by_keys_in_the_window)
{
    const char *path = scratch_path("screens.ini");
    assert_runs(COMMAND("causeway-calib", "screens", "--width", "597", "--bezel", "18", "--save", "-o", path));
    process server = display_start(1280, 720);
    process editor = process_start(COMMAND("causeway-calib", "screens", "-o", path));
    display_await_colour(COLOUR_PANEL >> 8, 1000);
    assert_runs(COMMAND("xdotool", "key", "--delay", "0", "Down", "Right", "Right", "Return"));
    outcome ended = process_wait(&editor, 60);
    display_stop(&server);
    assert_that(ended.status == 0, "it ended with %d: %s", ended.status, ended.err);

    rig_setup saved;
    error err;
    assert_that(setup_load(&saved, path, &err), "%s", err.message);
    assert_near(saved.screens.width_m, 0.599, 1e-9);
    assert_near(saved.screens.bezel_m, 0.018, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_has_help_with_an_example_and_refuses_wrong_usage),
        cmocka_unit_test(the_list_is_one_json_object),
        cmocka_unit_test(a_wizard_that_is_left_or_cannot_save_changes_nothing),
        cmocka_unit_test(a_profile_is_changed_a_little_at_a_time_and_is_private),
        cmocka_unit_test(the_screens_are_set_by_flags_and_then_by_keys_in_the_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
