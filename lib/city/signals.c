#include "city/signals.h"

#define RED_AMBER_S 1.5

static bool shows_red_amber(const city *self, const city_signal_group *group)
{
    return !group->is_for_pedestrians && (self->style == STYLE_BRITISH || self->style == STYLE_EUROPEAN);
}

signal_state city_signal_at(const city *self, uint32_t signal_group, double world_s)
{
    const city_signal_group *group = &self->signal_groups[signal_group];
    double since_green_s = fmod(world_s - group->green_from_s, group->cycle_s);
    if (since_green_s < 0)
        since_green_s += group->cycle_s;

    double red_from_s = group->green_s + group->amber_s;
    double red_to_s = group->cycle_s - (shows_red_amber(self, group) ? RED_AMBER_S : 0);
    if (since_green_s < group->green_s)
        return (signal_state){SIGNAL_GREEN, group->green_s - since_green_s};
    if (since_green_s < red_from_s)
        return (signal_state){SIGNAL_AMBER, red_from_s - since_green_s};
    if (since_green_s < red_to_s)
        return (signal_state){SIGNAL_RED, red_to_s - since_green_s};
    return (signal_state){SIGNAL_RED_AMBER, group->cycle_s - since_green_s};
}
