#include "referee/judge.h"

#include "motion/contact.h"
#include "referee/tell.h"
#include "sync/ghost.h"

#include <glib.h>

#define SPARE_WAIT_S 0.04 /* for jitter, beyond the slower driver's delay */
#define LONGEST_WAIT_S 1.0
#define BEFORE_CLAIM_S 0.25
#define AFTER_CLAIM_S 0.25 /* a claim that no touch has followed by then is a miss */
#define OLDEST_CLAIM_S 5.0
#define NEAR_M 8.0
#define TOUCHING_M 5.5 /* between the centres of two cars */
#define DOUBT_M 0.01   /* about what the records cannot tell; a miss by less counts as a touch */
#define FINE_STEP_S 0.001
#define FASTEST_CLOSING_M_S 120.0

enum {
    REMEMBERED_RECORDS = 64,
    MOST_ENCOUNTERS = 4096
};

typedef struct track {
    body_model model;
    size_t count;
    entity_record *records; /* a ring; NULL for what the hub owns */
} track;

typedef struct party {
    uint32_t id;
    bool has_claim;
    feeling_pose claim;
} party;

/* Two bodies that are near each other or have lately touched. The first is a driver. */
typedef struct encounter {
    party parties[2];
    double judged_t, near_t;
    double touched_t; /* of the collision that has been settled, if there is one */
} encounter;

struct judge {
    stage *place;
    uint32_t *last_number;
    GHashTable *tracks;
    ARRAY(encounter) encounters;
};

static void free_track(void *freed)
{
    g_free(((track *)freed)->records);
    g_free(freed);
}

static track *track_of(const judge *self, uint32_t id)
{
    return g_hash_table_lookup(self->tracks, GUINT_TO_POINTER(id));
}

static void on_arrival(void *context, const entity_identity *identity, __attribute__((unused)) double now_t)
{
    track *added = g_new0(track, 1);
    added->model = identity->model;
    added->records = identity->is_driver ? g_new(entity_record, REMEMBERED_RECORDS) : NULL;
    g_hash_table_insert(((judge *)context)->tracks, GUINT_TO_POINTER(identity->id), added);
}

static void on_record(void *context, const entity_record *record, __attribute__((unused)) double now_t)
{
    track *known = track_of(context, record->id);
    if (known != NULL && known->records != NULL)
        known->records[known->count++ % REMEMBERED_RECORDS] = *record;
}

static void on_departure(void *context, uint32_t id, __attribute__((unused)) double now_t)
{
    g_hash_table_remove(((judge *)context)->tracks, GUINT_TO_POINTER(id));
}

judge *judge_create(stage *place, uint32_t *last_number)
{
    judge *self = g_new0(judge, 1);
    self->place = place;
    self->last_number = last_number;
    self->tracks = g_hash_table_new_full(NULL, NULL, NULL, free_track);
    world_add_tap(place->world, (world_tap){self, on_arrival, on_record, on_departure, NULL});
    return self;
}

void judge_free(judge *self)
{
    g_hash_table_unref(self->tracks);
    ARRAY_FREE(&self->encounters);
    g_free(self);
}

void judge_forget(judge *self)
{
    self->encounters.count = 0;
}

/* NULL when there are too many. */
static encounter *encounter_of(judge *self, uint32_t first, uint32_t second, double from_t)
{
    for (size_t index = 0; index < self->encounters.count; index++) {
        const party *parties = self->encounters.items[index].parties;
        if ((parties[0].id == first && parties[1].id == second) || (parties[0].id == second && parties[1].id == first))
            return &self->encounters.items[index];
    }
    if (self->encounters.count == MOST_ENCOUNTERS)
        return NULL;
    ARRAY_PUSH(&self->encounters, (encounter){{{.id = first}, {.id = second}}, from_t, from_t, -INFINITY});
    return &self->encounters.items[self->encounters.count - 1];
}

/* A ghost strays until the next record, so where that one is known too, the error that it shows is shared out. */
static motion_state between(const entity_record *before, const entity_record *after, double t)
{
    motion_state state = ghost_at(before, t);
    if (after == NULL || after->onset != ONSET_SMOOTH || after->state.t <= before->state.t)
        return state;
    motion_state back = ghost_at(after, t);
    double share = smoothstep((t - before->state.t) / (after->state.t - before->state.t));
    state.position = xyz_mix(state.position, back.position, share);
    state.velocity = xyz_mix(state.velocity, back.velocity, share);
    state.heading_rad += share * angle_wrap(back.heading_rad - state.heading_rad);
    state.yaw_rate_rad_s = mix(state.yaw_rate_rad_s, back.yaw_rate_rad_s, share);
    return state;
}

/* The car at `t`, had it not taken the blow that it claims. */
static road_user undisturbed(const track *past, const party *who, double t)
{
    const entity_record *before = NULL;
    const entity_record *after = NULL;
    entity_record claimed = {.path = PATH_VEHICLE};
    if (who->has_claim) {
        claimed.state =
            feeling_pose_state(&who->claim, past->records[(past->count - 1) % REMEMBERED_RECORDS].state.position.z);
        *(claimed.state.t <= t ? &before : &after) = &claimed;
    }
    for (size_t back = 1; before == NULL && back <= MIN(past->count, (size_t)REMEMBERED_RECORDS); back++) {
        const entity_record *record = &past->records[(past->count - back) % REMEMBERED_RECORDS];
        if (!who->has_claim || record->state.t < claimed.state.t - FINE_STEP_S)
            *(record->state.t <= t ? &before : &after) = record;
    }
    return (road_user){
        .id = who->id, .model = past->model, .state = before != NULL ? between(before, after, t) : ghost_at(after, t)};
}

static void announce(judge *self, uint32_t number, const road_user *striker, const road_user *struck,
                     const contact *found, double t)
{
    const seat *striking = seat_on(self->place, striker->id);
    const seat *hit = seat_on(self->place, struck->id);
    json_t *details =
        json_pack("{sI sI sI ss sf}", "number", (json_int_t)number, "striker", (json_int_t)striker->id, "struck",
                  (json_int_t)struck->id, "struck_kind", hit != NULL ? "driver" : body_shape_of(struck->model)->name,
                  "closing_speed", found->closing_m_s);
    if (hit != NULL) {
        double impulse_n_s = xy_length(found->impulse_n_s);
        json_object_set_new(details, "striker_delta_v",
                            json_real(impulse_n_s / body_shape_of(striker->model)->mass_kg));
        json_object_set_new(details, "struck_delta_v", json_real(impulse_n_s / body_shape_of(struck->model)->mass_kg));
    }
    school_announce(self->place->school, (happening){.kind = "collision",
                                                     .stage = self->place,
                                                     .seat = striking,
                                                     .has_place = true,
                                                     .place = xyz_at(found->point, striker->state.position.z),
                                                     .details = details,
                                                     .t = t});
}

static void rule_hit(judge *self, encounter *met, const road_user *cars, const contact *found, double t)
{
    uint32_t number = ++*self->last_number;
    for (int side = 0; side < 2; side++) {
        double sign = found->closing_m_s < GENTLE_TOUCH_M_S ? 0 : 1 - 2 * side;
        blow struck =
            blow_at(xy_sub(found->point, xy_of(cars[side].state.position)), xy_scale(found->impulse_n_s, sign));
        tell_driver(self->place, cars[side].id,
                    &(feeling){.kind = FEELING_VERDICT,
                               .code = VERDICT_HIT,
                               .id = cars[1 - side].id,
                               .number = number,
                               .blow = {t, struck.impulse_n_s, struck.twist_n_m_s, found->closing_m_s}});
        met->parties[side].has_claim = false;
    }
    met->touched_t = t;
    /* The striker is the one that was going faster towards the other. */
    int striker = xy_dot(xy_add(xy_of(cars[0].state.velocity), xy_of(cars[1].state.velocity)), found->normal) > 0;
    announce(self, number, &cars[striker], &cars[1 - striker], found, t);
}

static void rule_misses(judge *self, encounter *met)
{
    for (int side = 0; side < 2; side++) {
        party *who = &met->parties[side];
        if (!who->has_claim || met->judged_t < who->claim.t + AFTER_CLAIM_S)
            continue;
        who->has_claim = false;
        tell_driver(self->place, who->id,
                    &(feeling){.kind = FEELING_VERDICT, .code = VERDICT_MISS, .id = met->parties[1 - side].id});
    }
}

static void examine(judge *self, encounter *met, double until_t)
{
    const track *pasts[] = {track_of(self, met->parties[0].id), track_of(self, met->parties[1].id)};
    if (pasts[0] == NULL || pasts[1] == NULL || pasts[0]->count == 0 || pasts[1]->count == 0)
        return;
    met->judged_t = fmax(met->judged_t, until_t - OLDEST_CLAIM_S);
    while (met->judged_t < until_t) {
        double t = met->judged_t;
        const road_user cars[] = {undisturbed(pasts[0], &met->parties[0], t),
                                  undisturbed(pasts[1], &met->parties[1], t)};
        bool is_settled = t - met->touched_t < ONE_COLLISION_WITHIN_S;
        contact found;
        if (bodies_meet(&cars[0], &cars[1], DOUBT_M, &found)) {
            if (is_settled)
                met->touched_t = fmax(met->touched_t, t);
            else if (found.closing_m_s > LEAST_CLOSING_M_S)
                rule_hit(self, met, cars, &found, t);
        }
        double clear_m = xyz_length(xyz_sub(cars[0].state.position, cars[1].state.position)) - TOUCHING_M;
        met->judged_t += is_settled ? WORLD_STEP_S : clamp(clear_m / FASTEST_CLOSING_M_S, FINE_STEP_S, WORLD_STEP_S);
    }
    rule_misses(self, met);
}

/* What the hub itself moves is shown well enough for the claimant's word to stand. */
static void uphold(judge *self, encounter *met, const seat *claimant, const feeling *claim, body_model other_model)
{
    met->touched_t = claim->pose.t;
    uint32_t number = ++*self->last_number;
    tell_driver(self->place, claimant->identity.id,
                &(feeling){.kind = FEELING_VERDICT,
                           .code = VERDICT_STANDS,
                           .id = claim->id,
                           .number = number,
                           .blow = {.t = claim->pose.t, .closing_m_s = claim->pose.closing_m_s}});
    road_user own = {.id = claimant->identity.id, .model = claimant->identity.model};
    seat_motion(claimant, &own.state);
    announce(self, number, &own, &(road_user){.id = claim->id, .model = other_model},
             &(contact){.point = claim->pose.position, .closing_m_s = fabs(claim->pose.closing_m_s)}, claim->pose.t);
}

/* A claim must be of about now, and from about where the claimant's records put it. */
static bool is_credible(const judge *self, const seat *claimant, const feeling *claim, double now_t)
{
    const track *own = track_of(self, claimant->identity.id);
    if (own == NULL || own->count == 0 || claim->id == claimant->identity.id ||
        claim->pose.t > now_t + LONGEST_WAIT_S || claim->pose.t < now_t - OLDEST_CLAIM_S)
        return false;
    road_user known = undisturbed(own, &(party){0}, claim->pose.t);
    return xy_distance(xy_of(known.state.position), claim->pose.position) < NEAR_M;
}

void judge_take_claim(judge *self, const seat *claimant, const feeling *claim, double now_t)
{
    const track *other = track_of(self, claim->id);
    if (other == NULL || !is_credible(self, claimant, claim, now_t))
        return;
    encounter *met = encounter_of(self, claimant->identity.id, claim->id, claim->pose.t);
    if (met == NULL || claim->pose.t - met->touched_t < ONE_COLLISION_WITHIN_S)
        return;
    met->near_t = now_t;
    if (other->records == NULL) {
        uphold(self, met, claimant, claim, other->model);
        return;
    }
    party *who = &met->parties[met->parties[1].id == claimant->identity.id];
    if (!who->has_claim) {
        *who = (party){who->id, true, claim->pose};
        met->judged_t = fmin(met->judged_t, claim->pose.t - BEFORE_CLAIM_S);
    }
}

static double wait_for_s(double first_delay_s, double second_delay_s)
{
    return fmin(fmax(first_delay_s, second_delay_s) + SPARE_WAIT_S, LONGEST_WAIT_S);
}

static void find_near_pairs(judge *self, const source_step *step)
{
    for (size_t first = 0; first < step->driver_count; first++)
        for (size_t second = first + 1; second < step->driver_count; second++) {
            const source_driver *a = &step->drivers[first];
            const source_driver *b = &step->drivers[second];
            xyz apart = xyz_sub(a->state.position, b->state.position);
            if (fabs(apart.x) > NEAR_M || fabs(apart.y) > NEAR_M)
                continue;
            encounter *met =
                encounter_of(self, a->id, b->id, step->t - wait_for_s(a->delay_s, b->delay_s) - BEFORE_CLAIM_S);
            if (met != NULL)
                met->near_t = step->t;
        }
}

void judge_step(judge *self, const source_step *step)
{
    find_near_pairs(self, step);
    for (size_t index = self->encounters.count; index-- > 0;) {
        encounter *met = &self->encounters.items[index];
        const seat *first = seat_on(self->place, met->parties[0].id);
        const seat *second = seat_on(self->place, met->parties[1].id);
        if (first != NULL && second != NULL)
            examine(self, met, step->t - wait_for_s(seat_delay_s(first), seat_delay_s(second)));
        if (step->t - met->near_t > ONE_COLLISION_WITHIN_S + LONGEST_WAIT_S)
            *met = self->encounters.items[--self->encounters.count];
    }
}
