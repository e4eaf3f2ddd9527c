/* An instructor's commands, against stations with real cars in a simulated classroom. */

#include "city/ground.h"
#include "cockpit/cockpit.h"
#include "protocol/placing.h"
#include "school/commands.h"
#include "support/class/classroom.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"
#include "sync/ghost.h"

#include <glib.h>
#include <string.h>

#define SETTLE_S 0.5

/* Holds a little throttle, on endless flat asphalt. */
typedef struct learner {
    pupil *pupil;
    cockpit *car;
    vehicle_spec spec;
    double monotonic_s;
    json_t *last_order;
} learner;

typedef struct witness {
    GString *kinds;
    GByteArray *report;
    size_t seatings, returns;
} witness;

static void take_news(void *context, const news *item)
{
    const learner *self = context;
    cockpit_take_news(self->car, item, self->monotonic_s);
}

static const entity_record *step(void *context, double monotonic_s)
{
    learner *self = context;
    self->monotonic_s = monotonic_s;
    return cockpit_step(self->car, &(cockpit_input){.person = {.throttle = 0.3}}, monotonic_s).update;
}

static void take_order(void *context, note order)
{
    learner *self = context;
    json_decref(self->last_order);
    self->last_order = json_loadb((const char *)order.bytes, order.size, 0, NULL);
}

static void enrol(learner *self, classroom *room)
{
    error err;
    *self = (learner){0};
    assert_that(vehicle_spec_load(&self->spec, "hatchback", &err), "%s", err.message);
    const school *host = classroom_school(room);
    const city *town = school_stage_at(host, 0)->city->town;
    self->car = cockpit_create(&(cockpit_options){.town = town,
                                                  .spec = &self->spec,
                                                  .gearbox = GEARBOX_AUTOMATIC,
                                                  .start = city_start_place(town, (uint32_t)school_seat_count(host))});
    self->pupil = classroom_add(
        room, &(pupil_options){.quality = {.delay_s = 0.02}, .pilot = {self, take_news, step, take_order}});
    classroom_run(room, SETTLE_S);
}

static void dismiss(learner *self)
{
    cockpit_free(self->car);
    json_decref(self->last_order);
}

static classroom *open_room(const char *city_name, const char *load)
{
    return classroom_create(&(classroom_options){.step_s = VEHICLE_STEP_S, .city = city_name, .load = load});
}

static xy place_of(const learner *self)
{
    return xy_of(cockpit_read(self->car).motion.position);
}

static uint32_t id_of(const learner *self)
{
    return self->pupil->known.view.own.id;
}

static double figure_of(classroom *room, const char *list, size_t index, const char *key)
{
    json_auto_t *described = school_state(classroom_school(room));
    const json_t *value = json_object_get(json_array_get(json_object_get(described, list), index), key);
    assert_that(json_is_number(value) || json_is_boolean(value), "the state has no %s[%zu].%s", list, index, key);
    return json_is_boolean(value) ? json_is_true(value) : json_number_value(value);
}

TEST(one_pupil_is_paused_and_rewound_while_another_drives_on)
{
    classroom *room = open_room("pad", NULL);
    learner ann;
    learner bo;
    enrol(&ann, room);
    enrol(&bo, room);
    const json_t *worlds = json_object_get(classroom_command(room, "{\"do\":\"load\",\"separately\":true}"), "worlds");
    int anns_world = (int)json_integer_value(json_array_get(worlds, 0));
    classroom_run(room, 4);
    assert_int_equal(ann.pupil->known.entries.count, 0);
    cockpit_sample then = cockpit_read(ann.car);
    classroom_run(room, 2);
    xy two_seconds_on = place_of(&ann);

    classroom_command(room, "{\"do\":\"rewind\",\"world\":%d,\"world_t\":4.7,\"paused\":true}", anns_world);
    xy bo_before = place_of(&bo);
    classroom_run(room, 1);
    cockpit_sample again = cockpit_read(ann.car);
    assert_int_equal(again.attempt, 1);
    assert_near(again.world_t, 4, 1e-9);
    assert_between(xy_distance(place_of(&ann), xy_of(then.motion.position)), 0, 0.02);
    assert_near(again.readings.engine_rpm, then.readings.engine_rpm, 5);
    assert_near(figure_of(room, "stations", 0, "x"), then.motion.position.x, 0.05);
    assert_int_equal(cockpit_read(bo.car).attempt, 0);
    assert_between(xy_distance(place_of(&bo), bo_before), 3, INFINITY);

    classroom_command(room, "{\"do\":\"resume\",\"world\":%d}", anns_world);
    classroom_run(room, 2 + 0.02);
    assert_between(xy_distance(place_of(&ann), two_seconds_on), 0, 0.1);

    classroom_command(room, "{\"do\":\"load\"}");
    classroom_run(room, SETTLE_S);
    assert_int_equal(school_stage_count(classroom_school(room)), 1);
    assert_non_null(ledger_find(&ann.pupil->known, id_of(&bo)));
    assert_between(xy_distance(place_of(&bo),
                               xy_of(city_start_place(school_stage_at(classroom_school(room), 0)->city->town, 1).at)),
                   0, 1);
    classroom_free(room);
    dismiss(&ann);
    dismiss(&bo);
}

TEST(a_station_that_was_away_during_a_rewind_is_rewound_when_it_returns)
{
    classroom *room = open_room("pad", NULL);
    learner ann;
    enrol(&ann, room);
    classroom_run(room, 3 - SETTLE_S);
    xy then = place_of(&ann);
    classroom_run(room, 3);
    classroom_cut(room, ann.pupil);
    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":3,\"paused\":true}");
    classroom_run(room, 1);
    assert_int_equal(cockpit_read(ann.car).attempt, 1);
    assert_between(xy_distance(place_of(&ann), then), 0, 0.02);
    classroom_free(room);
    dismiss(&ann);
}

typedef struct census {
    double t;
    size_t count;
    xy sum;
} census;

static void count_entity(void *context, __attribute__((unused)) const entity_identity *identity,
                         const entity_record *record)
{
    census *self = context;
    self->count++;
    self->sum = xy_add(self->sum, xy_of(ghost_at(record, self->t).position));
}

static census take_census(const classroom *room)
{
    census taken = {.t = classroom_hub_t(room)};
    world_visit_entities(classroom_world(room), count_entity, &taken);
    return taken;
}

TEST(a_rewind_brings_the_traffic_back_as_it_was_and_it_drives_on_as_it_did)
{
    classroom *room =
        classroom_create(&(classroom_options){.city = "harbour", .load = "{\"traffic\":60,\"rain\":0.5}"});
    classroom_run(room, 10);
    census at_ten = take_census(room);
    classroom_run(room, 20);
    census at_thirty = take_census(room);
    /* Each ghost is within 2 m of the truth, and they err in all directions. */
    double tolerance_m = 15;
    assert_between(xy_distance(at_ten.sum, at_thirty.sum), 10 * tolerance_m, INFINITY);

    classroom_command(room, "{\"do\":\"conditions\",\"rain\":1}");
    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":10}");
    assert_int_equal(take_census(room).count, at_ten.count);
    assert_between(xy_distance(take_census(room).sum, at_ten.sum), 0, tolerance_m);
    assert_near(figure_of(room, "worlds", 0, "rain"), 0.5, 0);
    classroom_run(room, 20);
    assert_between(xy_distance(take_census(room).sum, at_thirty.sum), 0, tolerance_m);

    classroom_command(room, "{\"do\":\"traffic\",\"count\":120}");
    classroom_run(room, 20);
    assert_between((double)take_census(room).count, (double)at_thirty.count + 20, INFINITY);
    classroom_free(room);
}

TEST(old_moments_are_thinned_out_but_the_start_is_kept)
{
    classroom *room = classroom_create(&(classroom_options){.step_s = 0.1});
    classroom_run(room, 1500);
    const double asked_and_given[][2] = {{1450.5, 1450}, {1339, 1335}, {1019, 990}, {299, 0}};
    for (size_t index = 0; index < COUNT_OF(asked_and_given); index++) {
        const json_t *reply = classroom_command(room, "{\"do\":\"rewind\",\"world_t\":%g}", asked_and_given[index][0]);
        assert_near(json_number_at(reply, "world_t"), asked_and_given[index][1], 0);
    }
    classroom_free(room);
}

TEST(a_station_is_sent_for_a_new_city_and_waits_unseen_until_it_has_it)
{
    classroom *room = open_room("pad", NULL);
    pupil *slow = classroom_add(room, &(pupil_options){0});
    classroom_run(room, SETTLE_S);
    classroom_command(room, "{\"do\":\"load\",\"city\":\"harbour\",\"traffic\":0}");
    pupil *newcomer = classroom_add(room, &(pupil_options){0});
    classroom_run(room, SETTLE_S);

    city_offer offer;
    assert_true(city_order_decode(&offer, &slow->known.last_order));
    assert_true(slow->known.view.world_clock.is_paused && figure_of(room, "stations", 0, "loading") == 1);
    assert_int_equal(newcomer->known.entries.count, 0);
    assert_non_null(strstr(classroom_refusal(room, "{\"do\":\"reset\",\"station\":1}"), "loading a city"));

    session_set_city(slow->session, offer.digest);
    classroom_run(room, GHOST_HEARTBEAT_S + SETTLE_S);
    place_order start;
    assert_true(place_order_decode(&start, &slow->known.last_place_order));
    assert_false(slow->known.view.world_clock.is_paused);
    assert_int_equal(newcomer->known.entries.count, 1);
    assert_int_equal(session_count(slow->session).reconnects, 0);
    classroom_free(room);
}

TEST(a_car_that_already_stands_at_its_start_shows_at_once_in_a_new_lesson)
{
    classroom *room = open_room("pad", "{\"paused\":true}");
    learner ann;
    enrol(&ann, room);
    classroom_command(room, "{\"do\":\"load\",\"paused\":true}");
    classroom_run(room, 0.1);
    assert_near(figure_of(room, "stations", 0, "x"), place_of(&ann).x, 0.01);
    classroom_free(room);
    dismiss(&ann);
}

TEST(a_car_is_moved_and_reset_and_an_ended_lesson_stands_until_it_is_rewound)
{
    classroom *room = open_room("pad", "{\"paused\":true}");
    learner ann;
    enrol(&ann, room);
    xy start = place_of(&ann);
    classroom_command(room, "{\"do\":\"move\",\"station\":1,\"x\":100,\"y\":-50,\"heading\":1.5}");
    classroom_run(room, SETTLE_S);
    assert_between(xy_distance(place_of(&ann), (xy){100, -50}), 0, 0.05);
    assert_near(figure_of(room, "stations", 0, "heading"), 1.5, 0.01);

    classroom_command(room, "{\"do\":\"start\"}");
    classroom_run(room, 3);
    classroom_command(room, "{\"do\":\"end\"}");
    assert_non_null(strstr(classroom_refusal(room, "{\"do\":\"resume\"}"), "has ended"));
    classroom_command(room, "{\"do\":\"reset\",\"station\":1,\"to_start\":true}");
    classroom_run(room, SETTLE_S);
    assert_between(xy_distance(place_of(&ann), start), 0, 0.05);

    classroom_command(room, "{\"do\":\"rewind\",\"world_t\":0,\"paused\":false}");
    classroom_run(room, 1);
    assert_false(figure_of(room, "worlds", 0, "ended"));
    assert_near(cockpit_read(ann.car).world_t, 1, 0.01);
    classroom_free(room);
    dismiss(&ann);
}

TEST(settings_reach_a_station_again_after_a_lost_link_and_a_cut_force_reaches_newcomers)
{
    classroom *room = open_room("pad", NULL);
    learner ann;
    learner late;
    enrol(&ann, room);
    classroom_command(
        room, "{\"do\":\"seat\",\"station\":1,\"pupil\":\"p7\",\"name\":\"李明\",\"profile\":\"[profile]\\n\"}");
    classroom_command(room, "{\"do\":\"delay\",\"station\":1,\"ms\":150}");
    classroom_run(room, 2);
    xy before = place_of(&ann);
    classroom_cut(room, ann.pupil);
    classroom_command(room, "{\"do\":\"force\",\"on\":false}");
    enrol(&late, room);

    json_auto_t *expected =
        json_pack("{sb sf ss ss}", "force", false, "delay_s", 0.15, "name", "李明", "profile", "[profile]\n");
    assert_true(json_equal(ann.last_order, expected));
    assert_between(xy_distance(place_of(&ann), before), 0.1, 5);
    assert_true(json_is_false(json_object_get(late.last_order, "force")));

    classroom_command(room, "{\"do\":\"say\",\"station\":2,\"text\":\"Mirror!\"}");
    classroom_command(room, "{\"do\":\"remove\",\"station\":1}");
    classroom_run(room, 1);
    assert_string_equal(json_string_value(json_object_get(late.last_order, "text")), "Mirror!");
    assert_null(json_object_get(ann.last_order, "text"));
    assert_int_equal(ann.pupil->known.view.link_state, LINK_REMOVED);
    assert_int_equal(school_seat_count(classroom_school(room)), 1);
    classroom_free(room);
    dismiss(&ann);
    dismiss(&late);
}

static void note_happening(void *context, const happening *what)
{
    const witness *self = context;
    assert_null(json_object_get(what->details, "profile"));
    if (strcmp(what->kind, "command") != 0)
        g_string_append_printf(self->kinds, "%s@%.0f ", what->kind, what->world_t);
}

static void note_seating(void *context, __attribute__((unused)) seat *who, bool is_back)
{
    witness *self = context;
    ++*(is_back ? &self->returns : &self->seatings);
}

static void note_report(void *context, __attribute__((unused)) seat *who, note report,
                        __attribute__((unused)) double now_t)
{
    const witness *self = context;
    g_byte_array_append(self->report, report.bytes, (guint)report.size);
}

static void note_input(__attribute__((unused)) void *context, const school_input *input)
{
    if (input->kind == INPUT_COMMAND)
        assert_null(memmem(input->bytes, input->size, "private", strlen("private")));
}

static void add_witness(void *context, school *host)
{
    school_add_part(host, (school_part){.context = context,
                                        .happened = note_happening,
                                        .seated = note_seating,
                                        .reported = note_report,
                                        .took = note_input});
}

TEST(a_part_hears_of_what_happens_and_gets_the_largest_report_whole_over_a_lossy_link)
{
    witness seen = {.kinds = g_string_new(""), .report = g_byte_array_new()};
    classroom *room = classroom_create(&(classroom_options){.add_parts = add_witness, .context = &seen});
    pupil *sender = classroom_add(room, &(pupil_options){0});
    classroom_run(room, 2);
    classroom_command(room, "{\"do\":\"mark\",\"text\":\"here\"}");
    classroom_command(room, "{\"do\":\"pause\"}");
    classroom_command(room, "{\"do\":\"seat\",\"station\":1,\"pupil\":\"p7\",\"profile\":\"private\"}");
    classroom_cut(room, sender);
    classroom_run(room, 2);
    assert_string_equal(seen.kinds->str, "load@0 joined@0 mark@2 pause@2 left@2 joined@0 ");
    assert_true(seen.seatings == 2 && seen.returns == 1);

    g_autofree uint8_t *bytes = g_malloc(LARGEST_NOTE_BYTES);
    for (size_t index = 0; index < LARGEST_NOTE_BYTES; index++)
        bytes[index] = (uint8_t)(index % 251);
    channel_set_quality(sender->up, (channel_quality){.loss_share = 0.1});
    assert_true(session_report(sender->session, (note){REPORT_PICTURE, bytes, LARGEST_NOTE_BYTES}));
    classroom_run(room, 5);
    assert_int_equal(seen.report->len, LARGEST_NOTE_BYTES);
    assert_memory_equal(seen.report->data, bytes, LARGEST_NOTE_BYTES);
    classroom_free(room);
    g_string_free(seen.kinds, TRUE);
    g_byte_array_unref(seen.report);
}

TEST(a_wrong_command_is_refused_with_its_key_and_changes_nothing)
{
    classroom *room = open_room("pad", NULL);
    classroom_add(room, &(pupil_options){0});
    classroom_run(room, SETTLE_S);
    json_auto_t *before = school_state(classroom_school(room));
    const char *const wrong[][2] = {
        {"[]", "JSON object"},
        {"{\"do\":\"fly\"}", " rewind "},
        {"{\"do\":\"pause\",\"wrold\":1}", "no \"wrold\""},
        {"{\"do\":\"pause\",\"world\":9}", "\"world\""},
        {"{\"do\":\"pause\",\"world\":1.5}", "\"world\""},
        {"{\"do\":\"rewind\"}", "\"world_t\""},
        {"{\"do\":\"rewind\",\"world_t\":99}", "\"world_t\""},
        {"{\"do\":\"conditions\",\"hour\":3,\"rain\":2}", "\"rain\""},
        {"{\"do\":\"force\",\"on\":\"no\"}", "\"on\""},
        {"{\"do\":\"delay\",\"ms\":1e9}", "\"ms\""},
        {"{\"do\":\"say\",\"text\":\"a\\u001b[2J\"}", "\"text\""},
        {"{\"do\":\"move\",\"station\":1,\"x\":1e300,\"y\":0}", "\"x\""},
        {"{\"do\":\"remove\",\"station\":7}", "\"station\""},
        {"{\"do\":\"seat\",\"station\":1,\"profile\":3}", "\"profile\""},
        {"{\"do\":\"load\",\"city\":\"absent.osm\"}", "absent.osm"},
        {"{\"do\":\"load\",\"city\":7}", "\"city\""},
        {"{\"do\":\"load\",\"lesson\":\"absent\"}", "absent"},
        {"{\"do\":\"load\",\"stations\":[1,1]}", "\"stations\""},
        {"{\"do\":\"load\",\"seed\":-1,\"separately\":true}", "\"seed\""},
    };
    for (size_t index = 0; index < COUNT_OF(wrong); index++) {
        const char *refused = classroom_refusal(room, wrong[index][0]);
        assert_that(strstr(refused, wrong[index][1]) != NULL, "%s gave: %s", wrong[index][0], refused);
    }
    json_auto_t *after = school_state(classroom_school(room));
    assert_true(json_equal(before, after));
    classroom_free(room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_pupil_is_paused_and_rewound_while_another_drives_on),
        cmocka_unit_test(a_station_that_was_away_during_a_rewind_is_rewound_when_it_returns),
        cmocka_unit_test(a_rewind_brings_the_traffic_back_as_it_was_and_it_drives_on_as_it_did),
        cmocka_unit_test(old_moments_are_thinned_out_but_the_start_is_kept),
        cmocka_unit_test(a_station_is_sent_for_a_new_city_and_waits_unseen_until_it_has_it),
        cmocka_unit_test(a_car_that_already_stands_at_its_start_shows_at_once_in_a_new_lesson),
        cmocka_unit_test(a_car_is_moved_and_reset_and_an_ended_lesson_stands_until_it_is_rewound),
        cmocka_unit_test(settings_reach_a_station_again_after_a_lost_link_and_a_cut_force_reaches_newcomers),
        cmocka_unit_test(a_part_hears_of_what_happens_and_gets_the_largest_report_whole_over_a_lossy_link),
        cmocka_unit_test(a_wrong_command_is_refused_with_its_key_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
