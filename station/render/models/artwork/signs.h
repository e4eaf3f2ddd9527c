/* The faces of road signs, from assets/models/signs.svg, and of street names. */
#pragma once

#include "artwork/artwork.h"
#include "city/city.h"
#include "city/scenery.h"
#include "draw/text.h"

enum {
    SIGN_FACE_PX = 256, /* square */
    NAME_FACE_WIDTH_PX = 512,
    NAME_FACE_HEIGHT_PX = 96
};

typedef struct sign_custom {
    city_style style;
    driving_side side;
    char country[4]; /* ISO 3166 letters, or empty */
} sign_custom;

typedef struct sign_writer {
    char *designs;
    typesetter *type;
    sign_custom custom;
} sign_writer;

/* There is nothing to close on failure. */
bool sign_writer_open(sign_writer *self, error *err);
void sign_writer_close(sign_writer *self);

/* The design is the country's own if it has one, else the style's, else the European. */
cairo_t *sign_writer_paint(const sign_writer *self, sign_type type, unsigned value);
cairo_t *sign_writer_paint_name(const sign_writer *self, const char *name);
