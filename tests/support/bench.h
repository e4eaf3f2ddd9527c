/* What every benchmark shares: the short form, and a table that sets each figure beside its peer's. */
#pragma once

#include <stdbool.h>

/* True for `--short`: the quick form, which shows only that the benchmark still runs. */
bool bench_is_short(int argc, char **argv);

/* Begins a table, in Markdown. `peer` heads the column that ours is compared with. */
void bench_table(const char *title, const char *peer);

/* One row, with ours / peer. NAN for a figure that was not measured. `target` is in words, or "". */
void bench_row(const char *measure, double ours, double peer, const char *target);
