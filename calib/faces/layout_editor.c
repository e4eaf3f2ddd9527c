#include "faces/layout_editor.h"

#include "base/stop.h"
#include "base/translate.h"
#include "draw/screens.h"
#include "faces/pattern.h"
#include "faces/sheet.h"
#include "rig/screen_measure.h"

#include <SDL.h>
#include <glib.h>

enum {
    WAKING_PERIOD_MS = 200,
    COARSE_STEPS = 10
};

typedef struct measure_row {
    const char *label, *unit;
    screen_measure measure;
    double step;
    double first; /* where it starts from when it was never set; 0 where zero is a value like any other */
} measure_row;

static const measure_row measures[] = {
    {TR_LATER("Width of one picture"), " mm", MEASURE_WIDTH, 1, 530},
    {TR_LATER("Eyes to the centre screen"), " mm", MEASURE_DISTANCE, 10, 600},
    {TR_LATER("Gap between pictures"), " mm", MEASURE_BEZEL, 1, 0},
    {TR_LATER("Side screens turned in"), "°", MEASURE_SIDE_ANGLE, 1, 45},
    {TR_LATER("Eyes above the middle"), " mm", MEASURE_EYE_ABOVE, 5, 0},
    {TR_LATER("Eyes right of the middle"), " mm", MEASURE_EYE_RIGHT, 5, 0},
};

/* The first row is the number of screens. */
#define ROW_COUNT (1 + G_N_ELEMENTS(measures))

typedef enum editor_state {
    EDITOR_OPEN,
    EDITOR_ACCEPTED,
    EDITOR_LEFT,
} editor_state;

typedef struct editor {
    screen_layout layout;
    size_t row;
    editor_state state;
    window *window;
    canvas *canvas;
} editor;

static void close_window(editor *self)
{
    g_clear_pointer(&self->canvas, canvas_free);
    g_clear_pointer(&self->window, window_close);
}

static bool open_window(editor *self, error *err)
{
    window_options options = screens_window_options(&self->layout);
    options.title = TR("Causeway screens");
    self->window = window_open(&options, err);
    self->canvas = self->window != NULL ? canvas_create(err) : NULL;
    return self->canvas != NULL;
}

static char *value_in_row(const editor *self, size_t row)
{
    if (row == 0)
        return g_strdup_printf("%zu", screens_count(&self->layout));
    const measure_row *shown = &measures[row - 1];
    double value = screen_measure_get(&self->layout, shown->measure);
    return value == 0 && shown->first != 0 ? g_strdup(TR("automatic")) : g_strdup_printf("%.0f%s", value, shown->unit);
}

static void draw_rows(const editor *self)
{
    static const canvas_box board = {380, 30, 520, 380};
    static const double padding = 24, row_height = 36, row_size = 21, help_size = 16, corner = 12;
    sheet paper = sheet_fit(self->canvas);
    sheet_fill(&paper, board, corner, COLOUR_PANEL);
    xy at = {board.x + padding, board.y + padding};
    for (size_t row = 0; row < ROW_COUNT; row++) {
        text_style style = {row_size, row == self->row ? COLOUR_ACTIVE : COLOUR_INK, .is_bold = row == self->row};
        g_autofree char *value = value_in_row(self, row);
        sheet_text(&paper, at, style, row == 0 ? TR("Screens") : TR(measures[row - 1].label));
        style.align = TEXT_RIGHT;
        sheet_text(&paper, (xy){board.x + board.width - padding, at.y}, style, value);
        at.y += row_height;
    }
    sheet_text(
        &paper, at, (text_style){help_size, COLOUR_QUIET, .wrap_px = board.width - 2 * padding},
        TR("From the seat, every line should look straight across the frames, and the yellow one should be level "
           "with your eyes. Arrows change, with Shift faster. Enter saves. Esc leaves."));
}

static void draw(const editor *self)
{
    window_begin_frame(self->window);
    for (size_t screen = 0; screen < screens_count(&self->layout); screen++) {
        pixel_area area = window_bind_screen(self->window, screen);
        canvas_begin(self->canvas, area.width, area.height);
        pattern_draw(self->canvas, &self->layout, screen);
        if (screen == screens_centre(&self->layout))
            draw_rows(self);
        canvas_end(self->canvas);
    }
}

static void change(editor *self, int steps)
{
    screen_layout *layout = &self->layout;
    if (self->row == 0) {
        layout->count = CLAMP((int)screens_count(layout) + (steps > 0 ? 1 : -1), 1, SCREEN_LAYOUT_MOST_SCREENS);
        close_window(self);
        return;
    }
    const measure_row *changed = &measures[self->row - 1];
    const measure_facts *facts = screen_measure_facts(changed->measure);
    double value = screen_measure_get(layout, changed->measure);
    value = value == 0 && changed->first != 0 ? changed->first : round(value + steps * changed->step);
    screen_measure_set(layout, changed->measure, clamp(value, facts->low, facts->high));
}

static void take_key(editor *self, SDL_Keysym key)
{
    int steps = (key.mod & KMOD_SHIFT) != 0 ? COARSE_STEPS : 1;
    if (key.sym == SDLK_UP || key.sym == SDLK_DOWN)
        self->row = (self->row + (key.sym == SDLK_UP ? ROW_COUNT - 1 : 1)) % ROW_COUNT;
    else if (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT)
        change(self, key.sym == SDLK_LEFT ? -steps : steps);
    else if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER)
        self->state = EDITOR_ACCEPTED;
    else if (key.sym == SDLK_ESCAPE)
        self->state = EDITOR_LEFT;
}

static void take_events(editor *self)
{
    SDL_Event event;
    for (int waiting_ms = WAKING_PERIOD_MS; self->window != NULL && SDL_WaitEventTimeout(&event, waiting_ms);
         waiting_ms = 0) {
        if (event.type == SDL_KEYDOWN)
            take_key(self, event.key.keysym);
        else if (event.type == SDL_QUIT)
            self->state = EDITOR_LEFT;
    }
    if (stop_is_requested())
        self->state = EDITOR_LEFT;
}

bool layout_edit(screen_layout *layout, error *err)
{
    editor self = {.layout = *layout};
    while (self.state == EDITOR_OPEN && (self.window != NULL || open_window(&self, err))) {
        draw(&self);
        window_present(self.window);
        take_events(&self);
    }
    close_window(&self);
    *layout = self.layout;
    if (self.state == EDITOR_LEFT)
        error_set(err, "%s", TR("the layout was left without Enter, so nothing was saved"));
    return self.state == EDITOR_ACCEPTED;
}

bool layout_photograph(const screen_layout *layout, const char *path, error *err)
{
    editor self = {.layout = *layout};
    bool is_saved = open_window(&self, err);
    if (is_saved) {
        draw(&self);
        picture taken = window_read_picture(self.window);
        is_saved = picture_save_png(&taken, path, err);
        g_free(taken.rgb);
    }
    close_window(&self);
    return is_saved;
}
