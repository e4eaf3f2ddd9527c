/* Surveys one lane: where a vehicle on it could touch one on another, and where it can wait. */

#include "traffic/network.h"

#include <glib.h>

#define SAMPLE_M 0.5
#define ONE_ZONE_WITHIN_M 6.0
#define IN_LINE_SHARE 1.6 /* two places are in line when the way between them is under this times their reaches */
#define ROOMY_BERTH_M 12.0
#define LEAST_BERTH_M 5.2

enum {
    MOST_HOPS = 3
};

/* Whether `target_m` on `target` lies within `budget_m` ahead of the end of `lane`. */
static bool lies_ahead(const city *town, uint32_t lane, uint32_t target, double target_m, double budget_m, int hops)
{
    if (budget_m < 0 || hops == 0)
        return false;
    city_span next = town->lanes[lane].next;
    for (uint32_t after = next.first; after < next.first + next.count; after++)
        if (after == target
                ? target_m <= budget_m
                : lies_ahead(town, after, target, target_m, budget_m - town->lanes[after].length_m, hops - 1))
            return true;
    return false;
}

/* Vehicles at two such places keep apart by following each other. */
static bool are_in_line(const city *town, uint32_t lane, double along_m, uint32_t other, double other_m,
                        double reaches_m)
{
    double budget_m = IN_LINE_SHARE * reaches_m + SAMPLE_M;
    return lies_ahead(town, lane, other, other_m, budget_m - (town->lanes[lane].length_m - along_m), MOST_HOPS) ||
           lies_ahead(town, other, lane, along_m, budget_m - (town->lanes[other].length_m - other_m), MOST_HOPS);
}

static void add_to_zones(network *self, lane_facts *facts, lane_zone found)
{
    for (lane_zone *zone = self->zones.items + facts->zones.first; zone < self->zones.items + self->zones.count; zone++)
        if (zone->other == found.other && found.from_m - zone->to_m < ONE_ZONE_WITHIN_M) {
            zone->to_m = found.to_m;
            zone->other_from_m = fminf(zone->other_from_m, found.other_from_m);
            zone->other_to_m = fmaxf(zone->other_to_m, found.other_to_m);
            return;
        }
    ARRAY_PUSH(&self->zones, found);
}

typedef ARRAY(const lane_piece *) piece_list;

static bool may_come_within(const lane_piece *own, const lane_piece *other, double reach_m)
{
    xy from = xy_to_local(xy_sub(other->from, own->from), own->along);
    xy to = xy_add_scaled(from, xy_to_local(other->along, own->along), other->length_m);
    return boxes_meet(box_between(from, to), box_grown((plan_box){{0, 0}, {own->length_m, 0}}, reach_m));
}

/* The pieces of other lanes on which a vehicle might touch one on this piece. */
static void list_neighbours(const network *self, const lane_piece *own, piece_list *found)
{
    found->count = 0;
    xy end = xy_add_scaled(own->from, own->along, own->length_m);
    grid_search search = segment_grid_search(&self->grid, own->from, end, own->reach_m + WIDEST_REACH_M);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const lane_piece *piece = &self->pieces.items[index];
        if (piece->lane != own->lane && piece->reach_m > 0 && fabsf(piece->z - own->z) < SAME_LEVEL_M &&
            may_come_within(own, piece, own->reach_m + piece->reach_m))
            ARRAY_PUSH(found, piece);
    }
}

static void survey_place(network *self, const lane_piece *own, double within_m, const piece_list *neighbours)
{
    const city *town = self->town;
    const city_lane *lane = &town->lanes[own->lane];
    lane_facts *facts = &self->lanes[own->lane];
    xy place = xy_add_scaled(own->from, own->along, within_m);
    double along_m = own->start_m + within_m;

    for (size_t index = 0; index < neighbours->count; index++) {
        const lane_piece *piece = neighbours->items[index];
        piece_foot foot = piece_foot_of(piece, place);
        double reaches_m = own->reach_m + piece->reach_m;
        if (foot.distance_m >= reaches_m)
            continue;
        if (lane_is_movement(lane) && town->lanes[piece->lane].from == lane->from)
            facts->parting_m = (float)(along_m + SAMPLE_M);
        else if (!are_in_line(town, own->lane, along_m, piece->lane, foot.along_m, reaches_m)) {
            double spread_m = sqrt(square(reaches_m) - square(foot.distance_m)) + SAMPLE_M / 2;
            add_to_zones(self, facts,
                         (lane_zone){piece->lane, (float)(along_m - SAMPLE_M), (float)(along_m + SAMPLE_M),
                                     (float)(foot.along_m - spread_m), (float)(foot.along_m + spread_m)});
        }
    }
}

static void offer_berth(lane_facts *facts, double from_m, double to_m)
{
    double length_m = to_m - from_m;
    if (length_m >= ROOMY_BERTH_M ||
        (length_m >= LEAST_BERTH_M && length_m > facts->berth_to_m - facts->berth_from_m)) {
        facts->berth_from_m = (float)from_m;
        facts->berth_to_m = (float)to_m;
    }
}

/* The last roomy stretch between zones before the stop line, or else the longest. The zones are in order. */
static void find_berth(const network *self, const city_lane *lane, lane_facts *facts)
{
    double free_from_m = 0;
    for (uint32_t index = 0; index < facts->zones.count; index++) {
        const lane_zone *zone = &self->zones.items[facts->zones.first + index];
        offer_berth(facts, free_from_m, fminf(zone->from_m, lane->stop_m));
        free_from_m = fmax(free_from_m, zone->to_m);
    }
    offer_berth(facts, free_from_m, lane->stop_m);
}

const lane_facts *network_survey(network *self, uint32_t lane)
{
    lane_facts *facts = &self->lanes[lane];
    if (facts->is_surveyed)
        return facts;
    facts->is_surveyed = true;
    facts->zones.first = (uint32_t)self->zones.count;
    piece_list neighbours = {0};
    for (uint32_t index = 0; index < facts->pieces.count; index++) {
        const lane_piece *piece = &self->pieces.items[facts->pieces.first + index];
        list_neighbours(self, piece, &neighbours);
        int samples = (int)ceil(piece->length_m / SAMPLE_M);
        for (int sample = 0; sample < samples + (index + 1 == facts->pieces.count); sample++)
            survey_place(self, piece, (double)piece->length_m * sample / samples, &neighbours);
    }
    ARRAY_FREE(&neighbours);
    facts->zones.count = (uint32_t)self->zones.count - facts->zones.first;

    const city_lane *surveyed = &self->town->lanes[lane];
    if (!lane_is_movement(surveyed))
        find_berth(self, surveyed, facts);
    for (uint32_t index = 0; index < surveyed->conflicts.count; index++) {
        const city_conflict *conflict = &self->town->conflicts[surveyed->conflicts.first + index];
        facts->gives_way = facts->gives_way || conflict->gives_way;
    }
    return facts;
}
