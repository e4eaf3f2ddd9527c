/* Which lines a road has. Its junctions carry the same ones on. */
#pragma once

#include "markings/code.h"

#define EDGE_INSET_M 0.25

bool strip_has_traffic(const city_strip *strip);
bool road_is_marked(const city_road *road);

/* How many levels of detail show its paint. */
int road_paint_levels(const city_road *road);

line_style centre_style(const city *town, const marking_code *code, const city_road *road);
line_style edge_style(const city *town, const marking_code *code, const city_road *road, bool is_left);

/* How far in from one side of a road its edge line lies, or NAN for none. */
double edge_inset_m(const city *town, const city_road *road, bool is_left);
