/* A TCP proxy that delays what passes through it, to put real processes on a slow link. It runs on threads of its own
 * and forwards only to a port on loopback. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct proxy_options {
    uint16_t target_port;
    double delay_s, jitter_s; /* each way; see channel_quality */
    const char *listen_host;  /* default: 127.0.0.1 */

    /* The first connections are each cut once the target has sent this many bytes on it. Kept by the caller. */
    const size_t *cuts;
    size_t cut_count;
} proxy_options;

typedef struct proxy proxy;

proxy *proxy_start(const proxy_options *options);
void proxy_stop(proxy *self);

/* HOST:PORT, as --hub takes it. It lasts until the program ends. */
const char *proxy_address(const proxy *self);

/* While it holds, nothing from the target is read or passed on, as for a client that has stopped reading. */
void proxy_hold_replies(proxy *self, bool is_holding);

/* Closes the connections that are open. New ones are still taken. */
void proxy_cut(proxy *self);

/* From the target, so far. */
uint64_t proxy_reply_bytes(const proxy *self);
