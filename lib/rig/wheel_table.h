/* What is known of each model of wheel, from assets/rig/wheels.tsv: how to drive with it uncalibrated, and what to do
 * when it does not work. */
#pragma once

#include "base/error.h"
#include "devices/survey.h"
#include "rig/setup.h"

typedef struct wheel_table wheel_table;

wheel_table *wheel_table_load(error *err); /* NULL on failure */
void wheel_table_free(wheel_table *self);

/* A survey that also has the listed wheels which are on USB and give no input. */
void wheel_table_survey(const wheel_table *self, survey *found);

/* Whether the table has all of this device's axes, and the device has them too. */
bool wheel_is_known(const wheel_table *self, const device_facts *facts);

/* For a known wheel. `state` gives the ranges of its axes. */
rig_setup wheel_known_setup(const wheel_table *self, const device_facts *facts, const device_state *state);

/* The greatest share of this model's force that is set without the user's say. */
double wheel_safe_strength(const wheel_table *self, const device_facts *facts);

/* One translated line that says exactly what to do about a device that cannot be opened, lacks its driver or is in
 * the wrong mode. NULL when nothing is wrong. For the caller to g_free. */
char *wheel_remedy(const wheel_table *self, const device_facts *facts);
