/* The colours and sizes that all that is drawn over the picture shares. A unit is about 1% of the screen's height. */
#pragma once

#include "draw/canvas.h"

#define LOOK_PANEL 0x101820E6U
#define LOOK_TEXT 0xF2F5F7FFU
#define LOOK_FAINT_TEXT 0xAEBAC4FFU
#define LOOK_ACCENT 0xFFC847FFU
#define LOOK_ON_ACCENT 0x101820FFU

#define LOOK_SMALL_TEXT 2.0
#define LOOK_LARGE_TEXT 2.9

double look_unit_px(xy size);

/* A box of this many units, in the middle of the page. */
canvas_box look_centred(xy size, double width, double height);

void look_panel(canvas *page, canvas_box box, const char *title);
