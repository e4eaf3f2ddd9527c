#include "support/driving/made_ground.h"

#include "city/ground_state.h"

ground *ground_make(const ground_triangle *triangles, size_t triangle_count, const ground_wall *walls,
                    size_t wall_count)
{
    ground *self = ground_create(SURFACE_ASPHALT);
    neighbourhood *all = self->present;
    all->centre = (xy){NAN, NAN}; /* no place is far from this, so nothing is ever loaded */
    all->known = box_around((xy){0, 0}, INFINITY);
    ARRAY_PUSH(&all->tiles, (held_tile){.tile = ground_tile_create(triangles, triangle_count, walls, wall_count)});
    return self;
}
