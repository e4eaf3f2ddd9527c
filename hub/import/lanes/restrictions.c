#include "lanes/restrictions.h"

#include "osm/tags.h"

#include <string.h>

enum {
    MOST_VISITS = 256,
    MOST_SIDE_WAYS = 8, /* `from` or `to` members of one restriction */
};

static const repair_kind incomplete = {"restriction_incomplete", "turn restrictions with a part missing: skipped"};
static const repair_kind too_long = {"restriction_too_long", "turn restrictions that span several junctions: skipped"};

typedef struct restriction_parts {
    int64_t ways[2][MOST_SIDE_WAYS]; /* from, and to */
    size_t counts[2];
    const osm_node *via_ends[2][2]; /* of the first via member, and of the last */
    bool is_complete;
} restriction_parts;

static bool find_ends(const osm_map *map, osm_identity object, const osm_node *ends[2])
{
    uint32_t index = object.type == OSM_NODE ? osm_find_node(map, object.id) : osm_find_way(map, object.id);
    if (index == OSM_ABSENT || object.type == OSM_RELATION)
        return false;
    for (uint32_t i = 0; i < 2; i++)
        ends[i] = object.type == OSM_NODE
                      ? &map->nodes.items[index]
                      : osm_way_node(map, &map->ways.items[index], i * (map->ways.items[index].nodes.count - 1));
    return true;
}

static restriction_parts parts_of(const osm_map *map, const osm_relation *relation)
{
    restriction_parts parts = {.is_complete = true};
    for (uint32_t i = 0; i < relation->members.count; i++) {
        const osm_member *member = &map->members.items[relation->members.first + i];
        int side = strcmp(member->role, "to") == 0;
        if (strcmp(member->role, "via") == 0) {
            parts.is_complete &= find_ends(map, member->object, parts.via_ends[1]);
            if (!parts.via_ends[0][0])
                memcpy(parts.via_ends[0], parts.via_ends[1], sizeof parts.via_ends[0]);
        } else if (osm_value_in(member->role, "from|to") && member->object.type == OSM_WAY &&
                   parts.counts[side] < MOST_SIDE_WAYS && osm_find_way(map, member->object.id) != OSM_ABSENT) {
            parts.ways[side][parts.counts[side]++] = member->object.id;
        }
    }
    parts.is_complete &= parts.counts[0] > 0 && parts.counts[1] > 0 && parts.via_ends[0][0];
    return parts;
}

/* Vertices that still join roads, by node. */
static GHashTable *index_vertices(const road_graph *graph)
{
    GHashTable *vertices = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < graph->vertices.count; i++)
        if (graph->vertices.items[i].ends.count > 0)
            g_hash_table_insert(vertices, (void *)graph->vertices.items[i].node, &graph->vertices.items[i]);
    return vertices;
}

static const graph_vertex *vertex_on_way(const road_graph *graph, GHashTable *vertices, const osm_node *const ends[2],
                                         int64_t way)
{
    for (int end = 0; end < 2; end++) {
        const graph_vertex *vertex = g_hash_table_lookup(vertices, ends[end]);
        for (size_t i = 0; vertex && i < vertex->ends.count; i++)
            if (end_of(graph, vertex->ends.items[i])->way == way)
                return vertex;
    }
    return NULL;
}

static const char *rule_for_cars(const osm_map *map, const osm_relation *relation)
{
    const char *except = osm_tag(map, relation->tags, "except");
    const char *rule = osm_tag(map, relation->tags, "restriction:motorcar");
    if (!rule)
        rule = osm_tag(map, relation->tags, "restriction");
    bool is_part_time = osm_tag(map, relation->tags, "hour_on") || osm_tag(map, relation->tags, "day_on");
    return !rule || is_part_time || (except && strstr(except, "motorcar")) || strstr(rule, "on_red") ? NULL : rule;
}

static void add_relation(restriction_list *list, const road_graph *graph, GHashTable *vertices,
                         const osm_relation *relation)
{
    const char *rule = rule_for_cars(graph->map, relation);
    if (!rule)
        return;
    restriction_parts parts = parts_of(graph->map, relation);
    if (!parts.is_complete)
        repairs_note(graph->report, &incomplete, OSM_RELATION, relation->id);
    for (size_t i = 0; parts.is_complete && i < parts.counts[0] * parts.counts[1]; i++) {
        int64_t from_way = parts.ways[0][i % parts.counts[0]];
        int64_t to_way = parts.ways[1][i / parts.counts[0]];
        const graph_vertex *first = vertex_on_way(graph, vertices, parts.via_ends[0], from_way);
        const graph_vertex *last = vertex_on_way(graph, vertices, parts.via_ends[1], to_way);
        bool is_only = g_str_has_prefix(rule, "only_");
        /* Turning back along one way is no movement of ours, and banning it would ban going straight on. */
        if (!first || !last || (from_way == to_way && !is_only))
            continue;
        if (first->junction == last->junction)
            ARRAY_PUSH(list, (restriction){from_way, to_way, first->node, last->node, is_only});
        else
            repairs_note(graph->report, &too_long, OSM_RELATION, relation->id);
    }
}

static int compare_restrictions(const void *a, const void *b, __attribute__((unused)) void *context)
{
    int64_t first = ((const restriction *)a)->from_way;
    int64_t second = ((const restriction *)b)->from_way;
    return (first > second) - (first < second);
}

restriction_list restrictions_read(const road_graph *graph)
{
    restriction_list list = {0};
    g_autoptr(GHashTable) vertices = index_vertices(graph);
    for (size_t i = 0; i < graph->map->relations.count; i++)
        add_relation(&list, graph, vertices, &graph->map->relations.items[i]);
    g_qsort_with_data(list.items, (int)list.count, sizeof(restriction), compare_restrictions, NULL);
    return list;
}

/* Whether traffic that arrived by one end may leave by another, at the same vertex or further on. */
static bool is_allowed(const road_graph *graph, const restriction_list *list, end_id arrival, end_id leaving)
{
    int64_t from_way = end_of(graph, arrival)->way;
    size_t low = BISECT(i, list->count, list->items[i].from_way < from_way);
    bool is_bound = false;
    for (; low < list->count && list->items[low].from_way == from_way; low++) {
        const restriction *rule = &list->items[low];
        if (rule->first_node != vertex_of(graph, arrival)->node)
            continue;
        bool is_at_its_end = rule->last_node == vertex_of(graph, leaving)->node;
        if (is_at_its_end && rule->to_way == end_of(graph, leaving)->way)
            return rule->is_only;
        if (rule->first_node == rule->last_node)
            is_bound |= rule->is_only && is_at_its_end;
        else
            is_bound |= rule->is_only && edge_of(graph, leaving)->state == EDGE_ROAD;
    }
    return !is_bound;
}

typedef struct visit {
    end_id arrival;
    size_t before; /* the visit that it was reached from */
} visit;

typedef struct search {
    const road_graph *graph;
    const restriction_list *restrictions;
    visit visits[MOST_VISITS];
    size_t count;
} search;

static bool may_leave(const search *self, size_t from, end_id leaving)
{
    const road_graph *graph = self->graph;
    if (leaving == self->visits[from].arrival || !end_is_exit(graph, leaving) ||
        edge_of(graph, leaving)->state == EDGE_GONE)
        return false;
    for (size_t i = from;; i = self->visits[i].before) {
        end_id arrival = self->visits[i].arrival;
        bool is_doubling_back = edge_of(graph, leaving)->state == EDGE_INSIDE &&
                                vertex_of(graph, far_end(leaving)) == vertex_of(graph, arrival);
        if (is_doubling_back || !is_allowed(graph, self->restrictions, arrival, leaving))
            return false;
        if (i == 0)
            return true;
    }
}

static void go_on_by(search *self, size_t from, end_id leaving)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->visits[i].arrival == far_end(leaving))
            return;
    if (self->count < MOST_VISITS)
        self->visits[self->count++] = (visit){far_end(leaving), from};
}

uint32_t reachable_arms(const road_graph *graph, const restriction_list *restrictions, end_id entry)
{
    const index_list *arms = &junction_of(graph, entry)->arms;
    search self;
    self.graph = graph;
    self.restrictions = restrictions;
    self.visits[0] = (visit){entry, 0};
    self.count = 1;
    uint32_t reached = 0;
    for (size_t from = 0; from < self.count; from++) {
        const index_list *ends = &vertex_of(graph, self.visits[from].arrival)->ends;
        for (const end_id *leaving = ends->items; leaving < ends->items + ends->count; leaving++) {
            if (!may_leave(&self, from, *leaving))
                continue;
            if (edge_of(graph, *leaving)->state == EDGE_INSIDE)
                go_on_by(&self, from, *leaving);
            for (size_t arm = 0; arm < arms->count; arm++)
                reached |= (uint32_t)(arms->items[arm] == *leaving && *leaving != entry) << arm;
        }
    }
    return reached;
}
