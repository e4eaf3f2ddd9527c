#include "report/measures.h"

#include "examiner/fault.h"
#include "report/responses.h"
#include "report/reversals.h"

#include <glib.h>

#define LANE_KEEPING_M_S 5.0
#define BRAKING_OVER_S 0.3
#define BEFORE_COLLISION_S 0.6 /* the hub's verdict on a crash comes a round trip after it */
#define AFTER_COLLISION_S 3.0  /* further contacts are not counted */
#define QUICKEST_HIT_MS 100.0
#define SLOWEST_HIT_MS 2500.0

/* By Welford's method. NAN is passed over. */
typedef struct tally {
    double count, mean, squares, least, most;
} tally;

#define EMPTY_TALLY ((tally){.least = NAN, .most = NAN})

static inline void tally_add(tally *self, double value)
{
    if (isnan(value))
        return;
    double step = value - self->mean;
    self->count++;
    self->mean += step / self->count;
    self->squares += step * (value - self->mean);
    self->least = self->least < value ? self->least : value;
    self->most = self->most > value ? self->most : value;
}

static double tally_mean(const tally *self)
{
    return self->count > 0 ? self->mean : NAN;
}

static double tally_deviation(const tally *self)
{
    return self->count > 1 ? sqrt(self->squares / (self->count - 1)) : NAN;
}

json_t *json_measured(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static void set(json_t *measures, const char *key, double value)
{
    json_object_set_new(measures, key, json_measured(value));
}

static void set_count(json_t *measures, const char *key, bool is_known, size_t count)
{
    json_object_set_new(measures, key, is_known ? json_integer((json_int_t)count) : json_null());
}

/* When the first collision from that point on was, or INFINITY. */
static double next_collision_s(const account *drive, size_t first, size_t end)
{
    while (first < end && !drive->points.items[first].has_collided)
        first++;
    return first < end ? drive->points.items[first].driven_s : INFINITY;
}

/* Speed that is lost in a crash is no braking. */
static double hardest_braking_m_s2(const account *drive, stretch part)
{
    const trace_point *points = drive->points.items;
    double hardest_m_s2 = NAN, last_crash_s = -INFINITY, next_crash_s = next_collision_s(drive, part.first, part.end);
    for (size_t i = part.first, from = part.first; i < part.end; i++) {
        if (points[i].attempt != points[from].attempt)
            last_crash_s = -INFINITY;
        if (points[i].has_collided) {
            last_crash_s = points[i].driven_s;
            next_crash_s = next_collision_s(drive, i + 1, part.end);
        }
        if (points[i].begins_run || stretch_skips(part, &points[i]) ||
            points[i].driven_s < last_crash_s + AFTER_COLLISION_S ||
            points[i].driven_s > next_crash_s - BEFORE_COLLISION_S)
            from = i;
        while (from < i && points[i].driven_s - points[from + 1].driven_s >= BRAKING_OVER_S)
            from++;
        double over_s = points[i].driven_s - points[from].driven_s;
        double braking_m_s2 = (points[from].speed_m_s - points[i].speed_m_s) / over_s;
        if (over_s >= BRAKING_OVER_S && !isnan(braking_m_s2) && !(braking_m_s2 <= hardest_m_s2))
            hardest_m_s2 = fmax(0, braking_m_s2);
    }
    return hardest_m_s2;
}

static void measure_motion(json_t *measures, const account *drive, stretch part)
{
    tally speeds = EMPTY_TALLY, offsets = EMPTY_TALLY;
    double distance_m = 0, moving_s = 0, duration_s = 0;
    size_t collisions = 0;
    for (size_t i = part.first; i < part.end; i++) {
        const trace_point *point = &drive->points.items[i];
        if (stretch_skips(part, point))
            continue;
        tally_add(&speeds, point->speed_m_s);
        if (point->is_keeping_lane)
            tally_add(&offsets, point->offset_m);
        collisions += point->has_collided;
        if (point->begins_run)
            continue;
        double step_s = point->driven_s - point[-1].driven_s, speed_m_s = (point->speed_m_s + point[-1].speed_m_s) / 2;
        duration_s += step_s;
        if (!isnan(speed_m_s)) {
            distance_m += speed_m_s * step_s;
            moving_s += step_s;
        }
    }
    set(measures, "duration_s", duration_s);
    set(measures, "distance_m", speeds.count > 0 ? distance_m : NAN);
    set(measures, "mean_speed", distance_m / moving_s);
    set(measures, "speed_sd", tally_deviation(&speeds));
    set(measures, "max_speed", speeds.most);
    set(measures, "max_braking_m_s2", hardest_braking_m_s2(drive, part));
    set(measures, "mean_offset_m", tally_mean(&offsets));
    set(measures, "sdlp_m", tally_deviation(&offsets));
    set(measures, "reversals_per_min", reversals_per_min(drive, part));
    set_count(measures, "collisions", drive->town != NULL, collisions);
}

static void measure_road(json_t *measures, const account *drive, stretch part)
{
    tally over = EMPTY_TALLY, crossings = EMPTY_TALLY;
    size_t departures = 0, judged = 0;
    bool was_inside = false;
    for (size_t i = account_outlook_at(drive, part.first);
         i < drive->outlooks.count && drive->outlooks.items[i].point < part.end; i++) {
        const outlook *view = &drive->outlooks.items[i];
        const trace_point *point = &drive->points.items[view->point];
        if (stretch_skips(part, point))
            continue;
        if (!isnan(view->limit_m_s) && !view->is_limit_guessed && point->speed_m_s > UNDER_WAY_M_S)
            tally_add(&over, point->speed_m_s > view->limit_m_s);
        bool is_judged = point->is_keeping_lane && !point->begins_run && point->speed_m_s > LANE_KEEPING_M_S &&
                         !isnan(view->margin_m);
        if (is_judged) {
            judged++;
            departures += was_inside && view->margin_m < 0;
            tally_add(&crossings, view->crossing_s);
        }
        was_inside = is_judged && view->margin_m >= 0;
    }
    set(measures, "over_limit_share", tally_mean(&over));
    set_count(measures, "lane_departures", judged > 0, departures);
    set(measures, "min_tlc_s", crossings.least);
}

static void measure_following(json_t *measures, const account *drive, stretch part, const encounters *met, viewpoint as)
{
    static const char *const keys[VIEWPOINT_COUNT][5] = {
        {"mean_headway_s", "min_headway_s", "mean_time_gap_s", "min_time_gap_s", "min_ttc_s"},
        {"shown_mean_headway_s", "shown_min_headway_s", "shown_mean_time_gap_s", "shown_min_time_gap_s",
         "shown_min_ttc_s"}};
    tally headways = EMPTY_TALLY, gaps = EMPTY_TALLY, collisions = EMPTY_TALLY;
    for (size_t i = account_outlook_at(drive, part.first);
         i < drive->outlooks.count && drive->outlooks.items[i].point < part.end; i++) {
        const following *ahead = &drive->outlooks.items[i].ahead[as];
        const trace_point *point = &drive->points.items[drive->outlooks.items[i].point];
        double speed_m_s = point->speed_m_s;
        if (ahead->id != 0 && ahead->gap_m < FOLLOWING_WITHIN_S * speed_m_s && !stretch_skips(part, point)) {
            tally_add(&headways, (ahead->gap_m + ahead->length_m) / speed_m_s);
            tally_add(&gaps, ahead->gap_m / speed_m_s);
        }
    }
    for (size_t i = 0; i < met->count; i++)
        tally_add(&collisions, met->items[i].least_ttc_s[as]);
    const double values[] = {tally_mean(&headways), headways.least, tally_mean(&gaps), gaps.least, collisions.least};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        set(measures, keys[as][i], values[i]);
}

static void set_for(json_t *measures, const char *prefix, const char *key, double value)
{
    g_autofree char *whole = g_strconcat(prefix, key, NULL);
    set(measures, whole, value);
}

/* `side` is NULL for all of them. */
static void measure_hazards(json_t *measures, const hazard_responses *hazards, const char *side, const char *prefix)
{
    tally releases = EMPTY_TALLY, brakings = EMPTY_TALLY, answered = EMPTY_TALLY;
    for (size_t i = 0; i < hazards->count; i++) {
        const hazard_response *response = &hazards->items[i];
        if (!response_can_be_judged(response) || (side != NULL && g_strcmp0(side, response->side) != 0))
            continue;
        tally_add(&releases, response->release_s);
        tally_add(&brakings, response->brake_s);
        tally_add(&answered, !response_is_missing(response));
    }
    set_for(measures, prefix, "hazards_answered_share", tally_mean(&answered));
    set_for(measures, prefix, "throttle_release_s", tally_mean(&releases));
    set_for(measures, prefix, "brake_reaction_s", tally_mean(&brakings));
}

static void measure_stimuli(json_t *measures, const account *drive, stretch part, const char *kind, const char *side,
                            const char *prefix)
{
    tally hits = EMPTY_TALLY, times = EMPTY_TALLY;
    for (size_t i = 0; i < drive->events.count; i++) {
        const recorded_event *event = drive->events.items[i];
        if (!account_holds(drive, part, event, kind) ||
            (side != NULL && g_strcmp0(side, json_string_value(json_object_get(event->details, "side"))) != 0))
            continue;
        double response_ms = measure_in(event->details, "response_ms");
        bool is_hit = response_ms >= QUICKEST_HIT_MS && response_ms <= SLOWEST_HIT_MS;
        tally_add(&hits, is_hit);
        tally_add(&times, is_hit ? response_ms / 1000 : NAN);
    }
    set_for(measures, prefix, "hit_share", tally_mean(&hits));
    set_for(measures, prefix, "response_s", tally_mean(&times));
}

static void measure_events(json_t *measures, const account *drive, stretch part)
{
    size_t faults = 0, serious = 0;
    tally sickness = EMPTY_TALLY, meeting_gaps = EMPTY_TALLY, encroachments = EMPTY_TALLY;
    for (size_t i = 0; i < drive->events.count; i++) {
        const recorded_event *event = drive->events.items[i];
        if (account_holds(drive, part, event, "fault")) {
            faults++;
            serious += fault_from_details(event->details).severity >= SEVERITY_SERIOUS;
        } else if (account_holds(drive, part, event, "sickness")) {
            tally_add(&sickness, measure_in(event->details, "rating"));
        } else if (account_holds(drive, part, event, "meeting")) {
            tally_add(&meeting_gaps, measure_in(event->details, "gap_s"));
            tally_add(&encroachments, measure_in(event->details, "pet_s"));
        }
    }
    set_count(measures, "faults", drive->town != NULL, faults);
    set_count(measures, "serious_faults", drive->town != NULL, serious);
    set(measures, "max_sickness", sickness.most);
    set(measures, "meeting_gap_s", tally_mean(&meeting_gaps));
    set(measures, "min_pet_s", encroachments.least);
}

json_t *measures_of(const account *drive, stretch part)
{
    json_t *measures = json_object();
    measure_motion(measures, drive, part);
    measure_road(measures, drive, part);

    encounters met = responses_to_leaders(drive, part);
    for (viewpoint as = 0; as < VIEWPOINT_COUNT; as++)
        measure_following(measures, drive, part, &met, as);
    ARRAY_FREE(&met);

    hazard_responses hazards = responses_to_hazards(drive, part);
    measure_hazards(measures, &hazards, NULL, "");
    measure_hazards(measures, &hazards, "left", "left_");
    measure_hazards(measures, &hazards, "right", "right_");
    ARRAY_FREE(&hazards);

    measure_stimuli(measures, drive, part, "detection", NULL, "detection_");
    measure_stimuli(measures, drive, part, "peripheral", "left", "left_target_");
    measure_stimuli(measures, drive, part, "peripheral", "right", "right_target_");
    measure_events(measures, drive, part);
    return measures;
}
