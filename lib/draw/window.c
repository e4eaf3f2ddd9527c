#include "draw/window.h"

#include "base/output.h"
#include "draw/surface.h"

#include <SDL.h>
#include <glib.h>
#include <stb_image_write.h>

enum {
    MAX_MONITORS = 16,
    PLAIN_WIDTH_PX = 1280,
    PLAIN_TOTAL_WIDTH_PX = 1920,
    SOFTWARE_MOST_ROWS = 720, /* a processor cannot fill a whole monitor, so its picture is scaled up */
    DEFAULT_REFRESH_HZ = 60,
    NEEDED_GL_VERSION = 33,
    RGB_SIZE = 3,
};

struct window {
    window_options options;
    SDL_Window *panes[WINDOW_MAX_SCREENS];
    size_t pane_count;
    SDL_GLContext context;
    bool is_software;
    int samples;
    surface image;
    bool is_direct; /* the image is the window's own framebuffer */
};

static int compare_left_edges(const void *a, const void *b)
{
    return ((const SDL_Rect *)a)->x - ((const SDL_Rect *)b)->x;
}

/* The bounds of one monitor for each screen, from left to right. Spare monitors are left at the edges. */
static bool find_monitors(const window_options *options, SDL_Rect *bounds, error *err)
{
    SDL_Rect all[MAX_MONITORS] = {0};
    size_t count = (size_t)CLAMP(SDL_GetNumVideoDisplays(), 0, MAX_MONITORS);
    size_t needed = options->screen_count;
    if (count < needed)
        return error_set(err,
                         "the screen layout needs %zu monitors, and this computer has %zu; connect them, or run "
                         "causeway-calib screens",
                         needed, count);
    for (size_t i = 0; i < count; i++)
        SDL_GetDisplayBounds((int)i, &all[i]);
    qsort(all, count, sizeof all[0], compare_left_edges);
    memcpy(bounds, all + (count - needed) / 2, options->screen_count * sizeof all[0]);
    return true;
}

static SDL_Rect whole_desktop(void)
{
    SDL_Rect desktop = {0};
    for (int i = 0; i < SDL_GetNumVideoDisplays(); i++) {
        SDL_Rect monitor = {0};
        SDL_GetDisplayBounds(i, &monitor);
        SDL_UnionRect(&desktop, &monitor, &desktop);
    }
    return desktop;
}

static SDL_Rect plain_bounds(const window_options *options)
{
    int count = (int)options->screen_count;
    int width = options->width_px > 0 ? options->width_px : MIN(PLAIN_WIDTH_PX, PLAIN_TOTAL_WIDTH_PX / count);
    int height = options->height_px > 0 ? options->height_px : width * 9 / 16;
    return (SDL_Rect){SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width * count, height};
}

static bool refuse_without_opengl(error *err, const char *cause)
{
    return error_set(err,
                     "OpenGL 3.3 is not available (%s); install a graphics driver, such as the package "
                     "libgl1-mesa-dri",
                     cause);
}

static bool add_pane(window *self, SDL_Rect bounds, Uint32 flags, error *err)
{
    const char *title = self->options.title != NULL ? self->options.title : "Causeway";
    SDL_Window *pane = SDL_CreateWindow(title, bounds.x, bounds.y, bounds.w, bounds.h, SDL_WINDOW_OPENGL | flags);
    if (pane == NULL)
        return refuse_without_opengl(err, SDL_GetError());
    self->panes[self->pane_count++] = pane;
    return true;
}

static bool open_panes(window *self, error *err)
{
    int count = (int)self->options.screen_count;
    if (self->options.mode == WINDOW_AUTOMATIC)
        self->options.mode = count > 1 && SDL_GetNumVideoDisplays() >= count ? WINDOW_PER_MONITOR : WINDOW_PLAIN;
    if (self->options.mode == WINDOW_PLAIN)
        return add_pane(self, plain_bounds(&self->options), SDL_WINDOW_RESIZABLE, err);
    if (self->options.mode == WINDOW_SPANNING)
        return add_pane(self, whole_desktop(), SDL_WINDOW_BORDERLESS, err);

    SDL_Rect bounds[WINDOW_MAX_SCREENS] = {0};
    if (!find_monitors(&self->options, bounds, err))
        return false;
    for (size_t i = 0; i < self->options.screen_count; i++)
        if (!add_pane(self, bounds[i], SDL_WINDOW_FULLSCREEN_DESKTOP, err))
            return false;
    return true;
}

/* The one pane whose swap waits for the vertical blank. */
static size_t leading_pane(const window *self)
{
    return self->pane_count / 2;
}

static bool open_context(window *self, error *err)
{
    self->context = SDL_GL_CreateContext(self->panes[0]);
    if (self->context == NULL)
        return refuse_without_opengl(err, SDL_GetError());
    if (epoxy_gl_version() < NEEDED_GL_VERSION)
        return refuse_without_opengl(err, (const char *)glGetString(GL_VERSION));

    const char *name = (const char *)glGetString(GL_RENDERER);
    self->is_software = strstr(name, "llvmpipe") != NULL || strstr(name, "softpipe") != NULL;
    for (size_t i = 0; i < self->pane_count; i++) {
        SDL_GL_MakeCurrent(self->panes[i], self->context);
        SDL_GL_SetSwapInterval(i == leading_pane(self) && !self->options.has_no_vsync);
    }
    return true;
}

static void size_of_one_screen(const window *self, int *width, int *height)
{
    SDL_GL_GetDrawableSize(self->panes[leading_pane(self)], width, height);
    *width = MAX(*width * (int)self->pane_count / (int)self->options.screen_count, 1);
    *height = MAX(*height, 1);
    if (self->options.mode == WINDOW_PLAIN)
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
    if (!open_panes(self, err) || !open_context(self, err) || !check_size(self, err)) {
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
    for (size_t i = 0; i < self->pane_count; i++)
        SDL_DestroyWindow(self->panes[i]);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    g_free(self);
}

bool window_is_software(const window *self)
{
    return self->is_software;
}

double window_refresh_hz(const window *self)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(self->panes[leading_pane(self)]), &mode);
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
    int width = 0;
    int height = 0;
    SDL_GL_GetDrawableSize(self->panes[0], &width, &height);
    return self->is_software && self->pane_count == 1 && format.samples <= 1 && width == format.width &&
           height == format.height;
}

void window_begin_frame(window *self)
{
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

static void present_pane(const window *self, size_t pane)
{
    int width = self->image.format.width / (int)self->pane_count;
    int height = self->image.format.height;
    int left = (int)pane * width;
    int pane_width = 0;
    int pane_height = 0;
    SDL_GL_MakeCurrent(self->panes[pane], self->context);
    SDL_GL_GetDrawableSize(self->panes[pane], &pane_width, &pane_height);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (!self->is_direct)
        glBlitFramebuffer(left, 0, left + width, height, 0, 0, pane_width, pane_height, GL_COLOR_BUFFER_BIT,
                          pane_height == height ? GL_NEAREST : GL_LINEAR);
    SDL_GL_SwapWindow(self->panes[pane]);
}

void window_present(window *self)
{
    /* The others follow straight after the leading pane's vertical blank, where a tear is least seen. */
    surface_resolve(&self->image);
    for (size_t i = 0; i < self->pane_count; i++) {
        present_pane(self, (leading_pane(self) + i) % self->pane_count);
        if (i == 0)
            glFinish(); /* a driver that queues frames would add their time to the delay from the wheel */
    }
}

void window_point_on_screen(const window *self, uint32_t sdl_window_id, size_t screen, int *x, int *y)
{
    for (size_t i = 0; i < self->pane_count; i++) {
        if (SDL_GetWindowID(self->panes[i]) != sdl_window_id)
            continue;
        int width = self->image.format.width / (int)self->pane_count;
        int pane_width = 1;
        int pane_height = 1;
        SDL_GetWindowSize(self->panes[i], &pane_width, &pane_height);
        *x = (int)i * width + *x * width / pane_width - window_screen_area(self, screen).x;
        *y = *y * self->image.format.height / pane_height;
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

static void append_bytes(void *array, void *bytes, int size)
{
    g_byte_array_append(array, bytes, (guint)size);
}

uint8_t *picture_as_jpeg(const picture *self, size_t *size)
{
    const int quality_percent = 60;
    GByteArray *jpeg = g_byte_array_new();
    stbi_write_jpg_to_func(append_bytes, jpeg, self->width, self->height, RGB_SIZE, self->rgb, quality_percent);
    *size = jpeg->len;
    return g_byte_array_free(jpeg, FALSE);
}

bool picture_save_png(const picture *self, const char *path, error *err)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    if (!stbi_write_png_to_func(append_bytes, png, self->width, self->height, RGB_SIZE, self->rgb, 0))
        return error_set(err, "%s: there is not enough memory to make the picture", path);
    return output_write(path, png->data, png->len, 0666, err);
}
