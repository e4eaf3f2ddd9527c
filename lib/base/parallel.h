/* Independent jobs, shared among the cores that this process may use. */
#pragma once

#include <stddef.h>

size_t parallel_worker_count(void);

/* Calls `job` once for each index below `count`, in no set order, and returns when all are done. `worker` is below
 * parallel_worker_count(), and no two jobs with the same one run at once, so it can index scratch space. */
void parallel_for(size_t count, void (*job)(void *context, size_t index, size_t worker), void *context);

/* Calls both with `context`, side by side where there are two cores, and returns when both are done. */
void parallel_both(void (*first)(void *context), void (*second)(void *context), void *context);
