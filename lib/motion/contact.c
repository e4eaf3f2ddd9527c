#include "motion/contact.h"

#include "motion/outline.h"

#define RESTITUTION 0.15
#define BOUNCES_FROM_M_S 1.0 /* a slower touch does not bounce, so a steady push is quiet */
#define SCRAPING_FRICTION 0.35
#define ALLOWED_DEPTH_M 0.005

/* Another body is seen late and moved by someone else, so an overlap with it is undone gently. */
#define BODY_CLEARING_M_S 3.0
#define BODY_CLEARING_PER_S 40.0
#define FASTEST_BODY_M_S 120.0
#define FASTEST_BODY_RAD_S 20.0
#define MOST_LEVEL_DIFFERENCE_M 2.0

#define WALL_CLEARING_M_S 100.0
#define SAME_HIT_S 3.0
#define LEAST_HIT_M_S 0.3
#define WALL_HEIGHT_SHARE 0.6 /* of the centre of gravity's height: lower things are left to the wheels */
#define MOST_WALLS 48

/* How one side of a contact gives way to an impulse. A wall's values are all zero. */
typedef struct yielding {
    xy arm, velocity; /* of the touching point */
    double per_kg, per_kg_m2;
} yielding;

static double mobility(const yielding *side, xy direction)
{
    return side->per_kg + side->per_kg_m2 * square(xy_cross(side->arm, direction));
}

static xy velocity_change(const yielding *side, xy impulse_n_s)
{
    return xy_add_scaled(xy_scale(impulse_n_s, side->per_kg), xy_left(side->arm),
                         side->per_kg_m2 * xy_cross(side->arm, impulse_n_s));
}

static yielding yielding_of_car(const vehicle *car, xy point)
{
    xy arm = xy_sub(point, xy_of(car->body.position));
    return (yielding){arm, xy_of(chassis_velocity_at(&car->body, xyz_at(arm, 0))), 1 / car->spec.mass_kg,
                      1 / car->spec.yaw_inertia_kg_m2};
}

static yielding yielding_of_body(const road_user *other, xy point)
{
    const body_shape *shape = body_shape_of(other->model);
    xy arm = xy_sub(point, xy_of(other->state.position));
    return (yielding){arm, xy_add_scaled(xy_of(other->state.velocity), xy_left(arm), other->state.yaw_rate_rad_s),
                      1 / shape->mass_kg, 1 / shape->yaw_inertia_kg_m2};
}

/* Stops the closing, and then as much of the sliding as friction can. Neither part can add energy. */
static xy impulse_between(const yielding *own, const yielding *other, xy normal, double closing_m_s)
{
    double bounce = closing_m_s > BOUNCES_FROM_M_S ? RESTITUTION : 0;
    double push_n_s = (1 + bounce) * closing_m_s / (mobility(own, normal) + mobility(other, normal));
    xy push = xy_scale(normal, push_n_s);
    xy relative = xy_add(xy_sub(own->velocity, other->velocity),
                         xy_add(velocity_change(own, push), velocity_change(other, push)));
    xy tangent = xy_left(normal);
    double stopping_n_s = -xy_dot(relative, tangent) / (mobility(own, tangent) + mobility(other, tangent));
    double most_n_s = SCRAPING_FRICTION * push_n_s;
    return xy_add_scaled(push, tangent, clamp(stopping_n_s, -most_n_s, most_n_s));
}

static void take_blow(vehicle *car, const yielding *own, xy impulse_n_s)
{
    chassis_strike(&car->body, &car->spec, own->arm, impulse_n_s);
    car->impact_m_s += xy_length(impulse_n_s) * own->per_kg;

    xy forward = car->body.level_forward;
    xy at_front_axle = xy_to_local(xy_scale(impulse_n_s, own->per_kg), forward);
    at_front_axle.y += car->wheels[WHEEL_FRONT_LEFT].mount.x * own->per_kg_m2 * xy_cross(own->arm, impulse_n_s);
    steering_jolt(&car->steering, at_front_axle,
                  2 * xy_cross(forward, own->arm) / body_shape_of(car->spec.body)->width_m);
}

static contact collide(vehicle *car, const overlap *touch, const yielding *other, double clearing_m)
{
    yielding own = yielding_of_car(car, touch->point);
    contact result = {.point = touch->point,
                      .closing_m_s = fmax(0, xy_dot(xy_sub(other->velocity, own.velocity), touch->normal))};
    if (result.closing_m_s > 0) {
        result.impulse_n_s = impulse_between(&own, other, touch->normal, result.closing_m_s);
        take_blow(car, &own, result.impulse_n_s);
    }
    double own_share = own.per_kg / (own.per_kg + other->per_kg);
    double move_m = own_share * clamp(touch->depth_m - ALLOWED_DEPTH_M, 0, clearing_m);
    car->body.position = xyz_add(car->body.position, xyz_at(xy_scale(touch->normal, move_m), 0));
    return result;
}

static outline outline_of_car(const vehicle *car)
{
    return outline_of_body(car->spec.body, xy_of(car->body.position), car->body.level_forward);
}

/* Comparisons with a NaN fail, so one is never within reach. */
static bool is_within_reach(const vehicle *car, const road_user *other)
{
    if (other->model >= BODY_COUNT)
        return false;
    xyz apart = xyz_sub(other->state.position, car->body.position);
    double reach_m = body_shape_of(car->spec.body)->length_m + body_shape_of(other->model)->length_m;
    return xy_dot(xy_of(apart), xy_of(apart)) < square(reach_m) && fabs(apart.z) < MOST_LEVEL_DIFFERENCE_M &&
           xy_length(xy_of(other->state.velocity)) < FASTEST_BODY_M_S &&
           fabs(other->state.yaw_rate_rad_s) < FASTEST_BODY_RAD_S && isfinite(other->state.heading_rad);
}

bool vehicle_touch(vehicle *car, const road_user *other, contact *found)
{
    if (!is_within_reach(car, other))
        return false;
    outline own = outline_of_car(car);
    outline theirs =
        outline_of_body(other->model, xy_of(other->state.position), xy_from_heading(other->state.heading_rad));
    overlap touch;
    if (!outlines_overlap(&own, &theirs, &touch))
        return false;
    yielding side = yielding_of_body(other, touch.point);
    *found = collide(car, &touch, &side, fmin(BODY_CLEARING_M_S, touch.depth_m * BODY_CLEARING_PER_S) * VEHICLE_STEP_S);
    found->other_id = other->id;
    return true;
}

/* A wall has one face, so a car that finds itself inside a building can drive out. */
static void touch_wall(vehicle *car, const ground_wall *wall)
{
    outline own = outline_of_car(car);
    xy along = xy_sub(wall->to, wall->from);
    if (xy_cross(along, xy_sub(own.centre, wall->from)) >= 0)
        return;
    outline face = {xy_mix(wall->from, wall->to, 0.5), xy_unit(along), {xy_length(along) / 2, 0}, 0};
    overlap touch;
    if (!outlines_overlap(&own, &face, &touch))
        return;
    contact hit = collide(car, &touch, &(yielding){0}, WALL_CLEARING_M_S * VEHICLE_STEP_S);
    bool is_same_hit = car->since_wall_s <= SAME_HIT_S;
    if (is_same_hit || hit.closing_m_s > LEAST_HIT_M_S) {
        car->wall_hits += !is_same_hit;
        car->since_wall_s = 0;
    }
}

void vehicle_touch_walls(vehicle *car, const ground *land)
{
    car->since_wall_s += VEHICLE_STEP_S;
    if (!land)
        return;
    outline own = outline_of_car(car);
    double below_m = (1 - WALL_HEIGHT_SHARE) * body_shape_of(car->spec.body)->centre_height_m;
    ground_wall walls[MOST_WALLS];
    size_t count = ground_walls_near(land, xyz_at(own.centre, car->body.position.z - below_m), xy_length(own.half_m),
                                     walls, MOST_WALLS);
    for (size_t i = 0; i < count; i++)
        touch_wall(car, &walls[i]);
}
