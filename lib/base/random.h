/* Seeded random numbers (SplitMix64) and a hash, the same on every machine. Neither is fit for secrets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A plain value, so that it can be saved with a world. `(random_source){seed}` starts one. */
typedef struct random_source {
    uint64_t state;
} random_source;

uint64_t random_bits(random_source *self);
double random_between(random_source *self, double low, double high); /* [low, high) */
uint32_t random_below(random_source *self, uint32_t count);
bool random_chance(random_source *self, double probability);

/* Folds bytes into a running hash. Start from 0. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
