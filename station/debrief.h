/* The debrief at the end of a drive alone. The hub's program writes it. */
#pragma once

#include "station/station.h"

/* Says where it is, and opens it in the browser if a person was driving. It fails only if one was asked for by name,
 * since the drive itself went well. */
bool debrief_hand_over(station *self, const char *recording_path, error *err);
