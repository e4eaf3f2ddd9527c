/* One world at one moment as it is seen from above, as JSON text: the same for a live world and for a replay. */
#pragma once

#include "city/city.h"
#include "sync/shown.h"

#include <glib.h>

/* Appends the members "things" and "signals", with no braces round them. */
void overhead_append(GString *text, const shown_thing *things, size_t count, const city *town, double world_t);
