/* One run of the wizard, with real devices and a person. */
#pragma once

#include "base/error.h"
#include "rig/setup.h"

/* In a window, or in the terminal when asked or when there is no display. See wizard_start for `only`.
 * Fails when the person leaves before the end. */
bool sit_through_wizard(bool in_terminal, const bool *only, rig_setup *found, error *err);
