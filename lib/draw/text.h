/* Text in any script, shaped and ordered by Pango, with whichever installed font has each letter. No OpenGL. */
#pragma once

#include "base/geometry.h"

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    TEXT_MOST_BYTES = 4096 /* the rest of a longer text is not drawn */
};

typedef enum text_align {
    TEXT_LEFT,
    TEXT_CENTRE,
    TEXT_RIGHT
} text_align;

typedef struct text_style {
    double size_px;  /* the height of the type; default: 16 */
    uint32_t colour; /* 0xRRGGBBAA; default: white */
    text_align align;
    bool is_bold;
    bool is_monospaced;
    double wrap_px; /* longer lines are broken between words; default: never */
} text_style;

/* For one thread. Text is never read as markup, and bytes that are not UTF-8 show as the replacement character. */
typedef struct typesetter typesetter;

typesetter *typesetter_create(void);
void typesetter_free(typesetter *self);

/* The width and height of the lines, in whole pixels. */
xy typesetter_measure(typesetter *self, text_style style, const char *text);

/* Paints the text with the top left corner of what typesetter_measure gives at `corner`. */
void typesetter_paint(typesetter *self, cairo_t *painter, xy corner, text_style style, const char *text);

/* Paints it centred on `centre`, narrowed and then shrunk until it is no wider than `room_px`. */
void typesetter_paint_fitted(typesetter *self, cairo_t *painter, xy centre, double room_px, text_style style,
                             const char *text);
