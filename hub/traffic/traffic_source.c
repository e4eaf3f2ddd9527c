#include "traffic/traffic_source.h"

#include "traffic/parked.h"

#include <glib.h>

#define PEDESTRIAN_SHARE 0.3
#define PARKED_WITHIN_M 380.0 /* of a driver; a car is then under two pixels high */
#define PARKED_UNTIL_M 420.0
#define LEAP_M 5.0 /* further than any car goes in a step */
#define YAW_SMOOTHING_S 0.08

enum {
    PARKED_REVIEW_STEPS = 25,
    WAITING_SEATS = 2
};

typedef struct hosted_user {
    uint32_t serial, id;
    double heading_rad, yaw_rate_rad_s;
} hosted_user;

typedef ARRAY(hosted_user) hosted_users;

typedef struct clearing {
    xy place;
    double radius_m;
} clearing;

typedef struct traffic_source {
    const city *town;
    const struct network *roads;
    traffic *users;
    parked_cars parked;
    uint32_t *parked_ids; /* 0 for one that no driver is near */
    uint64_t steps;
    size_t wanted_users;
    hosted_users vehicles, walkers; /* apart, so that more of one kind does not renumber the other */
    ARRAY(traffic_outsider) outsiders, guests;
    ARRAY(clearing) clearings;
    uint64_t seed;
    city_place starts[WAITING_SEATS];
} traffic_source;

/* The outsiders are still those of the step before. */
static bool has_just_appeared(const traffic_source *self, const source_driver *driver)
{
    for (size_t index = 0; index < self->outsiders.count; index++)
        if (self->outsiders.items[index].id == driver->id)
            return xy_distance(xy_of(self->outsiders.items[index].state.position), xy_of(driver->state.position)) >
                   LEAP_M;
    return true;
}

static void make_way_for_comers(traffic_source *self, const source_step *step)
{
    for (const source_driver *driver = step->drivers; driver < step->drivers + step->driver_count; driver++)
        if (has_just_appeared(self, driver))
            traffic_make_way(self->users, &(traffic_outsider){driver->id, driver->model, driver->state, true});
}

static void gather_outsiders(traffic_source *self, const source_step *step)
{
    self->outsiders.count = 0;
    for (size_t index = 0; index < step->driver_count; index++)
        ARRAY_PUSH(&self->outsiders, (traffic_outsider){step->drivers[index].id, step->drivers[index].model,
                                                        step->drivers[index].state, true});
    /* Until somebody comes, the first places are kept free. */
    for (uint32_t seat = 0; step->driver_count == 0 && seat < WAITING_SEATS; seat++) {
        city_place start = self->starts[seat];
        ARRAY_PUSH(&self->outsiders,
                   (traffic_outsider){
                       UINT32_MAX - seat, BODY_VAN, {.position = start.at, .heading_rad = start.heading_rad}, false});
    }
}

static void host_user(hosted_user *known, traffic_user user, world *host, const source_step *step)
{
    if (user.serial != known->serial) {
        if (known->id != 0)
            world_remove_entity(host, known->id);
        *known = (hosted_user){user.serial, user.serial != 0 ? world_add_entity(host, user.model, user.colour) : 0,
                               user.state.heading_rad, 0};
    }
    if (known->id == 0)
        return;
    motion_state *state = &user.state;
    known->yaw_rate_rad_s =
        mix(known->yaw_rate_rad_s, angle_wrap(state->heading_rad - known->heading_rad) / WORLD_STEP_S,
            WORLD_STEP_S / YAW_SMOOTHING_S);
    known->heading_rad = state->heading_rad;
    state->t = step->t;
    state->yaw_rate_rad_s = known->yaw_rate_rad_s;
    state->acceleration = xy_add_scaled(state->acceleration, xy_left(xy_of(state->velocity)), known->yaw_rate_rad_s);
    state->lamps |= conditions_call_for_lamps(&step->conditions) ? LAMP_HEAD : 0;
    world_move_entity(host, known->id, state);
}

static bool is_near_a_driver(const traffic_source *self, xy place, double within_m)
{
    for (size_t index = 0; index < self->outsiders.count; index++)
        if (xy_distance(xy_of(self->outsiders.items[index].state.position), place) < within_m)
            return true;
    return false;
}

static bool is_kept_clear(const traffic_source *self, xy place)
{
    for (size_t index = 0; index < self->clearings.count; index++)
        if (xy_distance(self->clearings.items[index].place, place) < self->clearings.items[index].radius_m)
            return true;
    return false;
}

/* A share of them at each step, since they have nothing to tell but that they are still there. */
static void host_parked(traffic_source *self, world *host, double t)
{
    for (size_t index = self->steps++ % PARKED_REVIEW_STEPS; index < self->parked.count; index += PARKED_REVIEW_STEPS) {
        parked_car car = self->parked.items[index];
        uint32_t *id = &self->parked_ids[index];
        bool is_wanted =
            is_near_a_driver(self, xy_of(car.state.position), *id != 0 ? PARKED_UNTIL_M : PARKED_WITHIN_M) &&
            !is_kept_clear(self, xy_of(car.state.position));
        if (is_wanted && *id == 0)
            *id = world_add_entity(host, car.model, car.colour);
        car.state.t = t;
        if (is_wanted)
            world_move_entity(host, *id, &car.state);
        else if (*id != 0)
            world_remove_entity(host, *id);
        *id = is_wanted ? *id : 0;
    }
}

/* Hosts `count` users from `first` on, and takes away any others that were hosted. */
static void host_kind(const traffic *users, hosted_users *hosted, size_t first, size_t count, world *host,
                      const source_step *step)
{
    while (hosted->count < count)
        ARRAY_PUSH(hosted, (hosted_user){0});
    for (size_t index = 0; index < hosted->count; index++)
        host_user(&hosted->items[index], index < count ? traffic_user_at(users, first + index) : (traffic_user){0},
                  host, step);
}

static void host_users(traffic_source *self, world *host, const source_step *step)
{
    size_t vehicles = traffic_vehicle_count(self->users);
    host_kind(self->users, &self->vehicles, 0, vehicles, host, step);
    host_kind(self->users, &self->walkers, vehicles, traffic_user_count(self->users) - vehicles, host, step);
}

static void step_traffic(void *context, world *host, const source_step *step)
{
    traffic_source *self = context;
    make_way_for_comers(self, step);
    gather_outsiders(self, step);
    size_t own_count = self->outsiders.count;
    for (size_t index = 0; index < self->guests.count; index++)
        ARRAY_PUSH(&self->outsiders, self->guests.items[index]);
    traffic_step(self->users, step->world_t, WORLD_STEP_S, self->outsiders.items, self->outsiders.count);
    self->outsiders.count = own_count;
    host_users(self, host, step);
    host_parked(self, host, step->t);
    self->guests.count = self->clearings.count = 0;
}

void traffic_source_expect(void *source, traffic_outsider guest)
{
    ARRAY_PUSH(&((traffic_source *)source)->guests, guest);
}

void traffic_source_forbid_parking(void *source, xy place, double radius_m)
{
    ARRAY_PUSH(&((traffic_source *)source)->clearings, (clearing){place, radius_m});
}

void traffic_source_make_room(void *source, xy place, double radius_m)
{
    traffic_make_room(((traffic_source *)source)->users, place, radius_m);
}

void traffic_source_knock(void *source, uint32_t struck_id, const traffic_outsider *striker, double closing_m_s)
{
    traffic_source *self = source;
    for (size_t index = 0; index < MIN(self->vehicles.count, traffic_vehicle_count(self->users)); index++) {
        const hosted_user *known = &self->vehicles.items[index];
        if (known->id == struck_id && known->serial != 0 && known->serial == traffic_user_at(self->users, index).serial)
            traffic_knock(self->users, index, striker, closing_m_s);
    }
}

static void populate(traffic_source *self)
{
    size_t pedestrians = (size_t)(PEDESTRIAN_SHARE * (double)self->wanted_users);
    xy start = xy_of(self->starts[0].at);
    traffic_free(self->users);
    self->users = traffic_create(self->town, &(traffic_options){.seed = self->seed,
                                                                .vehicles = self->wanted_users - pedestrians,
                                                                .pedestrians = pedestrians,
                                                                .start = &start,
                                                                .is_gathered = true,
                                                                .roads = self->roads});
}

void traffic_source_begin_at(void *source, city_place start)
{
    traffic_source *self = source;
    for (uint32_t seat = 0; seat < WAITING_SEATS; seat++)
        self->starts[seat] = start;
    populate(self);
}

void traffic_source_set_users(void *source, size_t users)
{
    traffic_source *self = source;
    size_t pedestrians = (size_t)(PEDESTRIAN_SHARE * (double)users);
    self->wanted_users = users;
    traffic_set_numbers(self->users, users - pedestrians, pedestrians);
}

size_t traffic_source_users(const void *source)
{
    return ((const traffic_source *)source)->wanted_users;
}

static void *save_traffic(void *context)
{
    const traffic_source *self = context;
    return traffic_save(self->users);
}

/* Everybody is hosted anew, so that nobody is seen to glide back. The instructor's numbers stay as they are. */
static void restore_traffic(void *context, const void *saved, world *host, const source_step *step)
{
    traffic_source *self = context;
    host_kind(self->users, &self->vehicles, 0, 0, host, step);
    host_kind(self->users, &self->walkers, 0, 0, host, step);
    traffic_restore(self->users, saved);
    traffic_source_set_users(self, self->wanted_users);
    host_users(self, host, step);
}

static void free_traffic(void *context)
{
    traffic_source *self = context;
    traffic_free(self->users);
    ARRAY_FREE(&self->parked);
    g_free(self->parked_ids);
    ARRAY_FREE(&self->vehicles);
    ARRAY_FREE(&self->walkers);
    ARRAY_FREE(&self->outsiders);
    ARRAY_FREE(&self->guests);
    ARRAY_FREE(&self->clearings);
    g_free(self);
}

entity_source traffic_source_create(const city *town, const struct network *roads, size_t users, uint64_t seed)
{
    traffic_source *self = g_new0(traffic_source, 1);
    self->town = town;
    self->roads = roads;
    self->wanted_users = users;
    self->seed = seed;
    for (uint32_t seat = 0; seat < WAITING_SEATS; seat++)
        self->starts[seat] = city_start_place(town, seat);
    populate(self);
    if (users > 0)
        self->parked = park_cars(town, seed);
    self->parked_ids = g_new0(uint32_t, self->parked.count);
    return (entity_source){.context = self,
                           .step = step_traffic,
                           .free = free_traffic,
                           .save = save_traffic,
                           .restore = restore_traffic,
                           .discard = traffic_discard};
}
