/* How near its set time to arrival each hazard shows on its driver's screen, over speeds, times and links. The
 * baseline is a trigger at a fixed distance, set for 45 km/h. */

#include "base/array.h"
#include "support/bench.h"
#include "support/class/hazard_trial.h"
#include "support/places.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define FIXED_TRIGGER_KMH 45.0

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv), is_verbose = getenv("CAUSEWAY_VERBOSE") != NULL;
    const double delays_s[] = {0, 0.2}, arrivals_s[] = {3, 2, 4};
    bench_table("Worst error of the time to arrival as shown, in s, from 20 to 70 km/h", "Fixed distance");
    for (size_t row = 0; row < HAZARD_TRIAL_KINDS * COUNT_OF(delays_s); row++) {
        const char *kind = HAZARD_TRIAL_NAMES[row / COUNT_OF(delays_s)];
        double delay_s = delays_s[row % COUNT_OF(delays_s)], worst_s = 0, fixed_s = 0;
        for (size_t set = 0; set < (is_short ? 1 : COUNT_OF(arrivals_s)); set++)
            for (int speed_kmh = 20; speed_kmh <= 70; speed_kmh += is_short ? 50 : 10) {
                hazard_trial trial = hazard_trial_run(kind, "kerb", arrivals_s[set], speed_kmh, delay_s);
                double error_s =
                    fabs((strcmp(kind, "tyre_burst") == 0 ? trial.reported_s : trial.seen_s) - arrivals_s[set]);
                worst_s = isnan(error_s) ? INFINITY : fmax(worst_s, error_s);
                fixed_s = fmax(fixed_s, fabs(arrivals_s[set] * (FIXED_TRIGGER_KMH / speed_kmh - 1)));
                if (is_verbose)
                    printf("  %d km/h, set %.0f s: seen %.3f, reported %.3f\n", speed_kmh, arrivals_s[set],
                           trial.seen_s, trial.reported_s);
            }
        bench_row(text_of("%s, %.0f ms each way", kind, delay_s * 1000), worst_s, fixed_s, "under 0.1");
    }
    return 0;
}
