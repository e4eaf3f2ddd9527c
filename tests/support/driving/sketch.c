#include "support/driving/sketch.h"

#include "city/lookup.h"
#include "lanes/network.h"
#include "support/places.h"
#include "support/testing.h"

#include <string.h>

sketch sketch_begin(lat_lon origin)
{
    return (sketch){
        projection_at(origin), g_string_new(NULL), g_string_new(NULL), g_ptr_array_new_with_free_func(g_free), 0, 0};
}

static void write_tags(GString *xml, const char *tags)
{
    g_auto(GStrv) pairs = g_strsplit(tags, "&", -1);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_autofree char *line = g_markup_printf_escaped("  <tag k='%s' v='%s'/>\n", parts[0], parts[1]);
        g_string_append(xml, line);
    }
}

int sketch_node(sketch *self, const char *place, const char *tags)
{
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(self->places, place, g_str_equal, &index))
        return (int)index + 1;
    g_ptr_array_add(self->places, g_strdup(place));
    char *comma = NULL;
    double x = g_ascii_strtod(place, &comma);
    lat_lon at = projection_to_globe(&self->origin, (xy){x, g_ascii_strtod(comma + 1, NULL)});
    g_string_append_printf(self->nodes, " <node id='%u' lat='%.7f' lon='%.7f'>\n", self->places->len, at.latitude_deg,
                           at.longitude_deg);
    write_tags(self->nodes, tags);
    g_string_append(self->nodes, " </node>\n");
    return (int)self->places->len;
}

int sketch_way(sketch *self, const char *places, const char *tags)
{
    g_auto(GStrv) list = g_strsplit(places, " ", -1);
    g_string_append_printf(self->others, " <way id='%d'>\n", ++self->way_count);
    for (char **place = list; *place; place++)
        g_string_append_printf(self->others, "  <nd ref='%d'/>\n",
                               strchr(*place, ',') ? sketch_node(self, *place, "") : INT_MAX);
    write_tags(self->others, tags);
    g_string_append(self->others, " </way>\n");
    return self->way_count;
}

int sketch_relation(sketch *self, const char *members, const char *tags)
{
    g_auto(GStrv) list = g_strsplit(members, "&", -1);
    g_string_append_printf(self->others, " <relation id='%d'>\n", ++self->relation_count);
    for (char **member = list; *member; member++) {
        g_auto(GStrv) words = g_strsplit(*member, " ", 3);
        g_string_append_printf(self->others, "  <member type='%s' ref='%s' role='%s'/>\n", words[0], words[1],
                               words[2]);
    }
    write_tags(self->others, tags);
    g_string_append(self->others, " </relation>\n");
    return self->relation_count;
}

const char *sketch_to_xml(sketch *self)
{
    const char *xml = text_of("<?xml version='1.0' encoding='UTF-8'?>\n<osm version='0.6'>\n%s%s</osm>\n",
                              self->nodes->str, self->others->str);
    g_string_free(self->nodes, TRUE);
    g_string_free(self->others, TRUE);
    g_ptr_array_unref(self->places);
    return xml;
}

osm_map sketch_to_map(sketch *self, repairs *report)
{
    const char *xml = sketch_to_xml(self);
    osm_map map;
    error err;
    assert_that(osm_map_read(&map, &(osm_input){.path = "sketch", .bytes = xml, .size = strlen(xml)}, report, &err),
                "%s", err.message);
    return map;
}

city *sketch_to_network(sketch *self)
{
    repairs report = {0};
    osm_map map = sketch_to_map(self, &report);
    error err;
    customs place;
    assert_that(customs_work_out(&place, &map, NULL, &err), "%s", err.message);
    terrain *land = terrain_create(&map, NULL, &err);
    city *town = network_build(&map, &place, land, &(correction_list){0}, &report);
    if (town)
        town->index = lane_index_create(town);
    terrain_free(land);
    customs_free(&place);
    osm_map_free(&map);
    ARRAY_FREE(&report);
    return town;
}

bool repairs_mention(const repairs *report, const char *key)
{
    for (size_t i = 0; i < report->count; i++)
        if (strcmp(report->items[i].kind->key, key) == 0)
            return true;
    return false;
}
