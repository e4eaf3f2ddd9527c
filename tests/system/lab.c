/* Real hubs and stations among other simulators and instruments. tshark and PROJ are the independent witnesses. */

#include "base/clock.h"
#include "city/city.h"
#include "gateway/dis.h"
#include "gateway/earth_motion.h"
#include "import/resolve.h"
#include "support/api.h"
#include "support/class/classroom.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/network/listening.h"
#include "support/patience.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>

#define PAD "--city", "pad", "--traffic", "0"
#define DRIVER(hub, name) "causeway-station", "--hub", (hub).address, "--name", name, "--headless"

enum {
    PDU_TYPE_OFFSET = 2,
    COLLISION_TYPE = 4,
};

static const char *circling(void)
{
    return scratch_file("circle.csv", "t,steer,throttle,brake\n0,60,0.25,0\n");
}

static projection origin_of_pad(void)
{
    error err;
    g_autofree char *path = city_resolve("pad", &err);
    city *town = city_open(path, &err);
    assert_that(town != NULL, "%s", err.message);
    projection origin = town->origin;
    city_close(town);
    return origin;
}

/* What a hub has sent as DIS. */
typedef struct capture {
    listening_post post;
    GString *dump;
    entity_state_pdu last_state;
    bool has_collision;
} capture;

static capture capture_open(void)
{
    return (capture){.post = listening_post_open(), .dump = g_string_new(NULL)};
}

static const capture *capture_waiting(capture *self)
{
    uint8_t bytes[2048];
    for (size_t size; (size = listening_post_hear(&self->post, bytes, sizeof bytes, 0)) > 0;) {
        g_string_append(self->dump, "0000");
        for (size_t index = 0; index < size; index++)
            g_string_append_printf(self->dump, " %02x", bytes[index]);
        g_string_append_c(self->dump, '\n');
        if (bytes[PDU_TYPE_OFFSET] == COLLISION_TYPE)
            self->has_collision = true;
        else
            assert_true(entity_state_read(&self->last_state, bytes, size));
    }
    return self;
}

/* Ends the capture, and gives its packets as tshark decodes them: one line each, with these fields. */
static GStrv decode_with_tshark(capture *heard, const char *filter, const char *fields)
{
    g_autoptr(GString) dump = capture_waiting(heard)->dump;
    datagram_close(&heard->post.socket);
    assert_runs(
        COMMAND("text2pcap", "-q", "-u", "3000,3000", scratch_file("dump.txt", dump->str), scratch_path("dis.pcap")));
    g_autofree char *lines = g_strdup(
        assert_runs(
            COMMAND("sh", "-c",
                    text_of("tshark -r \"$0\" -Y '%s' -T fields -E occurrence=a -E aggregator=' ' -E separator=' ' %s",
                            filter, fields),
                    scratch_path("dis.pcap")))
            .out);
    return g_strsplit(g_strstrip(lines), "\n", -1);
}

static void read_numbers(const char *line, double *numbers, size_t count)
{
    for (size_t index = 0; index < count; index++) {
        char *end = NULL;
        numbers[index] = g_ascii_strtod(line, &end);
        assert_that(end != line, "too few numbers in \"%s\"", line);
        line = end;
    }
}

TEST(tshark_and_proj_agree_with_where_the_car_was)
{
    capture heard = capture_open();
    running_hub hub = hub_start(
        COMMAND(PAD, "--dis", heard.post.address, "--dis-exercise", "9", "--dis-site", "42", "--dis-application", "7"));
    assert_runs(COMMAND(DRIVER(hub, "Rig Né 2"), "--inputs", circling(), "--start", "700,-600,1,12", "--duration", "4",
                        "--telemetry", scratch_path("car.csv"), "--stats", scratch_path("car.json")));
    process_stop(&hub.process, SIGTERM);

    g_auto(GStrv) lines = decode_with_tshark(
        &heard,
        "dis.pdu_type == 1 && dis.proto_ver == 6 && dis.exer_id == 9 && dis.entity_id_site == 42 && "
        "dis.entity_id_application == 7 && dis.entity_marking == \"Rig Ne 2\" && dis[88] == 04 && dis.entityKind == 1 "
        "&& dis.entityDomain == 1 && !_ws.malformed",
        "-e dis.timestamp -e dis.entity_location.x -e dis.entity_location.y -e dis.entity_location.z -e "
        "dis.entity_linear_velocity.x -e dis.entity_linear_velocity.y -e dis.entity_linear_velocity.z");
    assert_between(g_strv_length(lines), 4, 40);
    table *truth = read_telemetry(scratch_path("car.csv"));
    projection origin = origin_of_pad();
    const char *topocentric = text_of("cct -d 4 -I +proj=topocentric +ellps=WGS84 +lat_0=%.9f +lon_0=%.9f +h_0=0",
                                      origin.latitude_deg, origin.longitude_deg);
    reckoning_slack slack = slack_for_holdups(scratch_path("car.json"));
    int compared = 0;
    /* The last says that the car has gone. */
    for (char **line = lines; line[1] != NULL; line++) {
        double sent[7], expected[3];
        read_numbers(*line, sent, 7);
        xy place = {telemetry_at(truth, "x", sent[0]), telemetry_at(truth, "y", sent[0])};
        if (isnan(place.x))
            continue;
        /* The ellipsoid falls away below the city's plane. */
        double up_m = telemetry_at(truth, "z", sent[0]) - xy_dot(place, place) / (2 * 6.385e6);
        read_numbers(
            assert_runs(COMMAND("sh", "-c", text_of("echo %.4f %.4f %.4f 0 | %s", place.x, place.y, up_m, topocentric)))
                .out,
            expected, 3);
        assert_between(xyz_length((xyz){sent[1] - expected[0], sent[2] - expected[1], sent[3] - expected[2]}), 0,
                       0.1 + slack.place_m);
        assert_near(xyz_length((xyz){sent[4], sent[5], sent[6]}), telemetry_at(truth, "speed", sent[0]),
                    0.3 + slack.speed_m_s);
        compared++;
    }
    assert_between(compared, 3, 40);
    table_free(truth);
}

/* In how many frames so far the viewer was shown the other within a metre of the truth. */
static size_t count_true_sightings(const char *viewer, const char *other)
{
    table *seen = peek_observed(scratch_path(text_of("%s.seen", viewer))),
          *truth = peek_telemetry(scratch_path(text_of("%s.csv", other)));
    size_t near = 0;
    for (size_t row = 0; seen != NULL && truth != NULL && row < table_row_count(seen); row++) {
        assert_string_equal(cell_text(seen, row, "name"), other);
        /* The two hubs have clocks of their own, but this machine's is the same for both. */
        size_t newest = table_row_count(truth) - 1;
        double t = cell_number(seen, row, "monotonic") + cell_number(seen, row, "shown_t") -
                   cell_number(seen, row, "t") + cell_number(truth, newest, "t") -
                   cell_number(truth, newest, "monotonic");
        near += xy_distance(cell_place(seen, row), (xy){telemetry_at(truth, "x", t), telemetry_at(truth, "y", t)}) < 1;
    }
    table_free(seen);
    table_free(truth);
    return near;
}

TEST(two_hubs_see_each_others_drivers)
{
    const char *east_port = free_address(), *west_port = free_address();
    running_hub east = hub_start(COMMAND(PAD, "--dis", west_port, "--dis-listen", east_port)),
                west = hub_start(COMMAND(PAD, "--dis", east_port, "--dis-listen", west_port));
    process stations[] = {
        process_start(COMMAND(DRIVER(east, "east"), "--inputs", circling(), "--start", "0,6,0,5", "--telemetry",
                              scratch_path("east.csv"), "--observed", scratch_path("east.seen"))),
        process_start(COMMAND(DRIVER(west, "west"), "--inputs", circling(), "--start", "0,-6,0,5", "--telemetry",
                              scratch_path("west.csv"), "--observed", scratch_path("west.seen"))),
    };
    AWAIT(count_true_sightings("east", "west") >= 120 && count_true_sightings("west", "east") >= 120);
    assert_ends_cleanly(&stations[0]);
    assert_ends_cleanly(&stations[1]);
    assert_ends_cleanly(&east.process);
    assert_ends_cleanly(&west.process);
}

static void send_car(const char *address, const projection *origin, uint8_t exercise, motion_state motion,
                     const char *marking)
{
    entity_state_pdu pdu = {.exercise = exercise, .id = {5, 6, exercise}, .type = {1, 1, 0, 81, 0, 0, 0}};
    g_strlcpy(pdu.marking, marking, sizeof pdu.marking);
    entity_state_set_motion(&pdu, origin, &motion);
    uint8_t bytes[ENTITY_STATE_BYTES];
    entity_state_write(&pdu, bytes);
    error err;
    datagram_socket out;
    assert_true(datagram_open_sender(&out, address, &err));
    datagram_send(&out, bytes, sizeof bytes);
    datagram_close(&out);
}

static bool has_seen_anything(const char *observed_path)
{
    table *peeked = peek_observed(observed_path);
    bool has_any = peeked != NULL;
    table_free(peeked);
    return has_any;
}

static bool has_stopped(const char *telemetry_path)
{
    table *rows = peek_telemetry(telemetry_path);
    size_t last = rows != NULL ? table_row_count(rows) - 1 : 0;
    bool is_still =
        rows != NULL && cell_number(rows, last, "brake") == 1 && fabs(cell_number(rows, last, "speed")) < 0.01;
    table_free(rows);
    return is_still;
}

TEST(a_guest_is_hit_and_reported)
{
    capture heard = capture_open();
    const char *port = free_address(),
               *coasting = scratch_file("coast.csv", "t,steer,throttle,brake\n0,0,0,0\n5,0,0,0\n5,0,0,1\n");
    projection origin = origin_of_pad();
    running_hub hub = hub_start(COMMAND(PAD, "--dis", heard.post.address, "--dis-listen", port));
    process station =
        process_start(COMMAND(DRIVER(hub, "ours"), "--inputs", coasting, "--start", "0,0,0,10", "--telemetry",
                              scratch_path("ours.csv"), "--observed", scratch_path("ours.seen")));
    /* It stands, since terms as wild as these are not reckoned on. */
    const motion_state wild = {.position = {40, 0, 300}, .acceleration = {0, 500}, .yaw_rate_rad_s = 40};
    AWAIT((send_car(port, &origin, 1, wild, "guest"), has_seen_anything(scratch_path("ours.seen"))));
    send_car(port, &origin, 2, (motion_state){.position = {24, 9, 300}}, "elsewhere");
    AWAIT(capture_waiting(&heard)->has_collision && has_stopped(scratch_path("ours.csv")));
    assert_ends_cleanly(&station);
    assert_ends_cleanly(&hub.process);

    table *seen = read_observed(scratch_path("ours.seen"));
    size_t last = table_row_count(seen) - 1;
    for (size_t row = 0; row <= last; row++)
        assert_string_equal(cell_text(seen, row, "name"), "guest");
    assert_near(cell_number(seen, last, "z"), 0.56, 0.05);
    assert_between(xy_distance(cell_place(seen, last), (xy){40, 0}), 0, 0.05);
    assert_near(cell_number(seen, last, "heading"), 0, 0.01);
    table_free(seen);

    g_auto(GStrv) collisions = decode_with_tshark(&heard, "dis.pdu_type == 4 && dis.pdu_length == 60 && !_ws.malformed",
                                                  "-e dis.entity_id_site -e dis.entity_id_application");
    assert_int_equal(g_strv_length(collisions), 1);
    assert_that(g_regex_match_simple("^1 5 [0-9]+ 6$", collisions[0], 0, 0), "the collision is between %s",
                collisions[0]);
}

static void add_gateway(void *options, school *host)
{
    error err;
    assert_that(dis_join_school(host, options, &err), "%s", err.message);
}

TEST(a_guest_goes_after_twelve_seconds_of_silence)
{
    dis_options options = {.listen_on = free_address()};
    projection origin = origin_of_pad();
    classroom *room = classroom_create(
        &(classroom_options){.city = "pad", .load = "{\"traffic\": 0}", .add_parts = add_gateway, .context = &options});
    const pupil *watcher = classroom_add(room, &(pupil_options){0});
    classroom_run(room, 2);
    send_car(options.listen_on, &origin, 1, (motion_state){.position = {24, 0, 0}}, "guest");
    AWAIT((classroom_run(room, 0.05), watcher->known.entries.count == 1));
    classroom_run(room, 11.5);
    assert_int_equal(watcher->known.entries.count, 1);
    classroom_run(room, 1);
    assert_int_equal(watcher->known.entries.count, 0);
    classroom_free(room);
}

TEST(a_guest_that_strikes_a_driver_is_reported_under_the_pupils_name)
{
    capture heard = capture_open();
    const char *port = free_address(), *braking = scratch_file("brake.csv", "t,steer,throttle,brake\n0,0,0,1\n");
    projection origin = origin_of_pad();
    running_hub hub = hub_start(COMMAND(PAD, "--dis", heard.post.address, "--dis-listen", port));
    process station = process_start(COMMAND(DRIVER(hub, "rig"), "--inputs", braking, "--start", "0,0,0"));
    AWAIT(strcmp(capture_waiting(&heard)->last_state.marking, "rig") == 0);
    json_decref(api_command(
        &hub, text_of("{\"do\": \"seat\", \"station\": %d, \"name\": \"P07\"}", heard.last_state.id.entity)));
    AWAIT(strcmp(capture_waiting(&heard)->last_state.marking, "P07") == 0);
    send_car(port, &origin, 1, (motion_state){.position = {-24, 0, 0}, .velocity = {8, 0, 0}}, "guest");
    AWAIT(capture_waiting(&heard)->has_collision);
    assert_ends_cleanly(&station);
    assert_ends_cleanly(&hub.process);

    g_auto(GStrv) lines = decode_with_tshark(&heard, "dis.pdu_type == 4 || dis.entity_marking == \"P07\"",
                                             "-e dis.pdu_type -e dis.entity_id_site");
    assert_true(g_strv_contains((const char *const *)lines, "1 1"));
    assert_true(g_strv_contains((const char *const *)lines, "4 1 5"));
}

/* The published structures, as a C compiler lays them out. */
typedef struct outgauge_pack {
    uint32_t time;
    char car[4];
    uint16_t flags;
    uint8_t gear, player;
    float speed, rpm, turbo, engine_temperature, fuel, oil_pressure, oil_temperature;
    uint32_t dash_lights, show_lights;
    float throttle, brake, clutch;
    char displays[2][16];
} outgauge_pack;

typedef struct outsim_pack {
    uint32_t time;
    float angular_velocity[3], heading, pitch, roll, acceleration[3], velocity[3];
    int32_t position[3];
} outsim_pack;

TEST(outgauge_and_outsim_carry_the_telemetry)
{
    listening_post dashboard = listening_post_open(), platform = listening_post_open();
    assert_runs(COMMAND("causeway-station", PAD, "--headless", "--inputs", circling(), "--start", "-30,20,2,12",
                        "--duration", "1", "--telemetry", scratch_path("fed.csv"), "--outgauge", dashboard.address,
                        "--outsim", platform.address));
    table *truth = read_telemetry(scratch_path("fed.csv"));
    for (size_t row = 0; row < 100; row++) {
        struct {
            outgauge_pack pack;
            char more;
        } gauges;
        struct {
            outsim_pack pack;
            char more;
        } motion;
        assert_int_equal(listening_post_hear(&dashboard, &gauges, sizeof gauges, 0), 92);
        assert_int_equal(listening_post_hear(&platform, &motion, sizeof motion, 0), 64);
        assert_true(gauges.pack.time == 1 + 10 * row && motion.pack.time == gauges.pack.time);
        assert_int_equal(gauges.pack.flags, 16384 | 32768);
        assert_near(gauges.pack.gear, cell_number(truth, row, "gear") + 1, 0);
        assert_near(gauges.pack.speed, cell_number(truth, row, "speed"), 0.02);
        assert_between(gauges.pack.rpm, 700, 5000);
        assert_true(gauges.pack.throttle == 0.25F && gauges.pack.brake == 0 && gauges.pack.show_lights == 0);
        assert_near(motion.pack.angular_velocity[2], cell_number(truth, row, "yaw_rate"), 1e-4);
        assert_near(motion.pack.heading, cell_number(truth, row, "heading") - M_PI_2, 1e-4);
        assert_near(motion.pack.acceleration[1], cell_number(truth, row, "ay"), 1e-3);
        assert_near(motion.pack.velocity[0], cell_number(truth, row, "vx"), 1e-3);
        assert_near(motion.pack.position[0] / 65536.0, cell_number(truth, row, "x"), 1e-3);
        assert_near(motion.pack.position[2] / 65536.0, cell_number(truth, row, "z"), 1e-3);
    }
    table_free(truth);
    datagram_close(&dashboard.socket);
    datagram_close(&platform.socket);
}

TEST(a_mark_comes_in_and_goes_out_with_both_clocks)
{
    listening_post post = listening_post_open();
    const char *port = free_address();
    running_hub hub = hub_start(COMMAND(PAD, "--markers", post.address, "--marks-listen", port));
    error err;
    datagram_socket out;
    assert_true(datagram_open_sender(&out, port, &err));
    double sent_s = clock_now_s();
    datagram_send(&out, "blink \"1\"\n", 10);
    datagram_close(&out);

    json_t *marker = NULL;
    while (g_strcmp0(json_string_value(json_object_get(marker, "kind")), "mark") != 0) {
        char bytes[2048];
        json_decref(marker);
        marker = json_loadb(bytes, listening_post_hear(&post, bytes, sizeof bytes, 30), 0, NULL);
        assert_non_null(marker);
    }
    assert_string_equal(json_string_value(json_object_get(json_object_get(marker, "details"), "text")), "blink \"1\"");
    assert_between(json_number_at(marker, "monotonic"), sent_s, clock_now_s());
    assert_between(json_number_at(marker, "t"), 0, clock_now_s() - hub.process.began_s);
    json_decref(marker);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    datagram_close(&post.socket);
}

TEST(a_bad_address_is_refused)
{
    listening_post taken = listening_post_open();
    assert_refuses(COMMAND("causeway-hub", "serve", PAD, "--listen", "127.0.0.1", "--port", "0", "--dis", "127.0.0.1"),
                   1, "no port");
    assert_refuses(
        COMMAND("causeway-hub", "serve", PAD, "--listen", "127.0.0.1", "--port", "0", "--dis-listen", taken.address), 1,
        "in use");
    assert_refuses(COMMAND("causeway-station", PAD, "--headless", "--outsim", "127.0.0.1:0"), 1, "no port");
    datagram_close(&taken.socket);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tshark_and_proj_agree_with_where_the_car_was),
        cmocka_unit_test(two_hubs_see_each_others_drivers),
        cmocka_unit_test(a_guest_is_hit_and_reported),
        cmocka_unit_test(a_guest_goes_after_twelve_seconds_of_silence),
        cmocka_unit_test(a_guest_that_strikes_a_driver_is_reported_under_the_pupils_name),
        cmocka_unit_test(outgauge_and_outsim_carry_the_telemetry),
        cmocka_unit_test(a_mark_comes_in_and_goes_out_with_both_clocks),
        cmocka_unit_test(a_bad_address_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
