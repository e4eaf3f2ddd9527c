/* Trees, one unit high. A near tree is a trunk among clumps of leaves that turn to face the eye; a far one is a single
 * picture of those same clumps. A vertex's `cosine` holds its way to the right and up from its `position`. */
#pragma once

#include "artwork/artwork.h"
#include "shapes/mesh.h"

typedef enum species {
    SPECIES_BROADLEAF,
    SPECIES_CONIFER,
    SPECIES_COUNT
} species;

enum {
    FOLIAGE_LEVELS = 2
};

/* One picture for every species and level. */
cairo_t *foliage_paint(void);

mesh foliage_build(species kind, int level);
