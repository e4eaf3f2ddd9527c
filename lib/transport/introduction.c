#include "transport/introduction.h"

#include "base/clock.h"
#include "base/stop.h"

#include <errno.h>
#include <glib.h>
#include <mbedtls/ssl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define START_PATIENCE_S 4.0 /* for a hub that was started in the same moment */
#define ANSWER_PATIENCE_S 15.0
#define TRY_AGAIN_S 0.25

enum {
    STOP_CHECK_MS = 100
};

typedef struct call {
    int descriptor;
    double deadline_s;
    bool has_heard, has_certificate;
    certificate shown;
} call;

static bool await(const call *self, short events)
{
    while (!stop_is_requested() && clock_now_s() < self->deadline_s)
        if (poll(&(struct pollfd){.fd = self->descriptor, .events = events}, 1, STOP_CHECK_MS) > 0)
            return true;
    return false;
}

static int send_bytes(void *context, const unsigned char *bytes, size_t size)
{
    const call *self = context;
    return await(self, POLLOUT) ? (int)send(self->descriptor, bytes, size, MSG_NOSIGNAL) : -1;
}

static int receive_bytes(void *context, unsigned char *bytes, size_t size)
{
    call *self = context;
    int count = await(self, POLLIN) ? (int)recv(self->descriptor, bytes, size, 0) : -1;
    self->has_heard |= count > 0;
    return count;
}

/* Ends the handshake, which has then done its job. */
static int keep_certificate(void *context, mbedtls_x509_crt *shown, __attribute__((unused)) int depth,
                            __attribute__((unused)) uint32_t *flags)
{
    call *self = context;
    self->has_certificate = certificate_read(&self->shown, shown->raw.p, shown->raw.len);
    return MBEDTLS_ERR_X509_FATAL_ERROR;
}

static void begin_handshake(call *self)
{
    /* The hub prepares a key on the best curve that is offered, and this one costs it least. */
    static const mbedtls_ecp_group_id curves[] = {MBEDTLS_ECP_DP_SECP256R1, MBEDTLS_ECP_DP_NONE};
    mbedtls_ssl_config settings;
    mbedtls_ssl_context tls;
    mbedtls_ssl_config_init(&settings);
    mbedtls_ssl_init(&tls);
    mbedtls_ssl_config_defaults(&settings, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                                MBEDTLS_SSL_PRESET_DEFAULT);
    mbedtls_ssl_conf_rng(&settings, certificate_randomness, NULL);
    mbedtls_ssl_conf_curves(&settings, curves);
    mbedtls_ssl_conf_authmode(&settings, MBEDTLS_SSL_VERIFY_OPTIONAL);
    mbedtls_ssl_conf_verify(&settings, keep_certificate, self);
    if (mbedtls_ssl_setup(&tls, &settings) == 0 && mbedtls_ssl_set_hostname(&tls, HUB_ROLE) == 0) {
        mbedtls_ssl_set_bio(&tls, self, send_bytes, receive_bytes, NULL);
        mbedtls_ssl_handshake(&tls);
    }
    mbedtls_ssl_free(&tls);
    mbedtls_ssl_config_free(&settings);
}

static void place_call(call *self, const struct addrinfo *target)
{
    self->descriptor = socket(target->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (self->descriptor < 0)
        return;
    if (connect(self->descriptor, target->ai_addr, target->ai_addrlen) == 0 || errno == EINPROGRESS)
        begin_handshake(self);
    close(self->descriptor);
}

bool introduction_make(credentials *station, const hub_address *address, const join_code *code, error *err)
{
    struct addrinfo *target = hub_address_resolve(address);
    if (target == NULL)
        return error_set(err, "no machine called %s is known on this network; give --hub the hub's address instead",
                         address->host);
    double began_s = clock_now_s();
    call attempt = {.deadline_s = began_s + ANSWER_PATIENCE_S};
    place_call(&attempt, target);
    while (!attempt.has_heard && !stop_is_requested() && clock_now_s() < began_s + START_PATIENCE_S) {
        clock_sleep(TRY_AGAIN_S);
        place_call(&attempt, target);
    }
    freeaddrinfo(target);

    if (!attempt.has_heard)
        return hub_address_explain_silence(address, err);
    if (!attempt.has_certificate || strcmp(attempt.shown.names.role, HUB_ROLE) != 0)
        return hub_address_explain_stranger(address, err);
    return station_credentials_make(station, code, &attempt.shown, err) ||
           error_set(err, "%s:%u: %s", address->host, address->port, err->message);
}
