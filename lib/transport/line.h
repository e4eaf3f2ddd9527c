/* A station's end of the network: its connections to one HOST:PORT (see doors.h), each of which redials by itself.
 * For one thread, apart from hub_line_wake. A line's sockets last until the program ends (see inbox.h). */
#pragma once

#include "transport/credentials.h"
#include "transport/doors.h"

typedef struct hub_line hub_line;

typedef enum line_event_kind {
    LINE_REPLY,
    LINE_PACKET,
    LINE_CHANGE, /* a connection has opened or closed */
} line_event_kind;

typedef struct line_event {
    line_event_kind kind;
    const uint8_t *bytes; /* valid until the next hub_line_wait */
    size_t size;
} line_event;

/* Starts to dial the desk, and does not wait for an answer. NULL on failure. */
hub_line *hub_line_open(const hub_address *address, const credentials *station, error *err);

/* Hangs up and stops dialling, for good. */
void hub_line_retire(hub_line *self);

/* The random secret of this line, to hand in at the desk. */
const door_key *hub_line_key(const hub_line *self);

/* Dials the paths for packets, once the desk has given a slot. */
void hub_line_enter(hub_line *self, unsigned slot);

/* Adds the spare strands, for good. Packets then come twice. Only after hub_line_enter. */
void hub_line_double(hub_line *self);

/* Closes every connection and dials again, for one that has gone silent may never close by itself. */
void hub_line_redial(hub_line *self);

bool hub_line_reaches_desk(const hub_line *self);
bool hub_line_carries_packets(const hub_line *self);

/* In packets, on every strand. */
typedef struct line_traffic {
    uint64_t bytes_sent, bytes_received;
} line_traffic;

line_traffic hub_line_traffic(const hub_line *self);

/* Each is dropped while its connection is closed. */
void hub_line_request(hub_line *self, const void *bytes, size_t size);
void hub_line_send(hub_line *self, const void *bytes, size_t size);

/* False when nothing came, at `until_s` on the monotonic clock or when woken. */
bool hub_line_wait(hub_line *self, double until_s, line_event *event);

/* From any thread. Neither locks nor allocates. */
void hub_line_wake(hub_line *self);
