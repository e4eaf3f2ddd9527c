/* One moment of a recording, from above. */
#include "console/parts.h"

#include "console/overhead.h"
#include "recording/hindsight.h"

#define SHOWN_REACH_M 300.0

typedef struct moment {
    recording *source;
    const recorded_stage *stage;
    const recorded_driver *viewer; /* NULL for things as they were */
    double t;
    shared_city *town;
    hindsight *past;
} moment;

static bool open_moment(moment *self, const console *owner, const web_request *request, error *err)
{
    self->t = web_number(request, "t", NAN);
    if (isnan(self->t))
        return error_set(err, "give the moment as t, in seconds on the hub's clock");
    self->source = review_open_without_events(owner, web_text(request, "recording"), err);
    self->stage = self->source != NULL ? review_find_stage(self->source, web_count(request, "stage"), err) : NULL;
    uint32_t viewer = web_count(request, "shown_to");
    if (self->stage == NULL || (viewer != 0 && (self->viewer = review_find_driver(self->source, viewer, err)) == NULL))
        return false;
    g_autofree char *city_path = recording_city_path(self->source, self->stage, err);
    self->town = city_path != NULL ? showcase_open(owner->showcase, city_path, err) : NULL;
    self->past = hindsight_open(self->source, self->stage);
    return self->town != NULL;
}

static bool see_things(const moment *self, seen_things *things, error *err)
{
    if (self->viewer == NULL)
        return hindsight_as_it_was(self->past, self->t, (sight_range){.reach_m = INFINITY}, things, err);
    const drive_sample *at = recording_sample_at(self->source, self->viewer, self->t, err);
    return at != NULL && hindsight_as_shown(self->past, self->viewer, at, SHOWN_REACH_M, things, err);
}

static bool add_drivers(const moment *self, json_t *drivers, error *err)
{
    const recording_contents *contents = recording_contents_of(self->source);
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++) {
        if (who->stage != self->stage || self->t < who->first_t || self->t > who->last_t)
            continue;
        const drive_sample *at = recording_sample_at(self->source, who, self->t, err);
        if (at == NULL)
            return false;
        json_array_append_new(drivers,
                              json_pack("{sI sI sf sf sf sf sf sf sf}", "driver", (json_int_t)who->number, "id",
                                        (json_int_t)who->id, "x", at->motion.position.x, "y", at->motion.position.y,
                                        "heading", at->motion.heading_rad, "speed", sample_speed_m_s(at), "steer",
                                        at->steer_deg, "throttle", at->throttle, "brake", at->brake));
    }
    return true;
}

static bool send_moment(const moment *self, web_request *request, error *err)
{
    json_auto_t *drivers = json_array();
    seen_things things;
    if (!add_drivers(self, drivers, err) || !see_things(self, &things, err))
        return false;
    world_clock clock = recording_clock_at(self->source, self->stage, self->t);
    double world_t = world_clock_at(&clock, self->t);
    json_auto_t *head =
        json_pack("{sf sf si sO}", "t", self->t, "world_t", world_t, "attempt", clock.attempt, "drivers", drivers);
    g_autofree char *members = json_dumps(head, JSON_COMPACT);
    GString *text = g_string_new(members);
    text->str[text->len - 1] = ',';
    overhead_append(text, things.items, things.count, self->town->plan, world_t);
    web_reply_bytes(request, "application/json", g_string_free_to_bytes(g_string_append_c(text, '}')));
    return true;
}

bool moment_send(void *context, web_request *request, error *err)
{
    moment wanted = {0};
    bool is_sent = open_moment(&wanted, context, request, err) && send_moment(&wanted, request, err);
    g_clear_pointer(&wanted.past, hindsight_close);
    g_clear_pointer(&wanted.town, shared_city_release);
    recording_close(wanted.source);
    return is_sent;
}
