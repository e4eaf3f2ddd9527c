#include "sync/trajectory.h"

#include <glib.h>

/* So that one flooding entity can neither use up the pool nor make look-ups slow. */
enum {
    LONGEST_LIST = 128
};

struct trajectory_pool {
    char *storage;
    size_t function_size;
    size_t touched_count; /* storage beyond this has never been handed out */
    size_t spare_count;   /* left */
    trajectory *returned;
};

trajectory_pool *trajectory_pool_create(size_t function_size, size_t list_count, size_t spare_count)
{
    trajectory_pool *self = g_new0(trajectory_pool, 1);
    self->storage = g_malloc_n(list_count + spare_count, function_size);
    self->function_size = function_size;
    self->spare_count = spare_count;
    return self;
}

void trajectory_pool_free(trajectory_pool *self)
{
    g_free(self->storage);
    g_free(self);
}

static trajectory *take_unused(trajectory_pool *pool)
{
    trajectory *function = pool->returned;
    if (function == NULL)
        return (trajectory *)(pool->storage + pool->function_size * pool->touched_count++);
    pool->returned = function->older;
    return function;
}

/* Takes the function at `link` out of the list. */
static void drop(trajectory_list *self, trajectory_pool *pool, trajectory **link)
{
    trajectory *function = *link;
    *link = function->older;
    function->older = pool->returned;
    pool->returned = function;
    if (--self->count > 0)
        pool->spare_count++;
}

void *trajectory_list_add(trajectory_list *self, trajectory_pool *pool, double start_t)
{
    while (self->newest != NULL &&
           (self->newest->start_t >= start_t || pool->spare_count == 0 || self->count == LONGEST_LIST))
        drop(self, pool, &self->newest);
    if (self->count++ > 0)
        pool->spare_count--;
    trajectory *function = take_unused(pool);
    *function = (trajectory){start_t, self->newest};
    self->newest = function;
    return function;
}

static trajectory *function_at(const trajectory_list *self, double t)
{
    trajectory *function = self->newest;
    while (function != NULL && function->start_t > t && function->older != NULL)
        function = function->older;
    return function;
}

const void *trajectory_list_at(const trajectory_list *self, double t)
{
    return function_at(self, t);
}

void trajectory_list_prune(trajectory_list *self, trajectory_pool *pool, double earliest_t)
{
    if (self->count < 2)
        return;
    trajectory *kept = function_at(self, earliest_t);
    while (kept->older != NULL)
        drop(self, pool, &kept->older);
}

void trajectory_list_clear(trajectory_list *self, trajectory_pool *pool)
{
    while (self->newest != NULL)
        drop(self, pool, &self->newest);
}
