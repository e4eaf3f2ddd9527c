/* Works a menu from the driver's seat: turn or use the paddles to move, the throttle to choose, the brake to go back.
 */
#pragma once

#include "menu/menu.h"
#include "motion/controls.h"

/* The zero value waits until all is at rest, so that the foot that was down when a menu opened chooses nothing. */
typedef struct wheel_keys {
    bool has_rested;
    menu_key held;
    double repeat_s;
} wheel_keys;

menu_key wheel_keys_step(wheel_keys *self, const controls *input, double now_s);
