/* Between motion in a city and motion as DIS gives it, from the Earth's centre. A city's height is taken as the height
 * above the ellipsoid. */
#pragma once

#include "city/projection.h"
#include "gateway/pdu.h"
#include "motion/motion_state.h"

xyz earth_vector_of(const projection *origin, xyz in_city);

/* Fills in the place, the attitude and the terms for RVW. */
void entity_state_set_motion(entity_state_pdu *self, const projection *origin, const motion_state *state);

/* Where the entity is `elapsed_s` after its PDU, by the algorithm that it names. The state's t is left at 0. */
motion_state entity_state_motion_after(const entity_state_pdu *self, const projection *origin, double elapsed_s);
