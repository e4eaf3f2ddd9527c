#include "base/paths.h"

#include <glib/gstdio.h>

enum {
    UNUSED_DAYS = 30
};

static char *beside_program(const char *folder, const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *relative = g_build_filename(folder, name, NULL);
    return g_canonicalize_filename(relative, bin);
}

char *path_of_asset(const char *name)
{
    return beside_program("../share/causeway", name);
}

char *path_of_program(const char *name)
{
    return beside_program(".", name);
}

/* A folder that cannot be made is reported by whoever then fails to write in it. */
static char *in_user_folder(const char *folder, const char *name)
{
    char *path = g_build_filename(folder, "causeway", name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    g_mkdir_with_parents(parent, 0700);
    return path;
}

char *path_in_config(const char *name)
{
    return in_user_folder(g_get_user_config_dir(), name);
}

char *path_in_cache(const char *name)
{
    return in_user_folder(g_get_user_cache_dir(), name);
}

char *path_in_data(const char *name)
{
    return in_user_folder(g_get_user_data_dir(), name);
}

void forget_unused_beside(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    gint64 oldest_s = (g_get_real_time() - UNUSED_DAYS * G_TIME_SPAN_DAY) / G_TIME_SPAN_SECOND;
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_autofree char *other = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(other, &status) == 0 && status.st_mtime < oldest_s)
            g_unlink(other);
    }
}
