/* A real hub process for a test or a benchmark. */
#pragma once

#include "support/process.h"

#include <stdint.h>

typedef struct running_hub {
    process process;
    const char *recording; /* its path */
    uint16_t port;
    const char *address; /* as --hub takes it */
    const char *code;
    const char *console, *token; /* its URL, which ends in a slash, and what support/api.h signs in with */
} running_hub;

/* Runs `causeway-hub serve` with these further words, such as COMMAND("--city", "pad"), on a free port unless they name
 * one. It listens on loopback. Returns once stations can join, with its code in the environment, where they find it.
 * End it with process_stop. */
running_hub hub_start(const char *const *words);
