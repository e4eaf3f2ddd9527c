/* How a hub and its stations prove themselves to each other. docs/security.md gives the reasoning.
 *
 * The join code's secret and the hub's public key are stretched together into the code's pin and a key that all
 * stations share. Each side of a TLS connection then trusts exactly one certificate. */
#pragma once

#include "transport/certificate.h"
#include "transport/join_code.h"

#define HUB_ROLE "causeway-hub"
#define HUB_KEY_FILE "hub-key.ini"

/* One side's part in TLS. It holds a private key. */
typedef struct credentials {
    certified_key own;
    certificate peer;
} credentials;

typedef struct hub_credentials {
    credentials tls; /* `tls.own` also serves the console: certificate.pem and key_pem */
    char code[JOIN_CODE_TEXT_CAPACITY];
} hub_credentials;

typedef struct hub_key_options {
    bool is_kept;    /* from one start to the next, in HUB_KEY_FILE among the settings; default: for this run only */
    bool is_renewed; /* replaces the kept key, and so the code */
    const char *listen_host; /* an IPv4 address, or ANY_HOST; default: loopback */
} hub_key_options;

bool hub_credentials_make(hub_credentials *self, const hub_key_options *options, error *err);

/* Fails unless the code belongs to the key in that certificate. */
bool station_credentials_make(credentials *self, const join_code *code, const certificate *hub, error *err);
