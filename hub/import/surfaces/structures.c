#include "surfaces/structures.h"

#define PARAPET_HEIGHT_M 0.9
#define PARAPET_THICKNESS_M 0.25
#define GUARDED_DROP_M 0.6 /* a greater one gets a parapet */
#define TUNNEL_HEIGHT_M 4.8
#define TUNNEL_ROOF_M 0.15 /* the least, under the ground */
#define FOOTING_M 1.1      /* into the ground, and down to any water */
#define PROBE_M 0.4
#define PIER_HALF_DEPTH_M 0.5
#define PIER_SHARE 0.45 /* of the carriageway's width */
#define PIER_ROOM_M 0.8 /* from any carriageway */

#define KERB_STONE ((finish){MATERIAL_KERB, {182, 180, 174}, 0})
#define QUAY_STONE ((finish){MATERIAL_CONCRETE, {122, 118, 108}, 0})
#define EARTH_BANK ((finish){MATERIAL_SOIL, {88, 84, 58}, 0})

double tunnel_ceiling_m(const site *self, xyz floor)
{
    return lesser(floor.z + TUNNEL_HEIGHT_M, site_height(self, GROUND_SHEET, xy_of(floor)) - TUNNEL_ROOF_M);
}

/* Along the border, between two heights at each end, seen from its right. */
static upright face_of(const border *edge, const double bottom_m[2], double bottom_shift_m, const double top_m[2],
                       double top_shift_m)
{
    return (upright){edge->from,
                     edge->to,
                     {bottom_m[0] + bottom_shift_m, bottom_m[1] + bottom_shift_m},
                     {top_m[0] + top_shift_m, top_m[1] + top_shift_m}};
}

static void build_parapet(site *self, const border *edge)
{
    if (edge->level < SCENERY_LEVELS - 1)
        site_add_low_wall(self, edge->level, CONCRETE,
                          face_of(edge, edge->left_z_m, -KERB_HEIGHT_M, edge->left_z_m, PARAPET_HEIGHT_M),
                          PARAPET_THICKNESS_M, edge->sheet);
}

/* Seen from the right where `left_m` is the higher, and from the left where it is the lower. */
static void add_riser(site *self, int level, finish look, upright along, const double left_m[2],
                      const double right_m[2])
{
    const upright faces[] = {{along.from, along.to, {right_m[0], right_m[1]}, {left_m[0], left_m[1]}},
                             {along.to, along.from, {left_m[1], left_m[0]}, {right_m[1], right_m[0]}}};
    for (size_t i = 0; i < COUNT_OF(faces); i++)
        if (!site_has_road_across(self, faces[i]))
            mesher_add_upright(&self->levels[level], look, faces[i]);
}

/* Where a wall gives way to a road alongside, the two floors seldom lie level, nor do the two roofs. */
static void close_steps(site *self, int level, finish look, const opening *gap, bool is_inner)
{
    const xy ends[] = {gap->face.from, gap->face.to};
    bool is_tunnel = gap->road->structure == IN_TUNNEL;
    double floor_m[2];
    double roof_m[2];
    for (int i = 0; i < 2; i++) {
        floor_m[i] = piece_nearest(gap->road, ends[i]).at.z;
        roof_m[i] =
            is_tunnel ? tunnel_ceiling_m(self, xyz_at(ends[i], floor_m[i])) : site_height(self, GROUND_SHEET, ends[i]);
    }
    add_riser(self, level, look, gap->face, is_inner ? gap->face.bottom_m : gap->face.top_m, floor_m);
    if (is_inner && (is_tunnel || look.material == MATERIAL_TUNNEL))
        add_riser(self, level, look, gap->face, roof_m, gap->face.top_m);
}

/* Roads are looked for to the right of `face`. With `is_inner`, the wall is seen from the left, and open to verges. */
static void build_wall(site *self, const border *edge, finish look, upright face, bool is_inner)
{
    site_clear_parts(self, face, edge->sheet, is_inner);
    for (size_t i = 0; i < self->parts.count; i++) {
        upright part = is_inner ? upright_reversed(self->parts.items[i]) : self->parts.items[i];
        mesher_add_upright(&self->levels[edge->level], look, part);
        /* The top is left out, so that the wall does not catch a car on the road that it holds up. */
        part.top_m[0] -= GUARDED_DROP_M / 2;
        part.top_m[1] -= GUARDED_DROP_M / 2;
        if (edge->level == 0)
            site_add_solid(self, part);
    }
    for (size_t i = 0; i < self->openings.count && edge->level < SCENERY_LEVELS - 1; i++)
        close_steps(self, edge->level, look, &self->openings.items[i], is_inner);
}

static void build_step(site *self, const border *edge)
{
    upright face = face_of(edge, edge->right_z_m, 0, edge->left_z_m, 0);
    cover above = cover_in(edge->left);
    if (!cover_is_sunken(cover_in(edge->right))) {
        mesher_add_upright(&self->levels[edge->level],
                           structure_in(edge->left) == IN_TUNNEL ? TUNNEL_LINING : KERB_STONE, face);
    } else if (!cover_is_sunken(above)) {
        bool is_built = above == COVER_PAVED || cover_is_road(above);
        mesher_add_upright(&self->levels[edge->level], is_built ? QUAY_STONE : EARTH_BANK, face);
    }
}

/* Of the highest road that lies well below the ground at a point; or NAN. */
static double sunken_road_z_m(site *self, xy point, double ground_m)
{
    double z_m = NAN;
    site_gather(self, box_around(point, 0));
    for (size_t i = 0; i < self->nearby.count; i++) {
        if (!piece_is_between(self->nearby.items[i].piece, -INFINITY, ground_m - GUARDED_DROP_M))
            continue;
        piece_foot foot = piece_nearest(self->nearby.items[i].piece, point);
        if (foot.beyond_m < PROBE_M / 2 && foot.at.z < ground_m - GUARDED_DROP_M)
            z_m = fmax(z_m, foot.at.z);
    }
    return z_m;
}

/* Among the pieces that were last gathered. */
static bool is_on_carriageway(const site *self, xy point)
{
    for (size_t i = 0; i < self->nearby.count; i++)
        if (piece_nearest(self->nearby.items[i].piece, point).gap_m < 0)
            return true;
    return false;
}

/* The deck in the hole builds the walls up to the ground. The ground adds a parapet, a lintel over a portal, and a kerb
 * where the deck has no verge. */
static void build_rim_of_hole(site *self, const border *edge)
{
    mesher *built = &self->levels[edge->level];
    if (cover_is_sunken(cover_in(edge->left))) {
        mesher_add_upright(built, QUAY_STONE, upright_reversed(face_of(edge, edge->left_z_m, 0, edge->right_z_m, 0)));
        return;
    }
    upright lintel = face_of(edge, edge->left_z_m, 0, edge->left_z_m, 0);
    xy middle = xy_mix(edge->from, edge->to, 0.5);
    double ground_m = mix(edge->left_z_m[0], edge->left_z_m[1], 0.5);
    double below_m = sunken_road_z_m(self, xy_add_scaled(middle, upright_outward(lintel), PROBE_M), ground_m);
    if (isnan(below_m)) {
        if (is_on_carriageway(self, xy_add_scaled(middle, upright_outward(lintel), PROBE_M)))
            mesher_add_upright(built, KERB_STONE,
                               face_of(edge, edge->left_z_m, -GUARDED_DROP_M - KERB_HEIGHT_M, edge->left_z_m, 0));
        return;
    }
    build_parapet(self, edge);
    if (isnan(sunken_road_z_m(self, xy_add_scaled(middle, upright_outward(lintel), -PROBE_M), ground_m)))
        return;
    lintel.bottom_m[0] = tunnel_ceiling_m(self, xyz_at(edge->from, below_m));
    lintel.bottom_m[1] = tunnel_ceiling_m(self, xyz_at(edge->to, below_m));
    mesher_add_upright(built, CONCRETE, lintel);
}

static void build_retaining_walls(site *self, const border *edge, bool is_open_side)
{
    double ground_m[] = {site_height(self, GROUND_SHEET, edge->from), site_height(self, GROUND_SHEET, edge->to)};
    double above_m[] = {edge->left_z_m[0] - ground_m[0], edge->left_z_m[1] - ground_m[1]};
    if (greater(above_m[0], above_m[1]) > 0) {
        double foot_m[] = {lesser(ground_m[0], edge->left_z_m[0]), lesser(ground_m[1], edge->left_z_m[1])};
        build_wall(self, edge, CONCRETE, face_of(edge, foot_m, 0, edge->left_z_m, is_open_side ? 0 : -DECK_DEPTH_M),
                   false);
    }
    if (is_open_side && lesser(above_m[0], above_m[1]) < 0) {
        double head_m[] = {greater(ground_m[0] + KERB_HEIGHT_M, edge->left_z_m[0]),
                           greater(ground_m[1] + KERB_HEIGHT_M, edge->left_z_m[1])};
        build_wall(self, edge, CONCRETE, face_of(edge, edge->left_z_m, 0, head_m, 0), true);
    }
    if (is_open_side && greater(above_m[0], above_m[1]) > GUARDED_DROP_M)
        build_parapet(self, edge);
}

static void build_side_of_deck(site *self, const border *edge)
{
    if (structure_in(edge->left) == IN_TUNNEL) {
        double ceiling_m[] = {tunnel_ceiling_m(self, xyz_at(edge->from, edge->right_z_m[0])),
                              tunnel_ceiling_m(self, xyz_at(edge->to, edge->right_z_m[1]))};
        build_wall(self, edge, TUNNEL_LINING, face_of(edge, edge->left_z_m, 0, ceiling_m, 0), true);
    } else if (structure_in(edge->left) == ON_BRIDGE) {
        mesher_add_upright(&self->levels[edge->level], CONCRETE,
                           face_of(edge, edge->right_z_m, -DECK_DEPTH_M, edge->left_z_m, 0));
        build_parapet(self, edge);
    } else {
        build_retaining_walls(self, edge, true);
    }
}

void build_border(site *self, const border *edge)
{
    if (cover_in(edge->right) != COVER_NONE) {
        build_step(self, edge);
        if (structure_in(edge->left) == ON_WALLS && structure_in(edge->right) == ON_BRIDGE)
            build_retaining_walls(self, edge, false);
    } else if (edge->sheet == GROUND_SHEET) {
        build_rim_of_hole(self, edge);
    } else {
        build_side_of_deck(self, edge);
    }
}

static bool has_room_for_pier(site *self, xy from, xy to, double top_m)
{
    site_gather(self, box_grown(box_between(from, to), PIER_ROOM_M + PIER_HALF_DEPTH_M));
    int steps = 1 + (int)xy_distance(from, to);
    for (size_t i = 0; i < self->nearby.count; i++) {
        for (int step = 0; step <= steps; step++) {
            piece_foot foot = piece_nearest(self->nearby.items[i].piece, xy_mix(from, to, (double)step / steps));
            if (foot.at.z < top_m && foot.gap_m < PIER_ROOM_M + PIER_HALF_DEPTH_M)
                return false;
        }
    }
    return true;
}

static void build_pier(site *self, const piece *bridge)
{
    line_pose pose = line_pose_at(bridge->line, mix(bridge->line.points[0].along_m, line_length_m(bridge->line), 0.5));
    xy middle = xy_of(pose.at);
    xy across = xy_scale(xy_left(pose.forward), bridge->half_width_m * PIER_SHARE);
    double top_m = pose.at.z - DECK_DEPTH_M / 2;
    if (!has_room_for_pier(self, xy_add(middle, across), xy_sub(middle, across), top_m - DECK_DEPTH_M))
        return;
    double bottom_m = site_height(self, GROUND_SHEET, middle) - FOOTING_M;
    xy along = xy_scale(pose.forward, PIER_HALF_DEPTH_M);
    const xy corners[] = {xy_sub(along, across), xy_add(along, across), xy_sub(across, along),
                          xy_scale(xy_add(along, across), -1)};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        upright face = upright_between(xy_add(middle, corners[i]), xy_add(middle, corners[(i + 1) % COUNT_OF(corners)]),
                                       bottom_m, top_m);
        for (int level = 0; level < SCENERY_LEVELS - 1; level++)
            mesher_add_upright(&self->levels[level], CONCRETE, face);
        site_add_solid(self, face);
    }
}

void build_piers(site *self)
{
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (part->road != NULL && part->structure == ON_BRIDGE && !part->is_low && site_owns(self, part->box))
            build_pier(self, part);
    }
}
