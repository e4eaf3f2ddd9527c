#include "report/responses.h"

#include "report/wording.h"

#include <string.h>

#define PEDAL_USED 0.05
#define SWERVE_DEG 15.0
#define COLLISION_WITHIN_S 8.0
#define SAME_ENCOUNTER_S 2.0

enum {
    CLOSING_OUTLOOKS = 2 /* each way, for the closing speed */
};

/* The time at which a value passed `level` on its way to the point from the one before. */
static double passing_s(const trace_point *point, double before, double value, double level)
{
    return before == value ? point->driven_s
                           : mix(point[-1].driven_s, point->driven_s, clamp((level - before) / (value - before), 0, 1));
}

static void time_response(hazard_response *self, const account *drive)
{
    size_t first = account_point_at(drive, self->shown_t);
    if (first == 0 || first == drive->points.count)
        return;
    const trace_point *start = &drive->points.items[first - 1];
    double shown_s = fmax(start->driven_s, start[1].driven_s - (start[1].t - self->shown_t));
    self->speed_m_s = start->speed_m_s;
    self->was_off_throttle = start->throttle < PEDAL_USED;
    self->was_braking = start->brake >= PEDAL_USED;
    self->is_cut_short = true;
    for (size_t i = first; i < drive->points.count; i++) {
        const trace_point *point = &drive->points.items[i];
        if (point->begins_run || point->driven_s > shown_s + COLLISION_WITHIN_S)
            break;
        self->has_collided |= point->has_collided;
        self->is_cut_short = point->driven_s <= shown_s + RESPONSE_WITHIN_S && !self->has_collided;
        self->is_rewound |= point->is_rewound && (self->is_cut_short || point->has_collided);
        if (!self->is_cut_short)
            continue;
        double turned_deg = fabsf(point->steer_deg - start->steer_deg);
        if (isnan(self->release_s) && !self->was_off_throttle && point->throttle < PEDAL_USED)
            self->release_s = fmax(0, passing_s(point, point[-1].throttle, point->throttle, PEDAL_USED) - shown_s);
        if (isnan(self->brake_s) && !self->was_braking && point->brake >= PEDAL_USED)
            self->brake_s = fmax(0, passing_s(point, point[-1].brake, point->brake, PEDAL_USED) - shown_s);
        if (isnan(self->steer_s) && turned_deg >= SWERVE_DEG)
            self->steer_s = fmax(
                0, passing_s(point, fabsf(point[-1].steer_deg - start->steer_deg), turned_deg, SWERVE_DEG) - shown_s);
    }
}

/* The first showing of that hazard, before it is fired again or the world is rewound. */
static double time_shown(const account *drive, size_t fired_index)
{
    const recorded_event *fired = drive->events.items[fired_index];
    for (size_t i = fired_index + 1; i < drive->events.count; i++) {
        const recorded_event *event = drive->events.items[i];
        if (event->driver != fired->driver ||
            strcmp(text_in(event->details, "hazard"), text_in(fired->details, "hazard")) != 0)
            continue;
        if (event->attempt != fired->attempt || strcmp(event->kind, "hazard") == 0)
            break;
        if (strcmp(event->kind, "hazard_shown") == 0)
            return event->t;
    }
    return NAN;
}

hazard_responses responses_to_hazards(const account *drive, stretch part)
{
    hazard_responses found = {0};
    for (size_t i = 0; i < drive->events.count; i++) {
        const recorded_event *event = drive->events.items[i];
        if (!account_holds(drive, part, event, "hazard"))
            continue;
        hazard_response response = {.fired = event,
                                    .hazard = text_in(event->details, "hazard"),
                                    .side = text_in(event->details, "side"),
                                    .shown_t = time_shown(drive, i),
                                    .speed_m_s = NAN,
                                    .release_s = NAN,
                                    .brake_s = NAN,
                                    .steer_s = NAN,
                                    .is_rewound = account_point_of(drive, event)->is_rewound};
        if (!isnan(response.shown_t))
            time_response(&response, drive);
        if (isnan(response.speed_m_s))
            response.shown_t = NAN;
        if (!response.is_rewound || !part.leaves_out_rewound)
            ARRAY_PUSH(&found, response);
    }
    return found;
}

static bool is_answered(const hazard_response *self)
{
    return self->was_braking || !isnan(self->release_s) || !isnan(self->brake_s) || !isnan(self->steer_s);
}

bool response_can_be_judged(const hazard_response *self)
{
    return !isnan(self->shown_t) && (!self->is_cut_short || is_answered(self));
}

bool response_is_missing(const hazard_response *self)
{
    return response_can_be_judged(self) && !is_answered(self);
}

/* A station's blending of one record into the next makes the shown speed flutter, and a minimum would seize on that. */
static double time_to_collision_s(const account *drive, size_t index, viewpoint as)
{
    const outlook *view = &drive->outlooks.items[index];
    const following *ahead = &view->ahead[as];
    if (ahead->id == 0)
        return NAN;
    double sum_m_s = ahead->closing_m_s;
    size_t count = 1;
    for (size_t apart = 1; apart <= CLOSING_OUTLOOKS && apart <= index && index + apart < drive->outlooks.count;
         apart++) {
        const following *before = &(view - apart)->ahead[as], *after = &view[apart].ahead[as];
        if (before->id != ahead->id || after->id != ahead->id ||
            drive->points.items[(view - apart)->point].attempt != drive->points.items[view[apart].point].attempt)
            break;
        sum_m_s += before->closing_m_s + after->closing_m_s;
        count += 2;
    }
    double closing_m_s = sum_m_s / (double)count;
    return ahead->gap_m < ENCOUNTER_WITHIN_S * closing_m_s ? ahead->gap_m / closing_m_s : NAN;
}

encounters responses_to_leaders(const account *drive, stretch part)
{
    encounters found = {0};
    uint32_t last_id = 0;
    const trace_point *last = NULL;
    for (size_t i = account_outlook_at(drive, part.first);
         i < drive->outlooks.count && drive->outlooks.items[i].point < part.end; i++) {
        const outlook *view = &drive->outlooks.items[i];
        double was_s = time_to_collision_s(drive, i, AS_IT_WAS), shown_s = time_to_collision_s(drive, i, AS_SHOWN);
        const trace_point *point = &drive->points.items[view->point];
        if ((isnan(was_s) && isnan(shown_s)) || stretch_skips(part, point))
            continue;
        if (last == NULL || view->ahead[AS_IT_WAS].id != last_id || point->attempt != last->attempt ||
            point->is_rewound != last->is_rewound || point->driven_s > last->driven_s + SAME_ENCOUNTER_S)
            ARRAY_PUSH(&found, (encounter){view->point, {NAN, NAN}});
        last_id = view->ahead[AS_IT_WAS].id;
        last = point;
        encounter *latest = &ARRAY_LAST(&found);
        if (was_s < latest->least_ttc_s[AS_IT_WAS])
            latest->point = view->point;
        latest->least_ttc_s[AS_IT_WAS] = fmin(latest->least_ttc_s[AS_IT_WAS], was_s);
        latest->least_ttc_s[AS_SHOWN] = fmin(latest->least_ttc_s[AS_SHOWN], shown_s);
    }
    return found;
}
