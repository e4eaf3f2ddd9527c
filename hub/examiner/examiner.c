#include "examiner/examiner.h"

#include "examiner/rules.h"

#include <glib.h>

#define JUDGING_PERIOD_S 0.095
#define LONGEST_GAP_S 1.0
#define MOVED_M 2.0 /* more than its speed explains */
#define EMERGENCY_S 10.0

typedef struct memories {
    pace_memory pace;
    position_memory position;
    junction_memory junction;
    handling_memory handling;
} memories;

struct examiner {
    examiner_options options;
    observation now;
    drive_sample previous;
    memories kept;
    parking_bay bay;
    bool has_begun, has_bay;
};

examiner *examiner_create(const examiner_options *options)
{
    examiner *self = g_new0(examiner, 1);
    self->options = *options;
    self->now = (observation){.options = &self->options,
                              .town = options->town,
                              .shape = body_shape_of(options->model),
                              .previous = &self->previous,
                              .emergency_until_t = -INFINITY};
    return self;
}

void examiner_free(examiner *self)
{
    g_free(self);
}

void examiner_set_brief(examiner *self, examiner_brief brief)
{
    self->now.brief = brief;
}

void examiner_set_wetness(examiner *self, double wetness)
{
    self->now.wetness = wetness;
}

void examiner_expect_emergency(examiner *self, double world_t)
{
    self->now.emergency_until_t = world_t + EMERGENCY_S;
}

void examiner_expect_parking(examiner *self, parking_bay bay)
{
    self->bay = bay;
    self->has_bay = true;
}

static bool is_broken_off(const examiner *self, const drive_sample *sample)
{
    const drive_sample *before = &self->previous;
    double elapsed_s = sample->world_t - before->world_t;
    double gone_m = xy_distance(xy_of(sample->motion.position), xy_of(before->motion.position));
    return !self->has_begun || sample->attempt != before->attempt || fabs(elapsed_s) > LONGEST_GAP_S ||
           gone_m > MOVED_M + fmax(sample_speed_m_s(sample), sample_speed_m_s(before)) * fabs(elapsed_s);
}

/* What the driver did just before a rewind's moment is not known, so they get the benefit of the doubt. */
static void start_afresh(examiner *self, const drive_sample *sample)
{
    bool is_under_way =
        sample_speed_m_s(sample) > STANDING_M_S || (self->has_begun && sample->attempt != self->previous.attempt);
    self->kept = (memories){.handling = {.has_moved_off = is_under_way, .calm_from_t = -INFINITY},
                            .pace = {.off_throttle_t = -INFINITY, .floored_t = -INFINITY}};
    for (int side = 0; side < 2; side++) {
        self->now.signalled_t[side] = -INFINITY;
        self->now.looked_t[side] = is_under_way && self->has_begun ? sample->world_t : -INFINITY;
    }
    if (self->has_begun && sample->world_t < self->previous.world_t)
        self->now.emergency_until_t = fmin(self->now.emergency_until_t, sample->world_t + EMERGENCY_S);
    self->now.odometer_m = 0;
    self->previous = *sample;
    self->has_begun = true;
}

/* A look can be shorter than the time between two judgements. */
static void note_signals(observation *now, const drive_sample *sample)
{
    static const uint8_t lamps[2] = {LAMP_LEFT, LAMP_RIGHT};
    static const control_button looks[2] = {BUTTON_LOOK_LEFT, BUTTON_LOOK_RIGHT};
    for (int side = 0; side < 2; side++) {
        if (sample->motion.lamps & lamps[side])
            now->signalled_t[side] = sample->world_t;
        if (sample_holds(sample, looks[side])) {
            now->looked_t[side] = sample->world_t;
            now->has_used_looks = true;
        }
    }
}

static void observe(examiner *self, const drive_sample *sample)
{
    observation *now = &self->now;
    now->sample = sample;
    now->step_s = sample->world_t - self->previous.world_t;
    now->car = stance_of(now->town, sample, self->options.model);
    now->odometer_m += now->car.speed_m_s * now->step_s;
    now->others = self->options.see(self->options.context, sample);
    now->ahead = stance_leader(&now->car, now->town, sample, self->options.model, now->others);
}

void examiner_watch(examiner *self, const drive_sample *sample)
{
    if (sample->is_paused)
        return;
    if (is_broken_off(self, sample))
        start_afresh(self, sample);
    note_signals(&self->now, sample);
    if (sample->world_t - self->previous.world_t < JUDGING_PERIOD_S)
        return;

    observe(self, sample);
    judge_handling(&self->kept.handling, &self->now);
    judge_pace(&self->kept.pace, &self->now);
    judge_position(&self->kept.position, &self->now);
    judge_junction(&self->kept.junction, &self->now);
    if (self->has_bay && judge_parking(&self->kept.handling, &self->now, &self->bay))
        self->has_bay = false;
    self->previous = *sample;
}
