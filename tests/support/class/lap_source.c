#include "support/class/lap_source.h"

#include <glib.h>

typedef struct lapping_car {
    lap path;
    uint32_t id;
} lapping_car;

typedef struct lap_source {
    size_t count;
    lapping_car cars[];
} lap_source;

static void step_cars(void *context, world *host, const source_step *step)
{
    lap_source *self = context;
    for (lapping_car *car = self->cars; car < self->cars + self->count; car++) {
        if (car->id == 0)
            car->id = world_add_entity(host, BODY_SALOON, 0);
        motion_state truth = lap_state_at(&car->path, step->world_t);
        truth.t = step->t;
        world_move_entity(host, car->id, &truth);
    }
}

entity_source lap_source_create(const lap *laps, size_t count)
{
    lap_source *self = g_malloc0(sizeof *self + count * sizeof(lapping_car));
    self->count = count;
    for (size_t index = 0; index < count; index++)
        self->cars[index].path = laps[index];
    return (entity_source){.context = self, .step = step_cars, .free = g_free};
}
