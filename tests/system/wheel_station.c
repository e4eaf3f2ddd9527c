/* The unmodified station and calibration tool with kernel devices: known wheels, the real Logitech driver, unplugging,
 * hangs and deaths, and the remedies. */

#include "support/places.h"
#include "support/wheels/gadget.h"
#include "support/wheels/vm.h"

#include <glib.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PROMISED_S 0.15

static virtual_wheel *plug_cornering_g29(double wheel_deg)
{
    virtual_wheel *wheel = virtual_wheel_plug(&MODEL_G29);
    virtual_wheel_hold(wheel, wheel_deg);
    virtual_wheel_press(wheel, FLOORED, 0, 0);
    return wheel;
}

/* The strongest for a while, since a stall of the emulator starts the fade again. */
static double strongest_pull(virtual_wheel *wheel)
{
    double strongest = 0;
    for (int i = 0; i < 20; i++, clock_sleep(VM_POLL_S)) {
        double pull = virtual_wheel_feel(wheel).pull;
        strongest = fabs(pull) > fabs(strongest) ? pull : strongest;
    }
    return strongest;
}

TEST(a_g29_drives_uncalibrated_and_its_force_opposes_the_steering_and_grows_with_cornering)
{
    virtual_wheel *wheel = virtual_wheel_plug(&MODEL_G29);
    vm_station station = vm_station_start(NULL);
    AWAIT(!isnan(vm_station_reading(&station, "t")));
    assert_near(vm_station_reading(&station, "throttle"), 0, 0); /* its axes still read 0 */
    assert_near(vm_station_reading(&station, "steer"), 0, 0);

    virtual_wheel_press(wheel, FLOORED, 0, 0);
    AWAIT(vm_station_reading(&station, "speed") > 9);
    virtual_wheel_press(wheel, 0.25, 0, 0);
    virtual_wheel_hold(wheel, 10);
    AWAIT(vm_station_reading(&station, "steer") > 9.9 && virtual_wheel_feel(wheel).pull < 0);
    double gentle_pull = strongest_pull(wheel);
    double gentle_yaw_rate = vm_station_reading(&station, "yaw_rate");
    virtual_wheel_hold(wheel, 50);
    AWAIT(vm_station_reading(&station, "yaw_rate") > 3 * gentle_yaw_rate &&
          virtual_wheel_feel(wheel).pull < 2 * gentle_pull);
    print_message("The pull was %.3f at 10 degrees left, and %.3f at 50.\n", gentle_pull, strongest_pull(wheel));
    assert_between(gentle_pull, -0.7, -0.005);
    virtual_wheel_hold(wheel, -50);
    AWAIT(vm_station_reading(&station, "yaw_rate") < 0 && virtual_wheel_feel(wheel).pull > -2 * gentle_pull);

    virtual_wheel_press(wheel, 0, FLOORED, 0);
    AWAIT(fabs(vm_station_reading(&station, "speed")) < 0.05);
    assert_non_null(strstr(vm_station_stop(&station), "Using Logitech G29"));
}

TEST(unplugging_stops_the_car_and_replugging_goes_on)
{
    virtual_wheel *wheel = plug_cornering_g29(40);
    vm_station station = vm_station_start(NULL);
    AWAIT(vm_station_reading(&station, "speed") > 3);
    virtual_wheel_unplug(wheel);
    AWAIT(fabs(vm_station_reading(&station, "speed")) < 0.05);
    assert_near(vm_station_reading(&station, "throttle"), 0, 0);
    assert_near(vm_station_reading(&station, "force"), 0, 0);

    virtual_wheel_plug(&MODEL_BARE_PEDALS); /* takes the wheel's event number */
    wheel = plug_cornering_g29(-40);
    AWAIT(vm_station_reading(&station, "speed") > 3 && virtual_wheel_feel(wheel).pull > 0.01);
    assert_non_null(strstr(vm_station_stop(&station), "was unplugged"));
}

static void assert_force_ends_with(virtual_wheel *wheel, const vm_station *station, int signal_number)
{
    AWAIT(fabs(virtual_wheel_feel(wheel).pull) > 0.01);
    kill(station->process.id, signal_number);
    double sent_s = clock_now_s();
    waitid(P_PID, (id_t)station->process.id, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT);
    clock_sleep(0.3);
    double lasted_s = virtual_wheel_feel(wheel).ends_s - sent_s;
    print_message("The force ended %.0f ms after %s.\n", lasted_s * 1000, sigabbrev_np(signal_number));
    assert_between(lasted_s, -INFINITY, PROMISED_S);
}

TEST(the_force_is_gone_within_150_ms_of_a_hang_a_kill_or_a_crash)
{
    virtual_wheel *wheel = plug_cornering_g29(60);
    vm_station station = vm_station_start(NULL);
    assert_force_ends_with(wheel, &station, SIGSTOP);
    kill(station.process.id, SIGCONT);
    assert_force_ends_with(wheel, &station, SIGKILL);
    process_wait(&station.process, VM_PATIENCE_S);

    station = vm_station_start(NULL);
    assert_force_ends_with(wheel, &station, SIGSEGV);
    process_wait(&station.process, VM_PATIENCE_S);
}

static int force_while(int file, g29_orders *orders, double wheel_deg)
{
    g29_report(file, wheel_deg, FLOORED, 0);
    g29_take_orders(file, orders);
    return orders->force;
}

static g29_orders newest_orders(int file, g29_orders *orders)
{
    g29_take_orders(file, orders);
    return *orders;
}

TEST(the_kernels_own_logitech_driver_carries_the_controls_and_the_force)
{
    int file = gadget_plug(GADGET_G29);
    g29_orders orders = {0};
    const char *range_path = text_of("%s/device/device/range", gadget_event_folder());
    AWAIT(newest_orders(file, &orders).range_deg == 900 && access(range_path, W_OK) == 0);
    assert_runs(COMMAND("sh", "-c", "echo 270 > $0", range_path)); /* as a racing game leaves it */
    AWAIT(newest_orders(file, &orders).range_deg == 270);

    vm_station station = vm_station_start(NULL);
    AWAIT(force_while(file, &orders, 60) < -5 && vm_station_reading(&station, "speed") > 2);
    assert_near(vm_station_reading(&station, "steer"), 60, 0.1);
    assert_int_equal(orders.range_deg, 900);
    assert_false(orders.is_centring);
    AWAIT(force_while(file, &orders, -60) > 5);

    kill(station.process.id, SIGSTOP);
    AWAIT(force_while(file, &orders, -60) == 0);
    kill(station.process.id, SIGCONT);
    AWAIT(force_while(file, &orders, -60) > 5);
    kill(station.process.id, SIGINT);
    AWAIT(newest_orders(file, &orders).range_deg == 270);
    assert_int_equal(process_wait(&station.process, VM_PATIENCE_S).status, 0);
    assert_true(orders.is_centring);
    assert_int_equal(orders.force, 0);
    close(file);
}

static json_t *listed_device(const json_t *listing, const char *usb_id)
{
    json_t *devices = json_object_get(listing, "devices");
    for (size_t i = 0; i < json_array_size(devices); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(devices, i), "usb_id")), usb_id) == 0)
            return json_array_get(devices, i);
    test_fail(__FILE__, __LINE__, "%s is not listed", usb_id);
}

static void assert_remedy(const json_t *listing, const char *usb_id, const char *phrase)
{
    const char *remedy = json_string_value(json_object_get(listed_device(listing, usb_id), "remedy"));
    assert_that(remedy != NULL && strstr(remedy, phrase) != NULL, "the remedy for %s lacks \"%s\"", usb_id, phrase);
}

TEST(the_list_names_each_device_and_the_remedy_for_each_trouble)
{
    wheel_model driverless = MODEL_G29;
    driverless.product = 0xc266;
    driverless.force_sign = 0;
    virtual_wheel *g29 = virtual_wheel_plug(&MODEL_G29);
    virtual_wheel_plug(&driverless);
    virtual_wheel_plug(&MODEL_BARE_PEDALS);
    close(gadget_plug(GADGET_XBOX_MODE_G920));

    json_t *listing = json_loads(assert_runs(COMMAND("causeway-calib", "list", "--json")).out, 0, NULL);
    json_t *listed = listed_device(listing, "046d:c24f");
    assert_int_equal(json_array_size(json_object_get(listing, "devices")), 4);
    assert_string_equal(json_string_value(json_object_get(listed, "path")), virtual_wheel_path(g29));
    assert_int_equal(json_array_size(json_object_get(listed, "axes")), 4);
    assert_true(json_is_true(json_object_get(listed, "known")) &&
                json_is_true(json_object_get(listed, "force_feedback")));
    assert_true(json_is_false(json_object_get(listed_device(listing, "1234:0003"), "known")));
    assert_remedy(listing, "046d:c266", "new-lg4ff");
    assert_remedy(listing, "046d:c261", "usb-modeswitch");
    json_decref(listing);

    /* Root with no powers over files is as any other user to a device that is not its own. */
    assert_int_equal(chown(virtual_wheel_path(g29), 1, 1), 0);
    outcome barred =
        assert_runs(COMMAND("setpriv", "--bounding-set=-dac_override", program_path("causeway-calib"), "list"));
    assert_non_null(strstr(barred.out, "70-causeway.rules"));
}

static bool udev_opens_to_the_user(gadget_kind kind)
{
    close(gadget_plug(kind));
    const char *verdict = assert_runs(COMMAND("udevadm", "test", gadget_event_folder())).out;
    if (kind == GADGET_G29)
        assert_non_null(strstr(verdict, "/bin/chmod a+w /sys/devices/"));
    gadget_unplug();
    return g_regex_match_simple("^CURRENT_TAGS=.*:uaccess:", verdict, G_REGEX_MULTILINE, 0);
}

TEST(the_udev_rule_opens_buttonless_pedals_and_no_keyboard)
{
    assert_false(udev_opens_to_the_user(GADGET_BARE_PEDALS));
    assert_runs(COMMAND("install", "-D", "-t", "/run/udev/rules.d", source_path("assets/rig/70-causeway.rules")));
    assert_true(udev_opens_to_the_user(GADGET_BARE_PEDALS));
    assert_true(udev_opens_to_the_user(GADGET_G29));
    assert_false(udev_opens_to_the_user(GADGET_KEYBOARD));
}

TEST(the_test_command_shows_the_axes_and_plays_an_effect)
{
    virtual_wheel *wheel = plug_cornering_g29(0);
    process test = vm_start(COMMAND("causeway-calib", "test", "--effect", "left", "--duration", "600"));
    AWAIT(virtual_wheel_feel(wheel).pull > 0.02);
    outcome ended = process_stop(&test, SIGINT);
    assert_int_equal(ended.status, 0);
    assert_non_null(strstr(ended.out, "32768  (0..65535)"));
    assert_near(virtual_wheel_feel(wheel).pull, 0, 0);
}

static int clear_away(void **state)
{
    vm_clear_away(state);
    gadget_unplug();
    return 0;
}

int main(int argc, char **argv)
{
    vm_enter(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_g29_drives_uncalibrated_and_its_force_opposes_the_steering_and_grows_with_cornering,
                                  clear_away),
        cmocka_unit_test_teardown(unplugging_stops_the_car_and_replugging_goes_on, clear_away),
        cmocka_unit_test_teardown(the_force_is_gone_within_150_ms_of_a_hang_a_kill_or_a_crash, clear_away),
        cmocka_unit_test_teardown(the_kernels_own_logitech_driver_carries_the_controls_and_the_force, clear_away),
        cmocka_unit_test_teardown(the_list_names_each_device_and_the_remedy_for_each_trouble, clear_away),
        cmocka_unit_test_teardown(the_udev_rule_opens_buttonless_pedals_and_no_keyboard, clear_away),
        cmocka_unit_test_teardown(the_test_command_shows_the_axes_and_plays_an_effect, clear_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
