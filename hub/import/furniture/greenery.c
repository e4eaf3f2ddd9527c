#include "furniture/furniture.h"
#include "furniture/standing.h"

#include "base/random.h"
#include "osm/tags.h"
#include "surfaces/cover.h"

#define SCATTER_STEP_M 16.0      /* at most one tree in a square of this side */
#define LONGEST_STRETCH_M 1000.0 /* of a row or a wall between two nodes; a longer one has a misplaced node */
#define ROW_SPACING_M 10.0
#define MAPPED_ROOM_M 0.8    /* from a carriageway */
#define SCATTERED_ROOM_M 3.5 /* likewise */
#define CROWN_ROOM_M 2.5     /* from a building, or from a sign that it would hide */
#define LOWEST_TREE_M 6.0
#define TALLEST_TREE_M 13.0
#define WOOD_GROWTH 1.35
#define TROPIC_DEG 25.0
#define POLAR_CIRCLE_DEG 66.0
#define MOST_CONIFER_SHARE 0.4
#define BOUNDARY_HEIGHT_M 1.3
#define WALL_THICKNESS_M 0.3
#define HEDGE_THICKNESS_M 0.7
#define BOUNDARY_FOOTING_M 0.2

#define GARDEN_WALL ((finish){MATERIAL_WALL, {146, 136, 124}, VARIANT_BRICK})
#define HEDGE ((finish){MATERIAL_HEDGE, {58, 88, 46}, 0})

/* The chance of a tree in each square. */
static const double tree_chances[COVER_COUNT] = {[COVER_GRASS] = 0.1, [COVER_LAWN] = 0.2, [COVER_WOOD] = 0.85};

static bool has_room_for_crown(const site *self, xy place)
{
    for (int corner = 0; corner < 4; corner++)
        if (site_is_built_on(self, box_corner(box_around(place, CROWN_ROOM_M), corner)))
            return false;
    return true;
}

static void plant(site *self, xy place, double room_m, bool is_conifer, random_source *random)
{
    double z_m;
    cover under = cover_in(mosaic_colour_at(&self->sheet, place, &z_m));
    if (under == COVER_NONE || cover_is_sunken(under) || cover_is_road(under) ||
        !has_standing_room(self, xyz_at(place, z_m), room_m))
        return;
    double height_m = random_between(random, LOWEST_TREE_M, TALLEST_TREE_M) * (under == COVER_WOOD ? WOOD_GROWTH : 1);
    add_fixture(self,
                (scenery_fixture){.kind = is_conifer ? FIXTURE_CONIFER : FIXTURE_TREE,
                                  .height_m = (float)rint(height_m),
                                  .heading_rad = (float)floor(random_between(random, 0, 2 * M_PI))},
                xyz_at(place, z_m));
}

static void plant_mapped(site *self, xy place, osm_span tags, random_source *random)
{
    if (plot_holds(self->plot, place) && !is_crowded(self, place, CROWN_ROOM_M))
        plant(self, place, MAPPED_ROOM_M, osm_tag_is(self->all->map, tags, "leaf_type", "needleleaved"), random);
}

static void plant_row(site *self, const osm_way *way, random_source *random)
{
    for (uint32_t i = 1; i < way->nodes.count; i++) {
        xy from = osm_way_node(self->all->map, way, i - 1)->at;
        xy to = osm_way_node(self->all->map, way, i)->at;
        int count = boxes_meet(box_between(from, to), self->box) && xy_distance(from, to) < LONGEST_STRETCH_M
                        ? (int)ceil(xy_distance(from, to) / ROW_SPACING_M)
                        : 0;
        for (int tree = 0; tree < count; tree++)
            plant_mapped(self, xy_mix(from, to, (double)tree / count), way->tags, random);
    }
}

static double conifer_share(const city *town)
{
    return MOST_CONIFER_SHARE *
           smoothstep((fabs(town->origin.latitude_deg) - TROPIC_DEG) / (POLAR_CIRCLE_DEG - TROPIC_DEG));
}

static void scatter_trees(site *self, random_source *random)
{
    int steps = (int)(SECTOR_SIZE_M / SCATTER_STEP_M);
    for (int row = 0; row < steps; row++) {
        for (int step = 0; step < steps; step++) {
            /* To and fro, since the mosaic finds a point by walking from the one before. */
            int column = row % 2 == 0 ? step : steps - 1 - step;
            xy place = xy_add_scaled(self->box.low, (xy){column, row}, SCATTER_STEP_M);
            place.x += random_below(random, (uint32_t)SCATTER_STEP_M);
            place.y += random_below(random, (uint32_t)SCATTER_STEP_M);
            double z_m;
            if (random_chance(random, tree_chances[cover_in(mosaic_colour_at(&self->sheet, place, &z_m))]) &&
                has_room_for_crown(self, place))
                plant(self, place, SCATTERED_ROOM_M, random_chance(random, conifer_share(self->town)), random);
        }
    }
}

static void build_boundary(site *self, const osm_way *way, bool is_hedge)
{
    for (uint32_t i = 1; i < way->nodes.count; i++) {
        xy from = osm_way_node(self->all->map, way, i - 1)->at;
        xy to = osm_way_node(self->all->map, way, i)->at;
        if (!site_owns(self, box_between(from, to)) || xy_distance(from, to) > LONGEST_STRETCH_M)
            continue;
        double from_m = site_height(self, GROUND_SHEET, from);
        double to_m = site_height(self, GROUND_SHEET, to);
        upright face = {from,
                        to,
                        {from_m - BOUNDARY_FOOTING_M, to_m - BOUNDARY_FOOTING_M},
                        {from_m + BOUNDARY_HEIGHT_M, to_m + BOUNDARY_HEIGHT_M}};
        site_add_low_wall(self, 0, is_hedge ? HEDGE : GARDEN_WALL, face,
                          is_hedge ? HEDGE_THICKNESS_M : WALL_THICKNESS_M, NO_SHEET);
    }
}

void place_greenery(site *self)
{
    const osm_map *map = self->all->map;
    random_source random = {hash_bytes(0, &self->box, sizeof self->box)};
    for (size_t i = 0; i < self->features[FEATURE_TREE].count; i++) {
        const osm_node *tree = &map->nodes.items[self->features[FEATURE_TREE].items[i]->object];
        plant_mapped(self, tree->at, tree->tags, &random);
    }
    for (size_t i = 0; i < self->features[FEATURE_TREE_ROW].count; i++)
        plant_row(self, &map->ways.items[self->features[FEATURE_TREE_ROW].items[i]->object], &random);
    scatter_trees(self, &random);
    for (feature_kind kind = FEATURE_WALL; kind <= FEATURE_HEDGE; kind++)
        for (size_t i = 0; i < self->features[kind].count; i++)
            build_boundary(self, &map->ways.items[self->features[kind].items[i]->object], kind == FEATURE_HEDGE);
}
