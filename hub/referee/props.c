#include "referee/props.h"

#include "base/log.h"
#include "city/lookup.h"
#include "motion/prop.h"
#include "referee/tell.h"

#include <glib.h>

#define ANSWERED_FOR_S 2.5 /* after a driver's last shove */
#define ANSWER_BEHIND_S 0.04
#define REACH_M 10.0 /* a shove from further than this beyond the prop's end is not believed */
#define ROAD_REACH_M 60.0
#define CLIMB_SHARE 0.3
#define PATCH_M (GROUND_LOADED_M / 2) /* the rest is for the prop's own length, and its rolling back */

enum {
    SLOTS = 32, /* of WORLD_STEP_S, which covers the causal surface's cap */
    MOST_PUSHERS = 8,
    STEPS_PER_ANSWER = 3
};

/* One step of a prop's past: how it began, and what struck it then. */
typedef struct slot {
    motion_state state;
    blow struck;
} slot;

typedef struct pusher {
    uint32_t id, number;
    double heard_t;
} pusher;

typedef struct prop {
    road_user now;
    const ground *land; /* a patch's */
    slot past[SLOTS];
    uint64_t steps;
    pusher pushers[MOST_PUSHERS];
} prop;

/* The ground round one place, which the props there share. */
typedef struct patch {
    xy centre;
    ground *land; /* NULL when the city could not be read */
} patch;

struct props {
    stage *place;
    ARRAY(patch) patches;
    ARRAY(prop) items;
};

typedef struct saved_props {
    size_t count;
    road_user items[];
} saved_props;

props *props_create(stage *place)
{
    props *self = g_new0(props, 1);
    self->place = place;
    return self;
}

void props_free(props *self)
{
    for (size_t index = 0; index < self->patches.count; index++)
        ground_free(self->patches.items[index].land);
    ARRAY_FREE(&self->patches);
    ARRAY_FREE(&self->items);
    g_free(self);
}

static void drop_unused_patches(props *self)
{
    for (size_t index = self->patches.count; index-- > 0;) {
        patch *known = &self->patches.items[index];
        bool is_used = false;
        for (size_t other = 0; other < self->items.count; other++)
            is_used |= self->items.items[other].land == known->land;
        if (is_used)
            continue;
        ground_free(known->land);
        *known = self->patches.items[--self->patches.count];
    }
}

static const ground *ground_near(props *self, xy place)
{
    for (size_t index = 0; index < self->patches.count; index++)
        if (xy_distance(self->patches.items[index].centre, place) < PATCH_M)
            return self->patches.items[index].land;
    drop_unused_patches(self);
    error err;
    ground *land = ground_open(self->place->city->town, &err);
    if (land == NULL || !ground_load_around(land, place, &err)) {
        log_notice("props near %.0f, %.0f will pass through walls: %s", place.x, place.y, err.message);
        g_clear_pointer(&land, ground_free);
    }
    ARRAY_PUSH(&self->patches, (patch){place, land});
    return land;
}

/* Of its centre, on the level of the ground that it is nearest to. */
static double height_on(const ground *land, const road_user *thing)
{
    double centre_m = body_shape_of(thing->model)->centre_height_m;
    xyz foot = xyz_sub(thing->state.position, (xyz){0, 0, centre_m});
    return (land != NULL ? ground_at(land, foot).height_m : foot.z) + centre_m;
}

static void introduce(seat *who, uint32_t id)
{
    tell_seat(who, &(feeling){.kind = FEELING_LOOSE, .id = id});
}

static uint32_t add(props *self, road_user thing)
{
    static const uint32_t colours[BODY_COUNT] = {
        [BODY_HATCHBACK] = 0x9AA5B1, [BODY_CONE] = 0xFF6A00, [BODY_BALL] = 0xE63946, [BODY_BEAM] = 0xFFD23F};
    thing.id =
        self->items.count < MOST_PROPS ? world_add_entity(self->place->world, thing.model, colours[thing.model]) : 0;
    if (thing.id == 0)
        return 0;
    const ground *land = ground_near(self, xy_of(thing.state.position));
    ARRAY_PUSH(&self->items, (prop){.now = thing, .land = land});
    for (size_t index = 0; index < self->place->seats.count; index++)
        introduce(self->place->seats.items[index], thing.id);
    world_move_entity(self->place->world, thing.id, &thing.state);
    return thing.id;
}

uint32_t props_add(props *self, body_model model, xy place, double heading_rad)
{
    road_user thing = {.model = model,
                       .state = {.t = school_time(self->place->school),
                                 .position = xyz_at(place, body_shape_of(model)->centre_height_m),
                                 .heading_rad = heading_rad}};
    lane_match match =
        city_nearest_lane(self->place->city->town, &(lane_query){.at = xyz_at(place, 0), .reach_m = ROAD_REACH_M});
    thing.state.position.z += match.lane != CITY_NONE ? match.foot.pose.at.z : 0;
    thing.state.position.z = height_on(ground_near(self, place), &thing);
    return add(self, thing);
}

void props_clear(props *self)
{
    for (size_t index = 0; index < self->items.count; index++)
        world_remove_entity(self->place->world, self->items.items[index].now.id);
    self->items.count = 0;
}

void props_introduce(const props *self, seat *who)
{
    for (size_t index = 0; index < self->items.count; index++)
        introduce(who, self->items.items[index].now.id);
}

void props_remind(const props *self, seat *who, uint32_t id)
{
    for (size_t index = 0; index < self->items.count; index++)
        if (self->items.items[index].now.id == id)
            introduce(who, id);
}

/* The last step that began by `t`, or the oldest that is kept; `steps` itself stands for the one to come. */
static uint64_t step_at(const prop *self, double t)
{
    uint64_t step = self->steps;
    double began_t = self->now.state.t;
    while (step > 0 && self->steps - step < SLOTS - 1 && began_t > t)
        began_t = self->past[--step % SLOTS].state.t;
    return step;
}

static void run_step(prop *self, slot *taken)
{
    taken->state = self->now.state;
    prop_strike(&self->now, taken->struck);
    prop_step(&self->now, self->land, WORLD_STEP_S);
}

static void strike_at(prop *self, blow struck, double t)
{
    uint64_t first = step_at(self, t + WORLD_STEP_S / 2);
    slot *struck_in = &self->past[first % SLOTS];
    struck_in->struck = blow_add_scaled(struck_in->struck, struck, 1);
    motion_state present = self->now.state;
    if (first < self->steps)
        self->now.state = struck_in->state;
    for (uint64_t step = first; step < self->steps; step++) {
        self->now.state.t = self->past[step % SLOTS].state.t;
        run_step(self, &self->past[step % SLOTS]);
    }
    self->now.state.t = present.t;
    self->now.state.position.z = present.position.z;
}

static void note_pusher(prop *self, uint32_t id, uint32_t number)
{
    pusher *place = self->pushers;
    for (size_t index = 1; index < MOST_PUSHERS && place->id != id; index++)
        if (self->pushers[index].id == id || self->pushers[index].heard_t < place->heard_t)
            place = &self->pushers[index];
    *place = (pusher){id, number, self->now.state.t};
}

void props_take_shove(props *self, const seat *who, const feeling *shove)
{
    motion_state car;
    if (!seat_motion(who, &car))
        return;
    for (size_t index = 0; index < self->items.count; index++) {
        prop *pushed = &self->items.items[index];
        double reach_m = body_shape_of(pushed->now.model)->length_m / 2 + REACH_M + xyz_length(car.velocity);
        if (pushed->now.id != shove->id || xyz_length(xyz_sub(car.position, pushed->now.state.position)) > reach_m)
            continue;
        strike_at(pushed, (blow){shove->blow.impulse_n_s, shove->blow.twist_n_m_s}, shove->blow.t);
        note_pusher(pushed, who->identity.id, shove->number);
    }
}

/* Each pusher is told of the moment up to which its own shoves are in, and replays the rest itself. */
static void answer_pushers(const props *self, const prop *pushed, double t)
{
    for (size_t index = 0; index < MOST_PUSHERS; index++) {
        const pusher *known = &pushed->pushers[index];
        seat *who = known->id != 0 && t - known->heard_t < ANSWERED_FOR_S ? seat_on(self->place, known->id) : NULL;
        if (who == NULL)
            continue;
        const slot *then = &pushed->past[step_at(pushed, t - seat_delay_s(who) - ANSWER_BEHIND_S) % SLOTS];
        feeling word = {
            .kind = FEELING_PROP, .id = pushed->now.id, .number = known->number, .pose = feeling_pose_of(&then->state)};
        tell_seat(who, &word);
    }
}

static bool is_moving(const prop *self)
{
    return xyz_length(self->now.state.velocity) > 0 || self->now.state.yaw_rate_rad_s != 0;
}

static void knock_others(props *self, prop *mover, double t)
{
    for (size_t index = 0; index < self->items.count; index++) {
        prop *other = &self->items.items[index];
        contact found;
        if (other == mover || !bodies_meet(&mover->now, &other->now, 0, &found) || found.closing_m_s <= 0)
            continue;
        strike_at(mover, blow_at(xy_sub(found.point, xy_of(mover->now.state.position)), found.impulse_n_s),
                  t - WORLD_STEP_S);
        strike_at(other,
                  blow_at(xy_sub(found.point, xy_of(other->now.state.position)), xy_scale(found.impulse_n_s, -1)),
                  t - WORLD_STEP_S);
    }
}

void props_step(props *self, const source_step *step)
{
    for (size_t index = 0; index < self->items.count; index++) {
        prop *moved = &self->items.items[index];
        moved->now.state.t = step->t - WORLD_STEP_S;
        run_step(moved, &moved->past[moved->steps++ % SLOTS]);
        moved->past[moved->steps % SLOTS].struck = (blow){0};
    }
    for (size_t index = 0; index < self->items.count; index++) {
        prop *moved = &self->items.items[index];
        motion_state *state = &moved->now.state;
        if (is_moving(moved)) {
            moved->land = ground_near(self, xy_of(state->position));
            knock_others(self, moved, step->t);
            state->position.z = approach(state->position.z, height_on(moved->land, &moved->now),
                                         CLIMB_SHARE * xyz_length(state->velocity) * WORLD_STEP_S);
        }
        world_move_entity(self->place->world, moved->now.id, state);
        if (moved->steps % STEPS_PER_ANSWER == 0)
            answer_pushers(self, moved, step->t);
    }
}

void *props_save(const props *self)
{
    saved_props *saved = g_malloc(sizeof *saved + self->items.count * sizeof *saved->items);
    saved->count = self->items.count;
    for (size_t index = 0; index < saved->count; index++)
        saved->items[index] = self->items.items[index].now;
    return saved;
}

void props_restore(props *self, const void *saved, double t)
{
    const saved_props *kept = saved;
    props_clear(self);
    for (size_t index = 0; index < kept->count; index++) {
        road_user thing = kept->items[index];
        thing.state.t = t;
        add(self, thing);
    }
}
