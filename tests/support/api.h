/* Requests to a real hub's console, through curl. */
#pragma once

#include "support/hubs.h"

typedef struct api_reply {
    int status;       /* 0 when there was no answer */
    const char *body; /* lasts until the program ends */
} api_reply;

/* With no token unless the further words for curl give one. */
api_reply api_request(const char *url, const char *const *words);

/* With the token. `path` is such as "api/state"; a `body` makes it a POST, and one that begins with @ names a file. */
api_reply api_call(const running_hub *hub, const char *path, const char *body);

/* These fail the test unless the hub agrees. The caller releases the answer. */
json_t *api_get(const running_hub *hub, const char *path);
json_t *api_command(const running_hub *hub, const char *command);
