#include "recording/cities.h"

#include "base/output.h"
#include "base/paths.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

enum {
    PIECE_BYTES = 1 << 20,
    HASH_TEXT_LENGTH = 2 * CITY_HASH_BYTES,
};

static char *spell(const city_digest *digest)
{
    char text[HASH_TEXT_LENGTH + 1];
    return g_strdup(sodium_bin2hex(text, sizeof text, digest->bytes, sizeof digest->bytes));
}

char *cities_store(database *file, int city_file, const city_digest *digest)
{
    char *hash = spell(digest);
    if (database_number(file, "SELECT 1 FROM city_pieces WHERE city = ? LIMIT 1", SQL_VALUES(SQL_TEXT(hash))) != 0)
        return hash;
    g_autoptr(GMappedFile) mapped = g_mapped_file_new_from_fd(city_file, FALSE, NULL);
    if (mapped == NULL) {
        database_note_damage(file, "its city's file cannot be read");
        return hash;
    }
    const char *bytes = g_mapped_file_get_contents(mapped);
    size_t size = g_mapped_file_get_length(mapped);
    for (size_t offset = 0; offset < size; offset += PIECE_BYTES)
        database_run(file, "INSERT INTO city_pieces VALUES (?, ?, ?)",
                     SQL_VALUES(SQL_TEXT(hash), SQL_WHOLE(offset / PIECE_BYTES),
                                SQL_BLOB(bytes + offset, MIN(size - offset, (size_t)PIECE_BYTES))));
    return hash;
}

/* `copy` may be NULL. */
static void read_pieces(database *file, const char *hash, FILE *copy)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, CITY_HASH_BYTES);
    sqlite3_stmt *rows =
        database_query(file, "SELECT data FROM city_pieces WHERE city = ? ORDER BY number", SQL_VALUES(SQL_TEXT(hash)));
    while (database_next(file, rows)) {
        const uint8_t *piece = sqlite3_column_blob(rows, 0);
        size_t size = (size_t)sqlite3_column_bytes(rows, 0);
        crypto_generichash_update(&state, piece, size);
        if (copy != NULL && size > 0)
            fwrite(piece, 1, size, copy);
    }
    city_digest digest;
    crypto_generichash_final(&state, digest.bytes, sizeof digest.bytes);
    g_autofree char *found = spell(&digest);
    if (strcmp(found, hash) != 0)
        database_note_damage(file, "its city has changed");
}

void cities_check(database *file, const char *hash)
{
    read_pieces(file, hash, NULL);
}

char *cities_unpack(database *file, const char *hash, error *err)
{
    if (strlen(hash) != HASH_TEXT_LENGTH || strspn(hash, "0123456789abcdef") != HASH_TEXT_LENGTH)
        database_note_damage(file, "a city has no hash");
    if (!database_is_well(file, err))
        return NULL;
    g_autofree char *name = g_strconcat("recorded/", hash, ".city", NULL);
    g_autofree char *path = path_in_cache(name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);

    output copy;
    if (!output_begin(&copy, path, 0600, err))
        return NULL;
    read_pieces(file, hash, copy.stream);
    if (!database_is_well(file, err)) {
        output_abandon(&copy);
        return NULL;
    }
    return output_finish(&copy, err) ? g_steal_pointer(&path) : NULL;
}
