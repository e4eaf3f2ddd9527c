/* What the commands that stations and the console connect to have in common. Private to this folder. */
#pragma once

#include "console/flags.h"
#include "server/server.h"

typedef struct hosting {
    server_options server;
    console_wish console;
    const char *ready_path, *data;
    double duration_s;

    /* For the command to fill in. */
    const char *input_path; /* which the ready file must not replace, or NULL */
    const char *recording_path;
} hosting;

/* A child parser, which has the console's flags too. It fills in its input, with the defaults first. */
extern const struct argp hosting_flags;

/* Writes the ready file, and says how to join unless the hub is private. `pages` is NULL for a private hub. */
bool hosting_announce(const hosting *self, const server *hub, const console *pages, error *err);

/* Serves until the duration is over, a stop is requested, or a private hub's station has gone. */
void hosting_run(const hosting *self, server *hub);
