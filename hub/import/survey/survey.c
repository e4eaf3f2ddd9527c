#include "survey/survey.h"

#include "base/parallel.h"
#include "survey/overlap.h"

#define MAP_REACH_M 1000.0 /* beyond the roads' box; nothing further out is built */
#define TERRACE_STEP_M 0.4
#define LARGEST_COVER_M2 25e6            /* a larger area is shown only in sectors that something else calls for */
#define LARGEST_SEA_BOX_M2 400e6         /* likewise */
#define HILL_REACH_M (2 * SECTOR_SIZE_M) /* of terrain, round all else */

typedef struct square_range {
    int32_t west, south, east, north;
} square_range;

static square_range squares_of(plan_box box)
{
    return (square_range){scenery_square_of(box.low.x), scenery_square_of(box.low.y), scenery_square_of(box.high.x),
                          scenery_square_of(box.high.y)};
}

static double box_area_m2(plan_box box)
{
    return (box.high.x - box.low.x) * (box.high.y - box.low.y);
}

static int compare_plots(const void *first, const void *second)
{
    const plot *a = first;
    const plot *b = second;
    return a->row != b->row ? a->row - b->row : a->column - b->column;
}

static guint hash_plot(const void *key)
{
    const plot *square = key;
    return (guint)square->column * 65599U + (guint)square->row;
}

static gboolean plots_are_one(const void *first, const void *second)
{
    return compare_plots(first, second) == 0;
}

static void claim_squares(GHashTable *claimed, plan_box box)
{
    square_range squares = squares_of(box);
    for (int32_t row = squares.south; row <= squares.north; row++) {
        for (int32_t column = squares.west; column <= squares.east; column++) {
            plot square = {.column = column, .row = row};
            if (!g_hash_table_contains(claimed, &square))
                g_hash_table_add(claimed, g_memdup2(&square, sizeof square));
        }
    }
}

static void claim_sea(const survey *self, GHashTable *claimed, plan_box reach)
{
    square_range squares = squares_of(reach);
    for (int32_t row = squares.south; row <= squares.north; row++) {
        for (int32_t column = squares.west; column <= squares.east; column++) {
            xy middle = box_middle(plot_box(&(plot){.column = column, .row = row}));
            if (sea_holds(&self->sea, middle))
                claim_squares(claimed, box_around(middle, SECTOR_SIZE_M));
        }
    }
}

static plan_box box_within(plan_box box, plan_box limit)
{
    return (plan_box){{greater(box.low.x, limit.low.x), greater(box.low.y, limit.low.y)},
                      {lesser(box.high.x, limit.high.x), lesser(box.high.y, limit.high.y)}};
}

static void choose_plots(survey *self, plan_box reach)
{
    g_autoptr(GHashTable) claimed = g_hash_table_new_full(hash_plot, plots_are_one, g_free, NULL);
    double margin_m = terrain_is_flat(self->land) ? 0 : HILL_REACH_M;
    for (size_t i = 0; i < self->pieces.list.count; i++)
        claim_squares(claimed, box_grown(self->pieces.list.items[i].box, ROAD_REACH_M + margin_m));
    for (size_t i = 0; i < self->features.count; i++) {
        const feature *thing = &self->features.items[i];
        plan_box box = box_within(thing->box, reach);
        if (thing->kind == FEATURE_BUILDING || thing->kind == FEATURE_BUILDING_PART)
            claim_squares(claimed, box_around(box_middle(thing->box), margin_m / 2));
        else if (thing->kind == FEATURE_COVER && box_area_m2(box) <= LARGEST_COVER_M2)
            claim_squares(claimed, box);
    }
    if (self->sea.count > 0 && box_area_m2(reach) <= LARGEST_SEA_BOX_M2)
        claim_sea(self, claimed, reach);

    GHashTableIter squares;
    g_hash_table_iter_init(&squares, claimed);
    ARRAY_RESERVE(&self->plots, g_hash_table_size(claimed));
    for (void *square; g_hash_table_iter_next(&squares, &square, NULL);)
        ARRAY_PUSH(&self->plots, *(const plot *)square);
    qsort(self->plots.items, self->plots.count, sizeof(plot), compare_plots);
}

/* The first plot that does not come before the square. */
static size_t plot_from(const survey *self, int32_t column, int32_t row)
{
    plot wanted = {.column = column, .row = row};
    return BISECT(i, self->plots.count, compare_plots(&self->plots.items[i], &wanted) < 0);
}

static plot *find_plot(const survey *self, int32_t column, int32_t row)
{
    size_t index = plot_from(self, column, row);
    plot *found = index < self->plots.count ? &self->plots.items[index] : NULL;
    return found != NULL && found->column == column && found->row == row ? found : NULL;
}

static plot *plot_at(const survey *self, xy point)
{
    return find_plot(self, scenery_square_of(point.x), scenery_square_of(point.y));
}

const plot *survey_plot_at(const survey *self, xy point)
{
    return plot_at(self, point);
}

static void file_under_plots(survey *self, plan_box box, uint32_t index, bool is_piece)
{
    square_range squares = squares_of(box);
    for (int32_t row = squares.south; row <= squares.north; row++) {
        for (size_t i = plot_from(self, squares.west, row); i < self->plots.count; i++) {
            plot *square = &self->plots.items[i];
            if (square->row != row || square->column > squares.east)
                break;
            index_list *list = is_piece ? &square->pieces : &square->features;
            ARRAY_PUSH(list, index);
        }
    }
}

static void file_feature(survey *self, uint32_t index)
{
    const feature *thing = &self->features.items[index];
    bool is_building = thing->kind == FEATURE_BUILDING || thing->kind == FEATURE_BUILDING_PART;
    file_under_plots(self, box_grown(thing->box, is_building ? ROAD_REACH_M : 0), index, false);
    if (thing->kind != FEATURE_BUILDING)
        return;
    plot *home = plot_at(self, box_middle(thing->box));
    ring outline = ring_of_area(self->map, &self->map->areas.items[thing->object], 0);
    if (home != NULL)
        home->built_share += ring_area_m2(outline) / square(SECTOR_SIZE_M);
}

static void find_inland_corners(const survey *self, plot *square)
{
    for (int32_t north = 0; north < 2; north++) {
        for (int32_t east = 0; east < 2; east++) {
            int32_t column = square->column + 2 * east - 1;
            int32_t row = square->row + 2 * north - 1;
            square->is_inland[north][east] = find_plot(self, column, row) != NULL &&
                                             find_plot(self, column, square->row) != NULL &&
                                             find_plot(self, square->column, row) != NULL;
        }
    }
}

static void fit_plain_to_hills(survey *self)
{
    self->plain_z_m = INFINITY;
    for (size_t i = 0; i < self->plots.count; i++) {
        plot *square = &self->plots.items[i];
        find_inland_corners(self, square);
        self->plain_z_m = lesser(self->plain_z_m, terrain_height(self->land, plot_box(square).low));
    }
}

typedef struct terrace_search {
    const survey *all;
    bool *needs_walls; /* for each piece; only the plot that holds its middle writes it */
} terrace_search;

static void find_terraces(void *context, size_t number, size_t worker)
{
    (void)worker;
    const terrace_search *search = context;
    const piece *pieces = search->all->pieces.list.items;
    const plot *square = &search->all->plots.items[number];
    for (size_t i = 0; i < square->pieces.count; i++) {
        const piece *own = &pieces[square->pieces.items[i]];
        if (own->structure != ON_GROUND || own->road == NULL || !plot_holds(square, box_middle(own->box)))
            continue;
        for (size_t j = 0; j < square->pieces.count; j++) {
            const piece *other = &pieces[square->pieces.items[j]];
            if (other->structure == ON_GROUND && other > own &&
                pieces_overlap_with_gap(own, other, TERRACE_STEP_M, INFINITY))
                search->needs_walls[own - pieces] = true;
        }
    }
}

/* The ground cannot meet two roads that touch on a hillside at different heights, so one of them gets walls. */
static void terrace_hillsides(survey *self)
{
    bool *needs_walls = g_new0(bool, self->pieces.list.count);
    parallel_for(self->plots.count, find_terraces, &(terrace_search){self, needs_walls});
    for (size_t i = 0; i < self->pieces.list.count; i++)
        if (needs_walls[i])
            piece_put_on_walls(&self->pieces.list.items[i]);
    g_free(needs_walls);
}

void survey_make(survey *self, const city *town, const osm_map *map, const terrain *land)
{
    *self = (survey){.town = town, .map = map, .land = land};
    plan_box reach = box_grown((plan_box){town->low, town->high}, MAP_REACH_M);
    piece_set_fill(&self->pieces, town, land);
    self->building_count = features_find(map, reach, &self->features);
    self->sea = sea_find(map, town, reach);
    choose_plots(self, reach);
    for (uint32_t i = 0; i < self->pieces.list.count; i++)
        file_under_plots(self, box_grown(self->pieces.list.items[i].box, ROAD_REACH_M), i, true);
    for (uint32_t i = 0; i < self->features.count; i++)
        file_feature(self, i);
    for (uint32_t i = 0; i < town->junction_count; i++) {
        plot *home = plot_at(self, xy_of(town->junctions[i].centre));
        if (home != NULL)
            ARRAY_PUSH(&home->junctions, i);
    }
    if (!terrain_is_flat(land)) {
        fit_plain_to_hills(self);
        terrace_hillsides(self);
    }
}

void survey_free(survey *self)
{
    for (size_t i = 0; i < self->plots.count; i++) {
        ARRAY_FREE(&self->plots.items[i].pieces);
        ARRAY_FREE(&self->plots.items[i].features);
        ARRAY_FREE(&self->plots.items[i].junctions);
    }
    ARRAY_FREE(&self->plots);
    ARRAY_FREE(&self->features);
    sea_free(&self->sea);
    piece_set_free(&self->pieces);
}

double plot_natural_height(const plot *self, const survey *all, xy point)
{
    xy share = xy_scale(xy_sub(point, plot_box(self).low), 1 / SECTOR_SIZE_M);
    double east = smoothstep(share.x);
    double inland = mix(mix(self->is_inland[0][0], self->is_inland[0][1], east),
                        mix(self->is_inland[1][0], self->is_inland[1][1], east), smoothstep(share.y));
    return mix(all->plain_z_m, terrain_height(all->land, point), inland);
}
