#include "gateway/earth_motion.h"

enum {
    SIMPSON_INTERVALS = 16
};

/* Three unit vectors at right angles, in some outer frame. */
typedef struct axes {
    xyz x, y, z;
} axes;

static xyz out_of(axes frame, xyz inner)
{
    return xyz_add(xyz_add(xyz_scale(frame.x, inner.x), xyz_scale(frame.y, inner.y)), xyz_scale(frame.z, inner.z));
}

static xyz into(axes frame, xyz outer)
{
    return (xyz){xyz_dot(frame.x, outer), xyz_dot(frame.y, outer), xyz_dot(frame.z, outer)};
}

static axes axes_out_of(axes frame, axes inner)
{
    return (axes){out_of(frame, inner.x), out_of(frame, inner.y), out_of(frame, inner.z)};
}

static axes axes_into(axes frame, axes outer)
{
    return (axes){into(frame, outer.x), into(frame, outer.y), into(frame, outer.z)};
}

/* Turned about z, then about the new y, then about the new x. */
static axes axes_of_angles(xyz angles)
{
    xy psi = xy_from_heading(angles.x), theta = xy_from_heading(angles.y), phi = xy_from_heading(angles.z);
    xyz x = xyz_at(xy_scale(psi, theta.x), -theta.y), level_y = xyz_at(xy_left(psi), 0),
        level_z = xyz_cross(x, level_y);
    xyz y = xyz_add(xyz_scale(level_y, phi.x), xyz_scale(level_z, phi.y));
    return (axes){x, y, xyz_cross(x, y)};
}

static xyz angles_of_axes(axes body)
{
    return (xyz){atan2(body.x.y, body.x.x), -asin(clamp(body.x.z, -1, 1)), atan2(body.y.z, body.z.z)};
}

/* A city's body axes run forward, left and up, and those of DIS forward, right and down. */
static axes upside_down(axes body)
{
    return (axes){body.x, xyz_scale(body.y, -1), xyz_scale(body.z, -1)};
}

static axes city_axes(const projection *origin)
{
    xy outwards = xy_from_heading(radians(origin->longitude_deg));
    xyz east = xyz_at(xy_left(outwards), 0), up = xyz_at(xy_scale(outwards, origin->cosine), origin->sine);
    return (axes){east, xyz_cross(up, east), up};
}

xyz earth_vector_of(const projection *origin, xyz in_city)
{
    return out_of(city_axes(origin), in_city);
}

void entity_state_set_motion(entity_state_pdu *self, const projection *origin, const motion_state *state)
{
    axes body = upside_down(axes_of_angles((xyz){state->heading_rad, -state->pitch_rad, state->roll_rad}));
    self->algorithm = DIS_RVW;
    self->location = earth_centred_of(projection_to_globe(origin, xy_of(state->position)), state->position.z);
    self->velocity = earth_vector_of(origin, state->velocity);
    self->acceleration = earth_vector_of(origin, xyz_at(state->acceleration, 0));
    self->orientation = angles_of_axes(axes_out_of(city_axes(origin), body));
    self->angular_velocity = into(body, (xyz){0, 0, state->yaw_rate_rad_s});
}

/* Rodrigues' rotation, by the length of `turn` about its direction. */
static xyz turned(xyz vector, xyz turn)
{
    xyz axis = xyz_unit(turn);
    xy angle = xy_from_heading(xyz_length(turn));
    return xyz_add(xyz_add(xyz_scale(vector, angle.x), xyz_scale(xyz_cross(axis, vector), angle.y)),
                   xyz_scale(axis, xyz_dot(axis, vector) * (1 - angle.x)));
}

/* The terms that an algorithm uses. The others are zero. */
typedef struct terms {
    xyz velocity, acceleration; /* in the world's axes, as the body stood at the PDU */
    xyz spin;                   /* likewise */
    bool follows_body, turns_body;
} terms;

static terms terms_of(const entity_state_pdu *self, axes body)
{
    dis_algorithm named = self->algorithm;
    if (named <= DIS_STATIC || named > DIS_FVB)
        return (terms){0};
    terms used = {.follows_body = named >= DIS_FPB,
                  .turns_body = named == DIS_RPW || named == DIS_RVW || named == DIS_RPB || named == DIS_RVB,
                  .spin = out_of(body, self->angular_velocity)};
    used.velocity = used.follows_body ? out_of(body, self->velocity) : self->velocity;
    if (named == DIS_RVW || named == DIS_FVW || named == DIS_RVB || named == DIS_FVB)
        used.acceleration = used.follows_body ? out_of(body, self->acceleration) : self->acceleration;
    return used;
}

static xyz velocity_after(const terms *used, double elapsed_s)
{
    xyz velocity = xyz_add(used->velocity, xyz_scale(used->acceleration, elapsed_s));
    return used->follows_body ? turned(velocity, xyz_scale(used->spin, elapsed_s)) : velocity;
}

/* Simpson's rule, which is exact for the algorithms in the world's axes. */
static xyz travel_after(const terms *used, double elapsed_s)
{
    int intervals = used->follows_body ? SIMPSON_INTERVALS : 2;
    xyz sum = xyz_add(velocity_after(used, 0), velocity_after(used, elapsed_s));
    for (int point = 1; point < intervals; point++)
        sum = xyz_add(sum, xyz_scale(velocity_after(used, elapsed_s * point / intervals), point % 2 != 0 ? 4 : 2));
    return xyz_scale(sum, elapsed_s / intervals / 3);
}

motion_state entity_state_motion_after(const entity_state_pdu *self, const projection *origin, double elapsed_s)
{
    axes city = city_axes(origin), body = axes_of_angles(self->orientation);
    terms used = terms_of(self, body);
    xyz turn = xyz_scale(used.spin, elapsed_s), velocity = velocity_after(&used, elapsed_s);
    xyz acceleration = used.follows_body ? xyz_add(turned(used.acceleration, turn), xyz_cross(used.spin, velocity))
                                         : used.acceleration;
    if (used.turns_body)
        body = (axes){turned(body.x, turn), turned(body.y, turn), turned(body.z, turn)};
    xyz angles = angles_of_axes(upside_down(axes_into(city, body)));

    double height_m = 0;
    lat_lon place = globe_place_of(xyz_add(self->location, travel_after(&used, elapsed_s)), &height_m);
    return (motion_state){.position = xyz_at(projection_to_plane(origin, place), height_m),
                          .velocity = into(city, velocity),
                          .acceleration = xy_of(into(city, acceleration)),
                          .heading_rad = angles.x,
                          .pitch_rad = -angles.y,
                          .roll_rad = angles.z,
                          .yaw_rate_rad_s = used.turns_body ? xyz_dot(city.z, used.spin) : 0};
}
