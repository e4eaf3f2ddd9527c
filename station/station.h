/* What lasts from one drive to the next: the rig, the screens and the menu. For the main thread. */
#pragma once

#include "menu/menu.h"
#include "menu/wheel_keys.h"
#include "overlay/notices.h"
#include "overlay/panels.h"
#include "rig/rig.h"
#include "sound/sound.h"
#include "station/options.h"
#include "tutor/tutor.h"

typedef struct station {
    const station_options *options;
    rig *devices;
    bool was_stopped; /* the last rig, when it was closed for another profile: the stop outlasts it */
    bool is_removed;  /* from its last drive, by the instructor */
    bool must_quit;

    /* NULL when headless. */
    renderer *picture;
    canvas *page;

    menu menu;
    wheel_keys wheel_keys;
    notices notices;
    bool shows_controls;
    shown_progress progress;

    /* While there is a drive with a picture; else NULL. */
    sound *speakers;
    const tutor_display *lesson;

    double flash_until_s;

    /* As the hub has ordered. A profile is the text of one, or NULL for the station's own. */
    bool is_force_cut, has_profile_failed;
    char *wanted_profile, *loaded_profile;
} station;

/* Opens the rig and, unless headless, the windows. Close it whatever the outcome. */
bool station_open(station *self, error *err);
void station_close(station *self);

/* With another profile, or NULL for none, while no control thread runs. After a failure there is no rig. */
bool station_reopen_rig(station *self, const char *profile, error *err);

void station_cut_force(station *self, bool is_cut);

/* Passes the rig's notices on to the screen and the terminal. */
void station_attend_rig(station *self, double now_s);

/* Deals with an event if it is the window's, the menu's or F1, and passes to the rig what the rig needs.
 * Returns what the menu wants done, and sets `*is_spare` when the caller may give the event a meaning. */
menu_action station_take_event(station *self, const union SDL_Event *event, bool *is_spare);

/* The same for a menu that is worked from the wheel or a game pad. */
menu_action station_take_controls(station *self, const rig_reading *reading, double now_s);

void station_open_menu(station *self, menu_page page);

/* Draws the scene, with the menu, notices and `figures` (or NULL) over it, and shows the frame. */
void station_show(station *self, const scene *shown, const live_figures *figures, double now_s);
