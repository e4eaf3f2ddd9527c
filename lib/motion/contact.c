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

#define GHOST_LAG_S 0.14 /* dead reckoning notices a new force about this late */
#define LEANING_SPRING 0.8
#define LEANING_DAMPER 0.8
#define DEEPEST_LEAN_M 0.5
#define BACKSTOP_S 0.02
#define TUG_ASIDE_GAIN 2.5
#define TUG_ALONG_GAIN 2.0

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

static xy front_axle_change(const vehicle *car, blow struck)
{
    xy change = xy_to_local(xy_scale(struck.impulse_n_s, 1 / car->spec.mass_kg), car->body.level_forward);
    change.y += car->wheels[WHEEL_FRONT_LEFT].mount.x * struck.twist_n_m_s / car->spec.yaw_inertia_kg_m2;
    return change;
}

void vehicle_take_blow(vehicle *car, blow struck)
{
    chassis_strike(&car->body, &car->spec, struck);
    car->impact_m_s += xy_length(struck.impulse_n_s) / car->spec.mass_kg;
    steering_jolt(&car->steering, front_axle_change(car, struck));
}

/* The hands stand in for the seat here, so they are given more than the tyres would pass on. */
void vehicle_pull(vehicle *car, xy arm, xy force_n)
{
    blow tug = blow_at(arm, xy_scale(force_n, VEHICLE_STEP_S));
    chassis_strike(&car->body, &car->spec, tug);
    xy change = front_axle_change(car, tug);
    steering_jolt(&car->steering,
                  (xy){0, TUG_ASIDE_GAIN * change.y +
                              TUG_ALONG_GAIN * change.x * copysign(1, -xy_cross(car->body.level_forward, arm))});
}

static contact contact_between(const overlap *touch, const yielding *own, const yielding *other)
{
    contact found = {.point = touch->point,
                     .normal = touch->normal,
                     .depth_m = touch->depth_m,
                     .closing_m_s = xy_dot(xy_sub(other->velocity, own->velocity), touch->normal)};
    if (found.closing_m_s > 0)
        found.impulse_n_s = impulse_between(own, other, touch->normal, found.closing_m_s);
    return found;
}

static void give_way(vehicle *car, const contact *found, double move_m)
{
    vehicle_take_blow(car, blow_at(xy_sub(found->point, xy_of(car->body.position)), found->impulse_n_s));
    car->body.position = xyz_add(car->body.position, xyz_at(xy_scale(found->normal, move_m), 0));
}

static outline outline_of_car(const vehicle *car)
{
    return outline_of_body(car->spec.body, xy_of(car->body.position), car->body.level_forward);
}

/* Comparisons with a NaN fail, so one is never within reach. */
static bool is_within_reach(body_model model, xyz position, const road_user *other)
{
    if (other->model >= BODY_COUNT)
        return false;
    xyz apart = xyz_sub(other->state.position, position);
    double reach_m = body_shape_of(model)->length_m + body_shape_of(other->model)->length_m;
    return xy_dot(xy_of(apart), xy_of(apart)) < square(reach_m) && fabs(apart.z) < MOST_LEVEL_DIFFERENCE_M &&
           xy_length(xy_of(other->state.velocity)) < FASTEST_BODY_M_S &&
           fabs(other->state.yaw_rate_rad_s) < FASTEST_BODY_RAD_S && isfinite(other->state.heading_rad);
}

bool bodies_meet(const road_user *first, const road_user *other, double margin_m, contact *found)
{
    if (!is_within_reach(first->model, first->state.position, other))
        return false;
    outline own = outline_of_user(first);
    own.half_m = xy_add(own.half_m, (xy){margin_m, margin_m});
    outline theirs = outline_of_user(other);
    overlap touch;
    if (!outlines_overlap(&own, &theirs, &touch))
        return false;
    const yielding sides[] = {yielding_of_body(first, touch.point), yielding_of_body(other, touch.point)};
    *found = contact_between(&touch, &sides[0], &sides[1]);
    return true;
}

bool vehicle_meets(const vehicle *car, const road_user *other, contact *found)
{
    if (!is_within_reach(car->spec.body, car->body.position, other))
        return false;
    outline own = outline_of_car(car);
    outline theirs = outline_of_user(other);
    overlap touch;
    if (!outlines_overlap(&own, &theirs, &touch))
        return false;
    const yielding sides[] = {yielding_of_car(car, touch.point), yielding_of_body(other, touch.point)};
    *found = contact_between(&touch, &sides[0], &sides[1]);
    return true;
}

bool vehicle_touch(vehicle *car, const road_user *other, contact *found)
{
    if (!vehicle_meets(car, other, found))
        return false;
    double other_kg = body_shape_of(other->model)->mass_kg;
    double clearing_m = fmin(BODY_CLEARING_M_S, found->depth_m * BODY_CLEARING_PER_S) * VEHICLE_STEP_S;
    give_way(car, found,
             other_kg / (other_kg + car->spec.mass_kg) * clamp(found->depth_m - ALLOWED_DEPTH_M, 0, clearing_m));
    return true;
}

/* A spring and a damper, each just soft enough for the loop through the other station. Beyond a depth, the car also
 * loses its own speed into the other, which can only take energy away. */
void vehicle_lean(vehicle *car, const contact *found, double delay_s)
{
    yielding own = yielding_of_car(car, found->point);
    double felt_kg = 1 / mobility(&own, found->normal);
    double late_s = delay_s + GHOST_LAG_S;
    double pushing_m_s2 = LEANING_SPRING * fmin(found->depth_m, 2 * DEEPEST_LEAN_M) / square(late_s) +
                          LEANING_DAMPER * found->closing_m_s / late_s;
    double change_m_s = fmax(0, pushing_m_s2) * VEHICLE_STEP_S;
    if (found->depth_m > DEEPEST_LEAN_M) {
        double entering_m_s = fmin(found->closing_m_s, -xy_dot(own.velocity, found->normal));
        change_m_s = fmax(change_m_s, entering_m_s * VEHICLE_STEP_S / BACKSTOP_S);
    }
    vehicle_take_blow(car, blow_at(own.arm, xy_scale(found->normal, felt_kg * change_m_s)));
}

/* A wall has one face, so a body that finds itself inside a building can get out. */
static bool overlaps_wall(const outline *own, const ground_wall *wall, overlap *touch)
{
    xy along = xy_sub(wall->to, wall->from);
    if (xy_cross(along, xy_sub(own->centre, wall->from)) >= 0)
        return false;
    outline face = {xy_mix(wall->from, wall->to, 0.5), xy_unit(along), {xy_length(along) / 2, 0}, 0};
    return outlines_overlap(own, &face, touch);
}

bool body_meets_wall(const road_user *body, const ground_wall *wall, contact *found)
{
    outline own = outline_of_user(body);
    overlap touch;
    if (!overlaps_wall(&own, wall, &touch))
        return false;
    yielding side = yielding_of_body(body, touch.point);
    *found = contact_between(&touch, &side, &(yielding){0});
    return true;
}

static void touch_wall(vehicle *car, const ground_wall *wall)
{
    outline own = outline_of_car(car);
    overlap touch;
    if (!overlaps_wall(&own, wall, &touch))
        return;
    yielding side = yielding_of_car(car, touch.point);
    contact hit = contact_between(&touch, &side, &(yielding){0});
    give_way(car, &hit, clamp(hit.depth_m - ALLOWED_DEPTH_M, 0, WALL_CLEARING_M_S * VEHICLE_STEP_S));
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
