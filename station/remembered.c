#include "station/remembered.h"

#include "base/output.h"
#include "base/paths.h"

#include <glib.h>

#define FILE_NAME "last-hub.ini"
#define SECTION "hub"

static void read_key(GKeyFile *file, const char *key, char *text, size_t capacity)
{
    g_autofree char *value = g_key_file_get_string(file, SECTION, key, NULL);
    g_strlcpy(text, value != NULL ? value : "", capacity);
}

remembered remembered_read(void)
{
    remembered self = {0};
    g_autofree char *path = path_in_config(FILE_NAME);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL)) {
        read_key(file, "address", self.hub, sizeof self.hub);
        read_key(file, "code", self.code, sizeof self.code);
        read_key(file, "name", self.name, sizeof self.name);
    }
    return self;
}

bool remembered_write(const char *hub, const char *code, const char *name, error *err)
{
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_set_string(file, SECTION, "address", hub);
    g_key_file_set_string(file, SECTION, "code", code);
    if (name != NULL)
        g_key_file_set_string(file, SECTION, "name", name);
    gsize size = 0;
    g_autofree char *text = g_key_file_to_data(file, &size, NULL);
    g_autofree char *path = path_in_config(FILE_NAME);
    return output_write(path, text, size, 0600, err);
}
