#include "devices/survey.h"

#include <dirent.h>
#include <glib.h>
#include <glob.h>
#include <linux/input.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define INPUT_CLASS "/sys/class/input"

enum {
    HEXADECIMAL = 16,
    WORD_BITS = sizeof(unsigned long) * 8
};

typedef struct capabilities {
    unsigned long words[KEY_CNT / WORD_BITS];
} capabilities;

/* Empty when there is no such file. */
static char *read_attribute(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? g_strstrip(text) : g_strdup("");
}

static void read_text(const char *folder, const char *name, char field[DEVICE_TEXT_SIZE])
{
    g_autofree char *text = read_attribute(folder, name);
    identity_copy_text(field, text);
}

static void read_usb_id(const char *folder, const char *vendor_name, const char *product_name,
                        char usb_id[USB_ID_TEXT_SIZE])
{
    g_autofree char *vendor = read_attribute(folder, vendor_name);
    g_autofree char *product = read_attribute(folder, product_name);
    snprintf(usb_id, USB_ID_TEXT_SIZE, "%.4s:%.4s", vendor, product);
}

/* The kernel prints the highest word first, and leaves out leading zero words. */
static capabilities read_capabilities(const char *folder, const char *name)
{
    g_autofree char *text = read_attribute(folder, name);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t count = g_strv_length(words);
    capabilities found = {0};
    for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(found.words)); i++)
        found.words[i] = strtoul(words[count - 1 - i], NULL, HEXADECIMAL);
    return found;
}

static bool has(const capabilities *self, unsigned code)
{
    return (self->words[code / WORD_BITS] >> code % WORD_BITS & 1U) != 0;
}

static int count_between(const capabilities *self, unsigned first, unsigned last)
{
    int count = 0;
    for (unsigned code = first; code <= last; code++)
        count += has(self, code);
    return count;
}

/* A laptop's own accelerometer has the axes of a set of pedals. */
static bool is_built_in(const char *folder)
{
    g_autofree char *text = read_attribute(folder, "id/bustype");
    unsigned long bus = strtoul(text, NULL, HEXADECIMAL);
    return bus == BUS_HOST || bus == BUS_I2C || bus == BUS_ISA || bus == BUS_I8042;
}

static bool can_drive(const char *folder, const capabilities *axes, const capabilities *keys)
{
    capabilities properties = read_capabilities(folder, "properties");
    bool is_pointer = has(keys, BTN_TOUCH) || has(keys, BTN_TOOL_PEN) || has(keys, BTN_LEFT);
    bool has_joystick_buttons =
        count_between(keys, BTN_JOYSTICK, BTN_THUMBR) + count_between(keys, BTN_GEAR_DOWN, BTN_GEAR_UP) +
            count_between(keys, BTN_0, BTN_9) + count_between(keys, BTN_TRIGGER_HAPPY1, BTN_TRIGGER_HAPPY40) >
        0;
    return !is_pointer && !has(&properties, INPUT_PROP_ACCELEROMETER) && !is_built_in(folder) &&
           (has_joystick_buttons || count_between(axes, ABS_X, ABS_HAT3Y) > 0);
}

static bool describe(const char *node, device_facts *facts)
{
    g_autofree char *folder = g_build_filename(INPUT_CLASS, node, "device", NULL);
    capabilities axes = read_capabilities(folder, "capabilities/abs");
    capabilities keys = read_capabilities(folder, "capabilities/key");
    if (!can_drive(folder, &axes, &keys))
        return false;

    capabilities forces = read_capabilities(folder, "capabilities/ff");
    *facts = (device_facts){.button_count = count_between(&keys, 0, KEY_MAX), .has_force = has(&forces, FF_CONSTANT)};
    facts->is_game_pad = has(&keys, BTN_GAMEPAD) && !has(&keys, BTN_JOYSTICK) && !facts->has_force;
    snprintf(facts->path, sizeof facts->path, "/dev/input/%.16s", node);
    facts->is_permitted = eaccess(facts->path, R_OK | W_OK) == 0;

    for (unsigned code = 0; code < ABS_CNT; code++)
        facts->identity.axes |= (uint64_t)has(&axes, code) << code;
    read_text(folder, "name", facts->identity.name);
    read_text(folder, "uniq", facts->identity.serial);
    read_text(folder, "phys", facts->identity.socket);
    read_usb_id(folder, "id/vendor", "id/product", facts->identity.usb_id);
    return true;
}

static int is_event_node(const struct dirent *entry)
{
    return g_str_has_prefix(entry->d_name, "event");
}

static void list_usb_ids(survey *self)
{
    glob_t folders = {0};
    glob("/sys/bus/usb/devices/*-*", 0, NULL, &folders);
    self->usb_id_count = 0;
    for (size_t i = 0; i < folders.gl_pathc && self->usb_id_count < SURVEY_MOST_USB_IDS; i++)
        if (strchr(folders.gl_pathv[i], ':') == NULL) /* the others are interfaces */
            read_usb_id(folders.gl_pathv[i], "idVendor", "idProduct", self->usb_ids[self->usb_id_count++]);
    globfree(&folders);
}

void survey_take(survey *self)
{
    list_usb_ids(self);
    self->count = 0;
    struct dirent **entries = NULL;
    int count = scandir(INPUT_CLASS, &entries, is_event_node, versionsort);
    for (int i = 0; i < count; i++) {
        if (self->count < SURVEY_MOST_DEVICES && describe(entries[i]->d_name, &self->devices[self->count]))
            self->count++;
        free(entries[i]);
    }
    free(entries);
}

static bool is_on_usb(const survey *self, const char *usb_id)
{
    for (size_t i = 0; i < self->usb_id_count; i++)
        if (strcmp(self->usb_ids[i], usb_id) == 0)
            return true;
    return false;
}

void survey_add_mute(survey *self, const char *usb_id, const char *name)
{
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->devices[i].identity.usb_id, usb_id) == 0)
            return;
    if (self->count == SURVEY_MOST_DEVICES || !is_on_usb(self, usb_id))
        return;
    device_facts *facts = &self->devices[self->count++];
    *facts = (device_facts){0};
    g_strlcpy(facts->identity.usb_id, usb_id, USB_ID_TEXT_SIZE);
    identity_copy_text(facts->identity.name, name);
}

static char *driver_folder(const char *path)
{
    g_autofree char *node = g_path_get_basename(path);
    return g_build_filename(INPUT_CLASS, node, "device/device", NULL);
}

int device_setting(const char *path, const char *name, int otherwise)
{
    g_autofree char *folder = driver_folder(path);
    g_autofree char *text = read_attribute(folder, name);
    guint64 value;
    return g_ascii_string_to_unsigned(text, 10, 0, INT_MAX, &value, NULL) ? (int)value : otherwise;
}

bool device_change_setting(const char *path, const char *name, int value)
{
    g_autofree char *folder = driver_folder(path);
    g_autofree char *file = g_build_filename(folder, name, NULL);
    FILE *stream = fopen(file, "r+e");
    if (stream == NULL)
        return false;
    fprintf(stream, "%d\n", value);
    return fclose(stream) == 0;
}
