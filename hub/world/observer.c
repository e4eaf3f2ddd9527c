#include "world/observer.h"

#include "protocol/desk.h"
#include "protocol/news.h"

#include <glib.h>

/* The least time between bundles, by what is in them: see bundle_gap_s. */
#define SHORT_GAP_S 0.03
#define MIDDLING_GAP_S 0.06
#define LONG_GAP_S 0.1

/* How long a level holds for a hub-owned entity once an observer has needed it: longer than between reviews. */
#define NEED_LASTS_S 0.6

/* How far the car may stray from its sector before the range moves, so that driving along a border moves nothing. */
#define SECTOR_SLACK_M 16.0

#define UNTOLD_DELAY_S (-1.0F)

typedef struct view {
    entity *subject;
    edition *held;   /* by the station; NULL for none */
    uint64_t packet; /* the last that said anything of it */
    float told_delay_s;
    uint8_t level; /* an interest_level */
    bool is_driver;
} view;

struct observer {
    feed *feed;
    const entity *own;
    sector_grid *grid;
    bool is_subscribed;
    sector_place centre;
    double next_send_t, last_bundle_t;
    size_t distant_turn;

    ARRAY(view) views;
    ARRAY(double) send_by_t; /* for each view, infinite when nothing is owed; apart, so as to be quick to scan */
    uint16_t view_numbers[MOST_ENTITIES]; /* by entity's index; from 1, with 0 for none */
};

observer *observer_create(feed *downlink, const entity *own, sector_grid *grid)
{
    observer *self = g_new0(observer, 1);
    self->feed = downlink;
    self->own = own;
    self->grid = grid;
    self->next_send_t = INFINITY;
    self->last_bundle_t = -INFINITY;
    return self;
}

void observer_free(observer *self)
{
    if (self->is_subscribed)
        sector_grid_unsubscribe(self->grid, self->centre, self);
    for (size_t index = 0; index < self->views.count; index++)
        edition_hold(&self->views.items[index].held, NULL);
    ARRAY_FREE(&self->views);
    ARRAY_FREE(&self->send_by_t);
    g_free(self);
}

feed *observer_feed(const observer *self)
{
    return self->feed;
}

static view *view_of(const observer *self, const entity *subject)
{
    uint16_t number = self->view_numbers[subject->index];
    return number > 0 ? &self->views.items[number - 1] : NULL;
}

static double *send_by_t_of(const observer *self, const view *seen)
{
    return &self->send_by_t.items[seen - self->views.items];
}

static bool is_in_range(const observer *self, const entity *subject)
{
    return self->is_subscribed && sector_is_in_range(self->centre, subject->sector);
}

static uint8_t level_of(const observer *self, const entity *subject, double now_t)
{
    if (self->own->newest == NULL)
        return INTEREST_NONE;
    interest_party seen = party_after(subject->party, now_t - subject->party_t);
    interest_party seer = party_after(self->own->party, now_t - self->own->party_t);
    return (uint8_t)interest_level_of(&seen, &seer);
}

static void say_of(observer *self, view *seen, const message *item)
{
    conversation *talk = &self->feed->conversation;
    conversation_say(talk, item);
    seen->packet = talk->packets_sent + 1;
}

static void say_changed_delay(observer *self, view *seen)
{
    const entity *subject = seen->subject;
    if (!seen->is_driver || !delay_has_changed(seen->told_delay_s, subject->delay_s))
        return;
    seen->told_delay_s = (float)subject->delay_s;
    say_of(self, seen, &(message){.kind = MESSAGE_DELAY, .delay = {subject->identity.id, subject->delay_s}});
}

static void say_record(observer *self, view *seen)
{
    edition *newest = seen->subject->newest;
    say_changed_delay(self, seen);
    say_of(self, seen, &(message){.kind = MESSAGE_RECORD, .record = newest->record});
    edition_hold(&seen->held, newest);
    *send_by_t_of(self, seen) = INFINITY;
}

/* A driver is shown only half of its delay further back than its records arrive, so they cannot wait long, unless the
 * owner keeps a tighter threshold than this observer needs and some of the difference is to spare. */
static double bundle_gap_s(const view *seen)
{
    if (seen->level == INTEREST_SENSITIVE)
        return 0;
    if (seen->level == INTEREST_INSIDE)
        return seen->is_driver ? SHORT_GAP_S : MIDDLING_GAP_S;
    return seen->is_driver && seen->level <= seen->subject->newest->record.level ? SHORT_GAP_S : LONG_GAP_S;
}

static void schedule(observer *self, view *seen, double now_t)
{
    const edition *newest = seen->subject->newest;
    double due_t = seen->held != NULL ? edition_replace_by_t(seen->held, newest, seen->level, now_t) : now_t;
    double send_by_t = MAX(due_t, self->last_bundle_t + bundle_gap_s(seen));
    *send_by_t_of(self, seen) = send_by_t;
    self->next_send_t = MIN(self->next_send_t, send_by_t);
}

void observer_meet(observer *self, entity *subject, double now_t)
{
    /* Room is kept for every driver, however much else is in range. */
    size_t room = MOST_KNOWN_ENTITIES - (subject->identity.is_driver ? 0 : MOST_STATIONS);
    if (subject == self->own || view_of(self, subject) != NULL || self->views.count >= room)
        return;
    ARRAY_PUSH(&self->views, (view){.subject = subject,
                                    .told_delay_s = UNTOLD_DELAY_S,
                                    .level = level_of(self, subject, now_t),
                                    .is_driver = subject->identity.is_driver});
    ARRAY_PUSH(&self->send_by_t, INFINITY);
    self->view_numbers[subject->index] = (uint16_t)self->views.count;

    view *seen = &ARRAY_LAST(&self->views);
    say_of(self, seen, &(message){.kind = MESSAGE_ARRIVAL, .arrival = subject->identity});
    if (self->feed->is_stalled)
        schedule(self, seen, now_t);
    else
        say_record(self, seen);
}

void observer_forget(observer *self, const entity *subject)
{
    view *seen = view_of(self, subject);
    if (seen == NULL)
        return;
    say_of(self, seen, &(message){.kind = MESSAGE_DEPARTURE, .departed_id = subject->identity.id});
    edition_hold(&seen->held, NULL);
    *send_by_t_of(self, seen) = self->send_by_t.items[--self->send_by_t.count];
    *seen = self->views.items[--self->views.count];
    self->view_numbers[seen->subject->index] = self->view_numbers[subject->index];
    self->view_numbers[subject->index] = 0;
}

void observer_forget_all(observer *self)
{
    while (self->views.count > 0)
        observer_forget(self, ARRAY_LAST(&self->views).subject);
}

bool observer_offer(observer *self, entity *subject, double now_t)
{
    view *seen = view_of(self, subject);
    if (seen == NULL) {
        if (is_in_range(self, subject) && !self->feed->is_stalled)
            observer_meet(self, subject, now_t);
        return false;
    }
    seen->level = level_of(self, subject, now_t);
    bool goes_at_once = seen->level == INTEREST_SENSITIVE && !self->feed->is_stalled;
    if (goes_at_once)
        say_record(self, seen);
    else
        schedule(self, seen, now_t);
    return goes_at_once;
}

void observer_say_due(observer *self, double now_t, double next_chance_s)
{
    double ahead_s = conversation_has_draft(&self->feed->conversation) ? SHORT_GAP_S : next_chance_s / 2;
    if (self->next_send_t > now_t + ahead_s || self->feed->is_stalled)
        return;
    /* Whatever would not wait for the bundle after this one goes now. */
    double next_send_t = INFINITY;
    for (size_t index = 0; index < self->views.count; index++) {
        double send_by_t = self->send_by_t.items[index];
        if (send_by_t <= now_t + LONG_GAP_S)
            say_record(self, &self->views.items[index]);
        else
            next_send_t = MIN(next_send_t, send_by_t);
    }
    self->next_send_t = next_send_t;
    self->last_bundle_t = now_t;
}

static void follow_own_car(observer *self)
{
    xy position = self->own->party.position;
    if (self->is_subscribed) {
        xy offset = xy_sub(position, sector_centre(self->centre));
        if (fmax(fabs(offset.x), fabs(offset.y)) <= INTEREST_SECTOR_M / 2 + SECTOR_SLACK_M)
            return;
        sector_grid_unsubscribe(self->grid, self->centre, self);
    }
    self->centre = sector_of(position);
    self->is_subscribed = true;
    sector_grid_subscribe(self->grid, self->centre, self);
}

static void meet_newcomers(observer *self, double now_t)
{
    sector_group *groups[MOST_SECTORS_IN_RANGE];
    size_t group_count = sector_grid_groups_in_range(self->grid, self->centre, groups);
    for (size_t group = 0; group < group_count; group++)
        for (size_t index = 0; index < groups[group]->entities.count; index++) {
            entity *subject = groups[group]->entities.items[index];
            if (view_of(self, subject) == NULL && is_in_range(self, subject))
                observer_meet(self, subject, now_t);
        }
}

static void review_view(observer *self, view *seen, double now_t)
{
    entity *subject = seen->subject;
    uint8_t level = level_of(self, subject, now_t);
    bool is_unplanned = isinf(*send_by_t_of(self, seen)) || level != seen->level;
    seen->level = level;
    if (seen->held != subject->newest && is_unplanned)
        schedule(self, seen, now_t);
    if (!seen->is_driver && level < INTEREST_NONE)
        subject->needed_until_t[level] = now_t + NEED_LASTS_S;
    say_changed_delay(self, seen);
}

/* One at a time, so that the bytes to a station do not grow with the class. */
static void say_next_distant_driver(observer *self)
{
    for (size_t tried = 0; tried < self->views.count; tried++) {
        self->distant_turn = (self->distant_turn + 1) % self->views.count;
        view *seen = &self->views.items[self->distant_turn];
        if (seen->is_driver && seen->held != seen->subject->newest && !is_in_range(self, seen->subject)) {
            say_record(self, seen);
            return;
        }
    }
}

void observer_review(observer *self, bool sees_all_drivers, double now_t)
{
    if (self->own->newest != NULL)
        follow_own_car(self);
    if (self->feed->is_stalled)
        return;
    if (self->is_subscribed)
        meet_newcomers(self, now_t);

    /* Backwards, because forgetting moves the last view. */
    for (size_t index = self->views.count; index-- > 0;) {
        view *seen = &self->views.items[index];
        if (is_in_range(self, seen->subject) || (seen->is_driver && sees_all_drivers))
            review_view(self, seen, now_t);
        else if (!seen->is_driver)
            observer_forget(self, seen->subject);
    }
    if (!sees_all_drivers)
        say_next_distant_driver(self);
}

void observer_doubt(observer *self, uint64_t first_packet, double now_t)
{
    for (view *seen = self->views.items; seen < self->views.items + self->views.count; seen++)
        if (seen->packet >= first_packet) {
            edition_hold(&seen->held, NULL);
            seen->told_delay_s = UNTOLD_DELAY_S;
            schedule(self, seen, now_t);
        }
}
