#include "support/class/duet.h"

#include "base/histogram.h"
#include "base/random.h"
#include "protocol/placing.h"
#include "recording/recording.h"
#include "support/driving/manoeuvres.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

#define SETTLING_S 4.0
#define APART_M 60.0

static void take_news(void *context, const news *item)
{
    player *self = context;
    self->id = item->kind == NEWS_OWN_ID ? item->id : self->id;
    feeling word;
    if (feeling_of_news(&word, item) && word.kind == FEELING_VERDICT && word.number != 0)
        self->last_verdict = word;
    cockpit_take_news(self->logic, item, self->monotonic_s);
}

static const entity_record *step_player(void *context, double monotonic_s)
{
    player *self = context;
    self->monotonic_s = monotonic_s;
    cockpit_output result = cockpit_step(self->logic, &(cockpit_input){.person = self->hands}, monotonic_s);
    self->torque_nm = result.torque_nm;
    for (small_note report; cockpit_next_report(self->logic, &report);)
        session_report(self->pupil->session, (note){report.kind, report.bytes, report.size});
    return result.update;
}

static void note_happening(void *context, const happening *what)
{
    json_t *noted = what->details != NULL ? json_deep_copy(what->details) : json_object();
    json_object_set_new(noted, "happening", json_string(what->kind));
    json_array_append_new(context, noted);
}

static void add_parts(void *context, school *host)
{
    const duet *self = context;
    school_add_part(host, (school_part){.name = "listener", .context = self->happenings, .happened = note_happening});
    if (self->kept != NULL)
        tape_join_school(self->kept, host);
}

static duet *open_recorded(tape *kept, const char *city_name, size_t player_count, double delay_s, double jitter_s,
                           uint64_t seed)
{
    duet *self = g_new0(duet, 1);
    self->kept = kept;
    self->happenings = json_array();
    self->room = classroom_create(&(classroom_options){
        .seed = seed, .step_s = VEHICLE_STEP_S, .city = city_name, .add_parts = add_parts, .context = self});
    for (; self->player_count < player_count; self->player_count++) {
        player *added = &self->players[self->player_count];
        added->spec = proving_car((body_model)self->player_count, GEARBOX_AUTOMATIC, 0).spec;
        added->hands.brake = 1;
        added->logic =
            cockpit_create(&(cockpit_options){.town = school_stage_at(classroom_school(self->room), 0)->city->town,
                                              .spec = &added->spec,
                                              .start.at.y = APART_M * (double)self->player_count});
        added->pupil = classroom_add(
            self->room, &(pupil_options){.model = added->spec.body,
                                         .quality = {delay_s / 2, jitter_s / 2, 0},
                                         .pilot = {.context = added, .take = take_news, .step = step_player}});
    }
    classroom_run(self->room, SETTLING_S);
    return self;
}

duet *duet_open(size_t player_count, double delay_s, double jitter_s, uint64_t seed)
{
    return duet_open_in("pad", player_count, delay_s, jitter_s, seed);
}

duet *duet_open_in(const char *city_name, size_t player_count, double delay_s, double jitter_s, uint64_t seed)
{
    return open_recorded(NULL, city_name, player_count, delay_s, jitter_s, seed);
}

void duet_close(duet *self)
{
    classroom_free(self->room);
    for (size_t index = 0; index < self->player_count; index++)
        cockpit_free(self->players[index].logic);
    json_decref(self->happenings);
    g_free(self);
}

void duet_place(duet *self, size_t index, xy place, double heading_rad, double speed_m_s)
{
    place_order order = {.at = xyz_at(place, 0), .heading_rad = heading_rad, .speed_m_s = speed_m_s};
    take_news(&self->players[index], &(news){.kind = NEWS_ORDER, .order = place_order_encode(&order)});
}

motion_state duet_motion(const duet *self, size_t index)
{
    return cockpit_read(self->players[index].logic).motion;
}

static bool is_of_kind(const json_t *noted, const char *kind)
{
    return strcmp(json_string_value(json_object_get(noted, "happening")), kind) == 0;
}

size_t duet_count(const duet *self, const char *kind)
{
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(self->happenings); index++)
        count += is_of_kind(json_array_get(self->happenings, index), kind);
    return count;
}

const json_t *duet_last(const duet *self, const char *kind)
{
    for (size_t index = json_array_size(self->happenings); index-- > 0;)
        if (is_of_kind(json_array_get(self->happenings, index), kind))
            return json_array_get(self->happenings, index);
    return NULL;
}

double duet_speed_m_s(const duet *self, size_t index)
{
    return cockpit_read(self->players[index].logic).readings.speed_m_s;
}

double duet_gap_m(const duet *self)
{
    return duet_motion(self, 0).position.x - duet_motion(self, 1).position.x - (4.298 - 1.80) - 2.02;
}

duet *duet_open_in_line(size_t players, double delay_s, double gap_m)
{
    duet *self = duet_open(players, delay_s, delay_s / 10, 1);
    duet_place(self, 0, (xy){gap_m + (4.298 - 1.80) + 2.02, 0}, 0, 0);
    duet_place(self, 1, (xy){0, 0}, 0, 0);
    classroom_run(self->room, 1.5);
    return self;
}

void duet_hitch(duet *self, bool is_bar)
{
    classroom_command(self->room, "{\"do\":\"tow\",\"front\":%u,\"back\":%u,\"bar\":%s}", self->players[0].id,
                      self->players[1].id, is_bar ? "true" : "false");
}

const char *duet_last_parting(const duet *self)
{
    const char *cause = json_string_value(json_object_get(duet_last(self, "uncoupled"), "cause"));
    return cause != NULL ? cause : "";
}

void duet_press_hitch(duet *self, size_t index)
{
    self->players[index].hands.buttons = 1U << BUTTON_HITCH;
    classroom_run(self->room, 0.05);
    self->players[index].hands.buttons = 0;
    classroom_run(self->room, 0.5);
}

coupling_role duet_role(const duet *self, size_t index)
{
    return cockpit_read(self->players[index].logic).felt.role;
}

uint32_t duet_add_prop(duet *self, const char *kind, xy place, double heading_rad)
{
    const json_t *reply =
        classroom_command(self->room, "{\"do\":\"prop\",\"kind\":\"%s\",\"x\":%g,\"y\":%g,\"heading\":%g}", kind,
                          place.x, place.y, heading_rad);
    return (uint32_t)json_number_at(reply, "id");
}

#define MEETING_S 2.2
#define ENCOUNTER_S 3.2
#define VERDICT_WAIT_S 1.2
#define QUIET_S 3.0 /* so that the next is another collision */

typedef struct approach_plan {
    xy start;
    double heading_rad, speed_m_s;
    double reacts_s, brake, steer_deg;
} approach_plan;

/* Both make for the origin, give or take a few metres, and each may react in the last second. */
static void plan_encounter(approach_plan *plans, random_source *random)
{
    bool is_same_way = random_chance(random, 0.25);
    plans[0].heading_rad = random_between(random, -M_PI, M_PI);
    plans[1].heading_rad = plans[0].heading_rad + (is_same_way ? random_between(random, -0.3, 0.3)
                                                               : random_between(random, 0.7, 2 * M_PI - 0.7));
    for (int side = 0; side < 2; side++) {
        approach_plan *plan = &plans[side];
        plan->speed_m_s = is_same_way ? random_between(random, 5, 9) + 10 * side : random_between(random, 6, 20);
        xy miss = {random_between(random, -5, 5), 0};
        miss.y = random_between(random, -3, 3);
        plan->start =
            xy_to_world(xy_sub(miss, (xy){plan->speed_m_s * MEETING_S, 0}), xy_from_heading(plan->heading_rad));
        plan->reacts_s = MEETING_S - random_between(random, 0.2, 1.2);
        plan->brake = random_chance(random, 0.5) ? random_between(random, 0.3, 1) : 0;
        plan->steer_deg = random_chance(random, 0.5) ? random_between(random, -90, 90) : 0;
    }
}

static controls reaction(const approach_plan *plan, int step)
{
    const double reaching_s = 0.25;
    double share = smoothstep((step * VEHICLE_STEP_S - plan->reacts_s) / reaching_s);
    return (controls){.steer_deg = share * plan->steer_deg, .brake = share * plan->brake};
}

/* The first impulse on the first car, with both cars in one place and time. */
static bool crash_in_truth(const duet *pair, const approach_plan *plans, xy *impulse_n_s)
{
    vehicle cars[2];
    for (int side = 0; side < 2; side++) {
        vehicle_init(&cars[side], &pair->players[side].spec, NULL);
        vehicle_place(&cars[side], NULL, xyz_at(plans[side].start, 0), plans[side].heading_rad, plans[side].speed_m_s);
    }
    for (int step = 0; step * VEHICLE_STEP_S < ENCOUNTER_S + VERDICT_WAIT_S; step++) {
        for (int side = 0; side < 2; side++) {
            controls input = reaction(&plans[side], step);
            vehicle_step(&cars[side], &input, NULL, 0);
        }
        contact found;
        if (vehicle_meets(&cars[0], &(road_user){1, cars[1].spec.body, vehicle_motion(&cars[1], 0)}, &found) &&
            found.closing_m_s > 0) {
            *impulse_n_s = found.impulse_n_s;
            return true;
        }
    }
    return false;
}

static void play_encounter(duet *pair, const approach_plan *plans)
{
    for (size_t side = 0; side < 2; side++)
        duet_place(pair, side, plans[side].start, plans[side].heading_rad, plans[side].speed_m_s);
    for (int step = 0; step * VEHICLE_STEP_S < ENCOUNTER_S + VERDICT_WAIT_S; step++) {
        for (int side = 0; side < 2; side++)
            pair->players[side].hands = reaction(&plans[side], step);
        classroom_run(pair->room, VEHICLE_STEP_S);
    }
    for (size_t side = 0; side < 2; side++) {
        duet_place(pair, side, (xy){200, APART_M * (double)side}, 0, 0);
        pair->players[side].hands = (controls){0};
    }
    classroom_run(pair->room, QUIET_S);
}

static void score(crash_tally *tally, histogram *errors_m_s, const duet *pair, const cockpit_sample *before,
                  const xy *truth_n_s)
{
    size_t ruled = duet_count(pair, "collision");
    bool has_jolted = false;
    for (int side = 0; side < 2; side++) {
        const feeling *verdict = &pair->players[side].last_verdict;
        has_jolted |= cockpit_read(pair->players[side].logic).jolts != before[side].jolts;
        if (truth_n_s == NULL)
            continue;
        xy settled_n_s = ruled > 0 ? verdict->blow.impulse_n_s : (xy){0, 0};
        histogram_add(errors_m_s,
                      xy_distance(settled_n_s, xy_scale(*truth_n_s, 1 - 2 * side)) / pair->players[side].spec.mass_kg);
    }
    tally->crashes += truth_n_s != NULL;
    tally->near_misses += truth_n_s == NULL;
    tally->missed += truth_n_s != NULL && ruled == 0;
    tally->phantoms += truth_n_s == NULL && ruled > 0;
    tally->false_jolts += truth_n_s == NULL && has_jolted;
}

/* What each station made of one encounter. */
typedef struct testimony {
    double until_t;
    uint32_t counts[2];
    feeling last[2];
} testimony;

static testimony testify(const duet *pair, const cockpit_sample *before)
{
    testimony told = {.until_t = classroom_hub_t(pair->room)};
    for (int side = 0; side < 2; side++) {
        told.counts[side] = cockpit_read(pair->players[side].logic).collisions - before[side].collisions;
        told.last[side] = pair->players[side].last_verdict;
    }
    return told;
}

static bool is_recorded_as_told(const json_t *details, const feeling *told)
{
    const double rounding_m_s = 1e-3;
    double other_id = told->id;
    return json_number_at(details, "number") == (double)told->number &&
           (json_number_at(details, "striker") == other_id) != (json_number_at(details, "struck") == other_id) &&
           fabs(json_number_at(details, "closing_speed") - told->blow.closing_m_s) < rounding_m_s;
}

static int count_disagreements(const char *recording_path, const testimony *all, int count)
{
    error err;
    recording *file = recording_open(recording_path, &err);
    assert_that(file != NULL, "%s", err.message);
    const recording_contents *contents = recording_contents_of(file);
    int disagreements = 0;
    size_t next = 0;
    for (const testimony *told = all; told < all + count; told++) {
        uint32_t recorded = 0;
        const json_t *last = NULL;
        for (; next < contents->event_count && contents->events[next].t <= told->until_t; next++)
            if (strcmp(contents->events[next].kind, "collision") == 0) {
                last = contents->events[next].details;
                recorded++;
            }
        for (int side = 0; side < 2; side++)
            disagreements +=
                told->counts[side] != recorded || (last != NULL && !is_recorded_as_told(last, &told->last[side]));
    }
    recording_close(file);
    return disagreements;
}

crash_tally measure_crashes(double delay_s, int count, uint64_t seed)
{
    g_autofree char *name = g_uuid_string_random();
    const char *recording_path = scratch_path(text_of("%s" RECORDING_SUFFIX, name));
    tape *kept = tape_open(recording_path);
    duet *pair = open_recorded(kept, "pad", 2, delay_s, delay_s / 10, seed);
    testimony *told = g_new0(testimony, count);
    pair->players[0].hands = pair->players[1].hands = (controls){0};
    classroom_run(pair->room, QUIET_S);
    histogram errors_m_s = {0};
    random_source random = {seed};
    crash_tally tally = {0};
    for (int run = 0; run < count; run++) {
        approach_plan plans[2];
        plan_encounter(plans, &random);
        xy truth_n_s;
        bool is_crash = crash_in_truth(pair, plans, &truth_n_s);
        const cockpit_sample before[] = {cockpit_read(pair->players[0].logic), cockpit_read(pair->players[1].logic)};
        json_array_clear(pair->happenings);
        play_encounter(pair, plans);
        score(&tally, &errors_m_s, pair, before, is_crash ? &truth_n_s : NULL);
        told[run] = testify(pair, before);
    }
    tally.error_p95_m_s = histogram_percentile(&errors_m_s, 95);
    duet_close(pair);
    tape_finish(kept);
    tally.disagreements = count_disagreements(recording_path, told, count);
    g_free(told);
    return tally;
}
