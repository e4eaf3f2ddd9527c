/* The network's parts in a city's file. docs/city-format.md describes them. */
#include "base/array.h"
#include "city/database.h"
#include "city/line.h"
#include "city/lookup.h"
#include "city/soundness.h"

#include <glib.h>
#include <string.h>

#define MILLIMETRES_PER_M 1000.0

/* Records are stored as they lie in memory, so their layout is part of the format. */
_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "the format is little-endian");
_Static_assert(sizeof(city_road) == 80 && sizeof(city_strip) == 20 && sizeof(city_junction) == 64 &&
                   sizeof(city_arm) == 24 && sizeof(city_lane) == 80 && sizeof(city_conflict) == 24 &&
                   sizeof(city_crossing) == 20 && sizeof(city_signal_group) == 24 && sizeof(city_place) == 32,
               "a changed record needs a new CITY_FORMAT_VERSION, and a reader for the old one");

typedef struct stored_facts {
    lat_lon origin;
    xy low, high;
    char country[4];
    uint32_t side, style, uses_mph;
} stored_facts;

/* Millimetres from the point before, which compress to a few bytes. */
typedef struct stored_point {
    int32_t x, y, z;
} stored_point;

typedef struct stored_array {
    const char *kind;
    size_t items_offset, count_offset, item_size;
} stored_array;

#define STORED(items, count)                                                                                           \
    {                                                                                                                  \
#items, offsetof(city, items), offsetof(city, count), sizeof(*((city *)0)->items)                              \
    }

static const stored_array arrays[] = {
    STORED(roads, road_count),         STORED(strips, strip_count),
    STORED(junctions, junction_count), STORED(arms, arm_count),
    STORED(lanes, lane_count),         STORED(conflicts, conflict_count),
    STORED(crossings, crossing_count), STORED(signal_groups, signal_group_count),
    STORED(starts, start_count),       STORED(text, text_size),
};

static void *items_of(const city *self, const stored_array *array)
{
    void *items;
    memcpy(&items, (const char *)self + array->items_offset, sizeof items);
    return items;
}

static stored_point to_millimetres(xyz at)
{
    return (stored_point){(int32_t)lrint(at.x * MILLIMETRES_PER_M), (int32_t)lrint(at.y * MILLIMETRES_PER_M),
                          (int32_t)lrint(at.z * MILLIMETRES_PER_M)};
}

static void put_points(city_writer *writer, const city *town)
{
    stored_point *steps = g_new(stored_point, town->point_count);
    stored_point before = {0};
    for (uint32_t i = 0; i < town->point_count; i++) {
        stored_point at = to_millimetres(town->points[i].at);
        steps[i] = (stored_point){at.x - before.x, at.y - before.y, at.z - before.z};
        before = at;
    }
    city_writer_put(writer, "points", 0, steps, town->point_count * sizeof *steps);
    g_free(steps);
}

void city_writer_put_network(city_writer *self, const city *town)
{
    stored_facts facts = {{town->origin.latitude_deg, town->origin.longitude_deg},
                          town->low,
                          town->high,
                          "",
                          town->side,
                          town->style,
                          town->uses_mph};
    memcpy(facts.country, town->country, sizeof facts.country);
    city_writer_put(self, "facts", 0, &facts, sizeof facts);
    put_points(self, town);
    for (const stored_array *array = arrays; array < arrays + COUNT_OF(arrays); array++) {
        uint32_t count;
        memcpy(&count, (const char *)town + array->count_offset, sizeof count);
        city_writer_put(self, array->kind, 0, items_of(town, array), count * array->item_size);
    }
}

/* NULL on failure. */
static void *load_records(const city *self, const char *kind, size_t item_size, uint32_t *count, error *err)
{
    city_part part;
    if (!city_load_part(self, kind, 0, &part, err))
        return NULL;
    *count = (uint32_t)(part.size / item_size);
    if (part.bytes && part.size % item_size == 0)
        return part.bytes;
    g_free(part.bytes);
    city_refuse_damage(self->store->path, kind, err);
    return NULL;
}

static bool load_facts(city *self, error *err)
{
    uint32_t count = 0;
    g_autofree stored_facts *facts = load_records(self, "facts", sizeof *facts, &count, err);
    if (!facts || count != 1)
        return facts && city_refuse_damage(self->store->path, "facts", err);
    self->origin = projection_at(facts->origin);
    self->low = facts->low;
    self->high = facts->high;
    memcpy(self->country, facts->country, sizeof self->country - 1);
    self->side = facts->side;
    self->style = facts->style;
    self->uses_mph = facts->uses_mph != 0;
    return true;
}

static bool load_points(city *self, error *err)
{
    g_autofree stored_point *steps = load_records(self, "points", sizeof *steps, &self->point_count, err);
    if (!steps)
        return false;
    self->points = g_new(city_point, self->point_count);
    xyz at_mm = {0};
    for (uint32_t i = 0; i < self->point_count; i++) {
        at_mm = xyz_add(at_mm, (xyz){steps[i].x, steps[i].y, steps[i].z});
        self->points[i] = (city_point){xyz_scale(at_mm, 1 / MILLIMETRES_PER_M), 0};
    }
    return true;
}

static bool load_arrays(city *self, error *err)
{
    for (const stored_array *array = arrays; array < arrays + COUNT_OF(arrays); array++) {
        uint32_t count = 0;
        void *items = load_records(self, array->kind, array->item_size, &count, err);
        if (!items)
            return false;
        memcpy((char *)self + array->items_offset, &items, sizeof items);
        memcpy((char *)self + array->count_offset, &count, sizeof count);
    }
    return true;
}

static float measure(city *self, city_span line)
{
    line_measure(self->points + line.first, line.count);
    return line.count > 0 ? (float)line_length_m(city_line_of(self, line)) : 0;
}

static bool load_network(city *self, error *err)
{
    if (!city_store_hash(self->store, false, self->hash, err) || !load_facts(self, err) || !load_points(self, err) ||
        !load_arrays(self, err))
        return false;
    const char *unsound_part = city_find_unsound_part(self);
    if (unsound_part)
        return city_refuse_damage(self->store->path, unsound_part, err);
    for (uint32_t i = 0; i < self->road_count; i++)
        self->roads[i].length_m = measure(self, self->roads[i].line);
    for (uint32_t i = 0; i < self->lane_count; i++)
        self->lanes[i].length_m = measure(self, self->lanes[i].line);
    for (uint32_t i = 0; i < self->junction_count; i++)
        measure(self, self->junctions[i].outline);
    self->index = lane_index_create(self);
    return true;
}

city *city_open(const char *path, error *err)
{
    city *self = g_new0(city, 1);
    self->store = city_store_open(path, err);
    if (self->store && load_network(self, err))
        return self;
    city_close(self);
    return NULL;
}

void city_close(city *self)
{
    if (!self)
        return;
    for (const stored_array *array = arrays; array < arrays + COUNT_OF(arrays); array++)
        g_free(items_of(self, array));
    g_free(self->points);
    lane_index_free(self->index);
    city_store_close(self->store);
    g_free(self);
}

bool city_verify(const city *self, error *err)
{
    char hash[CITY_HASH_TEXT_SIZE];
    return city_store_hash(self->store, true, hash, err) &&
           (strcmp(hash, self->hash) == 0 || city_refuse_damage(self->store->path, "it changed while open", err));
}

city_place city_start_place(const city *self, uint32_t driver)
{
    return self->starts[driver % self->start_count];
}
