/* The framing is that of RFC 6455. */
#include "support/websocket.h"

#include "support/testing.h"

#include <arpa/inet.h>
#include <glib.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    WHOLE_BINARY_FRAME = 0x82,
    MASKED = 0x80,
    LENGTH_IN_TWO_BYTES = 126,
    MASK_BYTES = 4,
    BUFFER_BYTES = 16384,
};

#define HANDSHAKE                                                                                                      \
    "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"                              \
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"                                     \
    "Sec-WebSocket-Protocol: %s.sp.nanomsg.org\r\n\r\n"
#define HEADER_END "\r\n\r\n"

struct websocket {
    int descriptor;
    uint64_t bytes_read;
    size_t start, end;
    uint8_t buffer[BUFFER_BYTES];
};

websocket *websocket_open(uint16_t port, const char *path, const char *peer)
{
    websocket *self = g_new0(websocket, 1);
    self->descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    setsockopt(self->descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_that(connect(self->descriptor, (struct sockaddr *)&address, sizeof address) == 0, "cannot reach %u", port);
    dprintf(self->descriptor, HANDSHAKE, path, peer);

    const uint8_t *header_end = NULL;
    while ((header_end = memmem(self->buffer, self->end, HEADER_END, strlen(HEADER_END))) == NULL)
        websocket_fill(self);
    assert_that(g_str_has_prefix((const char *)self->buffer, "HTTP/1.1 101"), "%s: %.40s", path, self->buffer);
    self->start = (size_t)(header_end - self->buffer) + strlen(HEADER_END);
    return self;
}

void websocket_close(websocket *self)
{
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

void websocket_send(websocket *self, const void *bytes, size_t size)
{
    /* A mask of zeros leaves the bytes as they are. */
    uint8_t header[4 + MASK_BYTES] = {WHOLE_BINARY_FRAME, (uint8_t)(MASKED | size)};
    size_t header_size = 2 + MASK_BYTES;
    if (size >= LENGTH_IN_TWO_BYTES) {
        header[1] = MASKED | LENGTH_IN_TWO_BYTES;
        memcpy(header + 2, &(uint16_t){htons((uint16_t)size)}, sizeof(uint16_t));
        header_size += sizeof(uint16_t);
    }
    struct iovec parts[] = {{header, header_size}, {(void *)bytes, size}};
    ssize_t sent = sendmsg(self->descriptor, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL);
    assert_that(sent == (ssize_t)(header_size + size), "the other end has closed");
}

void websocket_fill(websocket *self)
{
    self->end -= self->start;
    memmove(self->buffer, self->buffer + self->start, self->end);
    self->start = 0;
    ssize_t size = read(self->descriptor, self->buffer + self->end, sizeof self->buffer - self->end);
    assert_that(size > 0, "the other end has closed");
    self->end += (size_t)size;
    self->bytes_read += (uint64_t)size;
}

const uint8_t *websocket_next(websocket *self, size_t *size)
{
    const uint8_t *frame = self->buffer + self->start;
    size_t available = self->end - self->start;
    size_t header_size = available >= 2 && frame[1] == LENGTH_IN_TWO_BYTES ? 4 : 2;
    if (available < header_size)
        return NULL;
    assert_that(frame[0] == WHOLE_BINARY_FRAME && frame[1] <= LENGTH_IN_TWO_BYTES, "frame %#x is unexpected", frame[0]);
    *size = header_size == 2 ? frame[1] : (size_t)frame[2] << 8 | frame[3];
    if (available < header_size + *size)
        return NULL;
    self->start += header_size + *size;
    return frame + header_size;
}
