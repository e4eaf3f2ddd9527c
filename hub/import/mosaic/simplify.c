/* Thins a coloured mosaic by merging vertices into their neighbours. */
#include "mosaic/triangulation.h"

#define RIM_SAG_M 0.002

enum {
    MOST_PASSES = 3,
    CRACK_STEPS = 4,
    DEEPEST_CRACK = 4,
};

typedef struct tolerance {
    double stray_m, sag_m;
} tolerance;

static bool is_border(const mosaic *self, int32_t edge)
{
    return mosaic_colour_of(self, edge) != mosaic_colour_of(self, twin_of(self, edge));
}

/* Whether the spoke's start can move to its end with no triangle turning over. If so, `under` is an edge that faces the
 * start, of a triangle that will then lie under it. */
static bool can_merge(const mosaic *self, int32_t spoke, int32_t *under)
{
    const mosaic_vertex *vertex = start_of(self, spoke);
    const mosaic_vertex *target = start_of(self, mosaic_next(spoke));
    int32_t last = mosaic_next(twin_of(self, spoke));
    *under = mosaic_next(spoke_after(self, spoke));
    for (int32_t edge = spoke_after(self, spoke); edge != last; edge = spoke_after(self, edge)) {
        const mosaic_vertex *b = start_of(self, mosaic_next(edge));
        if (turn_of(target, b, start_of(self, mosaic_previous(edge))) <= 0)
            return false;
        if (turn_of(target, b, vertex) >= 0)
            *under = mosaic_next(edge);
    }
    return true;
}

static void remove_triangle(mosaic *self, int32_t edge)
{
    mosaic_edge *edges = self->edges.items;
    int32_t after = edges[mosaic_next(edge)].twin;
    int32_t before = edges[mosaic_previous(edge)].twin;
    edges[after].twin = before;
    edges[before].twin = after;
    start_of(self, after)->edge = after;
    start_of(self, before)->edge = before;
    self->colours.items[edge / 3] = MOSAIC_OUTSIDE;
    self->last_edge = after;
}

static void merge(mosaic *self, int32_t spoke)
{
    mosaic_vertex *vertex = start_of(self, spoke);
    int32_t twin = twin_of(self, spoke);
    int32_t target = self->edges.items[twin].from;
    for (int32_t edge = spoke_after(self, spoke); edge != spoke; edge = spoke_after(self, edge)) {
        self->edges.items[edge].from = target;
        start_of(self, mosaic_next(edge))->is_settled = false;
        ARRAY_PUSH(&self->pending, edge);
    }
    start_of(self, twin)->is_settled = false;
    remove_triangle(self, spoke);
    remove_triangle(self, twin);
    vertex->edge = MOSAIC_NONE;
    triangulation_ease(self);
}

static void raise_to(float *value, double least)
{
    if (*value < least)
        *value = (float)least;
}

static bool remove_inner_vertex(mosaic *self, mosaic_vertex *vertex, tolerance most)
{
    int32_t spoke = vertex->edge;
    do {
        int32_t under;
        if (can_merge(self, spoke, &under)) {
            mosaic_vertex *corners[] = {start_of(self, mosaic_next(spoke)), start_of(self, under),
                                        start_of(self, mosaic_next(under))};
            double sag_m =
                vertex->sagged_m + fabs(plane_height(corners[0], corners[1], corners[2], vertex) - vertex->z_m);
            if (sag_m <= most.sag_m) {
                for (int i = 0; i < 3; i++)
                    raise_to(&corners[i]->sagged_m, sag_m);
                merge(self, spoke);
                return true;
            }
        }
        spoke = spoke_after(self, spoke);
    } while (spoke != vertex->edge);
    return false;
}

static xy steps_of(const mosaic_vertex *vertex)
{
    return (xy){vertex->x, vertex->y};
}

/* The vertex lies on one border, between the ends of two `spokes`. */
static bool remove_border_vertex(mosaic *self, mosaic_vertex *vertex, const int32_t spokes[2], tolerance most)
{
    mosaic_vertex *ends[] = {start_of(self, mosaic_next(spokes[0])), start_of(self, mosaic_next(spokes[1]))};
    double share = xy_nearest_share(steps_of(ends[0]), steps_of(ends[1]), steps_of(vertex));
    double stray_m = vertex->strayed_m +
                     xy_distance(xy_mix(steps_of(ends[0]), steps_of(ends[1]), share), steps_of(vertex)) * MOSAIC_STEP_M;
    double sag_m = fabs(mix(ends[0]->z_m, ends[1]->z_m, share) - vertex->z_m);
    if (is_on_rim(self, vertex) ? sag_m > RIM_SAG_M : stray_m > most.stray_m || vertex->sagged_m + sag_m > most.sag_m)
        return false;
    for (int i = 0; i < 2; i++) {
        int32_t under;
        if (!can_merge(self, spokes[i], &under))
            continue;
        for (int end = 0; end < 2 && !is_on_rim(self, vertex); end++) {
            raise_to(&ends[end]->strayed_m, stray_m);
            raise_to(&ends[end]->sagged_m, vertex->sagged_m + sag_m);
        }
        merge(self, spokes[i]);
        return true;
    }
    return false;
}

static bool remove_vertex(mosaic *self, mosaic_vertex *vertex, tolerance most)
{
    int32_t borders[2];
    int border_count = 0;
    int32_t spoke = vertex->edge;
    do {
        if (is_border(self, spoke)) {
            if (border_count == 2)
                return false;
            borders[border_count++] = spoke;
        }
        spoke = spoke_after(self, spoke);
    } while (spoke != vertex->edge);
    return border_count == 2 ? remove_border_vertex(self, vertex, borders, most)
                             : remove_inner_vertex(self, vertex, most);
}

void mosaic_simplify(mosaic *self, double stray_m, double sag_m)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        for (size_t i = FIRST_FREE_VERTEX; i < self->vertices.count; i++) {
            mosaic_vertex *vertex = &self->vertices.items[i];
            if (vertex->edge != MOSAIC_NONE && (pass == 0 || !vertex->is_settled)) {
                vertex->is_settled = true;
                remove_vertex(self, vertex, (tolerance){stray_m, sag_m});
            }
        }
    }
}

/* The longest edge of a triangle that is thinner than a crack, or MOSAIC_NONE. */
static int32_t back_of_sliver(const mosaic *self, int32_t first)
{
    int32_t longest = first;
    double most_squared = 0;
    for (int32_t edge = first; edge < first + 3; edge++) {
        xy side = xy_sub(steps_of(start_of(self, mosaic_next(edge))), steps_of(start_of(self, edge)));
        if (xy_dot(side, side) > most_squared) {
            most_squared = xy_dot(side, side);
            longest = edge;
        }
    }
    double twice_area = (double)turn_of(start_of(self, first), start_of(self, first + 1), start_of(self, first + 2));
    return square(twice_area) < square(CRACK_STEPS) * most_squared ? longest : MOSAIC_NONE;
}

void mosaic_fill_cracks(mosaic *self, bool (*fills)(uint8_t colour))
{
    uint8_t *colours = self->colours.items;
    for (int32_t first = 0; first < (int32_t)self->edges.count; first += 3) {
        /* A crack may be several slivers deep. */
        int32_t back = first;
        for (int depth = 0; depth < DEEPEST_CRACK && colours[back / 3] != MOSAIC_OUTSIDE && !fills(colours[back / 3]);
             depth++) {
            back = back_of_sliver(self, back - back % 3);
            if (back == MOSAIC_NONE)
                break;
            back = twin_of(self, back);
            if (colours[back / 3] != MOSAIC_OUTSIDE && fills(colours[back / 3]))
                colours[first / 3] = colours[back / 3];
        }
    }
}
