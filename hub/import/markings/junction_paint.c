#include "markings/junction_paint.h"

#include "markings/road_lines.h"
#include "markings/symbols.h"

#define MINI_ROUNDABOUT_RADIUS_M 1.4
#define LONGEST_MARKED_MOVEMENT_M 80.0

enum {
    MOST_CORNER_POINTS = 64
};

/* How a road's lane is marked on the side away from the kerb. */
typedef enum offside_line {
    OFFSIDE_NONE,
    OFFSIDE_LANE,
    OFFSIDE_CENTRE
} offside_line;

static offside_line offside_of(const city *town, const city_lane *lane)
{
    const city_road *road = &town->roads[lane->road];
    if (!road_is_marked(road))
        return OFFSIDE_NONE;
    if ((town->side == DRIVE_ON_RIGHT ? lane->left : lane->right) != CITY_NONE)
        return OFFSIDE_LANE;
    return road->flags & ROAD_ONE_WAY ? OFFSIDE_NONE : OFFSIDE_CENTRE;
}

/* Whether no other movement from the same lane, or into the same one, comes before this one in going straight on. */
static bool is_main_way(const city *town, const city_junction *junction, const city_lane *movement)
{
    for (const city_lane *other = &town->lanes[junction->movements.first]; other < movement; other++)
        if (other->turn == TURN_STRAIGHT && other->control == CONTROL_PRIORITY &&
            (other->from == movement->from || other->next.first == movement->next.first))
            return false;
    return movement->control == CONTROL_PRIORITY && movement->length_m < LONGEST_MARKED_MOVEMENT_M &&
           (movement->turn == TURN_STRAIGHT || (junction->kind == JUNCTION_JOIN && movement->turn != TURN_BACK));
}

/* An unbroken centre line has a gap at a side street, but not at a driveway. */
static bool has_side_street(const city *town, const city_junction *junction)
{
    uint32_t streets = 0;
    for (uint32_t i = 0; i < junction->arms.count; i++)
        streets += town->roads[town->arms[junction->arms.first + i].road].class != ROAD_SERVICE;
    return streets > 2;
}

/* Carries a lane's offside line across a junction in which it has priority. */
static void paint_through(site *self, const marking_code *code, const piece *part, const city_lane *movement)
{
    const city *town = self->town;
    const city_lane *from = &town->lanes[movement->from];
    const city_lane *to = &town->lanes[movement->next.first];
    offside_line kind = offside_of(town, from);
    /* Both directions share a centre line, so only one of them paints it. */
    if (kind == OFFSIDE_NONE || kind != offside_of(town, to) || (kind == OFFSIDE_CENTRE && from->road > to->road))
        return;
    line_style style = kind == OFFSIDE_LANE ? code->lane : centre_style(town, code, &town->roads[from->road]);
    if (kind == OFFSIDE_CENTRE && style.gap_m == 0 && has_side_street(town, part->junction))
        return;
    brush tool = {self,
                  city_line_of(town, movement->line),
                  0,
                  movement->length_m,
                  road_paint_levels(&town->roads[from->road]),
                  part->structure == IN_TUNNEL,
                  NULL};
    double offset_m = mix(from->width_m, to->width_m, 0.5) / 2;
    brush_along(&tool, style, town->side == DRIVE_ON_RIGHT ? offset_m : -offset_m, 0, movement->length_m);
}

/* Joins the edge lines of two roads along the outline from one mouth to the next. */
static void paint_corner(site *self, const marking_code *code, const piece *part, const city_arm *from,
                         const city_arm *to)
{
    const city_road *roads[] = {&self->town->roads[from->road], &self->town->roads[to->road]};
    double from_m = edge_inset_m(self->town, roads[0], !from->is_road_end);
    double to_m = edge_inset_m(self->town, roads[1], to->is_road_end);
    if (from->corner == CITY_NONE || to->corner == CITY_NONE || isnan(from_m + to_m) || !road_is_marked(roads[0]) ||
        !road_is_marked(roads[1]))
        return;
    uint32_t count = (to->corner + part->line.count - from->corner - 1) % part->line.count + 1;
    if (count < 2 || count > MOST_CORNER_POINTS)
        return;
    city_point points[MOST_CORNER_POINTS];
    for (uint32_t i = 0; i < count; i++)
        points[i] = part->line.points[(from->corner + 1 + i) % part->line.count];
    line_measure(points, count);
    city_point inset[MOST_CORNER_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        double inset_m = mix(from_m, to_m, smoothstep(points[i].along_m / points[count - 1].along_m));
        inset[i].at =
            xyz_add(points[i].at, xyz_at(xy_scale(line_left_step((city_line){points, count}, i), inset_m), 0));
    }
    line_measure(inset, count);
    /* The nose between two roads that part is too short to have a line round it. */
    if (inset[count - 1].along_m < from_m + to_m)
        return;
    brush tool = {self, {inset, count}, 0, INFINITY, road_paint_levels(roads[0]), part->structure == IN_TUNNEL, NULL};
    brush_along(&tool, edge_style(self->town, code, roads[0], !from->is_road_end), 0, 0, inset[count - 1].along_m);
}

void paint_junction(site *self, const marking_code *code, const piece *part)
{
    const city_junction *junction = part->junction;
    const city_arm *arms = &self->town->arms[junction->arms.first];
    for (uint32_t i = 0; i < junction->arms.count && junction->arms.count > 1; i++)
        paint_corner(self, code, part, &arms[i], &arms[(i + 1) % junction->arms.count]);
    if (junction->kind == JUNCTION_MINI_ROUNDABOUT)
        paint_disc(self, junction->centre, MINI_ROUNDABOUT_RADIUS_M);
    if (junction->kind != JUNCTION_JOIN && junction->kind != JUNCTION_PRIORITY && junction->kind != JUNCTION_ROUNDABOUT)
        return;
    for (uint32_t i = 0; i < junction->movements.count; i++) {
        const city_lane *movement = &self->town->lanes[junction->movements.first + i];
        if (is_main_way(self->town, junction, movement))
            paint_through(self, code, part, movement);
    }
}
