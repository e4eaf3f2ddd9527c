#include "cockpit/neighbours.h"

#include "base/array.h"
#include "protocol/news.h"
#include "sync/distortion.h"
#include "sync/interest.h"
#include "sync/remote.h"

#include <float.h>
#include <glib.h>
#include <string.h>

enum {
    NOT_WATCHED = -1,
    MOST_BENT = 16, /* further long things are drawn straight */
};

#define BEND_BOUND_M 0.02 /* how far a long thing may be drawn from its true bent shape */
#define WATCHED_M 100.0
#define TOUCHING_SOON_M 10.0
#define STALEST_WATCHED_S 0.02
#define SWEEP_S 0.25 /* in this time the watch looks once at everything */

/* So that a delay which hovers at the cap is not announced again and again. */
#define RECOVERED_SHARE 0.9

typedef struct neighbour {
    remote remote;
    interest_level level; /* at which it needs the own car */
    int watch_index;
    double gone_t; /* once it has left: when it is no longer shown; infinite before */
} neighbour;

typedef struct roster_entry {
    uint32_t id;
    neighbour *neighbour;
} roster_entry;

typedef struct watch {
    size_t count;
    shown_thing things[MOST_WATCHED];
    neighbour *neighbours[MOST_WATCHED];
    double gaps_m[MOST_WATCHED];
    size_t next_refreshed, next_swept;
    size_t level_counts[INTEREST_LEVEL_COUNT];
} watch;

struct neighbours {
    neighbours_options options;
    neighbour *storage;
    roster_entry *roster; /* `count` in order of id, and after them those that point at unused storage */
    size_t count;
    history_store histories;
    double hub_delay_s;
    double next_gone_t; /* no neighbour's is earlier */
    const neighbour *too_delayed;
    shown_thing *shown;
    watch watch;
    surface lags;
    shown_slice slices[MOST_BENT][DISTORTION_MOST_SLICES];
};

neighbours *neighbours_create(const neighbours_options *options)
{
    neighbours *self = g_new0(neighbours, 1);
    size_t capacity = options->capacity > 0 ? options->capacity : MOST_KNOWN_ENTITIES;
    self->options = *options;
    self->options.capacity = capacity;
    self->storage = g_new(neighbour, capacity);
    self->roster = g_new(roster_entry, capacity);
    self->shown = g_new(shown_thing, capacity);
    self->histories = history_store_create(capacity);
    self->lags.mode = options->mode;
    for (size_t i = 0; i < capacity; i++)
        self->roster[i] = (roster_entry){.neighbour = &self->storage[i]};
    return self;
}

void neighbours_free(neighbours *self)
{
    if (self == NULL)
        return;
    history_store_free(&self->histories);
    g_free(self->shown);
    g_free(self->roster);
    g_free(self->storage);
    g_free(self);
}

/* Where the id is in the roster, or would go. */
static size_t place_of(const neighbours *self, uint32_t id)
{
    return BISECT(place, self->count, self->roster[place].id < id);
}

static neighbour *find(const neighbours *self, uint32_t id)
{
    size_t place = place_of(self, id);
    return place < self->count && self->roster[place].id == id ? self->roster[place].neighbour : NULL;
}

static void stop_watching(watch *self, neighbour *other)
{
    int index = other->watch_index;
    if (index == NOT_WATCHED)
        return;
    size_t last = --self->count;
    self->things[index] = self->things[last];
    self->gaps_m[index] = self->gaps_m[last];
    self->neighbours[index] = self->neighbours[last];
    self->neighbours[index]->watch_index = index;
    other->watch_index = NOT_WATCHED;
}

static void depart(neighbours *self, uint32_t id)
{
    neighbour *other = find(self, id);
    if (other == NULL)
        return;
    stop_watching(&self->watch, other);
    self->watch.level_counts[other->level]--;
    remote_forget(&other->remote, &self->histories);
    if (self->too_delayed == other)
        self->too_delayed = NULL;
    size_t place = place_of(self, id);
    memmove(&self->roster[place], &self->roster[place + 1], (--self->count - place) * sizeof(roster_entry));
    self->roster[self->count].neighbour = other;
}

/* A thing that is shown in the past stays until the moment of its leaving is the one shown. */
static void begin_to_depart(neighbours *self, uint32_t id, double now_t)
{
    neighbour *other = find(self, id);
    if (other == NULL)
        return;
    double stay_s = other->remote.shown_at_t - other->remote.played_t - self->hub_delay_s;
    if (stay_s <= 0) {
        depart(self, id);
        return;
    }
    other->gone_t = fmin(other->gone_t, now_t + stay_s);
    self->next_gone_t = fmin(self->next_gone_t, other->gone_t);
}

static void finish_departures(neighbours *self, double now_t)
{
    if (now_t < self->next_gone_t)
        return;
    self->next_gone_t = INFINITY;
    for (size_t i = self->count; i-- > 0;) {
        double gone_t = self->roster[i].neighbour->gone_t;
        if (gone_t <= now_t)
            depart(self, self->roster[i].id);
        else
            self->next_gone_t = fmin(self->next_gone_t, gone_t);
    }
}

static void arrive(neighbours *self, uint32_t id, const entity_identity *identity)
{
    depart(self, id);
    if (self->count == self->options.capacity)
        finish_departures(self, DBL_MAX);
    if (self->count == self->options.capacity)
        return;
    neighbour *other = self->roster[self->count].neighbour;
    *other = (neighbour){
        .remote = {.identity = *identity, .delay_s = self->hub_delay_s},
        .level = INTEREST_NONE,
        .watch_index = NOT_WATCHED,
        .gone_t = INFINITY,
    };
    self->watch.level_counts[other->level]++;
    size_t place = place_of(self, id);
    memmove(&self->roster[place + 1], &self->roster[place], (self->count++ - place) * sizeof(roster_entry));
    self->roster[place] = (roster_entry){id, other};
}

static void take_delay(neighbours *self, uint32_t id, double delay_s)
{
    if (id == 0) {
        self->hub_delay_s = delay_s;
        surface_set_hub_delay(&self->lags, delay_s);
        return;
    }
    neighbour *other = find(self, id);
    if (other == NULL)
        return;
    remote_set_delay(&other->remote, &self->lags, delay_s);
    if (self->options.mode == TIME_CAUSAL && delay_s > SURFACE_CAP_S && self->too_delayed == NULL)
        self->too_delayed = other;
    if (self->too_delayed == other && delay_s < RECOVERED_SHARE * SURFACE_CAP_S)
        self->too_delayed = NULL;
}

static void take_record(neighbours *self, uint32_t id, const entity_record *record, double now_t)
{
    neighbour *other = find(self, id);
    if (other == NULL)
        return;
    if (!other->remote.identity.is_driver)
        other->remote.delay_s = self->hub_delay_s;
    remote_take_record(&other->remote, &self->histories, &self->lags, record, now_t);
}

void neighbours_take(neighbours *self, const news *item, double now_t)
{
    switch (item->kind) {
    case NEWS_OWN_ID:
        while (self->count > 0)
            depart(self, self->roster[self->count - 1].id);
        break;
    case NEWS_ARRIVAL:
        arrive(self, item->id, &item->identity);
        break;
    case NEWS_DEPARTURE:
        begin_to_depart(self, item->id, now_t);
        break;
    case NEWS_UPDATE:
        take_record(self, item->id, &item->record, now_t);
        break;
    case NEWS_DELAY:
        take_delay(self, item->id, item->delay_s);
        break;
    default:
        break;
    }
}

shown_things neighbours_show(neighbours *self, const motion_state *viewer)
{
    finish_departures(self, viewer->t);
    surface_advance(&self->lags, xy_of(viewer->position), viewer->t);
    for (size_t i = 0; i < self->count; i++)
        remote_carry_bump(&self->roster[i].neighbour->remote, viewer->t);
    size_t shown_count = 0;
    size_t bent_count = 0;
    for (size_t i = 0; i < self->count; i++) {
        remote *other = &self->roster[i].neighbour->remote;
        if (history_is_empty(&other->past))
            continue;
        shown_thing *thing = &self->shown[shown_count++];
        *thing = remote_show(other, &self->histories, &self->lags);
        if (distortion_applies_to(thing->model) && bent_count < MOST_BENT) {
            shown_slice *slices = self->slices[bent_count++];
            long_thing bent = {&other->past, thing->model};
            thing->slice_count = distortion_slice(&bent, &self->lags, BEND_BOUND_M, slices);
            thing->slices = slices;
        }
    }
    return (shown_things){self->shown, shown_count};
}

/* When the watch is full, a nearer thing takes the place of the furthest. */
static void start_watching(watch *self, neighbour *other, double gap_m)
{
    if (self->count == MOST_WATCHED) {
        size_t furthest = 0;
        for (size_t i = 1; i < self->count; i++)
            if (self->gaps_m[i] > self->gaps_m[furthest])
                furthest = i;
        if (self->gaps_m[furthest] <= gap_m)
            return;
        stop_watching(self, self->neighbours[furthest]);
    }
    other->watch_index = (int)self->count;
    self->neighbours[self->count++] = other;
}

static void look_at(neighbours *self, neighbour *other, const interest_party *own)
{
    remote_carry_bump(&other->remote, self->lags.t);
    shown_thing thing = remote_show(&other->remote, &self->histories, &self->lags);
    interest_party observer = interest_party_of(thing.model, &thing.state);
    double gap_m = xy_distance(observer.position, own->position) - body_shape_of(thing.model)->nose_m;

    /* It needs the own car according to where it is now, not where it is shown. */
    observer.position = xy_add_scaled(observer.position, observer.velocity, self->lags.t - thing.state.t);
    self->watch.level_counts[other->level]--;
    other->level = interest_level_of(own, &observer);
    self->watch.level_counts[other->level]++;

    if (gap_m > WATCHED_M)
        stop_watching(&self->watch, other);
    else if (other->watch_index == NOT_WATCHED)
        start_watching(&self->watch, other, gap_m);
    if (other->watch_index != NOT_WATCHED) {
        self->watch.things[other->watch_index] = thing;
        self->watch.gaps_m[other->watch_index] = gap_m;
    }
}

/* Those that cannot touch the own car soon take turns, so that every tick costs about the same. */
static void refresh_watched(neighbours *self, const interest_party *own, double step_s)
{
    watch *near = &self->watch;
    size_t turns = (size_t)ceil((double)near->count * fmin(step_s / STALEST_WATCHED_S, 1));
    for (; turns > 0 && near->count > 0; turns--) {
        size_t index = near->next_refreshed++ % near->count;
        if (near->gaps_m[index] > TOUCHING_SOON_M)
            look_at(self, near->neighbours[index], own);
    }
    for (size_t i = near->count; i-- > 0;)
        if (near->gaps_m[i] <= TOUCHING_SOON_M)
            look_at(self, near->neighbours[i], own);
}

static void sweep_the_rest(neighbours *self, const interest_party *own, double step_s)
{
    size_t turns = (size_t)ceil((double)self->count * fmin(step_s / SWEEP_S, 1));
    for (; turns > 0; turns--) {
        neighbour *other = self->roster[self->watch.next_swept++ % self->count].neighbour;
        if (other->watch_index == NOT_WATCHED && !history_is_empty(&other->remote.past))
            look_at(self, other, own);
    }
}

shown_things neighbours_watch(neighbours *self, const motion_state *own, body_model own_model)
{
    double step_s = self->lags.has_begun ? fmax(own->t - self->lags.t, 0) : SWEEP_S;
    interest_party party = interest_party_of(own_model, own);
    finish_departures(self, own->t);
    surface_advance(&self->lags, party.position, own->t);
    refresh_watched(self, &party, step_s);
    sweep_the_rest(self, &party, step_s);
    return (shown_things){self->watch.things, self->watch.count};
}

interest_level neighbours_own_level(const neighbours *self)
{
    interest_level level = INTEREST_SENSITIVE;
    while (level < INTEREST_NONE && self->watch.level_counts[level] == 0)
        level++;
    return level;
}

double neighbours_lag_at(const neighbours *self, xy place)
{
    return surface_at(&self->lags, place);
}

const entity_record *neighbours_newest_record(const neighbours *self, uint32_t id)
{
    const neighbour *other = find(self, id);
    return other != NULL && !history_is_empty(&other->remote.past) ? history_newest_record(&other->remote.past) : NULL;
}

const char *neighbours_too_delayed(const neighbours *self)
{
    return self->too_delayed != NULL ? self->too_delayed->remote.identity.name : NULL;
}
