/* The framing is that of RFC 6455. */
#include "support/network/websocket.h"

#include "support/testing.h"
#include "transport/doors.h"
#include "transport/introduction.h"
#include "transport/tls.h"

#include <arpa/inet.h>
#include <glib.h>
#include <math.h>
#include <netinet/tcp.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    WHOLE_BINARY_FRAME = 0x82,
    CLOSING_FRAME = 0x88,
    MASKED = 0x80,
    LENGTH_IN_TWO_BYTES = 126,
    MASK_BYTES = 4,
    REQUEST_HEADER_BYTES = 4,
    BUFFER_BYTES = 32768,
};

#define HANDSHAKE                                                                                                      \
    "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"                              \
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"                                     \
    "Sec-WebSocket-Protocol: %s.sp.nanomsg.org\r\n\r\n"
#define CONNECT_PATIENCE_S 30.0
#define HEADER_END "\r\n\r\n"

struct websocket {
    int descriptor;
    gnutls_session_t tls;
    uint64_t bytes_read;
    size_t start, end;
    uint8_t buffer[BUFFER_BYTES];
};

struct websocket_dialer {
    uint16_t port;
    gnutls_certificate_credentials_t own;
};

static credentials credentials_for(uint16_t port, const char *code)
{
    error err;
    if (code == NULL) {
        hub_credentials other;
        assert_that(hub_credentials_make(&other, &(hub_key_options){0}, &err), "%s", err.message);
        return other.tls;
    }
    join_code parsed;
    certificate shown;
    credentials station;
    assert_that(join_code_parse(&parsed, code, &err) &&
                    introduction_make(&shown, &(hub_address){LOOPBACK_HOST, port}, &err) &&
                    station_credentials_make(&station, &parsed, &shown, &err),
                "%s", err.message);
    return station;
}

websocket_dialer *websocket_dialer_create(uint16_t port, const char *code)
{
    certified_key own = credentials_for(port, code).own;
    gnutls_datum_t shown = {(uint8_t *)own.certificate.pem, (unsigned)strlen(own.certificate.pem)};
    gnutls_datum_t key = {(uint8_t *)own.key_pem, (unsigned)strlen(own.key_pem)};
    websocket_dialer *self = g_new0(websocket_dialer, 1);
    self->port = port;
    assert_true(gnutls_certificate_allocate_credentials(&self->own) == 0 &&
                gnutls_certificate_set_x509_key_mem(self->own, &shown, &key, GNUTLS_X509_FMT_PEM) == 0);
    return self;
}

void websocket_dialer_free(websocket_dialer *self)
{
    gnutls_certificate_free_credentials(self->own);
    g_free(self);
}

int loopback_connect(uint16_t port, double limit_s)
{
    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval limit = {(time_t)limit_s, (suseconds_t)(fmod(limit_s, 1) * G_USEC_PER_SEC)};
    setsockopt(descriptor, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

websocket *websocket_connect(websocket_dialer *dialer)
{
    websocket *self = g_new0(websocket, 1);
    self->descriptor = loopback_connect(dialer->port, CONNECT_PATIENCE_S);
    assert_true(tls_session_begin(&self->tls, GNUTLS_CLIENT | GNUTLS_NO_SIGNAL, dialer->own));
    gnutls_transport_set_int(self->tls, self->descriptor);
    if (gnutls_handshake(self->tls) == 0)
        return self;
    websocket_close(self);
    return NULL;
}

bool websocket_write(websocket *self, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = gnutls_record_send(self->tls, (const uint8_t *)bytes + done, size - done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

void websocket_change_key(websocket *self)
{
    setsockopt(self->descriptor, IPPROTO_TCP, TCP_CORK, &(int){1}, sizeof(int));
    assert_int_equal(gnutls_session_key_update(self->tls, 0), 0);
}

websocket *websocket_open(websocket_dialer *dialer, const char *path, const char *peer)
{
    websocket *self = websocket_connect(dialer);
    g_autofree char *request = g_strdup_printf(HANDSHAKE, path, peer);
    bool is_open = self != NULL && websocket_write(self, request, strlen(request));
    const uint8_t *header_end = NULL;
    while (is_open && (header_end = memmem(self->buffer, self->end, HEADER_END, strlen(HEADER_END))) == NULL)
        is_open = websocket_fill(self);
    if (!is_open || !g_str_has_prefix((const char *)self->buffer, "HTTP/1.1 101")) {
        websocket_close(self);
        return NULL;
    }
    self->start = (size_t)(header_end - self->buffer) + strlen(HEADER_END);
    return self;
}

void websocket_close(websocket *self)
{
    if (self == NULL)
        return;
    gnutls_deinit(self->tls);
    close(self->descriptor);
    g_free(self);
}

int websocket_descriptor(const websocket *self)
{
    return self->descriptor;
}

uint64_t websocket_bytes_read(const websocket *self)
{
    return self->bytes_read;
}

bool websocket_send(websocket *self, const void *bytes, size_t size)
{
    /* A mask of zeros leaves the bytes as they are. */
    uint8_t header[4 + MASK_BYTES] = {WHOLE_BINARY_FRAME, (uint8_t)(MASKED | size)};
    size_t header_size = 2 + MASK_BYTES;
    if (size >= LENGTH_IN_TWO_BYTES) {
        header[1] = MASKED | LENGTH_IN_TWO_BYTES;
        memcpy(header + 2, &(uint16_t){htons((uint16_t)size)}, sizeof(uint16_t));
        header_size += sizeof(uint16_t);
    }
    g_autoptr(GByteArray) frame = g_byte_array_append(g_byte_array_new(), header, (guint)header_size);
    g_byte_array_append(frame, bytes, (guint)size);
    return websocket_write(self, frame->data, frame->len);
}

bool websocket_fill(websocket *self)
{
    self->end -= self->start;
    memmove(self->buffer, self->buffer + self->start, self->end);
    self->start = 0;
    ssize_t size = gnutls_record_recv(self->tls, self->buffer + self->end, sizeof self->buffer - self->end);
    if (size <= 0)
        return false;
    self->end += (size_t)size;
    self->bytes_read += (uint64_t)size;
    return true;
}

const uint8_t *websocket_next(websocket *self, size_t *size)
{
    const uint8_t *frame = self->buffer + self->start;
    size_t available = self->end - self->start;
    size_t header_size = available >= 2 && frame[1] == LENGTH_IN_TWO_BYTES ? 4 : 2;
    if (available < header_size || frame[0] == CLOSING_FRAME)
        return NULL;
    assert_that(frame[0] == WHOLE_BINARY_FRAME && frame[1] <= LENGTH_IN_TWO_BYTES, "frame %#x is unexpected", frame[0]);
    *size = header_size == 2 ? frame[1] : (size_t)frame[2] << 8 | frame[3];
    if (available < header_size + *size)
        return NULL;
    self->start += header_size + *size;
    return frame + header_size;
}

bool websocket_open_slot(websocket_dialer *dialer, unsigned slot, const uint8_t *key, websocket **up, websocket **down)
{
    char key_text[DOOR_KEY_TEXT_CAPACITY];
    sodium_bin2hex(key_text, sizeof key_text, key, STATION_KEY_BYTES);
    g_autofree char *up_path = g_strconcat(UP_PATH "?", key_text, NULL);
    g_autofree char *down_path = g_strdup_printf(SLOT_PATH_FORMAT "?%s", slot, key_text);
    *down = websocket_open(dialer, down_path, "pub");
    *up = websocket_open(dialer, up_path, "sub");
    return *up != NULL && *down != NULL;
}

desk_reply websocket_await_desk(websocket *self)
{
    size_t size = 0;
    const uint8_t *answer = NULL;
    while ((answer = websocket_next(self, &size)) == NULL)
        if (!websocket_fill(self))
            return (desk_reply){.topic = DESK_REFUSAL, .refusal = REFUSAL_MALFORMED};
    return desk_reply_decode(answer + REQUEST_HEADER_BYTES, size - REQUEST_HEADER_BYTES);
}

desk_reply websocket_ask_desk(websocket *self, const desk_request *request)
{
    uint8_t bytes[REQUEST_HEADER_BYTES + DESK_MOST_BYTES] = {0x80}; /* the top bit ends NNG's header */
    websocket_send(self, bytes, REQUEST_HEADER_BYTES + desk_request_encode(request, bytes + REQUEST_HEADER_BYTES));
    return websocket_await_desk(self);
}
