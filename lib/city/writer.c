#include "base/output.h"
#include "base/paths.h"
#include "city/database.h"

#include <fcntl.h>
#include <glib.h>
#include <sodium.h>
#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 1,
    SHORTEST_MATCH = 7, /* shorter ones take longer to find than they are worth */
    FLUSH_SIZE = 1 << 20,
};

struct city_writer {
    output file;
    city_store store;
    GAsyncQueue *spare_compressors;
    int status; /* SQLite's first failure */
    size_t unflushed_size;
};

static int create_database(city_writer *self, const char *schema)
{
    /* The file is a draft until it is whole, so it needs no journal. */
    g_autofree char *setup =
        g_strdup_printf("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = 64;"
                        "PRAGMA application_id = %d; PRAGMA user_version = %d; BEGIN; %s",
                        CITY_APPLICATION_ID, CITY_FORMAT_VERSION, schema);
    g_autofree char *absolute = g_canonicalize_filename(self->file.draft_path, NULL);
    city_store *store = &self->store;
    int status = sqlite3_open_v2(absolute, &store->database, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (status == SQLITE_OK)
        status = sqlite3_exec(store->database, setup, NULL, NULL, NULL);
    if (status == SQLITE_OK)
        status =
            sqlite3_prepare_v2(store->database, "INSERT INTO parts VALUES (?, ?, ?, ?)", -1, &store->statement, NULL);
    return status;
}

static void free_compressor(void *compressor)
{
    ZSTD_freeCCtx(compressor);
}

city_writer *city_writer_begin(const char *path, error *err)
{
    g_autofree char *schema_path = path_of_asset("city/schema.sql");
    g_autofree char *schema = NULL;
    if (!g_file_get_contents(schema_path, &schema, NULL, NULL) || sodium_init() < 0) {
        error_set(err, "cannot read %s; install Causeway again", schema_path);
        return NULL;
    }
    output file;
    if (!output_begin(&file, path, 0666, err))
        return NULL;
    city_writer *self = g_new(city_writer, 1);
    *self =
        (city_writer){file, {.lock = PTHREAD_MUTEX_INITIALIZER}, g_async_queue_new_full(free_compressor), SQLITE_OK, 0};
    self->status = create_database(self, schema);
    return self;
}

static city_part compress(city_writer *self, const void *bytes, size_t size)
{
    ZSTD_CCtx *compressor = g_async_queue_try_pop(self->spare_compressors);
    if (!compressor) {
        compressor = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, SHORTEST_MATCH);
        ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1);
    }
    city_part packed = {g_malloc(ZSTD_compressBound(size)), 0};
    packed.size = ZSTD_compress2(compressor, packed.bytes, ZSTD_compressBound(size), bytes, size);
    g_async_queue_push(self->spare_compressors, compressor);
    if (ZSTD_isError(packed.size))
        g_error("zstd: %s", ZSTD_getErrorName(packed.size));
    return packed;
}

void city_writer_put(city_writer *self, const char *kind, int64_t number, const void *bytes, size_t size)
{
    city_part packed = compress(self, bytes, size);
    unsigned char digest[PART_DIGEST_SIZE];
    crypto_generichash(digest, sizeof digest, packed.bytes, packed.size, NULL, 0);

    pthread_mutex_lock(&self->store.lock);
    if (self->status == SQLITE_OK) {
        sqlite3_stmt *insert = self->store.statement;
        sqlite3_bind_text(insert, 1, kind, -1, SQLITE_STATIC);
        sqlite3_bind_int64(insert, 2, number);
        sqlite3_bind_blob(insert, 3, digest, sizeof digest, SQLITE_STATIC);
        sqlite3_bind_blob64(insert, 4, packed.bytes, packed.size, SQLITE_STATIC);
        sqlite3_step(insert);
        self->status = sqlite3_reset(insert);
    }
    self->unflushed_size += packed.size;
    bool is_flush_due = self->unflushed_size >= FLUSH_SIZE;
    self->unflushed_size %= FLUSH_SIZE;
    pthread_mutex_unlock(&self->store.lock);
    /* The disk then works while the rest is built, and not after it. */
    if (is_flush_due)
        sync_file_range(fileno(self->file.stream), 0, 0, SYNC_FILE_RANGE_WRITE);
    g_free(packed.bytes);
}

/* Returns the file, which is still a draft. */
static output release(city_writer *self)
{
    output file = self->file;
    sqlite3_finalize(self->store.statement);
    sqlite3_close(self->store.database);
    g_async_queue_unref(self->spare_compressors);
    g_free(self);
    return file;
}

bool city_writer_finish(city_writer *self, error *err)
{
    int status =
        self->status == SQLITE_OK ? sqlite3_exec(self->store.database, "COMMIT", NULL, NULL, NULL) : self->status;
    output file = release(self);
    if (status == SQLITE_OK)
        return output_finish(&file, err);
    error_set(err, "cannot write %s: %s", file.path, sqlite3_errstr(status));
    output_abandon(&file);
    return false;
}

void city_writer_abandon(city_writer *self)
{
    output file = release(self);
    output_abandon(&file);
}
