/* Shares out a sector's roads among sheets, so that those on one sheet agree in height wherever they overlap. */
#pragma once

#include "site/site.h"

/* Sets each piece's sheet, and returns how many there are, with the ground. */
int sheets_assign(site *self);

/* Whether a car on the piece would hit some part of the sheet that overlaps it. */
bool sheet_is_in_way_of(const site *self, int sheet, const piece *road);
