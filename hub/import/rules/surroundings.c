#include "rules/surroundings.h"

#include "city/segment_grid.h"
#include "osm/tags.h"

#define WALL_REACH_M 8.0
#define WALL_STEP_M 12.0
#define MOST_WALL_M 500.0
#define ON_THE_ROAD_M 1.0 /* a wall this near is over the road, not beside it */
#define ROAD_CELL_M 24.0
#define HOMES_CELL_M 200.0
#define HOMES_REACH_M 220.0
#define STREET_PER_HOME_M 40.0 /* where no buildings are drawn, residential streets stand for them */

enum {
    LEAST_HOMES = 12
};

typedef struct road_segment {
    uint32_t way, index;
} road_segment;

typedef struct survey {
    const osm_map *map;
    surroundings *ways;
    ARRAY(uint32_t) main_roads;
    ARRAY(road_segment) segments;
    ARRAY(xy) homes;
    segment_grid segment_grid, home_grid;
} survey;

static void add_home(survey *self, xy at)
{
    segment_grid_add(&self->home_grid, (uint32_t)self->homes.count, at, at);
    ARRAY_PUSH(&self->homes, at);
}

static void add_road(survey *self, uint32_t index, road_class class)
{
    const osm_way *way = &self->map->ways.items[index];
    double to_next_home_m = 0;
    for (uint32_t i = 1; i < way->nodes.count; i++) {
        xy from = osm_way_node(self->map, way, i - 1)->at;
        xy to = osm_way_node(self->map, way, i)->at;
        if (class != ROAD_MOTORWAY) {
            segment_grid_add(&self->segment_grid, (uint32_t)self->segments.count, from, to);
            ARRAY_PUSH(&self->segments, (road_segment){index, i});
        }
        double length_m = xy_distance(from, to);
        while (class == ROAD_RESIDENTIAL && to_next_home_m < length_m) {
            add_home(self, xy_mix(from, to, to_next_home_m / length_m));
            to_next_home_m += STREET_PER_HOME_M;
        }
        to_next_home_m -= length_m;
    }
    if (class < ROAD_RESIDENTIAL)
        ARRAY_PUSH(&self->main_roads, index);
}

static void note_wall_at(survey *self, xy point)
{
    grid_search search = segment_grid_search(&self->segment_grid, point, point, WALL_REACH_M);
    for (uint32_t index; grid_search_next(&search, &index);) {
        road_segment segment = self->segments.items[index];
        const osm_way *way = &self->map->ways.items[segment.way];
        xy from = osm_way_node(self->map, way, segment.index - 1)->at;
        xy to = osm_way_node(self->map, way, segment.index)->at;
        double share = xy_nearest_share(from, to, point);
        double distance_m = xy_distance(point, xy_mix(from, to, share));
        float *clearance_m = &self->ways[segment.way].clearance_m;
        if (share > 0 && share < 1 && distance_m > ON_THE_ROAD_M && distance_m < MIN(*clearance_m, WALL_REACH_M))
            *clearance_m = (float)distance_m;
    }
}

static void add_building(survey *self, const osm_area *area)
{
    osm_span ring = self->map->rings.items[area->rings.first];
    const xy *corners = self->map->ring_points.items + ring.first;
    add_home(self, corners[0]);
    for (uint32_t i = 0, before = ring.count - 1; i < ring.count; before = i++) {
        int steps = 1 + (int)(MIN(xy_distance(corners[before], corners[i]), MOST_WALL_M) / WALL_STEP_M);
        for (int step = 0; step < steps; step++)
            note_wall_at(self, xy_mix(corners[before], corners[i], (double)step / steps));
    }
}

static bool has_homes_near(const survey *self, xy point)
{
    int count = 0;
    grid_search search = segment_grid_search(&self->home_grid, point, point, HOMES_REACH_M);
    for (uint32_t index; count < LEAST_HOMES && grid_search_next(&search, &index);)
        count += xy_distance(self->homes.items[index], point) < HOMES_REACH_M;
    return count == LEAST_HOMES;
}

static bool runs_through_open_country(const survey *self, const osm_way *way)
{
    double balance_m = 0;
    for (uint32_t i = 1; i < way->nodes.count; i++) {
        xy from = osm_way_node(self->map, way, i - 1)->at;
        xy to = osm_way_node(self->map, way, i)->at;
        balance_m += xy_distance(from, to) * (has_homes_near(self, xy_mix(from, to, 0.5)) ? -1 : 1);
    }
    return balance_m > 0;
}

surroundings *surroundings_of_ways(const osm_map *map)
{
    survey self = {map, g_new(surroundings, map->ways.count), .segment_grid.cell_m = ROAD_CELL_M,
                   .home_grid.cell_m = HOMES_CELL_M};
    for (uint32_t i = 0; i < map->ways.count; i++) {
        self.ways[i] = (surroundings){INFINITY, false};
        road_class class;
        if (osm_road_class(map, map->ways.items[i].tags, &class))
            add_road(&self, i, class);
    }
    segment_grid_finish(&self.segment_grid);
    for (const osm_area *area = map->areas.items; area < map->areas.items + map->areas.count; area++)
        if (osm_tag_is_set(map, area->tags, "building"))
            add_building(&self, area);
    segment_grid_finish(&self.home_grid);
    for (size_t i = 0; i < self.main_roads.count; i++)
        self.ways[self.main_roads.items[i]].is_open_country =
            runs_through_open_country(&self, &map->ways.items[self.main_roads.items[i]]);

    segment_grid_free(&self.segment_grid);
    segment_grid_free(&self.home_grid);
    ARRAY_FREE(&self.main_roads);
    ARRAY_FREE(&self.segments);
    ARRAY_FREE(&self.homes);
    return self.ways;
}
