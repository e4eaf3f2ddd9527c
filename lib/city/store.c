#include "city/database.h"

#include <errno.h>
#include <glib.h>
#include <sodium.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

enum {
    MOST_PART_SIZE = 1 << 30,
    APPLICATION_ID_OFFSET = 68, /* in SQLite's file header */
    USER_VERSION_OFFSET = 60,
    HEADER_SIZE = 100,
};

bool city_refuse_damage(const char *path, const char *what, error *err)
{
    return error_set(err, "the city %s is damaged (%s); import its map again", path, what);
}

static uint32_t header_number(const unsigned char *header, size_t offset)
{
    uint32_t number;
    memcpy(&number, header + offset, sizeof number);
    return GUINT32_FROM_BE(number);
}

static bool read_version(const char *path, uint32_t *version, error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set(err, "cannot read the city %s: %s", path, g_strerror(errno));
    unsigned char header[HEADER_SIZE];
    bool has_header = fread(header, sizeof header, 1, file) == 1;
    fclose(file);
    if (!has_header || header_number(header, APPLICATION_ID_OFFSET) != CITY_APPLICATION_ID)
        return error_set(err, "%s is not a compiled city; make one with: causeway-hub import MAP -o FILE.city", path);
    *version = header_number(header, USER_VERSION_OFFSET);
    return true;
}

bool path_holds_city(const char *path)
{
    error ignored;
    uint32_t version;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && read_version(path, &version, &ignored);
}

/* The file may come from a peer, so its schema may not run anything: a view in place of the table could. */
static bool connect_read_only(city_store *self)
{
    g_autofree char *absolute = g_canonicalize_filename(self->path, NULL);
    return sqlite3_open_v2(absolute, &self->database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK &&
           sqlite3_db_config(self->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) == SQLITE_OK &&
           sqlite3_db_config(self->database, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL) == SQLITE_OK &&
           sqlite3_prepare_v2(self->database, "SELECT data FROM parts WHERE kind = ? AND number = ?", -1,
                              &self->statement, NULL) == SQLITE_OK;
}

city_store *city_store_open(const char *path, error *err)
{
    uint32_t version = 0;
    if (!read_version(path, &version, err))
        return NULL;
    if (version > CITY_FORMAT_VERSION) {
        error_set(err, "%s was made by a newer Causeway (format %u; this one reads up to %d); update Causeway", path,
                  version, CITY_FORMAT_VERSION);
        return NULL;
    }
    city_store *self = g_new(city_store, 1);
    *self = (city_store){.path = g_strdup(path), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (connect_read_only(self))
        return self;
    city_refuse_damage(path, sqlite3_errmsg(self->database), err);
    city_store_close(self);
    return NULL;
}

void city_store_close(city_store *self)
{
    if (!self)
        return;
    sqlite3_finalize(self->statement);
    sqlite3_close(self->database);
    g_free(self->path);
    g_free(self);
}

static bool hash_row(crypto_generichash_state *state, sqlite3_stmt *row, bool checks_data)
{
    for (int column = 0; column < 2; column++) {
        const unsigned char *text = sqlite3_column_text(row, column);
        if (!text)
            return false;
        crypto_generichash_update(state, text, (unsigned)sqlite3_column_bytes(row, column) + 1);
    }
    const unsigned char *digest = sqlite3_column_blob(row, 2);
    if (sqlite3_column_bytes(row, 2) != PART_DIGEST_SIZE)
        return false;
    crypto_generichash_update(state, digest, PART_DIGEST_SIZE);
    if (!checks_data)
        return true;
    unsigned char actual[PART_DIGEST_SIZE];
    const unsigned char *data = sqlite3_column_blob(row, 3);
    crypto_generichash(actual, sizeof actual, data, (unsigned)sqlite3_column_bytes(row, 3), NULL, 0);
    return memcmp(actual, digest, sizeof actual) == 0;
}

bool city_store_hash(city_store *self, bool checks_data, char hash[CITY_HASH_TEXT_SIZE], error *err)
{
    if (sodium_init() < 0)
        return error_set(err, "cannot start libsodium");
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, PART_DIGEST_SIZE);
    pthread_mutex_lock(&self->lock);
    sqlite3_stmt *rows = NULL;
    sqlite3_prepare_v2(self->database,
                       "SELECT kind, number, digest, iif(?, data, NULL) FROM parts ORDER BY kind, number", -1, &rows,
                       NULL);
    sqlite3_bind_int(rows, 1, checks_data);
    int status = SQLITE_ROW;
    while ((status = sqlite3_step(rows)) == SQLITE_ROW && hash_row(&state, rows, checks_data))
        continue;
    sqlite3_finalize(rows);
    pthread_mutex_unlock(&self->lock);

    unsigned char digest[PART_DIGEST_SIZE];
    crypto_generichash_final(&state, digest, sizeof digest);
    sodium_bin2hex(hash, CITY_HASH_TEXT_SIZE, digest, sizeof digest);
    return status == SQLITE_DONE ||
           city_refuse_damage(self->path, status == SQLITE_ROW ? "a part has changed" : sqlite3_errstr(status), err);
}

static int fetch_packed(city_store *self, const char *kind, int64_t number, city_part *packed)
{
    pthread_mutex_lock(&self->lock);
    sqlite3_bind_text(self->statement, 1, kind, -1, SQLITE_STATIC);
    sqlite3_bind_int64(self->statement, 2, number);
    int status = sqlite3_step(self->statement);
    if (status == SQLITE_ROW) {
        const void *data = sqlite3_column_blob(self->statement, 0);
        packed->size = (size_t)sqlite3_column_bytes(self->statement, 0);
        packed->bytes = g_memdup2(data, packed->size);
    }
    sqlite3_reset(self->statement);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static bool unpack(city_part packed, city_part *part)
{
    unsigned long long size = ZSTD_getFrameContentSize(packed.bytes, packed.size);
    if (size > MOST_PART_SIZE)
        return false;
    void *bytes = g_malloc(size + 1);
    if (ZSTD_decompress(bytes, size, packed.bytes, packed.size) != size) {
        g_free(bytes);
        return false;
    }
    *part = (city_part){bytes, size};
    return true;
}

bool city_load_part(const city *self, const char *kind, int64_t number, city_part *part, error *err)
{
    *part = (city_part){0};
    city_part packed = {0};
    int status = fetch_packed(self->store, kind, number, &packed);
    bool is_loaded = status == SQLITE_DONE || (status == SQLITE_ROW && unpack(packed, part));
    g_free(packed.bytes);
    return is_loaded || city_refuse_damage(self->store->path, kind, err);
}
