#include "surfaces/layout.h"

#include "surfaces/cover.h"
#include "surfaces/scraps.h"
#include "surfaces/sheets.h"

#define HILL_STEP_M 12.0 /* between the points that carry the terrain */
#define LEAST_TWIST_M 0.01
#define KERB_STRAY_M 0.09
#define VERGE_STRAY_M 0.2
#define WARP_STEP_M 2.5
#define TOWN_BUILT_SHARE 0.2
#define FORECOURT_M 11.0 /* where buildings are that dense, paved from the kerb */

static void paint(site *self, ground_layer layer)
{
    mosaic_add_ring(&self->sheet, (int)layer, self->outline.items, self->outline.count);
}

/* On hills, a long edge needs points along it to follow the ground. */
static void push_draped(site *self, xy to)
{
    if (!self->is_flat && self->outline.count > 0 &&
        boxes_meet(box_between(ARRAY_LAST(&self->outline), to), self->box)) {
        xy from = ARRAY_LAST(&self->outline);
        int steps = (int)ceil(xy_distance(from, to) / HILL_STEP_M);
        int nearest = (int)(xy_nearest_share(from, to, box_middle(self->box)) * steps);
        int reach = (int)(2 * SECTOR_SIZE_M / HILL_STEP_M);
        for (int step = MAX(1, nearest - reach); step < MIN(steps, nearest + reach); step++)
            ARRAY_PUSH(&self->outline, xy_mix(from, to, (double)step / steps));
    }
    ARRAY_PUSH(&self->outline, to);
}

static void paint_ring(site *self, ground_layer layer, ring outline)
{
    self->outline.count = 0;
    for (size_t i = 0; i <= outline.count; i++)
        push_draped(self, outline.points[i < outline.count ? i : 0]);
    paint(self, layer);
}

static void paint_band(site *self, const feature *band)
{
    const osm_map *map = self->all->map;
    const osm_way *way = &map->ways.items[band->object];
    uint32_t last = way->nodes.count - 1;
    self->outline.count = 0;
    for (uint32_t turn = 0; turn <= 2 * last + 1; turn++) {
        uint32_t i = turn <= last ? turn : 2 * last + 1 - turn;
        xy at = osm_way_node(map, way, i)->at;
        xy step =
            right_step(osm_way_node(map, way, i > 0 ? i - 1 : 0)->at, at, osm_way_node(map, way, MIN(i + 1, last))->at);
        push_draped(self, xy_add_scaled(at, step, (turn <= last ? 0.5 : -0.5) * band->width_m));
    }
    paint(self, band->layer);
}

static void paint_land(site *self)
{
    const osm_map *map = self->all->map;
    for (size_t i = 0; i < self->features[FEATURE_COVER].count; i++) {
        const feature *thing = self->features[FEATURE_COVER].items[i];
        const osm_area *area = &map->areas.items[thing->object];
        for (uint32_t number = 0; number < area->rings.count; number++)
            paint_ring(self, thing->layer, ring_of_area(map, area, number));
    }
    for (size_t i = 0; i < self->features[FEATURE_BAND].count; i++)
        paint_band(self, self->features[FEATURE_BAND].items[i]);
    for (size_t i = 0; i < self->all->sea.count; i++)
        paint_ring(self, LAYER_WATER, ring_of(&self->all->sea.items[i]));
}

/* The ends pass through the carriageway's corners, so that they coincide with its ends and with the next piece's. */
static void outline_road(site *self, const piece *road, double left_m, double right_m)
{
    uint32_t last = road->line.count - 1;
    double half_m = road->half_width_m;
    self->outline.count = 0;
    ARRAY_PUSH(&self->outline, piece_offset(road, 0, -half_m));
    for (uint32_t i = 0; i <= last; i++)
        ARRAY_PUSH(&self->outline, piece_offset(road, i, -half_m - right_m));
    ARRAY_PUSH(&self->outline, piece_offset(road, last, -half_m));
    ARRAY_PUSH(&self->outline, piece_offset(road, last, half_m));
    for (uint32_t i = last + 1; i-- > 0;)
        ARRAY_PUSH(&self->outline, piece_offset(road, i, half_m + left_m));
    ARRAY_PUSH(&self->outline, piece_offset(road, 0, half_m));
}

/* Where an arm's verge meets the junction's. */
typedef struct verge_end {
    xy outward;
    double width_m;
} verge_end;

/* At the first corner of the mouth, going anticlockwise, or at its second. */
static verge_end verge_end_of(const city *town, const city_arm *arm, structure carried, bool is_first)
{
    const city_road *road = &town->roads[arm->road];
    city_line line = city_line_of(town, road->line);
    xy left = line_left_step(line, arm->is_road_end ? line.count - 1 : 0);
    bool is_left = is_first == (arm->is_road_end != 0);
    return (verge_end){xy_scale(left, is_left ? 1 : -1), verge_width_m(road, is_left, carried)};
}

/* Kerbs come with more points than the finest level keeps, and dropping every other now is cheaper than later. */
static void thin_from(point_list *outline, size_t first, double stray_m)
{
    size_t kept = first + 1;
    bool has_dropped = false;
    for (size_t i = kept; i < outline->count; i++) {
        has_dropped = !has_dropped && i + 1 < outline->count &&
                      segment_gap_m(outline->items[kept - 1], outline->items[i + 1], outline->items[i]) < stray_m;
        if (!has_dropped)
            outline->items[kept++] = outline->items[i];
    }
    outline->count = kept;
}

/* The kerb, or the verge's outer edge, from one mouth to the next. A pavement carries on up to a side road that has
 * none. */
static void outline_corner(site *self, const piece *junction, const city_arm *from, const city_arm *to, bool has_verge)
{
    verge_end start = has_verge ? verge_end_of(self->town, from, junction->structure, false) : (verge_end){0};
    verge_end end = has_verge ? verge_end_of(self->town, to, junction->structure, true) : (verge_end){0};
    double start_m = start.width_m > 0 ? start.width_m : end.width_m;
    double end_m = end.width_m > 0 ? end.width_m : start_m;
    uint32_t first = from->corner + 1;
    uint32_t last = to->corner >= first ? to->corner : to->corner + junction->line.count;
    ARRAY_PUSH(&self->outline, piece_outline_point(junction, first, 0));
    size_t outer_first = self->outline.count;
    ARRAY_PUSH(&self->outline, xy_add_scaled(piece_outline_point(junction, first, 0), start.outward, start_m));
    for (uint32_t i = first + 1; i < last; i++)
        ARRAY_PUSH(&self->outline,
                   piece_outline_point(junction, i, mix(start_m, end_m, (double)(i - first) / (last - first))));
    ARRAY_PUSH(&self->outline, xy_add_scaled(piece_outline_point(junction, last, 0), end.outward, end_m));
    thin_from(&self->outline, outer_first, KERB_STRAY_M);
    if (start_m > 0)
        thin_from(&self->outline, outer_first, VERGE_STRAY_M);
    ARRAY_PUSH(&self->outline, piece_outline_point(junction, last, 0));
}

/* The next arm round whose mouth is on the outline. */
static const city_arm *arm_after(const city_arm *arms, uint32_t count, const city_arm *arm, uint32_t point_count)
{
    const city_arm *next = arm;
    uint32_t least = point_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t ahead = (arms[i].corner + point_count - arm->corner) % point_count;
        if (arms[i].corner != CITY_NONE && ahead > 0 && ahead < least) {
            least = ahead;
            next = &arms[i];
        }
    }
    return next;
}

static void outline_junction(site *self, const piece *junction, bool has_verges)
{
    const city_arm *arms = &self->town->arms[junction->junction->arms.first];
    uint32_t count = junction->junction->arms.count;
    const city_arm *first = arms;
    while (first < arms + count && first->corner == CITY_NONE)
        first++;
    if (first == arms + count) {
        piece_outline(junction, has_verges ? junction->left_verge_m : 0, &self->outline);
        return;
    }
    self->outline.count = 0;
    const city_arm *from = first;
    do {
        const city_arm *to = arm_after(arms, count, from, junction->line.count);
        outline_corner(self, junction, from, to, has_verges);
        from = to;
    } while (from->corner != first->corner);
}

static void outline_carriageway(site *self, const piece *part)
{
    if (piece_is_ribbon(part))
        piece_outline(part, 0, &self->outline);
    else
        outline_junction(self, part, false);
}

static void paint_with_verges(site *self, const piece *part, ground_layer layer)
{
    if (piece_is_ribbon(part))
        outline_road(self, part, part->left_verge_m, part->right_verge_m);
    else
        outline_junction(self, part, true);
    site_paint_piece(self, part, (int)layer);
    /* In a tight corner the verge may double back over the carriageway, and so unpaint it. */
    if (!piece_is_ribbon(part) && layer != LAYER_PAVEMENT) {
        outline_carriageway(self, part);
        paint(self, layer);
    }
}

static ground_layer carriageway_layer(const city *town, const piece *part)
{
    const city_road *road = part->road;
    for (uint32_t i = 0; part->road == NULL && i < part->junction->arms.count; i++) {
        const city_road *arm = &town->roads[town->arms[part->junction->arms.first + i].road];
        if (road == NULL || arm->class < road->class || (arm->class == road->class && arm->surface < road->surface))
            road = arm;
    }
    if (road == NULL || (road->surface != ROAD_GRAVEL && road->surface != ROAD_COBBLES))
        return LAYER_ASPHALT;
    return road->surface == ROAD_GRAVEL ? LAYER_GRAVEL : LAYER_SETTS;
}

static bool is_in_town(const site *self, uint32_t junction)
{
    const plot *home = survey_plot_at(self->all, xy_of(self->town->junctions[junction].centre));
    return home != NULL && home->built_share > TOWN_BUILT_SHARE;
}

/* They reach into each junction, to pave its corners, but leave a roundabout its island. */
static double forecourt_overrun_m(const site *self, uint32_t junction)
{
    return self->town->junctions[junction].kind == JUNCTION_ROUNDABOUT ? 0 : FORECOURT_M / 2;
}

static void paint_forecourts(site *self, const piece *part)
{
    const city_road *road = part->road;
    if (road->class == ROAD_MOTORWAY || road->class == ROAD_SERVICE || (road->flags & ROAD_ROUNDABOUT) ||
        !is_in_town(self, road->from_junction) || !is_in_town(self, road->to_junction))
        return;
    uint32_t last = part->line.count - 1;
    xy before = xy_scale(xy_left(part->left_steps[0]),
                         part->line.points[0].along_m > 0 ? 0 : forecourt_overrun_m(self, road->from_junction));
    xy after =
        xy_scale(xy_left(part->left_steps[last]),
                 line_length_m(part->line) < road->length_m - 1 ? 0 : -forecourt_overrun_m(self, road->to_junction));
    self->outline.count = 0;
    for (uint32_t turn = 0; turn <= 2 * last + 1; turn++) {
        uint32_t i = turn <= last ? turn : 2 * last + 1 - turn;
        xy point = piece_offset(part, i, (turn <= last ? -1 : 1) * (part->half_width_m + FORECOURT_M));
        push_draped(self, xy_add(point, i == 0 ? before : (i == last ? after : (xy){0, 0})));
    }
    paint(self, LAYER_YARD);
}

static void paint_own_piece(site *self, const piece *part)
{
    outline_carriageway(self, part);
    site_paint_piece(self, part, (int)carriageway_layer(self->town, part));
    if (part->structure == ON_BRIDGE || part->structure == IN_TUNNEL)
        paint_with_verges(self, part, part->structure == ON_BRIDGE ? LAYER_BRIDGE : LAYER_TUNNEL);
    else if (part->left_verge_m > 0 || part->right_verge_m > 0)
        paint_with_verges(self, part, LAYER_PAVEMENT);
}

/* Takes the ground away from where it would hide a piece, or show through it. */
static void make_room_in_ground(site *self, const piece *part)
{
    if (part->structure != ON_WALLS && !part->is_low)
        return;
    xyz middle = part->line.points[part->line.count / 2].at;
    bool is_cutting = middle.z < terrain_height(self->all->land, xy_of(middle)) - LEAST_HEADROOM_M;
    paint_with_verges(self, part, part->is_low ? LAYER_UNDER_BRIDGE : (is_cutting ? LAYER_CUTTING : LAYER_HOLE));
}

/* A junction between roads of different slopes is warped, and needs points inside it. */
static void scatter_junction_points(site *self, const piece *junction)
{
    plan_box box = junction->box;
    for (int row = (int)ceil(box.low.y / WARP_STEP_M); row * WARP_STEP_M < box.high.y; row++) {
        for (int column = (int)ceil(box.low.x / WARP_STEP_M); column * WARP_STEP_M < box.high.x; column++) {
            xy point = {column * WARP_STEP_M, row * WARP_STEP_M};
            if (box_holds(self->box, point) && outline_holds(junction->line, point))
                mosaic_add_point(&self->sheet, point);
        }
    }
}

/* Where a road runs along the sector's rim, the rim must follow its crests and dips too. */
static void pin_to_rim(site *self, xy point, double reach_m)
{
    for (int side = 0; side < 4; side++) {
        xy from = box_corner(self->box, side);
        xy to = box_corner(self->box, side + 1);
        if (segment_gap_m(from, to, point) < reach_m)
            mosaic_add_point(&self->sheet, xy_mix(from, to, xy_nearest_share(from, to, point)));
    }
}

/* A road that climbs round a bend is twisted, and two triangles would leave a ridge across it. */
static void scatter_bend_points(site *self, const piece *ribbon)
{
    for (uint32_t i = 1; i < ribbon->line.count; i++) {
        xyz from = ribbon->line.points[i - 1].at;
        xyz to = ribbon->line.points[i].at;
        double turn = fabs(xy_cross(ribbon->left_steps[i - 1], ribbon->left_steps[i]));
        double grade = fabs(to.z - from.z) / xy_distance(xy_of(from), xy_of(to));
        xy middle = xy_mix(xy_of(from), xy_of(to), 0.5);
        if (turn * grade * ribbon->half_width_m > LEAST_TWIST_M && box_holds(self->box, middle))
            mosaic_add_point(&self->sheet, middle);
        pin_to_rim(self, xy_of(to), ribbon->half_width_m);
    }
}

static void paint_roads(site *self, int sheet)
{
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (sheet == GROUND_SHEET && part->road != NULL && part->structure != IN_TUNNEL)
            paint_forecourts(self, part);
        if (!boxes_meet(part->box, self->box))
            continue;
        if (self->pieces.items[i].sheet == sheet) {
            paint_own_piece(self, part);
            if (part->high_z_m > part->low_z_m)
                (piece_is_ribbon(part) ? scatter_bend_points : scatter_junction_points)(self, part);
        } else if (sheet == GROUND_SHEET) {
            make_room_in_ground(self, part);
        } else if (sheet_is_in_way_of(self, sheet, part)) {
            outline_carriageway(self, part);
            site_paint_piece(self, part, LAYER_HOLE);
        }
    }
}

static void scatter_hill_points(site *self)
{
    int steps = (int)(SECTOR_SIZE_M / HILL_STEP_M);
    for (int row = 0; row <= steps; row++)
        for (int column = 0; column <= steps; column++)
            mosaic_add_point(&self->sheet, xy_add_scaled(self->box.low, (xy){column, row}, HILL_STEP_M));
}

static bool is_carriageway(uint8_t colour)
{
    return cover_is_road(cover_in(colour));
}

void lay_out_sheet(site *self, int sheet)
{
    mosaic_begin(&self->sheet, self->box.low, SECTOR_SIZE_M, sheet != GROUND_SHEET || !self->is_flat);
    if (sheet == GROUND_SHEET && !self->is_flat)
        scatter_hill_points(self);
    paint_roads(self, sheet);
    if (sheet == GROUND_SHEET)
        paint_land(self);
    mosaic_resolve(&self->sheet, sheet == GROUND_SHEET ? ground_colour_of : deck_colour_of);
    mosaic_fill_cracks(&self->sheet, is_carriageway);
    tidy_scraps(&self->sheet);
    for (int32_t i = 0; i < (int32_t)self->sheet.vertices.count; i++)
        self->sheet.vertices.items[i].z_m = (float)site_height(self, sheet, xy_of(mosaic_position(&self->sheet, i)));
}
