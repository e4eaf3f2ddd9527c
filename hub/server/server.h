/* The shell round the hub's logic: it owns the port, the clock and the city's file. One thread runs it. */
#pragma once

#include "base/error.h"
#include "school/school.h"

typedef struct server server;

typedef struct server_options {
    const char *city_path; /* any file will do: the server only passes it on */
    uint16_t port;         /* 0 picks a free one */
    world_conditions conditions;
    bool is_private; /* logs nothing, and lets its station pause the world */
} server_options;

/* Listens from now on. NULL on failure. */
server *server_open(const server_options *options, error *err);
void server_close(server *self);

uint16_t server_port(const server *self);
world *server_first_world(const server *self);

school *server_school(const server *self);

/* From any other thread: runs `work` on the server's own, between two packets, and waits for it. False, with nothing
 * done, once the server has stopped. */
bool server_call(server *self, void (*work)(void *context, school *host), void *context);

/* From any other thread: school_command. A "city" is compiled first, on the caller's thread. NULL on failure. */
json_t *server_command(server *self, const json_t *request, error *err);

/* Serves for about this long. */
void server_run_for(server *self, double duration_s);
