/* Mappers put a signal or a sign either on the junction's node or at the stop line before it. This finds the junction
 * that each one belongs to. */
#include "osm/tags.h"
#include "roads/graph.h"

#define SIGNAL_REACH_M 45.0
#define CROSSING_REACH_M 25.0
#define SIGN_REACH_M 35.0
#define DRIVEWAY_REACH_M 14.0
#define ANY_SIGNAL (MARK_SIGNALS | MARK_SIGNALLED_CROSSING)

enum {
    MOST_STEPS = 16
};

static const repair_kind stray_sign = {"stray_sign", "stop and give-way signs with no junction ahead: skipped"};

/* The way along a road from a vertex to the next one that `is_goal` accepts. */
typedef struct walk {
    end_id arrivals[MOST_STEPS];
    int count; /* 0 when there is none in reach */
    double length_m;
} walk;

typedef bool goal_test(const road_graph *graph, end_id arrival);

static bool is_service(const road_graph *self, end_id end)
{
    return edge_of(self, end)->profile.class == ROAD_SERVICE;
}

static bool is_any_junction(const road_graph *self, end_id arrival)
{
    return vertex_of(self, arrival)->ends.count > 2;
}

/* Not a driveway, nor a road that only splits around an island. */
static bool is_road_junction(const road_graph *self, end_id arrival)
{
    const index_list *ends = &vertex_of(self, arrival)->ends;
    const char *name = edge_of(self, arrival)->profile.name;
    int roads = 0;
    int one_ways_of_same_name = 0;
    for (size_t i = 0; i < ends->count; i++) {
        const road_profile *profile = &edge_of(self, ends->items[i])->profile;
        roads += profile->class != ROAD_SERVICE || is_service(self, arrival);
        one_ways_of_same_name += name && profile->name == name && profile->flags & ROAD_ONE_WAY;
    }
    bool is_split = ends->count == 3 && one_ways_of_same_name == 2;
    for (size_t i = 0; is_split && i < ends->count; i++)
        is_split = edge_of(self, ends->items[i])->profile.name == name;
    return roads > 2 && !is_split;
}

/* Where traffic only parts, there is nothing to signal. */
static bool is_meeting_of_roads(const road_graph *self, end_id arrival)
{
    const index_list *ends = &vertex_of(self, arrival)->ends;
    int entries = 0;
    for (size_t i = 0; i < ends->count; i++)
        entries += end_is_entry(self, ends->items[i]);
    return entries > 1 && is_road_junction(self, arrival);
}

static bool has_signals(const road_graph *self, end_id arrival)
{
    return vertex_of(self, arrival)->marks & MARK_SIGNALS && is_any_junction(self, arrival);
}

static bool has_signalled_crossing(const road_graph *self, end_id arrival)
{
    return vertex_of(self, arrival)->marks & MARK_SIGNALLED_CROSSING;
}

static bool has_any_signal(const road_graph *self, end_id arrival)
{
    return vertex_of(self, arrival)->marks & ANY_SIGNAL;
}

static bool find_straight_on(const road_graph *self, end_id arrival, end_id *onward)
{
    const index_list *ends = &vertex_of(self, arrival)->ends;
    double best = ends->count == 2 ? -2 : 0.7;
    *onward = arrival;
    for (size_t i = 0; i < ends->count; i++) {
        double straightness = -xy_dot(end_pose(self, arrival, 0).forward, end_pose(self, ends->items[i], 0).forward);
        if (ends->items[i] != arrival && straightness > best) {
            best = straightness;
            *onward = ends->items[i];
        }
    }
    return *onward != arrival;
}

static walk walk_from(const road_graph *self, end_id leaving, goal_test *is_goal, double reach_m)
{
    walk way = {0};
    do {
        way.length_m += path_length_m(&edge_of(self, leaving)->line);
        way.arrivals[way.count++] = far_end(leaving);
        if (way.length_m <= reach_m && is_goal(self, far_end(leaving)))
            return way;
    } while (way.length_m < reach_m && way.count < MOST_STEPS && find_straight_on(self, far_end(leaving), &leaving));
    return (walk){0};
}

/* Whether a sign at the vertex faces traffic that leaves by this end. */
static bool faces(const road_graph *self, const graph_vertex *vertex, end_id leaving)
{
    const char *direction = osm_tag(self->map, vertex->node->tags, "traffic_signals:direction");
    if (!direction)
        direction = osm_tag(self->map, vertex->node->tags, "direction");
    if (edge_of(self, leaving)->profile.flags & ROAD_ONE_WAY || !osm_value_in(direction, "forward|backward"))
        return end_is_exit(self, leaving);
    return (leaving % 2 == 0) == osm_value_in(direction, "forward");
}

static walk nearest_goal(const road_graph *self, const graph_vertex *vertex, goal_test *is_goal, double reach_m,
                         bool must_face)
{
    walk best = {0};
    for (size_t i = 0; i < vertex->ends.count; i++) {
        if (must_face && !faces(self, vertex, vertex->ends.items[i]))
            continue;
        walk way = walk_from(self, vertex->ends.items[i], is_goal, reach_m);
        if (way.count > 0 && vertex_of(self, way.arrivals[way.count - 1]) != vertex &&
            (best.count == 0 || way.length_m < best.length_m))
            best = way;
    }
    return best;
}

static void move_signals_to_junction(road_graph *self, graph_vertex *vertex)
{
    walk way = nearest_goal(self, vertex, is_meeting_of_roads, SIGNAL_REACH_M, true);
    walk to_crossing = nearest_goal(self, vertex, has_signalled_crossing, CROSSING_REACH_M, true);
    bool is_for_crossing = has_signalled_crossing(self, vertex->ends.items[0]) || to_crossing.count > 0;
    if (is_for_crossing && way.length_m > to_crossing.length_m + CROSSING_REACH_M)
        return;
    if (way.count == 0 && !is_for_crossing)
        way = nearest_goal(self, vertex, is_any_junction, CROSSING_REACH_M, true);
    if (way.count > 0) {
        vertex_of(self, way.arrivals[way.count - 1])->marks |= MARK_SIGNALS;
        vertex->marks &= ~(uint32_t)ANY_SIGNAL;
    }
}

static void move_sign_to_arm(road_graph *self, graph_vertex *vertex)
{
    walk way = nearest_goal(self, vertex, is_any_junction, DRIVEWAY_REACH_M, true);
    walk further = nearest_goal(self, vertex, is_road_junction, SIGN_REACH_M, true);
    if (further.count > 0 && (way.count == 0 || way.arrivals[0] == further.arrivals[0]))
        way = further;
    lane_control sign = vertex->marks & MARK_GIVE_WAY ? CONTROL_GIVE_WAY : CONTROL_STOP;
    if (way.count == 0)
        repairs_note(self->report, &stray_sign, OSM_NODE, vertex->node->id);
    else
        vertex_of(self, way.arrivals[way.count - 1])->marks |= vertex->marks & MARK_ALL_WAY_STOP;
    for (int i = 0; i < way.count; i++)
        if (i + 1 == way.count || !is_any_junction(self, way.arrivals[i]))
            end_of(self, way.arrivals[i])->sign = sign;
    vertex->marks &= ~(uint32_t)(MARK_STOP | MARK_GIVE_WAY | MARK_ALL_WAY_STOP);
}

/* What is left stands between junctions, where a signal, its crossing and the opposite signal are one thing. */
static void drop_repeated_signal(road_graph *self, graph_vertex *vertex)
{
    bool is_crossing = vertex->marks & MARK_SIGNALLED_CROSSING;
    if (nearest_goal(self, vertex, has_signals, CROSSING_REACH_M, false).count > 0 ||
        nearest_goal(self, vertex, is_crossing ? has_signalled_crossing : has_any_signal, CROSSING_REACH_M, false)
                .count > 0)
        vertex->marks &= ~(uint32_t)ANY_SIGNAL;
}

static void for_each_marked(road_graph *self, uint32_t marks, void (*step)(road_graph *, graph_vertex *))
{
    for (graph_vertex *vertex = self->vertices.items; vertex < self->vertices.items + self->vertices.count; vertex++)
        if (vertex->marks & marks && vertex->ends.count > 0 && vertex->ends.count <= 2)
            step(self, vertex);
}

void graph_assign_signs(road_graph *self)
{
    for_each_marked(self, MARK_SIGNALS, move_signals_to_junction);
    for_each_marked(self, ANY_SIGNAL, drop_repeated_signal);
    for_each_marked(self, MARK_STOP | MARK_GIVE_WAY | MARK_ALL_WAY_STOP, move_sign_to_arm);
}
