/* A sector's buildings, at every level of detail, with their solid walls and their occluders. */
#pragma once

#include "osm/repairs.h"
#include "site/site.h"

void build_buildings(site *self, repairs *report);
