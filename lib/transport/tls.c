#include "transport/tls.h"

#include <errno.h>
#include <nng/supplemental/tls/engine.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

#if NNG_MAJOR_VERSION != 1 || NNG_MINOR_VERSION < 5
#error "Causeway needs NNG 1.5 or a later 1.x"
#endif

#define PRIORITIES "NONE:+VERS-TLS1.3:+GROUP-X25519:+SIGN-ECDSA-SECP256R1-SHA256:+AES-128-GCM:+AEAD"

bool tls_session_begin(gnutls_session_t *session, unsigned flags, gnutls_certificate_credentials_t own)
{
    if (gnutls_init(session, flags | GNUTLS_NO_TICKETS) != 0)
        return false;
    gnutls_handshake_set_timeout(*session, 0);
    return gnutls_priority_set_direct(*session, PRIORITIES, NULL) == 0 &&
           gnutls_credentials_set(*session, GNUTLS_CRD_CERTIFICATE, own) == 0;
}

bool tls_read_peer(gnutls_session_t session, certificate *shown)
{
    unsigned count = 0;
    const gnutls_datum_t *chain = gnutls_certificate_get_peers(session, &count);
    return chain != NULL && count > 0 && certificate_read(shown, chain->data, chain->size);
}

/* ---- The engine's settings. NNG hands them over zeroed, and they trust nobody until they are given a certificate. */

struct nng_tls_engine_config {
    bool is_server, has_trust;
    gnutls_certificate_credentials_t own;
    certificate trusted;
};

static int begin_settings(nng_tls_engine_config *self, nng_tls_mode mode)
{
    self->is_server = mode == NNG_TLS_MODE_SERVER;
    return gnutls_certificate_allocate_credentials(&self->own) == 0 ? 0 : NNG_ENOMEM;
}

static void end_settings(nng_tls_engine_config *self)
{
    gnutls_certificate_free_credentials(self->own);
}

static int trust(nng_tls_engine_config *self, const char *pem, __attribute__((unused)) const char *revoked)
{
    self->has_trust = certificate_read_pem(&self->trusted, pem);
    return self->has_trust ? 0 : NNG_ECRYPTO;
}

static gnutls_datum_t datum_of(const char *text)
{
    return (gnutls_datum_t){(uint8_t *)text, (unsigned)strlen(text)};
}

static int take_own(nng_tls_engine_config *self, const char *pem, const char *key_pem,
                    __attribute__((unused)) const char *password)
{
    gnutls_datum_t shown = datum_of(pem), key = datum_of(key_pem);
    gnutls_certificate_set_flags(self->own, GNUTLS_CERTIFICATE_SKIP_KEY_CERT_MATCH);
    return gnutls_certificate_set_x509_key_mem(self->own, &shown, &key, GNUTLS_X509_FMT_PEM) == 0 ? 0 : NNG_ECRYPTO;
}

/* NNG gives each dialler the host's name, which a pinned key makes needless. */
static int ignore_name(__attribute__((unused)) nng_tls_engine_config *self, __attribute__((unused)) const char *name)
{
    return 0;
}

/* ---- The engine's connections */

enum {
    LONGEST_FRAME_HEADER = 14,
    LONGEST_RECORD = 16384,
    LONGEST_DIAL_MS = 4500, /* NNG allows 2 s for its request, and 2 s for the answer */
};

struct nng_tls_engine_conn {
    void *carrier;
    const nng_tls_engine_config *settings;
    gnutls_session_t session;
    int standing; /* NNG_EAGAIN during the handshake, and then its outcome for good */
    bool must_wait;
    nng_aio *dial_timer; /* NULL at the hub */
    atomic_bool has_heard;

    uint8_t header[LONGEST_FRAME_HEADER];
    size_t header_size; /* 0 when none is held back */
    bool is_inside_payload;
};

static ssize_t count_carried(nng_tls_engine_conn *self, int result, size_t size)
{
    self->must_wait = result == NNG_EAGAIN;
    if (result == 0)
        return (ssize_t)size;
    gnutls_transport_set_errno(self->session, self->must_wait ? EAGAIN : EIO);
    return -1;
}

static ssize_t push(void *context, const void *bytes, size_t size)
{
    nng_tls_engine_conn *self = context;
    int result = nng_tls_engine_send(self->carrier, bytes, &size);
    return count_carried(self, result, size);
}

static ssize_t pull(void *context, void *bytes, size_t size)
{
    nng_tls_engine_conn *self = context;
    int result = nng_tls_engine_recv(self->carrier, bytes, &size);
    return count_carried(self, result, size);
}

static int check_peer(gnutls_session_t session)
{
    const nng_tls_engine_config *settings = ((nng_tls_engine_conn *)gnutls_transport_get_ptr(session))->settings;
    certificate shown;
    bool is_trusted = settings->has_trust && tls_read_peer(session, &shown) &&
                      memcmp(shown.key_digest, settings->trusted.key_digest, sizeof shown.key_digest) == 0;
    return is_trusted ? 0 : GNUTLS_E_CERTIFICATE_ERROR;
}

/* When NNG gives up a dial, it may wait for a read or write that will never end, on the one thread that clears away all
 * of the program's connections. Closing the carrier, which is a stream, ends them. */
static void end_if_unanswered(void *context)
{
    nng_tls_engine_conn *self = context;
    if (nng_aio_result(self->dial_timer) == 0 && !self->has_heard)
        nng_stream_close(self->carrier);
}

static int time_dial(nng_tls_engine_conn *self)
{
    int result = nng_aio_alloc(&self->dial_timer, end_if_unanswered, self);
    if (result == 0)
        nng_sleep_aio(LONGEST_DIAL_MS, self->dial_timer);
    return result;
}

static int begin_connection(nng_tls_engine_conn *self, void *carrier, nng_tls_engine_config *settings)
{
    *self = (nng_tls_engine_conn){.carrier = carrier, .settings = settings, .standing = NNG_EAGAIN};
    if (!tls_session_begin(&self->session, GNUTLS_NONBLOCK | (settings->is_server ? GNUTLS_SERVER : GNUTLS_CLIENT),
                           settings->own))
        return self->standing = NNG_ECRYPTO;
    if (settings->is_server)
        gnutls_certificate_server_set_request(self->session, GNUTLS_CERT_REQUIRE);
    gnutls_session_set_verify_function(self->session, check_peer);
    gnutls_transport_set_ptr(self->session, self);
    gnutls_transport_set_push_function(self->session, push);
    gnutls_transport_set_pull_function(self->session, pull);
    return settings->is_server ? 0 : time_dial(self);
}

static void end_connection(nng_tls_engine_conn *self)
{
    nng_aio_stop(self->dial_timer);
    nng_aio_free(self->dial_timer);
    gnutls_deinit(self->session);
}

/* The WebSocket inside has a closing of its own. */
static void close_silently(__attribute__((unused)) nng_tls_engine_conn *self)
{
}

static int error_of(ssize_t result)
{
    return result == GNUTLS_E_AGAIN ? NNG_EAGAIN : NNG_ECRYPTO;
}

static int shake_hands(nng_tls_engine_conn *self)
{
    if (self->standing == NNG_EAGAIN) {
        int result = gnutls_handshake(self->session);
        self->standing = result == 0 ? 0 : error_of(result);
    }
    return self->standing;
}

static bool is_verified(nng_tls_engine_conn *self)
{
    return self->standing == 0;
}

/* NNG writes a WebSocket frame's header and its payload apart, which would make two packets of every message. So a
 * header is held back for its payload, which in our protocol is never empty. */
static int send_bytes(nng_tls_engine_conn *self, const uint8_t *bytes, size_t *size)
{
    if (shake_hands(self) != 0)
        return self->standing;
    if (*size <= sizeof self->header && self->header_size == 0 && !self->is_inside_payload) {
        memcpy(self->header, bytes, self->header_size = *size);
        return 0;
    }
    uint8_t record[LONGEST_RECORD];
    size_t taken = MIN(*size, sizeof record - self->header_size);
    memcpy(mempcpy(record, self->header, self->header_size), bytes, taken);
    ssize_t count = gnutls_record_send(self->session, record, self->header_size + taken);
    if (count <= (ssize_t)self->header_size)
        return error_of(count);
    taken = (size_t)count - self->header_size;
    self->is_inside_payload = taken < *size;
    self->header_size = 0;
    *size = taken;
    return 0;
}

static int receive_bytes(nng_tls_engine_conn *self, uint8_t *bytes, size_t *size)
{
    if (shake_hands(self) != 0)
        return self->standing;
    /* GnuTLS also says "again" after a change of key, and NNG would then wait for bytes that it already has. */
    ssize_t count = GNUTLS_E_AGAIN;
    for (self->must_wait = false; count == GNUTLS_E_AGAIN && !self->must_wait;)
        count = gnutls_record_recv(self->session, bytes, *size);
    *size = (size_t)count;
    if (count > 0)
        atomic_store_explicit(&self->has_heard, true, memory_order_relaxed);
    return count > 0 ? 0 : error_of(count);
}

/* ---- Handing it to NNG */

static void install_engine(void)
{
    static nng_tls_engine_config_ops settings = {.size = sizeof(nng_tls_engine_config),
                                                 .init = begin_settings,
                                                 .fini = end_settings,
                                                 .server = ignore_name,
                                                 .ca_chain = trust,
                                                 .own_cert = take_own};
    static nng_tls_engine_conn_ops connections = {.size = sizeof(nng_tls_engine_conn),
                                                  .init = begin_connection,
                                                  .fini = end_connection,
                                                  .close = close_silently,
                                                  .handshake = shake_hands,
                                                  .recv = receive_bytes,
                                                  .send = send_bytes,
                                                  .verified = is_verified};
    static const nng_tls_engine engine = {.version = NNG_TLS_ENGINE_VERSION,
                                          .config_ops = &settings,
                                          .conn_ops = &connections,
                                          .name = "gnutls",
                                          .description = "GnuTLS with one pinned key"};
    /* Never undone, so that the program's end does not take GnuTLS apart under NNG's threads. */
    gnutls_global_init();
    nng_tls_engine_register(&engine);
}

/* NNG has started by now, and has put its own engine in place. On success the caller frees the settings. */
static int configure(nng_tls_config **made, nng_tls_mode mode, const credentials *side)
{
    static pthread_once_t installed = PTHREAD_ONCE_INIT;
    pthread_once(&installed, install_engine);
    int result = nng_tls_config_alloc(made, mode);
    if (result != 0)
        return result;
    result = nng_tls_config_own_cert(*made, side->own.certificate.pem, side->own.key_pem, NULL);
    if (result == 0)
        result = nng_tls_config_ca_chain(*made, side->peer.pem, NULL);
    if (result != 0)
        nng_tls_config_free(*made);
    return result;
}

int tls_secure_listener(nng_listener listener, const credentials *hub)
{
    nng_tls_config *settings = NULL;
    int result = configure(&settings, NNG_TLS_MODE_SERVER, hub);
    if (result != 0)
        return result;
    result = nng_listener_set_ptr(listener, NNG_OPT_TLS_CONFIG, settings);
    nng_tls_config_free(settings);
    return result;
}

int tls_secure_dialer(nng_dialer dialer, const credentials *station)
{
    nng_tls_config *settings = NULL;
    int result = configure(&settings, NNG_TLS_MODE_CLIENT, station);
    if (result != 0)
        return result;
    result = nng_dialer_set_ptr(dialer, NNG_OPT_TLS_CONFIG, settings);
    nng_tls_config_free(settings);
    return result;
}
