#include "replay/playback.h"

#include "base/log.h"
#include "protocol/instruments.h"
#include "recording/hindsight.h"
#include "school/commands.h"

#include <glib.h>

/* The world's clock always runs at one second a second, so at other rates it is set again when it is this far out. */
#define CLOCK_TOLERANCE_S 0.1

enum {
    TICKS_PER_STEP = 2,
    STEPS_PER_READING = 2,
};

typedef struct stand_in {
    uint32_t id; /* in the live world */
    uint64_t step;
} stand_in;

typedef struct playback {
    school *host;
    recording *source;
    const recorded_driver *watched;
    double t, rate;
    double usual_rate; /* for when it goes on after standing still */
    bool waits_for_station;

    stage *live;
    const recorded_stage *staged; /* what `live` shows */
    hindsight *sight;
    GHashTable *stand_ins; /* by recorded id */
    uint64_t ticks;
    double stepped_t;
} playback;

static json_t *load_command(playback *self, const recorded_stage *wanted, error *err)
{
    g_autofree char *path = recording_city_path(self->source, wanted, err);
    json_t *load = path != NULL ? json_pack("{ss ss}", "do", "load", "city", path) : NULL;
    if (path != NULL && load == NULL)
        error_set(err, "the cache's path is not UTF-8; set XDG_CACHE_HOME to one that is");
    return load;
}

static bool open_stage(void *context, stage *opened, G_GNUC_UNUSED error *err)
{
    playback *self = context;
    hindsight_close(self->sight);
    g_hash_table_remove_all(self->stand_ins);
    self->live = opened;
    self->staged = self->watched->stage;
    self->sight = hindsight_open(self->source, self->staged);
    return true;
}

static void close_stage(void *context, stage *closed)
{
    playback *self = context;
    if (self->live == closed)
        self->live = NULL;
}

static bool watch(playback *self, const recorded_driver *who, error *err)
{
    const recorded_driver *before = self->watched;
    self->watched = who;
    if (who->stage == self->staged)
        return true;
    json_auto_t *load = load_command(self, who->stage, err);
    json_auto_t *reply = load != NULL ? school_do(self->host, load, err) : NULL;
    if (reply == NULL)
        self->watched = before;
    return reply != NULL;
}

static const recorded_driver *driver_at(const playback *self, uint32_t id)
{
    const recording_contents *contents = recording_contents_of(self->source);
    for (const recorded_driver *who = contents->drivers; who < contents->drivers + contents->driver_count; who++)
        if (who->id == id && who->stage == self->staged && who->first_t <= self->t && self->t <= who->last_t)
            return who;
    return NULL;
}

static motion_state at_rate(motion_state state, double rate, double now_t)
{
    state.t = now_t;
    state.velocity = xyz_scale(state.velocity, rate);
    state.acceleration = xy_scale(state.acceleration, rate * rate);
    state.yaw_rate_rad_s *= rate;
    return state;
}

static uint32_t stand_in_for(playback *self, const shown_thing *thing)
{
    stand_in *found = g_hash_table_lookup(self->stand_ins, GUINT_TO_POINTER(thing->id));
    if (found == NULL) {
        found = g_new(stand_in, 1);
        found->id = world_add_entity(self->live->world, thing->model, thing->colour);
        world_name_entity(self->live->world, found->id, thing->name);
        if (thing->is_driver)
            world_cast_as_driver(self->live->world, found->id);
        g_hash_table_insert(self->stand_ins, GUINT_TO_POINTER(thing->id), found);
    }
    found->step = self->ticks;
    return found->id;
}

static void send_instruments(const playback *self, uint32_t id, const recorded_driver *who, const drive_sample *sample)
{
    xy forward = xy_from_heading(sample->motion.heading_rad);
    small_note order =
        instruments_order_encode(&(instruments_order){.id = id,
                                                      .is_watched = who->id == self->watched->id,
                                                      .speed_m_s = xy_dot(xy_of(sample->motion.velocity), forward),
                                                      .engine_rpm = sample->engine_rpm,
                                                      .steer_deg = sample->steer_deg,
                                                      .road_wheel_rad = sample->road_wheel_rad,
                                                      .gear = sample->gear,
                                                      .buttons = sample->buttons,
                                                      .is_automatic = sample->is_automatic,
                                                      .is_stalled = !sample->is_engine_running});
    for (size_t index = 0; index < self->live->seats.count; index++)
        if (!self->live->seats.items[index]->identity.is_driver)
            seat_order(self->live->seats.items[index], ORDER_INSTRUMENTS, order.bytes, order.size);
}

/* A driver's own samples are finer than the records that the others had. */
static bool show_thing(playback *self, const shown_thing *thing, double now_t, error *err)
{
    uint32_t id = stand_in_for(self, thing);
    motion_state state = thing->state;
    const recorded_driver *who = thing->is_driver ? driver_at(self, thing->id) : NULL;
    if (who != NULL) {
        const drive_sample *sample = recording_sample_at(self->source, who, self->t, err);
        if (sample == NULL)
            return false;
        state = sample->motion;
        state.position = xyz_add(state.position, xyz_scale(state.velocity, fmin(self->t - state.t, SAMPLE_PERIOD_S)));
        if (self->ticks / TICKS_PER_STEP % STEPS_PER_READING == 0)
            send_instruments(self, id, who, sample);
    }
    state = at_rate(state, self->rate, now_t);
    world_paint_entity(self->live->world, id, thing->colour);
    world_move_entity(self->live->world, id, &state);
    return true;
}

static gboolean remove_if_gone(G_GNUC_UNUSED gpointer key, gpointer value, gpointer context)
{
    const playback *self = context;
    const stand_in *thing = value;
    if (thing->step != self->ticks)
        world_remove_entity(self->live->world, thing->id);
    return thing->step != self->ticks;
}

static bool show_things(playback *self, double now_t, error *err)
{
    seen_things things;
    if (!hindsight_as_it_was(self->sight, self->t, (sight_range){.reach_m = INFINITY}, &things, err))
        return false;
    for (size_t index = 0; index < things.count; index++)
        if (!show_thing(self, &things.items[index], now_t, err))
            return false;
    g_hash_table_foreach_remove(self->stand_ins, remove_if_gone, self);
    return true;
}

static void show_settings(const playback *self, double now_t)
{
    world *shown = self->live->world;
    world_clock then = recording_clock_at(self->source, self->staged, self->t);
    world_clock wanted = {now_t, fmax(0, world_clock_at(&then, self->t)), then.attempt,
                          then.is_paused || self->rate == 0, self->live->number};
    const world_clock *present = world_clock_of(shown);
    if (wanted.is_paused != present->is_paused || wanted.attempt != present->attempt ||
        fabs(wanted.world_t - world_clock_at(present, now_t)) > CLOCK_TOLERANCE_S)
        world_set_clock(shown, wanted);

    world_conditions conditions = recording_conditions_at(self->source, self->staged, self->t);
    const world_conditions *now = world_conditions_of(shown);
    if (conditions.hour != now->hour || conditions.rain != now->rain || conditions.fog != now->fog)
        world_set_conditions(shown, conditions, now_t);
}

/* Goes on with the same station's next drive, or else stands still at the last moment. */
static bool pass_the_end(playback *self, error *err)
{
    const recording_contents *contents = recording_contents_of(self->source);
    for (const recorded_driver *next = self->watched + 1; next < contents->drivers + contents->driver_count; next++)
        if (next->id == self->watched->id)
            return watch(self, next, err);
    double last_t = self->watched->last_t;
    for (size_t index = 0; index < contents->driver_count; index++)
        if (contents->drivers[index].stage == self->staged)
            last_t = fmax(last_t, contents->drivers[index].last_t);
    if (self->t > last_t) {
        self->t = last_t;
        self->rate = 0;
    }
    return true;
}

static void tick(void *context, double now_t)
{
    playback *self = context;
    if (++self->ticks % TICKS_PER_STEP != 0 || self->live == NULL)
        return;
    self->t += self->rate * (now_t - self->stepped_t);
    self->stepped_t = now_t;
    error err;
    bool is_playing = self->rate > 0;
    if ((!is_playing || self->t <= self->watched->last_t || pass_the_end(self, &err)) &&
        show_things(self, now_t, &err)) {
        show_settings(self, now_t);
    } else if (is_playing) {
        log_notice("%s", err.message);
        self->rate = 0;
    }
}

static void set_rate(playback *self, double rate)
{
    self->waits_for_station = false;
    self->rate = rate;
    if (rate > 0)
        self->usual_rate = rate;
}

static void welcome_station(void *context, seat *who, G_GNUC_UNUSED bool is_back)
{
    playback *self = context;
    if (who->identity.is_driver)
        seat_say(who, "This is a replay. To watch it from a driver's seat, join with --spectate.", false, true);
    if (self->waits_for_station)
        set_rate(self, self->usual_rate);
}

static void follow_pause(void *context, const happening *what)
{
    playback *self = context;
    const char *command = json_string_value(json_object_get(what->details, "do"));
    if (g_strcmp0(command, "pause") == 0)
        set_rate(self, 0);
    else if (g_strcmp0(command, "resume") == 0 || g_strcmp0(command, "start") == 0)
        set_rate(self, self->usual_rate);
}

static void seek(playback *self, double t)
{
    self->t = clamp(t, self->watched->stage->first_t, self->watched->stage->last_t);
}

static void run_replay(void *context, command_call *call)
{
    playback *self = context;
    double t = command_number(call, "t", 0, recording_contents_of(self->source)->last_t + 1, self->t);
    double rate = command_number(call, "rate", 0, FASTEST_REPLAY, self->rate);
    double number = command_number(call, "driver", 1, UINT32_MAX, self->watched->number);
    if (call->has_failed)
        return;
    const recorded_driver *who = recording_find_driver(self->source, (uint32_t)number);
    if (who == NULL) {
        command_fail(call, "the recording has no driver %.0f", number);
        return;
    }
    call->has_failed = !watch(self, who, call->err);
    seek(self, t);
    if (command_has(call, "rate"))
        set_rate(self, rate);
}

static void describe(void *context, json_t *state)
{
    const playback *self = context;
    json_object_set_new(state, "replay",
                        json_pack("{sf sf sI sI}", "t", self->t, "rate", self->rate, "driver",
                                  (json_int_t)self->watched->number, "stage",
                                  (json_int_t)self->watched->stage->number));
}

static void release(void *context)
{
    playback *self = context;
    hindsight_close(self->sight);
    g_hash_table_unref(self->stand_ins);
    g_free(self);
}

json_t *playback_join_school(school *host, recording *source, playback_options options, error *err)
{
    const recording_contents *contents = recording_contents_of(source);
    if (contents->driver_count == 0) {
        error_set(err, "nobody drove in %s, so there is nothing to replay", contents->path);
        return NULL;
    }
    const recorded_driver *who =
        options.driver != 0 ? recording_find_driver(source, options.driver) : contents->drivers;
    if (who == NULL) {
        error_set(err, "%s has no driver %u; its export lists them in drivers.csv", contents->path, options.driver);
        return NULL;
    }
    playback *self = g_new(playback, 1);
    *self = (playback){.host = host,
                       .source = source,
                       .watched = who,
                       .usual_rate = options.rate > 0 ? options.rate : 1,
                       .waits_for_station = true,
                       .stand_ins = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    seek(self, options.from_t > 0 ? options.from_t : who->first_t);
    school_add_part(host, (school_part){.name = "playback",
                                        .context = self,
                                        .open_stage = open_stage,
                                        .close_stage = close_stage,
                                        .seated = welcome_station,
                                        .happened = follow_pause,
                                        .tick = tick,
                                        .describe = describe,
                                        .free = release});
    school_add_command(host, (school_command_kind){"replay", "t rate driver", run_replay, self});
    return load_command(self, who->stage, err);
}
