/* The console's flags, for the commands that serve one. */
#pragma once

#include "console/console.h"

#include <argp.h>

typedef struct console_wish {
    console_options options;
    bool has_port, wants_browser;
} console_wish;

/* A child parser, whose input is a zeroed console_wish. */
extern const struct argp console_flags;

/* Opens the console that was asked for. With no port given, it has the usual one if the hub has. NULL on failure. */
console *console_open_as_wished(const console_wish *wish, server *hub, const char *data_folder, error *err);

/* Says where it is, and opens the browser if that was asked for. Only a terminal is given a way in. */
bool console_announce(const console *self, const console_wish *wish, error *err);
