#include "osm/stream.h"

#include "base/stop.h"
#include "base/translate.h"

#include <archive.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum {
    READ_SIZE = 1 << 16
};

static bool refuse_damage(const map_stream *self, error *err)
{
    const char *cause = archive_error_string(self->archive);
    return error_set(err, "%s is cut off or damaged (%s); download or export it again", self->name,
                     cause ? cause : "it cannot be unpacked");
}

static bool check_file(map_stream *self, error *err)
{
    const char *path = self->name;
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return error_set(err, "cannot read the map %s: %s", path, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(err, "%s is not a file; give a .osm or .osm.pbf map", path);
    self->file_size = (double)status.st_size;
    return true;
}

bool map_stream_open(map_stream *self, const osm_input *input, error *err)
{
    *self = (map_stream){
        .archive = archive_read_new(), .name = input->path, .shown = input->shown, .file_size = (double)input->size};
    if (!input->bytes && !check_file(self, err))
        return false;
    archive_read_support_filter_gzip(self->archive);
    archive_read_support_filter_bzip2(self->archive);
    archive_read_support_filter_xz(self->archive);
    archive_read_support_filter_zstd(self->archive);
    archive_read_support_format_zip_streamable(self->archive);
    archive_read_support_format_empty(self->archive);
    archive_read_support_format_raw(self->archive);

    int status = input->bytes ? archive_read_open_memory(self->archive, input->bytes, input->size)
                              : archive_read_open_filename(self->archive, input->path, READ_SIZE);
    struct archive_entry *entry = NULL;
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(self->archive, &entry);
    if (status < ARCHIVE_WARN)
        return refuse_damage(self, err);

    size_t got = 0;
    if (status != ARCHIVE_EOF && !map_stream_read(self, self->head, sizeof self->head, &got, err))
        return false;
    self->head_size = got;
    return got > 0 || error_set(err, "%s is empty; download or export the map again", self->name);
}

void map_stream_close(map_stream *self)
{
    archive_read_free(self->archive);
}

bool map_stream_read(map_stream *self, void *bytes, size_t size, size_t *got, error *err)
{
    if (stop_is_requested())
        return error_set(err, "stopped while reading %s", self->name);
    if (self->shown)
        progress_show(self->shown, TR_LATER("Reading the map"),
                      (double)archive_filter_bytes(self->archive, -1) / self->file_size);
    *got = MIN(size, self->head_size - self->head_taken);
    memmove(bytes, self->head + self->head_taken, *got);
    self->head_taken += *got;
    while (*got < size) {
        la_ssize_t count = archive_read_data(self->archive, (char *)bytes + *got, size - *got);
        if (count < 0)
            return refuse_damage(self, err);
        if (count == 0)
            break;
        *got += (size_t)count;
    }
    return true;
}
