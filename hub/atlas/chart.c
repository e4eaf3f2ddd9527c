#include "atlas/chart.h"

#include "base/digits.h"
#include "city/line.h"
#include "city/store.h"
#include "export/export.h"
#include "osm/tags.h"

#include <string.h>

#define TENTHS 10.0
#define SIGN_BACK_M 2.0

enum {
    NUMBER_DIGITS = 10
};

typedef struct area_rule {
    const char *key, *values, *kind;
} area_rule;

static const area_rule area_rules[] = {
    {"natural", "water|bay", "water"},
    {"landuse", "reservoir|basin", "water"},
    {"waterway", "riverbank|dock", "water"},
    {"leisure", "park|garden|pitch|playground|golf_course", "green"},
    {"landuse", "grass|forest|meadow|recreation_ground|cemetery|village_green", "green"},
    {"natural", "wood|scrub|grassland|heath", "green"},
    {"amenity", "parking", "paved"},
};

static void open_list(GString *text, const char *name)
{
    g_string_append_printf(text, ",\"%s\":[", name);
}

/* Releases the object. Its closing brace is left off, for more members to follow. */
static void open_item(GString *text, json_t *object)
{
    g_autofree char *members = json_dumps(object, JSON_COMPACT | JSON_REAL_PRECISION(NUMBER_DIGITS));
    json_decref(object);
    if (text->len > 0 && text->str[text->len - 1] != '[')
        g_string_append_c(text, ',');
    g_string_append_len(text, members, (gssize)strlen(members) - 1);
}

static void append_point(GString *text, xy point, bool is_first)
{
    append_real(text, is_first ? '[' : ',', point.x, 1);
    append_real(text, ',', point.y, 1);
}

static void append_line(GString *text, city_line line)
{
    g_string_append(text, line.count > 0 ? ",\"line\":" : ",\"line\":[");
    for (uint32_t i = 0; i < line.count; i++)
        append_point(text, xy_of(line.points[i].at), i == 0);
    g_string_append_c(text, ']');
}

/* In the plane for drawing, and on the globe for corrections. */
static json_t *describe_pose(const city *town, xy at, xy forward)
{
    lat_lon place = projection_to_globe(&town->origin, at);
    return json_pack("{sf sf sf sf sf}", "x", rint(at.x * TENTHS) / TENTHS, "y", rint(at.y * TENTHS) / TENTHS, "lat",
                     place.latitude_deg, "lon", place.longitude_deg, "bearing_deg",
                     rint(degrees(atan2(-forward.x, -forward.y) + M_PI)));
}

static void append_road(GString *text, const city *town, const city_road *road)
{
    city_line line = city_line_of(town, road->line);
    line_pose middle = line_pose_at(line, line_length_m(line) / 2);
    open_item(text, json_pack("{ss si si sf sf sb sb sb so}", "name", city_text(town, road->name), "rank", road->class,
                              "layer", road->layer, "width", rint(2 * road->half_width_m * TENTHS) / TENTHS,
                              "limit_kmh", rint(road->limit_m_s * KMH_PER_M_S * TENTHS) / TENTHS, "guessed",
                              (road->flags & ROAD_LIMIT_GUESSED) != 0, "one_way", (road->flags & ROAD_ONE_WAY) != 0,
                              "tunnel", (road->flags & ROAD_TUNNEL) != 0, "middle",
                              describe_pose(town, xy_of(middle.at), middle.forward)));
    append_line(text, line);
    g_string_append_c(text, '}');
}

static json_t *describe_arm(const city *town, const city_arm *arm)
{
    static const char *const sign_names[CONTROL_COUNT] = {"priority", "give_way", "stop", "signal", "signal"};
    const city_road *road = &town->roads[arm->road];
    city_line line = city_line_of(town, road->line);
    double back_m = fmin(SIGN_BACK_M, line_length_m(line) / 2);
    line_pose mouth = line_pose_at(line, arm->is_road_end ? line_length_m(line) - back_m : back_m);
    return json_pack("{sI ss sI so}", "road", (json_int_t)arm->road, "sign", sign_names[arm->control], "signal",
                     arm->signal_group != CITY_NONE ? (json_int_t)arm->signal_group : -1, "mouth",
                     describe_pose(town, xy_of(mouth.at), xy_scale(mouth.forward, arm->is_road_end ? 1 : -1)));
}

static void append_junction(GString *text, const city *town, const city_junction *junction)
{
    bool has_signs = junction->kind == JUNCTION_PRIORITY || junction->kind == JUNCTION_EQUAL ||
                     junction->kind == JUNCTION_ALL_WAY_STOP;
    road_class rank = ROAD_SERVICE;
    for (uint32_t i = 0; i < junction->arms.count; i++)
        rank = MIN(rank, town->roads[town->arms[junction->arms.first + i].road].class);
    json_t *entries = json_array();
    for (uint32_t i = 0; i < junction->arms.count && (has_signs || junction->kind == JUNCTION_SIGNALS); i++) {
        const city_arm *arm = &town->arms[junction->arms.first + i];
        if (arm->is_road_end || !(town->roads[arm->road].flags & ROAD_ONE_WAY))
            json_array_append_new(entries, describe_arm(town, arm));
    }
    open_item(text, json_pack("{si sf sf sb sb so}", "rank", rank, "x", rint(junction->centre.x), "y",
                              rint(junction->centre.y), "has_signs", has_signs, "guessed", junction->is_guessed != 0,
                              "entries", entries));
    append_line(text, city_line_of(town, junction->outline));
    g_string_append_c(text, '}');
}

static const char *kind_of_area(const osm_map *map, const osm_area *area)
{
    if (osm_tag_is_set(map, area->tags, "building"))
        return "building";
    for (size_t i = 0; i < COUNT_OF(area_rules); i++)
        if (osm_value_in(osm_tag(map, area->tags, area_rules[i].key), area_rules[i].values))
            return area_rules[i].kind;
    return NULL;
}

static void append_area(GString *text, const city *town, const osm_map *map, const osm_area *area)
{
    const char *kind = kind_of_area(map, area);
    if (kind == NULL)
        return;
    open_item(text, json_pack("{ss}", "kind", kind));
    open_list(text, "rings");
    for (uint32_t i = 0; i < area->rings.count; i++) {
        osm_span ring = map->rings.items[area->rings.first + i];
        g_string_append(text, i > 0 ? "," : "");
        for (uint32_t j = 0; j < ring.count; j++) {
            lat_lon place = projection_to_globe(&map->origin, map->ring_points.items[ring.first + j]);
            append_point(text, projection_to_plane(&town->origin, place), j == 0);
        }
        g_string_append_c(text, ']');
    }
    g_string_append(text, "]}");
}

/* From the map that the city keeps, whose outlines are far lighter than its meshes. */
static bool append_areas(GString *text, const city *town, error *err)
{
    city_part source = {0};
    osm_map map = {0};
    repairs ignored = {0};
    bool is_read =
        city_load_part(town, "map", 0, &source, err) &&
        (source.bytes == NULL ||
         osm_map_read(&map, &(osm_input){.path = "the city's map", .bytes = source.bytes, .size = source.size},
                      &ignored, err));
    for (size_t i = 0; i < map.areas.count; i++)
        append_area(text, town, &map, &map.areas.items[i]);
    osm_map_free(&map);
    ARRAY_FREE(&ignored);
    g_free(source.bytes);
    return is_read;
}

GBytes *chart_of_city(const city *town, error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    open_item(text, json_pack("{ss ss sb ss s[ffff]}", "hash", town->hash, "side",
                              town->side == DRIVE_ON_LEFT ? "left" : "right", "mph", town->uses_mph, "credit",
                              EXPORT_CREDIT, "box", town->low.x, town->low.y, town->high.x, town->high.y));
    open_list(text, "roads");
    for (uint32_t i = 0; i < town->road_count; i++)
        append_road(text, town, &town->roads[i]);
    g_string_append_c(text, ']');
    open_list(text, "junctions");
    for (uint32_t i = 0; i < town->junction_count; i++)
        append_junction(text, town, &town->junctions[i]);
    g_string_append_c(text, ']');
    open_list(text, "areas");
    if (!append_areas(text, town, err))
        return NULL;
    g_string_append(text, "]}");
    return g_string_free_to_bytes(g_steal_pointer(&text));
}
