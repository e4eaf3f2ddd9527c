#include "menu/wheel_keys.h"

#include <math.h>

#define TURN_DEG 25.0
#define PRESSED 0.4
#define STILL_HELD_SHARE 0.6 /* of either, so that a control on its threshold does not chatter */
#define REPEAT_S 0.45

static menu_key key_of(const controls *input, double share)
{
    if (input->throttle > PRESSED * share || controls_hold(input, BUTTON_RESPOND))
        return MENU_KEY_CHOOSE;
    if (input->brake > PRESSED * share)
        return MENU_KEY_BACK;
    if (input->steer_deg < -TURN_DEG * share || controls_hold(input, BUTTON_SHIFT_UP))
        return MENU_KEY_DOWN;
    return input->steer_deg > TURN_DEG * share || controls_hold(input, BUTTON_SHIFT_DOWN) ? MENU_KEY_UP : MENU_KEY_NONE;
}

menu_key wheel_keys_step(wheel_keys *self, const controls *input, double now_s)
{
    menu_key key = key_of(input, 1);
    if (key == MENU_KEY_NONE && key_of(input, STILL_HELD_SHARE) == self->held)
        key = self->held;
    self->has_rested = self->has_rested || key == MENU_KEY_NONE;

    bool repeats = (key == MENU_KEY_UP || key == MENU_KEY_DOWN) && now_s >= self->repeat_s;
    bool is_pressed = self->has_rested && (key != self->held || repeats);
    self->held = key;
    if (!is_pressed)
        return MENU_KEY_NONE;
    self->repeat_s = now_s + REPEAT_S;
    return key;
}
