#include "lanes/network.h"

#include "lanes/draft.h"

#include <string.h>

city_span draft_add_line(city_draft *self, const path *line)
{
    city_span span = {(uint32_t)self->points.count, (uint32_t)line->count};
    ARRAY_RESERVE(&self->points, self->points.count + line->count);
    for (size_t i = 0; i < line->count; i++)
        self->points.items[self->points.count++] = line->items[i];
    return span;
}

static void number_junctions(city_draft *self)
{
    uint32_t count = 0;
    for (size_t i = 0; i < self->graph->junctions.count; i++)
        self->junction_numbers[i] = self->graph->junctions.items[i].arms.count > 0 ? count++ : CITY_NONE;
}

static city *city_from(city_draft *draft, const osm_map *map, const country_customs *local)
{
    city *town = g_new(city, 1);
    *town = (city){
        .origin = map->origin,
        .side = local->side,
        .style = local->style,
        .uses_mph = local->uses_mph,
        .low = map->low,
        .high = map->high,
        .points = draft->points.items,
        .point_count = (uint32_t)draft->points.count,
        .roads = draft->roads.items,
        .road_count = (uint32_t)draft->roads.count,
        .strips = draft->strips.items,
        .strip_count = (uint32_t)draft->strips.count,
        .junctions = draft->junctions.items,
        .junction_count = (uint32_t)draft->junctions.count,
        .arms = draft->arms.items,
        .arm_count = (uint32_t)draft->arms.count,
        .lanes = draft->lanes.items,
        .lane_count = (uint32_t)draft->lanes.count,
        .conflicts = draft->conflicts.items,
        .conflict_count = (uint32_t)draft->conflicts.count,
        .crossings = draft->crossings.items,
        .crossing_count = (uint32_t)draft->crossings.count,
        .signal_groups = draft->signal_groups.items,
        .signal_group_count = (uint32_t)draft->signal_groups.count,
        .text_size = (uint32_t)draft->text->len,
    };
    town->text = g_string_free(draft->text, FALSE);
    memcpy(town->country, local->code, sizeof town->country);
    return town;
}

city *network_build(const osm_map *map, const customs *place, const terrain *land, const correction_list *corrections,
                    repairs *report)
{
    road_graph graph = road_graph_of(map, place, land, report);
    graph_apply_corrections(&graph, corrections);
    g_autofree uint32_t *road_of_edge = g_new(uint32_t, graph.edges.count + 1);
    g_autofree uint32_t *junction_numbers = g_new(uint32_t, graph.junctions.count + 1);
    g_autofree uint32_t *first_crossings = g_new0(uint32_t, graph.edges.count + 1);
    city_draft draft = {
        .graph = &graph,
        .side = place->local.side,
        .restrictions = restrictions_read(&graph),
        .road_of_edge = road_of_edge,
        .junction_numbers = junction_numbers,
        .first_crossings = first_crossings,
        .text = g_string_new_len("", 1),
    };
    number_junctions(&draft);
    draft_add_roads(&draft);
    draft_add_crossings(&draft);
    draft_add_junctions(&draft);
    ARRAY_FREE(&draft.restrictions);
    road_graph_free(&graph);

    city *town = city_from(&draft, map, &place->local);
    if (town->lane_count == 0) {
        city_close(town);
        return NULL;
    }
    network_mark_core(town);
    network_place_starts(town, map, land);

    return town;
}
