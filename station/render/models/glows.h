/* Soft sprites for the "glow" shader: halos round lamps, shadows under things, and drops on the windscreen. */
#pragma once

#include "models/sprites.h"
#include "view/lens.h"

typedef struct halo {
    xyz at;
    xyz facing; /* a unit vector, or zero for a lamp that is seen from all round */
    uint32_t colour;
    double strength;
    double radius_m; /* from near by; a far halo keeps a few pixels, as a real lamp does in the eye */
} halo;

void glows_add_halo(sprites *glows, const view *seen_by, const halo *glare);

/* Darkens the ground below a body of that size which stands at `foot`, and where the sun casts its shadow. `sunshine`
 * is the view's, as far as it reaches there. */
void glows_add_shadow(sprites *glows, const view *seen_by, const pose *foot, xyz size_m, double strength,
                      double sunshine);

/* `towards` is a unit vector from the eye. */
void glows_add_drop(sprites *glows, const view *seen_by, xyz towards, double radius_rad, double strength);
