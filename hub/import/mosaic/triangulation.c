#include "mosaic/triangulation.h"

#include <string.h>

#define CIRCLE_ROUNDING 1e-13 /* well above that of doubles, so that no two flips undo each other */

enum {
    STEPS_PER_DRAW = 32,
    SNAP_STEPS = 3,
    MOST_IDLE_BENDS = 16, /* in a row that add no vertex */
    MOST_SHAKE_STEPS = 6,
    /* Rounding a crossing bends both strokes, which may then cross others. This bounds such a chain reaction. */
    MOST_BENDS_PER_VERTEX = 8,
};

static int32_t add_vertex(mosaic *self, int32_t x, int32_t y)
{
    ARRAY_PUSH(&self->vertices, (mosaic_vertex){.x = x, .y = y});
    return (int32_t)self->vertices.count - 1;
}

static int32_t add_two_triangles(mosaic *self)
{
    int32_t first = (int32_t)self->edges.count;
    ARRAY_RESERVE(&self->edges, self->edges.count + 6);
    self->edges.count += 6;
    return first;
}

static void set_edge(mosaic *self, int32_t edge, mosaic_edge value)
{
    self->edges.items[edge] = value;
    self->vertices.items[value.from].edge = edge;
    if (value.twin != MOSAIC_NONE)
        self->edges.items[value.twin].twin = edge;
}

static void set_pair(mosaic *self, int32_t edge, int32_t from, int32_t twin, int32_t to, int32_t wall)
{
    set_edge(self, edge, (mosaic_edge){from, twin, wall});
    set_edge(self, twin, (mosaic_edge){to, edge, -wall});
}

void triangulation_begin(mosaic *self)
{
    int32_t side = self->side;
    self->vertices.count = self->edges.count = self->colours.count = self->pending.count = 0;
    self->last_edge = 0;
    self->idle_bends = 0;
    self->random = (random_source){0};
    add_vertex(self, -side, -side);
    add_vertex(self, 2 * side, -side);
    add_vertex(self, 2 * side, 2 * side);
    add_vertex(self, -side, 2 * side);
    add_two_triangles(self);
    set_edge(self, 0, (mosaic_edge){0, MOSAIC_NONE, 0});
    set_edge(self, 1, (mosaic_edge){1, MOSAIC_NONE, 0});
    set_edge(self, 3, (mosaic_edge){2, MOSAIC_NONE, 0});
    set_edge(self, 4, (mosaic_edge){3, MOSAIC_NONE, 0});
    set_pair(self, 2, 2, 5, 0, 0);
    triangulation_insert(self, 0, 0);
    triangulation_insert(self, side, 0);
    triangulation_insert(self, side, side);
    triangulation_insert(self, 0, side);
}

/* Afterwards `edge` and its twin are the other diagonal, and the four sides have new numbers. */
static void flip(mosaic *self, int32_t edge)
{
    const mosaic_edge *edges = self->edges.items;
    int32_t twin = edges[edge].twin;
    mosaic_edge bc = edges[mosaic_next(edge)];
    mosaic_edge ca = edges[mosaic_previous(edge)];
    mosaic_edge ad = edges[mosaic_next(twin)];
    mosaic_edge db = edges[mosaic_previous(twin)];
    set_pair(self, edge, db.from, twin, ca.from, 0);
    set_edge(self, mosaic_next(edge), ca);
    set_edge(self, mosaic_previous(edge), ad);
    set_edge(self, mosaic_next(twin), db);
    set_edge(self, mosaic_previous(twin), bc);
}

static bool is_in_circle(const mosaic_vertex *a, const mosaic_vertex *b, const mosaic_vertex *c, const mosaic_vertex *d)
{
    xy p = {a->x - d->x, a->y - d->y};
    xy q = {b->x - d->x, b->y - d->y};
    xy r = {c->x - d->x, c->y - d->y};
    double first = xy_dot(p, p) * xy_cross(q, r);
    double second = xy_dot(q, q) * xy_cross(r, p);
    double third = xy_dot(r, r) * xy_cross(p, q);
    return first + second + third > CIRCLE_ROUNDING * (fabs(first) + fabs(second) + fabs(third));
}

/* Once the mosaic is coloured, only the borders between colours matter. */
static bool may_flip(const mosaic *self, int32_t edge, int32_t twin)
{
    if (self->colours.count == 0)
        return self->edges.items[edge].wall == 0 && twin != MOSAIC_NONE;
    return mosaic_colour_of(self, edge) != MOSAIC_OUTSIDE &&
           mosaic_colour_of(self, edge) == mosaic_colour_of(self, twin);
}

static bool wants_flip(const mosaic *self, int32_t edge)
{
    int32_t twin = twin_of(self, edge);
    return may_flip(self, edge, twin) &&
           is_in_circle(start_of(self, edge), start_of(self, twin), start_of(self, mosaic_previous(edge)),
                        start_of(self, mosaic_previous(twin)));
}

/* Each pending edge faces a new vertex, and flipping one can disturb only others that do. */
static void relax_round_new_vertex(mosaic *self)
{
    while (self->pending.count > 0) {
        int32_t edge = self->pending.items[--self->pending.count];
        if (!wants_flip(self, edge))
            continue;
        flip(self, edge);
        ARRAY_PUSH(&self->pending, mosaic_previous(edge));
        ARRAY_PUSH(&self->pending, mosaic_next(twin_of(self, edge)));
    }
}

void triangulation_ease(mosaic *self)
{
    while (self->pending.count > 0) {
        int32_t edge = self->pending.items[--self->pending.count];
        if (!wants_flip(self, edge))
            continue;
        flip(self, edge);
        for (int side = 0; side < 2 && self->has_relief; side++, edge = twin_of(self, edge)) {
            ARRAY_PUSH(&self->pending, mosaic_next(edge));
            ARRAY_PUSH(&self->pending, mosaic_previous(edge));
        }
    }
}

static bool is_beyond(const mosaic *self, int32_t edge, const mosaic_vertex *point)
{
    return turn_of(start_of(self, edge), start_of(self, mosaic_next(edge)), point) < 0;
}

int32_t triangulation_locate(mosaic *self, const mosaic_vertex *point)
{
    int32_t edge = self->last_edge;
    if (is_beyond(self, edge, point))
        edge = twin_of(self, edge);
    uint64_t choices = 0;
    for (unsigned step = 0;; step++, choices >>= 1) {
        /* A walk that always tried the same side first could go round in circles among walls. */
        if (step % STEPS_PER_DRAW == STEPS_PER_DRAW - 1)
            choices = random_bits(&self->random);
        bool is_next_first = choices & 1;
        int32_t first = is_next_first ? mosaic_next(edge) : mosaic_previous(edge);
        int32_t second = is_next_first ? mosaic_previous(edge) : mosaic_next(edge);
        if (is_beyond(self, first, point))
            edge = twin_of(self, first);
        else if (is_beyond(self, second, point))
            edge = twin_of(self, second);
        else
            return self->last_edge = edge;
    }
}

/* Makes triangles from `vertex` to each of the `sides`, which go round it, in the places that `bases` begin. */
static void fan_out(mosaic *self, int32_t vertex, const mosaic_edge *sides, const int32_t *walls, const int32_t *bases,
                    int count)
{
    for (int i = 0; i < count; i++) {
        set_edge(self, bases[i], sides[i]);
        set_pair(self, bases[i] + 2, vertex, bases[(i + count - 1) % count] + 1, sides[i].from, walls[i]);
        ARRAY_PUSH(&self->pending, bases[i]);
    }
}

static void split_triangle(mosaic *self, int32_t edge, int32_t vertex)
{
    int32_t base = edge - edge % 3;
    int32_t added = add_two_triangles(self);
    const mosaic_edge *edges = self->edges.items;
    mosaic_edge sides[] = {edges[base], edges[base + 1], edges[base + 2]};
    fan_out(self, vertex, sides, (int32_t[]){0, 0, 0}, (int32_t[]){base, added, added + 3}, 3);
}

static void split_edge(mosaic *self, int32_t edge, int32_t vertex)
{
    int32_t added = add_two_triangles(self);
    const mosaic_edge *edges = self->edges.items;
    int32_t twin = edges[edge].twin;
    int32_t wall = edges[edge].wall;
    mosaic_edge sides[] = {edges[mosaic_next(edge)], edges[mosaic_previous(edge)], edges[mosaic_next(twin)],
                           edges[mosaic_previous(twin)]};
    fan_out(self, vertex, sides, (int32_t[]){wall, 0, -wall, 0},
            (int32_t[]){edge - edge % 3, added, twin - twin % 3, added + 3}, 4);
}

/* A point on the rim must stay on it, so it takes no neighbour's place. */
static int32_t vertex_near(const mosaic *self, int32_t edge, const mosaic_vertex *point)
{
    int32_t nearest = MOSAIC_NONE;
    int32_t least = is_on_rim(self, point) ? 0 : SNAP_STEPS;
    for (int corner = 0; corner < 3; corner++, edge = mosaic_next(edge)) {
        const mosaic_vertex *other = start_of(self, edge);
        int32_t gap = abs(other->x - point->x) + abs(other->y - point->y);
        if (gap <= least) {
            least = gap;
            nearest = self->edges.items[edge].from;
        }
    }
    return nearest;
}

int32_t triangulation_insert(mosaic *self, int32_t x, int32_t y)
{
    mosaic_vertex point = {.x = x, .y = y};
    int32_t edge = triangulation_locate(self, &point);
    int32_t vertex = vertex_near(self, edge, &point);
    if (vertex != MOSAIC_NONE)
        return vertex;

    vertex = add_vertex(self, x, y);
    int side = 0;
    for (; side < 3 && turn_of(start_of(self, edge), start_of(self, mosaic_next(edge)), &point) != 0; side++)
        edge = mosaic_next(edge);
    if (side < 3)
        split_edge(self, edge, vertex);
    else
        split_triangle(self, edge, vertex);
    relax_round_new_vertex(self);
    self->last_edge = self->vertices.items[vertex].edge;
    return vertex;
}

static int32_t end_of(const mosaic *self, int32_t edge)
{
    return self->edges.items[mosaic_next(edge)].from;
}

static int32_t find_edge(const mosaic *self, int32_t from, int32_t to)
{
    /* Only the frame's vertices lack a full round of spokes. */
    if (from < FRAME_VERTICES)
        return twin_of(self, find_edge(self, to, from));
    int32_t first = self->vertices.items[from].edge;
    int32_t edge = first;
    while (end_of(self, edge) != to)
        if ((edge = spoke_after(self, edge)) == first)
            return MOSAIC_NONE;
    return edge;
}

static void set_wall(mosaic *self, int32_t edge, int32_t wall)
{
    self->edges.items[edge].wall = wall;
    self->edges.items[twin_of(self, edge)].wall = -wall;
}

static void add_wall(mosaic *self, int32_t edge, int32_t wall)
{
    if (self->edges.items[edge].wall != 0) {
        ARRAY_PUSH(&self->changes, change_of(self, wall) + change_of(self, self->edges.items[edge].wall));
        wall = (int32_t)self->changes.count - 1;
    }
    set_wall(self, edge, wall);
}

/* The spoke of `from` that points at `to`, or else the one just clockwise of that way. */
static int32_t spoke_towards(const mosaic *self, const mosaic_vertex *from, const mosaic_vertex *to)
{
    int32_t edge = from->edge;
    while (turn_of(from, start_of(self, mosaic_next(edge)), to) < 0 ||
           turn_of(from, start_of(self, mosaic_previous(edge)), to) >= 0)
        edge = spoke_after(self, edge);
    return edge;
}

static void push_bent(mosaic *self, mosaic_stroke stroke, int32_t bend)
{
    ARRAY_PUSH(&self->strokes, (mosaic_stroke){bend, stroke.to, stroke.wall});
    ARRAY_PUSH(&self->strokes, (mosaic_stroke){stroke.from, bend, stroke.wall});
}

/* Among vertices a step or two apart, strokes can push each other to and fro for ever. Shaking gets them out. */
static int32_t shaken(mosaic *self, double steps)
{
    double shake = self->idle_bends > MOST_IDLE_BENDS ? fmin(self->idle_bends - MOST_IDLE_BENDS, MOST_SHAKE_STEPS) : 0;
    return (int32_t)lrint(clamp(steps + random_between(&self->random, -shake, shake), 0, self->side));
}

/* Takes up the wall that the stroke crosses, and queues both to go through one vertex. */
static void cross_wall(mosaic *self, mosaic_stroke stroke, int32_t edge)
{
    mosaic_stroke wall = {self->edges.items[edge].from, end_of(self, edge), self->edges.items[edge].wall};
    const mosaic_vertex *vertices = self->vertices.items;
    mosaic_vertex c = vertices[wall.from];
    mosaic_vertex d = vertices[wall.to];
    double c_turn = (double)turn_of(&vertices[stroke.from], &vertices[stroke.to], &c);
    double d_turn = (double)turn_of(&vertices[stroke.from], &vertices[stroke.to], &d);
    double share = c_turn / (c_turn - d_turn);
    set_wall(self, edge, 0);
    self->last_edge = edge;
    size_t vertex_count = self->vertices.count;
    int32_t bend = triangulation_insert(self, shaken(self, mix(c.x, d.x, share)), shaken(self, mix(c.y, d.y, share)));
    self->idle_bends = self->vertices.count > vertex_count ? 0 : self->idle_bends + 1;
    push_bent(self, stroke, bend);
    push_bent(self, wall, bend);
}

/* Lays the stroke along the right-hand side of the triangles that it passes through, which disturbs nothing. */
static void go_round(mosaic *self, mosaic_stroke stroke)
{
    const mosaic_vertex *from = &self->vertices.items[stroke.from];
    const mosaic_vertex *to = &self->vertices.items[stroke.to];
    int32_t edge = spoke_towards(self, from, to);
    add_wall(self, edge, stroke.wall);
    for (edge = mosaic_next(edge);;) {
        int32_t twin = twin_of(self, edge);
        int32_t reached = self->edges.items[mosaic_previous(twin)].from;
        int64_t turn = turn_of(from, to, &self->vertices.items[reached]);
        if (turn <= 0)
            add_wall(self, mosaic_next(twin), stroke.wall);
        if (turn == 0) {
            ARRAY_PUSH(&self->strokes, (mosaic_stroke){reached, stroke.to, stroke.wall});
            return;
        }
        edge = turn > 0 ? mosaic_next(twin) : mosaic_previous(twin);
    }
}

/* Flips away the `crossed` edges (Sloan's method), which leaves an edge between the two vertices. */
static void clear_way(mosaic *self, const mosaic_vertex *from, const mosaic_vertex *to)
{
    for (size_t i = 0; i < self->crossed.count; i++) {
        mosaic_stroke crossed = self->crossed.items[i];
        int32_t edge = find_edge(self, crossed.from, crossed.to);
        int32_t twin = twin_of(self, edge);
        const mosaic_vertex *c = start_of(self, mosaic_previous(edge));
        const mosaic_vertex *d = start_of(self, mosaic_previous(twin));
        if (turn_of(c, d, start_of(self, edge)) >= 0 || turn_of(c, d, start_of(self, twin)) <= 0) {
            ARRAY_PUSH(&self->crossed, crossed);
            continue;
        }
        flip(self, edge);
        int64_t c_turn = turn_of(from, to, c);
        int64_t d_turn = turn_of(from, to, d);
        if ((c_turn < 0 && d_turn > 0) || (c_turn > 0 && d_turn < 0))
            ARRAY_PUSH(&self->crossed, (mosaic_stroke){self->edges.items[edge].from, end_of(self, edge), 0});
        else
            ARRAY_PUSH(&self->pending, edge);
    }
}

/* Lays the stroke as far as the first vertex or wall on its way, and queues the rest. Returns whether it met a wall. */
static bool lay_stroke(mosaic *self, mosaic_stroke stroke, bool may_bend_walls)
{
    const mosaic_vertex *from = &self->vertices.items[stroke.from];
    const mosaic_vertex *to = &self->vertices.items[stroke.to];
    int32_t edge = spoke_towards(self, from, to);
    int32_t reached = end_of(self, edge);
    if (turn_of(from, to, &self->vertices.items[reached]) != 0) {
        self->crossed.count = 0;
        for (edge = mosaic_next(edge);;) {
            if (self->edges.items[edge].wall != 0) {
                if (may_bend_walls)
                    cross_wall(self, stroke, edge);
                else
                    go_round(self, stroke);
                return true;
            }
            ARRAY_PUSH(&self->crossed, (mosaic_stroke){self->edges.items[edge].from, end_of(self, edge), 0});
            int32_t twin = twin_of(self, edge);
            reached = self->edges.items[mosaic_previous(twin)].from;
            int64_t turn = turn_of(from, to, &self->vertices.items[reached]);
            if (turn == 0)
                break;
            edge = turn > 0 ? mosaic_next(twin) : mosaic_previous(twin);
        }
        clear_way(self, from, &self->vertices.items[reached]);
        edge = find_edge(self, stroke.from, reached);
    }
    add_wall(self, edge, stroke.wall);
    triangulation_ease(self);
    if (reached != stroke.to)
        ARRAY_PUSH(&self->strokes, (mosaic_stroke){reached, stroke.to, stroke.wall});
    return false;
}

static bool changes_nothing(mosaic_windings change)
{
    uint64_t halves[2];
    memcpy(halves, &change, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

/* Where two outlines share a side, it is laid once, or not at all if they cancel. Laid twice, it could be bent in two
 * ways by what crosses it, and leave a crack. */
static void merge_twin_strokes(mosaic *self)
{
    size_t count = self->strokes.count;
    ARRAY_RESERVE(&self->pending, self->vertices.count + count);
    int32_t *latest = memset(self->pending.items, MOSAIC_NONE, self->vertices.count * sizeof *latest);
    int32_t *earlier = latest + self->vertices.count;
    mosaic_stroke *strokes = self->strokes.items;
    for (int32_t i = 0; i < (int32_t)count; i++) {
        if (strokes[i].wall == RIM_WALL)
            continue;
        if (strokes[i].from > strokes[i].to)
            strokes[i] = (mosaic_stroke){strokes[i].to, strokes[i].from, -strokes[i].wall};
        int32_t twin = latest[strokes[i].from];
        while (twin != MOSAIC_NONE && strokes[twin].to != strokes[i].to)
            twin = earlier[twin];
        if (twin == MOSAIC_NONE) {
            earlier[i] = latest[strokes[i].from];
            latest[strokes[i].from] = i;
            continue;
        }
        ARRAY_PUSH(&self->changes, change_of(self, strokes[i].wall) + change_of(self, strokes[twin].wall));
        strokes[twin].wall = changes_nothing(ARRAY_LAST(&self->changes)) ? 0 : (int32_t)self->changes.count - 1;
        strokes[i].wall = 0;
    }
}

void triangulation_lay_strokes(mosaic *self)
{
    merge_twin_strokes(self);
    size_t bend_count = 0;
    while (self->strokes.count > 0) {
        mosaic_stroke stroke = self->strokes.items[--self->strokes.count];
        if (stroke.from != stroke.to && stroke.wall != 0)
            bend_count += lay_stroke(self, stroke, bend_count < MOST_BENDS_PER_VERTEX * self->vertices.count);
    }
}

double plane_height(const mosaic_vertex *a, const mosaic_vertex *b, const mosaic_vertex *c, const mosaic_vertex *point)
{
    return ((double)turn_of(b, c, point) * a->z_m + (double)turn_of(c, a, point) * b->z_m +
            (double)turn_of(a, b, point) * c->z_m) /
           (double)turn_of(a, b, c);
}
