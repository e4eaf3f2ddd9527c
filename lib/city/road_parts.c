#include "city/road_parts.h"

#include "base/array.h"

crossing_run crossings_of_road(const city *town, const city_road *road)
{
    uint32_t number = (uint32_t)(road - town->roads);
    uint32_t low = (uint32_t)BISECT(i, town->crossing_count, town->crossings[i].road < number);
    crossing_run run = {town->crossings + low, town->crossings + low};
    while (run.end < town->crossings + town->crossing_count && run.end->road == number)
        run.end++;
    return run;
}

bool road_has_crossing_near(const city *town, const city_road *road, double along_m, double reach_m)
{
    crossing_run run = crossings_of_road(town, road);
    for (const city_crossing *crossing = run.first; crossing < run.end; crossing++)
        if (fabs(crossing->along_m - along_m) < reach_m)
            return true;
    return false;
}

const city_arm *arm_of_road(const city *town, const city_road *road, bool is_end)
{
    city_span arms = town->junctions[is_end ? road->to_junction : road->from_junction].arms;
    for (const city_arm *arm = &town->arms[arms.first]; arm < &town->arms[arms.first + arms.count]; arm++)
        if (&town->roads[arm->road] == road && arm->is_road_end == is_end)
            return arm;
    return NULL;
}
