/* Rig files, personal profiles, the table of wheels, and telling devices apart. */

#include "base/table.h"
#include "rig/profile.h"
#include "rig/wheel_table.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

/* A file of version 1, which every later release must still read to these values. */
static const char first_version[] = "[rig]\nversion = 1\n"
                                    "[device wheel]\nname = Wheel #1\nusb_id = 046d:c24f\naxes = X Y Z RZ\n"
                                    "[device box]\nusb_id = 1234:00ab\nsocket = usb-1/input0\n"
                                    "[steering]\ninput = wheel ABS_X\nleft = 0\ncentre = 500\nright = 1000\n"
                                    "rotation_degrees = 900\n"
                                    "[throttle]\ninput = wheel ABS_Z\nreleased = 200\npressed = 0\n"
                                    "dead_zone_percent = 0\nend_zone_percent = 0\n"
                                    "[brake]\ninput = wheel ABS_RZ\nreleased = 0\npressed = 1000\n"
                                    "[clutch]\ninput = wheel ABS_Y\nreleased = 200\npressed = 0\n"
                                    "dead_zone_percent = 0\nend_zone_percent = 0\n"
                                    "[horn]\ninput = box BUTTON_300\n"
                                    "[force]\npositive_turns = right\nstrength_percent = 40\nweakest_percent = 2.5\n"
                                    "[screens]\ncount = 3\nwidth_mm = 597\nbezel_mm = 18\nwindows = spanning\n"
                                    "[picture]\nquality = low\n";

static const char *edited(const char *from, const char *to)
{
    g_autoptr(GString) text = g_string_new(first_version);
    assert_that(g_string_replace(text, from, to, 0) > 0, "there is no \"%s\"", from);
    return text_of("%s", text->str);
}

static rig_setup load(const char *text)
{
    rig_setup setup;
    error err;
    assert_that(setup_load(&setup, scratch_file("rig.ini", text), &err), "%s", err.message);
    return setup;
}

static const char *saved_text(const rig_setup *setup)
{
    error err;
    g_autofree char *text = NULL;
    assert_that(setup_save(setup, scratch_path("saved.ini"), &err), "%s", err.message);
    assert_true(g_file_get_contents(scratch_path("saved.ini"), &text, NULL, NULL));
    return text_of("%s", text);
}

static void assert_refused(const char *text, const char *phrase)
{
    rig_setup setup;
    error err;
    assert_false(setup_load(&setup, scratch_file("rig.ini", text), &err));
    assert_that(strstr(err.message, "rig.ini") && strstr(err.message, phrase), "\"%s\" lacks \"%s\"", err.message,
                phrase);
}

static control_shares read_axes(const rig_setup *setup, int x, int y, int z, int rz)
{
    device_state wheel = {.axes = {[ABS_X] = {x, .is_heard = true},
                                   [ABS_Y] = {y, .is_heard = true},
                                   [ABS_Z] = {z, .is_heard = true},
                                   [ABS_RZ] = {rz, .is_heard = true}}};
    const device_state *states[WIRING_MOST_DEVICES] = {&wheel};
    return wiring_read(&setup->wiring, states);
}

TEST(a_file_of_the_first_version_reads_to_its_values)
{
    rig_setup setup = load(first_version);
    control_shares shares = read_axes(&setup, 250, 200, 50, 505);
    assert_near(shares.of[CONTROL_STEERING], 0.5, 1e-9);
    assert_near(shares.of[CONTROL_THROTTLE], 0.75, 1e-9);
    assert_near(shares.of[CONTROL_BRAKE], 0.5, 1e-9);
    assert_int_equal(setup.wiring.bindings[CONTROL_OF(BUTTON_HORN)].code.number, 300);
    assert_string_equal(setup.wiring.devices[0].name, "Wheel #1");
    assert_near(force_for_device(&setup.force, 0.25), -0.25, 0);
    assert_near(setup.force.limits.cap, 0.4, 1e-9);
    assert_near(setup.screens.bezel_m, 0.018, 1e-9);
    assert_int_equal(setup.screens.windows, SCREEN_WINDOWS_SPANNING);
    assert_int_equal(setup.picture.quality, PICTURE_QUALITY_LOW);
}

TEST(unheard_and_unplugged_axes_are_at_rest_and_so_is_a_brake_just_above_zero)
{
    rig_setup setup = load(first_version);
    device_state silent = {0};
    const device_state *states[WIRING_MOST_DEVICES] = {&silent, NULL};
    control_shares shares = wiring_read(&setup.wiring, states);
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        assert_near(shares.of[control], 0, 0);
    assert_near(read_axes(&setup, 500, 200, 200, 3).of[CONTROL_BRAKE], 0, 0);
}

TEST(a_file_as_people_save_it_reads_the_same_and_survives_saving)
{
    rig_setup clean = load(first_version);
    const char *expected = saved_text(&clean);
    const char *variants[] = {expected,
                              edited("\n", "\r\n"),
                              edited("\n", "\r"),
                              edited("\n", "\n\n   "),
                              edited("\n", "  ; why\n# more\n"),
                              edited("\n", " # why; \"not\"\n"),
                              edited("\n", ";why\n"),
                              edited("\n", text_of(" ; %0300d\n", 0)),
                              edited("Wheel #1", "\"Wheel #1\" # the \"left\" one"),
                              edited("= right", "= 'right'"),
                              edited("= right", "= \u201cright\u201d"),
                              edited("= 2.5", "= \"2,5\""),
                              edited("quality = low", "quality: LOW"),
                              edited(" = ", "="),
                              edited(" = ", "\u00a0=\u00a0"),
                              edited("\n", " ; \u00c5land \u5165\u529b\n"),
                              edited("[rig]\nversion", "\xef\xbb\xbf[RIG]\nVersion"),
                              edited("wheel ABS_Z", "Wheel \t abs_z"),
                              edited("046d:c24f", "046D:C24F")};
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        rig_setup setup = load(variants[i]);
        assert_string_equal(saved_text(&setup), expected);
    }
}

TEST(each_fault_is_named_with_its_line)
{
    assert_refused(edited("version = 1", "version = 2\nnovelty = 1"), "update Causeway");
    assert_refused("", "not a rig file");
    assert_refused("[profile]\nversion = 1\n", "not a rig file");
    assert_refused(edited("strength_percent", "strenght_percent"), "line 36: \"strenght_percent\" means nothing");
    assert_refused(edited("strength_percent = 40\n", ""), "lacks strength_percent");
    assert_refused(edited("= 40", "= 400"), "from 0 to 100");
    assert_refused(edited("= 40", "= nan"), "from 0 to 100");
    assert_refused(edited("= 2.5", "= 2.5 N"), "not a number");
    assert_refused(edited("= 597", "= 1,200"), "thousands or decimals");
    assert_refused(edited("weakest_percent", "weakest"), "did you mean weakest_percent?");
    assert_refused(edited("[picture]\n", "[picture] "), "line 43: expected [section]");
    assert_refused(text_of("quality = low\n%s", first_version), "above the first [section]");
    assert_refused(edited("= right", "= clockwise"), "unknown, left, right");
    assert_refused(edited("centre = 500", "centre = 1500"), "between left and right");
    assert_refused(edited("pressed = 1000", "pressed = 0"), "must differ");
    assert_refused(edited("box BUTTON_300", "crate BUTTON_300"), "no [device crate]");
    assert_refused(edited("ABS_RZ", "ABS_RX"), "has no ABS_RX");
    assert_refused(edited("BUTTON_300", "BUTTON_9000"), "axis or button");
    assert_refused(edited("[horn]", "[hron]"), "means nothing in [hron]");
    assert_refused(edited("count = 3", "count = 3\ncount = 1"), "given twice");
    assert_refused(edited("count = 3", "count 3"), "expected [section]");
    assert_refused(edited("1234:00ab", "1234"), "like 046d:c24f");
    assert_refused(edited("Wheel #1", text_of("%0300d", 0)), "line 4: the line is too long");
    assert_refused(text_of("%s;%070000d", first_version, 0), "under 64 KiB");
}

static profile profile_of(const char *lines)
{
    profile loaded;
    profile again;
    error err;
    const char *path = scratch_file("person.ini", text_of("[profile]\nversion = 1\n%s", lines));
    assert_that(profile_load(&loaded, path, &err) && profile_save(&loaded, path, &err) &&
                    profile_load(&again, path, &err),
                "%s", err.message);
    return again;
}

static rig_setup adapted_by(const profile *person)
{
    rig_setup setup = load(first_version);
    error err;
    assert_that(profile_apply(person, &setup, &err), "%s", err.message);
    return setup;
}

TEST(a_left_foot_throttle_takes_the_clutch_pedal_and_leaves_the_right_one_dead)
{
    profile person = profile_of("[throttle]\nuse = clutch\n");
    rig_setup setup = adapted_by(&person);
    control_shares shares = read_axes(&setup, 500, 100, 0, 0);
    assert_near(shares.of[CONTROL_THROTTLE], 0.5, 1e-9);
    assert_near(shares.of[CONTROL_CLUTCH], 0, 0);
}

TEST(a_profile_curves_shortens_switches_off_and_limits_the_force)
{
    profile person = profile_of("force_limit_percent = 0\n[throttle]\ncurve = 2\ntravel_percent = 50\n"
                                "[brake]\nenabled = False\n[steering]\ntravel_percent = 25\n");
    rig_setup setup = adapted_by(&person);
    control_shares shares = read_axes(&setup, 550, 200, 150, 1000);
    profile_shape(&person, &shares);
    assert_near(shares.of[CONTROL_THROTTLE], 0.25, 1e-9);
    assert_near(shares.of[CONTROL_BRAKE], 0, 0);
    assert_near(shares.of[CONTROL_STEERING], -0.4, 1e-9);
    assert_near(setup.force.limits.cap, 0, 0);
}

TEST(a_push_pull_hand_lever_joins_the_rig_and_works_both_pedals)
{
    profile person = profile_of("[device lever]\nusb_id = 1234:0009\n"
                                "[throttle]\ninput = lever ABS_X\nreleased = 100\npressed = 0\n"
                                "[brake]\ninput = lever ABS_X\nreleased = 100\npressed = 200\n");
    rig_setup setup = adapted_by(&person);
    device_state lever = {.axes = {[ABS_X] = {200, .is_heard = true}}};
    const device_state *states[WIRING_MOST_DEVICES] = {NULL, NULL, &lever};
    assert_int_equal(setup.wiring.device_count, 3);
    assert_near(wiring_read(&setup.wiring, states).of[CONTROL_BRAKE], 1, 0);
    assert_near(wiring_read(&setup.wiring, states).of[CONTROL_THROTTLE], 0, 0);
    assert_int_equal(setup.force.sign, FORCE_SIGN_RIGHT);
}

TEST(the_wheel_gets_no_force_when_something_else_steers)
{
    profile stick = profile_of("[device stick]\nusb_id = 1234:0009\n[steering]\ninput = stick ABS_X\n"
                               "left = 0\ncentre = 5\nright = 10\nrotation_degrees = 60\n");
    profile pedals = profile_of("[steer_left]\nuse = clutch\n[steer_right]\nuse = throttle\n");
    assert_int_equal(adapted_by(&stick).force.sign, FORCE_SIGN_UNKNOWN);
    assert_int_equal(adapted_by(&pedals).force.sign, FORCE_SIGN_UNKNOWN);
}

TEST(a_profile_that_needs_what_the_rig_lacks_says_so)
{
    profile person = profile_of("[brake]\nuse = handbrake\n");
    rig_setup setup = load(first_version);
    error err;
    assert_false(profile_apply(&person, &setup, &err));
    assert_non_null(strstr(err.message, "handbrake"));
}

static device_identity board(const char *serial, const char *socket)
{
    device_identity identity = {.name = "Board", .usb_id = "2341:8036", .axes = 1};
    identity_copy_text(identity.serial, serial);
    identity_copy_text(identity.socket, socket);
    return identity;
}

static void assert_matches(device_identity first, device_identity second, const device_identity *found, size_t count,
                           int expected_first, int expected_second)
{
    int matches[2];
    identity_match((device_identity[]){first, second}, 2, found, count, matches);
    assert_int_equal(matches[0], expected_first);
    assert_int_equal(matches[1], expected_second);
}

TEST(twins_are_told_apart_by_serial_then_socket_and_never_by_a_guess)
{
    typedef device_identity pair[2];
    assert_matches(board("a", "1"), board("b", "2"), (pair){board("b", "1"), board("a", "2")}, 2, 1, 0);
    assert_matches(board("x", "1"), board("x", "2"), (pair){board("x", "2"), board("x", "1")}, 2, 1, 0);
    assert_matches(board("", "1"), board("", "2"), (pair){board("", "2"), board("", "7")}, 2, 1, 0);
    assert_matches(board("", "1"), board("", "2"), (pair){board("", "2")}, 1, IDENTITY_ABSENT, 0);
    assert_matches(board("", "1"), board("", "2"), (pair){board("", "6"), board("", "7")}, 2, IDENTITY_AMBIGUOUS,
                   IDENTITY_AMBIGUOUS);
}

TEST(a_devices_own_name_cannot_break_the_file_or_the_terminal)
{
    rig_setup setup = load(first_version);
    g_autofree char *long_name = g_strnfill(DEVICE_TEXT_SIZE - 2, 'x');
    const char *names[] = {" A ; b\n[force]\033[2J \xff", "\"A\" # b", "'A'", "C# wheel", "\u00c5\u00a0\u00c5",
                           text_of("%s\u00e9", long_name)};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        identity_copy_text(setup.wiring.devices[0].name, names[i]);
        assert_true(g_utf8_validate(setup.wiring.devices[0].name, -1, NULL));
        assert_null(strchr(setup.wiring.devices[0].name, '\033'));
        assert_string_equal(load(saved_text(&setup)).wiring.devices[0].name, setup.wiring.devices[0].name);
    }
}

static device_facts plugged_in(const char *usb_id)
{
    device_facts facts = {.identity = {.name = "Wheel", .axes = UINT8_MAX},
                          .path = "/dev/input/event9",
                          .has_force = true,
                          .is_permitted = true};
    g_strlcpy(facts.identity.usb_id, usb_id, USB_ID_TEXT_SIZE);
    return facts;
}

static void assert_remedy(const wheel_table *wheels, device_facts facts, const char *phrase)
{
    g_autofree char *remedy = wheel_remedy(wheels, &facts);
    assert_that(remedy != NULL && strstr(remedy, phrase) != NULL, "\"%s\" lacks \"%s\"", remedy ? remedy : "", phrase);
}

TEST(each_trouble_has_its_remedy)
{
    error err;
    wheel_table *wheels = wheel_table_load(&err);
    device_facts facts = plugged_in("044f:b66e");
    assert_null(wheel_remedy(wheels, &facts));
    facts.has_force = false;
    assert_remedy(wheels, facts, "hid-tmff2");
    facts.is_permitted = false;
    assert_remedy(wheels, facts, "70-causeway.rules");
    assert_remedy(wheels, plugged_in("046d:c260"), "PS3");
    wheel_table_free(wheels);
}

static void assert_axis_as_listed(const table *listed, size_t row, const rig_setup *setup, rig_control control)
{
    const char *text = table_text(listed, row, table_column(listed, control_name(control)));
    const binding *bound = &setup->wiring.bindings[control];
    char name[INPUT_CODE_TEXT_SIZE];
    assert_true(g_str_has_prefix(text, text_of("%s ", input_code_name(bound->code, name))));
    assert_int_equal(bound->full < bound->rest, strstr(text, "rises") == NULL);
}

TEST(exactly_the_wheels_with_published_axes_are_known)
{
    error err;
    table *listed = table_read(reference_path_or_skip("rig/wheels.tsv"), (const char *[]){"usb_id", NULL}, &err);
    wheel_table *wheels = wheel_table_load(&err);
    device_state ranges = {0};
    for (size_t axis = 0; axis < ABS_CNT; axis++)
        ranges.axes[axis].maximum = UINT8_MAX;
    for (size_t row = 0; row < table_row_count(listed); row++) {
        device_facts facts = plugged_in(table_text(listed, row, table_column(listed, "usb_id")));
        bool is_published = strchr(table_text(listed, row, table_column(listed, "throttle")), '?') == NULL;
        assert_int_equal(wheel_is_known(wheels, &facts), is_published);
        if (!is_published)
            continue;
        rig_setup setup = wheel_known_setup(wheels, &facts, &ranges);
        for (rig_control control = CONTROL_STEERING; control <= CONTROL_CLUTCH; control++)
            if (control != CONTROL_CLUTCH || strcmp(facts.identity.usb_id, "046d:c29a") != 0)
                assert_axis_as_listed(listed, row, &setup, control);
        bool has_published_force = table_text(listed, row, table_column(listed, "force_feedback"))[0] != '?';
        assert_int_equal(setup.force.sign, has_published_force ? FORCE_SIGN_LEFT : FORCE_SIGN_UNKNOWN);
    }
    wheel_table_free(wheels);
    table_free(listed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_of_the_first_version_reads_to_its_values),
        cmocka_unit_test(unheard_and_unplugged_axes_are_at_rest_and_so_is_a_brake_just_above_zero),
        cmocka_unit_test(a_file_as_people_save_it_reads_the_same_and_survives_saving),
        cmocka_unit_test(each_fault_is_named_with_its_line),
        cmocka_unit_test(a_left_foot_throttle_takes_the_clutch_pedal_and_leaves_the_right_one_dead),
        cmocka_unit_test(a_profile_curves_shortens_switches_off_and_limits_the_force),
        cmocka_unit_test(a_push_pull_hand_lever_joins_the_rig_and_works_both_pedals),
        cmocka_unit_test(the_wheel_gets_no_force_when_something_else_steers),
        cmocka_unit_test(a_profile_that_needs_what_the_rig_lacks_says_so),
        cmocka_unit_test(twins_are_told_apart_by_serial_then_socket_and_never_by_a_guess),
        cmocka_unit_test(a_devices_own_name_cannot_break_the_file_or_the_terminal),
        cmocka_unit_test(each_trouble_has_its_remedy),
        cmocka_unit_test(exactly_the_wheels_with_published_axes_are_known),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
