#include "link/leftovers.h"

#include "base/log.h"
#include "base/output.h"
#include "base/paths.h"
#include "logs/rows.h"

#include <glib.h>
#include <unistd.h>

#define MOVING_M_S 0.5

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
    if (sample->motion.t <= self->until_t)
        telemetry_write_row(self->file, sample);
}

void leftovers_keep(const sample_outbox *samples)
{
    double moved_t = -INFINITY;
    sample_outbox_each(samples, note_movement, &moved_t);
    if (isinf(moved_t))
        return;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y-%m-%d-%H%M%S");
    g_autofree char *name = g_strdup_printf("unsent/%s-%d.csv", date, getpid());
    g_autofree char *path = path_in_data(name);
    output kept;
    error err;
    bool is_kept = output_begin(&kept, path, 0600, &err);
    if (is_kept) {
        fputs(TELEMETRY_HEADER "\n", kept.stream);
        sample_outbox_each(samples, write_row, &(table){kept.stream, moved_t});
        is_kept = output_finish(&kept, &err);
    }
    if (is_kept)
        log_notice("the hub has not recorded the end of this drive, which is kept in %s", path);
    else
        log_notice("the hub has not recorded the end of this drive, which is lost: %s", err.message);
}
