#include "recording/shelves.h"

#include <zstd.h>

enum {
    JOURNAL_BLOCK_BYTES = 128 * 1024,
    JOURNAL_DRAFT_LEVEL = 1,
    JOURNAL_SEAL_LEVEL = 5,
};

/* Nothing more is stored for a driver who was erased while the hub was running. */
static void put_samples(const sample_shelf *self, shelving *to, size_t first)
{
    const drive_sample *samples = self->samples.items;
    to->block.count = 0;
    columns_encode(to->coder, &sample_format, samples + first, self->samples.count - first, &to->block);
    database_run(to->file, "INSERT INTO samples SELECT number, ?, ?, ?, ? FROM drivers WHERE number = ?",
                 SQL_VALUES(SQL_REAL(time_as_kept(samples[first].motion.t)),
                            SQL_REAL(time_as_kept(ARRAY_LAST(&self->samples).motion.t)), SQL_BLOCK(to->block),
                            SQL_WHOLE(self->driver)));
}

void sample_shelf_add(sample_shelf *self, shelving *to, sample_run samples)
{
    for (size_t index = 0; index < samples.count; index++) {
        ARRAY_PUSH(&self->samples, samples.items[index]);
        if (self->samples.count == MOST_SAMPLES_IN_BLOCK)
            sample_shelf_seal(self, to);
    }
}

void sample_shelf_draft(sample_shelf *self, shelving *to)
{
    if (self->drafted < self->samples.count)
        put_samples(self, to, self->drafted);
    self->drafted = self->samples.count;
}

void sample_shelf_seal(sample_shelf *self, shelving *to)
{
    if (self->samples.count == 0)
        return;
    database_run(to->file, "DELETE FROM samples WHERE driver = ? AND first_t >= ?",
                 SQL_VALUES(SQL_WHOLE(self->driver), SQL_REAL(time_as_kept(self->samples.items[0].motion.t))));
    put_samples(self, to, 0);
    self->samples.count = self->drafted = 0;
}

static gint compare_ids(gconstpointer one, gconstpointer other, G_GNUC_UNUSED gpointer unused)
{
    uint32_t one_id = ((const track_point *)one)->record.id;
    uint32_t other_id = ((const track_point *)other)->record.id;
    return (one_id > other_id) - (one_id < other_id);
}

void track_points_sort(track_points *self)
{
    if (self->count > 1)
        g_qsort_with_data(self->items, (gint)self->count, sizeof(track_point), compare_ids, NULL);
}

static void put_points(const track_shelf *self, shelving *to, size_t first)
{
    for (; first < self->points.count; first += MOST_POINTS_IN_BLOCK) {
        to->block.count = 0;
        columns_encode(to->coder, &track_format, self->points.items + first,
                       MIN(self->points.count - first, (size_t)MOST_POINTS_IN_BLOCK), &to->block);
        database_run(to->file, "INSERT INTO tracks VALUES (?, ?, ?, ?)",
                     SQL_VALUES(SQL_WHOLE(self->stage), SQL_WHOLE(self->page), SQL_BLOCK(to->block)));
    }
}

void track_shelf_draft(track_shelf *self, shelving *to)
{
    put_points(self, to, self->drafted);
    self->drafted = self->points.count;
}

void track_shelf_seal(track_shelf *self, shelving *to)
{
    track_points_sort(&self->points);
    database_run(to->file, "DELETE FROM tracks WHERE stage = ? AND page = ?",
                 SQL_VALUES(SQL_WHOLE(self->stage), SQL_WHOLE(self->page)));
    put_points(self, to, 0);
}

void track_shelf_turn_to(track_shelf *self, shelving *to, double t)
{
    if (track_page_of(t) <= self->page)
        return;
    track_shelf_seal(self, to);
    track_point *points = self->points.items;
    size_t kept = 0;
    for (size_t index = 0; index < self->points.count; index++) {
        bool is_newest = index + 1 == self->points.count || points[index + 1].record.id != points[index].record.id;
        if (is_newest && !points[index].is_gone)
            points[kept++] = points[index];
    }
    self->points.count = kept;
    self->drafted = 0;
    self->page = track_page_of(t);
}

static void put_journal(const journal_shelf *self, shelving *to, size_t first, int level)
{
    size_t size = self->bytes.count - first;
    if (size == 0)
        return;
    ARRAY_RESERVE(&to->block, ZSTD_compressBound(size));
    to->block.count = ZSTD_compress(to->block.items, to->block.capacity, self->bytes.items + first, size, level);
    database_run(to->file, "INSERT INTO journal SELECT ?, ?, ? FROM session WHERE has_journal",
                 SQL_VALUES(SQL_WHOLE(self->position + first), SQL_BLOCK(to->block)));
}

void journal_shelf_draft(journal_shelf *self, shelving *to)
{
    if (self->bytes.count >= JOURNAL_BLOCK_BYTES)
        journal_shelf_seal(self, to);
    put_journal(self, to, self->drafted, JOURNAL_DRAFT_LEVEL);
    self->drafted = self->bytes.count;
}

void journal_shelf_seal(journal_shelf *self, shelving *to)
{
    database_run(to->file, "DELETE FROM journal WHERE position >= ?", SQL_VALUES(SQL_WHOLE(self->position)));
    put_journal(self, to, 0, JOURNAL_SEAL_LEVEL);
    self->position += self->bytes.count;
    self->bytes.count = self->drafted = 0;
}
