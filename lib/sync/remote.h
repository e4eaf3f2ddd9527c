/* One entity that someone else owns, as this station shows it: its history, and the clock of its own that the time
 * mode gives it. That clock never goes back. Nothing here allocates. */
#pragma once

#include "protocol/identity.h"
#include "sync/history.h"
#include "sync/shown.h"
#include "sync/surface.h"

/* Zero but for the identity, to begin with. */
typedef struct remote {
    entity_identity identity;
    history past;
    double delay_s;     /* one way, from its owner */
    double late_s;      /* in TIME_UNSYNCHRONISED, how long after its own time the newest record began to play */
    surface_bump *bump; /* a driver's, once it has a place */
    bool has_been_shown;
    double shown_at_t;   /* when it was last shown */
    double played_t;     /* the moment of its history that was shown then */
    double seen_until_t; /* the latest moment at which any part of it has been shown */
    motion_state state;  /* as last shown; its t is `shown_t` */
} remote;

void remote_take_record(remote *self, history_store *store, surface *lags, const entity_record *record, double now_t);
void remote_set_delay(remote *self, const surface *lags, double delay_s);

/* Gives back what it holds of the store and the surface. */
void remote_forget(remote *self, history_store *store);

/* Moves a driver's bump to where the driver is about to be shown. Do this for all of them before showing anything. */
void remote_carry_bump(const remote *self, double now_t);

/* The thing at the surface's time, drawn rigid. It needs a record first, and points into `self` for its name. */
shown_thing remote_show(remote *self, history_store *store, const surface *lags);
