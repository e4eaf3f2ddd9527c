/* The rig on kernel devices, with this program as its control thread, so that it can ask for any torque and hang at
 * any moment. */

#include "base/geometry.h"
#include "rig/rig.h"
#include "support/places.h"
#include "support/wheels/vm.h"

#include <SDL.h>
#include <fcntl.h>
#include <linux/input.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define PROMISED_S 0.15
#define TICK_S 0.001
#define G29_CAP 0.7

typedef struct seat {
    rig *rig;
    rig_reading reading;
    double torque_nm, spring_nm_deg;
    bool shows_frames;
} seat;

static int take_seat(void **state)
{
    *state = calloc(1, sizeof(seat));
    return 0;
}

static int leave_seat(void **state)
{
    seat *self = *state;
    rig_close(self->rig);
    free(self);
    return vm_clear_away(state);
}

static void open_rig(seat *self, const char *rig_text, const char *profile_text)
{
    error err;
    rig_options options = {.rig_path = rig_text ? scratch_file("rig.ini", rig_text) : NULL,
                           .profile = profile_text ? scratch_file("person.ini", profile_text) : NULL};
    self->rig = rig_open(&options, &err);
    assert_that(self->rig != NULL, "%s", err.message);
}

static void tick(seat *self)
{
    double now_s = clock_now_s();
    self->reading = rig_read(self->rig, 20, now_s);
    rig_request_force(self->rig, self->torque_nm - self->spring_nm_deg * self->reading.controls.steer_deg, now_s);
    if (self->shows_frames)
        rig_attend(self->rig, now_s);
    clock_sleep(TICK_S);
}

#define DRIVE_UNTIL(self, condition)                                                                                   \
    for (double until_s = clock_now_s() + VM_PATIENCE_S; tick(self), !(condition);)                                    \
    assert_that(clock_now_s() < until_s, "drove in vain for %s", #condition)

static void drive_for(seat *self, double duration_s)
{
    for (double until_s = clock_now_s() + duration_s; clock_now_s() < until_s;)
        tick(self);
}

static virtual_wheel *sit_at_pulling_g29(seat *self)
{
    virtual_wheel *wheel = virtual_wheel_plug(&MODEL_G29);
    open_rig(self, NULL, NULL);
    self->torque_nm = 4;
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03);
    return wheel;
}

static void assert_force_ends_within(seat *self, virtual_wheel *wheel, double limit_s)
{
    double began_s = clock_now_s();
    drive_for(self, limit_s + 0.3);
    assert_between(virtual_wheel_feel(wheel).ends_s - began_s, -INFINITY, limit_s);
}

static bool has_noticed(seat *self, const char *phrase)
{
    for (rig_notice notice; rig_next_notice(self->rig, &notice);)
        if (strstr(notice.text, phrase) != NULL)
            return true;
    return false;
}

static void tap(seat *self, SDL_Scancode key)
{
    rig_take_event(self->rig, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.scancode = key}});
    rig_take_event(self->rig, &(SDL_Event){.key = {.type = SDL_KEYUP, .keysym.scancode = key}});
}

TEST(the_force_fades_in_and_no_torque_breaks_its_cap_or_its_rates)
{
    seat *self = *state;
    virtual_wheel *wheel = virtual_wheel_plug(&MODEL_G29);
    open_rig(self, NULL, NULL);
    self->torque_nm = 1e9;
    double began_s = clock_now_s();
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > G29_CAP / 2);
    assert_between(clock_now_s() - began_s, 0.7, INFINITY);
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > G29_CAP - 0.001);

    const double torques_nm[] = {-INFINITY, NAN, 1e300, -1e300};
    for (size_t i = 0; i < 4; i++) {
        double from = virtual_wheel_feel(wheel).pull;
        double to = isnan(torques_nm[i]) ? 0 : copysign(G29_CAP, torques_nm[i]);
        double asked_s = clock_now_s();
        self->torque_nm = torques_nm[i];
        DRIVE_UNTIL(self, fabs(virtual_wheel_feel(wheel).pull - to) < 0.001);
        assert_between(clock_now_s() - asked_s, 0.03 * fabs(to - from) / G29_CAP, INFINITY);
    }
    felt_force felt = virtual_wheel_feel(wheel);
    assert_near(felt.strongest, G29_CAP, 0.001);
    assert_between(felt.uploads / (clock_now_s() - began_s), 1, 251);
    assert_between(felt.longest_ms, 1, 100);
}

TEST(the_force_is_gone_within_150_ms_of_a_pause_or_a_hung_control_thread)
{
    seat *self = *state;
    virtual_wheel *wheel = sit_at_pulling_g29(self);
    rig_set_paused(self->rig, true);
    assert_force_ends_within(self, wheel, PROMISED_S);
    rig_set_paused(self->rig, false);
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03);

    double hung_s = clock_now_s();
    clock_sleep(0.4);
    assert_between(virtual_wheel_feel(wheel).ends_s - hung_s, -INFINITY, PROMISED_S);
}

TEST(the_force_goes_when_the_picture_freezes)
{
    seat *self = *state;
    self->shows_frames = true;
    virtual_wheel *wheel = sit_at_pulling_g29(self);
    self->shows_frames = false;
    assert_force_ends_within(self, wheel, 0.5 + PROMISED_S);
}

TEST(one_key_cuts_the_force_and_stops_the_car)
{
    seat *self = *state;
    virtual_wheel *wheel = sit_at_pulling_g29(self);
    virtual_wheel_press(wheel, FLOORED, 0, 0);
    tap(self, SDL_SCANCODE_SPACE);
    assert_force_ends_within(self, wheel, PROMISED_S);
    assert_near(self->reading.controls.throttle, 0, 0);
    DRIVE_UNTIL(self, self->reading.controls.brake > 0.6);
    tap(self, SDL_SCANCODE_RETURN);
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03 && self->reading.controls.throttle == 1);
}

TEST(a_runaway_cuts_the_force)
{
    seat *self = *state;
    wheel_model miswired = MODEL_G29;
    miswired.force_sign = -1;
    virtual_wheel *wheel = virtual_wheel_plug(&miswired);
    virtual_wheel_hold(wheel, 40);
    open_rig(self, NULL, NULL);
    self->spring_nm_deg = 0.06;
    virtual_wheel_let_go(wheel);
    DRIVE_UNTIL(self, self->reading.status == RIG_FORCE_CUT);
    assert_force_ends_within(self, wheel, PROMISED_S);
    assert_true(has_noticed(self, "ran away"));
}

TEST(an_oscillation_cuts_the_force_until_the_driver_resumes)
{
    seat *self = *state;
    virtual_wheel *wheel = sit_at_pulling_g29(self);
    DRIVE_UNTIL(self, (virtual_wheel_hold(wheel, 30 * sin(2 * M_PI * 5 * clock_now_s())),
                       self->reading.status == RIG_FORCE_CUT));
    assert_force_ends_within(self, wheel, PROMISED_S);
    assert_true(has_noticed(self, "oscillating"));
    tap(self, SDL_SCANCODE_RETURN);
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03);
}

static const char twins[] = "[rig]\nversion = 1\n"
                            "[device wheel]\nusb_id = 046d:c24f\nsocket = second\n"
                            "[device pedals]\nusb_id = 1234:0003\n"
                            "[steering]\ninput = wheel ABS_X\nleft = 0\ncentre = 32768\nright = 65535\n"
                            "rotation_degrees = 900\n"
                            "[throttle]\ninput = pedals ABS_X\nreleased = 90\npressed = 4000\n"
                            "[force]\npositive_turns = left\nstrength_percent = 50\n";

TEST(of_two_alike_wheels_the_right_one_pulls_until_its_pedals_are_unplugged)
{
    seat *self = *state;
    wheel_model model = MODEL_G29;
    model.socket = "first";
    virtual_wheel *other = virtual_wheel_plug(&model);
    model.socket = "second";
    virtual_wheel *wheel = virtual_wheel_plug(&model);
    virtual_wheel *pedals = virtual_wheel_plug(&MODEL_BARE_PEDALS);
    open_rig(self, twins, NULL);
    virtual_wheel_press(pedals, FLOORED, 0, 0);
    self->torque_nm = 4;
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03 && self->reading.controls.throttle == 1);
    assert_int_equal(virtual_wheel_feel(other).uploads, 0);

    virtual_wheel_unplug(pedals);
    assert_force_ends_within(self, wheel, PROMISED_S);
    assert_near(self->reading.controls.throttle, 0, 0);
    assert_int_equal(self->reading.status, RIG_UNPLUGGED);
    virtual_wheel_plug(&MODEL_BARE_PEDALS);
    DRIVE_UNTIL(self, virtual_wheel_feel(wheel).pull > 0.03);
}

TEST(a_wheel_of_unsettled_sign_steers_and_gets_no_force)
{
    seat *self = *state;
    wheel_model pro = MODEL_WITHOUT_Y;
    pro.vendor = 0x046d;
    pro.product = 0xc272;
    pro.axes[3] = (mock_axis){ROLE_CLUTCH, ABS_RZ, 0, 65535, 0, 65535};
    open_rig(self, NULL, NULL);
    virtual_wheel *wheel = virtual_wheel_plug(&pro);
    virtual_wheel_hold(wheel, 200);
    self->torque_nm = 4;
    DRIVE_UNTIL(self, fabs(self->reading.controls.steer_deg - 200) < 0.1);
    drive_for(self, 0.3);
    assert_int_equal(virtual_wheel_feel(wheel).uploads, 0);
    assert_true(has_noticed(self, "no force until it is calibrated"));
}

TEST(an_unknown_wheel_leads_to_the_wizard)
{
    seat *self = *state;
    virtual_wheel_plug(&MODEL_COMBINED);
    open_rig(self, NULL, NULL);
    assert_true(has_noticed(self, "Run causeway-calib"));
    assert_true(rig_needs_wizard(self->rig));
    virtual_wheel_plug(&MODEL_G29);
    DRIVE_UNTIL(self, !rig_needs_wizard(self->rig));
}

TEST(a_profile_moves_the_throttle_and_takes_the_force_down_to_nothing)
{
    seat *self = *state;
    virtual_wheel *wheel = virtual_wheel_plug(&MODEL_G29);
    open_rig(self, NULL, "[profile]\nversion = 1\nforce_limit_percent = 0\n[throttle]\nuse = clutch\n");
    self->torque_nm = 6;
    virtual_wheel_press(wheel, FLOORED, 0, 0.5);
    drive_for(self, 0.3);
    assert_near(self->reading.controls.throttle, 0.5, 0.02);
    assert_near(virtual_wheel_feel(wheel).strongest, 0, 0);
    assert_int_equal(virtual_wheel_feel(wheel).centring, 0);
}

static struct input_absinfo steering_info(const virtual_wheel *wheel)
{
    struct input_absinfo info = {0};
    int file = open(virtual_wheel_path(wheel), O_RDONLY | O_CLOEXEC);
    ioctl(file, EVIOCGABS(ABS_X), &info);
    close(file);
    return info;
}

TEST(small_movements_and_floods_are_read_and_the_wheel_is_left_as_it_was_found)
{
    seat *self = *state;
    virtual_wheel *wheel = sit_at_pulling_g29(self);
    virtual_wheel_hold(wheel, 0);
    virtual_wheel_hold(wheel, 0.3); /* well inside the kernel's fuzz */
    tick(self);
    assert_near(self->reading.controls.steer_deg, 0.3, 0.02);
    assert_between(clock_now_s() - self->reading.input_s, 0, 30);

    virtual_wheel_set_button(wheel, BTN_TOP2, true);
    virtual_wheel_press(wheel, FLOORED, 0, 0);
    for (int i = 0; i < 2000; i++) /* these push the two above out of the kernel's buffer */
        virtual_wheel_hold(wheel, i % 100);
    DRIVE_UNTIL(self, fabs(self->reading.controls.steer_deg - 99) < 0.02);
    assert_near(self->reading.controls.throttle, 1, 0);
    assert_true(controls_hold(&self->reading.controls, BUTTON_SHIFT_UP));

    assert_int_equal(virtual_wheel_feel(wheel).centring, 0);
    rig_close(self->rig);
    self->rig = NULL;
    assert_between(virtual_wheel_feel(wheel).centring, 1, UINT16_MAX);
    assert_int_equal(steering_info(wheel).fuzz, 255);
    assert_int_equal(steering_info(wheel).flat, 4095);
}

TEST(a_wheel_that_another_program_has_is_left_alone)
{
    seat *self = *state;
    sit_at_pulling_g29(self);
    seat second = {0};
    open_rig(&second, NULL, NULL);
    bool is_told = has_noticed(&second, "another Causeway program");
    tick(&second);
    rig_close(second.rig);
    assert_true(is_told);
    assert_int_equal(second.reading.source, RIG_SOURCE_KEYBOARD);
}

int main(int argc, char **argv)
{
    vm_enter(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_force_fades_in_and_no_torque_breaks_its_cap_or_its_rates, take_seat,
                                        leave_seat),
        cmocka_unit_test_setup_teardown(the_force_is_gone_within_150_ms_of_a_pause_or_a_hung_control_thread, take_seat,
                                        leave_seat),
        cmocka_unit_test_setup_teardown(the_force_goes_when_the_picture_freezes, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(one_key_cuts_the_force_and_stops_the_car, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(a_runaway_cuts_the_force, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(an_oscillation_cuts_the_force_until_the_driver_resumes, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(of_two_alike_wheels_the_right_one_pulls_until_its_pedals_are_unplugged,
                                        take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(a_wheel_of_unsettled_sign_steers_and_gets_no_force, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(an_unknown_wheel_leads_to_the_wizard, take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(a_profile_moves_the_throttle_and_takes_the_force_down_to_nothing, take_seat,
                                        leave_seat),
        cmocka_unit_test_setup_teardown(small_movements_and_floods_are_read_and_the_wheel_is_left_as_it_was_found,
                                        take_seat, leave_seat),
        cmocka_unit_test_setup_teardown(a_wheel_that_another_program_has_is_left_alone, take_seat, leave_seat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
