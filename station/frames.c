#include "station/frames.h"

#include "base/clock.h"
#include "base/stop.h"
#include "base/translate.h"
#include "cockpit/camera.h"
#include "explain/explain.h"
#include "sound/sound.h"
#include "station/attendance.h"

#include <SDL.h>
#include <glib.h>

#define SWIVEL_RAD_PER_PX 0.004
#define FLASH_S 0.1
#define LONGEST_FRAME_S 0.25

/* What F5 steps through, each way. */
static const double added_delays_s[] = {0, 0.05, 0.1, 0.2};

typedef struct frame_loop {
    station *host;
    drive *journey;
    explanation *explanation;
    scene scene;
    scene_car car;
    shown_things things;
    double display_s;
    size_t added_delay;
    uint32_t flashes;
    coupling_role coupled_as;
    bool shows_figures, explains_network, is_menu_button_held, is_leaving;
} frame_loop;

static void set_paused(frame_loop *self, bool is_paused)
{
    station_open_menu(self->host, is_paused ? MENU_PAUSE : MENU_CLOSED);
    drive_set_paused(self->journey, is_paused);
}

static void change_view(frame_loop *self)
{
    scene_camera *camera = &self->scene.camera;
    if (self->journey->control == NULL) {
        passenger_next_view(&self->journey->onlooker, self->things);
    } else if (camera->kind == CAMERA_CHASE) {
        const motion_state *car = &self->car.thing.state;
        *camera = camera_overlooking((city_place){car->position, car->heading_rad});
    } else {
        camera->kind = camera->kind == CAMERA_SEAT ? CAMERA_CHASE : CAMERA_SEAT;
    }
}

static void add_delay(frame_loop *self)
{
    self->added_delay = (self->added_delay + 1) % COUNT_OF(added_delays_s);
    channel_quality link_quality = self->host->options->link_quality;
    link_quality.delay_s += added_delays_s[self->added_delay];
    link_set_quality(self->journey->link, link_quality);
    g_autofree char *text =
        g_strdup_printf(TR("Simulated delay to the hub: %.0f ms each way"), link_quality.delay_s * 1000);
    notices_post(&self->host->notices, text, false, self->display_s);
}

static void act(frame_loop *self, menu_action action)
{
    if (action == MENU_RECOVER && self->journey->control != NULL)
        control_recover(self->journey->control);
    if (action == MENU_NEXT_VIEW)
        change_view(self);
    if (action == MENU_RESUME || action == MENU_RECOVER)
        set_paused(self, false);
    self->is_leaving = self->is_leaving || action == MENU_LEAVE;
}

static void take_key(frame_loop *self, SDL_Keycode key)
{
    if (key == SDLK_ESCAPE)
        set_paused(self, true);
    else if (key == SDLK_F2)
        change_view(self);
    else if (key == SDLK_F3)
        self->shows_figures = !self->shows_figures;
    else if (key == SDLK_F4)
        self->explains_network = !self->explains_network;
    else if (key == SDLK_F5)
        add_delay(self);
}

static void take_events(frame_loop *self)
{
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool is_spare = false;
        act(self, station_take_event(self->host, &event, &is_spare));
        if (is_spare && event.type == SDL_KEYDOWN && !event.key.repeat)
            take_key(self, event.key.keysym.sym);
        if (is_spare && event.type == SDL_MOUSEMOTION && event.motion.state != 0)
            camera_swivel(&self->scene.camera, -event.motion.xrel * SWIVEL_RAD_PER_PX,
                          -event.motion.yrel * SWIVEL_RAD_PER_PX);
    }
}

static void take_controls(frame_loop *self, const rig_reading *reading)
{
    bool is_held = controls_hold(&reading->controls, BUTTON_MENU);
    if (is_held && !self->is_menu_button_held)
        set_paused(self, self->host->menu.page == MENU_CLOSED);
    self->is_menu_button_held = is_held;
    act(self, station_take_controls(self->host, reading, self->display_s));
    notices_hold(&self->host->notices, rig_status_advice(reading->status), self->display_s);
}

static void move_free_camera(frame_loop *self, double elapsed_s)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    camera_push push = {keys[SDL_SCANCODE_KP_8] - keys[SDL_SCANCODE_KP_2],
                        keys[SDL_SCANCODE_KP_4] - keys[SDL_SCANCODE_KP_6],
                        keys[SDL_SCANCODE_PAGEUP] - keys[SDL_SCANCODE_PAGEDOWN]};
    /* A driver's arrow keys work the car. */
    if (self->journey->control == NULL && self->host->menu.page == MENU_CLOSED)
        push = xyz_add(push, (xyz){keys[SDL_SCANCODE_UP] - keys[SDL_SCANCODE_DOWN],
                                   keys[SDL_SCANCODE_LEFT] - keys[SDL_SCANCODE_RIGHT], 0});
    camera_fly(&self->scene.camera, push, elapsed_s);
}

static double world_t_at(const void *context, xy place)
{
    const drive *journey = context;
    return world_clock_at(&journey->world.world_clock, journey->world.t - neighbours_lag_at(journey->others, place));
}

static void warn_of_link(frame_loop *self)
{
    notices *shown = &self->host->notices;
    if (self->journey->world.link_state == LINK_LOST)
        notices_hold(shown, TR("The hub is lost. You can drive on while this station tries to rejoin."),
                     self->display_s);
    const char *name = neighbours_too_delayed(self->journey->others);
    if (name != NULL) {
        g_autofree char *text = g_strdup_printf(TR("The link to %s is too slow to hide: that car may jump."), name);
        notices_hold(shown, text, self->display_s);
    }
}

static void flash_if_ordered(frame_loop *self)
{
    if (self->flashes != self->journey->world.flashes)
        self->host->flash_until_s = self->display_s + FLASH_S;
    self->flashes = self->journey->world.flashes;
}

static void show_feelings(frame_loop *self, const feel_sample *felt)
{
    tethers_draw(self->journey->tethers, felt, &self->scene);
    for (const char *text; (text = tethers_next_notice(self->journey->tethers)) != NULL;)
        notices_post(&self->host->notices, text, false, self->display_s);
    bool has_news = felt != NULL && felt->role != self->coupled_as;
    self->coupled_as = felt != NULL ? felt->role : ROLE_NONE;
    g_autofree char *status = felt != NULL && (has_news || self->shows_figures) ? tethers_status(felt) : NULL;
    if (status != NULL)
        notices_post(&self->host->notices, status, false, self->display_s);
}

/* `sample` is NULL for a spectator. */
static bool compose(frame_loop *self, const control_sample *sample, double elapsed_s, error *err)
{
    scene *shown = &self->scene;
    shown->t = drive_catch_up(self->journey, self->display_s);
    shown->conditions = self->journey->world.conditions;
    move_free_camera(self, elapsed_s);
    motion_state viewer = {.t = shown->t, .position = shown->camera.position};
    if (sample != NULL) {
        self->car = camera_own_car(&sample->car, &self->journey->world.own, shown->t);
        camera_turn_head(&shown->camera, &sample->rig.controls, elapsed_s);
        viewer = self->car.thing.state;
    }
    if (!drive_observe(self->journey, &viewer, self->display_s, &self->things, err))
        return false;
    attendance_follow_lesson(self->host, self->journey, sample, &viewer, self->things);
    shown->things = self->things.items;
    shown->thing_count = self->things.count;
    if (sample == NULL)
        passenger_compose(&self->journey->onlooker, self->things, elapsed_s, shown);
    shown->line_count = 0;
    shown->explains_network = self->explains_network;
    if (self->explains_network)
        explanation_draw(self->explanation, self->journey->others, &viewer, shown);
    show_feelings(self, sample != NULL ? &sample->car.felt : NULL);
    return true;
}

static void play(frame_loop *self, const control_sample *sample)
{
    sound_cues cues = {.is_paused = self->journey->world.world_clock.is_paused};
    if (sample != NULL) {
        cues.throttle = sample->car.readings.engine_load;
        cues.tyre_slip = sample->car.readings.tyre_slip;
        cues.roughness = sample->car.readings.roughness;
        cues.impact_count = sample->car.jolts;
        cues.impact_m_s = sample->car.last_impact_m_s;
    }
    sound_update(self->host->speakers, &self->scene, &cues);
}

static bool show_frame(frame_loop *self, frame_stats *stats, error *err)
{
    station *host = self->host;
    double previous_s = self->display_s;
    self->display_s = fmax(previous_s, renderer_wait_for_frame(host->picture));
    take_events(self);
    station_attend_rig(host, clock_now_s());

    const control_sample *sample = self->journey->control != NULL ? control_newest(self->journey->control) : NULL;
    if (sample != NULL)
        take_controls(self, &sample->rig);
    if (!compose(self, sample, fmin(self->display_s - previous_s, LONGEST_FRAME_S), err))
        return false;
    warn_of_link(self);
    flash_if_ordered(self);
    attendance_keep(host, self->journey, stats, sample, self->display_s);
    play(self, sample);
    station_show(host, &self->scene, self->shows_figures ? frame_stats_live(stats, self->journey, host->devices) : NULL,
                 self->display_s);
    frame_stats_add(stats, clock_now_s(), sample != NULL ? sample->input_s : 0,
                    renderer_read_stats(host->picture).drawn);
    return renderer_check(host->picture, err);
}

static void *open_sound(G_GNUC_UNUSED void *nothing)
{
    return sound_open();
}

/* The city round the start is loaded before the car appears, so that the first frame is whole. */
static bool prepare(frame_loop *self, error *err)
{
    const station_options *options = self->host->options;
    drive *journey = self->journey;
    self->scene = (scene){.camera = options->camera, .world_t_at = world_t_at, .world_t_context = journey};
    if (!options->has_camera_place && (options->is_spectator || options->camera.kind == CAMERA_FREE))
        self->scene.camera = camera_overlooking(journey->start);
    self->scene.t = drive_catch_up(journey, clock_now_s());
    self->scene.conditions = journey->world.conditions;
    if (journey->logic != NULL) {
        cockpit_sample first = cockpit_read(journey->logic);
        first.motion.t = self->scene.t;
        self->car = camera_own_car(&first, &journey->world.own, self->scene.t);
        self->scene.car = &self->car;
    }
    if (!renderer_set_city(self->host->picture, journey->town, err))
        return false;
    GThread *sound_opener = g_thread_new("sound", open_sound, NULL);
    renderer_wait_until_loaded(self->host->picture, &self->scene);
    /* The driver compiles its shaders at their first use, which must not be at speed. */
    station_show(self->host, &self->scene, NULL, clock_now_s());
    self->host->speakers = g_thread_join(sound_opener);
    self->host->lesson = tutor_display_of(journey->tutor);
    self->display_s = clock_now_s();
    return true;
}

bool frames_show(station *host, drive *journey, frame_stats *stats, error *err)
{
    frame_loop self = {.host = host,
                       .journey = journey,
                       .shows_figures = host->options->shows_figures,
                       .explains_network = host->options->explains_network};
    self.explanation = explanation_create();
    bool is_well = prepare(&self, err) && drive_begin(journey, host->devices, err);
    if (is_well && host->menu.page == MENU_PAUSE) /* since before a change of city or profile */
        drive_set_paused(journey, true);
    for (bool is_over = false; is_well && !is_over;) {
        is_well = show_frame(&self, stats, err);
        is_over = self.is_leaving || host->must_quit || stop_is_requested() || drive_is_over(journey, clock_now_s()) ||
                  attendance_needs_change(host, journey);
    }

    journey->is_left = self.is_leaving || host->must_quit;
    g_clear_pointer(&host->speakers, sound_close);
    host->lesson = NULL;
    explanation_free(self.explanation);
    const char *path = host->options->screenshot_path;
    return is_well && (path == NULL || renderer_save_screenshot(host->picture, path, err));
}
