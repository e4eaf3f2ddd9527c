/* The summaries of a folder's recordings, kept on the disk so that each is read again only when its file has changed.
 * The index is only ever a short cut: whatever goes wrong with it, the recordings themselves are read. */
#include "pupils/register.h"

#include "recording/database.h"

#include <glib/gstdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define INDEX_FILE "index.sqlite"

enum {
    SETTLED_S = 2,   /* a file's time is coarse, so a fresh one could change again without showing it */
    CARD_FORMAT = 1, /* raise it when a summary's meaning changes */
};

typedef struct enquiry {
    database file;
    const person *driver;  /* NULL for the entries */
    const char *id, *name; /* that driver's, as a card's text would hold them; else "" */
    json_t *found;
} enquiry;

static void open_index(database *file, const char *folder)
{
    g_autofree char *path = g_build_filename(folder, INDEX_FILE, NULL);
    database_open_cache(file, path);
    database_run(file, "PRAGMA secure_delete = ON", NULL);
    database_run(file, "BEGIN IMMEDIATE", NULL);
    database_run_asset(file, "recording/index.sql");
}

/* One that has failed goes, since it may hold what should have been taken out. False if it cannot. */
static bool close_index(database *file, error *err)
{
    g_autofree char *path = g_strdup(file->path);
    g_autofree char *journal_path = g_strconcat(path, "-journal", NULL);
    bool has_failed = file->has_failed;
    database_close(file);
    if (!has_failed)
        return true;
    g_unlink(journal_path);
    return g_unlink(path) == 0 || access(path, F_OK) != 0 ||
           error_set(err, "%s: may hold names, and cannot be deleted; delete it", path);
}

/* What any change of the file would change. NULL while it may still be changing. */
static char *stamp_of(const char *path, struct stat *status)
{
    g_autofree char *log_path = g_strconcat(path, "-wal", NULL);
    if (stat(path, status) != 0 || time(NULL) - status->st_mtime < SETTLED_S || access(log_path, F_OK) == 0)
        return NULL;
    return g_strdup_printf("%d %ju %jd %jd %jd.%ld", CARD_FORMAT, (uintmax_t)status->st_ino, (intmax_t)status->st_size,
                           (intmax_t)status->st_mtime, (intmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

/* `answer` is a recording's entry, or its drives. */
static void take(enquiry *self, json_t *answer)
{
    if (self->driver == NULL) {
        json_array_insert(self->found, 0, answer);
        return;
    }
    for (size_t index = 0; index < json_array_size(answer); index++) {
        json_t *drive = json_array_get(answer, index);
        recorded_driver driver = {.pupil = pupil_text(drive, "pupil"), .name = pupil_text(drive, "name")};
        if (recorded_driver_is(&driver, *self->driver))
            json_array_append(self->found, drive);
    }
}

static bool take_card(enquiry *self, const char *path, const char *stamp)
{
    sqlite3_stmt *rows = database_query(&self->file,
                                        self->driver == NULL ? "SELECT entry FROM cards WHERE path = ? AND stamp = ?"
                                                             : "SELECT drives FROM cards WHERE path = ? AND stamp = ?",
                                        SQL_VALUES(SQL_TEXT(path), SQL_TEXT(stamp)));
    bool is_taken = false;
    while (database_next(&self->file, rows)) {
        const char *text = (const char *)sqlite3_column_text(rows, 0);
        bool is_needed =
            text == NULL || strstr(text, self->name) != NULL || (*self->id != '\0' && strstr(text, self->id) != NULL);
        json_auto_t *answer = is_needed ? json_loads(text, 0, NULL) : NULL;
        if (answer != NULL)
            take(self, answer);
        is_taken = answer != NULL || !is_needed;
    }
    return is_taken;
}

/* A problem may pass, so that is not kept. */
static void read_afresh(enquiry *self, const char *path, const char *stamp, off_t bytes)
{
    recording_summary fresh = summary_of_recording(path, bytes);
    take(self, self->driver == NULL ? fresh.entry : fresh.drives);
    database_run(&self->file, "DELETE FROM cards WHERE path = ?", SQL_VALUES(SQL_TEXT(path)));
    if (stamp != NULL && json_object_get(fresh.entry, "problem") == NULL) {
        g_autofree char *entry = json_dumps(fresh.entry, JSON_COMPACT);
        g_autofree char *drives = json_dumps(fresh.drives, JSON_COMPACT);
        database_run(&self->file, "INSERT INTO cards VALUES (?, ?, ?, ?)",
                     SQL_VALUES(SQL_TEXT(path), SQL_TEXT(stamp), SQL_TEXT(entry), SQL_TEXT(drives)));
    }
    json_decref(fresh.entry);
    json_decref(fresh.drives);
}

static void drop_all_but(database *file, char **paths)
{
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **path = paths; *path != NULL; path++)
        g_hash_table_add(present, *path);
    sqlite3_stmt *rows = database_query(file, "SELECT path, rowid FROM cards", NULL);
    while (database_next(file, rows)) {
        const char *path = (const char *)sqlite3_column_text(rows, 0);
        if (path == NULL || !g_hash_table_contains(present, path))
            database_run(file, "DELETE FROM cards WHERE rowid = ?",
                         SQL_VALUES(SQL_WHOLE(sqlite3_column_int64(rows, 1))));
    }
}

static json_t *enquire(const char *folder, const person *driver)
{
    g_autofree char *id = word_as_json(driver != NULL ? driver->pupil : "");
    g_autofree char *name = word_as_json(driver != NULL ? driver->name : "");
    enquiry self = {.driver = driver, .id = id, .name = name, .found = json_array()};
    open_index(&self.file, folder);
    g_auto(GStrv) paths = recording_paths(folder);
    for (char **path = paths; *path != NULL; path++) {
        struct stat status = {0};
        g_autofree char *stamp = stamp_of(*path, &status);
        if (stamp == NULL || !take_card(&self, *path, stamp))
            read_afresh(&self, *path, stamp, status.st_size);
    }
    drop_all_but(&self.file, paths);
    database_run(&self.file, "COMMIT", NULL);
    close_index(&self.file, &(error){0});
    return self.found;
}

json_t *recordings_list(const char *folder)
{
    return enquire(folder, NULL);
}

json_t *drives_of(const char *folder, person who)
{
    return enquire(folder, &who);
}

json_t *pupils_progress(const char *folder, const char *who, error *err)
{
    json_auto_t *pupil = pupils_find_or_guest(folder, who, err);
    json_t *drives = pupil != NULL ? drives_of(folder, person_of(pupil)) : NULL;
    for (size_t index = json_array_size(drives); index-- > 0;)
        if (!has_moved(json_number_value(json_object_get(json_array_get(drives, index), "distance_m"))))
            json_array_remove(drives, index);
    return drives;
}

static bool scrub_and_close(database *file, error *err)
{
    database_run(file, "COMMIT", NULL);
    /* Splitting a page may have left a copy of a card in its spare room. */
    database_run(file, "VACUUM", NULL);
    return close_index(file, err);
}

bool index_forget_deleted(const char *folder, error *err)
{
    database file;
    open_index(&file, folder);
    g_auto(GStrv) paths = recording_paths(folder);
    drop_all_but(&file, paths);
    return scrub_and_close(&file, err);
}

bool index_forget_person(const char *folder, person who, error *err)
{
    database file;
    open_index(&file, folder);
    for (const char *const *word = (const char *const[]){who.pupil, who.name, NULL}; *word != NULL; word++) {
        g_autofree char *mention = word_as_json(*word);
        database_run(&file, "DELETE FROM cards WHERE ?1 != '' AND (instr(entry, ?1) OR instr(drives, ?1))",
                     SQL_VALUES(SQL_TEXT(mention)));
    }
    return scrub_and_close(&file, err);
}
