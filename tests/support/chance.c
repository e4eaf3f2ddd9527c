#include "support/chance.h"

enum {
    RANDOM_LANE_TRIES = 64
};

double random_normal(random_source *self)
{
    double radius = sqrt(-2 * log(1 - random_between(self, 0, 1)));
    return radius * cos(random_between(self, 0, 2 * M_PI));
}

static bool is_core_road_lane(const city_lane *lane)
{
    return !lane_is_movement(lane) && lane->flags & LANE_CORE;
}

uint32_t city_random_lane(const city *self, random_source *random)
{
    uint32_t lane = 0;
    for (int i = 0; i < RANDOM_LANE_TRIES; i++)
        if (is_core_road_lane(&self->lanes[lane = random_below(random, self->lane_count)]))
            return lane;
    for (uint32_t i = 0; i < self->lane_count; i++)
        if (is_core_road_lane(&self->lanes[(lane + i) % self->lane_count]))
            return (lane + i) % self->lane_count;
    return lane_is_movement(&self->lanes[lane]) ? self->lanes[lane].from : lane;
}
