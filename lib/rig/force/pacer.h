/* Decides when a force is sent: on change, never faster than the device takes it, and often enough to renew the short
 * effect that carries it. Pure logic on a plain value, whose zero is the starting state. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define FORCE_EFFECT_S 0.1 /* how long a force outlives its sender */
#define FORCE_RENEWAL_S 0.025
#define FORCE_USUAL_RATE_HZ 250.0

typedef struct force_order {
    int16_t level;
    double ordered_s;
    double input_s; /* the stamp of the oldest input that no earlier order answered; 0 when there is none */
} force_order;

typedef struct pacer {
    force_order last;
    double due_s;
    double newest_input_s, waiting_input_s;
} pacer;

/* True when `order` must be sent now. `force` is from -1 to 1, and `input_s` the stamp of the newest input in it. */
bool pacer_step(pacer *self, double force, double input_s, double rate_hz, double now_s, force_order *order);
