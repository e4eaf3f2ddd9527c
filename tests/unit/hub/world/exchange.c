/* The hub's logic against the stations' own, in a simulated classroom. */

#include "base/random.h"
#include "support/class/classroom.h"
#include "support/class/lap_source.h"
#include "support/testing.h"
#include "sync/ghost.h"
#include "sync/interest.h"

#include <glib.h>

#define LAP_RADIUS_M 30.0
#define LAP_SPEED_M_S 9.0
#define SETTLE_S 3.0
#define GLANCE_S 0.02
#define THING(number) (STATION_IDS + (number)) /* the id of one that the hub moves, from 1 */

static const channel_quality wide_area = {.delay_s = 0.05, .jitter_s = 0.005};

static lap lap_at(double x, double y)
{
    return (lap){{x, y}, LAP_RADIUS_M, LAP_SPEED_M_S, 0};
}

static pupil *add_at(classroom *room, double x, double y)
{
    return classroom_add(room, &(pupil_options){.lap = lap_at(x, y)});
}

static const ledger_entry *sight_of(const pupil *seer, const pupil *seen)
{
    return ledger_find(&seer->known, seen->known.view.own.id);
}

/* How far the ghost that `seer` runs is from the truth, at `t`. */
static double error_m(const pupil *seer, uint32_t id, const lap *path, double t)
{
    const ledger_entry *entry = ledger_find(&seer->known, id);
    assert_that(entry != NULL && entry->update_count > 0, "%u does not see %u", seer->known.view.own.id, id);
    return xy_distance(xy_of(ghost_at(&entry->record, t).position), xy_of(lap_state_at(path, t).position));
}

static double worst_error_m(classroom *room, const pupil *seer, uint32_t id, const lap *path, double duration_s)
{
    double worst_m = 0;
    for (long glances = lround(duration_s / GLANCE_S); glances > 0; glances--) {
        classroom_run(room, GLANCE_S);
        worst_m = fmax(worst_m, error_m(seer, id, path, classroom_hub_t(room)));
    }
    return worst_m;
}

static void add_laps(classroom *room, const lap *laps, size_t count)
{
    world_add_source(classroom_world(room), lap_source_create(laps, count));
}

TEST(stations_get_their_own_ids_and_seats_and_a_late_one_sees_everybody_at_once)
{
    world_conditions dusk = {19.5, 0.25, 0.75};
    classroom *room = classroom_create(&(classroom_options){.conditions = dusk});
    /* Standing still, they are silent for seconds at a time, so only a snapshot can show them. */
    pupil *first = classroom_add(room, &(pupil_options){.name = "李明", .lap = {.centre = {5, 0}}});
    pupil *second = classroom_add(room, &(pupil_options){.lap = {.centre = {9000, -4000}}});
    classroom_run(room, 1.5);
    pupil *late = add_at(room, 0, 0);
    classroom_run(room, 1);

    assert_int_equal(late->known.entries.count, 2);
    assert_string_equal(sight_of(late, first)->identity.name, "李明");
    assert_string_equal(sight_of(late, second)->identity.name, "Driver 2");
    assert_near(sight_of(late, second)->record.state.position.x, 9000, 0.01);
    assert_non_null(sight_of(first, late));
    assert_int_equal(session_welcome(late->session)->seat, 2);
    assert_memory_equal(&late->known.view.conditions, &dusk, sizeof dusk);
    classroom_free(room);
}

TEST(a_goodbye_frees_the_seat_and_a_lost_station_keeps_its_own)
{
    classroom *room = classroom_create(&(classroom_options){0});
    pupil *leaver = add_at(room, 0, 0);
    pupil *lost = add_at(room, 5, 0);
    pupil *stayer = add_at(room, 10, 0);
    classroom_run(room, SETTLE_S);
    session_say_goodbye(leaver->session);
    classroom_cut(room, lost);
    leaver->is_frozen = lost->is_frozen = true;
    classroom_run(room, 0.1);
    assert_int_equal(stayer->known.entries.count, 0);

    pupil *next = add_at(room, 0, 0);
    pupil *last = add_at(room, 15, 0);
    classroom_run(room, 1);
    assert_int_equal(session_welcome(next->session)->seat, 0);
    assert_int_equal(session_welcome(last->session)->seat, 3);
    assert_int_not_equal(next->known.view.own.id, leaver->known.view.own.id);
    classroom_free(room);
}

TEST(a_frozen_station_disappears_within_five_seconds_and_returns_as_itself)
{
    classroom *room = classroom_create(&(classroom_options){0});
    pupil *watcher = classroom_add(room, &(pupil_options){.lap = lap_at(0, 0), .quality = wide_area});
    pupil *frozen = classroom_add(room, &(pupil_options){.lap = lap_at(5, 0), .quality = wide_area});
    classroom_run(room, SETTLE_S);
    uint32_t id = frozen->known.view.own.id;
    frozen->is_frozen = true;
    classroom_run(room, 2);
    assert_non_null(sight_of(watcher, frozen));
    classroom_run(room, 2);
    assert_null(sight_of(watcher, frozen));

    frozen->is_frozen = false;
    classroom_run(room, 1);
    assert_int_equal(frozen->known.view.own.id, id);
    assert_int_equal(frozen->known.view.link_state, LINK_CONNECTED);
    assert_int_equal(session_count(frozen->session).reconnects, 1);
    assert_non_null(sight_of(watcher, frozen));
    assert_non_null(sight_of(frozen, watcher));
    classroom_free(room);
}

TEST(a_station_that_is_cut_off_before_the_hubs_first_packet_asks_again_at_once)
{
    classroom *room = classroom_create(&(classroom_options){0});
    pupil *joiner = add_at(room, 0, 0);
    channel_set_quality(joiner->down, (channel_quality){.loss_share = 1});
    classroom_run(room, 0.5);
    classroom_cut(room, joiner);
    channel_set_quality(joiner->down, (channel_quality){0});
    classroom_run(room, 3);
    assert_true(session_is_ready(joiner->session));
    classroom_free(room);
}

TEST(a_restarted_hub_takes_its_stations_back_and_their_clock_goes_on)
{
    classroom *room = classroom_create(&(classroom_options){0});
    pupil *one = classroom_add(room, &(pupil_options){.lap = lap_at(0, 0), .quality = wide_area});
    pupil *other = classroom_add(room, &(pupil_options){.lap = lap_at(5, 0), .quality = wide_area});
    classroom_run(room, 20);
    classroom_restart_hub(room);
    classroom_run(room, SETTLE_S);

    assert_near(classroom_hub_t(room), 20 + SETTLE_S, 0.1);
    assert_near(classroom_clock_error_s(room, other), 0, 0.1);
    assert_non_null(sight_of(one, other));
    assert_non_null(sight_of(other, one));
    classroom_free(room);
}

TEST(a_station_keeps_its_id_seat_and_name_through_a_restart_and_a_long_sleep)
{
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.02});
    pupil *leaver = add_at(room, 0, 0);
    pupil *stayer = add_at(room, 5, 0);
    classroom_run(room, 1);
    entity_identity before = stayer->known.view.own;
    assert_string_equal(before.name, "Driver 2");
    leaver->is_frozen = true;
    classroom_restart_hub(room);
    const lap things[] = {lap_at(0, 9), lap_at(0, 18), lap_at(0, 27)};
    add_laps(room, things, COUNT_OF(things));
    stayer->is_frozen = true;
    classroom_run(room, 1);
    for (int outage = 0; outage < 2; outage++) {
        stayer->is_frozen = false;
        classroom_run(room, SETTLE_S);
        assert_int_equal(session_count(stayer->session).reconnects, outage + 1);
        assert_int_equal(stayer->known.view.own.id, before.id);
        assert_int_equal(stayer->known.view.own.colour, before.colour);
        assert_string_equal(stayer->known.view.own.name, before.name);
        assert_int_equal(stayer->known.entries.count, COUNT_OF(things));
        stayer->is_frozen = true;
        classroom_run(room, 70);
    }
    classroom_free(room);
}

TEST(no_station_is_given_an_id_that_another_has_had)
{
    exchange *hub = exchange_create(&(exchange_options){.run = 1});
    uint32_t first = exchange_join(hub, 1, &(join_request){0}, 0).welcome.identity.id;
    exchange_advance(hub, 20);
    exchange_advance(hub, 100);
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    g_hash_table_add(given, GUINT_TO_POINTER(first));
    const uint32_t wanted[] = {first, 7, 7, 0, 8, 1024, 0, 1025, UINT32_MAX, 0};
    for (size_t index = 0; index < COUNT_OF(wanted); index++) {
        welcome answer = exchange_join(hub, 2 + index, &(join_request){.id = wanted[index]}, 100).welcome;
        assert_true(answer.identity.id != 0 && g_hash_table_add(given, GUINT_TO_POINTER(answer.identity.id)));
        assert_int_equal(answer.seat, index);
    }
    exchange_free(hub);
}

TEST(a_newcomer_locks_nobody_out_of_a_restarted_hub_whose_clock_can_be_moved_for_a_minute)
{
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.02});
    pupil *old = add_at(room, 0, 0);
    pupil *late = add_at(room, 10, 0);
    classroom_run(room, 20);
    late->is_frozen = true;
    classroom_suspend(room, old, 5);
    old->is_frozen = true;
    classroom_restart_hub(room);
    pupil *newcomer = add_at(room, 5, 0);
    classroom_run(room, 1);
    old->is_frozen = false;
    classroom_run(room, 6);
    assert_non_null(sight_of(old, newcomer));
    assert_non_null(sight_of(newcomer, old));
    assert_near(classroom_clock_error_s(room, newcomer), 0, 0.1);

    classroom_run(room, 60);
    late->is_frozen = false;
    classroom_run(room, 1);
    assert_int_equal(late->last_refusal, REFUSAL_OTHER_CLOCK);
    classroom_free(room);
}

TEST(a_full_hub_refuses_a_station_until_a_place_is_free)
{
    exchange *hub = exchange_create(&(exchange_options){.run = 1});

    for (uint64_t station = 0; station < MOST_STATIONS; station++)
        assert_int_equal(exchange_join(hub, station, &(join_request){0}, 0).welcome.seat, station);
    assert_int_equal(exchange_join(hub, MOST_STATIONS, &(join_request){0}, 0).refusal, REFUSAL_FULL);
    assert_int_equal(exchange_join(hub, 7, &(join_request){0}, 0).welcome.slot, 7);

    exchange_advance(hub, FIRST_PACKET_LIMIT_S + 1);
    assert_int_equal(exchange_join(hub, MOST_STATIONS, &(join_request){0}, FIRST_PACKET_LIMIT_S + 1).topic, DESK_JOIN);
    exchange_free(hub);
}

TEST(the_delay_from_each_driver_is_the_sum_of_both_links_and_follows_a_change)
{
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.001});
    pupil *near = classroom_add(room, &(pupil_options){.quality = {.delay_s = 0.03}});
    pupil *far = classroom_add(room, &(pupil_options){.quality = {.delay_s = 0.12}, .lap = {.centre = {50, 0}}});
    classroom_run(room, 5);
    assert_near(sight_of(near, far)->delay_s, 0.15, 0.01);
    assert_near(sight_of(far, near)->delay_s, 0.15, 0.01);
    assert_near(classroom_clock_error_s(room, far), 0, 0.001);

    channel_set_quality(far->up, (channel_quality){.delay_s = 0.4});
    channel_set_quality(far->down, (channel_quality){.delay_s = 0.4});
    classroom_run(room, 5);
    assert_near(sight_of(near, far)->delay_s, 0.43, 0.03);
    assert_int_equal(session_count(far->session).reconnects, 0);
    classroom_free(room);
}

TEST(a_near_observer_gets_every_record_and_a_far_one_few_but_enough)
{
    classroom *room = classroom_create(&(classroom_options){0});
    lap path = lap_at(0, 0);
    pupil *driver = classroom_add(room, &(pupil_options){.lap = path});
    pupil *beside = add_at(room, 4, 0);
    pupil *far = add_at(room, 400, 0);
    classroom_run(room, SETTLE_S);
    double worst_m = worst_error_m(room, far, driver->known.view.own.id, &path, 40);

    double sent = (double)session_count(driver->session).updates_sent;
    assert_between((double)sight_of(beside, driver)->update_count, sent - 2, sent);
    assert_between((double)sight_of(far, driver)->update_count, 1, sent / 2);
    assert_between(worst_m, interest_threshold_m(INTEREST_INSIDE), interest_threshold_m(INTEREST_NONE));
    classroom_free(room);
}

/* Pairs of drivers stand 2 km apart, so that each has one neighbour in a class of any size. */
static double bytes_to_one_of(int driver_count)
{
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.01});
    pupil *first = add_at(room, 0, 0);
    for (int index = 1; index < driver_count; index++)
        add_at(room, 2000 * (index / 2 % 8) + 5 * (index % 2), 2000 * floor(index / 16.0));
    classroom_run(room, SETTLE_S);
    assert_int_equal(first->known.entries.count, driver_count - 1);
    uint64_t before = first->bytes_sent_to_it;
    classroom_run(room, 5);
    double bytes = (double)(first->bytes_sent_to_it - before);
    classroom_free(room);
    return bytes;
}

TEST(bytes_to_a_station_do_not_grow_with_the_class)
{
    assert_near(bytes_to_one_of(96) / bytes_to_one_of(24), 1, 0.1);
}

TEST(hub_owned_entities_come_and_go_with_the_range_and_tighten_when_near)
{
    classroom *room = classroom_create(&(classroom_options){0});
    const lap laps[] = {lap_at(4, 0), {.centre = {3000, 0}}, {.centre = {16384, 0}}};
    add_laps(room, laps, COUNT_OF(laps));
    classroom_run(room, 0.1);
    pupil *beside = add_at(room, 0, 0);
    /* It passes the second at about 100 m/s, and is 2 km from it half a minute later. */
    pupil *passer = classroom_add(room, &(pupil_options){.lap = {{2000, 0}, 1000, 100, 0}});
    classroom_run(room, SETTLE_S);
    assert_non_null(ledger_find(&passer->known, THING(2)));
    assert_null(ledger_find(&beside->known, THING(2)));
    assert_null(ledger_find(&beside->known, THING(3)));

    assert_between(worst_error_m(room, beside, THING(1), &laps[0], 25), 0.001,
                   1.5 * interest_threshold_m(INTEREST_SENSITIVE));
    assert_null(ledger_find(&passer->known, THING(2)));

    world_remove_entity(classroom_world(room), THING(1));
    classroom_run(room, 0.1);
    assert_null(ledger_find(&beside->known, THING(1)));
    classroom_free(room);
}

TEST(a_station_that_stops_reading_is_sent_no_backlog_and_then_gets_the_present)
{
    classroom *room = classroom_create(&(classroom_options){0});
    lap laps[40];
    for (size_t index = 0; index < COUNT_OF(laps); index++)
        laps[index] = lap_at(0.2 * (double)index, 4);
    add_laps(room, laps, COUNT_OF(laps));
    classroom_run(room, 0.1);
    pupil *reader = add_at(room, 0, 0);
    pupil *stalled = add_at(room, 4, 0);
    classroom_run(room, SETTLE_S);

    size_t reader_before = reader->known.update_count;
    size_t stalled_before = stalled->known.update_count;
    stalled->is_not_reading = true;
    assert_between(worst_error_m(room, reader, THING(1), &laps[0], 2.8), 0,
                   1.5 * interest_threshold_m(INTEREST_SENSITIVE));
    stalled->is_not_reading = false;
    classroom_run(room, 0.005);
    double missed = (double)(reader->known.update_count - reader_before);
    assert_between((double)(stalled->known.update_count - stalled_before), 1, missed / 2.5);

    classroom_run(room, 0.3);
    assert_between(error_m(stalled, THING(1), &laps[0], classroom_hub_t(room)), 0, 0.05);
    assert_int_equal(session_count(stalled->session).reconnects, 0);
    classroom_free(room);
}

TEST(a_spectator_sees_round_its_viewpoint_and_is_not_seen)
{
    classroom *room = classroom_create(&(classroom_options){0});
    add_laps(room, &(lap){.centre = {5000, 10}}, 1);
    classroom_run(room, 0.1);
    pupil *spectator = classroom_add(room, &(pupil_options){.is_spectator = true, .lap = {.centre = {5000, 0}}});
    pupil *driver = add_at(room, 0, 0);
    classroom_run(room, SETTLE_S);
    assert_int_equal(spectator->known.entries.count, 2);
    assert_int_equal(driver->known.entries.count, 0);
    assert_int_equal(session_welcome(driver->session)->seat, 0);
    classroom_free(room);
}

TEST(a_pause_stops_the_world_and_what_it_moves_but_only_on_a_private_hub)
{
    for (int is_private = 0; is_private <= 1; is_private++) {
        classroom *room = classroom_create(&(classroom_options){.lets_stations_pause = is_private});
        lap path = lap_at(4, 0);
        add_laps(room, &path, 1);
        classroom_run(room, 0.1);
        pupil *driver = add_at(room, 0, 0);
        classroom_run(room, 1.9);
        session_ask_pause(driver->session, true);
        classroom_run(room, 8);
        double world_t = is_private ? 2 : 10;
        assert_near(world_clock_at(&driver->known.view.world_clock, 10), world_t, 0.02);
        xyz shown = ghost_at(&ledger_find(&driver->known, THING(1))->record, 10).position;
        assert_between(xy_distance(xy_of(shown), xy_of(lap_state_at(&path, world_t).position)), 0, 0.3);

        session_ask_pause(driver->session, false);
        classroom_run(room, 1);
        assert_near(world_clock_at(&driver->known.view.world_clock, 11), world_t + 1, 0.03);
        classroom_free(room);
    }
}

TEST(a_record_counts_for_its_sender_whatever_id_it_bears_and_not_when_dated_ahead)
{
    classroom *room = classroom_create(&(classroom_options){0});
    pupil *watcher = classroom_add(room, &(pupil_options){0});
    pupil *sender = classroom_add(room, &(pupil_options){.lap = {.centre = {5, 0}}});
    classroom_run(room, 2);
    sender->is_frozen = true;
    entity_record record = {.id = watcher->known.view.own.id, .state = {.t = 22, .position = {7, 0, 0}}};
    double monotonic_s = sender->known.view.clock.monotonic_s;
    session_publish(sender->session, &record, monotonic_s);
    classroom_run(room, 0.1);
    assert_near(sight_of(watcher, sender)->record.state.position.x, 5, 0.01);

    record.state.t = 2;
    session_publish(sender->session, &record, monotonic_s);
    classroom_run(room, 0.1);
    assert_near(sight_of(watcher, sender)->record.state.position.x, 7, 0.01);
    classroom_free(room);
}

enum {
    ROUGH_PUPILS = 5,
    ROUGH_ENTITIES = 6,
    ROUGH_SESSIONS = 40,
};

static void set_quality(pupil *changed, channel_quality quality)
{
    channel_set_quality(changed->up, quality);
    channel_set_quality(changed->down, quality);
}

static void do_mischief(classroom *room, pupil *victim, random_source *random)
{
    victim->is_frozen = random_chance(random, 0.2);
    victim->is_not_reading = random_chance(random, 0.2);
    double delay_s = random_between(random, 0, 0.3);
    set_quality(victim, (channel_quality){delay_s, delay_s / 10, random_chance(random, 0.1) ? 1 : 0.25});
    if (random_chance(random, 0.15))
        classroom_cut(room, victim);
}

/* Returns the session's hash. */
static uint64_t run_rough_session(uint64_t seed)
{
    random_source random = {seed};
    classroom *room = classroom_create(&(classroom_options){.seed = seed, .step_s = 0.01});
    lap laps[ROUGH_ENTITIES + ROUGH_PUPILS];
    for (size_t index = 0; index < COUNT_OF(laps); index++)
        laps[index] = lap_at(random_between(&random, 0, 150), random_between(&random, 0, 150));
    add_laps(room, laps, ROUGH_ENTITIES);
    classroom_run(room, 0.1);
    pupil *pupils[ROUGH_PUPILS];
    for (size_t index = 0; index < ROUGH_PUPILS; index++)
        pupils[index] = classroom_add(room, &(pupil_options){.lap = laps[ROUGH_ENTITIES + index]});
    classroom_run(room, 1);

    for (int round = 0; round < 20; round++) {
        do_mischief(room, pupils[random_below(&random, ROUGH_PUPILS)], &random);
        classroom_run(room, random_between(&random, 0, 1.5));
    }
    for (size_t index = 0; index < ROUGH_PUPILS; index++) {
        pupils[index]->is_frozen = pupils[index]->is_not_reading = false;
        set_quality(pupils[index], (channel_quality){0});
    }
    classroom_run(room, 2);

    for (size_t seer = 0; seer < ROUGH_PUPILS; seer++) {
        assert_int_equal(pupils[seer]->known.entries.count, COUNT_OF(laps) - 1);
        for (uint32_t index = 0; index < COUNT_OF(laps); index++) {
            uint32_t id = index < ROUGH_ENTITIES ? THING(index + 1) : pupils[index - ROUGH_ENTITIES]->known.view.own.id;
            if (id != pupils[seer]->known.view.own.id)
                assert_between(error_m(pupils[seer], id, &laps[index], classroom_hub_t(room)), 0,
                               1.25 * interest_threshold_m(INTEREST_NONE));
        }
    }
    uint64_t hash = classroom_hash(room);
    classroom_free(room);
    return hash;
}

TEST(after_losses_stalls_freezes_and_cuts_every_station_agrees)
{
    for (uint64_t seed = 0; seed < ROUGH_SESSIONS; seed++)
        run_rough_session(seed);
}

TEST(the_same_seed_gives_the_same_hash_and_another_seed_another)
{
    uint64_t hash = run_rough_session(1);
    assert_int_equal(run_rough_session(1), hash);
    assert_int_not_equal(run_rough_session(2), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stations_get_their_own_ids_and_seats_and_a_late_one_sees_everybody_at_once),
        cmocka_unit_test(a_goodbye_frees_the_seat_and_a_lost_station_keeps_its_own),
        cmocka_unit_test(a_frozen_station_disappears_within_five_seconds_and_returns_as_itself),
        cmocka_unit_test(a_station_that_is_cut_off_before_the_hubs_first_packet_asks_again_at_once),
        cmocka_unit_test(a_restarted_hub_takes_its_stations_back_and_their_clock_goes_on),
        cmocka_unit_test(a_station_keeps_its_id_seat_and_name_through_a_restart_and_a_long_sleep),
        cmocka_unit_test(no_station_is_given_an_id_that_another_has_had),
        cmocka_unit_test(a_newcomer_locks_nobody_out_of_a_restarted_hub_whose_clock_can_be_moved_for_a_minute),
        cmocka_unit_test(a_full_hub_refuses_a_station_until_a_place_is_free),
        cmocka_unit_test(the_delay_from_each_driver_is_the_sum_of_both_links_and_follows_a_change),
        cmocka_unit_test(a_near_observer_gets_every_record_and_a_far_one_few_but_enough),
        cmocka_unit_test(bytes_to_a_station_do_not_grow_with_the_class),
        cmocka_unit_test(hub_owned_entities_come_and_go_with_the_range_and_tighten_when_near),
        cmocka_unit_test(a_station_that_stops_reading_is_sent_no_backlog_and_then_gets_the_present),
        cmocka_unit_test(a_spectator_sees_round_its_viewpoint_and_is_not_seen),
        cmocka_unit_test(a_pause_stops_the_world_and_what_it_moves_but_only_on_a_private_hub),
        cmocka_unit_test(a_record_counts_for_its_sender_whatever_id_it_bears_and_not_when_dated_ahead),
        cmocka_unit_test(after_losses_stalls_freezes_and_cuts_every_station_agrees),
        cmocka_unit_test(the_same_seed_gives_the_same_hash_and_another_seed_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
