#include "support/bench.h"

#include "support/places.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool bench_is_short(int argc, char **argv)
{
    return argc > 1 && strcmp(argv[1], "--short") == 0;
}

void bench_table(const char *title, const char *peer)
{
    printf("\n%s\n\n| %-48s | %10s | %16s | %7s | Target\n", title, "Measure", "Causeway", peer, "Ratio");
    printf("|--------------------------------------------------|-----------:|-----------------:|--------:|-------\n");
}

static const char *figure(double value)
{
    if (!isfinite(value))
        return "-";
    return fabs(value) >= 1000 ? text_of("%.0f", value) : text_of("%.3g", value);
}

void bench_row(const char *measure, double ours, double peer, const char *target)
{
    printf("| %-48s | %10s | %16s | %7s | %s\n", measure, figure(ours), figure(peer), figure(ours / peer), target);
    fflush(stdout);
}
