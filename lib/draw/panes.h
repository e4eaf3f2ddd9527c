/* The desktop windows that show a picture between them, kept on their monitors as those come and go. Private to this
 * folder. */
#pragma once

#include "draw/desktop.h"
#include "draw/window.h"

/* Some neighbouring screens, and where they are shown. */
typedef struct showing {
    SDL_Window *pane;
    size_t first_screen, screen_count;
    SDL_Rect part; /* of the pane, from its top left; empty for all of it */
} showing;

typedef struct panes {
    window_mode mode; /* never WINDOW_AUTOMATIC */
    size_t screen_count;
    SDL_Window *items[WINDOW_MAX_SCREENS];
    size_t count;

    showing showings[WINDOW_MAX_SCREENS]; /* the centre screen's is first, and a pane's are together */
    size_t showing_count;
    bool lacks_monitor; /* a screen is not shown */

    desktop *desktop; /* NULL where the windows are left to the system */
    monitor_list first_monitors;
    SDL_Rect wanted[WINDOW_MAX_SCREENS]; /* each pane's place; empty while it is hidden */
    int checks_left;
    double check_due_s;
} panes;

/* After SDL's video has started. Close them even after a failure. */
bool panes_open(panes *self, const window_options *options, error *err);
void panes_close(panes *self);

/* Call each frame. */
void panes_follow_monitors(panes *self);

/* In the pane's framebuffer. */
pixel_area showing_area(const showing *self);

bool refuse_without_opengl(error *err, const char *cause);
