#include "support/places.h"

#include "support/testing.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define SCRATCH_VARIABLE "CAUSEWAY_SCRATCH"
#define OWNER_VARIABLE "CAUSEWAY_SCRATCH_OWNER"

enum {
    OPEN_FOLDERS = 16
};

const char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* Not g_intern_string, which abandons a table each time that it grows, to the leak checker's alarm. */
    static GMutex lock;
    static GStringChunk *kept;
    g_mutex_lock(&lock);
    if (kept == NULL)
        kept = g_string_chunk_new(BUFSIZ);
    const char *lasting = g_string_chunk_insert_const(kept, text);
    g_mutex_unlock(&lock);
    return lasting;
}

__attribute__((constructor)) static void make_scratch(void)
{
    g_autofree char *folder = g_dir_make_tmp("causeway-test-XXXXXX", NULL);
    g_setenv(SCRATCH_VARIABLE, folder, TRUE);
    g_setenv(OWNER_VARIABLE, text_of("%d", getpid()), TRUE);
    /* Compiled shaders are worth keeping from test to test. */
    g_setenv("MESA_SHADER_CACHE_DIR", BUILD_DIR "/shader-cache", FALSE);
    g_setenv("XDG_CONFIG_HOME", scratch_path("config"), TRUE);
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    g_setenv("XDG_DATA_HOME", scratch_path("data"), TRUE);
    g_setenv("XDG_STATE_HOME", scratch_path("state"), TRUE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* A forked child ends here too, and must leave its parent's folder alone. */
__attribute__((destructor)) static void remove_scratch(void)
{
    if (g_strcmp0(g_getenv(OWNER_VARIABLE), text_of("%d", getpid())) == 0 && g_getenv("CAUSEWAY_KEEP_SCRATCH") == NULL)
        nftw(g_getenv(SCRATCH_VARIABLE), remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *source_path(const char *name)
{
    return text_of("%s/%s", SOURCE_DIR, name);
}

const char *program_path(const char *name)
{
    return text_of("%s/bin/%s", BUILD_DIR, name);
}

const char *scratch_path(const char *name)
{
    return text_of("%s/%s", g_getenv(SCRATCH_VARIABLE), name);
}

const char *reference_path(const char *name)
{
    const char *path = text_of("%s/../shared/%s", SOURCE_DIR, name);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL;
}

const char *reference_path_or_skip(const char *name)
{
    const char *path = reference_path(name);
    if (path == NULL) {
        skip();
        abort();
    }
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    assert_that(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, NULL), "cannot write %s",
                path);
    return path;
}
