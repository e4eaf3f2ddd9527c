/* Markers for eye trackers and EEG: what happens goes out at once, and marks come in. */
#pragma once

#include "server/server.h"

/* Sends each happening to `send_to`, unless that is NULL. */
bool markers_join_server(server *hub, const char *send_to, error *err);

typedef struct mark_listener mark_listener;

/* Runs a command, from the listener's own thread. */
typedef void mark_taker(void *context, const json_t *command);

/* Turns each packet of text into a "mark" command. NULL on failure. */
mark_listener *mark_listener_start(const char *listen_on, mark_taker *take, void *context, error *err);
void mark_listener_stop(mark_listener *self); /* takes NULL */
