/* Paints a sheet of the sector on the site's mosaic, and gives each vertex its height. */
#pragma once

#include "site/site.h"

void lay_out_sheet(site *self, int sheet);
