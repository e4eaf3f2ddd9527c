#include "report/account.h"

#include <glib.h>
#include <string.h>

#define LONGEST_STEP_S 2.5
#define MOVED_M 2.0 /* more than twice its speed explains */
#define FALSE_START_S 0.5
#define LANE_CHANGE_S 3.0 /* either side of the crossing */

void account_free(account *self)
{
    char *texts[] = {self->name, self->pupil, self->station, self->lesson, self->title, self->city_name, self->began};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        g_free(texts[i]);
    ARRAY_FREE(&self->points);
    ARRAY_FREE(&self->outlooks);
    ARRAY_FREE(&self->events);
    ARRAY_FREE(&self->dismissed);
    *self = (account){0};
}

/* False where places or speeds are not known. */
static bool was_moved(const trace_point *from, const trace_point *to, double elapsed_s)
{
    xy apart = xy_sub(to->place, from->place);
    return xy_dot(apart, apart) > square(MOVED_M + (from->speed_m_s + to->speed_m_s) * elapsed_s);
}

/* A station may hear of a new attempt or lesson a moment before it hears where its car now is. */
static void drop_false_start(account *self)
{
    size_t first = self->points.count - 1;
    const trace_point *last = &self->points.items[first];
    while (first > 0 && self->points.items[first - 1].attempt == last->attempt) {
        if (last->t - self->points.items[--first].t > FALSE_START_S)
            return;
    }
    self->points.count = first;
    self->outlooks.count = account_outlook_at(self, first);
}

static double driven_so_far_s(const account *self)
{
    return self->points.count > 0 ? ARRAY_LAST(&self->points).driven_s : 0;
}

/* A station's own telemetry may hold earlier lessons, each with a clock from 0. No rewind reaches into those. */
static void rewind_to(account *self, double world_t)
{
    double later_world_t = INFINITY;
    for (size_t i = self->points.count; i-- > 0;) {
        trace_point *point = &self->points.items[i];
        if (point->is_rewound)
            continue;
        if (point->world_t < world_t || point->world_t > later_world_t)
            return;
        point->is_rewound = true;
        later_world_t = point->world_t;
    }
}

void account_add_point(account *self, trace_point point)
{
    const trace_point *last = self->points.count > 0 ? &ARRAY_LAST(&self->points) : NULL;
    double elapsed_s = last != NULL ? point.world_t - last->world_t : 0;
    bool is_same_attempt = last != NULL && last->attempt == point.attempt;
    bool is_moved = is_same_attempt && was_moved(last, &point, elapsed_s);
    if (last != NULL && point.attempt > last->attempt)
        rewind_to(self, point.world_t);
    if (is_moved)
        drop_false_start(self);
    point.begins_run = !is_same_attempt || is_moved || elapsed_s <= 0 || elapsed_s > LONGEST_STEP_S;
    point.driven_s = driven_so_far_s(self) + (point.begins_run ? 0 : elapsed_s);
    ARRAY_PUSH(&self->points, point);
}

static size_t first_reaching(const account *self, size_t field, double value)
{
    return BISECT(i, self->points.count, G_STRUCT_MEMBER(double, &self->points.items[i], field) < value);
}

size_t account_point_at(const account *self, double t)
{
    return first_reaching(self, offsetof(trace_point, t), t);
}

size_t account_point_driven(const account *self, double driven_s)
{
    return first_reaching(self, offsetof(trace_point, driven_s), driven_s);
}

size_t account_outlook_at(const account *self, size_t point)
{
    return BISECT(i, self->outlooks.count, self->outlooks.items[i].point < point);
}

void account_leave_out_lane_changes(account *self, const double *crossings_s, size_t count)
{
    size_t next = 0;
    for (size_t i = 0; i < self->points.count; i++) {
        trace_point *point = &self->points.items[i];
        while (next < count && crossings_s[next] + LANE_CHANGE_S < point->driven_s)
            next++;
        if (next < count && crossings_s[next] - LANE_CHANGE_S < point->driven_s)
            point->is_keeping_lane = false;
    }
}

stretch account_attempt_around(const account *self, size_t point)
{
    const trace_point *points = self->points.items;
    stretch found = {.first = point, .end = point + 1};
    while (found.first > 0 && points[found.first - 1].attempt == points[point].attempt)
        found.first--;
    while (found.end < self->points.count && points[found.end].attempt == points[point].attempt)
        found.end++;
    return found;
}

/* What happens in the pause before a rewind belongs to the attempt that was paused. What the hub begins just after a
 * rewind belongs to the new one, though the station has not yet heard of it; a fault bears the station's own time. */
static size_t index_of(const account *self, const recorded_event *event)
{
    const trace_point *points = self->points.items;
    size_t index = MIN(account_point_at(self, event->t), self->points.count - 1);
    if (index > 0 && points[index].attempt > event->attempt && points[index - 1].attempt == event->attempt)
        return index - 1;
    if (points[index].attempt < event->attempt && strcmp(event->kind, "fault") != 0)
        return MIN(account_attempt_around(self, index).end, self->points.count - 1);
    return index;
}

const trace_point *account_point_of(const account *self, const recorded_event *event)
{
    return &self->points.items[index_of(self, event)];
}

bool account_holds(const account *self, stretch part, const recorded_event *event, const char *kind)
{
    if (event->driver != self->number || strcmp(event->kind, kind) != 0 || self->points.count == 0)
        return false;
    size_t index = index_of(self, event);
    return index >= part.first && index < part.end && !stretch_skips(part, &self->points.items[index]);
}
