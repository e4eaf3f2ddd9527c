/* The live view behind GET /api/stream. However many are watching, the relay's thread is asked for one copy of the
 * school at a time, and all text is written on the watchers' threads. */
#pragma once

#include "server/server.h"

#include <glib.h>

typedef struct watch watch;

/* One watcher's wishes, and how far it has read. */
typedef struct watcher {
    watch *source;
    double period_s, due_s;
    bool wants_state, wants_things, wants_happenings;
    uint64_t last_happening; /* its number; they count from 1 */
} watcher;

/* Call on the server's thread. Free it when no watcher is left. */
watch *watch_create(server *hub);
void watch_free(watch *self);

/* Drops the happenings so far that hold this name anywhere, so that no later watcher is told of them. */
void watch_forget(watch *self, const char *name);

/* A web_stream_source for a watcher: waits for its next turn, and appends server-sent events. */
bool watch_next(void *state, GString *text);
