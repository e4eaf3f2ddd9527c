#include "city/lookup.h"
#include "import/resolve.h"
#include "motion/outline.h"
#include "support/driving/placing.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"
#include "traffic/audit.h"
#include "traffic/parked.h"

#include <glib.h>
#include <stdio.h>

#define STEP_S 0.1
#define DEGREES_PER_KM 0.009

typedef struct street_scene {
    city *town;
    traffic *users;
    double t;
    traffic_outsider outsiders[2];
    size_t outsider_count;
    int touches; /* of an outsider, by a vehicle */
} street_scene;

static city *open_city(const char *name)
{
    error err;
    g_autofree char *path = city_resolve(name, &err);
    city *town = path != NULL ? city_open(path, &err) : NULL;
    assert_that(town != NULL, "%s", err.message);
    return town;
}

/* A main road, 3 km from west to east, which a side road crosses at the origin. */
static street_scene open_crossroads(const char *node_tags, int lanes)
{
    const char *map =
        scratch_file("crossroads.osm",
                     text_of("<osm version='0.6'><node id='1' lat='0' lon='0'>%s</node>"
                             "<node id='2' lat='0' lon='%g'/><node id='3' lat='0' lon='%g'/><node id='4' lat='%g' "
                             "lon='0'/><node id='5' lat='%g' lon='0'/>"
                             "<way id='1'><nd ref='2'/><nd ref='1'/><nd ref='3'/><tag k='highway' v='primary'/><tag "
                             "k='lanes' v='%d'/><tag k='maxspeed' v='50'/><tag k='driving_side' v='right'/></way>"
                             "<way id='2'><nd ref='4'/><nd ref='1'/><nd ref='5'/><tag k='highway' "
                             "v='residential'/><tag k='lanes' v='2'/></way></osm>",
                             node_tags, -1.5 * DEGREES_PER_KM, 1.5 * DEGREES_PER_KM, -0.3 * DEGREES_PER_KM,
                             0.3 * DEGREES_PER_KM, lanes));
    street_scene self = {.town = open_city(map)};
    self.users = traffic_create(self.town, &(traffic_options){.seed = 1});
    return self;
}

static void close_scene(street_scene *self)
{
    traffic_free(self->users);
    city_close(self->town);
}

static lane_match lane_at(const street_scene *self, xy place, xy forward)
{
    lane_match match =
        city_nearest_lane(self->town, &(lane_query){.at = xyz_at(place, 0), .forward = forward, .is_roads_only = true});
    assert_int_not_equal(match.lane, CITY_NONE);
    return match;
}

static lane_match eastbound_at(const street_scene *self, double x)
{
    return lane_at(self, (xy){x, -8}, (xy){1, 0});
}

static size_t place(street_scene *self, lane_match where, traffic_placing placing)
{
    placing.lane = where.lane;
    placing.along_m = where.foot.along_m;
    return traffic_place(self->users, &placing);
}

static void add_outsider(street_scene *self, body_model model, xyz at, double heading_rad, double speed_m_s)
{
    self->outsiders[self->outsider_count] =
        (traffic_outsider){(uint32_t)self->outsider_count + 1,
                           model,
                           {.position = at,
                            .heading_rad = heading_rad,
                            .velocity = xyz_at(xy_scale(xy_from_heading(heading_rad), speed_m_s), 0)},
                           false};
    self->outsider_count++;
}

static outline outline_at(body_model model, const motion_state *state)
{
    return outline_of_body(model, xy_of(state->position), xy_from_heading(state->heading_rad));
}

static void run_for(street_scene *self, double duration_s)
{
    for (long step = lround(duration_s / STEP_S); step > 0; step--) {
        self->t += STEP_S;
        for (traffic_outsider *outsider = self->outsiders; outsider < self->outsiders + self->outsider_count;
             outsider++)
            outsider->state.position = xyz_add(outsider->state.position, xyz_scale(outsider->state.velocity, STEP_S));
        traffic_step(self->users, self->t, STEP_S, self->outsiders, self->outsider_count);
        for (size_t pair = 0; pair < traffic_user_count(self->users) * self->outsider_count; pair++) {
            traffic_user user = traffic_user_at(self->users, pair / self->outsider_count);
            const traffic_outsider *outsider = &self->outsiders[pair % self->outsider_count];
            outline one = outline_at(user.model, &user.state), other = outline_at(outsider->model, &outsider->state);
            self->touches += user.serial != 0 && outlines_overlap(&one, &other, &(overlap){0});
        }
    }
}

static xy place_of(const street_scene *self, size_t index)
{
    return xy_of(traffic_user_at(self->users, index).state.position);
}

TEST(a_platoon_settles_at_the_closed_form_gap)
{
    street_scene self = open_crossroads("", 2);
    const double speed_m_s = 7, wanted_m_s = 11, time_gap_s = 1.5;
    place(&self, eastbound_at(&self, -1300), (traffic_placing){.speed_m_s = speed_m_s, .top_speed_m_s = speed_m_s});
    for (int follower = 1; follower <= 4; follower++)
        place(&self, eastbound_at(&self, -1300 - 35 * follower),
              (traffic_placing){.speed_m_s = speed_m_s, .top_speed_m_s = wanted_m_s, .time_gap_s = time_gap_s});
    run_for(&self, 150);
    double gap_m = (2 + speed_m_s * time_gap_s) / sqrt(1 - pow(speed_m_s / wanted_m_s, 4));
    for (size_t follower = 1; follower <= 4; follower++)
        assert_near(place_of(&self, follower - 1).x - place_of(&self, follower).x -
                        body_shape_of(BODY_HATCHBACK)->length_m,
                    gap_m, 0.01 * gap_m);
    close_scene(&self);
}

TEST(a_queue_discharges_at_a_real_rate)
{
    enum {
        QUEUED = 60,
        FIRST_COUNTED = 4
    };
    street_scene self = open_crossroads("", 2);
    add_outsider(&self, BODY_BEAM, (xyz){-700, 0, 0}, M_PI_2, 0);
    for (int car = 0; car < QUEUED; car++)
        place(&self, eastbound_at(&self, -710 - 8 * car), (traffic_placing){.model = BODY_SALOON});
    run_for(&self, 90);
    self.outsider_count = 0;
    double passed_t[QUEUED];
    for (size_t car = 0; car < QUEUED; car++) {
        while (place_of(&self, car).x < -700 && self.t < 400)
            run_for(&self, STEP_S);
        passed_t[car] = self.t;
    }
    /* As saturation flow is measured: from the fourth car on. */
    double short_queue = 3600 * (15 - FIRST_COUNTED) / (passed_t[14] - passed_t[FIRST_COUNTED - 1]),
           long_queue = 3600 * (QUEUED - FIRST_COUNTED) / (passed_t[QUEUED - 1] - passed_t[FIRST_COUNTED - 1]);
    printf("discharge: %.0f an hour over 15 cars, %.0f over %d\n", short_queue, long_queue, QUEUED);
    assert_between(short_queue, 1600, 2100);
    assert_between(long_queue, 1600, 2100);
    close_scene(&self);
}

TEST(one_who_waits_at_a_light_is_neither_hit_nor_passed)
{
    street_scene self = open_crossroads("<tag k='highway' v='traffic_signals'/>", 2);
    lane_match line = eastbound_at(&self, -15);
    add_outsider(&self, BODY_HATCHBACK, line.foot.pose.at, 0, 0);
    size_t car = place(&self, eastbound_at(&self, -200), (traffic_placing){.speed_m_s = 14});
    run_for(&self, 200);
    assert_between(place_of(&self, car).x, -32, -21);
    assert_int_equal(self.touches, 0);
    close_scene(&self);
}

TEST(a_stopped_car_and_a_cone_are_passed_when_the_way_is_clear)
{
    for (int lanes = 2; lanes <= 4; lanes += 2) {
        street_scene self = open_crossroads("", lanes);
        add_outsider(&self, BODY_VAN, eastbound_at(&self, -900).foot.pose.at, 0, 0);
        add_outsider(&self, BODY_CONE, eastbound_at(&self, -700).foot.pose.at, 0, 0);
        size_t car = place(&self, eastbound_at(&self, -1000), (traffic_placing){.speed_m_s = 10});
        place(&self, lane_at(&self, (xy){-740, 8}, (xy){-1, 0}), (traffic_placing){.speed_m_s = 12});
        audit *judge = audit_create(self.town);
        while (self.t < 62) {
            run_for(&self, STEP_S);
            audit_look(judge, self.users, self.t);
        }
        assert_between(place_of(&self, car).x, -650, 0);
        assert_near(place_of(&self, car).y, self.outsiders[0].state.position.y, 0.1);
        assert_int_equal(self.touches, 0);
        assert_int_equal(audit_verdict(judge).collisions, 0);
        audit_free(judge);
        close_scene(&self);
    }
}

TEST(a_side_road_gives_way_to_a_person_on_the_main_road)
{
    for (int start = 0; start < 12; start++) {
        street_scene self = open_crossroads("", 2);
        add_outsider(&self, BODY_HATCHBACK, eastbound_at(&self, -60 - 12 * start).foot.pose.at, 0, 13);
        size_t car = place(&self, lane_at(&self, (xy){2, -50}, (xy){0, 1}), (traffic_placing){.speed_m_s = 8});
        while (self.outsiders[0].state.position.x < 15)
            run_for(&self, STEP_S);
        assert_int_equal(self.touches, 0);
        self.outsider_count = 0;
        run_for(&self, 15);
        assert_between(xy_length(place_of(&self, car)), 20, 400);
        assert_between(place_of(&self, car).y, -10, 400);
        close_scene(&self);
    }
}

TEST(traffic_brakes_for_a_fool_who_cuts_across)
{
    for (int start = 0; start < 12; start++) {
        street_scene self = open_crossroads("", 2);
        add_outsider(&self, BODY_HATCHBACK, (xyz){-500, -30 - 2 * start, 0}, M_PI_2, 6);
        place(&self, eastbound_at(&self, -590), (traffic_placing){.speed_m_s = 13});
        run_for(&self, 15);
        assert_int_equal(self.touches, 0);
        close_scene(&self);
    }
}

static traffic_verdict judge_city(const city *town, traffic_options options, double duration_s)
{
    traffic *users = traffic_create(town, &options);
    audit *judge = audit_create(town);
    for (long step = 1; step <= lround(duration_s / STEP_S); step++) {
        traffic_step(users, (double)step * STEP_S, STEP_S, NULL, 0);
        audit_look(judge, users, (double)step * STEP_S);
    }
    traffic_verdict verdict = audit_verdict(judge);
    audit_free(judge);
    traffic_free(users);
    return verdict;
}

static void assert_behaves(const char *name, size_t vehicles)
{
    city *town = open_city(name);
    traffic_verdict verdict =
        judge_city(town, (traffic_options){.seed = 5, .vehicles = vehicles, .pedestrians = vehicles / 2}, 300);
    assert_int_equal(verdict.vehicles, vehicles);
    assert_int_equal(verdict.pedestrians, vehicles / 2);
    assert_int_equal(verdict.collisions, 0);
    assert_int_equal(verdict.red_lights_run, 0);
    assert_int_equal(verdict.removed, 0);
    assert_between((double)verdict.stuck, 0, 0.0099 * (double)vehicles);
    assert_between(verdict.mean_speed_m_s, 3, 14);
    city_close(town);
}

TEST(traffic_behaves_in_the_bundled_town)
{
    assert_behaves("harbour", 500);
}

TEST(traffic_behaves_in_a_real_city)
{
    assert_behaves(reference_path_or_skip("maps/monaco.osm.pbf"), 250);
}

TEST(only_those_who_would_hit_a_comer_make_way)
{
    street_scene self = open_crossroads("", 2);
    size_t ahead = place(&self, eastbound_at(&self, -480), (traffic_placing){0});
    size_t under = place(&self, eastbound_at(&self, -499), (traffic_placing){0});
    size_t oncoming = place(&self, lane_at(&self, (xy){-495, 8}, (xy){-1, 0}), (traffic_placing){.speed_m_s = 13});
    size_t too_fast = place(&self, eastbound_at(&self, -809), (traffic_placing){.speed_m_s = 13});
    size_t in_time = place(&self, eastbound_at(&self, -890), (traffic_placing){.speed_m_s = 13});
    add_outsider(&self, BODY_HATCHBACK, eastbound_at(&self, -500).foot.pose.at, 0, 0);
    add_outsider(&self, BODY_HATCHBACK, eastbound_at(&self, -800).foot.pose.at, 0, 0);
    traffic_make_way(self.users, &self.outsiders[0]);
    traffic_make_way(self.users, &self.outsiders[1]);
    for (size_t index = 0; index < traffic_user_count(self.users); index++)
        assert_int_equal(traffic_user_at(self.users, index).serial != 0,
                         index == ahead || index == oncoming || index == in_time);
    assert_int_equal(traffic_user_at(self.users, under).serial + traffic_user_at(self.users, too_fast).serial, 0);
    close_scene(&self);
}

/* Vehicles are taken away whatever they are doing: changing lane, overtaking, or part way through a junction. */
TEST(traffic_survives_removals_and_changes_of_number_and_is_the_same_after_a_rewind)
{
    city *town = open_city("harbour");
    traffic *users = traffic_create(town, &(traffic_options){.seed = 7, .vehicles = 500, .pedestrians = 100});
    void *saved = traffic_save(users);
    uint64_t hashes[2];
    for (size_t attempt = 0; attempt < 2; attempt++) {
        traffic_restore(users, saved);
        audit *judge = audit_create(town);
        for (size_t step = 1; step <= 2400; step++) {
            traffic_user chosen = traffic_user_at(users, step % traffic_vehicle_count(users));
            if (chosen.serial != 0 && (chosen.state.lamps & (LAMP_LEFT | LAMP_RIGHT)) != 0) {
                traffic_make_room(users, xy_of(chosen.state.position), 10);
                assert_int_equal(traffic_user_at(users, step % traffic_vehicle_count(users)).serial, 0);
            }
            if (step % 600 == 0)
                traffic_set_numbers(users, step % 1200 == 0 ? 600 : 300, 100);
            traffic_step(users, (double)step * STEP_S, STEP_S, NULL, 0);
            audit_look(judge, users, (double)step * STEP_S);
        }
        traffic_verdict verdict = audit_verdict(judge);
        assert_int_equal(verdict.collisions, 0);
        assert_int_equal(verdict.stuck, 0);
        hashes[attempt] = verdict.hash;
        audit_free(judge);
    }
    assert_int_equal(hashes[0], hashes[1]);
    traffic_discard(saved);
    traffic_free(users);
    city_close(town);
}

TEST(the_seed_decides_the_hash)
{
    city *town = open_city("harbour");
    uint64_t hash = judge_city(town, (traffic_options){.seed = 1, .vehicles = 100, .pedestrians = 30}, 30).hash;
    assert_int_equal(judge_city(town, (traffic_options){.seed = 1, .vehicles = 100, .pedestrians = 30}, 30).hash, hash);
    assert_int_not_equal(judge_city(town, (traffic_options){.seed = 2, .vehicles = 100, .pedestrians = 30}, 30).hash,
                         hash);
    city_close(town);
}

TEST(nobody_comes_or_goes_near_a_driver)
{
    enum {
        VEHICLES = 150,
        USERS = 200
    };
    street_scene self = {.town = open_city("harbour")};
    self.users = traffic_create(
        self.town, &(traffic_options){.vehicles = VEHICLES, .pedestrians = USERS - VEHICLES, .is_gathered = true});
    add_outsider(&self, BODY_HATCHBACK, (xyz){-900, -900, 500}, M_PI_4, 14);
    self.outsiders[0].is_watching = true;
    traffic_user before[USERS];
    int changes = 0;
    for (int step = 0; step < 1500; step++) {
        for (size_t index = 0; index < USERS; index++)
            before[index] = traffic_user_at(self.users, index);
        run_for(&self, STEP_S);
        for (size_t index = 0; index < USERS; index++) {
            traffic_user now = traffic_user_at(self.users, index), changed = now.serial != 0 ? now : before[index];
            if (now.serial == before[index].serial)
                continue;
            changes++;
            assert_between(xy_distance(xy_of(changed.state.position), xy_of(self.outsiders[0].state.position)),
                           index < VEHICLES ? 700 : 320, INFINITY);
        }
    }
    assert_between(changes, 50, INFINITY);
    close_scene(&self);
}

/* Between equal cars at 4 m/s, with a restitution of 0.2, the struck one gains 2.4 m/s, and loses it at 7 m/s². */
TEST(a_struck_car_is_pushed_aside_stands_and_then_drives_back_onto_its_line)
{
    const xy sides[] = {{-4.2, 0}, {0.4, -3}};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        street_scene self = open_crossroads("", 2);
        size_t car = place(&self, eastbound_at(&self, -900), (traffic_placing){0});
        xy before = place_of(&self, car);
        traffic_knock(self.users, car, &(traffic_outsider){.state.position = xyz_at(xy_add(before, sides[side]), 0)},
                      4);
        run_for(&self, 9);
        assert_near(place_of(&self, car).x - before.x, side == 0 ? 0.411 : 0, 0.01);
        assert_near(place_of(&self, car).y - before.y, side == 1 ? 0.411 : 0, 0.01);
        assert_int_equal(traffic_user_at(self.users, car).state.lamps & (LAMP_LEFT | LAMP_RIGHT),
                         LAMP_LEFT | LAMP_RIGHT);
        run_for(&self, 15);
        assert_between(place_of(&self, car).x - before.x, 40, 200);
        assert_near(place_of(&self, car).y, before.y, 0.01);
        close_scene(&self);
    }
}

/* A one-way road from x = -1500 to 1500, with no way back. */
static street_scene open_through_road(size_t vehicles)
{
    sketch map = sketch_begin(IN_GERMANY);
    sketch_way(&map, "-1500,0 1500,0", "highway=primary&oneway=yes&lanes=1&maxspeed=50");
    street_scene self = {.town = open_city(scratch_file("through.osm", sketch_to_xml(&map)))};
    self.users = traffic_create(self.town, &(traffic_options){.seed = 1, .vehicles = vehicles});
    return self;
}

TEST(traffic_enters_and_leaves_a_road_that_is_on_no_circuit)
{
    street_scene self = open_through_road(1);
    assert_int_not_equal(traffic_user_at(self.users, 0).serial, 0);
    audit *judge = audit_create(self.town);
    uint64_t laps = 0;
    while (self.t < 1500) {
        traffic_user before = traffic_user_at(self.users, 0);
        run_for(&self, STEP_S);
        audit_look(judge, self.users, self.t);
        if (traffic_user_at(self.users, 0).serial == before.serial)
            continue;
        laps++;
        assert_between(before.state.position.x, 1485, 1500);
        assert_between(before.state.velocity.x, 4, 15);
        assert_between(place_of(&self, 0).x, -1500, -1485);
    }
    assert_between((double)laps, 2, 7);
    assert_int_equal(audit_verdict(judge).left, laps);
    traffic_make_room(self.users, place_of(&self, 0), 10);
    audit_look(judge, self.users, self.t);
    assert_int_equal(audit_verdict(judge).removed, 1);
    audit_free(judge);
    close_scene(&self);
}

TEST(nobody_leaves_the_map_until_the_driver_who_could_see_it_has_gone)
{
    street_scene self = open_through_road(0);
    add_outsider(&self, BODY_HATCHBACK, (xyz){1000, 300, 0}, 0, 0);
    self.outsiders[0].is_watching = true;
    size_t car = place(&self, eastbound_at(&self, 1000), (traffic_placing){.speed_m_s = 13});
    uint32_t serial = traffic_user_at(self.users, car).serial;
    run_for(&self, 120);
    assert_int_equal(traffic_user_at(self.users, car).serial, serial);
    assert_between(place_of(&self, car).x, 1485, 1500);
    self.outsiders[0].state.position.x = 0;
    run_for(&self, 3);
    assert_int_not_equal(traffic_user_at(self.users, car).serial, serial);
    close_scene(&self);
}

TEST(parked_cars_line_streets_and_stand_in_no_lane)
{
    street_scene self = {.town = open_city("harbour")};
    parked_cars cars = park_cars(self.town, 1);
    assert_between((double)cars.count, 300, 5000);
    for (size_t index = 0; index < cars.count; index++)
        assert_between(lane_at(&self, xy_of(cars.items[index].state.position), (xy){0}).foot.distance_m, 2, 4);
    ARRAY_FREE(&cars);
    close_scene(&self);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_platoon_settles_at_the_closed_form_gap),
        cmocka_unit_test(a_queue_discharges_at_a_real_rate),
        cmocka_unit_test(one_who_waits_at_a_light_is_neither_hit_nor_passed),
        cmocka_unit_test(a_stopped_car_and_a_cone_are_passed_when_the_way_is_clear),
        cmocka_unit_test(a_side_road_gives_way_to_a_person_on_the_main_road),
        cmocka_unit_test(traffic_brakes_for_a_fool_who_cuts_across),
        cmocka_unit_test(traffic_behaves_in_the_bundled_town),
        cmocka_unit_test(traffic_behaves_in_a_real_city),
        cmocka_unit_test(only_those_who_would_hit_a_comer_make_way),
        cmocka_unit_test(traffic_survives_removals_and_changes_of_number_and_is_the_same_after_a_rewind),
        cmocka_unit_test(the_seed_decides_the_hash),
        cmocka_unit_test(nobody_comes_or_goes_near_a_driver),
        cmocka_unit_test(a_struck_car_is_pushed_aside_stands_and_then_drives_back_onto_its_line),
        cmocka_unit_test(traffic_enters_and_leaves_a_road_that_is_on_no_circuit),
        cmocka_unit_test(nobody_leaves_the_map_until_the_driver_who_could_see_it_has_gone),
        cmocka_unit_test(parked_cars_line_streets_and_stand_in_no_lane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
