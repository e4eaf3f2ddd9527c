#include "devices/state.h"

#include <glib.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <string.h>

const char *input_code_name(input_code code, char text[INPUT_CODE_TEXT_SIZE])
{
    const char *name = libevdev_event_code_get_name(code.is_axis ? EV_ABS : EV_KEY, code.number);
    if (name != NULL)
        g_strlcpy(text, name, INPUT_CODE_TEXT_SIZE);
    else
        snprintf(text, INPUT_CODE_TEXT_SIZE, "%s_%u", code.is_axis ? "AXIS" : "BUTTON", code.number);
    return text;
}

static int number_after(const char *prefix, const char *text, unsigned highest)
{
    guint64 number;
    bool is_valid = g_str_has_prefix(text, prefix) &&
                    g_ascii_string_to_unsigned(text + strlen(prefix), 10, 0, highest, &number, NULL);
    return is_valid ? (int)number : -1;
}

bool input_code_parse(const char *text, input_code *code)
{
    g_autofree char *name = g_ascii_strup(text, -1);
    int axis = MAX(libevdev_event_code_from_name(EV_ABS, name), number_after("AXIS_", name, ABS_MAX));
    int button = MAX(libevdev_event_code_from_name(EV_KEY, name), number_after("BUTTON_", name, KEY_MAX));
    if (axis < 0 && button < 0)
        return false;
    *code = (input_code){.is_axis = axis >= 0, .number = (unsigned)MAX(axis, button)};
    return true;
}
