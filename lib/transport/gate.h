/* The hub's end of the network: one port, with the paths in doors.h, open only to those who have the join code. For one
 * thread. A gate lasts until the program ends (see inbox.h). */
#pragma once

#include "transport/credentials.h"
#include "transport/doors.h"

typedef struct gate gate;

typedef enum gate_event_kind {
    GATE_REQUEST,
    GATE_PACKET,
    GATE_HANG_UP, /* one of the slot's main connections has closed */
} gate_event_kind;

typedef struct gate_event {
    gate_event_kind kind;
    unsigned slot;        /* known from the connection, so no station can speak for another */
    const uint8_t *bytes; /* valid until the next gate_wait */
    size_t size;
} gate_event;

/* Listens on the address that the certificate names. Port 0 picks a free one. NULL on failure. */
gate *gate_open(const credentials *hub, uint16_t port, unsigned slot_count, error *err);
uint16_t gate_port(const gate *self);

/* False when nothing came, at `until_s` on the monotonic clock or before. */
bool gate_wait(gate *self, double until_s, gate_event *event);

/* Answers the request that gate_wait has just given. */
void gate_reply(gate *self, const void *bytes, size_t size);

/* Lets the holder of `key` use the slot, in place of any other. */
bool gate_admit(gate *self, unsigned slot, const door_key *key, error *err);
void gate_evict(gate *self, unsigned slot);

/* Never waits. A station that is not reading loses packets. */
void gate_send(gate *self, unsigned slot, const void *bytes, size_t size);
