#include "fuzz/fuzz.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#define LARGEST_BELIEVABLE 1e9
#define ZSTD_MARK "\x28\xB5\x2F\xFD"
#define COLUMNS_QUERY                                                                                                  \
    "SELECT m.name, c.name FROM sqlite_schema m, pragma_table_info(m.name) c WHERE m.type = 'table' ORDER BY 1, 2"

enum {
    MOST_EDITS = 8,
    LARGEST_FRAME = 1 << 24,
};

void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: %s does not hold\n", file, line, condition);
    abort();
}

bool is_believable(double value)
{
    return fabs(value) < LARGEST_BELIEVABLE;
}

bool is_believable_xyz(xyz value)
{
    return is_believable(value.x) && is_believable(value.y) && is_believable(value.z);
}

static fuzz_input take_bytes(fuzz_input *self, size_t count)
{
    fuzz_input taken = {self->bytes, MIN(count, self->size)};
    *self = (fuzz_input){self->bytes + taken.size, self->size - taken.size};
    return taken;
}

uint64_t fuzz_take_number(fuzz_input *self, size_t byte_count)
{
    fuzz_input taken = take_bytes(self, byte_count);
    uint64_t number = 0;
    memcpy(&number, taken.bytes, taken.size);
    return number;
}

fuzz_input fuzz_take_piece(fuzz_input *self)
{
    return take_bytes(self, fuzz_take_number(self, 1));
}

const char *fuzz_file(const void *bytes, size_t size)
{
    g_autofree char *path = g_strdup_printf("%s/input-%d", g_get_tmp_dir(), getpid());
    REQUIRE(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return g_intern_string(path);
}

/* Overwrites a few bytes, or with none to write, cuts the rest off. */
static void patch(GByteArray *bytes, fuzz_input *edits)
{
    size_t offset = fuzz_take_number(edits, 3) % (bytes->len + 1);
    fuzz_input written = take_bytes(edits, fuzz_take_number(edits, 1) % (2 * sizeof(double)));
    if (written.size == 0 || offset + written.size > bytes->len)
        g_byte_array_set_size(bytes, (guint)(offset + written.size));
    if (written.size > 0)
        memcpy(bytes->data + offset, written.bytes, written.size);
}

static void patch_inside_frame(GByteArray *blob, fuzz_input *edits)
{
    const uint8_t *frame = blob->len > 0 ? memmem(blob->data, blob->len, ZSTD_MARK, strlen(ZSTD_MARK)) : NULL;
    size_t start = frame != NULL ? (size_t)(frame - blob->data) : 0;
    unsigned long long size = frame != NULL ? ZSTD_getFrameContentSize(frame, blob->len - start) : UINT64_MAX;
    if (size > LARGEST_FRAME) {
        patch(blob, edits);
        return;
    }
    g_autoptr(GByteArray) plain = g_byte_array_set_size(g_byte_array_new(), (guint)size);
    ZSTD_decompress(plain->data, plain->len, frame, blob->len - start);
    patch(plain, edits);
    g_byte_array_set_size(blob, (guint)(start + ZSTD_compressBound(plain->len)));
    size_t packed_size = ZSTD_compress(blob->data + start, blob->len - start, plain->data, plain->len, -1);
    g_byte_array_set_size(blob, (guint)(start + packed_size));
}

/* The SQL function tamper(value). */
static void tamper(sqlite3_context *call, __attribute__((unused)) int count, sqlite3_value **values)
{
    fuzz_input *edits = sqlite3_user_data(call);
    enum {
        INTO_INTEGER,
        INTO_REAL,
        INTO_NULL,
        PATCH,
        WAYS = 16 /* the rest patch inside the frame */
    } way = fuzz_take_number(edits, 1) % WAYS;
    bool is_text = sqlite3_value_type(values[0]) == SQLITE_TEXT;
    if (way == INTO_INTEGER) {
        sqlite3_result_int64(call, (int64_t)fuzz_take_number(edits, sizeof(int64_t)));
    } else if (way == INTO_REAL) {
        double real = 0;
        memcpy(&real, &(uint64_t){fuzz_take_number(edits, sizeof real)}, sizeof real);
        sqlite3_result_double(call, real);
    } else if (way != INTO_NULL) {
        g_autoptr(GByteArray) bytes = g_byte_array_sized_new(1);
        const void *old = sqlite3_value_blob(values[0]);
        g_byte_array_append(bytes, old, (guint)sqlite3_value_bytes(values[0]));
        (way == PATCH ? patch : patch_inside_frame)(bytes, edits);
        // NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT is SQLite's own cast
        if (is_text)
            sqlite3_result_text(call, (const char *)bytes->data, (int)bytes->len, SQLITE_TRANSIENT);
        else
            sqlite3_result_blob(call, bytes->data, (int)bytes->len, SQLITE_TRANSIENT);
        // NOLINTEND(performance-no-int-to-ptr)
    }
}

/* Adds the statement that tampers with one column, in the row that its parameter picks. */
static int add_statement(void *statements, __attribute__((unused)) int count, char **row,
                         __attribute__((unused)) char **names)
{
    g_ptr_array_add(statements, g_strdup_printf("UPDATE \"%1$s\" SET \"%2$s\" = tamper(\"%2$s\") WHERE 1 "
                                                "LIMIT 1 OFFSET ? %% max(1, (SELECT count(*) FROM \"%1$s\"))",
                                                row[0], row[1]));
    return 0;
}

const char *fuzz_tampered_database(const char *path, fuzz_input edits)
{
    g_autofree char *original = NULL;
    size_t size = 0;
    REQUIRE(g_file_get_contents(path, &original, &size, NULL));
    const char *copy_path = fuzz_file(original, size);
    sqlite3 *database = NULL;
    g_autoptr(GPtrArray) statements = g_ptr_array_new_with_free_func(g_free);
    REQUIRE(sqlite3_open(copy_path, &database) == SQLITE_OK &&
            sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", NULL, NULL, NULL) ==
                SQLITE_OK &&
            sqlite3_exec(database, COLUMNS_QUERY, add_statement, statements, NULL) == SQLITE_OK);
    sqlite3_create_function(database, "tamper", 1, SQLITE_UTF8, &edits, tamper, NULL, NULL);
    for (int count = 0; count < MOST_EDITS && edits.size > 0; count++) {
        sqlite3_stmt *edit = NULL;
        const char *text = statements->pdata[fuzz_take_number(&edits, 1) % statements->len];
        REQUIRE(sqlite3_prepare_v2(database, text, -1, &edit, NULL) == SQLITE_OK);
        sqlite3_bind_int(edit, 1, (int)fuzz_take_number(&edits, 1));
        sqlite3_step(edit); /* a constraint may refuse it */
        sqlite3_finalize(edit);
    }
    sqlite3_close(database);
    return copy_path;
}
