/* The map as a city keeps it: one canonical PBF file, whatever form it came in. */
#include "osm/collector.h"

#include <pbf.pb-c.h>

enum {
    BLOCK_OBJECTS = 8000, /* the format's custom */
    BLOCK_NUMBERS = 200000,
};

typedef ARRAY(uint32_t) string_numbers;
typedef ARRAY(int64_t) steps;

typedef struct pbf_writer {
    const collector *source;
    GByteArray *file;
    GHashTable *numbers; /* of the present block's strings, which the map keeps once each */
    ARRAY(char *) strings;
    GByteArray *groups; /* packed groups of one object each, which together read as one group */
    string_numbers keys, values, roles, types;
    steps ids, latitudes, longitudes;
} pbf_writer;

static void append_message(GByteArray *bytes, const void *message)
{
    guint before = bytes->len;
    g_byte_array_set_size(bytes, before + (guint)protobuf_c_message_get_packed_size(message));
    protobuf_c_message_pack(message, bytes->data + before);
}

static void append_blob(GByteArray *file, const char *type, const void *message)
{
    g_autoptr(GByteArray) raw = g_byte_array_new();
    append_message(raw, message);
    Pbf__Blob blob = PBF__BLOB__INIT;
    blob.has_raw = true;
    blob.raw = (ProtobufCBinaryData){raw->len, raw->data};
    Pbf__Frame frame = PBF__FRAME__INIT;
    frame.type = (char *)type;
    frame.size = (int32_t)pbf__blob__get_packed_size(&blob);
    uint32_t frame_size = GUINT32_TO_BE((uint32_t)pbf__frame__get_packed_size(&frame));
    g_byte_array_append(file, (const guint8 *)&frame_size, sizeof frame_size);
    append_message(file, &frame);
    append_message(file, &blob);
}

static uint32_t number_of(pbf_writer *self, const char *text)
{
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(self->numbers, text));
    if (number == 0) {
        number = (uint32_t)self->strings.count;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): GLib's tables hold numbers as pointers. */
        g_hash_table_insert(self->numbers, (char *)text, GUINT_TO_POINTER(number));
        ARRAY_PUSH(&self->strings, (char *)text);
    }
    return number;
}

static void begin_block(pbf_writer *self)
{
    g_hash_table_remove_all(self->numbers);
    g_byte_array_set_size(self->groups, 0);
    self->strings.count = 0;
    ARRAY_PUSH(&self->strings, "");
}

static void end_block(pbf_writer *self)
{
    Pbf__Strings strings = PBF__STRINGS__INIT;
    strings.n_items = self->strings.count;
    strings.items = self->strings.items;
    Pbf__PackedBlock block = PBF__PACKED_BLOCK__INIT;
    block.strings = &strings;
    block.group = (ProtobufCBinaryData){self->groups->len, self->groups->data};
    append_blob(self->file, "OSMData", &block);
}

static void push_step(steps *list, int64_t value, int64_t before)
{
    ARRAY_PUSH(list, (int64_t)((uint64_t)value - (uint64_t)before));
}

static size_t write_nodes(pbf_writer *self, size_t next)
{
    const osm_map *map = self->source->map;
    self->ids.count = self->latitudes.count = self->longitudes.count = self->keys.count = 0;
    const osm_node *before = &(osm_node){0};
    for (; next < map->nodes.count && self->ids.count < BLOCK_OBJECTS && self->keys.count < BLOCK_NUMBERS; next++) {
        const osm_node *node = &map->nodes.items[next];
        push_step(&self->ids, node->id, before->id);
        push_step(&self->latitudes, node->latitude_e7, before->latitude_e7);
        push_step(&self->longitudes, node->longitude_e7, before->longitude_e7);
        for (uint32_t i = node->tags.first; i < node->tags.first + node->tags.count; i++) {
            ARRAY_PUSH(&self->keys, number_of(self, map->tags.items[i].key));
            ARRAY_PUSH(&self->keys, number_of(self, map->tags.items[i].value));
        }
        ARRAY_PUSH(&self->keys, 0);
        before = node;
    }
    Pbf__Dense dense = PBF__DENSE__INIT;
    dense.n_ids = dense.n_latitudes = dense.n_longitudes = self->ids.count;
    dense.ids = self->ids.items;
    dense.latitudes = self->latitudes.items;
    dense.longitudes = self->longitudes.items;
    dense.n_tags = self->keys.count;
    dense.tags = self->keys.items;
    Pbf__Group group = PBF__GROUP__INIT;
    group.dense = &dense;
    append_message(self->groups, &group);
    return next;
}

static void begin_object(pbf_writer *self, osm_span tags)
{
    self->keys.count = self->values.count = self->ids.count = self->roles.count = self->types.count = 0;
    for (uint32_t i = tags.first; i < tags.first + tags.count; i++) {
        ARRAY_PUSH(&self->keys, number_of(self, self->source->map->tags.items[i].key));
        ARRAY_PUSH(&self->values, number_of(self, self->source->map->tags.items[i].value));
    }
}

static void write_way(pbf_writer *self, size_t index)
{
    const osm_way *source = &self->source->whole_ways.items[index];
    begin_object(self, source->tags);
    for (uint32_t i = 0; i < source->nodes.count; i++) {
        const int64_t *id = &self->source->node_ids.items[source->nodes.first + i];
        push_step(&self->ids, *id, i > 0 ? id[-1] : 0);
    }
    Pbf__Way way = PBF__WAY__INIT;
    way.id = source->id;
    way.n_keys = way.n_values = self->keys.count;
    way.keys = self->keys.items;
    way.values = self->values.items;
    way.n_nodes = self->ids.count;
    way.nodes = self->ids.items;
    Pbf__Group group = PBF__GROUP__INIT;
    group.n_ways = 1;
    group.ways = (Pbf__Way *[]){&way};
    append_message(self->groups, &group);
}

static void write_relation(pbf_writer *self, size_t index)
{
    const osm_relation *source = &self->source->map->relations.items[index];
    begin_object(self, source->tags);
    for (uint32_t i = 0; i < source->members.count; i++) {
        const osm_member *member = &self->source->map->members.items[source->members.first + i];
        push_step(&self->ids, member->object.id, i > 0 ? member[-1].object.id : 0);
        ARRAY_PUSH(&self->roles, number_of(self, member->role));
        ARRAY_PUSH(&self->types, member->object.type);
    }
    Pbf__Relation relation = PBF__RELATION__INIT;
    relation.id = source->id;
    relation.n_keys = relation.n_values = self->keys.count;
    relation.keys = self->keys.items;
    relation.values = self->values.items;
    relation.n_members = relation.n_roles = relation.n_types = self->ids.count;
    relation.members = self->ids.items;
    relation.roles = self->roles.items;
    relation.types = self->types.items;
    Pbf__Group group = PBF__GROUP__INIT;
    group.n_relations = 1;
    group.relations = (Pbf__Relation *[]){&relation};
    append_message(self->groups, &group);
}

static void write_blocks(pbf_writer *self, size_t count, void (*write_one)(pbf_writer *, size_t))
{
    for (size_t next = 0; next < count;) {
        begin_block(self);
        for (size_t end = MIN(count, next + BLOCK_OBJECTS); next < end && self->groups->len < BLOCK_NUMBERS; next++)
            write_one(self, next);
        end_block(self);
    }
}

static void free_writer(pbf_writer *self)
{
    g_hash_table_unref(self->numbers);
    g_byte_array_unref(self->groups);
    ARRAY_FREE(&self->strings);
    ARRAY_FREE(&self->keys);
    ARRAY_FREE(&self->values);
    ARRAY_FREE(&self->roles);
    ARRAY_FREE(&self->types);
    ARRAY_FREE(&self->ids);
    ARRAY_FREE(&self->latitudes);
    ARRAY_FREE(&self->longitudes);
}

GBytes *collector_to_pbf(const collector *self)
{
    pbf_writer writer = {.source = self,
                         .file = g_byte_array_new(),
                         .numbers = g_hash_table_new(NULL, NULL),
                         .groups = g_byte_array_new()};
    char *features[] = {"OsmSchema-V0.6", "DenseNodes"};
    Pbf__Header header = PBF__HEADER__INIT;
    header.n_required_features = COUNT_OF(features);
    header.required_features = features;
    append_blob(writer.file, "OSMHeader", &header);

    for (size_t next = 0; next < self->map->nodes.count;) {
        begin_block(&writer);
        next = write_nodes(&writer, next);
        end_block(&writer);
    }
    write_blocks(&writer, self->whole_ways.count, write_way);
    write_blocks(&writer, self->map->relations.count, write_relation);
    free_writer(&writer);
    return g_byte_array_free_to_bytes(writer.file);
}
