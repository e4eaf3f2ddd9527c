/* The wizard in a window, with live pictures. Its answers are buttons, for the keyboard or the mouse. */

#include "faces/face.h"

#include "base/translate.h"
#include "draw/window.h"
#include "faces/pictures.h"

#include <SDL.h>

#define SHOWING_PERIOD_S (1.0 / 30)

static const double margin = 60, text_width = SHEET_WIDTH - 2 * 60;
static const double title_top = 52, instruction_top = 116, hint_top = 206, devices_top = 270, buttons_top = 636;
static const double title_size = 40, instruction_size = 24, hint_size = 19, button_size = 17;
static const double button_height = 46, button_padding = 18, button_gap = 12, corner = 8;

typedef struct answer_button {
    canvas_box box_px;
    char key;
} answer_button;

typedef struct window_face {
    face face;
    window *window;
    canvas *canvas;
    answer_button buttons[ANSWER_COUNT];
    size_t button_count;
} window_face;

static void draw_words(const sheet *paper, const page *shown)
{
    static const canvas_box track = {60, 28, SHEET_WIDTH - 2 * 60, 6};
    canvas_box done = track;
    done.width = fmax(track.height, track.width * shown->progress);
    sheet_fill(paper, track, track.height / 2, COLOUR_PANEL);
    sheet_fill(paper, done, track.height / 2, COLOUR_ACTIVE);
    sheet_text(paper, (xy){margin, title_top}, (text_style){title_size, COLOUR_INK, .is_bold = true}, shown->title);
    sheet_text(paper, (xy){margin, instruction_top}, (text_style){instruction_size, COLOUR_INK, .wrap_px = text_width},
               shown->instruction);
}

static void draw_devices(const sheet *paper, const seen_devices *seen, const char *remedies)
{
    static const double dot_radius = 6, indent = 26, row_height = 32;
    xy at = {margin, devices_top};
    for (size_t i = 0; i < seen->count; i++) {
        if (seen->states[i] == NULL)
            continue;
        sheet_disc(paper, xy_add(at, (xy){dot_radius, 2 * dot_radius}), dot_radius, COLOUR_GOOD);
        sheet_text(paper, xy_add(at, (xy){indent, 0}), (text_style){hint_size, .colour = COLOUR_INK},
                   seen->items[i].identity.name);
        at.y += row_height;
    }
    if (at.y == devices_top && remedies[0] == '\0')
        remedies = TR("No wheel or pedals are plugged in yet.");
    sheet_text(paper, at, (text_style){hint_size, COLOUR_NOTICE, .wrap_px = text_width}, remedies);
}

static void draw_buttons(window_face *self, const sheet *paper, const page *shown)
{
    canvas_box box = {margin, buttons_top, 0, button_height};
    self->button_count = shown->answer_count;
    for (size_t i = 0; i < shown->answer_count; i++) {
        const page_answer *offered = &shown->answers[i];
        bool is_main = offered->answer == ANSWER_NEXT;
        g_autofree char *label = g_strdup_printf("%s  (%s)", offered->action, offered->key_name);
        text_style style = {button_size, is_main ? COLOUR_PAPER : COLOUR_INK, .is_bold = is_main};
        xy size = sheet_measure(paper, style, label);
        box.width = size.x + 2 * button_padding;
        sheet_fill(paper, box, corner, is_main ? COLOUR_ACTIVE : COLOUR_FAINT);
        sheet_text(paper, (xy){box.x + button_padding, box.y + (box.height - size.y) / 2}, style, label);

        xy corner_px = sheet_to_pixels(paper, (xy){box.x, box.y});
        self->buttons[i] = (answer_button){
            {corner_px.x, corner_px.y, box.width * paper->scale, box.height * paper->scale}, offered->key};
        box.x += box.width + button_gap;
    }
}

static void show(face *base, const page *shown, const seen_devices *seen, const char *remedies)
{
    window_face *self = (window_face *)base;
    window_begin_frame(self->window);
    pixel_area area = window_bind_screen(self->window, 0);
    canvas_begin(self->canvas, area.width, area.height);
    canvas_fill(self->canvas, (canvas_box){-1, -1, area.width + 2, area.height + 2}, 0, COLOUR_PAPER);

    sheet paper = sheet_fit(self->canvas);
    bool is_first = shown->step.stage == STAGE_WAKE;
    draw_words(&paper, shown);
    g_autofree char *advice = g_strjoin("\n", shown->hint, is_first ? "" : remedies, NULL);
    sheet_text(&paper, (xy){margin, hint_top}, (text_style){hint_size, COLOUR_NOTICE, .wrap_px = text_width},
               g_strstrip(advice));
    if (is_first)
        draw_devices(&paper, seen, remedies);
    else
        pictures_draw(&paper, shown);
    draw_buttons(self, &paper, shown);
    canvas_end(self->canvas);
    window_present(self->window);
}

static int key_of_click(const window_face *self, const SDL_MouseButtonEvent *click)
{
    int x = click->x;
    int y = click->y;
    window_point_on_screen(self->window, click->windowID, 0, &x, &y);
    for (size_t i = 0; i < self->button_count; i++) {
        canvas_box box = self->buttons[i].box_px;
        if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height)
            return self->buttons[i].key;
    }
    return NO_KEY;
}

static int key_of_press(const SDL_KeyboardEvent *press)
{
    SDL_Keycode key = press->keysym.sym;
    if (key == SDLK_ESCAPE)
        return KEY_TO_QUIT;
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER)
        return '\n';
    if (key == SDLK_KP_PLUS || key == SDLK_KP_MINUS)
        return key == SDLK_KP_PLUS ? '+' : '-';
    return key <= SDLK_z ? key : NO_KEY;
}

static int next_key(face *base)
{
    SDL_Event event;
    int key = NO_KEY;
    while (key == NO_KEY && SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT)
            key = KEY_TO_QUIT;
        else if (event.type == SDL_KEYDOWN && !event.key.repeat)
            key = key_of_press(&event.key);
        else if (event.type == SDL_MOUSEBUTTONDOWN)
            key = key_of_click((window_face *)base, &event.button);
    }
    return key;
}

static void close_face(face *base)
{
    window_face *self = (window_face *)base;
    if (self->canvas != NULL)
        canvas_free(self->canvas);
    window_close(self->window);
    g_free(self);
}

/* The same thread works the motor, so it must not wait for a vertical blank. */
face *window_face_open(error *err)
{
    window *opened = window_open(&(window_options){.title = TR("Causeway calibration"), .has_no_vsync = true}, err);
    if (opened == NULL)
        return NULL;
    window_face *self = g_new0(window_face, 1);
    self->face = (face){SHOWING_PERIOD_S, show, next_key, close_face};
    self->window = opened;
    self->canvas = canvas_create(err);
    if (self->canvas != NULL)
        return &self->face;
    close_face(&self->face);
    return NULL;
}
