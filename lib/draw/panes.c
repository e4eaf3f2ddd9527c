#include "draw/panes.h"

#include "base/clock.h"

#include <glib.h>

/* A window manager moves windows too when the monitors change, and may do so after us. */
#define CHECK_PERIOD_S 0.5

enum {
    CHECKS_AFTER_A_CHANGE = 10,
    PLAIN_WIDTH_PX = 1280,
    PLAIN_TOTAL_WIDTH_PX = 1920,
};

bool refuse_without_opengl(error *err, const char *cause)
{
    return error_set(err,
                     "OpenGL 3.3 is not available (%s); install a graphics driver, such as the package "
                     "libgl1-mesa-dri",
                     cause);
}

static monitor_list monitors_known_to_sdl(void)
{
    monitor_list found = {0};
    for (int i = 0; i < SDL_GetNumVideoDisplays(); i++) {
        monitor next = {.socket = (unsigned long)i};
        SDL_GetDisplayBounds(i, &next.bounds);
        monitor_list_add(&found, next);
    }
    return found;
}

static SDL_Rect plain_bounds(const window_options *options)
{
    int count = (int)options->screen_count;
    int width = options->width_px > 0 ? options->width_px : MIN(PLAIN_WIDTH_PX, PLAIN_TOTAL_WIDTH_PX / count);
    int height = options->height_px > 0 ? options->height_px : width * 9 / 16;
    return (SDL_Rect){SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width * count, height};
}

/* A spanning window may also lie over monitors that the desktop takes for one, or over more than it has screens. */
static bool has_monitor_a_screen(const panes *self)
{
    return self->mode == WINDOW_PER_MONITOR ||
           (self->mode == WINDOW_SPANNING && self->first_monitors.count == self->screen_count);
}

static void plan_places(panes *self, const monitor_list *now, SDL_Rect *screens)
{
    if (has_monitor_a_screen(self))
        monitors_share_out(&self->first_monitors, now, self->screen_count, screens);
    if (self->mode == WINDOW_PER_MONITOR)
        memcpy(self->wanted, screens, self->screen_count * sizeof *screens);
    else
        self->wanted[0] = monitor_list_bounds(now);
}

static void plan_showings(panes *self, const SDL_Rect *screens)
{
    if (!has_monitor_a_screen(self)) {
        self->showings[0] = (showing){self->items[0], 0, self->screen_count, {0}};
        self->showing_count = 1;
        return;
    }
    self->showing_count = 0;
    for (size_t i = 0; i < self->screen_count; i++) {
        size_t screen = (self->screen_count / 2 + i) % self->screen_count;
        SDL_Rect on = screens[screen];
        SDL_Rect part = {on.x - self->wanted[0].x, on.y - self->wanted[0].y, on.w, on.h};
        if (on.w > 0)
            self->showings[self->showing_count++] = self->mode == WINDOW_SPANNING
                                                        ? (showing){self->items[0], screen, 1, part}
                                                        : (showing){self->items[screen], screen, 1, {0}};
    }
    self->lacks_monitor = self->showing_count < self->screen_count;
}

static bool is_in_place(const panes *self, size_t pane)
{
    SDL_Rect at = {0};
    SDL_GetWindowPosition(self->items[pane], &at.x, &at.y);
    SDL_GetWindowSize(self->items[pane], &at.w, &at.h);
    return SDL_RectEquals(&at, &self->wanted[pane]);
}

static void put_in_place(const panes *self, size_t pane)
{
    if (self->wanted[pane].w == 0) {
        SDL_HideWindow(self->items[pane]);
        return;
    }
    SDL_ShowWindow(self->items[pane]);
    desktop_place(self->items[pane], self->wanted[pane], self->mode == WINDOW_PER_MONITOR);
}

static void put_all_in_place(panes *self)
{
    for (size_t pane = 0; pane < self->count; pane++)
        put_in_place(self, pane);
    self->checks_left = CHECKS_AFTER_A_CHANGE;
    self->check_due_s = clock_now_s() + CHECK_PERIOD_S;
}

static bool create_windows(panes *self, const char *title, error *err)
{
    Uint32 flags = SDL_WINDOW_RESIZABLE | (self->mode != WINDOW_PLAIN ? SDL_WINDOW_BORDERLESS : 0);
    if (self->mode == WINDOW_PER_MONITOR && self->desktop == NULL)
        flags = SDL_WINDOW_FULLSCREEN_DESKTOP;
    while (self->count < (self->mode == WINDOW_PER_MONITOR ? self->screen_count : 1)) {
        SDL_Rect at = self->wanted[self->count];
        SDL_Window *pane = SDL_CreateWindow(title, at.x, at.y, at.w, at.h, SDL_WINDOW_OPENGL | flags);
        if (pane == NULL)
            return refuse_without_opengl(err, SDL_GetError());
        self->items[self->count++] = pane;
    }
    return true;
}

bool panes_open(panes *self, const window_options *options, error *err)
{
    *self = (panes){.mode = options->mode, .screen_count = options->screen_count, .desktop = desktop_open()};
    self->first_monitors = self->desktop != NULL ? desktop_monitors(self->desktop) : monitors_known_to_sdl();
    bool has_enough = self->first_monitors.count >= self->screen_count;
    if (self->mode == WINDOW_AUTOMATIC)
        self->mode = self->screen_count > 1 && has_enough ? WINDOW_PER_MONITOR : WINDOW_PLAIN;
    if (self->mode == WINDOW_PER_MONITOR && !has_enough)
        return error_set(err,
                         "the screen layout needs %zu monitors, and this computer has %zu; connect them, or run "
                         "causeway-calib screens",
                         self->screen_count, self->first_monitors.count);

    SDL_Rect screens[WINDOW_MAX_SCREENS] = {0};
    plan_places(self, &self->first_monitors, screens);
    if (self->mode == WINDOW_PLAIN) {
        self->wanted[0] = plain_bounds(options);
        g_clear_pointer(&self->desktop, desktop_close);
    }
    if (!create_windows(self, options->title != NULL ? options->title : "Causeway", err))
        return false;
    plan_showings(self, screens);
    if (self->desktop != NULL)
        put_all_in_place(self);
    return true;
}

void panes_close(panes *self)
{
    for (size_t i = 0; i < self->count; i++)
        SDL_DestroyWindow(self->items[i]);
    desktop_close(self->desktop);
    *self = (panes){0};
}

static void take_change(panes *self)
{
    monitor_list now = desktop_monitors(self->desktop);
    if (now.count == 0)
        return;
    SDL_Rect before[WINDOW_MAX_SCREENS], screens[WINDOW_MAX_SCREENS] = {0};
    memcpy(before, self->wanted, sizeof before);
    plan_places(self, &now, screens);
    plan_showings(self, screens);
    self->checks_left = CHECKS_AFTER_A_CHANGE;
    if (memcmp(before, self->wanted, sizeof before) == 0)
        return;
    put_all_in_place(self);
    SDL_RaiseWindow(self->showings[0].pane); /* the keyboard, with the stop key, may have gone with a hidden pane */
}

void panes_follow_monitors(panes *self)
{
    if (self->desktop != NULL && desktop_has_changed(self->desktop))
        take_change(self);
    if (self->checks_left == 0 || clock_now_s() < self->check_due_s)
        return;
    self->checks_left--;
    self->check_due_s = clock_now_s() + CHECK_PERIOD_S;
    for (size_t pane = 0; pane < self->count; pane++)
        if (!is_in_place(self, pane))
            put_in_place(self, pane);
}

pixel_area showing_area(const showing *self)
{
    pixel_area whole = {0};
    SDL_GL_GetDrawableSize(self->pane, &whole.width, &whole.height);
    SDL_Rect part = self->part;
    return part.w > 0 ? (pixel_area){part.x, whole.height - part.y - part.h, part.w, part.h} : whole;
}
