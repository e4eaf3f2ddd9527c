/* What packets are made of. docs/protocol.md gives the bytes. */
#pragma once

#include "protocol/conditions.h"
#include "protocol/entity_record.h"
#include "protocol/identity.h"
#include "protocol/notes.h"
#include "protocol/wire.h"

/* No clock reads more than this, which is 300 years. */
#define LATEST_TIME_S 1e10
#define LONGEST_DELAY_S 30.0

/* Either side gives the other up after this long without a packet. */
#define SILENCE_LIMIT_S 3.0

/* The same for the first packet after a join, which has to wait for two dials. */
#define FIRST_PACKET_LIMIT_S 10.0

enum {
    MESSAGE_MOST_BYTES = 96, /* besides a piece of a note */
    NOTE_PIECE_BYTES = 1024,
};

typedef enum message_kind {
    MESSAGE_RECORD,
    MESSAGE_PING,
    MESSAGE_PONG,
    MESSAGE_DELAY,

    /* The rest are events: numbered, acknowledged, and delivered once each and in order. */
    MESSAGE_ARRIVAL,
    MESSAGE_DEPARTURE,
    MESSAGE_CONDITIONS,
    MESSAGE_WORLD_CLOCK,
    MESSAGE_GOODBYE,
    MESSAGE_PAUSE_WISH,
    MESSAGE_NOTE,
    MESSAGE_KIND_COUNT,
    MESSAGE_FIRST_EVENT = MESSAGE_ARRIVAL,
} message_kind;

typedef struct ping_message {
    double sent_s;  /* on the station's own clock */
    double delay_s; /* one way, as the station has measured it */
    bool may_wait;  /* for a packet that the answer can share */
} ping_message;

typedef struct pong_message {
    double sent_s; /* the ping's, plus the time that the hub held it */
    double t;
} pong_message;

typedef struct delay_message {
    uint32_t id;
    double delay_s; /* one way, between that driver and the hub */
} delay_message;

typedef struct note_piece {
    note note;
    bool has_more;
} note_piece;

typedef struct message {
    message_kind kind;
    uint16_t number; /* of an event */
    union {
        entity_record record;
        ping_message ping;
        pong_message pong;
        delay_message delay;
        entity_identity arrival;
        uint32_t departed_id;
        world_conditions conditions;
        world_clock world_clock;
        bool wishes_pause;
        note_piece piece;
    };
} message;

void message_write(const message *self, wire_writer *writer);

/* False when the bytes are cut off, or a value is out of range. `near_t` is as for entity_record_decode. */
bool message_read(message *self, wire_reader *reader, double near_t);

void identity_write(const entity_identity *self, wire_writer *writer);
void identity_read(entity_identity *self, wire_reader *reader);

/* True when a delay has changed by enough to be worth passing on. */
bool delay_has_changed(double told_s, double delay_s);
