#include "survey/features.h"

#include "osm/tags.h"

#define WIDEST_BAND_M 60.0
#define NARROWEST_BAND_M 1.0

typedef struct tag_rule {
    const char *key, *values;
    feature_kind kind;
    ground_layer layer;
    float width_m;
} tag_rule;

#define COVER(key, values, layer)                                                                                      \
    {                                                                                                                  \
        key, values, FEATURE_COVER, layer, 0                                                                           \
    }
#define BAND(key, values, layer, width_m)                                                                              \
    {                                                                                                                  \
        key, values, FEATURE_BAND, layer, width_m                                                                      \
    }
#define THING(key, values, kind)                                                                                       \
    {                                                                                                                  \
        key, values, kind, LAYER_YARD, 0                                                                               \
    }

static const tag_rule area_rules[] = {
    COVER("natural", "water", LAYER_WATER),
    COVER("waterway", "riverbank|dock", LAYER_WATER),
    COVER("landuse", "reservoir|basin", LAYER_WATER),
    COVER("amenity", "parking|fuel|bus_station", LAYER_PARKING),
    COVER("aeroway", "apron", LAYER_PARKING),
    COVER("natural", "wood|scrub", LAYER_WOOD),
    COVER("landuse", "forest|orchard", LAYER_WOOD),
    COVER("natural", "beach|sand|bare_rock|shingle", LAYER_SAND),
    COVER("landuse", "construction|brownfield|quarry", LAYER_SAND),
    COVER("landuse", "farmland|allotments|vineyard", LAYER_FIELD),
    COVER("landuse", "meadow", LAYER_FIELD),
    COVER("leisure", "pitch", LAYER_FIELD),
    COVER("landuse", "grass|village_green|recreation_ground|cemetery|flowerbed", LAYER_LAWN),
    COVER("leisure", "park|garden|golf_course|common", LAYER_LAWN),
    COVER("natural", "grassland|heath", LAYER_LAWN),
    COVER("landuse", "industrial|retail|commercial|port|railway|garages", LAYER_YARD),
    COVER("place", "square", LAYER_YARD),
    COVER("man_made", "pier|breakwater", LAYER_PATH),
};

static const tag_rule way_rules[] = {
    BAND("highway", "footway|path|steps", LAYER_PATH, 1.8F),
    BAND("highway", "cycleway", LAYER_PATH, 2.2F),
    BAND("highway", "pedestrian", LAYER_PATH, 7),
    BAND("highway", "track", LAYER_SAND, 2.8F),
    BAND("railway", "rail|light_rail|narrow_gauge", LAYER_BALLAST, 4.6F),
    BAND("waterway", "river", LAYER_WATER, 12),
    BAND("waterway", "canal", LAYER_WATER, 8),
    BAND("waterway", "stream", LAYER_WATER, 2),
    THING("barrier", "wall|city_wall|jersey_barrier", FEATURE_WALL),
    THING("barrier", "hedge", FEATURE_HEDGE),
    THING("natural", "tree_row", FEATURE_TREE_ROW),
};

static const tag_rule node_rules[] = {
    THING("natural", "tree", FEATURE_TREE),
    THING("highway", "street_lamp", FEATURE_LAMP),
    THING("amenity", "cafe|restaurant|fast_food|pub|bar|bank|pharmacy|post_office", FEATURE_SHOP),
};

static bool apply_rules(const osm_map *map, osm_span tags, const tag_rule *rules, size_t count, feature *found)
{
    for (size_t i = 0; i < count; i++) {
        if (osm_value_in(osm_tag(map, tags, rules[i].key), rules[i].values)) {
            found->kind = rules[i].kind;
            found->layer = rules[i].layer;
            found->width_m = rules[i].width_m;
            return true;
        }
    }
    return false;
}

static bool is_underground(const osm_map *map, osm_span tags)
{
    return osm_tag_is(map, tags, "location", "underground") || osm_tag_is_set(map, tags, "tunnel") ||
           osm_tag_is(map, tags, "parking", "underground") || osm_tag_is_set(map, tags, "indoor");
}

static bool is_below_ground_level(const osm_map *map, osm_span tags)
{
    double layer;
    return osm_parse_number(osm_tag(map, tags, "layer"), &layer) && layer < 0;
}

static bool classify_area(const osm_map *map, const osm_area *area, feature *found)
{
    if (osm_tag_is_set(map, area->tags, "building")) {
        found->kind = FEATURE_BUILDING;
        bool is_sunk = is_below_ground_level(map, area->tags) && osm_tag(map, area->tags, "building:levels") == NULL &&
                       osm_tag(map, area->tags, "height") == NULL;
        return !is_sunk && !osm_tag_is(map, area->tags, "location", "underground");
    }
    if (is_underground(map, area->tags))
        return false;
    if (osm_tag_is_set(map, area->tags, "building:part")) {
        found->kind = FEATURE_BUILDING_PART;
        return true;
    }
    const char *highway = osm_tag(map, area->tags, "highway");
    if (highway != NULL && (area->source.type == OSM_RELATION || osm_tag_is(map, area->tags, "area", "yes"))) {
        found->kind = FEATURE_COVER;
        found->layer = osm_value_in(highway, "pedestrian|footway|path|platform|steps") ? LAYER_PATH : LAYER_PARKING;
        return !is_below_ground_level(map, area->tags);
    }
    return apply_rules(map, area->tags, area_rules, COUNT_OF(area_rules), found);
}

/* Pavements and crossings come with their roads. A path or a railway over anything but water is left out, since it has
 * no height here. */
static bool classify_way(const osm_map *map, const osm_way *way, feature *found)
{
    if (way->tags.count == 0 || osm_tag(map, way->tags, "building") != NULL ||
        !apply_rules(map, way->tags, way_rules, COUNT_OF(way_rules), found) || is_underground(map, way->tags))
        return false;
    if (found->kind != FEATURE_BAND)
        return true;
    double width_m;
    if (osm_parse_length(osm_tag(map, way->tags, "width"), &width_m))
        found->width_m = (float)clamp(width_m, NARROWEST_BAND_M, WIDEST_BAND_M);
    return !osm_tag_is(map, way->tags, "area", "yes") &&
           !osm_value_in(osm_tag(map, way->tags, "footway"), "sidewalk|crossing|traffic_island") &&
           !osm_tag_is(map, way->tags, "cycleway", "crossing") &&
           (found->layer == LAYER_WATER || !is_below_ground_level(map, way->tags));
}

static bool classify_node(const osm_map *map, const osm_node *node, feature *found)
{
    found->kind = FEATURE_SHOP;
    return node->tags.count > 0 && (osm_tag_is_set(map, node->tags, "shop") ||
                                    apply_rules(map, node->tags, node_rules, COUNT_OF(node_rules), found));
}

static size_t find_areas(const osm_map *map, plan_box reach, feature_list *found)
{
    size_t building_count = 0;
    osm_identity counted = {OSM_NODE, 0};
    for (uint32_t i = 0; i < map->areas.count; i++) {
        const osm_area *area = &map->areas.items[i];
        feature next = {.object = i, .box = ring_box(ring_of_area(map, area, 0))};
        if (!boxes_meet(next.box, reach))
            continue;
        if (classify_area(map, area, &next))
            ARRAY_PUSH(found, next);
        if (next.kind == FEATURE_BUILDING && (area->source.type != counted.type || area->source.id != counted.id)) {
            counted = area->source;
            building_count++;
        }
    }
    return building_count;
}

size_t features_find(const osm_map *map, plan_box reach, feature_list *found)
{
    for (uint32_t i = 0; i < map->ways.count; i++) {
        const osm_way *way = &map->ways.items[i];
        feature next = {.object = i, .box = EMPTY_BOX};
        if (!classify_way(map, way, &next))
            continue;
        for (uint32_t node = 0; node < way->nodes.count; node++)
            next.box = box_with(next.box, osm_way_node(map, way, node)->at);
        next.box = box_grown(next.box, next.width_m);
        if (boxes_meet(next.box, reach))
            ARRAY_PUSH(found, next);
    }
    for (uint32_t i = 0; i < map->nodes.count; i++) {
        const osm_node *node = &map->nodes.items[i];
        feature next = {.object = i, .box = box_around(node->at, 0)};
        if (classify_node(map, node, &next) && box_holds(reach, node->at))
            ARRAY_PUSH(found, next);
    }
    return find_areas(map, reach, found);
}
