#include "markings/road_lines.h"

#include "survey/pieces.h"

bool strip_has_traffic(const city_strip *strip)
{
    return strip->kind == STRIP_DRIVING || strip->kind == STRIP_BUS;
}

bool road_is_marked(const city_road *road)
{
    return !(road->flags & ROAD_UNMARKED) && road->surface != ROAD_GRAVEL && road->surface != ROAD_COBBLES;
}

int road_paint_levels(const city_road *road)
{
    return road->class <= ROAD_TERTIARY ? 2 : 1;
}

static uint32_t traffic_strip_count(const city *town, const city_road *road)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < road->strips.count; i++)
        count += strip_has_traffic(&town->strips[road->strips.first + i]);
    return count;
}

line_style centre_style(const city *town, const marking_code *code, const city_road *road)
{
    return traffic_strip_count(town, road) > 2 ? code->centre_of_wide_road : code->centre;
}

line_style edge_style(const city *town, const marking_code *code, const city_road *road, bool is_left)
{
    bool is_offside = (road->flags & ROAD_ONE_WAY) && is_left == (town->side == DRIVE_ON_RIGHT);
    return is_offside ? code->offside_edge : code->kerbside_edge;
}

double edge_inset_m(const city *town, const city_road *road, bool is_left)
{
    const city_strip *outer = &town->strips[road->strips.first + (is_left ? 0 : road->strips.count - 1)];
    if (outer->kind == STRIP_SHOULDER)
        return outer->left_m - outer->right_m;
    bool has_kerb = verge_width_m(road, is_left, ON_GROUND) > 0;
    return road->class <= ROAD_SECONDARY && strip_has_traffic(outer) && !has_kerb ? EDGE_INSET_M : NAN;
}
