/* A bare WebSocket client that speaks to an NNG socket on loopback. A benchmark needs hundreds of stations on one core,
 * and NNG's own client would cost more than the hub that is being measured. Failures end the test. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct websocket websocket;

/* `peer` is the protocol at the other end: "pub", "sub" or "rep". */
websocket *websocket_open(uint16_t port, const char *path, const char *peer);
void websocket_close(websocket *self);

int websocket_descriptor(const websocket *self);
uint64_t websocket_bytes_read(const websocket *self);

/* At most 65,535 bytes. */
void websocket_send(websocket *self, const void *bytes, size_t size);

/* Reads once, waiting if nothing has come. */
void websocket_fill(websocket *self);

/* The next whole message that has been read, valid until the next fill. NULL when there is none. */
const uint8_t *websocket_next(websocket *self, size_t *size);
