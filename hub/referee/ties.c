#include "referee/ties.h"

#include "motion/tow.h"
#include "referee/tell.h"

#define RELAY_S 0.005
#define LONGEST_DELAY_OF_A_TIE_S 0.6
#define ROPE_M 4.0
#define LEAST_SLACK_M 0.2
#define LONGEST_ROPE_M 30.0
#define LONGEST_BAR_M 5.0
#define MOST_PARTING_M_S 2.0

/* For the hitch button. */
#define WISHED_SPAN_M 8.0
#define WISHED_BAR_M 2.0
#define WISHED_M_S 1.0
#define WISHED_COSINE 0.7

#define SHOWN_EVERY_S 0.1
#define HANDS_BACK_AFTER_S 1.0

static const char *const cause_names[CAUSE_COUNT] = {"unhitched", "snapped", "silence", "moved", "refused"};
static const char *const role_names[ROLE_COUNT] = {"", "front", "back", "front", "back", "learner", "instructor"};

static const char *kind_of(const tie *bond)
{
    if (!role_tows(bond->roles[0]))
        return "dual";
    return role_has_bar(bond->roles[0]) ? "bar" : "rope";
}

static tie *tie_of(const ties *self, uint32_t id)
{
    for (size_t index = 0; index < self->items.count; index++)
        if (self->items.items[index].ids[0] == id || self->items.items[index].ids[1] == id)
            return &self->items.items[index];
    return NULL;
}

/* It takes `details` over. */
static void announce(const ties *self, const tie *bond, const char *kind, json_t *details)
{
    json_object_set_new(details, "kind", json_string(kind_of(bond)));
    for (int side = 0; side < 2; side++)
        json_object_set_new(details, role_names[bond->roles[side]], json_integer(bond->ids[side]));
    school_announce(self->place->school, (happening){.kind = kind,
                                                     .stage = self->place,
                                                     .seat = seat_on(self->place, bond->ids[0]),
                                                     .details = details});
}

static void tell_both(const ties *self, const tie *bond, feeling item)
{
    item.number = bond->number;
    for (int side = 0; side < 2; side++) {
        item.id = bond->ids[1 - side];
        item.code = item.kind == FEELING_COUPLING ? bond->roles[side] : item.code;
        tell_driver(self->place, bond->ids[side], &item);
    }
}

static void publish(const ties *self, const tie *bond)
{
    tell_both(self, bond, (feeling){.kind = FEELING_COUPLING, .terms = bond->terms});
    announce(self, bond, "coupled",
             json_pack("{sf sb}", "bandwidth_hz", coupling_bandwidth_hz(bond->terms.delay_s), "wheels_linked",
                       bond->terms.wheel_link > 0));
}

static double delay_between(const seat *first, const seat *second)
{
    return seat_delay_s(first) + seat_delay_s(second) + RELAY_S;
}

static bool check_pair(const ties *self, seat *const *pair, motion_state *states, error *err)
{
    if (pair[0] == pair[1] || pair[0]->stage != pair[1]->stage)
        return error_set(err, "a coupling needs two different drivers in one world");
    for (int side = 0; side < 2; side++) {
        if (!pair[side]->identity.is_driver || !seat_motion(pair[side], &states[side]))
            return error_set(err, "%s has no car on the road", pair[side]->name);
        if (tie_of(self, pair[side]->identity.id) != NULL)
            return error_set(err, "%s is coupled already; unhitch first", pair[side]->name);
    }
    double delay_s = delay_between(pair[0], pair[1]);
    return delay_s <= LONGEST_DELAY_OF_A_TIE_S ||
           error_set(err, "the delay between the two is %.0f ms, and a coupling bears at most %.0f ms",
                     delay_s * MS_PER_S, LONGEST_DELAY_OF_A_TIE_S * MS_PER_S);
}

static void add(ties *self, seat *const *pair, coupling_role first_role, feeling_terms terms)
{
    terms.t = school_time(self->place->school);
    terms.delay_s = delay_between(pair[0], pair[1]);
    tie bond = {.number = ++*self->last_number,
                .ids = {pair[0]->identity.id, pair[1]->identity.id},
                .roles = {first_role, first_role + 1},
                .terms = terms};
    ARRAY_PUSH(&self->items, bond);
    publish(self, &bond);
}

static double span_between(seat *const *pair, const motion_state *states)
{
    return xyz_length(xyz_sub(tow_eye_in_world(pair[0]->identity.model, &states[0], true),
                              tow_eye_in_world(pair[1]->identity.model, &states[1], false)));
}

bool ties_tow(ties *self, seat *front, seat *back, bool is_bar, error *err)
{
    seat *const pair[] = {front, back};
    motion_state states[2] = {0};
    if (!check_pair(self, pair, states, err))
        return false;
    double span_m = span_between(pair, states);
    double longest_m = is_bar ? LONGEST_BAR_M : LONGEST_ROPE_M;
    if (span_m > longest_m)
        return error_set(err, "the front car's tail is %.1f m from the back car's nose; bring them within %.0f m",
                         span_m, longest_m);
    if (xyz_length(xyz_sub(states[0].velocity, states[1].velocity)) > MOST_PARTING_M_S)
        return error_set(err, "the two cars are going at different speeds; stop them first");
    add(self, pair, is_bar ? ROLE_BAR_FRONT : ROLE_ROPE_FRONT,
        (feeling_terms){.span_m = span_m, .slack_m = is_bar ? 0 : fmax(LEAST_SLACK_M, ROPE_M - span_m)});
    return true;
}

static void link_wheels(const ties *self, tie *bond, bool is_linked)
{
    bond->terms.wheel_link = is_linked;
    publish(self, bond);
}

bool ties_ride(ties *self, seat *learner, seat *instructor, bool links_wheels, error *err)
{
    tie *known = tie_of(self, learner->identity.id);
    if (known != NULL && known->roles[1] == ROLE_INSTRUCTOR && known->ids[1] == instructor->identity.id &&
        learner != instructor) {
        link_wheels(self, known, links_wheels);
        return true;
    }
    seat *const pair[] = {learner, instructor};
    motion_state states[2];
    if (!check_pair(self, pair, states, err))
        return false;
    world_set_riding(self->place->world, instructor->identity.id, true);
    add(self, pair, ROLE_LEARNER, (feeling_terms){.wheel_link = links_wheels});
    return true;
}

bool ties_part(ties *self, uint32_t id, parting_cause cause)
{
    tie *known = tie_of(self, id);
    if (known == NULL)
        return false;
    tie bond = *known;
    *known = self->items.items[--self->items.count];
    if (bond.roles[1] == ROLE_INSTRUCTOR)
        world_set_riding(self->place->world, bond.ids[1], false);
    tell_both(self, &bond, (feeling){.kind = FEELING_PARTING, .code = cause});
    announce(self, &bond, "uncoupled", json_pack("{ss}", "cause", cause_names[cause]));
    return true;
}

/* The span to a car that stands in line with another, or INFINITY. */
static double wished_span(seat *const *pair)
{
    motion_state states[2];
    for (int side = 0; side < 2; side++)
        if (!pair[side]->identity.is_driver || !seat_motion(pair[side], &states[side]) ||
            xyz_length(states[side].velocity) > WISHED_M_S)
            return INFINITY;
    xy way = xy_unit(xy_of(xyz_sub(states[0].position, states[1].position)));
    for (int side = 0; side < 2; side++)
        if (xy_dot(way, xy_from_heading(states[side].heading_rad)) < WISHED_COSINE)
            return INFINITY;
    return span_between(pair, states);
}

static void hitch_to_nearest(ties *self, seat *wisher)
{
    seat *best[2] = {NULL, NULL};
    double best_m = WISHED_SPAN_M;
    for (size_t index = 0; index < 2 * self->place->seats.count; index++) {
        seat *other = self->place->seats.items[index / 2];
        seat *pair[] = {index % 2 ? wisher : other, index % 2 ? other : wisher};
        double span_m = other == wisher || tie_of(self, other->identity.id) != NULL ? INFINITY : wished_span(pair);
        if (span_m < best_m) {
            best_m = span_m;
            best[0] = pair[0];
            best[1] = pair[1];
        }
    }
    error err;
    if (best[0] == NULL || !ties_tow(self, best[0], best[1], best_m < WISHED_BAR_M, &err))
        tell_seat(wisher, &(feeling){.kind = FEELING_PARTING, .code = CAUSE_REFUSED});
}

/* A learner's button does nothing to the dual controls. */
static void grant_wish(ties *self, seat *wisher)
{
    tie *bond = tie_of(self, wisher->identity.id);
    if (bond == NULL)
        hitch_to_nearest(self, wisher);
    else if (role_tows(bond->roles[0]))
        ties_part(self, wisher->identity.id, CAUSE_UNHITCHED);
    else if (bond->ids[1] == wisher->identity.id)
        link_wheels(self, bond, bond->terms.wheel_link == 0);
}

static void watch_brake(const ties *self, tie *bond, double brake, double now_t)
{
    if (brake >= OVERRIDING_BRAKE)
        bond->braked_t = now_t;
    bool has_taken_over =
        brake >= OVERRIDING_BRAKE || (bond->has_taken_over && now_t - bond->braked_t < HANDS_BACK_AFTER_S);
    if (has_taken_over == bond->has_taken_over)
        return;
    bond->has_taken_over = has_taken_over;
    tell_both(self, bond, (feeling){.kind = FEELING_TAKEOVER, .code = has_taken_over});
    announce(self, bond, has_taken_over ? "takeover" : "handback", json_object());
}

void ties_take(ties *self, seat *sender, const feeling *item, double now_t)
{
    if (item->kind == FEELING_HITCH_WISH)
        grant_wish(self, sender);
    tie *bond = tie_of(self, sender->identity.id);
    if (bond == NULL || bond->number != item->number)
        return;
    int side = bond->ids[1] == sender->identity.id;
    if (item->kind == FEELING_PARTING) {
        ties_part(self, sender->identity.id, item->code);
    } else if (item->kind == (role_tows(bond->roles[0]) ? FEELING_WAVE : FEELING_WHEEL)) {
        tell_driver(self->place, bond->ids[1 - side], item);
        if (item->kind == FEELING_WAVE)
            bond->tensions_n[side] = item->wave.tension_n;
        else if (bond->roles[side] == ROLE_INSTRUCTOR)
            watch_brake(self, bond, item->wheel.brake, now_t);
    }
}

void ties_step(ties *self, double t)
{
    if (t - self->shown_t < SHOWN_EVERY_S)
        return;
    self->shown_t = t;
    for (size_t index = 0; index < self->items.count; index++) {
        const tie *bond = &self->items.items[index];
        feeling rope = {.kind = FEELING_ROPE,
                        .code = bond->roles[0],
                        .id = bond->ids[0],
                        .number = bond->ids[1],
                        .rope = {bond->tensions_n[0], bond->tensions_n[1], bond->terms.span_m + bond->terms.slack_m}};
        for (size_t other = 0; other < self->place->seats.count && role_tows(bond->roles[0]); other++) {
            seat *onlooker = self->place->seats.items[other];
            if (onlooker->identity.id != bond->ids[0] && onlooker->identity.id != bond->ids[1])
                tell_seat(onlooker, &rope);
        }
    }
}

void ties_describe(const ties *self, const seat *who, json_t *state)
{
    const tie *bond = tie_of(self, who->identity.id);
    if (bond == NULL)
        return;
    int side = bond->ids[1] == who->identity.id;
    json_object_set_new(state, "coupling",
                        json_pack("{ss ss sI sf sf sf sb sb}", "kind", kind_of(bond), "role",
                                  role_names[bond->roles[side]], "partner", (json_int_t)bond->ids[1 - side], "delay_ms",
                                  bond->terms.delay_s * MS_PER_S, "bandwidth_hz",
                                  coupling_bandwidth_hz(bond->terms.delay_s), "tension_n", bond->tensions_n[side],
                                  "wheels_linked", bond->terms.wheel_link > 0, "taken_over", bond->has_taken_over));
}
