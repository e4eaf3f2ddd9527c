/* The hub that a station starts as its child in order to drive alone. It ends when its pipe from the station closes,
 * however the station ends. Private to this folder. */
#pragma once

#include "transport/address.h"
#include "transport/join_code.h"

#include <sys/types.h>

typedef struct private_hub {
    pid_t id; /* 0 when there is none */
    int lifeline;
    hub_address address;
    join_code code;
    char *city_path, *recording_path;
} private_hub;

/* Waits until the hub listens, which may take an import. `words` are more flags for `serve`, and may be NULL. */
bool private_hub_start(private_hub *self, const char *const *words, error *err);

/* Harmless on the zero value, and after a failed start. */
void private_hub_end(private_hub *self);
