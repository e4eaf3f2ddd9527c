/* A road's width is mostly a guess, so scraps of land are left between it and its neighbours. */
#pragma once

#include "mosaic/mosaic.h"

/* Paves the scraps of grass beside pavements, and removes the traffic islands that are too slight to be real. */
void tidy_scraps(mosaic *sheet);
