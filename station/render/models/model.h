/* A model on the graphics card. Copies of it are gathered for one view, and each level of detail is then one draw. */
#pragma once

#include "shapes/mesh.h"
#include "view/lens.h"
#include "view/view.h"

/* As assets/shaders/model.glsl reads it. */
typedef struct instance {
    float rows[3][4]; /* from the model to the view's anchor */
    float tint[3], fade;
    float cosine, sine, steer_rad, blur;
    float red, left_amber, right_amber, white; /* how bright each lamp is, from 0 to 1 */
    float green, reversing, brake;
    float variety;            /* from 0 to 1: picks clothes and greens. Of a sign, the layer of its face */
    float indoors, unused[3]; /* from 0 under the sky to 1 under a tunnel's lamps */
} instance;

typedef struct model_level {
    GLuint vertex_array, vertices, indices, instances;
    size_t triangle_count;
    ARRAY(instance) gathered;
} model_level;

typedef struct model {
    model_level levels[MODEL_LEVELS];
    size_t level_count;

    /* How wrong it looks to go from each level to the next, or from the last to nothing. */
    double step_errors_m[MODEL_LEVELS];
} model;

/* Adds a level, coarser than those before, and frees the mesh. The zero value of a model has none. */
void model_add_level(model *self, mesh *shape, double step_error_m);

/* From assets/models/NAME.csv, with one level for each error up to the first that is 0. */
bool model_load_parts(model *self, const char *name, const double step_errors_m[MODEL_LEVELS], error *err);
void model_release(model *self);

/* Solid, black and still. The pose's axes may have any length. */
instance instance_at(const view *seen_by, const pose *place);

/* Keeps a copy at the level that its distance calls for, or at two while it fades between them. */
void model_gather(model *self, const view *seen_by, double distance_m, const instance *copy);

/* Keeps a copy at a level of the caller's choice. */
void model_gather_level(model *self, size_t level, const instance *copy);

/* From 1 down to 0 as the copy passes the distance at which its last level fades out. */
double model_presence(const model *self, const view *seen_by, double distance_m);

/* Draws the gathered copies with the shader, and forgets them. */
void model_draw(model *self, const view *seen_by, view_shader *shader);
