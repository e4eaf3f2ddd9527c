#include "models/cabin.h"

#include "models/glows.h"
#include "shapes/parts.h"

/* Places are as in cockpit.csv, but in metres: from eye height on the centre line, with the driver on the left. */
#define DRIVER_Y_M 0.36
#define PANEL_HALF_WIDTH_M 0.15
#define WHEEL_TILT_RAD 0.35
#define MIRROR_DEPTH_M 0.05
#define MIRROR_RIM_M 0.008
#define GLASS_GAP_M 0.002

static const xyz PANEL = {0.675, DRIVER_Y_M, -0.178};
static const xyz WHEEL_HUB = {0.48, DRIVER_Y_M, -0.355};
static const xyz GLASS_FOOT = {1.09, 0, -0.21}, GLASS_TOP = {0.5, 0, 0.19};

/* Two levels, which go by the quality and not by distance. */
static const double BY_QUALITY[MODEL_LEVELS] = {INFINITY, INFINITY};

bool cabin_open(cabin *self, error *err)
{
    return cabin_set_side(self, false, err) &&
           model_load_parts(&self->steering_wheel, "steering-wheel", BY_QUALITY, err) &&
           model_load_parts(&self->wiper, "wiper", BY_QUALITY, err) &&
           model_load_parts(&self->mirror, "mirror", BY_QUALITY, err) && instruments_open(&self->panel, err);
}

static bool add_shell_level(model *shell, int level, bool is_reflected, error *err)
{
    mesh drawn = {0}, reflected = {0};
    bool is_built = parts_build("cockpit", level, &drawn, err);
    if (is_built) {
        mesh_add_reflection(&reflected, &drawn, false);
        model_add_level(shell, is_reflected ? &reflected : &drawn, INFINITY);
    }
    mesh_free(&drawn);
    mesh_free(&reflected);
    return is_built;
}

bool cabin_set_side(cabin *self, bool has_driver_on_right, error *err)
{
    double hand = has_driver_on_right ? -1 : 1;
    if (hand == self->hand)
        return true;
    model shell = {0};
    if (!add_shell_level(&shell, 0, has_driver_on_right, err) ||
        !add_shell_level(&shell, 1, has_driver_on_right, err)) {
        model_release(&shell);
        return false;
    }
    model_release(&self->shell);
    self->shell = shell;
    self->hand = hand;
    return true;
}

void cabin_close(cabin *self)
{
    model_release(&self->shell);
    model_release(&self->steering_wheel);
    model_release(&self->wiper);
    model_release(&self->mirror);
    instruments_close(&self->panel);
}

/* The cabin's origin, from the centre of gravity. */
static xyz origin_in(body_model body)
{
    xyz from_ground = body == BODY_VAN ? (xyz){0.42, 0, 1.56} : (xyz){body == BODY_SALOON ? -0.28 : -0.4, 0, 1.18};
    return xyz_sub(from_ground, (xyz){0, 0, body_shape_of(body)->centre_height_m});
}

static xyz handed(const cabin *self, xyz place)
{
    return (xyz){place.x, place.y * self->hand, place.z};
}

seat_layout cabin_seat(const cabin *self, body_model body)
{
    xyz origin = origin_in(body);
    double outboard_m = fmax(body_shape_of(body)->width_m / 2, 0.83) + 0.13;
    seat_layout seat = {.eye = xyz_add(origin, handed(self, (xyz){0, DRIVER_Y_M, 0}))};
    for (mirror_place place = 0; place < MIRROR_COUNT; place++) {
        double side = place == MIRROR_LEFT ? 1 : -1;
        double size = side == self->hand ? 1 : 1.35; /* the far one is enlarged, since a screen has few pixels */
        bool is_inside = place == MIRROR_REAR;
        seat.mirrors[place].centre =
            xyz_add(origin, is_inside ? handed(self, (xyz){0.6, 0.12, 0.148}) : (xyz){0.6, side * outboard_m, -0.155});
        seat.mirrors[place].width_m = is_inside ? 0.2 : 0.18 * size;
        seat.mirrors[place].height_m = is_inside ? 0.058 : 0.105 * size;
    }
    return seat;
}

static pose pose_within(const pose *outer, pose inner)
{
    return (pose){pose_point(outer, inner.at), pose_direction(outer, inner.forward), pose_direction(outer, inner.left),
                  pose_direction(outer, inner.up)};
}

static pose cabin_pose(const scene_car *car)
{
    const motion_state *state = &car->thing.state;
    pose body = pose_make(state->position, state->heading_rad, state->pitch_rad, state->roll_rad);
    body.at = pose_point(&body, origin_in(car->thing.model));
    return body;
}

static void gather(const cabin *self, model *part, const view *seen_by, const scene_car *car, pose in_cabin,
                   double radius_m, double fade)
{
    pose whole = cabin_pose(car), place = pose_within(&whole, in_cabin);
    instance copy = instance_at(seen_by, &place);
    colour_to_floats(car->thing.colour, copy.tint);
    copy.fade = (float)fade;
    copy.indoors = (float)self->indoors;
    if (view_sees(seen_by, place.at, radius_m))
        model_gather_level(part, seen_by->quality == QUALITY_LOW, &copy);
}

static xyz along_glass(const cabin *self, xy way)
{
    return xyz_add(handed(self, (xyz){0, -way.x, 0}), xyz_scale(xyz_unit(xyz_sub(GLASS_TOP, GLASS_FOOT)), way.y));
}

static void gather_wipers(cabin *self, const scene_car *car, const view *seen_by)
{
    xy arm = xy_from_heading(wipers_angle_rad(&self->blades));
    xyz forward = along_glass(self, arm), left = along_glass(self, xy_left(arm));
    for (size_t wiper = 0; wiper < WIPER_COUNT; wiper++)
        gather(
            self, &self->wiper, seen_by, car,
            (pose){xyz_add(GLASS_FOOT, along_glass(self, wiper_pivot(wiper))), forward, left, xyz_cross(forward, left)},
            1, 1);
}

/* The housing is a unit across, behind a glass that faces the eye. A stem, from the same model, ties it to the car. */
static void gather_mirror(cabin *self, const scene_car *car, const view *seen_by, mirror_place place)
{
    seat_layout seat = cabin_seat(self, car->thing.model);
    double width_m = seat.mirrors[place].width_m, height_m = seat.mirrors[place].height_m;
    xyz away = xyz_at(xy_unit(xy_of(xyz_sub(seat.mirrors[place].centre, seat.eye))), 0);
    xyz at = xyz_add(xyz_sub(seat.mirrors[place].centre, origin_in(car->thing.model)), xyz_scale(away, GLASS_GAP_M));
    bool is_inside = place == MIRROR_REAR;
    double fade = is_inside ? seen_by->mirror_fade : 1;
    pose housing = {at,
                    xyz_scale(away, MIRROR_DEPTH_M),
                    xyz_at(xy_scale(xy_left(xy_of(away)), width_m + MIRROR_RIM_M), 0),
                    {0, 0, height_m + MIRROR_RIM_M}};
    gather(self, &self->mirror, seen_by, car, housing, width_m, fade);

    xyz neck = pose_point(&housing, (xyz){0.5, 0, is_inside ? 0.4 : -0.45});
    xyz root = is_inside ? (xyz){0.56, at.y, 0.23} : (xyz){0.72, copysign(0.8, at.y), -0.28};
    xyz stem = xyz_sub(root, neck), aside = xyz_unit(xyz_cross(stem, (xyz){1, 0, 0}));
    double thickness_m = height_m * 0.3;
    gather(self, &self->mirror, seen_by, car,
           (pose){neck, stem, xyz_scale(aside, thickness_m), xyz_scale(xyz_unit(xyz_cross(stem, aside)), thickness_m)},
           width_m, fade);
}

void cabin_draw(cabin *self, const scene_car *car, const view *seen_by, view_shader *plain_shader)
{
    gather(self, &self->steering_wheel, seen_by, car,
           pose_make(handed(self, WHEEL_HUB), 0, -WHEEL_TILT_RAD, -radians(car->steer_deg)), 0.2, 1);
    for (mirror_place place = 0; place < MIRROR_COUNT; place++)
        gather_mirror(self, car, seen_by, place);
    gather(self, &self->shell, seen_by, car, pose_make((xyz){0}, 0, 0, 0), 2, 1);
    gather_wipers(self, car, seen_by);
    model *const parts[] = {&self->steering_wheel, &self->mirror, &self->shell, &self->wiper};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        model_draw(parts[i], seen_by, plain_shader);

    pose whole = cabin_pose(car);
    pose panel = pose_within(
        &whole, (pose){handed(self, PANEL), {1, 0, 0}, {0, PANEL_HALF_WIDTH_M, 0}, {0, 0, PANEL_HALF_WIDTH_M}});
    instruments_draw(&self->panel, car, seen_by, &panel);
}

void cabin_add_drops(const cabin *self, const scene_car *car, double rain, const view *seen_by, sprites *glows)
{
    pose whole = cabin_pose(car);
    for (size_t i = 0; (double)i < clamp(rain, 0, 1) * MOST_DROPS; i++) {
        drop fallen = wipers_drop(&self->blades, i);
        xyz place = pose_point(&whole, xyz_add(GLASS_FOOT, along_glass(self, fallen.at)));
        xyz ray = xyz_sub(place, seen_by->eye);
        if (fallen.strength > 0 && view_sees(seen_by, place, fallen.radius_m))
            glows_add_drop(glows, seen_by, xyz_unit(ray), fallen.radius_m / xyz_length(ray), fallen.strength);
    }
}
