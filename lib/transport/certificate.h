/* Self-signed P-256 certificates, each made from a seed, so that only the seed need be kept. They are valid from 1970
 * to 9999, which makes a wrong wall clock harmless. */
#pragma once

#include "transport/address.h"

#include <stddef.h>

enum {
    KEY_SEED_BYTES = 32,
    KEY_DIGEST_BYTES = 32,
    PEM_CAPACITY = 2048,
    CERTIFIED_NAME_CAPACITY = 65,
};

/* What a certificate says besides its key. Each part is a host name or an address, or empty. */
typedef struct certified_names {
    char role[CERTIFIED_NAME_CAPACITY], host_name[CERTIFIED_NAME_CAPACITY], listen_host[CERTIFIED_NAME_CAPACITY];
} certified_names;

typedef struct certificate {
    char pem[PEM_CAPACITY];
    uint8_t key_digest[KEY_DIGEST_BYTES]; /* of the public key */
    certified_names names;
} certificate;

typedef struct certified_key {
    certificate certificate;
    char key_pem[PEM_CAPACITY];
} certified_key;

bool certified_key_make(certified_key *self, const uint8_t seed[KEY_SEED_BYTES], const certified_names *names,
                        error *err);

/* False for what is no certificate. They check no signature. */
bool certificate_read(certificate *self, const uint8_t *der, size_t size);
bool certificate_read_pem(certificate *self, const char *pem);
