/* Who gets into a real hub, and what becomes of those who misbehave. tests/bench/abuse.c times the others meanwhile. */

#include "base/clock.h"
#include "base/paths.h"
#include "link/link.h"
#include "protocol/desk.h"
#include "support/api.h"
#include "support/class/ledger.h"
#include "support/network/nuisance.h"
#include "support/network/websocket.h"
#include "support/places.h"
#include "support/testing.h"
#include "transport/credentials.h"
#include "transport/doors.h"
#include "transport/porter.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE_S 60.0

enum {
    IDLE_CONNECTIONS = 200
};

static hub_link *join(const running_hub *hub)
{
    error err;
    hub_link *joined = link_open(&(link_options){.hub = hub->address, .code = hub->code}, &err);
    assert_that(joined != NULL, "%s", err.message);
    return joined;
}

static void assert_ends_discreetly(running_hub *hub)
{
    outcome ended = assert_ends_cleanly(&hub->process);
    assert_null(strstr(ended.err, hub->code));
    assert_null(strstr(ended.out, hub->code));
}

static void assert_private(const char *config_name)
{
    g_autofree char *path = path_in_config(config_name);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
}

static const char *mistyped(const char *code, size_t place)
{
    return text_of("%.*s%c%s", (int)place, code, code[place] == '7' ? '8' : '7', code + place + 1);
}

TEST(only_the_code_lets_a_station_in_and_it_is_typed_once)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    g_unsetenv(JOIN_CODE_VARIABLE);
    assert_refuses(COMMAND("causeway-station", "--headless", "--hub", hub.address), 1, "needs its join code");
    assert_refuses(COMMAND("causeway-station", "--headless", "--hub", hub.address, "--code", "ABC"), 2, "has 3");
    for (size_t place = 0; place < strlen(hub.code); place += strlen(hub.code) - 1)
        assert_refuses(
            COMMAND("causeway-station", "--headless", "--hub", hub.address, "--code", mistyped(hub.code, place)), 1,
            "is not this hub's");
    g_autofree char *fetched = path_in_cache("fetched");
    assert_false(g_file_test(fetched, G_FILE_TEST_EXISTS));

    g_autofree char *typed = g_strdelimit(g_ascii_strdown(hub.code, -1), "-", ' ');
    assert_runs(COMMAND("causeway-station", "--headless", "--duration", "0", "--hub", hub.address, "--code", typed));
    assert_private("last-hub.ini");
    assert_private(HUB_KEY_FILE);
    assert_string_equal(assert_runs(COMMAND("causeway-hub", "code")).out, text_of("%s\n", hub.code));

    process_stop(&hub.process, SIGKILL);
    const char *const *again = COMMAND("--city", "pad", "--port", text_of("%u", hub.port));
    hub = hub_start(again);
    g_unsetenv(JOIN_CODE_VARIABLE);
    assert_runs(COMMAND("causeway-station", "--headless", "--duration", "0"));
    assert_ends_discreetly(&hub);

    assert_runs(COMMAND("causeway-hub", "code", "--renew"));
    hub = hub_start(again);
    g_unsetenv(JOIN_CODE_VARIABLE);
    assert_refuses(COMMAND("causeway-station", "--headless", "--duration", "0"), 1, "is not this hub's");
    assert_ends_discreetly(&hub);
}

TEST(another_version_of_the_protocol_is_told_so)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    websocket_dialer *dialer = websocket_dialer_create(hub.port, hub.code);
    websocket *desk = websocket_open(dialer, DESK_PATH, "rep");
    assert_non_null(desk);
    const uint8_t from_the_future[] = {0x80, 0, 0, 0, 'C', 'W', 'A', 'Y', PROTOCOL_VERSION + 1, 0, 99};
    websocket_send(desk, from_the_future, sizeof from_the_future);
    desk_reply reply = websocket_await_desk(desk);
    assert_int_equal(reply.topic, DESK_REFUSAL);
    assert_int_equal(reply.refusal, REFUSAL_VERSION);
    assert_int_equal(reply.version, PROTOCOL_VERSION);
    websocket_close(desk);
    websocket_dialer_free(dialer);
    assert_ends_discreetly(&hub);
}

/* curl is a second opinion on the hub's TLS. It has no key to show. */
TEST(without_a_key_no_http_is_spoken_and_with_one_it_may_be_changed)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    const char *url = text_of("https://%s" DESK_PATH, hub.address);
    assert_int_equal(api_request(url, COMMAND("--insecure")).status, 0);
    assert_int_equal(api_request(url, COMMAND("--insecure", "--tls-max", "1.2")).status, 0);

    websocket_dialer *dialer = websocket_dialer_create(hub.port, hub.code);
    websocket *desk = websocket_open(dialer, DESK_PATH, "rep");
    assert_non_null(desk);
    websocket_change_key(desk);
    assert_int_equal(websocket_ask_desk(desk, &(desk_request){.topic = DESK_CITY}).topic, DESK_CITY);
    websocket_close(desk);
    websocket_dialer_free(dialer);
    assert_ends_discreetly(&hub);
}

static bool is_thrown_out(const running_hub *hub, nuisance_kind kind, double limit_s)
{
    nuisance *visitor = nuisance_create(hub, kind);
    bool is_out = nuisance_visit(visitor, limit_s);
    nuisance_free(visitor);
    return is_out;
}

static void assert_never_lost(hub_link *driver)
{
    link_stats stats;
    link_read_stats(driver, &stats);
    assert_int_equal(stats.reconnects, 0);
}

TEST(those_who_misbehave_are_thrown_out_and_the_others_stay)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    hub_link *driver = join(&hub);
    int idle[IDLE_CONNECTIONS];
    nuisance_open_idle(hub.port, idle, IDLE_CONNECTIONS);
    link_close(join(&hub));

    /* The first three would be thrown out in the end merely for staying. */
    for (nuisance_kind kind = 0; kind < NUISANCE_FORGED_ID; kind++)
        assert_that(is_thrown_out(&hub, kind, STRANGER_PATIENCE_S - 1), "nuisance %d was let be", kind);
    assert_true(is_thrown_out(&hub, NUISANCE_OVERSIZED, PATIENCE_S));
    assert_true(is_thrown_out(&hub, NUISANCE_FLOOD, PATIENCE_S));
    link_close(join(&hub));
    for (size_t index = 0; index < IDLE_CONNECTIONS; index++) {
        assert_that(idle[index] >= 0 && closes_within(idle[index], PATIENCE_S), "idle connection %zu stayed", index);
        close(idle[index]);
    }
    assert_never_lost(driver);
    link_close(driver);
    assert_ends_discreetly(&hub);
}

TEST(a_station_cannot_move_another)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    hub_link *victim = join(&hub);
    hub_link *witness = join(&hub);
    ledger known = {0};
    nuisance *forger = nuisance_create(&hub, NUISANCE_FORGED_ID);
    size_t own_count = 0;
    size_t forged_count = 0;
    for (double end_s = clock_now_s() + PATIENCE_S; own_count == 0 || forged_count == 0;) {
        assert_that(clock_now_s() < end_s, "the witness heard of %zu and %zu records", own_count, forged_count);
        link_publish(victim, &(entity_record){.state.t = clock_line_t(&known.view.clock, clock_now_s())});
        nuisance_visit(forger, 1);
        for (news item; link_next_news(witness, LINK_READER_FRAME, &item);) {
            ledger_take(&known, &item);
            if (item.kind != NEWS_UPDATE)
                continue;
            bool is_victims = item.record.id == link_identity(victim)->id;
            assert_near(item.record.state.position.x, is_victims ? 0 : FORGED_X, 0.01);
            own_count += is_victims;
            forged_count += !is_victims;
        }
    }
    nuisance_free(forger);
    ledger_clear(&known);
    link_close(victim);
    link_close(witness);
    assert_ends_discreetly(&hub);
}

/* Each connection says a byte and then waits, as a guess does, but it costs the test no handshake. */
TEST(an_address_that_keeps_trying_is_barred_for_a_while)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    hub_link *driver = join(&hub);
    int tries[2 * ATTEMPTS_IN_A_BURST];
    size_t count = 0;
    while (count < G_N_ELEMENTS(tries) && (tries[count] = loopback_connect(hub.port, 0.5)) >= 0) {
        send(tries[count++], "\x16", 1, MSG_NOSIGNAL);
        clock_sleep(0.005);
    }
    bool is_barred = count < G_N_ELEMENTS(tries) || closes_within(tries[count - 1], STRANGER_PATIENCE_S / 2);
    assert_true(is_barred && count >= ATTEMPTS_IN_A_BURST);
    while (count > 0)
        close(tries[--count]);

    link_close(join(&hub));
    assert_never_lost(driver);
    link_close(driver);
    assert_ends_discreetly(&hub);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_code_lets_a_station_in_and_it_is_typed_once),
        cmocka_unit_test(another_version_of_the_protocol_is_told_so),
        cmocka_unit_test(without_a_key_no_http_is_spoken_and_with_one_it_may_be_changed),
        cmocka_unit_test(those_who_misbehave_are_thrown_out_and_the_others_stay),
        cmocka_unit_test(a_station_cannot_move_another),
        cmocka_unit_test(an_address_that_keeps_trying_is_barred_for_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
