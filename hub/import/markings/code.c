#include "markings/code.h"

#include "osm/tags.h"

#define SOLID(width)                                                                                                   \
    {                                                                                                                  \
        .width_m = (width)                                                                                             \
    }
#define BROKEN(width, mark, gap)                                                                                       \
    {                                                                                                                  \
        .width_m = (width), .mark_m = (mark), .gap_m = (gap)                                                           \
    }
#define DOUBLE(width)                                                                                                  \
    {                                                                                                                  \
        .width_m = (width), .is_double = true                                                                          \
    }

static const marking_code codes[STYLE_COUNT] = {
    [STYLE_EUROPEAN] = {.centre = BROKEN(0.12, 3, 6),
                        .centre_near_junction = SOLID(0.12),
                        .centre_of_wide_road = DOUBLE(0.12),
                        .lane = BROKEN(0.12, 3, 6),
                        .lane_near_signals = SOLID(0.12),
                        .kerbside_edge = SOLID(0.15),
                        .offside_edge = SOLID(0.15),
                        .bus = SOLID(0.25),
                        .cycle = BROKEN(0.12, 1, 1),
                        .parking = BROKEN(0.1, 0.5, 1),
                        .has_give_way_teeth = true,
                        .has_striped_signal_crossings = true,
                        .stop_line_m = 0.5},
    [STYLE_BRITISH] = {.centre = BROKEN(0.1, 2, 4),
                       .centre_near_junction = BROKEN(0.1, 4, 2),
                       .centre_of_wide_road = BROKEN(0.15, 4, 2),
                       .lane = BROKEN(0.1, 1.5, 5),
                       .lane_near_signals = BROKEN(0.1, 4, 2),
                       .kerbside_edge = SOLID(0.15),
                       .offside_edge = SOLID(0.15),
                       .bus = SOLID(0.28),
                       .cycle = BROKEN(0.1, 4, 2),
                       .parking = BROKEN(0.08, 0.6, 1.2),
                       .give_way = {.width_m = 0.2, .mark_m = 0.6, .gap_m = 0.3, .is_double = true},
                       .has_give_way_triangle = true,
                       .has_zigzags = true,
                       .stop_line_m = 0.3},
    [STYLE_AMERICAN] = {.centre = DOUBLE(0.1),
                        .centre_near_junction = DOUBLE(0.1),
                        .centre_of_wide_road = DOUBLE(0.1),
                        .lane = BROKEN(0.12, 3, 9),
                        .lane_near_signals = SOLID(0.12),
                        .kerbside_edge = SOLID(0.12),
                        .offside_edge = {.width_m = 0.12, .is_yellow = true},
                        .bus = SOLID(0.25),
                        .cycle = SOLID(0.15),
                        .parking = SOLID(0.1),
                        .has_give_way_teeth = true,
                        .has_striped_signal_crossings = true,
                        .stop_line_m = 0.45},
    [STYLE_PACIFIC] = {.centre = BROKEN(0.1, 3, 6),
                       .centre_near_junction = SOLID(0.12),
                       .centre_of_wide_road = SOLID(0.15),
                       .lane = BROKEN(0.1, 3, 9),
                       .lane_near_signals = SOLID(0.1),
                       .kerbside_edge = SOLID(0.12),
                       .offside_edge = SOLID(0.12),
                       .bus = SOLID(0.25),
                       .cycle = SOLID(0.12),
                       .parking = BROKEN(0.08, 0.6, 1.2),
                       .give_way = BROKEN(0.3, 0.6, 0.6),
                       .has_striped_signal_crossings = true,
                       .stop_line_m = 0.35},
};

#define YELLOW_CENTRE_COUNTRIES "TH|KR|TW|CN|NO|MX|BR|AR|CO|PE|PH"
#define LINED_CROSSING_COUNTRIES "IE|AU|NZ"

marking_code marking_code_of(const city *town)
{
    marking_code code = codes[town->style];
    if (town->style == STYLE_AMERICAN || osm_value_in(town->country, YELLOW_CENTRE_COUNTRIES))
        code.centre.is_yellow = code.centre_near_junction.is_yellow = code.centre_of_wide_road.is_yellow = true;
    if (osm_value_in(town->country, LINED_CROSSING_COUNTRIES))
        code.has_striped_signal_crossings = false;
    if (osm_value_in(town->country, "IE")) {
        code.kerbside_edge.is_yellow = code.has_zigzags = code.has_give_way_triangle = true;
        code.centre = (line_style)BROKEN(0.1, 3, 3);
    }
    return code;
}
