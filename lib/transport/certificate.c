#include "transport/certificate.h"

#include <glib.h>
#include <gnutls/abstract.h>
#include <nettle/bignum.h>
#include <nettle/ecc-curve.h>
#include <nettle/ecc.h>
#include <string.h>

#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_"
#define NEVER ((time_t)-1)

enum {
    SERIAL_BYTES = 8,
    X509_VERSION = 3,
};

/* GnuTLS makes no key from a seed, so the public half is worked out with the library beneath it. */
static bool find_public_point(const uint8_t seed[KEY_SEED_BYTES], uint8_t x[KEY_SEED_BYTES], uint8_t y[KEY_SEED_BYTES])
{
    mpz_t number, other;
    struct ecc_scalar private;
    struct ecc_point public;
    nettle_mpz_init_set_str_256_u(number, KEY_SEED_BYTES, seed);
    mpz_init(other);
    ecc_scalar_init(&private, nettle_get_secp_256r1());
    ecc_point_init(&public, nettle_get_secp_256r1());
    bool is_key = ecc_scalar_set(&private, number);
    if (is_key) {
        ecc_point_mul_g(&public, &private);
        ecc_point_get(&public, number, other);
        nettle_mpz_get_str_256(KEY_SEED_BYTES, x, number);
        nettle_mpz_get_str_256(KEY_SEED_BYTES, y, other);
    }
    ecc_point_clear(&public);
    ecc_scalar_clear(&private);
    mpz_clears(number, other, NULL);
    return is_key;
}

static bool is_host(const char *text)
{
    return text[0] != '\0' && text[strspn(text, HOST_CHARACTERS)] == '\0';
}

static bool write_name(gnutls_x509_crt_t draft, const char *oid, const char *text)
{
    return !is_host(text) || gnutls_x509_crt_set_dn_by_oid(draft, oid, 0, text, (unsigned)strlen(text)) == 0;
}

static void read_name(gnutls_x509_crt_t parsed, const char *oid, char text[CERTIFIED_NAME_CAPACITY])
{
    if (gnutls_x509_crt_get_dn_by_oid(parsed, oid, 0, 0, text, &(size_t){CERTIFIED_NAME_CAPACITY}) != 0 ||
        !is_host(text))
        text[0] = '\0';
}

static bool read_as(certificate *self, gnutls_datum_t bytes, gnutls_x509_crt_fmt_t format)
{
    *self = (certificate){0};
    gnutls_x509_crt_t parsed = NULL;
    bool is_read =
        gnutls_x509_crt_init(&parsed) == 0 && gnutls_x509_crt_import(parsed, &bytes, format) == 0 &&
        gnutls_x509_crt_export(parsed, GNUTLS_X509_FMT_PEM, self->pem, &(size_t){sizeof self->pem}) == 0 &&
        gnutls_x509_crt_get_key_id(parsed, GNUTLS_KEYID_USE_SHA256, self->key_digest, &(size_t){KEY_DIGEST_BYTES}) == 0;
    if (is_read) {
        read_name(parsed, GNUTLS_OID_X520_COMMON_NAME, self->names.role);
        read_name(parsed, GNUTLS_OID_X520_ORGANIZATIONAL_UNIT_NAME, self->names.host_name);
        read_name(parsed, GNUTLS_OID_X520_LOCALITY_NAME, self->names.listen_host);
    }
    gnutls_x509_crt_deinit(parsed);
    return is_read;
}

bool certificate_read(certificate *self, const uint8_t *der, size_t size)
{
    return read_as(self, (gnutls_datum_t){(uint8_t *)der, (unsigned)size}, GNUTLS_X509_FMT_DER);
}

bool certificate_read_pem(certificate *self, const char *pem)
{
    return read_as(self, (gnutls_datum_t){(uint8_t *)pem, (unsigned)strlen(pem)}, GNUTLS_X509_FMT_PEM);
}

/* The same key and names give the same bytes, so a browser that has been told to trust them once goes on doing so. */
static bool sign(certificate *self, gnutls_x509_privkey_t key, const certified_names *names)
{
    /* A browser refuses two certificates with one issuer and one serial number, which must be positive. */
    uint8_t serial[KEY_DIGEST_BYTES] = {0};
    bool has_serial =
        gnutls_x509_privkey_get_key_id(key, GNUTLS_KEYID_USE_SHA256, serial, &(size_t){sizeof serial}) == 0;
    serial[0] = 1;

    char pem[PEM_CAPACITY];
    gnutls_x509_crt_t draft = NULL;
    gnutls_privkey_t signer = NULL;
    bool is_signed =
        has_serial && gnutls_x509_crt_init(&draft) == 0 && gnutls_privkey_init(&signer) == 0 &&
        gnutls_privkey_import_x509(signer, key, 0) == 0 && gnutls_x509_crt_set_version(draft, X509_VERSION) == 0 &&
        gnutls_x509_crt_set_key(draft, key) == 0 && gnutls_x509_crt_set_serial(draft, serial, SERIAL_BYTES) == 0 &&
        write_name(draft, GNUTLS_OID_X520_COMMON_NAME, names->role) &&
        write_name(draft, GNUTLS_OID_X520_ORGANIZATIONAL_UNIT_NAME, names->host_name) &&
        write_name(draft, GNUTLS_OID_X520_LOCALITY_NAME, names->listen_host) &&
        gnutls_x509_crt_set_activation_time(draft, 0) == 0 && gnutls_x509_crt_set_expiration_time(draft, NEVER) == 0 &&
        gnutls_x509_crt_privkey_sign(draft, draft, signer, GNUTLS_DIG_SHA256, GNUTLS_PRIVKEY_FLAG_REPRODUCIBLE) == 0 &&
        gnutls_x509_crt_export(draft, GNUTLS_X509_FMT_PEM, pem, &(size_t){sizeof pem}) == 0;
    gnutls_privkey_deinit(signer);
    gnutls_x509_crt_deinit(draft);
    return is_signed && certificate_read_pem(self, pem);
}

bool certified_key_make(certified_key *self, const uint8_t seed[KEY_SEED_BYTES], const certified_names *names,
                        error *err)
{
    uint8_t x[KEY_SEED_BYTES], y[KEY_SEED_BYTES];
    gnutls_x509_privkey_t key = NULL;
    bool is_made = find_public_point(seed, x, y) && gnutls_x509_privkey_init(&key) == 0 &&
                   gnutls_x509_privkey_import_ecc_raw(key, GNUTLS_ECC_CURVE_SECP256R1, &(gnutls_datum_t){x, sizeof x},
                                                      &(gnutls_datum_t){y, sizeof y},
                                                      &(gnutls_datum_t){(uint8_t *)seed, KEY_SEED_BYTES}) == 0 &&
                   gnutls_x509_privkey_export(key, GNUTLS_X509_FMT_PEM, self->key_pem, &(size_t){PEM_CAPACITY}) == 0 &&
                   sign(&self->certificate, key, names);
    gnutls_x509_privkey_deinit(key);
    return is_made || error_set(err, "GnuTLS cannot make a P-256 certificate; install the distribution's own GnuTLS");
}
