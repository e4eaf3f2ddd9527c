/* Watches the connections to the hub's port that have not yet proved that they have the code.
 *
 * NNG caps neither their number, their time nor their bytes, and says nothing of one until it has become a pipe. So a
 * thread looks them up among the process's descriptors, shuts down those that overstay, and has the kernel drop new
 * connections from an address that has made too many. Connections that are in are left alone until they end. */
#pragma once

#include "base/error.h"

#include <nng/nng.h>
#include <stdint.h>

#define STRANGER_PATIENCE_S 10.0

enum {
    STRANGER_MOST_BYTES = 16 * 1024,
    ATTEMPTS_PER_S = 4, /* from one address, not counting those that succeed */
    ATTEMPTS_IN_A_BURST = 100,
};

typedef struct porter porter;

/* A porter lasts until the program ends. It takes vouches from its creation, and watches once it has a port. */
porter *porter_create(void);
bool porter_watch(porter *self, uint16_t port, error *err);

/* From any thread. */
void porter_vouch(porter *self, nng_pipe pipe);
void porter_turn_out(porter *self, nng_pipe pipe); /* closes it, and bars its address for a while */
