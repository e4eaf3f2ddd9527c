/* Squares of the ground as multicast groups: each lists the entities in it and the observers that have it in range.
 * Private to this folder. */
#pragma once

#include "base/array.h"
#include "world/entity.h"

#define INTEREST_SECTOR_M 128.0

enum {
    RANGE_SECTORS = 4,
    MOST_SECTORS_IN_RANGE = (2 * RANGE_SECTORS + 1) * (2 * RANGE_SECTORS + 1),
};

typedef struct observer observer;

typedef struct sector_group {
    ARRAY(entity *) entities;
    ARRAY(observer *) observers;
} sector_group;

/* The grid wraps round every 16 km, so that memory is fixed wherever a car goes. A group may thus hold things that are
 * far apart, which sector_is_in_range tells from the rest. */
typedef struct sector_grid sector_grid;

sector_grid *sector_grid_create(void);
void sector_grid_free(sector_grid *self);

sector_place sector_of(xy position);
xy sector_centre(sector_place place);

/* The range is a disc of sectors. */
static inline bool sector_is_in_range(sector_place centre, sector_place place)
{
    int columns = abs(place.column - centre.column);
    int rows = abs(place.row - centre.row);
    return columns <= RANGE_SECTORS && rows <= RANGE_SECTORS &&
           columns * columns + rows * rows <= RANGE_SECTORS * (RANGE_SECTORS + 1);
}

sector_group *sector_grid_group(sector_grid *self, sector_place place);

/* Returns how many. */
size_t sector_grid_groups_in_range(sector_grid *self, sector_place centre, sector_group *groups[MOST_SECTORS_IN_RANGE]);

/* By the entity's `sector`. */
void sector_grid_add_entity(sector_grid *self, entity *added);
void sector_grid_remove_entity(sector_grid *self, const entity *removed);

void sector_grid_subscribe(sector_grid *self, sector_place centre, observer *subscriber);
void sector_grid_unsubscribe(sector_grid *self, sector_place centre, const observer *subscriber);

/* Takes a pointer out of an ARRAY that holds it, and puts the last in its place. */
#define ARRAY_REMOVE_POINTER(array, pointer)                                                                           \
    do {                                                                                                               \
        size_t found = 0;                                                                                              \
        while ((array)->items[found] != (pointer))                                                                     \
            found++;                                                                                                   \
        (array)->items[found] = (array)->items[--(array)->count];                                                      \
    } while (0)
