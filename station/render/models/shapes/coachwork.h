/* Cars, vans and buses: a body lofted through the cross-sections of assets/models/NAME.csv, with wheels and door
 * mirrors. Windows, lamps and seams are in the skin, NAME.svg, so every level of detail shows the same ones. */
#pragma once

#include "base/error.h"
#include "motion/body.h"
#include "shapes/mesh.h"

/* Places are in centimetres, as in the skin: x from the tail, y to the left and z from the ground. */
typedef struct coachwork {
    double wheel_radius_cm, tyre_width_cm;
    xyz mirror_cm, mirror_size_cm;
    xyz headlamp_cm, tail_lamp_cm, front_indicator_cm, rear_indicator_cm;

    /* The skin is in rows: the flank; the front, the rear and a wheel; and any flank of its own for the kerb side. */
    double skin_width_cm, skin_row_cm;
    int skin_rows;
} coachwork;

/* NULL for a body that is no motor vehicle. */
const coachwork *coachwork_of(body_model body);

/* From a place in the skin's terms to the mesh's, whose origin is on the ground below the centre of gravity. */
xyz coachwork_place(body_model body, xyz place_cm);

/* Builds into an empty mesh, which the caller frees whether or not this succeeds. */
bool coachwork_build(body_model body, int level, bool has_kerb_on_left, mesh *built, error *err);
