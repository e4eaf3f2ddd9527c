/* An impulse in plan, as it acts on one body's centre of gravity. */
#pragma once

#include "base/geometry.h"

typedef struct blow {
    xy impulse_n_s;
    double twist_n_m_s; /* anticlockwise */
} blow;

static inline blow blow_at(xy arm, xy impulse_n_s)
{
    return (blow){impulse_n_s, xy_cross(arm, impulse_n_s)};
}

static inline blow blow_add_scaled(blow first, blow second, double factor)
{
    return (blow){xy_add_scaled(first.impulse_n_s, second.impulse_n_s, factor),
                  first.twist_n_m_s + second.twist_n_m_s * factor};
}
