/* All that is painted on a sector's roads, in the manner of the city's country. */
#pragma once

#include "site/site.h"

void build_markings(site *self);
