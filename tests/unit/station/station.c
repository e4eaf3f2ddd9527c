/* The emergency stop, through what a station does to its rig between and during drives. */
#include "station/station.h"

#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"

#include <SDL.h>

static const station_options headless = {.is_headless = true, .has_autopilot = true};

static rig_status status_of(const station *self)
{
    return rig_read(self->devices, 0, clock_now_s()).status;
}

static void press(const station *self, SDL_Scancode key)
{
    rig_take_event(self->devices, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.scancode = key}}});
}

TEST(a_stop_outlasts_a_change_of_profile_also_one_that_fails)
{
    error err;
    station self = {.options = &headless};
    assert_that(station_open(&self, &err), "%s", err.message);
    press(&self, SDL_SCANCODE_SPACE);
    assert_int_equal(status_of(&self), RIG_STOPPED);
    assert_false(station_reopen_rig(&self, scratch_file("wings.ini", "[profile]\nversion = 1\nwings = 2\n"), &err));
    assert_true(station_reopen_rig(&self, NULL, &err));
    assert_int_equal(status_of(&self), RIG_STOPPED);

    press(&self, SDL_SCANCODE_RETURN);
    assert_int_equal(status_of(&self), RIG_READY);
    assert_true(station_reopen_rig(&self, NULL, &err));
    assert_int_equal(status_of(&self), RIG_READY);
    station_close(&self);
}

/* The throttle chooses "Drive on" there, so whoever sits beside the driver must be able to stop the car first. */
TEST(the_stop_key_is_heard_in_the_pause_menu_and_is_only_a_space_in_a_name)
{
    error err;
    setenv("SDL_VIDEODRIVER", "offscreen", 1);
    station self = {.options = &(station_options){.has_autopilot = true}};
    assert_that(station_open(&self, &err), "%s", err.message);
    const SDL_Event space = {
        .key = {.type = SDL_KEYDOWN, .keysym = {.scancode = SDL_SCANCODE_SPACE, .sym = SDLK_SPACE}}};
    const menu_page pages[] = {MENU_JOIN, MENU_PAUSE};
    const rig_status expected[] = {RIG_READY, RIG_STOPPED};
    for (size_t index = 0; index < 2; index++) {
        station_open_menu(&self, pages[index]);
        station_take_event(&self, &space, &(bool){false});
        assert_int_equal(status_of(&self), expected[index]);
    }
    station_close(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stop_outlasts_a_change_of_profile_also_one_that_fails),
        cmocka_unit_test(the_stop_key_is_heard_in_the_pause_menu_and_is_only_a_space_in_a_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
