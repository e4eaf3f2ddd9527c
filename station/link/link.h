/* A station's tie to its hub: joins, fetches the city, then keeps a thread that turns packets into news and rejoins
 * when the hub is lost. */
#pragma once

#include "base/error.h"
#include "base/histogram.h"
#include "protocol/desk.h"
#include "protocol/news.h"
#include "telemetry/sample.h"
#include "transport/channel.h"

#include <jansson.h>

typedef struct link_options {
    const char *hub;  /* HOST[:PORT]; NULL starts a private hub as a child */
    const char *code; /* the hub's join code, as typed; default: JOIN_CODE_VARIABLE */

    /* More words for the private hub's `serve`, such as {"--city", "pad", NULL}. May be NULL. */
    const char *const *private_hub_words;

    const char *name; /* default: "Driver N" */
    body_model model;
    bool is_spectator;
    channel_quality quality; /* of a simulated channel, each way */
} link_options;

typedef enum link_reader {
    LINK_READER_CONTROL,
    LINK_READER_FRAME,
    LINK_READER_COUNT,
} link_reader;

typedef struct link_stats {
    uint64_t updates_sent, bytes_sent, bytes_received, reconnects;
    histogram rtt_ms;
} link_stats;

typedef struct hub_link hub_link;

/* Returns once the station has joined, has the city and knows the hub's time; each reader's queue then holds the own
 * id, the clock, the conditions and the world's clock. NULL on failure, or when stop_is_requested.
 * A private hub's failure comes back in `err`. */
hub_link *link_open(const link_options *options, error *err);

/* Tells the hub that this station is leaving, and ends a private hub. Samples that the hub has not taken go to
 * unsent_keep. No other thread may be using the link. Takes NULL. */
void link_close(hub_link *self);

/* As given at the first join. If a newcomer has taken it at a restarted hub, another id comes as NEWS_OWN_ID. */
const entity_identity *link_identity(const hub_link *self);
unsigned link_seat(const hub_link *self); /* the lowest free number from 0, for city_start_place */
const char *link_city_path(const hub_link *self);
const char *link_recording_path(const hub_link *self); /* a private hub's, which is whole after link_close; else NULL */

/* What to remember for next time. The address has the hub's host name in place of a number, where that leads to it. */
const char *link_hub_address(const hub_link *self);
const char *link_join_code(const hub_link *self);

/* For ORDER_CITY: fetches it, and makes it link_city_path. Report it once the station drives there. */
bool link_fetch_city(hub_link *self, const city_offer *offer, error *err);
void link_report_city(hub_link *self, const city_offer *offer);

/* For a new reader, while the old one is not reading: throws away what waits, and tells the present. */
void link_retell(hub_link *self, link_reader reader);

/* False when there is none. One thread for each reader. Never waits or allocates. A reader that falls far behind
 * gets the orders that last, then NEWS_OWN_ID and the present, instead of a backlog. */
bool link_next_news(hub_link *self, link_reader reader, news *item);

/* Sends the own car's record, or a spectator's viewpoint; the link sets its id. From one thread. Never waits or
 * allocates. */
void link_publish(hub_link *self, const entity_record *record);

/* A report from the same thread as link_publish. Never waits or allocates. */
void link_report_small(hub_link *self, const small_note *report);

/* For the frame loop: the next JSON order, for the caller to release. NULL when there is none. */
json_t *link_next_order(hub_link *self, order_kind *kind);

/* These may be called from any thread that may wait for a moment. */
bool link_report(hub_link *self, report_kind kind, const void *bytes, size_t size); /* false while the hub is lost */
void link_add_sample(hub_link *self, const drive_sample *sample);                   /* see session_add_sample */
void link_ask_pause(hub_link *self, bool is_paused); /* only a private hub grants it, with NEWS_WORLD_CLOCK */
void link_set_quality(hub_link *self, channel_quality quality);
void link_read_stats(hub_link *self, link_stats *stats);
