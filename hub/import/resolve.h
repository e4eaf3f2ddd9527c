/* From what a user may give as a CITY to a compiled city. */
#pragma once

#include "base/error.h"

/* `name` is a bundled name, a map or a compiled city. The first two are compiled and cached. Returns the path of the
 * compiled city, for the caller to g_free, or NULL on failure. */
char *city_resolve(const char *name, error *err);
