#include "sync/reckoner.h"

#include "sync/ghost.h"
#include "sync/interest.h"

#define TOWN_SPEED_M_S 8.7
#define WIRE_TICK_S 0.001

/* Time constants that take the tremor out of a term, out of its rate, and the bounce out of the climb. */
#define TREND_S 0.03
#define RATE_S 0.05
#define CLIMB_S 0.08

/* A ghost keeps one term for a second or so, while the true one goes on changing. So what is sent leads what is
 * measured, and is drawn a little towards zero. The lead is limited because a gear change or a bump does not go on. */
typedef struct term_lead {
    double share, lead_s, most_lead;
} term_lead;

static const term_lead along_lead = {0.98, 0.18, 0.7};
static const term_lead across_lead = {0.97, 0.2, 0.7};
static const term_lead yaw_lead = {0.96, 0.3, 0.2};

/* Observers run a ghost on for the whole delay after it has gone wrong. So a change of acceleration is sent as soon as
 * it would put the ghost this much beyond its threshold this far ahead, though not so often as to flood the link. */
#define LOOK_AHEAD_S 0.3
#define LOOK_AHEAD_M 0.045
#define SHORTEST_SILENCE_S 0.05

/* The rest of a threshold is for the observer's blending and for the two clocks' disagreement. */
#define OWNERS_SHARE 0.8

/* Suspension moves a car up and down by more than the tightest threshold. */
#define LEAST_HEIGHT_BOUND_M 0.06
#define HEIGHT_SHARE 0.25

/* More than tyres can give comes from a blow, which will not last. */
#define MOST_GRIP_M_S2 12.0

/* A record's heading is itself out by up to half of this. */
#define LEAST_TURN_RAD (2 * M_PI / 8192)

#define RESTING_M_S 0.03
#define RESTING_M_S2 0.1
#define IMPACT_M_S 0.5 /* in one step, beyond what tyres can do */
#define PLACED_M 1.0

const char *const reckoning_scheme_names[RECKONING_SCHEME_COUNT + 1] = {
    [RECKONING_VEHICLE] = "vehicle",
    [RECKONING_DIRECTION] = "direction",
    [RECKONING_HOLD] = "hold",
    [RECKONING_VELOCITY] = "velocity",
    [RECKONING_ACCELERATION] = "acceleration",
    [RECKONING_TWO_STEP_VELOCITY] = "two-step-velocity",
    [RECKONING_TWO_STEP_ACCELERATION] = "two-step-acceleration",
};

reckoner reckoner_start(const reckoner_options *options)
{
    reckoner self = {.options = *options};
    if (self.options.fixed_speed_m_s == 0)
        self.options.fixed_speed_m_s = TOWN_SPEED_M_S;
    return self;
}

void reckoner_set_colour(reckoner *self, uint32_t colour)
{
    self->has_colour = true;
    self->colour = colour;
}

void reckoner_urge(reckoner *self, double now_t)
{
    self->is_urged |= now_t - self->sent_from.t >= SHORTEST_SILENCE_S;
}

void reckoner_insist(reckoner *self)
{
    self->is_urged = true;
}

static record_onset onset_between(const motion_state *before, const motion_state *after)
{
    double step_s = after->t - before->t;
    xy mean_velocity = xy_mix(xy_of(before->velocity), xy_of(after->velocity), 0.5);
    xy expected_position = xy_add_scaled(xy_of(before->position), mean_velocity, step_s);
    if (xy_distance(xy_of(after->position), expected_position) > PLACED_M)
        return ONSET_PLACED;
    xy change = xy_sub(xy_of(after->velocity), xy_of(before->velocity));
    return xy_length(change) > IMPACT_M_S + GRAVITY_M_S2 * step_s ? ONSET_IMPACT : ONSET_SMOOTH;
}

static xy course_of(const motion_state *state)
{
    xy velocity = xy_of(state->velocity);
    return xy_length(velocity) > RECKONER_STANDING_M_S ? xy_unit(velocity) : xy_from_heading(state->heading_rad);
}

static void trend_follow(trend *self, double measured, double step_s)
{
    double change = (measured - self->value) / (TREND_S + step_s);
    self->value += change * step_s;
    self->rate += (change - self->rate) * step_s / (RATE_S + step_s);
}

static double trend_ahead(const trend *self, const term_lead *lead)
{
    return lead->share * self->value + clamp(self->rate * lead->lead_s, -lead->most_lead, lead->most_lead);
}

static void follow_trends(reckoner *self, const motion_state *truth, record_onset onset)
{
    double step_s = truth->t - self->previous.t;
    xy acceleration = xy_to_local(truth->acceleration, course_of(truth));
    acceleration = xy_scale(acceleration, MOST_GRIP_M_S2 / fmax(xy_length(acceleration), MOST_GRIP_M_S2));
    if (onset != ONSET_SMOOTH || !self->has_sent) {
        /* The acceleration during an impact says nothing of what follows it. */
        self->along = (trend){.value = onset == ONSET_SMOOTH ? acceleration.x : 0};
        self->across = (trend){.value = onset == ONSET_SMOOTH ? acceleration.y : 0};
        self->yaw = (trend){.value = truth->yaw_rate_rad_s};
        self->climb_m_s = truth->velocity.z;
        return;
    }
    trend_follow(&self->along, acceleration.x, step_s);
    trend_follow(&self->across, acceleration.y, step_s);
    trend_follow(&self->yaw, truth->yaw_rate_rad_s, step_s);
    self->climb_m_s = mix(self->climb_m_s, truth->velocity.z, step_s / (CLIMB_S + step_s));
}

static motion_state vehicle_terms(const reckoner *self, const motion_state *truth)
{
    motion_state terms = *truth;
    xy acceleration = {trend_ahead(&self->along, &along_lead), trend_ahead(&self->across, &across_lead)};
    terms.acceleration = xy_to_world(acceleration, course_of(truth));
    terms.yaw_rate_rad_s = trend_ahead(&self->yaw, &yaw_lead);
    terms.velocity.z = self->climb_m_s;
    if (xyz_length(truth->velocity) < RESTING_M_S && xy_length(acceleration) < RESTING_M_S2) {
        terms.velocity = (xyz){0};
        terms.acceleration = (xy){0};
    }
    return terms;
}

/* The two-step schemes take their differences here, at the owner, so that each record stands alone. */
static motion_state scheme_terms(const reckoner *self, const motion_state *truth, bool has_history)
{
    double per_s = has_history && truth->t > self->sent_from.t ? 1 / (truth->t - self->sent_from.t) : 0;
    motion_state terms = *truth;
    terms.acceleration = (xy){0};
    terms.yaw_rate_rad_s = 0;
    switch (self->options.scheme) {
    case RECKONING_DIRECTION: {
        double speed_m_s =
            xy_length(xy_of(truth->velocity)) < RECKONER_STANDING_M_S ? 0 : self->options.fixed_speed_m_s;
        terms.velocity = xyz_at(xy_scale(xy_from_heading(truth->heading_rad), speed_m_s), 0);
        return terms;
    }
    case RECKONING_HOLD:
        terms.velocity = (xyz){0};
        return terms;
    case RECKONING_VELOCITY:
        return terms;
    case RECKONING_ACCELERATION:
        return *truth;
    case RECKONING_TWO_STEP_VELOCITY:
        terms.velocity = xyz_scale(xyz_sub(truth->position, self->sent_from.position), per_s);
        return terms;
    case RECKONING_TWO_STEP_ACCELERATION:
        terms.acceleration = xy_scale(xy_of(xyz_sub(truth->velocity, self->sent_from.velocity)), per_s);
        return terms;
    default:
        return vehicle_terms(self, truth);
    }
}

static entity_record record_of(const reckoner *self, const motion_state *truth, record_onset onset)
{
    return (entity_record){
        .id = self->options.id,
        .path = self->options.scheme == RECKONING_VEHICLE ? PATH_VEHICLE : PATH_PARABOLA,
        .onset = onset,
        .has_colour = self->has_colour,
        .colour = self->colour,
        .state = scheme_terms(self, truth, self->has_sent && onset != ONSET_PLACED),
    };
}

static void make_record(reckoner *self, const motion_state *truth, record_onset onset, interest_level level)
{
    entity_record record = record_of(self, truth, onset);
    record.level = level;
    /* The wire's time is in whole milliseconds, in which a car goes further than its position's step. */
    double wire_t = entity_record_quantise(&record).state.t;
    record.state.position = ghost_at(&record, wire_t).position;
    self->sent = entity_record_quantise(&record);
    self->sent_from = *truth;
    self->is_urged = false;
    self->has_sent = true;
}

static record_onset observe(reckoner *self, const motion_state *truth)
{
    record_onset onset = self->has_sent ? onset_between(&self->previous, truth) : ONSET_SMOOTH;
    if (self->options.scheme == RECKONING_VEHICLE)
        follow_trends(self, truth, onset);
    self->previous = *truth;
    return onset;
}

static bool breaks_published_rule(const motion_state *truth, const motion_state *ghost, double silent_s,
                                  double threshold_m)
{
    return xy_distance(xy_of(truth->position), xy_of(ghost->position)) > threshold_m ||
           fabs(angle_wrap(truth->heading_rad - ghost->heading_rad)) > GHOST_HEADING_BOUND_RAD ||
           silent_s > GHOST_HEARTBEAT_S - WIRE_TICK_S / 2;
}

bool reckoner_step_within(reckoner *self, const motion_state *truth, double threshold_m)
{
    record_onset onset = observe(self, truth);
    motion_state ghost = ghost_at(&self->sent, truth->t);
    if (self->has_sent && !breaks_published_rule(truth, &ghost, truth->t - self->sent_from.t, threshold_m))
        return false;
    make_record(self, truth, onset, INTEREST_SENSITIVE);
    return true;
}

static bool looks_wrong(const reckoner *self, const motion_state *truth, const motion_state *ghost, double threshold_m)
{
    return truth->lamps != ghost->lamps || self->has_colour != self->sent.has_colour ||
           self->colour != self->sent.colour ||
           fabs(truth->position.z - ghost->position.z) > fmax(HEIGHT_SHARE * threshold_m, LEAST_HEIGHT_BOUND_M) ||
           fabs(angle_wrap(truth->pitch_rad - ghost->pitch_rad)) > GHOST_HEADING_BOUND_RAD ||
           fabs(angle_wrap(truth->roll_rad - ghost->roll_rad)) > GHOST_HEADING_BOUND_RAD;
}

static bool has_end_strayed(const reckoner *self, const motion_state *truth, const motion_state *ghost,
                            double threshold_m)
{
    double turn_rad = fabs(angle_wrap(truth->heading_rad - ghost->heading_rad));
    double centre_m = xy_distance(xy_of(truth->position), xy_of(ghost->position));
    return turn_rad > LEAST_TURN_RAD && centre_m + turn_rad * self->options.reach_m > threshold_m;
}

static bool is_about_to_stray(const reckoner *self, const motion_state *truth, double threshold_m)
{
    if (self->options.scheme != RECKONING_VEHICLE || truth->t - self->sent_from.t < SHORTEST_SILENCE_S)
        return false;
    entity_record fresh = record_of(self, truth, ONSET_SMOOTH);
    double ahead_t = truth->t + LOOK_AHEAD_S;
    xy apart = xy_of(xyz_sub(ghost_at(&fresh, ahead_t).position, ghost_at(&self->sent, ahead_t).position));
    return xy_length(apart) > threshold_m + LOOK_AHEAD_M;
}

bool reckoner_step(reckoner *self, const motion_state *truth, interest_level level)
{
    record_onset onset = observe(self, truth);
    motion_state ghost = ghost_at(&self->sent, truth->t);
    /* The hub thins on the strength of the level that was sent, so a looser one waits for the next record. */
    double threshold_m = OWNERS_SHARE * interest_threshold_m(level < self->sent.level ? level : self->sent.level);
    bool is_due = !self->has_sent || self->is_urged || onset != ONSET_SMOOTH ||
                  breaks_published_rule(truth, &ghost, truth->t - self->sent_from.t, threshold_m) ||
                  looks_wrong(self, truth, &ghost, threshold_m) || has_end_strayed(self, truth, &ghost, threshold_m) ||
                  is_about_to_stray(self, truth, threshold_m);
    if (is_due)
        make_record(self, truth, onset, level);
    return is_due;
}
