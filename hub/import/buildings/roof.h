/* Roofs over a ring of any shape. A pitched one is the lowest of a few planes that are set by the ring's frame. */
#pragma once

#include "buildings/design.h"
#include "buildings/footprint.h"

/* Also fills in the gables. Fails, having built nothing, if the ring is too tangled or too long for ear clipping. */
bool build_roof(mesher *built, ring outline, frame box, const building_design *design, double eaves_z_m);
