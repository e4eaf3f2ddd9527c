#include "city/frontier.h"

void frontier_add(frontier *self, uint32_t place, float cost)
{
    ARRAY_RESERVE(self, self->count + 1);
    size_t hole = self->count++;
    for (; hole > 0 && self->items[(hole - 1) / 2].cost > cost; hole = (hole - 1) / 2)
        self->items[hole] = self->items[(hole - 1) / 2];
    self->items[hole] = (frontier_item){cost, place};
}

frontier_item frontier_take(frontier *self)
{
    frontier_item cheapest = self->items[0];
    frontier_item last = self->items[--self->count];
    size_t hole = 0;
    for (size_t child = 1; child < self->count; hole = child, child = 2 * child + 1) {
        child += child + 1 < self->count && self->items[child + 1].cost < self->items[child].cost;
        if (self->items[child].cost >= last.cost)
            break;
        self->items[hole] = self->items[child];
    }
    self->items[hole] = last;
    return cheapest;
}
