#include "support/network/nuisance.h"

#include "base/clock.h"
#include "protocol/conversation.h"
#include "protocol/desk.h"
#include "support/network/websocket.h"
#include "transport/doors.h"

#include <glib.h>
#include <poll.h>
#include <sodium.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define CONNECT_PATIENCE_S 30.0
#define FORGING_INTERVAL_S 0.02
#define HEADER_START "GET /desk HTTP/1.1\r\n"

enum {
    FORGED_IDS = 32,
    OVERSIZED_BYTES = 3 * LARGEST_MESSAGE_TO_HUB,
    HEADER_LINE_BYTES = 1000,
};

struct nuisance {
    nuisance_kind kind;
    uint16_t port;
    websocket_dialer *dialer;
    desk_request join; /* the same each time, but for its number */
    websocket *up, *down;
    conversation talk;
    double zero_s; /* of the hub's clock */
    bool is_cut_off;
};

nuisance *nuisance_create(const running_hub *hub, nuisance_kind kind)
{
    nuisance *self = g_new0(nuisance, 1);
    self->kind = kind;
    self->port = hub->port;
    self->dialer = websocket_dialer_create(hub->port, kind == NUISANCE_WRONG_CODE ? NULL : hub->code);
    self->join = (desk_request){.topic = DESK_JOIN, .join.name = "Nuisance"};
    randombytes_buf(self->join.key, sizeof self->join.key);
    return self;
}

void nuisance_free(nuisance *self)
{
    conversation_end(&self->talk);
    websocket_dialer_free(self->dialer);
    g_free(self);
}

bool closes_within(int descriptor, double limit_s)
{
    char ignored[BUFSIZ];
    for (double end_s = clock_now_s() + limit_s; clock_now_s() < end_s;)
        if (poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, (int)ceil(1e3 * fmax(end_s - clock_now_s(), 0))) > 0 &&
            recv(descriptor, ignored, sizeof ignored, 0) <= 0)
            return true;
    return false;
}

void nuisance_open_idle(uint16_t port, int *descriptors, size_t count)
{
    for (size_t index = 0; index < count; index++)
        descriptors[index] = loopback_connect(port, CONNECT_PATIENCE_S);
}

static bool guess_code(const nuisance *self)
{
    websocket *entered = websocket_open(self->dialer, DESK_PATH, "rep");
    websocket_close(entered);
    return entered == NULL;
}

static bool send_plain_header(const nuisance *self, double limit_s)
{
    int descriptor = loopback_connect(self->port, CONNECT_PATIENCE_S);
    double end_s = clock_now_s() + limit_s;
    g_autofree char *line = g_strdup_printf(HEADER_START "X: %0*d", HEADER_LINE_BYTES, 0);
    while (clock_now_s() < end_s && send(descriptor, line, strlen(line), MSG_NOSIGNAL) > 0)
        continue;
    close(descriptor);
    return clock_now_s() < end_s;
}

static bool send_endless_header(const nuisance *self, double limit_s)
{
    websocket *way = websocket_connect(self->dialer);
    double end_s = clock_now_s() + limit_s;
    bool is_open = way != NULL && websocket_write(way, HEADER_START, strlen(HEADER_START));
    for (unsigned number = 0; is_open && clock_now_s() < end_s; number++) {
        g_autofree char *line = g_strdup_printf("X-%u: %0*d\r\n", number, HEADER_LINE_BYTES, 0);
        is_open = websocket_write(way, line, strlen(line));
    }
    websocket_close(way);
    return !is_open;
}

static void send_packet(void *context, const uint8_t *bytes, size_t size)
{
    nuisance *self = context;
    self->is_cut_off = !websocket_send(self->up, bytes, size);
}

static bool join(nuisance *self)
{
    websocket *desk = websocket_open(self->dialer, DESK_PATH, "rep");
    if (desk == NULL)
        return false;
    self->join.join.city = websocket_ask_desk(desk, &(desk_request){.topic = DESK_CITY}).city.digest;
    self->join.join.join_number++;
    desk_reply reply = websocket_ask_desk(desk, &self->join);
    websocket_close(desk);
    self->zero_s = clock_now_s() - reply.welcome.t;
    self->is_cut_off = false;
    conversation_start(&self->talk, self->join.join.join_number, (packet_outlet){self, send_packet});
    return reply.topic == DESK_JOIN &&
           websocket_open_slot(self->dialer, reply.welcome.slot, self->join.key, &self->up, &self->down);
}

static void forge_records(nuisance *self)
{
    for (uint32_t id = 1; id <= FORGED_IDS; id++) {
        entity_record record = {.id = id, .state = {.t = clock_now_s() - self->zero_s, .position = {FORGED_X, 0, 0}}};
        conversation_say(&self->talk, &(message){.kind = MESSAGE_RECORD, .record = entity_record_quantise(&record)});
    }
    conversation_flush(&self->talk);
    clock_sleep(FORGING_INTERVAL_S);
}

static void ping(nuisance *self)
{
    conversation_say(&self->talk, &(message){.kind = MESSAGE_PING, .ping.sent_s = clock_now_s()});
    conversation_flush(&self->talk);
}

static bool misbehave_as_station(nuisance *self, double limit_s)
{
    static const uint8_t oversized[OVERSIZED_BYTES];
    self->is_cut_off = !join(self);
    double end_s = clock_now_s() + limit_s;
    if (!self->is_cut_off && self->kind == NUISANCE_OVERSIZED)
        send_packet(self, oversized, sizeof oversized);
    /* It goes on speaking, so that it is not given up merely for its silence. */
    while (!self->is_cut_off && clock_now_s() < end_s) {
        ping(self);
        if (self->kind == NUISANCE_FORGED_ID)
            forge_records(self);
        if (self->kind == NUISANCE_OVERSIZED)
            clock_sleep(FORGING_INTERVAL_S);
    }
    websocket_close(g_steal_pointer(&self->up));
    websocket_close(g_steal_pointer(&self->down));
    return self->is_cut_off;
}

bool nuisance_visit(nuisance *self, double limit_s)
{
    switch (self->kind) {
    case NUISANCE_WRONG_CODE:
        return guess_code(self);
    case NUISANCE_PLAIN_HEADER:
        return send_plain_header(self, limit_s);
    case NUISANCE_ENDLESS_HEADER:
        return send_endless_header(self, limit_s);
    default:
        return misbehave_as_station(self, limit_s);
    }
}
