#include "rules/side_evidence.h"

#include "city/segment_grid.h"
#include "osm/tags.h"
#include "rules/profile.h"

#define LEAST_MEDIAN_M 3.0
#define MOST_MEDIAN_M 40.0
#define OPPOSITE_COSINE (-0.9)
#define METRES_PER_VOTE 200.0 /* both carriageways vote */
#define MOSTLY_TAGGED_SHARE 0.2

typedef struct carriageway {
    xy from, to;
    const char *name; /* the map keeps each text once, so equal names are equal pointers */
} carriageway;

typedef ARRAY(carriageway) carriageway_list;

static double turning_rad(const osm_map *map, const osm_way *way)
{
    double total_rad = 0;
    for (uint32_t i = 2; i < way->nodes.count; i++) {
        xy middle = osm_way_node(map, way, i - 1)->at;
        xy before = xy_sub(middle, osm_way_node(map, way, i - 2)->at);
        total_rad += xy_heading(xy_to_local(xy_sub(osm_way_node(map, way, i)->at, middle), before));
    }
    return total_rad;
}

static void list_carriageway(const osm_map *map, const osm_way *way, int direction, carriageway_list *list)
{
    const char *name = osm_tag(map, way->tags, "name");
    if (!name)
        name = osm_tag(map, way->tags, "ref");
    for (uint32_t i = 1; name && i < way->nodes.count; i++)
        ARRAY_PUSH(list, (carriageway){osm_way_node(map, way, direction > 0 ? i - 1 : i)->at,
                                       osm_way_node(map, way, direction > 0 ? i : i - 1)->at, name});
}

/* How far to the left the nearest opposing carriageway of the same road lies, or 0. */
static double offset_of_opposite(const carriageway_list *list, const segment_grid *grid, const carriageway *own)
{
    xy middle = xy_mix(own->from, own->to, 0.5);
    xy forward = xy_unit(xy_sub(own->to, own->from));
    double nearest_m = MOST_MEDIAN_M;
    grid_search search = segment_grid_search(grid, middle, middle, MOST_MEDIAN_M);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const carriageway *other = &list->items[index];
        if (other->name != own->name || xy_dot(forward, xy_unit(xy_sub(other->to, other->from))) > OPPOSITE_COSINE)
            continue;
        xy foot = xy_mix(other->from, other->to, xy_nearest_share(other->from, other->to, middle));
        xy gap = xy_to_local(xy_sub(foot, middle), forward);
        if (fabs(gap.y) > fmax(LEAST_MEDIAN_M, fabs(gap.x)) && fabs(gap.y) < fabs(nearest_m))
            nearest_m = gap.y;
    }
    return fabs(nearest_m) < MOST_MEDIAN_M ? nearest_m : 0;
}

static void vote_by_carriageways(const carriageway_list *list, double votes[2])
{
    segment_grid grid = {.cell_m = 2 * MOST_MEDIAN_M};
    for (uint32_t i = 0; i < list->count; i++)
        segment_grid_add(&grid, i, list->items[i].from, list->items[i].to);
    segment_grid_finish(&grid);
    for (const carriageway *own = list->items; own < list->items + list->count; own++) {
        double offset_m = offset_of_opposite(list, &grid, own);
        if (offset_m != 0)
            votes[offset_m > 0 ? DRIVE_ON_RIGHT : DRIVE_ON_LEFT] += xy_distance(own->from, own->to) / METRES_PER_VOTE;
    }
    segment_grid_free(&grid);
}

side_evidence side_evidence_of(const osm_map *map)
{
    side_evidence evidence = {0};
    carriageway_list carriageways = {0};
    double road_count = 0;
    for (const osm_way *way = map->ways.items; way < map->ways.items + map->ways.count; way++) {
        road_class class;
        if (!osm_road_class(map, way->tags, &class))
            continue;
        road_count++;
        evidence.tags[DRIVE_ON_LEFT] += osm_tag_is(map, way->tags, "driving_side", "left");
        evidence.tags[DRIVE_ON_RIGHT] += osm_tag_is(map, way->tags, "driving_side", "right");
        int direction = way_direction(map, way->tags);
        if (osm_tag_is(map, way->tags, "junction", "roundabout")) {
            double turns = direction * turning_rad(map, way) / (2 * M_PI);
            evidence.shapes[turns > 0 ? DRIVE_ON_RIGHT : DRIVE_ON_LEFT] += 2 * fmin(fabs(turns), 1);
        } else if (direction != 0 && class < ROAD_SERVICE &&
                   !g_str_has_suffix(osm_tag(map, way->tags, "highway"), "_link")) {
            list_carriageway(map, way, direction, &carriageways);
        }
    }
    vote_by_carriageways(&carriageways, evidence.shapes);
    ARRAY_FREE(&carriageways);
    evidence.is_mostly_tagged = evidence.tags[0] + evidence.tags[1] >= MOSTLY_TAGGED_SHARE * road_count;
    return evidence;
}
