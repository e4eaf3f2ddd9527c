#include "feel/feel.h"

#define CLOSE_CALL_M 0.5
#define CLOSE_CALL_M_S 0.5
#define CLOSE_CALL_WITHIN_M 8.0
#define STRAYING_M_S 2.0 /* how fast a ghost may go wrong */
#define PLACED_M 1.0     /* further than a car goes in a step */

static ownership owner_of(const feel *self, uint32_t id)
{
    const ownership *known = &self->owners[id % KNOWN_OWNERS];
    return known->id == id ? *known : (ownership){id, MOVER_HUB, self->hub_delay_s};
}

static void start_afresh(feel *self, parting_cause cause)
{
    bumps_forget(&self->bumps);
    self->pushes = (pushes){0};
    if (role_tows(self->coupling.role) || cause != CAUSE_MOVED)
        coupling_let_go(&self->coupling, cause, &self->out);
}

static void take_feeling(feel *self, vehicle *car, const feeling *item, double t)
{
    if (item->kind == FEELING_VERDICT)
        bumps_take_verdict(&self->bumps, car, item, owner_of(self, item->id).delay_s, t);
    else if (item->kind == FEELING_PROP)
        pushes_take_word(&self->pushes, self->land, item);
    else if (item->kind == FEELING_LOOSE)
        self->owners[item->id % KNOWN_OWNERS] = (ownership){item->id, MOVER_ANYONE, 0};
    else
        coupling_take(&self->coupling, item, t);
}

void feel_take_news(feel *self, vehicle *car, const news *item, double t)
{
    feeling word;
    if (feeling_of_news(&word, item)) {
        take_feeling(self, car, &word, t);
    } else if (item->kind == NEWS_UPDATE && item->record.onset == ONSET_IMPACT) {
        bumps_see_impact(&self->bumps, item->id);
    } else if (item->kind == NEWS_DELAY && item->id == 0) {
        self->hub_delay_s = item->delay_s;
    } else if (item->kind == NEWS_DELAY) {
        self->owners[item->id % KNOWN_OWNERS] = (ownership){item->id, MOVER_DRIVER, item->delay_s};
    } else if (item->kind == NEWS_ARRIVAL && item->identity.is_driver) {
        self->owners[item->id % KNOWN_OWNERS] = (ownership){item->id, MOVER_DRIVER, 2 * self->hub_delay_s};
    } else if (item->kind == NEWS_OWN_ID) {
        start_afresh(self, CAUSE_SILENCE);
    } else if (item->kind == NEWS_WORLD_CLOCK && item->world_clock.attempt != self->attempt) {
        self->attempt = item->world_clock.attempt;
        start_afresh(self, CAUSE_MOVED);
    }
}

static bool is_close_call(const vehicle *car, const road_user *other, double delay_s)
{
    double passing_m_s = xyz_length(xyz_sub(other->state.velocity, car->body.velocity));
    if (passing_m_s < CLOSE_CALL_M_S ||
        xyz_length(xyz_sub(other->state.position, car->body.position)) > CLOSE_CALL_WITHIN_M)
        return false;
    road_user own = {.model = car->spec.body, .state = vehicle_motion(car, 0)};
    return bodies_meet(&own, other, CLOSE_CALL_M + STRAYING_M_S * delay_s, &(contact){0});
}

void feel_others(feel *self, vehicle *car, const road_user *others, size_t other_count, double t)
{
    if (xyz_length(xyz_sub(car->body.position, self->last_position)) > PLACED_M)
        start_afresh(self, CAUSE_MOVED);
    self->last_position = car->body.position;

    const road_user *partner = NULL;
    self->is_close_call = false;
    for (size_t index = 0; index < other_count; index++) {
        const road_user *other = &others[index];
        ownership owner = owner_of(self, other->id);
        partner = other->id == self->coupling.partner_id ? other : partner;
        contact found;
        self->is_close_call |= owner.mover == MOVER_DRIVER && is_close_call(car, other, owner.delay_s);
        if (owner.mover == MOVER_ANYONE ? pushes_touch(&self->pushes, car, other, t, &found)
                                        : vehicle_meets(car, other, &found))
            bumps_touch(&self->bumps, car, other, &found, owner, t, &self->out);
    }
    bumps_step(&self->bumps, car, t);
    pushes_step(&self->pushes, self->land, self->hub_delay_s, t, &self->out);
    coupling_tow(&self->coupling, car, partner, &self->out);
}

double feel_hands(feel *self, const controls *hands)
{
    bool is_held = controls_hold(hands, BUTTON_HITCH);
    if (is_held && !self->is_hitch_held)
        mail_post(&self->out, &(feeling){.kind = FEELING_HITCH_WISH});
    self->is_hitch_held = is_held;
    return coupling_share_wheel(&self->coupling, hands, &self->out);
}

uint32_t feel_riding_with(const feel *self)
{
    return self->coupling.role == ROLE_INSTRUCTOR ? self->coupling.partner_id : 0;
}

feel_sample feel_read(const feel *self)
{
    const coupling *tie = &self->coupling;
    feel_sample sample = {.role = tie->role,
                          .partner_id = tie->partner_id,
                          .delay_s = tie->terms.delay_s,
                          .rope_length_m = tie->terms.span_m + tie->terms.slack_m};
    for (size_t index = 0; index < MOST_BUMPS; index++)
        if (xy_length(self->bumps.items[index].seen.offset) > 0)
            sample.shifts[sample.shift_count++] = self->bumps.items[index].seen;
    for (size_t index = 0; index < MOST_PUSHES; index++)
        if (self->pushes.items[index].seen.id != 0)
            sample.shifts[sample.shift_count++] = self->pushes.items[index].seen;
    for (int point = 0; point < ROPE_POINTS && role_tows(tie->role); point++)
        sample.tensions_n[point] = (float)tow_tension_along(&tie->tow, point / (ROPE_POINTS - 1.0));
    return sample;
}
