/* Questions at the hub's desk that a station must have answered before it can go on. Private to this folder. */
#pragma once

#include "protocol/desk.h"
#include "transport/line.h"

typedef struct enquirer {
    hub_line *line;
    hub_address address;
} enquirer;

/* Adds the line's key, and does not wait. */
void enquirer_post(const enquirer *self, desk_request request);

/* Asks until the answer comes. Fails on a refusal, when the hub is silent, or when a stop is requested. A piece of the
 * city is valid until the line is next used. */
bool enquirer_ask(const enquirer *self, desk_request request, desk_reply *reply, error *err);

/* These put the failure into words, and return false. */
bool enquirer_explain_refusal(const enquirer *self, const desk_reply *reply, error *err);
bool enquirer_explain_silence(const enquirer *self, error *err);
