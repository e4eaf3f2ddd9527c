/* A connection to a recording's file. The first failure is kept and stops all later work, so that a run of statements
 * needs one check at its end.
 *
 * Never open a recording other than through SQLite: closing any descriptor of a file drops all of this process's
 * locks on it, those of a hub that is writing it included. */
#pragma once

#include "base/array.h"
#include "base/error.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdint.h>

enum {
    RECORDING_APPLICATION_ID = 0x43575952, /* "CWYR" */
    RECORDING_FORMAT_VERSION = 1,
};

typedef struct database {
    sqlite3 *connection;
    char *path;
    GHashTable *prepared; /* by their text: preparing costs more than most statements do to run */
    bool has_failed;
    error failure;
} database;

typedef enum database_access {
    DATABASE_READ,
    DATABASE_CHANGE,
    DATABASE_CREATE, /* a new file, for its owner alone */
} database_access;

typedef struct sql_value {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int64_t whole;
    double real;
    const void *bytes;
    size_t size;
} sql_value;

#define SQL_WHOLE(value)                                                                                               \
    {                                                                                                                  \
        .type = SQLITE_INTEGER, .whole = (int64_t)(value)                                                              \
    }
#define SQL_REAL(value)                                                                                                \
    {                                                                                                                  \
        .type = SQLITE_FLOAT, .real = (value)                                                                          \
    } /* NaN is stored as NULL */
#define SQL_TEXT(value)                                                                                                \
    {                                                                                                                  \
        .type = SQLITE_TEXT, .bytes = (value)                                                                          \
    }
#define SQL_BLOB(start, length)                                                                                        \
    {                                                                                                                  \
        .type = SQLITE_BLOB, .bytes = (start), .size = (length)                                                        \
    }

/* A block's `digest` and `data`. */
#define SQL_BLOCK(block) SQL_WHOLE(block_digest((block).items, (block).count)), SQL_BLOB((block).items, (block).count)

#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {0}})

/* Refuses any other kind of file, and a newer format. Close it whatever the outcome. */
bool database_open(database *self, const char *path, database_access access, error *err);

/* A file that is no recording, and that is made for its owner alone if it is new. A failure is kept, as any is. */
void database_open_cache(database *self, const char *path);
void database_close(database *self);

/* False, with the reason, once anything has failed. */
bool database_is_well(const database *self, error *err);
bool database_note_damage(database *self, const char *what);

/* `values` may be NULL, and must outlive the rows. Read those with database_next until it is false, and
 * before the same query is made again. */
sqlite3_stmt *database_query(database *self, const char *sql, const sql_value *values);
bool database_next(database *self, sqlite3_stmt *rows);

void database_run(database *self, const char *sql, const sql_value *values);
void database_run_asset(database *self, const char *name);

/* The first column of the first row, or 0. */
int64_t database_number(database *self, const char *sql, const sql_value *values);

/* Whatever the file holds, these give a finite number, and valid UTF-8 for the caller to g_free. */
double row_real(sqlite3_stmt *row, int index);
uint32_t row_whole(sqlite3_stmt *row, int index);
char *row_text(sqlite3_stmt *row, int index);

uint32_t block_digest(const void *bytes, size_t size);

/* The block of a row whose first columns are `digest` and `data`. Its size is 0 when they disagree. */
const uint8_t *row_block(sqlite3_stmt *row, size_t *size);
