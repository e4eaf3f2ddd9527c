/* Merges vertices that have no room for a road between them into one junction, and cuts the roads back. */
#include "base/parallel.h"
#include "roads/graph.h"

#define LEAST_ROAD_M 1.5
#define NO_ROAD_M 1.0 /* an edge this short is never a road */
#define MOST_SPAN_M 38.0
#define MOST_FORCED_SPAN_M 70.0 /* where the roads between would lie on top of each other */
#define MOST_MINOR_SPAN_M 20.0
#define MOST_MEDIAN_M 32.0
#define MOST_SIGNAL_GAP_M 26.0
#define MOST_MINI_RING_M 34.0
#define LEAST_ISLAND_M 3.5
#define LEAST_RING_EDGE_M 3.5
#define KEPT_ROOM_SHARE 0.55 /* of the room to turn, below which two junctions are better as one */
#define KEPT_MINOR_ROOM_SHARE 0.2

enum {
    MOST_ROUNDS = 6,
    MOST_VERTICES = 48,
    MOST_RING_EDGES = 16,
};

typedef struct merger {
    road_graph *graph;
    index_list changed; /* junctions */
} merger;

static double edge_length_m(const graph_edge *edge)
{
    return path_length_m(&edge->line);
}

static void list_arms(const road_graph *self, graph_junction *junction)
{
    junction->arms.count = 0;
    xy sum = {0};
    for (size_t v = 0; v < junction->vertices.count; v++) {
        const graph_vertex *vertex = &self->vertices.items[junction->vertices.items[v]];
        sum = xy_add(sum, vertex->node->at);
        junction->marks |= vertex->marks;
        for (size_t i = 0; i < vertex->ends.count; i++)
            if (edge_of(self, vertex->ends.items[i])->state == EDGE_ROAD)
                ARRAY_PUSH(&junction->arms, vertex->ends.items[i]);
    }
    junction->centre = xyz_at(xy_scale(sum, 1.0 / (double)junction->vertices.count), 0);
    if (junction->vertices.count > 1)
        junction->marks &= ~(uint32_t)MARK_TURNING_CIRCLE;
}

static void absorb(merger *self, end_id end)
{
    road_graph *graph = self->graph;
    uint32_t index = vertex_of(graph, end)->junction;
    graph_junction *kept = junction_of(graph, end);
    graph_junction *other = junction_of(graph, far_end(end));
    edge_of(graph, end)->state = EDGE_INSIDE;
    if (other != kept) {
        for (size_t i = 0; i < other->vertices.count; i++) {
            graph->vertices.items[other->vertices.items[i]].junction = index;
            ARRAY_PUSH(&kept->vertices, other->vertices.items[i]);
        }
        other->vertices.count = other->arms.count = 0;
    }
    list_arms(graph, kept);
    ARRAY_PUSH(&self->changed, index);
}

static double span_if_merged_m(const road_graph *self, const graph_junction *a, const graph_junction *b)
{
    double span_m = 0;
    for (size_t i = 0; i < a->vertices.count; i++)
        for (size_t j = 0; j < b->vertices.count; j++)
            span_m = fmax(span_m, xy_distance(self->vertices.items[a->vertices.items[i]].node->at,
                                              self->vertices.items[b->vertices.items[j]].node->at));
    return span_m;
}

/* At most one public road passes through it. */
static bool is_minor(const road_graph *self, const graph_junction *junction)
{
    int roads = 0;
    for (size_t i = 0; i < junction->arms.count; i++)
        roads += edge_of(self, junction->arms.items[i])->profile.class != ROAD_SERVICE;
    return roads <= 2;
}

static bool is_on_ring(const road_graph *self, const graph_junction *junction)
{
    for (size_t i = 0; i < junction->arms.count; i++)
        if (edge_of(self, junction->arms.items[i])->profile.flags & ROAD_ROUNDABOUT)
            return true;
    return false;
}

/* The direction of a carriageway that passes across this end, or zero. */
static xy carriageway_across(const road_graph *self, end_id end)
{
    const double most_cosine = 0.75;
    const index_list *ends = &vertex_of(self, end)->ends;
    xy flow = {0};
    int count = 0;
    for (size_t i = 0; i < ends->count; i++) {
        const road_profile *profile = &edge_of(self, ends->items[i])->profile;
        xy outwards = end_pose(self, ends->items[i], 0).forward;
        if (profile->class >= ROAD_LIVING_STREET ||
            (profile->flags & (ROAD_ONE_WAY | ROAD_ROUNDABOUT | ROAD_SLIP)) != ROAD_ONE_WAY ||
            fabs(xy_dot(outwards, end_pose(self, end, 0).forward)) > most_cosine)
            continue;
        flow = xy_add_scaled(flow, outwards, end_is_exit(self, ends->items[i]) ? 1 : -1);
        count++;
    }
    return count > 0 ? xy_unit(flow) : flow;
}

static bool crosses_median(const road_graph *self, end_id end)
{
    const double opposite_cosine = -0.7;
    return edge_length_m(edge_of(self, end)) <= MOST_MEDIAN_M &&
           xy_dot(carriageway_across(self, end), carriageway_across(self, far_end(end))) < opposite_cosine;
}

static bool has_no_room(const graph_edge *edge, double kept_share)
{
    double needed_m = edge->ends[0].needed_m + edge->ends[1].needed_m;
    return edge_length_m(edge) < mix(needed_m, edge->ends[0].trim_m + edge->ends[1].trim_m, kept_share) + LEAST_ROAD_M;
}

static bool belongs_inside(const road_graph *self, end_id end)
{
    const graph_edge *edge = edge_of(self, end);
    const graph_junction *a = junction_of(self, end);
    const graph_junction *b = junction_of(self, far_end(end));
    if (edge_length_m(edge) < (edge->profile.flags & ROAD_ROUNDABOUT ? LEAST_RING_EDGE_M : NO_ROAD_M))
        return true;
    if (edge->profile.flags & ROAD_ROUNDABOUT || (a != b && is_on_ring(self, a) && is_on_ring(self, b)))
        return false;
    if (a == b)
        return edge_length_m(edge) < MOST_SPAN_M && (has_no_room(edge, 1) || crosses_median(self, end));
    bool are_minor = is_minor(self, a) && is_minor(self, b);
    bool share_signals = a->marks & b->marks & MARK_SIGNALS && edge_length_m(edge) <= MOST_SIGNAL_GAP_M &&
                         !is_on_ring(self, a) && !is_on_ring(self, b);
    if (!are_minor && has_no_room(edge, share_signals ? KEPT_ROOM_SHARE : 0) &&
        (share_signals || edge_length_m(edge) < MOST_MINOR_SPAN_M / 2))
        return span_if_merged_m(self, a, b) <= (share_signals ? MOST_FORCED_SPAN_M : M_SQRT2 * MOST_MEDIAN_M);
    if (crosses_median(self, end))
        return span_if_merged_m(self, a, b) <= M_SQRT2 * MOST_MEDIAN_M;
    return (share_signals || has_no_room(edge, are_minor ? KEPT_MINOR_ROOM_SHARE : KEPT_ROOM_SHARE)) &&
           span_if_merged_m(self, a, b) <= (are_minor ? MOST_MINOR_SPAN_M : MOST_SPAN_M);
}

static void absorb_if_due(merger *self, end_id end)
{
    road_graph *graph = self->graph;
    graph_junction *a = junction_of(graph, end);
    graph_junction *b = junction_of(graph, far_end(end));
    if (edge_of(graph, end)->state != EDGE_ROAD || !belongs_inside(graph, end))
        return;
    if (a == b ||
        (a->arms.count + b->arms.count - 2 <= MOST_ARMS && a->vertices.count + b->vertices.count <= MOST_VERTICES)) {
        absorb(self, end);
    } else if (edge_length_m(edge_of(graph, end)) < NO_ROAD_M) {
        edge_of(graph, end)->state = EDGE_GONE;
        list_arms(graph, a);
        list_arms(graph, b);
    }
}

static end_id next_on_ring(const road_graph *self, end_id leaving)
{
    const index_list *ends = &vertex_of(self, far_end(leaving))->ends;
    for (size_t i = 0; i < ends->count; i++)
        if (ends->items[i] % 2 == 0 && edge_of(self, ends->items[i])->profile.flags & ROAD_ROUNDABOUT)
            return ends->items[i];
    return CITY_NONE;
}

/* A ring too small for a car to follow is driven over, as a mini-roundabout. One with no room for its inner lane has
 * only the outer one. */
static void fit_small_ring(merger *self, end_id start)
{
    road_graph *graph = self->graph;
    end_id ring[MOST_RING_EDGES];
    size_t count = 0;
    size_t arm_count = 0;
    double length_m = 0;
    end_id end = start;
    do {
        if (end == CITY_NONE || count == MOST_RING_EDGES || edge_of(graph, end)->state != EDGE_ROAD)
            return;
        ring[count++] = end;
        length_m += edge_length_m(edge_of(graph, end));
        arm_count += junction_of(graph, end)->arms.count - 2;
    } while ((end = next_on_ring(graph, end)) != start);
    road_half *lanes = lanes_leaving(graph, start);
    if (length_m / (2 * M_PI) < LEAST_ISLAND_M + road_half_width_m(&edge_of(graph, start)->profile))
        *lanes = (road_half){.lane_count = 1, .pavement_m = lanes->pavement_m, .limit_m_s = lanes->limit_m_s};
    for (size_t i = 0; length_m <= MOST_MINI_RING_M && arm_count <= MOST_ARMS && i < count; i++) {
        vertex_of(graph, ring[i])->marks |= MARK_MINI_ROUNDABOUT;
        absorb(self, ring[i]);
    }
}

static void measure_one(void *context, size_t index, __attribute__((unused)) size_t worker)
{
    merger *self = context;
    junction_measure_trims(self->graph, &self->graph->junctions.items[self->changed.items[index]]);
}

static void measure_changed(merger *self)
{
    bool *is_listed = g_new0(bool, self->graph->junctions.count + 1);
    size_t kept = 0;
    for (size_t i = 0; i < self->changed.count; i++)
        if (!is_listed[self->changed.items[i]]) {
            is_listed[self->changed.items[i]] = true;
            self->changed.items[kept++] = self->changed.items[i];
        }
    parallel_for(kept, measure_one, self);
    g_free(is_listed);
    self->changed.count = 0;
}

static int compare_lengths(const void *a, const void *b, void *graph)
{
    double first_m = edge_length_m(edge_of(graph, *(const end_id *)a));
    double second_m = edge_length_m(edge_of(graph, *(const end_id *)b));
    return (first_m > second_m) - (first_m < second_m);
}

static void merge(merger *self)
{
    road_graph *graph = self->graph;
    index_list short_edges = {0};
    for (end_id end = 0; end < 2 * graph->edges.count; end += 2) {
        if (edge_of(graph, end)->profile.flags & ROAD_ROUNDABOUT)
            fit_small_ring(self, end);
        if (edge_of(graph, end)->state == EDGE_ROAD && edge_length_m(edge_of(graph, end)) < 2 * MOST_SPAN_M)
            ARRAY_PUSH(&short_edges, end);
    }
    g_qsort_with_data(short_edges.items, (int)short_edges.count, sizeof(end_id), compare_lengths, graph);
    for (int round = 0; round < MOST_ROUNDS && self->changed.count > 0; round++) {
        measure_changed(self);
        for (size_t i = 0; i < short_edges.count; i++)
            absorb_if_due(self, short_edges.items[i]);
    }
    measure_changed(self);
    ARRAY_FREE(&short_edges);
}

/* Where both trims do not fit, they give up first their room to turn and then their clearance. */
static void cut_back(graph_edge *edge)
{
    double length_m = edge_length_m(edge);
    double room_m = length_m - fmin(LEAST_ROAD_M, length_m / 2);
    double needed_m = edge->ends[0].needed_m + edge->ends[1].needed_m;
    double wanted_m = edge->ends[0].trim_m + edge->ends[1].trim_m;
    for (edge_end *end = edge->ends; wanted_m > room_m && end < edge->ends + 2; end++)
        end->trim_m = needed_m >= room_m ? end->needed_m * room_m / needed_m
                                         : mix(end->needed_m, end->trim_m, (room_m - needed_m) / (wanted_m - needed_m));
    path cut = {0};
    path_add_stretch(&cut, path_line(&edge->line), edge->ends[0].trim_m, length_m - edge->ends[1].trim_m);
    if (cut.count < 2)
        path_add(&cut, xyz_add(cut.items[0].at, (xyz){LEAST_ROAD_M, 0, 0}));
    ARRAY_FREE(&edge->line);
    edge->line = cut;
}

static int compare_bearings(const void *a, const void *b, void *graph)
{
    /* A little way up the road, since a mouth with no trim may lie on the centre. */
    const double look_m = 1;
    double bearings_rad[2];
    for (int i = 0; i < 2; i++) {
        end_id end = *(const end_id *)(i == 0 ? a : b);
        line_pose mouth = end_pose(graph, end, 0);
        bearings_rad[i] = xy_heading(
            xy_sub(xy_add_scaled(xy_of(mouth.at), mouth.forward, look_m), xy_of(junction_of(graph, end)->centre)));
    }
    return (bearings_rad[0] > bearings_rad[1]) - (bearings_rad[0] < bearings_rad[1]);
}

/* Seen from its vertices, a long junction's arms can be in a wrong order; from the middle of its mouths they are not.
 */
static void order_arms(road_graph *self, graph_junction *junction)
{
    xyz vertices_centre = junction->centre;
    xy sum = xy_of(vertices_centre);
    for (size_t i = 0; i < junction->arms.count; i++)
        sum = xy_add(sum, xy_of(end_pose(self, junction->arms.items[i], 0).at));
    junction->centre = xyz_at(xy_scale(sum, 1 / (1.0 + (double)junction->arms.count)), 0);
    g_qsort_with_data(junction->arms.items, (int)junction->arms.count, sizeof(end_id), compare_bearings, self);
    junction->centre = vertices_centre;
}

void graph_form_junctions(road_graph *self)
{
    merger merging = {.graph = self};
    for (uint32_t i = 0; i < self->vertices.count; i++) {
        if (self->vertices.items[i].ends.count == 0)
            continue;
        self->vertices.items[i].junction = (uint32_t)self->junctions.count;
        ARRAY_PUSH(&merging.changed, (uint32_t)self->junctions.count);
        ARRAY_PUSH(&self->junctions, (graph_junction){0});
        ARRAY_PUSH(&ARRAY_LAST(&self->junctions).vertices, i);
        list_arms(self, &ARRAY_LAST(&self->junctions));
    }
    merge(&merging);
    ARRAY_FREE(&merging.changed);
    for (size_t i = 0; i < self->edges.count; i++)
        if (self->edges.items[i].state == EDGE_ROAD)
            cut_back(&self->edges.items[i]);
    for (size_t i = 0; i < self->junctions.count; i++)
        order_arms(self, &self->junctions.items[i]);
}
