#include "recording/erasure.h"

#include "base/output.h"
#include "recording/database.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

#define ERASED "(erased)"

/* "Jo" is no mention in "Join", but a script that sets no spaces between words has no such test. */
#define LETTER "[\\p{Latin}\\p{Greek}\\p{Cyrillic}\\d]"

#define IS_PERSON "iif(pupil != '', pupil = ?1, name = ?2)"

typedef struct rewritten_event {
    int64_t number;
    char *details;
} rewritten_event;

typedef ARRAY(rewritten_event) rewritten_events;

/* These hold the program's own words, which a name could equal by chance. */
static bool is_keyword(const json_t *object, const char *key)
{
    bool is_title_of_fault = strcmp(key, "title") == 0 && json_object_get(object, "fault") != NULL;
    return json_is_string(json_object_get(object, key)) &&
           (is_title_of_fault ||
            g_strv_contains((const char *const[]){"do", "fault", "severity", "hazard", "side", "by", NULL}, key));
}

static bool blank_mentions(json_t *value, const GRegex *mention)
{
    if (json_is_string(value) && g_regex_match(mention, json_string_value(value), 0, NULL)) {
        g_autofree char *text = g_regex_replace_literal(mention, json_string_value(value), -1, 0, ERASED, 0, NULL);
        return json_string_set(value, text) == 0;
    }
    bool has_changed = false;
    for (size_t index = 0; index < json_array_size(value); index++)
        has_changed |= blank_mentions(json_array_get(value, index), mention);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        has_changed |= !is_keyword(value, key) && blank_mentions(member, mention);
    return has_changed;
}

char *word_as_json(const char *word)
{
    json_auto_t *text = json_string(word);
    g_autofree char *quoted = json_dumps(text, JSON_ENCODE_ANY);
    return quoted != NULL ? g_strndup(quoted + 1, strlen(quoted) - 2) : g_strdup(word);
}

static GRegex *mention_of(const char *word)
{
    g_autofree char *escaped = g_regex_escape_string(word, -1);
    g_autofree char *pattern = g_strconcat("(?<!" LETTER ")", escaped, "(?!" LETTER ")", NULL);
    return g_regex_new(pattern, 0, 0, NULL);
}

/* Returns how many events had one. Only JSON that holds the word, or that escapes something, can mention it. */
static size_t remove_mentions(database *file, const char *word)
{
    if (*word == '\0' || !g_utf8_validate(word, -1, NULL))
        return 0;
    g_autoptr(GRegex) mention = NULL;
    rewritten_events changes = {0};
    const sql_value *sought = SQL_VALUES(SQL_TEXT(word));
    sqlite3_stmt *rows = database_query(
        file, "SELECT number, details FROM events WHERE instr(details, ?) OR instr(details, '\\')", sought);
    while (database_next(file, rows)) {
        if (mention == NULL)
            mention = mention_of(word);
        g_autofree char *text = row_text(rows, 1);
        json_t *details = json_loads(text, 0, NULL);
        if (mention != NULL && blank_mentions(details, mention))
            ARRAY_PUSH(&changes, (rewritten_event){sqlite3_column_int64(rows, 0), json_dumps(details, JSON_COMPACT)});
        json_decref(details);
    }
    size_t count = changes.count;
    for (size_t index = 0; index < count; index++) {
        database_run(file, "UPDATE events SET details = ? WHERE number = ?",
                     SQL_VALUES(SQL_TEXT(changes.items[index].details), SQL_WHOLE(changes.items[index].number)));
        free(changes.items[index].details);
    }
    ARRAY_FREE(&changes);
    return count;
}

/* The names and ids of the drivers who are to go. */
static GPtrArray *words_for(database *file, person who, bool is_person)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    if (is_person) {
        g_ptr_array_add(words, g_strdup(who.name));
        g_ptr_array_add(words, g_strdup(who.pupil));
    }
    sqlite3_stmt *rows = database_query(file, "SELECT DISTINCT name, pupil FROM drivers WHERE " IS_PERSON " = ?3",
                                        SQL_VALUES(SQL_TEXT(who.pupil), SQL_TEXT(who.name), SQL_WHOLE(is_person)));
    while (database_next(file, rows)) {
        g_ptr_array_add(words, row_text(rows, 0));
        g_ptr_array_add(words, row_text(rows, 1));
    }
    return words;
}

/* Returns whether anything was there. */
static bool remove_drivers(database *file, person who, bool is_person)
{
    g_autoptr(GPtrArray) words = words_for(file, who, is_person);
    database_run(file, "DELETE FROM drivers WHERE " IS_PERSON " = ?3",
                 SQL_VALUES(SQL_TEXT(who.pupil), SQL_TEXT(who.name), SQL_WHOLE(is_person)));
    size_t found = (size_t)sqlite3_changes(file->connection);
    for (guint index = 0; index < words->len; index++) {
        const char *word = words->pdata[index];
        if (!is_person && strcmp(word, who.name) == 0)
            continue;
        found += remove_mentions(file, word);
        database_run(file, "UPDATE drivers SET station = '" ERASED "' WHERE station = ? AND station != name",
                     SQL_VALUES(SQL_TEXT(word)));
        found += (size_t)sqlite3_changes(file->connection);
    }
    return found > 0;
}

static bool erase(const char *path, person who, bool is_person, error *err)
{
    database file;
    bool is_erased = database_open(&file, path, DATABASE_CHANGE, err);
    if (is_erased) {
        database_run(&file, "PRAGMA secure_delete = ON", NULL);
        database_run(&file, "BEGIN IMMEDIATE", NULL);
        if (remove_drivers(&file, who, is_person) || !is_person) {
            database_run_asset(&file, "recording/erase.sql");
            database_run(&file, "COMMIT", NULL);
            /* Free pages may hold drafts from before, and the log holds older forms of pages. */
            database_run(&file, "VACUUM", NULL);
            database_run(&file, "PRAGMA wal_checkpoint(TRUNCATE)", NULL);
        }
        is_erased = database_is_well(&file, err);
    }
    database_close(&file);
    return is_erased;
}

bool recording_erase(const char *path, person who, error *err)
{
    return erase(path, who, true, err);
}

bool recording_erase_all_but(const char *path, person who, error *err)
{
    return erase(path, who, false, err);
}

/* SQLite does away with the log, and refuses to while anybody else has the file open. A reader soon lets go. */
static bool is_in_use(const char *path)
{
    const int reader_patience_ms = 1000;
    database file;
    error damage;
    bool is_busy = database_open(&file, path, DATABASE_CHANGE, &damage) &&
                   sqlite3_busy_timeout(file.connection, reader_patience_ms) == SQLITE_OK &&
                   sqlite3_exec(file.connection, "PRAGMA journal_mode = DELETE", NULL, NULL, NULL) == SQLITE_BUSY;
    database_close(&file);
    return is_busy;
}

bool recording_delete(const char *path, error *err)
{
    if (is_in_use(path))
        return error_set(err, "%s is in use; close the hub that is recording it", path);
    if (unlink(path) != 0)
        return error_set(err, "%s: cannot be deleted (%s)", path, g_strerror(errno));
    for (const char *const *suffix = (const char *const[]){"-wal", "-shm", NULL}; *suffix != NULL; suffix++) {
        g_autofree char *log_path = g_strconcat(path, *suffix, NULL);
        unlink(log_path);
    }
    return true;
}

bool recording_copy(const char *path, const char *copy_path, error *err)
{
    database file;
    output copy;
    bool is_copied = database_open(&file, path, DATABASE_READ, err) && output_begin(&copy, copy_path, 0600, err);
    if (is_copied) {
        g_autofree char *draft_path = g_canonicalize_filename(copy.draft_path, NULL);
        database_run(&file, "VACUUM INTO ?", SQL_VALUES(SQL_TEXT(draft_path)));
        is_copied = database_is_well(&file, err) && output_finish(&copy, err);
        output_abandon(&copy);
    }
    database_close(&file);
    return is_copied;
}
