/* Traffic in a running school, as its drivers are sent it. */

#include "support/class/classroom.h"
#include "support/testing.h"

#define SIGHT_M 300.0
#define TOUCHING_M 1.5
#define CAR_AND_GAP_M 6.5

typedef struct sighting {
    entity_identity identity;
    motion_state state;
} sighting;

typedef ARRAY(sighting) sightings;

static void note_entity(void *context, const entity_identity *identity, const entity_record *record)
{
    if (!identity->is_driver)
        ARRAY_PUSH((sightings *)context, (sighting){*identity, record->state});
}

static sightings look(const classroom *room)
{
    sightings seen = {0};
    world_visit_entities(classroom_world(room), note_entity, &seen);
    return seen;
}

static bool has_id(const sightings *seen, uint32_t id)
{
    for (size_t index = 0; index < seen->count; index++)
        if (seen->items[index].identity.id == id)
            return true;
    return false;
}

static classroom *open_room(const char *load)
{
    return classroom_create(&(classroom_options){.city = "harbour", .load = load, .step_s = 0.01});
}

TEST(more_traffic_comes_out_of_sight_and_renumbers_nobody)
{
    static const char *const loads[] = {"{\"traffic\":0}", "{\"traffic\":100}"};
    for (size_t load = 0; load < 2; load++) {
        classroom *room = open_room(loads[load]);
        xy place = xy_of(city_start_place(school_stage_at(classroom_school(room), 0)->city->town, 0).at);
        classroom_add(room, &(pupil_options){.name = "Driver", .lap = {.centre = place}});
        classroom_run(room, 3);
        sightings before = look(room);
        classroom_command(room, "{\"do\":\"traffic\",\"count\":300}");
        classroom_run(room, 3);
        sightings after = look(room);
        assert_between((double)after.count, (double)before.count + 20, INFINITY);
        for (const sighting *each = after.items; each < after.items + after.count; each++)
            if (!has_id(&before, each->identity.id))
                assert_between(xy_distance(xy_of(each->state.position), place), SIGHT_M, INFINITY);
        ARRAY_FREE(&before);
        ARRAY_FREE(&after);
        classroom_free(room);
    }
}

TEST(a_vehicle_that_a_driver_hits_stops_with_its_warning_lamps_on)
{
    classroom *room = open_room("{\"traffic\":100}");
    school *host = classroom_school(room);
    classroom_add(room, &(pupil_options){.name = "Driver"});
    classroom_run(room, 10);
    sightings before = look(room);
    const sighting *struck = before.items;
    while (struck->identity.model != BODY_SALOON || xyz_length(struck->state.velocity) < 5)
        assert_true(++struck < before.items + before.count);
    seat *driver = (seat *)school_seat_at(host, 0);
    school_announce(
        host,
        (happening){.kind = "collision",
                    .stage = driver->stage,
                    .seat = driver,
                    .has_place = true,
                    .place = xyz_sub(struck->state.position, xyz_scale(xyz_unit(struck->state.velocity), 4)),
                    .details = json_pack("{sIsf}", "struck", (json_int_t)struck->identity.id, "closing_speed", 6.0)});
    classroom_run(room, 8);
    sightings after = look(room);
    const sighting *later = after.items;
    while (later->identity.id != struck->identity.id)
        assert_true(++later < after.items + after.count);
    assert_near(xyz_length(later->state.velocity), 0, 0.1);
    assert_int_equal(later->state.lamps & (LAMP_LEFT | LAMP_RIGHT), LAMP_LEFT | LAMP_RIGHT);
    ARRAY_FREE(&before);
    ARRAY_FREE(&after);
    classroom_free(room);
}

static size_t count_near(const sightings *seen, xy place)
{
    size_t count = 0;
    for (size_t index = 0; index < seen->count; index++)
        count += xy_distance(xy_of(seen->items[index].state.position), place) < TOUCHING_M;
    return count;
}

/* Behind another, so it will not move off in the moment that joining takes. */
static bool is_queueing(const sightings *seen, const sighting *asked)
{
    xy ahead = xy_add_scaled(xy_of(asked->state.position), xy_from_heading(asked->state.heading_rad), CAR_AND_GAP_M);
    return asked->identity.model <= BODY_VAN && (asked->state.lamps & LAMP_BRAKE) != 0 &&
           xy_length(xy_of(asked->state.velocity)) < 0.1 && fabs(asked->state.position.z) < 2.5 &&
           count_near(seen, ahead) > 0;
}

TEST(a_vehicle_makes_way_for_a_driver_who_appears_on_it)
{
    classroom *room = open_room("{\"traffic\":400}");
    classroom_run(room, 25);
    sightings before = look(room);
    size_t index = 0;
    while (index < before.count && !is_queueing(&before, &before.items[index]))
        index++;
    assert_that(index < before.count, "nobody is queueing");
    xy place = xy_of(before.items[index].state.position);
    classroom_add(room, &(pupil_options){.name = "Latecomer", .lap = {.centre = place}});
    classroom_run(room, 2);
    sightings after = look(room);
    assert_false(has_id(&after, before.items[index].identity.id));
    assert_int_equal(count_near(&after, place), 0);
    ARRAY_FREE(&before);
    ARRAY_FREE(&after);
    classroom_free(room);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vehicle_that_a_driver_hits_stops_with_its_warning_lamps_on),
        cmocka_unit_test(more_traffic_comes_out_of_sight_and_renumbers_nobody),
        cmocka_unit_test(a_vehicle_makes_way_for_a_driver_who_appears_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
