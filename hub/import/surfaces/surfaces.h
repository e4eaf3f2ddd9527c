/* The ground, the roads and their structures, at every level of detail. */
#pragma once

#include "site/site.h"

/* `furnish` is called while the site's mosaic shows the ground at its finest, so that it can ask what lies where. */
void build_surfaces(site *self, int sheet_count, void (*furnish)(site *self));
