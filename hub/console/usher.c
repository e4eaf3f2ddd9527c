#include "console/usher.h"

#include "base/json_file.h"
#include "base/log.h"
#include "pupils/pupils.h"

#include <inttypes.h>
#include <math.h>
#include <semaphore.h>
#include <unistd.h>

#define EVERYBODY "everybody" /* the key in the plan of a cut that holds for newcomers too */

struct usher {
    server *hub;
    char *folder;
    uint16_t port;
    json_t *plan; /* the relay's thread's */
    GAsyncQueue *writings;
    GThread *writer;
    bool has_run, has_admitted;
};

typedef struct writing {
    json_t *plan;   /* NULL ends the writer */
    sem_t *written; /* or NULL */
} writing;

static void *write_plans(void *context)
{
    const usher *self = context;
    while (true) {
        g_autofree writing *next = g_async_queue_pop(self->writings);
        if (next->plan == NULL)
            return NULL;
        error err;
        if (!seating_write(self->folder, self->port, next->plan, &err))
            log_notice("the seats will not outlast this hub: %s", err.message);
        json_decref(next->plan);
        if (next->written != NULL)
            sem_post(next->written);
    }
}

static void keep_plan(const usher *self, sem_t *written)
{
    g_async_queue_push(self->writings, g_memdup2(&(writing){json_deep_copy(self->plan), written}, sizeof(writing)));
}

static char *key_of(const seat *who)
{
    return g_strdup_printf("%016" PRIx64, who->station);
}

/* What sets the seat apart from a new one. */
static json_t *entry_for(const seat *who)
{
    json_auto_t *settings = seat_settings(who);
    bool is_named = who->pupil != NULL || strcmp(who->name, who->identity.name) != 0;
    return json_pack("{ss* ss* ss* so*}", "pupil", who->pupil, "name", is_named ? who->name : NULL, "profile",
                     json_text_or(settings, "profile", NULL), "force",
                     json_flag_or(settings, "force", true) ? NULL : json_false());
}

/* Returns whether the plan has changed. An empty entry, or NULL, takes the seat out of it. */
static bool note_entry(usher *self, const char *key, json_t *entry)
{
    if (json_object_size(entry) == 0)
        return json_object_del(self->plan, key) == 0;
    return !json_equal(json_object_get(self->plan, key), entry) && json_object_set(self->plan, key, entry) == 0;
}

static bool note_seat(usher *self, const seat *who, json_t *entry)
{
    g_autofree char *key = key_of(who);
    return note_entry(self, key, entry);
}

static void note_cut_for_all(usher *self, const json_t *command)
{
    json_auto_t *entry = json_flag_or(command, "on", false) ? NULL : json_pack("{sb}", "force", false);
    bool is_for_all = isnan(json_number_or(command, "station", NAN)) && isnan(json_number_or(command, "world", NAN));
    if (is_for_all && note_entry(self, EVERYBODY, entry))
        keep_plan(self, NULL);
}

static void note_seats(usher *self)
{
    const school *host = server_school(self->hub);
    bool has_changed = false;
    for (size_t index = 0; index < school_seat_count(host); index++) {
        json_auto_t *entry = entry_for(school_seat_at(host, index));
        has_changed |= note_seat(self, school_seat_at(host, index), entry);
    }
    if (has_changed)
        keep_plan(self, NULL);
}

/* A station that is long away cannot be unseated, and must not bring back a pupil who has moved. Noting the seats then
 * puts those that are here back in the plan. */
static void forget_pupil_elsewhere(usher *self, const seat *taken)
{
    json_auto_t *pupil = taken != NULL && taken->pupil != NULL ? json_pack("{ss}", "id", taken->pupil) : NULL;
    if (pupil != NULL)
        seating_unseat(self->plan, pupil);
}

static void take_happening(void *context, const happening *what)
{
    usher *self = context;
    const char *order = json_text_or(what->details, "do", ""), *how = json_text_or(what->details, "how", "");
    bool is_command = strcmp(what->kind, "command") == 0;
    bool is_seating = is_command && strcmp(order, "seat") == 0,
         is_switching = is_command && strcmp(order, "force") == 0;
    if (is_seating)
        forget_pupil_elsewhere(self, what->seat);
    if (is_seating || is_switching)
        note_seats(self);
    if (is_switching)
        note_cut_for_all(self, what->details);
    bool has_gone = strcmp(what->kind, "left") == 0 && (strcmp(how, "goodbye") == 0 || strcmp(how, "removed") == 0);
    if (has_gone && note_seat(self, what->seat, NULL))
        keep_plan(self, NULL);
}

/* As an input, so that the journal has it. It takes `request` over. */
static void command_for(const seat *who, json_t *request)
{
    error err;
    json_auto_t *reply = school_command(who->school, request, school_time(who->school), &err);
    if (reply == NULL)
        log_notice("%s could not be given its seat back: %s", who->identity.name, err.message);
    json_decref(request);
}

/* It takes `members` over. */
static void command_seat_to(const seat *who, const char *name, json_t *members)
{
    json_t *request = json_pack("{ss sI}", "do", name, "station", (json_int_t)who->identity.id);
    json_object_update_new(request, members);
    command_for(who, request);
}

static void show_to_seat(void *context, seat *who)
{
    usher *self = context;
    g_autofree char *key = key_of(who);
    json_auto_t *entry = json_deep_copy(json_object_get(self->plan, key));
    if (!self->has_admitted && json_object_get(self->plan, EVERYBODY) != NULL)
        command_for(who, json_pack("{ss sb}", "do", "force", "on", false));
    self->has_admitted = true;
    bool was_force_cut = json_object_del(entry, "force") == 0;
    if (json_object_size(entry) > 0)
        command_seat_to(who, "seat", json_incref(entry));
    if (was_force_cut)
        command_seat_to(who, "force", json_pack("{sb}", "on", false));
    note_seats(self);
}

/* There is a tick before the first load, too. */
static void note_running(void *context, G_GNUC_UNUSED double now_t)
{
    usher *self = context;
    self->has_run |= school_stage_count(server_school(self->hub)) > 0;
}

static void release(void *context)
{
    usher *self = context;
    /* A hub that failed to start, as for a mistyped lesson, leaves the seats to the next. */
    if (self->has_run) {
        json_object_clear(self->plan);
        keep_plan(self, NULL);
    }
    g_async_queue_push(self->writings, g_new0(writing, 1));
    g_thread_join(self->writer);
    g_async_queue_unref(self->writings);
    json_decref(self->plan);
    g_free(self->folder);
    g_free(self);
}

usher *usher_create(server *hub, const char *data_folder)
{
    usher *self = g_new(usher, 1);
    *self = (usher){.hub = hub,
                    .folder = g_strdup(data_folder),
                    .port = server_port(hub),
                    .plan = seating_read(data_folder, server_port(hub)),
                    .writings = g_async_queue_new()};
    self->writer = g_thread_new("usher", write_plans, self);
    school_add_part(server_school(hub), (school_part){.context = self,
                                                      .admitted = show_to_seat,
                                                      .happened = take_happening,
                                                      .tick = note_running,
                                                      .free = release});
    return self;
}

typedef struct unseating {
    usher *owner;
    const json_t *pupil;
    sem_t written;
} unseating;

static void unseat(void *context, school *host)
{
    unseating *job = context;
    for (size_t index = 0; index < school_seat_count(host); index++) {
        json_auto_t *entry = entry_for(school_seat_at(host, index));
        if (seat_is_for(entry, job->pupil))
            command_seat_to(school_seat_at(host, index), "seat", json_object());
    }
    seating_unseat(job->owner->plan, job->pupil);
    keep_plan(job->owner, &job->written);
}

bool usher_unseat(usher *self, const json_t *pupil, error *err)
{
    unseating job = {.owner = self, .pupil = pupil};
    sem_init(&job.written, 0, 0);
    bool is_done = server_call(self->hub, unseat, &job);
    if (is_done)
        TEMP_FAILURE_RETRY(sem_wait(&job.written));
    sem_destroy(&job.written);
    return is_done || error_set(err, "the hub is ending");
}
