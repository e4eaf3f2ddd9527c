/* How a country marks its roads. */
#pragma once

#include "city/city.h"
#include "site/mesher.h"

#define WHITE_PAINT ((tint){232, 232, 226})
#define YELLOW_PAINT ((tint){232, 186, 52})

typedef struct line_style {
    double width_m;       /* 0 for no line */
    double mark_m, gap_m; /* both 0 for an unbroken line */
    bool is_yellow, is_double;
} line_style;

typedef struct marking_code {
    line_style centre, centre_near_junction, centre_of_wide_road;
    line_style lane, lane_near_signals;
    line_style kerbside_edge, offside_edge;
    line_style bus, cycle, parking;
    line_style give_way; /* unless it has teeth */
    bool has_give_way_teeth, has_give_way_triangle, has_zigzags, has_striped_signal_crossings;
    double stop_line_m;
} marking_code;

marking_code marking_code_of(const city *town);
