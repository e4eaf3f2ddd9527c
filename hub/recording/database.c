#include "recording/database.h"

#include "base/geometry.h"
#include "base/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <unistd.h>
#include <zlib.h>

#define LARGEST_REAL 1e12

enum {
    PATIENCE_MS = 30000, /* for another writer, such as an erasure */
    MOST_CELL_BYTES = 64 << 20,
};

static void note_failure(database *self)
{
    if (self->has_failed)
        return;
    const char *cause = sqlite3_errmsg(self->connection);
    switch (sqlite3_errcode(self->connection)) {
    case SQLITE_FULL:
        error_set(&self->failure, "%s: the disk is full; make room, or choose another folder with --data", self->path);
        break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_BUSY: {
        int system_cause = sqlite3_system_errno(self->connection);
        error_set(&self->failure, "%s: cannot be used (%s); check the disk and the file's permissions", self->path,
                  system_cause != 0 ? g_strerror(system_cause) : cause);
        break;
    }
    case SQLITE_NOTADB:
        error_set(&self->failure, "%s is not a recording", self->path);
        break;
    default:
        database_note_damage(self, cause);
    }
    self->has_failed = true;
}

bool database_note_damage(database *self, const char *what)
{
    if (!self->has_failed)
        error_set(&self->failure, "the recording %s is damaged (%s); move it away, then restore a backup", self->path,
                  what);
    self->has_failed = true;
    return false;
}

bool database_is_well(const database *self, error *err)
{
    if (self->has_failed)
        *err = self->failure;
    return !self->has_failed;
}

/* The file may come from anyone, so its schema may not run anything. */
static void connect(database *self, int flags)
{
    g_autofree char *absolute = g_canonicalize_filename(self->path, NULL);
    if (sqlite3_open_v2(absolute, &self->connection, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        note_failure(self);
        return;
    }
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(self->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_limit(self->connection, SQLITE_LIMIT_LENGTH, MOST_CELL_BYTES);
    sqlite3_busy_timeout(self->connection, PATIENCE_MS);
}

/* It never opens one that exists, which would drop this process's locks on it. */
static bool make_private_file(const char *path)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return descriptor >= 0 && close(descriptor) == 0;
}

static bool create(database *self, error *err)
{
    if (!make_private_file(self->path))
        return error_set(err, "%s: cannot be made (%s); choose another folder with --data", self->path,
                         g_strerror(errno));
    connect(self, SQLITE_OPEN_READWRITE);
    g_autofree char *mark = g_strdup_printf("PRAGMA application_id = %d", RECORDING_APPLICATION_ID);
    g_autofree char *version = g_strdup_printf("PRAGMA user_version = %d", RECORDING_FORMAT_VERSION);
    database_run(self, "PRAGMA synchronous = NORMAL", NULL);
    database_run(self, "BEGIN", NULL);
    database_run(self, mark, NULL);
    database_run(self, version, NULL);
    database_run_asset(self, "recording/schema.sql");
    database_run(self, "COMMIT", NULL);
    return database_is_well(self, err);
}

static void finalise(void *statement)
{
    sqlite3_finalize(statement);
}

static database unconnected(const char *path)
{
    return (database){.path = g_strdup(path),
                      .prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalise)};
}

void database_open_cache(database *self, const char *path)
{
    *self = unconnected(path);
    make_private_file(path);
    connect(self, SQLITE_OPEN_READWRITE);
}

bool database_open(database *self, const char *path, database_access access, error *err)
{
    *self = unconnected(path);
    if (access == DATABASE_CREATE)
        return create(self, err);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return error_set(err, "%s: there is no such recording; causeway-hub recordings lists them", path);

    connect(self, access == DATABASE_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    int64_t mark = database_number(self, "PRAGMA application_id", NULL);
    int64_t version = database_number(self, "PRAGMA user_version", NULL);
    if (!database_is_well(self, err))
        return false;
    if (mark != RECORDING_APPLICATION_ID)
        return error_set(err, "%s is not a recording", path);
    if (version > RECORDING_FORMAT_VERSION)
        return error_set(err, "%s was made by a newer Causeway (format %d; this one reads up to %d); update Causeway",
                         path, (int)version, RECORDING_FORMAT_VERSION);
    return true;
}

void database_close(database *self)
{
    g_clear_pointer(&self->prepared, g_hash_table_unref);
    sqlite3_close(self->connection);
    g_free(self->path);
    self->connection = NULL;
    self->path = NULL;
}

static int bind(sqlite3_stmt *statement, int index, const sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->whole);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, index, value->bytes, value->size, SQLITE_STATIC);
    }
}

sqlite3_stmt *database_query(database *self, const char *sql, const sql_value *values)
{
    if (self->has_failed)
        return NULL;
    sqlite3_stmt *statement = g_hash_table_lookup(self->prepared, sql);
    int status = SQLITE_OK;
    if (statement == NULL && (status = sqlite3_prepare_v2(self->connection, sql, -1, &statement, NULL)) == SQLITE_OK)
        g_hash_table_insert(self->prepared, g_strdup(sql), statement);
    for (int index = 0; status == SQLITE_OK && values != NULL && values[index].type != 0; index++)
        status = bind(statement, index + 1, &values[index]);
    if (status != SQLITE_OK)
        note_failure(self);
    return statement;
}

bool database_next(database *self, sqlite3_stmt *rows)
{
    int status = self->has_failed ? SQLITE_DONE : sqlite3_step(rows);
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        note_failure(self);
    sqlite3_reset(rows);
    return false;
}

void database_run(database *self, const char *sql, const sql_value *values)
{
    database_number(self, sql, values);
}

int64_t database_number(database *self, const char *sql, const sql_value *values)
{
    sqlite3_stmt *rows = database_query(self, sql, values);
    int64_t number = 0;
    for (bool is_first = true; database_next(self, rows); is_first = false)
        if (is_first)
            number = sqlite3_column_int64(rows, 0);
    return number;
}

void database_run_asset(database *self, const char *name)
{
    if (self->has_failed)
        return;
    g_autofree char *path = path_of_asset(name);
    g_autofree char *script = NULL;
    if (!g_file_get_contents(path, &script, NULL, NULL)) {
        error_set(&self->failure, "%s is missing; install Causeway again", path);
        self->has_failed = true;
    } else if (sqlite3_exec(self->connection, script, NULL, NULL, NULL) != SQLITE_OK) {
        note_failure(self);
    }
}

double row_real(sqlite3_stmt *row, int index)
{
    return clamp(sqlite3_column_double(row, index), -LARGEST_REAL, LARGEST_REAL);
}

uint32_t row_whole(sqlite3_stmt *row, int index)
{
    return (uint32_t)sqlite3_column_int64(row, index);
}

char *row_text(sqlite3_stmt *row, int index)
{
    const char *text = (const char *)sqlite3_column_text(row, index);
    return g_utf8_make_valid(text != NULL ? text : "", -1);
}

uint32_t block_digest(const void *bytes, size_t size)
{
    return (uint32_t)crc32_z(0, bytes, size);
}

const uint8_t *row_block(sqlite3_stmt *row, size_t *size)
{
    const uint8_t *block = sqlite3_column_blob(row, 1);
    *size = (size_t)sqlite3_column_bytes(row, 1);
    if (block_digest(block, *size) != row_whole(row, 0))
        *size = 0;
    return block;
}
