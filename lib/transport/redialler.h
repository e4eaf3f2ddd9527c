/* Keeps a socket's connections to a hub open, one for each strand. Private to this folder. For one thread; it lasts
 * until the program ends (see inbox.h).
 *
 * NNG 1.5 stops redialling for good when a dial is cut at the wrong moment, and can crash when a dialler is closed in
 * the middle of one. So each strand has a thread that makes one dialler for each try, and a dialler is closed only when
 * its dial has failed or its connection has ended. NNG fails a dial that has connected and is then
 * unanswered for 2 s.
 *
 * NNG also never notices a connection that ends between two of its reads. So the thread asks for the peer's address now
 * and then, which the kernel gives only while there is a peer. */
#pragma once

#include "transport/credentials.h"
#include "transport/doors.h"
#include "transport/inbox.h"

typedef struct redialler redialler;

typedef struct redialler_options {
    const hub_address *address; /* this and the next must last */
    const credentials *station;
    inbox *changes; /* gets a letter with `tag` when a connection opens or closes */
    int tag;
} redialler_options;

redialler *redialler_create(nng_socket socket, const redialler_options *options);

/* Closes a connection to any other path. NULL stops dialling. */
void redialler_aim(redialler *self, strand which, const char *path);

/* Closes every connection, which is then dialled again. */
void redialler_cut(redialler *self);

bool redialler_is_open(const redialler *self, strand which);
