/* What one station has been told of each entity, and so what it must be told next. It owes a station only the newest
 * record of anything, so a station that falls behind costs no memory and gets no backlog. Private to this folder. */
#pragma once

#include "world/feed.h"
#include "world/sectors.h"

/* `own` is the station's car, or a spectator's viewpoint. The observer owns none of the three. */
observer *observer_create(feed *downlink, const entity *own, sector_grid *grid);
void observer_free(observer *self);

/* Tells the station that the entity has come, with its record to follow. Each does nothing the second time. */
void observer_meet(observer *self, entity *subject, double now_t);
void observer_forget(observer *self, const entity *subject);
void observer_forget_all(observer *self);

/* The entity has a new record. One in the station's sensitive region is said at once, and true is then returned. Any
 * other waits for a bundle, and is left out if a newer one comes before the station needs it. */
bool observer_offer(observer *self, entity *subject, double now_t);

/* Says a bundle, if a record cannot wait `next_chance_s` more, or if a packet is about to go anyway. */
void observer_say_due(observer *self, double now_t, double next_chance_s);

/* Follows the own car from sector to sector, and brings each entity's level up to date. Call a few times a second.
 * Drivers out of range take turns to be told of, unless `sees_all_drivers`. */
void observer_review(observer *self, bool sees_all_drivers, double now_t);

/* What was said in this packet or later may not have arrived. */
void observer_doubt(observer *self, uint64_t first_packet, double now_t);

feed *observer_feed(const observer *self);
