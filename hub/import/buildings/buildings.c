#include "buildings/buildings.h"

#include "base/random.h"
#include "buildings/roof.h"
#include "buildings/siting.h"

#define FINEST_STRAY_M 0.05
#define NARROWEST_FACADE_M 2.3
#define ROAD_MARGIN_M 0.5    /* between a carriageway and a wall that was cut back for it */
#define FACES_STREET 0.6     /* the cosine of the angle */
#define FAR_SMALLEST_M2 28.0 /* a smaller one of one storey is left out of the coarsest level */
#define BOX_LIKE_SHARE 0.8   /* of its frame that a building fills, to be drawn as a box from afar */
#define BOX_LIKE_HALF_M 12.0
#define GENTLE_TURN 0.9 /* a cosine */
#define FEWEST_CURVE_POINTS 8U
#define POST_HALF_M 0.15
#define POST_SPREAD 0.8 /* of a canopy's frame */
#define POST_ROOM_M 0.5
#define TERRACE_ROOF_M 2.4
#define LEAST_REMNANT_SHARE 0.3 /* of a building that is cut back; less is not worth building */
#define LEAST_OCCLUDER_M2 25.0  /* seen from the side */

/* A wall, as a building's neighbour would share it. */
typedef struct party_wall {
    xy from, to;
    double bottom_z_m, top_z_m;
} party_wall;

typedef struct builder {
    site *site;
    building_list buildings;
    party_wall *party_walls; /* a hash table; an empty slot has no height */
    size_t slot_count;
    footprint shape;
    point_list thinned;
} builder;

/* One building's walls between two heights, at one level of detail. */
typedef struct storeys {
    const building *house;
    int level;
    double bottom_z_m, top_z_m;
} storeys;

static ring ring_number(const builder *self, const building *house, uint32_t number)
{
    return ring_of_area(self->site->all->map, house->area, number);
}

static bool is_left_out_from_afar(const building *house)
{
    return house->area_m2 < FAR_SMALLEST_M2 && house->design.eaves_m < 2 * FACADE_STOREY_M;
}

static party_wall *party_wall_slot(const builder *self, xy from, xy to)
{
    uint64_t key = (uint64_t)(int64_t)((from.x + 3 * from.y + 5 * to.x + 7 * to.y) / MOSAIC_STEP_M);
    for (size_t slot = random_bits(&(random_source){key});; slot++) {
        party_wall *wall = &self->party_walls[slot & (self->slot_count - 1)];
        if (wall->top_z_m == wall->bottom_z_m ||
            (wall->from.x == from.x && wall->from.y == from.y && wall->to.x == to.x && wall->to.y == to.y))
            return wall;
    }
}

static void list_party_walls(builder *self)
{
    size_t wall_count = 0;
    for (size_t i = 0; i < self->buildings.count; i++)
        wall_count += ring_number(self, &self->buildings.items[i], 0).count;
    self->slot_count = (size_t)2 << g_bit_storage(wall_count);
    self->party_walls = g_new0(party_wall, self->slot_count);
    for (size_t i = 0; i < self->buildings.count; i++) {
        const building *house = &self->buildings.items[i];
        if (house->is_on_road || is_left_out_from_afar(house))
            continue;
        ring_thin(ring_number(self, house, 0), FINEST_STRAY_M, &self->thinned);
        ring outline = ring_of(&self->thinned);
        for (size_t side = 0; side < outline.count; side++) {
            xy from = outline.points[side];
            xy to = ring_after(outline, side);
            *party_wall_slot(self, from, to) = (party_wall){from, to, house->bottom_z_m, house->eaves_z_m};
        }
    }
}

static bool party_wall_exists(const party_wall *wall)
{
    return wall->top_z_m > wall->bottom_z_m;
}

/* A terrace has one ridge, which runs from each house into the next. */
static void join_terrace(builder *self, building *house)
{
    if (!house->design.is_roof_guessed || house->design.roof == ROOF_FLAT)
        return;
    ring_thin(ring_number(self, house, 0), FINEST_STRAY_M, &self->thinned);
    ring outline = ring_of(&self->thinned);
    xy shared = {0, 0}; /* along the frame, and across it */
    for (size_t i = 0; i < outline.count; i++) {
        xy side = xy_to_local(xy_sub(ring_after(outline, i), outline.points[i]), house->frame.along);
        if (party_wall_exists(party_wall_slot(self, ring_after(outline, i), outline.points[i])))
            shared = xy_add(shared, (xy){fabs(side.x), fabs(side.y)});
    }
    if (xy_length(shared) < house->frame.half_width_m)
        return;
    house->design.roof = ROOF_GABLED;
    house->design.is_ridge_across = shared.x > shared.y;
    if (house->design.is_height_guessed)
        house->design.roof_rise_m = TERRACE_ROOF_M;
}

static finish facade_of(const building *house, upright face, bool is_on_curve)
{
    finish look = house->design.walls;
    bool faces_street = xy_dot(upright_outward(face), house->to_street) > FACES_STREET;
    if (xy_distance(face.from, face.to) < NARROWEST_FACADE_M && !is_on_curve)
        look.material = MATERIAL_WALL;
    else if (faces_street && house->has_shops)
        look.material = MATERIAL_FACADE_SHOPS;
    else if (!faces_street && look.material == MATERIAL_FACADE_SHOPS)
        look.material = house->design.eaves_m < 2 * FACADE_STOREY_M ? MATERIAL_WALL : MATERIAL_FACADE_FLATS;
    if (faces_street && look.material != MATERIAL_WALL && !is_on_curve)
        look.variant |= VARIANT_HAS_DOOR;
    return look;
}

/* A short wall that is part of a curve carries on the windows of the one before it, from `curve_m`; else that is NAN.
 */
static void add_wall(builder *self, storeys part, xy from, xy to, double curve_m)
{
    const building *house = part.house;
    upright face = upright_between(from, to, part.bottom_z_m, part.top_z_m);
    finish look = facade_of(house, face, !isnan(curve_m));
    const party_wall *neighbour = party_wall_slot(self, to, from);
    if (party_wall_exists(neighbour) && neighbour->top_z_m > part.bottom_z_m &&
        neighbour->bottom_z_m <= greater(part.bottom_z_m, house->floor_z_m)) {
        if (neighbour->top_z_m >= part.top_z_m)
            return;
        face.bottom_m[0] = face.bottom_m[1] = neighbour->top_z_m;
        if (part.top_z_m - neighbour->top_z_m < 2 * FACADE_STOREY_M)
            look.material = MATERIAL_WALL;
    }
    double height_m = house->eaves_z_m - house->floor_z_m;
    double stretch = greater(rint(height_m / FACADE_STOREY_M), 1) * FACADE_STOREY_M / height_m;
    double length_m = xy_distance(from, to);
    double start_m = isnan(curve_m) ? 0 : curve_m;
    double width_m =
        look.material == MATERIAL_WALL || !isnan(curve_m) ? length_m : rint(length_m / FACADE_BAY_M) * FACADE_BAY_M;
    xy uv_m[] = {{start_m, (face.bottom_m[0] - house->floor_z_m) * stretch},
                 {start_m + width_m, (part.top_z_m - house->floor_z_m) * stretch}};
    mesher_add_mapped_upright(&self->site->levels[part.level], look, face, uv_m);
    if (part.level == 0 && (face.bottom_m[0] < house->floor_z_m + LEAST_HEADROOM_M))
        site_add_solid(self->site, face);
}

/* The whole of the builder's shape, level, and seen from above or from below. */
static void add_slab(builder *self, int level, finish look, double z_m, bool is_soffit)
{
    const xy *corners = self->shape.corners.items;
    for (size_t i = 0; i + 2 < self->shape.corners.count; i += 3) {
        xyz triangle[] = {xyz_at(corners[i], z_m), xyz_at(corners[i + 1 + is_soffit], z_m),
                          xyz_at(corners[i + 2 - is_soffit], z_m)};
        mesher_add_face(&self->site->levels[level], look, triangle, 3);
    }
}

static void cut_roads_from_mosaic(builder *self, const building *house)
{
    site *place = self->site;
    site_gather(place, box_grown(house->box, ROAD_MARGIN_M));
    for (size_t i = 0; i < place->nearby.count; i++) {
        double road_z_m;
        if (!building_is_level_with(house, place->nearby.items[i].piece, &road_z_m))
            continue;
        piece_outline(place->nearby.items[i].piece, ROAD_MARGIN_M, &place->outline);
        site_paint_piece(place, place->nearby.items[i].piece, 1);
    }
}

static bool is_on_curve(ring outline, size_t side)
{
    xy from = outline.points[side];
    xy to = ring_after(outline, side);
    if (outline.count < FEWEST_CURVE_POINTS || xy_distance(from, to) >= NARROWEST_FACADE_M)
        return false;
    xy along = xy_unit(xy_sub(to, from));
    return xy_dot(along, xy_unit(xy_sub(from, outline.points[(side + outline.count - 1) % outline.count]))) >
               GENTLE_TURN &&
           xy_dot(along, xy_unit(xy_sub(outline.points[(side + 2) % outline.count], to))) > GENTLE_TURN;
}

/* Returns false, having built nothing, when the ring is too much for a quick roof. */
static bool build_on_ring(builder *self, storeys part, ring outline)
{
    building_design design = part.house->design;
    if (part.level == SCENERY_LEVELS - 1 && design.roof_rise_m <= 2 * level_errors_m[part.level]) {
        part.top_z_m += design.roof_rise_m / 2;
        design.roof = ROOF_FLAT;
        design.roof_rise_m = 0;
        design.roofing.material = MATERIAL_FLAT_ROOF;
    }
    if (!build_roof(&self->site->levels[part.level], outline, part.house->frame, &design, part.top_z_m))
        return false;
    double curve_m = 0;
    for (size_t i = 0; i < outline.count; i++) {
        bool is_curved = is_on_curve(outline, i);
        add_wall(self, part, outline.points[i], ring_after(outline, i), is_curved ? curve_m : NAN);
        curve_m = is_curved ? curve_m + xy_distance(outline.points[i], ring_after(outline, i)) : 0;
    }
    return true;
}

static void lay_out_block(builder *self, const building *house, bool is_cut)
{
    footprint_begin_mosaic(&self->site->sheet, house->box);
    for (uint32_t number = 0; number < house->area->rings.count; number++) {
        ring outline = ring_number(self, house, number);
        mosaic_add_ring(&self->site->sheet, 0, outline.points, outline.count);
    }
    if (is_cut)
        cut_roads_from_mosaic(self, house);
    footprint_resolve_mosaic(&self->site->sheet);
}

/* For any shape at all, once it is laid out. Each level thins the mosaic further, so the finest must come first. */
static void build_block(builder *self, storeys part, bool is_cut)
{
    const building *house = part.house;
    footprint_from_mosaic(&self->shape, &self->site->sheet, greater(level_errors_m[part.level], FINEST_STRAY_M));
    bool is_top = part.top_z_m == house->eaves_z_m;
    if (is_cut && is_top &&
        footprint_area_m2(&self->shape) < LEAST_REMNANT_SHARE * lesser(house->area_m2, FAR_SMALLEST_M2))
        return;
    if (part.bottom_z_m > house->floor_z_m)
        add_slab(self, part.level, (finish){MATERIAL_CONCRETE, house->design.walls.tint, 0}, part.bottom_z_m, true);
    if (is_top && footprint_as_ring(&self->shape, &self->thinned) && build_on_ring(self, part, ring_of(&self->thinned)))
        return;
    for (size_t i = 0; i + 1 < self->shape.sides.count; i += 2)
        add_wall(self, part, self->shape.sides.items[i], self->shape.sides.items[i + 1], NAN);
    if (is_top)
        add_slab(self, part.level, (finish){MATERIAL_FLAT_ROOF, house->design.roofing.tint, 0}, part.top_z_m, false);
}

static ring outline_at_level(builder *self, const building *house, int level)
{
    ring_thin(ring_number(self, house, 0), greater(level_errors_m[level], FINEST_STRAY_M), &self->thinned);
    frame box = house->frame;
    if (level == SCENERY_LEVELS - 1 && self->thinned.count > 4 && box.half_length_m < BOX_LIKE_HALF_M &&
        house->area_m2 > BOX_LIKE_SHARE * 4 * box.half_length_m * box.half_width_m) {
        self->thinned.count = 0;
        for (int corner = 0; corner < 4; corner++)
            ARRAY_PUSH(&self->thinned, frame_corner(box, corner));
    }
    return ring_of(&self->thinned);
}

static bool is_clear_for_post(builder *self, const building *house, xy foot)
{
    site_gather(self->site, box_around(foot, POST_ROOM_M));
    for (size_t i = 0; i < self->site->nearby.count; i++) {
        piece_foot road = piece_nearest(self->site->nearby.items[i].piece, foot);
        if (road.gap_m < POST_ROOM_M && road.at.z > house->floor_z_m - 2 * LEAST_HEADROOM_M)
            return false;
    }
    return ring_winding(ring_number(self, house, 0), foot) != 0;
}

static void add_posts(builder *self, const building *house)
{
    frame posts = house->frame;
    posts.half_length_m *= POST_SPREAD;
    posts.half_width_m *= POST_SPREAD;
    for (int corner = 0; corner < 4; corner++) {
        frame post = {frame_corner(posts, corner), posts.along, POST_HALF_M, POST_HALF_M};
        for (int side = 0; side < 4 && (side > 0 || is_clear_for_post(self, house, post.middle)); side++) {
            upright face = upright_between(frame_corner(post, side), frame_corner(post, side + 1),
                                           house->floor_z_m - FOUNDATION_M, house->bottom_z_m);
            mesher_add_upright(&self->site->levels[0], (finish){MATERIAL_CONCRETE, house->design.walls.tint, 0}, face);
            site_add_solid(self->site, face);
        }
    }
}

static void build_storeys(builder *self, const building *house, double bottom_z_m, double top_z_m, bool is_cut)
{
    bool is_plain = !house->is_on_road && house->area->rings.count == 1 && house->design.base_m == 0;
    bool is_laid_out = false;
    for (int level = 0; level < SCENERY_LEVELS - is_left_out_from_afar(house); level++) {
        storeys part = {house, level, bottom_z_m, top_z_m};
        if (is_plain && build_on_ring(self, part, outline_at_level(self, house, level)))
            continue;
        if (!is_laid_out)
            lay_out_block(self, house, is_cut);
        is_laid_out = true;
        build_block(self, part, is_cut);
    }
}

static bool holds_frame(ring outline, frame box)
{
    for (int corner = 0; corner < 4; corner++)
        if (ring_gap_m(outline, frame_corner(box, corner), frame_corner(box, corner + 1), FINEST_STRAY_M) <
            FINEST_STRAY_M)
            return false;
    return ring_winding(outline, box.middle) != 0;
}

static bool is_convex_quadrilateral(ring outline)
{
    for (size_t i = 0; i < outline.count && outline.count == 4; i++)
        if (xy_cross(xy_sub(ring_after(outline, i), outline.points[i]),
                     xy_sub(outline.points[(i + 2) % 4], outline.points[i])) <= 0)
            return false;
    return outline.count == 4;
}

/* Tries smaller and smaller parts of the frame: its middle, and then along each of its long sides. */
static bool find_inner_frame(ring outline, frame whole, frame *inner)
{
    static const struct {
        double length, width, across;
    } shares[] = {{0.95, 0.9, 0}, {0.9, 0.5, 0}, {0.9, 0.3, 0.6}, {0.9, 0.3, -0.6}, {0.7, 0.5, 0}, {0.5, 0.3, 0}};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        *inner = (frame){xy_add_scaled(whole.middle, xy_left(whole.along), whole.half_width_m * shares[i].across),
                         whole.along, whole.half_length_m * shares[i].length, whole.half_width_m * shares[i].width};
        if (holds_frame(outline, *inner))
            return true;
    }
    return false;
}

static void add_occluder(builder *self, const building *house)
{
    if (house->is_on_road || house->design.base_m > 0 ||
        2 * house->frame.half_length_m * house->design.eaves_m < LEAST_OCCLUDER_M2)
        return;
    ring outline = outline_at_level(self, house, 0);
    frame inner;
    bool is_own_outline = is_convex_quadrilateral(outline);
    if (!is_own_outline && !find_inner_frame(outline, house->frame, &inner))
        return;
    scenery_occluder box = {.bottom_m = (float)house->bottom_z_m, .top_m = (float)house->eaves_z_m};
    for (int corner = 0; corner < 4; corner++)
        site_set_place(self->site, box.corners[corner],
                       is_own_outline ? outline.points[corner] : frame_corner(inner, corner));
    ARRAY_PUSH(&self->site->contents.occluders, box);
}

static float side_view_m2(const scenery_occluder *box)
{
    return hypotf(box->corners[2][0] - box->corners[0][0], box->corners[2][1] - box->corners[0][1]) *
           (box->top_m - box->bottom_m);
}

static int compare_occluders(const void *first, const void *second)
{
    float difference = side_view_m2(second) - side_view_m2(first);
    return (difference > 0) - (difference < 0);
}

void build_buildings(site *self, repairs *report)
{
    builder work = {.site = self};
    site_buildings(self, &work.buildings, report);
    list_party_walls(&work);
    for (size_t i = 0; i < work.buildings.count; i++) {
        building *house = &work.buildings.items[i];
        join_terrace(&work, house);
        build_storeys(&work, house, house->bottom_z_m, house->arch_z_m, house->is_on_road);
        if (house->arch_z_m < house->eaves_z_m)
            build_storeys(&work, house, house->arch_z_m, house->eaves_z_m, false);
        if (house->design.is_canopy)
            add_posts(&work, house);
        if (house->area->rings.count == 1)
            add_occluder(&work, house);
    }
    if (self->contents.occluders.count > 0)
        qsort(self->contents.occluders.items, self->contents.occluders.count, sizeof(scenery_occluder),
              compare_occluders);
    ARRAY_FREE(&work.buildings);
    ARRAY_FREE(&work.thinned);
    footprint_free(&work.shape);
    g_free(work.party_walls);
}
