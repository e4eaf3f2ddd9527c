#include "recording/hindsight.h"

#include "protocol/message.h"
#include "protocol/news.h"
#include "recording/reader.h"
#include "sync/ghost.h"
#include "sync/remote.h"

/* A thing may be shown this far from where it was, and may reach this far beyond its centre. */
#define SHOWN_APART_M 20.0

/* After a longer step in time, the station's picture is built afresh. */
#define LONGEST_STEP_S 1.0

/* No time mode shows a moment older than this at its first sight of a thing. */
#define OLDEST_SHOWN_S 2.0

typedef struct followed {
    remote remote;
    double heard_t; /* of the last point that it was given */
} followed;

typedef ARRAY(followed *) followed_list;
typedef ARRAY(shown_thing) thing_list;

/* The recorded points are played to the same code that showed them on the station. */
typedef struct station_model {
    const recorded_driver *viewer;
    surface lags;
    history_store histories;
    followed_list followed, kept; /* in order of id */
} station_model;

struct hindsight {
    recording *source;
    const recorded_stage *stage;
    page_view views[PAGES_HELD];
    thing_list were, shown;
    station_model station;
};

hindsight *hindsight_open(recording *source, const recorded_stage *stage)
{
    hindsight *self = g_new0(hindsight, 1);
    self->source = source;
    self->stage = stage;
    return self;
}

static void stop_following(station_model *self, followed *thing)
{
    remote_forget(&thing->remote, &self->histories);
    g_free(thing);
}

static void forget_all(station_model *self)
{
    for (size_t index = 0; index < self->followed.count; index++)
        stop_following(self, self->followed.items[index]);
    self->followed.count = 0;
}

void hindsight_close(hindsight *self)
{
    if (self == NULL)
        return;
    forget_all(&self->station);
    if (self->station.viewer != NULL)
        history_store_free(&self->station.histories);
    ARRAY_FREE(&self->station.followed);
    ARRAY_FREE(&self->station.kept);
    for (size_t index = 0; index < PAGES_HELD; index++)
        ARRAY_FREE(&self->views[index].near);
    ARRAY_FREE(&self->were);
    ARRAY_FREE(&self->shown);
    g_free(self);
}

static const page_view *focus(hindsight *self, double t, sight_range range)
{
    t = clamp(t, 0, LATEST_TIME_S);
    page_view *view = &self->views[(uint64_t)track_page_of(t) % PAGES_HELD];
    page_view_focus(view, self->source, self->stage, t, range);
    return view;
}

/* Whoever had the car at `t`. A driver who was erased has no name. */
static const char *name_of(const hindsight *self, const track_point *point, double t)
{
    const char *name = "";
    for (size_t index = 0; point->is_driver && index < self->source->drivers.count; index++) {
        const recorded_driver *who = &self->source->drivers.items[index];
        if (who->id == point->record.id && who->stage == self->stage && t > who->first_t - LONGEST_STEP_S &&
            t < who->last_t + LONGEST_STEP_S)
            name = who->name;
    }
    return name;
}

/* How many of the trail's points had been made by `t`, or had reached the hub. */
static size_t count_until(const trail *self, double t, bool must_be_heard)
{
    size_t low = 0;
    for (size_t high = self->count; low < high;) {
        const track_point *middle = &self->points[(low + high) / 2];
        if ((must_be_heard ? track_point_heard_t(middle) : middle->record.state.t) <= t)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return low;
}

/* Without the cost of running the ghost. */
static bool may_be_within(const motion_state *from, double t, sight_range range)
{
    double elapsed_s = t - from->t;
    double stray_m = (fabs(from->acceleration.x) + fabs(from->acceleration.y)) * square(elapsed_s) / 2;
    xy apart = xy_sub(xy_add_scaled(xy_of(from->position), xy_of(from->velocity), elapsed_s), range.centre);
    return xy_dot(apart, apart) <= square(range.reach_m + stray_m);
}

bool hindsight_as_it_was(hindsight *self, double t, sight_range range, seen_things *things, error *err)
{
    const page_view *page = focus(self, t, range);
    self->were.count = 0;
    for (size_t index = 0; index < page->near.count; index++) {
        const trail *candidate = page->near.items[index];
        size_t count = count_until(candidate, t, false);
        if (count == 0)
            continue;
        const track_point *point = &candidate->points[count - 1];
        if (!point->is_gone && may_be_within(&point->record.state, t, range))
            ARRAY_PUSH(&self->were, (shown_thing){.id = point->record.id,
                                                  .name = name_of(self, point, t),
                                                  .is_driver = point->is_driver,
                                                  .model = point->model,
                                                  .colour = point->record.colour,
                                                  .state = ghost_at(&point->record, t)});
    }
    *things = (seen_things){self->were.items, self->were.count};
    return database_is_well(&self->source->file, err);
}

static void begin_again(station_model *self, const recorded_driver *viewer, const drive_sample *at)
{
    if (self->viewer == NULL)
        self->histories = history_store_create(MOST_KNOWN_ENTITIES);
    forget_all(self);
    self->viewer = viewer;
    self->lags.mode = at->time_mode;
    self->lags.has_begun = false;
    self->lags.hub = (surface_bump){0};
    self->lags.bump_count = 0;
}

static followed *start_following(const hindsight *self, const track_point *point, double t)
{
    followed *thing = g_new0(followed, 1);
    entity_identity *identity = &thing->remote.identity;
    *identity = (entity_identity){point->record.id, point->model, point->is_driver, point->record.colour, ""};
    const char *name = name_of(self, point, t);
    const char *end = NULL;
    g_strlcpy(identity->name, name, sizeof identity->name);
    g_utf8_validate(identity->name, -1, &end);
    identity->name[end - identity->name] = '\0';
    thing->heard_t = -INFINITY;
    return thing;
}

/* Gives the thing those of the trail's first `count` points that it has not had. */
static void catch_up(station_model *self, followed *thing, const trail *path, size_t count, const drive_sample *at)
{
    size_t first = count;
    while (first > 0 && track_point_heard_t(&path->points[first - 1]) > thing->heard_t &&
           !path->points[first - 1].is_gone &&
           (first == count || path->points[first].record.state.t > at->motion.t - OLDEST_SHOWN_S))
        first--;
    for (const track_point *point = &path->points[first]; point < &path->points[count]; point++) {
        entity_record record = point->record;
        record.has_colour = record.colour != thing->remote.identity.colour;
        thing->heard_t = track_point_heard_t(point);
        remote_set_delay(&thing->remote, &self->lags, point->delay_s + at->hub_delay_s);
        remote_take_record(&thing->remote, &self->histories, &self->lags, &record, thing->heard_t + at->hub_delay_s);
    }
}

/* Follows what was in range by `known_t`, and lets the rest go. Both lists are in order of id. */
static void follow(hindsight *self, const drive_sample *at, double known_t, sight_range range)
{
    station_model *station = &self->station;
    const page_view *page = focus(self, known_t, range);
    followed **before = station->followed.items;
    size_t next = 0;
    station->kept.count = 0;
    for (size_t index = 0; index < page->near.count && station->kept.count < MOST_KNOWN_ENTITIES; index++) {
        const trail *path = page->near.items[index];
        size_t count = count_until(path, known_t, true);
        const track_point *newest = &path->points[MAX(count, 1U) - 1];
        if (count == 0 || newest->is_gone || newest->record.id == station->viewer->id ||
            !may_be_within(&newest->record.state, known_t, range))
            continue;
        while (next < station->followed.count && before[next]->remote.identity.id < newest->record.id)
            stop_following(station, before[next++]);
        bool is_known = next < station->followed.count && before[next]->remote.identity.id == newest->record.id;
        followed *thing = is_known ? before[next++] : start_following(self, newest, known_t);
        catch_up(station, thing, path, count, at);
        ARRAY_PUSH(&station->kept, thing);
    }
    while (next < station->followed.count)
        stop_following(station, before[next++]);
    followed_list spare = station->followed;
    station->followed = station->kept;
    station->kept = spare;
}

bool hindsight_as_shown(hindsight *self, const recorded_driver *viewer, const drive_sample *at, double reach_m,
                        seen_things *things, error *err)
{
    station_model *station = &self->station;
    double t = at->motion.t;
    xy place = xy_of(at->motion.position);
    bool has_lost_hub = at->unheard_s > SILENCE_LIMIT_S;
    if (viewer != station->viewer || at->time_mode != station->lags.mode || t < station->lags.t ||
        t > station->lags.t + LONGEST_STEP_S || has_lost_hub)
        begin_again(station, viewer, at);
    surface_set_hub_delay(&station->lags, at->hub_delay_s);
    if (!has_lost_hub)
        follow(self, at, t - at->hub_delay_s - at->unheard_s, (sight_range){place, reach_m + SHOWN_APART_M});

    surface_advance(&station->lags, place, t);
    for (size_t index = 0; index < station->followed.count; index++)
        remote_carry_bump(&station->followed.items[index]->remote, t);
    self->shown.count = 0;
    for (size_t index = 0; index < station->followed.count; index++) {
        remote *other = &station->followed.items[index]->remote;
        if (!history_is_empty(&other->past))
            ARRAY_PUSH(&self->shown, remote_show(other, &station->histories, &station->lags));
    }
    *things = (seen_things){self->shown.items, self->shown.count};
    return database_is_well(&self->source->file, err);
}
