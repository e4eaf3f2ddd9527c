#include "streets/levels.h"

#include "streets/sector_mesh.h"
#include "view/view.h"

#include <stdlib.h>

static const double AHEAD_OF_RANGE_M = 40; /* time for a sector to load and fade in while the haze still hides it */
static const double RELUCTANCE = 1.12;     /* to let go of what is held */
static const double COARSENING = 1.5;
enum {
    MOST_COARSENINGS = 16
};

void sector_bounds(const scenery_sector *sector, xyz *low, xyz *high)
{
    xy origin = scenery_sector_origin(sector);
    *low = (xyz){origin.x + sector->low[0], origin.y + sector->low[1], sector->low[2]};
    *high = (xyz){origin.x + sector->high[0], origin.y + sector->high[1], sector->high[2]};
}

static int compare_distances(const void *a, const void *b)
{
    double difference_m = ((const level_choice *)a)->distance_m - ((const level_choice *)b)->distance_m;
    return (difference_m > 0) - (difference_m < 0);
}

static void gather_in_range(const scenery_index *index, const uint8_t *held, const level_needs *needs,
                            level_choices *chosen)
{
    chosen->count = 0;
    for (uint32_t i = 0; i < index->sectors.count; i++) {
        xyz low;
        xyz high;
        sector_bounds(&index->sectors.items[i], &low, &high);
        double distance_m = distance_to_box(needs->eye, low, high);
        if (distance_m < needs->range_m + AHEAD_OF_RANGE_M * (held[i] == LEVEL_NONE ? 1 : 2))
            ARRAY_PUSH(chosen, (level_choice){i, LEVEL_NONE, distance_m});
    }
    if (chosen->count > 0)
        qsort(chosen->items, chosen->count, sizeof *chosen->items, compare_distances);
}

static int coarsest_within(const scenery_sector *sector, int held, double allowed_m)
{
    int level = SCENERY_LEVELS - 1;
    while (level > 0 && sector->levels[level].error_m * (level > held ? RELUCTANCE : 1) >= allowed_m)
        level--;
    return level;
}

/* Returns how many of the sectors fit in the budget. */
static size_t set_levels(const scenery_index *index, const uint8_t *held, const level_needs *needs, double tolerance_px,
                         level_choices *chosen)
{
    size_t bytes = 0;
    size_t fitting = 0;
    for (level_choice *choice = chosen->items; choice < chosen->items + chosen->count; choice++) {
        const scenery_sector *sector = &index->sectors.items[choice->sector];
        choice->level =
            coarsest_within(sector, held[choice->sector], tolerance_px * choice->distance_m / needs->focal_px);
        bytes +=
            sector_mesh_bytes(sector->levels[choice->level].vertex_count, sector->levels[choice->level].triangle_count);
        fitting += bytes <= needs->budget_bytes;
    }
    return fitting;
}

void levels_choose(const scenery_index *index, const uint8_t *held, const level_needs *needs, level_choices *chosen)
{
    gather_in_range(index, held, needs, chosen);
    size_t fitting = 0;
    for (int i = 0; i <= MOST_COARSENINGS && fitting < chosen->count; i++)
        fitting = set_levels(index, held, needs, needs->tolerance_px * pow(COARSENING, i), chosen);
    chosen->count = fitting;
}
