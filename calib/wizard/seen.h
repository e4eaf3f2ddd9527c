/* The devices that the wizard can see. Each keeps its place for the whole run, also across a replug. */
#pragma once

#include "rig/wiring.h"

typedef struct seen_device {
    device_identity identity;
    bool has_force;
    double rotation_deg;  /* what its driver says, or 0 */
    double safe_strength; /* the most that may be set without the user's say */
} seen_device;

typedef struct seen_devices {
    seen_device items[WIRING_MOST_DEVICES];
    const device_state *states[WIRING_MOST_DEVICES]; /* NULL while it is unplugged */
    size_t count;
} seen_devices;
