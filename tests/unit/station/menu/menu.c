#include "menu/menu.h"
#include "menu/wheel_keys.h"
#include "support/testing.h"

static const menu_place places[] = {{.label = "Town", .city = "harbour"}, {.label = "Pad", .city = "pad"}};

typedef struct seat {
    menu menu;
    wheel_keys keys;
    double now_s;
} seat;

/* Holds the controls for a moment, and lets go. */
static menu_action nudge(seat *self, controls input)
{
    assert_int_equal(wheel_keys_step(&self->keys, &(controls){0}, self->now_s += 0.1), MENU_KEY_NONE);
    menu_action action = menu_press(&self->menu, wheel_keys_step(&self->keys, &input, self->now_s += 0.1));
    assert_int_equal(wheel_keys_step(&self->keys, &input, self->now_s += 0.1), MENU_KEY_NONE);
    return action;
}

TEST(a_town_and_a_car_can_be_chosen_from_the_wheel)
{
    seat self = {.menu = {.page = MENU_MAIN, .places = places, .place_count = 2}};
    const controls right = {.steer_deg = -40}, left = {.steer_deg = 40}, throttle = {.throttle = 1};
    const controls moves[] = {right, throttle, right, right, throttle, left};
    for (size_t index = 0; index < 6; index++)
        assert_int_equal(nudge(&self, moves[index]), MENU_NOTHING);
    assert_int_equal(nudge(&self, throttle), MENU_DRIVE);
    destination where = menu_destination(&self.menu);
    assert_string_equal(where.city, "pad");
    assert_string_equal(where.vehicle, "saloon");
    assert_null(where.hub);
}

TEST(a_lesson_is_taken_in_the_chosen_town_unless_it_has_its_own)
{
    const menu_place lessons[] = {{.label = "Junctions", .scenario = "junctions"},
                                  {.label = "Demonstration", .scenario = "causal-demo", .has_own_city = true}};
    menu self = {.page = MENU_LESSONS, .places = places, .place_count = 2, .lessons = lessons, .lesson_count = 2};
    menu_press(&self, MENU_KEY_CHOOSE);
    assert_string_equal(menu_row_at(&self, 0).value, "Pad");
    menu_press(&self, MENU_KEY_DOWN);
    assert_int_equal(menu_press(&self, MENU_KEY_CHOOSE), MENU_DRIVE);
    assert_string_equal(menu_destination(&self).city, "pad");
    assert_string_equal(menu_destination(&self).scenario, "junctions");
    menu_press(&self, MENU_KEY_DOWN);
    menu_press(&self, MENU_KEY_CHOOSE);
    assert_null(menu_destination(&self).city);
}

TEST(a_foot_that_was_already_down_chooses_nothing)
{
    wheel_keys keys = {0};
    assert_int_equal(wheel_keys_step(&keys, &(controls){.throttle = 1}, 0), MENU_KEY_NONE);
    assert_int_equal(wheel_keys_step(&keys, &(controls){.throttle = 1}, 5), MENU_KEY_NONE);
    assert_int_equal(wheel_keys_step(&keys, &(controls){0}, 6), MENU_KEY_NONE);
    assert_int_equal(wheel_keys_step(&keys, &(controls){.throttle = 1}, 7), MENU_KEY_CHOOSE);
}

TEST(a_hub_is_typed_and_erasing_takes_whole_letters)
{
    menu self = {.places = places, .place_count = 2};
    menu_turn_to(&self, MENU_JOIN);
    menu_type(&self, " desk:7420 ");
    menu_press(&self, MENU_KEY_CHOOSE);
    menu_type(&self, "7K3QM");
    assert_string_equal(menu_row_at(&self, 1).value, "7K3QM");
    menu_press(&self, MENU_KEY_CHOOSE);
    menu_type(&self, "李明");
    menu_press(&self, MENU_KEY_ERASE);
    menu_press(&self, MENU_KEY_DOWN);
    menu_press(&self, MENU_KEY_DOWN);
    assert_int_equal(menu_press(&self, MENU_KEY_CHOOSE), MENU_DRIVE);
    assert_string_equal(menu_destination(&self).hub, "desk:7420");
    assert_string_equal(menu_destination(&self).name, "李");

    menu_turn_to(&self, MENU_JOIN);
    assert_string_equal(menu_destination(&self).code, "7K3QM");
    assert_int_not_equal(menu_row_at(&self, 1).value[0], '7');
    self.selected = 1;
    menu_press(&self, MENU_KEY_ERASE);
    assert_string_equal(menu_row_at(&self, 1).value, "");
}

TEST(a_new_wheel_is_one_key_from_the_wizard_and_one_from_driving_without_it)
{
    menu self = {0};
    menu_turn_to(&self, MENU_NEW_WHEEL);
    assert_int_equal(menu_press(&self, MENU_KEY_CHOOSE), MENU_CALIBRATE);
    assert_int_equal(menu_press(&self, MENU_KEY_BACK), MENU_RESUME);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_wheel_is_one_key_from_the_wizard_and_one_from_driving_without_it),
        cmocka_unit_test(a_town_and_a_car_can_be_chosen_from_the_wheel),
        cmocka_unit_test(a_lesson_is_taken_in_the_chosen_town_unless_it_has_its_own),
        cmocka_unit_test(a_foot_that_was_already_down_chooses_nothing),
        cmocka_unit_test(a_hub_is_typed_and_erasing_takes_whole_letters)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
