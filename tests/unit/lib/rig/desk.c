/* The keyboard, and one of SDL's virtual game pads, through the whole rig on simulated time. */

#include "rig/mixer.h"
#include "rig/rig.h"
#include "support/places.h"
#include "support/testing.h"

#include <SDL.h>

#define TICK_S 0.001

typedef struct seat {
    rig *rig;
    double now_s, speed_m_s, torque_nm, force;
    rig_reading reading;
    SDL_Joystick *pad;
    unsigned rumble;
} seat;

/* Wheels that are plugged into this machine must not take part, so the rig names one that does not exist. */
static int sit_down(void **state)
{
    const char *path = scratch_file("rig.ini", "[rig]\nversion = 1\n[device none]\nusb_id = 0000:0000\n"
                                               "[horn]\ninput = none BTN_0\n");
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_SetHint(SDL_HINT_JOYSTICK_HIDAPI, "0");
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x1234/0x0001");
    error err;
    seat *self = calloc(1, sizeof *self);
    self->rig = rig_open(&(rig_options){.rig_path = path, .has_window = true}, &err);
    self->now_s = 1;
    *state = self;
    return self->rig == NULL;
}

static int get_up(void **state)
{
    seat *self = *state;
    rig_close(self->rig);
    SDL_Quit();
    free(self);
    return 0;
}

static controls drive(seat *self, double duration_s)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        rig_take_event(self->rig, &event);
    for (long i = 0; i < lround(duration_s / TICK_S); i++) {
        self->now_s += TICK_S;
        self->reading = rig_read(self->rig, self->speed_m_s, self->now_s);
        self->force = rig_request_force(self->rig, self->torque_nm, self->now_s);
        rig_attend(self->rig, self->now_s);
    }
    return self->reading.controls;
}

static void set_key(seat *self, SDL_Scancode key, bool is_down)
{
    rig_take_event(self->rig, &(SDL_Event){.key = {.type = is_down ? SDL_KEYDOWN : SDL_KEYUP, .keysym.scancode = key}});
}

static void tap(seat *self, SDL_Scancode key)
{
    set_key(self, key, true);
    set_key(self, key, false);
}

TEST(keys_work_the_pedals_gradually_and_two_keys_for_one_pedal_do_not_fight)
{
    seat *self = *state;
    drive(self, 0.01);
    set_key(self, SDL_SCANCODE_UP, true);
    assert_between(drive(self, 0.1).throttle, 0.05, 0.5);
    tap(self, SDL_SCANCODE_W);
    assert_near(drive(self, 1).throttle, 1, 0);
    set_key(self, SDL_SCANCODE_UP, false);
    assert_near(drive(self, 0.2).throttle, 0, 0);
    assert_int_equal(self->reading.source, RIG_SOURCE_KEYBOARD);
}

TEST(a_key_reaches_full_lock_when_parking_and_stays_within_grip_at_speed)
{
    seat *self = *state;
    set_key(self, SDL_SCANCODE_LEFT, true);
    assert_between(drive(self, 2).steer_deg, 450, 540);
    self->speed_m_s = 30;
    double road_wheel_rad = drive(self, 3).steer_deg / 16 * M_PI / 180;
    assert_between(30 * 30 * road_wheel_rad / 2.6, 4, 9.5);
    set_key(self, SDL_SCANCODE_LEFT, false);
    assert_near(drive(self, 0.5).steer_deg, 0, 0);
}

TEST(a_tap_within_one_frame_is_not_lost)
{
    seat *self = *state;
    tap(self, SDL_SCANCODE_Q);
    controls seen = drive(self, 0.03);
    assert_int_equal(seen.buttons, 1U << BUTTON_INDICATE_LEFT);
    assert_int_equal(drive(self, 0.1).buttons, 0);
}

TEST(the_stop_key_holds_however_often_it_is_hit_until_enter)
{
    seat *self = *state;
    self->torque_nm = 3;
    set_key(self, SDL_SCANCODE_UP, true);
    drive(self, 2);
    assert_near(self->force, 0.35, 1e-6);
    for (int hit = 0; hit < 2; hit++) {
        tap(self, SDL_SCANCODE_SPACE);
        assert_near(drive(self, TICK_S).throttle, 0, 0);
        assert_near(self->force, 0, 0);
        assert_between(drive(self, 1).brake, 0.6, 1);
        assert_int_equal(self->reading.status, RIG_STOPPED);
    }
    tap(self, SDL_SCANCODE_RETURN);
    assert_near(drive(self, 0.15).brake, 0, 0);
    assert_between(self->force, 0.01, 0.05);
}

static int record_rumble(void *context, Uint16 heavy, Uint16 light)
{
    ((seat *)context)->rumble = (unsigned)heavy + light;
    return 0;
}

static void plug_pad(seat *self)
{
    SDL_VirtualJoystickDesc pad = {.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                   .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                   .naxes = SDL_CONTROLLER_AXIS_MAX,
                                   .nbuttons = SDL_CONTROLLER_BUTTON_MAX,
                                   .vendor_id = 0x1234,
                                   .product_id = 0x0001,
                                   .userdata = self,
                                   .Rumble = record_rumble};
    self->pad = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&pad));
    assert_non_null(self->pad);
    drive(self, 0.01);
    SDL_JoystickSetVirtualAxis(self->pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MAX);
}

TEST(a_pad_drives_rumbles_with_jolts_and_stops_the_car_when_unplugged)
{
    seat *self = *state;
    plug_pad(self);
    SDL_JoystickSetVirtualAxis(self->pad, SDL_CONTROLLER_AXIS_LEFTX, SDL_JOYSTICK_AXIS_MAX);
    self->torque_nm = 3;
    assert_between(drive(self, 2).steer_deg, -540, -450);
    assert_near(self->reading.controls.throttle, 1, 1e-3);
    assert_int_equal(self->reading.source, RIG_SOURCE_GAME_PAD);
    assert_int_equal(self->rumble, 0);
    self->torque_nm = 8;
    drive(self, 0.03);
    assert_between(self->rumble, 30000, 2 * UINT16_MAX);

    SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
    assert_near(drive(self, 0.5).throttle, 0, 0);
    assert_int_equal(self->reading.status, RIG_UNPLUGGED);
    SDL_JoystickClose(self->pad);
    plug_pad(self);
    assert_near(drive(self, 0.1).throttle, 1, 1e-3);
}

static double steer_deg_of(double wheel_deg, double rotation_deg, double ratio)
{
    mixer mixed = {0};
    profile person = profile_plain();
    person.steering_ratio = ratio;
    wired_input wired = {.shares.of[CONTROL_STEERING] = 2 * wheel_deg / rotation_deg, .rotation_deg = rotation_deg};
    return mixer_step(&mixed, &wired, &(desk_input){0}, &person, 10, 1).controls.steer_deg;
}

TEST(a_wheel_steers_degree_for_degree_and_a_short_one_still_reaches_full_lock)
{
    assert_near(steer_deg_of(-400, 900, 1), -400, 1e-9);
    assert_near(steer_deg_of(500, 1080, 1), 500, 1e-9);
    assert_near(steer_deg_of(100, 900, 3), 300, 1e-9);
    assert_near(steer_deg_of(30, 270, 1), 30, 0.5);
    assert_near(steer_deg_of(135, 270, 1), 450, 1e-9);
}

TEST(enter_goes_on_without_a_missing_device_but_the_next_unplug_stops_the_car_again)
{
    mixer mixed = {0};
    profile person = profile_plain();
    const unsigned shifter = 2, wheel = 1;
    const unsigned missing[] = {shifter, shifter, shifter | wheel, shifter, 0, shifter};
    const rig_status expected[] = {RIG_UNPLUGGED, RIG_READY, RIG_UNPLUGGED, RIG_READY, RIG_READY, RIG_UNPLUGGED};
    for (int i = 0; i < 6; i++) {
        desk_input keys = {.keys.shares.of[CONTROL_RESUME] = i == 1};
        wired_input wired = {.has_devices = true, .missing_devices = missing[i]};
        assert_int_equal(mixer_step(&mixed, &wired, &keys, &person, 10, 1 + i).status, expected[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(keys_work_the_pedals_gradually_and_two_keys_for_one_pedal_do_not_fight,
                                        sit_down, get_up),
        cmocka_unit_test_setup_teardown(a_key_reaches_full_lock_when_parking_and_stays_within_grip_at_speed, sit_down,
                                        get_up),
        cmocka_unit_test_setup_teardown(a_tap_within_one_frame_is_not_lost, sit_down, get_up),
        cmocka_unit_test_setup_teardown(the_stop_key_holds_however_often_it_is_hit_until_enter, sit_down, get_up),
        cmocka_unit_test_setup_teardown(a_pad_drives_rumbles_with_jolts_and_stops_the_car_when_unplugged, sit_down,
                                        get_up),
        cmocka_unit_test_setup_teardown(a_wheel_steers_degree_for_degree_and_a_short_one_still_reaches_full_lock,
                                        sit_down, get_up),
        cmocka_unit_test_setup_teardown(enter_goes_on_without_a_missing_device_but_the_next_unplug_stops_the_car_again,
                                        sit_down, get_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
