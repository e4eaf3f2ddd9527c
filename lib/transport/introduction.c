#include "transport/introduction.h"

#include "base/clock.h"
#include "base/stop.h"
#include "transport/tls.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#define START_PATIENCE_S 4.0 /* for a hub that was started in the same moment, or again */
#define ANSWER_PATIENCE_S 15.0
#define TRY_AGAIN_S 0.25

enum {
    STOP_CHECK_MS = 100
};

typedef enum answer {
    ANSWER_NONE,
    ANSWER_HANG_UP, /* as from a hub that is stopping, or has just barred this address for another's fault */
    ANSWER_FOREIGN,
    ANSWER_CERTIFICATE,
} answer;

typedef struct call {
    int descriptor;
    certificate *shown;
    answer given;
} call;

static bool await(int descriptor, short events, double deadline_s)
{
    while (!stop_is_requested() && clock_now_s() < deadline_s)
        if (poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, STOP_CHECK_MS) > 0)
            return true;
    return false;
}

static bool connect_to(int descriptor, const struct addrinfo *target, double deadline_s)
{
    int problem = 0;
    return (connect(descriptor, target->ai_addr, target->ai_addrlen) == 0 || errno == EINPROGRESS) &&
           await(descriptor, POLLOUT, deadline_s) &&
           getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem}) == 0 &&
           problem != ECONNREFUSED && problem != EHOSTUNREACH && problem != ENETUNREACH;
}

/* GnuTLS gives no one error for the end of the stream. */
static ssize_t receive_bytes(void *context, void *bytes, size_t size)
{
    call *self = context;
    ssize_t count = recv(self->descriptor, bytes, size, 0);
    if (count == 0 || (count < 0 && errno != EAGAIN))
        self->given = ANSWER_HANG_UP;
    return count;
}

static ssize_t send_bytes(void *context, const void *bytes, size_t size)
{
    call *self = context;
    ssize_t count = send(self->descriptor, bytes, size, MSG_NOSIGNAL);
    if (count < 0)
        self->given = ANSWER_HANG_UP;
    return count;
}

/* Ends the handshake, which has then done its job. */
static int keep_certificate(gnutls_session_t session)
{
    call *self = gnutls_transport_get_ptr(session);
    if (tls_read_peer(session, self->shown) && strcmp(self->shown->names.role, HUB_ROLE) == 0)
        self->given = ANSWER_CERTIFICATE;
    return GNUTLS_E_USER_ERROR;
}

static answer begin_handshake(int descriptor, certificate *shown, double deadline_s)
{
    gnutls_certificate_credentials_t none = NULL;
    gnutls_session_t session = NULL;
    call placed = {descriptor, shown, ANSWER_FOREIGN};
    int result = GNUTLS_E_AGAIN;
    if (gnutls_certificate_allocate_credentials(&none) == 0 &&
        tls_session_begin(&session, GNUTLS_CLIENT | GNUTLS_NONBLOCK, none)) {
        gnutls_transport_set_ptr(session, &placed);
        gnutls_transport_set_pull_function(session, receive_bytes);
        gnutls_transport_set_push_function(session, send_bytes);
        gnutls_session_set_verify_function(session, keep_certificate);
        do
            result = gnutls_handshake(session);
        while (result == GNUTLS_E_AGAIN && await(descriptor, POLLIN, deadline_s));
    }
    gnutls_deinit(session);
    gnutls_certificate_free_credentials(none);
    return result == GNUTLS_E_AGAIN ? ANSWER_NONE : placed.given;
}

static answer place_call(const struct addrinfo *target, certificate *shown, double deadline_s)
{
    int descriptor = socket(target->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return ANSWER_NONE;
    answer given =
        connect_to(descriptor, target, deadline_s) ? begin_handshake(descriptor, shown, deadline_s) : ANSWER_NONE;
    close(descriptor);
    return given;
}

bool introduction_make(certificate *shown, const hub_address *address, error *err)
{
    struct addrinfo *target = hub_address_resolve(address);
    if (target == NULL)
        return error_set(err, "no machine called %s is known on this network; give --hub the hub's address instead",
                         address->host);
    double contact_s = clock_now_s();
    double deadline_s = contact_s + ANSWER_PATIENCE_S;
    answer given;
    while ((given = place_call(target, shown, deadline_s)) <= ANSWER_HANG_UP) {
        if (given == ANSWER_HANG_UP)
            contact_s = clock_now_s();
        if (stop_is_requested() || clock_now_s() > fmin(contact_s + START_PATIENCE_S, deadline_s))
            break;
        clock_sleep(TRY_AGAIN_S);
    }
    freeaddrinfo(target);
    if (given == ANSWER_FOREIGN)
        return hub_address_explain_stranger(address, err);
    return given == ANSWER_CERTIFICATE || hub_address_explain_silence(address, err);
}
