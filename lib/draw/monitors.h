/* Which monitor shows which screen, as monitors come and go. */
#pragma once

#include <SDL_rect.h>
#include <stdbool.h>
#include <stddef.h>

enum {
    MOST_MONITORS = 16
};

typedef struct monitor {
    unsigned long socket; /* the same after it is plugged in again, wherever the desktop then puts it */
    SDL_Rect bounds;      /* on the desktop */
} monitor;

typedef struct monitor_list {
    monitor items[MOST_MONITORS]; /* from left to right */
    size_t count;
} monitor_list;

/* Keeps the order. A monitor that repeats another's picture is left out. */
void monitor_list_add(monitor_list *self, monitor added);

SDL_Rect monitor_list_bounds(const monitor_list *self);

/* Sets each screen's bounds among the monitors of `now`, or leaves them empty. A screen keeps the monitor that it had
 * among the `first`, of which there must be enough; spare ones are left at the edges. A monitor in a new socket takes
 * a screen that has none. The centre screen always gets one, if need be its nearest neighbour's. */
void monitors_share_out(const monitor_list *first, const monitor_list *now, size_t screen_count, SDL_Rect *bounds);
