#include "report/account.h"

#include "base/json_file.h"
#include "examiner/stance.h"
#include "recording/hindsight.h"

#include <glib.h>
#include <string.h>

#define OUTLOOK_PERIOD_S 0.095
#define IDLE_LOOK_PERIOD_S 0.45 /* at the traffic, while nobody is near enough to count */
#define NEARLY_COUNTS 1.25
#define SLOWEST_CROSSING_M_S 0.01

typedef struct reading {
    account *drive;
    const recorded_driver *who;
    hindsight *past;
    ARRAY(road_user) others;
    ARRAY(double) crossings_s;
    double read_t, next_t; /* of the last sample that was read, and of the one after */
    double next_outlook_s, next_look_s;
    size_t next_event;
    double set_limit_kmh;
    uint32_t collisions;
    const city_lane *lane; /* at the last outlook */
} reading;

static following leader_among(reading *self, const stance *car, const drive_sample *sample, seen_things things)
{
    self->others.count = 0;
    for (size_t i = 0; i < things.count; i++)
        if (things.items[i].id != self->who->id)
            ARRAY_PUSH(&self->others, (road_user){things.items[i].id, things.items[i].model, things.items[i].state});
    leader found = stance_leader(car, self->drive->town, sample, self->who->model,
                                 (road_users){self->others.items, self->others.count});
    if (found.user == NULL)
        return (following){0};
    return (following){found.user->id, (float)found.gap_m, (float)body_shape_of(found.user->model)->length_m,
                       (float)found.closing_m_s};
}

static bool is_near_enough(const following *ahead, double speed_m_s)
{
    return ahead->id != 0 &&
           ahead->gap_m < NEARLY_COUNTS * fmax(FOLLOWING_WITHIN_S * speed_m_s, ENCOUNTER_WITHIN_S * ahead->closing_m_s);
}

/* What was shown differs from what was by a few metres at most, so it is worked out only when someone was near. */
static bool look_at_traffic(reading *self, outlook *view, const stance *car, const drive_sample *sample, error *err)
{
    double driven_s = ARRAY_LAST(&self->drive->points).driven_s;
    if (driven_s < self->next_look_s || car->speed_m_s < UNDER_WAY_M_S)
        return true;
    seen_things things;
    sight_range ahead = {xy_add_scaled(xy_of(sample->motion.position), car->forward, LEADER_REACH_M / 2),
                         LEADER_REACH_M * 2 / 3};
    if (!hindsight_as_it_was(self->past, sample->motion.t, ahead, &things, err))
        return false;
    following found = leader_among(self, car, sample, things);
    if (!is_near_enough(&found, car->speed_m_s)) {
        self->next_look_s = driven_s + IDLE_LOOK_PERIOD_S;
        return true;
    }
    view->ahead[AS_IT_WAS] = found;
    if (!hindsight_as_shown(self->past, self->who, sample, found.gap_m + 2 * found.length_m, &things, err))
        return false;
    view->ahead[AS_SHOWN] = leader_among(self, car, sample, things);
    return true;
}

/* The limit that the examiner had been told to apply everywhere by then, or 0. */
static double limit_set_m_s(reading *self, double t)
{
    const account *drive = self->drive;
    for (; self->next_event < drive->events.count && drive->events.items[self->next_event]->t <= t;
         self->next_event++) {
        const recorded_event *event = drive->events.items[self->next_event];
        if (strcmp(event->kind, "examine") == 0)
            self->set_limit_kmh = json_number_or(event->details, "limit_kmh", self->set_limit_kmh);
    }
    return self->set_limit_kmh / KMH_PER_M_S;
}

static bool add_outlook(reading *self, const drive_sample *sample, error *err)
{
    account *drive = self->drive;
    stance car = stance_of(drive->town, sample, self->who->model);
    if (car.road != NULL && self->lane != NULL && car.lane != self->lane && car.lane->road == self->lane->road)
        ARRAY_PUSH(&self->crossings_s, ARRAY_LAST(&drive->points).driven_s);
    self->lane = car.lane;

    outlook view = {.point = drive->points.count - 1,
                    .road = CITY_NONE,
                    .limit_m_s = NAN,
                    .leeway_m = NAN,
                    .margin_m = NAN,
                    .crossing_s = NAN};
    if (car.road != NULL) {
        view.road = car.lane->road;
        view.limit_m_s = car.lane->limit_m_s;
        view.is_limit_guessed = (car.lane->flags & LANE_LIMIT_GUESSED) != 0;
        view.leeway_m = (float)(car.lane->width_m - body_shape_of(self->who->model)->width_m) / 2;
        view.margin_m = (float)car.margin_m;
        double towards_m_s = fabs(car.sideways_m_s);
        double room_m = car.sideways_m_s * car.side > 0 ? car.margin_m : 2 * view.leeway_m - car.margin_m;
        if (towards_m_s > SLOWEST_CROSSING_M_S)
            view.crossing_s = (float)(fmax(0, room_m) / towards_m_s);
    }
    double set_m_s = limit_set_m_s(self, sample->motion.t);
    if (set_m_s > 0) {
        view.limit_m_s = (float)set_m_s;
        view.is_limit_guessed = false;
    }
    bool is_read = look_at_traffic(self, &view, &car, sample, err);
    ARRAY_PUSH(&drive->outlooks, view);
    return is_read;
}

static bool add_sample(reading *self, const drive_sample *sample, error *err)
{
    account *drive = self->drive;
    bool has_collided = drive->points.count > 0 && sample->collisions > self->collisions;
    self->collisions = sample->collisions;
    account_add_point(drive, (trace_point){.t = sample->motion.t,
                                           .world_t = sample->world_t,
                                           .place = xy_of(sample->motion.position),
                                           .speed_m_s = (float)sample_speed_m_s(sample),
                                           .steer_deg = (float)sample->steer_deg,
                                           .throttle = (float)sample->throttle,
                                           .brake = (float)sample->brake,
                                           .offset_m = (float)sample->lane_offset_m,
                                           .attempt = (uint16_t)sample->attempt,
                                           .has_collided = has_collided});
    trace_point *point = &ARRAY_LAST(&drive->points);
    drive->is_hands_off |= sample->is_hands_off;
    if (point->begins_run)
        self->lane = NULL;
    if (point->driven_s >= self->next_outlook_s || point->begins_run) {
        self->next_outlook_s = point->driven_s + OUTLOOK_PERIOD_S;
        if (!add_outlook(self, sample, err))
            return false;
    }
    const city *town = drive->town;
    point->is_keeping_lane =
        self->lane != NULL && sample->lane < town->lane_count && !lane_is_movement(&town->lanes[sample->lane]);
    if (self->lane == NULL)
        point->offset_m = NAN;
    return true;
}

static bool read_samples_until(reading *self, recording *source, double until_t, error *err)
{
    sample_run run = {0};
    while (recording_samples_after(source, self->who, self->read_t, &run, err)) {
        for (size_t i = 0; i < run.count; i++) {
            const drive_sample *sample = &run.items[i];
            if (sample->motion.t >= until_t) {
                self->next_t = sample->motion.t;
                return true;
            }
            self->read_t = sample->motion.t;
            if (!sample->is_paused && !add_sample(self, sample, err))
                return false;
        }
        if (run.count == 0) {
            self->next_t = INFINITY;
            return true;
        }
    }
    return false;
}

/* A page at a time, which is then decoded once for them all. */
static bool read_in_step(reading *readings, size_t count, recording *source, error *err)
{
    for (;;) {
        double earliest_t = INFINITY;
        for (size_t i = 0; i < count; i++)
            earliest_t = fmin(earliest_t, readings[i].next_t);
        if (isinf(earliest_t))
            return true;
        double until_t = (floor(earliest_t / TRACK_PAGE_S) + 1) * TRACK_PAGE_S;
        for (size_t i = 0; i < count; i++)
            if (!read_samples_until(&readings[i], source, until_t, err))
                return false;
    }
}

static void gather_events(account *self, const recording_contents *contents, const recorded_driver *who)
{
    g_autoptr(GHashTable) dismissed = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (size_t i = 0; i < contents->event_count; i++) {
        int64_t number = json_integer_value(json_object_get(contents->events[i].details, "event"));
        if (strcmp(contents->events[i].kind, "dismissal") == 0)
            g_hash_table_add(dismissed, g_memdup2(&number, sizeof number));
    }
    for (size_t i = 0; i < contents->event_count; i++) {
        const recorded_event *event = &contents->events[i];
        if (event->driver != 0 ? event->driver != who->number : event->stage != 0 && event->stage != who->stage->number)
            continue;
        if (g_hash_table_contains(dismissed, &event->number))
            ARRAY_PUSH(&self->dismissed, event);
        else
            ARRAY_PUSH(&self->events, event);
    }
}

/* The recording's own start, moved on to this driver's. */
static char *time_of_start(const recording_contents *contents, const recorded_driver *who)
{
    g_autoptr(GDateTime) began = g_date_time_new_from_iso8601(contents->began, NULL);
    g_autoptr(GDateTime) started =
        began != NULL ? g_date_time_add_seconds(began, floor(who->first_t - contents->first_t)) : NULL;
    return started != NULL ? g_date_time_format_iso8601(started) : g_strdup("");
}

static reading begin_reading(account *drive, recording *source, const recorded_driver *who, const city *town)
{
    const recording_contents *contents = recording_contents_of(source);
    *drive = (account){.number = who->number,
                       .name = g_strdup(who->name),
                       .pupil = g_strdup(who->pupil),
                       .station = g_strdup(who->station),
                       .lesson = g_strdup(who->stage->lesson),
                       .title = g_strdup(who->stage->title),
                       .city_name = g_strdup(who->stage->city_name),
                       .began = time_of_start(contents, who),
                       .town = town,
                       .first_t = who->first_t,
                       .last_t = who->last_t};
    gather_events(drive, contents, who);
    return (reading){.drive = drive, .who = who, .past = hindsight_open(source, who->stage), .read_t = -INFINITY};
}

static void end_reading(reading *self)
{
    account_leave_out_lane_changes(self->drive, self->crossings_s.items, self->crossings_s.count);
    hindsight_close(self->past);
    ARRAY_FREE(&self->others);
    ARRAY_FREE(&self->crossings_s);
}

bool accounts_from_recording(account *accounts, recording *source, const recorded_driver *const *drivers, size_t count,
                             const city *town, error *err)
{
    g_autofree reading *readings = g_new(reading, count);
    for (size_t i = 0; i < count; i++)
        readings[i] = begin_reading(&accounts[i], source, drivers[i], town);
    bool is_read = read_in_step(readings, count, source, err);
    for (size_t i = 0; i < count; i++)
        end_reading(&readings[i]);
    return is_read;
}
