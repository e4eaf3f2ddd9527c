/* A scripted driver completes the real wizard on kernel devices, and then drives the real station with the result. */

#include "rig/rig.h"
#include "rig/setup.h"
#include "support/places.h"
#include "support/wheels/vm.h"

#include <fcntl.h>
#include <glib.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct driver {
    virtual_wheel *wheel, *pedals;
    process wizard;
    int keys;
    size_t read_to;
} driver;

static void await_page(driver *self, const char *title)
{
    AWAIT(file_goes_on_to(self->wizard.out_path, &self->read_to, text_of("== %s ==", title)));
}

static void answer(driver *self, const char *key, const char *next_title)
{
    dprintf(self->keys, "%s\n", key);
    if (next_title != NULL)
        await_page(self, next_title);
}

/* `words` stand between the program and the path of the file that it saves. */
static void start_wizard(driver *self, const char *words, const char *path)
{
    const char *pipe_path = text_of("%s.keys", path);
    mkfifo(pipe_path, 0600);
    self->keys = open(pipe_path, O_RDWR | O_CLOEXEC);
    self->wizard = vm_start(COMMAND("sh", "-c", text_of("exec \"$0\" %s \"$1\" < \"$2\"", words),
                                    program_path("causeway-calib"), path, pipe_path));
    self->read_to = 0;
    await_page(self, "Plug everything in");
}

static outcome save(driver *self, int status)
{
    answer(self, "", NULL);
    outcome ended = process_wait(&self->wizard, VM_PATIENCE_S);
    close(self->keys);
    assert_that(ended.status == status, "the wizard ended with %d: %s", ended.status, ended.err);
    return ended;
}

/* The wizard may be slow to look, so a press that it missed is given again, for longer, as a person would. */
static void pump(driver *self, double throttle, double brake, const char *next_words)
{
    for (int press = 1; press <= 8; press++) {
        virtual_wheel_press(self->pedals, throttle, brake, 0);
        clock_sleep(0.15 * press);
        virtual_wheel_press(self->pedals, 0, 0, 0);
        for (int look = 0; look < 50 * press; look++, clock_sleep(VM_POLL_S))
            if (file_goes_on_to(self->wizard.out_path, &self->read_to, next_words))
                return;
    }
    fail_msg("the wizard never went on to %s", next_words);
}

static void find_steering(driver *self, double lock_deg)
{
    virtual_wheel_hold(self->wheel, 5);
    virtual_wheel_press(self->pedals, 0.2, 0.1, 0.2);
    virtual_wheel_hold(self->wheel, 0);
    virtual_wheel_press(self->pedals, 0, 0, 0);
    answer(self, "", "Left lock");
    const double places_deg[] = {lock_deg, -lock_deg, 0, 90};
    const char *const next_titles[] = {"Right lock", "Centre", "Quarter turn", "Throttle"};
    for (size_t i = 0; i < G_N_ELEMENTS(places_deg); i++) {
        virtual_wheel_hold(self->wheel, places_deg[i]);
        answer(self, "", next_titles[i]);
    }
    virtual_wheel_hold(self->wheel, 0);
}

static void complete_wizard(driver *self, const wheel_model *model, const char *rig_path)
{
    start_wizard(self, "--terminal -o", rig_path);
    find_steering(self, model->rotation_deg / 2);
    pump(self, 1, 0, "== Brake ==");
    pump(self, 0, 1, "== Clutch ==");
    answer(self, "a", "Hands off");
    assert_near(virtual_wheel_feel(self->wheel).strongest, 0, 0);
    virtual_wheel_let_go(self->wheel);
    answer(self, "", "Check");
    save(self, 0);
}

static void drive_on(const driver *self, const char *rig_path)
{
    virtual_wheel_hold(self->wheel, 40);
    virtual_wheel_press(self->pedals, FLOORED, 0, 0);
    vm_station station = vm_station_start(rig_path);
    AWAIT(vm_station_reading(&station, "speed") > 2);
    assert_near(vm_station_reading(&station, "steer"), 40, 1.5);
    assert_near(vm_station_reading(&station, "throttle"), 1, 0.01);
    assert_near(vm_station_reading(&station, "brake"), 0, 0);
    assert_between(vm_station_reading(&station, "yaw_rate"), 0.01, 1);
    AWAIT(virtual_wheel_feel(self->wheel).pull < -0.005);

    virtual_wheel_press(self->pedals, 0, FLOORED, 0);
    AWAIT(vm_station_reading(&station, "brake") > 0.99);
    assert_near(vm_station_reading(&station, "throttle"), 0, 0);
    vm_station_stop(&station);
}

/* Between the wizard and the drive, the devices come back in the other order, as after a reboot. */
static void calibrate_and_drive(const wheel_model *wheel, const wheel_model *pedals)
{
    const char *rig_path = scratch_path(text_of("%s.ini", wheel->name));
    driver self = {.wheel = virtual_wheel_plug(wheel)};
    self.pedals = pedals != NULL ? virtual_wheel_plug(pedals) : self.wheel;
    complete_wizard(&self, wheel, rig_path);

    rig_setup saved;
    error err;
    assert_that(setup_load(&saved, rig_path, &err), "%s", err.message);
    assert_near(saved.wiring.bindings[CONTROL_STEERING].rotation_deg, wheel->rotation_deg, 0);
    assert_int_equal(saved.force.sign, wheel->force_sign > 0 ? FORCE_SIGN_LEFT : FORCE_SIGN_RIGHT);
    assert_between(saved.force.limits.cap, 0.04, wheel->vendor == MODEL_G29.vendor ? 0.7 : 0.25);

    virtual_wheels_unplug_all(NULL);
    self.pedals = virtual_wheel_plug(pedals != NULL ? pedals : wheel);
    self.wheel = pedals != NULL ? virtual_wheel_plug(wheel) : self.pedals;
    drive_on(&self, rig_path);
}

TEST(a_g29)
{
    calibrate_and_drive(&MODEL_G29, NULL);
}

TEST(a_g920)
{
    calibrate_and_drive(&MODEL_G920, NULL);
}

TEST(an_unknown_wheel_with_no_y_axis)
{
    calibrate_and_drive(&MODEL_WITHOUT_Y, NULL);
}

TEST(a_wheel_with_separate_buttonless_pedals)
{
    calibrate_and_drive(&MODEL_BARE_WHEEL, &MODEL_BARE_PEDALS);
}

TEST(a_wheel_with_combined_pedals)
{
    calibrate_and_drive(&MODEL_COMBINED, NULL);
}

TEST(a_wheel_whose_force_is_inverted)
{
    calibrate_and_drive(&MODEL_INVERTED, NULL);
}

static void start_finding(driver *self, const char *flags, const char *path, const char *first_title)
{
    start_wizard(self, text_of("profile --terminal %s", flags), path);
    virtual_wheel_press(self->pedals, 0.2, 0.1, 0.2);
    virtual_wheel_press(self->pedals, 0, 0, 0);
    answer(self, "", first_title);
}

static void drive_by_levers(const driver *self, const char *profile_path)
{
    error err;
    rig *opened = rig_open(&(rig_options){.profile = profile_path}, &err);
    assert_that(opened != NULL, "%s", err.message);
    virtual_wheel_hold(self->wheel, 40);
    virtual_wheel_press(self->wheel, FLOORED, FLOORED, 0);
    virtual_wheel_press(self->pedals, 1, 0, 0);
    AWAIT(rig_read(opened, 0, clock_now_s()).controls.throttle > 0.99);
    assert_near(rig_read(opened, 0, clock_now_s()).controls.brake, 0, 0);
    virtual_wheel_press(self->pedals, 0, 1, 0);
    AWAIT(rig_read(opened, 0, clock_now_s()).controls.brake > 0.99);
    rig_reading braking = rig_read(opened, 0, clock_now_s());
    assert_near(braking.controls.throttle, 0, 0);
    assert_near(braking.controls.steer_deg, 40, 1.5);
    rig_close(opened);
}

TEST(hand_levers_take_the_place_of_a_g29s_pedals_and_none_works_two_controls)
{
    const char *path = scratch_path("levers.ini");
    driver self = {.wheel = virtual_wheel_plug(&MODEL_G29), .pedals = virtual_wheel_plug(&MODEL_BARE_PEDALS)};
    start_finding(&self, "--find throttle --find brake", path, "Throttle");
    pump(&self, 1, 0, "== Brake ==");
    pump(&self, 1, 0, "That is already the throttle");
    pump(&self, 0, 1, "== Check ==");
    save(&self, 0);

    start_finding(&self, "--find brake", path, "Brake");
    pump(&self, 1, 0, "== Check ==");
    assert_non_null(strstr(save(&self, 1).err, "works the throttle already"));
    assert_near(virtual_wheel_feel(self.wheel).strongest, 0, 0);
    drive_by_levers(&self, path);
}

int main(int argc, char **argv)
{
    vm_enter(argc, argv);
    const struct CMUnitTest tests[] = {
        VM_TEST(a_g29),
        VM_TEST(a_g920),
        VM_TEST(an_unknown_wheel_with_no_y_axis),
        VM_TEST(a_wheel_with_separate_buttonless_pedals),
        VM_TEST(a_wheel_with_combined_pedals),
        VM_TEST(a_wheel_whose_force_is_inverted),
        VM_TEST(hand_levers_take_the_place_of_a_g29s_pedals_and_none_works_two_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
