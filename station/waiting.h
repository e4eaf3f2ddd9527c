/* The station's windows while there is no city to show: they stay alive, and can be closed. For the main thread. */
#pragma once

#include "station/station.h"

/* One frame of sky behind the menu. Returns what the menu wants done. */
menu_action waiting_show_sky(station *self);

/* Runs slow work on a thread of its own, and meanwhile shows `words` and the progress that it reports. Closing the
 * window requests a stop, which the work must heed. With no picture it simply runs the work. */
void waiting_for(station *self, const char *words, void (*work)(void *context), void *context);

void waiting_idle(station *self, double duration_s);
