/* Everything in the frame that is not the city's own mesh: road users, trees, lamps, signs, signals and the cockpit.
 * For the thread that owns the OpenGL context.
 *
 *     models_update(m, &scene, floors);           once a frame, and then for each view:
 *     models_draw_cockpit(m, &near_view);         screens only
 *     models_add_fixtures(m, &view, fixtures);    for each sector that may be seen
 *     models_draw(m, &view);
 *     models_draw_glows(m, &view);                after the sky, and not for a shadow map
 */
#pragma once

#include "base/array.h"
#include "city/scenery.h"
#include "scene/scene.h"
#include "view/view.h"

typedef struct models models;

/* One sector's fixtures, ready to draw. */
typedef struct fixture_set fixture_set;

typedef ARRAY(light_pool) light_pool_array;

models *models_open(error *err); /* NULL on failure */
void models_close(models *self);

/* Sets the driving side, the units, and the style of signs and signals. `town` must last until the next call, and may
 * be NULL. Sets of fixtures from the city before must not be used again. */
bool models_set_city(models *self, const city *town, error *err);

/* Any thread may call these two, and `contents` need not outlive the first. */
fixture_set *fixture_set_create(const scenery_contents *contents, xy sector_origin);
void fixture_set_free(fixture_set *self);

/* For a car's body model, on the side that the city calls for. */
seat_layout models_seat(const models *self, body_model body);

/* `shown` must last until the frame's last view is drawn. */
void models_update(models *self, const scene *shown, tunnel_floor_list floors);

/* Culls a sector's fixtures, and keeps those that are seen for models_draw. */
void models_add_fixtures(models *self, const view *seen_by, const fixture_set *fixtures);

/* The fixtures added since the last call, and, unless the view is a shadow map, the scene's things. The driver's own
 * car is among them in a door mirror, and when the camera is not in its seat. */
void models_draw(models *self, const view *seen_by);

/* What is blended over the view that models_draw drew last: shadows under things, and halos round lamps. */
void models_draw_glows(models *self, const view *seen_by);

/* Draws nothing unless the camera is in the seat of a car. Nothing in it is nearer the eye than 10 cm. */
void models_draw_cockpit(models *self, const view *seen_by);

/* Speed, gear and indicators in a corner of the current viewport, when there is a car and the camera is outside it. */
void models_draw_speedometer(models *self, int width_px, int height_px);

/* Append the light of a sector's street lamps, and of other road users' headlamps. */
void fixture_set_add_lights(const fixture_set *self, light_pool_array *pools);
void models_add_lights(const models *self, light_pool_array *pools);
