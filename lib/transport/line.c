#include "transport/line.h"

#include "transport/redialler.h"

#include <glib.h>
#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/pubsub0/sub.h>
#include <nng/protocol/reqrep0/req.h>
#include <sodium.h>

enum {
    DOWN_QUEUE_MESSAGES = 2048,
    UP_QUEUE_MESSAGES = 64,
    REQUEST_QUEUE_MESSAGES = 16,
    REQUEST_PATIENCE_MS = 10,
};

/* Marks the end of the way back in a raw request's header. */
#define REQUEST_ID 0x80000001U

typedef struct door {
    nng_socket socket;
    redialler *connections;
} door;

struct hub_line {
    hub_address address;
    credentials tls;
    door_key key;
    inbox *inbox;
    door desk, up, down;
    unsigned slot;
    bool is_doubled;
    line_traffic traffic;
};

static void watch(hub_line *self, door *watched)
{
    watched->connections =
        redialler_create(watched->socket, &(redialler_options){&self->address, &self->tls, self->inbox, LINE_CHANGE});
}

/* Returns NNG's error number. */
static int open_sockets(hub_line *self)
{
    int result = nng_req0_open_raw(&self->desk.socket);
    if (result == 0)
        result = nng_pub0_open(&self->up.socket);
    if (result == 0)
        result = nng_sub0_open(&self->down.socket);
    if (result != 0)
        return result;

    nng_socket_set_int(self->desk.socket, NNG_OPT_SENDBUF, REQUEST_QUEUE_MESSAGES);
    nng_socket_set_ms(self->desk.socket, NNG_OPT_SENDTIMEO, REQUEST_PATIENCE_MS);
    nng_socket_set_int(self->up.socket, NNG_OPT_SENDBUF, UP_QUEUE_MESSAGES);
    nng_socket_set_int(self->down.socket, NNG_OPT_RECVBUF, DOWN_QUEUE_MESSAGES);
    nng_socket_set(self->down.socket, NNG_OPT_SUB_SUBSCRIBE, "", 0);
    self->inbox = inbox_create(false);
    inbox_receive_from(self->inbox, self->desk.socket, LINE_REPLY);
    inbox_receive_from(self->inbox, self->down.socket, LINE_PACKET);
    watch(self, &self->desk);
    watch(self, &self->up);
    watch(self, &self->down);
    return 0;
}

hub_line *hub_line_open(const hub_address *address, const credentials *station, error *err)
{
    hub_line *self = g_new0(hub_line, 1);
    self->address = *address;
    self->tls = *station;
    randombytes_buf(&self->key, sizeof self->key);

    int result = open_sockets(self);
    if (result != 0) {
        error_set(err, "cannot dial %s:%u: %s", address->host, address->port, nng_strerror(result));
        g_free(self);
        return NULL;
    }
    redialler_aim(self->desk.connections, STRAND_MAIN, DESK_PATH);
    return self;
}

void hub_line_retire(hub_line *self)
{
    for (strand which = 0; which < STRAND_COUNT; which++) {
        redialler_aim(self->up.connections, which, NULL);
        redialler_aim(self->down.connections, which, NULL);
        redialler_aim(self->desk.connections, which, NULL);
    }
}

const door_key *hub_line_key(const hub_line *self)
{
    return &self->key;
}

static void aim_strands(const hub_line *line, const door *aimed, const char *path)
{
    char key_text[DOOR_KEY_TEXT_CAPACITY];
    sodium_bin2hex(key_text, sizeof key_text, line->key.bytes, sizeof line->key.bytes);
    for (strand which = 0; which <= (line->is_doubled ? STRAND_SPARE : STRAND_MAIN); which++) {
        g_autofree char *keyed_path =
            g_strconcat(path, "?", key_text, which == STRAND_SPARE ? SPARE_STRAND_SUFFIX : "", NULL);
        redialler_aim(aimed->connections, which, keyed_path);
    }
}

void hub_line_enter(hub_line *self, unsigned slot)
{
    self->slot = slot;
    g_autofree char *path = g_strdup_printf(SLOT_PATH_FORMAT, slot);
    aim_strands(self, &self->up, UP_PATH);
    aim_strands(self, &self->down, path);
}

void hub_line_double(hub_line *self)
{
    if (self->is_doubled)
        return;
    self->is_doubled = true;
    hub_line_enter(self, self->slot);
}

void hub_line_redial(hub_line *self)
{
    redialler_cut(self->up.connections);
    redialler_cut(self->down.connections);
    redialler_cut(self->desk.connections);
}

static bool is_open(const door *self, strand which)
{
    return redialler_is_open(self->connections, which);
}

bool hub_line_reaches_desk(const hub_line *self)
{
    return is_open(&self->desk, STRAND_MAIN);
}

bool hub_line_carries_packets(const hub_line *self)
{
    return is_open(&self->up, STRAND_MAIN) && is_open(&self->down, STRAND_MAIN);
}

line_traffic hub_line_traffic(const hub_line *self)
{
    return self->traffic;
}

void hub_line_request(hub_line *self, const void *bytes, size_t size)
{
    if (!hub_line_reaches_desk(self))
        return;
    nng_msg *request = message_of(bytes, size);
    nng_msg_header_append_u32(request, REQUEST_ID);
    send_or_drop(self->desk.socket, request);
}

void hub_line_send(hub_line *self, const void *bytes, size_t size)
{
    for (strand which = 0; which < STRAND_COUNT; which++)
        self->traffic.bytes_sent += is_open(&self->up, which) ? size : 0;
    send_or_drop(self->up.socket, message_of(bytes, size));
}

bool hub_line_wait(hub_line *self, double until_s, line_event *event)
{
    letter *item = inbox_take(self->inbox, until_s);
    if (item == NULL)
        return false;
    *event = (line_event){.kind = (line_event_kind)item->tag};
    if (item->message != NULL) {
        event->bytes = nng_msg_body(item->message);
        event->size = nng_msg_len(item->message);
    }
    if (event->kind == LINE_PACKET)
        self->traffic.bytes_received += event->size;
    return true;
}

void hub_line_wake(hub_line *self)
{
    inbox_wake(self->inbox);
}
