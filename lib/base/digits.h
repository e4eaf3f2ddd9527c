/* A city or a long drive is tens of millions of numbers, and printf would take most of the time of writing it. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>

/* Appends `before`, then `scaled` divided by ten to the power of `decimals`, with no needless zeros. */
void append_decimal(GString *text, char before, int64_t scaled, int decimals);

/* The same for a finite number, rounded to at most seven decimals. */
static inline void append_real(GString *text, char before, double value, int decimals)
{
    static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};
    append_decimal(text, before, llrint(value * scales[decimals]), decimals);
}
