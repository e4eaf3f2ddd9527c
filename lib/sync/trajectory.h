/* Lists of trajectory functions (Ryan and Sharkey). One state of one entity is a list, newest first, in which each
 * function holds from its start until the next one's. The lists draw on a pool of fixed size, so nothing allocates. */
#pragma once

#include <stddef.h>

/* The first member of every kind of function. */
typedef struct trajectory {
    double start_t;
    struct trajectory *older;
} trajectory;

/* The zero value is empty. */
typedef struct trajectory_list {
    trajectory *newest;
    size_t count;
} trajectory_list;

typedef struct trajectory_pool trajectory_pool;

/* Each of `list_count` lists is sure of one function, and they share `spare_count` more. */
trajectory_pool *trajectory_pool_create(size_t function_size, size_t list_count, size_t spare_count);
void trajectory_pool_free(trajectory_pool *self);

/* Adds a function, for the caller to fill in after its first member. It replaces those that start no earlier, and the
 * newest one when there is no room. */
void *trajectory_list_add(trajectory_list *self, trajectory_pool *pool, double start_t);

/* The function that holds at `t`, or the oldest when `t` is before them all. NULL when the list is empty. */
const void *trajectory_list_at(const trajectory_list *self, double t);

/* Keeps the newest function that starts at or before `earliest_t`, and all after it. */
void trajectory_list_prune(trajectory_list *self, trajectory_pool *pool, double earliest_t);

void trajectory_list_clear(trajectory_list *self, trajectory_pool *pool);
