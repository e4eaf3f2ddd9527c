/* What is painted on a motor vehicle. The alpha channels hold masks, and nothing is premultiplied by them. */
#pragma once

#include "artwork/artwork.h"
#include "motion/body.h"

typedef struct skin {
    cairo_t *colour; /* alpha: how much of the vehicle's own colour to add */
    cairo_t *finish; /* red, amber and white lamps; alpha: gloss */
} skin;

/* From assets/models/NAME.svg. There is nothing to free on failure. */
bool skin_paint(body_model body, skin *painted, error *err);
void skin_free(skin *self);
