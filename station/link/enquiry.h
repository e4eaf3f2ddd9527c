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

/* The same for a question that may have been posted ahead. `was_posted` becomes false if it has to be asked now, and
 * those that were posted after it are then lost too. */
bool enquirer_await(const enquirer *self, desk_request request, bool *was_posted, desk_reply *reply, error *err);

/* Puts it into words, and returns false. */
bool enquirer_explain_refusal(const enquirer *self, const desk_reply *reply, error *err);
