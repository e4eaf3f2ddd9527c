#include "transport/gate.h"

#include "base/clock.h"
#include "transport/allowance.h"
#include "transport/inbox.h"
#include "transport/porter.h"
#include "transport/tls.h"

#include <glib.h>
#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/pubsub0/sub.h>
#include <nng/protocol/reqrep0/rep.h>
#include <nng/transport/ws/websocket.h>
#include <pthread.h>
#include <sodium.h>
#include <string.h>

#define MESSAGE_TERMS ((allowance_terms){MESSAGES_PER_S, MESSAGES_IN_A_BURST, 1})

enum {
    UP_QUEUE_MESSAGES = 2048, /* NNG's 128 loses a quarter of what 256 stations send in step */
    SLOT_QUEUE_MESSAGES = 64,
    REPLY_QUEUE_MESSAGES = 1024,
    REPLY_PATIENCE_MS = 10,
    /* Beyond its own limit NNG hangs up without saying why, and the sender could not be barred. */
    LARGEST_READ_MESSAGE = 16 * LARGEST_MESSAGE_TO_HUB,
};

typedef enum letter_tag {
    TAG_DESK,
    TAG_UP,
    TAG_PIPE_GONE,
} letter_tag;

typedef struct slot_pipes {
    nng_pipe up[STRAND_COUNT], down[STRAND_COUNT];
} slot_pipes;

typedef struct gate_slot {
    nng_socket socket; /* opened on first use */
    bool is_listening, is_admitted;
    door_key key;
    slot_pipes pipes;
} gate_slot;

struct gate {
    inbox *inbox;
    letter *request;
    nng_socket desk, up;
    char host[CERTIFIED_NAME_CAPACITY];
    uint16_t port;
    porter *porter;
    GHashTable *allowances; /* of messages, by pipe */
    pthread_mutex_t lock;   /* over the slots, which NNG's threads consult when a station dials */
    unsigned slot_count;
    gate_slot slots[];
};

static bool read_query(nng_pipe pipe, door_key *key, strand *which)
{
    char *uri = NULL;
    if (nng_pipe_get_string(pipe, NNG_OPT_WS_REQUEST_URI, &uri) != 0)
        return false;
    const char *query = strchr(uri, '?');
    const char *rest = "";
    size_t size = 0;
    bool is_read = query != NULL &&
                   sodium_hex2bin(key->bytes, sizeof key->bytes, query + 1, strlen(query + 1), NULL, &size, &rest) == 0;
    *which = strcmp(rest, SPARE_STRAND_SUFFIX) == 0 ? STRAND_SPARE : STRAND_MAIN;
    nng_strfree(uri);
    return is_read && size == sizeof key->bytes;
}

/* Where the holder of `key` keeps its pipes to `socket`. NULL when it may have none. */
static nng_pipe *place_for_pipes(gate *self, nng_socket socket, const door_key *key)
{
    for (unsigned index = 0; index < self->slot_count; index++) {
        gate_slot *slot = &self->slots[index];
        if (!slot->is_admitted || sodium_memcmp(&slot->key, key, sizeof *key) != 0)
            continue;
        if (nng_socket_id(socket) == nng_socket_id(self->up))
            return slot->pipes.up;
        return nng_socket_id(socket) == nng_socket_id(slot->socket) ? slot->pipes.down : NULL;
    }
    return NULL;
}

static void close_pipe(nng_pipe pipe)
{
    if (nng_pipe_id(pipe) > 0)
        nng_pipe_close(pipe);
}

static void check_caller(nng_pipe pipe, __attribute__((unused)) nng_pipe_ev event, void *context)
{
    gate *self = context;
    door_key key;
    nng_pipe unwanted = pipe;
    strand which = STRAND_MAIN;
    porter_vouch(self->porter, pipe);
    if (read_query(pipe, &key, &which)) {
        nng_socket socket = nng_pipe_socket(pipe);
        pthread_mutex_lock(&self->lock);
        nng_pipe *place = place_for_pipes(self, socket, &key);
        if (place != NULL) {
            unwanted = place[which];
            place[which] = pipe;
        }
        pthread_mutex_unlock(&self->lock);
    }
    close_pipe(unwanted);
}

static void note_pipe_gone(nng_pipe pipe, __attribute__((unused)) nng_pipe_ev event, void *context)
{
    const gate *self = context;
    inbox_post(self->inbox, (letter){.tag = TAG_PIPE_GONE, .pipe = pipe});
}

static void welcome_to_desk(nng_pipe pipe, __attribute__((unused)) nng_pipe_ev event, void *context)
{
    const gate *self = context;
    porter_vouch(self->porter, pipe);
}

static void guard(gate *self, nng_socket socket, nng_pipe_cb on_arrival)
{
    nng_pipe_notify(socket, NNG_PIPE_EV_ADD_PRE, on_arrival, self);
    nng_pipe_notify(socket, NNG_PIPE_EV_REM_POST, note_pipe_gone, self);
}

/* Returns NNG's error number. The first listener settles the port and TLS; the others pass NULL. */
static int listen_at(gate *self, nng_socket socket, const char *path, const credentials *hub)
{
    g_autofree char *url =
        g_strdup_printf("wss://%s:%u%s", strcmp(self->host, ANY_HOST) == 0 ? "" : self->host, self->port, path);
    nng_listener listener;
    int port = 0;
    int result = nng_listener_create(&listener, socket, url);
    if (result == 0)
        result = nng_listener_set_size(listener, NNG_OPT_RECVMAXSZ, LARGEST_READ_MESSAGE);
    if (result == 0 && hub != NULL)
        result = tls_secure_listener(listener, hub);
    if (result == 0)
        result = nng_listener_start(listener, 0);
    if (result == 0)
        result = nng_listener_get_int(listener, NNG_OPT_TCP_BOUND_PORT, &port);
    if (result == 0)
        self->port = (uint16_t)port;
    return result;
}

static int open_desk(gate *self, const credentials *hub)
{
    /* Raw, so that a reply need not be sent before the next request is read. */
    int result = nng_rep0_open_raw(&self->desk);
    if (result != 0)
        return result;
    nng_socket_set_int(self->desk, NNG_OPT_SENDBUF, REPLY_QUEUE_MESSAGES);
    nng_socket_set_ms(self->desk, NNG_OPT_SENDTIMEO, REPLY_PATIENCE_MS);
    guard(self, self->desk, welcome_to_desk);
    inbox_receive_from(self->inbox, self->desk, TAG_DESK);
    return listen_at(self, self->desk, DESK_PATH, hub);
}

static int open_up(gate *self)
{
    int result = nng_sub0_open(&self->up);
    if (result != 0)
        return result;
    nng_socket_set(self->up, NNG_OPT_SUB_SUBSCRIBE, "", 0);
    nng_socket_set_int(self->up, NNG_OPT_RECVBUF, UP_QUEUE_MESSAGES);
    guard(self, self->up, check_caller);
    inbox_receive_from(self->inbox, self->up, TAG_UP);
    return listen_at(self, self->up, UP_PATH, NULL);
}

gate *gate_open(const credentials *hub, uint16_t port, unsigned slot_count, error *err)
{
    gate *self = g_malloc0(sizeof *self + slot_count * sizeof(gate_slot));
    self->inbox = inbox_create(true);
    g_strlcpy(self->host, hub->own.certificate.names.listen_host, sizeof self->host);
    self->port = port;
    self->porter = porter_create();
    self->allowances = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    self->slot_count = slot_count;
    pthread_mutex_init(&self->lock, NULL);

    int result = open_desk(self, hub);
    if (result == 0)
        result = open_up(self);
    if (result == 0)
        return porter_watch(self->porter, self->port, err) ? self : NULL;

    if (result == NNG_EADDRINUSE)
        error_set(err, "port %u is in use; stop the program that has it, or choose another with --port", port);
    else if (result == NNG_EADDRINVAL)
        error_set(err, "%s is not an address of this machine; check --listen", self->host);
    else
        error_set(err, "cannot listen on port %u (%s); choose another with --port", port, nng_strerror(result));
    return NULL; /* the sockets' callbacks keep the gate */
}

uint16_t gate_port(const gate *self)
{
    return self->port;
}

/* A packet may come on either strand, but only the main one's closing is a hang-up. */
static bool concerns(const letter *item, const slot_pipes *pipes)
{
    nng_pipe other = item->tag == TAG_UP ? pipes->up[STRAND_SPARE] : pipes->down[STRAND_MAIN];
    return item->pipe.id == pipes->up[STRAND_MAIN].id || item->pipe.id == other.id;
}

static bool find_slot(gate *self, const letter *item, unsigned *slot)
{
    pthread_mutex_lock(&self->lock);
    unsigned index = 0;
    while (index < self->slot_count && !concerns(item, &self->slots[index].pipes))
        index++;
    pthread_mutex_unlock(&self->lock);
    *slot = index;
    return index < self->slot_count;
}

static gboolean is_unspent(__attribute__((unused)) void *pipe, void *messages, __attribute__((unused)) void *context)
{
    return allowance_spend(messages, MESSAGE_TERMS, 0, clock_now_s()) >= MESSAGES_IN_A_BURST;
}

/* False for a message that is to be dropped. A pipe that goes on sending too many, or sends too much, is closed. */
static bool meter(gate *self, const letter *item)
{
    if (item->message == NULL) {
        /* A pipe's last messages may come after the news that it has gone, so its own allowance may have to stay. */
        g_hash_table_foreach_remove(self->allowances, is_unspent, NULL);
        return true;
    }
    void *key = GUINT_TO_POINTER(item->pipe.id);
    allowance *messages = g_hash_table_lookup(self->allowances, key);
    if (messages == NULL)
        g_hash_table_insert(self->allowances, key, messages = g_new0(allowance, 1));
    double cost = nng_msg_len(item->message) <= LARGEST_MESSAGE_TO_HUB ? 1 : INFINITY;
    double left = allowance_spend(messages, MESSAGE_TERMS, cost, clock_now_s());
    if (left < 0)
        porter_turn_out(self->porter, item->pipe);
    return left >= MESSAGES_IN_A_BURST - MESSAGES_HEARD_IN_A_BURST;
}

bool gate_wait(gate *self, double until_s, gate_event *event)
{
    letter *item = inbox_take(self->inbox, until_s);
    self->request = NULL;
    if (item == NULL || !meter(self, item))
        return false;

    *event = (gate_event){.kind = GATE_HANG_UP};
    if (item->message != NULL) {
        event->kind = item->tag == TAG_DESK ? GATE_REQUEST : GATE_PACKET;
        event->bytes = nng_msg_body(item->message);
        event->size = nng_msg_len(item->message);
    }
    if (event->kind != GATE_REQUEST)
        return find_slot(self, item, &event->slot);
    self->request = item;
    return true;
}

void gate_reply(gate *self, const void *bytes, size_t size)
{
    /* The request's header holds the way back. */
    nng_msg *request = self->request->message;
    nng_msg *reply = message_of(bytes, size);
    nng_msg_header_append(reply, nng_msg_header(request), nng_msg_header_len(request));
    send_or_drop(self->desk, reply);
}

static int open_slot(gate *self, unsigned index)
{
    gate_slot *slot = &self->slots[index];
    if (nng_socket_id(slot->socket) <= 0) {
        int result = nng_pub0_open(&slot->socket);
        if (result != 0)
            return result;
        nng_socket_set_int(slot->socket, NNG_OPT_SENDBUF, SLOT_QUEUE_MESSAGES);
        guard(self, slot->socket, check_caller);
    }
    g_autofree char *path = g_strdup_printf(SLOT_PATH_FORMAT, index);
    return listen_at(self, slot->socket, path, NULL);
}

bool gate_admit(gate *self, unsigned slot, const door_key *key, error *err)
{
    gate_slot *admitted = &self->slots[slot];
    if (admitted->is_admitted && sodium_memcmp(&admitted->key, key, sizeof *key) == 0)
        return true;

    int result = admitted->is_listening ? 0 : open_slot(self, slot);
    if (result != 0)
        return error_set(err, "cannot listen for another station: %s", nng_strerror(result));
    admitted->is_listening = true;

    gate_evict(self, slot);
    pthread_mutex_lock(&self->lock);
    admitted->key = *key;
    admitted->is_admitted = true;
    pthread_mutex_unlock(&self->lock);
    return true;
}

void gate_evict(gate *self, unsigned slot)
{
    gate_slot *evicted = &self->slots[slot];
    pthread_mutex_lock(&self->lock);
    slot_pipes closed = evicted->pipes;
    evicted->pipes = (slot_pipes){0};
    evicted->is_admitted = false;
    pthread_mutex_unlock(&self->lock);
    for (strand which = 0; which < STRAND_COUNT; which++) {
        close_pipe(closed.up[which]);
        close_pipe(closed.down[which]);
    }
}

void gate_send(gate *self, unsigned slot, const void *bytes, size_t size)
{
    send_or_drop(self->slots[slot].socket, message_of(bytes, size));
}
