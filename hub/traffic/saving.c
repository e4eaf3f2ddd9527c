#include "traffic/state.h"

#include <glib.h>

#define ARRAY_OWN(array)                                                                                               \
    ((array)->items = g_memdup2((array)->items, (array)->count * sizeof *(array)->items),                              \
     (array)->capacity = (array)->count)

/* Gives a plain copy arrays of its own. The network is not copied: it only learns more of the same roads. */
static void own_arrays(traffic *copy)
{
    copy->lanes = g_memdup2(copy->lanes, copy->roads.town->lane_count * sizeof *copy->lanes);
    ARRAY_OWN(&copy->vehicles);
    ARRAY_OWN(&copy->walkers);
    ARRAY_OWN(&copy->obstacles);
    ARRAY_OWN(&copy->standing);
    ARRAY_OWN(&copy->watchers);
}

void traffic_free_arrays(traffic *self)
{
    g_free(self->lanes);
    ARRAY_FREE(&self->vehicles);
    ARRAY_FREE(&self->walkers);
    ARRAY_FREE(&self->obstacles);
    ARRAY_FREE(&self->standing);
    ARRAY_FREE(&self->watchers);
}

void *traffic_save(const traffic *self)
{
    traffic *copy = g_memdup2(self, sizeof *self);
    own_arrays(copy);
    return copy;
}

void traffic_restore(traffic *self, const void *saved)
{
    traffic restored = *(const traffic *)saved;
    restored.roads = self->roads;
    own_arrays(&restored);
    traffic_free_arrays(self);
    *self = restored;
}

void traffic_discard(void *saved)
{
    traffic_free_arrays(saved);
    g_free(saved);
}
