/* The bays of car parks. */
#pragma once

#include "site/site.h"

/* At right angles to a service road, on both sides, wherever a car park has room for one. */
void paint_bays(site *self, const piece *aisle);
