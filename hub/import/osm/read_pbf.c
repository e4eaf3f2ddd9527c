/* OpenStreetMap's PBF format. Blocks are unpacked side by side, while those before them are taken in order. */
#include "base/parallel.h"
#include "osm/collector.h"
#include "osm/tags.h"

#include <libdeflate.h>
#include <pbf.pb-c.h>
#include <string.h>

enum {
    MOST_FRAME_SIZE = 1 << 16, /* both limits are the format's own */
    MOST_BLOB_SIZE = 1 << 25,
    MOST_BATCH = 8,
    SLAB_SIZE = 1 << 18,
    NANODEGREES_PER_E7 = 100,
};

/* A block is tens of thousands of small allocations that all end together. */
typedef struct arena {
    ARRAY(void *) slabs;
    char *next;
    size_t room;
} arena;

typedef struct pending_block {
    arena memory;
    bool is_header;
    uint8_t *bytes;
    size_t size;
    void *message; /* a header or a block, once unpacked */
    const char *problem;
} pending_block;

typedef struct batch {
    pending_block blocks[MOST_BATCH];
    size_t count;
} batch;

typedef struct pbf_reader {
    collector *sink;
    map_stream *stream;
    error *err;
    const Pbf__Block *block;
    osm_object object;
    batch earlier, later;
    bool is_taken; /* the earlier batch */
} pbf_reader;

static void *arena_allocate(void *context, size_t size)
{
    arena *self = context;
    size = (size / sizeof(int64_t) + 1) * sizeof(int64_t);
    if (size > self->room) {
        self->room = MAX(size, SLAB_SIZE);
        self->next = g_malloc(self->room);
        ARRAY_PUSH(&self->slabs, self->next);
    }
    self->room -= size;
    self->next += size;
    return self->next - size;
}

static void arena_keep(__attribute__((unused)) void *context, __attribute__((unused)) void *pointer)
{
}

static void arena_free(arena *self)
{
    for (size_t i = 0; i < self->slabs.count; i++)
        g_free(self->slabs.items[i]);
    ARRAY_FREE(&self->slabs);
}

static void *unpack(pending_block *self, const ProtobufCMessageDescriptor *kind, const uint8_t *bytes, size_t size)
{
    ProtobufCAllocator allocator = {arena_allocate, arena_keep, &self->memory};
    return protobuf_c_message_unpack(kind, &allocator, size, bytes);
}

static bool inflate_blob(pending_block *self, Pbf__Blob *blob)
{
    if (blob->raw_size < 0 || blob->raw_size > MOST_BLOB_SIZE)
        return false;
    blob->raw = (ProtobufCBinaryData){(size_t)blob->raw_size, arena_allocate(&self->memory, (size_t)blob->raw_size)};
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    enum libdeflate_result result = libdeflate_zlib_decompress(inflater, blob->zlib_data.data, blob->zlib_data.len,
                                                               blob->raw.data, blob->raw.len, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

static void unpack_block(pending_block *self)
{
    Pbf__Blob *blob = unpack(self, &pbf__blob__descriptor, self->bytes, self->size);
    if (blob && !blob->has_raw && !blob->has_zlib_data)
        self->problem = "uses a compression other than zlib; convert it with: osmium cat IN.osm.pbf -o OUT.osm.pbf";
    else if (blob && (blob->has_raw || inflate_blob(self, blob)))
        self->message = unpack(self, self->is_header ? &pbf__header__descriptor : &pbf__block__descriptor,
                               blob->raw.data, blob->raw.len);
}

static bool refuse_damage(const pbf_reader *self)
{
    return error_set(self->err, "%s is cut off or damaged; download or export it again", self->stream->name);
}

static bool read_bytes(pbf_reader *self, pending_block *block, size_t size)
{
    block->bytes = arena_allocate(&block->memory, size);
    return map_stream_read(self->stream, block->bytes, size, &block->size, self->err) &&
           (block->size == size || refuse_damage(self));
}

/* Leaves the block's `bytes` NULL at the end of the file. */
static bool read_block(pbf_reader *self, pending_block *block)
{
    uint32_t size = 0;
    size_t got = 0;
    if (!map_stream_read(self->stream, &size, sizeof size, &got, self->err))
        return false;
    if (got == 0)
        return true;
    if (got < sizeof size || GUINT32_FROM_BE(size) > MOST_FRAME_SIZE)
        return refuse_damage(self);
    if (!read_bytes(self, block, GUINT32_FROM_BE(size)))
        return false;
    const Pbf__Frame *frame = unpack(block, &pbf__frame__descriptor, block->bytes, block->size);
    if (!frame || frame->size < 0 || frame->size > MOST_BLOB_SIZE)
        return refuse_damage(self);
    block->is_header = strcmp(frame->type, "OSMHeader") == 0;
    return read_bytes(self, block, (size_t)frame->size);
}

/* Wraps instead of overflowing, since a damaged file may hold any steps. */
static int64_t step(int64_t *sum, int64_t delta)
{
    *sum = (int64_t)((uint64_t)*sum + (uint64_t)delta);
    return *sum;
}

static int64_t to_e7(const pbf_reader *self, int64_t value, int64_t offset)
{
    if (self->block->granularity == NANODEGREES_PER_E7 && offset == 0)
        return value;
    double e7 = ((double)value * self->block->granularity + (double)offset) / NANODEGREES_PER_E7;
    return llround(clamp(e7, INT32_MIN, INT32_MAX));
}

static void begin_node(pbf_reader *self, int64_t id, int64_t latitude, int64_t longitude)
{
    osm_object_begin(&self->object, OSM_NODE, id);
    self->object.latitude_e7 = to_e7(self, latitude, self->block->latitude_offset);
    self->object.longitude_e7 = to_e7(self, longitude, self->block->longitude_offset);
}

static bool add_tag(pbf_reader *self, uint32_t key, uint32_t value)
{
    const Pbf__Strings *strings = self->block->strings;
    if (key >= strings->n_items || value >= strings->n_items || self->object.tags.count > MOST_OBJECT_PARTS)
        return refuse_damage(self);
    ARRAY_PUSH(&self->object.tags, (osm_pair){strings->items[key], strings->items[value]});
    return true;
}

static bool take_with_tags(pbf_reader *self, const uint32_t *keys, size_t key_count, const uint32_t *values,
                           size_t value_count)
{
    for (size_t i = 0; i < MIN(key_count, value_count); i++)
        if (!add_tag(self, keys[i], values[i]))
            return false;
    return collector_take(self->sink, &self->object, self->err);
}

static bool take_node(pbf_reader *self, const Pbf__Node *node)
{
    begin_node(self, node->id, node->latitude, node->longitude);
    return take_with_tags(self, node->keys, node->n_keys, node->values, node->n_values);
}

static bool take_dense(pbf_reader *self, const Pbf__Dense *dense)
{
    if (dense->n_latitudes != dense->n_ids || dense->n_longitudes != dense->n_ids)
        return refuse_damage(self);
    int64_t id = 0;
    int64_t latitude = 0;
    int64_t longitude = 0;
    for (size_t i = 0, tag = 0; i < dense->n_ids; i++, tag++) {
        begin_node(self, step(&id, dense->ids[i]), step(&latitude, dense->latitudes[i]),
                   step(&longitude, dense->longitudes[i]));
        for (; tag + 1 < dense->n_tags && dense->tags[tag] != 0; tag += 2)
            if (!add_tag(self, dense->tags[tag], dense->tags[tag + 1]))
                return false;
        if (!collector_take(self->sink, &self->object, self->err))
            return false;
    }
    return true;
}

static bool take_places_of_way(pbf_reader *self, const Pbf__Way *way)
{
    int64_t id = 0;
    int64_t latitude = 0;
    int64_t longitude = 0;
    for (size_t i = 0; i < MIN(way->n_nodes, MIN(way->n_latitudes, way->n_longitudes)); i++) {
        begin_node(self, step(&id, way->nodes[i]), step(&latitude, way->latitudes[i]),
                   step(&longitude, way->longitudes[i]));
        if (!collector_take(self->sink, &self->object, self->err))
            return false;
    }
    return true;
}

static bool take_way(pbf_reader *self, const Pbf__Way *way)
{
    if (way->n_nodes > MOST_OBJECT_PARTS)
        return refuse_damage(self);
    if (!take_places_of_way(self, way))
        return false;
    osm_object_begin(&self->object, OSM_WAY, way->id);
    int64_t id = 0;
    for (size_t i = 0; i < way->n_nodes; i++)
        ARRAY_PUSH(&self->object.nodes, step(&id, way->nodes[i]));
    return take_with_tags(self, way->keys, way->n_keys, way->values, way->n_values);
}

static bool take_relation(pbf_reader *self, const Pbf__Relation *relation)
{
    const Pbf__Strings *strings = self->block->strings;
    osm_object_begin(&self->object, OSM_RELATION, relation->id);
    int64_t id = 0;
    for (size_t i = 0; i < relation->n_members; i++) {
        if (i >= relation->n_roles || i >= relation->n_types || relation->roles[i] >= strings->n_items ||
            relation->types[i] > OSM_RELATION || i > MOST_OBJECT_PARTS)
            return refuse_damage(self);
        ARRAY_PUSH(&self->object.members, (osm_member){{relation->types[i], step(&id, relation->members[i])},
                                                       strings->items[relation->roles[i]]});
    }
    return take_with_tags(self, relation->keys, relation->n_keys, relation->values, relation->n_values);
}

static bool take_group(pbf_reader *self, const Pbf__Group *group)
{
    bool is_taken = !group->dense || take_dense(self, group->dense);
    for (size_t i = 0; is_taken && i < group->n_nodes; i++)
        is_taken = take_node(self, group->nodes[i]);
    for (size_t i = 0; is_taken && i < group->n_ways; i++)
        is_taken = take_way(self, group->ways[i]);
    for (size_t i = 0; is_taken && i < group->n_relations; i++)
        is_taken = take_relation(self, group->relations[i]);
    return is_taken;
}

static bool check_features(const pbf_reader *self, const Pbf__Header *header)
{
    for (size_t i = 0; i < header->n_required_features; i++)
        if (!osm_value_in(header->required_features[i], "OsmSchema-V0.6|DenseNodes|LocationsOnWays"))
            return error_set(self->err, "%s needs the PBF feature \"%.60s\"; give an ordinary extract of today's map",
                             self->stream->name, header->required_features[i]);
    return true;
}

static bool take_block(pbf_reader *self, const pending_block *block)
{
    if (block->problem)
        return error_set(self->err, "%s %s", self->stream->name, block->problem);
    if (!block->message)
        return refuse_damage(self);
    if (block->is_header)
        return check_features(self, block->message);
    self->block = block->message;
    for (size_t i = 0; i < self->block->n_groups; i++)
        if (!take_group(self, self->block->groups[i]))
            return false;
    return true;
}

static bool read_batch(pbf_reader *self, batch *next)
{
    for (; next->count < MIN(MOST_BATCH, parallel_worker_count()); next->count++) {
        if (!read_block(self, &next->blocks[next->count]))
            return false;
        if (!next->blocks[next->count].bytes)
            break;
    }
    return true;
}

static void empty_batch(batch *self)
{
    for (size_t i = 0; i < MOST_BATCH; i++)
        arena_free(&self->blocks[i].memory);
    *self = (batch){0};
}

static void take_or_unpack(void *context, size_t job, __attribute__((unused)) size_t worker)
{
    pbf_reader *self = context;
    if (job > 0)
        unpack_block(&self->later.blocks[job - 1]);
    for (size_t i = 0; job == 0 && self->is_taken && i < self->earlier.count; i++)
        self->is_taken = take_block(self, &self->earlier.blocks[i]);
}

bool collect_pbf(collector *self, map_stream *stream, error *err)
{
    pbf_reader reader = {.sink = self, .stream = stream, .err = err, .is_taken = true};
    do {
        reader.is_taken = read_batch(&reader, &reader.later);
        if (reader.is_taken)
            parallel_for(1 + reader.later.count, take_or_unpack, &reader);
        empty_batch(&reader.earlier);
        reader.earlier = reader.later;
        reader.later = (batch){0};
    } while (reader.is_taken && reader.earlier.count > 0);
    empty_batch(&reader.earlier);
    osm_object_free(&reader.object);
    return reader.is_taken;
}

bool stream_holds_pbf(const map_stream *stream)
{
    return memmem(stream->head, stream->head_size, "OSMHeader", strlen("OSMHeader")) != NULL;
}
