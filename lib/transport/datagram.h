/* UDP over IPv4, for other simulators and instruments. Neither sending nor receiving ever waits. */
#pragma once

#include "base/error.h"

#include <netinet/in.h>
#include <stddef.h>

/* The zero value is closed: it sends nothing, and nothing comes. */
typedef struct datagram_socket {
    bool is_open;
    int descriptor;
    struct sockaddr_in address;
} datagram_socket;

/* `where` is HOST:PORT, with a unicast, multicast or broadcast address. NULL leaves it closed. */
bool datagram_open_sender(datagram_socket *self, const char *where, error *err);

/* `where` is [ADDRESS:]PORT. With no address it hears this machine only; a multicast group is joined. */
bool datagram_open_listener(datagram_socket *self, const char *where, error *err);

void datagram_close(datagram_socket *self);

/* A packet that cannot go is dropped, as it might be on the way. */
void datagram_send(const datagram_socket *self, const void *bytes, size_t size);

/* The size of the next packet, cut to `capacity`, or 0 when none is waiting. */
size_t datagram_receive(const datagram_socket *self, void *bytes, size_t capacity);
