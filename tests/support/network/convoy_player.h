/* One station of a convoy. As in the product, one set of neighbours chooses its threshold and others are shown. */
#pragma once

#include "cockpit/neighbours.h"
#include "cockpit/world_view.h"
#include "support/network/convoy.h"
#include "sync/reckoner.h"

typedef struct sighting {
    bool has_been_seen, is_near;
    double shown_t, true_s;
    xy miss; /* from the truth */
} sighting;

typedef struct convoy_player {
    const convoy *plan;
    size_t number;
    char name[NAME_CAPACITY];
    world_view world;
    reckoner owner;
    neighbours *watched, *shown[TIME_MODE_COUNT];
    double next_frame_s;
    sighting last[TIME_MODE_COUNT][CONVOY_TROUPE_SIZE];
    convoy_score *score;
} convoy_player;

/* An empty score, and the sum of two. */
convoy_score convoy_score_empty(void);
void convoy_score_add(convoy_score *self, const convoy_score *more);

void convoy_player_start(convoy_player *self, const convoy *plan, size_t number, convoy_score *score);
void convoy_player_end(convoy_player *self);
void convoy_player_take(convoy_player *self, const news *item);

/* `true_s` is the time since the lead-in began, the same for all. Returns a record to publish, or NULL. */
const entity_record *convoy_player_step(convoy_player *self, double monotonic_s, double true_s);
