/* What the signs and signals on a planned passage ask of a driver, and what others who have long waited there do.
 * To stand at a signal beyond the first is to stand in their way, so it is done only when nothing else is left. */

#include "traffic/state.h"

#include "city/signals.h"

#define PULLING_AWAY_M_S2 1.0
#define SIGNAL_SPARE_S 4.0
#define WARY_SPARE_S 10.0
#define CLAIM_AT_RED_AFTER_S 30.0
#define STARVED_AFTER_S 45.0
#define SHUN_AFTER_S 90.0 /* longer than any red light */
#define SHUN_FOR_S 900.0

static bool is_kept_for_another(const traffic *all, const traffic_vehicle *self, uint32_t lane)
{
    return all->lanes[lane].kept_until_t >= all->world_t &&
           all->lanes[lane].kept_after_s > self->stood_s + 2 * all->step_s;
}

static bool crosses_way_kept_for_another(const traffic *all, const traffic_vehicle *self, uint32_t lane)
{
    city_span zones = all->roads.lanes[lane].zones;
    for (uint32_t zone = zones.first; zone < zones.first + zones.count; zone++)
        if (is_kept_for_another(all, self, all->roads.zones.items[zone].other))
            return true;
    return is_kept_for_another(all, self, lane);
}

static bool would_starve_another(const traffic *all, const traffic_vehicle *self)
{
    for (uint32_t count = self->granted_end; count < self->planned_end; count++)
        if (crosses_way_kept_for_another(all, self, leg_at(self, count)->lane))
            return true;
    return false;
}

/* On the odometer, for the movement of that leg. */
static double stop_line_m(const traffic *all, const traffic_vehicle *self, uint32_t count)
{
    return leg_at(self, count - 1)->start_m + lane_of(all, leg_at(self, count - 1))->stop_m;
}

static bool first_signal_holds(const traffic *all, const traffic_vehicle *self, uint32_t count)
{
    const city *town = all->roads.town;
    uint32_t group = lane_of(all, leg_at(self, count))->signal_group;
    signal_state now = city_signal_at(town, group, all->world_t);
    return now.aspect != SIGNAL_GREEN ||
           time_to_cover_s(stop_line_m(all, self, count) - self->odometer_m, self->speed_m_s, PULLING_AWAY_M_S2) >
               now.remaining_s + town->signal_groups[group].amber_s;
}

/* Pulling away, and no faster than the vehicle can or the bends on the way allow. */
static double time_to_later_line_s(const traffic *all, const traffic_vehicle *self, uint32_t count)
{
    double distance_m = stop_line_m(all, self, count) - self->odometer_m, top_m_s = self->temperament.top_speed_m_s;
    for (uint32_t before = self->granted_end; before < count; before++)
        top_m_s = lesser(top_m_s, leg_at(self, before)->entry_m_s);
    return greater(time_to_cover_s(distance_m, self->speed_m_s, PULLING_AWAY_M_S2),
                   distance_m / top_m_s + greater(top_m_s - self->speed_m_s, 0) / (2 * PULLING_AWAY_M_S2));
}

static void weigh_later_signal(const traffic *all, const traffic_vehicle *self, uint32_t count, duties *found)
{
    const city *town = all->roads.town;
    uint32_t group = lane_of(all, leg_at(self, count))->signal_group;
    bool is_wary = would_starve_another(all, self);
    double arrival_t = all->world_t + time_to_later_line_s(all, self, count);
    signal_state then = city_signal_at(town, group, arrival_t);
    bool is_in_time = then.aspect == SIGNAL_GREEN
                          ? then.remaining_s > (is_wary ? WARY_SPARE_S : SIGNAL_SPARE_S)
                          : city_signal_at(town, group, arrival_t + SIGNAL_SPARE_S).aspect == SIGNAL_GREEN;
    found->is_held_further_on |= !is_in_time && (is_wary || self->waited_s < PATIENCE_S);
    found->must_flow |= is_wary || self->stood_s < STARVED_AFTER_S;
}

duties duties_of(const traffic *all, const traffic_vehicle *self)
{
    const city *town = all->roads.town;
    duties found = {0};
    bool is_joining_at_speed =
        (town->roads[lane_of(all, leg_at(self, self->granted_end - 1))->road].flags & ROAD_SLIP) != 0;
    for (uint32_t count = self->granted_end; count < self->planned_end; count++) {
        const city_lane *lane = lane_of(all, leg_at(self, count));
        if (!lane_is_movement(lane))
            continue;
        bool is_first = !found.has_signal && stop_line_m(all, self, count) - self->gate_m < SIGNAL_AT_GATE_M;
        bool is_merging = lane->turn == TURN_STRAIGHT &&
                          (is_joining_at_speed || town->junctions[lane->junction].kind == JUNCTION_JOIN);
        found.must_stop = found.must_stop || lane->control == CONTROL_STOP;
        found.gives_way = found.gives_way || (lane->control != CONTROL_SIGNAL &&
                                              all->roads.lanes[leg_at(self, count)->lane].gives_way && !is_merging);
        if (lane->signal_group == CITY_NONE)
            continue;
        found.has_signal = true;
        if (is_first)
            found.is_held_at_gate = first_signal_holds(all, self, count);
        else
            weigh_later_signal(all, self, count, &found);
    }
    return found;
}

static void shun_own_lane(traffic *all, const traffic_vehicle *self)
{
    all->lanes[leg_at(self, self->front_leg)->lane].shunned_until_t = all->world_t + SHUN_FOR_S;
}

void duties_keep_way_clear(traffic *all, const traffic_vehicle *self)
{
    if (self->waited_s > PATIENCE_S && self->stood_s > STARVED_AFTER_S)
        shun_own_lane(all, self);
    if (self->stood_s <= (self->waited_s > CLAIM_AFTER_S ? CLAIM_AFTER_S : CLAIM_AT_RED_AFTER_S))
        return;
    for (uint32_t count = self->granted_end; count < self->planned_end; count++)
        if (!is_kept_for_another(all, self, leg_at(self, count)->lane)) {
            all->lanes[leg_at(self, count)->lane].kept_after_s = (float)self->stood_s;
            all->lanes[leg_at(self, count)->lane].kept_until_t = all->world_t + 1.5 * all->step_s;
        }
}

void duties_note_standing(traffic *all, const traffic_vehicle *self)
{
    const leg *own = leg_at(self, self->front_leg);
    bool is_in_the_way =
        isfinite(self->red_line_m) && !own->is_berth && crosses_way_kept_for_another(all, self, own->lane);
    if (is_in_the_way || self->stood_s > SHUN_AFTER_S)
        shun_own_lane(all, self);
}
