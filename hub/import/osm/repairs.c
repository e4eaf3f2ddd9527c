#include "osm/repairs.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum {
    PRINTED_OBJECTS = 3
};

const char *osm_type_name(osm_type type)
{
    static const char *const names[] = {"node", "way", "relation"};
    return names[type];
}

void repairs_note(repairs *self, const repair_kind *kind, osm_type type, int64_t id)
{
    ARRAY_PUSH(self, (repair){kind, {type, id}});
}

void repairs_merge(repairs *self, repairs *other)
{
    for (size_t i = 0; i < other->count; i++)
        ARRAY_PUSH(self, other->items[i]);
    ARRAY_FREE(other);
}

static int compare_repairs(const void *a, const void *b)
{
    const repair *first = a;
    const repair *second = b;
    int order = strcmp(first->kind->key, second->kind->key);
    if (order == 0)
        order = (int)first->object.type - (int)second->object.type;
    return order != 0 ? order : (first->object.id > second->object.id) - (first->object.id < second->object.id);
}

static void sort_and_keep_one(repairs *self)
{
    if (self->count == 0)
        return;
    qsort(self->items, self->count, sizeof(repair), compare_repairs);
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++)
        if (compare_repairs(&self->items[kept - 1], &self->items[i]) != 0)
            self->items[kept++] = self->items[i];
    self->count = kept;
}

static size_t count_of_kind(const repairs *self, size_t first)
{
    size_t end = first + 1;
    while (end < self->count && strcmp(self->items[end].kind->key, self->items[first].kind->key) == 0)
        end++;
    return end - first;
}

json_t *repairs_to_json(repairs *self)
{
    sort_and_keep_one(self);
    json_t *kinds = json_object();
    for (size_t first = 0, count = 0; first < self->count; first += count) {
        count = count_of_kind(self, first);
        json_t *ids = json_array();
        for (const repair *note = self->items + first; note < self->items + first + count; note++)
            json_array_append_new(ids, json_sprintf("%s/%" PRId64, osm_type_name(note->object.type), note->object.id));
        const repair_kind *kind = self->items[first].kind;
        json_object_set_new(
            kinds, kind->key,
            json_pack("{sIssso}", "count", (json_int_t)count, "description", kind->description, "ids", ids));
    }
    return kinds;
}

void repairs_print(repairs *self, FILE *stream)
{
    sort_and_keep_one(self);
    for (size_t first = 0, count = 0; first < self->count; first += count) {
        count = count_of_kind(self, first);
        fprintf(stream, "%7zu %s (", count, self->items[first].kind->description);
        for (size_t i = 0; i < MIN(count, PRINTED_OBJECTS); i++) {
            osm_identity object = self->items[first + i].object;
            fprintf(stream, "%s%s %" PRId64, i > 0 ? ", " : "", osm_type_name(object.type), object.id);
        }
        fputs(count > PRINTED_OBJECTS ? ", ...)\n" : ")\n", stream);
    }
}
