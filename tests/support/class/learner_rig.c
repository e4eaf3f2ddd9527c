#include "support/class/learner_rig.h"

#include "base/json_file.h"
#include "city/ground.h"
#include "cockpit/sampling.h"
#include "cockpit/world_view.h"
#include "protocol/placing.h"
#include "support/places.h"
#include "support/testing.h"

#define FRAME_S (1.0 / 60)
#define GROUND_EVERY_M 20.0
#define AWAITING_S 0.1

enum {
    TICKS_PER_SAMPLE = 10
};

struct learner_rig {
    learner_rig_options options;
    const city *town;
    ground *land;
    xy loaded_round;
    vehicle_spec spec;
    cockpit *logic;
    pupil *link;

    world_view world;
    neighbours *others;
    tutor *guide;
    GString *heard;
    double now_s, next_frame_s;
    uint64_t ticks;
    bool is_pressing;

    motion_state steady;
    uint32_t presses;
    double pressed_t;
    reckoner reckoner;
};

static void load_ground(learner_rig *self, xy place)
{
    error err;
    self->loaded_round = place;
    if (!ground_load_around(self->land, place, &err))
        test_fail(__FILE__, __LINE__, "%s", err.message);
}

static void take(void *context, const news *item)
{
    learner_rig *self = context;
    place_order place;
    if (item->kind == NEWS_ORDER && place_order_decode(&place, &item->order)) {
        load_ground(self, xy_of(place.at));
        self->steady = (motion_state){
            .t = self->world.t,
            .position = xyz_add(place.at, (xyz){0, 0, body_shape_of(BODY_HATCHBACK)->centre_height_m}),
            .velocity = xyz_at(xy_scale(xy_from_heading(place.heading_rad), self->options.steady_m_s), 0),
            .heading_rad = place.heading_rad};
    }
    if (item->kind == NEWS_OWN_ID)
        self->reckoner = reckoner_start(&(reckoner_options){.id = item->id});
    if (item->kind == NEWS_ORDER)
        tutor_take_order(self->guide, &item->order);
    world_view_take(&self->world, item);
    neighbours_take(self->others, item, self->world.t);
    if (self->logic != NULL)
        cockpit_take_news(self->logic, item, self->now_s);
}

static void take_order(void *context, note order)
{
    json_auto_t *object = json_loadb((const char *)order.bytes, order.size, 0, NULL);
    if (order.kind == ORDER_SAY)
        g_string_append_printf(((learner_rig *)context)->heard, "%s\n", json_text_or(object, "text", ""));
}

static void show_frame(learner_rig *self)
{
    cockpit_sample car = learner_rig_read(self);
    car.motion.t = self->world.t;
    shown_things things = neighbours_show(self->others, &car.motion);
    const world_clock *clock = &self->world.world_clock;
    tutor_frame frame = {car.motion,       BODY_HATCHBACK, world_clock_at(clock, self->world.t),
                         clock->is_paused, things.items,   things.count,
                         car.presses,      car.pressed_t};
    tutor_watch(self->guide, &frame);
    if (self->options.watch != NULL)
        self->options.watch(self->options.context, &frame, tutor_display_of(self->guide));
    for (char *text; (text = tutor_next_speech(self->guide)) != NULL; g_free(text))
        g_string_append_printf(self->heard, "%s\n", text);
    for (json_t *report; (report = tutor_next_report(self->guide)) != NULL; json_decref(report)) {
        char *text = json_dumps(report, JSON_COMPACT);
        session_report(self->link->session, (note){REPORT_LESSON, (const uint8_t *)text, strlen(text)});
        free(text);
    }
    if (xy_distance(xy_of(car.motion.position), self->loaded_round) > GROUND_EVERY_M)
        load_ground(self, xy_of(car.motion.position));
}

static const entity_record *step_steadily(learner_rig *self)
{
    motion_state *car = &self->steady;
    car->position = xyz_add(car->position, xyz_scale(car->velocity, self->world.t - car->t));
    car->t = self->world.t;
    self->presses += self->is_pressing;
    self->pressed_t = self->is_pressing ? car->t : self->pressed_t;
    neighbours_watch(self->others, car, BODY_HATCHBACK);
    return reckoner_step(&self->reckoner, car, neighbours_own_level(self->others)) ? &self->reckoner.sent : NULL;
}

static const entity_record *step(void *context, double monotonic_s)
{
    learner_rig *self = context;
    self->now_s = monotonic_s;
    world_view_advance(&self->world, monotonic_s);
    cockpit_input input = {.person.buttons = (uint32_t)self->is_pressing << BUTTON_RESPOND};
    const entity_record *update =
        self->logic != NULL ? cockpit_step(self->logic, &input, monotonic_s).update : step_steadily(self);
    self->is_pressing = false;
    if (self->logic != NULL && self->ticks++ % TICKS_PER_SAMPLE == 0) {
        cockpit_sample car = cockpit_read(self->logic);
        drive_sample sample = sample_of_car(&car, 0, self->town);
        session_add_sample(self->link->session, &sample, monotonic_s);
    }
    for (small_note report; self->logic != NULL && cockpit_next_report(self->logic, &report);)
        session_report(self->link->session, (note){report.kind, report.bytes, report.size});
    if (monotonic_s >= self->next_frame_s) {
        self->next_frame_s = fmax(self->next_frame_s, monotonic_s - FRAME_S) + FRAME_S;
        show_frame(self);
    }
    return update;
}

static void build_car(learner_rig *self, unsigned position)
{
    error err;
    if (!vehicle_spec_load(&self->spec, "hatchback", &err))
        test_fail(__FILE__, __LINE__, "%s", err.message);
    city_place start = city_start_place(self->town, position);
    load_ground(self, xy_of(start.at));
    self->logic = cockpit_create(&(cockpit_options){.town = self->town,
                                                    .land = self->land,
                                                    .spec = &self->spec,
                                                    .start = start,
                                                    .has_autopilot = true,
                                                    .seed = self->options.seed});
}

learner_rig *lesson_room_add(lesson_room *self, const learner_rig_options *options)
{
    learner_rig *added = g_new0(learner_rig, 1);
    added->options = *options;
    added->town = school_stage_at(classroom_school(self->room), 0)->city->town;
    added->others = neighbours_create(&(neighbours_options){0});
    error err;
    added->land = ground_open(added->town, &err);
    assert_that(added->land != NULL, "%s", err.message);
    added->guide = tutor_create(added->town, added->land, !options->leaves_button_alone);
    added->heard = g_string_new("");
    added->next_frame_s = -INFINITY;
    if (options->steady_m_s == 0)
        build_car(added, self->rigs->len);
    added->link = classroom_add(
        self->room, &(pupil_options){.name = options->name != NULL ? options->name : "Learner",
                                     .quality = {.delay_s = options->delay_s},
                                     .pilot = {.context = added, .take = take, .step = step, .ordered = take_order}});
    g_ptr_array_add(self->rigs, added);
    return added;
}

static void free_rig(void *data)
{
    learner_rig *self = data;
    cockpit_free(self->logic);
    g_clear_pointer(&self->land, ground_free);
    neighbours_free(self->others);
    tutor_free(self->guide);
    g_string_free(self->heard, TRUE);
    g_free(self);
}

static void note_happening(void *context, const happening *what)
{
    json_t *entry = json_pack("{ss sf sf sI sf sf}", "kind", what->kind, "t", what->t, "world_t", what->world_t,
                              "station", (json_int_t)(what->seat != NULL ? what->seat->identity.id : 0), "x",
                              what->place.x, "y", what->place.y);
    json_object_update_missing(entry, what->details);
    json_array_append_new(((lesson_room *)context)->happenings, entry);
}

static void add_listener(void *context, school *host)
{
    school_add_part(host, (school_part){.name = "listener", .context = context, .happened = note_happening});
}

lesson_room *lesson_room_open(const char *city_name, double step_s, const char *load, ...)
{
    va_list arguments;
    va_start(arguments, load);
    g_autofree char *members = g_strdup_vprintf(load, arguments);
    va_end(arguments);
    lesson_room *self = g_new0(lesson_room, 1);
    self->happenings = json_array();
    self->rigs = g_ptr_array_new_with_free_func(free_rig);
    self->room = classroom_create(&(classroom_options){.seed = 1,
                                                       .step_s = step_s,
                                                       .city = city_name,
                                                       .add_parts = add_listener,
                                                       .context = self,
                                                       .load = g_strdelimit(members, "'", '"')});
    return self;
}

void lesson_room_close(lesson_room *self)
{
    g_ptr_array_unref(self->rigs);
    classroom_free(self->room);
    json_decref(self->happenings);
    g_free(self);
}

const json_t *lesson_room_find(const lesson_room *self, const char *kind, size_t number)
{
    size_t index;
    json_t *entry;
    json_array_foreach (self->happenings, index, entry)
        if (strcmp(json_text_or(entry, "kind", ""), kind) == 0 && number-- == 0)
            return entry;
    return NULL;
}

size_t lesson_room_count(const lesson_room *self, const char *kind)
{
    size_t count = 0;
    while (lesson_room_find(self, kind, count) != NULL)
        count++;
    return count;
}

bool lesson_room_await(lesson_room *self, const char *kind, size_t count, double most_s)
{
    for (int round = 0; lesson_room_find(self, kind, count - 1) == NULL && round * AWAITING_S < most_s; round++)
        classroom_run(self->room, AWAITING_S);
    return lesson_room_find(self, kind, count - 1) != NULL;
}

const char *scenario_written(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return scratch_file("trial.json", json);
}

unsigned learner_rig_id(const learner_rig *self)
{
    return self->world.own.id;
}

cockpit_sample learner_rig_read(const learner_rig *self)
{
    return self->logic != NULL
               ? cockpit_read(self->logic)
               : (cockpit_sample){.motion = self->steady, .presses = self->presses, .pressed_t = self->pressed_t};
}

const char *learner_rig_heard(const learner_rig *self)
{
    return self->heard->str;
}

void learner_rig_press(learner_rig *self)
{
    self->is_pressing = true;
}
