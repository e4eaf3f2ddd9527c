#include "traffic/state.h"

#define BOOKED_GAP_M (STANDING_GAP_M + 0.3)

void queue_join(traffic *all, traffic_vehicle *owner, leg *joiner, uint32_t ahead)
{
    lane_state *lane = &all->lanes[joiner->lane];
    uint32_t id = leg_id(all, owner, joiner);
    joiner->ahead = ahead;
    joiner->behind = queue_leg_behind(all, joiner->lane, ahead);
    *(ahead == CITY_NONE ? &lane->first : &leg_of(all, ahead)->behind) = id;
    *(joiner->behind == CITY_NONE ? &lane->last : &leg_of(all, joiner->behind)->ahead) = id;
    if (joiner->grant == 0)
        joiner->grant = ++all->last_grant;
}

void queue_leave(traffic *all, traffic_vehicle *owner, leg *leaver)
{
    lane_state *lane = &all->lanes[leaver->lane];
    *(leaver->ahead == CITY_NONE ? &lane->first : &leg_of(all, leaver->ahead)->behind) = leaver->behind;
    *(leaver->behind == CITY_NONE ? &lane->last : &leg_of(all, leaver->behind)->ahead) = leaver->ahead;
    leaver->grant = 0;
    berth_release(all, owner, leaver);
}

uint32_t queue_leg_ahead_of(const traffic *all, uint32_t lane, double along_m)
{
    uint32_t id = all->lanes[lane].last;
    while (id != CITY_NONE && front_on_lane_m(all, id) <= along_m)
        id = leg_of(all, id)->ahead;
    return id;
}

uint32_t queue_leg_behind(const traffic *all, uint32_t lane, uint32_t ahead)
{
    return ahead == CITY_NONE ? all->lanes[lane].first : leg_of(all, ahead)->behind;
}

bool berth_has_room(traffic *all, uint32_t lane, const traffic_vehicle *comer)
{
    return berth_fits(network_survey(&all->roads, lane), all->lanes[lane].booked_m + comer->length_m);
}

void berth_book(traffic *all, const traffic_vehicle *owner, leg *berth)
{
    if (!berth->is_booked)
        all->lanes[berth->lane].booked_m += (float)(owner->length_m + BOOKED_GAP_M);
    berth->is_booked = true;
}

void berth_release(traffic *all, const traffic_vehicle *owner, leg *berth)
{
    lane_state *lane = &all->lanes[berth->lane];
    if (berth->is_booked)
        lane->booked_m -= (float)(owner->length_m + BOOKED_GAP_M);
    /* Rounding must not add up over the hours. */
    if (lane->booked_m < 1)
        lane->booked_m = 0;
    berth->is_booked = false;
}
