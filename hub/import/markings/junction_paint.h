/* The lines that carry on through a junction and round its corners. */
#pragma once

#include "markings/code.h"
#include "site/site.h"

void paint_junction(site *self, const marking_code *code, const piece *part);
