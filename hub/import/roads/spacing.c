/* A map draws a road as a line, and often draws two closer than their widths allow. This eases them apart, so that
 * vehicles in their lanes do not meet. */
#include "city/segment_grid.h"
#include "roads/graph.h"

#define GAP_M 0.1
#define TOLERANCE_M 0.2
#define WIDEST_PAIR_M 20.0
#define CELL_M 16.0
#define STEP_M 6.0
#define MOST_PUSH_M 1.0 /* in one round */
#define EASING_SLOPE 0.025
#define PARALLEL_COSINE 0.85
#define OVERHANG_M 0.4
#define SIMPLIFY_M 0.03

enum {
    ROUNDS = 5,
    FOLLOWING_ROUNDS = 2,
};

typedef struct line_piece {
    uint32_t edge;
    xy from, to;
} line_piece;

typedef struct spacer {
    road_graph *graph;
    double *half_widths_m; /* by edge */
    xy *shifts;            /* by end: how far it has been moved */
    bool *is_crowded;      /* by edge */
    index_list crowded;    /* edges */
    ARRAY(line_piece) pieces;
    segment_grid grid;
    ARRAY(xy) pushes; /* by point: x to the left and y to the right, neither negative */
} spacer;

static void index_pieces(spacer *self)
{
    segment_grid_free(&self->grid);
    self->grid = (segment_grid){.cell_m = CELL_M};
    self->pieces.count = 0;
    for (size_t i = 0; i < self->crowded.count; i++) {
        const path *line = &self->graph->edges.items[self->crowded.items[i]].line;
        for (size_t point = 1; point < line->count; point++) {
            line_piece piece = {self->crowded.items[i], xy_of(line->items[point - 1].at), xy_of(line->items[point].at)};
            segment_grid_add(&self->grid, (uint32_t)self->pieces.count, piece.from, piece.to);
            ARRAY_PUSH(&self->pieces, piece);
        }
    }
    segment_grid_finish(&self->grid);
}

/* How far the road must move to its left (x) and to its right (y) here. A bigger road moves less. One on another
 * layer counts only where the two just brush. */
static xy push_at(const spacer *self, uint32_t edge, line_pose pose)
{
    const road_profile *own = &self->graph->edges.items[edge].profile;
    xy at = xy_of(pose.at);
    xy push = {0};
    grid_search search = segment_grid_search(&self->grid, at, at, MIN(WIDEST_PAIR_M, 3 * self->half_widths_m[edge]));
    for (uint32_t index; grid_search_next(&search, &index);) {
        const line_piece *piece = &self->pieces.items[index];
        if (piece->edge == edge)
            continue;
        xy gap = xy_to_local(xy_sub(xy_mix(piece->from, piece->to, xy_nearest_share(piece->from, piece->to, at)), at),
                             pose.forward);
        double lack_m = self->half_widths_m[edge] + self->half_widths_m[piece->edge] + GAP_M - fabs(gap.y);
        const road_profile *other = &self->graph->edges.items[piece->edge].profile;
        if (lack_m < TOLERANCE_M || fabs(gap.x) > OVERHANG_M + fabs(gap.y) / 3 ||
            (other->layer != own->layer && fabs(gap.y) < lack_m) ||
            fabs(xy_dot(pose.forward, xy_unit(xy_sub(piece->to, piece->from)))) < PARALLEL_COSINE)
            continue;
        self->is_crowded[edge] = self->is_crowded[piece->edge] = true;
        double share = own->class == other->class ? 0.5 : own->class > other->class ? 0.85 : 0.15;
        double *side = gap.y < 0 ? &push.x : &push.y;
        *side = fmax(*side, fmin(lack_m * share, MOST_PUSH_M));
    }
    return push;
}

static int steps_along(const path *line)
{
    return (int)ceil(path_length_m(line) / STEP_M);
}

static void keep_crowded(spacer *self)
{
    size_t kept = 0;
    for (size_t i = 0; i < self->crowded.count; i++)
        if (self->is_crowded[self->crowded.items[i]])
            self->crowded.items[kept++] = self->crowded.items[i];
    self->crowded.count = kept;
}

static void find_crowded(spacer *self)
{
    index_pieces(self);
    for (size_t i = 0; i < self->crowded.count; i++) {
        const path *line = &self->graph->edges.items[self->crowded.items[i]].line;
        int steps = (steps_along(line) + 1) / 2;
        for (int step = 0; step <= steps; step++)
            push_at(self, self->crowded.items[i], line_pose_at(path_line(line), path_length_m(line) * step / steps));
    }
    keep_crowded(self);
}

/* A push fades along the road, so that it bends it only gently. */
static void spread(xy *push, xy neighbour, double distance_m)
{
    *push = (xy){fmax(push->x, neighbour.x - EASING_SLOPE * distance_m),
                 fmax(push->y, neighbour.y - EASING_SLOPE * distance_m)};
}

/* The other side of a plain join, or the end itself where there is none. */
static end_id joined_end(const spacer *self, end_id end)
{
    const index_list *arms = &junction_of(self->graph, end)->arms;
    return arms->count == 2 ? arms->items[arms->items[0] == end] : end;
}

/* A join is too short to swerve in, so a road follows the one that it joins. */
static xy push_to_follow(const spacer *self, end_id end, xy left)
{
    xy own = self->shifts[end];
    xy other = self->shifts[joined_end(self, end)];
    double behind_m = xy_length(other) > xy_length(own) ? xy_dot(xy_sub(other, own), left) : 0;
    return (xy){fmax(behind_m, 0), fmax(-behind_m, 0)};
}

static void note_shift(spacer *self, end_id end, xy shift)
{
    self->shifts[end] = xy_add(self->shifts[end], shift);
    uint32_t joined = joined_end(self, end) / 2;
    if (!self->is_crowded[joined] && xy_length(self->shifts[end]) > TOLERANCE_M / 4) {
        self->is_crowded[joined] = true;
        path_divide(&self->graph->edges.items[joined].line, STEP_M);
        ARRAY_PUSH(&self->crowded, joined);
    }
}

static void ease_edge(spacer *self, uint32_t edge, bool only_follows)
{
    path *line = &self->graph->edges.items[edge].line;
    const city_point *points = line->items;
    ARRAY_RESERVE(&self->pushes, line->count);
    xy *pushes = self->pushes.items;
    for (uint32_t i = 0; i < line->count; i++) {
        line_pose pose = {points[i].at, xy_scale(xy_left(xy_unit(line_left_step(path_line(line), i))), -1)};
        pushes[i] = only_follows ? (xy){0, 0} : push_at(self, edge, pose);
        if (i == 0 || i + 1 == line->count)
            spread(&pushes[i], push_to_follow(self, 2 * edge + (i > 0), xy_left(pose.forward)), 0);
        if (i > 0)
            spread(&pushes[i], pushes[i - 1], points[i].along_m - points[i - 1].along_m);
    }
    for (size_t i = line->count - 1; i > 0; i--)
        spread(&pushes[i - 1], pushes[i], points[i].along_m - points[i - 1].along_m);
    path eased = {0};
    for (uint32_t i = 0; i < line->count; i++)
        path_add(&eased, xyz_at(xy_add_scaled(xy_of(points[i].at), line_left_step(path_line(line), i),
                                              pushes[i].x - pushes[i].y),
                                0));
    note_shift(self, 2 * edge, xy_sub(xy_of(eased.items[0].at), xy_of(points[0].at)));
    note_shift(self, 2 * edge + 1, xy_sub(xy_of(ARRAY_LAST(&eased).at), xy_of(ARRAY_LAST(line).at)));
    path spare = eased.count < 2 ? eased : *line;
    *line = eased.count < 2 ? *line : eased;
    ARRAY_FREE(&spare);
}

static void move_centres(const spacer *self)
{
    const road_graph *graph = self->graph;
    for (graph_junction *junction = graph->junctions.items; junction < graph->junctions.items + graph->junctions.count;
         junction++)
        for (size_t i = 0; i < junction->arms.count; i++)
            junction->centre =
                xyz_add(junction->centre,
                        xyz_at(xy_scale(self->shifts[junction->arms.items[i]], 1 / (double)junction->arms.count), 0));
}

void graph_space_roads(road_graph *self)
{
    g_autofree double *half_widths_m = g_new(double, self->edges.count + 1);
    g_autofree bool *is_crowded = g_new0(bool, self->edges.count + 1);
    g_autofree xy *shifts = g_new0(xy, 2 * self->edges.count + 1);
    spacer work = {.graph = self, .half_widths_m = half_widths_m, .shifts = shifts, .is_crowded = is_crowded};
    for (uint32_t i = 0; i < self->edges.count; i++) {
        half_widths_m[i] = road_half_width_m(&self->edges.items[i].profile);
        if (self->edges.items[i].state == EDGE_ROAD)
            ARRAY_PUSH(&work.crowded, i);
    }
    find_crowded(&work);
    for (size_t i = 0; i < work.crowded.count; i++)
        path_divide(&self->edges.items[work.crowded.items[i]].line, STEP_M);
    for (int round = 0; round < ROUNDS + FOLLOWING_ROUNDS; round++) {
        index_pieces(&work);
        for (size_t i = 0; i < work.crowded.count; i++)
            ease_edge(&work, work.crowded.items[i], round >= ROUNDS);
    }
    for (size_t i = 0; i < work.crowded.count; i++)
        path_simplify(&self->edges.items[work.crowded.items[i]].line, SIMPLIFY_M);
    move_centres(&work);
    segment_grid_free(&work.grid);
    ARRAY_FREE(&work.crowded);
    ARRAY_FREE(&work.pieces);
    ARRAY_FREE(&work.pushes);
}
