/* The [device NAME] sections and the controls' inputs, which rig files and personal profiles share. */
#pragma once

#include "base/settings.h"
#include "rig/wiring.h"

#include <glib.h>

#define PERCENT 100.0

void wiring_take_settings(wiring *self, settings *file);

void wiring_write_devices(const wiring *self, GString *text);

/* The keys of one control's section, without its heading. Nothing for a control that is not bound. */
void wiring_write_binding(const wiring *self, rig_control control, GString *text);
