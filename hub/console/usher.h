/* Gives a station that returns its pupil, its profile and its cut force back, after a long absence or to a hub that was
 * killed and started again. A station is known by its key, which lasts as long as its process. */
#pragma once

#include "server/server.h"

typedef struct usher usher;

/* Call on the server's thread, before it runs. The school frees it, and all is then forgotten. */
usher *usher_create(server *hub, const char *data_folder);

/* From any other thread: takes the pupil out of every seat, present or remembered, and waits for the disk. */
bool usher_unseat(usher *self, const json_t *pupil, error *err);
