/* Puts each pedestrian crossing of the map on a road. One that the map has inside a junction goes to the mouth. */
#include "city/segment_grid.h"
#include "lanes/draft.h"

#define CROSSING_WIDTH_M 3.0
#define REACH_M 14.0
#define MOST_OFFSET_M 3.0
#define LEAST_ALIGNMENT 0.7
#define LEAST_SPACING_M 6.0F
#define CELL_M 48.0

static void add_crossing(city_draft *self, uint32_t road, double along_m, crossing_kind kind)
{
    double length_m = self->roads.items[road].length_m;
    double width_m = fmin(CROSSING_WIDTH_M, length_m);
    ARRAY_PUSH(&self->crossings,
               (city_crossing){road, kind, CITY_NONE, (float)clamp(along_m, width_m / 2, length_m - width_m / 2),
                               (float)width_m});
}

static void place_mapped_crossing(city_draft *self, const segment_grid *grid, const mapped_crossing *mapped)
{
    uint32_t best_road = CITY_NONE;
    line_foot best = {.distance_m = REACH_M};
    grid_search search = segment_grid_search(grid, mapped->at, mapped->at, REACH_M);
    for (uint32_t road; grid_search_next(&search, &road);) {
        line_foot foot = line_nearest(draft_line(self, self->roads.items[road].line), mapped->at);
        if (self->roads.items[road].layer == mapped->layer && foot.distance_m < best.distance_m &&
            fabs(foot.offset_m) < MOST_OFFSET_M && fabs(xy_dot(foot.pose.forward, mapped->along)) > LEAST_ALIGNMENT) {
            best = foot;
            best_road = road;
        }
    }
    if (best_road != CITY_NONE)
        add_crossing(self, best_road, best.along_m, mapped->kind);
}

static void place_mapped_crossings(city_draft *self)
{
    segment_grid grid = {.cell_m = CELL_M};
    for (uint32_t road = 0; road < self->roads.count; road++) {
        city_line line = draft_line(self, self->roads.items[road].line);
        for (uint32_t i = 1; i < line.count && !(self->roads.items[road].flags & ROAD_TUNNEL); i++)
            segment_grid_add(&grid, road, xy_of(line.points[i - 1].at), xy_of(line.points[i].at));
    }
    segment_grid_finish(&grid);
    for (size_t i = 0; i < self->graph->crossings.count; i++)
        place_mapped_crossing(self, &grid, &self->graph->crossings.items[i]);
    segment_grid_free(&grid);
}

/* Signals on a plain stretch of street are there for people to cross. */
static void add_crossing_for_lone_signals(city_draft *self, const graph_junction *junction)
{
    if (junction->arms.count != 2 || !junction_has_signals(junction) || junction->marks & MARK_SIGNALLED_CROSSING)
        return;
    end_id arm = junction->arms.items[0];
    if (edge_of(self->graph, arm)->profile.class != ROAD_MOTORWAY)
        add_crossing(self, self->road_of_edge[arm / 2], arm % 2 == 0 ? 0 : INFINITY, CROSSING_SIGNALLED);
}

static int compare_crossings(const void *a, const void *b, __attribute__((unused)) void *context)
{
    const city_crossing *first = a;
    const city_crossing *second = b;
    if (first->road != second->road)
        return first->road < second->road ? -1 : 1;
    return (first->along_m > second->along_m) - (first->along_m < second->along_m);
}

void draft_add_crossings(city_draft *self)
{
    place_mapped_crossings(self);
    for (size_t i = 0; i < self->graph->junctions.count; i++)
        add_crossing_for_lone_signals(self, &self->graph->junctions.items[i]);
    city_crossing *crossings = self->crossings.items;
    g_qsort_with_data(crossings, (int)self->crossings.count, sizeof *crossings, compare_crossings, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < self->crossings.count; i++) {
        city_crossing *before = kept > 0 ? &crossings[kept - 1] : NULL;
        if (before && before->road == crossings[i].road && crossings[i].along_m - before->along_m < LEAST_SPACING_M) {
            before->kind = MAX(before->kind, crossings[i].kind);
        } else {
            self->first_crossings[crossings[i].road + 1]++;
            crossings[kept++] = crossings[i];
        }
    }
    self->crossings.count = kept;
    for (size_t road = 0; road < self->roads.count; road++)
        self->first_crossings[road + 1] += self->first_crossings[road];
}
