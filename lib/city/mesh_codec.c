#include "city/mesh_codec.h"

#include <string.h>

#define FARTHEST_STEPS 1e9F

/* Like things lie together, which compresses better. */
enum stream {
    CHANGES, /* a byte for each vertex */
    PLACES,
    MEASURES,
    NORMALS,
    LOOKS,
    CORNERS,
    STREAM_COUNT
};

enum change {
    PLACE_AGO = 3, /* a mask: the vertex has the x and y of the one this many before it; 0 for new ones */
    NEW_Z = 1 << 2,
    NEW_U = 1 << 3,
    NEW_V = 1 << 4,
    NEW_NORMAL = 1 << 5,
    NEW_LOOK = 1 << 6,
    UV_IS_PLACE = 1 << 7,
};

enum {
    NORMAL_SIZE = 3,
    LOOK_SIZE = sizeof(scenery_vertex) - offsetof(scenery_vertex, material),
    LONGEST_NUMBER = 5,
    MORE_BYTES = 0x80,
};

static const size_t most_bytes_each[STREAM_COUNT] = {
    1, (size_t)2 * LONGEST_NUMBER, (size_t)3 * LONGEST_NUMBER, NORMAL_SIZE, LOOK_SIZE, LONGEST_NUMBER};

typedef struct header {
    uint32_t index_count, first_ground_index, first_paint_index;
    uint32_t sizes[STREAM_COUNT];
} header;

/* What both ends remember. Numbers are in steps, and wrap round. */
typedef struct history {
    uint32_t places[PLACE_AGO + 1][2]; /* by the vertex's number, modulo four */
    uint32_t measures[3];              /* z, u and v */
    scenery_vertex last;
} history;

static uint32_t steps_of(float value_m, double step_m)
{
    float steps = value_m * (float)(1 / step_m);
    return (uint32_t)(int32_t)(steps + copysignf(0.5F, steps));
}

static void put_difference(uint8_t **next, uint32_t difference)
{
    uint32_t number = difference << 1 ^ (0 - (difference >> 31));
    for (; number >= MORE_BYTES; number >>= 7)
        *(*next)++ = (uint8_t)(number | MORE_BYTES);
    *(*next)++ = (uint8_t)number;
}

static unsigned put_bytes_if_new(uint8_t **next, const void *bytes, const void *before, size_t size, unsigned change)
{
    if (memcmp(bytes, before, size) == 0)
        return 0;
    *next = mempcpy(*next, bytes, size);
    return change;
}

static unsigned pack_place(uint8_t **next, history *past, size_t number, uint32_t x, uint32_t y)
{
    unsigned ago = PLACE_AGO;
    while (ago > 0 &&
           (past->places[(number - ago) & PLACE_AGO][0] != x || past->places[(number - ago) & PLACE_AGO][1] != y))
        ago--;
    if (ago == 0) {
        put_difference(next, x - past->places[(number - 1) & PLACE_AGO][0]);
        put_difference(next, y - past->places[(number - 1) & PLACE_AGO][1]);
    }
    past->places[number & PLACE_AGO][0] = x;
    past->places[number & PLACE_AGO][1] = y;
    return ago;
}

static void pack_vertex(uint8_t *next[STREAM_COUNT], history *past, size_t number, const scenery_vertex *vertex)
{
    uint32_t x = steps_of(vertex->position[0], MESH_PLAN_STEP_M);
    uint32_t y = steps_of(vertex->position[1], MESH_PLAN_STEP_M);
    const uint32_t measures[] = {steps_of(vertex->position[2], MESH_HEIGHT_STEP_M),
                                 steps_of(vertex->uv_m[0], MESH_PLAN_STEP_M),
                                 steps_of(vertex->uv_m[1], MESH_PLAN_STEP_M)};
    unsigned changes =
        pack_place(&next[PLACES], past, number, x, y) | (measures[1] == x && measures[2] == y ? UV_IS_PLACE : 0U);
    for (int i = 0; i < (changes & UV_IS_PLACE ? 1 : 3); i++) {
        if (measures[i] != past->measures[i]) {
            changes |= (unsigned)NEW_Z << i;
            put_difference(&next[MEASURES], measures[i] - past->measures[i]);
            past->measures[i] = measures[i];
        }
    }
    changes |= put_bytes_if_new(&next[NORMALS], vertex->normal, past->last.normal, NORMAL_SIZE, NEW_NORMAL);
    changes |= put_bytes_if_new(&next[LOOKS], &vertex->material, &past->last.material, LOOK_SIZE, NEW_LOOK);
    past->last = *vertex;
    *next[CHANGES]++ = (uint8_t)changes;
}

GBytes *mesh_pack(const scenery_mesh *mesh)
{
    size_t offsets[STREAM_COUNT + 1] = {sizeof(header)};
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        offsets[stream + 1] = offsets[stream] + most_bytes_each[stream] *
                                                    (stream == CORNERS ? mesh->indices.count : mesh->vertices.count);
    uint8_t *bytes = g_malloc(offsets[STREAM_COUNT]);
    uint8_t *next[STREAM_COUNT];
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        next[stream] = bytes + offsets[stream];

    history past = {0};
    for (size_t i = 0; i < mesh->vertices.count; i++)
        pack_vertex(next, &past, i, &mesh->vertices.items[i]);
    for (size_t i = 0; i < mesh->indices.count; i++)
        put_difference(&next[CORNERS], mesh->indices.items[i] - (i > 0 ? mesh->indices.items[i - 1] : 0));

    header head = {(uint32_t)mesh->indices.count, mesh->first_ground_index, mesh->first_paint_index, {0}};
    size_t size = sizeof head;
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        head.sizes[stream] = (uint32_t)(next[stream] - (bytes + offsets[stream]));
        memmove(bytes + size, bytes + offsets[stream], head.sizes[stream]);
        size += head.sizes[stream];
    }
    memcpy(bytes, &head, sizeof head);
    return g_bytes_new_take(bytes, size);
}

typedef struct unpacker {
    const uint8_t *next[STREAM_COUNT], *end[STREAM_COUNT];
    bool is_damaged;
} unpacker;

static uint8_t take_byte(unpacker *self, enum stream stream)
{
    if (self->next[stream] < self->end[stream])
        return *self->next[stream]++;
    self->is_damaged = true;
    return 0;
}

static uint32_t take_difference(unpacker *self, enum stream stream)
{
    uint32_t number = 0;
    uint8_t byte = MORE_BYTES;
    for (int i = 0; i < LONGEST_NUMBER && (byte & MORE_BYTES); i++) {
        byte = take_byte(self, stream);
        number |= (uint32_t)(byte & ~MORE_BYTES) << 7 * i;
    }
    return number >> 1 ^ (0 - (number & 1));
}

static float metres_of(unpacker *self, uint32_t steps, double step_m)
{
    float signed_steps = (float)(int32_t)steps;
    self->is_damaged |= fabsf(signed_steps) > FARTHEST_STEPS;
    return signed_steps * (float)step_m;
}

static scenery_vertex unpack_vertex(unpacker *self, history *past, size_t number)
{
    unsigned changes = take_byte(self, CHANGES);
    unsigned ago = changes & PLACE_AGO;
    scenery_vertex *vertex = &past->last;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t steps =
            past->places[(number - MAX(ago, 1)) & PLACE_AGO][axis] + (ago == 0 ? take_difference(self, PLACES) : 0);
        past->places[number & PLACE_AGO][axis] = steps;
        vertex->position[axis] = metres_of(self, steps, MESH_PLAN_STEP_M);
    }
    for (int i = 0; i < 3; i++)
        if (changes & (unsigned)NEW_Z << i)
            past->measures[i] += take_difference(self, MEASURES);
    vertex->position[2] = metres_of(self, past->measures[0], MESH_HEIGHT_STEP_M);
    for (int axis = 0; axis < 2; axis++)
        vertex->uv_m[axis] = changes & UV_IS_PLACE ? vertex->position[axis]
                                                   : metres_of(self, past->measures[1 + axis], MESH_PLAN_STEP_M);
    for (size_t i = 0; i < NORMAL_SIZE && (changes & NEW_NORMAL); i++)
        vertex->normal[i] = (int8_t)take_byte(self, NORMALS);
    for (size_t i = 0; i < LOOK_SIZE && (changes & NEW_LOOK); i++)
        ((uint8_t *)vertex)[offsetof(scenery_vertex, material) + i] = take_byte(self, LOOKS);
    self->is_damaged |= vertex->material >= MATERIAL_COUNT;
    return *vertex;
}

static bool header_is_sound(const header *head, size_t size)
{
    size_t whole_size = sizeof *head;
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        whole_size += head->sizes[stream];
    return whole_size == size && head->sizes[CHANGES] <= SCENERY_MOST_ITEMS &&
           head->index_count <= head->sizes[CORNERS] && head->first_ground_index <= head->first_paint_index &&
           head->first_paint_index <= head->index_count && head->index_count % 3 == 0 &&
           head->first_ground_index % 3 == 0 && head->first_paint_index % 3 == 0;
}

bool mesh_unpack(const uint8_t *bytes, size_t size, scenery_mesh *mesh)
{
    header head;
    if (size < sizeof head || !header_is_sound(memcpy(&head, bytes, sizeof head), size))
        return false;
    unpacker source = {0};
    for (int stream = 0; stream < STREAM_COUNT; stream++) {
        source.next[stream] = stream == 0 ? bytes + sizeof head : source.end[stream - 1];
        source.end[stream] = source.next[stream] + head.sizes[stream];
    }
    mesh->first_ground_index = head.first_ground_index;
    mesh->first_paint_index = head.first_paint_index;
    ARRAY_RESERVE(&mesh->vertices, head.sizes[CHANGES]);
    ARRAY_RESERVE(&mesh->indices, head.index_count);

    history past = {0};
    for (size_t i = 0; i < head.sizes[CHANGES]; i++)
        mesh->vertices.items[mesh->vertices.count++] = unpack_vertex(&source, &past, i);
    for (uint32_t index = 0; mesh->indices.count < head.index_count;) {
        index += take_difference(&source, CORNERS);
        source.is_damaged |= index >= mesh->vertices.count;
        mesh->indices.items[mesh->indices.count++] = index;
    }
    return !source.is_damaged;
}
