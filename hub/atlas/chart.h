/* A city as the console draws it from above, as JSON text. docs/console-api.md lists the members. */
#pragma once

#include "city/city.h"

#include <glib.h>

/* NULL on failure. */
GBytes *chart_of_city(const city *town, error *err);
