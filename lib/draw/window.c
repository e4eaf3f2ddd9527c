#include "draw/window.h"

#include "draw/panes.h"
#include "draw/surface.h"

#include <SDL.h>
#include <glib.h>

enum {
    SOFTWARE_MOST_ROWS = 720, /* a processor cannot fill a whole monitor, so its picture is scaled up */
    DEFAULT_REFRESH_HZ = 60,
    NEEDED_GL_VERSION = 33,
};

struct window {
    window_options options;
    panes panes;
    SDL_GLContext context;
    bool is_software;
    int samples;
    surface image;
    bool is_direct; /* the image is the window's own framebuffer */
};

/* The centre screen's, whose swap alone waits for the vertical blank. It is always on a monitor. */
static SDL_Window *leading_pane(const window *self)
{
    return self->panes.showings[0].pane;
}

static bool open_context(window *self, error *err)
{
    self->context = SDL_GL_CreateContext(leading_pane(self));
    if (self->context == NULL)
        return refuse_without_opengl(err, SDL_GetError());
    if (epoxy_gl_version() < NEEDED_GL_VERSION)
        return refuse_without_opengl(err, (const char *)glGetString(GL_VERSION));

    const char *name = (const char *)glGetString(GL_RENDERER);
    self->is_software = strstr(name, "llvmpipe") != NULL || strstr(name, "softpipe") != NULL;
    for (size_t i = 0; i < self->panes.count; i++) {
        SDL_GL_MakeCurrent(self->panes.items[i], self->context);
        SDL_GL_SetSwapInterval(self->panes.items[i] == leading_pane(self) && !self->options.has_no_vsync);
    }
    return true;
}

static void size_of_one_screen(const window *self, int *width, int *height)
{
    const showing *centre = &self->panes.showings[0];
    pixel_area area = showing_area(centre);
    *width = MAX(area.width / (int)centre->screen_count, 1);
    *height = MAX(area.height, 1);
    if (self->panes.mode == WINDOW_PLAIN)
        return;
    if (self->options.width_px > 0 && self->options.height_px > 0) {
        *width = self->options.width_px;
        *height = self->options.height_px;
    } else if (self->is_software && *height > SOFTWARE_MOST_ROWS) {
        *width = *width * SOFTWARE_MOST_ROWS / *height;
        *height = SOFTWARE_MOST_ROWS;
    }
}

static bool check_size(const window *self, error *err)
{
    GLint most_px = 0;
    int width = 0;
    int height = 0;
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &most_px);
    size_of_one_screen(self, &width, &height);
    width *= (int)self->options.screen_count;
    if (width > most_px || height > most_px)
        return error_set(err,
                         "the screens come to %dx%d pixels, and this graphics driver draws at most %d each way; "
                         "choose a smaller size",
                         width, height, most_px);
    return true;
}

window *window_open(const window_options *options, error *err)
{
    if (options->screen_count > WINDOW_MAX_SCREENS) {
        error_set(err, "%zu screens are asked for; the most is %d", options->screen_count, WINDOW_MAX_SCREENS);
        return NULL;
    }
    SDL_SetHint(SDL_HINT_VIDEO_MINIMIZE_ON_FOCUS_LOSS, "0");
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) {
        error_set(err,
                  "there is no display for OpenGL to draw on (%s); start from a desktop, or set "
                  "SDL_VIDEODRIVER=offscreen",
                  SDL_GetError());
        return NULL;
    }
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, NEEDED_GL_VERSION / 10);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, NEEDED_GL_VERSION % 10);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);

    window *self = g_new0(window, 1);
    self->options = *options;
    self->options.screen_count = MAX(options->screen_count, 1);
    if (!panes_open(&self->panes, &self->options, err) || !open_context(self, err) || !check_size(self, err)) {
        window_close(self);
        return NULL;
    }
    window_begin_frame(self);
    return self;
}

void window_close(window *self)
{
    if (self == NULL)
        return;
    surface_free(&self->image);
    if (self->context != NULL)
        SDL_GL_DeleteContext(self->context);
    panes_close(&self->panes);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    g_free(self);
}

bool window_is_software(const window *self)
{
    return self->is_software;
}

bool window_lacks_monitor(const window *self)
{
    return self->panes.lacks_monitor;
}

double window_refresh_hz(const window *self)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(leading_pane(self)), &mode);
    return mode.refresh_rate > 0 ? mode.refresh_rate : DEFAULT_REFRESH_HZ;
}

void window_set_samples(window *self, int samples)
{
    GLint most = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    self->samples = MIN(samples, most);
}

/* Copying the picture to the window would take a software renderer a fifth of its frame. It keeps its back buffer when
 * it presents, as a graphics card need not, so the last frame can still be read. */
static bool can_draw_directly(const window *self, surface_format format)
{
    int screen_width = format.width / (int)self->options.screen_count;
    bool fits = self->is_software && self->panes.count == 1 && !self->panes.lacks_monitor && format.samples <= 1;
    for (size_t i = 0; i < self->panes.showing_count; i++) {
        const showing *shown = &self->panes.showings[i];
        pixel_area area = showing_area(shown);
        fits = fits && area.x == (int)shown->first_screen * screen_width && area.y == 0 &&
               area.width == (int)shown->screen_count * screen_width && area.height == format.height;
    }
    return fits;
}

void window_begin_frame(window *self)
{
    panes_follow_monitors(&self->panes);
    surface_format format = {.samples = self->samples, .has_depth = true};
    size_of_one_screen(self, &format.width, &format.height);
    format.width *= (int)self->options.screen_count;
    bool is_direct = can_draw_directly(self, format);
    if (is_direct || self->is_direct) {
        surface_free(&self->image);
        self->image = (surface){0};
    }
    self->is_direct = is_direct;
    if (is_direct)
        self->image.format = (surface_format){.width = format.width, .height = format.height};
    else
        surface_resize(&self->image, format);
    surface_bind(&self->image);
}

pixel_area window_screen_area(const window *self, size_t screen)
{
    int width = self->image.format.width / (int)self->options.screen_count;
    return (pixel_area){(int)screen * width, 0, width, self->image.format.height};
}

pixel_area window_bind_screen(const window *self, size_t screen)
{
    pixel_area area = window_screen_area(self, screen);
    glBindFramebuffer(GL_FRAMEBUFFER, self->image.framebuffer);
    glViewport(area.x, area.y, area.width, area.height);
    return area;
}

static void copy_to_pane(const window *self, const showing *shown)
{
    pixel_area from = window_screen_area(self, shown->first_screen), to = showing_area(shown);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(from.x, 0, from.x + from.width * (int)shown->screen_count, from.height, to.x, to.y,
                      to.x + to.width, to.y + to.height, GL_COLOR_BUFFER_BIT,
                      to.height == from.height ? GL_NEAREST : GL_LINEAR);
}

void window_present(window *self)
{
    /* The others follow straight after the leading pane's vertical blank, where a tear is least seen. */
    surface_resolve(&self->image);
    const showing *end = self->panes.showings + self->panes.showing_count;
    for (const showing *shown = self->panes.showings; shown < end; shown++) {
        SDL_GL_MakeCurrent(shown->pane, self->context);
        if (!self->is_direct)
            copy_to_pane(self, shown);
        if (shown + 1 < end && shown[1].pane == shown->pane)
            continue;
        SDL_GL_SwapWindow(shown->pane);
        if (shown->pane == leading_pane(self))
            glFinish(); /* a driver that queues frames would add their time to the delay from the wheel */
    }
}

void window_point_on_screen(const window *self, uint32_t sdl_window_id, size_t screen, int *x, int *y)
{
    for (size_t i = 0; i < self->panes.showing_count; i++) {
        const showing *shown = &self->panes.showings[i];
        SDL_Rect part = shown->part;
        if (part.w == 0)
            SDL_GetWindowSize(shown->pane, &part.w, &part.h);
        if (SDL_GetWindowID(shown->pane) != sdl_window_id || !SDL_PointInRect(&(SDL_Point){*x, *y}, &part))
            continue;
        pixel_area from = window_screen_area(self, shown->first_screen);
        *x = from.x + (*x - part.x) * from.width * (int)shown->screen_count / part.w -
             window_screen_area(self, screen).x;
        *y = (*y - part.y) * from.height / part.h;
        return;
    }
}

static picture read_surface(const surface *source)
{
    picture read = {source->format.width, source->format.height, NULL};
    size_t row_size = (size_t)read.width * RGB_SIZE;
    read.rgb = g_malloc(row_size * (size_t)read.height);
    surface_resolve(source);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int row = 0; row < read.height; row++)
        glReadPixels(0, read.height - 1 - row, read.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     read.rgb + (size_t)row * row_size);
    return read;
}

picture window_read_picture(window *self)
{
    return read_surface(&self->image);
}

picture window_read_thumbnail(window *self, size_t screen, int width)
{
    pixel_area area = window_screen_area(self, screen);
    int height = CLAMP(width * area.height / MAX(area.width, 1), 1, width);
    surface small = {0};
    surface_resize(&small, (surface_format){.width = width, .height = height});
    surface_resolve(&self->image);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, small.framebuffer);
    glBlitFramebuffer(area.x, 0, area.x + area.width, area.height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    picture read = read_surface(&small);
    surface_free(&small);
    return read;
}
