#include "transport/line.h"

#include "transport/inbox.h"
#include "transport/tls.h"

#include <glib.h>
#include <nng/protocol/pubsub0/pub.h>
#include <nng/protocol/pubsub0/sub.h>
#include <nng/protocol/reqrep0/req.h>
#include <nng/transport/ws/websocket.h>
#include <sodium.h>
#include <stdatomic.h>

enum {
    REDIAL_MS = 250,
    NEVER_REDIAL_MS = 1 << 29, /* six days; NNG doubles it in 32 bits, and would spin if that overflowed */
    DOWN_QUEUE_MESSAGES = 2048,
    UP_QUEUE_MESSAGES = 64,
    REQUEST_QUEUE_MESSAGES = 4,
    REQUEST_PATIENCE_MS = 10,
};

/* Marks the end of the way back in a raw request's header. */
#define REQUEST_ID 0x80000001U

typedef struct connection {
    atomic_uint dialer_id; /* 0 when not dialling */
    atomic_uint pipe_id;   /* 0 while closed */
} connection;

typedef struct door {
    hub_line *owner;
    nng_socket socket;
    connection strands[STRAND_COUNT];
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

/* False for a pipe from a dialler that has been put to sleep. */
static bool adopt(door *self, nng_pipe pipe)
{
    for (strand which = 0; which < STRAND_COUNT; which++)
        if (nng_pipe_dialer(pipe).id == self->strands[which].dialer_id) {
            self->strands[which].pipe_id = pipe.id;
            return true;
        }
    return false;
}

static void note_pipe(nng_pipe pipe, nng_pipe_ev event, void *context)
{
    door *self = context;
    if (event == NNG_PIPE_EV_REM_POST)
        for (strand which = 0; which < STRAND_COUNT; which++)
            atomic_compare_exchange_strong(&self->strands[which].pipe_id, &(unsigned){pipe.id}, 0);
    else if (!adopt(self, pipe))
        nng_pipe_close(pipe);
    inbox_post(self->owner->inbox, (letter){.tag = LINE_CHANGE});
}

static void watch(hub_line *self, door *watched)
{
    watched->owner = self;
    nng_pipe_notify(watched->socket, NNG_PIPE_EV_ADD_POST, note_pipe, watched);
    nng_pipe_notify(watched->socket, NNG_PIPE_EV_REM_POST, note_pipe, watched);
}

static void set_redial_ms(nng_dialer dialer, nng_duration interval_ms)
{
    nng_dialer_set_ms(dialer, NNG_OPT_RECONNMAXT, interval_ms);
    nng_dialer_set_ms(dialer, NNG_OPT_RECONNMINT, interval_ms);
}

static void close_pipes(door *self)
{
    for (strand which = 0; which < STRAND_COUNT; which++) {
        nng_pipe pipe = {atomic_exchange(&self->strands[which].pipe_id, 0)};
        if (pipe.id != 0)
            nng_pipe_close(pipe);
    }
}

/* Closing a dialler in the middle of a dial can crash NNG 1.5, so it is put to sleep instead. */
static void hang_up(door *self)
{
    for (strand which = 0; which < STRAND_COUNT; which++) {
        nng_dialer dialer = {atomic_exchange(&self->strands[which].dialer_id, 0)};
        if (dialer.id != 0)
            set_redial_ms(dialer, NEVER_REDIAL_MS);
    }
    close_pipes(self);
}

/* Returns NNG's error number. */
static int dial(door *self, strand which, const char *path)
{
    /* NNG tries only the first address of a name, so names ask for IPv4. Numbers must not: on a machine with no
     * network, the resolver then refuses even the loopback address. */
    const hub_address *address = &self->owner->address;
    const char *scheme = hub_address_is_numeric(address) ? "wss" : "wss4";
    g_autofree char *url =
        g_strdup_printf("%s://%s:%u%s", scheme, hub_address_dialled_host(address), address->port, path);
    /* NNG serves a path only under the address that it listens on, whatever name or forwarded port led there. */
    g_autofree char *header = g_strdup_printf("Host: %s\r\n", self->owner->tls.peer.names.listen_host);

    nng_dialer dialer;
    int result = nng_dialer_create(&dialer, self->socket, url);
    if (result == 0)
        result = tls_secure_dialer(dialer, &self->owner->tls);
    if (result != 0)
        return result;
    nng_dialer_set_size(dialer, NNG_OPT_RECVMAXSZ, LARGEST_MESSAGE_TO_STATION);
    nng_dialer_set_string(dialer, NNG_OPT_WS_REQUEST_HEADERS, header);
    set_redial_ms(dialer, REDIAL_MS);
    self->strands[which].dialer_id = dialer.id;
    return nng_dialer_start(dialer, NNG_FLAG_NONBLOCK);
}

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
    if (result != 0)
        g_free(self);
    else
        result = dial(&self->desk, STRAND_MAIN, DESK_PATH);
    if (result == 0)
        return self;
    error_set(err, "cannot dial %s:%u (%s); check --hub", address->host, address->port, nng_strerror(result));
    return NULL;
}

void hub_line_retire(hub_line *self)
{
    hang_up(&self->up);
    hang_up(&self->down);
    hang_up(&self->desk);
}

const door_key *hub_line_key(const hub_line *self)
{
    return &self->key;
}

static void dial_missing_strands(door *self, const char *path)
{
    const hub_line *line = self->owner;
    char key_text[DOOR_KEY_TEXT_CAPACITY];
    sodium_bin2hex(key_text, sizeof key_text, line->key.bytes, sizeof line->key.bytes);
    for (strand which = 0; which <= (line->is_doubled ? STRAND_SPARE : STRAND_MAIN); which++) {
        g_autofree char *keyed_path =
            g_strconcat(path, "?", key_text, which == STRAND_SPARE ? SPARE_STRAND_SUFFIX : "", NULL);
        if (self->strands[which].dialer_id == 0)
            dial(self, which, keyed_path);
    }
}

void hub_line_enter(hub_line *self, unsigned slot)
{
    if (slot != self->slot)
        hang_up(&self->down);
    self->slot = slot;
    g_autofree char *path = g_strdup_printf(SLOT_PATH_FORMAT, slot);
    dial_missing_strands(&self->up, UP_PATH);
    dial_missing_strands(&self->down, path);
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
    close_pipes(&self->up);
    close_pipes(&self->down);
    close_pipes(&self->desk);
}

static bool is_open(const door *self, strand which)
{
    return self->strands[which].pipe_id != 0;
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
