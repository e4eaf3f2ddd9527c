/* The shell round the hub's logic: it owns the port, the clock and the cities' files. One thread runs it. */
#pragma once

#include "base/error.h"
#include "school/school.h"
#include "transport/credentials.h"

typedef struct server server;

typedef struct server_options {
    uint16_t port;       /* 0 picks a free one */
    bool is_private;     /* logs nothing, and lets its station pause the world */
    hub_key_options key; /* default: a code for this run only, on loopback */
} server_options;

/* Takes the port. Its school has the usual parts; add any others, and then call server_begin. NULL on failure. */
server *server_open(const server_options *options, error *err);
void server_close(server *self);

/* Runs the first "load" command, which may take an import. A new clock starts after it. */
bool server_begin(server *self, const json_t *load, error *err);

/* From now on server_call does nothing, and those who wait in it return. */
void server_stop(server *self);

uint16_t server_port(const server *self);
const hub_credentials *server_credentials(const server *self);

/* Says on standard error how to join. The code is shown only on a terminal, so that it stays out of logs. */
void server_invite(const server *self);

school *server_school(const server *self);

/* The hub's clock at this instant, which is ahead of school_time while a command runs. 0 until it has started. */
double server_time(const server *self);

/* From any other thread: runs `work` on the server's own, between two packets, and waits for it. False, with nothing
 * done, once the server has stopped. */
bool server_call(server *self, void (*work)(void *context, school *host), void *context);

/* From any other thread: school_command. Its cities are compiled and read first, on the caller's thread. NULL on
 * failure. */
json_t *server_command(server *self, const json_t *request, error *err);

/* Serves for about this long. */
void server_run_for(server *self, double duration_s);
