/* Two unmodified stations with a kernel wheel each, on one hub: a tow and a crash reach both motors. */

#include "support/hubs.h"
#include "support/places.h"
#include "support/wheels/vm.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <signal.h>

#define GLANCE_S 0.002
#define JOLT 0.1
#define TAUT_X_M 8.4 /* of the front car */
#define FREE_X_M 11.0
#define FELT 0.02 /* of the motor's full force; a wheel at rest reads 0 */

static const char *rig_file(const char *usb_id, const char *throttle, const char *brake)
{
    return scratch_file(text_of("%s.ini", usb_id),
                        text_of("[rig]\nversion = 1\n[device wheel]\nusb_id = %s\n"
                                "[steering]\ninput = wheel ABS_X\nleft = 0\ncentre = 32768\nright = 65535\n"
                                "rotation_degrees = 900\n"
                                "[throttle]\ninput = wheel %s\nreleased = 255\npressed = 0\n"
                                "[brake]\ninput = wheel %s\nreleased = 255\npressed = 0\n"
                                "[hitch]\ninput = wheel BTN_TRIGGER\n"
                                "[force]\npositive_turns = left\nstrength_percent = 70\n",
                                usb_id, throttle, brake));
}

typedef struct two_rigs {
    running_hub hub;
    virtual_wheel *wheels[2];
    vm_station stations[2];
} two_rigs;

/* Both stand with their brakes on and their wheels held straight. */
static two_rigs start_two(const char *first_start, const char *second_start)
{
    two_rigs self = {.hub = hub_start(COMMAND("--city", vm_city())),
                     .wheels = {virtual_wheel_plug(&MODEL_G29), virtual_wheel_plug(&MODEL_G920)}};
    for (int side = 0; side < 2; side++) {
        virtual_wheel_hold(self.wheels[side], 0);
        virtual_wheel_press(self.wheels[side], 0, FLOORED, 0);
    }
    vm_stations_join(self.stations, 2, self.hub.address,
                     COMMAND(rig_file("046d:c24f", "ABS_Z", "ABS_RZ"), rig_file("046d:c262", "ABS_Y", "ABS_Z")),
                     COMMAND(first_start, second_start));
    for (int side = 0; side < 2; side++) {
        double first_t = 0;
        AWAIT(!isnan(first_t = vm_station_reading(&self.stations[side], "t")));
        AWAIT(vm_station_reading(&self.stations[side], "t") > first_t + 2); /* the force has faded in */
        assert_near(virtual_wheel_feel(self.wheels[side]).pull, 0, FELT);
    }
    return self;
}

/* The eyes are right of centre, so the rope turns the front car's nose to the right, and the back car's to the left. */
static void assert_tow_is_felt(const two_rigs *rigs)
{
    virtual_wheel_set_button(rigs->wheels[1], BTN_TRIGGER, true);
    double pressed_t = vm_station_reading(&rigs->stations[1], "t");
    AWAIT(vm_station_reading(&rigs->stations[1], "t") > pressed_t + 2);
    virtual_wheel_press(rigs->wheels[0], 0.5, 0, 0);
    double pulls[2] = {0, 0};
    AWAIT(((pulls[0] = virtual_wheel_feel(rigs->wheels[0]).pull) < -FELT &&
           (pulls[1] = virtual_wheel_feel(rigs->wheels[1]).pull) > FELT) ||
          vm_station_reading(&rigs->stations[0], "x") > FREE_X_M);
    print_message("The tow pulled by %.3f and %.3f.\n", pulls[0], pulls[1]);
    AWAIT(vm_station_reading(&rigs->stations[0], "x") > TAUT_X_M);
    assert_between(vm_station_reading(&rigs->stations[0], "x"), TAUT_X_M, FREE_X_M);
}

/* The blow lands on the right of the front car's tail, which swings to the right and drags the other's nose with it. */
static void assert_crash_is_felt(const two_rigs *rigs)
{
    virtual_wheel_press(rigs->wheels[0], 0, FLOORED, 0);
    virtual_wheel_press(rigs->wheels[1], 0.1, 0, 0);
    AWAIT(fabs(virtual_wheel_feel(rigs->wheels[0]).pull) < FELT &&
          fabs(virtual_wheel_feel(rigs->wheels[1]).pull) < FELT);
    virtual_wheel_press(rigs->wheels[1], 0.7, 0, 0);
    double jolts[2] = {0, 0};
    for (double until_s = clock_now_s() + VM_PATIENCE_S; (jolts[0] == 0 || jolts[1] == 0) && clock_now_s() < until_s;
         clock_sleep(GLANCE_S))
        for (int side = 0; side < 2; side++) {
            double pull = virtual_wheel_feel(rigs->wheels[side]).pull;
            jolts[side] = jolts[side] == 0 && fabs(pull) > JOLT ? pull : jolts[side];
        }
    print_message("The jolts began with %.3f and %.3f.\n", jolts[0], jolts[1]);
    assert_true(jolts[0] > 0 && jolts[1] < 0);
}

TEST(a_tow_hitched_from_the_wheel_and_then_a_crash_turn_both_wheels_the_way_they_turn_the_cars)
{
    two_rigs rigs = start_two("8,0.9,0", "0,0,0");
    assert_tow_is_felt(&rigs);
    assert_crash_is_felt(&rigs);
    vm_station_stop(&rigs.stations[0]);
    vm_station_stop(&rigs.stations[1]);
    process_stop(&rigs.hub.process, SIGTERM);
}

int main(int argc, char **argv)
{
    vm_enter(argc, argv);
    const struct CMUnitTest tests[] = {
        VM_TEST(a_tow_hitched_from_the_wheel_and_then_a_crash_turn_both_wheels_the_way_they_turn_the_cars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
