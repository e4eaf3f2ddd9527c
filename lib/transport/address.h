/* Where a hub is, as a person types it. */
#pragma once

#include "base/error.h"

#include <stdint.h>

enum {
    DEFAULT_HUB_PORT = 7420,
    HOST_CAPACITY = 256,
};

#define LOOPBACK_HOST "127.0.0.1"

typedef struct hub_address {
    char host[HOST_CAPACITY]; /* a name, an IPv4 address, or an IPv6 address in brackets */
    uint16_t port;
} hub_address;

/* Reads HOST or HOST:PORT, with any spaces round it. */
bool hub_address_parse(hub_address *self, const char *text, error *err);
