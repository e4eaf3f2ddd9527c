#include "city/scenery_store.h"

#include "city/mesh_codec.h"

#include <string.h>

#define INDEX_PART "sectors"
#define MESH_PART "mesh"
#define CONTENTS_PART "contents"

#define FARTHEST_M 1e6F /* of any stored coordinate, from its sector's origin */

enum {
    FARTHEST_SQUARE = 1 << 20,
};

typedef struct index_header {
    uint32_t sector_count;
    float plain_z_m;
    uint8_t plain_tint[4];
} index_header;

typedef struct contents_header {
    uint32_t fixture_count, occluder_count, wall_count, text_size;
} contents_header;

static int64_t mesh_number(uint32_t sector, int level)
{
    return (int64_t)sector * SCENERY_LEVELS + level;
}

#define APPEND_ITEMS(bytes, array)                                                                                     \
    g_byte_array_append((bytes), (const guint8 *)(array).items, (guint)((array).count * sizeof *(array).items))

void scenery_put_index(city_writer *writer, const scenery_index *index)
{
    index_header header = {.sector_count = (uint32_t)index->sectors.count, .plain_z_m = index->plain_z_m};
    memcpy(header.plain_tint, index->plain_tint, sizeof index->plain_tint);
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&header, sizeof header);
    APPEND_ITEMS(bytes, index->sectors);
    city_writer_put(writer, INDEX_PART, 0, bytes->data, bytes->len);
}

void scenery_put_mesh(city_writer *writer, uint32_t sector, int level, const scenery_mesh *mesh)
{
    g_autoptr(GBytes) bytes = mesh_pack(mesh);
    city_writer_put(writer, MESH_PART, mesh_number(sector, level), g_bytes_get_data(bytes, NULL),
                    g_bytes_get_size(bytes));
}

void scenery_put_contents(city_writer *writer, uint32_t sector, const scenery_contents *contents)
{
    contents_header header = {(uint32_t)contents->fixtures.count, (uint32_t)contents->occluders.count,
                              (uint32_t)contents->walls.count, (uint32_t)contents->text.count};
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&header, sizeof header);
    APPEND_ITEMS(bytes, contents->fixtures);
    APPEND_ITEMS(bytes, contents->occluders);
    APPEND_ITEMS(bytes, contents->walls);
    APPEND_ITEMS(bytes, contents->text);
    city_writer_put(writer, CONTENTS_PART, sector, bytes->data, bytes->len);
}

/* What is left of a part. */
typedef struct reader {
    const unsigned char *next;
    size_t left;
    bool has_run_out;
} reader;

static bool read_into(reader *self, void *target, size_t size)
{
    self->has_run_out |= size > self->left;
    if (self->has_run_out)
        return false;
    memcpy(target, self->next, size);
    self->next += size;
    self->left -= size;
    return true;
}

#define READ_ITEMS(source, array, wanted)                                                                              \
    do {                                                                                                               \
        size_t size = (size_t)(wanted) * sizeof *(array)->items;                                                       \
        (array)->count = size <= (source)->left ? (wanted) : 0;                                                        \
        ARRAY_RESERVE((array), (array)->count);                                                                        \
        read_into((source), (array)->items, size);                                                                     \
    } while (0)

/* For a run of floats, such as the members of a wall. */
static bool are_sound(const void *numbers, size_t size)
{
    bool is_sound = true;
    for (size_t offset = 0; offset < size; offset += sizeof(float)) {
        float number;
        memcpy(&number, (const char *)numbers + offset, sizeof number);
        is_sound &= fabsf(number) <= FARTHEST_M;
    }
    return is_sound;
}

static int compare_sectors(const void *first, const void *second)
{
    const scenery_sector *a = first;
    const scenery_sector *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : (a->column > b->column) - (a->column < b->column);
}

static bool sector_is_sound(const scenery_sector *sector)
{
    for (int level = 0; level < SCENERY_LEVELS; level++) {
        const scenery_level *sizes = &sector->levels[level];
        if (!are_sound(&sizes->error_m, sizeof sizes->error_m) || sizes->vertex_count > SCENERY_MOST_ITEMS ||
            sizes->triangle_count > SCENERY_MOST_ITEMS)
            return false;
    }
    return labs(sector->column) < FARTHEST_SQUARE && labs(sector->row) < FARTHEST_SQUARE &&
           are_sound(sector->low, sizeof sector->low) && are_sound(sector->high, sizeof sector->high);
}

static bool read_index(reader source, scenery_index *index)
{
    index_header header;
    if (!read_into(&source, &header, sizeof header))
        return false;
    index->plain_z_m = header.plain_z_m;
    memcpy(index->plain_tint, header.plain_tint, sizeof index->plain_tint);
    READ_ITEMS(&source, &index->sectors, header.sector_count);
    for (size_t i = 0; i < index->sectors.count; i++) {
        const scenery_sector *sector = &index->sectors.items[i];
        if (!sector_is_sound(sector) || (i > 0 && compare_sectors(sector - 1, sector) >= 0))
            return false;
    }
    return !source.has_run_out && are_sound(&index->plain_z_m, sizeof index->plain_z_m);
}

static bool fixture_is_sound(const scenery_fixture *fixture, const scenery_contents *contents, const city *town)
{
    return are_sound(fixture, offsetof(scenery_fixture, text)) && fixture->kind < FIXTURE_KIND_COUNT &&
           fixture->sign < SIGN_TYPE_COUNT &&
           (fixture->kind != FIXTURE_STREET_NAME || fixture->text < contents->text.count) &&
           (fixture->kind != FIXTURE_SIGNAL ||
            (fixture->movement < town->lane_count && town->lanes[fixture->movement].signal_group != CITY_NONE));
}

static bool read_contents(reader source, const city *town, scenery_contents *contents)
{
    contents_header header;
    if (!read_into(&source, &header, sizeof header))
        return false;
    READ_ITEMS(&source, &contents->fixtures, header.fixture_count);
    READ_ITEMS(&source, &contents->occluders, header.occluder_count);
    READ_ITEMS(&source, &contents->walls, header.wall_count);
    READ_ITEMS(&source, &contents->text, header.text_size);
    if (source.has_run_out)
        return false;
    for (size_t i = 0; i < contents->fixtures.count; i++)
        if (!fixture_is_sound(&contents->fixtures.items[i], contents, town))
            return false;
    return (contents->text.count == 0 || ARRAY_LAST(&contents->text) == '\0') &&
           are_sound(contents->occluders.items, contents->occluders.count * sizeof(scenery_occluder)) &&
           are_sound(contents->walls.items, contents->walls.count * sizeof(scenery_wall));
}

static reader reader_of(city_part part)
{
    return (reader){.next = part.bytes, .left = part.size, .has_run_out = part.bytes == NULL};
}

static bool refuse_part(const char *kind, error *err)
{
    return error_set(err, "the city's scenery is damaged in its %s; import the map again", kind);
}

bool scenery_load_index(const city *town, scenery_index *index, error *err)
{
    *index = (scenery_index){0};
    city_part part;
    if (!city_load_part(town, INDEX_PART, 0, &part, err))
        return false;
    bool is_read = read_index(reader_of(part), index) || refuse_part(INDEX_PART, err);
    g_free(part.bytes);
    if (!is_read)
        scenery_index_free(index);
    return is_read;
}

bool scenery_load_mesh(const city *town, uint32_t sector, int level, scenery_mesh *mesh, error *err)
{
    *mesh = (scenery_mesh){0};
    city_part part;
    if (!city_load_part(town, MESH_PART, mesh_number(sector, level), &part, err))
        return false;
    bool is_read = mesh_unpack(part.bytes, part.size, mesh) || refuse_part(MESH_PART, err);
    g_free(part.bytes);
    if (!is_read)
        scenery_mesh_free(mesh);
    return is_read;
}

bool scenery_load_contents(const city *town, uint32_t sector, scenery_contents *contents, error *err)
{
    *contents = (scenery_contents){0};
    city_part part;
    if (!city_load_part(town, CONTENTS_PART, sector, &part, err))
        return false;
    bool is_read = read_contents(reader_of(part), town, contents) || refuse_part(CONTENTS_PART, err);
    g_free(part.bytes);
    if (!is_read)
        scenery_contents_free(contents);
    return is_read;
}

void scenery_index_free(scenery_index *index)
{
    ARRAY_FREE(&index->sectors);
}

void scenery_mesh_free(scenery_mesh *mesh)
{
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->indices);
}

void scenery_contents_free(scenery_contents *contents)
{
    ARRAY_FREE(&contents->fixtures);
    ARRAY_FREE(&contents->occluders);
    ARRAY_FREE(&contents->walls);
    ARRAY_FREE(&contents->text);
}

int32_t scenery_find_sector(const scenery_index *index, int32_t column, int32_t row)
{
    if (index->sectors.count == 0)
        return -1;
    scenery_sector wanted = {.column = column, .row = row};
    const scenery_sector *found =
        bsearch(&wanted, index->sectors.items, index->sectors.count, sizeof wanted, compare_sectors);
    return found != NULL ? (int32_t)(found - index->sectors.items) : -1;
}
