#include "sync/clock_estimate.h"

#include "base/array.h"
#include "base/random.h"
#include "protocol/message.h"
#include "support/testing.h"

#define TICK_S 0.001

typedef struct link_model {
    double delay_s, jitter_share, stall_chance;
    double offset_s, drift;               /* the hub's clock against ours */
    double queue_s;                       /* the most that waits on the way to the hub alone */
    double frozen_from_s, frozen_until_s; /* the hub answers nothing meanwhile */
} link_model;

/* A station that asks as often as it is told to, and reads its clock every tick. */
typedef struct timekeeper {
    clock_estimate estimate;
    random_source dice;
    clock_trip asked[1024];
    size_t asked_count, answered_count;
    double now_s, next_ask_s, last_t;
    double worst_error_s, slowest_pace, fastest_pace; /* over the last run */
} timekeeper;

static double hub_t_of(const link_model *link, double monotonic_s)
{
    return link->offset_s + monotonic_s * (1 + link->drift);
}

static double leg_s(timekeeper *self, const link_model *link)
{
    double stall_s = random_chance(&self->dice, link->stall_chance) ? random_between(&self->dice, 0.02, 0.3) : 0;
    return link->delay_s * (1 + link->jitter_share * random_between(&self->dice, -1, 1)) + stall_s;
}

static void exchange(timekeeper *self, const link_model *link)
{
    if (self->now_s >= self->next_ask_s) {
        double stamped_s = self->now_s + leg_s(self, link);
        if (link->queue_s > 0)
            stamped_s += random_between(&self->dice, 0, link->queue_s);
        if (stamped_s > link->frozen_from_s)
            stamped_s = fmax(stamped_s, link->frozen_until_s);
        self->asked[self->asked_count++ % COUNT_OF(self->asked)] =
            (clock_trip){self->now_s, hub_t_of(link, stamped_s), stamped_s + leg_s(self, link)};
        self->next_ask_s = self->now_s + clock_estimate_interval_s(&self->estimate);
    }
    for (; self->answered_count < self->asked_count; self->answered_count++) {
        const clock_trip *trip = &self->asked[self->answered_count % COUNT_OF(self->asked)];
        if (trip->received_s > self->now_s)
            break;
        double received_s = trip->received_s > self->now_s - TICK_S ? trip->received_s : self->now_s;
        clock_estimate_add(&self->estimate, trip->sent_s, trip->hub_t, received_s);
    }
}

static void run(timekeeper *self, const link_model *link, double duration_s)
{
    self->worst_error_s = 0;
    self->slowest_pace = self->fastest_pace = 1;
    for (long tick = lround(duration_s / TICK_S); tick > 0; tick--) {
        self->now_s += TICK_S;
        bool was_ready = self->estimate.is_ready;
        exchange(self, link);
        double t = clock_line_t(&self->estimate.line, self->now_s);
        if (was_ready) {
            self->worst_error_s = fmax(self->worst_error_s, fabs(t - hub_t_of(link, self->now_s)));
            self->slowest_pace = fmin(self->slowest_pace, (t - self->last_t) / TICK_S);
            self->fastest_pace = fmax(self->fastest_pace, (t - self->last_t) / TICK_S);
        }
        self->last_t = t;
    }
    assert_true(self->estimate.is_ready);
}

TEST(a_steady_symmetric_link_gives_the_time_within_a_millisecond_whatever_its_delay)
{
    const double delays_s[] = {0, 0.0002, 0.05, 0.2, 1, 4};
    for (size_t i = 0; i < COUNT_OF(delays_s); i++) {
        timekeeper station = {0};
        link_model link = {.delay_s = delays_s[i], .offset_s = 1.8e9, .drift = i % 2 == 0 ? 150e-6 : -150e-6};
        run(&station, &link, 300);
        assert_between(station.worst_error_s, 0, 0.001);
        assert_near(station.estimate.round_trip_s, 2 * link.delay_s, 0.0011);
        assert_near(station.estimate.line.drift, link.drift, 2e-6);
    }
}

TEST(jitter_and_stalls_are_averaged_out_with_no_step)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        timekeeper station = {.dice = {seed}};
        link_model link = {.delay_s = 0.05, .jitter_share = 0.1, .stall_chance = 0.02, .offset_s = -7, .drift = 40e-6};
        run(&station, &link, 15);
        assert_between(station.slowest_pace, 0.98, 1);
        assert_between(station.fastest_pace, 1, 1.02);
        run(&station, &link, 120);
        assert_between(station.worst_error_s, 0, 0.0015);
    }
}

TEST(a_change_of_delay_leaves_the_time_alone)
{
    timekeeper station = {0};
    link_model link = {.delay_s = 0.01, .jitter_share = 0.1, .offset_s = 50, .drift = 60e-6};
    run(&station, &link, 30);
    link.delay_s = 0.2;
    link.jitter_share = 0.01;
    run(&station, &link, 200);
    assert_between(station.worst_error_s, 0, 0.001);
    assert_near(station.estimate.round_trip_s, 0.4, 0.004);
}

TEST(a_hub_clock_that_leaps_is_caught_up_with_and_ours_never_goes_back)
{
    const double leaps_s[] = {3600, -2};
    for (size_t i = 0; i < COUNT_OF(leaps_s); i++) {
        timekeeper station = {0};
        link_model link = {.delay_s = 0.02};
        run(&station, &link, 10);
        link.offset_s = leaps_s[i];
        run(&station, &link, 20);
        assert_between(station.slowest_pace, 0.49, 1);
        run(&station, &link, 1);
        assert_between(station.worst_error_s, 0, 0.001);
    }
}

TEST(impossible_trips_are_ignored)
{
    clock_estimate estimate = {0};
    for (int i = 0; i < 20; i++) {
        clock_estimate_add(&estimate, 2, 5, 1);
        clock_estimate_add(&estimate, 1, NAN, 2);
        clock_estimate_add(&estimate, NAN, 5, 2);
        clock_estimate_add(&estimate, 1, 1e300, 2);
    }
    assert_int_equal(estimate.trip_count, 0);
}

TEST(a_queue_at_the_start_is_soon_forgotten)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        timekeeper station = {.dice = {seed}};
        link_model link = {.delay_s = 0.05, .jitter_share = 0.1, .queue_s = 0.1};
        run(&station, &link, 3);
        link.queue_s = 0;
        run(&station, &link, 5);
        run(&station, &link, 10);
        assert_between(station.worst_error_s, 0, 0.002);
    }
}

/* Most of the trips are then late ones, and all late in the same direction. */
TEST(a_hub_that_freezes_just_after_a_join_does_not_put_the_clock_out)
{
    const double delays_s[] = {0.0002, 0.2};
    for (size_t i = 0; i < COUNT_OF(delays_s); i++) {
        timekeeper station = {0};
        link_model link = {.delay_s = delays_s[i], .frozen_from_s = delays_s[i] + 0.05, .frozen_until_s = 1.5};
        run(&station, &link, 10);
        assert_between(station.worst_error_s, 0, 0.005);
    }
}

/* The hub answers 500 pings a second, and 32 stations that have just joined would like to send 1,600. */
TEST(a_class_that_joins_at_once_does_not_swamp_a_slow_hub_with_pings)
{
    static clock_estimate stations[32];
    double next_ask_s[COUNT_OF(stations)] = {0};
    ARRAY(clock_trip) trips = {0};
    ARRAY(size_t) askers = {0};
    double free_s = 0, longest_wait_s = 0;
    size_t answered = 0;
    for (int tick = 0; tick < 10000; tick++) {
        double now_s = tick * TICK_S;
        for (; answered < trips.count && trips.items[answered].received_s <= now_s; answered++) {
            clock_trip trip = trips.items[answered];
            clock_estimate_add(&stations[askers.items[answered]], trip.sent_s, trip.hub_t, trip.received_s);
        }
        for (size_t index = 0; index < COUNT_OF(stations); index++) {
            if (now_s < next_ask_s[index])
                continue;
            free_s = fmax(free_s, now_s) + 0.002;
            longest_wait_s = fmax(longest_wait_s, free_s - now_s);
            ARRAY_PUSH(&trips, (clock_trip){now_s, free_s, free_s});
            ARRAY_PUSH(&askers, index);
            next_ask_s[index] = now_s + clock_estimate_interval_s(&stations[index]);
        }
    }
    assert_between(longest_wait_s, 0, SILENCE_LIMIT_S / 2);
    ARRAY_FREE(&trips);
    ARRAY_FREE(&askers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_symmetric_link_gives_the_time_within_a_millisecond_whatever_its_delay),
        cmocka_unit_test(jitter_and_stalls_are_averaged_out_with_no_step),
        cmocka_unit_test(a_change_of_delay_leaves_the_time_alone),
        cmocka_unit_test(a_hub_clock_that_leaps_is_caught_up_with_and_ours_never_goes_back),
        cmocka_unit_test(a_queue_at_the_start_is_soon_forgotten),
        cmocka_unit_test(a_hub_that_freezes_just_after_a_join_does_not_put_the_clock_out),
        cmocka_unit_test(a_class_that_joins_at_once_does_not_swamp_a_slow_hub_with_pings),
        cmocka_unit_test(impossible_trips_are_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
