/* One side of the packets between a hub and a station. It packs messages, numbers packets and events, and notices
 * losses, for NNG drops a message without a word when a queue is full.
 *
 * Every packet tells the last packet and the last event that its sender has had, and how many gaps it has seen. A new
 * gap makes the other side say its unacknowledged events again. Records are not repeated: whoever said them is told
 * which packets are in doubt, and says the present instead. */
#pragma once

#include "base/array.h"
#include "protocol/message.h"

enum {
    PACKET_HEADER_BYTES = 8,
    PACKET_MOST_BYTES = 4096,
    MOST_UNACKNOWLEDGED_EVENTS = 16384,
};

typedef struct packet_outlet {
    void *context;
    void (*send)(void *context, const uint8_t *bytes, size_t size);
} packet_outlet;

/* Counts start at 1. Only their low bits travel. */
typedef struct conversation {
    packet_outlet outlet;
    uint8_t join_number; /* tells this conversation from an earlier one, whose packets may still be on their way */

    uint64_t packets_sent, packets_acknowledged;
    uint64_t events_acknowledged;
    ARRAY(message) unacknowledged_events;
    uint8_t gaps_repaired;

    uint16_t last_packet_heard, last_event_heard;
    uint8_t gaps_heard;
    ARRAY(uint8_t) note_so_far;

    size_t draft_size; /* after the header */
    uint8_t draft[PACKET_MOST_BYTES];
} conversation;

/* `self` is zeroed, or an earlier conversation. */
void conversation_start(conversation *self, uint8_t join_number, packet_outlet outlet);
void conversation_end(conversation *self);

/* Adds a message to the draft, which is sent first if it is full. The message is then in packet `packets_sent` + 1. */
void conversation_say(conversation *self, const message *item);
void conversation_flush(conversation *self);

/* In as many pieces as it takes. The other side's conversation_next gives it whole, as one MESSAGE_NOTE. */
void conversation_say_note(conversation *self, note whole);

/* How many events have been said. */
static inline uint64_t conversation_event_count(const conversation *self)
{
    return self->events_acknowledged + self->unacknowledged_events.count;
}

static inline bool conversation_has_draft(const conversation *self)
{
    return self->draft_size > 0;
}

/* The other side has stopped acknowledging events, and must be given up. */
static inline bool conversation_is_swamped(const conversation *self)
{
    return self->unacknowledged_events.count > MOST_UNACKNOWLEDGED_EVENTS;
}

typedef struct heard_packet {
    wire_reader rest;
    uint64_t first_in_doubt; /* this packet of ours, or a later one, was lost; 0 with no such news */
} heard_packet;

bool packet_is_of_join(const uint8_t *bytes, size_t size, uint8_t join_number);

/* Reads a packet's header. False when the packet is cut off, stale or impossible. */
bool conversation_hear(conversation *self, const uint8_t *bytes, size_t size, heard_packet *packet);

/* The packet's next message, leaving out events that are repeated or early. False at the end, or at a fault. */
bool conversation_next(conversation *self, heard_packet *packet, double near_t, message *item);
