#include "base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    MAX_WORKERS = 16
};

typedef struct work {
    void (*job)(void *context, size_t index, size_t worker);
    void *context;
    size_t count;
    atomic_size_t next_index, next_worker;
    cpu_set_t cores; /* that the caller may use */
} work;

size_t parallel_worker_count(void)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    sched_getaffinity(0, sizeof cores, &cores);
    int count = CPU_COUNT(&cores);
    return (size_t)CLAMP(count, 1, MAX_WORKERS);
}

static void *take_jobs(void *shared)
{
    work *self = shared;
    size_t worker = self->next_worker++;
    for (size_t index = self->next_index++; index < self->count; index = self->next_index++)
        self->job(self->context, index, worker);
    return NULL;
}

static void *help(void *shared)
{
    work *self = shared;
    sched_setaffinity(0, sizeof self->cores, &self->cores);
    return take_jobs(self);
}

/* A kernel that packs threads onto few cores may leave a new one beside its parent for longer than the work takes. So
 * it starts on some other core, and is then free to move. */
static bool start_helper(pthread_t *thread, work *shared)
{
    cpu_set_t others = shared->cores;
    CPU_CLR((size_t)sched_getcpu(), &others);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setaffinity_np(&attributes, sizeof others, &others);
    bool is_started = pthread_create(thread, &attributes, help, shared) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
}

void parallel_for(size_t count, void (*job)(void *context, size_t index, size_t worker), void *context)
{
    work shared = {.job = job, .context = context, .count = count};
    sched_getaffinity(0, sizeof shared.cores, &shared.cores);
    size_t workers = parallel_worker_count();
    pthread_t threads[MAX_WORKERS];
    size_t started = 0;
    while (started + 1 < MIN(workers, count) && start_helper(&threads[started], &shared))
        started++;
    take_jobs(&shared);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

typedef struct job_pair {
    void (*jobs[2])(void *context);
    void *context;
} job_pair;

static void run_one_of_pair(void *context, size_t index, __attribute__((unused)) size_t worker)
{
    const job_pair *pair = context;
    pair->jobs[index](pair->context);
}

void parallel_both(void (*first)(void *context), void (*second)(void *context), void *context)
{
    parallel_for(2, run_one_of_pair, &(job_pair){{first, second}, context});
}
