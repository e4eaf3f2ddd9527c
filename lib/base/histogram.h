/* Percentiles of positive measurements, from 0.001 to 4 million, to within 1%, in fixed memory. Zero is empty. */
#pragma once

#include <stdint.h>

enum {
    HISTOGRAM_OCTAVES = 32,
    HISTOGRAM_STEPS_PER_OCTAVE = 64
};

typedef struct histogram {
    uint64_t count;
    double sum, max;
    uint32_t bins[HISTOGRAM_OCTAVES * HISTOGRAM_STEPS_PER_OCTAVE];
} histogram;

void histogram_add(histogram *self, double value);
double histogram_percentile(const histogram *self, double percent); /* 0 when empty */
