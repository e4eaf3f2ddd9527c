/* The instrument panel's picture: its face, and the needle, warning lamps and figures that are laid over it.
 * Places are pixels of assets/models/instruments.svg, from its top left. */
#pragma once

#include "artwork/artwork.h"
#include "draw/text.h"

#define DIAL_SWEEP_RAD (4 * M_PI / 3) /* evenly either side of straight up */
#define DIAL_TOP_RPM 8000.0
#define DIAL_FIGURES "0123456789RND"

enum {
    DIALS_WIDTH_PX = 1024,
    DIALS_HEIGHT_PX = 512,
    DIALS_FACE_HEIGHT_PX = 368,
    DIAL_RADIUS_PX = 168,
    DIAL_Y_PX = 184,
    REV_DIAL_X_PX = 200,
    SPEED_DIAL_X_PX = 824,
    DIAL_CELL_PX = 64, /* each figure and lamp has a square of this size */
    DIAL_FIGURES_Y_PX = 384,
    DIAL_LAMPS_Y_PX = 448
};

/* In the order of their cells. The needle, lying on its side, follows them. */
typedef enum dial_lamp {
    DIAL_LAMP_LEFT,
    DIAL_LAMP_RIGHT,
    DIAL_LAMP_HEADLAMPS,
    DIAL_LAMP_HANDBRAKE,
    DIAL_LAMP_BATTERY,
    DIAL_LAMP_COUNT
} dial_lamp;

/* The reading at the end of the speedometer's scale, in the unit that it shows. */
static inline int dial_top_speed(bool uses_mph)
{
    return uses_mph ? 120 : 200;
}

cairo_t *dials_paint(bool uses_mph, error *err); /* NULL on failure */
