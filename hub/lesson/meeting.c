/* Brings two drivers to the place where their routes cross, a set time apart, and records what they make of it.
 * Whoever would be early is held back; nobody is ever hurried. */

#include "lesson/state.h"

#define MARK_BEFORE_M 30.0 /* arrivals are timed this far before the shared stretch, where nobody has yet given way */
#define USUAL_LIMIT_SHARE 0.93
#define USUAL_ACCELERATION_M_S2 1.4
#define CRUISING_M_S2 0.3
#define SLOWEST_PACE_M_S 2.5
#define PACE_STEP_M_S 0.25
#define EARLY_S 0.15
#define SIGNAL_BEFORE_M 40.0
#define SIGNAL_SIGHT_M 25.0
#define SIGNAL_BRAKING_M_S2 1.0
#define SIGNAL_ROOM_M 5.0
#define LEAD_CAR_AHEAD_M 22.0
#define LEAD_CAR_PULLS_IN_M 16.0
#define USUAL_TOLERANCE_S 1.5

static bool find_shared_stretch(const journey *first, const journey_leg *own, const journey_leg *other,
                                meeting_party parties[2])
{
    const city_lane *lane = journey_lane_of(first, own);
    for (uint32_t index = 0; index < lane->conflicts.count; index++) {
        const city_conflict *found = &first->town->conflicts[lane->conflicts.first + index];
        if (found->other != other->lane)
            continue;
        parties[0].from_m = own->start_m + found->from_m;
        parties[0].to_m = own->start_m + found->to_m;
        parties[1].from_m = other->start_m + found->other_from_m;
        parties[1].to_m = other->start_m + found->other_to_m;
        return true;
    }
    return false;
}

static bool find_conflict(const learner *first, const learner *second, meeting_party parties[2])
{
    for (const journey_leg *own = journey_leg_at(first->way, first->along_m); own <= &ARRAY_LAST(&first->way->legs);
         own++)
        for (const journey_leg *other = journey_leg_at(second->way, second->along_m);
             other <= &ARRAY_LAST(&second->way->legs); other++)
            if (find_shared_stretch(first->way, own, other, parties))
                return true;
    return false;
}

static void add_signal(lesson *self, meeting_party *party, const learner *who)
{
    party->signal_m = party->mark_m - SIGNAL_BEFORE_M;
    if (party->signal_m < who->along_m + SIGNAL_SIGHT_M)
        return;
    double left_m = site_aside_left_m(party->way, party->signal_m, kerb_side_of(self->town), BODY_SIGNAL);
    city_place place = roadside_place(party->way, party->signal_m, left_m);
    place.heading_rad += M_PI;
    party->signal = actor_add(self, BODY_SIGNAL, place);
    actor_at(self, party->signal)->lamps = LAMP_BRAKE;
    actor_at(self, party->signal)->clearing_m = SIGNAL_SIGHT_M;
}

/* It pulls in at the last place before the mark, out of the lane, and leaves the junction to the drivers. */
static void add_lead_car(lesson *self, meeting_party *party, const learner *who)
{
    int side = kerb_side_of(self->town);
    double start_m = who->along_m + LEAD_CAR_AHEAD_M, last_m = NAN, stand_m = start_m + 2 * LEAD_CAR_PULLS_IN_M;
    while (!isnan(stand_m = site_find_straight(party->way, stand_m + 1, party->mark_m + MARK_BEFORE_M / 2, side,
                                               LEAD_CAR_PULLS_IN_M)))
        last_m = stand_m;
    if (isnan(last_m))
        return;
    party->lead_car = actor_add_driving(self, BODY_SALOON, party->way, start_m, 0);
    actor *car = actor_at(self, party->lead_car);
    car->stop_m = last_m;
    car->parking_left_m = site_aside_left_m(party->way, last_m, side, car->model);
    car->keeps_limits = true;
    lesson_make_room(self, car->state.position, LEAD_CAR_AHEAD_M);
    car->home = xy_of(journey_pose_at(party->way, last_m).at);
    car->clearing_m = LEAD_CAR_AHEAD_M;
}

static void read_means(meeting *made, const json_t *action)
{
    static const char *const names[PACING_COUNT] = {"barrier", "signal", "lead_car", "advice"};
    const json_t *means = json_object_get(action, "by");
    made->uses[PACING_BARRIER] = made->uses[PACING_ADVICE] = means == NULL;
    for (size_t index = 0; index < json_array_size(means); index++)
        for (size_t kind = 0; kind < PACING_COUNT; kind++)
            made->uses[kind] |= g_strcmp0(json_string_value(json_array_get(means, index)), names[kind]) == 0;
}

void meeting_begin(lesson *self, const json_t *action)
{
    meeting made = {.name = json_text_or(action, "name", NULL),
                    .gap_s = json_number_or(action, "gap_s", 0),
                    .tolerance_s = json_number_or(action, "tolerance_s", USUAL_TOLERANCE_S)};
    read_means(&made, action);
    learner *both[] = {learner_at(self, (unsigned)json_number_or(action, "first", 1) - 1),
                       learner_at(self, (unsigned)json_number_or(action, "second", 2) - 1)};
    if (both[0] == NULL || both[1] == NULL || both[0]->way == NULL || both[1]->way == NULL ||
        !find_conflict(both[0], both[1], made.parties)) {
        lesson_announce(self, NULL, "lesson_problem",
                        json_pack("{ss}", "text", "a meeting needs two drivers whose routes cross ahead of them"));
        return;
    }
    for (size_t index = 0; index < COUNT_OF(both); index++) {
        meeting_party *party = &made.parties[index];
        party->position = both[index]->position;
        party->way = both[index]->way;
        party->mark_m = party->from_m - MARK_BEFORE_M;
        party->arrived_t = party->entered_t = party->left_t = NAN;
        party->signal = party->lead_car = NO_ACTOR;
        both[index]->duties.is_at_barrier = made.uses[PACING_BARRIER] && fabs(learner_speed_m_s(both[index])) < 1;
        if (made.uses[PACING_SIGNAL])
            add_signal(self, party, both[index]);
        if (made.uses[PACING_LEAD_CAR])
            add_lead_car(self, party, both[index]);
    }
    ARRAY_PUSH(&self->now.meetings, made);
}

static double nose_on_way_m(const learner *who)
{
    return who->along_m + nose_of_m(who->model);
}

/* From now, if left alone: at the limit, or at the steady speed that this driver has chosen. Negative once there. */
static double due_in_s(const lesson *self, const meeting_party *party, const learner *who)
{
    if (!isnan(party->arrived_t))
        return party->arrived_t - self->world_t;
    double nose_m = nose_on_way_m(who), speed_m_s = fmax(learner_speed_m_s(who), 0), due_s = 0;
    bool is_cruising =
        !party->is_held_back && speed_m_s > SLOWEST_PACE_M_S && xy_length(who->state.acceleration) < CRUISING_M_S2;
    double limit_m_s = journey_lane_of(party->way, journey_leg_at(party->way, nose_m))->limit_m_s;
    double share = is_cruising ? speed_m_s / limit_m_s : USUAL_LIMIT_SHARE;
    for (const journey_leg *leg = journey_leg_at(party->way, nose_m); leg <= journey_leg_at(party->way, party->mark_m);
         leg++) {
        const city_lane *lane = journey_lane_of(party->way, leg);
        due_s += (fmin(leg->start_m + lane->length_m, party->mark_m) - fmax(leg->start_m, nose_m)) /
                 (share * lane->limit_m_s);
    }
    double gathering_s =
        square(fmax(share * limit_m_s - speed_m_s, 0)) / (2 * USUAL_ACCELERATION_M_S2 * share * limit_m_s);
    return fmin(due_s + gathering_s, (party->mark_m - nose_m) / fmax(speed_m_s, 1e-3));
}

static double obey_signal_m_s(lesson *self, const meeting_party *party, const learner *who, bool is_early)
{
    actor *lights = party->signal != NO_ACTOR ? actor_at(self, party->signal) : NULL;
    if (lights == NULL || lights->lamps == 0)
        return INFINITY;
    double room_m = party->signal_m - nose_on_way_m(who);
    if (room_m < 0 ||
        (!is_early && room_m < SIGNAL_SIGHT_M + square(learner_speed_m_s(who)) / (2 * SIGNAL_BRAKING_M_S2)))
        lights->lamps = 0;
    return lights->lamps == 0 ? INFINITY : sqrt(2 * SIGNAL_BRAKING_M_S2 * fmax(0, room_m - SIGNAL_ROOM_M));
}

static void pace(lesson *self, const meeting *met, meeting_party *party, learner *who, double due_s, double wanted_s)
{
    bool is_early = isnan(party->arrived_t) && wanted_s - due_s > EARLY_S;
    double steady_m_s = is_early ? fmax((party->mark_m - nose_on_way_m(who)) / wanted_s, SLOWEST_PACE_M_S) : INFINITY;
    who->duties.is_at_barrier &= is_early;
    if (party->lead_car != NO_ACTOR)
        actor_at(self, party->lead_car)->wanted_m_s =
            who->duties.is_at_barrier
                ? 0
                : fmin(steady_m_s,
                       USUAL_LIMIT_SHARE *
                           journey_lane_of(party->way, journey_leg_at(party->way, who->along_m))->limit_m_s);
    bool is_advised = met->uses[PACING_ADVICE] && is_early && !who->duties.is_at_barrier;
    double pace_m_s = fmin(is_advised ? steady_m_s : INFINITY, obey_signal_m_s(self, party, who, is_early));
    party->is_held_back = is_early;
    who->duties.has_pace = isfinite(pace_m_s);
    who->duties.is_pace_told = is_advised && pace_m_s == steady_m_s;
    who->duties.pace_m_s = isfinite(pace_m_s) ? PACE_STEP_M_S * round(pace_m_s / PACE_STEP_M_S) : 0;
}

static void note_passing(const lesson *self, double *when_t, const learner *who, double beyond_m)
{
    if (isnan(*when_t) && beyond_m >= 0)
        *when_t = self->world_t - fmin(beyond_m / fmax(learner_speed_m_s(who), 1e-3), WORLD_STEP_S);
}

static void report(lesson *self, const meeting *met, learner *both[2])
{
    const meeting_party *parties = met->parties;
    size_t later = parties[1].entered_t >= parties[0].entered_t;
    const seat *yielder = learner_seat_of(self, both[later]);
    double gap_s = parties[1].arrived_t - parties[0].arrived_t;
    for (size_t index = 0; index < 2; index++)
        lesson_announce(self, both[index], "meeting",
                        json_pack("{ss* sf sf sb sf ss sI sI}", "name", met->name, "set_gap_s", met->gap_s, "gap_s",
                                  gap_s, "within_tolerance", fabs(gap_s - met->gap_s) <= met->tolerance_s, "pet_s",
                                  fmax(0, parties[later].entered_t - parties[1 - later].left_t), "gave_way",
                                  yielder != NULL ? yielder->name : "", "gave_way_station", (json_int_t)both[later]->id,
                                  "other_station", (json_int_t)both[1 - index]->id));
}

static void break_up(lesson *self, const meeting *met)
{
    for (const meeting_party *party = met->parties; party < met->parties + 2; party++) {
        learner *who = learner_at(self, party->position);
        if (who != NULL)
            who->duties.is_at_barrier = who->duties.has_pace = who->duties.is_pace_told = false;
        if (party->signal != NO_ACTOR)
            actor_at(self, party->signal)->lamps = 0;
        actor_retire(self, party->signal, 0);
        actor_retire(self, party->lead_car, 0);
    }
}

/* False when it is over. */
static bool conduct(lesson *self, meeting *met)
{
    learner *both[2];
    double due_s[2];
    for (size_t index = 0; index < 2; index++) {
        meeting_party *party = &met->parties[index];
        learner *who = both[index] = learner_at(self, party->position);
        if (who == NULL || (isnan(party->left_t) && (who->way != party->way || who->has_finished))) {
            lesson_announce(self, who, "lesson_problem", json_pack("{ss}", "text", "a driver left before the meeting"));
            return false;
        }
        note_passing(self, &party->arrived_t, who, nose_on_way_m(who) - party->mark_m);
        note_passing(self, &party->entered_t, who, nose_on_way_m(who) - party->from_m);
        note_passing(self, &party->left_t, who, who->along_m - tail_of_m(who->model) - party->to_m);
        due_s[index] = due_in_s(self, party, who);
    }
    double first_s = fmax(due_s[0], due_s[1] - met->gap_s);
    pace(self, met, &met->parties[0], both[0], due_s[0], first_s);
    pace(self, met, &met->parties[1], both[1], due_s[1], due_s[0] + met->gap_s);
    bool is_over = !isnan(met->parties[0].left_t) && !isnan(met->parties[1].left_t);
    if (is_over)
        report(self, met, both);
    return !is_over;
}

void meetings_step(lesson *self)
{
    for (size_t index = self->now.meetings.count; index-- > 0;)
        if (!conduct(self, &self->now.meetings.items[index])) {
            break_up(self, &self->now.meetings.items[index]);
            self->now.meetings.items[index] = self->now.meetings.items[--self->now.meetings.count];
        }
}
