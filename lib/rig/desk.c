#include "rig/desk.h"

#include "base/array.h"
#include "base/geometry.h"
#include "base/translate.h"
#include "force/pacer.h"

#define STICK_DEAD_ZONE 0.12
#define TRIGGER_DEAD_ZONE 0.04
#define STICK_CURVE 1.6 /* a thumb needs most of its precision near the centre */

/* Keys go by their place on the keyboard, so that they stay under the same fingers in every layout. */
static const struct {
    SDL_Scancode key;
    rig_control control;
} key_controls[] = {
    {SDL_SCANCODE_UP, CONTROL_THROTTLE},
    {SDL_SCANCODE_W, CONTROL_THROTTLE},
    {SDL_SCANCODE_DOWN, CONTROL_BRAKE},
    {SDL_SCANCODE_S, CONTROL_BRAKE},
    {SDL_SCANCODE_LEFT, CONTROL_STEER_LEFT},
    {SDL_SCANCODE_A, CONTROL_STEER_LEFT},
    {SDL_SCANCODE_RIGHT, CONTROL_STEER_RIGHT},
    {SDL_SCANCODE_D, CONTROL_STEER_RIGHT},
    {SDL_SCANCODE_SPACE, CONTROL_STOP},
    {SDL_SCANCODE_RETURN, CONTROL_RESUME},
    {SDL_SCANCODE_KP_ENTER, CONTROL_RESUME},
    {SDL_SCANCODE_B, CONTROL_HANDBRAKE},
    {SDL_SCANCODE_C, CONTROL_CLUTCH},
    {SDL_SCANCODE_X, CONTROL_OF(BUTTON_SHIFT_UP)},
    {SDL_SCANCODE_Z, CONTROL_OF(BUTTON_SHIFT_DOWN)},
    {SDL_SCANCODE_F, CONTROL_OF(BUTTON_DRIVE)},
    {SDL_SCANCODE_R, CONTROL_OF(BUTTON_REVERSE)},
    {SDL_SCANCODE_I, CONTROL_OF(BUTTON_STARTER)},
    {SDL_SCANCODE_Q, CONTROL_OF(BUTTON_INDICATE_LEFT)},
    {SDL_SCANCODE_E, CONTROL_OF(BUTTON_INDICATE_RIGHT)},
    {SDL_SCANCODE_L, CONTROL_OF(BUTTON_HEADLAMPS)},
    {SDL_SCANCODE_V, CONTROL_OF(BUTTON_WIPERS)},
    {SDL_SCANCODE_H, CONTROL_OF(BUTTON_HORN)},
    {SDL_SCANCODE_COMMA, CONTROL_OF(BUTTON_LOOK_LEFT)},
    {SDL_SCANCODE_PERIOD, CONTROL_OF(BUTTON_LOOK_RIGHT)},
    {SDL_SCANCODE_T, CONTROL_OF(BUTTON_RESPOND)},
    {SDL_SCANCODE_K, CONTROL_OF(BUTTON_HITCH)},
    {SDL_SCANCODE_BACKSPACE, CONTROL_OF(BUTTON_RECOVER)},
};

static const struct {
    SDL_GameControllerButton button;
    rig_control control;
} pad_controls[] = {
    {SDL_CONTROLLER_BUTTON_A, CONTROL_OF(BUTTON_DRIVE)},
    {SDL_CONTROLLER_BUTTON_B, CONTROL_OF(BUTTON_REVERSE)},
    {SDL_CONTROLLER_BUTTON_X, CONTROL_HANDBRAKE},
    {SDL_CONTROLLER_BUTTON_Y, CONTROL_OF(BUTTON_HORN)},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, CONTROL_OF(BUTTON_INDICATE_LEFT)},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, CONTROL_OF(BUTTON_INDICATE_RIGHT)},
    {SDL_CONTROLLER_BUTTON_DPAD_UP, CONTROL_OF(BUTTON_HEADLAMPS)},
    {SDL_CONTROLLER_BUTTON_DPAD_DOWN, CONTROL_OF(BUTTON_WIPERS)},
    {SDL_CONTROLLER_BUTTON_DPAD_LEFT, CONTROL_OF(BUTTON_LOOK_LEFT)},
    {SDL_CONTROLLER_BUTTON_DPAD_RIGHT, CONTROL_OF(BUTTON_LOOK_RIGHT)},
    {SDL_CONTROLLER_BUTTON_RIGHTSTICK, CONTROL_OF(BUTTON_RESPOND)},
    {SDL_CONTROLLER_BUTTON_LEFTSTICK, CONTROL_OF(BUTTON_HITCH)},
    {SDL_CONTROLLER_BUTTON_BACK, CONTROL_OF(BUTTON_RECOVER)},
    {SDL_CONTROLLER_BUTTON_START, CONTROL_OF(BUTTON_MENU)},
};

const key_help *desk_key_help(size_t *count)
{
    static const key_help rows[] = {
        {TR_LATER("Arrows, or W A S D"), TR_LATER("Throttle, brake and steering")},
        {TR_LATER("Space"), TR_LATER("Emergency stop: cuts the force and stops the car")},
        {TR_LATER("Enter"), TR_LATER("Resume after a stop")},
        {"F, R", TR_LATER("Drive, reverse")},
        {"X, Z", TR_LATER("Shift up, shift down")},
        {"C, B, I", TR_LATER("Clutch, handbrake, starter")},
        {"Q, E", TR_LATER("Left and right indicators")},
        {"L, V, H", TR_LATER("Headlamps, wipers, horn")},
        {TR_LATER("Comma, full stop"), TR_LATER("Look left, look right")},
        {"T, K", TR_LATER("Response button, hitch")},
        {TR_LATER("Backspace"), TR_LATER("Put the car back on the road")},
    };
    *count = COUNT_OF(rows);
    return rows;
}

/* SDL announces the pads that are there already as it does new ones. */
void desk_open(desk *self, bool uses_pads)
{
    *self = (desk){.uses_pads = uses_pads && SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) == 0};
}

void desk_close(desk *self)
{
    if (self->pad != NULL)
        SDL_GameControllerClose(self->pad);
    if (self->uses_pads)
        SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

static void set_switch(desk_device *device, rig_control control, bool is_on)
{
    if (is_on && !control_is_on(&device->shares, control))
        device->presses[control]++;
    device->shares.of[control] = is_on;
}

static bool is_held(const desk *self, rig_control control)
{
    for (size_t i = 0; i < COUNT_OF(key_controls); i++)
        if (key_controls[i].control == control && self->is_down[key_controls[i].key])
            return true;
    return false;
}

static bool take_key(desk *self, const SDL_KeyboardEvent *event)
{
    for (size_t i = 0; i < COUNT_OF(key_controls) && !event->repeat; i++)
        if (key_controls[i].key == event->keysym.scancode) {
            self->is_down[key_controls[i].key] = event->type == SDL_KEYDOWN;
            set_switch(&self->input.keys, key_controls[i].control, is_held(self, key_controls[i].control));
            return true;
        }
    return false;
}

/* SDL has a pad's layout for some wheels, whose pedals would then read as triggers. */
static bool open_first_pad(desk *self)
{
    for (int i = 0; self->uses_pads && self->pad == NULL && i < SDL_NumJoysticks(); i++)
        if (SDL_IsGameController(i) && SDL_JoystickGetDeviceType(i) != SDL_JOYSTICK_TYPE_WHEEL)
            self->pad = SDL_GameControllerOpen(i);
    self->input.has_pad = self->pad != NULL;
    self->input.has_lost_pad = self->input.has_lost_pad && self->pad == NULL;
    return true;
}

static bool lose_pad(desk *self)
{
    SDL_GameControllerClose(self->pad);
    self->pad = NULL;
    self->input.pad.shares = (control_shares){0};
    self->input.has_lost_pad = self->has_used_pad;
    self->has_used_pad = false;
    return open_first_pad(self);
}

static bool is_our_pad(const desk *self, SDL_JoystickID id)
{
    return self->pad != NULL && SDL_GameControllerFromInstanceID(id) == self->pad;
}

static double beyond(double share, double dead_zone)
{
    return clamp((fabs(share) - dead_zone) / (1 - dead_zone), 0, 1);
}

static bool take_pad_axis(desk *self, const SDL_ControllerAxisEvent *event)
{
    double share = event->value / (double)SDL_JOYSTICK_AXIS_MAX;
    double *shares = self->input.pad.shares.of;
    if (event->axis == SDL_CONTROLLER_AXIS_LEFTX)
        shares[CONTROL_STEERING] = -copysign(pow(beyond(share, STICK_DEAD_ZONE), STICK_CURVE), share);
    else if (event->axis == SDL_CONTROLLER_AXIS_TRIGGERRIGHT)
        shares[CONTROL_THROTTLE] = beyond(share, TRIGGER_DEAD_ZONE);
    else if (event->axis == SDL_CONTROLLER_AXIS_TRIGGERLEFT)
        shares[CONTROL_BRAKE] = beyond(share, TRIGGER_DEAD_ZONE);
    else
        return false;
    self->has_used_pad = self->has_used_pad || shares[CONTROL_THROTTLE] > 0;
    return true;
}

static bool take_pad_button(desk *self, const SDL_ControllerButtonEvent *event)
{
    for (size_t i = 0; i < COUNT_OF(pad_controls); i++)
        if (pad_controls[i].button == event->button) {
            set_switch(&self->input.pad, pad_controls[i].control, event->state == SDL_PRESSED);
            return true;
        }
    return false;
}

static bool take_event(desk *self, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return take_key(self, &event->key);
    case SDL_CONTROLLERDEVICEADDED:
        return open_first_pad(self);
    case SDL_CONTROLLERDEVICEREMOVED:
        return is_our_pad(self, event->cdevice.which) && lose_pad(self);
    case SDL_CONTROLLERAXISMOTION:
        return is_our_pad(self, event->caxis.which) && take_pad_axis(self, &event->caxis);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        return is_our_pad(self, event->cbutton.which) && take_pad_button(self, &event->cbutton);
    default:
        return false;
    }
}

bool desk_take_event(desk *self, const SDL_Event *event, double now_s)
{
    bool has_changed = take_event(self, event);
    if (has_changed)
        self->input.input_s = now_s;
    return has_changed;
}

void desk_rumble(desk *self, double strength, double now_s)
{
    if (!self->has_used_pad || (strength == 0 && self->rumble == 0) || now_s - self->rumbled_s < FORCE_RENEWAL_S)
        return;
    self->rumble = strength;
    self->rumbled_s = now_s;
    /* The heavy weight is for blows, and the light one for the road's texture. */
    SDL_GameControllerRumble(self->pad, (Uint16)(square(strength) * UINT16_MAX), (Uint16)(strength * UINT16_MAX),
                             (Uint32)(FORCE_EFFECT_S * 1000));
}
