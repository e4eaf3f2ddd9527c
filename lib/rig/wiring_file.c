#include "rig/wiring_file.h"

#include <string.h>

#define DEVICE_SECTION "device "
#define MOST_ZONE_PERCENT 45.0
#define LEAST_ROTATION_DEG 20.0
#define MOST_ROTATION_DEG 3600.0

typedef struct wiring_reader {
    wiring *result;
    settings *file;
    const char *labels[WIRING_MOST_DEVICES];
} wiring_reader;

static void take_text(settings *file, const char *section, const char *key, char field[DEVICE_TEXT_SIZE])
{
    const char *text = settings_text(file, section, key);
    identity_copy_text(field, text != NULL ? text : "");
}

static uint64_t take_axes(settings *file, const char *section)
{
    const char *text = settings_text(file, section, "axes");
    g_auto(GStrv) names = g_strsplit_set(text != NULL ? text : "", " ,\t", -1);
    uint64_t axes = 0;
    for (char **name = names; *name != NULL; name++) {
        g_autofree char *whole = g_strconcat("ABS_", *name, NULL);
        input_code code;
        if ((input_code_parse(whole, &code) || input_code_parse(*name, &code)) && code.is_axis)
            axes |= UINT64_C(1) << code.number;
        else if (**name != '\0')
            settings_refuse(file, section, "axes", "\"%s\" is not an axis; causeway-calib list shows them", *name);
    }
    return axes;
}

static void take_device(wiring_reader *self, const char *section)
{
    device_identity identity = {.axes = take_axes(self->file, section)};
    take_text(self->file, section, "name", identity.name);
    take_text(self->file, section, "serial", identity.serial);
    take_text(self->file, section, "socket", identity.socket);
    if (settings_require(self->file, section, "usb_id")) {
        g_autofree char *usb_id = g_ascii_strdown(settings_text(self->file, section, "usb_id"), -1);
        g_strlcpy(identity.usb_id, usb_id, sizeof identity.usb_id);
        if (!g_regex_match_simple("^[0-9a-f]{4}:[0-9a-f]{4}$", usb_id, G_REGEX_RAW, 0))
            settings_refuse(self->file, section, "usb_id", "usb_id is \"%s\"; write it like 046d:c24f", usb_id);
    }
    if (self->result->device_count == WIRING_MOST_DEVICES) {
        settings_refuse(self->file, section, "usb_id", "a rig has at most %d devices", WIRING_MOST_DEVICES);
        return;
    }
    const char *label = section + strlen(DEVICE_SECTION);
    self->labels[self->result->device_count] = label + strspn(label, " ");
    self->result->devices[self->result->device_count++] = identity;
}

/* Reads such as "wheel ABS_Z". */
static binding take_input(wiring_reader *self, const char *section, const char *text)
{
    binding bound = {0};
    g_autofree char *label = g_strdelimit(g_strdup(text), "\t", ' ');
    char *space = strrchr(label, ' ');
    if (space == NULL || !input_code_parse(space + 1, &bound.code)) {
        settings_refuse(self->file, section, "input",
                        "input is \"%s\"; write a device and an axis or button, like \"wheel ABS_Z\"", text);
        return bound;
    }
    *space = '\0';
    g_strchomp(label);
    for (size_t i = 0; i < self->result->device_count && !bound.is_bound; i++) {
        bound.is_bound = g_ascii_strcasecmp(label, self->labels[i]) == 0;
        bound.device = i;
    }
    uint64_t axes = self->result->devices[bound.device].axes;
    if (!bound.is_bound)
        settings_refuse(self->file, section, "input", "there is no [device %s]; add it, or name another", label);
    else if (bound.code.is_axis && axes != 0 && (axes >> bound.code.number & 1U) == 0)
        settings_refuse(self->file, section, "input", "[device %s] has no %s among its axes", label, space + 1);
    return bound;
}

static int take_reading(settings *file, const char *section, const char *key)
{
    settings_require(file, section, key);
    return settings_integer(file, section, key, INT_MIN, INT_MAX, 0);
}

static double take_zone(settings *file, const char *section, const char *key, double otherwise)
{
    return settings_number(file, section, key, 0, MOST_ZONE_PERCENT, otherwise * PERCENT) / PERCENT;
}

static void take_steering(settings *file, const char *section, binding *bound)
{
    if (!bound->code.is_axis)
        settings_refuse(file, section, "input",
                        "steering needs an axis; give buttons to [steer_left] and [steer_right]");
    bound->full = take_reading(file, section, "left");
    bound->rest = take_reading(file, section, "centre");
    bound->right = take_reading(file, section, "right");
    bound->dead_zone = take_zone(file, section, "dead_zone_percent", 0);
    settings_require(file, section, "rotation_degrees");
    bound->rotation_deg =
        settings_number(file, section, "rotation_degrees", LEAST_ROTATION_DEG, MOST_ROTATION_DEG, USUAL_ROTATION_DEG);

    bool is_between = bound->rest > MIN(bound->full, bound->right) && bound->rest < MAX(bound->full, bound->right);
    if (!is_between && settings_require(file, section, "left") && settings_require(file, section, "right"))
        settings_refuse(file, section, "centre", "centre must lie between left and right; run causeway-calib again");
}

static void take_travel(settings *file, const char *section, binding *bound)
{
    if (bound->code.is_axis) {
        bound->rest = take_reading(file, section, "released");
        bound->full = take_reading(file, section, "pressed");
        bound->dead_zone = take_zone(file, section, "dead_zone_percent", PEDAL_DEAD_ZONE);
        bound->end_zone = take_zone(file, section, "end_zone_percent", PEDAL_END_ZONE);
    } else {
        bound->rest = settings_integer(file, section, "released", 0, 1, 0);
        bound->full = settings_integer(file, section, "pressed", 0, 1, !bound->rest);
    }
    if (bound->rest == bound->full && settings_require(file, section, "released"))
        settings_refuse(file, section, "pressed", "pressed and released must differ; run causeway-calib again");
}

void wiring_take_settings(wiring *self, settings *file)
{
    *self = (wiring){0};
    wiring_reader reader = {.result = self, .file = file};
    for (size_t i = 0; settings_section(file, i) != NULL; i++)
        if (g_str_has_prefix(settings_section(file, i), DEVICE_SECTION))
            take_device(&reader, settings_section(file, i));

    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        const char *section = control_name(control);
        const char *input = settings_text(file, section, "input");
        if (input == NULL)
            continue;
        self->bindings[control] = take_input(&reader, section, input);
        (control == CONTROL_STEERING ? take_steering : take_travel)(file, section, &self->bindings[control]);
    }
    wiring_drop_unused_devices(self);
}

/* A device is labelled for the first thing that it does. */
static const char *label_of(const wiring *self, size_t device)
{
    rig_control first = 0;
    while (first < CONTROL_COUNT - 1 && !(self->bindings[first].is_bound && self->bindings[first].device == device))
        first++;
    if (first == CONTROL_STEERING)
        return "wheel";
    if (first == CONTROL_THROTTLE)
        return "pedals";
    return first == CONTROL_GEAR_1 ? "shifter" : control_name(first);
}

static void write_text(GString *text, const char *key, const char *value)
{
    const char *quote = strpbrk(value, ";#'\u201c") != NULL ? "\"" : "";
    if (value[0] != '\0')
        g_string_append_printf(text, "%s = %s%s%s\n", key, quote, value, quote);
}

/* Without their prefix, the names of all of a wheel's axes fit on a line. */
static void write_axes(GString *text, uint64_t axes)
{
    g_autoptr(GString) names = g_string_new("");
    for (unsigned axis = 0; axis < ABS_CNT; axis++) {
        char name[INPUT_CODE_TEXT_SIZE];
        input_code_name((input_code){true, axis}, name);
        if ((axes >> axis & 1U) != 0)
            g_string_append_printf(names, " %s", g_str_has_prefix(name, "ABS_") ? name + strlen("ABS_") : name);
    }
    if (names->len < DEVICE_TEXT_SIZE)
        write_text(text, "axes", g_strchug(names->str));
}

void wiring_write_devices(const wiring *self, GString *text)
{
    for (size_t i = 0; i < self->device_count; i++) {
        const device_identity *identity = &self->devices[i];
        g_string_append_printf(text, "\n[" DEVICE_SECTION "%s]\n", label_of(self, i));
        write_text(text, "name", identity->name);
        write_text(text, "usb_id", identity->usb_id);
        write_axes(text, identity->axes);
        write_text(text, "serial", identity->serial);
        write_text(text, "socket", identity->socket);
    }
}

void wiring_write_binding(const wiring *self, rig_control control, GString *text)
{
    const binding *bound = &self->bindings[control];
    if (!bound->is_bound)
        return;
    char name[INPUT_CODE_TEXT_SIZE];
    g_string_append_printf(text, "input = %s %s\n", label_of(self, bound->device), input_code_name(bound->code, name));
    if (control == CONTROL_STEERING)
        g_string_append_printf(text, "left = %d\ncentre = %d\nright = %d\nrotation_degrees = %.4g\n", bound->full,
                               bound->rest, bound->right, bound->rotation_deg);
    else if (bound->code.is_axis || bound->rest != 0)
        g_string_append_printf(text, "released = %d\npressed = %d\n", bound->rest, bound->full);
    if (bound->code.is_axis)
        g_string_append_printf(text, "dead_zone_percent = %.3g\n", bound->dead_zone * PERCENT);
    if (bound->code.is_axis && control != CONTROL_STEERING)
        g_string_append_printf(text, "end_zone_percent = %.3g\n", bound->end_zone * PERCENT);
}
