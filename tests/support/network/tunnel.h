/* Two network namespaces, joined by a link that delays and loses IP packets, so that the kernel's own TCP has to
 * recover. It needs no netem and no privilege: the packets pass through this process, between two TUN devices. */
#pragma once

#include "transport/channel.h"

#include <stdbool.h>

#define TUNNEL_HUB_HOST "10.77.0.1"

typedef enum tunnel_end {
    TUNNEL_HUB_END,
    TUNNEL_STATION_END,
    TUNNEL_END_COUNT,
} tunnel_end;

typedef struct tunnel tunnel;

/* Moves this process into a user namespace. Call once, before any thread starts. False where tunnels cannot be made. */
bool tunnel_prepare(void);

/* The quality is each way. The calling thread is left at the station's end. */
tunnel *tunnel_open(channel_quality quality);
void tunnel_close(tunnel *self);

/* The sockets, threads and processes that this thread makes from now on are at that end. */
void tunnel_enter(const tunnel *self, tunnel_end end);
