#include "world/sectors.h"

#include <glib.h>

enum {
    GRID_SIDE = 128, /* a power of two, so that negative places wrap without a seam */
    GRID_GROUPS = GRID_SIDE * GRID_SIDE,
};

#define FURTHEST_SECTOR 1e8

struct sector_grid {
    sector_group groups[GRID_GROUPS];
};

sector_grid *sector_grid_create(void)
{
    return g_new0(sector_grid, 1);
}

void sector_grid_free(sector_grid *self)
{
    for (sector_group *group = self->groups; group < self->groups + GRID_GROUPS; group++) {
        /* Nearly all were never used, and writing to them would bring their pages into memory. */
        if (group->entities.items == NULL && group->observers.items == NULL)
            continue;
        ARRAY_FREE(&group->entities);
        ARRAY_FREE(&group->observers);
    }
    g_free(self);
}

static int sector_along(double position_m)
{
    return (int)floor(clamp(position_m / INTEREST_SECTOR_M, -FURTHEST_SECTOR, FURTHEST_SECTOR));
}

sector_place sector_of(xy position)
{
    return (sector_place){sector_along(position.x), sector_along(position.y)};
}

xy sector_centre(sector_place place)
{
    return xy_scale((xy){place.column + 0.5, place.row + 0.5}, INTEREST_SECTOR_M);
}

sector_group *sector_grid_group(sector_grid *self, sector_place place)
{
    return &self->groups[(unsigned)place.row % GRID_SIDE * GRID_SIDE + (unsigned)place.column % GRID_SIDE];
}

size_t sector_grid_groups_in_range(sector_grid *self, sector_place centre, sector_group *groups[MOST_SECTORS_IN_RANGE])
{
    size_t count = 0;
    for (int row = centre.row - RANGE_SECTORS; row <= centre.row + RANGE_SECTORS; row++)
        for (int column = centre.column - RANGE_SECTORS; column <= centre.column + RANGE_SECTORS; column++)
            if (sector_is_in_range(centre, (sector_place){column, row}))
                groups[count++] = sector_grid_group(self, (sector_place){column, row});
    return count;
}

void sector_grid_add_entity(sector_grid *self, entity *added)
{
    sector_group *group = sector_grid_group(self, added->sector);
    ARRAY_PUSH(&group->entities, added);
}

void sector_grid_remove_entity(sector_grid *self, const entity *removed)
{
    sector_group *group = sector_grid_group(self, removed->sector);
    ARRAY_REMOVE_POINTER(&group->entities, removed);
}

void sector_grid_subscribe(sector_grid *self, sector_place centre, observer *subscriber)
{
    sector_group *groups[MOST_SECTORS_IN_RANGE];
    size_t count = sector_grid_groups_in_range(self, centre, groups);
    for (size_t index = 0; index < count; index++)
        ARRAY_PUSH(&groups[index]->observers, subscriber);
}

void sector_grid_unsubscribe(sector_grid *self, sector_place centre, const observer *subscriber)
{
    sector_group *groups[MOST_SECTORS_IN_RANGE];
    size_t count = sector_grid_groups_in_range(self, centre, groups);
    for (size_t index = 0; index < count; index++)
        ARRAY_REMOVE_POINTER(&groups[index]->observers, subscriber);
}
