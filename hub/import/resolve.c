#include "import/resolve.h"

#include "base/paths.h"
#include "city/store.h"
#include "generate/town.h"
#include "import/import.h"
#include "osm/tags.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    KEY_DIGITS = 24
};

/* A file that is saved again is another file, even with the same size and date. */
static void add_identity(GChecksum *key, const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    g_checksum_update(key, (const guchar *)facts, sizeof facts);
}

static char *cached_path(const char *name, bool is_bundled)
{
    g_autoptr(GChecksum) key = g_checksum_new(G_CHECKSUM_SHA256);
    add_identity(key, "/proc/self/exe");
    if (is_bundled)
        g_checksum_update(key, (const guchar *)name, -1);
    else
        add_identity(key, name);
    g_autofree char *file = g_strdup_printf("compiled/%.*s.city", KEY_DIGITS, g_checksum_get_string(key));
    return path_in_cache(file);
}

static bool compile(const char *name, bool is_bundled, const char *path, error *err)
{
    import_options options = {.map.path = name, .city_path = path};
    g_autofree char *generated = NULL;
    if (is_bundled) {
        FILE *stream = open_memstream(&generated, &options.map.size);
        generate_town(&(town_options){.is_pad = strcmp(name, "pad") == 0}, stream);
        fclose(stream);
        options.map.bytes = generated;
    }
    import_summary summary;
    bool is_compiled = import_map(&options, &summary, err);
    ARRAY_FREE(&summary.repaired);
    return is_compiled;
}

char *city_resolve(const char *name, error *err)
{
    bool is_bundled = osm_value_in(name, "harbour|pad");
    if (!is_bundled && !g_file_test(name, G_FILE_TEST_EXISTS)) {
        error_set(err, "there is no city or map %s; give a .city, a .osm or a .osm.pbf file, or harbour or pad", name);
        return NULL;
    }
    if (!is_bundled && (path_holds_city(name) || g_str_has_suffix(name, ".city")))
        return g_strdup(name);
    g_autofree char *path = cached_path(name, is_bundled);
    if (path_holds_city(path) && g_utime(path, NULL) == 0)
        return g_steal_pointer(&path);
    /* Each new build and each edit of a map leaves a city behind. */
    forget_unused_beside(path);
    return compile(name, is_bundled, path, err) ? g_steal_pointer(&path) : NULL;
}
