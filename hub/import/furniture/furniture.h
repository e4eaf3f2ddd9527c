/* What stands by the roads and on the land. */
#pragma once

#include "site/site.h"

/* Signals, signs and street names. They come first, so that they have the pick of the places. */
void place_signs(site *self);

void place_lamps(site *self);

/* Trees, hedges and garden walls. The site's mosaic must show the ground. */
void place_greenery(site *self);
