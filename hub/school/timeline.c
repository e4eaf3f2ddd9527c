#include "protocol/placing.h"
#include "school/state.h"

/* A save of the traffic can take half a megabyte, so old moments are thinned out. */
static const struct {
    uint32_t up_to_age_s, every_s;
} spacings[] = {{60, 1}, {180, 5}, {1200, 30}, {UINT32_MAX, 300}};

typedef struct car_then {
    uint32_t id;
    place_order place;
} car_then;

typedef struct moment {
    uint32_t second;
    world_save *saved;
    ARRAY(car_then) cars;
} moment;

typedef struct timeline {
    ARRAY(moment) moments; /* in order; the first is second 0 */
} timeline;

timeline *timeline_create(void)
{
    return g_new0(timeline, 1);
}

static void clear_moment(moment *self)
{
    world_save_free(self->saved);
    ARRAY_FREE(&self->cars);
}

void timeline_free(timeline *self)
{
    for (size_t index = 0; index < self->moments.count; index++)
        clear_moment(&self->moments.items[index]);
    ARRAY_FREE(&self->moments);
    g_free(self);
}

static void thin_out(timeline *self, uint32_t now_second)
{
    size_t kept = 0;
    for (size_t index = 0; index < self->moments.count; index++) {
        moment *then = &self->moments.items[index];
        size_t band = 0;
        while (now_second - then->second > spacings[band].up_to_age_s)
            band++;
        if (then->second % spacings[band].every_s == 0)
            self->moments.items[kept++] = *then;
        else
            clear_moment(then);
    }
    self->moments.count = kept;
}

static place_order place_of(const seat *driver, const motion_state *car)
{
    xyz ground = car->position;
    ground.z -= body_shape_of(driver->identity.model)->centre_height_m;
    return (place_order){ground, car->heading_rad, xy_dot(xy_of(car->velocity), xy_from_heading(car->heading_rad)),
                         true, 0};
}

void timeline_keep_up(stage *owner)
{
    timeline *self = owner->timeline;
    uint32_t second = (uint32_t)stage_world_t(owner);
    if (self->moments.count > 0 && second <= ARRAY_LAST(&self->moments).second)
        return;
    moment now = {.second = second, .saved = world_save_now(owner->world)};
    for (size_t index = 0; index < owner->seats.count; index++) {
        const seat *driver = owner->seats.items[index];
        motion_state car;
        if (driver->identity.is_driver && seat_motion(driver, &car))
            ARRAY_PUSH(&now.cars, (car_then){driver->identity.id, place_of(driver, &car)});
    }
    thin_out(self, second);
    ARRAY_PUSH(&self->moments, now);
}

/* A car that was not there yet goes to where it began. */
static void rewind_car(seat *driver, const moment *then)
{
    place_order place = driver->state->start;
    for (size_t index = 0; index < then->cars.count; index++)
        if (then->cars.items[index].id == driver->identity.id)
            place = then->cars.items[index].place;
    place.second = then->second;
    seat_rewind(driver, place);
}

double timeline_rewind(stage *owner, double world_t)
{
    timeline *self = owner->timeline;
    while (self->moments.count > 1 && ARRAY_LAST(&self->moments).second > world_t)
        clear_moment(&self->moments.items[--self->moments.count]);
    const moment *then = &ARRAY_LAST(&self->moments);
    owner->has_ended = false;
    world_rewind(owner->world, then->saved, then->second, owner->school->now_t);
    for (size_t index = 0; index < owner->school->seats.count; index++) {
        seat *driver = owner->school->seats.items[index];
        if (driver->identity.is_driver && driver->state->seated_number == owner->number)
            rewind_car(driver, then);
    }
    return then->second;
}
