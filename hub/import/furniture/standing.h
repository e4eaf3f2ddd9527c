/* Finding room for things that stand on a pole or a trunk. */
#pragma once

#include "site/site.h"

#define POLE_SETBACK_M 0.55 /* from the kerb */
#define POLE_ROOM_M 0.3
#define POLE_SPACING_M 0.9

/* Whether a foot here is `room_m` from every carriageway that it could obstruct, and is in no building. */
bool has_standing_room(site *self, xyz foot, double room_m);

/* Whether a fixture already stands within `room_m`. */
bool is_crowded(const site *self, xy foot, double room_m);

/* Whether a plate here would hide a signal, a stop sign or a give-way sign from those who must obey it. */
bool hides_a_control(const site *self, xy foot);

/* A signal, a stop sign or a give-way sign. */
bool is_control(const scenery_fixture *fixture);

void add_fixture(site *self, scenery_fixture fixture, xyz foot);
