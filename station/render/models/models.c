#include "models/models.h"

#include "models/cabin.h"
#include "models/fleet.h"
#include "models/roadside.h"

struct models {
    const scene *shown;
    view_shader plain_shader;
    sprites glows;
    fleet movers;
    roadside fixtures;
    cabin inside;
};

models *models_open(error *err)
{
    models *self = g_new0(models, 1);
    if (view_shader_open(&self->plain_shader, "plain", err) && sprites_open(&self->glows, "glow", err) &&
        fleet_open(&self->movers, err) && roadside_open(&self->fixtures, err) && cabin_open(&self->inside, err))
        return self;
    models_close(self);
    return NULL;
}

void models_close(models *self)
{
    if (self == NULL)
        return;
    view_shader_close(&self->plain_shader);
    sprites_close(&self->glows);
    fleet_close(&self->movers);
    roadside_close(&self->fixtures);
    cabin_close(&self->inside);
    g_free(self);
}

bool models_set_city(models *self, const city *town, error *err)
{
    roadside_set_city(&self->fixtures, town);
    bool drives_on_left = town != NULL && town->side == DRIVE_ON_LEFT;
    return fleet_set_side(&self->movers, drives_on_left, err) && cabin_set_side(&self->inside, drives_on_left, err) &&
           instruments_set_units(&self->inside.panel, town != NULL && town->uses_mph, err);
}

seat_layout models_seat(const models *self, body_model body)
{
    return cabin_seat(&self->inside, body);
}

void models_update(models *self, const scene *shown, tunnel_floor_list floors)
{
    self->shown = shown;
    actors_update(&self->movers.cast, shown, floors);
    self->inside.indoors = shown->car != NULL ? ARRAY_LAST(&self->movers.cast.now).indoors : 0;
    roadside_begin_frame(&self->fixtures);
    wipers_update(&self->inside.blades, shown->car != NULL && shown->car->has_wipers_on, shown->t);
}

void models_add_fixtures(models *self, const view *seen_by, const fixture_set *fixtures)
{
    roadside_gather(&self->fixtures, self->shown, seen_by, fixtures, &self->glows);
}

void models_draw(models *self, const view *seen_by)
{
    if (seen_by->kind != VIEW_SHADOW)
        fleet_draw(&self->movers, self->shown, seen_by, &self->plain_shader, &self->glows);
    roadside_draw(&self->fixtures, seen_by, &self->plain_shader);
}

static bool is_seated(const scene *shown)
{
    return shown->car != NULL && shown->camera.kind == CAMERA_SEAT;
}

void models_draw_glows(models *self, const view *seen_by)
{
    if (seen_by->kind == VIEW_SCREEN && is_seated(self->shown))
        cabin_add_drops(&self->inside, self->shown->car, self->shown->conditions.rain, seen_by, &self->glows);
    sprites_draw(&self->glows, seen_by->looks, seen_by->counts);
}

void models_draw_cockpit(models *self, const view *seen_by)
{
    if (is_seated(self->shown))
        cabin_draw(&self->inside, self->shown->car, seen_by, &self->plain_shader);
}

void models_draw_speedometer(models *self, int width_px, int height_px)
{
    if (self->shown->car != NULL && !is_seated(self->shown))
        instruments_draw_flat(&self->inside.panel, self->shown->car, self->shown->t, width_px, height_px);
}

void models_add_lights(const models *self, light_pool_array *pools)
{
    fleet_add_lights(&self->movers, pools);
}
