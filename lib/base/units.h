/* The units that a file may state for a column, such as "km/h", "ms", "deg" and "%". */
#pragma once

#include <stdbool.h>

#define UNIT_SHARE "0-1"

bool unit_is_known(const char *name);

/* How many of `to` make one of `from`. NAN unless both are known, and measure the same thing. */
double unit_ratio(const char *from, const char *to);
