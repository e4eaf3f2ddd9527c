#include "osm/map.h"

#include "base/parallel.h"
#include "city/box.h"
#include "osm/areas.h"
#include "osm/collector.h"
#include "osm/tags.h"

#include <sys/stat.h>

enum {
    MOST_ROAD_KM = 20000,
    MOST_EXTENT_KM = 400, /* lengths on the plane are then within 0.1% of those on the globe */
    MOST_WHOLE_PBF_MIB = 200,
    MOST_WHOLE_XML_MIB = 4000,
    PROJECTION_BATCH = 16384,
};

static const repair_kind way_cut = {"way_cut", "ways with nodes beyond the map: cut there"};
static const repair_kind way_too_short = {"way_too_short", "ways with fewer than two nodes: skipped"};

static uint32_t find_id(const void *items, size_t count, size_t size, int64_t id)
{
    size_t low = BISECT(i, count, *(const int64_t *)((const char *)items + i * size) < id);
    return low < count && *(const int64_t *)((const char *)items + low * size) == id ? (uint32_t)low : OSM_ABSENT;
}

uint32_t osm_find_node(const osm_map *self, int64_t id)
{
    return find_id(self->nodes.items, self->nodes.count, sizeof(osm_node), id);
}

uint32_t osm_find_way(const osm_map *self, int64_t id)
{
    return find_id(self->ways.items, self->ways.count, sizeof(osm_way), id);
}

static bool check_file_size(const osm_input *input, bool is_pbf, error *err)
{
    struct stat status;
    int most_mib = is_pbf ? MOST_WHOLE_PBF_MIB : MOST_WHOLE_XML_MIB;
    if (input->box || input->bytes || stat(input->path, &status) != 0 || status.st_size >> 20 < most_mib)
        return true;
    return error_set(err, "%s is over %d MiB, which is more than one city; choose a part with --bbox W,S,E,N",
                     input->path, most_mib);
}

static bool read_pass(collector *gathered, collector_pass pass, error *err)
{
    gathered->pass = pass;
    map_stream stream;
    bool is_read = map_stream_open(&stream, gathered->input, err) &&
                   check_file_size(gathered->input, stream_holds_pbf(&stream), err) &&
                   (stream_holds_pbf(&stream) ? collect_pbf : collect_xml)(gathered, &stream, err);
    map_stream_close(&stream);
    if (is_read)
        collector_end_pass(gathered);
    return is_read;
}

static bool read_passes(collector *gathered, error *err)
{
    if (!gathered->input->box)
        return read_pass(gathered, PASS_EVERYTHING, err);
    return read_pass(gathered, PASS_NODES_IN_BOX, err) &&
           (gathered->map->nodes.count == 0 ||
            (read_pass(gathered, PASS_WAYS_IN_BOX, err) && read_pass(gathered, PASS_THE_REST, err)));
}

typedef ARRAY(uint32_t) node_list;

static void look_up_nodes(const collector *gathered, const osm_way *way, node_list *found)
{
    const osm_map *map = gathered->map;
    found->count = 0;
    uint32_t node = OSM_ABSENT;
    for (uint32_t i = 0; i < way->nodes.count; i++) {
        int64_t id = gathered->node_ids.items[way->nodes.first + i];
        uint32_t likely = node + 1; /* a way's nodes are often made one after another */
        node = likely < map->nodes.count && map->nodes.items[likely].id == id ? likely : osm_find_node(map, id);
        if (found->count == 0 || ARRAY_LAST(found) != node)
            ARRAY_PUSH(found, node);
    }
}

static bool node_is_in_box(const collector *gathered, const node_list *nodes, size_t index)
{
    if (index >= nodes->count || nodes->items[index] == OSM_ABSENT)
        return false;
    const osm_node *node = &gathered->map->nodes.items[nodes->items[index]];
    return osm_box_holds(gathered->input->box, node->latitude_e7, node->longitude_e7);
}

/* A road keeps its first node outside the box, so that it reaches the edge. */
static void cut_at_box(const collector *gathered, node_list *nodes)
{
    bool was_inside = false;
    for (size_t i = 0; i < nodes->count; i++) {
        bool is_inside = node_is_in_box(gathered, nodes, i);
        if (!is_inside && !was_inside && !node_is_in_box(gathered, nodes, i + 1))
            nodes->items[i] = OSM_ABSENT;
        was_inside = is_inside;
    }
}

/* Appends a piece of the way for each run of nodes that are present. */
static void split_at_gaps(osm_map *map, const osm_way *way, const node_list *nodes, repairs *report)
{
    size_t count_before = map->ways.count;
    for (size_t first = 0, end = 0; first < nodes->count; first = end + 1) {
        for (end = first; end < nodes->count && nodes->items[end] != OSM_ABSENT;)
            end++;
        if (end - first < 2)
            continue;
        osm_span span = {(uint32_t)map->way_nodes.count, (uint32_t)(end - first)};
        ARRAY_PUSH(&map->ways, (osm_way){way->id, way->tags, span, first > 0, end < nodes->count});
        for (size_t i = first; i < end; i++)
            ARRAY_PUSH(&map->way_nodes, nodes->items[i]);
    }
    if (map->ways.count == count_before)
        repairs_note(report, &way_too_short, OSM_WAY, way->id);
    else if (ARRAY_LAST(&map->ways).nodes.count < nodes->count)
        repairs_note(report, &way_cut, OSM_WAY, way->id);
}

static void resolve_ways(const collector *gathered)
{
    osm_map *map = gathered->map;
    node_list nodes = {0};
    for (size_t i = 0; i < gathered->whole_ways.count; i++) {
        road_class class;
        look_up_nodes(gathered, &gathered->whole_ways.items[i], &nodes);
        if (gathered->input->box && osm_road_class(map, gathered->whole_ways.items[i].tags, &class))
            cut_at_box(gathered, &nodes);
        split_at_gaps(map, &gathered->whole_ways.items[i], &nodes, gathered->report);
    }
    ARRAY_FREE(&nodes);
}

typedef ARRAY(const osm_way *) way_list;

static way_list list_roads(const osm_map *map)
{
    way_list roads = {0};
    road_class class;
    for (size_t i = 0; i < map->ways.count; i++)
        if (osm_road_class(map, map->ways.items[i].tags, &class))
            ARRAY_PUSH(&roads, &map->ways.items[i]);
    return roads;
}

static bool explain_no_roads(const collector *gathered, error *err)
{
    const char *path = gathered->input->path;
    const osm_map *map = gathered->map;
    const size_t *seen = gathered->seen;
    bool has_tagged_way = false;
    for (size_t i = 0; i < map->ways.count; i++)
        has_tagged_way |= map->ways.items[i].tags.count > 0;
    if (seen[OSM_NODE] + seen[OSM_WAY] + seen[OSM_RELATION] == 0)
        return error_set(err, "%s holds no map data; export the area again", path);
    if (seen[OSM_NODE] == 0 && seen[OSM_WAY] > 0)
        return error_set(err,
                         "%s has no roads, because its ways come without their nodes; in Overpass, end the "
                         "query with (._;>;); out;",
                         path);
    if (gathered->input->box)
        return error_set(err, "%s has no roads inside --bbox; its order is west,south,east,north, longitude first",
                         path);
    if (!has_tagged_way && seen[OSM_RELATION] > 0)
        return error_set(err,
                         "%s has no roads: it holds only relations, without their ways' tags; in Overpass, end "
                         "the query with (._;>;); out;",
                         path);
    return error_set(err, "%s has no roads that a car can drive on; export an area that has streets", path);
}

static lat_lon place_of(const osm_node *node)
{
    return (lat_lon){node->latitude_e7 / E7_PER_DEGREE, node->longitude_e7 / E7_PER_DEGREE};
}

/* Longitudes are taken from one road's, so a town on the 180th meridian stays in one piece. */
static bool choose_origin(osm_map *map, const way_list *roads, const char *path, error *err)
{
    const double km_per_degree = 111.2;
    lat_lon first = place_of(osm_way_node(map, roads->items[0], 0));
    plan_box box = EMPTY_BOX; /* in degrees */
    for (size_t road = 0; road < roads->count; road++)
        for (uint32_t i = 0; i < roads->items[road]->nodes.count; i++) {
            lat_lon place = place_of(osm_way_node(map, roads->items[road], i));
            box = box_with(
                box, (xy){degrees(angle_wrap(radians(place.longitude_deg - first.longitude_deg))), place.latitude_deg});
        }
    xy middle = box_middle(box);
    map->origin = projection_at((lat_lon){middle.y, remainder(first.longitude_deg + middle.x, 360)});
    double extent_km = km_per_degree * fmax(box.high.y - box.low.y, (box.high.x - box.low.x) * map->origin.cosine);
    return extent_km <= MOST_EXTENT_KM ||
           error_set(err, "%s: its roads spread over %.0f km, and the most is %d; choose a part with --bbox W,S,E,N",
                     path, extent_km, MOST_EXTENT_KM);
}

static void project_batch(void *context, size_t batch, __attribute__((unused)) size_t worker)
{
    osm_map *map = context;
    for (size_t i = batch * PROJECTION_BATCH; i < MIN(map->nodes.count, (batch + 1) * PROJECTION_BATCH); i++)
        map->nodes.items[i].at = projection_to_plane(&map->origin, place_of(&map->nodes.items[i]));
}

static bool measure_roads(osm_map *map, const way_list *roads, const char *path, error *err)
{
    plan_box box = EMPTY_BOX;
    for (size_t road = 0; road < roads->count; road++)
        for (uint32_t i = 0; i < roads->items[road]->nodes.count; i++) {
            xy at = osm_way_node(map, roads->items[road], i)->at;
            box = box_with(box, at);
            map->road_length_m += i > 0 ? xy_distance(osm_way_node(map, roads->items[road], i - 1)->at, at) : 0;
        }
    map->low = box.low;
    map->high = box.high;
    return map->road_length_m / 1000 <= MOST_ROAD_KM ||
           error_set(err, "%s has %.0f km of road, and the most is %d; choose a part with --bbox W,S,E,N", path,
                     map->road_length_m / 1000, MOST_ROAD_KM);
}

static bool lay_out(const collector *gathered, error *err)
{
    osm_map *map = gathered->map;
    const char *path = gathered->input->path;
    way_list roads = list_roads(map);
    bool is_fine = roads.count > 0 ? choose_origin(map, &roads, path, err) : explain_no_roads(gathered, err);
    if (is_fine && roads.count > 0) {
        parallel_for(map->nodes.count / PROJECTION_BATCH + 1, project_batch, map);
        is_fine = measure_roads(map, &roads, path, err);
    }
    ARRAY_FREE(&roads);
    return is_fine;
}

typedef struct finishing {
    const collector *gathered;
    error *err;
    bool is_laid_out;
} finishing;

static void keep_source(void *context)
{
    const collector *gathered = ((finishing *)context)->gathered;
    gathered->map->source = collector_to_pbf(gathered);
}

static void build_shapes(void *context)
{
    finishing *self = context;
    resolve_ways(self->gathered);
    self->is_laid_out = lay_out(self->gathered, self->err);
    if (self->is_laid_out)
        osm_assemble_areas(self->gathered->map, self->gathered->report);
}

bool osm_map_read(osm_map *self, const osm_input *input, repairs *report, error *err)
{
    *self = (osm_map){.text = g_string_chunk_new(1 << 16)};
    collector gathered = {.map = self, .input = input, .report = report};
    finishing work = {&gathered, err, false};
    if (read_passes(&gathered, err)) {
        gathered.whole_ways = self->ways;
        self->ways = (osm_way_list){0};
        parallel_both(build_shapes, keep_source, &work);
    }
    collector_free(&gathered);
    return work.is_laid_out;
}

void osm_map_free(osm_map *self)
{
    ARRAY_FREE(&self->nodes);
    ARRAY_FREE(&self->ways);
    ARRAY_FREE(&self->way_nodes);
    ARRAY_FREE(&self->relations);
    ARRAY_FREE(&self->members);
    ARRAY_FREE(&self->areas);
    ARRAY_FREE(&self->rings);
    ARRAY_FREE(&self->ring_points);
    ARRAY_FREE(&self->tags);
    g_clear_pointer(&self->text, g_string_chunk_free);
    g_clear_pointer(&self->source, g_bytes_unref);
}
