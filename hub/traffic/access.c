/* Which lanes each kind of vehicle may take: those from which it can reach its circuit, where it can roam for ever, or
 * an exit, where it leaves the map. */

#include "traffic/network.h"

#include "city/circuit.h"
#include "city/route.h"

#include <glib.h>

#define FASTEST_CYCLING_ROAD_M_S 17.0
#define LEAST_STREETS_M 300.0 /* with less than this, traffic uses service roads too */

/* For each lane on a road, a list of the movements that lead to it. */
typedef struct feeders {
    uint32_t *first, *next;
} feeders;

static feeders list_feeders(const city *town)
{
    feeders made = {g_new0(uint32_t, town->lane_count), g_new0(uint32_t, town->lane_count)};
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        const city_lane *each = &town->lanes[lane];
        made.first[lane] = each->from;
        made.next[lane] = CITY_NONE;
    }
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        if (lane_is_movement(&town->lanes[lane])) {
            made.next[lane] = made.first[town->lanes[lane].next.first];
            made.first[town->lanes[lane].next.first] = lane;
        }
    return made;
}

static bool suits(const network *self, uint32_t index, lane_user user, road_class least_class)
{
    const city_lane *lane = &self->town->lanes[index];
    road_class class = network_road_of(self, lane)->class;
    if (user == USER_CAR)
        return (lane->flags & (LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY)) == 0 && class <= least_class;
    if ((self->lanes[index].users & USER_CAR) == 0)
        return false;
    return user == USER_BUS ? class <= ROAD_TERTIARY && network_fits_buses(self, lane)
                            : lane->limit_m_s <= FASTEST_CYCLING_ROAD_M_S && class != ROAD_MOTORWAY;
}

static bool is_exit(const city *town, uint32_t lane, const bool *is_suited)
{
    const city_lane *asked = &town->lanes[lane];
    for (uint32_t next = asked->next.first; next < asked->next.first + asked->next.count; next++)
        if (is_suited[next])
            return false;
    return is_suited[lane] && !lane_is_movement(asked) && lane_ends_street(town, lane, 1);
}

/* Opens all that lead to an open lane. Each takes that lane's `exit`. */
static void spread_back(const city *town, feeders links, const bool *is_suited, bool *is_open, uint32_t *exits)
{
    city_route waiting = {0};
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        if (is_open[lane])
            ARRAY_PUSH(&waiting, lane);
    for (size_t index = 0; index < waiting.count; index++) {
        uint32_t lane = waiting.items[index];
        bool is_movement = lane_is_movement(&town->lanes[lane]);
        for (uint32_t before = links.first[lane]; before != CITY_NONE;
             before = is_movement ? CITY_NONE : links.next[before])
            if (is_suited[before] && !is_open[before]) {
                is_open[before] = true;
                exits[before] = exits[lane];
                ARRAY_PUSH(&waiting, before);
            }
    }
    ARRAY_FREE(&waiting);
}

/* Returns the length that was opened. */
static double open_lanes(network *self, feeders links, lane_user user, road_class least_class)
{
    const city *town = self->town;
    bool *is_suited = g_new0(bool, town->lane_count);
    g_autofree uint32_t *exits = g_new0(uint32_t, town->lane_count);
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        is_suited[lane] = suits(self, lane, user, least_class);
        exits[lane] = CITY_NONE;
    }
    g_autofree bool *is_open = g_memdup2(is_suited, town->lane_count * sizeof *is_suited);
    city_keep_largest_circuit(town, false, is_open);
    spread_back(town, links, is_suited, is_open, exits);
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        if (is_exit(town, lane, is_suited)) {
            is_open[lane] = true;
            exits[lane] = lane;
        }
    spread_back(town, links, is_suited, is_open, exits);
    g_free(is_suited);

    double length_m = 0;
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        self->lanes[lane].users = (uint8_t)((self->lanes[lane].users & ~user) | (is_open[lane] ? user : 0));
        self->lanes[lane].exit = user == USER_CAR ? exits[lane] : self->lanes[lane].exit;
        length_m += is_open[lane] ? town->lanes[lane].length_m : 0;
    }
    return length_m;
}

static void list_entries(network *self, feeders links)
{
    for (uint32_t lane = 0; lane < self->town->lane_count && !lane_is_movement(&self->town->lanes[lane]); lane++) {
        bool is_fed = false;
        for (uint32_t before = links.first[lane]; before != CITY_NONE; before = links.next[before])
            is_fed |= self->lanes[before].users != 0;
        if (self->lanes[lane].users != 0 && !is_fed && lane_ends_street(self->town, lane, -1))
            ARRAY_PUSH(&self->entries, lane);
    }
}

bool lane_ends_street(const city *town, uint32_t lane, int direction)
{
    const city_road *road = &town->roads[town->lanes[lane].road];
    const city_strip *strip = &town->strips[road->strips.first];
    while (strip + 1 < town->strips + road->strips.first + road->strips.count && strip->lane != lane)
        strip++;
    const city_junction *end =
        &town->junctions[strip->direction == direction ? road->to_junction : road->from_junction];
    for (const city_arm *arm = town->arms + end->arms.first; arm < town->arms + end->arms.first + end->arms.count;
         arm++) {
        const city_road *other = &town->roads[arm->road];
        if (other != road && other->class <= MAX(road->class, ROAD_RESIDENTIAL) && !(other->flags & ROAD_PRIVATE))
            return end->kind == JUNCTION_BORDER;
    }
    return true;
}

void network_open_lanes(network *self)
{
    feeders links = list_feeders(self->town);
    if (open_lanes(self, links, USER_CAR, ROAD_RESIDENTIAL) < LEAST_STREETS_M)
        open_lanes(self, links, USER_CAR, ROAD_SERVICE);
    open_lanes(self, links, USER_BUS, ROAD_SERVICE);
    open_lanes(self, links, USER_CYCLIST, ROAD_SERVICE);
    list_entries(self, links);
    g_free(links.first);
    g_free(links.next);
}
