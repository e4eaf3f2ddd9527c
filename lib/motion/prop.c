#include "motion/prop.h"

#define FASTEST_M_S 60.0
#define FASTEST_RAD_S 12.0
#define ALLOWED_DEPTH_M 0.03
#define CLEARING_PER_S 6.0
#define MOST_CLEARING_M_S 2.0
#define STRIDE_M 0.1 /* less than half of the thinnest prop, so that none jumps a wall */

enum {
    MOST_WALLS = 64
};

/* As shares of its weight: along it, across it, and against turning at its radius of gyration. */
typedef struct prop_friction {
    double along, across, turning;
} prop_friction;

static prop_friction friction_of(body_model model)
{
    switch (model) {
    case BODY_BALL:
        return (prop_friction){0.06, 0.06, 0.1};
    case BODY_BEAM:
        return (prop_friction){0.15, 0.15, 0.13};
    case BODY_HATCHBACK:
    case BODY_SALOON:
    case BODY_VAN:
    case BODY_BUS:
        return (prop_friction){0.04, 0.8, 0.7};
    default:
        return (prop_friction){0.6, 0.6, 0.4};
    }
}

void prop_strike(road_user *self, blow struck)
{
    const body_shape *shape = body_shape_of(self->model);
    xy velocity = xy_add_scaled(xy_of(self->state.velocity), struck.impulse_n_s, 1 / shape->mass_kg);
    self->state.velocity = xyz_at(xy_scale(velocity, FASTEST_M_S / fmax(xy_length(velocity), FASTEST_M_S)), 0);
    double fastest_rad_s = fmin(FASTEST_RAD_S, FASTEST_M_S / shape->length_m);
    self->state.yaw_rate_rad_s = clamp(self->state.yaw_rate_rad_s + struck.twist_n_m_s / shape->yaw_inertia_kg_m2,
                                       -fastest_rad_s, fastest_rad_s);
}

/* In its own frame. Equal friction both ways acts against the sliding, whatever its direction. */
static xy slowed(xy velocity, prop_friction friction, double fall_m_s)
{
    if (friction.along == friction.across)
        return xy_scale(xy_unit(velocity), approach(xy_length(velocity), 0, friction.along * fall_m_s));
    return (xy){approach(velocity.x, 0, friction.along * fall_m_s),
                approach(velocity.y, 0, friction.across * fall_m_s)};
}

/* An overlap is undone no faster than it can arise, so a prop that was put down in a wall is not flung out. */
static void touch_wall(road_user *self, const ground_wall *wall, double stride_m)
{
    contact found;
    if (!body_meets_wall(self, wall, &found))
        return;
    prop_strike(self, blow_at(xy_sub(found.point, xy_of(self->state.position)), found.impulse_n_s));
    xy clearing = xy_scale(found.normal, clamp(found.depth_m - ALLOWED_DEPTH_M, 0, stride_m));
    self->state.position = xyz_add(self->state.position, xyz_at(clearing, 0));
}

static void travel(road_user *self, const ground *land, double step_s)
{
    motion_state *state = &self->state;
    const body_shape *shape = body_shape_of(self->model);
    double reach_m = hypot(fmax(shape->nose_m, shape->length_m - shape->nose_m), shape->width_m / 2);
    double furthest_m = (xyz_length(state->velocity) + fabs(state->yaw_rate_rad_s) * reach_m) * step_s;
    ground_wall walls[MOST_WALLS];
    size_t wall_count = land != NULL && furthest_m > 0
                            ? ground_walls_near(land, state->position, reach_m + furthest_m, walls, MOST_WALLS)
                            : 0;
    int strides = wall_count > 0 ? (int)ceil(furthest_m / STRIDE_M) : 1;
    for (int stride = 0; stride < strides; stride++) {
        state->position = xyz_add(state->position, xyz_scale(state->velocity, step_s / strides));
        state->heading_rad = angle_wrap(state->heading_rad + state->yaw_rate_rad_s * step_s / strides);
        for (size_t index = 0; index < wall_count; index++)
            touch_wall(self, &walls[index], furthest_m / strides);
    }
}

void prop_step(road_user *self, const ground *land, double step_s)
{
    const body_shape *shape = body_shape_of(self->model);
    motion_state *state = &self->state;
    prop_friction friction = friction_of(self->model);
    double fall_m_s = GRAVITY_M_S2 * step_s;
    xy forward = xy_from_heading(state->heading_rad);
    xy before = xy_of(state->velocity);
    xy after = xy_to_world(slowed(xy_to_local(before, forward), friction, fall_m_s), forward);
    double gyration_m = sqrt(shape->yaw_inertia_kg_m2 / shape->mass_kg);
    state->yaw_rate_rad_s = approach(state->yaw_rate_rad_s, 0, friction.turning * fall_m_s / gyration_m);

    state->t += step_s;
    state->velocity = xyz_at(after, 0);
    state->acceleration = xy_length(after) > 0 ? xy_scale(xy_sub(after, before), 1 / step_s) : (xy){0, 0};
    travel(self, land, step_s);
}

blow prop_share_of(const road_user *self, const contact *found)
{
    const body_shape *shape = body_shape_of(self->model);
    xy arm = xy_sub(found->point, xy_of(self->state.position));
    double clearing_m_s = fmin((found->depth_m - ALLOWED_DEPTH_M) * CLEARING_PER_S, MOST_CLEARING_M_S);
    double missing_m_s = fmax(0, clearing_m_s + fmin(0, found->closing_m_s));
    double mobility = 1 / shape->mass_kg + square(xy_cross(arm, found->normal)) / shape->yaw_inertia_kg_m2;
    return blow_at(arm, xy_scale(xy_add_scaled(found->impulse_n_s, found->normal, missing_m_s / mobility), -1));
}
