#include "transport/redialler.h"

#include "base/clock.h"
#include "transport/tls.h"

#include <glib.h>
#include <nng/transport/ws/websocket.h>
#include <pthread.h>
#include <stdatomic.h>

#define REDIAL_S 0.25
#define PULSE_S 0.5

typedef struct connection {
    redialler *owner;
    char *path;        /* NULL when none is wanted */
    nng_dialer dialer; /* from the start of a dial until it fails or its connection ends */
    bool is_stale;     /* the path has changed since that began */
    bool has_thread;
    atomic_uint pipe_id; /* 0 while closed */
} connection;

struct redialler {
    nng_socket socket;
    redialler_options options;
    pthread_mutex_t lock; /* over the connections; never held while calling NNG, which calls back */
    pthread_cond_t ended;
    connection strands[STRAND_COUNT];
};

static connection *connection_of(redialler *self, nng_dialer dialer)
{
    return &self->strands[dialer.id == self->strands[STRAND_MAIN].dialer.id ? STRAND_MAIN : STRAND_SPARE];
}

static void tell_change(const redialler *self)
{
    inbox_post(self->options.changes, (letter){.tag = self->options.tag});
}

static void note_opening(nng_pipe pipe, __attribute__((unused)) nng_pipe_ev event, void *context)
{
    redialler *self = context;
    nng_dialer dialer = nng_pipe_dialer(pipe);
    pthread_mutex_lock(&self->lock);
    connection *opened = connection_of(self, dialer);
    bool is_wanted = !opened->is_stale;
    opened->pipe_id = is_wanted ? pipe.id : 0;
    pthread_mutex_unlock(&self->lock);
    if (is_wanted)
        tell_change(self);
    else
        nng_pipe_close(pipe);
}

/* NNG would redial by itself once this returns. Closing the dialler also waits until note_opening is over. */
static void note_closing(nng_pipe pipe, __attribute__((unused)) nng_pipe_ev event, void *context)
{
    redialler *self = context;
    nng_dialer dialer = nng_pipe_dialer(pipe);
    nng_dialer_close(dialer);
    pthread_mutex_lock(&self->lock);
    connection *closed = connection_of(self, dialer);
    closed->pipe_id = 0;
    closed->dialer.id = 0;
    pthread_cond_broadcast(&self->ended);
    pthread_mutex_unlock(&self->lock);
    tell_change(self);
}

redialler *redialler_create(nng_socket socket, const redialler_options *options)
{
    redialler *self = g_new0(redialler, 1);
    self->socket = socket;
    self->options = *options;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->ended, NULL);
    for (strand which = 0; which < STRAND_COUNT; which++)
        self->strands[which].owner = self;
    nng_pipe_notify(socket, NNG_PIPE_EV_ADD_POST, note_opening, self);
    nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, note_closing, self);
    return self;
}

static bool prepare(const redialler *self, nng_dialer *dialer, const char *path)
{
    /* NNG tries only the first address of a name, so names ask for IPv4. Numbers must not: on a machine with no
     * network, the resolver then refuses even the loopback address. */
    const hub_address *address = self->options.address;
    const char *scheme = hub_address_is_numeric(address) ? "wss" : "wss4";
    g_autofree char *url =
        g_strdup_printf("%s://%s:%u%s", scheme, hub_address_dialled_host(address), address->port, path);
    /* NNG serves a path only under the address that it listens on, whatever name or forwarded port led there. */
    g_autofree char *header = g_strdup_printf("Host: %s\r\n", self->options.station->peer.names.listen_host);
    return nng_dialer_create(dialer, self->socket, url) == 0 &&
           tls_secure_dialer(*dialer, self->options.station) == 0 &&
           nng_dialer_set_size(*dialer, NNG_OPT_RECVMAXSZ, LARGEST_MESSAGE_TO_STATION) == 0 &&
           nng_dialer_set_string(*dialer, NNG_OPT_WS_REQUEST_HEADERS, header) == 0;
}

static void close_if_dead(nng_pipe pipe)
{
    if (nng_pipe_get_addr(pipe, NNG_OPT_REMADDR, &(nng_sockaddr){0}) != 0)
        nng_pipe_close(pipe);
}

/* False when the connection is still there at `until_s`. */
static bool wait_for_end(connection *self, double until_s)
{
    redialler *owner = self->owner;
    struct timespec until = timespec_of(until_s);
    pthread_mutex_lock(&owner->lock);
    if (self->dialer.id != 0)
        pthread_cond_clockwait(&owner->ended, &owner->lock, CLOCK_MONOTONIC, &until);
    bool has_ended = self->dialer.id == 0;
    pthread_mutex_unlock(&owner->lock);
    return has_ended;
}

/* Returns when the dial has failed, or its connection has ended. */
static void dial(connection *self, const char *path)
{
    redialler *owner = self->owner;
    nng_dialer dialer = NNG_DIALER_INITIALIZER;
    bool is_prepared = prepare(owner, &dialer, path);
    pthread_mutex_lock(&owner->lock);
    self->dialer = dialer;
    pthread_mutex_unlock(&owner->lock);
    if (!is_prepared || nng_dialer_start(dialer, 0) != 0) {
        nng_dialer_close(dialer);
        return;
    }
    while (!wait_for_end(self, clock_now_s() + PULSE_S))
        close_if_dead((nng_pipe){self->pipe_id});
}

/* For the caller to g_free. NULL tells the thread to end. */
static char *take_path(connection *self)
{
    pthread_mutex_lock(&self->owner->lock);
    char *path = g_strdup(self->path);
    self->is_stale = false;
    self->has_thread = path != NULL;
    pthread_mutex_unlock(&self->owner->lock);
    return path;
}

static void *keep_dialling(void *context)
{
    connection *self = context;
    pthread_setname_np(pthread_self(), "redialler");
    for (char *path; (path = take_path(self)) != NULL; g_free(path)) {
        double next_s = clock_now_s() + REDIAL_S;
        dial(self, path);
        clock_sleep_until(next_s);
    }
    return NULL;
}

void redialler_aim(redialler *self, strand which, const char *path)
{
    connection *aimed = &self->strands[which];
    pthread_mutex_lock(&self->lock);
    bool is_new = g_strcmp0(path, aimed->path) != 0;
    if (is_new) {
        g_free(aimed->path);
        aimed->path = g_strdup(path);
        aimed->is_stale = true;
    }
    nng_pipe stale = {is_new ? atomic_exchange(&aimed->pipe_id, 0) : 0};
    pthread_t thread;
    if (path != NULL && !aimed->has_thread)
        aimed->has_thread = pthread_create(&thread, NULL, keep_dialling, aimed) == 0 && pthread_detach(thread) == 0;
    pthread_mutex_unlock(&self->lock);
    nng_pipe_close(stale);
}

void redialler_cut(redialler *self)
{
    for (strand which = 0; which < STRAND_COUNT; which++)
        nng_pipe_close((nng_pipe){atomic_exchange(&self->strands[which].pipe_id, 0)});
}

bool redialler_is_open(const redialler *self, strand which)
{
    return self->strands[which].pipe_id != 0;
}
