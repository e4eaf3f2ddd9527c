/* A thousand seeded sessions with faults; support/class/ordeal.h says what each must survive.
 * `./run bench ordeals [FIRST_SEED [COUNT]]` runs others. */

#include "base/clock.h"
#include "support/bench.h"
#include "support/class/ordeal.h"
#include "support/places.h"

#include <math.h>
#include <stdlib.h>

enum {
    SESSIONS = 1000,
    SHORT_SESSIONS = 25,
};

int main(int argc, char **argv)
{
    bool is_short = bench_is_short(argc, argv);
    uint64_t first = argc > 1 && !is_short ? strtoull(argv[1], NULL, 10) : 1;
    uint64_t count = argc > 2 ? strtoull(argv[2], NULL, 10) : SESSIONS;
    count = is_short ? SHORT_SESSIONS : count;
    ordeal_tally tally = {0};
    double began_s = clock_now_s();
    for (uint64_t seed = first; seed < first + count; seed++)
        ordeal_run(seed, &tally);

    bench_table(text_of("%ju sessions, each ending in agreement", (uintmax_t)count), "");
    bench_row("Partitions and cuts", (double)tally.partitions, NAN, "");
    bench_row("Sleeps of a station", (double)tally.sleeps, NAN, "");
    bench_row("Restarts of the hub", (double)tally.restarts, NAN, "");
    bench_row("Samples acknowledged, and found in a recording", (double)tally.acknowledged_samples, NAN, "all");
    bench_row("Wall time, s", clock_now_s() - began_s, NAN, "");
    return EXIT_SUCCESS;
}
