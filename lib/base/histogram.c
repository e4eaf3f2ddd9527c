#include "base/histogram.h"

#include "base/array.h"
#include "base/geometry.h"

#define LOWEST 0.001

void histogram_add(histogram *self, double value)
{
    size_t last_bin = COUNT_OF(self->bins) - 1;
    double step = value > LOWEST ? log2(value / LOWEST) * HISTOGRAM_STEPS_PER_OCTAVE : 0;
    self->bins[(size_t)fmin(step, (double)last_bin)]++;
    self->count++;
    self->sum += value;
    self->max = fmax(self->max, value);
}

double histogram_percentile(const histogram *self, double percent)
{
    double rank = fmax(1, ceil(percent / 100 * (double)self->count));
    uint64_t below = 0;
    for (size_t bin = 0; bin < COUNT_OF(self->bins); bin++) {
        below += self->bins[bin];
        if ((double)below >= rank)
            return fmin(self->max, LOWEST * exp2(((double)bin + 0.5) / HISTOGRAM_STEPS_PER_OCTAVE));
    }
    return 0;
}
