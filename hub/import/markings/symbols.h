/* Markings that are not lines along the road. `direction` is that of the traffic that reads them: 1 along the brush's
 * line, -1 against it. */
#pragma once

#include "markings/brush.h"

#define ARROW_LENGTH_M 4.6

/* `turns` is a set of 1 << lane_turn. */
void paint_arrow(const brush *tool, xy place, int direction, uint32_t turns);

void paint_give_way(const brush *tool, const marking_code *code, double along_m, int direction, double left_m,
                    double right_m);
void paint_give_way_triangle(const brush *tool, xy place, int direction);
void paint_crossing(const brush *tool, const marking_code *code, const city_crossing *crossing, double half_width_m);
void paint_zigzag(const brush *tool, double left_m, double from_m, double to_m);
void paint_disc(site *place, xyz middle, double radius_m);
