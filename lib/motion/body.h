/* The kinds of moving thing, with the sizes that physics, the network and the picture all go by. */
#pragma once

#include <stdbool.h>

typedef enum body_model {
    BODY_HATCHBACK,
    BODY_SALOON,
    BODY_VAN,
    BODY_BUS,
    BODY_CYCLIST,
    BODY_PEDESTRIAN,
    BODY_CONE,
    BODY_BALL,
    BODY_BEAM,
    BODY_CHILD,
    BODY_DOOR,   /* of a parked car; its nose is its hinge */
    BODY_SIGNAL, /* portable lights, which are red with LAMP_BRAKE and else green */
    BODY_COUNT,
} body_model;

typedef struct body_shape {
    const char *name;
    double length_m, width_m, height_m;
    double centre_height_m;           /* of the centre of gravity, above the ground */
    double nose_m;                    /* from the centre of gravity forward to the front bumper */
    double front_axle_m, rear_axle_m; /* distances from the centre of gravity; 0 with no wheels */
    double mass_kg, yaw_inertia_kg_m2;
} body_shape;

const body_shape *body_shape_of(body_model model);

static inline double body_wheelbase_m(body_model body)
{
    return body_shape_of(body)->front_axle_m + body_shape_of(body)->rear_axle_m;
}

static inline bool body_is_on_foot(body_model body)
{
    return body == BODY_PEDESTRIAN || body == BODY_CHILD;
}
