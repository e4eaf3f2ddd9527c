#include "menu/menu_face.h"

#include "base/translate.h"
#include "overlay/look.h"

#include <SDL.h>
#include <glib.h>

/* In the units of overlay/look.h. */
#define WIDTH 62.0
#define MARGIN 3.0
#define TITLE_HEIGHT 11.0
#define ROW_HEIGHT 6.4
#define FOOT_HEIGHT 11.0

enum {
    MOST_ROWS_SHOWN = 10
};

typedef struct menu_layout {
    double unit_px;
    canvas_box panel;
    size_t first_row, row_count;
} menu_layout;

/* A long list turns over a page at a time, so that rows stay put under the mouse. */
static menu_layout lay_out(const menu *self, xy size)
{
    menu_layout layout = {.unit_px = look_unit_px(size),
                          .first_row = self->selected / MOST_ROWS_SHOWN * MOST_ROWS_SHOWN};
    size_t count = menu_row_count(self);
    layout.row_count = MIN(count - layout.first_row, (size_t)MOST_ROWS_SHOWN);
    layout.panel = look_centred(size, WIDTH,
                                TITLE_HEIGHT + (double)MIN(count, (size_t)MOST_ROWS_SHOWN) * ROW_HEIGHT + FOOT_HEIGHT);
    return layout;
}

static canvas_box box_of_row(const menu_layout *layout, size_t shown)
{
    double unit = layout->unit_px;
    return (canvas_box){layout->panel.x + MARGIN * unit,
                        layout->panel.y + (TITLE_HEIGHT + (double)shown * ROW_HEIGHT) * unit,
                        (WIDTH - 2 * MARGIN) * unit, ROW_HEIGHT * unit};
}

static void draw_row(canvas *page, menu_row row, canvas_box box, double unit, bool is_selected)
{
    if (is_selected)
        canvas_fill(page, box, unit, LOOK_ACCENT);
    text_style style = {
        .size_px = LOOK_LARGE_TEXT * unit, .colour = is_selected ? LOOK_ON_ACCENT : LOOK_TEXT, .is_bold = is_selected};
    double top = box.y + (box.height - canvas_measure(page, style, row.label).y) / 2;
    canvas_text(page, (xy){box.x + 2 * unit, top}, style, row.label);
    if (row.value == NULL)
        return;
    style.align = TEXT_RIGHT;
    style.is_bold = false;
    g_autofree char *value = g_strconcat(row.value, row.takes_text && is_selected ? "_" : "", NULL);
    canvas_text(page, (xy){box.x + box.width - 2 * unit, top}, style, value);
}

void menu_draw(const menu *self, canvas *page)
{
    if (self->page == MENU_CLOSED)
        return;
    menu_layout layout = lay_out(self, canvas_size(page));
    double unit = layout.unit_px;
    canvas_box panel = layout.panel;
    look_panel(page, panel, menu_title(self));
    for (size_t shown = 0; shown < layout.row_count; shown++)
        draw_row(page, menu_row_at(self, layout.first_row + shown), box_of_row(&layout, shown), unit,
                 layout.first_row + shown == self->selected);

    text_style note = {.size_px = LOOK_SMALL_TEXT * unit,
                       .colour = LOOK_FAINT_TEXT,
                       .align = TEXT_CENTRE,
                       .wrap_px = panel.width - 2 * MARGIN * unit};
    canvas_text(page, (xy){panel.x + panel.width / 2, panel.y + panel.height - (FOOT_HEIGHT - 2) * unit}, note,
                TR("Turn the wheel to move, press the throttle to choose and the brake to go back. Or use the keys or "
                   "the mouse."));
    if (layout.row_count < menu_row_count(self)) {
        g_autofree char *place = g_strdup_printf("%zu / %zu", self->selected + 1, menu_row_count(self));
        note.align = TEXT_RIGHT;
        canvas_text(page, (xy){panel.x + panel.width - MARGIN * unit, panel.y + MARGIN * unit}, note, place);
    }
}

static bool select_under(menu *self, xy pointer, xy size)
{
    menu_layout layout = lay_out(self, size);
    for (size_t shown = 0; shown < layout.row_count; shown++) {
        canvas_box box = box_of_row(&layout, shown);
        if (pointer.x >= box.x && pointer.x < box.x + box.width && pointer.y >= box.y &&
            pointer.y < box.y + box.height) {
            self->selected = layout.first_row + shown;
            return true;
        }
    }
    return false;
}

static menu_key key_of(const SDL_KeyboardEvent *key)
{
    switch (key->keysym.sym) {
    case SDLK_UP:
        return MENU_KEY_UP;
    case SDLK_DOWN:
    case SDLK_TAB:
        return MENU_KEY_DOWN;
    case SDLK_RETURN:
    case SDLK_KP_ENTER:
        return key->repeat ? MENU_KEY_NONE : MENU_KEY_CHOOSE;
    case SDLK_ESCAPE:
        return key->repeat ? MENU_KEY_NONE : MENU_KEY_BACK;
    case SDLK_BACKSPACE:
        return MENU_KEY_ERASE;
    default:
        return MENU_KEY_NONE;
    }
}

menu_action menu_take_event(menu *self, const SDL_Event *event, xy pointer, xy size)
{
    switch (event->type) {
    case SDL_KEYDOWN:
        return menu_press(self, key_of(&event->key));
    case SDL_TEXTINPUT:
        menu_type(self, event->text.text);
        return MENU_NOTHING;
    case SDL_MOUSEWHEEL:
        return event->wheel.y == 0 ? MENU_NOTHING : menu_press(self, event->wheel.y > 0 ? MENU_KEY_UP : MENU_KEY_DOWN);
    case SDL_MOUSEMOTION:
        select_under(self, pointer, size);
        return MENU_NOTHING;
    case SDL_MOUSEBUTTONDOWN:
        return event->button.button == SDL_BUTTON_LEFT && select_under(self, pointer, size)
                   ? menu_press(self, MENU_KEY_CHOOSE)
                   : MENU_NOTHING;
    default:
        return MENU_NOTHING;
    }
}
