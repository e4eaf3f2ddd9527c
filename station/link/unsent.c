#include "link/unsent.h"

#include "base/log.h"
#include "base/output.h"
#include "base/paths.h"
#include "telemetry/sample_row.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#define FOLDER "unsent"
#define SUFFIX ".csv"
#define MOVING_M_S 0.5

char *unsent_folder(void)
{
    return path_in_data(FOLDER);
}

size_t unsent_count(void)
{
    g_autofree char *folder = unsent_folder();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;)
        count += g_str_has_suffix(name, SUFFIX) != FALSE;
    return count;
}

static void note_movement(void *context, const drive_sample *sample)
{
    if (sample_speed_m_s(sample) > MOVING_M_S)
        *(double *)context = sample->motion.t;
}

typedef struct table {
    FILE *file;
    double until_t;
} table;

static void write_row(void *context, const drive_sample *sample)
{
    const table *self = context;
    if (sample->motion.t > self->until_t)
        return;
    g_autoptr(GString) row = g_string_new(NULL);
    sample_row_append(row, sample);
    fputs(row->str + strlen(","), self->file);
}

void unsent_keep(const sample_outbox *samples)
{
    double moved_t = -INFINITY;
    sample_outbox_each(samples, note_movement, &moved_t);
    if (isinf(moved_t))
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *name = g_strdup_printf(FOLDER "/%s-%d" SUFFIX, date, getpid());
    g_autofree char *path = path_in_data(name);
    output kept;
    error err;
    bool is_kept = output_begin(&kept, path, 0600, &err);
    if (is_kept) {
        fputs(SAMPLE_ROW_HEADER, kept.stream);
        sample_outbox_each(samples, write_row, &(table){kept.stream, moved_t});
        is_kept = output_finish(&kept, &err);
    }
    if (is_kept)
        log_notice("the hub has not recorded the end of this drive, which is kept in %s", path);
    else
        log_notice("the hub has not recorded the end of this drive, which is lost: %s", err.message);
}
