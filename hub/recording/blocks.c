/* Reading a recording's blocks: samples, pages of tracks and the journal. */
#include "recording/cities.h"
#include "recording/journal_reader.h"
#include "recording/reader.h"

#include <zstd.h>

enum {
    MOST_POINTS_IN_PAGE = 1 << 22,
    MOST_JOURNAL_PIECE_BYTES = 64 << 20,
};

static bool decode_samples(recording *self, const recorded_driver *who, sqlite3_stmt *row, sample_block *into)
{
    size_t size;
    const uint8_t *block = row_block(row, &size);
    size_t count = columns_count(&sample_format, block, size);
    ARRAY_RESERVE(into, count);
    into->count = 0;
    if (!columns_decode(self->coder, &sample_format, block, size, into->items) ||
        into->items[0].motion.t != row_real(row, 2) || into->items[count - 1].motion.t != row_real(row, 3))
        return false;

    uint32_t lane_count = self->extras.items[who->stage - self->stages.items].lane_count;
    for (size_t index = 0; index < count; index++) {
        drive_sample *sample = &into->items[index];
        if (index > 0 && sample->motion.t <= sample[-1].motion.t)
            return false;
        if (sample->lane >= lane_count)
            sample->lane = CITY_NONE;
    }
    into->count = count;
    return true;
}

#define SELECT_SAMPLES "SELECT digest, data, first_t, last_t FROM samples WHERE driver = ? AND "

static sample_block *block_of(recording *self, const recorded_driver *who)
{
    return &self->blocks[who - self->drivers.items];
}

/* False when the query finds none. */
static bool read_samples(recording *self, const recorded_driver *who, const char *sql, double t)
{
    bool is_found = false;
    sqlite3_stmt *rows = database_query(&self->file, sql, SQL_VALUES(SQL_WHOLE(who->number), SQL_REAL(t)));
    while (database_next(&self->file, rows))
        is_found = decode_samples(self, who, rows, block_of(self, who)) || database_note_damage(&self->file, "samples");
    return is_found;
}

static bool block_spans(const sample_block *self, double t)
{
    return self->count > 0 && self->items[0].motion.t <= t && t < ARRAY_LAST(self).motion.t;
}

static size_t count_until(const sample_block *self, double t)
{
    return BISECT(i, self->count, self->items[i].motion.t <= t);
}

static bool read_samples_after(recording *self, const recorded_driver *who, double t)
{
    return read_samples(self, who, SELECT_SAMPLES "last_t > ? ORDER BY last_t LIMIT 1", t);
}

bool recording_samples_after(recording *self, const recorded_driver *who, double after_t, sample_run *samples,
                             error *err)
{
    *samples = (sample_run){0};
    const sample_block *block = block_of(self, who);
    if (after_t < who->last_t && (block_spans(block, after_t) || read_samples_after(self, who, after_t))) {
        /* What has been added since the recording was opened is left out, so that the counts in its lists hold. */
        size_t first = count_until(block, after_t);
        *samples = (sample_run){block->items + first, count_until(block, who->last_t) - first};
    }
    return database_is_well(&self->file, err);
}

const drive_sample *recording_sample_at(recording *self, const recorded_driver *who, double t, error *err)
{
    const sample_block *block = block_of(self, who);
    if (!block_spans(block, t) &&
        !read_samples(self, who, SELECT_SAMPLES "first_t <= ? ORDER BY first_t DESC LIMIT 1", t) &&
        !read_samples_after(self, who, -INFINITY))
        database_note_damage(&self->file, "a driver has no samples");
    if (!database_is_well(&self->file, err))
        return NULL;
    return &block->items[MAX(count_until(block, t), 1U) - 1];
}

static bool decode_points(recording *self, sqlite3_stmt *row, track_points *points)
{
    size_t size;
    const uint8_t *block = row_block(row, &size);
    size_t count = columns_count(&track_format, block, size);
    if (points->count + count > MOST_POINTS_IN_PAGE)
        return false;
    ARRAY_RESERVE(points, points->count + count);
    if (!columns_decode(self->coder, &track_format, block, size, points->items + points->count))
        return false;
    points->count += count;
    return true;
}

void recording_read_page(recording *self, const recorded_stage *stage, int64_t page, track_points *points)
{
    points->count = 0;
    sqlite3_stmt *rows =
        database_query(&self->file, "SELECT digest, data FROM tracks WHERE stage = ? AND page = ? ORDER BY rowid",
                       SQL_VALUES(SQL_WHOLE(stage->number), SQL_WHOLE(page)));
    while (database_next(&self->file, rows))
        if (!decode_points(self, rows, points))
            database_note_damage(&self->file, "traffic");

    for (size_t index = 1; index < points->count; index++)
        if (points->items[index].record.id < points->items[index - 1].record.id) {
            track_points_sort(points);
            break;
        }
}

static bool unpack_journal(sqlite3_stmt *row, byte_array *piece)
{
    size_t size;
    const uint8_t *block = row_block(row, &size);
    unsigned long long plain_size = ZSTD_getFrameContentSize(block, size);
    if (plain_size == 0 || plain_size > MOST_JOURNAL_PIECE_BYTES)
        return false;
    ARRAY_RESERVE(piece, plain_size);
    piece->count = plain_size;
    return ZSTD_decompress(piece->items, plain_size, block, size) == plain_size;
}

bool recording_read_journal(recording *self, uint64_t position, byte_array *piece, error *err)
{
    piece->count = 0;
    sqlite3_stmt *rows = database_query(&self->file, "SELECT digest, data FROM journal WHERE position = ?",
                                        SQL_VALUES(SQL_WHOLE(position)));
    while (database_next(&self->file, rows))
        if (!unpack_journal(rows, piece))
            database_note_damage(&self->file, "the journal");
    return database_is_well(&self->file, err);
}

char *recording_journal_build(recording *self)
{
    char *build = NULL;
    sqlite3_stmt *rows = database_query(&self->file, "SELECT build FROM session WHERE has_journal LIMIT 1", NULL);
    while (database_next(&self->file, rows))
        build = row_text(rows, 0);
    return build;
}

static void check_samples(recording *self, const recorded_driver *who)
{
    error kept_by_the_file;
    size_t count = 0;
    sample_run run = {0};
    while (recording_samples_after(self, who, sample_run_last_t(run), &run, &kept_by_the_file) && run.count > 0)
        count += run.count;
    if (count != who->sample_count)
        database_note_damage(&self->file, "samples are missing");
}

static void check_stage(recording *self, size_t index)
{
    const recorded_stage *stage = &self->stages.items[index];
    cities_check(&self->file, self->extras.items[index].city_hash);
    track_points points = {0};
    sqlite3_stmt *rows = database_query(&self->file, "SELECT DISTINCT page FROM tracks WHERE stage = ?",
                                        SQL_VALUES(SQL_WHOLE(stage->number)));
    while (database_next(&self->file, rows))
        recording_read_page(self, stage, sqlite3_column_int64(rows, 0), &points);
    ARRAY_FREE(&points);
}

static void check_journal(recording *self)
{
    error kept_by_the_file;
    byte_array piece = {0};
    uint64_t position = 0;
    while (recording_read_journal(self, position, &piece, &kept_by_the_file) && piece.count > 0)
        position += piece.count;
    if (database_number(&self->file, "SELECT count(*) FROM journal WHERE position > ?",
                        SQL_VALUES(SQL_WHOLE(position))) > 0)
        database_note_damage(&self->file, "the journal has a gap");
    ARRAY_FREE(&piece);
}

bool recording_check(const char *path, error *err)
{
    recording *self = recording_open_still(path, err);
    if (self == NULL)
        return false;
    if (database_number(&self->file, "SELECT count(*) FROM pragma_quick_check WHERE quick_check != 'ok'", NULL) > 0)
        database_note_damage(&self->file, "its pages");
    for (size_t index = 0; index < self->drivers.count; index++)
        check_samples(self, &self->drivers.items[index]);
    for (size_t index = 0; index < self->stages.count; index++)
        check_stage(self, index);
    check_journal(self);
    bool is_sound = database_is_well(&self->file, err);
    recording_close(self);
    return is_sound;
}
