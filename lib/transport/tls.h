/* TLS 1.3 between a hub and a station. Each side shows a certificate, and trusts exactly one key.
 *
 * NNG is given GnuTLS as its engine. Its own speaks only TLS 1.2, on a curve that cannot be chosen: that takes one more
 * round trip and ten times the processor, on the threads that also relay the class's packets. */
#pragma once

#include "transport/credentials.h"

#include <gnutls/gnutls.h>
#include <nng/nng.h>

/* Each returns NNG's error number. The first listener on a port settles TLS for all of them. */
int tls_secure_listener(nng_listener listener, const credentials *hub);
int tls_secure_dialer(nng_dialer dialer, const credentials *station);

/* A session with our choice of version and ciphers, and no time limit. `flags` are gnutls_init's. The caller releases
 * it with gnutls_deinit, also after a failure. */
bool tls_session_begin(gnutls_session_t *session, unsigned flags, gnutls_certificate_credentials_t own);

/* False when the peer has shown none. */
bool tls_read_peer(gnutls_session_t session, certificate *shown);
