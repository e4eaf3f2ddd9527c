/* Clients that misbehave towards a hub which the test itself has started on loopback. */
#pragma once

#include "support/hubs.h"

typedef enum nuisance_kind {
    NUISANCE_WRONG_CODE,     /* a handshake with a key that the code does not give */
    NUISANCE_PLAIN_HEADER,   /* an HTTP header with no end, and no TLS */
    NUISANCE_ENDLESS_HEADER, /* this and the rest have the code */
    NUISANCE_FORGED_ID,      /* joins, and says that every other car is at FORGED_X */
    NUISANCE_OVERSIZED,
    NUISANCE_FLOOD,
    NUISANCE_KIND_COUNT,
} nuisance_kind;

#define FORGED_X 5000.0

typedef struct nuisance nuisance;

nuisance *nuisance_create(const running_hub *hub, nuisance_kind kind);
void nuisance_free(nuisance *self);

/* Connects once and misbehaves. True when the hub has ended the connection within the limit of its opening. */
bool nuisance_visit(nuisance *self, double limit_s);

/* Opens connections that never say anything. Those that did not open are -1. */
void nuisance_open_idle(uint16_t port, int *descriptors, size_t count);

/* Whether the other end closes this connection within the limit. Whatever it sends first is thrown away. */
bool closes_within(int descriptor, double limit_s);
