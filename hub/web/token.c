#include "web/token.h"

#include "base/output.h"

#include <glib.h>
#include <sodium.h>

enum {
    TOKEN_BYTES = 16,
    TOKEN_DIGITS = 2 * TOKEN_BYTES,
};

static char *make_token(const char *path, error *err)
{
    uint8_t bytes[TOKEN_BYTES];
    char token[TOKEN_DIGITS + 1];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(token, sizeof token, bytes, sizeof bytes);
    return output_write(path, token, TOKEN_DIGITS, 0600, err) ? g_strdup(token) : NULL;
}

char *token_kept_at(const char *path, error *err)
{
    g_autofree char *token = NULL;
    if (!g_file_get_contents(path, &token, NULL, NULL))
        return make_token(path, err);
    if (g_regex_match_simple("^[0-9a-f]{32}$", g_strstrip(token), G_REGEX_RAW, 0))
        return g_steal_pointer(&token);
    error_set(err, "%s is damaged; remove it, and a new token will be made", path);
    return NULL;
}
