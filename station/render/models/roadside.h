/* Draws what stands by the road: trees, street lamps, signs, street names and signals. */
#pragma once

#include "artwork/foliage.h"
#include "artwork/signs.h"
#include "models/faces.h"
#include "models/glows.h"
#include "models/model.h"
#include "models/models.h"

typedef enum furniture {
    FURNITURE_LAMP,
    FURNITURE_TUNNEL_LAMP,
    FURNITURE_POLE,
    FURNITURE_SIGNAL,
    FURNITURE_BEACON,
    FURNITURE_COUNT
} furniture;

typedef struct roadside {
    const city *town;
    uint64_t frame;
    model trees[SPECIES_COUNT], furniture[FURNITURE_COUNT], sign_plate, name_plate;
    GLuint foliage;
    sign_writer writer;
    faces sign_faces, name_faces;
    view_shader tree_shader, plate_shader;
} roadside;

/* Close it whether or not this succeeds. */
bool roadside_open(roadside *self, error *err);
void roadside_close(roadside *self);
void roadside_set_city(roadside *self, const city *town); /* may be NULL */
void roadside_begin_frame(roadside *self);

/* Keeps the fixtures that are seen, and adds their halos to `glows`. */
void roadside_gather(roadside *self, const scene *shown, const view *seen_by, const fixture_set *fixtures,
                     sprites *glows);
void roadside_draw(roadside *self, const view *seen_by, view_shader *plain_shader);
