/* A city is tens of millions of numbers, and printf would take most of the time of writing it. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Appends `before`, then `scaled` divided by ten to the power of `decimals`, with no needless zeros. */
void append_decimal(GString *text, char before, int64_t scaled, int decimals);
