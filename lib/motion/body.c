#include "motion/body.h"

const body_shape *body_shape_of(body_model model)
{
    static const body_shape shapes[BODY_COUNT] = {
        [BODY_HATCHBACK] = {"hatchback", 4.298, 1.674, 1.42, 0.5578, 1.80, 0.8839, 1.5088, 1225.9, 1538.9},
        [BODY_SALOON] = {"saloon", 4.508, 1.610, 1.40, 0.5749, 2.02, 1.1562, 1.4227, 1093.3, 1791.6},
        [BODY_VAN] = {"van", 4.569, 1.844, 1.95, 0.7478, 2.20, 1.1508, 1.3211, 1478.9, 2473.1},
        [BODY_BUS] = {"bus", 11.0, 2.5, 3.1, 1.1, 5.5, 3.0, 2.6, 12000, 1.27e5},
        [BODY_CYCLIST] = {"cyclist", 1.8, 0.6, 1.75, 1.0, 0.9, 0.55, 0.55, 90, 27},
        [BODY_PEDESTRIAN] = {"pedestrian", 0.4, 0.55, 1.72, 0.95, 0.2, 0, 0, 75, 1.5},
        [BODY_CONE] = {"cone", 0.4, 0.4, 0.7, 0.2, 0.2, 0, 0, 4, 0.06},
        [BODY_BALL] = {"ball", 1.5, 1.5, 1.5, 0.75, 0.75, 0, 0, 40, 15},
        [BODY_BEAM] = {"beam", 60, 0.6, 0.6, 0.3, 30, 0, 0, 600, 1.8e5},
        [BODY_CHILD] = {"child", 0.3, 0.38, 1.2, 0.66, 0.15, 0, 0, 25, 0.3},
        [BODY_DOOR] = {"door", 1.1, 0.1, 1.36, 0.7, 0.55, 0, 0, 30, 3},
        [BODY_SIGNAL] = {"portable-signal", 0.5, 0.5, 2.6, 0.6, 0.25, 0, 0, 120, 5},
    };
    return &shapes[model];
}
