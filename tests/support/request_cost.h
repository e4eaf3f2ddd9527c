/* What a request costs a real hub in processor time: in all, and on the relay's thread. */
#pragma once

#include "support/hubs.h"

typedef struct hub_cost {
    double wall_s, hub_s, relay_s; /* `relay_s` is NAN where the kernel does not tell */
} hub_cost;

typedef struct costed_hub {
    running_hub hub;
    hub_cost idle;
} costed_hub;

/* Watches for that long what the hub uses with no requests, which is then taken off each. */
costed_hub costed_hub_watch(running_hub hub, double duration_s);

/* The mean of so many, as for api_call. `path` is what follows "api/". */
hub_cost request_cost(const costed_hub *on, const char *path, const char *body, int repeats);

/* The same for each update of the stream, which is read at its fastest for that long, and the bytes of one. */
hub_cost stream_cost(const costed_hub *on, double duration_s, double *bytes);
