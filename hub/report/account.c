#include "report/account.h"

#include <glib.h>
#include <string.h>

#define LONGEST_STEP_S 2.5
#define LANE_CHANGE_S 3.0 /* either side of the crossing */

void account_free(account *self)
{
    char *texts[] = {self->name, self->pupil, self->station, self->lesson, self->city_name, self->began};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        g_free(texts[i]);
    ARRAY_FREE(&self->points);
    ARRAY_FREE(&self->outlooks);
    ARRAY_FREE(&self->events);
    ARRAY_FREE(&self->dismissed);
    *self = (account){0};
}

void account_add_point(account *self, trace_point point, double elapsed_s)
{
    const trace_point *last = self->points.count > 0 ? &ARRAY_LAST(&self->points) : NULL;
    point.begins_run = last == NULL || last->attempt != point.attempt || elapsed_s <= 0 || elapsed_s > LONGEST_STEP_S;
    point.driven_s = last == NULL ? 0 : last->driven_s + (point.begins_run ? 0 : elapsed_s);
    ARRAY_PUSH(&self->points, point);
}

static size_t first_reaching(const account *self, size_t field, double value)
{
    size_t low = 0;
    for (size_t high = self->points.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (G_STRUCT_MEMBER(double, &self->points.items[middle], field) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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
    size_t low = 0;
    for (size_t high = self->outlooks.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (self->outlooks.items[middle].point < point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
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

static size_t index_of(const account *self, const recorded_event *event)
{
    size_t index = account_point_at(self, event->t);
    return MIN(index, self->points.count - 1);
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
    return index >= part.first && index < part.end;
}
