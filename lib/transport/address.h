/* Where a hub is, as a person types it. */
#pragma once

#include "base/error.h"

#include <netdb.h>
#include <stdint.h>

enum {
    DEFAULT_HUB_PORT = 7420,
    HOST_CAPACITY = 256,
};

#define LOOPBACK_HOST "127.0.0.1"
#define ANY_HOST "0.0.0.0"

typedef struct hub_address {
    char host[HOST_CAPACITY]; /* a name, an IPv4 address, or an IPv6 address in brackets */
    uint16_t port;
} hub_address;

/* Reads HOST or HOST:PORT, with any spaces round it. */
bool hub_address_parse(hub_address *self, const char *text, error *err);

/* The host as it is dialled: `localhost` needs no resolver. */
const char *hub_address_dialled_host(const hub_address *self);
bool hub_address_is_numeric(const hub_address *self); /* once dialled */

/* A name gives its IPv4 addresses. For the caller to freeaddrinfo, or NULL. It may wait for a name server. */
struct addrinfo *hub_address_resolve(const hub_address *self);

/* Puts `host_name`, or its form for multicast DNS, in the place of a number that it leads to. A hub that is then given
 * another number is still found. A name that nobody knows can take seconds to look up, hence the patience. */
void hub_address_prefer_name(hub_address *self, const char *host_name, double patience_s);

/* These put a failure to reach a hub into words, and return false. */
bool hub_address_explain_silence(const hub_address *self, error *err);
bool hub_address_explain_stranger(const hub_address *self, error *err);

/* Reads what --listen takes: an IPv4 address, or `localhost`. NULL for anything else. */
const char *listen_host_parse(const char *text);

/* The addresses at which other machines reach one that listens on `listen_host`, for the caller to g_strfreev. */
char **listen_host_addresses(const char *listen_host);
