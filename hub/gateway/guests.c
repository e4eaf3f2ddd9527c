#include "gateway/guests.h"

#include "base/array.h"
#include "city/lookup.h"
#include "gateway/earth_motion.h"

#include <glib.h>
#include <string.h>

#define ROAD_WITHIN_M 100.0
#define HARDEST_ACCELERATION_M_S2 30.0
#define FASTEST_SPIN_RAD_S 6.0
#define GUEST_COLOUR 0x6B8E9FU

/* From SISO-REF-010. */
enum {
    PLATFORM = 1,
    LIFE_FORM = 3,
    CULTURAL_FEATURE = 5,
    LAND = 1,
    CAR = 81,
    BUS = 82,
    TRUCK = 83,
    NOT_MOTORISED = 91
};

typedef struct guest {
    entity_state_pdu pdu;
    double heard_t;
    double lift_m; /* from its own simulator's ground to ours */
    uint32_t entity;
} guest;

struct guests {
    const city *town;
    ARRAY(guest) all;
};

dis_type dis_type_of(body_model model)
{
    switch (model) {
    case BODY_HATCHBACK:
    case BODY_SALOON:
        return (dis_type){PLATFORM, LAND, .category = CAR};
    case BODY_VAN:
        return (dis_type){PLATFORM, LAND, .category = TRUCK};
    case BODY_BUS:
        return (dis_type){PLATFORM, LAND, .category = BUS};
    case BODY_CYCLIST:
        return (dis_type){PLATFORM, LAND, .category = NOT_MOTORISED};
    case BODY_PEDESTRIAN:
        return (dis_type){.kind = LIFE_FORM, .domain = LAND};
    default:
        return (dis_type){.kind = CULTURAL_FEATURE, .domain = LAND};
    }
}

/* A kind of vehicle that we have no model of is shown as a van. */
static body_model model_of(dis_type type)
{
    for (body_model model = 0; model <= BODY_CONE; model++) {
        dis_type ours = dis_type_of(model);
        if (ours.kind == type.kind && (type.kind != PLATFORM || ours.category == type.category))
            return model;
    }
    return type.kind == PLATFORM ? BODY_VAN : BODY_CONE;
}

guests *guests_create(const city *town)
{
    guests *self = g_new0(guests, 1);
    self->town = town;
    return self;
}

static double road_height_near(const city *town, xyz at)
{
    lane_match match = city_nearest_lane(town, &(lane_query){.at = at, .reach_m = ROAD_WITHIN_M});
    return match.lane != CITY_NONE ? match.foot.pose.at.z : 0;
}

/* No two simulators agree on the height of the land, so whatever goes on it is set down at that of the nearest road. */
static double lift_of(const guests *self, const entity_state_pdu *pdu)
{
    if (pdu->type.domain != LAND)
        return 0;
    xyz at = entity_state_motion_after(pdu, &self->town->origin, 0).position;
    /* From far above or below, the highest or lowest road around seems the nearest, so look again from its height. */
    double road_m = road_height_near(self->town, xyz_at(xy_of(at), road_height_near(self->town, at)));
    return road_m + body_shape_of(model_of(pdu->type))->centre_height_m - at.z;
}

/* Such terms belong to the instant of a crash, or to a fault. Reckoned on, they would fling the guest at our cars. */
static entity_state_pdu without_wild_terms(entity_state_pdu pdu)
{
    if (xyz_length(pdu.acceleration) > HARDEST_ACCELERATION_M_S2)
        pdu.acceleration = (xyz){0};
    if (xyz_length(pdu.angular_velocity) > FASTEST_SPIN_RAD_S)
        pdu.angular_velocity = (xyz){0};
    return pdu;
}

void guests_take(guests *self, const entity_state_pdu *pdu, double now_t)
{
    const projection *origin = &self->town->origin;
    if (xyz_length(xyz_sub(pdu->location, earth_centred_of((lat_lon){origin->latitude_deg, origin->longitude_deg},
                                                           0))) > GUEST_RANGE_M)
        return;
    size_t index = 0;
    while (index < self->all.count && memcmp(&self->all.items[index].pdu.id, &pdu->id, sizeof pdu->id) != 0)
        index++;
    if (index == MOST_GUESTS)
        return;
    if (index == self->all.count)
        ARRAY_PUSH(&self->all, (guest){0});
    guest *known = &self->all.items[index];
    *known = (guest){without_wild_terms(*pdu), now_t, lift_of(self, pdu), known->entity};
}

const dis_id *guests_id_of(const guests *self, uint32_t entity)
{
    for (size_t index = 0; index < self->all.count; index++)
        if (self->all.items[index].entity == entity)
            return &self->all.items[index].pdu.id;
    return NULL;
}

/* False once it has gone, or moves as nothing in a city can. */
static bool move_guest(const guests *self, guest *moved, world *host, double t)
{
    const entity_state_pdu *pdu = &moved->pdu;
    motion_state state = entity_state_motion_after(pdu, &self->town->origin, fmax(0, t - moved->heard_t));
    state.t = t;
    state.position.z += moved->lift_m;
    if (pdu->type.kind == PLATFORM)
        state.lamps = ((pdu->appearance & DIS_HEAD_LIGHTS) != 0 ? LAMP_HEAD : 0) |
                      ((pdu->appearance & DIS_BRAKE_LIGHTS) != 0 ? LAMP_BRAKE : 0);
    if (t - moved->heard_t > GUEST_TIMEOUT_S || (pdu->appearance & DIS_DEACTIVATED) != 0 ||
        !entity_record_can_hold(&state))
        return false;
    if (moved->entity == 0) {
        moved->entity = world_add_entity(host, model_of(pdu->type), GUEST_COLOUR);
        world_name_entity(host, moved->entity, pdu->marking);
    }
    world_move_entity(host, moved->entity, &state);
    return true;
}

static void step_guests(void *context, world *host, const source_step *step)
{
    guests *self = context;
    for (size_t index = self->all.count; index-- > 0;) {
        guest *moved = &self->all.items[index];
        if (move_guest(self, moved, host, step->t))
            continue;
        world_remove_entity(host, moved->entity);
        *moved = self->all.items[--self->all.count];
    }
}

static void free_guests(void *context)
{
    guests *self = context;
    ARRAY_FREE(&self->all);
    g_free(self);
}

entity_source guests_as_source(guests *self)
{
    return (entity_source){.context = self, .step = step_guests, .free = free_guests};
}
