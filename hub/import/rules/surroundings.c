#include "rules/surroundings.h"

#include "city/segment_grid.h"
#include "osm/tags.h"

#define WALL_REACH_M 8.0

#define MOST_BUILDING_M 1500.0
#define ON_THE_ROAD_M 1.0 /* a wall this near is over the road, not beside it */
#define ROAD_CELL_M 48.0
#define HOMES_CELL_M 200.0
#define HOMES_REACH_M 220.0
#define STREET_PER_HOME_M 40.0 /* where no buildings are drawn, residential streets stand for them */

enum {
    LEAST_HOMES = 12
};

typedef struct road_segment {
    xy from, to;
    uint32_t way;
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
            ARRAY_PUSH(&self->segments, (road_segment){from, to, index});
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

bool building_walls_of(const osm_map *map, const osm_area *area, building_walls *walls)
{
    if (!osm_tag_is_set(map, area->tags, "building"))
        return false;
    osm_span ring = map->rings.items[area->rings.first];
    *walls = (building_walls){map->ring_points.items + ring.first, ring.count, EMPTY_BOX};
    for (uint32_t i = 0; i < ring.count; i++)
        walls->box = box_with(walls->box, walls->corners[i]);
    return xy_distance(walls->box.low, walls->box.high) < MOST_BUILDING_M;
}

static void note_walls_beside(survey *self, const road_segment *segment, const building_walls *walls)
{
    float *clearance_m = &self->ways[segment->way].clearance_m;
    double length_m = xy_distance(segment->from, segment->to);
    xy forward = xy_unit(xy_sub(segment->to, segment->from));
    xy before = xy_to_local(xy_sub(walls->corners[walls->count - 1], segment->from), forward);
    for (uint32_t i = 0; i < walls->count; i++) {
        xy corner = xy_to_local(xy_sub(walls->corners[i], segment->from), forward);
        /* A wall that runs past the segment's start is judged there. */
        bool is_passing = (before.x < 0) != (corner.x < 0) && before.y * corner.y > 0;
        double beside_m = corner.x > 0 && corner.x < length_m ? fabs(corner.y) : INFINITY;
        if (is_passing)
            beside_m = lesser(beside_m, fabs(mix(before.y, corner.y, before.x / (before.x - corner.x))));
        if (beside_m > ON_THE_ROAD_M && beside_m < lesser(*clearance_m, WALL_REACH_M))
            *clearance_m = (float)beside_m;
        before = corner;
    }
}

static void add_building(survey *self, const building_walls *walls)
{
    add_home(self, walls->corners[0]);
    plan_box near = box_grown(walls->box, WALL_REACH_M);
    grid_search search = segment_grid_search(&self->segment_grid, near.low, near.high, 0);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const road_segment *segment = &self->segments.items[index];
        if (boxes_meet(near, box_between(segment->from, segment->to)))
            note_walls_beside(self, segment, walls);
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
    building_walls walls;
    for (const osm_area *area = map->areas.items; area < map->areas.items + map->areas.count; area++)
        if (building_walls_of(map, area, &walls))
            add_building(&self, &walls);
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
