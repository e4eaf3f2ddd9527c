#include "school/state.h"

#include <string.h>

/* As long as the exchange keeps a lost station's id. */
#define SEAT_KEPT_S 60.0

static void forward_packet(void *context, unsigned slot, const uint8_t *bytes, size_t size)
{
    const school *self = context;
    self->options.outlet.send(self->options.outlet.context, slot, bytes, size);
}

static void forget_seat(school *self, seat *gone)
{
    seat_leave_stage(gone);
    ARRAY_TAKE_OUT(&self->seats, gone);
    self->by_slot[gone->state->slot] = NULL;
    seat_free(gone);
}

static void note_joining(void *context, unsigned slot, const entity_identity *who)
{
    school *self = context;
    if (self->options.outlet.joined != NULL)
        self->options.outlet.joined(self->options.outlet.context, slot, who);
    seat *joiner = self->by_slot[slot];
    joiner->is_connected = true;
    school_announce(self, (happening){.kind = "joined", .seat = joiner});
    seat_order_settings(joiner);
    seat_settle(joiner);
}

static void disconnect(school *self, seat *leaver, const char *how)
{
    if (leaver->is_connected)
        school_announce(self, (happening){.kind = "left", .seat = leaver, .details = json_pack("{ss}", "how", how)});
    seat_leave_stage(leaver);
    leaver->is_connected = false;
    leaver->state->away_since_t = self->now_t;
}

static void note_parting(void *context, unsigned slot, const entity_identity *who, parting how)
{
    static const char *const words[] = {[PARTING_GOODBYE] = "goodbye",
                                        [PARTING_HUNG_UP] = "cut off",
                                        [PARTING_SILENT] = "silent",
                                        [PARTING_REMOVED] = "removed"};
    school *self = context;
    if (self->options.outlet.parted != NULL)
        self->options.outlet.parted(self->options.outlet.context, slot, who, how);
    seat *leaver = self->by_slot[slot];
    if (leaver == NULL)
        return;
    disconnect(self, leaver, words[how]);
    if (how == PARTING_GOODBYE || how == PARTING_REMOVED)
        forget_seat(self, leaver);
}

static void take_message(void *context, unsigned slot, const message *item, double now_t)
{
    school *self = context;
    seat *teller = self->by_slot[slot];
    if (item->kind == MESSAGE_NOTE) {
        seat_take_report(teller, item->piece.note);
        TELL_PARTS(self, reported, teller, item->piece.note, now_t);
    } else if (self->options.is_private && teller->stage != NULL) {
        stage_set_paused(teller->stage, item->wishes_pause);
    }
}

static bool is_anybodys_home(const school *self, const stage *place)
{
    for (size_t index = 0; index < self->seats.count; index++)
        if (self->seats.items[index]->state->home == place)
            return true;
    return false;
}

static void tick(void *context, double now_t)
{
    school *self = context;
    self->now_t = fmax(self->now_t, now_t);
    for (size_t index = self->seats.count; index-- > 0;) {
        seat *kept = self->seats.items[index];
        if (!kept->is_connected && now_t - kept->state->away_since_t > SEAT_KEPT_S)
            forget_seat(self, kept);
    }
    for (size_t index = self->stages.count; index-- > 0;) {
        stage *running = self->stages.items[index];
        if (index == 0 || is_anybodys_home(self, running)) {
            timeline_keep_up(running);
        } else {
            ARRAY_TAKE_OUT(&self->stages, running);
            stage_close(running);
        }
    }
    TELL_PARTS(self, tick, now_t);
}

school *school_create(const school_options *options)
{
    school *self = g_new0(school, 1);
    self->options = *options;
    self->exchange = exchange_create(&(exchange_options){.outlet = {self, forward_packet, note_joining, note_parting},
                                                         .listener = {self, take_message, tick},
                                                         .run = options->run});
    add_loading_command(self);
    add_stage_commands(self);
    add_seat_commands(self);
    return self;
}

void school_free(school *self)
{
    while (self->seats.count > 0)
        forget_seat(self, ARRAY_LAST(&self->seats));
    while (self->stages.count > 0)
        stage_close(self->stages.items[--self->stages.count]);
    exchange_free(self->exchange);
    for (size_t index = self->parts.count; index-- > 0;) {
        self->parts.count = index;
        if (self->parts.items[index].free != NULL)
            self->parts.items[index].free(self->parts.items[index].context);
    }
    ARRAY_FREE(&self->parts);
    ARRAY_FREE(&self->commands);
    ARRAY_FREE(&self->stages);
    ARRAY_FREE(&self->seats);
    g_free(self);
}

void school_add_part(school *self, school_part part)
{
    ARRAY_PUSH(&self->parts, part);
}

void *school_find_part(const school *self, const char *name)
{
    for (size_t index = 0; index < self->parts.count; index++)
        if (g_strcmp0(self->parts.items[index].name, name) == 0)
            return self->parts.items[index].context;
    return NULL;
}

double school_advance(school *self, double now_t)
{
    if (now_t >= self->next_tick_t) {
        TELL_PARTS(self, took, &(school_input){.kind = INPUT_ADVANCE, .t = now_t});
        /* Calls between ticks are in no journal, so a tick must not see the time that one of them left. */
        self->now_t = fmax(self->now_t, self->next_tick_t);
    }
    self->next_tick_t = exchange_advance(self->exchange, now_t);
    self->now_t = fmax(self->now_t, now_t);
    return self->next_tick_t;
}

static void begin_input(school *self, school_input input)
{
    school_advance(self, input.t);
    TELL_PARTS(self, took, &input);
}

desk_reply school_join(school *self, uint64_t station, const join_request *request, double now_t)
{
    begin_input(self, (school_input){.kind = INPUT_JOIN, .t = now_t, .station = station, .join = request});
    desk_reply reply = exchange_join(self->exchange, station, request, now_t);
    if (reply.topic != DESK_JOIN)
        return reply;

    seat **place = &self->by_slot[reply.welcome.slot];
    if (*place != NULL && (*place)->identity.id != reply.welcome.identity.id)
        forget_seat(self, *place);
    bool is_new = *place == NULL;
    if (is_new) {
        *place = seat_create(self, station, &reply.welcome);
        seat_set_home(*place, self->stages.items[0]);
        ARRAY_PUSH(&self->seats, *place);
    }
    /* A request that is only repeated leaves the station where it is. */
    if (!exchange_is_here(self->exchange, reply.welcome.slot)) {
        disconnect(self, *place, "silent");
        (*place)->state->city = request->city;
    }
    if (is_new)
        TELL_PARTS(self, admitted, *place);
    return reply;
}

void school_hear(school *self, unsigned slot, const uint8_t *bytes, size_t size, double now_t)
{
    begin_input(self, (school_input){.kind = INPUT_PACKET, .t = now_t, .slot = slot, .bytes = bytes, .size = size});
    exchange_hear(self->exchange, slot, bytes, size, now_t);
}

void school_hang_up(school *self, unsigned slot, double now_t)
{
    begin_input(self, (school_input){.kind = INPUT_HANG_UP, .t = now_t, .slot = slot});
    exchange_hang_up(self->exchange, slot, now_t);
}

/* A journal gets a profile's length, which decides how many events carry it, and not what it says of a person. */
static char *journal_text_of(const json_t *request)
{
    json_auto_t *copy = json_deep_copy(request);
    const json_t *profile = json_object_get(copy, "profile");
    if (json_is_string(profile)) {
        size_t escapes = json_dumpb(profile, NULL, 0, JSON_ENCODE_ANY) - strlen("\"\"") - json_string_length(profile);
        g_autofree char *blank = g_strnfill(json_string_length(profile), ' ');
        memset(blank, '\n', MIN(escapes, json_string_length(profile)));
        json_object_set_new(copy, "profile", json_string(blank));
    }
    return json_dumps(copy, JSON_COMPACT | JSON_ENCODE_ANY);
}

json_t *school_command(school *self, const json_t *request, double now_t, error *err)
{
    char *text = journal_text_of(request);
    begin_input(self,
                (school_input){.kind = INPUT_COMMAND, .t = now_t, .bytes = (uint8_t *)text, .size = strlen(text)});
    free(text);
    return school_do(self, request, err);
}

void school_announce(school *self, happening what)
{
    json_auto_t *details = what.details != NULL ? what.details : json_object();
    what.details = details;
    what.t = what.t > 0 ? what.t : self->now_t;
    if (what.stage == NULL && what.seat != NULL)
        what.stage = what.seat->stage;
    motion_state car;
    if (!what.has_place && what.seat != NULL && seat_motion(what.seat, &car)) {
        what.has_place = true;
        what.place = car.position;
    }
    if (what.stage != NULL && !what.has_world_t) {
        const world_clock *clock = world_clock_of(what.stage->world);
        what.world_t = fmax(0, world_clock_at(clock, what.t));
        what.attempt = clock->attempt;
    }
    TELL_PARTS(self, happened, &what);
}

double school_time(const school *self)
{
    return self->now_t;
}

uint64_t school_run(const school *self)
{
    return self->options.run;
}

bool school_is_private(const school *self)
{
    return self->options.is_private;
}

size_t school_stage_count(const school *self)
{
    return self->stages.count;
}

stage *school_stage_at(const school *self, size_t index)
{
    return self->stages.items[index];
}

stage *school_find_stage(const school *self, uint32_t id)
{
    for (size_t index = 0; index < self->stages.count; index++)
        if (self->stages.items[index]->id == id)
            return self->stages.items[index];
    return NULL;
}

size_t school_seat_count(const school *self)
{
    return self->seats.count;
}

seat *school_seat_at(const school *self, size_t index)
{
    return self->seats.items[index];
}

seat *school_find_seat(const school *self, uint32_t id)
{
    for (size_t index = 0; index < self->seats.count; index++)
        if (self->seats.items[index]->identity.id == id)
            return self->seats.items[index];
    return NULL;
}
