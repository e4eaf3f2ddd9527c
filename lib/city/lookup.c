#include "city/lookup.h"

#include "city/segment_grid.h"

#include <glib.h>

#define CELL_M 24.0
#define DEFAULT_REACH_M 20.0
#define FIRST_REACH_M 4.0
#define FREE_HEIGHT_M 2.0    /* a car's centre is above the road, and a junction's surface is not quite its lanes' */
#define COST_PER_HEIGHT 4.0  /* metres of distance that a metre beyond that counts as */
#define CROSSWISE_COST_M 4.0 /* twice this for a lane that runs the opposite way */

enum {
    RECENT_LANES = 64
};

struct lane_index {
    segment_grid grid;
};

typedef struct candidate {
    lane_match match;
    double cost_m;
} candidate;

lane_index *lane_index_create(const city *town)
{
    lane_index *self = g_new0(lane_index, 1);
    self->grid.cell_m = CELL_M;
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        city_line line = city_line_of(town, town->lanes[lane].line);
        for (uint32_t i = 0; i + 1 < line.count; i++)
            segment_grid_add(&self->grid, lane, xy_of(line.points[i].at), xy_of(line.points[i + 1].at));
    }
    segment_grid_finish(&self->grid);
    return self;
}

void lane_index_free(lane_index *self)
{
    if (self)
        segment_grid_free(&self->grid);
    g_free(self);
}

static void consider(const city *self, const lane_query *query, uint32_t index, double reach_m, candidate *best)
{
    const city_lane *lane = &self->lanes[index];
    if ((lane->flags & query->required) != query->required || (query->is_roads_only && lane_is_movement(lane)))
        return;
    line_foot foot = line_nearest(city_line_of(self, lane->line), xy_of(query->at));
    double cost_m = foot.distance_m + COST_PER_HEIGHT * fmax(0, fabs(foot.pose.at.z - query->at.z) - FREE_HEIGHT_M) +
                    CROSSWISE_COST_M * (xy_length(query->forward) - xy_dot(query->forward, foot.pose.forward));
    if (foot.distance_m <= reach_m && (cost_m < best->cost_m || (cost_m == best->cost_m && index < best->match.lane)))
        *best = (candidate){{index, foot}, cost_m};
}

static candidate search_within(const city *self, const lane_query *query, double reach_m)
{
    candidate best = {.match.lane = CITY_NONE, .cost_m = INFINITY};
    if (square(2 * reach_m / CELL_M) > self->lane_count) {
        for (uint32_t lane = 0; lane < self->lane_count; lane++)
            consider(self, query, lane, reach_m, &best);
        return best;
    }
    uint32_t recent[RECENT_LANES] = {0};
    grid_search search = segment_grid_search(&self->index->grid, xy_of(query->at), xy_of(query->at), reach_m);
    for (uint32_t lane; grid_search_next(&search, &lane);)
        if (recent[lane % RECENT_LANES] != lane + 1) {
            recent[lane % RECENT_LANES] = lane + 1;
            consider(self, query, lane, reach_m, &best);
        }
    return best;
}

/* A lane costs at least its distance, so a search that reaches as far as the best cost has seen the best. */
lane_match city_nearest_lane(const city *self, const lane_query *query)
{
    double most_m = query->reach_m > 0 ? query->reach_m : DEFAULT_REACH_M;
    double reach_m = fmin(FIRST_REACH_M, most_m);
    candidate best = search_within(self, query, reach_m);
    while (best.cost_m > reach_m && reach_m < most_m) {
        reach_m = fmin(fmin(4 * reach_m, best.cost_m), most_m);
        best = search_within(self, query, reach_m);
    }
    return best.match;
}
