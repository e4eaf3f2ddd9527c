#include "cockpit/obedience.h"

#define DEFLATING_S 0.15

void obedience_take(obedience *self, const city *town, const small_note *order, driver *autopilot)
{
    const briefed_route *route = &self->briefing.route;
    bool had_route = route->count > 0;
    if (!briefing_take(&self->briefing, town, order) || autopilot == NULL || (!had_route && route->count == 0))
        return;
    driver_follow(autopilot, route->lanes, route->count);
    driver_finish_at(autopilot, route->end_along_m, route->end_left_m);
}

void obedience_step(obedience *self, vehicle *car, driver *autopilot, const controls *person, double t, double world_t)
{
    const duties *asked = &self->briefing.duties;
    if (autopilot != NULL)
        driver_advise(autopilot, obedience_holds_car(self) ? 0 : asked->has_pace ? asked->pace_m_s : INFINITY);

    double flatness = asked->has_burst ? smoothstep((world_t - asked->burst_world_t) / DEFLATING_S) : 0;
    car->wheels[WHEEL_FRONT_LEFT].flatness = asked->is_burst_on_left ? flatness : 0;
    car->wheels[WHEEL_FRONT_RIGHT].flatness = asked->is_burst_on_left ? 0 : flatness;

    if (controls_hold(person, BUTTON_RESPOND) && !self->is_pressed) {
        self->presses++;
        self->pressed_t = t;
    }
    self->is_pressed = controls_hold(person, BUTTON_RESPOND);
}
