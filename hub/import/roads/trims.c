/* How far each road must be cut back from a junction: first to be clear of the other roads, then to leave room for a
 * rounded kerb, a bend or a change of width. */
#include "roads/graph.h"

#define LEAST_TRIM_M 0.6
#define MOST_OVERLAP_M 50.0      /* roads that part from one vertex */
#define MOST_SIDE_OVERLAP_M 25.0 /* roads from different vertices, which may just run side by side */
#define SIDE_OVERLAP_ALLOWED_M 1.0
#define NEVER_CLEAR_M 12.0
#define KERB_RADIUS_M 5.0
#define SERVICE_KERB_RADIUS_M 3.6
#define BEND_RADIUS_M 9.0
#define MOST_KERB_M 11.0
#define NOSE_M 1.0
#define ACUTE_RAD 0.7
#define ACUTE_NEEDED_SHARE 0.35
#define ONWARD_RAD 2.35
#define TURNING_CIRCLE_TRIM_M 13.0
#define DEAD_END_TRIM_M 3.0

typedef struct trim {
    double needed_m, wanted_m;
} trim;

/* How far the arm's mouth, this far out, is from the other edge's line near the junction. */
static double mouth_gap_m(const road_graph *self, end_id arm, double out_m, end_id other)
{
    line_pose pose = end_pose(self, arm, out_m);
    xy across = xy_scale(xy_left(pose.forward), road_half_width_m(&edge_of(self, arm)->profile));
    const path *line = &edge_of(self, other)->line;
    double length_m = path_length_m(line);
    double reach_m = fmin(out_m + NEVER_CLEAR_M, arm / 2 == other / 2 ? length_m / 2 : length_m);
    double gap_m = INFINITY;
    for (size_t i = 0; i + 1 < line->count; i++) {
        const city_point *near = &line->items[other % 2 == 0 ? i : line->count - 1 - i];
        const city_point *far = other % 2 == 0 ? near + 1 : near - 1;
        if ((other % 2 == 0 ? near->along_m : length_m - near->along_m) > reach_m)
            break;
        segment_gap gap = segment_gap_between(xy_add(xy_of(pose.at), across), xy_sub(xy_of(pose.at), across),
                                              xy_of(near->at), xy_of(far->at));
        gap_m = fmin(gap_m, gap.distance_m);
    }
    return gap_m;
}

/* Negative when the mouth is clear from the start, by that much. NAN when it never is. */
static double distance_to_clear_m(const road_graph *self, end_id arm, end_id other, bool shares_vertex)
{
    const double slack_m = 0.1;
    double clearance_m =
        road_half_width_m(&edge_of(self, other)->profile) - (shares_vertex ? 0 : SIDE_OVERLAP_ALLOWED_M);
    double most_m =
        fmin(shares_vertex ? MOST_OVERLAP_M : MOST_SIDE_OVERLAP_M, path_length_m(&edge_of(self, arm)->line));
    for (double out_m = 0; out_m <= most_m;) {
        double lack_m = clearance_m - mouth_gap_m(self, arm, out_m, other);
        if (lack_m < slack_m)
            return (out_m > 0 ? out_m : lack_m) + (shares_vertex ? 0 : SIDE_OVERLAP_ALLOWED_M);
        out_m += fmax(lack_m, slack_m * fmax(out_m, 2));
    }
    return most_m < MOST_SIDE_OVERLAP_M ? most_m : NAN;
}

static bool can_turn_between(const road_graph *self, end_id a, end_id b)
{
    return (end_is_entry(self, a) && end_is_exit(self, b)) || (end_is_entry(self, b) && end_is_exit(self, a));
}

static double kerb_length_m(const road_graph *self, end_id arm, end_id other, double angle_rad)
{
    bool is_service =
        edge_of(self, arm)->profile.class == ROAD_SERVICE || edge_of(self, other)->profile.class == ROAD_SERVICE;
    if (angle_rad < ACUTE_RAD)
        return NOSE_M;
    double radius_m = !can_turn_between(self, arm, other) ? 2 * NOSE_M
                      : is_service                        ? SERVICE_KERB_RADIUS_M
                                                          : KERB_RADIUS_M;
    return fmin(radius_m / tan(angle_rad / 2), MOST_KERB_M);
}

/* How far sideways the lanes of one direction may have to move, apart from any change in the whole width. */
static double change_of_layout_m(const road_graph *self, end_id leaving, end_id other_leaving)
{
    const road_half *a = lanes_leaving(self, leaving);
    const road_half *b = lanes_leaving(self, other_leaving);
    if (a->lane_count != b->lane_count || a->bus_lanes != b->bus_lanes)
        return edge_of(self, leaving)->profile.lane_width_m;
    return fabsf(a->cycle_m + a->parking_m + a->shoulder_m - b->cycle_m - b->parking_m - b->shoulder_m) / 2;
}

/* The other road carries on from this one. */
static trim trim_for_onward_road(const road_graph *self, end_id arm, end_id other, double angle_rad)
{
    const road_profile *own = &edge_of(self, arm)->profile;
    const road_profile *next = &edge_of(self, other)->profile;
    if (own->class == ROAD_SERVICE && next->class != ROAD_SERVICE && vertex_of(self, arm)->ends.count > 2)
        return (trim){0};
    double bend = tan((M_PI - angle_rad) / 2);
    double half_width_m = fmax(road_half_width_m(own), road_half_width_m(next));
    double shift_m = fabs(road_half_width_m(own) - road_half_width_m(next)) +
                     fmax(change_of_layout_m(self, arm, far_end(other)), change_of_layout_m(self, far_end(arm), other));
    /* A lane moves sideways by about a metre for each half second of travel. */
    double taper_m =
        clamp(fminf(own->halves[0].limit_m_s, next->halves[0].limit_m_s) / 4, 2, 8) * fmin(shift_m, own->lane_width_m);
    bool is_plain_join = vertex_of(self, arm)->ends.count == 2;
    return (trim){half_width_m * bend, (half_width_m + BEND_RADIUS_M) * bend + (is_plain_join ? taper_m : taper_m / 2)};
}

static trim trim_for(const road_graph *self, end_id arm, end_id other)
{
    const double look_m = 4;
    bool shares_vertex = end_of(self, arm)->vertex == end_of(self, other)->vertex;
    double angle_rad =
        fabs(turn_between_rad(end_pose(self, arm, look_m).forward, end_pose(self, other, look_m).forward));
    if (angle_rad > ONWARD_RAD)
        return shares_vertex ? trim_for_onward_road(self, arm, other, angle_rad) : (trim){0};
    double clear_m = distance_to_clear_m(self, arm, other, shares_vertex);
    if (isnan(clear_m))
        clear_m = shares_vertex ? NEVER_CLEAR_M : 0;
    return (trim){angle_rad < ACUTE_RAD ? ACUTE_NEEDED_SHARE * clear_m : clear_m,
                  clear_m + kerb_length_m(self, arm, other, angle_rad)};
}

static trim trim_for_dead_end(const road_graph *self, const graph_junction *junction)
{
    if (junction->marks & MARK_TURNING_CIRCLE)
        return (trim){TURNING_CIRCLE_TRIM_M, TURNING_CIRCLE_TRIM_M};
    return (trim){0, edge_of(self, junction->arms.items[0])->profile.flags & ROAD_ONE_WAY ? 0 : DEAD_END_TRIM_M};
}

static trim trim_for_arm(const road_graph *self, const graph_junction *junction, end_id arm)
{
    const double mini_roundabout_m = 9;
    trim most = {LEAST_TRIM_M, junction->marks & MARK_MINI_ROUNDABOUT ? mini_roundabout_m : LEAST_TRIM_M};
    for (size_t v = 0; v < junction->vertices.count; v++) {
        const index_list *ends = &self->vertices.items[junction->vertices.items[v]].ends;
        for (size_t i = 0; i < ends->count; i++) {
            end_id other = ends->items[i];
            bool is_beside = end_of(self, other)->vertex == end_of(self, arm)->vertex;
            if (other == arm || edge_of(self, other)->line.count < 2 ||
                (edge_of(self, other)->state != EDGE_ROAD && !is_beside))
                continue;
            trim own = trim_for(self, arm, other);
            most = (trim){fmax(most.needed_m, own.needed_m), fmax(most.wanted_m, own.wanted_m)};
        }
    }
    return most;
}

void junction_measure_trims(road_graph *self, const graph_junction *junction)
{
    for (size_t i = 0; i < junction->arms.count; i++) {
        end_id arm = junction->arms.items[i];
        trim own = junction->arms.count == 1 ? trim_for_dead_end(self, junction) : trim_for_arm(self, junction, arm);
        end_of(self, arm)->needed_m = own.needed_m;
        end_of(self, arm)->trim_m = fmax(own.needed_m, own.wanted_m);
    }
}
