#include "station/station.h"

#include "base/log.h"
#include "base/translate.h"
#include "menu/menu_face.h"
#include "overlay/lesson_face.h"

#include <SDL.h>

#define FIRST_SET(flag, setting) ((flag) != 0 ? (flag) : (setting))

static bool open_picture(station *self, error *err)
{
    picture_settings flags = self->options->settings, saved = rig_picture_settings(self->devices);
    screen_layout layout = rig_screen_layout(self->devices);
    renderer_options options = self->options->picture;
    options.layout = &layout;
    options.quality = (quality)FIRST_SET(flags.quality, saved.quality);
    options.draw_distance_m = FIRST_SET(flags.draw_distance_m, saved.draw_distance_m);
    options.has_no_mirrors = FIRST_SET(flags.mirrors, saved.mirrors) == PICTURE_SWITCH_OFF;
    options.has_no_vsync = FIRST_SET(flags.vsync, saved.vsync) == PICTURE_SWITCH_OFF;

    self->picture = renderer_open(&options, err);
    self->page = self->picture != NULL ? canvas_create(err) : NULL;
    return self->page != NULL;
}

void station_cut_force(station *self, bool is_cut)
{
    self->is_force_cut = is_cut;
    rig_set_paused(self->devices, is_cut || self->menu.page != MENU_CLOSED);
}

bool station_reopen_rig(station *self, const char *profile, error *err)
{
    if (self->devices != NULL) {
        self->was_stopped = rig_awaits_resume(self->devices);
        rig_close(self->devices);
    }
    const station_options *options = self->options;
    bool is_hands_off = options->has_autopilot || options->inputs_path != NULL || options->is_spectator;
    self->devices = rig_open(&(rig_options){.rig_path = options->rig_path,
                                            .profile = profile,
                                            .has_window = !options->is_headless,
                                            .is_hands_off = is_hands_off,
                                            .is_stopped = self->was_stopped},
                             err);
    if (self->devices == NULL)
        return false;
    self->was_stopped = false;
    station_cut_force(self, self->is_force_cut);
    return true;
}

bool station_open(station *self, error *err)
{
    return station_reopen_rig(self, self->options->profile, err) &&
           (self->options->is_headless || open_picture(self, err));
}

void station_close(station *self)
{
    if (self->devices != NULL)
        rig_close(self->devices);
    if (self->page != NULL)
        canvas_free(self->page);
    if (self->picture != NULL)
        renderer_close(self->picture);
    self->devices = NULL;
    self->page = NULL;
    self->picture = NULL;
}

void station_attend_rig(station *self, double now_s)
{
    if (self->picture != NULL)
        rig_attend(self->devices, now_s);
    for (rig_notice item; rig_next_notice(self->devices, &item);) {
        log_notice("%s", item.text);
        notices_post(&self->notices, item.text, item.is_warning, now_s);
    }
}

static xy pointer_of(const station *self, const SDL_Event *event)
{
    if (event->type != SDL_MOUSEMOTION && event->type != SDL_MOUSEBUTTONDOWN)
        return (xy){0};
    bool is_motion = event->type == SDL_MOUSEMOTION;
    int x = is_motion ? event->motion.x : event->button.x, y = is_motion ? event->motion.y : event->button.y;
    renderer_point_on_overlay(self->picture, is_motion ? event->motion.windowID : event->button.windowID, &x, &y);
    return (xy){x, y};
}

static menu_action note_action(station *self, menu_action action)
{
    self->shows_controls = self->shows_controls || action == MENU_SHOW_CONTROLS;
    self->must_quit = self->must_quit || action == MENU_QUIT;
    return action;
}

menu_action station_take_event(station *self, const SDL_Event *event, bool *is_spare)
{
    *is_spare = false;
    if (event->type == SDL_QUIT || (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_CLOSE))
        return note_action(self, MENU_QUIT);

    bool is_in_menu = self->menu.page != MENU_CLOSED, is_key = event->type == SDL_KEYDOWN;
    bool dismisses =
        is_in_menu ? is_key || event->type == SDL_MOUSEBUTTONDOWN : is_key && event->key.keysym.sym == SDLK_ESCAPE;
    if ((is_key && event->key.keysym.sym == SDLK_F1) || (self->shows_controls && dismisses)) {
        self->shows_controls = is_key && event->key.repeat ? self->shows_controls : !self->shows_controls;
        return MENU_NOTHING;
    }
    bool is_stop_key = is_key && self->menu.page == MENU_PAUSE && event->key.keysym.scancode == SDL_SCANCODE_SPACE;
    if (!is_in_menu || !is_key || is_stop_key)
        rig_take_event(self->devices, event);
    *is_spare = !is_in_menu;
    if (!is_in_menu || self->shows_controls)
        return MENU_NOTHING;
    return note_action(self, menu_take_event(&self->menu, event, pointer_of(self, event), canvas_size(self->page)));
}

menu_action station_take_controls(station *self, const rig_reading *reading, double now_s)
{
    /* An unplugged or stopped rig works the brake by itself. */
    bool is_drivers_own =
        reading->source != RIG_SOURCE_KEYBOARD && reading->status != RIG_UNPLUGGED && reading->status != RIG_STOPPED;
    if (self->menu.page == MENU_CLOSED || !is_drivers_own)
        return MENU_NOTHING;
    menu_key key = wheel_keys_step(&self->wheel_keys, &reading->controls, now_s);
    if (self->shows_controls) {
        self->shows_controls = key != MENU_KEY_CHOOSE && key != MENU_KEY_BACK;
        return MENU_NOTHING;
    }
    return note_action(self, menu_press(&self->menu, key));
}

void station_open_menu(station *self, menu_page page)
{
    menu_turn_to(&self->menu, page);
    self->wheel_keys = (wheel_keys){0};
    station_cut_force(self, self->is_force_cut);
}

void station_show(station *self, const scene *shown, const live_figures *figures, double now_s)
{
    renderer_draw(self->picture, shown);
    pixel_area area = renderer_begin_overlay(self->picture);
    canvas_begin(self->page, area.width, area.height);
    if (self->lesson != NULL)
        lesson_face_draw(self->lesson, self->page);
    if (figures != NULL)
        panel_draw_figures(self->page, figures);
    if (shown->explains_network)
        panel_draw_legend(self->page);
    if (self->shows_controls)
        panel_draw_controls(self->page);
    else
        menu_draw(&self->menu, self->page);
    if (self->progress.words != NULL)
        panel_draw_progress(self->page, self->progress, now_s);
    renderer_stats drawn = renderer_read_stats(self->picture);
    if (drawn.lacks_monitor)
        notices_hold(&self->notices, TR("A monitor is unplugged. Its picture comes back when you plug it in."), now_s);
    notices_draw(&self->notices, self->page, drawn.mirror_x, now_s);
    if (self->options->shows_patch)
        panel_draw_patch(self->page, now_s < self->flash_until_s);
    canvas_end(self->page);
    renderer_present(self->picture);
}
