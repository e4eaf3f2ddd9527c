#include "gateway/markers.h"

#include "base/clock.h"
#include "transport/datagram.h"

#include <glib.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define LEAST_MARK_GAP_S 0.002

enum {
    LONGEST_MARK_BYTES = 1024,
    POLL_MS = 50,
    JSON_DIGITS = 15
};

typedef struct markers {
    const server *hub;
    datagram_socket out;
} markers;

static void send_marker(const markers *self, const happening *what)
{
    json_t *marker = json_pack("{sssfsfsfsisO*}", "kind", what->kind, "t", what->t, "monotonic",
                               clock_now_s() - (server_time(self->hub) - what->t), "world_t", what->world_t, "attempt",
                               what->attempt, "details", what->details);
    if (what->stage != NULL)
        json_object_set_new(marker, "world", json_integer(what->stage->id));
    if (what->seat != NULL)
        json_object_set_new(marker, "station", json_integer(what->seat->identity.id));
    g_autofree char *text = json_dumps(marker, JSON_COMPACT | JSON_REAL_PRECISION(JSON_DIGITS));
    if (text != NULL)
        datagram_send(&self->out, text, strlen(text));
    json_decref(marker);
}

static void mark(void *context, const happening *what)
{
    const markers *self = context;
    /* A command may hold a pupil's name and profile, and whatever it does is a happening of its own. */
    if (self->out.is_open && strcmp(what->kind, "command") != 0)
        send_marker(self, what);
}

static void free_markers(void *context)
{
    datagram_close(&((markers *)context)->out);
    g_free(context);
}

bool markers_join_server(server *hub, const char *send_to, error *err)
{
    markers *self = g_new0(markers, 1);
    self->hub = hub;
    school_add_part(server_school(hub),
                    (school_part){.name = "markers", .context = self, .happened = mark, .free = free_markers});
    return datagram_open_sender(&self->out, send_to, err);
}

struct mark_listener {
    datagram_socket in;
    mark_taker *take;
    void *context;
    pthread_t thread;
    atomic_bool must_end;
};

static void take_mark(const mark_listener *self, const char *bytes, size_t size)
{
    g_autofree char *text = g_utf8_make_valid(bytes, (gssize)size);
    for (char *letter = text; *letter != '\0'; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    json_t *command = json_pack("{ssss}", "do", "mark", "text", g_strstrip(text));
    self->take(self->context, command);
    json_decref(command);
}

static void *listen_for_marks(void *shared)
{
    mark_listener *self = shared;
    while (!self->must_end) {
        char bytes[LONGEST_MARK_BYTES];
        poll(&(struct pollfd){.fd = self->in.descriptor, .events = POLLIN}, 1, POLL_MS);
        size_t size = datagram_receive(&self->in, bytes, sizeof bytes);
        if (size == 0)
            continue;
        take_mark(self, bytes, size);
        /* So that a flood can fill neither the relay's time nor the disk. */
        clock_sleep(LEAST_MARK_GAP_S);
    }
    return NULL;
}

mark_listener *mark_listener_start(const char *listen_on, mark_taker *take, void *context, error *err)
{
    mark_listener *self = g_new0(mark_listener, 1);
    self->take = take;
    self->context = context;
    if (!datagram_open_listener(&self->in, listen_on, err)) {
        g_free(self);
        return NULL;
    }
    if (pthread_create(&self->thread, NULL, listen_for_marks, self) != 0)
        g_error("cannot start the thread that takes marks");
    return self;
}

void mark_listener_stop(mark_listener *self)
{
    if (self == NULL)
        return;
    self->must_end = true;
    pthread_join(self->thread, NULL);
    datagram_close(&self->in);
    g_free(self);
}
