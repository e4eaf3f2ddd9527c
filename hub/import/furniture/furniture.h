/* What stands by the roads and on the land. */
#pragma once

#include "site/site.h"

/* Signals, signs, street names and lamps. */
void place_street_furniture(site *self);

/* Trees, hedges and garden walls. The site's mosaic must show the ground. */
void place_greenery(site *self);
