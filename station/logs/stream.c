#include "logs/stream.h"

#include "base/output.h"

#define FLUSH_PERIOD_S 0.5

bool csv_stream_open(csv_stream *self, const char *path, const char *header, error *err)
{
    *self = (csv_stream){.path = path};
    if (path == NULL)
        return true;
    self->file = fopen(path, "we");
    return (self->file != NULL && fprintf(self->file, "%s\n", header) > 0 && fflush(self->file) == 0) ||
           output_cannot_write(self->path, err);
}

static bool flush(csv_stream *self, error *err)
{
    return (fflush(self->file) == 0 && !ferror(self->file)) || output_cannot_write(self->path, err);
}

bool csv_stream_flush_if_due(csv_stream *self, double now_s, error *err)
{
    if (self->file == NULL || now_s - self->flushed_s < FLUSH_PERIOD_S)
        return true;
    self->flushed_s = now_s;
    return flush(self, err);
}

bool csv_stream_close(csv_stream *self, error *err)
{
    if (self->file == NULL)
        return true;
    bool is_whole = flush(self, err);
    fclose(self->file);
    self->file = NULL;
    return is_whole;
}
