/* Whether a network is safe to use: every index in range, every number finite and of a sane size. */
#pragma once

#include "city/city.h"

/* The name of the first array that is not, or NULL. */
const char *city_find_unsound_part(const city *self);
