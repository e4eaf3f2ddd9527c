/* Addresses, the simulated channel, and real sockets on loopback. */

#include "transport/gate.h"

#include "base/array.h"
#include "base/clock.h"
#include "support/network/proxy.h"
#include "support/network/websocket.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/channel.h"
#include "transport/introduction.h"
#include "transport/line.h"

#include <arpa/inet.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_S 60.0
#define GLANCE_S 0.005

TEST(addresses_are_read_as_people_type_them)
{
    hub_address address;
    error err;
    assert_true(hub_address_parse(&address, " Room-2.school.example:80\n", &err));
    assert_string_equal(address.host, "Room-2.school.example");
    assert_int_equal(address.port, 80);
    assert_true(hub_address_parse(&address, "[::1]", &err));
    assert_int_equal(address.port, 7420);

    const char *const wrong[] = {"", ":7420", "hub:", "hub:0", "hub:65536", "hub:x", "a/b:1", "ws://hub:1", "\xFF"};
    for (size_t index = 0; index < COUNT_OF(wrong); index++)
        assert_that(!hub_address_parse(&address, wrong[index], &err), "'%s' passed", wrong[index]);
}

TEST(a_channel_delays_jitters_and_loses_as_told_and_keeps_the_order)
{
    enum {
        SENT = 20000
    };
    channel *way = channel_create((channel_quality){0.1, 0.01, 0.02}, 1);
    double least_s = INFINITY;
    double most_s = 0;
    int arrived = 0;
    for (int second = 0; second < SENT; second++) {
        channel_put(way, second, &second, sizeof second);
        double due_s = channel_next_due_s(way);
        size_t size = 0;
        assert_null(channel_take(way, second + 0.089, &size));
        if (channel_take(way, second + 0.111, &size) == NULL)
            continue;
        arrived++;
        least_s = fmin(least_s, due_s - second);
        most_s = fmax(most_s, due_s - second);
    }
    assert_near(arrived / (double)SENT, 0.98, 0.004);
    assert_near(least_s, 0.09, 1e-4);
    assert_near(most_s, 0.11, 1e-4);

    channel_set_quality(way, (channel_quality){.delay_s = 1});
    channel_put(way, 0, "a", 1);
    channel_set_quality(way, (channel_quality){0});
    channel_put(way, 0, "b", 1);
    size_t size = 0;
    assert_null(channel_take(way, 0.5, &size));
    assert_int_equal(*channel_take(way, 1, &size), 'a');
    channel_free(way);
}

typedef struct pair {
    hub_credentials hub;
    credentials station;
} pair;

static const pair *both_sides(void)
{
    static pair made;
    join_code code;
    error err;
    if (made.hub.code[0] == '\0')
        assert_true(hub_credentials_make(&made.hub, &(hub_key_options){0}, &err) &&
                    join_code_parse(&code, made.hub.code, &err) &&
                    station_credentials_make(&made.station, &code, &made.hub.tls.own.certificate, &err));
    return &made;
}

static gate *open_gate(void)
{
    error err;
    gate *opened = gate_open(&both_sides()->hub.tls, 0, 4, &err);
    assert_that(opened != NULL, "%s", err.message);
    return opened;
}

static hub_line *open_line(const gate *to, const char *host)
{
    hub_address address;
    error err;
    assert_true(hub_address_parse(&address, text_of("%s:%u", host, gate_port(to)), &err));
    hub_line *opened = hub_line_open(&address, &both_sides()->station, &err);
    assert_that(opened != NULL, "%s", err.message);
    return opened;
}

/* Both ends keep saying it, since what is published before a subscriber is in place is lost. Each call says something
 * new, since an earlier call's packets may still be on their way. */
static bool packets_pass(gate *hub, unsigned slot, hub_line *station, double patience_s)
{
    static size_t calls;
    const char *mark = text_of("call %08zu", ++calls);
    size_t size = strlen(mark);
    bool went_up = false;
    bool came_down = false;
    for (double end_s = clock_now_s() + patience_s; clock_now_s() < end_s && !(went_up && came_down);) {
        hub_line_send(station, mark, size);
        gate_send(hub, slot, mark, size);
        for (gate_event event; gate_wait(hub, clock_now_s() + GLANCE_S, &event);)
            went_up |= event.kind == GATE_PACKET && event.slot == slot && memcmp(event.bytes, mark, size) == 0;
        for (line_event event; hub_line_wait(station, 0, &event);)
            came_down |= event.kind == LINE_PACKET && memcmp(event.bytes, mark, size) == 0;
    }
    assert_that(went_up || !came_down, "slot %u was heard by a station that cannot speak for it", slot);
    return went_up && came_down;
}

static void admit(gate *hub, unsigned slot, hub_line *station)
{
    error err;
    assert_that(gate_admit(hub, slot, hub_line_key(station), &err), "%s", err.message);
    hub_line_enter(station, slot);
}

TEST(a_slot_opens_only_to_its_own_key_and_closes_on_eviction)
{
    gate *hub = open_gate();
    hub_line *first = open_line(hub, "127.0.0.1");
    hub_line *second = open_line(hub, "localhost");
    admit(hub, 0, first);
    assert_true(packets_pass(hub, 0, first, PATIENCE_S));

    hub_line_enter(second, 0);
    assert_false(packets_pass(hub, 0, second, 0.3));
    admit(hub, 1, second);
    assert_true(packets_pass(hub, 1, second, PATIENCE_S));
    assert_true(packets_pass(hub, 0, first, PATIENCE_S));

    gate_evict(hub, 0);
    for (double end_s = clock_now_s() + PATIENCE_S; hub_line_carries_packets(first); clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < end_s, "the evicted line is still open");
    assert_false(packets_pass(hub, 0, first, 0.3));
    hub_line_retire(first);
    hub_line_retire(second);
}

/* How often one packet each way arrives, the lesser of the two. */
static int copies_that_arrive(gate *hub, unsigned slot, hub_line *station, uint32_t mark)
{
    int up = 0;
    int down = 0;
    hub_line_send(station, &mark, sizeof mark);
    gate_send(hub, slot, &mark, sizeof mark);
    for (gate_event event; gate_wait(hub, clock_now_s() + 10 * GLANCE_S, &event);)
        up += event.kind == GATE_PACKET && event.slot == slot && memcmp(event.bytes, &mark, sizeof mark) == 0;
    for (line_event event; hub_line_wait(station, 0, &event);)
        down += event.kind == LINE_PACKET && memcmp(event.bytes, &mark, sizeof mark) == 0;
    return up < down ? up : down;
}

TEST(a_doubled_line_carries_each_packet_twice_both_ways_also_in_a_new_slot)
{
    gate *hub = open_gate();
    hub_line *station = open_line(hub, "127.0.0.1");
    uint32_t mark = 0;
    for (unsigned slot = 1; slot <= 2; slot++) {
        admit(hub, slot, station);
        hub_line_double(station);
        for (double end_s = clock_now_s() + PATIENCE_S; copies_that_arrive(hub, slot, station, ++mark) != 2;)
            assert_that(clock_now_s() < end_s, "packets do not come twice in slot %u", slot);
        gate_evict(hub, slot);
    }
    hub_line_retire(station);
}

/* Round the sizes at which a frame's header grows, and at which a message fills one record of TLS or two. */
TEST(a_message_of_any_size_arrives_whole_with_nothing_behind_it)
{
    static const size_t edges[] = {16, 126, 16384 - 8, 2 * 16384 - 8, 65536};
    static uint8_t sent[65536 + 16];
    for (size_t index = 0; index < sizeof sent; index++)
        sent[index] = (uint8_t)(index % 251);
    gate *hub = open_gate();
    hub_line *station = open_line(hub, "127.0.0.1");
    admit(hub, 0, station);
    assert_true(packets_pass(hub, 0, station, PATIENCE_S));
    for (size_t edge = 0; edge < COUNT_OF(edges); edge++)
        for (size_t size = edges[edge] - 15; size <= edges[edge] + 15; size++) {
            gate_send(hub, 0, sent + 1, size);
            line_event event = {0};
            while (event.kind != LINE_PACKET || event.bytes[0] != sent[1])
                assert_that(hub_line_wait(station, clock_now_s() + PATIENCE_S, &event), "%zu bytes are stuck", size);
            assert_int_equal(event.size, size);
            assert_memory_equal(event.bytes, sent + 1, size);
        }
    hub_line_retire(station);
}

TEST(a_line_that_hangs_up_is_noticed)
{
    gate *hub = open_gate();
    hub_line *station = open_line(hub, "127.0.0.1");
    admit(hub, 3, station);
    assert_true(packets_pass(hub, 3, station, PATIENCE_S));
    hub_line_retire(station);

    gate_event event;
    for (double end_s = clock_now_s() + PATIENCE_S; !gate_wait(hub, end_s, &event) || event.kind != GATE_HANG_UP;)
        assert_that(clock_now_s() < end_s, "no hang-up was noticed");
    assert_int_equal(event.slot, 3);
}

static int listen_on_loopback(hub_address *address)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in bound = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    assert_true(bind(listener, (struct sockaddr *)&bound, sizeof bound) == 0 && listen(listener, SOMAXCONN) == 0);
    getsockname(listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound});
    *address = (hub_address){LOOPBACK_HOST, ntohs(bound.sin_port)};
    return listener;
}

TEST(a_retired_line_stops_dialling)
{
    enum {
        LINES = 8
    };
    hub_address address;
    int listener = listen_on_loopback(&address);
    for (int line = 0; line < LINES; line++) {
        error err;
        hub_line_retire(hub_line_open(&address, &both_sides()->station, &err));
    }

    int dials = 0;
    for (; dials <= LINES && poll(&(struct pollfd){listener, POLLIN, 0}, 1, 500) > 0; dials++)
        close(accept4(listener, NULL, NULL, SOCK_CLOEXEC));
    assert_in_range(dials, 0, LINES);
    close(listener);
}

static int take_call(int listener)
{
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, (int)(1000 * PATIENCE_S)), 1);
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC);
}

static hub_address address_of(const proxy *cable)
{
    hub_address address;
    error err;
    assert_true(hub_address_parse(&address, proxy_address(cable), &err));
    return address;
}

TEST(an_introduction_that_is_cut_off_is_tried_again)
{
    static const size_t cuts[] = {0, 1, 300}; /* the certificate is in the next 400 bytes */
    proxy *cable = proxy_start(&(proxy_options){gate_port(open_gate()), .cuts = cuts, .cut_count = COUNT_OF(cuts)});
    hub_address address = address_of(cable);
    certificate shown;
    error err;
    assert_that(introduction_make(&shown, &address, &err), "%s", err.message);
    assert_string_equal(shown.pem, both_sides()->hub.tls.own.certificate.pem);
    proxy_stop(cable);
}

static void *answer_in_plain_text(void *listener)
{
    static const char answer[] = "SSH-2.0-Other\r\n";
    int caller = accept4(*(int *)listener, NULL, NULL, SOCK_CLOEXEC);
    send(caller, answer, sizeof answer, MSG_NOSIGNAL);
    for (char heard; recv(caller, &heard, 1, 0) > 0;)
        continue;
    close(caller);
    return NULL;
}

TEST(another_kind_of_server_is_not_waited_for)
{
    hub_address address;
    int listener = listen_on_loopback(&address);
    pthread_t server;
    assert_int_equal(pthread_create(&server, NULL, answer_in_plain_text, &listener), 0);
    certificate shown;
    error err;
    assert_false(introduction_make(&shown, &address, &err));
    assert_non_null(strstr(err.message, "does not answer as a Causeway hub does"));
    pthread_join(server, NULL);
    close(listener);
}

static void ask_until_heard(gate *hub, hub_line *station, size_t mark)
{
    bool is_heard = false;
    for (double end_s = clock_now_s() + PATIENCE_S; !is_heard;) {
        assert_that(clock_now_s() < end_s, "line %zu is not heard", mark);
        hub_line_request(station, &mark, sizeof mark);
        for (gate_event event; gate_wait(hub, clock_now_s() + GLANCE_S, &event);)
            is_heard |= event.kind == GATE_REQUEST && memcmp(event.bytes, &mark, sizeof mark) == 0;
    }
}

/* As when the hub's machine loses its power in the middle of a handshake. */
TEST(a_dial_that_is_never_answered_is_made_again_and_keeps_no_other_line_from_coming_back)
{
    gate *hub = open_gate();
    proxy *cable = proxy_start(&(proxy_options){.target_port = gate_port(hub)});
    hub_address address = address_of(cable), silent_address;
    int listener = listen_on_loopback(&silent_address);
    error err;
    hub_line *line = hub_line_open(&address, &both_sides()->station, &err);
    hub_line *unanswered = hub_line_open(&silent_address, &both_sides()->station, &err);
    ask_until_heard(hub, line, 1);

    int first_call = take_call(listener);
    int second_call = take_call(listener);
    hub_line_retire(unanswered);
    proxy_cut(cable);
    ask_until_heard(hub, line, 2);
    hub_line_retire(line);
    proxy_stop(cable);
    close(first_call);
    close(second_call);
    close(listener);
}

static size_t bytes_to_open_a_line(gate *hub)
{
    proxy *cable = proxy_start(&(proxy_options){.target_port = gate_port(hub)});
    hub_address address = address_of(cable);
    error err;
    hub_line *line = hub_line_open(&address, &both_sides()->station, &err);
    ask_until_heard(hub, line, SIZE_MAX);
    size_t size = proxy_reply_bytes(cable);
    hub_line_retire(line);
    proxy_stop(cable);
    return size;
}

enum {
    CUT_LINES = 16,
    CUT_COUNT = 3 * CUT_LINES,
};

static void assert_lines_get_in(gate *hub, const size_t cuts[CUT_COUNT])
{
    proxy *cable = proxy_start(&(proxy_options){gate_port(hub), .cuts = cuts, .cut_count = CUT_COUNT});
    hub_address address = address_of(cable);
    hub_line *lines[CUT_LINES];
    error err;
    for (size_t index = 0; index < CUT_LINES; index++)
        lines[index] = hub_line_open(&address, &both_sides()->station, &err);
    for (size_t index = 0; index < CUT_LINES; index++) {
        ask_until_heard(hub, lines[index], index);
        hub_line_retire(lines[index]);
    }
    proxy_stop(cable);
}

TEST(lines_get_in_wherever_their_first_dials_are_cut)
{
    gate *hub = open_gate();
    size_t opening = bytes_to_open_a_line(hub);
    size_t cuts[CUT_COUNT];
    for (size_t index = 0; index < CUT_COUNT; index++)
        cuts[index] = index * opening / CUT_COUNT;
    assert_lines_get_in(hub, cuts);
}

TEST(lines_get_in_when_their_first_dials_are_cut_just_as_they_open)
{
    gate *hub = open_gate();
    size_t opening = bytes_to_open_a_line(hub);
    size_t cuts[CUT_COUNT];
    for (size_t index = 0; index < CUT_COUNT; index++)
        cuts[index] = opening - 1 + index % 3; /* the length of the hub's signature varies */
    assert_lines_get_in(hub, cuts);
}

static int sockets_on_port(uint16_t port)
{
    int count = 0;
    for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++) {
        struct sockaddr_in own = {0};
        count += getsockname(descriptor, (struct sockaddr *)&own, &(socklen_t){sizeof own}) == 0 &&
                 own.sin_family == AF_INET && ntohs(own.sin_port) == port;
    }
    return count;
}

TEST(callers_who_hang_up_at_once_leave_no_descriptor_behind)
{
    gate *hub = open_gate();
    websocket_dialer *dialer = websocket_dialer_create(gate_port(hub), both_sides()->hub.code);
    for (int call = 0; call < 100; call++) {
        websocket *caller = websocket_open(dialer, DESK_PATH, "rep");
        assert_non_null(caller);
        for (int request = 0; request < call % 3; request++)
            websocket_send(caller, "\x80\0\0\1?", 5);
        websocket_close(caller);
    }
    websocket_dialer_free(dialer);
    for (double end_s = clock_now_s() + PATIENCE_S; sockets_on_port(gate_port(hub)) > 1; clock_sleep(GLANCE_S))
        assert_that(clock_now_s() < end_s, "%d sockets are left", sockets_on_port(gate_port(hub)));
}

TEST(a_port_in_use_is_named)
{
    uint16_t port = gate_port(open_gate());
    /* NNG shares a port within one process, so it is the path that is taken here. */
    error err;
    assert_null(gate_open(&both_sides()->hub.tls, port, 1, &err));
    assert_non_null(strstr(err.message, text_of("port %u is in use", port)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_are_read_as_people_type_them),
        cmocka_unit_test(a_channel_delays_jitters_and_loses_as_told_and_keeps_the_order),
        cmocka_unit_test(a_slot_opens_only_to_its_own_key_and_closes_on_eviction),
        cmocka_unit_test(a_doubled_line_carries_each_packet_twice_both_ways_also_in_a_new_slot),
        cmocka_unit_test(a_message_of_any_size_arrives_whole_with_nothing_behind_it),
        cmocka_unit_test(a_line_that_hangs_up_is_noticed),
        cmocka_unit_test(a_retired_line_stops_dialling),
        cmocka_unit_test(a_dial_that_is_never_answered_is_made_again_and_keeps_no_other_line_from_coming_back),
        cmocka_unit_test(an_introduction_that_is_cut_off_is_tried_again),
        cmocka_unit_test(another_kind_of_server_is_not_waited_for),
        cmocka_unit_test(lines_get_in_wherever_their_first_dials_are_cut),
        cmocka_unit_test(lines_get_in_when_their_first_dials_are_cut_just_as_they_open),
        cmocka_unit_test(callers_who_hang_up_at_once_leave_no_descriptor_behind),
        cmocka_unit_test(a_port_in_use_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
