#include "export/export.h"

#include "base/digits.h"
#include "city/line.h"
#include "city/scenery.h"

#include <jansson.h>

#define HUNDRED 100.0

enum {
    PROPERTY_DIGITS = 7
};

static const char *const class_names[ROAD_CLASS_COUNT] = {
    "motorway", "trunk", "primary", "secondary", "tertiary", "unclassified", "residential", "living_street", "service"};
static const char *const junction_names[JUNCTION_KIND_COUNT] = {
    "join", "priority", "equal", "all_way_stop", "signals", "roundabout", "mini_roundabout", "turning_place", "border"};
static const char *const control_names[CONTROL_COUNT] = {"priority", "give_way", "stop", "signal", "signal_give_way"};
static const char *const turn_names[TURN_COUNT] = {"straight", "left", "right", "back"};
static const char *const crossing_names[CROSSING_KIND_COUNT] = {"unmarked", "zebra", "signalled"};
static const char *const sign_names[SIGN_TYPE_COUNT] = {"speed_limit", "stop",     "give_way", "no_entry", "one_way",
                                                        "roundabout",  "crossing", "school",   "dead_end"};

typedef struct feature_writer {
    const city *town;
    FILE *stream;
    GString *text;
    size_t count;
} feature_writer;

static void append_position(feature_writer *self, xyz point)
{
    lat_lon place = projection_to_globe(&self->town->origin, xy_of(point));
    append_real(self->text, '[', place.longitude_deg, 7);
    append_real(self->text, ',', place.latitude_deg, 7);
    append_real(self->text, ',', point.z, 2);
    g_string_append_c(self->text, ']');
}

static void append_line(feature_writer *self, city_line line, bool is_ring)
{
    for (uint32_t i = 0; i < line.count + is_ring; i++) {
        g_string_append(self->text, i > 0 ? "," : (is_ring ? "[[" : "["));
        append_position(self, line.points[i < line.count ? i : 0].at);
    }
    g_string_append(self->text, is_ring ? "]]" : "]");
}

/* Of the coordinates that have been appended. Releases the properties. */
static void write_feature(feature_writer *self, const char *geometry, json_t *properties)
{
    char *described = json_dumps(properties, JSON_COMPACT | JSON_REAL_PRECISION(PROPERTY_DIGITS));
    fprintf(self->stream,
            "%s\n{\"type\":\"Feature\",\"geometry\":{\"type\":\"%s\",\"coordinates\":%s},\"properties\":%s}",
            self->count++ > 0 ? "," : "", geometry, self->text->str, described != NULL ? described : "null");
    free(described);
    json_decref(properties);
    g_string_truncate(self->text, 0);
}

static double in_kmh(double speed_m_s)
{
    return rint(speed_m_s * KMH_PER_M_S * HUNDRED) / HUNDRED;
}

static void write_road(feature_writer *self, uint32_t number)
{
    const city_road *road = &self->town->roads[number];
    append_line(self, city_line_of(self->town, road->line), false);
    write_feature(self, "LineString",
                  json_pack("{ss sI sI ss ss ss sf sf sb sb sb sb si}", "kind", "road", "road", (json_int_t)number,
                            "osm_way", (json_int_t)road->osm_way, "name", city_text(self->town, road->name), "ref",
                            city_text(self->town, road->reference), "class", class_names[road->class], "width_m",
                            2.0 * road->half_width_m, "limit_kmh", in_kmh(road->limit_m_s), "limit_is_guessed",
                            (road->flags & ROAD_LIMIT_GUESSED) != 0, "one_way", (road->flags & ROAD_ONE_WAY) != 0,
                            "bridge", (road->flags & ROAD_BRIDGE) != 0, "tunnel", (road->flags & ROAD_TUNNEL) != 0,
                            "layer", road->layer));
}

static void write_lane(feature_writer *self, uint32_t number)
{
    const city_lane *lane = &self->town->lanes[number];
    append_line(self, city_line_of(self->town, lane->line), false);
    json_t *properties =
        json_pack("{ss sI sf sb}", "kind", lane_is_movement(lane) ? "movement" : "lane", "lane", (json_int_t)number,
                  "limit_kmh", in_kmh(lane->limit_m_s), "bus_only", (lane->flags & LANE_BUS_ONLY) != 0);
    json_object_update_new(
        properties,
        lane_is_movement(lane)
            ? json_pack("{sI sI sI ss ss sb}", "junction", (json_int_t)lane->junction, "from", (json_int_t)lane->from,
                        "to", (json_int_t)lane->next.first, "turn", turn_names[lane->turn], "control",
                        control_names[lane->control], "priority_is_guessed", (lane->flags & LANE_PRIORITY_GUESSED) != 0)
            : json_pack("{sI sf}", "road", (json_int_t)lane->road, "width_m", (double)lane->width_m));
    write_feature(self, "LineString", properties);
}

static void write_junction(feature_writer *self, uint32_t number)
{
    const city_junction *junction = &self->town->junctions[number];
    bool has_outline = junction->outline.count >= 3;
    if (has_outline)
        append_line(self, city_line_of(self->town, junction->outline), true);
    else
        append_position(self, junction->centre);
    write_feature(self, has_outline ? "Polygon" : "Point",
                  json_pack("{ss sI sI ss sb}", "kind", "junction", "junction", (json_int_t)number, "osm_node",
                            (json_int_t)junction->osm_node, "rule", junction_names[junction->kind],
                            "priority_is_guessed", junction->is_guessed != 0));
}

static void write_crossing(feature_writer *self, const city_crossing *crossing)
{
    append_position(self,
                    line_point_at(city_line_of(self->town, self->town->roads[crossing->road].line), crossing->along_m));
    write_feature(self, "Point",
                  json_pack("{ss sI ss}", "kind", "crossing", "road", (json_int_t)crossing->road, "crossing",
                            crossing_names[crossing->kind]));
}

static void write_fixture(feature_writer *self, const scenery_fixture *fixture, xy origin)
{
    if (fixture->kind != FIXTURE_SIGN && fixture->kind != FIXTURE_SIGNAL)
        return;
    append_position(self,
                    (xyz){origin.x + fixture->position[0], origin.y + fixture->position[1], fixture->position[2]});
    write_feature(
        self, "Point",
        fixture->kind == FIXTURE_SIGN
            ? json_pack("{ss ss si}", "kind", "sign", "sign", sign_names[fixture->sign], "value", fixture->value)
            : json_pack("{ss sI}", "kind", "signal", "lane", (json_int_t)fixture->movement));
}

static bool write_fixtures(feature_writer *self, error *err)
{
    scenery_index index;
    bool is_read = scenery_load_index(self->town, &index, err);
    for (uint32_t sector = 0; sector < index.sectors.count && is_read; sector++) {
        scenery_contents contents;
        is_read = scenery_load_contents(self->town, sector, &contents, err);
        for (size_t i = 0; i < contents.fixtures.count; i++)
            write_fixture(self, &contents.fixtures.items[i], scenery_sector_origin(&index.sectors.items[sector]));
        scenery_contents_free(&contents);
    }
    scenery_index_free(&index);
    return is_read;
}

bool export_geojson(const city *town, FILE *stream, error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    feature_writer writer = {town, stream, text, 0};
    fprintf(stream, "{\"type\":\"FeatureCollection\",\"attribution\":\"%s\",\"features\":[", EXPORT_CREDIT);
    for (uint32_t i = 0; i < town->junction_count; i++)
        write_junction(&writer, i);
    for (uint32_t i = 0; i < town->road_count; i++)
        write_road(&writer, i);
    for (uint32_t i = 0; i < town->lane_count; i++)
        write_lane(&writer, i);
    for (uint32_t i = 0; i < town->crossing_count; i++)
        write_crossing(&writer, &town->crossings[i]);
    bool is_read = write_fixtures(&writer, err);
    fputs("\n]}\n", stream);
    return is_read;
}
