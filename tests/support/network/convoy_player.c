#include "support/network/convoy_player.h"

#include "base/array.h"

#include <stdio.h>

#define FRAME_S (1.0 / 60)
#define NEAR_M 15.0
#define SIDE_BY_SIDE_M 8.0
#define SWEEP_M 260.0
#define SWEEP_RAD_S 0.07
#define TROUPES_APART_M 10e3

/* A far car is shown up to this much nearer than it is. */
#define FAR_MARGIN_M 15.0

enum {
    TROUPES_IN_A_ROW = 16
};

convoy_score convoy_score_empty(void)
{
    return (convoy_score){.least_clock_s = INFINITY, .most_clock_s = -INFINITY};
}

static void add_histogram(histogram *self, const histogram *more)
{
    self->count += more->count;
    self->sum += more->sum;
    self->max = fmax(self->max, more->max);
    for (size_t i = 0; i < COUNT_OF(self->bins); i++)
        self->bins[i] += more->bins[i];
}

static void add_mode_score(mode_score *self, const mode_score *more)
{
    add_histogram(&self->near_mm, &more->near_mm);
    add_histogram(&self->near_step_mm, &more->near_step_mm);
    add_histogram(&self->far_percent, &more->far_percent);
    add_histogram(&self->far_step_mm, &more->far_step_mm);
    add_histogram(&self->far_lag_ms, &more->far_lag_ms);
    self->backward_count += more->backward_count;
    self->missing_count += more->missing_count;
}

void convoy_score_add(convoy_score *self, const convoy_score *more)
{
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        add_mode_score(&self->modes[mode], &more->modes[mode]);
    self->latest_tick_s = fmax(self->latest_tick_s, more->latest_tick_s);
    self->near_updates += more->near_updates;
    self->near_station_s += more->near_station_s;
    self->least_clock_s = fmin(self->least_clock_s, more->least_clock_s);
    self->most_clock_s = fmax(self->most_clock_s, more->most_clock_s);
}

static double far_m_of(const convoy *plan)
{
    return NEAR_M + fmin(1.5 * plan->delay_s, 0.6) / 0.005;
}

/* Between two cars: in the area of interest, with their areas overlapping, or neither. */
static double far_threshold_m(double distance_m)
{
    return distance_m <= 100 ? 0.1 : (distance_m <= 200 ? 0.5 : 2);
}

static xy offset_of(const convoy *plan, size_t number)
{
    const xy roles[CONVOY_TROUPE_SIZE] = {
        {0, 0}, {0, SIDE_BY_SIDE_M}, {far_m_of(plan) + FAR_MARGIN_M, 0}, {0, -SIDE_BY_SIDE_M / 2}};
    size_t troupe = number / CONVOY_TROUPE_SIZE;
    size_t row = troupe / TROUPES_IN_A_ROW;
    xy spot = {(double)(troupe % TROUPES_IN_A_ROW), (double)row};
    return xy_add_scaled(roles[number % CONVOY_TROUPE_SIZE], spot, TROUPES_APART_M);
}

static void add_sweep(motion_state *truth, double drive_s)
{
    double phase_rad = SWEEP_RAD_S * drive_s;
    truth->position.x += SWEEP_M * cos(phase_rad);
    truth->velocity.x -= SWEEP_M * SWEEP_RAD_S * sin(phase_rad);
    truth->acceleration.x -= SWEEP_M * square(SWEEP_RAD_S) * cos(phase_rad);
}

static motion_state truth_of(const convoy *plan, size_t number, double true_s)
{
    const convoy_stretch *stretch = &plan->stretches[number / CONVOY_TROUPE_SIZE];
    const recorded_drive *drive = stretch->drive;
    double last = (double)drive->count - 1;
    double place = clamp((stretch->from_s + true_s) / recorded_drive_duration_s(drive), 0, 1) * last;
    double whole = fmin(floor(place), last - 1);
    double share = place - whole;
    const motion_state *from = &drive->samples[(size_t)whole];
    motion_state truth = *from;
    truth.position = xyz_add(xyz_mix(from->position, from[1].position, share), xyz_at(offset_of(plan, number), 0));
    truth.velocity = xyz_mix(from->velocity, from[1].velocity, share);
    truth.acceleration = xy_mix(from->acceleration, from[1].acceleration, share);
    truth.heading_rad += angle_wrap(from[1].heading_rad - from->heading_rad) * share;
    if (number % CONVOY_TROUPE_SIZE == CONVOY_TROUPE_SIZE - 1)
        add_sweep(&truth, stretch->from_s + true_s);
    return truth;
}

void convoy_player_start(convoy_player *self, const convoy *plan, size_t number, convoy_score *score)
{
    neighbours_options options = {.capacity = plan->stretch_count * CONVOY_TROUPE_SIZE};
    *self = (convoy_player){
        .plan = plan,
        .number = number,
        .watched = neighbours_create(&options),
        .score = score,
    };
    for (options.mode = 0; options.mode < TIME_MODE_COUNT; options.mode++)
        self->shown[options.mode] = neighbours_create(&options);
    snprintf(self->name, sizeof self->name, "%zu", number);
}

void convoy_player_end(convoy_player *self)
{
    neighbours_free(self->watched);
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        neighbours_free(self->shown[mode]);
}

void convoy_player_take(convoy_player *self, const news *item)
{
    world_view_take(&self->world, item);
    neighbours_take(self->watched, item, item->received_t);
    for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
        neighbours_take(self->shown[mode], item, item->received_t);
    if (item->kind == NEWS_OWN_ID)
        self->owner = reckoner_start(&(reckoner_options){.id = item->id});
}

static void score_sighting(convoy_player *self, time_mode mode, const shown_thing *thing, size_t number,
                           const motion_state *own, double true_s)
{
    double lag_s = own->t - thing->state.t;
    motion_state now = truth_of(self->plan, number, true_s);
    double distance_m = xy_distance(xy_of(now.position), xy_of(own->position));
    bool is_near = distance_m <= NEAR_M;
    motion_state truth = is_near ? now : truth_of(self->plan, number, true_s - lag_s);
    sighting seen = {true, is_near, thing->state.t, true_s, xy_of(xyz_sub(thing->state.position, truth.position))};
    sighting last = self->last[mode][number % CONVOY_TROUPE_SIZE];
    self->last[mode][number % CONVOY_TROUPE_SIZE] = seen;
    mode_score *score = &self->score->modes[mode];
    score->backward_count += last.has_been_seen && seen.shown_t < last.shown_t;
    if (true_s < CONVOY_LEAD_IN_S || !last.has_been_seen || last.is_near != is_near)
        return;

    /* A frame that a busy machine made late is judged by its share for one frame's time. */
    double step_mm = 1000 * xy_distance(seen.miss, last.miss) * fmin(FRAME_S / (true_s - last.true_s), 1);
    histogram_add(is_near ? &score->near_step_mm : &score->far_step_mm, step_mm);
    if (is_near)
        histogram_add(&score->near_mm, 1000 * xy_length(seen.miss));
    if (fmin(distance_m, xy_distance(xy_of(thing->state.position), xy_of(own->position))) < far_m_of(self->plan))
        return;
    histogram_add(&score->far_lag_ms, 1000 * lag_s);
    histogram_add(&score->far_percent, 100 * xy_length(seen.miss) / far_threshold_m(distance_m));
}

static void score_frame(convoy_player *self, time_mode mode, const motion_state *own, double true_s)
{
    shown_things shown = neighbours_show(self->shown[mode], own);
    size_t seen_count = 0;
    for (size_t i = 0; i < shown.count; i++) {
        size_t number = strtoul(shown.items[i].name, NULL, 10);
        if (number / CONVOY_TROUPE_SIZE == self->number / CONVOY_TROUPE_SIZE) {
            score_sighting(self, mode, &shown.items[i], number, own, true_s);
            seen_count++;
        }
    }
    self->score->modes[mode].missing_count += true_s >= CONVOY_LEAD_IN_S && seen_count != CONVOY_TROUPE_SIZE - 1;
}

const entity_record *convoy_player_step(convoy_player *self, double monotonic_s, double true_s)
{
    motion_state own = truth_of(self->plan, self->number, true_s);
    double last_t = self->world.t;
    own.t = world_view_advance(&self->world, monotonic_s);
    neighbours_watch(self->watched, &own, BODY_SALOON);
    interest_level level = neighbours_own_level(self->watched);
    bool is_due = reckoner_step(&self->owner, &own, level);
    if (true_s >= CONVOY_LEAD_IN_S && level == INTEREST_SENSITIVE) {
        self->score->near_updates += is_due;
        self->score->near_station_s += own.t - last_t;
    }
    if (true_s >= CONVOY_LEAD_IN_S) {
        self->score->least_clock_s = fmin(self->score->least_clock_s, own.t - true_s);
        self->score->most_clock_s = fmax(self->score->most_clock_s, own.t - true_s);
    }
    if (true_s >= self->next_frame_s) {
        self->next_frame_s = (floor(true_s / FRAME_S) + 1) * FRAME_S;
        for (time_mode mode = 0; mode < TIME_MODE_COUNT; mode++)
            score_frame(self, mode, &own, true_s);
    }
    return is_due ? &self->owner.sent : NULL;
}
