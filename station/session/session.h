/* A station's side of the protocol: it joins, keeps the hub's clock, turns packets into news, repairs losses, and joins
 * again when the hub falls silent. No I/O: the caller carries its bytes, and passes in this machine's monotonic time.
 */
#pragma once

#include "protocol/desk.h"
#include "protocol/news.h"
#include "telemetry/outbox.h"

typedef struct session session;

typedef struct news_outlet {
    void *context;
    void (*tell)(void *context, const news *item);
} news_outlet;

typedef struct session_outlet {
    void *context;
    void (*ask_to_join)(void *context, const join_request *request); /* repeated until answered */
    void (*send)(void *context, const uint8_t *bytes, size_t size);
    void (*tell)(void *context, const news *item);
    void (*timed)(void *context, double round_trip_s); /* may be NULL */
    void (*redial)(void *context);              /* the connections may be dead without having closed; may be NULL */
    void (*ordered)(void *context, note order); /* a JSON order; may be NULL */
} session_outlet;

typedef struct session_options {
    session_outlet outlet;
    city_digest city;
    const char *name; /* plain text that fits NAME_CAPACITY, or NULL */
    body_model model;
    bool is_spectator;
} session_options;

typedef struct session_counts {
    uint64_t updates_sent, reconnects;
    uint32_t samples_added, samples_acknowledged;
} session_counts;

session *session_create(const session_options *options);
void session_free(session *self);

/* The answer to ask_to_join. True for a welcome that begins a conversation: the caller then connects to its slot. */
bool session_take_reply(session *self, const desk_reply *reply, double now_s);

/* Whether packets can travel both ways. Until they can, none is sent; when they no longer can, the hub is lost. */
void session_set_connected(session *self, bool is_connected, double now_s);

void session_hear(session *self, const uint8_t *bytes, size_t size, double now_s);

/* Does what is due, and returns when to call again at the latest. Call after any other input too. */
double session_advance(session *self, double now_s);

/* The own car's newest record, whose id the session sets. It is sent again after a loss or a new join. */
void session_publish(session *self, const entity_record *record, double now_s);

/* Only a private hub grants it, with NEWS_WORLD_CLOCK. */
void session_ask_pause(session *self, bool is_paused);

/* False, with nothing sent, while the hub is lost. */
bool session_report(session *self, note report);

/* The station now drives in this city. */
void session_set_city(session *self, city_digest city);

/* Numbers the sample, adds the link's state to it, and keeps it until the hub has recorded it, across any number of
 * joins. True when that leaves something for session_advance to send. */
bool session_add_sample(session *self, const drive_sample *sample, double now_s);

/* Before a goodbye: sends the last samples, and asks to hear soon that they have come. Then go on until the hub has
 * them or is lost. */
void session_flush_samples(session *self);

typedef enum delivery {
    DELIVERY_UNDER_WAY,
    DELIVERY_DONE,
    DELIVERY_FAILED,
} delivery;

delivery session_delivery(const session *self);
const sample_outbox *session_samples(const session *self);

void session_say_goodbye(session *self);

/* True once the hub's time and the world are known. No news is told before, and then all that is known is. */
bool session_is_ready(const session *self);

/* Tells everything that is known, starting with NEWS_OWN_ID. Only when ready. */
void session_retell(const session *self, news_outlet outlet, double now_s);

/* The latest. */
const welcome *session_welcome(const session *self);
session_counts session_count(const session *self);
