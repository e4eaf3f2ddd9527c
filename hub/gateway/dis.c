#include "gateway/dis.h"

#include "base/json_file.h"
#include "gateway/earth_motion.h"
#include "gateway/guests.h"
#include "sync/ghost.h"
#include "sync/reckoner.h"
#include "transport/datagram.h"

#include <glib.h>
#include <string.h>

#define THRESHOLD_M 0.1
#define GUESTS "dis guests"

enum {
    NEUTRAL = 3,
    MOST_IDS = 65533,
    TICKS_PER_REVIEW = 4,
    MOST_PACKETS_PER_TICK = 200,
    LARGEST_PACKET_BYTES = 8192
};

/* One of our entities, as other simulators know it. */
typedef struct envoy {
    reckoner theirs;
    entity_state_pdu last;
    uint64_t review;
    bool is_guest;
} envoy;

typedef struct embassy {
    school *host;
    dis_options options;
    datagram_socket out, in;
    GHashTable *envoys; /* by the entity's id */
    uint64_t ticks;
    uint16_t events;

    /* During a review. */
    const stage *shown;
    double now_t;
} embassy;

static dis_id id_of(const embassy *self, uint32_t number)
{
    return (dis_id){self->options.site, self->options.application, (uint16_t)((number - 1) % MOST_IDS + 1)};
}

static void send_state(embassy *self, entity_state_pdu *pdu)
{
    uint8_t bytes[ENTITY_STATE_BYTES];
    pdu->timestamp = dis_timestamp(self->now_t);
    entity_state_write(pdu, bytes);
    datagram_send(&self->out, bytes, sizeof bytes);
}

static envoy *appoint_envoy(embassy *self, const entity_identity *identity)
{
    envoy *made = g_new0(envoy, 1);
    made->is_guest = guests_id_of(stage_find_source(self->shown, GUESTS), identity->id) != NULL;
    made->theirs = reckoner_start(&(reckoner_options){.scheme = RECKONING_ACCELERATION});
    made->last = (entity_state_pdu){.exercise = self->options.exercise,
                                    .id = id_of(self, identity->id),
                                    .force = NEUTRAL,
                                    .type = dis_type_of(identity->model)};
    g_hash_table_insert(self->envoys, g_memdup2(&identity->id, sizeof identity->id), made);
    return made;
}

/* A rig keeps its entity from one pupil to the next. */
static void keep_marking(const embassy *self, envoy *sender, const entity_identity *identity)
{
    const seat *driver_seat = identity->is_driver ? school_find_seat(self->host, identity->id) : NULL;
    if (driver_seat == NULL && sender->theirs.has_sent)
        return;
    g_autofree char *marking = g_str_to_ascii(driver_seat != NULL ? driver_seat->name : identity->name, "C");
    if (strncmp(sender->last.marking, marking, MARKING_LETTERS) != 0)
        sender->theirs.has_sent = false;
    g_strlcpy(sender->last.marking, marking, sizeof sender->last.marking);
}

static uint32_t appearance_of(const envoy *sender, uint8_t lamps)
{
    if (sender->last.type.category == 0)
        return 0;
    return (uint32_t)(DIS_POWER_ON | ((lamps & LAMP_HEAD) != 0 ? DIS_HEAD_LIGHTS | DIS_TAIL_LIGHTS : 0) |
                      ((lamps & LAMP_BRAKE) != 0 ? DIS_BRAKE_LIGHTS : 0));
}

static void review_entity(void *context, const entity_identity *identity, const entity_record *record)
{
    embassy *self = context;
    envoy *sender = g_hash_table_lookup(self->envoys, &identity->id);
    sender = sender != NULL ? sender : appoint_envoy(self, identity);
    sender->review = self->ticks;
    if (sender->is_guest)
        return;
    keep_marking(self, sender, identity);
    motion_state state = ghost_at(record, self->now_t);
    uint32_t appearance = appearance_of(sender, state.lamps);
    sender->theirs.has_sent = sender->theirs.has_sent && appearance == sender->last.appearance;
    if (!reckoner_step_within(&sender->theirs, &state, THRESHOLD_M))
        return;
    sender->last.appearance = appearance;
    entity_state_set_motion(&sender->last, &self->shown->city->town->origin, &state);
    send_state(self, &sender->last);
}

static gboolean dismiss_if_gone(void *id, void *item, void *context)
{
    (void)id;
    embassy *self = context;
    envoy *sender = item;
    bool is_gone = sender->review != self->ticks;
    if (is_gone && !sender->is_guest) {
        sender->last.appearance |= DIS_DEACTIVATED;
        send_state(self, &sender->last);
    }
    return is_gone;
}

static void hear_packet(embassy *self, const uint8_t *bytes, size_t size)
{
    for (size_t length; (length = pdu_length(bytes, size)) > 0; bytes += length, size -= length) {
        entity_state_pdu pdu;
        if (entity_state_read(&pdu, bytes, length) && pdu.exercise == self->options.exercise &&
            (pdu.id.site != self->options.site || pdu.id.application != self->options.application))
            guests_take(stage_find_source(self->shown, GUESTS), &pdu, self->now_t);
    }
}

static void tick(void *context, double now_t)
{
    embassy *self = context;
    if (school_stage_count(self->host) == 0)
        return;
    self->shown = school_stage_at(self->host, 0);
    self->now_t = now_t;
    uint8_t bytes[LARGEST_PACKET_BYTES];
    size_t size = 0;
    for (int count = 0; count < MOST_PACKETS_PER_TICK && (size = datagram_receive(&self->in, bytes, sizeof bytes)) > 0;
         count++)
        hear_packet(self, bytes, size);

    if (self->out.is_open && ++self->ticks % TICKS_PER_REVIEW == 0) {
        world_visit_entities(self->shown->world, review_entity, self);
        g_hash_table_foreach_remove(self->envoys, dismiss_if_gone, self);
    }
}

/* The driver issues it, whether striker or struck. */
static void send_collision(void *context, const happening *what)
{
    embassy *self = context;
    if (strcmp(what->kind, "collision") != 0 || what->stage != school_stage_at(self->host, 0))
        return;
    uint32_t struck = (uint32_t)json_number_or(what->details, "struck", 0);
    const seat *issuer = what->seat != NULL ? what->seat : school_find_seat(self->host, struck);
    motion_state state;
    if (issuer == NULL || !seat_motion(issuer, &state))
        return;
    uint32_t other = what->seat != NULL ? struck : (uint32_t)json_number_or(what->details, "striker", 0);
    const dis_id *guest_id = guests_id_of(stage_find_source(what->stage, GUESTS), other);
    xy hit = xy_to_local(xy_sub(xy_of(what->place), xy_of(state.position)), xy_from_heading(state.heading_rad));
    collision_pdu pdu = {.exercise = self->options.exercise,
                         .timestamp = dis_timestamp(what->t),
                         .issuer = id_of(self, issuer->identity.id),
                         .event = id_of(self, ++self->events),
                         .velocity = earth_vector_of(&what->stage->city->town->origin, state.velocity),
                         .mass_kg = body_shape_of(issuer->identity.model)->mass_kg,
                         .location = {hit.x, -hit.y, 0}};
    if (other != 0)
        pdu.other = guest_id != NULL ? *guest_id : id_of(self, other);
    uint8_t bytes[COLLISION_BYTES];
    collision_write(&pdu, bytes);
    datagram_send(&self->out, bytes, sizeof bytes);
}

static bool open_stage(void *context, stage *opened, error *err)
{
    (void)context, (void)err;
    stage_add_source(opened, GUESTS, guests_as_source(guests_create(opened->city->town)));
    return true;
}

/* There is no telling who watches from another simulator, so each driver keeps the tightest threshold. */
static void ask_for_detail(void *context, seat *who, bool is_back)
{
    (void)is_back;
    if (((embassy *)context)->out.is_open)
        seat_order(who, ORDER_FINE_UPDATES, NULL, 0);
}

static void free_embassy(void *context)
{
    embassy *self = context;
    self->ticks++;
    g_hash_table_foreach_remove(self->envoys, dismiss_if_gone, self);
    g_hash_table_unref(self->envoys);
    datagram_close(&self->out);
    datagram_close(&self->in);
    g_free(self);
}

bool dis_join_school(school *host, const dis_options *options, error *err)
{
    if (options->send_to == NULL && options->listen_on == NULL)
        return true;
    embassy *self = g_new0(embassy, 1);
    *self = (embassy){
        .host = host, .options = *options, .envoys = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, g_free)};
    self->options.exercise = MAX(options->exercise, 1);
    self->options.site = MAX(options->site, 1);
    if (options->application == 0)
        self->options.application = (uint16_t)g_random_int_range(1, MOST_IDS + 1);
    school_add_part(host, (school_part){.name = "dis",
                                        .context = self,
                                        .open_stage = open_stage,
                                        .seated = ask_for_detail,
                                        .happened = send_collision,
                                        .tick = tick,
                                        .free = free_embassy});
    return datagram_open_sender(&self->out, options->send_to, err) &&
           datagram_open_listener(&self->in, options->listen_on, err);
}
