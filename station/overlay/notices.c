#include "overlay/notices.h"

#include "overlay/look.h"

#include <glib.h>
#include <string.h>

#define GLANCE_S 3.0
#define LETTERS_PER_S 14.0
#define HELD_S 0.3
#define TOP 17.0 /* units: below the rear-view mirror */
#define WIDTH 100.0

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

void notices_draw(const notices *self, canvas *page, double now_s)
{
    xy size = canvas_size(page);
    double unit = look_unit_px(size), top = TOP * unit;
    for (const notice *item = self->items; item < self->items + MOST_NOTICES; item++) {
        if (item->until_s <= now_s)
            continue;
        text_style style = {.size_px = LOOK_LARGE_TEXT * unit,
                            .colour = item->is_warning ? LOOK_ON_ACCENT : LOOK_TEXT,
                            .align = TEXT_CENTRE,
                            .wrap_px = WIDTH * unit};
        xy text = canvas_measure(page, style, item->text);
        canvas_fill(page, (canvas_box){(size.x - text.x) / 2 - 2 * unit, top, text.x + 4 * unit, text.y + 2 * unit},
                    unit, item->is_warning ? LOOK_ACCENT : LOOK_PANEL);
        canvas_text(page, (xy){size.x / 2, top + unit}, style, item->text);
        top += text.y + 3 * unit;
    }
}
