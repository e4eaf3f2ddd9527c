#include "overlay/panels.h"

#include "base/array.h"
#include "base/translate.h"
#include "explain/explain.h"
#include "overlay/look.h"
#include "rig/desk.h"

#include <glib.h>

/* In units. */
#define CONTROLS_WIDTH 124.0
#define CONTROLS_TOP 11.0
#define KEYS_WIDTH 22.0
#define CONTROL_HEIGHT 5.2
#define FIGURES_WIDTH 44.0
#define PATCH_SIDE 8.0
#define LEGEND_WIDTH 62.0
#define FIGURE_HEIGHT 2.8

static const key_help station_keys[] = {
    {TR_LATER("Esc"), TR_LATER("Pause")},
    {"F1", TR_LATER("Show or hide these controls")},
    {"F2", TR_LATER("Change the view")},
    {"F3", TR_LATER("Frame time, latency and the link")},
    {"F4", TR_LATER("Show how the delay is hidden")},
    {"F5", TR_LATER("Add delay to the link")},
    {TR_LATER("Keypad, Page Up and Down"), TR_LATER("Move the free camera; drag the mouse to turn it")},
};

void panel_draw_controls(canvas *page)
{
    size_t rig_count = 0;
    const key_help *driving_keys = desk_key_help(&rig_count);
    size_t count = rig_count + COUNT_OF(station_keys), rows = (count + 1) / 2;
    double unit = look_unit_px(canvas_size(page)), column_px = (CONTROLS_WIDTH - 8) / 2 * unit;
    canvas_box panel =
        look_centred(canvas_size(page), CONTROLS_WIDTH, CONTROLS_TOP + (double)rows * CONTROL_HEIGHT + 2);
    look_panel(page, panel, TR("Controls"));

    text_style keys = {
        .size_px = LOOK_SMALL_TEXT * unit, .colour = LOOK_ACCENT, .is_bold = true, .wrap_px = (KEYS_WIDTH - 1) * unit};
    text_style action = {
        .size_px = LOOK_SMALL_TEXT * unit, .colour = LOOK_TEXT, .wrap_px = column_px - (KEYS_WIDTH + 2) * unit};
    for (size_t index = 0; index < count; index++) {
        const key_help *help = index < rig_count ? &driving_keys[index] : &station_keys[index - rig_count];
        xy at = {panel.x + 5 * unit + (index < rows ? 0 : column_px),
                 panel.y + (CONTROLS_TOP + (double)(index < rows ? index : index - rows) * CONTROL_HEIGHT) * unit};
        canvas_text(page, at, keys, TR(help->keys));
        canvas_text(page, (xy){at.x + KEYS_WIDTH * unit, at.y}, action, TR(help->action));
    }
}

void panel_draw_legend(canvas *page)
{
    xy size = canvas_size(page);
    double unit = look_unit_px(size), left = size.x - (LEGEND_WIDTH + 1) * unit;
    canvas_fill(page, (canvas_box){left, unit, LEGEND_WIDTH * unit, (EXPLAIN_KEY_COUNT * FIGURE_HEIGHT + 2) * unit},
                unit, LOOK_PANEL);
    for (int index = 0; index < EXPLAIN_KEY_COUNT; index++) {
        double top = (2 + index * FIGURE_HEIGHT) * unit, middle = top + LOOK_SMALL_TEXT * 0.6 * unit;
        canvas_line(page, (xy){left + 1.5 * unit, middle}, (xy){left + 4 * unit, middle}, 0.6 * unit,
                    explain_keys[index].colour | 0xFF);
        canvas_text(page, (xy){left + 5.5 * unit, top},
                    (text_style){.size_px = LOOK_SMALL_TEXT * unit, .colour = LOOK_TEXT}, TR(explain_keys[index].text));
    }
}

void panel_draw_patch(canvas *page, bool is_lit)
{
    double side_px = PATCH_SIDE * look_unit_px(canvas_size(page));
    canvas_fill(page, (canvas_box){0, canvas_size(page).y - side_px, side_px, side_px}, 0,
                is_lit ? 0xFFFFFFFFU : 0x000000FFU);
}

void panel_draw_figures(canvas *page, const live_figures *figures)
{
    const struct {
        const char *label, *unit;
        double value;
        int decimals;
    } lines[] = {
        {TR("Frame"), "ms", figures->frame_ms, 1},
        {TR("Slowest frame"), "ms", figures->slowest_frame_ms, 1},
        {TR("Triangles"), "", (double)figures->triangles, 0},
        {TR("Draw calls"), "", (double)figures->draw_calls, 0},
        {TR("Input to force"), "ms", figures->input_to_force_ms, 1},
        {TR("Input to frame"), "ms", figures->input_to_frame_ms, 1},
        {figures->is_connected ? TR("Round trip to the hub") : TR("The hub is lost"), "ms",
         figures->is_connected ? figures->rtt_ms : NAN, 1},
        {TR("Updates sent"), "/s", figures->updates_per_s, 1},
        {TR("Received"), "kB/s", figures->received_kb_per_s, 1},
    };
    size_t count = COUNT_OF(lines);
    double unit = look_unit_px(canvas_size(page));
    canvas_fill(page, (canvas_box){unit, unit, FIGURES_WIDTH * unit, ((double)count * FIGURE_HEIGHT + 2) * unit}, unit,
                LOOK_PANEL);
    text_style label = {.size_px = LOOK_SMALL_TEXT * unit, .colour = LOOK_FAINT_TEXT};
    text_style value = {
        .size_px = LOOK_SMALL_TEXT * unit, .colour = LOOK_TEXT, .align = TEXT_RIGHT, .is_monospaced = true};
    for (size_t index = 0; index < count; index++) {
        double top = (2 + (double)index * FIGURE_HEIGHT) * unit;
        g_autofree char *text = isnan(lines[index].value) ? g_strdup("-")
                                                          : g_strdup_printf("%.*f %s", lines[index].decimals,
                                                                            lines[index].value, lines[index].unit);
        canvas_text(page, (xy){2.5 * unit, top}, label, lines[index].label);
        canvas_text(page, (xy){(FIGURES_WIDTH - 0.5) * unit, top}, value, g_strchomp(text));
    }
}

void panel_draw_progress(canvas *page, shown_progress awaited, double now_s)
{
    const double width = 70, height = 13, margin = 3, bar_height = 1.4, shuttle_share = 0.2, shuttle_rad_s = 2;
    double unit = look_unit_px(canvas_size(page));
    canvas_box box = look_centred(canvas_size(page), width, height);
    canvas_fill(page, box, unit, LOOK_PANEL);
    canvas_text(page, (xy){box.x + box.width / 2, box.y + margin * unit},
                (text_style){.size_px = LOOK_LARGE_TEXT * unit, .colour = LOOK_TEXT, .align = TEXT_CENTRE},
                awaited.words);

    canvas_box bar = {box.x + margin * unit, box.y + (height - margin - bar_height) * unit, (width - 2 * margin) * unit,
                      bar_height * unit};
    canvas_fill(page, bar, bar.height / 2, LOOK_FAINT_TEXT);
    if (isnan(awaited.share_done))
        bar.x += bar.width * (1 - shuttle_share) * (1 + sin(now_s * shuttle_rad_s)) / 2;
    bar.width = fmax(bar.width * (isnan(awaited.share_done) ? shuttle_share : fmin(awaited.share_done, 1)), bar.height);
    canvas_fill(page, bar, bar.height / 2, LOOK_ACCENT);
}
