#include "school/state.h"

#include <string.h>

#define PICTURE_INTERVAL_S 1.0

enum {
    LARGEST_HEALTH_BYTES = 1024
};

seat *seat_create(school *host, uint64_t station, const welcome *given)
{
    seat *self = g_new(seat, 1);
    *self =
        (seat){.school = host, .station = station, .identity = given->identity, .name = g_strdup(given->identity.name)};
    self->state = g_new(seat_state, 1);
    *self->state = (seat_state){.slot = given->slot,
                                .hub_seat = given->seat,
                                .is_force_cut = host->is_force_cut,
                                .picture_ordered_t = -INFINITY};
    return self;
}

void seat_free(seat *self)
{
    json_decref(self->state->health);
    g_clear_pointer(&self->state->picture, g_bytes_unref);
    g_free(self->state->profile);
    g_free(self->state);
    g_free(self->pupil);
    g_free(self->name);
    g_free(self);
}

void seat_order(seat *self, order_kind kind, const void *bytes, size_t size)
{
    exchange_order(self->school->exchange, self->state->slot, (note){(uint8_t)kind, bytes, size});
}

void seat_order_small(seat *self, small_note order)
{
    seat_order(self, (order_kind)order.kind, order.bytes, order.size);
}

void seat_order_json(seat *self, order_kind kind, json_t *object)
{
    char *text = json_dumps(object, JSON_COMPACT);
    if (text != NULL && strlen(text) <= LARGEST_NOTE_BYTES)
        seat_order(self, kind, text, strlen(text));
    free(text);
    json_decref(object);
}

json_t *seat_settings(const seat *self)
{
    const seat_state *state = self->state;
    return json_pack("{sb sf ss ss?}", "force", !state->is_force_cut, "delay_s", state->added_delay_s, "name",
                     self->name, "profile", state->profile);
}

void seat_order_settings(seat *self)
{
    seat_order_json(self, ORDER_SETTINGS, seat_settings(self));
}

static void order_place(seat *self, const place_order *place)
{
    seat_order_small(self, place_order_encode(place));
    exchange_await(self->school->exchange, self->state->slot);
}

void seat_rewind(seat *self, place_order place)
{
    self->state->missed_rewind = self->stage == NULL;
    self->state->missed_place = place;
    if (self->stage != NULL)
        order_place(self, &place);
}

void seat_place(seat *self, city_place place, double speed_m_s)
{
    place_order order = {.at = place.at, .heading_rad = place.heading_rad, .speed_m_s = speed_m_s};
    if (self->state->is_being_seated)
        self->state->start = order;
    order_place(self, &order);
}

void seat_say(seat *self, const char *text, bool is_spoken, bool is_shown)
{
    seat_order_json(self, ORDER_SAY, json_pack("{ss sb sb}", "text", text, "speak", is_spoken, "show", is_shown));
}

bool seat_motion(const seat *self, motion_state *state)
{
    return self->stage != NULL &&
           exchange_motion(self->school->exchange, self->state->slot, self->school->now_t, state);
}

double seat_delay_s(const seat *self)
{
    return exchange_delay_s(self->school->exchange, self->state->slot);
}

const json_t *seat_health(const seat *self)
{
    return self->state->health;
}

const uint8_t *seat_picture(seat *self, size_t *size)
{
    school *host = self->school;
    seat_state *state = self->state;
    /* As a command, so that a journal has it: the order takes an event's number. */
    if (self->is_connected && host->now_t - state->picture_ordered_t >= PICTURE_INTERVAL_S) {
        state->picture_ordered_t = host->now_t;
        json_auto_t *request = json_pack("{ss sI}", "do", "picture", "station", (json_int_t)self->identity.id);
        error ignored;
        json_decref(school_command(host, request, host->now_t, &ignored));
    }
    return state->picture != NULL ? g_bytes_get_data(state->picture, size) : NULL;
}

static unsigned lowest_free_position(const seat *self, const stage *home)
{
    bool is_taken[MOST_STATIONS] = {0};
    for (size_t index = 0; index < self->school->seats.count; index++) {
        const seat *other = self->school->seats.items[index];
        if (other != self && other->state->home == home && other->identity.is_driver)
            is_taken[other->position] = true;
    }
    unsigned position = 0;
    while (is_taken[position])
        position++;
    return position;
}

void seat_set_home(seat *self, stage *home)
{
    seat_leave_stage(self);
    self->position = self->identity.is_driver ? lowest_free_position(self, home) : 0;
    self->state->home = home;
}

void seat_leave_stage(seat *self)
{
    if (self->stage == NULL)
        return;
    TELL_PARTS(self->school, unseated, self);
    ARRAY_TAKE_OUT(&self->stage->seats, self);
    self->stage = NULL;
    exchange_move(self->school->exchange, self->state->slot, NULL, 0, self->school->now_t);
}

static void put_at_start(seat *self)
{
    seat_state *state = self->state;
    const city *town = self->stage->city->town;
    city_place start = town != NULL ? city_start_place(town, self->position) : (city_place){0};
    state->start = (place_order){.at = start.at, .heading_rad = start.heading_rad};
    /* A station that has just joined is there already, unless its own user has chosen somewhere else. */
    if (state->seated_number != 0 || self->position != state->hub_seat)
        seat_place(self, start, 0);
}

void seat_settle(seat *self)
{
    seat_state *state = self->state;
    if (!self->is_connected || self->stage != NULL)
        return;
    if (!city_digests_match(&state->city, &state->home->city->offer.digest)) {
        seat_order_small(self, city_order_encode(&state->home->city->offer));
        return;
    }
    self->stage = state->home;
    ARRAY_PUSH(&self->stage->seats, self);
    exchange_move(self->school->exchange, state->slot, self->stage->world, self->position, self->school->now_t);

    if (state->seated_number == self->stage->number) {
        if (state->missed_rewind)
            seat_rewind(self, state->missed_place);
        TELL_PARTS(self->school, seated, self, true);
        return;
    }
    if (self->identity.is_driver)
        put_at_start(self);
    state->seated_number = self->stage->number;
    state->missed_rewind = false;
    seat_begin_afresh(self);
}

void seat_begin_afresh(seat *self)
{
    self->state->is_being_seated = true;
    TELL_PARTS(self->school, seated, self, false);
    self->state->is_being_seated = false;
}

static void take_health(seat_state *state, note report)
{
    json_auto_t *health =
        report.size <= LARGEST_HEALTH_BYTES ? json_loadb((const char *)report.bytes, report.size, 0, NULL) : NULL;
    if (!json_is_object(health))
        return;
    json_decref(state->health);
    state->health = json_incref(health);
}

/* A report can cross an order for yet another city, which the station then goes on to load. */
static void take_city(seat *self, note report)
{
    if (report.size != sizeof self->state->city)
        return;
    memcpy(&self->state->city, report.bytes, report.size);
    self->state->seated_number = UINT32_MAX;
    seat_leave_stage(self);
    seat_settle(self);
}

void seat_take_report(seat *self, note report)
{
    if (report.kind == REPORT_CITY) {
        take_city(self, report);
    } else if (report.kind == REPORT_HEALTH) {
        take_health(self->state, report);
    } else if (report.kind == REPORT_PICTURE && report.size > 0) {
        g_clear_pointer(&self->state->picture, g_bytes_unref);
        self->state->picture = g_bytes_new(report.bytes, report.size);
    }
}
