#include "base/random.h"

#include "base/geometry.h"

#include <string.h>

uint64_t random_bits(random_source *self)
{
    self->state += 0x9E3779B97F4A7C15U;
    uint64_t bits = self->state;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

double random_between(random_source *self, double low, double high)
{
    return mix(low, high, (double)(random_bits(self) >> 11) * 0x1p-53);
}

uint32_t random_below(random_source *self, uint32_t count)
{
    return (uint32_t)(((random_bits(self) >> 32) * count) >> 32);
}

bool random_chance(random_source *self, double probability)
{
    return random_between(self, 0, 1) < probability;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = random_bits(&(random_source){hash ^ word});
    }
    return random_bits(&(random_source){hash ^ size});
}
