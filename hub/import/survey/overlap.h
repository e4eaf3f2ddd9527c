/* How two pieces of road that overlap in plan differ in height. */
#pragma once

#include "survey/pieces.h"

#define ONE_SURFACE_M 0.2 /* overlapping roads that differ by no more than this are blended */

typedef struct height_gaps {
    double least_m, most_m; /* INFINITY and 0 when they do not overlap */
} height_gaps;

/* Verges count, and so does a narrow strip beyond them. */
height_gaps gaps_between(const piece *a, const piece *b);
