/* The lines of a junction's movements, and its outline. */
#include "lanes/plan.h"

#define TURNING_PATH_M 6.2
#define MOVEMENT_TOLERANCE_M 0.035
#define KERB_TOLERANCE_M 0.07
#define NOSE_RAD 2.6
#define STUB_END_M 3.0
#define TOUCHING_M 1e-4
#define SWING_RADIUS_M 4.6
#define SWING_STEP_RAD 0.1

enum {
    MOST_SWING_STEPS = 6
};

static bool has_turning_circle(const junction_plan *self)
{
    const plan_arm *arm = &self->arms[0];
    return self->arm_count == 1 && self->source->marks & MARK_TURNING_CIRCLE &&
           xy_distance(xy_of(arm->mouth.at), xy_of(self->source->centre)) > TURNING_CIRCLE_M;
}

/* Out to one side of the circle, round its far end and back. `sense` is 1 for anticlockwise. */
static void add_loop(path *line, const junction_plan *self, line_pose from, line_pose to, double radius_m, double sense,
                     double tolerance_m)
{
    xyz centre = self->source->centre;
    xy forward = xy_unit(xy_sub(xy_of(centre), xy_of(self->arms[0].mouth.at)));
    xy outwards = xy_scale(xy_left(forward), -sense);
    for (int quarter = 0; quarter < 3; quarter++) {
        line_pose next = {xyz_at(xy_add_scaled(xy_of(centre), outwards, radius_m), centre.z), forward};
        path_add_curve(line, from, next, tolerance_m);
        from = next;
        outwards = forward;
        forward = xy_scale(xy_left(forward), sense);
    }
    path_add_curve(line, from, to, tolerance_m);
}

/* Where a car at full lock gets to, once it has turned by `turn_rad`. `way` is 1 for ahead, and -1 for where it was. */
static line_pose pose_on_full_lock(line_pose start, double turn_rad, double way)
{
    xy local = {way * sin(fabs(turn_rad)), copysign(1 - cos(turn_rad), turn_rad)};
    return (line_pose){xyz_add(start.at, xyz_at(xy_to_world(xy_scale(local, SWING_RADIUS_M), start.forward), 0)),
                       xy_to_world(xy_from_heading(way * turn_rad), start.forward)};
}

/* Where a corner is too near one end, as off a small roundabout, a driver runs wide on full lock and steers back into
 * the lane. Leaves the line alone unless that is gentle enough. */
static bool swing_wide(path *line, line_pose from, line_pose to)
{
    xy across = xy_sub(xy_of(to.at), xy_of(from.at));
    double turn_rad = turn_between_rad(from.forward, to.forward);
    bool is_corner_near_start = xy_dot(across, from.forward) < xy_dot(across, to.forward);
    for (int step = 0; step <= MOST_SWING_STEPS; step++) {
        line_pose widest =
            pose_on_full_lock(is_corner_near_start ? from : to, turn_rad + copysign(step * SWING_STEP_RAD, turn_rad),
                              is_corner_near_start ? 1 : -1);
        double first_m = xy_distance(xy_of(from.at), xy_of(widest.at));
        widest.at.z = mix(from.at.z, to.at.z, first_m / (first_m + xy_distance(xy_of(widest.at), xy_of(to.at))));
        path swung = {0};
        path_add_curve(&swung, from, widest, MOVEMENT_TOLERANCE_M);
        path_add_curve(&swung, widest, to, MOVEMENT_TOLERANCE_M);
        if (swung.count > 2 &&
            line_least_radius_m(path_line(&swung), from.forward, to.forward) >= LEAST_BEND_RADIUS_M) {
            ARRAY_FREE(line);
            *line = swung;
            return true;
        }
        ARRAY_FREE(&swung);
    }
    return false;
}

static bool joins_public_roads(const junction_plan *self, const movement *move)
{
    return self->arms[move->from_arm].road->class != ROAD_SERVICE &&
           self->arms[move->to_arm].road->class != ROAD_SERVICE;
}

static void trace_movement(junction_plan *self, movement *move)
{
    line_pose from = entry_pose(self, move->from_arm, move->from_lane);
    line_pose to = exit_pose(self, move->to_arm, move->to_lane);
    path *line = &self->scratch;
    line->count = 0;
    if (has_turning_circle(self))
        add_loop(line, self, from, to, TURNING_PATH_M, far_turn(self) == TURN_LEFT ? 1 : -1, MOVEMENT_TOLERANCE_M);
    else
        path_add_curve(line, from, to, MOVEMENT_TOLERANCE_M);
    if (line->count < 2)
        path_add(line, xyz_add(from.at, xyz_at(xy_scale(from.forward, 0.1), 0)));
    move->is_tight = line_least_radius_m(path_line(line), from.forward, to.forward) <
                     (move->turn == TURN_BACK ? LEAST_U_TURN_RADIUS_M : LEAST_BEND_RADIUS_M);
    if (move->is_tight && move->turn != TURN_BACK && joins_public_roads(self, move))
        move->is_tight = !swing_wide(line, from, to);
    path_drape(line, path_line(&self->outline));
    move->line = (city_span){(uint32_t)self->points.count, (uint32_t)line->count};
    for (size_t i = 0; i < line->count; i++)
        ARRAY_PUSH(&self->points, line->items[i]);
}

static line_pose corner_of(const junction_plan *self, int arm, double side)
{
    return mouth_corner(self->draft->graph, self->arms[arm % self->arm_count].end, side);
}

static void add_kerb(junction_plan *self, line_pose from, line_pose to)
{
    xy gap = xy_sub(xy_of(to.at), xy_of(from.at));
    if (has_turning_circle(self)) {
        add_loop(&self->outline, self, from, to, fmax(TURNING_CIRCLE_M, self->arms[0].road->half_width_m + 1), 1,
                 KERB_TOLERANCE_M);
    } else if (self->arm_count == 1) {
        path_add(&self->outline, xyz_add(from.at, xyz_at(xy_scale(from.forward, STUB_END_M), 0)));
        path_add(&self->outline, xyz_add(to.at, xyz_at(xy_scale(from.forward, STUB_END_M), 0)));
    } else if (xy_dot(gap, from.forward) > 0 && xy_dot(gap, to.forward) > 0 &&
               fabs(turn_between_rad(from.forward, to.forward)) < NOSE_RAD) {
        path_add_curve(&self->outline, from, to, KERB_TOLERANCE_M);
    }
    path_add(&self->outline, to.at);
}

static bool is_simple_and_anticlockwise(const path *ring)
{
    double area = 0;
    xy first = xy_of(ring->items[0].at);
    for (size_t i = 0; i < ring->count; i++) {
        xy from = xy_of(ring->items[i].at);
        xy to = xy_of(ring->items[(i + 1) % ring->count].at);
        area += xy_cross(xy_sub(from, first), xy_sub(to, first));
        for (size_t j = i + 2; j < ring->count - (i == 0); j++) {
            xy other_from = xy_of(ring->items[j].at);
            xy other_to = xy_of(ring->items[(j + 1) % ring->count].at);
            bool is_astride = xy_cross(xy_sub(to, from), xy_sub(other_from, from)) *
                                  xy_cross(xy_sub(to, from), xy_sub(other_to, from)) <=
                              0;
            if (is_astride && segment_gap_between(from, to, other_from, other_to).distance_m < TOUCHING_M)
                return false;
        }
    }
    return area > 0;
}

/* Where mouths overlap, the outline is the tightest convex one round them (by gift wrapping). */
static void wrap_mouths(junction_plan *self)
{
    xyz corners[2 * MOST_ARMS] = {0};
    int count = 2 * self->arm_count;
    int start = 0;
    for (int i = 0; i < count; i++) {
        corners[i] = corner_of(self, i / 2, i % 2 ? 1 : -1).at;
        self->arms[i / 2].corner = CITY_NONE;
        if (corners[i].x < corners[start].x || (corners[i].x == corners[start].x && corners[i].y < corners[start].y))
            start = i;
    }
    self->outline.count = 0;
    for (int at = start, steps = 0; steps < count && (steps == 0 || at != start); steps++) {
        path_add(&self->outline, corners[at]);
        int next = at ^ 1;
        for (int i = 0; i < count; i++)
            if (xy_cross(xy_sub(xy_of(corners[next]), xy_of(corners[at])),
                         xy_sub(xy_of(corners[i]), xy_of(corners[at]))) < -TOUCHING_M)
                next = i;
        if (at % 2 == 0 && next == at + 1)
            self->arms[at / 2].corner = (uint32_t)self->outline.count - 1;
        at = next;
    }
    if (self->outline.count >= 3 && is_simple_and_anticlockwise(&self->outline))
        return;
    self->outline.count = 0;
    for (int i = 0; i < self->arm_count; i++)
        self->arms[i].corner = CITY_NONE;
}

static void trace_outline(junction_plan *self)
{
    path *ring = &self->outline;
    path_add(ring, corner_of(self, 0, -1).at);
    for (int i = 0; i < self->arm_count; i++) {
        self->arms[i].corner = (uint32_t)ring->count - 1;
        path_add(ring, corner_of(self, i, 1).at);
        add_kerb(self, corner_of(self, i, 1), corner_of(self, i + 1, -1));
    }
    ring->count--;
    if (!is_simple_and_anticlockwise(ring))
        wrap_mouths(self);
}

void plan_shapes(junction_plan *self)
{
    if (self->arm_count > 1 || self->movements.count > 0)
        trace_outline(self);
    for (size_t i = 0; i < self->movements.count; i++)
        trace_movement(self, &self->movements.items[i]);
}
