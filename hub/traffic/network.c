#include "traffic/network.h"

#include "motion/body.h"

#include <glib.h>

#define PIECE_M 6.0
#define CELL_M 8.0
#define MARGIN_M 0.1
#define CORNERING_M_S2 2.0
#define SLOWING_M_S2 1.1
#define SLOWEST_BEND_M_S 2.5
#define BEND_CHORD_M 6.0
#define TIGHTEST_BUS_SAG_M 0.8

static xy extended_point(city_line line, double along_m)
{
    line_pose pose = line_pose_at(line, along_m);
    return xy_add_scaled(xy_of(pose.at), pose.forward, along_m - clamp(along_m, 0, line_length_m(line)));
}

/* How far the line strays from a chord that is centred here. A body's middle cuts in by this much, and its ends swing
 * out by about the same. */
static double sag_m(city_line line, double along_m, double half_chord_m)
{
    if (line.count == 2)
        return 0;
    xy behind = extended_point(line, along_m - half_chord_m), ahead = extended_point(line, along_m + half_chord_m);
    return fabs(xy_cross(xy_unit(xy_sub(ahead, behind)), xy_sub(extended_point(line, along_m), behind)));
}

static double body_sag_m(city_line line, double along_m, body_model model)
{
    return sag_m(line, along_m, AXLE_SHARE * body_shape_of(model)->length_m);
}

bool network_fits_buses(const network *self, const city_lane *lane)
{
    const city *town = self->town;
    bool has_room_beside = lane_is_movement(lane) || network_road_of(self, lane)->strips.count == 1;
    double room_m =
        has_room_beside ? TIGHTEST_BUS_SAG_M : (lane->width_m - body_shape_of(BODY_BUS)->width_m) / 2 - MARGIN_M;
    city_line line = city_line_of(town, lane->line);
    for (uint32_t point = 0; point < line.count; point++)
        if (body_sag_m(line, line.points[point].along_m, BODY_BUS) >= room_m)
            return false;
    return true;
}

static double reach_m(const lane_facts *facts, city_line line, double from_m, double to_m)
{
    if (facts->users == 0)
        return 0;
    body_model widest = (facts->users & USER_BUS) != 0 ? BODY_BUS : BODY_VAN;
    double sag = fmax(body_sag_m(line, from_m, widest), body_sag_m(line, to_m, widest));
    return fmin(WIDEST_REACH_M, body_shape_of(widest)->width_m / 2 + sag + MARGIN_M);
}

static void cut_pieces(network *self, uint32_t lane)
{
    city_line line = city_line_of(self->town, self->town->lanes[lane].line);
    lane_facts *facts = &self->lanes[lane];
    facts->pieces.first = (uint32_t)self->pieces.count;
    for (const city_point *from = line.points, *to = from + 1; to < line.points + line.count; from++, to++) {
        int count = (int)ceil((to->along_m - from->along_m) / PIECE_M);
        double length_m = (to->along_m - from->along_m) / count;
        xy along = xy_unit(xy_sub(xy_of(to->at), xy_of(from->at)));
        for (int cut = 0; cut < count; cut++) {
            double start_m = from->along_m + cut * length_m;
            xy start = xy_add_scaled(xy_of(from->at), along, cut * length_m);
            segment_grid_add(&self->grid, (uint32_t)self->pieces.count, start, xy_add_scaled(start, along, length_m));
            ARRAY_PUSH(&self->pieces, (lane_piece){start, along, (float)length_m, (float)start_m,
                                                   (float)mix(from->at.z, to->at.z, (cut + 0.5) / count),
                                                   (float)reach_m(facts, line, start_m, start_m + length_m), lane});
        }
    }
    facts->pieces.count = (uint32_t)self->pieces.count - facts->pieces.first;
}

static void set_speeds(network *self, const city_lane *lane)
{
    city_line line = city_line_of(self->town, lane->line);
    float *speeds = self->point_speeds_m_s + lane->line.first;
    for (uint32_t point = line.count; point-- > 0;) {
        double curvature = 8 * sag_m(line, line.points[point].along_m, BEND_CHORD_M / 2) / square(BEND_CHORD_M);
        double speed_m_s = fmin(lane->limit_m_s, fmax(SLOWEST_BEND_M_S, sqrt(CORNERING_M_S2 / fmax(curvature, 1e-6))));
        if (point + 1 < line.count)
            speed_m_s =
                fmin(speed_m_s, sqrt(square(speeds[point + 1]) +
                                     2 * SLOWING_M_S2 * (line.points[point + 1].along_m - line.points[point].along_m)));
        speeds[point] = (float)speed_m_s;
    }
}

network network_make(const city *town)
{
    network self = {.town = town,
                    .lanes = g_new0(lane_facts, town->lane_count),
                    .point_speeds_m_s = g_new0(float, town->point_count),
                    .grid = {.cell_m = CELL_M}};
    network_open_lanes(&self);
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        cut_pieces(&self, lane);
        if (self.lanes[lane].users != 0)
            set_speeds(&self, &town->lanes[lane]);
    }
    segment_grid_finish(&self.grid);
    return self;
}

network network_share(const network *original)
{
    network self = *original;
    self.lanes = g_memdup2(original->lanes, original->town->lane_count * sizeof *self.lanes);
    self.is_sharing = true;
    return self;
}

void network_free(network *self)
{
    g_free(self->lanes);
    ARRAY_FREE(&self->zones);
    if (self->is_sharing)
        return;
    g_free(self->point_speeds_m_s);
    ARRAY_FREE(&self->pieces);
    ARRAY_FREE(&self->entries);
    segment_grid_free(&self->grid);
}

bool network_is_clear_of_lanes(const network *self, xyz place, double clearance_m)
{
    grid_search search = segment_grid_search(&self->grid, xy_of(place), xy_of(place), WIDEST_REACH_M + clearance_m);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const lane_piece *piece = &self->pieces.items[index];
        if (piece->reach_m > 0 && fabs(piece->z - place.z) < SAME_LEVEL_M &&
            piece_foot_of(piece, xy_of(place)).distance_m < piece->reach_m + clearance_m)
            return false;
    }
    return true;
}

uint32_t network_oncoming_lane(const network *self, uint32_t lane)
{
    const city *town = self->town;
    const city_road *road = &town->roads[town->lanes[lane].road];
    const city_strip *strips = &town->strips[road->strips.first];
    for (uint32_t strip = 0; strip + 1 < road->strips.count; strip++)
        if (strips[strip].direction != strips[strip + 1].direction &&
            (strips[strip].lane == lane || strips[strip + 1].lane == lane))
            return strips[strip].lane == lane ? strips[strip + 1].lane : strips[strip].lane;
    return CITY_NONE;
}

double network_along_beside(const network *self, uint32_t lane, double along_m, uint32_t other)
{
    const city *town = self->town;
    line_pose place = line_pose_at(city_line_of(town, town->lanes[lane].line), along_m);
    return line_nearest(city_line_of(town, town->lanes[other].line), xy_of(place.at)).along_m;
}
