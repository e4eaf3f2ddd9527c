/* Each trip says that the hub's stamp fell halfway between sending and receiving, give or take half of whatever the
 * trip took beyond the quickest. A weighted straight line through the trips gives the offset and the drift. */
#include "sync/clock_estimate.h"

enum {
    TRIPS_FOR_ROUND_TRIP = 9,
    LEAST_HURRIED_TRIPS = 16, /* the first may come so close together that one stall can bias them all */
    HURRIED_TRIPS = 128,
    RECENT_TRIPS = 24,
};

#define LONGEST_TRIP_S 30.0
#define LATEST_T 1e11
#define TIMING_NOISE_S 50e-6
#define USUAL_DRIFT 100e-6 /* of a PC's crystal */
#define MOST_DRIFT 2e-3
#define MOST_JITTER_S 0.005
#define MOST_JITTER_SHARE 0.15 /* of the quickest trip */
#define BREAK_S 0.005
#define SLEW_S 1.0
#define SLOWEST_SLEW (-0.5)

#define ROUGH_S 1e-3
#define FINE_S 0.25e-3
#define HURRIED_INTERVAL_S 0.02
#define BRISK_INTERVAL_S 0.1
#define STEADY_INTERVAL_S 0.5

typedef struct clock_fit {
    double offset_s, drift, uncertainty_s;
} clock_fit;

static double duration_of(const clock_trip *trip)
{
    return trip->received_s - trip->sent_s;
}

static double middle_of(const clock_trip *trip)
{
    return (trip->sent_s + trip->received_s) / 2;
}

static double offset_of(const clock_trip *trip)
{
    return trip->hub_t - middle_of(trip);
}

static size_t kept_count(const clock_estimate *self)
{
    return self->trip_count < CLOCK_TRIPS_KEPT ? self->trip_count : CLOCK_TRIPS_KEPT;
}

/* Age 0 is the newest. */
static const clock_trip *trip_of_age(const clock_estimate *self, size_t age)
{
    return &self->trips[(self->trip_count - 1 - age) % CLOCK_TRIPS_KEPT];
}

/* By insertion, since glibc's qsort may allocate. */
static double median_of_recent(const clock_estimate *self)
{
    double sorted[TRIPS_FOR_ROUND_TRIP] = {0};
    size_t count = 0;
    for (; count < TRIPS_FOR_ROUND_TRIP && count < self->trip_count; count++) {
        double duration_s = duration_of(trip_of_age(self, count));
        size_t place = count;
        for (; place > 0 && sorted[place - 1] > duration_s; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = duration_s;
    }
    return sorted[count / 2];
}

static double quickest_of(const clock_estimate *self)
{
    double quickest_s = INFINITY;
    for (size_t i = 0; i < kept_count(self); i++)
        quickest_s = fmin(quickest_s, duration_of(&self->trips[i]));
    return quickest_s;
}

/* Of the newest `count` trips. A mean of square roots, which a few stalls cannot sway. */
static double jitter_of(const clock_estimate *self, size_t count, double quickest_s)
{
    double root_sum = 0;
    for (size_t age = 0; age < count; age++)
        root_sum += sqrt(duration_of(trip_of_age(self, age)) - quickest_s);
    return 2 * square(root_sum / (double)count) + TIMING_NOISE_S;
}

/* Trips within the link's usual jitter count almost alike, and one that was held up hardly counts. */
static void weigh_trips(const clock_estimate *self, double *weights)
{
    size_t count = kept_count(self);
    double quickest_s = quickest_of(self);
    /* A link that has become calmer is judged by what it is now. */
    size_t recent_count = count < RECENT_TRIPS ? count : RECENT_TRIPS;
    double jitter_s = fmin(jitter_of(self, count, quickest_s), jitter_of(self, recent_count, quickest_s));
    /* Early on, one long stall can make most trips late, and they must not pass for the usual. */
    if (count < CLOCK_TRIPS_KEPT)
        jitter_s = fmin(jitter_s, MOST_JITTER_S + MOST_JITTER_SHARE * quickest_s);
    for (size_t i = 0; i < count; i++)
        weights[i] = 1 / square(1 + square((duration_of(&self->trips[i]) - quickest_s) / jitter_s));
}

/* The offset is as of `now_s`. The drift is drawn towards zero as far as the trips leave it in doubt. */
static clock_fit fit_trips(const clock_estimate *self, double now_s)
{
    double weights[CLOCK_TRIPS_KEPT];
    weigh_trips(self, weights);
    double base_s = offset_of(trip_of_age(self, 0));
    double total = 0;
    xy mean = {0};
    for (size_t i = 0; i < kept_count(self); i++) {
        xy point = {middle_of(&self->trips[i]) - now_s, offset_of(&self->trips[i]) - base_s};
        total += weights[i];
        mean = xy_mix(mean, point, weights[i] / total);
    }
    double time_spread = square(TIMING_NOISE_S), offset_spread = 0, joint_spread = 0;
    for (size_t i = 0; i < kept_count(self); i++) {
        xy point = {middle_of(&self->trips[i]) - now_s - mean.x, offset_of(&self->trips[i]) - base_s - mean.y};
        time_spread += weights[i] * square(point.x);
        offset_spread += weights[i] * square(point.y);
        joint_spread += weights[i] * point.x * point.y;
    }
    double noise_squared = fmax(offset_spread - square(joint_spread) / time_spread, 0) / total;
    double drift = clamp(joint_spread / (time_spread + noise_squared / square(USUAL_DRIFT)), -MOST_DRIFT, MOST_DRIFT);
    return (clock_fit){base_s + mean.y - drift * mean.x, drift, sqrt(noise_squared / total)};
}

/* True when no delays could explain both trips, as after this machine has slept. */
static bool contradicts(const clock_trip *earlier, const clock_trip *later)
{
    double allowed_s = (duration_of(earlier) + duration_of(later)) / 2 + BREAK_S +
                       MOST_DRIFT * fabs(later->received_s - earlier->received_s);
    return fabs(offset_of(later) - offset_of(earlier)) > allowed_s;
}

static clock_line line_towards(const clock_estimate *self, const clock_fit *fit, double now_s)
{
    clock_line line = {.monotonic_s = now_s, .t = now_s + fit->offset_s, .drift = fit->drift};
    if (!self->is_ready)
        return line;
    double shown_t = clock_line_t(&self->line, now_s);
    double error_s = line.t - shown_t;
    line.t = shown_t;
    line.slew_s = fmax(SLEW_S, error_s / SLOWEST_SLEW);
    line.slew = error_s / line.slew_s;
    return line;
}

void clock_estimate_add(clock_estimate *self, double sent_s, double hub_t, double received_s)
{
    clock_trip trip = {sent_s, hub_t, received_s};
    if (!(fabs(hub_t) <= LATEST_T) || !(duration_of(&trip) >= 0 && duration_of(&trip) <= LONGEST_TRIP_S))
        return;
    if (self->trip_count > 0 && contradicts(trip_of_age(self, 0), &trip))
        self->trip_count = 0;
    self->trips[self->trip_count++ % CLOCK_TRIPS_KEPT] = trip;
    self->round_trip_s = median_of_recent(self);
    self->queued_s = self->round_trip_s - quickest_of(self);
    if (self->trip_count < CLOCK_TRIPS_TO_BE_READY)
        return;
    clock_fit fit = fit_trips(self, received_s);
    self->line = line_towards(self, &fit, received_s);
    self->uncertainty_s = fit.uncertainty_s;
    self->is_ready = true;
}

static double wanted_interval_s(const clock_estimate *self)
{
    if (self->trip_count < LEAST_HURRIED_TRIPS || (self->uncertainty_s > ROUGH_S && self->trip_count < HURRIED_TRIPS))
        return HURRIED_INTERVAL_S;
    return self->uncertainty_s > FINE_S ? BRISK_INTERVAL_S : STEADY_INTERVAL_S;
}

double clock_estimate_interval_s(const clock_estimate *self)
{
    /* Queues make the estimate rough, and a class that then asked more often would make them longer still. */
    return fmax(wanted_interval_s(self), fmin(self->queued_s / 2, STEADY_INTERVAL_S));
}
