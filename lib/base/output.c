#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

static void release(output *self)
{
    g_free(self->path);
    g_free(self->draft_path);
    *self = (output){0};
}

bool output_cannot_write(const char *path, error *err)
{
    return error_set(err, "%s: cannot be written (%s); choose another place", path, g_strerror(errno));
}

bool output_begin(output *self, const char *path, int mode, error *err)
{
    *self = (output){0};
    /* The rename would put a plain file in the place of a device or a pipe. */
    struct stat present;
    if (stat(path, &present) == 0 && !S_ISREG(present.st_mode))
        return error_set(err, "%s: is a folder or a device; name a file", path);

    *self = (output){.path = g_strdup(path), .draft_path = g_strconcat(path, ".draft-XXXXXX", NULL)};
    int descriptor = g_mkstemp_full(self->draft_path, O_RDWR | O_CLOEXEC, mode);
    if (descriptor < 0) {
        output_cannot_write(path, err);
        release(self);
        return false;
    }
    self->stream = fdopen(descriptor, "w");
    return true;
}

bool output_finish(output *self, error *err)
{
    bool is_whole = fflush(self->stream) == 0 && !ferror(self->stream) && fdatasync(fileno(self->stream)) == 0 &&
                    rename(self->draft_path, self->path) == 0;
    if (!is_whole) {
        output_cannot_write(self->path, err);
        output_abandon(self);
        return false;
    }
    fclose(self->stream);
    release(self);
    return true;
}

void output_abandon(output *self)
{
    if (self->stream == NULL)
        return;
    fclose(self->stream);
    unlink(self->draft_path);
    release(self);
}

bool output_write(const char *path, const void *bytes, size_t size, int mode, error *err)
{
    output file;
    if (!output_begin(&file, path, mode, err))
        return false;
    fwrite(bytes, 1, size, file.stream);
    return output_finish(&file, err);
}

bool output_spares_input(const char *path, const char *input_path, error *err)
{
    struct stat written, read;
    if (input_path != NULL && stat(path, &written) == 0 && stat(input_path, &read) == 0 &&
        written.st_dev == read.st_dev && written.st_ino == read.st_ino)
        return error_set(err, "%s: is also the input; choose another name for the output", path);
    return true;
}
