#include "world/feed.h"

#include <glib.h>

/* A pong that shares a packet costs almost nothing, and its wait is taken out of the round trip. */
#define LONGEST_PONG_WAIT_S 0.1

/* Beyond the round trip. A station acknowledges at least four times a second. */
#define STALL_S 0.75

enum {
    MOST_BYTES_IN_FLIGHT = 256 * 1024
};

static void send_and_note(void *context, const uint8_t *bytes, size_t size)
{
    feed *self = context;
    self->in_flight[self->conversation.packets_sent % MOST_PACKETS_IN_FLIGHT] =
        (packet_in_flight){self->now_t, self->bytes_sent};
    self->bytes_sent += size;
    self->outlet.send(self->outlet.context, bytes, size);
}

feed *feed_create(uint8_t join_number, packet_outlet outlet, double now_t)
{
    feed *self = g_new0(feed, 1);
    self->outlet = outlet;
    self->now_t = now_t;
    conversation_start(&self->conversation, join_number, (packet_outlet){self, send_and_note});
    return self;
}

void feed_free(feed *self)
{
    conversation_end(&self->conversation);
    g_free(self);
}

static void say_pong(feed *self, double now_t)
{
    pong_message pong = {.sent_s = self->ping_sent_s + (now_t - self->ping_heard_t), .t = now_t};
    conversation_say(&self->conversation, &(message){.kind = MESSAGE_PONG, .pong = pong});
    self->owes_pong = false;
}

void feed_take_ping(feed *self, const ping_message *ping, double now_t)
{
    if (self->owes_pong)
        say_pong(self, now_t);
    self->delay_s = ping->delay_s;
    self->ping_sent_s = ping->sent_s;
    self->ping_heard_t = now_t;
    self->owes_pong = true;
    if (!ping->may_wait)
        say_pong(self, now_t);
}

static bool is_stalled(const feed *self)
{
    const conversation *talk = &self->conversation;
    uint64_t packets = talk->packets_sent - talk->packets_acknowledged;
    if (packets == 0)
        return false;
    const packet_in_flight *oldest = &self->in_flight[(talk->packets_acknowledged + 1) % MOST_PACKETS_IN_FLIGHT];
    return packets >= MOST_PACKETS_IN_FLIGHT || self->bytes_sent - oldest->bytes_before > MOST_BYTES_IN_FLIGHT ||
           self->now_t - oldest->sent_t > 2 * self->delay_s + STALL_S;
}

void feed_flush(feed *self, double now_t)
{
    self->now_t = now_t;
    bool has_waited_enough = now_t - self->ping_heard_t >= LONGEST_PONG_WAIT_S;
    if (self->owes_pong && (has_waited_enough || conversation_has_draft(&self->conversation)))
        say_pong(self, now_t);
    conversation_flush(&self->conversation);
    self->is_stalled = is_stalled(self);
}
