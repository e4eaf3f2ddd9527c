#include "mosaic/triangulation.h"

#include <string.h>

enum side_bit {
    WEST = 1,
    EAST = 2,
    SOUTH = 4,
    NORTH = 8
};

void mosaic_begin(mosaic *self, xy corner, double side_m, bool has_relief)
{
    self->has_relief = has_relief;
    self->corner = corner;
    self->side = (int32_t)lrint(side_m / MOSAIC_STEP_M);
    self->corner_windings = (mosaic_windings){0};
    self->strokes.count = self->changes.count = 0;
    for (int wall = 0; wall <= RIM_WALL; wall++) {
        mosaic_windings change = {0};
        if (wall >= FIRST_LAYER_WALL && wall < RIM_WALL)
            change[wall - FIRST_LAYER_WALL] = 1;
        ARRAY_PUSH(&self->changes, change);
    }
    triangulation_begin(self);
}

void mosaic_free(mosaic *self)
{
    ARRAY_FREE(&self->vertices);
    ARRAY_FREE(&self->edges);
    ARRAY_FREE(&self->colours);
    ARRAY_FREE(&self->changes);
    ARRAY_FREE(&self->windings);
    ARRAY_FREE(&self->strokes);
    ARRAY_FREE(&self->crossed);
    ARRAY_FREE(&self->pending);
}

static xy in_steps(const mosaic *self, xy point)
{
    return xy_scale(xy_sub(point, self->corner), 1 / MOSAIC_STEP_M);
}

static unsigned sides_beyond(const mosaic *self, xy steps)
{
    return (steps.x < 0 ? WEST : 0U) | (steps.x > self->side ? EAST : 0U) | (steps.y < 0 ? SOUTH : 0U) |
           (steps.y > self->side ? NORTH : 0U);
}

static mosaic_vertex nearest_in_square(const mosaic *self, xy steps)
{
    return (mosaic_vertex){.x = (int32_t)(clamp(steps.x, 0, self->side) + 0.5),
                           .y = (int32_t)(clamp(steps.y, 0, self->side) + 0.5),
                           .edge = MOSAIC_NONE};
}

/* A pen follows a ring, pressed into the square: what lies outside runs along the rim, where it needs no edge. */
typedef struct pen {
    mosaic *sheet;
    int32_t wall;
    int32_t x, y;
    int32_t vertex; /* MOSAIC_NONE until an edge needs it */
} pen;

static void pen_move(pen *self, xy steps)
{
    mosaic *sheet = self->sheet;
    mosaic_vertex to = nearest_in_square(sheet, steps);
    if (to.x == self->x && to.y == self->y)
        return;
    int32_t vertex = MOSAIC_NONE;
    bool is_along_rim = (to.x == self->x && to.x % sheet->side == 0) || (to.y == self->y && to.y % sheet->side == 0);
    if (!is_along_rim) {
        if (self->vertex == MOSAIC_NONE)
            self->vertex = triangulation_insert(sheet, self->x, self->y);
        vertex = triangulation_insert(sheet, to.x, to.y);
        ARRAY_PUSH(&sheet->strokes, (mosaic_stroke){self->vertex, vertex, self->wall});
    } else if (to.x == 0 && self->x == 0 && (to.y == 0 || self->y == 0)) {
        /* Colouring starts from the foot of the western rim, so what passes there is counted. */
        sheet->corner_windings += change_of(sheet, to.y == 0 ? self->wall : -self->wall);
    }
    *self = (pen){sheet, self->wall, to.x, to.y, vertex};
}

/* Stops wherever the segment crosses the line of one of the `sides`. */
static void pen_cross_sides(pen *self, xy from, xy to, unsigned sides)
{
    double side = self->sheet->side;
    const double lines[] = {0, side, 0, side};
    double shares[4];
    int count = 0;
    for (int i = 0; i < 4; i++) {
        if (!(sides & 1U << i))
            continue;
        double share = i < 2 ? (lines[i] - from.x) / (to.x - from.x) : (lines[i] - from.y) / (to.y - from.y);
        int place = count++;
        for (; place > 0 && shares[place - 1] > share; place--)
            shares[place] = shares[place - 1];
        shares[place] = share;
    }
    for (int i = 0; i < count; i++)
        pen_move(self, xy_mix(from, to, shares[i]));
}

void mosaic_add_ring(mosaic *self, int layer, const xy *points, size_t count)
{
    if (count < 3)
        return;
    xy from = in_steps(self, points[count - 1]);
    unsigned from_sides = sides_beyond(self, from);
    mosaic_vertex start = nearest_in_square(self, from);
    pen tip = {self, FIRST_LAYER_WALL + layer, start.x, start.y, MOSAIC_NONE};
    int32_t first = is_on_rim(self, &start) ? MOSAIC_NONE : triangulation_insert(self, start.x, start.y);
    tip.vertex = first;
    for (size_t i = 0; i < count; i++) {
        xy to = in_steps(self, points[i]);
        unsigned to_sides = sides_beyond(self, to);
        if (from_sides != to_sides)
            pen_cross_sides(&tip, from, to, from_sides ^ to_sides);
        pen_move(&tip, to);
        from = to;
        from_sides = to_sides;
    }
    /* One point may snap to different vertices at different times. */
    if (first != tip.vertex && first != MOSAIC_NONE)
        ARRAY_PUSH(&self->strokes, (mosaic_stroke){tip.vertex, first, tip.wall});
}

static bool is_turned_over(xy a, xy b, xy c)
{
    return xy_cross(xy_sub(b, a), xy_sub(c, a)) < -MOSAIC_STEP_M;
}

void mosaic_add_band(mosaic *self, int layer, const xy *points, size_t count)
{
    mosaic_add_ring(self, layer, points, count);
    for (size_t near = 0, far = count - 1; near + 2 < far; near++, far--) {
        const xy halves[2][3] = {{points[near], points[near + 1], points[far]},
                                 {points[near + 1], points[far - 1], points[far]}};
        for (int half = 0; half < 2; half++) {
            const xy *corners = halves[half];
            if (is_turned_over(corners[0], corners[1], corners[2]))
                mosaic_add_ring(self, layer, (xy[]){corners[2], corners[1], corners[0]}, 3);
        }
    }
}

void mosaic_add_point(mosaic *self, xy point)
{
    mosaic_vertex at = nearest_in_square(self, in_steps(self, point));
    triangulation_insert(self, at.x, at.y);
}

static bool runs_along_rim(const mosaic *self, int32_t edge)
{
    const mosaic_vertex *a = start_of(self, edge);
    const mosaic_vertex *b = start_of(self, mosaic_next(edge));
    return (a->x == b->x && (a->x == 0 || a->x == self->side)) || (a->y == b->y && (a->y == 0 || a->y == self->side));
}

/* The edge that comes down the western rim to the corner. */
static int32_t edge_into_corner(const mosaic *self)
{
    int32_t spoke = self->vertices.items[FIRST_CORNER].edge;
    while (start_of(self, mosaic_next(spoke))->x != 0)
        spoke = spoke_after(self, spoke);
    return twin_of(self, spoke);
}

static unsigned layers_of(mosaic_windings windings)
{
    unsigned layers = 0;
    /* Multiplying gathers the low bit of each of eight bytes into the top byte. */
    const uint64_t gatherer = 0x0102040810204080;
    mosaic_windings is_covered = (windings > 0) & 1;
    uint64_t halves[2];
    memcpy(halves, &is_covered, sizeof halves);
    for (int half = 0; half < 2; half++)
        layers |= (unsigned)(halves[half] * gatherer >> 56) << 8 * half;
    return layers;
}

static void spread_colours(mosaic *self, uint8_t (*colour_of)(unsigned layers))
{
    const mosaic_edge *edges = self->edges.items;
    mosaic_windings *windings = self->windings.items;
    uint8_t *colours = self->colours.items;
    int32_t first = edge_into_corner(self);
    windings[first / 3] = self->corner_windings + change_of(self, edges[first].wall);
    colours[first / 3] = colour_of(layers_of(windings[first / 3]));
    ARRAY_PUSH(&self->pending, first / 3);
    while (self->pending.count > 0) {
        int32_t triangle = self->pending.items[--self->pending.count];
        for (int32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            int32_t next = edges[edge].twin / 3;
            int32_t wall = edges[edge].wall;
            if (colours[next] != MOSAIC_OUTSIDE || (wall != 0 && runs_along_rim(self, edge)))
                continue;
            windings[next] = windings[triangle] - change_of(self, wall);
            colours[next] = wall == 0 ? colours[triangle] : colour_of(layers_of(windings[next]));
            ARRAY_PUSH(&self->pending, next);
        }
    }
}

void mosaic_resolve(mosaic *self, uint8_t (*colour_of)(unsigned layers))
{
    for (int32_t corner = 0; corner < 4; corner++)
        ARRAY_PUSH(&self->strokes, (mosaic_stroke){FIRST_CORNER + corner, FIRST_CORNER + (corner + 1) % 4, RIM_WALL});
    triangulation_lay_strokes(self);

    size_t triangle_count = self->edges.count / 3;
    ARRAY_RESERVE(&self->windings, triangle_count);
    ARRAY_RESERVE(&self->colours, triangle_count);
    self->colours.count = triangle_count;
    memset(self->colours.items, MOSAIC_OUTSIDE, triangle_count);
    spread_colours(self, colour_of);
}

uint8_t mosaic_colour_at(mosaic *self, xy point, double *z_m)
{
    xy steps = in_steps(self, point);
    mosaic_vertex at =
        nearest_in_square(self, (xy){clamp(steps.x, 1, self->side - 1), clamp(steps.y, 1, self->side - 1)});
    int32_t edge = triangulation_locate(self, &at);
    *z_m = plane_height(start_of(self, edge), start_of(self, mosaic_next(edge)), start_of(self, mosaic_previous(edge)),
                        &at);
    return mosaic_colour_of(self, edge);
}
