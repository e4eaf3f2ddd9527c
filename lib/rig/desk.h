/* The keyboard and the game pad, from SDL's events. For the main thread. */
#pragma once

#include "rig/control.h"

#include <SDL.h>

/* One of the two, as plain data for the control thread. */
typedef struct desk_device {
    control_shares shares;
    uint8_t presses[CONTROL_COUNT]; /* counted, since a press and its release may arrive in one frame */
} desk_device;

typedef struct desk_input {
    desk_device keys, pad;
    bool has_pad;
    bool has_lost_pad; /* the one that was being driven with */
    double input_s;
} desk_input;

typedef struct desk {
    desk_input input;
    bool is_down[SDL_NUM_SCANCODES];
    bool uses_pads, has_used_pad;
    SDL_GameController *pad;
    double rumble, rumbled_s;
} desk;

/* One row of the help page. Pass both strings through TR. */
typedef struct key_help {
    const char *keys, *action;
} key_help;

const key_help *desk_key_help(size_t *count);

void desk_open(desk *self, bool uses_pads);
void desk_close(desk *self);

/* True when `input` has changed. */
bool desk_take_event(desk *self, const SDL_Event *event, double now_s);

/* `strength` is from 0 to 1. Like a wheel's force, the rumble ends by itself unless it is renewed. */
void desk_rumble(desk *self, double strength, double now_s);
