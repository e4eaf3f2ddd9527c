#include "overlay/notices.h"

#include "overlay/look.h"

#include <glib.h>
#include <string.h>

#define GLANCE_S 3.0
#define LETTERS_PER_S 14.0
#define HELD_S 0.3
#define TOP 17.0 /* units: below the inside mirror when that is an inset */
#define WIDTH 100.0
#define MARGIN 4.5 /* from the words to a mirror or the screen's edge */

static void post_until(notices *self, const char *text, bool is_warning, double until_s)
{
    notice *slot = &self->items[0];
    for (notice *item = self->items; item < self->items + MOST_NOTICES && strcmp(slot->text, text) != 0; item++)
        if (strcmp(item->text, text) == 0 || item->until_s < slot->until_s)
            slot = item;
    g_strlcpy(slot->text, text, sizeof slot->text);
    slot->is_warning = is_warning;
    slot->until_s = until_s;
}

void notices_post(notices *self, const char *text, bool is_warning, double now_s)
{
    post_until(self, text, is_warning, now_s + GLANCE_S + (double)strlen(text) / LETTERS_PER_S);
}

void notices_hold(notices *self, const char *warning, double now_s)
{
    if (warning != NULL)
        post_until(self, warning, true, now_s + HELD_S);
}

void notices_draw(const notices *self, canvas *page, double mirror_x, double now_s)
{
    xy size = canvas_size(page);
    double unit = look_unit_px(size), top = TOP * unit;
    double mirror_px = size.x * (1 + clamp(mirror_x, -1, 1)) / 2;
    double left = (mirror_x < 0 ? mirror_px : 0) + MARGIN * unit,
           right = (mirror_x > 0 ? mirror_px : size.x) - MARGIN * unit;
    for (const notice *item = self->items; item < self->items + MOST_NOTICES; item++) {
        if (item->until_s <= now_s)
            continue;
        text_style style = {.size_px = LOOK_LARGE_TEXT * unit,
                            .colour = item->is_warning ? LOOK_ON_ACCENT : LOOK_TEXT,
                            .align = TEXT_CENTRE,
                            .wrap_px = fmin(WIDTH * unit, right - left)};
        xy text = canvas_measure(page, style, item->text);
        double middle = fmax(fmin(size.x / 2, right - text.x / 2), left + text.x / 2);
        canvas_fill(page, (canvas_box){middle - text.x / 2 - 2 * unit, top, text.x + 4 * unit, text.y + 2 * unit}, unit,
                    item->is_warning ? LOOK_ACCENT : LOOK_PANEL);
        canvas_text(page, (xy){middle, top + unit}, style, item->text);
        top += text.y + 3 * unit;
    }
}
