/* The lines, crossings, arrows and stop lines on one piece of a road. */
#pragma once

#include "markings/code.h"
#include "site/site.h"

void paint_road(site *self, const marking_code *code, const piece *part);
