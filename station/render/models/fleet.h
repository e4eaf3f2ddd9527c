/* Draws the things that move: vehicles, people and props. */
#pragma once

#include "models/actors.h"
#include "models/glows.h"
#include "models/model.h"
#include "models/models.h"

typedef struct fleet {
    model bodies[BODY_COUNT];
    GLuint skins[BODY_COUNT][2]; /* colour and finish, of motor vehicles */
    view_shader coachwork_shader;
    actors cast;
} fleet;

/* Close it whether or not these succeed. */
bool fleet_open(fleet *self, error *err);
bool fleet_set_side(fleet *self, bool has_kerb_on_left, error *err);
void fleet_close(fleet *self);

/* For the scene that `cast` was last updated with. Adds their shadows and halos to `glows`. */
void fleet_draw(fleet *self, const scene *shown, const view *seen_by, view_shader *plain_shader, sprites *glows);

void fleet_add_lights(const fleet *self, light_pool_array *pools);
