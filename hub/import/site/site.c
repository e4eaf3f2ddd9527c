#include "site/site.h"

#define BLEND_M 14.0 /* from a verge's edge out to the natural ground */
#define NEARNESS_FLOOR_M 0.004
#define VERGE_YIELD 0.05 /* so that one road's carriageway outweighs another's verge */
#define PROBE_M 0.3      /* how far in front of a face a road is looked for */
#define WALL_ROOM_M 0.55 /* between that place and a carriageway */
#define PROBE_STEP_M 1.0
#define SAME_LEVEL_M 0.6
#define HARMLESS_TOP_M 0.2 /* above a road */

const double level_errors_m[SCENERY_LEVELS] = {0, 0.5, 2};

static void fill_sieves(site *self)
{
    sieve_begin(&self->piece_sieve, self->box);
    for (size_t i = 0; i < self->pieces.count; i++)
        sieve_add(&self->piece_sieve, self->pieces.items[i].piece->box);
    sieve_begin(&self->building_sieve, self->box);
    for (size_t i = 0; i < self->features[FEATURE_BUILDING].count; i++)
        sieve_add(&self->building_sieve, self->features[FEATURE_BUILDING].items[i]->box);
}

void site_begin(site *self, const survey *all, const plot *land)
{
    self->all = all;
    self->town = all->town;
    self->plot = land;
    self->box = plot_box(land);
    self->is_flat = terrain_is_flat(all->land);
    self->pieces.count = 0;
    for (size_t i = 0; i < land->pieces.count; i++)
        ARRAY_PUSH(&self->pieces, (placed_piece){&all->pieces.list.items[land->pieces.items[i]], GROUND_SHEET});
    for (int kind = 0; kind < FEATURE_KIND_COUNT; kind++)
        self->features[kind].count = 0;
    for (size_t i = 0; i < land->features.count; i++) {
        const feature *thing = &all->features.items[land->features.items[i]];
        ARRAY_PUSH(&self->features[thing->kind], thing);
    }
    fill_sieves(self);
    for (int level = 0; level < SCENERY_LEVELS; level++)
        mesher_begin(&self->levels[level], self->box.low);
    scenery_contents *contents = &self->contents;
    contents->fixtures.count = contents->occluders.count = contents->walls.count = contents->text.count = 0;
}

void site_free(site *self)
{
    ARRAY_FREE(&self->pieces);
    ARRAY_FREE(&self->piece_sieve.words);
    ARRAY_FREE(&self->building_sieve.words);
    for (int kind = 0; kind < FEATURE_KIND_COUNT; kind++)
        ARRAY_FREE(&self->features[kind]);
    for (int level = 0; level < SCENERY_LEVELS; level++)
        mesher_free(&self->levels[level]);
    scenery_contents_free(&self->contents);
    mosaic_free(&self->sheet);
    ARRAY_FREE(&self->outline);
    ARRAY_FREE(&self->nearby);
    ARRAY_FREE(&self->parts);
    ARRAY_FREE(&self->openings);
}

static bool is_gathered(const site *self, const piece *wanted)
{
    for (size_t i = 0; i < self->nearby.count; i++)
        if (self->nearby.items[i].piece == wanted)
            return true;
    return false;
}

static void gather_from_plot(site *self, const plot *land, plan_box box)
{
    for (size_t i = 0; land != NULL && i < land->pieces.count; i++) {
        const piece *next = &self->all->pieces.list.items[land->pieces.items[i]];
        if (boxes_meet(next->box, box) && !is_gathered(self, next))
            ARRAY_PUSH(&self->nearby, (placed_piece){next, NO_SHEET});
    }
}

void site_gather(site *self, plan_box box)
{
    self->nearby.count = 0;
    sieve_search search = sieve_search_of(&self->piece_sieve, box);
    for (size_t i; sieve_next(&search, &i);)
        if (boxes_meet(self->pieces.items[i].piece->box, box))
            ARRAY_PUSH(&self->nearby, self->pieces.items[i]);

    plan_box listed = box_grown(self->box, ROAD_REACH_M);
    if (box_holds(listed, box.low) && box_holds(listed, box.high))
        return;
    for (int32_t row = scenery_square_of(box.low.y); row <= scenery_square_of(box.high.y); row++)
        for (int32_t column = scenery_square_of(box.low.x); column <= scenery_square_of(box.high.x); column++)
            gather_from_plot(
                self, survey_plot_at(self->all, box_middle(plot_box(&(plot){.column = column, .row = row}))), box);
}

double site_height(const site *self, int sheet, xy point)
{
    if (sheet == GROUND_SHEET && self->is_flat)
        return 0;
    plan_box reach = box_around(point, sheet == GROUND_SHEET ? BLEND_M : PROBE_STEP_M);
    double weights = 0;
    double weighted_z_m = 0;
    double least_beyond_m = BLEND_M;
    sieve_search search = sieve_search_of(&self->piece_sieve, reach);
    for (size_t i; sieve_next(&search, &i);) {
        const placed_piece *next = &self->pieces.items[i];
        if (next->sheet != sheet || !boxes_meet(next->piece->box, reach))
            continue;
        piece_foot foot = piece_nearest(next->piece, point);
        if (foot.beyond_m >= BLEND_M)
            continue;
        double nearness =
            (BLEND_M - foot.beyond_m) / (foot.beyond_m + VERGE_YIELD * greater(foot.gap_m, 0) + NEARNESS_FLOOR_M);
        double weight = nearness * square(nearness);
        weights += weight;
        weighted_z_m += weight * foot.at.z;
        least_beyond_m = lesser(least_beyond_m, foot.beyond_m);
    }
    if (sheet != GROUND_SHEET && weights > 0)
        return weighted_z_m / weights;
    double natural_m = plot_natural_height(self->plot, self->all, point);
    return weights > 0 ? mix(weighted_z_m / weights, natural_m, smoothstep(least_beyond_m / BLEND_M)) : natural_m;
}

static upright part_of(upright face, double from, double to)
{
    return (upright){xy_mix(face.from, face.to, from),
                     xy_mix(face.from, face.to, to),
                     {mix(face.bottom_m[0], face.bottom_m[1], from), mix(face.bottom_m[0], face.bottom_m[1], to)},
                     {mix(face.top_m[0], face.top_m[1], from), mix(face.top_m[0], face.top_m[1], to)}};
}

/* Or NULL. */
static const piece *road_through(const site *self, upright face, double share, bool opens_to_verges)
{
    upright here = part_of(face, share, share);
    xy probe = xy_add_scaled(here.from, upright_outward(face), PROBE_M);
    for (size_t i = 0; i < self->nearby.count; i++) {
        const piece *road = self->nearby.items[i].piece;
        if (!boxes_meet(road->box, box_around(probe, WALL_ROOM_M)) ||
            !piece_is_between(road, here.bottom_m[0] - LEAST_HEADROOM_M,
                              greater(here.top_m[0] - HARMLESS_TOP_M,
                                      here.bottom_m[0] + (opens_to_verges ? SAME_LEVEL_M : -INFINITY))))
            continue;
        piece_foot foot = piece_nearest(road, probe);
        if (foot.gap_m < WALL_ROOM_M && foot.at.z > here.bottom_m[0] - LEAST_HEADROOM_M &&
            foot.at.z < here.top_m[0] - HARMLESS_TOP_M)
            return road;
        if (opens_to_verges && foot.beyond_m == 0 && fabs(foot.at.z - here.bottom_m[0]) < SAME_LEVEL_M)
            return road;
    }
    return NULL;
}

static void gather_other_sheets(site *self, plan_box box, int own_sheet)
{
    site_gather(self, box);
    size_t kept = 0;
    for (size_t i = 0; i < self->nearby.count; i++)
        if (own_sheet == NO_SHEET || self->nearby.items[i].sheet != own_sheet)
            self->nearby.items[kept++] = self->nearby.items[i];
    self->nearby.count = kept;
}

void site_clear_parts(site *self, upright face, int own_sheet, bool opens_to_verges)
{
    gather_other_sheets(self, box_grown(box_between(face.from, face.to), PROBE_M + WALL_ROOM_M), own_sheet);
    self->parts.count = self->openings.count = 0;
    int steps = self->nearby.count == 0 ? 1 : (int)ceil(xy_distance(face.from, face.to) / PROBE_STEP_M);
    const piece *last = NULL;
    for (int step = 0, first = 0; step <= steps; step++) {
        const piece *road = step < steps ? road_through(self, face, (step + 0.5) / steps, opens_to_verges) : NULL;
        if (step > first && (step == steps || road != last)) {
            upright part = part_of(face, (double)first / steps, (double)step / steps);
            if (last == NULL)
                ARRAY_PUSH(&self->parts, part);
            else
                ARRAY_PUSH(&self->openings, (opening){part, last});
            first = step;
        }
        last = road;
    }
}

bool site_has_road_across(const site *self, upright face)
{
    if (greater(face.top_m[0] - face.bottom_m[0], face.top_m[1] - face.bottom_m[1]) <= 0)
        return false;
    plan_box box = box_between(face.from, face.to);
    int steps = 1 + (int)(xy_distance(face.from, face.to) / PROBE_STEP_M);
    sieve_search search = sieve_search_of(&self->piece_sieve, box);
    for (size_t i; sieve_next(&search, &i);) {
        const piece *road = self->pieces.items[i].piece;
        for (int step = 0; step <= steps && boxes_meet(road->box, box); step++) {
            upright here = part_of(face, (double)step / steps, (double)step / steps);
            if (!box_holds(road->box, here.from) ||
                !piece_is_between(road, here.bottom_m[0] - LEAST_HEADROOM_M, here.top_m[0] - SAME_LEVEL_M))
                continue;
            piece_foot foot = piece_nearest(road, here.from);
            if (foot.gap_m < -PROBE_M && foot.at.z > here.bottom_m[0] - LEAST_HEADROOM_M &&
                foot.at.z < here.top_m[0] - SAME_LEVEL_M)
                return true;
        }
    }
    return false;
}

void site_paint_piece(site *self, const piece *part, int layer)
{
    (piece_is_ribbon(part) ? mosaic_add_band : mosaic_add_ring)(&self->sheet, layer, self->outline.items,
                                                                self->outline.count);
}

void site_add_solid(site *self, upright face)
{
    /* A solid wall is level, so one on a slope is made in steps. */
    double rise_m = greater(fabs(face.bottom_m[1] - face.bottom_m[0]), fabs(face.top_m[1] - face.top_m[0]));
    int steps = 1 + (int)(rise_m / SAME_LEVEL_M);
    for (int step = 0; step < steps; step++) {
        upright part = part_of(face, (double)step / steps, (step + 1.0) / steps);
        scenery_wall wall = {.bottom_m = (float)greater(part.bottom_m[0], part.bottom_m[1]),
                             .top_m = (float)lesser(part.top_m[0], part.top_m[1])};
        site_set_place(self, wall.from, part.from);
        site_set_place(self, wall.to, part.to);
        if (wall.top_m > wall.bottom_m)
            ARRAY_PUSH(&self->contents.walls, wall);
    }
}

void site_add_low_wall(site *self, int level, finish look, upright face, double thickness_m, int own_sheet)
{
    mesher *built = &self->levels[level];
    xy across = xy_scale(upright_outward(face), level == 0 ? thickness_m : 0);
    site_clear_parts(self, face, own_sheet, own_sheet > GROUND_SHEET);
    for (size_t i = 0; i < self->parts.count; i++) {
        upright back = self->parts.items[i];
        upright front = back;
        front.from = xy_add(back.from, across);
        front.to = xy_add(back.to, across);
        mesher_add_upright(built, look, front);
        mesher_add_upright(built, look, upright_reversed(back));
        if (level > 0)
            continue;
        site_add_solid(self, front);
        site_add_solid(self, upright_reversed(back));
        mesher_add_face(built, look,
                        (xyz[]){xyz_at(front.from, back.top_m[0]), xyz_at(front.to, back.top_m[1]),
                                xyz_at(back.to, back.top_m[1]), xyz_at(back.from, back.top_m[0])},
                        4);
        mesher_add_upright(built, look, upright_between(back.from, front.from, back.bottom_m[0], back.top_m[0]));
        mesher_add_upright(built, look, upright_between(front.to, back.to, back.bottom_m[1], back.top_m[1]));
    }
}

bool site_is_built_on(const site *self, xy point)
{
    const osm_map *map = self->all->map;
    sieve_search search = sieve_search_of(&self->building_sieve, box_around(point, 0));
    for (size_t i; sieve_next(&search, &i);) {
        const feature *building = self->features[FEATURE_BUILDING].items[i];
        if (box_holds(building->box, point) && area_holds(map, &map->areas.items[building->object], point))
            return true;
    }
    return false;
}
