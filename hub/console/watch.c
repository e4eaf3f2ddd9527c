#include "console/watch.h"

#include "base/clock.h"
#include "console/overhead.h"
#include "recording/erasure.h"
#include "sync/ghost.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#define FRESH_SHARE 0.9 /* of a watcher's period */

enum {
    KEPT_HAPPENINGS = 2000,
    JSON_DIGITS = 10,
};

/* The school's side: it belongs to the relay's thread. */
typedef struct diary {
    json_t *untaken;
    uint64_t count;
} diary;

typedef struct sighting {
    entity_record record;
    body_model model;
    bool is_driver;
} sighting;

typedef struct world_copy {
    uint32_t id;
    const city *town;
    double world_t;
    size_t sighting_count;
} world_copy;

struct watch {
    server *hub;
    diary *diary;

    pthread_mutex_t lock; /* the relay's thread never takes it */
    double copied_s, t;
    json_t *state, *news;
    ARRAY(world_copy) worlds;
    ARRAY(sighting) sightings;

    GString *state_event, *things_event;
    char *happenings[KEPT_HAPPENINGS]; /* as events, each at its number modulo the size */
    uint64_t last_happening;
};

static void note_happening(void *context, const happening *what)
{
    diary *self = context;
    json_t *entry = json_pack("{sI ss sf so}", "number", (json_int_t)++self->count, "kind", what->kind, "t", what->t,
                              "details", what->details != NULL ? json_deep_copy(what->details) : json_object());
    if (what->stage != NULL)
        json_object_update_new(entry, json_pack("{sI sf si}", "world", (json_int_t)what->stage->id, "world_t",
                                                what->world_t, "attempt", what->attempt));
    if (what->seat != NULL)
        json_object_update_new(
            entry, json_pack("{sI ss}", "station", (json_int_t)what->seat->identity.id, "name", what->seat->name));
    if (what->has_place)
        json_object_update_new(entry, json_pack("{sf sf}", "x", what->place.x, "y", what->place.y));
    if (json_array_size(self->untaken) == KEPT_HAPPENINGS)
        json_array_remove(self->untaken, 0);
    json_array_append_new(self->untaken, entry);
}

static void free_diary(void *context)
{
    diary *self = context;
    json_decref(self->untaken);
    g_free(self);
}

watch *watch_create(server *hub)
{
    watch *self = g_new(watch, 1);
    *self = (watch){.hub = hub,
                    .diary = g_new(diary, 1),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .copied_s = -INFINITY,
                    .state_event = g_string_new(NULL),
                    .things_event = g_string_new(NULL)};
    *self->diary = (diary){.untaken = json_array()};
    school_add_part(
        server_school(hub),
        (school_part){.name = "console", .context = self->diary, .happened = note_happening, .free = free_diary});
    return self;
}

void watch_free(watch *self)
{
    if (self == NULL)
        return;
    for (size_t i = 0; i < KEPT_HAPPENINGS; i++)
        g_free(self->happenings[i]);
    g_string_free(self->state_event, TRUE);
    g_string_free(self->things_event, TRUE);
    ARRAY_FREE(&self->worlds);
    ARRAY_FREE(&self->sightings);
    g_free(self);
}

static void copy_entity(void *context, const entity_identity *identity, const entity_record *record)
{
    watch *self = context;
    ARRAY_PUSH(&self->sightings, (sighting){*record, identity->model, identity->is_driver});
    ARRAY_LAST(&self->worlds).sighting_count++;
}

/* On the relay's thread, so it only copies. */
static void copy_school(void *context, school *host)
{
    watch *self = context;
    self->t = school_time(host);
    self->state = school_state(host);
    self->news = self->diary->untaken;
    self->diary->untaken = json_array();
    self->worlds.count = self->sightings.count = 0;
    for (size_t i = 0; i < school_stage_count(host); i++) {
        const stage *next = school_stage_at(host, i);
        ARRAY_PUSH(&self->worlds, (world_copy){next->id, next->city->town, stage_world_t(next), 0});
        world_visit_entities(next->world, copy_entity, self);
    }
}

static char *event_of(const char *name, const json_t *data)
{
    g_autofree char *text = json_dumps(data, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    return g_strdup_printf("event: %s\ndata: %s\n\n", name, text);
}

static void write_happenings(watch *self)
{
    for (size_t i = 0; i < json_array_size(self->news); i++) {
        const json_t *entry = json_array_get(self->news, i);
        self->last_happening = (uint64_t)json_integer_value(json_object_get(entry, "number"));
        char **place = &self->happenings[self->last_happening % KEPT_HAPPENINGS];
        g_free(*place);
        *place = event_of("happening", entry);
    }
}

static void write_things(watch *self)
{
    GString *text = g_string_assign(self->things_event, "event: things\ndata: [");
    shown_thing *things = g_new(shown_thing, self->sightings.count + 1);
    const sighting *seen = self->sightings.items;
    for (size_t i = 0; i < self->worlds.count; i++) {
        const world_copy *copy = &self->worlds.items[i];
        for (size_t j = 0; j < copy->sighting_count; j++, seen++)
            things[j] = (shown_thing){.id = seen->record.id,
                                      .is_driver = seen->is_driver,
                                      .model = seen->model,
                                      .state = ghost_at(&seen->record, self->t)};
        g_string_append_printf(text, "%s{\"world\":%" PRIu32 ",\"city\":\"%s\",", i > 0 ? "," : "", copy->id,
                               copy->town->hash);
        overhead_append(text, things, copy->sighting_count, copy->town, copy->world_t);
        g_string_append_c(text, '}');
    }
    g_string_append(text, "]\n\n");
    g_free(things);
}

static bool refresh(watch *self)
{
    self->copied_s = clock_now_s();
    if (!server_call(self->hub, copy_school, self))
        return false;
    g_autofree char *state = event_of("state", self->state);
    g_string_assign(self->state_event, state);
    write_happenings(self);
    write_things(self);
    g_clear_pointer(&self->state, json_decref);
    g_clear_pointer(&self->news, json_decref);
    return true;
}

void watch_forget(watch *self, const char *name)
{
    g_autofree char *mention = word_as_json(name);
    pthread_mutex_lock(&self->lock);
    if (!refresh(self))
        self->copied_s = -INFINITY;
    for (size_t i = 0; i < KEPT_HAPPENINGS; i++)
        if (self->happenings[i] != NULL && strstr(self->happenings[i], mention) != NULL)
            self->happenings[i][0] = '\0';
    pthread_mutex_unlock(&self->lock);
}

static void append_events(const watch *self, watcher *reader, GString *text)
{
    uint64_t forgotten = self->last_happening - MIN(self->last_happening, (uint64_t)KEPT_HAPPENINGS);
    for (uint64_t last = MAX(reader->last_happening, forgotten);
         reader->wants_happenings && last < self->last_happening; last++)
        g_string_append(text, self->happenings[(last + 1) % KEPT_HAPPENINGS]);
    reader->last_happening = self->last_happening;
    if (reader->wants_state)
        g_string_append(text, self->state_event->str);
    if (reader->wants_things)
        g_string_append(text, self->things_event->str);
    /* A comment, since only writing shows that a watcher has gone. */
    if (text->len == 0)
        g_string_append(text, ":\n\n");
}

bool watch_next(void *state, GString *text)
{
    watcher *reader = state;
    watch *self = reader->source;
    clock_sleep_until(reader->due_s);
    reader->due_s = clock_now_s() + reader->period_s;
    pthread_mutex_lock(&self->lock);
    bool is_live = clock_now_s() - self->copied_s < FRESH_SHARE * reader->period_s || refresh(self);
    if (is_live)
        append_events(self, reader, text);
    else
        self->copied_s = -INFINITY;
    pthread_mutex_unlock(&self->lock);
    return is_live;
}
