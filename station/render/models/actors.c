#include "models/actors.h"

#define LONGEST_FRAME_S 0.4
#define ENTERING_S 0.3 /* about as long as a car takes to pass through a tunnel's mouth */

static int compare_actors(const void *a, const void *b)
{
    const actor *first = a, *second = b;
    if (first->is_own != second->is_own)
        return first->is_own ? 1 : -1;
    return (first->thing.id > second->thing.id) - (first->thing.id < second->thing.id);
}

static void sort(actor_array *all)
{
    if (all->count > 0)
        qsort(all->items, all->count, sizeof(actor), compare_actors);
}

static const actor *find(const actor *items, size_t count, const actor *like)
{
    return count > 0 ? bsearch(like, items, count, sizeof(actor), compare_actors) : NULL;
}

/* `elapsed_s` is infinite after a jump in time. */
static void follow(actors *self, const shown_thing *thing, bool is_own, tunnel_floor_list floors, double elapsed_s)
{
    xy forward = xy_from_heading(thing->state.heading_rad);
    actor next = {.thing = *thing, .speed_m_s = xy_dot(xy_of(thing->state.velocity), forward), .is_own = is_own};
    xyz foot = xyz_sub(thing->state.position, (xyz){0, 0, body_shape_of(thing->model)->centre_height_m});
    next.indoors = tunnel_floors_bear(floors, foot);
    const actor *before = find(self->before.items, self->before.count, &next);
    if (before != NULL) {
        xy moved = xy_of(xyz_sub(thing->state.position, before->thing.state.position));
        next.travelled_m = before->travelled_m + xy_dot(moved, forward);
        next.presence = before->presence;
        next.indoors = approach(before->indoors, next.indoors, elapsed_s / ENTERING_S);
    }
    next.presence = is_own ? 1 : approach(next.presence, 1, elapsed_s / ACTOR_FADE_S);
    ARRAY_PUSH(&self->now, next);
}

static void keep_leavers(actors *self, double elapsed_s)
{
    size_t present_count = self->now.count;
    for (size_t i = 0; i < self->before.count; i++) {
        actor leaver = self->before.items[i];
        leaver.presence -= elapsed_s / ACTOR_FADE_S;
        if (leaver.presence <= 0 || leaver.is_own || leaver.thing.slice_count > 0 ||
            find(self->now.items, present_count, &leaver) != NULL)
            continue;
        leaver.thing.name = "";
        leaver.thing.state.position =
            xyz_add(leaver.thing.state.position, xyz_scale(leaver.thing.state.velocity, elapsed_s));
        ARRAY_PUSH(&self->now, leaver);
    }
    if (self->now.count > present_count)
        sort(&self->now);
}

void actors_update(actors *self, const scene *shown, tunnel_floor_list floors)
{
    double elapsed_s = shown->t - self->t;
    if (!self->has_begun || !(elapsed_s > 0 && elapsed_s < LONGEST_FRAME_S))
        elapsed_s = INFINITY;
    actor_array spare = self->before;
    *self = (actors){.now = spare, .before = self->now, .t = shown->t, .has_begun = true};
    self->now.count = 0;

    for (size_t i = 0; i < shown->thing_count; i++)
        follow(self, &shown->things[i], false, floors, elapsed_s);
    if (shown->car != NULL)
        follow(self, &shown->car->thing, true, floors, elapsed_s);
    sort(&self->now);
    keep_leavers(self, elapsed_s);
}

void actors_free(actors *self)
{
    ARRAY_FREE(&self->now);
    ARRAY_FREE(&self->before);
    self->has_begun = false;
}
