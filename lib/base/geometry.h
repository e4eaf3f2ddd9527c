/* Points, angles and small numeric steps. Metres, x east, y north, z up; headings anticlockwise from east. */
#pragma once

#include <math.h>

#define GRAVITY_M_S2 9.81
#define MS_PER_S 1e3
#define KMH_PER_M_S 3.6
#define MPH_PER_M_S 2.2369362920544

typedef struct xy {
    double x, y;
} xy;
typedef struct xyz {
    double x, y, z;
} xyz;

static inline double clamp(double value, double low, double high)
{
    return value < low ? low : (value > high ? high : value);
}
static inline double mix(double from, double to, double share)
{
    return from + (to - from) * share;
}
static inline double square(double value)
{
    return value * value;
}

/* Rises from 0 at or below 0 to 1 at or above 1, with no kink. */
static inline double smoothstep(double share)
{
    share = clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

/* `value`, moved towards `target` by at most `step`. */
static inline double approach(double value, double target, double step)
{
    return value + clamp(target - value, -step, step);
}

static inline double radians(double angle_deg)
{
    return angle_deg * (M_PI / 180);
}
static inline double degrees(double angle_rad)
{
    return angle_rad * (180 / M_PI);
}

/* The same angle, from -pi to pi. */
static inline double angle_wrap(double angle_rad)
{
    return fabs(angle_rad) <= M_PI ? angle_rad : remainder(angle_rad, 2 * M_PI);
}

static inline xy xy_add(xy a, xy b)
{
    return (xy){a.x + b.x, a.y + b.y};
}
static inline xy xy_sub(xy a, xy b)
{
    return (xy){a.x - b.x, a.y - b.y};
}
static inline xy xy_scale(xy a, double factor)
{
    return (xy){a.x * factor, a.y * factor};
}
static inline xy xy_add_scaled(xy a, xy b, double factor)
{
    return (xy){a.x + b.x * factor, a.y + b.y * factor};
}
static inline xy xy_mix(xy from, xy to, double share)
{
    return xy_add_scaled(from, xy_sub(to, from), share);
}
static inline double xy_dot(xy a, xy b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive when b points to the left of a. */
static inline double xy_cross(xy a, xy b)
{
    return a.x * b.y - a.y * b.x;
}
static inline double xy_length(xy a)
{
    return sqrt(xy_dot(a, a));
}
static inline double xy_distance(xy a, xy b)
{
    return xy_length(xy_sub(a, b));
}
static inline xy xy_left(xy a)
{
    return (xy){-a.y, a.x};
}
static inline xy xy_from_heading(double heading_rad)
{
    return (xy){cos(heading_rad), sin(heading_rad)};
}
static inline double xy_heading(xy a)
{
    return atan2(a.y, a.x);
}

/* Zero stays zero. */
static inline xy xy_unit(xy a)
{
    double length = xy_length(a);
    return length > 0 ? xy_scale(a, 1 / length) : a;
}

/* Between the world's frame and one whose x axis is the unit vector `forward`. */
static inline xy xy_to_world(xy local, xy forward)
{
    return xy_add_scaled(xy_scale(forward, local.x), xy_left(forward), local.y);
}
static inline xy xy_to_local(xy world, xy forward)
{
    return (xy){xy_dot(forward, world), xy_cross(forward, world)};
}

/* How far from `from` (0) to `to` (1) the segment comes nearest to `point`. */
static inline double xy_nearest_share(xy from, xy to, xy point)
{
    xy along = xy_sub(to, from);
    double length_squared = xy_dot(along, along);
    return length_squared > 0 ? clamp(xy_dot(xy_sub(point, from), along) / length_squared, 0, 1) : 0;
}

static inline xy xy_of(xyz a)
{
    return (xy){a.x, a.y};
}
static inline xyz xyz_at(xy a, double z)
{
    return (xyz){a.x, a.y, z};
}
static inline xyz xyz_add(xyz a, xyz b)
{
    return (xyz){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline xyz xyz_sub(xyz a, xyz b)
{
    return (xyz){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline xyz xyz_scale(xyz a, double factor)
{
    return (xyz){a.x * factor, a.y * factor, a.z * factor};
}
static inline xyz xyz_mix(xyz from, xyz to, double share)
{
    return xyz_add(from, xyz_scale(xyz_sub(to, from), share));
}
static inline double xyz_dot(xyz a, xyz b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline xyz xyz_cross(xyz a, xyz b)
{
    return (xyz){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double xyz_length(xyz a)
{
    return sqrt(xyz_dot(a, a));
}
static inline xyz xyz_unit(xyz a)
{
    double length = xyz_length(a);
    return length > 0 ? xyz_scale(a, 1 / length) : a;
}
