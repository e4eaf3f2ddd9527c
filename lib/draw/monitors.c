#include "draw/monitors.h"

void monitor_list_add(monitor_list *self, monitor added)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->items[i].bounds.x == added.bounds.x && self->items[i].bounds.y == added.bounds.y)
            return;
    if (self->count == MOST_MONITORS)
        return;
    size_t place = self->count++;
    for (; place > 0 && self->items[place - 1].bounds.x > added.bounds.x; place--)
        self->items[place] = self->items[place - 1];
    self->items[place] = added;
}

SDL_Rect monitor_list_bounds(const monitor_list *self)
{
    SDL_Rect whole = {0};
    for (size_t i = 0; i < self->count; i++)
        SDL_UnionRect(&whole, &self->items[i].bounds, &whole);
    return whole;
}

static SDL_Rect bounds_in_socket(const monitor_list *monitors, unsigned long socket)
{
    for (size_t i = 0; i < monitors->count; i++)
        if (monitors->items[i].socket == socket)
            return monitors->items[i].bounds;
    return (SDL_Rect){0};
}

static void seat_newcomers(const monitor_list *first, const monitor_list *now, size_t screen_count, SDL_Rect *bounds)
{
    size_t screen = 0;
    for (size_t i = 0; i < now->count; i++) {
        while (screen < screen_count && bounds[screen].w > 0)
            screen++;
        if (screen < screen_count && bounds_in_socket(first, now->items[i].socket).w == 0)
            bounds[screen] = now->items[i].bounds;
    }
}

static void seat_centre(const monitor_list *now, size_t screen_count, SDL_Rect *bounds)
{
    size_t centre = screen_count / 2;
    for (size_t step = 1; step <= centre && bounds[centre].w == 0; step++) {
        bool has_left = bounds[centre - step].w > 0 || centre + step == screen_count;
        SDL_Rect *neighbour = &bounds[has_left ? centre - step : centre + step];
        bounds[centre] = *neighbour;
        *neighbour = (SDL_Rect){0};
    }
    if (bounds[centre].w == 0 && now->count > 0)
        bounds[centre] = now->items[0].bounds;
}

void monitors_share_out(const monitor_list *first, const monitor_list *now, size_t screen_count, SDL_Rect *bounds)
{
    const monitor *own = first->items + (first->count - screen_count) / 2;
    for (size_t screen = 0; screen < screen_count; screen++)
        bounds[screen] = bounds_in_socket(now, own[screen].socket);
    seat_newcomers(first, now, screen_count, bounds);
    seat_centre(now, screen_count, bounds);
}
