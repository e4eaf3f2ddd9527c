#include "osm/collector.h"

#include "osm/tags.h"

#include <string.h>

enum {
    MOST_NODES = 12000000,
    MOST_ITEMS = 30000000, /* of each of tags, ways' nodes and members */
    MOST_TEXT_SIZE = 1 << 30,
    MOST_VALUE_SIZE = 1020, /* OpenStreetMap allows 255 characters */
};

static const repair_kind node_off_globe = {"node_off_globe", "nodes with no place on the globe: skipped"};
static const repair_kind broken_text = {"broken_text", "tags that are not UTF-8 or are too long: mended"};

void osm_object_begin(osm_object *self, osm_type type, int64_t id)
{
    self->identity = (osm_identity){type, id};
    self->tags.count = self->nodes.count = self->members.count = 0;
}

void osm_object_free(osm_object *self)
{
    ARRAY_FREE(&self->tags);
    ARRAY_FREE(&self->nodes);
    ARRAY_FREE(&self->members);
}

bool osm_box_holds(const osm_box *box, int64_t latitude_e7, int64_t longitude_e7)
{
    double latitude_deg = (double)latitude_e7 / E7_PER_DEGREE;
    double longitude_deg = (double)longitude_e7 / E7_PER_DEGREE;
    return latitude_deg >= box->south_deg && latitude_deg <= box->north_deg && longitude_deg >= box->west_deg &&
           longitude_deg <= box->east_deg;
}

/* Nodes, ways and relations all start with their id. */
static int compare_ids(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static int compare_pairs(const void *a, const void *b)
{
    const osm_pair *first = a;
    const osm_pair *second = b;
    return first->key == second->key ? strcmp(first->value, second->value) : strcmp(first->key, second->key);
}

static const char *keep_text(collector *self, const char *text, osm_identity owner)
{
    size_t size = strlen(text);
    self->text_size += size;
    if (size <= MOST_VALUE_SIZE && g_utf8_validate(text, (gssize)size, NULL))
        return g_string_chunk_insert_const(self->map->text, text);
    repairs_note(self->report, &broken_text, owner.type, owner.id);
    g_autofree char *mended = g_utf8_make_valid(text, (gssize)MIN(size, MOST_VALUE_SIZE - 3));
    return g_string_chunk_insert_const(self->map->text, mended);
}

/* Mappers' notes and people's contact details have no place in a city that is handed round. */
static bool is_about_the_mapping(const char *key)
{
    return g_str_has_prefix(key, "tiger:") || g_str_has_prefix(key, "contact:") ||
           osm_value_in(key, "source|note|fixme|FIXME|created_by|phone|email");
}

static osm_span keep_tags(collector *self, const osm_object *object)
{
    osm_map *map = self->map;
    osm_span tags = {(uint32_t)map->tags.count, 0};
    bool is_sorted = true;
    for (size_t i = 0; i < object->tags.count; i++) {
        osm_pair tag = object->tags.items[i];
        if (is_about_the_mapping(tag.key) || !*tag.key || !*tag.value)
            continue;
        tag = (osm_pair){keep_text(self, tag.key, object->identity), keep_text(self, tag.value, object->identity)};
        is_sorted = is_sorted && (tags.count == 0 || compare_pairs(&ARRAY_LAST(&map->tags), &tag) <= 0);
        ARRAY_PUSH(&map->tags, tag);
        tags.count++;
    }
    if (!is_sorted)
        qsort(map->tags.items + tags.first, tags.count, sizeof(osm_pair), compare_pairs);
    return tags;
}

static bool wants_node(const collector *self, const osm_object *node)
{
    switch (self->pass) {
    case PASS_EVERYTHING:
        return true;
    case PASS_NODES_IN_BOX:
        return osm_box_holds(self->input->box, node->latitude_e7, node->longitude_e7);
    case PASS_THE_REST:
        return self->wanted_nodes.count > 0 && bsearch(&node->identity.id, self->wanted_nodes.items,
                                                       self->wanted_nodes.count, sizeof(int64_t), compare_ids);
    default:
        return false;
    }
}

static bool wants_way(const collector *self, const osm_object *way)
{
    for (size_t i = 0; self->pass == PASS_WAYS_IN_BOX && i < way->nodes.count; i++)
        if (osm_find_node(self->map, way->nodes.items[i]) != OSM_ABSENT)
            return true;
    return self->pass == PASS_EVERYTHING;
}

static bool wants_relation(const collector *self, const osm_object *relation)
{
    bool is_of_use = false;
    for (size_t i = 0; i < relation->tags.count; i++) {
        osm_pair tag = relation->tags.items[i];
        is_of_use |=
            strcmp(tag.key, "type") == 0 && osm_value_in(tag.value, "multipolygon|restriction|restriction:motorcar");
    }
    for (size_t i = 0; is_of_use && self->pass == PASS_THE_REST && i < relation->members.count; i++) {
        osm_identity member = relation->members.items[i].object;
        if (member.type == OSM_WAY && osm_find_way(self->map, member.id) != OSM_ABSENT)
            return true;
    }
    return is_of_use && self->pass == PASS_EVERYTHING;
}

static void keep_node(collector *self, const osm_object *node)
{
    if (fabs((double)node->latitude_e7) > 90 * E7_PER_DEGREE ||
        fabs((double)node->longitude_e7) > 180 * E7_PER_DEGREE) {
        repairs_note(self->report, &node_off_globe, OSM_NODE, node->identity.id);
        return;
    }
    ARRAY_PUSH(&self->map->nodes, (osm_node){.id = node->identity.id,
                                             .latitude_e7 = (int32_t)node->latitude_e7,
                                             .longitude_e7 = (int32_t)node->longitude_e7,
                                             .tags = keep_tags(self, node)});
}

static void keep_way(collector *self, const osm_object *way)
{
    osm_span nodes = {(uint32_t)self->node_ids.count, (uint32_t)way->nodes.count};
    for (size_t i = 0; i < way->nodes.count; i++)
        ARRAY_PUSH(&self->node_ids, way->nodes.items[i]);
    ARRAY_PUSH(&self->map->ways, (osm_way){.id = way->identity.id, .tags = keep_tags(self, way), .nodes = nodes});
}

static void keep_relation(collector *self, const osm_object *relation)
{
    osm_span members = {(uint32_t)self->map->members.count, (uint32_t)relation->members.count};
    for (size_t i = 0; i < relation->members.count; i++) {
        osm_member member = relation->members.items[i];
        ARRAY_PUSH(&self->map->members, (osm_member){member.object, keep_text(self, member.role, relation->identity)});
    }
    ARRAY_PUSH(&self->map->relations, (osm_relation){relation->identity.id, keep_tags(self, relation), members});
}

static bool check_size(const collector *self, error *err)
{
    const osm_map *map = self->map;
    if (map->nodes.count <= MOST_NODES && map->ways.count + map->relations.count <= MOST_NODES &&
        map->tags.count <= MOST_ITEMS && self->node_ids.count <= MOST_ITEMS && map->members.count <= MOST_ITEMS &&
        self->text_size <= MOST_TEXT_SIZE)
        return true;
    return error_set(err, "%s holds more than a city can (%d million nodes); choose a %s with --bbox W,S,E,N",
                     self->input->path, MOST_NODES / 1000000, self->input->box ? "smaller part" : "part");
}

bool collector_take(collector *self, const osm_object *object, error *err)
{
    osm_type type = object->identity.type;
    if (self->pass <= PASS_NODES_IN_BOX)
        self->seen[type]++;
    if (type == OSM_NODE && wants_node(self, object))
        keep_node(self, object);
    else if (type == OSM_WAY && wants_way(self, object))
        keep_way(self, object);
    else if (type == OSM_RELATION && wants_relation(self, object))
        keep_relation(self, object);
    return check_size(self, err);
}

static bool ids_rise(const char *items, size_t count, size_t size)
{
    for (size_t i = 1; i < count; i++)
        if (compare_ids(items + (i - 1) * size, items + i * size) >= 0)
            return false;
    return true;
}

static int compare_ids_stably(const void *a, const void *b, __attribute__((unused)) void *context)
{
    return compare_ids(a, b);
}

static bool has_tags(const void *span)
{
    return ((const osm_span *)span)->count > 0;
}

/* Of an object that is there twice, the later one counts, unless it is bare: Overpass repeats objects without tags. */
static size_t sort_and_keep_one(void *array, size_t count, size_t size, size_t tags_offset)
{
    char *items = array;
    if (ids_rise(items, count, size))
        return count;
    g_qsort_with_data(items, (int)count, size, compare_ids_stably, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const char *item = items + i * size;

        bool is_repeat = kept > 0 && compare_ids(items + (kept - 1) * size, item) == 0;
        kept += !is_repeat;
        if (!is_repeat || has_tags(item + tags_offset) || !has_tags(items + (kept - 1) * size + tags_offset))
            memmove(items + (kept - 1) * size, item, size);
    }
    return kept;
}

#define SORT_OBJECTS(array, type)                                                                                      \
    ((array)->count = sort_and_keep_one((array)->items, (array)->count, sizeof(type), offsetof(type, tags)))

static void list_wanted_nodes(collector *self)
{
    for (size_t i = 0; i < self->node_ids.count; i++)
        if (osm_find_node(self->map, self->node_ids.items[i]) == OSM_ABSENT)
            ARRAY_PUSH(&self->wanted_nodes, self->node_ids.items[i]);
    if (self->wanted_nodes.count > 0)
        qsort(self->wanted_nodes.items, self->wanted_nodes.count, sizeof(int64_t), compare_ids);
}

void collector_end_pass(collector *self)
{
    SORT_OBJECTS(&self->map->nodes, osm_node);
    SORT_OBJECTS(&self->map->ways, osm_way);
    SORT_OBJECTS(&self->map->relations, osm_relation);
    if (self->pass == PASS_WAYS_IN_BOX)
        list_wanted_nodes(self);
}

void collector_free(collector *self)
{
    ARRAY_FREE(&self->whole_ways);
    ARRAY_FREE(&self->node_ids);
    ARRAY_FREE(&self->wanted_nodes);
}
