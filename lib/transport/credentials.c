#include "transport/credentials.h"

#include "base/output.h"
#include "base/paths.h"
#include "base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sodium.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STATION_ROLE "causeway-station"
#define DERIVATION_CONTEXT "causeway"
#define SECTION "hub"
#define KEY_FILE_FORMAT                                                                                                \
    "; Whoever has this file can pose as this hub, and can work out its join code.\n"                                  \
    "[" SECTION "]\nversion = %d\nseed = %s\n"

enum {
    KEY_FILE_VERSION = 1,
    PURPOSE_KEY = 1,
    PURPOSE_SECRET = 2,
    /* Half a code has 50 bits, so every guess at it is made to cost this much Argon2id. */
    STRETCH_PASSES = 2,
    STRETCH_BYTES = 8 << 20,
};

typedef struct stretched {
    uint8_t station_seed[KEY_SEED_BYTES], pin[JOIN_CODE_HALF_LETTERS];
} stretched;

/* Sets the code's pin from its secret, and makes the stations' key. */
static bool stretch(join_code *code, const certificate *hub, certified_key *station, error *err)
{
    uint8_t input[sizeof code->secret + sizeof hub->key_digest];
    memcpy(input, code->secret, sizeof code->secret);
    memcpy(input + sizeof code->secret, hub->key_digest, sizeof hub->key_digest);
    stretched result;
    if (sodium_init() < 0 ||
        crypto_pwhash((uint8_t *)&result, sizeof result, (const char *)input, sizeof input, hub->key_digest,
                      STRETCH_PASSES, STRETCH_BYTES, crypto_pwhash_ALG_ARGON2ID13) != 0)
        return error_set(err, "there is too little memory to check the join code");
    join_code_fill_half(code->pin, result.pin);
    return certified_key_make(station, result.station_seed, &(certified_names){.role = STATION_ROLE}, err);
}

bool station_credentials_make(credentials *self, const join_code *code, const certificate *hub, error *err)
{
    join_code expected = *code;
    self->peer = *hub;
    return stretch(&expected, hub, &self->own, err) &&
           (sodium_memcmp(expected.pin, code->pin, sizeof code->pin) == 0 ||
            error_set(err, "the join code is not this hub's; type the one that the hub shows"));
}

static bool read_seed(const char *path, uint8_t seed[KEY_SEED_BYTES], error *err)
{
    settings *file = settings_read(path, err);
    if (file == NULL)
        return false;
    settings_require_version(file, SECTION, KEY_FILE_VERSION);
    const char *text = settings_require(file, SECTION, "seed") ? settings_text(file, SECTION, "seed") : "";
    size_t size = 0;
    if (sodium_hex2bin(seed, KEY_SEED_BYTES, text, strlen(text), NULL, &size, NULL) != 0 || size != KEY_SEED_BYTES)
        settings_refuse(file, SECTION, "seed", "is damaged; restore the file, or run `causeway-hub code --renew`");
    /* A copy from a backup or a memory stick may have come back open to all. */
    return settings_finish(file, err) &&
           (chmod(path, 0600) == 0 || errno == EROFS || error_set(err, "%s: %s", path, g_strerror(errno)));
}

static bool write_seed(const char *path, const uint8_t seed[KEY_SEED_BYTES], error *err)
{
    char digits[2 * KEY_SEED_BYTES + 1];
    g_autofree char *text =
        g_strdup_printf(KEY_FILE_FORMAT, KEY_FILE_VERSION, sodium_bin2hex(digits, sizeof digits, seed, KEY_SEED_BYTES));
    return output_write(path, text, strlen(text), 0600, err);
}

/* Swaps a new seed for the kept one, or keeps it. Under a lock, so that two hubs which start together agree. */
static bool keep_seed(const hub_key_options *options, uint8_t seed[KEY_SEED_BYTES], error *err)
{
    g_autofree char *path = path_in_config(HUB_KEY_FILE);
    g_autofree char *folder_path = g_path_get_dirname(path);
    int folder = open(folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return error_set(err, "%s: cannot keep the hub's key here: %s", folder_path, g_strerror(errno));
    flock(folder, LOCK_EX);
    bool is_new = options->is_renewed || !g_file_test(path, G_FILE_TEST_EXISTS);
    bool is_kept = is_new ? write_seed(path, seed, err) : read_seed(path, seed, err);
    close(folder);
    return is_kept;
}

bool hub_credentials_make(hub_credentials *self, const hub_key_options *options, error *err)
{
    if (sodium_init() < 0)
        return error_set(err, "cannot start libsodium");
    uint8_t seed[KEY_SEED_BYTES];
    randombytes_buf(seed, sizeof seed);
    if (options->is_kept && !keep_seed(options, seed, err))
        return false;

    uint8_t derived[KEY_SEED_BYTES];
    join_code code;
    crypto_kdf_derive_from_key(derived, sizeof derived, PURPOSE_SECRET, DERIVATION_CONTEXT, seed);
    join_code_fill_half(code.secret, derived);

    certified_names names = {.role = HUB_ROLE, .listen_host = LOOPBACK_HOST};
    g_strlcpy(names.host_name, g_get_host_name(), sizeof names.host_name);
    if (options->listen_host != NULL)
        g_strlcpy(names.listen_host, options->listen_host, sizeof names.listen_host);
    crypto_kdf_derive_from_key(derived, sizeof derived, PURPOSE_KEY, DERIVATION_CONTEXT, seed);
    certified_key station;
    if (!certified_key_make(&self->tls.own, derived, &names, err) ||
        !stretch(&code, &self->tls.own.certificate, &station, err))
        return false;
    self->tls.peer = station.certificate;
    join_code_format(&code, self->code);
    return true;
}
