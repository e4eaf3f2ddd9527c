/* A station's requests at the hub's desk, and the replies. docs/protocol.md gives the bytes. Each request may be
 * repeated without harm. Both begin with a mark and the protocol's version, which stay there in every version. */
#pragma once

#include "protocol/identity.h"

#include <stddef.h>

enum {
    PROTOCOL_VERSION = 1,
    MOST_STATIONS = 512,
    STATION_KEY_BYTES = 16,
    CITY_HASH_BYTES = 32,
    CITY_PIECE_BYTES = 256 * 1024,
    DESK_MOST_BYTES = 256, /* of any request or reply, besides a piece of the city */
};

#define LARGEST_CITY_BYTES (UINT64_C(4) << 30)

/* BLAKE2b-256 of the file. */
typedef struct city_digest {
    uint8_t bytes[CITY_HASH_BYTES];
} city_digest;

city_digest city_digest_of(const void *bytes, size_t size);
bool city_digests_match(const city_digest *one, const city_digest *other);

typedef enum desk_topic {
    DESK_REFUSAL, /* only in a reply */
    DESK_CITY,
    DESK_CITY_PIECE,
    DESK_JOIN,
    DESK_TOPIC_COUNT,
} desk_topic;

typedef struct join_request {
    uint8_t join_number; /* a new one starts a new conversation */
    city_digest city;
    body_model model;
    bool is_spectator;
    char name[NAME_CAPACITY];

    /* From a station that has been in a class: which run of a hub that was, and what its clock would read now. */
    uint64_t hub_run;
    double t;

    /* What it had there, and would like again. The id is 0 for a new station. */
    uint32_t id;
    unsigned seat;
} join_request;

typedef struct desk_request {
    desk_topic topic;
    uint8_t key[STATION_KEY_BYTES]; /* the station's secret, by which the hub knows it again */
    uint64_t offset;                /* DESK_CITY_PIECE */
    join_request join;              /* DESK_JOIN */
    city_digest city;               /* DESK_CITY_PIECE */
} desk_request;

typedef enum refusal {
    REFUSAL_VERSION,
    REFUSAL_MALFORMED,
    REFUSAL_FULL,
    REFUSAL_OTHER_CITY,
    REFUSAL_OTHER_CLOCK,
    REFUSAL_REMOVED,
    REFUSAL_COUNT,
} refusal;

typedef struct welcome {
    uint8_t join_number;
    unsigned slot, seat;
    entity_identity identity;
    uint64_t hub_run; /* never 0 */
    double t;
} welcome;

typedef struct city_offer {
    city_digest digest;
    uint64_t size;
} city_offer;

typedef struct city_piece {
    uint64_t offset;
    const uint8_t *bytes; /* within what was decoded */
    size_t size;
} city_piece;

typedef struct desk_reply {
    desk_topic topic;
    refusal refusal;  /* DESK_REFUSAL */
    unsigned version; /* the hub's, once decoded */
    city_offer city;  /* DESK_CITY */
    city_piece piece; /* DESK_CITY_PIECE */
    welcome welcome;  /* DESK_JOIN */
} desk_reply;

/* Each returns the size. A reply needs room for DESK_MOST_BYTES and its piece. */
size_t desk_request_encode(const desk_request *self, uint8_t bytes[DESK_MOST_BYTES]);
size_t desk_reply_encode(const desk_reply *self, uint8_t *bytes);

/* On failure, `reason` is what to answer. */
bool desk_request_decode(desk_request *self, const uint8_t *bytes, size_t size, refusal *reason);

/* A reply that is malformed, or of another version, becomes a refusal that says so. */
desk_reply desk_reply_decode(const uint8_t *bytes, size_t size);
