#include "marking/marking.h"

#include "base/json_file.h"
#include "examiner/examiner.h"
#include "marking/sights.h"
#include "school/commands.h"

#include <glib.h>
#include <string.h>

#define VEHICLES_WITHIN_M 130.0
#define OTHERS_WITHIN_M 70.0
#define FASTEST_LIMIT_KMH 300.0

typedef struct manner {
    examiner_brief brief;
    bool tells, is_off;
} manner;

typedef struct candidate {
    school *host;
    uint32_t id;
    stage *place;
    double seated_t;
    manner how;
    examiner *judge;
    sights seen;
    bool is_passenger;           /* in the learner's car, under dual controls */
    ARRAY(double) fault_world_t; /* of those that no rewind has taken back */
    double rewound_to_world_t;
    json_t *last_fault;
} candidate;

/* For those who come to the stage later. */
typedef struct stage_manner {
    const stage *place;
    manner how;
} stage_manner;

typedef struct marking {
    school *host;
    ARRAY(candidate *) candidates; /* one that has lost its link stays, for its backlog */
    ARRAY(stage_manner) manners;
    double looked_t;
} marking;

typedef struct onlooker {
    xy position;
    uint32_t id;
    sights *seen;
} onlooker;

/* At one stage, at one moment. */
typedef struct look {
    double t;
    GArray *things;
    ARRAY(onlooker) onlookers;
} look;

static candidate *candidate_of(const marking *self, uint32_t id)
{
    for (size_t index = 0; index < self->candidates.count; index++)
        if (self->candidates.items[index]->id == id)
            return self->candidates.items[index];
    return NULL;
}

static manner *manner_of(marking *self, const stage *place)
{
    for (size_t index = 0; index < self->manners.count; index++)
        if (self->manners.items[index].place == place)
            return &self->manners.items[index].how;
    ARRAY_PUSH(&self->manners, (stage_manner){.place = place});
    return &ARRAY_LAST(&self->manners).how;
}

/* Those on `place`, or with that id, or whose seats have gone. */
static void dismiss(marking *self, const stage *place, uint32_t id)
{
    for (size_t index = self->candidates.count; index-- > 0;) {
        candidate *one = self->candidates.items[index];
        if (one->place != place && one->id != id && school_find_seat(self->host, one->id) != NULL)
            continue;
        self->candidates.items[index] = self->candidates.items[--self->candidates.count];
        examiner_free(one->judge);
        sights_free(&one->seen);
        ARRAY_FREE(&one->fault_world_t);
        json_decref(one->last_fault);
        g_free(one);
    }
}

static road_users see(void *context, const drive_sample *sample)
{
    candidate *self = context;
    return sights_at(&self->seen, sample);
}

static void announce_fault(void *context, const fault *found)
{
    candidate *self = context;
    seat *who = school_find_seat(self->host, self->id);
    school_announce(self->host, (happening){.kind = "fault",
                                            .stage = self->place,
                                            .seat = who,
                                            .has_place = true,
                                            .place = found->place,
                                            .t = found->t,
                                            .has_world_t = true,
                                            .world_t = found->world_t,
                                            .attempt = found->attempt,
                                            .details = fault_to_details(found)});
    if (self->how.tells)
        seat_say(who, found->text, true, true);
}

static void seated(void *context, seat *who, bool is_back)
{
    marking *self = context;
    const candidate *before = candidate_of(self, who->identity.id);
    if (!who->identity.is_driver || (is_back && before != NULL && before->place == who->stage))
        return;
    dismiss(self, NULL, who->identity.id);
    candidate *added = g_new0(candidate, 1);
    added->host = self->host;
    added->id = who->identity.id;
    added->place = who->stage;
    added->seated_t = school_time(self->host);
    added->how = *manner_of(self, who->stage);
    added->judge =
        examiner_create(&(examiner_options){who->stage->city->town, who->identity.model, added, see, announce_fault});
    ARRAY_PUSH(&self->candidates, added);
}

static void close_stage(void *context, stage *closed)
{
    marking *self = context;
    dismiss(self, closed, 0);
    stage_manner *slot = self->manners.items;
    for (size_t index = self->manners.count; index-- > 0;)
        if (slot[index].place == closed)
            slot[index] = slot[--self->manners.count];
}

/* A station drives on in the last lesson until it hears of the next. */
static bool is_of_this_drive(const candidate *self, const drive_sample *sample)
{
    return sample->motion.t >= self->seated_t && (sample->stage == 0 || sample->stage == self->place->number);
}

static void take_samples(void *context, uint32_t driver_id, sample_run samples, double now_t)
{
    (void)now_t;
    const marking *self = context;
    candidate *one = candidate_of(self, driver_id);
    if (one == NULL || one->how.is_off || one->is_passenger || school_find_seat(self->host, driver_id) == NULL)
        return;
    examiner_set_brief(one->judge, one->how.brief);
    examiner_set_wetness(one->judge, world_conditions_of(one->place->world)->rain);
    for (size_t index = 0; index < samples.count; index++)
        if (is_of_this_drive(one, &samples.items[index]))
            examiner_watch(one->judge, &samples.items[index]);
}

static void show_to_those_near(void *context, const entity_identity *identity, const entity_record *record)
{
    const look *self = context;
    xy place = xy_add_scaled(xy_of(record->state.position), xy_of(record->state.velocity), self->t - record->state.t);
    double reach_m2 = square(identity->model <= BODY_CYCLIST ? VEHICLES_WITHIN_M : OTHERS_WITHIN_M);
    bool is_seen = false;
    for (size_t index = 0; index < self->onlookers.count; index++) {
        const onlooker *one = &self->onlookers.items[index];
        xy apart = xy_sub(place, one->position);
        if (xy_dot(apart, apart) < reach_m2 && one->id != identity->id) {
            sights_add(one->seen, self->things->len);
            is_seen = true;
        }
    }
    if (is_seen)
        g_array_append_vals(self->things, &(sighted){*record, identity->model}, 1);
}

static void look_at(const marking *self, const stage *place, double now_t)
{
    g_autoptr(GArray) things = g_array_new(FALSE, FALSE, sizeof(sighted));
    look taken = {.t = now_t, .things = things};
    for (size_t index = 0; index < self->candidates.count; index++) {
        candidate *one = self->candidates.items[index];
        motion_state car;
        if (one->place != place || !seat_motion(school_find_seat(self->host, one->id), &car))
            continue;
        sights_begin_frame(&one->seen, now_t, things);
        ARRAY_PUSH(&taken.onlookers, (onlooker){xy_of(car.position), one->id, &one->seen});
    }
    world_visit_entities(place->world, show_to_those_near, &taken);
    ARRAY_FREE(&taken.onlookers);
}

static void tick(void *context, double now_t)
{
    marking *self = context;
    if (self->candidates.count == 0 || now_t < self->looked_t + SIGHTS_PERIOD_S - WORLD_TICK_S / 2)
        return;
    self->looked_t = now_t;
    dismiss(self, NULL, 0);
    for (size_t index = 0; index < school_stage_count(self->host); index++)
        look_at(self, school_stage_at(self->host, index), now_t);
}

/* What the settings do not name stays as it is. */
static void change_manner(manner *how, const json_t *settings)
{
    how->tells = json_flag_or(settings, "tell", how->tells);
    how->is_off = json_flag_or(settings, "off", how->is_off);
    how->brief.wants_looks = json_flag_or(settings, "looks", how->brief.wants_looks);
    how->brief.limit_m_s = json_number_or(settings, "limit_kmh", how->brief.limit_m_s * KMH_PER_M_S) / KMH_PER_M_S;
    if (json_object_get(settings, "ignore") != NULL)
        how->brief.ignored = fault_kinds_named(json_object_get(settings, "ignore"));
}

/* A station's samples of one attempt may reach the hub after the rewind that ended it. */
static void count_fault(candidate *one, const happening *what)
{
    if (what->attempt == world_clock_of(one->place->world)->attempt || what->world_t < one->rewound_to_world_t)
        ARRAY_PUSH(&one->fault_world_t, what->world_t);
    json_decref(one->last_fault);
    one->last_fault = json_deep_copy(what->details);
}

static void take_back_faults(candidate *one, double world_t)
{
    one->rewound_to_world_t = world_t;
    for (size_t index = one->fault_world_t.count; index-- > 0;)
        if (one->fault_world_t.items[index] >= world_t)
            one->fault_world_t.items[index] = one->fault_world_t.items[--one->fault_world_t.count];
}

static void tell_candidate(candidate *one, const happening *what)
{
    const json_t *details = what->details;
    if (strcmp(what->kind, "examine") == 0) {
        change_manner(&one->how, details);
    } else if (g_str_has_prefix(what->kind, "hazard")) {
        examiner_expect_emergency(one->judge, what->world_t);
    } else if (strcmp(what->kind, "parking_bay") == 0) {
        examiner_expect_parking(one->judge,
                                (parking_bay){{json_number_or(details, "x", 0), json_number_or(details, "y", 0)},
                                              json_number_or(details, "heading", 0),
                                              json_number_or(details, "length", 0),
                                              json_number_or(details, "width", 0)});
    } else if (strcmp(what->kind, "fault") == 0) {
        count_fault(one, what);
    } else if (strcmp(what->kind, "rewind") == 0) {
        take_back_faults(one, what->world_t);
    }
}

static void happened(void *context, const happening *what)
{
    marking *self = context;
    if (what->stage != NULL && what->seat == NULL && strcmp(what->kind, "examine") == 0)
        change_manner(manner_of(self, what->stage), what->details);
    for (size_t index = 0; index < self->candidates.count; index++) {
        candidate *one = self->candidates.items[index];
        if (g_str_has_suffix(what->kind, "coupled") && json_number_or(what->details, "instructor", 0) == one->id)
            one->is_passenger = strcmp(what->kind, "coupled") == 0;
        if (what->seat != NULL ? one->id == what->seat->identity.id : one->place == what->stage)
            tell_candidate(one, what);
    }
}

static void describe_seat(void *context, const seat *who, json_t *state)
{
    const candidate *one = candidate_of(context, who->identity.id);
    if (one != NULL)
        json_object_update_new(state,
                               json_pack("{sIso?sb}", "faults", (json_int_t)one->fault_world_t.count, "last_fault",
                                         json_deep_copy(one->last_fault), "tells_faults", one->how.tells));
}

static int choose(command_call *call, const char *key, const char *name, const char *const *names)
{
    int index = fault_name_index(names, name);
    g_autofree char *list = g_strjoinv(", ", (char **)names);
    if (index < 0 && !call->has_failed)
        command_fail(call, "\"%s\" must be among: %s", key, list);
    return MAX(index, 0);
}

static void run_examine(void *context, command_call *call)
{
    (void)context;
    const seat *who = command_has(call, "station") ? command_seat(call, "station") : NULL;
    stage *place = who != NULL ? who->stage : command_stage(call);
    command_flag(call, "tell", false);
    command_flag(call, "off", false);
    command_flag(call, "looks", false);
    command_number(call, "limit_kmh", 0, FASTEST_LIMIT_KMH, 0);
    const json_t *ignored = json_object_get(call->request, "ignore");
    if (ignored != NULL && !json_is_array(ignored))
        command_fail(call, "\"ignore\" must be a list, such as [\"kerb\"]");
    for (size_t index = 0; index < json_array_size(ignored); index++)
        choose(call, "ignore", json_string_value(json_array_get(ignored, index)), fault_kind_names);
    if (call->has_failed)
        return;
    json_t *settings = json_deep_copy(call->request);
    json_object_del(settings, "do");
    school_announce(call->school, (happening){.kind = "examine", .stage = place, .seat = who, .details = settings});
}

static void run_add_fault(void *context, command_call *call)
{
    (void)context;
    const seat *who = command_seat(call, "station");
    fault added = {.kind = (fault_kind)choose(call, "fault", command_text(call, "fault", "other"), fault_kind_names),
                   .severity = (fault_severity)choose(call, "severity", command_text(call, "severity", "minor"),
                                                      fault_severity_names)};
    const char *text = command_text(call, "text", "");
    if (call->has_failed)
        return;
    json_t *details = fault_to_details(&added);
    json_object_update_new(details, json_pack("{ssss}", "text", text, "by", "instructor"));
    school_announce(call->school, (happening){.kind = "fault", .seat = who, .details = details});
}

static void free_marking(void *context)
{
    marking *self = context;
    while (self->candidates.count > 0)
        dismiss(self, NULL, self->candidates.items[0]->id);
    ARRAY_FREE(&self->candidates);
    ARRAY_FREE(&self->manners);
    g_free(self);
}

void marking_join_school(school *host, sample_feed *samples)
{
    marking *self = g_new0(marking, 1);
    self->host = host;
    school_add_part(host, (school_part){.name = "marking",
                                        .context = self,
                                        .close_stage = close_stage,
                                        .seated = seated,
                                        .happened = happened,
                                        .tick = tick,
                                        .describe_seat = describe_seat,
                                        .free = free_marking});
    school_add_command(
        host, (school_command_kind){"examine", "world station tell off looks ignore limit_kmh", run_examine, self});
    school_add_command(host, (school_command_kind){"add_fault", "station fault severity text", run_add_fault, self});
    sample_feed_subscribe(samples, (sample_subscriber){self, take_samples});
}
