/* Lays each road's strips side by side, and a lane along each one that cars or buses use. */
#include "lanes/draft.h"

#include <string.h>

typedef struct road_layer {
    city_draft *draft;
    GHashTable *text_offsets; /* by the map's pointer */
    const graph_edge *edge;
    float left_m; /* of the next strip */
    path scratch;
} road_layer;

static uint32_t add_text(road_layer *self, const char *text)
{
    if (!text)
        return 0;
    uint32_t *offset = g_hash_table_lookup(self->text_offsets, text);
    if (!offset) {
        offset = g_new(uint32_t, 1);
        *offset = (uint32_t)self->draft->text->len;
        g_hash_table_insert(self->text_offsets, (char *)text, offset);
        g_string_append_len(self->draft->text, text, (gssize)strlen(text) + 1);
    }
    return *offset;
}

static void add_strip(road_layer *self, strip_kind kind, int half, float width_m)
{
    if (width_m <= 0)
        return;
    int32_t direction = half == 0 || self->edge->profile.flags & ROAD_ONE_WAY ? 1 : -1;
    ARRAY_PUSH(&self->draft->strips, (city_strip){kind, direction, self->left_m, self->left_m - width_m, CITY_NONE});
    self->left_m -= width_m;
}

static bool is_tight(city_line road, city_line lane, int half)
{
    xy start = line_pose_at(road, 0).forward;
    xy end = line_pose_at(road, line_length_m(road)).forward;
    double sign = half == 0 ? 1 : -1;
    return line_least_radius_m(lane, xy_scale(half == 0 ? start : end, sign), xy_scale(half == 0 ? end : start, sign)) <
           LEAST_BEND_RADIUS_M;
}

static void trace_lane(road_layer *self, int half, double left_m)
{
    path *line = &self->scratch;
    line->count = 0;
    path_add_parallel(line, path_line(&self->edge->line), left_m);
    if (line->count < 2)
        path_add(line, xyz_add(line->items[0].at, xyz_at(line_pose_at(path_line(&self->edge->line), 0).forward, 0)));
    if (half == 1)
        path_reverse(line);
}

/* `number` counts from the driver's left. */
static void add_lane(road_layer *self, int half, int number)
{
    city_draft *draft = self->draft;
    const road_profile *profile = &self->edge->profile;
    const road_half *lanes = &profile->halves[half];
    bool is_for_buses = lanes->bus_lanes >> number & 1;
    double farthest_m = road_half_width_m(profile) - LEAST_LANE_M / 2;
    trace_lane(self, half, clamp(self->left_m - profile->lane_width_m / 2, -farthest_m, farthest_m));
    bool is_awkward =
        profile->lane_width_m < LEAST_LANE_M || is_tight(path_line(&self->edge->line), path_line(&self->scratch), half);
    add_strip(self, is_for_buses ? STRIP_BUS : STRIP_DRIVING, half, profile->lane_width_m);

    uint32_t index = ARRAY_LAST(&draft->strips).lane = (uint32_t)draft->lanes.count;
    uint32_t to_right = half == 0 ? index + 1 : index - 1;
    uint32_t to_left = half == 0 ? index - 1 : index + 1;
    float length_m = (float)path_length_m(&self->scratch);
    ARRAY_PUSH(&draft->lanes,
               (city_lane){
                   .line = draft_add_line(draft, &self->scratch),
                   .road = (uint32_t)draft->roads.count,
                   .junction = CITY_NONE,
                   .from = CITY_NONE,
                   .left = number > 0 ? to_left : CITY_NONE,
                   .right = number + 1 < lanes->lane_count ? to_right : CITY_NONE,
                   .signal_group = CITY_NONE,
                   .flags = (is_for_buses ? LANE_BUS_ONLY : 0) | (profile->flags & ROAD_PRIVATE ? LANE_PRIVATE : 0) |
                            (profile->flags & ROAD_LIMIT_GUESSED ? LANE_LIMIT_GUESSED : 0) |
                            (is_awkward ? LANE_TIGHT : 0),
                   .length_m = length_m,
                   .width_m = profile->lane_width_m,
                   .limit_m_s = lanes->limit_m_s,
                   .stop_m = length_m,
               });
}

static void add_lanes(road_layer *self, int half)
{
    int count = self->edge->profile.halves[half].lane_count;
    for (int i = 0; i < count; i++)
        add_lane(self, half, half == 0 ? i : count - 1 - i);
}

static void add_strips(road_layer *self, int left_half)
{
    const road_half *left = &self->edge->profile.halves[left_half];
    const road_half *right = &self->edge->profile.halves[!left_half];
    add_strip(self, STRIP_SHOULDER, left_half, left->shoulder_m);
    add_strip(self, STRIP_PARKING, left_half, left->parking_m);
    add_strip(self, STRIP_CYCLE, left_half, left->cycle_m);
    add_lanes(self, left_half);
    add_lanes(self, !left_half);
    add_strip(self, STRIP_CYCLE, !left_half, right->cycle_m);
    add_strip(self, STRIP_PARKING, !left_half, right->parking_m);
    add_strip(self, STRIP_SHOULDER, !left_half, right->shoulder_m);
}

static void add_road(road_layer *self, uint32_t edge_index)
{
    city_draft *draft = self->draft;
    const graph_edge *edge = self->edge = &draft->graph->edges.items[edge_index];
    const road_profile *profile = &edge->profile;
    int left_half = draft->side == DRIVE_ON_RIGHT;
    city_road road = {
        .osm_way = edge->ends[0].way,
        .line = draft_add_line(draft, &edge->line),
        .strips.first = (uint32_t)draft->strips.count,
        .from_junction = draft->junction_numbers[vertex_of(draft->graph, 2 * edge_index)->junction],
        .to_junction = draft->junction_numbers[vertex_of(draft->graph, 2 * edge_index + 1)->junction],
        .class = profile->class,
        .surface = profile->surface,
        .flags = profile->flags,
        .layer = profile->layer,
        .length_m = (float)path_length_m(&edge->line),
        .half_width_m = (float)road_half_width_m(profile),
        .left_pavement_m = profile->halves[left_half].pavement_m,
        .right_pavement_m = profile->halves[!left_half].pavement_m,
        .limit_m_s = fmaxf(profile->halves[0].limit_m_s, profile->halves[1].limit_m_s),
    };
    road.name = add_text(self, profile->name);
    road.reference = add_text(self, profile->reference);
    self->left_m = road.half_width_m;
    add_strips(self, left_half);
    road.strips.count = (uint32_t)draft->strips.count - road.strips.first;
    draft->road_of_edge[edge_index] = (uint32_t)draft->roads.count;
    ARRAY_PUSH(&draft->roads, road);
}

void draft_add_roads(city_draft *self)
{
    road_layer layer = {.draft = self, .text_offsets = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (uint32_t i = 0; i < self->graph->edges.count; i++)
        if (self->graph->edges.items[i].state == EDGE_ROAD)
            add_road(&layer, i);
    g_hash_table_unref(layer.text_offsets);
    ARRAY_FREE(&layer.scratch);
}
