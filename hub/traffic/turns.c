/* A vehicle normally takes the last turn everywhere. The exception is for those who stand at a red light part way
 * through their own passage: others may go before them, or a junction's cross traffic would lose its green. That can
 * close no ring of waiting, because it is allowed only to a vehicle that itself waits for nobody. */

#include "traffic/state.h"

#define SAFETY_GAP_S 1.0 /* between another's leaving a zone and our reaching it */

enum {
    LONGEST_CHAIN = 3, /* of leaders, beyond which a vehicle is taken to be waiting */
    MOST_JUMPED = 24
};

/* One who is to wait for the bidder. */
typedef struct jumped {
    traffic_vehicle *waiter;
    const leg *own; /* the bidder's leg that has the zone */
    double clear_m, stop_m;
} jumped;

typedef struct bid {
    traffic_vehicle *bidder;
    bool wants_gap; /* will not wait inside the junction for anybody */
    bool jumps;
    uint32_t blocker_count, jumped_count;
    jumped jumped[MOST_JUMPED];
} bid;

static bool stands_before(const traffic_vehicle *other, double odometer_m)
{
    return other->red_line_m <= odometer_m;
}

static bool note_jumped(bid *offer, jumped found)
{
    for (jumped *known = offer->jumped; known < offer->jumped + offer->jumped_count; known++)
        if (known->waiter == found.waiter) {
            *known = (jumped){found.waiter, found.own, fmax(known->clear_m, found.clear_m),
                              fmin(known->stop_m, found.stop_m)};
            return true;
        }
    if (offer->jumped_count == MOST_JUMPED || found.waiter->blocker_count == MOST_BLOCKERS)
        return false;
    offer->jumped[offer->jumped_count++] = found;
    return true;
}

static bool note_blocker(const traffic *all, bid *offer, blocker found)
{
    traffic_vehicle *self = offer->bidder;
    for (blocker *known = self->blockers + self->blocker_count; known < self->blockers + offer->blocker_count; known++)
        if (owner_of(all, known->leg) == owner_of(all, found.leg) &&
            leg_of(all, known->leg)->start_m <= leg_of(all, found.leg)->start_m && known->stop_m <= found.stop_m &&
            known->clear_m >= found.clear_m)
            return true;
    if (offer->blocker_count == MOST_BLOCKERS)
        return false;
    self->blockers[offer->blocker_count++] = found;
    return true;
}

static bool settle_with(const traffic *all, bid *offer, const leg *own, const lane_zone *zone, uint32_t id)
{
    const traffic_vehicle *self = offer->bidder;
    traffic_vehicle *other = owner_of(all, id);
    const leg *theirs = leg_of(all, id);
    double clear_m = theirs->start_m + zone->other_to_m, rest_m = clear_m - (other->odometer_m - other->length_m);
    const lane_facts *facts = &all->roads.lanes[zone->other];
    bool is_past_gate = theirs->is_berth && zone->other_to_m > (facts->berth_from_m + facts->berth_to_m) / 2;
    if (other == self || rest_m <= 0 || theirs == &other->legs[LEFT_BEHIND_LEG] ||
        (is_past_gate && theirs == leg_at(other, other->granted_end - 1)))
        return true;
    if (offer->jumps) {
        double enter_m = theirs->start_m + zone->other_from_m;
        return stands_before(other, enter_m + GATE_ROOM_M / 2) &&
               note_jumped(offer, (jumped){other, own, own->start_m + zone->to_m, fmax(enter_m, other->red_line_m)});
    }

    double stop_m = fmax(self->gate_m, own->start_m + zone->from_m);
    double arrival_s = time_to_cover_s(stop_m - self->odometer_m, self->speed_m_s, self->temperament.acceleration_m_s2);
    if ((offer->wants_gap && rest_m > other->speed_m_s * (arrival_s - SAFETY_GAP_S)) ||
        (other->stood_s > LOOKING_S && self->waited_s < PATIENCE_S) || isfinite(other->red_line_m))
        return false;
    /* A zone beyond a gate is part of the passage after it, and is given up with that. */
    const leg *granted = is_past_gate ? leg_at(other, (uint32_t)(theirs - other->legs) + 1) : theirs;
    return note_blocker(all, offer, (blocker){leg_id(all, other, granted), granted->grant, clear_m, stop_m});
}

static bool settle_zones(const traffic *all, bid *offer, bool gives_way)
{
    const traffic_vehicle *self = offer->bidder;
    double end_m = gate_of_m(all, leg_at(self, self->planned_end - 1));
    for (uint32_t count = self->granted_end - 1; count < self->planned_end; count++) {
        const leg *own = leg_at(self, count);
        city_span zones = all->roads.lanes[own->lane].zones;
        for (const lane_zone *zone = all->roads.zones.items + zones.first;
             zone < all->roads.zones.items + zones.first + zones.count; zone++) {
            if (own->start_m + zone->to_m <= self->gate_m || own->start_m + zone->from_m >= end_m)
                continue;
            if (gives_way && all->lanes[zone->other].driver_due_t > all->world_t)
                return false;
            for (uint32_t id = all->lanes[zone->other].last; id != CITY_NONE; id = leg_of(all, id)->ahead)
                if (!settle_with(all, offer, own, zone, id))
                    return false;
        }
    }
    return true;
}

static bool is_jumped(const traffic *all, const bid *offer, uint32_t id)
{
    for (uint32_t index = 0; index < offer->jumped_count; index++)
        if (offer->jumped[index].waiter == owner_of(all, id))
            return stands_before(owner_of(all, id), leg_of(all, id)->start_m);
    return false;
}

static uint32_t place_in_lane(const traffic *all, const bid *offer, uint32_t lane)
{
    uint32_t ahead = all->lanes[lane].last;
    while (ahead != CITY_NONE && is_jumped(all, offer, ahead))
        ahead = leg_of(all, ahead)->ahead;
    return ahead;
}

static bool waits_for_nobody(const traffic *all, const traffic_vehicle *self, int depth);

/* Whether the leg ahead, if any, belongs to one who will make way. One who is in a berth that has room for us has. */
static bool will_make_way(const traffic *all, uint32_t ahead, bool is_last_berth, int depth)
{
    if (ahead == CITY_NONE)
        return true;
    const traffic_vehicle *other = owner_of(all, ahead);
    bool is_in_berth =
        front_on_lane_m(all, ahead) - other->length_m >= all->roads.lanes[leg_of(all, ahead)->lane].berth_from_m;
    return (is_last_berth && is_in_berth) || (depth > 0 && waits_for_nobody(all, other, depth - 1));
}

static bool waits_for_nobody(const traffic *all, const traffic_vehicle *self, int depth)
{
    for (uint32_t count = self->tail_leg; count < self->granted_end; count++)
        if (!will_make_way(all, leg_at(self, count)->ahead, count + 1 == self->granted_end, depth))
            return false;
    return self->blocker_count == 0 && !isfinite(self->red_line_m);
}

/* To wait in a berth that one who was jumped has leave to drive through would be to wait for it at the gate, while it
 * waits behind. */
static bool would_stop_in_anothers_passage(const traffic *all, const bid *offer)
{
    uint32_t lane = leg_at(offer->bidder, offer->bidder->planned_end - 1)->lane;
    for (uint32_t id = queue_leg_behind(all, lane, place_in_lane(all, offer, lane)); id != CITY_NONE;
         id = leg_of(all, id)->behind)
        if (leg_of(all, id) != leg_at(owner_of(all, id), owner_of(all, id)->granted_end - 1))
            return true;
    return false;
}

static bool would_wait_for_nobody(const traffic *all, const bid *offer)
{
    const traffic_vehicle *self = offer->bidder;
    for (uint32_t count = self->tail_leg; count < self->planned_end; count++) {
        const leg *own = leg_at(self, count);
        uint32_t ahead = count < self->granted_end ? own->ahead : place_in_lane(all, offer, own->lane);
        if (!will_make_way(all, ahead, count + 1 == self->planned_end, LONGEST_CHAIN))
            return false;
    }
    return self->blocker_count == 0 && !would_stop_in_anothers_passage(all, offer);
}

bool turns_take(traffic *all, traffic_vehicle *self, duties owed)
{
    bid offer;
    offer.bidder = self;
    offer.wants_gap = owed.must_flow || (owed.gives_way && self->waited_s < PATIENCE_S);
    offer.jumps = false;
    offer.blocker_count = self->blocker_count;
    offer.jumped_count = 0;
    if (!settle_zones(all, &offer, owed.gives_way)) {
        offer.jumps = true;
        offer.blocker_count = self->blocker_count;
        if (!settle_zones(all, &offer, owed.gives_way) || !would_wait_for_nobody(all, &offer))
            return false;
    }
    self->blocker_count = offer.blocker_count;
    for (uint32_t count = self->granted_end; count < self->planned_end; count++)
        queue_join(all, self, leg_at(self, count), place_in_lane(all, &offer, leg_at(self, count)->lane));
    for (const jumped *passed = offer.jumped; passed < offer.jumped + offer.jumped_count; passed++) {
        const leg *granted =
            passed->own != leg_at(self, self->granted_end - 1) ? passed->own : leg_at(self, self->granted_end);
        passed->waiter->blockers[passed->waiter->blocker_count++] =
            (blocker){leg_id(all, self, granted), granted->grant, passed->clear_m, passed->stop_m};
    }
    return true;
}
