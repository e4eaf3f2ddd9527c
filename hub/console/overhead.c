#include "console/overhead.h"

#include "base/digits.h"
#include "city/signals.h"

static void append_thing(GString *text, const shown_thing *thing)
{
    const body_shape *shape = body_shape_of(thing->model);
    append_decimal(text, '[', thing->id, 0);
    g_string_append(g_string_append(g_string_append(text, ",\""), shape->name), "\"");
    append_real(text, ',', thing->state.position.x, 1);
    append_real(text, ',', thing->state.position.y, 1);
    append_real(text, ',', thing->state.heading_rad, 2);
    append_real(text, ',', shape->length_m, 1);
    append_real(text, ',', shape->width_m, 1);
    g_string_append(text, thing->is_driver ? ",1]" : ",0]");
}

void overhead_append(GString *text, const shown_thing *things, size_t count, const city *town, double world_t)
{
    static const char letters[] = {
        [SIGNAL_RED] = 'r', [SIGNAL_RED_AMBER] = 'r', [SIGNAL_GREEN] = 'g', [SIGNAL_AMBER] = 'a'};
    g_string_append(text, "\"things\":[");
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_c(text, ',');
        append_thing(text, &things[i]);
    }
    g_string_append(text, "],\"signals\":\"");
    for (uint32_t group = 0; group < town->signal_group_count; group++)
        g_string_append_c(text, letters[city_signal_at(town, group, world_t).aspect]);
    g_string_append_c(text, '"');
}
