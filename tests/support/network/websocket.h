/* A bare WebSocket client that speaks TLS to an NNG socket on loopback. A benchmark needs hundreds of stations on one
 * core, and NNG's own client would cost more than the hub that is being measured.  */
#pragma once

#include "protocol/desk.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct websocket websocket;

typedef struct websocket_dialer websocket_dialer;

/* It must outlast its connections. With no code, it has a key that the hub does not know. */
websocket_dialer *websocket_dialer_create(uint16_t port, const char *code);
void websocket_dialer_free(websocket_dialer *self);

/* A plain TCP connection to loopback. -1 when it has not opened within the limit. */
int loopback_connect(uint16_t port, double limit_s);

/* Only TLS, for a test that speaks its own HTTP. NULL when the handshake fails; the hub judges the key after it. */
websocket *websocket_connect(websocket_dialer *dialer);

/* Bytes as they are, with no frame. False once the other end has closed. */
bool websocket_write(websocket *self, const void *bytes, size_t size);

/* Changes the key of what is sent, and holds that news back so that it shares a packet with what follows. */
void websocket_change_key(websocket *self);

/* `peer` is the protocol at the other end: "pub", "sub" or "rep". NULL when the hub does not let it in. */
websocket *websocket_open(websocket_dialer *dialer, const char *path, const char *peer);
void websocket_close(websocket *self); /* takes NULL */

/* Both of a station's paths for packets. The caller closes them either way. */
bool websocket_open_slot(websocket_dialer *dialer, unsigned slot, const uint8_t *key, websocket **up, websocket **down);

/* On a connection to the desk. One that closes gives a refusal. */
desk_reply websocket_ask_desk(websocket *self, const desk_request *request);
desk_reply websocket_await_desk(websocket *self);

int websocket_descriptor(const websocket *self);
uint64_t websocket_bytes_read(const websocket *self);

/* At most 65,535 bytes. False once the other end has closed. */
bool websocket_send(websocket *self, const void *bytes, size_t size);

/* Reads once, waiting if nothing has come. False once the other end has closed. */
bool websocket_fill(websocket *self);

/* The next whole message that has been read, valid until the next fill. NULL when there is none. */
const uint8_t *websocket_next(websocket *self, size_t *size);
