/* Which lanes can all reach each other. */
#pragma once

#include "city/city.h"

/* Narrows `is_member`, one flag a lane, to the set of greatest length whose lanes can all reach each other over
 * members alone. It is left empty when no member can reach itself. */
void city_keep_largest_circuit(const city *self, bool may_change_lanes, bool *is_member);
