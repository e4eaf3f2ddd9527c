/* A hub's logic with two stations that speak the protocol properly. The input adds messages of its own to what passes
 * between the hub and the first, or goes to the desk. Nothing absurd may come out at either station. */
#include "fuzz/fuzz.h"
#include "protocol/conversation.h"
#include "school/school.h"
#include "session/session.h"
#include "transport/channel.h"

#include <glib.h>
#include <string.h>

#define STEP_S 0.05

enum {
    STATIONS = 2,
    JOINING_STEPS = 12,
    MOST_MOVES = 16,
};

typedef enum move {
    MOVE_WAIT,
    MOVE_ADD_UP,
    MOVE_ADD_DOWN,
    MOVE_PACKET_UP,
    MOVE_PACKET_DOWN,
    MOVE_REQUEST,
    MOVE_REPLY,
    MOVE_COUNT,
} move;

typedef struct room room;

typedef struct party {
    room *owner;
    session *session;
    channel *up, *down;
    fuzz_input added_up, added_down; /* to the end of the next packet */
} party;

struct room {
    school *hub;
    double now_s, hub_zero_s;
    party parties[STATIONS];
};

static void carry(const room *self, channel *way, const uint8_t *bytes, size_t size, fuzz_input *added)
{
    g_autoptr(GByteArray) packet = g_byte_array_append(g_byte_array_new(), bytes, (guint)size);
    g_byte_array_append(packet, added->bytes, (guint)added->size);
    added->size = 0;
    channel_put(way, self->now_s, packet->data, packet->len);
}

static void hub_sends(void *context, unsigned slot, const uint8_t *bytes, size_t size)
{
    room *self = context;
    if (slot < STATIONS)
        carry(self, self->parties[slot].down, bytes, size, &self->parties[slot].added_down);
}

static void station_sends(void *context, const uint8_t *bytes, size_t size)
{
    party *self = context;
    carry(self->owner, self->up, bytes, size, &self->added_up);
}

static double hub_t(const room *self)
{
    return self->now_s - self->hub_zero_s;
}

static desk_reply join(room *self, uint64_t station, const join_request *request)
{
    desk_reply reply = school_join(self->hub, station, request, hub_t(self));
    if (reply.topic == DESK_JOIN)
        self->hub_zero_s -= reply.welcome.t - hub_t(self);
    return reply;
}

static void station_asks(void *context, const join_request *request)
{
    party *self = context;
    desk_reply reply = join(self->owner, (uint64_t)(self - self->owner->parties) + 1, request);
    session_take_reply(self->session, &reply, self->owner->now_s);
}

static void station_learns(__attribute__((unused)) void *context, const news *item)
{
    if (item->kind == NEWS_UPDATE)
        REQUIRE(is_believable_xyz(item->record.state.position) && is_believable_xyz(item->record.state.velocity) &&
                is_believable(xy_length(item->record.state.acceleration)) && isfinite(item->record.state.t));
    if (item->kind == NEWS_CLOCK)
        REQUIRE(isfinite(clock_line_t(&item->clock, 0)));
    if (item->kind == NEWS_CONDITIONS)
        REQUIRE(item->conditions.rain >= 0 && item->conditions.rain <= 1 && is_believable(item->conditions.hour));
}

static const school_city *open_no_city(__attribute__((unused)) void *context, __attribute__((unused)) const char *name,
                                       __attribute__((unused)) error *err)
{
    static const school_city nowhere = {.name = "nowhere"};
    return &nowhere;
}

static void step(room *self)
{
    self->now_s += STEP_S;
    school_advance(self->hub, hub_t(self));
    for (unsigned slot = 0; slot < STATIONS; slot++) {
        party *one = &self->parties[slot];
        size_t size = 0;
        session_advance(one->session, self->now_s);
        session_set_connected(one->session, true, self->now_s);
        for (const uint8_t *packet; (packet = channel_take(one->up, self->now_s, &size)) != NULL;)
            school_hear(self->hub, slot, packet, size, hub_t(self));
        for (const uint8_t *packet; (packet = channel_take(one->down, self->now_s, &size)) != NULL;)
            session_hear(one->session, packet, size, self->now_s);
        if (session_is_ready(one->session))
            session_publish(one->session, &(entity_record){.state.t = hub_t(self)}, self->now_s);
    }
}

static void make_move(room *self, move made, fuzz_input piece)
{
    party *first = &self->parties[0];
    desk_request request;
    desk_reply reply;
    refusal reason;
    switch (made) {
    case MOVE_ADD_UP:
        first->added_up = piece;
        break;
    case MOVE_ADD_DOWN:
        first->added_down = piece;
        break;
    case MOVE_PACKET_UP:
        school_hear(self->hub, 0, piece.bytes, piece.size, hub_t(self));
        break;
    case MOVE_PACKET_DOWN:
        session_hear(first->session, piece.bytes, piece.size, self->now_s);
        break;
    case MOVE_REQUEST:
        if (desk_request_decode(&request, piece.bytes, piece.size, &reason) && request.topic == DESK_JOIN)
            join(self, request.key[0], &request.join);
        break;
    case MOVE_REPLY:
        reply = desk_reply_decode(piece.bytes, piece.size);
        session_take_reply(first->session, &reply, self->now_s);
        break;
    default:
        self->now_s += STEP_S * (double)piece.size;
    }
}

static void open_room(room *self)
{
    error err;
    self->hub =
        school_create(&(school_options){.outlet = {self, hub_sends, NULL, NULL}, .run = 1, .open_city = open_no_city});
    json_auto_t *load = json_pack("{ss}", "do", "load");
    json_auto_t *loaded = school_command(self->hub, load, 0, &err);
    REQUIRE(loaded != NULL);
    for (party *one = self->parties; one < self->parties + STATIONS; one++) {
        *one = (party){.owner = self,
                       .up = channel_create((channel_quality){0}, 0),
                       .down = channel_create((channel_quality){0}, 0)};
        one->session = session_create(&(session_options){
            .outlet = {.context = one, .ask_to_join = station_asks, .send = station_sends, .tell = station_learns}});
    }
    for (int count = 0; count < JOINING_STEPS; count++)
        step(self);
    REQUIRE(session_is_ready(self->parties[0].session) && session_is_ready(self->parties[1].session));
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    room self = {0};
    open_room(&self);
    fuzz_input input = {bytes, size};
    for (int count = 0; count < MOST_MOVES && input.size > 0; count++) {
        move made = (move)(fuzz_take_number(&input, 1) % MOVE_COUNT);
        make_move(&self, made, fuzz_take_piece(&input));
        step(&self);
        step(&self);
    }
    school_free(self.hub);
    for (party *one = self.parties; one < self.parties + STATIONS; one++) {
        session_free(one->session);
        channel_free(one->up);
        channel_free(one->down);
    }
    return 0;
}
