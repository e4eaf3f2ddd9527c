/* The instructor's console: its pages, and the API that they use (docs/console-api.md). It has threads of its own, and
 * reaches the school only through server_call, so nothing that a browser does can hold up the relay. */
#pragma once

#include "server/server.h"

enum {
    DEFAULT_CONSOLE_PORT = 7421
};

typedef struct console console;

typedef struct console_options {
    const char *data_folder;
    uint16_t port;              /* on loopback; 0 picks a free one */
    const char *tablet_address; /* where it also listens, under TLS and on the next port; NULL until a tablet pairs */
    const char *recording_path; /* the one that is replayed, which may be outside the data folder; or NULL */
} console_options;

/* Call on the server's thread, before it runs. NULL on failure. */
console *console_open(server *hub, const console_options *options, error *err);

/* Call once the server has stopped, and before it is closed. */
void console_close(console *self);

/* Such as "http://127.0.0.1:7421/". Both last as long as the console. */
const char *console_url(const console *self);
const char *console_token(const console *self);

/* The URL of a console that is running on that data folder, for the caller to g_free, or NULL. */
char *console_find_running(const char *data_folder);

/* Opens the console at `url` in the user's browser, signed in. */
bool console_show(const char *data_folder, const char *url, error *err);
