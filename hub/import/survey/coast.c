#include "survey/coast.h"

#include "osm/tags.h"

enum {
    SOUNDINGS = 31, /* junctions that are taken to be on land, by a majority */
    BOX_CORNERS = 4
};

static uint32_t end_node(const osm_map *map, const osm_way *way, bool is_last)
{
    return map->way_nodes.items[way->nodes.first + (is_last ? way->nodes.count - 1 : 0)];
}

static xy held_in(plan_box box, xy point)
{
    return (xy){clamp(point.x, box.low.x, box.high.x), clamp(point.y, box.low.y, box.high.y)};
}

/* The nearest place on the box's rim: a side's number, plus the share of the way along it. */
static double nearest_on_rim(plan_box box, xy point)
{
    double place = 0;
    double least_m = INFINITY;
    for (int side = 0; side < BOX_CORNERS; side++) {
        double gap_m = segment_gap_m(box_corner(box, side), box_corner(box, side + 1), point);
        if (gap_m < least_m) {
            least_m = gap_m;
            place = side + xy_nearest_share(box_corner(box, side), box_corner(box, side + 1), point);
        }
    }
    return place;
}

static xy point_on_rim(plan_box box, double place)
{
    return xy_mix(box_corner(box, (int)place), box_corner(box, (int)place + 1), place - floor(place));
}

static void close_along_rim(point_list *shore, plan_box box)
{
    double from = nearest_on_rim(box, ARRAY_LAST(shore));
    double to = nearest_on_rim(box, shore->items[0]);
    ARRAY_PUSH(shore, point_on_rim(box, from));
    for (int corner = (int)from + 1; corner < (to < from ? to + BOX_CORNERS : to); corner++)
        ARRAY_PUSH(shore, box_corner(box, corner));
    ARRAY_PUSH(shore, point_on_rim(box, to));
}

/* Follows the coast backwards from the end of `way`, so that the sea is on the left, and uses up the ways. */
static point_list follow_shore(const osm_map *map, const osm_way *way, GHashTable *by_last_node, plan_box box)
{
    point_list shore = {0};
    uint32_t first = end_node(map, way, true);
    uint32_t reached = first;
    for (; way != NULL; way = g_hash_table_lookup(by_last_node, &map->nodes.items[reached])) {
        g_hash_table_remove(by_last_node, &map->nodes.items[reached]);
        for (uint32_t i = way->nodes.count; i-- > 0;)
            ARRAY_PUSH(&shore, held_in(box, osm_way_node(map, way, i)->at));
        reached = end_node(map, way, false);
    }
    if (reached != first && shore.count > 0)
        close_along_rim(&shore, box);
    return shore;
}

static int winding_at(const sea_rings *self, xy point)
{
    int winding = 0;
    for (size_t i = 0; i < self->count; i++)
        winding += ring_winding(ring_of(&self->items[i]), point);
    return winding;
}

static int compare_windings(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

/* Closing each shore by itself leaves the windings right but for a constant, which whole boxes take away. */
static void level_with_land(sea_rings *self, const city *town, plan_box box)
{
    int windings[SOUNDINGS];
    for (size_t i = 0; i < SOUNDINGS; i++)
        windings[i] = winding_at(self, xy_of(town->junctions[i * town->junction_count / SOUNDINGS].centre));
    qsort(windings, SOUNDINGS, sizeof *windings, compare_windings);
    int on_land = windings[SOUNDINGS / 2];
    for (int i = 0; i < abs(on_land); i++) {
        point_list whole = {0};
        for (int corner = 0; corner < BOX_CORNERS; corner++)
            ARRAY_PUSH(&whole, box_corner(box, on_land < 0 ? corner : BOX_CORNERS - corner));
        ARRAY_PUSH(self, whole);
    }
}

sea_rings sea_find(const osm_map *map, const city *town, plan_box reach)
{
    g_autoptr(GPtrArray) coast = g_ptr_array_new();
    g_autoptr(GHashTable) by_last_node = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first_nodes = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < map->ways.count; i++) {
        osm_way *way = &map->ways.items[i];
        if (osm_tag_is(map, way->tags, "natural", "coastline")) {
            g_ptr_array_add(coast, way);
            g_hash_table_insert(by_last_node, &map->nodes.items[end_node(map, way, true)], way);
            g_hash_table_add(first_nodes, &map->nodes.items[end_node(map, way, false)]);
        }
    }
    sea_rings sea = {0};
    for (int is_island = 0; is_island <= 1; is_island++) {
        for (guint i = 0; i < coast->len; i++) {
            const osm_node *last = &map->nodes.items[end_node(map, coast->pdata[i], true)];
            if (g_hash_table_lookup(by_last_node, last) == coast->pdata[i] &&
                (is_island || !g_hash_table_contains(first_nodes, last)))
                ARRAY_PUSH(&sea, follow_shore(map, coast->pdata[i], by_last_node, reach));
        }
    }
    if (sea.count > 0 && town->junction_count > 0)
        level_with_land(&sea, town, reach);
    return sea;
}

void sea_free(sea_rings *self)
{
    for (size_t i = 0; i < self->count; i++)
        ARRAY_FREE(&self->items[i]);
    ARRAY_FREE(self);
}

bool sea_holds(const sea_rings *self, xy point)
{
    return winding_at(self, point) > 0;
}
