#include "station/lobby.h"

#include "base/clock.h"
#include "base/paths.h"
#include "base/translate.h"
#include "station/waiting.h"
#include "teaching/catalogue.h"

#include <SDL.h>
#include <glib.h>

static int by_label(const void *left, const void *right)
{
    return g_utf8_collate(((const menu_place *)left)->label, ((const menu_place *)right)->label);
}

static void add_own_cities(place_list *places)
{
    g_autofree char *folder = path_in_data("maps");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t first = places->count;
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *label = g_filename_display_name(name);
        if (g_regex_match_simple("\\.(city|osm|pbf|gz|bz2)$", label, G_REGEX_CASELESS, 0))
            ARRAY_PUSH(places, (menu_place){.label = g_intern_string(label), .city = g_intern_string(path)});
    }
    qsort(places->items + first, places->count - first, sizeof(menu_place), by_label);
}

place_list lobby_list_places(void)
{
    place_list places = {0};
    ARRAY_PUSH(&places, (menu_place){.label = TR("Harbour town"), .city = "harbour"});
    ARRAY_PUSH(&places, (menu_place){.label = TR("Proving ground"), .city = "pad"});
    add_own_cities(&places);
    return places;
}

place_list lobby_list_lessons(void)
{
    place_list lessons = {0};
    catalogue all = catalogue_list();
    for (const catalogue_entry *entry = all.items; entry < all.items + all.count; entry++)
        if (entry->least_drivers == 1)
            ARRAY_PUSH(
                &lessons,
                (menu_place){.label = entry->title, .scenario = entry->path, .has_own_city = entry->has_own_city});
    ARRAY_FREE(&all);
    return lessons;
}

/* The wizard needs the wheel and the screens to itself, and may change both. */
static bool calibrate(station *self, error *err)
{
    station_close(self);
    g_autofree char *program = path_of_program("causeway-calib");
    g_autoptr(GError) failure = NULL;
    if (!g_spawn_sync(NULL, (char *[]){program, NULL}, NULL, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, NULL, &failure))
        notices_post(&self->notices, failure->message, true, clock_now_s());
    if (!station_open(self, err))
        return false;
    station_open_menu(self, MENU_MAIN);
    return true;
}

bool lobby_offer_wizard(station *self, error *err)
{
    const station_options *options = self->options;
    bool is_attended = self->picture != NULL && !options->waits_for_hub && isinf(options->duration_s) &&
                       g_strcmp0(SDL_GetCurrentVideoDriver(), "offscreen") != 0;
    if (!is_attended || options->rig_path != NULL || !rig_needs_wizard(self->devices))
        return true;
    station_open_menu(self, MENU_NEW_WHEEL);
    menu_action action = MENU_NOTHING;
    while (action == MENU_NOTHING && !self->must_quit)
        action = waiting_show_sky(self);
    if (action == MENU_CALIBRATE && !calibrate(self, err))
        return false;
    station_open_menu(self, MENU_CLOSED);
    return true;
}

bool lobby_choose(station *self, destination *where, error *err)
{
    station_open_menu(self, self->menu.is_joining ? MENU_JOIN : MENU_MAIN);
    renderer_warm_up(self->picture);
    if (!renderer_check(self->picture, err))
        return false;
    for (menu_action action = MENU_NOTHING; action != MENU_DRIVE && !self->must_quit;) {
        action = waiting_show_sky(self);
        if (action == MENU_CALIBRATE && !calibrate(self, err))
            return false;
    }
    *where = menu_destination(&self->menu);
    station_open_menu(self, MENU_CLOSED);
    return true;
}

typedef struct opening {
    const station_options *options;
    const destination *where;
    error *err;
    drive *opened;
} opening;

static void open_drive(void *shared)
{
    opening *job = shared;
    job->opened = drive_open(job->options, job->where, job->err);
}

drive *lobby_open_drive(station *self, const destination *where, error *err)
{
    opening job = {.options = self->options, .where = where, .err = err};
    waiting_for(self, where->hub != NULL ? TR("Joining the hub...") : TR("Preparing the town..."), open_drive, &job);
    return job.opened;
}
