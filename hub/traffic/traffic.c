#include "traffic/state.h"

#include <glib.h>

#define THOUGHT_PERIOD_S 1.0
#define REVIEW_PERIOD_S 1.0

traffic *traffic_create(const city *town, const traffic_options *options)
{
    traffic *self = g_new0(traffic, 1);
    self->roads = options->roads != NULL ? network_share(options->roads) : network_make(town);
    self->random = (random_source){options->seed};
    self->is_gathered = options->is_gathered;
    self->start = options->start != NULL ? *options->start : xy_of(city_start_place(town, 0).at);
    self->lanes = g_new(lane_state, town->lane_count);
    for (uint32_t lane = 0; lane < town->lane_count; lane++)
        self->lanes[lane] = (lane_state){.first = CITY_NONE, .last = CITY_NONE, .obstacles = CITY_NONE};
    traffic_set_numbers(self, options->vehicles, options->pedestrians);
    population_fill(self);
    return self;
}

void traffic_free(traffic *self)
{
    if (self == NULL)
        return;
    network_free(&self->roads);
    traffic_free_arrays(self);
    g_free(self);
}

void traffic_set_numbers(traffic *self, size_t vehicles, size_t pedestrians)
{
    self->wanted_vehicles = MIN(vehicles, (size_t)MOST_TRAFFIC);
    self->wanted_walkers = MIN(pedestrians, (size_t)MOST_TRAFFIC);
}

static void lay_obstacles(traffic *self, const traffic_outsider *outsiders, size_t outsider_count)
{
    obstacles_clear(self);
    obstacles_add_outsiders(self, outsiders, outsider_count);
    self->watchers.count = 0;
    for (size_t index = 0; index < outsider_count; index++)
        if (outsiders[index].is_watching)
            ARRAY_PUSH(&self->watchers, xy_of(outsiders[index].state.position));
    for (size_t index = 0; index < self->vehicles.count; index++)
        if (self->vehicles.items[index].overtaking.is_on)
            overtaking_hold_oncoming_lane(self, &self->vehicles.items[index]);
    for (walker *person = self->walkers.items; person < self->walkers.items + self->walkers.count; person++)
        if (person->serial != 0) {
            walker_step(self, person, outsiders, outsider_count);
            walker_hold_crossing(self, person);
        }
}

/* Only a vehicle that lies wholly in one berth, with no right to leave it yet, moves sideways. */
static bool is_free_to_manoeuvre(const traffic *all, const traffic_vehicle *self)
{
    const leg *own = leg_at(self, self->front_leg);
    return self->granted_end == self->tail_leg + 1 && self->overtaken_by == CITY_NONE && self->blocker_count == 0 &&
           self->odometer_m - self->length_m >= own->start_m + all->roads.lanes[own->lane].berth_from_m;
}

static void think(traffic *all, traffic_vehicle *self)
{
    if (is_changing_lane(self))
        lane_change_follow_up(all, self);
    else if (self->overtaking.is_on)
        overtaking_follow_up(all, self);
    else if (all->world_t >= self->next_thought_t) {
        self->next_thought_t = all->world_t + THOUGHT_PERIOD_S;
        if (is_free_to_manoeuvre(all, self))
            lane_change_consider(all, self);
        if (is_free_to_manoeuvre(all, self) && !is_changing_lane(self))
            overtaking_consider(all, self);
    }
    passage_seek(all, self);
    following_decide(all, self);
}

static void move(traffic *all, traffic_vehicle *self)
{
    if (self->knock.until_t != 0)
        knock_move(all, self);
    following_move(all, self);
    if (self->is_leaving && self->odometer_m >= self->gate_m)
        population_see_off(all, self);
}

void traffic_step(traffic *self, double world_t, double step_s, const traffic_outsider *outsiders,
                  size_t outsider_count)
{
    self->world_t = world_t;
    self->step_s = step_s;
    lay_obstacles(self, outsiders, outsider_count);
    if (world_t >= self->next_review_t) {
        self->next_review_t = world_t + REVIEW_PERIOD_S;
        population_review(self);
    }
    for (size_t index = 0; index < self->vehicles.count; index++)
        if (self->vehicles.items[index].serial != 0)
            think(self, &self->vehicles.items[index]);
    for (size_t index = 0; index < self->vehicles.count; index++)
        if (self->vehicles.items[index].serial != 0)
            move(self, &self->vehicles.items[index]);
}

size_t traffic_user_count(const traffic *self)
{
    return self->vehicles.count + self->walkers.count;
}

size_t traffic_vehicle_count(const traffic *self)
{
    return self->vehicles.count;
}

traffic_user traffic_user_at(const traffic *self, size_t index)
{
    if (index >= self->vehicles.count)
        return walker_as_user(self, &self->walkers.items[index - self->vehicles.count]);
    const traffic_vehicle *asked = &self->vehicles.items[index];
    return asked->serial != 0 ? vehicle_as_user(self, asked) : (traffic_user){.lane = CITY_NONE};
}
