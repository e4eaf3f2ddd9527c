/* A page of fixed proportions, centred and scaled to fit a canvas, and the colours and parts that the calibration
 * tool's pages share. Positions on a sheet are in its own units. */
#pragma once

#include "draw/canvas.h"

#define SHEET_WIDTH 1280.0
#define SHEET_HEIGHT 720.0

#define COLOUR_PAPER 0x14181fffU
#define COLOUR_PANEL 0x232a35ffU
#define COLOUR_FAINT 0x465163ffU
#define COLOUR_QUIET 0xa3aebfffU
#define COLOUR_INK 0xf2f5faffU
#define COLOUR_ACTIVE 0x4fb3ffffU
#define COLOUR_GOOD 0x5fd39affU
#define COLOUR_NOTICE 0xffcb5cffU

typedef struct sheet {
    canvas *canvas;
    xy origin_px;
    double scale;
} sheet;

sheet sheet_fit(canvas *surface);
xy sheet_to_pixels(const sheet *self, xy at);

void sheet_fill(const sheet *self, canvas_box box, double corner_radius, uint32_t colour);
void sheet_outline(const sheet *self, canvas_box box, double corner_radius, uint32_t colour);
void sheet_line(const sheet *self, xy from, xy to, double thickness, uint32_t colour);
void sheet_disc(const sheet *self, xy centre, double radius, uint32_t colour);
void sheet_arc(const sheet *self, xy centre, double radius, double from_rad, double to_rad, double thickness,
               uint32_t colour);

/* The style's sizes, and the size returned, are in the sheet's units. */
xy sheet_text(const sheet *self, xy at, text_style style, const char *text);
xy sheet_measure(const sheet *self, text_style style, const char *text);
