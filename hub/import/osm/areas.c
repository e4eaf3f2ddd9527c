#include "osm/areas.h"

#include "city/outline.h"
#include "osm/tags.h"

#include <string.h>

/* A gap longer than this share of the rest of a ring leaves too little of its shape to guess. */
#define MOST_GAP_SHARE 0.6

static const repair_kind ring_closed = {"ring_closed", "outlines with a gap: closed"};
static const repair_kind ring_skipped = {"ring_skipped", "outlines with too little left to close: skipped"};
static const repair_kind members_missing = {"members_missing",
                                            "multipolygons that lack member ways: built from the rest"};

typedef struct ring {
    osm_span points;
    plan_box box;
    double area_m2;
    bool is_inner;  /* by its role */
    uint32_t owner; /* the outer ring of a hole, or OSM_ABSENT */
} ring;

/* One end of a member way. They are matched by place, since geometry given in line has no node ids. */
typedef struct loose_end {
    uint64_t place;
    uint32_t piece;
} loose_end;

typedef struct piece {
    const osm_way *way;
    bool is_inner, is_used;
} piece;

typedef struct assembler {
    osm_map *map;
    repairs *report;
    osm_identity source;
    ARRAY(piece) pieces;
    ARRAY(loose_end) ends;
    ARRAY(ring) rings;
} assembler;

static uint64_t place_of_end(const osm_map *map, const osm_way *way, bool is_last)
{
    const osm_node *node = osm_way_node(map, way, is_last ? way->nodes.count - 1 : 0);
    return (uint64_t)(uint32_t)node->latitude_e7 << 32 | (uint32_t)node->longitude_e7;
}

static int compare_ends(const void *a, const void *b)
{
    const loose_end *first = a;
    const loose_end *second = b;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return (first->piece > second->piece) - (first->piece < second->piece);
}

static void add_pieces(assembler *self, int64_t way_id, uint32_t first, bool is_inner)
{
    for (size_t i = first; i < self->map->ways.count && self->map->ways.items[i].id == way_id; i++) {
        const osm_way *way = &self->map->ways.items[i];
        ARRAY_PUSH(&self->ends, (loose_end){place_of_end(self->map, way, false), (uint32_t)self->pieces.count});
        ARRAY_PUSH(&self->ends, (loose_end){place_of_end(self->map, way, true), (uint32_t)self->pieces.count});
        ARRAY_PUSH(&self->pieces, (piece){way, is_inner, false});
    }
}

static piece *unused_piece_at(assembler *self, uint64_t place)
{
    size_t low = BISECT(i, self->ends.count, self->ends.items[i].place < place);
    for (; low < self->ends.count && self->ends.items[low].place == place; low++)
        if (!self->pieces.items[self->ends.items[low].piece].is_used)
            return &self->pieces.items[self->ends.items[low].piece];
    return NULL;
}

/* Returns the place of the far end. */
static uint64_t append_piece(assembler *self, piece *next, bool is_reversed, size_t ring_first)
{
    osm_map *map = self->map;
    next->is_used = true;
    for (uint32_t i = 0; i < next->way->nodes.count; i++) {
        xy point = osm_way_node(map, next->way, is_reversed ? next->way->nodes.count - 1 - i : i)->at;
        if (map->ring_points.count == ring_first || xy_distance(point, ARRAY_LAST(&map->ring_points)) > 0)
            ARRAY_PUSH(&map->ring_points, point);
    }
    return place_of_end(map, next->way, !is_reversed);
}

static uint64_t follow_pieces(assembler *self, uint64_t from, uint64_t goal, size_t ring_first)
{
    for (piece *next; from != goal && (next = unused_piece_at(self, from));)
        from = append_piece(self, next, place_of_end(self->map, next->way, false) != from, ring_first);
    return from;
}

static void reverse_points(xy *points, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        xy kept = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = kept;
    }
}

static bool gap_can_be_closed(const xy *points, size_t count)
{
    double length_m = 0;
    for (size_t i = 1; i < count; i++)
        length_m += xy_distance(points[i - 1], points[i]);
    return xy_distance(points[0], points[count - 1]) < MOST_GAP_SHARE * length_m;
}

static ring measure_ring(const osm_map *map, osm_span span, bool is_inner)
{
    const xy *points = map->ring_points.items + span.first;
    ring shape = {.points = span, .box = box_around(points[0], 0), .is_inner = is_inner, .owner = OSM_ABSENT};
    for (uint32_t i = 1; i < span.count; i++) {
        shape.box = box_with(shape.box, points[i]);
        shape.area_m2 += xy_cross(xy_sub(points[i - 1], points[0]), xy_sub(points[i], points[0])) / 2;
    }
    return shape;
}

static void trace_ring(assembler *self, piece *start)
{
    osm_map *map = self->map;
    size_t first = map->ring_points.count;
    uint64_t head = place_of_end(map, start->way, false);
    uint64_t tail = follow_pieces(self, append_piece(self, start, false, first), head, first);
    if (tail != head) {
        reverse_points(map->ring_points.items + first, map->ring_points.count - first);
        follow_pieces(self, head, tail, first);
    } else {
        map->ring_points.count--;
    }
    osm_span span = {(uint32_t)first, (uint32_t)(map->ring_points.count - first)};
    bool is_usable = span.count >= 3 && (tail == head || gap_can_be_closed(map->ring_points.items + first, span.count));
    if (!is_usable || tail != head)
        repairs_note(self->report, is_usable ? &ring_closed : &ring_skipped, self->source.type, self->source.id);
    if (is_usable)
        ARRAY_PUSH(&self->rings, measure_ring(map, span, start->is_inner));
    else
        map->ring_points.count = first;
}

static bool ring_holds(const osm_map *map, const ring *outer, const ring *inner)
{
    if (!box_holds(outer->box, inner->box.low) || !box_holds(outer->box, inner->box.high) ||
        fabs(inner->area_m2) >= fabs(outer->area_m2))
        return false;
    const xy *points = map->ring_points.items + outer->points.first;
    const xy *corners = map->ring_points.items + inner->points.first;
    /* Not a corner, which the two rings may share. */
    xy probe = xy_mix(corners[0], corners[1], 0.5);
    int winding = 0;
    for (uint32_t i = 0, before = outer->points.count - 1; i < outer->points.count; before = i++)
        winding += edge_winding(points[before], points[i], probe);
    return winding != 0;
}

static int compare_largest_first(const void *a, const void *b, __attribute__((unused)) void *context)
{
    double first_m2 = fabs(((const ring *)a)->area_m2);
    double second_m2 = fabs(((const ring *)b)->area_m2);
    return (first_m2 < second_m2) - (first_m2 > second_m2);
}

/* Roles are often wrong, so nesting decides: a ring just inside an outer ring is its hole. */
static void find_holes(assembler *self)
{
    ring *rings = self->rings.items;
    g_qsort_with_data(rings, (int)self->rings.count, sizeof(ring), compare_largest_first, NULL);
    for (uint32_t i = 0; i < self->rings.count; i++)
        for (uint32_t around = i; around-- > 0;)
            if (ring_holds(self->map, &rings[around], &rings[i])) {
                rings[i].is_inner = !rings[around].is_inner;
                rings[i].owner = rings[i].is_inner ? around : OSM_ABSENT;
                break;
            }
}

static void keep_ring(osm_map *map, const ring *shape)
{
    if ((shape->area_m2 < 0) != shape->is_inner)
        reverse_points(map->ring_points.items + shape->points.first, shape->points.count);
    ARRAY_PUSH(&map->rings, shape->points);
    ARRAY_LAST(&map->areas).rings.count++;
}

static void assemble(assembler *self, osm_span tags)
{
    osm_map *map = self->map;
    if (self->pieces.count > 1)
        qsort(self->ends.items, self->ends.count, sizeof(loose_end), compare_ends);
    for (size_t i = 0; i < self->pieces.count; i++)
        if (!self->pieces.items[i].is_used)
            trace_ring(self, &self->pieces.items[i]);
    if (self->rings.count > 1)
        find_holes(self);
    for (size_t outer = 0; outer < self->rings.count; outer++) {
        if (self->rings.items[outer].is_inner)
            continue;
        ARRAY_PUSH(&map->areas, (osm_area){self->source, tags, {(uint32_t)map->rings.count, 0}});
        for (size_t i = outer; i < self->rings.count; i++)
            if (i == outer || self->rings.items[i].owner == outer)
                keep_ring(map, &self->rings.items[i]);
    }
    self->pieces.count = self->ends.count = self->rings.count = 0;
}

static bool way_is_area(const osm_map *map, const osm_way *way)
{
    if (way->tags.count == 0 || osm_tag_is(map, way->tags, "area", "no"))
        return false;
    if (osm_tag_is_set(map, way->tags, "building") || osm_tag_is(map, way->tags, "area", "yes"))
        return true;
    if (osm_tag(map, way->tags, "highway") || osm_tag(map, way->tags, "railway"))
        return false;
    if (way->is_cut_at_start || way->is_cut_at_end)
        return osm_tag(map, way->tags, "landuse") || osm_tag(map, way->tags, "leisure") ||
               osm_tag(map, way->tags, "amenity") || osm_value_in(osm_tag(map, way->tags, "natural"), "water|wood");
    return place_of_end(map, way, false) == place_of_end(map, way, true);
}

static void assemble_multipolygon(assembler *self, const osm_relation *relation)
{
    self->source = (osm_identity){OSM_RELATION, relation->id};
    for (uint32_t i = 0; i < relation->members.count; i++) {
        const osm_member *member = &self->map->members.items[relation->members.first + i];
        if (member->object.type != OSM_WAY)
            continue;
        uint32_t way = osm_find_way(self->map, member->object.id);
        if (way == OSM_ABSENT)
            repairs_note(self->report, &members_missing, OSM_RELATION, relation->id);
        else
            add_pieces(self, member->object.id, way, strcmp(member->role, "inner") == 0);
    }
    assemble(self, relation->tags);
}

void osm_assemble_areas(osm_map *map, repairs *report)
{
    assembler self = {.map = map, .report = report};
    for (uint32_t i = 0; i < map->ways.count; i++) {
        const osm_way *way = &map->ways.items[i];
        if ((i > 0 && way[-1].id == way->id) || !way_is_area(map, way))
            continue;
        self.source = (osm_identity){OSM_WAY, way->id};
        add_pieces(&self, way->id, i, false);
        assemble(&self, way->tags);
    }
    for (size_t i = 0; i < map->relations.count; i++)
        if (osm_tag_is(map, map->relations.items[i].tags, "type", "multipolygon"))
            assemble_multipolygon(&self, &map->relations.items[i]);
    ARRAY_FREE(&self.pieces);
    ARRAY_FREE(&self.ends);
    ARRAY_FREE(&self.rings);
}
