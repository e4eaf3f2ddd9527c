/* The wizard, with a scripted person at mock wheels, on simulated time. */

#include "base/geometry.h"
#include "base/random.h"
#include "faces/face.h"
#include "support/testing.h"
#include "support/wheels/mock_wheel.h"
#include "wizard/page.h"

#include <SDL.h>
#include <glib.h>
#include <string.h>

#define STEP_S 0.002

typedef struct room {
    wizard wizard;
    mock_wheel mocks[2]; /* the wheel first, and the pedals last */
    device_state states[2];
    seen_devices seen;
    random_source random;
    double noise; /* a share of each pedal's range */
    double now_s, strongest;
} room;

static room *enter_room(const wheel_model *wheel, const wheel_model *pedals)
{
    room *self = g_new0(room, 1);
    self->now_s = 100;
    for (const wheel_model *model = wheel; model != NULL; model = model == wheel ? pedals : NULL) {
        size_t place = self->seen.count++;
        self->mocks[place] = (mock_wheel){.model = *model, .is_held = true};
        self->seen.items[place] = (seen_device){.has_force = model->force_sign != 0, .safe_strength = 0.25};
        identity_copy_text(self->seen.items[place].identity.name, model->name);
        self->seen.states[place] = &self->states[place];
    }
    wizard_start(&self->wizard, NULL);
    return self;
}

/* As in the kernel, an axis is heard only once it differs from 0. */
static void report(room *self, size_t place)
{
    for (size_t i = 0; i < MOCK_MOST_AXES && self->mocks[place].model.axes[i].role != ROLE_NONE; i++) {
        const mock_axis *axis = &self->mocks[place].model.axes[i];
        double noise = axis->role == ROLE_WHEEL ? 0 : self->noise * (axis->maximum - axis->minimum);
        double value = mock_wheel_reading(&self->mocks[place], axis) + random_between(&self->random, 0, 1) * noise;
        axis_state *read = &self->states[place].axes[axis->code];
        *read = (axis_state){(int)fmin(value, axis->maximum), axis->minimum, axis->maximum, read->is_heard};
        read->is_heard = read->is_heard || read->value != 0;
    }
}

static void pass(room *self, double duration_s)
{
    for (long step = 0; step < lround(duration_s / STEP_S); step++) {
        self->now_s += STEP_S;
        mock_wheel_step(&self->mocks[0], self->wizard.force, STEP_S);
        for (size_t place = 0; place < self->seen.count; place++)
            report(self, place);
        wizard_watch(&self->wizard, &self->seen, self->now_s);
        self->strongest = fmax(self->strongest, fabs(self->wizard.force));
    }
}

static void type(room *self, const char *keys)
{
    for (; *keys != '\0'; keys++) {
        pass(self, 0.01);
        wizard_take_key(&self->wizard, *keys, &self->seen, self->now_s);
    }
    pass(self, 0.01);
}

static void move(room *self, double *part, double to)
{
    double from = *part;
    for (int step = 1; step <= 100; step++) {
        *part = mix(from, to, step / 100.0);
        pass(self, STEP_S);
    }
}

static mock_wheel *pedals_of(room *self)
{
    return &self->mocks[self->seen.count - 1];
}

static void pump(room *self, double *pedal)
{
    move(self, pedal, 1);
    pass(self, 1);
    move(self, pedal, 0);
    pass(self, 0.5);
}

static void click(room *self, unsigned button)
{
    self->states[0].is_down[button] = true;
    pass(self, 0.05);
    self->states[0].is_down[button] = false;
    pass(self, 0.05);
}

static void assert_at(const room *self, wizard_stage stage, const char *phrase)
{
    page shown = wizard_page(&self->wizard, &self->seen);
    assert_that(shown.step.stage == stage, "at \"%s\", with \"%s\"", shown.title, shown.hint);
    assert_that(strstr(shown.hint, phrase) != NULL, "\"%s\" lacks \"%s\"", shown.hint, phrase);
}

static void find_steering(room *self, double quarter_turn_deg)
{
    mock_wheel *wheel = &self->mocks[0];
    const double places_deg[] = {0, wheel->model.rotation_deg / 2, -wheel->model.rotation_deg / 2, 0, quarter_turn_deg};
    for (size_t i = 0; i < G_N_ELEMENTS(places_deg); i++) {
        move(self, &wheel->wheel_deg, places_deg[i]);
        type(self, "\n");
    }
    move(self, &wheel->wheel_deg, 0);
}

static void reach_hands_off(room *self)
{
    find_steering(self, 90);
    pump(self, &pedals_of(self)->throttle);
    pump(self, &pedals_of(self)->brake);
    type(self, "a");
    assert_at(self, STAGE_HANDS_OFF, "");
}

static void find_force(room *self)
{
    self->mocks[0].is_held = false;
    type(self, "\n");
    for (int i = 0; i < 2000 && wizard_present_step(&self->wizard).stage == STAGE_PROBE; i++)
        pass(self, 0.01);
}

static control_shares try_out(room *self, double wheel_deg, double throttle, double brake)
{
    self->mocks[0].is_held = true;
    self->mocks[0].wheel_deg = wheel_deg;
    pedals_of(self)->throttle = throttle;
    pedals_of(self)->brake = brake;
    pass(self, STEP_S);
    return wiring_read(&self->wizard.setup.wiring, self->seen.states);
}

static void assert_calibrates(const wheel_model *wheel, const wheel_model *pedals)
{
    g_autofree room *self = enter_room(wheel, pedals);
    self->noise = 0.004;
    find_steering(self, 86);
    pump(self, &pedals_of(self)->throttle);
    pump(self, &pedals_of(self)->brake);
    type(self, "a");
    find_force(self);
    assert_between(self->strongest, wheel->friction, 2 * wheel->friction);
    type(self, "\n");
    assert_at(self, STAGE_DONE, "");
    assert_between(self->now_s - 100, 0, 20);

    rig_setup found = wizard_result(&self->wizard);
    assert_int_equal(found.force.sign, wheel->force_sign > 0 ? FORCE_SIGN_LEFT : FORCE_SIGN_RIGHT);
    assert_near(found.force.limits.weakest / wheel->friction, 1, 0.3);
    assert_between(found.force.limits.cap, 0.04, fmin(0.25, 8 * wheel->friction));
    assert_near(try_out(self, 60, 0, 0).of[CONTROL_STEERING] * wheel->rotation_deg / 2, 60, 0.5);
    assert_near(wiring_wheel_deg(&found.wiring, self->seen.states), 60, 0.5);
    assert_near(try_out(self, 0, 0.5, 0).of[CONTROL_THROTTLE], 0.5, 0.03);
    assert_near(try_out(self, 0, 1, 0).of[CONTROL_BRAKE], 0, 0);
    assert_near(try_out(self, 0, 0, 1).of[CONTROL_BRAKE], 1, 0);
    for (int i = 0; i < 100; i++)
        assert_near(try_out(self, 0, 0, 0).of[CONTROL_BRAKE], 0, 0);
}

TEST(every_kind_of_rig_is_found_through_noise_and_a_misjudged_quarter_turn)
{
    assert_calibrates(&MODEL_G29, NULL);
    assert_calibrates(&MODEL_G920, NULL);
    assert_calibrates(&MODEL_WITHOUT_Y, NULL);
    assert_calibrates(&MODEL_BARE_WHEEL, &MODEL_BARE_PEDALS);
    assert_calibrates(&MODEL_COMBINED, NULL);
    assert_calibrates(&MODEL_INVERTED, NULL);
}

TEST(a_load_cell_and_combined_pedals_are_named)
{
    const wheel_model *wheels[] = {&MODEL_BARE_WHEEL, &MODEL_COMBINED};
    for (int i = 0; i < 2; i++) {
        g_autofree room *self = enter_room(wheels[i], i == 0 ? &MODEL_BARE_PEDALS : NULL);
        find_steering(self, 90);
        pump(self, &pedals_of(self)->throttle);
        pump(self, &pedals_of(self)->brake);
        assert_at(self, STAGE_CONTROL, i == 0 ? "load cell" : "share one axis");
    }
}

TEST(a_clutch_a_handbrake_a_shifter_and_every_button_are_found)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    find_steering(self, 90);
    pump(self, &self->mocks[0].throttle);
    pump(self, &self->mocks[0].brake);
    pump(self, &self->mocks[0].clutch);
    unsigned button = BTN_TRIGGER_HAPPY1;
    while (wizard_present_step(&self->wizard).stage == STAGE_CONTROL && button <= BTN_TRIGGER_HAPPY40)
        click(self, button++);
    assert_int_equal(button - BTN_TRIGGER_HAPPY1, 1 + 7 + (BUTTON_COUNT - 1) + 2);

    self->mocks[0].clutch = 1;
    self->states[0].is_down[BTN_TRIGGER_HAPPY1] = true;
    self->states[0].is_down[BTN_TRIGGER_HAPPY4] = true;
    self->states[0].is_down[BTN_TRIGGER_HAPPY9] = true;
    control_shares shares = try_out(self, 0, 0, 0);
    controls read = controls_of(&shares);
    assert_near(read.clutch, 1, 0);
    assert_near(read.handbrake, 1, 0);
    assert_int_equal(read.lever_gear, 3);
    assert_int_equal(read.buttons, 1U << BUTTON_SHIFT_UP);
}

TEST(mistakes_are_explained_and_asked_again)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    mock_wheel *wheel = &self->mocks[0];
    type(self, "\n\n");
    assert_at(self, STAGE_LEFT_LOCK, "Nothing has moved");
    move(self, &wheel->wheel_deg, 450);
    type(self, "\n\n");
    assert_at(self, STAGE_RIGHT_LOCK, "hardly moved");
    move(self, &wheel->wheel_deg, -450);
    type(self, "\n");
    move(self, &wheel->wheel_deg, -360);
    type(self, "\n");
    assert_at(self, STAGE_CENTRE, "whole turn out");
    move(self, &wheel->wheel_deg, 0);
    type(self, "\n");
    move(self, &wheel->wheel_deg, -90);
    type(self, "\n");
    assert_at(self, STAGE_QUARTER_TURN, "not a quarter turn");
    move(self, &wheel->wheel_deg, 90);
    type(self, "\n");

    pump(self, &wheel->clutch);
    type(self, "b");
    pump(self, &wheel->throttle);
    pump(self, &wheel->throttle);
    assert_at(self, STAGE_CONTROL, "already the throttle");
    pump(self, &wheel->brake);
    type(self, "a\n");
    assert_at(self, STAGE_HANDS_OFF, "straight first");
    wheel->throttle = 0.5;
    type(self, "s\n");
    assert_at(self, STAGE_CHECK, "throttle reads as pressed");
    assert_near(try_out(self, 0, 1, 0).of[CONTROL_THROTTLE], 1, 0);
    assert_int_equal(wizard_result(&self->wizard).force.sign, FORCE_SIGN_UNKNOWN);
    assert_near(self->strongest, 0, 0);
}

TEST(a_held_wheel_is_pushed_only_gently_and_gives_no_result)
{
    g_autofree room *self = enter_room(&MODEL_WITHOUT_Y, NULL);
    reach_hands_off(self);
    type(self, "\n");
    pass(self, 8);
    assert_at(self, STAGE_HANDS_OFF, "did not move");
    assert_near(self->strongest, 0.25, 1e-9);
    assert_near(self->wizard.force, 0, 0);
}

TEST(a_hand_that_turns_the_wheel_one_way_is_not_taken_for_the_motor)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    reach_hands_off(self);
    type(self, "\n");
    for (int nudge = 1; nudge <= 2; nudge++) {
        pass(self, 1);
        move(self, &self->mocks[0].wheel_deg, 10 * nudge);
    }
    assert_at(self, STAGE_HANDS_OFF, "did not follow");
}

TEST(space_or_an_unplug_ends_the_push_at_once)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    reach_hands_off(self);
    for (int way = 0; way < 2; way++) {
        type(self, "\n");
        pass(self, 2);
        assert_between(self->wizard.force, 0.01, 0.25);
        self->seen.states[0] = way == 0 ? self->seen.states[0] : NULL;
        type(self, way == 0 ? " " : "");
        assert_near(self->wizard.force, 0, 0);
        assert_at(self, STAGE_HANDS_OFF, "");
    }
}

TEST(the_check_centres_a_free_wheel_and_its_strength_can_be_changed)
{
    g_autofree room *self = enter_room(&MODEL_INVERTED, NULL);
    reach_hands_off(self);
    find_force(self);
    double found_cap = self->wizard.setup.force.limits.cap;
    type(self, "+++-");
    assert_between(self->wizard.setup.force.limits.cap / found_cap, 1.2, 1.5);
    self->mocks[0].wheel_deg = 200;
    pass(self, 5);
    assert_near(self->mocks[0].wheel_deg, 0, 20);
    assert_at(self, STAGE_CHECK, "");
}

TEST(one_control_can_be_found_alone_and_no_force_is_sent)
{
    g_autofree room *self = enter_room(&MODEL_G29, &MODEL_BARE_PEDALS);
    wizard_start(&self->wizard, (bool[CONTROL_COUNT]){[CONTROL_BRAKE] = true});
    type(self, "\n");
    pump(self, &self->mocks[1].clutch);
    assert_int_equal(wizard_motor(&self->wizard), -1);
    type(self, "\n");
    assert_at(self, STAGE_DONE, "");
    rig_setup found = wizard_result(&self->wizard);
    assert_int_equal(found.wiring.device_count, 1);
    assert_string_equal(found.wiring.devices[0].name, "Bare Pedals");
}

TEST(no_flailing_breaks_the_wizard_or_moves_the_wheel_unasked)
{
    static const char keys[] = "\n\n\n\nssab- ";
    for (uint64_t seed = 0; seed < 30; seed++) {
        g_autofree room *self = enter_room(&MODEL_G29, &MODEL_BARE_PEDALS);
        random_source random = {seed};
        for (int i = 0; i < 200; i++) {
            self->mocks[0].wheel_deg = 90.0 * random_below(&random, 11) - 450;
            self->mocks[1].throttle = random_chance(&random, 0.3);
            self->seen.states[0] = random_chance(&random, 0.05) ? NULL : &self->states[0];
            pass(self, random_chance(&random, 0.1) ? 0.6 : 0);
            type(self, (char[]){keys[random_below(&random, sizeof keys - 1)], '\0'});
            page shown = wizard_page(&self->wizard, &self->seen);
            assert_between(shown.wheel_deg, -3600, 3600);
            assert_between(shown.force, 0, shown.step.stage == STAGE_PROBE || shown.strength > 0 ? 0.25 : 0);
        }
    }
}

static int key_after(face *front, SDL_Event event)
{
    while (front->next_key(front) != NO_KEY)
        continue;
    SDL_PushEvent(&event);
    return front->next_key(front);
}

TEST(a_pedal_that_is_pressed_before_its_page_is_first_read_is_found)
{
    const wheel_model *const models[] = {&MODEL_G29, &MODEL_COMBINED};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autofree room *self = enter_room(models[i], NULL);
        mock_wheel *pedals = pedals_of(self);
        find_steering(self, 90);
        type(self, "b");
        self->mocks[0].wheel_deg = 90;
        pass(self, STEP_S);
        wizard_take_key(&self->wizard, '\n', &self->seen, self->now_s);
        pedals->throttle = 1;
        pass(self, 0.2);
        pedals->throttle = 0;
        for (int step = 0; step < 500 && wizard_present_step(&self->wizard).control == CONTROL_THROTTLE; step++)
            pass(self, STEP_S);
        pedals->brake = 1;
        pass(self, 0.2);
        pedals->brake = 0;
        pass(self, 0.5);
        assert_int_equal(wizard_present_step(&self->wizard).control, CONTROL_CLUTCH);
        assert_near(try_out(self, 0, 1, 0).of[CONTROL_THROTTLE], 1, 0);
        assert_near(try_out(self, 0, 0, 1).of[CONTROL_BRAKE], 1, 0);
    }
}

static void click_main_button(room *self, face *front)
{
    pass(self, 0.01);
    page shown = wizard_page(&self->wizard, &self->seen);
    front->show(front, &shown, &self->seen, "");
    Uint32 id = SDL_GetWindowID(SDL_GL_GetCurrentWindow());
    int key = key_after(front, (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .windowID = id, .x = 90, .y = 660}});
    wizard_take_key(&self->wizard, (char)key, &self->seen, self->now_s);
}

TEST(the_whole_wizard_can_be_done_in_the_window)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    error err;
    face *front = window_face_open(&err);
    assert_that(front != NULL, "%s", err.message);
    const double places_deg[] = {0, 450, -450, 0, 90};
    for (size_t i = 0; i < G_N_ELEMENTS(places_deg); i++) {
        move(self, &self->mocks[0].wheel_deg, places_deg[i]);
        click_main_button(self, front);
    }
    move(self, &self->mocks[0].wheel_deg, 0);
    pump(self, &pedals_of(self)->throttle);
    pump(self, &pedals_of(self)->brake);
    wizard_take_key(&self->wizard, (char)key_after(front, (SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_a}}),
                    &self->seen, self->now_s);
    self->mocks[0].is_held = false;
    click_main_button(self, front);
    pass(self, 10);
    click_main_button(self, front);
    front->close(front);
    assert_at(self, STAGE_DONE, "");
    assert_int_equal(wizard_result(&self->wizard).force.sign, FORCE_SIGN_LEFT);
}

TEST(the_window_takes_keys_and_clicks_on_its_buttons)
{
    g_autofree room *self = enter_room(&MODEL_G29, NULL);
    reach_hands_off(self);
    g_setenv("SDL_VIDEODRIVER", "offscreen", TRUE);
    error err;
    face *front = window_face_open(&err);
    assert_that(front != NULL, "%s", err.message);
    page shown = wizard_page(&self->wizard, &self->seen);
    front->show(front, &shown, &self->seen, "");

    Uint32 id = SDL_GetWindowID(SDL_GL_GetCurrentWindow());
    assert_int_equal(key_after(front, (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .windowID = id, .x = 90, .y = 660}}),
                     '\n');
    assert_int_equal(key_after(front, (SDL_Event){.button = {SDL_MOUSEBUTTONDOWN, .windowID = id, .x = 90, .y = 400}}),
                     NO_KEY);
    assert_int_equal(key_after(front, (SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_s}}), 's');
    assert_int_equal(key_after(front, (SDL_Event){.key = {SDL_KEYDOWN, .keysym.sym = SDLK_ESCAPE}}), KEY_TO_QUIT);
    front->close(front);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_rig_is_found_through_noise_and_a_misjudged_quarter_turn),
        cmocka_unit_test(a_load_cell_and_combined_pedals_are_named),
        cmocka_unit_test(a_clutch_a_handbrake_a_shifter_and_every_button_are_found),
        cmocka_unit_test(mistakes_are_explained_and_asked_again),
        cmocka_unit_test(a_held_wheel_is_pushed_only_gently_and_gives_no_result),
        cmocka_unit_test(a_hand_that_turns_the_wheel_one_way_is_not_taken_for_the_motor),
        cmocka_unit_test(space_or_an_unplug_ends_the_push_at_once),
        cmocka_unit_test(the_check_centres_a_free_wheel_and_its_strength_can_be_changed),
        cmocka_unit_test(one_control_can_be_found_alone_and_no_force_is_sent),
        cmocka_unit_test(a_pedal_that_is_pressed_before_its_page_is_first_read_is_found),
        cmocka_unit_test(the_whole_wizard_can_be_done_in_the_window),
        cmocka_unit_test(the_window_takes_keys_and_clicks_on_its_buttons),
        cmocka_unit_test(no_flailing_breaks_the_wizard_or_moves_the_wheel_unasked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
