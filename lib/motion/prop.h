/* A loose thing that slides or rolls in plan. The hub and any station that is pushing it run the same steps. */
#pragma once

#include "motion/contact.h"

#define PROP_STEP_S 0.02

void prop_strike(road_user *self, blow struck);

/* Friction, and the walls of `land`, which may be NULL. Also sets the acceleration, for dead reckoning. */
void prop_step(road_user *self, const ground *land, double step_s);

/* The blow that a contact gives its second body: the opposite impulse, and enough more to clear an overlap. */
blow prop_share_of(const road_user *self, const contact *found);
