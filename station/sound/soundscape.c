#include "sound/soundscape.h"

#include "base/array.h"
#include "scene/rhythms.h"

#define EASING_S 0.04
#define LONGEST_FRAME_S 0.25
#define SILENT 0.002
#define EARSHOT_M 120.0
#define HORN_CARRY 4.0      /* a horn counts as this much nearer when neighbours are ranked */
#define KEEPING_CARRY 1.2   /* and one that is already heard as this much, so that two do not swap to and fro */
#define TOWN_SPEED_M_S 14.0 /* at which tyres have their own pitch */
#define FAST_M_S 36.0
#define HARD_IMPACT_M_S 8.0
#define SQUEAL_FROM_SLIP 0.15
#define IDLE_RPM 850.0
#define SIREN_PERIOD_S 1.2 /* a siren is the horn, at two pitches in turn */
#define SIREN_LOW_PITCH 1.45
#define SIREN_HIGH_PITCH 1.93
#define THROUGH_GLASS 0.6

/* Where each of the own car's voices comes from, from the driver's head. */
static const xyz OWN_PLACES[VOICE_COUNT] = {
    [VOICE_ENGINE_LOW] = {1.5, 0, -0.5}, [VOICE_ENGINE_HIGH] = {1.5, 0, -0.5}, [VOICE_ENGINE_PULL] = {1.5, 0, -0.5},
    [VOICE_SQUEAL] = {1, 0, -1},         [VOICE_HORN] = {2, 0, -0.6},          [VOICE_TICK] = {0.7, 0, -0.3},
    [VOICE_TOCK] = {0.7, 0, -0.3},       [VOICE_WIPE] = {0.9, 0, -0.1},
};

typedef struct listener {
    xyz at, velocity;
    xy forward;
    bool is_in_car;
} listener;

/* One step of the soundscape. */
typedef struct moment {
    const scene *shown;
    listener ears;
    double easing; /* how far each gain goes towards its aim */
    double volume;
} moment;

void soundscape_init(soundscape *self)
{
    static const voice parts[NEIGHBOUR_PART_COUNT] = {VOICE_ENGINE_LOW, VOICE_TYRES, VOICE_HORN};
    *self = (soundscape){0};
    for (size_t i = 0; i < EMITTER_COUNT; i++)
        self->emitters[i] = i < VOICE_COUNT
                                ? (emitter){.which = (voice)i, .pitch = 1, .at = OWN_PLACES[i]}
                                : (emitter){.which = parts[(i - VOICE_COUNT) % NEIGHBOUR_PART_COUNT], .pitch = 1};
}

/* The ears turn with the picture, also in a look over the shoulder. */
static listener listener_of(const scene *shown)
{
    if (shown->car == NULL || shown->camera.kind == CAMERA_FREE)
        return (listener){.at = shown->camera.position, .forward = xy_from_heading(shown->camera.heading_rad)};
    const motion_state *car = &shown->car->thing.state;
    return (listener){car->position, car->velocity, xy_from_heading(car->heading_rad + shown->camera.look_rad), true};
}

static xyz to_head(const listener *ears, xyz way)
{
    return xyz_at(xy_to_local(xy_of(way), ears->forward), way.z);
}

/* fmin and fmax also turn what is not a number into a limit. */
static void ease(emitter *self, const moment *now, double gain, double pitch)
{
    self->gain = mix(self->gain, fmin(fmax(gain, 0), 1) * now->volume, now->easing);
    self->pitch = fmin(fmax(pitch, 0.2), 4);
}

static void strike(emitter *self, const moment *now, bool starts, double gain)
{
    self->starts = starts && now->volume > 0;
    if (self->starts)
        self->gain = fmin(fmax(gain, 0), 1);
}

static void sound_engine(emitter own[], const moment *now, const scene_car *car, double load)
{
    double rpm = car->engine_rpm;
    double level =
        car->is_stalled ? 0 : smoothstep(rpm / IDLE_RPM) * mix(0.1, 0.3, fmin(rpm / 6000, 1)) * mix(0.75, 1.2, load);
    double highness = M_PI / 2 * smoothstep((rpm - ENGINE_LOW_RPM) / (ENGINE_HIGH_RPM - ENGINE_LOW_RPM));
    ease(&own[VOICE_ENGINE_LOW], now, level * cos(highness), rpm / ENGINE_LOW_RPM);
    ease(&own[VOICE_ENGINE_HIGH], now, level * sin(highness), rpm / ENGINE_HIGH_RPM);
    ease(&own[VOICE_ENGINE_PULL], now, level * load * 0.8, rpm / ENGINE_PULL_RPM);
}

static double tyre_pitch(double speed_m_s)
{
    return 0.7 + 0.3 * speed_m_s / TOWN_SPEED_M_S;
}

static void sound_motion(emitter own[], const moment *now, const scene_car *car, const sound_cues *cues)
{
    double speed_m_s = fmax(fabs(car->speed_m_s), xyz_length(car->thing.state.velocity));
    double pace = speed_m_s / FAST_M_S, rolling = smoothstep(speed_m_s / 4);
    double rain = now->shown->conditions.rain,
           skid = smoothstep((cues->tyre_slip - SQUEAL_FROM_SLIP) / (1 - SQUEAL_FROM_SLIP));
    ease(&own[VOICE_TYRES], now, 0.42 * pace * (1 + rain / 2), tyre_pitch(speed_m_s) + rain * 0.3);
    ease(&own[VOICE_GRAVEL], now, 0.7 * cues->roughness * sqrt(pace), tyre_pitch(speed_m_s));
    ease(&own[VOICE_SQUEAL], now, 0.45 * skid * rolling * (1 - cues->roughness) * (1 - 0.7 * rain), 1.08 - 0.2 * skid);
    ease(&own[VOICE_WIND], now, 0.34 * square(pace), 0.7 + 0.6 * pace);
}

static void sound_switches(soundscape *self, const moment *now, const scene_car *car)
{
    double t = now->shown->t;
    unsigned lamps = car->thing.state.lamps;
    bool is_indicating = (lamps & (LAMP_LEFT | LAMP_RIGHT)) != 0 && indicator_is_lit(t);
    strike(&self->emitters[VOICE_TICK], now, is_indicating && !self->was_indicating, 0.3);
    strike(&self->emitters[VOICE_TOCK], now, !is_indicating && self->was_indicating, 0.24);
    self->was_indicating = is_indicating;
    bool wipers_turn = floor(2 * t / WIPER_PERIOD_S) != floor(2 * self->t / WIPER_PERIOD_S);
    strike(&self->emitters[VOICE_WIPE], now, car->has_wipers_on && wipers_turn, 0.16);
    ease(&self->emitters[VOICE_HORN], now, (lamps & LAMP_HORN) != 0 ? 0.5 : 0, 1);
}

static void sound_own_car(soundscape *self, const moment *now, const sound_cues *cues)
{
    static const scene_car absent = {.is_stalled = true};
    const scene_car *car = now->ears.is_in_car ? now->shown->car : &absent;
    sound_engine(self->emitters, now, car, cues->throttle);
    sound_motion(self->emitters, now, car, cues);
    sound_switches(self, now, car);
    ease(&self->emitters[VOICE_RAIN], now, 0.3 * now->shown->conditions.rain, 1);
    strike(&self->emitters[VOICE_IMPACT], now, cues->impact_count > self->impact_count,
           0.12 + 0.88 * sqrt(fabs(cues->impact_m_s) / HARD_IMPACT_M_S));
    self->impact_count = cues->impact_count;
}

static int slot_of(const soundscape *self, uint32_t id)
{
    for (int slot = 0; slot < HEARD_NEIGHBOURS; slot++)
        if (self->neighbours[slot].is_taken && self->neighbours[slot].id == id)
            return slot;
    return -1;
}

typedef struct candidate {
    const shown_thing *thing;
    double remoteness_m;
} candidate;

/* Keeps the list in order, with the loudest first. */
static void consider(candidate loudest[HEARD_NEIGHBOURS], const soundscape *self, const moment *now,
                     const shown_thing *thing)
{
    candidate next = {thing, xyz_length(xyz_sub(thing->state.position, now->ears.at))};
    if ((thing->state.lamps & (LAMP_HORN | LAMP_BEACON)) != 0)
        next.remoteness_m /= HORN_CARRY;
    if (thing->model > BODY_BUS || !(next.remoteness_m < EARSHOT_M) || !isfinite(xyz_length(thing->state.velocity)))
        return;
    if (slot_of(self, thing->id) >= 0)
        next.remoteness_m /= KEEPING_CARRY;
    for (size_t i = 0; i < HEARD_NEIGHBOURS && next.thing != NULL; i++)
        if (loudest[i].thing == NULL || next.remoteness_m < loudest[i].remoteness_m) {
            candidate displaced = loudest[i];
            loudest[i] = next;
            next = displaced;
        }
}

static emitter *parts_of(soundscape *self, int slot)
{
    return &self->emitters[VOICE_COUNT + slot * NEIGHBOUR_PART_COUNT];
}

/* -1 while every slot is in use, or still dying away. */
static int take_slot(soundscape *self, uint32_t id)
{
    for (int slot = 0; slot < HEARD_NEIGHBOURS; slot++)
        if (!self->neighbours[slot].is_taken) {
            self->neighbours[slot].id = id;
            self->neighbours[slot].is_taken = true;
            return slot;
        }
    return -1;
}

/* Others do not send their revs, so these are what a driver would have at that speed. */
static void sound_neighbour(emitter parts[], const moment *now, const shown_thing *thing)
{
    const motion_state *state = &thing->state;
    double speed_m_s = xyz_length(state->velocity), level = now->ears.is_in_car ? THROUGH_GLASS : 1;
    double pull = clamp(xy_dot(state->acceleration, xy_from_heading(state->heading_rad)) / 2, 0, 1);
    double rpm = IDLE_RPM + 330 * sqrt(speed_m_s) + 600 * pull;
    double size = thing->model == BODY_BUS ? 1.5 : 1, character = 0.93 + 0.02 * (thing->id % 8);
    ease(&parts[NEIGHBOUR_ENGINE], now, level * size * mix(0.2, 0.45, pull), character * rpm / size / ENGINE_LOW_RPM);
    ease(&parts[NEIGHBOUR_TYRES], now, level * 0.6 * speed_m_s / TOWN_SPEED_M_S,
         character * (tyre_pitch(speed_m_s) + 0.5 + now->shown->conditions.rain));
    double siren_pitch = fmod(now->shown->t, SIREN_PERIOD_S) < SIREN_PERIOD_S / 2 ? SIREN_LOW_PITCH : SIREN_HIGH_PITCH;
    ease(&parts[NEIGHBOUR_HORN], now, (state->lamps & (LAMP_HORN | LAMP_BEACON)) != 0,
         (state->lamps & LAMP_BEACON) != 0 ? siren_pitch : character / sqrt(size));
    for (size_t i = 0; i < NEIGHBOUR_PART_COUNT; i++) {
        parts[i].at = to_head(&now->ears, xyz_sub(state->position, now->ears.at));
        parts[i].velocity = to_head(&now->ears, xyz_sub(state->velocity, now->ears.velocity));
    }
}

static void die_away(soundscape *self, const moment *now, int slot)
{
    emitter *parts = parts_of(self, slot);
    double loudest = 0;
    for (size_t i = 0; i < NEIGHBOUR_PART_COUNT; i++) {
        ease(&parts[i], now, 0, parts[i].pitch);
        loudest = fmax(loudest, parts[i].gain);
    }
    self->neighbours[slot].is_taken = self->neighbours[slot].is_taken && loudest > SILENT;
}

static void sound_neighbours(soundscape *self, const moment *now)
{
    candidate loudest[HEARD_NEIGHBOURS] = {0};
    for (size_t i = 0; i < now->shown->thing_count; i++)
        consider(loudest, self, now, &now->shown->things[i]);
    if (now->shown->car != NULL && !now->ears.is_in_car)
        consider(loudest, self, now, &now->shown->car->thing);

    bool is_heard[HEARD_NEIGHBOURS] = {0};
    for (size_t i = 0; i < HEARD_NEIGHBOURS && loudest[i].thing != NULL; i++) {
        int slot = slot_of(self, loudest[i].thing->id);
        if (slot < 0)
            slot = take_slot(self, loudest[i].thing->id);
        if (slot < 0)
            continue;
        sound_neighbour(parts_of(self, slot), now, loudest[i].thing);
        is_heard[slot] = true;
    }
    for (int slot = 0; slot < HEARD_NEIGHBOURS; slot++)
        if (!is_heard[slot])
            die_away(self, now, slot);
}

void soundscape_update(soundscape *self, const scene *shown, const sound_cues *cues)
{
    double elapsed_s = shown->t > self->t ? fmin(shown->t - self->t, LONGEST_FRAME_S) : EASING_S;
    moment now = {shown, listener_of(shown), 1 - exp(-elapsed_s / EASING_S), cues->is_paused ? 0 : 1};
    sound_own_car(self, &now, cues);
    sound_neighbours(self, &now);
    self->t = shown->t;
}
