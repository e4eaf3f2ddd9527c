/* The object of GET /api/state. */
#include "school/state.h"

/* A file's name need not be UTF-8, as JSON must be. */
static json_t *text_or_null(const char *text)
{
    g_autofree char *valid = text != NULL ? g_utf8_make_valid(text, -1) : NULL;
    return valid != NULL ? json_string(valid) : json_null();
}

static json_t *describe_stage(school *self, const stage *described)
{
    const world_clock *clock = world_clock_of(described->world);
    const world_conditions *conditions = world_conditions_of(described->world);
    json_t *state = json_pack("{sI sf si sb sb so so sf sf sf}", "id", (json_int_t)described->id, "world_t",
                              stage_world_t(described), "attempt", clock->attempt, "paused", clock->is_paused, "ended",
                              described->has_ended, "city", text_or_null(described->plan.city), "lesson",
                              text_or_null(described->plan.lesson), "hour", conditions->hour, "rain", conditions->rain,
                              "fog", conditions->fog);
    TELL_PARTS(self, describe_stage, described, state);
    return state;
}

/* Null until the car has appeared. */
static void describe_car(const seat *who, json_t *state)
{
    motion_state car = {0};
    bool has_car = seat_motion(who, &car);
    const char *const keys[] = {"x", "y", "heading", "speed"};
    const double values[] = {car.position.x, car.position.y, car.heading_rad, xy_length(xy_of(car.velocity))};
    for (size_t index = 0; index < COUNT_OF(keys); index++)
        json_object_set_new(state, keys[index], has_car ? json_real(values[index]) : json_null());
}

static json_t *describe_seat(school *self, const seat *who)
{
    const seat_state *kept = who->state;
    json_t *state = json_pack(
        "{sI sI ss ss ss? sb sb sb sf sf sb sb sO?}", "id", (json_int_t)who->identity.id, "world",
        (json_int_t)kept->home->id, "name", who->name, "station", who->identity.name, "pupil", who->pupil, "connected",
        who->is_connected, "loading", who->is_connected && who->stage == NULL, "spectator", !who->identity.is_driver,
        "rtt_ms", 2 * MS_PER_S * seat_delay_s(who), "added_delay_ms", MS_PER_S * kept->added_delay_s, "force",
        !kept->is_force_cut, "has_profile", kept->profile != NULL, "health", kept->health);
    json_object_set_new(state, "colour", json_sprintf("#%06X", who->identity.colour));
    describe_car(who, state);
    TELL_PARTS(self, describe_seat, who, state);
    return state;
}

json_t *school_state(school *self)
{
    json_t *worlds = json_array();
    for (size_t index = 0; index < self->stages.count; index++)
        json_array_append_new(worlds, describe_stage(self, self->stages.items[index]));
    json_t *stations = json_array();
    for (size_t index = 0; index < self->seats.count; index++)
        json_array_append_new(stations, describe_seat(self, self->seats.items[index]));
    json_t *state = json_pack("{sf so so}", "t", self->now_t, "worlds", worlds, "stations", stations);
    TELL_PARTS(self, describe, state);
    return state;
}
