#include "sync/remote.h"

#include "sync/distortion.h"
#include "sync/ghost.h"

/* Where the surface leaps, as when the viewer is put somewhere else, a thing's clock catches up within these paces. */
#define SLOWEST_PACE 0.5
#define FASTEST_PACE 1.5

/* A record that is older than its delay by this much comes from a snapshot, or was held back by thinning. */
#define HELD_BACK_S 0.25

enum {
    FIRST_SHOWING_ROUNDS = 4
};

/* With no shared clock, a record is played from the moment that it arrives. */
static entity_record restamp(remote *self, const entity_record *record, double now_t)
{
    double age_s = now_t - record->state.t;
    self->late_s = age_s > self->delay_s + HELD_BACK_S ? self->delay_s : fmax(age_s, 0);
    entity_record restamped = *record;
    restamped.state.t += self->late_s;
    return restamped;
}

static void raise_bump(remote *self, surface *lags, const entity_record *record, double now_t)
{
    self->bump = surface_add_driver(lags);
    if (self->bump == NULL)
        return;
    self->bump->centre = xy_of(ghost_at(record, now_t).position);
    surface_set_delay(lags, self->bump, self->delay_s);
}

/* A thing whose clock is catching up may be further in the past than the surface is anywhere. */
static void prune(remote *self, history_store *store, const surface *lags, double now_t)
{
    double earliest_t = now_t - lags->highest_s;
    if (self->has_been_shown)
        earliest_t = fmin(earliest_t, self->played_t + SLOWEST_PACE * (now_t - self->shown_at_t));
    history_prune(&self->past, store, earliest_t);
}

void remote_take_record(remote *self, history_store *store, surface *lags, const entity_record *record, double now_t)
{
    if (history_is_empty(&self->past) && self->identity.is_driver)
        raise_bump(self, lags, record, now_t);
    entity_record played = lags->mode == TIME_UNSYNCHRONISED ? restamp(self, record, now_t) : *record;
    if (lags->mode == TIME_SYNCHRONISED || !self->has_been_shown)
        history_add(&self->past, store, &played, self->identity.colour);
    else
        history_add_blended(&self->past, store, &played, self->identity.colour, self->seen_until_t);
    if (lags->has_begun)
        prune(self, store, lags, lags->t);
}

void remote_set_delay(remote *self, const surface *lags, double delay_s)
{
    self->delay_s = delay_s;
    if (self->bump != NULL)
        surface_set_delay(lags, self->bump, delay_s);
}

void remote_forget(remote *self, history_store *store)
{
    history_clear(&self->past, store);
    if (self->bump != NULL)
        surface_remove_driver(self->bump);
    self->bump = NULL;
}

static xy expected_place(const remote *self, double now_t)
{
    return xy_add_scaled(xy_of(self->state.position), xy_of(self->state.velocity), now_t - self->shown_at_t);
}

void remote_carry_bump(const remote *self, double now_t)
{
    if (self->bump != NULL && self->has_been_shown)
        self->bump->centre = expected_place(self, now_t);
}

/* The moment depends on the place and the place on the moment. After the first showing, the last gives the place. */
static double first_moment(const remote *self, const surface *lags)
{
    double t = lags->t;
    for (int round = 0; round < FIRST_SHOWING_ROUNDS; round++) {
        xy place = xy_of(history_state_at(&self->past, t).position);
        if (self->bump != NULL)
            self->bump->centre = place;
        t = lags->t - surface_at(lags, place);
    }
    return t;
}

static double next_moment(const remote *self, const surface *lags)
{
    double step_s = fmax(lags->t - self->shown_at_t, 0);
    double wanted_t = lags->t - surface_at(lags, expected_place(self, lags->t));
    return clamp(wanted_t, self->played_t + SLOWEST_PACE * step_s, self->played_t + FASTEST_PACE * step_s);
}

shown_thing remote_show(remote *self, history_store *store, const surface *lags)
{
    double earliest_shown_t = self->has_been_shown ? self->state.t : -INFINITY;
    self->played_t = self->has_been_shown ? next_moment(self, lags) : first_moment(self, lags);
    self->seen_until_t = distortion_applies_to(self->identity.model) ? lags->t : self->played_t;
    self->shown_at_t = lags->t;
    self->has_been_shown = true;
    self->state = history_state_at(&self->past, self->played_t);
    self->state.t = fmax(self->played_t - self->late_s, earliest_shown_t);
    prune(self, store, lags, lags->t);
    return (shown_thing){
        .id = self->identity.id,
        .name = self->identity.name,
        .is_driver = self->identity.is_driver,
        .model = self->identity.model,
        .colour = history_colour_at(&self->past, self->played_t),
        .state = self->state,
    };
}
