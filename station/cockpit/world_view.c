#include "cockpit/world_view.h"

void world_view_take(world_view *self, const news *item)
{
    switch (item->kind) {
    case NEWS_OWN_ID:
        self->own = item->identity;
        break;
    case NEWS_DELAY:
        if (item->id == 0)
            self->hub_delay_s = item->delay_s;
        break;
    case NEWS_ORDER:
        self->wants_fine_updates = self->wants_fine_updates || item->order.kind == ORDER_FINE_UPDATES;
        self->flashes += item->order.kind == ORDER_FLASH;
        break;
    case NEWS_CLOCK:
        self->clock = item->clock;
        self->has_clock = true;
        break;
    case NEWS_CONDITIONS:
        self->conditions = item->conditions;
        break;
    case NEWS_WORLD_CLOCK:
        self->world_clock = item->world_clock;
        break;
    case NEWS_LINK_STATE:
        self->link_state = item->link_state;
        break;
    default:
        break;
    }
}

double world_view_advance(world_view *self, double monotonic_s)
{
    if (self->has_clock)
        self->t = fmax(self->t, clock_line_t(&self->clock, monotonic_s));
    return self->t;
}
