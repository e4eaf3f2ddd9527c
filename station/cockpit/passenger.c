#include "cockpit/passenger.h"

#include "cockpit/camera.h"

void passenger_take(passenger *self, const news *item)
{
    instruments_order dials;
    if (item->kind != NEWS_ORDER || !instruments_order_decode(&dials, &item->order))
        return;
    if (dials.is_watched && dials.id != self->watched_id) {
        self->followed_id = self->watched_id = dials.id;
        self->is_seated = true;
    }
    if (dials.id == self->followed_id)
        self->dials = dials;
}

void passenger_next_view(passenger *self, shown_things things)
{
    self->is_seated = !self->is_seated;
    if (!self->is_seated)
        return;
    const shown_thing *next = camera_driver_after(things, self->followed_id);
    self->followed_id = next != NULL ? next->id : 0;
    self->is_seated = next != NULL;
}

/* Outside a replay only what can be seen from outside is known. */
static instruments_order dials_of(const passenger *self, const shown_thing *car)
{
    if (self->dials.id == car->id)
        return self->dials;
    return (instruments_order){.speed_m_s = xy_dot(xy_of(car->state.velocity), xy_from_heading(car->state.heading_rad)),
                               .gear = 1,
                               .is_automatic = true};
}

static void take_seat(passenger *self, const shown_thing *car, shown_things things, double elapsed_s, scene *shown)
{
    instruments_order dials = dials_of(self, car);
    self->car = (scene_car){.thing = *car,
                            .speed_m_s = dials.speed_m_s,
                            .engine_rpm = dials.engine_rpm,
                            .steer_deg = dials.steer_deg,
                            .road_wheel_rad = dials.road_wheel_rad,
                            .gear = dials.gear,
                            .is_automatic = dials.is_automatic,
                            .is_stalled = dials.is_stalled};
    self->others.count = 0;
    for (size_t index = 0; index < things.count; index++)
        if (&things.items[index] != car)
            ARRAY_PUSH(&self->others, things.items[index]);
    shown->car = &self->car;
    shown->things = self->others.items;
    shown->thing_count = self->others.count;
    shown->camera.kind = CAMERA_SEAT;
    shown->camera.position = car->state.position;
    shown->camera.heading_rad = car->state.heading_rad;
    camera_turn_head(&shown->camera, &(controls){.buttons = dials.buttons}, elapsed_s);
}

void passenger_compose(passenger *self, shown_things things, double elapsed_s, scene *shown)
{
    shown->car = NULL;
    shown->camera.kind = CAMERA_FREE;
    shown->things = things.items;
    shown->thing_count = things.count;
    const shown_thing *car = self->followed_id != 0 ? camera_driver_after(things, self->followed_id - 1) : NULL;
    if (car == NULL || car->id != self->followed_id)
        return;
    if (self->is_seated && car->model <= BODY_VAN)
        take_seat(self, car, things, elapsed_s, shown);
    else
        shown->camera = camera_overlooking((city_place){car->state.position, car->state.heading_rad});
}

void passenger_release(passenger *self)
{
    ARRAY_FREE(&self->others);
}
