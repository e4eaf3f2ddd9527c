/* A token bucket: something may be done at a steady rate, or in a burst after a rest. No I/O. */
#pragma once

#include <math.h>

typedef struct allowance_terms {
    double per_s, burst;
    double most_debt; /* how far below nothing it can be overdrawn */
} allowance_terms;

/* The zero value is full. */
typedef struct allowance {
    double spent, at_s;
} allowance;

/* Returns what is left, which is negative when it is overdrawn. A negative cost is a refund. */
static inline double allowance_spend(allowance *self, allowance_terms terms, double cost, double now_s)
{
    double rested = fmax(self->spent - (now_s - self->at_s) * terms.per_s, 0);
    *self = (allowance){fmin(fmax(rested + cost, 0), terms.burst + terms.most_debt), now_s};
    return terms.burst - self->spent;
}
