/* Gathers what NNG's threads receive, for one thread to take in order. Private to this folder.
 *
 * Closing a WebSocket socket while a peer dials can hang or crash NNG 1.5, so sockets stay open until the program
 * ends, and so does the inbox that they deliver to. */
#pragma once

#include <nng/nng.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct inbox inbox;

/* A message, or with none the news that a pipe has come or gone. */
typedef struct letter {
    int tag;
    nng_pipe pipe;
    nng_msg *message;
} letter;

/* Every send wakes one of NNG's workers. If it may then interrupt the sender, a program that sends much spends half of
 * its time changing threads. With `sends_much`, each worker that delivers here gives that right up. */
inbox *inbox_create(bool sends_much);

/* Delivers the socket's messages from now on, under `tag`. */
void inbox_receive_from(inbox *self, nng_socket socket, int tag);

/* These two may be called from any thread. inbox_wake neither locks nor allocates. */
void inbox_post(inbox *self, letter item);
void inbox_wake(inbox *self);

/* The next letter, valid until the next call. NULL at `until_s` on the monotonic clock, or when woken. */
letter *inbox_take(inbox *self, double until_s);

/* Sends a message, or frees it when the socket cannot take it. */
void send_or_drop(nng_socket socket, nng_msg *message);
nng_msg *message_of(const void *bytes, size_t size);
