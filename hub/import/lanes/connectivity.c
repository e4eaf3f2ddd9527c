/* The largest set of lanes that can all reach each other, by Tarjan's method with a stack of its own. */
#include "base/array.h"
#include "lanes/network.h"

typedef struct lane_visit {
    uint32_t order, lowest; /* from 1 */
    uint32_t next_choice;
    uint32_t component; /* the `order` of its root; 0 until it is known */
} lane_visit;

typedef struct component_search {
    const city *town;
    uint32_t barred_flags;
    bool may_change_lanes;
    lane_visit *visits;
    ARRAY(uint32_t) trail, unsettled;
    uint32_t visit_count, largest;
    double largest_m;
} component_search;

static void enter(component_search *self, uint32_t lane)
{
    self->visits[lane].order = self->visits[lane].lowest = ++self->visit_count;
    ARRAY_PUSH(&self->trail, lane);
    ARRAY_PUSH(&self->unsettled, lane);
}

/* CITY_NONE when there are no more. */
static uint32_t next_neighbour(component_search *self, uint32_t index)
{
    const city_lane *lane = &self->town->lanes[index];
    uint32_t *choice = &self->visits[index].next_choice;
    while (*choice < lane->next.count + (self->may_change_lanes ? 2 : 0)) {
        uint32_t own = (*choice)++;
        uint32_t other = own < lane->next.count ? lane->next.first + own : own == lane->next.count ? lane->left : lane->right;
        if (other != CITY_NONE && !(self->town->lanes[other].flags & self->barred_flags))
            return other;
    }
    return CITY_NONE;
}

static void settle_component(component_search *self, uint32_t root)
{
    double length_m = 0;
    bool has_movement = false;
    uint32_t member = CITY_NONE;
    while (member != root) {
        member = self->unsettled.items[--self->unsettled.count];
        const city_lane *lane = &self->town->lanes[member];
        self->visits[member].component = self->visits[root].order;
        has_movement |= lane_is_movement(lane);
        length_m += lane_is_movement(lane) ? 0 : lane->length_m;
    }
    if (has_movement && length_m > self->largest_m) {
        self->largest_m = length_m;
        self->largest = self->visits[root].order;
    }
}

static void search_from(component_search *self, uint32_t start)
{
    enter(self, start);
    while (self->trail.count > 0) {
        uint32_t lane = ARRAY_LAST(&self->trail);
        lane_visit *own = &self->visits[lane];
        uint32_t other = next_neighbour(self, lane);
        if (other == CITY_NONE) {
            if (--self->trail.count > 0) {
                lane_visit *parent = &self->visits[ARRAY_LAST(&self->trail)];
                parent->lowest = MIN(parent->lowest, own->lowest);
            }
            if (own->lowest == own->order)
                settle_component(self, lane);
        } else if (self->visits[other].order == 0) {
            enter(self, other);
        } else if (self->visits[other].component == 0) {
            own->lowest = MIN(own->lowest, self->visits[other].order);
        }
    }
}

/* The caller frees `visits`. */
static component_search find_components(const city *town, uint32_t barred_flags, bool may_change_lanes)
{
    component_search self = {town, barred_flags, may_change_lanes, g_new0(lane_visit, town->lane_count), .largest = CITY_NONE};
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        if (self.visits[lane].order == 0 && !(town->lanes[lane].flags & barred_flags))
            search_from(&self, lane);
    ARRAY_FREE(&self.trail);
    ARRAY_FREE(&self.unsettled);
    return self;
}

void network_mark_core(city *town)
{
    component_search found = find_components(town, LANE_TIGHT | LANE_PRIVATE | LANE_BUS_ONLY, false);
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        town->lanes[lane].flags |= found.visits[lane].component == found.largest ? LANE_CORE : 0;
    g_free(found.visits);
}

double network_connected_share(const city *town)
{
    component_search found = find_components(town, 0, true);
    g_free(found.visits);
    double total_m = 0;
    for (uint32_t lane = 0; lane < town->lane_count && !lane_is_movement(&town->lanes[lane]); lane++)
        total_m += town->lanes[lane].length_m;
    return found.largest_m / total_m;
}
