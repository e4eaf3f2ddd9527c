#include "transport/certificate.h"

#include <glib.h>
#include <mbedtls/oid.h>
#include <mbedtls/pem.h>
#include <mbedtls/x509_crt.h>
#include <sodium.h>
#include <string.h>

#define VALID_FROM "19700101000000"
#define VALID_UNTIL "99991231235959"
#define HOST_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-_"

int certificate_randomness(__attribute__((unused)) void *unused, unsigned char *bytes, size_t size)
{
    randombytes_buf(bytes, size);
    return 0;
}

/* mbedTLS takes its first draw as the private key. Later draws only blind the arithmetic. */
static int seed_then_randomness(void *context, unsigned char *bytes, size_t size)
{
    const uint8_t **seed = context;
    if (*seed == NULL || size != KEY_SEED_BYTES)
        return certificate_randomness(NULL, bytes, size);
    memcpy(bytes, g_steal_pointer(seed), size);
    return 0;
}

static bool is_host(const char *text)
{
    return text[0] != '\0' && text[strspn(text, HOST_CHARACTERS)] == '\0';
}

static char *subject_of(const certified_names *names)
{
    GString *subject = g_string_new(NULL);
    g_string_printf(subject, "CN=%s", names->role);
    if (is_host(names->host_name))
        g_string_append_printf(subject, ",OU=%s", names->host_name);
    if (is_host(names->listen_host))
        g_string_append_printf(subject, ",L=%s", names->listen_host);
    return g_string_free(subject, FALSE);
}

static bool sign(certificate *self, mbedtls_pk_context *key, const certified_names *names)
{
    g_autofree char *subject = subject_of(names);
    uint8_t der[PEM_CAPACITY];
    mbedtls_mpi serial;
    mbedtls_mpi_init(&serial);
    mbedtls_x509write_cert draft;
    mbedtls_x509write_crt_init(&draft);
    mbedtls_x509write_crt_set_md_alg(&draft, MBEDTLS_MD_SHA256);
    mbedtls_x509write_crt_set_subject_key(&draft, key);
    mbedtls_x509write_crt_set_issuer_key(&draft, key);
    /* A browser refuses two certificates with one issuer and one serial number. */
    bool is_drafted = mbedtls_pk_write_pubkey_der(key, der, sizeof der) > 0 &&
                      mbedtls_mpi_read_binary(&serial, der + sizeof der - sizeof(uint64_t), sizeof(uint64_t)) == 0 &&
                      mbedtls_x509write_crt_set_serial(&draft, &serial) == 0 &&
                      mbedtls_x509write_crt_set_subject_name(&draft, subject) == 0 &&
                      mbedtls_x509write_crt_set_issuer_name(&draft, subject) == 0 &&
                      mbedtls_x509write_crt_set_validity(&draft, VALID_FROM, VALID_UNTIL) == 0 &&
                      mbedtls_x509write_crt_set_basic_constraints(&draft, 1, 0) == 0;
    int size = is_drafted ? mbedtls_x509write_crt_der(&draft, der, sizeof der, certificate_randomness, NULL) : 0;
    mbedtls_x509write_crt_free(&draft);
    mbedtls_mpi_free(&serial);
    return size > 0 && certificate_read(self, der + sizeof der - size, (size_t)size);
}

bool certified_key_make(certified_key *self, const uint8_t seed[KEY_SEED_BYTES], const certified_names *names,
                        error *err)
{
    mbedtls_pk_context key;
    mbedtls_pk_init(&key);
    bool is_made =
        mbedtls_pk_setup(&key, mbedtls_pk_info_from_type(MBEDTLS_PK_ECKEY)) == 0 &&
        mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, mbedtls_pk_ec(key), seed_then_randomness, &seed) == 0 &&
        mbedtls_pk_write_key_pem(&key, (uint8_t *)self->key_pem, sizeof self->key_pem) == 0 &&
        sign(&self->certificate, &key, names);
    mbedtls_pk_free(&key);
    return is_made || error_set(err, "mbedTLS cannot make a P-256 certificate; install the distribution's own mbedTLS");
}

static void read_name(const mbedtls_x509_name *part, const char *oid, char text[CERTIFIED_NAME_CAPACITY])
{
    for (; part != NULL; part = part->next)
        if (part->oid.len == strlen(oid) && memcmp(part->oid.p, oid, part->oid.len) == 0 &&
            part->val.len < CERTIFIED_NAME_CAPACITY)
            memcpy(text, part->val.p, part->val.len);
    if (!is_host(text))
        text[0] = '\0';
}

bool certificate_read(certificate *self, const uint8_t *der, size_t size)
{
    *self = (certificate){0};
    mbedtls_x509_crt parsed;
    mbedtls_x509_crt_init(&parsed);
    size_t pem_size = 0;
    bool is_read =
        mbedtls_x509_crt_parse_der(&parsed, der, size) == 0 &&
        mbedtls_pem_write_buffer("-----BEGIN CERTIFICATE-----\n", "-----END CERTIFICATE-----\n", parsed.raw.p,
                                 parsed.raw.len, (uint8_t *)self->pem, sizeof self->pem, &pem_size) == 0;
    if (is_read) {
        crypto_generichash(self->key_digest, sizeof self->key_digest, parsed.pk_raw.p, parsed.pk_raw.len, NULL, 0);
        read_name(&parsed.subject, MBEDTLS_OID_AT_CN, self->names.role);
        read_name(&parsed.subject, MBEDTLS_OID_AT_ORG_UNIT, self->names.host_name);
        read_name(&parsed.subject, MBEDTLS_OID_AT_LOCALITY, self->names.listen_host);
    }
    mbedtls_x509_crt_free(&parsed);
    return is_read;
}
