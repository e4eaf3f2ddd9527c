#include "render/renderer.h"

#include "base/clock.h"
#include "render/frame.h"
#include "render/pacer.h"

#include <glib.h>

enum {
    BYTES_A_MIB = 1 << 20,
    TRIAL_FRAMES = 6, /* of each level of quality; the fastest counts, since the first compile shaders */
};

static const double FADE_S = 0.8;
static const double TOLERANCE_ROWS = 720;
static const double LONGEST_STEP_S = 0.1; /* a stall must not end a fade at a stroke */

struct renderer {
    renderer_options options;
    screen_layout layout;
    window *output;
    painters brushes;
    quality level;
    bool awaits_trial; /* the level is to be measured once there is a city to draw */
    bool has_tried_brushes, has_brushes, has_patterns, has_rehearsed;
    const city *town;
    stream *sectors;
    pacer pace;
    double last_t, chase_heading_rad;
    draw_counts drawn;
    bool has_failed;
    error failure;
};

static screen_layout layout_of(const renderer_options *options)
{
    screen_layout layout = options->layout != NULL ? *options->layout : (screen_layout){0};
    if (options->screen_count > 0)
        layout.count = options->screen_count;
    if (options->width_px > 0 && options->height_px > 0) {
        layout.width_px = options->width_px;
        layout.height_px = options->height_px;
    }
    if (options->fov_deg > 0)
        layout.fov_deg = options->fov_deg;
    return layout;
}

static void set_quality(renderer *self, quality level)
{
    self->level = level;
    self->has_patterns = false;
    window_set_samples(self->output, quality_settings_of(level)->samples);
}

static bool ready_brushes(renderer *self)
{
    if (!self->has_tried_brushes) {
        self->has_tried_brushes = true;
        self->has_brushes = painters_open(&self->brushes, &self->failure);
        self->has_failed = !self->has_brushes;
    }
    return self->has_brushes;
}

void renderer_warm_up(renderer *self)
{
    if (!ready_brushes(self) || self->has_patterns)
        return;
    self->has_patterns = true;
    const quality_settings *settings = quality_settings_of(self->level);
    /* llvmpipe takes seconds over a frame with anisotropic filtering. */
    float anisotropy = window_is_software(self->output) ? fminf(settings->anisotropy, 1) : settings->anisotropy;
    if (!patterns_bake(&self->brushes.textures, (pattern_options){settings->pattern_px, anisotropy}, &self->failure))
        self->has_failed = true;
}

static size_t pixel_count(const renderer *self)
{
    pixel_area area = window_screen_area(self->output, 0);
    return (size_t)area.width * (size_t)area.height * screens_count(&self->layout);
}

static quality first_quality(renderer *self)
{
    if (self->options.quality != QUALITY_AUTOMATIC)
        return self->options.quality;
    if (window_is_software(self->output))
        return QUALITY_LOW;
    quality recalled = quality_recall((const char *)glGetString(GL_RENDERER), pixel_count(self));
    self->awaits_trial = recalled == QUALITY_AUTOMATIC;
    return self->awaits_trial ? QUALITY_LOW : recalled;
}

renderer *renderer_open(const renderer_options *options, error *err)
{
    screen_layout layout = layout_of(options);
    window_options windows = screens_window_options(&layout);
    windows.has_no_vsync = options->has_no_vsync;
    window *output = window_open(&windows, err);
    if (output == NULL)
        return NULL;

    renderer *self = g_new0(renderer, 1);
    self->options = *options;
    self->layout = layout;
    self->output = output;
    self->last_t = NAN;
    if (!options->has_no_vsync)
        self->pace = (pacer){.period_s = 1 / window_refresh_hz(output), .is_locked = !window_is_software(output)};
    set_quality(self, first_quality(self));
    return self;
}

void renderer_close(renderer *self)
{
    if (self == NULL)
        return;
    stream_close(self->sectors);
    if (self->has_tried_brushes)
        painters_close(&self->brushes);
    window_close(self->output);
    g_free(self);
}

bool renderer_set_city(renderer *self, const city *town, error *err)
{
    if (!ready_brushes(self))
        return renderer_check(self, err);
    stream_close(g_steal_pointer(&self->sectors));
    shadows_forget(&self->brushes.shade);
    self->town = town;
    return models_set_city(self->brushes.things, town, err) &&
           (town == NULL || (self->sectors = stream_open(town, err)) != NULL);
}

static quality_settings present_settings(const renderer *self)
{
    quality_settings settings = *quality_settings_of(self->level);
    /* In a small picture a pixel is a large part of the view, and errors of that size would be at the driver's feet. */
    settings.tolerance_px *= fmin(window_screen_area(self->output, 0).height / TOLERANCE_ROWS, 1);

    if (self->options.draw_distance_m > 0)
        settings.range_m = self->options.draw_distance_m;
    if (self->options.memory_budget_mib > 0)
        settings.budget_mib = self->options.memory_budget_mib;
    if (self->options.has_full_detail) {
        settings.tolerance_px = 0;
        settings.budget_mib = SIZE_MAX / BYTES_A_MIB / 2;
    }
    return settings;
}

static screen_lenses lenses_for(const renderer *self, const scene *shown, const seat_layout *seat)
{
    pixel_area area = window_screen_area(self->output, 0);
    pose head = camera_head(shown, seat, self->chase_heading_rad);
    screen_lenses screens = {.count = screens_count(&self->layout), .width_px = area.width, .height_px = area.height};
    for (size_t i = 0; i < screens.count; i++) {
        screen_rectangle screen = screens_place(&self->layout, i, (double)area.width / area.height);
        screens.lenses[i] = lens_through_screen(&head, &screen);
    }
    return screens;
}

static frame_plan plan_frame(renderer *self, const scene *shown)
{
    frame_plan plan = {
        .shown = shown,
        .town = self->town,
        .sectors = self->sectors,
        .output = self->output,
        .level = self->level,
        .settings = present_settings(self),
        .has_mirrors = !self->options.has_no_mirrors,
        .has_full_detail = self->options.has_full_detail,
        .has_no_fades = self->options.has_no_fades,
    };
    if (camera_is_seated(shown))
        plan.seat = models_seat(self->brushes.things, shown->car->thing.model);
    scene facing_ahead = *shown;
    facing_ahead.camera.look_rad = 0;
    plan.screens = lenses_for(self, shown, &plan.seat);
    plan.screens_ahead = lenses_for(self, &facing_ahead, &plan.seat);
    return plan;
}

static level_needs needs_of(const frame_plan *plan)
{
    const lens *centre = &plan->screens.lenses[plan->screens.count / 2];
    return (level_needs){
        .eye = centre->from.at,
        .range_m = plan->settings.range_m,
        .focal_px = plan->screens.width_px / (centre->right - centre->left),
        .tolerance_px = plan->settings.tolerance_px,
        .budget_bytes = plan->settings.budget_mib * BYTES_A_MIB,
    };
}

static void load_all(renderer *self, const scene *shown)
{
    if (shown->car != NULL)
        self->chase_heading_rad = shown->car->thing.state.heading_rad;
    shadows_forget(&self->brushes.shade);
    frame_plan plan = plan_frame(self, shown);
    level_needs needs = needs_of(&plan);
    if (self->sectors != NULL)
        stream_catch_up(self->sectors, &needs, 1);
}

static void draw_frame(renderer *self, const scene *shown)
{
    double step_s = isnan(self->last_t) ? INFINITY : fmin(fabs(shown->t - self->last_t), LONGEST_STEP_S);
    self->last_t = shown->t;
    if (shown->car != NULL)
        self->chase_heading_rad = camera_chase_heading(self->chase_heading_rad, shown->car, step_s);

    renderer_warm_up(self);
    window_begin_frame(self->output);
    frame_plan plan = plan_frame(self, shown);
    level_needs needs = needs_of(&plan);
    double fade_step = self->options.has_no_fades ? 1 : fmin(step_s / FADE_S, 1);
    if (self->sectors != NULL && self->options.waits_for_sectors)
        stream_catch_up(self->sectors, &needs, fade_step);
    else if (self->sectors != NULL)
        stream_update(self->sectors, &needs, fade_step);
    self->drawn = frame_draw(&self->brushes, &plan);
}

typedef struct trial {
    renderer *self;
    const scene *shown;
} trial;

static double time_frame(void *context, quality level)
{
    renderer *self = ((trial *)context)->self;
    const scene *shown = ((trial *)context)->shown;
    set_quality(self, level);
    load_all(self, shown);
    double fastest_s = INFINITY;
    for (int i = 0; i < TRIAL_FRAMES; i++) {
        double began_s = clock_now_s();
        draw_frame(self, shown);
        glFinish();
        fastest_s = fmin(fastest_s, clock_now_s() - began_s);
    }
    return fastest_s;
}

static void settle_quality(renderer *self, const scene *shown)
{
    if (!self->awaits_trial || self->sectors == NULL)
        return;
    self->awaits_trial = false;
    quality level = quality_choose(time_frame, &(trial){self, shown}, window_refresh_hz(self->output));
    quality_remember((const char *)glGetString(GL_RENDERER), pixel_count(self), level);
    set_quality(self, level);
    load_all(self, shown);
}

/* A driver compiles a shader when it is first used, which must not be at the first fade, in the middle of a drive. */
static void rehearse(renderer *self, const scene *shown)
{
    frame_plan plan = plan_frame(self, shown);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    frame_draw(&self->brushes, &plan);
    plan.is_rehearsal = true;
    frame_draw(&self->brushes, &plan);
    glDisable(GL_SCISSOR_TEST);
    shadows_forget(&self->brushes.shade);
}

void renderer_wait_until_loaded(renderer *self, const scene *shown)
{
    if (!ready_brushes(self))
        return;
    settle_quality(self, shown);
    renderer_warm_up(self);
    load_all(self, shown);
    if (self->sectors != NULL && !self->has_rehearsed)
        rehearse(self, shown);
    self->has_rehearsed = self->sectors != NULL;
}

double renderer_wait_for_frame(renderer *self)
{
    pacer_plan(&self->pace, clock_now_s());
    clock_sleep_until(self->pace.start_s);
    return self->pace.due_s;
}

void renderer_draw(renderer *self, const scene *shown)
{
    if (!ready_brushes(self))
        return;
    settle_quality(self, shown);
    draw_frame(self, shown);
}

pixel_area renderer_begin_overlay(renderer *self)
{
    return window_bind_screen(self->output, screens_centre(&self->layout));
}

void renderer_present(renderer *self)
{
    if (self->pace.period_s > 0)
        glFinish(); /* to tell the frame's own time from its wait to be shown */
    double drawn_s = clock_now_s();
    clock_sleep_until(pacer_present_s(&self->pace));
    window_present(self->output);
    pacer_note_frame(&self->pace, drawn_s, clock_now_s());
}

void renderer_point_on_overlay(const renderer *self, uint32_t sdl_window_id, int *x, int *y)
{
    window_point_on_screen(self->output, sdl_window_id, screens_centre(&self->layout), x, y);
}

picture renderer_read_picture(renderer *self)
{
    return window_read_picture(self->output);
}

picture renderer_read_thumbnail(renderer *self)
{
    const int width = 320;
    return window_read_thumbnail(self->output, screens_centre(&self->layout), width);
}

bool renderer_save_screenshot(renderer *self, const char *path, error *err)
{
    picture last = renderer_read_picture(self);
    bool is_saved = picture_save_png(&last, path, err);
    g_free(last.rgb);
    return is_saved;
}

renderer_stats renderer_read_stats(const renderer *self)
{
    renderer_stats stats = {.drawn = self->drawn,
                            .quality = self->level,
                            .mirror_x = self->brushes.glass.inside_x,
                            .lacks_monitor = window_lacks_monitor(self->output)};
    if (self->sectors != NULL) {
        stats.mesh_bytes = self->sectors->bytes;
        stats.sectors_loaded = self->sectors->held.count;
    }
    return stats;
}

bool renderer_check(const renderer *self, error *err)
{
    if (self->has_failed)
        return error_set(err, "%s", self->failure.message);
    if (self->sectors != NULL && self->sectors->has_failed)
        return error_set(err, "%s", self->sectors->failure.message);
    return true;
}
