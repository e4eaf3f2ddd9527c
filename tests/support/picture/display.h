/* X servers with no monitor. Starting one sets DISPLAY and SDL_VIDEODRIVER for this program and its children. */
#pragma once

#include "support/process.h"

/* Xvfb, with one screen. */
process display_start(int width_px, int height_px);

/* Xorg's dummy driver, with monitors of 640 by 360 in a row. */
process display_start_monitors(int count);

/* Waits until that many pixels of the desktop are 0xRRGGBB. */
void display_await_colour(unsigned long colour, int least_count);

void display_stop(process *server);
