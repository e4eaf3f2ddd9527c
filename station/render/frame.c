#include "render/frame.h"

#include "city/lookup.h"
#include "models/fixture_set.h"

/* The cockpit has the nearest part of the depth buffer to itself, so that the city's near plane can be far out. */
static const double COCKPIT_NEAR_M = 0.05, COCKPIT_FAR_M = 20, COCKPIT_DEPTH_SHARE = 1.0 / 64;
static const double CITY_NEAR_M = 0.35, PAST_RANGE_M = 4 * SECTOR_SIZE_M;
static const double MIRROR_HOUSING_M = 0.15; /* which a mirror must not see */
static const double CLOCK_WRAP_S = 3600;     /* a float keeps a fraction of a millisecond up to here */
static const double DEFAULT_LATITUDE_DEG = 50, USUAL_EYE_HEIGHT_M = 1.2, TUNNEL_HEIGHT_M = 4.5, TUNNEL_REACH_M = 15;
static const double HEADLAMP_HEIGHT_M = 0.7, HEADLAMP_STRENGTH = 1.7;
static const block_vector EARTH = {0.2F, 0.17F, 0.12F, 1}; /* as in view.glsl */

typedef struct frame {
    painters *with;
    const frame_plan *plan;
    view common; /* what every view starts from */
    view_block block;
    outdoor_light light;
    double road_z_m;
    bool is_in_tunnel;
} frame;

bool painters_open(painters *self, error *err)
{
    glGenBuffers(1, &self->block_buffer);
    self->things = models_open(err);
    return self->things != NULL && daylight_table_load(&self->tones, err) && streets_open(&self->buildings, err) &&
           sky_open(&self->heavens, err) && lamp_map_open(&self->lamps, err) && mirrors_open(&self->glass, err) &&
           lines_open(&self->ribbons, err);
}

void painters_close(painters *self)
{
    ARRAY_FREE(&self->tones);
    ARRAY_FREE(&self->pools);
    ARRAY_FREE(&self->tunnel_floors);
    patterns_free(&self->textures);
    streets_close(&self->buildings);
    if (self->things != NULL)
        models_close(self->things);
    sky_close(&self->heavens);
    shadows_close(&self->shade);
    lamp_map_close(&self->lamps);
    mirrors_close(&self->glass);
    lines_close(&self->ribbons);
    glDeleteBuffers(1, &self->block_buffer);
}

/* The state that view.h promises. */
static void set_usual_state(void)
{
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glEnable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glActiveTexture(GL_TEXTURE0);
}

static void find_road_below(frame *self)
{
    const city *town = self->plan->town;
    xyz foot = xyz_sub(self->common.eye, (xyz){0, 0, USUAL_EYE_HEIGHT_M});
    self->road_z_m = foot.z;
    if (town == NULL)
        return;
    lane_match match = city_nearest_lane(town, &(lane_query){.at = foot, .is_roads_only = true});
    if (match.lane == CITY_NONE)
        return;
    self->road_z_m = match.foot.pose.at.z;
    self->is_in_tunnel = (town->roads[town->lanes[match.lane].road].flags & (ROAD_TUNNEL | ROAD_COVERED)) != 0 &&
                         match.foot.distance_m < TUNNEL_REACH_M &&
                         self->common.eye.z < self->road_z_m + TUNNEL_HEIGHT_M;
}

static void list_tunnel_floors(frame *self)
{
    const stream *sectors = self->plan->sectors;
    tunnel_floor_list *listed = &self->with->tunnel_floors;
    listed->count = 0;
    for (size_t i = 0; sectors != NULL && i < sectors->held.count; i++)
        if (sectors->held.items[i]->arriving.chunks.tunnel_floors != NULL)
            ARRAY_PUSH(listed, sectors->held.items[i]->arriving.chunks.tunnel_floors);
}

static view common_view(const frame_plan *plan, const outdoor_light *light, draw_counts *counts)
{
    view common = {
        .quality = plan->level,
        .looks = (plan->level > QUALITY_LOW ? LOOK_FINE : 0U) | (light->darkness > 0 ? LOOK_LAMPS : 0U) |
                 (light->cloud > 0 ? LOOK_WET : 0U) | (plan->is_rehearsal ? LOOK_FADING : 0U),
        .t = plan->shown->t,
        .range_m = fmin(plan->settings.range_m, light->sight_m),
        .tolerance_px = plan->settings.tolerance_px,
        .has_no_fades = plan->has_no_fades,
        .darkness = light->darkness,
        .towards_sun = light->towards_sun,
        .sunshine = light->sunshine,
        .counts = counts,
    };
    view_aim(&common, &plan->screens.lenses[plan->screens.count / 2], plan->screens.width_px);
    common.is_underground = plan->sectors != NULL && common.eye.z < plan->sectors->index.plain_z_m;
    common.anchor = (xyz){round(common.eye.x), round(common.eye.y), round(common.eye.z)};
    return common;
}

static void aim_own_headlamps(frame *self)
{
    const scene_car *car = self->plan->shown->car;
    self->block.beam_forward = block_vector_of((xyz){1, 0, 0}, 0);
    if (car == NULL || (car->thing.state.lamps & LAMP_HEAD) == 0)
        return;
    const body_shape *shape = body_shape_of(car->thing.model);
    pose body = camera_car_pose(car);
    xyz lamps = pose_point(&body, (xyz){shape->nose_m, 0, HEADLAMP_HEIGHT_M - shape->centre_height_m});
    self->block.beam_source =
        block_vector_of(xyz_sub(lamps, self->common.anchor), HEADLAMP_STRENGTH * self->light.darkness);
    self->block.beam_forward = block_vector_of(body.forward, 0);
}

static void fill_common_block(frame *self)
{
    const view *common = &self->common;
    self->block.anchor = block_vector_of(common->anchor, fmod(common->t, CLOCK_WRAP_S));
    self->block.eye = block_vector_of(xyz_sub(common->eye, common->anchor), common->focal_px);
    daylight_fill_block(&self->light, common->range_m, &self->block);
    aim_own_headlamps(self);
    lamp_map_place(&self->with->lamps, self->plan->settings.lamp_map_px, self->plan->settings.lamp_map_m,
                   common->anchor, &self->block);
}

static void draw_shadow_casters(void *context, const view *from_sun, const view_block *block)
{
    const frame *self = context;
    painters *with = self->with;
    view seen_by = *from_sun;
    view_block_bind(block, with->block_buffer);
    streets_cull(&with->buildings, self->plan->sectors, &seen_by, NULL);
    glDisable(GL_CULL_FACE);
    streets_draw(&with->buildings, &seen_by, RUN_WALLS);
    glEnable(GL_CULL_FACE);
    streets_add_fixtures(&with->buildings, &seen_by, with->things);
    models_draw(with->things, &seen_by);
}

static void draw_shadow_maps(frame *self)
{
    const stream *sectors = self->plan->sectors;
    if (self->plan->settings.shadow_px > 0 && (self->light.sunshine > 0 || self->with->shade.texture == 0))
        shadows_update(&self->with->shade, self->plan->settings.shadow_px, &self->common,
                       sectors != NULL ? sectors->version : 0, draw_shadow_casters, self, &self->block);
    else
        self->block.shadow_reach = block_vector_of((xyz){1, 1, 0}, 0);
}

static void draw_lamp_map(frame *self)
{
    painters *with = self->with;
    const stream *sectors = self->plan->sectors;
    with->pools.count = 0;
    for (size_t i = 0; sectors != NULL && i < sectors->held.count; i++) {
        const held_sector *sector = sectors->held.items[i];
        if (sector->things.fixtures != NULL &&
            distance_to_box(self->common.eye, sector->low, sector->high) < self->plan->settings.lamp_map_m / 2)
            fixture_set_add_lights(sector->things.fixtures, &with->pools);
    }
    models_add_lights(with->things, &with->pools);
    view_block_bind(&self->block, with->block_buffer);
    lamp_map_draw(&with->lamps, &self->common, with->pools.items, with->pools.count);
}

static void bind_camera(frame *self, const view *seen_by, const lens *through, double near_m, double far_m)
{
    lens_matrix(through, seen_by->anchor, near_m, far_m, self->block.view_projection);
    self->block.eye = block_vector_of(xyz_sub(seen_by->eye, seen_by->anchor), seen_by->focal_px);
    self->block.horizon_tone.w = seen_by->has_no_fades ? 0 : (float)(1 / seen_by->range_m);
    view_block_bind(&self->block, self->with->block_buffer);
}

/* Below this line of sight there is ground within the range. */
static double lowest_sky_slope(const frame *self, const view *seen_by)
{
    const stream *sectors = self->plan->sectors;
    return sectors != NULL ? fmin((sectors->index.plain_z_m - seen_by->eye.z) / seen_by->range_m, 0) * 2 : -INFINITY;
}

/* The colour is what shows through a crack in the ground, or where a sector is late. */
static void clear_view(const frame *self)
{
    block_vector fill = self->common.is_underground ? EARTH : self->block.horizon_tone;
    glClearColor(fill.x, fill.y, fill.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* What covers most goes first, so that few pixels are shaded twice; the sky fills what is left. */
static void draw_world(frame *self, view *seen_by, const lens *through, double near_m)
{
    painters *with = self->with;
    bool culls_hidden = !self->plan->has_full_detail && !self->is_in_tunnel;
    bind_camera(self, seen_by, through, near_m, seen_by->range_m + PAST_RANGE_M);
    streets_cull(&with->buildings, self->plan->sectors, seen_by, culls_hidden ? through : NULL);
    streets_add_fixtures(&with->buildings, seen_by, with->things);
    streets_draw(&with->buildings, seen_by, RUN_WALLS);
    models_draw(with->things, seen_by);
    streets_draw(&with->buildings, seen_by, RUN_GROUND);
    sky_draw(&with->heavens, seen_by, through, lowest_sky_slope(self, seen_by));
    streets_draw(&with->buildings, seen_by, RUN_PAINT);
    if ((seen_by->looks & LOOK_LAMPS) != 0 && self->light.wetness > 0 && !self->is_in_tunnel)
        lamp_map_draw_sheen(&with->lamps, seen_by, self->road_z_m);
    models_draw_glows(with->things, seen_by);
}

static void draw_mirror(frame *self, mirror_place place)
{
    const mirror *glass = &self->with->glass.each[place];
    view seen_by = self->common;
    seen_by.kind = place == MIRROR_REAR ? VIEW_REAR_MIRROR : VIEW_DOOR_MIRROR;
    seen_by.range_m = fmin(seen_by.range_m, self->plan->settings.mirror_range_m);
    view_aim(&seen_by, &glass->optics.through, glass->image.format.width);
    surface_bind(&glass->image);
    clear_view(self);
    draw_world(self, &seen_by, &glass->optics.through, glass->optics.glass_m + MIRROR_HOUSING_M);
    surface_resolve(&glass->image);
}

/* A driver would look round the inside mirror at a signal. Here the head cannot move, so the mirror thins out. */
static double inside_mirror_fade(const frame *self)
{
    static const double THINNEST = 0.4, REACH_M = 40;
    const frame_plan *plan = self->plan;
    if (plan->sectors == NULL || !camera_is_seated(plan->shown))
        return 1;
    pose car = camera_car_pose(plan->shown->car);
    mirror_optics glass = camera_mirror(&car, &plan->seat, MIRROR_REAR);
    xyz eye = self->common.eye;
    double covering = 0;
    for (size_t i = 0; i < plan->sectors->held.count; i++) {
        const held_sector *sector = plan->sectors->held.items[i];
        const fixture_set *fixtures = sector->things.fixtures;
        if (fixtures == NULL || distance_to_box(eye, sector->low, sector->high) > REACH_M)
            continue;
        for (const fixture *post = fixtures->all.items; post != fixtures->all.items + fixtures->all.count; post++)
            if (post->stored.kind == FIXTURE_SIGNAL && xy_dot(post->facing, xy_of(car.forward)) < -M_SQRT1_2 &&
                xyz_length(xyz_sub(post->foot, eye)) < REACH_M)
                covering = fmax(covering, mirror_covering(&glass, eye, fixture_signal_head(post), SIGNAL_LENSES_M));
    }
    return mix(1, THINNEST, covering);
}

static void draw_mirrors(frame *self)
{
    const frame_plan *plan = self->plan;
    mirrors *glass = &self->with->glass;
    if (plan->has_mirrors && camera_is_seated(plan->shown))
        mirrors_arrange(glass, plan->shown, &plan->seat, &plan->screens, &plan->screens_ahead, plan->settings.samples);
    else
        mirrors_hide(glass);
    for (mirror_place place = 0; place < MIRROR_COUNT; place++)
        if (glass->each[place].is_shown)
            draw_mirror(self, place);
}

static void draw_cockpit(frame *self, const view *seen_by, const lens *through)
{
    bind_camera(self, seen_by, through, COCKPIT_NEAR_M, COCKPIT_FAR_M);
    glDepthRange(0, COCKPIT_DEPTH_SHARE);
    models_draw_cockpit(self->with->things, seen_by);
    mirrors_draw_glass(&self->with->glass, seen_by, self->block.view_projection);
    glDepthRange(COCKPIT_DEPTH_SHARE, 1);
}

static void draw_rain(frame *self, const view *seen_by)
{
    const scene *shown = self->plan->shown;
    double drops =
        self->is_in_tunnel ? 0 : clamp(shown->conditions.rain, 0, 1) * (double)self->plan->settings.raindrops;
    bool rides_along = shown->car != NULL && shown->camera.kind != CAMERA_FREE;
    sky_draw_rain(&self->with->heavens, seen_by, (size_t)drops,
                  rides_along ? shown->car->thing.state.velocity : (xyz){0});
}

static void draw_screen(frame *self, size_t screen)
{
    const screen_lenses *screens = &self->plan->screens;
    const lens *through = &screens->lenses[screen];
    view seen_by = self->common;
    view_aim(&seen_by, through, screens->width_px);
    window_bind_screen(self->plan->output, screen);
    if (screen == 0)
        clear_view(self);

    if (camera_is_seated(self->plan->shown))
        draw_cockpit(self, &seen_by, through);
    draw_world(self, &seen_by, through, CITY_NEAR_M);
    draw_rain(self, &seen_by);
    lines_draw(&self->with->ribbons, &seen_by);
    glDepthRange(0, 1);
    mirrors_draw_insets(&self->with->glass, &seen_by, screens, screen);
}

draw_counts frame_draw(painters *with, const frame_plan *plan)
{
    draw_counts counts = {0};
    frame self = {.with = with, .plan = plan};
    self.light = daylight_at(&with->tones, plan->shown->conditions,
                             plan->town != NULL ? plan->town->origin.latitude_deg : DEFAULT_LATITUDE_DEG);
    self.common = common_view(plan, &self.light, &counts);
    self.common.mirror_fade = inside_mirror_fade(&self);
    find_road_below(&self);
    fill_common_block(&self);
    list_tunnel_floors(&self);
    models_update(with->things, plan->shown, with->tunnel_floors);
    lines_update(&with->ribbons, plan->shown, self.common.anchor);

    set_usual_state();
    draw_shadow_maps(&self);
    if ((self.common.looks & LOOK_LAMPS) != 0)
        draw_lamp_map(&self);
    draw_mirrors(&self);
    for (size_t screen = 0; screen < plan->screens.count; screen++)
        draw_screen(&self, screen);

    pixel_area centre = window_bind_screen(plan->output, plan->screens.count / 2);
    models_draw_speedometer(with->things, centre.width, centre.height);
    return counts;
}
