#include "city/circuit.h"
#include "lanes/network.h"

/* One flag a lane, for the caller to g_free. */
static bool *largest_circuit(const city *town, uint32_t barred_flags, bool may_change_lanes)
{
    bool *is_member = g_new(bool, town->lane_count);
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        is_member[lane] = !(town->lanes[lane].flags & barred_flags);
    city_keep_largest_circuit(town, may_change_lanes, is_member);
    return is_member;
}

void network_mark_core(city *town)
{
    g_autofree bool *is_core = largest_circuit(town, LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY, false);
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        town->lanes[lane].flags |= is_core[lane] ? LANE_CORE : 0;
}

double network_connected_share(const city *town)
{
    g_autofree bool *is_connected = largest_circuit(town, 0, true);
    double connected_m = 0;
    double total_m = 0;
    for (uint32_t lane = 0; lane < town->lane_count && !lane_is_movement(&town->lanes[lane]); lane++) {
        total_m += town->lanes[lane].length_m;
        connected_m += is_connected[lane] ? town->lanes[lane].length_m : 0;
    }
    return connected_m / total_m;
}
