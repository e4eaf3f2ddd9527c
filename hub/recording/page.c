#include "recording/page.h"

#include "recording/reader.h"
#include "sync/ghost.h"

/* A search covers this much more than was asked, and so serves until the asker has gone that far. */
#define SPARE_REACH_M 20.0

static void enclose(trail *self, xy place, double margin_m)
{
    self->low = (xy){MIN(self->low.x, place.x - margin_m), MIN(self->low.y, place.y - margin_m)};
    self->high = (xy){MAX(self->high.x, place.x + margin_m), MAX(self->high.y, place.y + margin_m)};
}

/* A ghost strays from its tangent by no more than its acceleration allows. */
static void enclose_ghost(trail *self, const motion_state *from, double until_t)
{
    double span_s = clamp(until_t - from->t, 0, 2 * GHOST_HEARTBEAT_S);
    double stray_m = (fabs(from->acceleration.x) + fabs(from->acceleration.y)) * square(span_s) / 2;
    enclose(self, xy_of(from->position), 0);
    enclose(self, xy_add_scaled(xy_of(from->position), xy_of(from->velocity), span_s), stray_m);
}

static void load(track_page *self, recording *source, const recorded_stage *stage, int64_t number)
{
    recording_read_page(source, stage, number, &self->points);
    self->stage = stage;
    self->loadings++;
    self->number = number;
    self->trails.count = 0;
    for (size_t index = 0; index < self->points.count; index++) {
        const track_point *point = &self->points.items[index];
        if (index == 0 || point[-1].record.id != point->record.id)
            ARRAY_PUSH(&self->trails, (trail){point, 0, {INFINITY, INFINITY}, {-INFINITY, -INFINITY}});
        trail *current = &ARRAY_LAST(&self->trails);
        current->count++;
        bool has_next = index + 1 < self->points.count && point[1].record.id == point->record.id;
        if (!point->is_gone)
            enclose_ghost(current, &point->record.state,
                          has_next ? point[1].record.state.t : (double)(number + 1) * TRACK_PAGE_S);
    }
}

static void search(page_view *self, sight_range range)
{
    self->searched = range;
    self->near.count = 0;
    for (size_t index = 0; index < self->page->trails.count; index++) {
        const trail *candidate = &self->page->trails.items[index];
        xy nearest = {clamp(range.centre.x, candidate->low.x, candidate->high.x),
                      clamp(range.centre.y, candidate->low.y, candidate->high.y)};
        xy apart = xy_sub(nearest, range.centre);
        if (xy_dot(apart, apart) <= square(range.reach_m))
            ARRAY_PUSH(&self->near, candidate);
    }
}

void page_view_focus(page_view *self, recording *source, const recorded_stage *stage, double t, sight_range range)
{
    int64_t number = track_page_of(fmin(t, stage->last_t));
    track_page *page = &source->pages[(uint64_t)number % PAGES_HELD];
    if (page->stage != stage || page->number != number)
        load(page, source, stage, number);
    if (page != self->page || page->loadings != self->loading) {
        self->page = page;
        self->loading = page->loadings;
        self->searched.reach_m = -INFINITY;
    }
    if (xy_distance(range.centre, self->searched.centre) + range.reach_m > self->searched.reach_m)
        search(self, (sight_range){range.centre, range.reach_m + SPARE_REACH_M});
}

void track_page_release(track_page *self)
{
    ARRAY_FREE(&self->points);
    ARRAY_FREE(&self->trails);
}
