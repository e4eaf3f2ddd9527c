/* The hub's side of its conversation with one station: it answers pings, and notices when the station has stopped
 * taking packets. TCP would queue megabytes for such a station, so the hub must stop saying things before that.
 * Private to this folder. */
#pragma once

#include "protocol/conversation.h"

enum {
    MOST_PACKETS_IN_FLIGHT = 1024
};

typedef struct packet_in_flight {
    double sent_t;
    uint64_t bytes_before;
} packet_in_flight;

typedef struct feed {
    bool is_stalled; /* as of the last flush */
    bool owes_pong;
    double ping_sent_s, ping_heard_t;
    double delay_s; /* one way, as the station last reported it */
    double now_t;
    uint64_t bytes_sent;
    packet_outlet outlet;
    conversation conversation;
    packet_in_flight in_flight[MOST_PACKETS_IN_FLIGHT]; /* a ring, by the packet's number */
} feed;

feed *feed_create(uint8_t join_number, packet_outlet outlet, double now_t);
void feed_free(feed *self);

void feed_take_ping(feed *self, const ping_message *ping, double now_t);

/* Sends what has been said, if anything, and a pong that can wait no longer. */
void feed_flush(feed *self, double now_t);
