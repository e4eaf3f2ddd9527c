/* How two pieces of road that overlap in plan differ in height. */
#pragma once

#include "survey/pieces.h"

#define ONE_SURFACE_M 0.2 /* overlapping roads that differ by no more than this are blended */

/* Whether, somewhere that they overlap, their heights differ by between these two. Verges count, and so does a narrow
 * strip beyond them. */
bool pieces_overlap_with_gap(const piece *a, const piece *b, double least_m, double most_m);
