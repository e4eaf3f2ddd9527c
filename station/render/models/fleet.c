#include "models/fleet.h"

#include "artwork/skin.h"
#include "base/random.h"
#include "models/texture.h"
#include "scene/rhythms.h"
#include "shapes/coachwork.h"

#define STRIDE_M 1.45       /* two steps */
#define FULL_STRIDE_M_S 1.3 /* slower than this, steps get shorter */
#define PEDAL_TURN_M 4.4
#define BLURRED_M_S 12.0 /* at this speed spokes would seem to turn backwards, were they still sharp */
#define MOST_STEER_RAD 0.6
#define TAIL_LAMP_LEVEL 0.45 /* of a brake lamp's */
#define HEADLAMP_REACH_M 40.0
#define BEACON_FLASHES_HZ 5.0

enum {
    HEADLAMP_COLOUR = 0xfff4dc,
    TAIL_LAMP_COLOUR = 0xff1808,
    INDICATOR_COLOUR = 0xff9010,
    BEACON_COLOUR = 0x2060ff,
    GO_COLOUR = 0x20ffa0
};

static const double STEP_ERRORS_M[BODY_COUNT][MODEL_LEVELS] = {
    [BODY_HATCHBACK] = {0.05, 0.15, 2},
    [BODY_SALOON] = {0.05, 0.15, 2},
    [BODY_VAN] = {0.05, 0.15, 2.5},
    [BODY_BUS] = {0.09, 0.25, 4},
    [BODY_CYCLIST] = {0.05, 0.16, 0.9},
    [BODY_PEDESTRIAN] = {0.05, 0.14, 0.9},
    [BODY_CONE] = {0.04, 0.6},
    [BODY_BALL] = {0.1, 2},
    [BODY_BEAM] = {INFINITY},
    [BODY_CHILD] = {0.035, 0.1, 0.9},
    [BODY_DOOR] = {0.04, 1},
    [BODY_SIGNAL] = {0.04, 2},
};

static bool build_vehicle(fleet *self, body_model body, bool has_kerb_on_left, error *err)
{
    model built = {0};
    for (int level = 0; level < MODEL_LEVELS; level++) {
        mesh shape = {0};
        if (!coachwork_build(body, level, has_kerb_on_left, &shape, err)) {
            mesh_free(&shape);
            model_release(&built);
            return false;
        }
        model_add_level(&built, &shape, STEP_ERRORS_M[body][level]);
    }
    model_release(&self->bodies[body]);
    self->bodies[body] = built;
    return true;
}

static bool load_vehicle(fleet *self, body_model body, error *err)
{
    skin painted;
    if (!skin_paint(body, &painted, err))
        return false;
    self->skins[body][0] = texture_create(painted.colour);
    self->skins[body][1] = texture_create(painted.finish);
    skin_free(&painted);
    return build_vehicle(self, body, false, err);
}

bool fleet_open(fleet *self, error *err)
{
    for (body_model body = 0; body < BODY_COUNT; body++)
        if (coachwork_of(body) != NULL
                ? !load_vehicle(self, body, err)
                : !model_load_parts(&self->bodies[body], body_shape_of(body)->name, STEP_ERRORS_M[body], err))
            return false;
    return view_shader_open(&self->coachwork_shader, "coachwork", err);
}

bool fleet_set_side(fleet *self, bool has_kerb_on_left, error *err)
{
    actors_free(&self->cast);
    return build_vehicle(self, BODY_BUS, has_kerb_on_left, err);
}

void fleet_close(fleet *self)
{
    for (body_model body = 0; body < BODY_COUNT; body++) {
        model_release(&self->bodies[body]);
        glDeleteTextures(COUNT_OF(self->skins[body]), self->skins[body]);
    }
    view_shader_close(&self->coachwork_shader);
    actors_free(&self->cast);
}

static pose foot_of(const shown_thing *thing, double roll_rad)
{
    const motion_state *state = &thing->state;
    pose foot = pose_make(state->position, state->heading_rad, state->pitch_rad, roll_rad);
    foot.at = pose_point(&foot, (xyz){0, 0, -body_shape_of(thing->model)->centre_height_m});
    return foot;
}

/* Others do not send their steering, but it follows from how fast they turn. */
static double steer_of(const actor *self, const scene *shown)
{
    if (self->is_own)
        return shown->car->road_wheel_rad;
    double curvature = self->thing.state.yaw_rate_rad_s * self->speed_m_s / (square(self->speed_m_s) + 0.25);
    return clamp(atan(curvature * body_wheelbase_m(self->thing.model)), -MOST_STEER_RAD, MOST_STEER_RAD);
}

static void set_motion(instance *copy, const actor *self, const scene *shown)
{
    const coachwork *vehicle = coachwork_of(self->thing.model);
    double turn_m = vehicle != NULL ? 2 * M_PI * vehicle->wheel_radius_cm * M_PER_CM : PEDAL_TURN_M, swing = 1;
    if (body_is_on_foot(self->thing.model)) {
        turn_m = STRIDE_M * body_shape_of(self->thing.model)->height_m / body_shape_of(BODY_PEDESTRIAN)->height_m;
        swing = fmin(fabs(self->speed_m_s) / FULL_STRIDE_M_S, 1);
    }
    xy phase = xy_scale(xy_from_heading(2 * M_PI * (self->travelled_m / turn_m + copy->variety)), swing);
    copy->cosine = (float)phase.x;
    copy->sine = (float)phase.y;
    copy->steer_rad = (float)steer_of(self, shown);
    copy->blur = (float)fmin(fabs(self->speed_m_s) / BLURRED_M_S, 1);
}

/* No two relays keep the same time, but the own car's keeps that of its instruments. */
static void set_lamps(instance *copy, const actor *self, const view *seen_by)
{
    unsigned lamps = self->thing.state.lamps;
    bool is_lit = indicator_is_lit(seen_by->t + (self->is_own ? 0 : copy->variety * INDICATOR_PERIOD_S));
    copy->white = (float)((lamps & LAMP_HEAD) != 0 || (self->thing.model == BODY_CYCLIST && seen_by->darkness > 0));
    copy->brake = (float)((lamps & LAMP_BRAKE) != 0);
    copy->red = fmaxf(copy->brake, copy->white * (float)TAIL_LAMP_LEVEL);
    copy->left_amber = (float)(is_lit && (lamps & LAMP_LEFT) != 0);
    copy->right_amber = (float)(is_lit && (lamps & LAMP_RIGHT) != 0);
    copy->reversing = (float)((lamps & LAMP_REVERSE) != 0);
}

static void add_halos(sprites *glows, const view *seen_by, const actor *self, const pose *foot, const instance *copy)
{
    const coachwork *vehicle = coachwork_of(self->thing.model);
    double dazzle = mix(0.35, 1, seen_by->darkness) * self->presence;
    for (int side = -1; vehicle != NULL && side <= 1; side += 2) {
        double amber = side > 0 ? copy->left_amber : copy->right_amber;
        const halo lamps[] = {{vehicle->headlamp_cm, {1, 0, 0}, HEADLAMP_COLOUR, copy->white, 0.62},
                              {vehicle->tail_lamp_cm, {-1, 0, 0}, TAIL_LAMP_COLOUR, copy->red, 0.42},
                              {vehicle->front_indicator_cm, {1, 0, 0}, INDICATOR_COLOUR, 1.4 * amber, 0.34},
                              {vehicle->rear_indicator_cm, {-1, 0, 0}, INDICATOR_COLOUR, 1.4 * amber, 0.34}};
        for (size_t i = 0; i < COUNT_OF(lamps); i++) {
            halo glare = lamps[i];
            if (glare.strength == 0)
                continue;
            glare.at.y *= side;
            glare.at = pose_point(foot, coachwork_place(self->thing.model, glare.at));
            glare.facing = pose_direction(foot, glare.facing);
            glare.strength *= dazzle;
            glows_add_halo(glows, seen_by, &glare);
        }
    }
    if (self->thing.model == BODY_CYCLIST && copy->white > 0) {
        glows_add_halo(glows, seen_by,
                       &(halo){pose_point(foot, (xyz){0.46, 0, 0.96}), foot->forward, HEADLAMP_COLOUR, dazzle, 0.25});
        glows_add_halo(glows, seen_by,
                       &(halo){pose_point(foot, (xyz){-0.4, 0, 0.82}), xyz_scale(foot->forward, -1), TAIL_LAMP_COLOUR,
                               dazzle, 0.2});
    }
}

static void add_warning_lights(sprites *glows, const view *seen_by, const actor *self, const pose *foot)
{
    unsigned lamps = self->thing.state.lamps;
    if ((lamps & LAMP_BEACON) != 0) {
        double side = fmod(seen_by->t * BEACON_FLASHES_HZ, 2) < 1 ? 1 : -1;
        double roof_m = body_shape_of(self->thing.model)->height_m + 0.15;
        for (int end = -1; end <= 1; end += 2)
            glows_add_halo(glows, seen_by,
                           &(halo){pose_point(foot, (xyz){1.2 * end - 0.5, 0.6 * side * end, roof_m}), (xyz){0, 0, 0},
                                   BEACON_COLOUR, 2.5 * self->presence, 1.1});
    }
    if (self->thing.model == BODY_SIGNAL) {
        bool is_red = (lamps & LAMP_BRAKE) != 0;
        glows_add_halo(glows, seen_by,
                       &(halo){pose_point(foot, (xyz){0.16, 0, is_red ? 2.38 : 2.02}), foot->forward,
                               is_red ? TAIL_LAMP_COLOUR : GO_COLOUR, 2.5 * self->presence, 0.5});
    }
}

/* The model is one metre long, and is stretched from each slice to the next. */
static void gather_beam(fleet *self, const view *seen_by, const actor *beam)
{
    const body_shape *shape = body_shape_of(BODY_BEAM);
    const motion_state *state = &beam->thing.state;
    xyz nose = xyz_at(xy_scale(xy_from_heading(state->heading_rad), shape->nose_m), 0);
    const shown_slice rigid[] = {{xyz_sub(state->position, nose), state->heading_rad, beam->thing.colour},
                                 {xyz_add(state->position, nose), state->heading_rad, beam->thing.colour}};
    bool is_bent = beam->thing.slice_count >= COUNT_OF(rigid);
    const shown_slice *slices = is_bent ? beam->thing.slices : rigid;
    for (size_t i = 1; i < (is_bent ? beam->thing.slice_count : COUNT_OF(rigid)); i++) {
        xyz middle = xyz_mix(slices[i - 1].centre, slices[i].centre, 0.5);
        pose piece = pose_make(xyz_sub(middle, (xyz){0, 0, shape->centre_height_m}), slices[i].heading_rad, 0, 0);
        piece.forward = xyz_sub(slices[i].centre, slices[i - 1].centre);
        instance copy = instance_at(seen_by, &piece);
        colour_to_floats(slices[i].colour, copy.tint);
        copy.fade = (float)beam->presence;
        copy.indoors = (float)beam->indoors;
        if (view_sees(seen_by, middle, xyz_length(piece.forward) / 2 + shape->width_m))
            model_gather(&self->bodies[BODY_BEAM], seen_by, 0, &copy);
    }
}

static void gather_body(fleet *self, const scene *shown, const view *seen_by, const actor *one, sprites *glows)
{
    const shown_thing *thing = &one->thing;
    const body_shape *shape = body_shape_of(thing->model);
    xyz size_m = {shape->length_m, shape->width_m, shape->height_m};
    xy to_middle = xy_scale(xy_from_heading(thing->state.heading_rad), shape->nose_m - shape->length_m / 2);
    xyz middle = xyz_add(thing->state.position, xyz_at(to_middle, shape->height_m / 2 - shape->centre_height_m));
    double radius_m = xyz_length(size_m) / 2;
    if (!view_sees(seen_by, middle, radius_m + 2 * shape->height_m)) /* with room for its shadow */
        return;
    pose foot = foot_of(thing, thing->state.roll_rad);
    instance copy = instance_at(seen_by, &foot);
    colour_to_floats(thing->colour, copy.tint);
    copy.fade = (float)one->presence;
    copy.indoors = (float)one->indoors;
    copy.variety = (float)random_between(&(random_source){thing->id}, 0, 1);
    set_motion(&copy, one, shown);
    set_lamps(&copy, one, seen_by);
    double distance_m = xyz_length(xyz_sub(foot.at, seen_by->eye));
    model *body = &self->bodies[thing->model];
    if (view_sees(seen_by, middle, radius_m))
        model_gather(body, seen_by, distance_m, &copy);

    add_halos(glows, seen_by, one, &foot, &copy);
    add_warning_lights(glows, seen_by, one, &foot);
    pose ground = foot_of(thing, 0);
    ground.at = pose_point(&ground, (xyz){shape->nose_m - shape->length_m / 2, 0, 0});
    /* A shadow is seen edge on, and so is lost from sight long before its body. */
    glows_add_shadow(glows, seen_by, &ground, size_m, one->presence * model_presence(body, seen_by, 4 * distance_m),
                     seen_by->sunshine * (1 - one->indoors));
}

void fleet_draw(fleet *self, const scene *shown, const view *seen_by, view_shader *plain_shader, sprites *glows)
{
    bool sees_own_car = seen_by->kind == VIEW_DOOR_MIRROR || shown->camera.kind != CAMERA_SEAT;
    for (size_t i = 0; i < self->cast.now.count; i++) {
        const actor *one = &self->cast.now.items[i];
        if (one->thing.model == BODY_BEAM)
            gather_beam(self, seen_by, one);
        else if (!one->is_own || sees_own_car)
            gather_body(self, shown, seen_by, one, glows);
    }
    for (body_model body = 0; body < BODY_COUNT; body++) {
        bool is_skinned = coachwork_of(body) != NULL;
        for (unsigned unit = 0; is_skinned && unit < COUNT_OF(self->skins[body]); unit++)
            texture_bind(unit, GL_TEXTURE_2D, self->skins[body][unit]);
        model_draw(&self->bodies[body], seen_by, is_skinned ? &self->coachwork_shader : plain_shader);
    }
}

void fleet_add_lights(const fleet *self, light_pool_array *pools)
{
    for (size_t i = 0; i < self->cast.now.count; i++) {
        const actor *one = &self->cast.now.items[i];
        const coachwork *vehicle = coachwork_of(one->thing.model);
        if (one->is_own || vehicle == NULL || (one->thing.state.lamps & LAMP_HEAD) == 0)
            continue;
        pose foot = foot_of(&one->thing, 0);
        xyz lamps = coachwork_place(one->thing.model, (xyz){vehicle->headlamp_cm.x, 0, vehicle->headlamp_cm.z});
        light_pool pool = {
            pose_point(&foot, lamps), xy_from_heading(one->thing.state.heading_rad), HEADLAMP_REACH_M, {0}};
        colour_to_floats(HEADLAMP_COLOUR, pool.colour);
        xyz_to_floats(xyz_scale(xyz_from_floats(pool.colour), one->presence), pool.colour);
        ARRAY_PUSH(pools, pool);
    }
}
