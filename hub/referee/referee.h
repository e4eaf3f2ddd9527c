/* The hub's share of what drivers do to each other: it settles collisions, makes couplings and moves props.
 * It adds the commands tow, ride, unhitch, prop and clear_props. */
#pragma once

#include "school/school.h"

void referee_join_school(school *host);
