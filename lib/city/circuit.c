#include "city/circuit.h"

#include "base/array.h"

#include <glib.h>

/* Tarjan's algorithm, with a stack of its own because a city's paths are too long for recursion. */

typedef struct visit {
    uint32_t order, lowest; /* from 1; 0 until it is visited */
    uint32_t next_link;
    uint32_t set; /* the order of its set's first lane; 0 until that is known */
} visit;

typedef struct search {
    const city *town;
    const bool *is_member;
    visit *visits;
    uint32_t visited, best_set;
    double best_length_m;
    ARRAY(uint32_t) path, unplaced;
} search;

static uint32_t link_of(const city_lane *lane, uint32_t link)
{
    if (link < lane->next.count)
        return lane->next.first + link;
    return link == lane->next.count ? lane->left : lane->right;
}

static void enter(search *self, uint32_t lane)
{
    self->visited++;
    self->visits[lane] = (visit){.order = self->visited, .lowest = self->visited};
    ARRAY_PUSH(&self->path, lane);
    ARRAY_PUSH(&self->unplaced, lane);
}

static void close_set(search *self, uint32_t first)
{
    double length_m = 0;
    size_t count = 0;
    for (uint32_t lane = CITY_NONE; lane != first; count++) {
        lane = self->unplaced.items[--self->unplaced.count];
        self->visits[lane].set = self->visits[first].order;
        length_m += self->town->lanes[lane].length_m;
    }
    if (count > 1 && length_m > self->best_length_m) {
        self->best_length_m = length_m;
        self->best_set = self->visits[first].order;
    }
}

static void explore(search *self, uint32_t start, uint32_t side_links)
{
    for (enter(self, start); self->path.count > 0;) {
        uint32_t lane = ARRAY_LAST(&self->path);
        visit *here = &self->visits[lane];
        if (here->next_link < self->town->lanes[lane].next.count + side_links) {
            uint32_t next = link_of(&self->town->lanes[lane], here->next_link++);
            if (next == CITY_NONE || !self->is_member[next] || self->visits[next].set != 0)
                continue;
            if (self->visits[next].order == 0)
                enter(self, next);
            else
                here->lowest = MIN(here->lowest, self->visits[next].order);
            continue;
        }
        self->path.count--;
        if (here->lowest == here->order)
            close_set(self, lane);
        else
            self->visits[ARRAY_LAST(&self->path)].lowest =
                MIN(self->visits[ARRAY_LAST(&self->path)].lowest, here->lowest);
    }
}

void city_keep_largest_circuit(const city *self, bool may_change_lanes, bool *is_member)
{
    search state = {
        .town = self, .is_member = is_member, .visits = g_new0(visit, self->lane_count), .best_set = CITY_NONE};
    for (uint32_t lane = 0; lane < self->lane_count; lane++)
        if (is_member[lane] && state.visits[lane].order == 0)
            explore(&state, lane, may_change_lanes ? 2 : 0);
    for (uint32_t lane = 0; lane < self->lane_count; lane++)
        is_member[lane] = state.visits[lane].set == state.best_set;
    g_free(state.visits);
    ARRAY_FREE(&state.path);
    ARRAY_FREE(&state.unplaced);
}
