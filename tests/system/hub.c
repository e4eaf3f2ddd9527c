/* A real hub process, with real stations and with the station's link in this process. */

#include "base/clock.h"
#include "import/resolve.h"
#include "link/link.h"
#include "support/class/ledger.h"
#include "support/hubs.h"
#include "support/network/listening.h"
#include "support/network/proxy.h"
#include "support/patience.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Reads the guest's news until the condition holds. */
#define READ_UNTIL(waiter, condition) AWAIT((read_news(waiter), condition))

typedef struct guest {
    hub_link *link;
    ledger known;
} guest;

static void read_news(guest *self)
{
    for (news item; link_next_news(self->link, LINK_READER_FRAME, &item);)
        ledger_take(&self->known, &item);
}

static guest join(const char *address)
{
    error err;
    guest self = {.link = link_open(&(link_options){.hub = address}, &err)};
    assert_that(self.link != NULL, "%s", err.message);
    read_news(&self);
    return self;
}

static void leave(guest *self)
{
    link_close(self->link);
    ledger_clear(&self->known);
}

static void park_at(guest *self, double x)
{
    entity_record record = {
        .state = {.t = clock_line_t(&self->known.view.clock, clock_now_s()), .position = {x, 0, 0}}};
    link_publish(self->link, &record);
}

static bool sees_at(const guest *self, const guest *other, double x)
{
    const ledger_entry *entry = ledger_find(&self->known, other->known.view.own.id);
    return entry != NULL && entry->update_count > 0 && fabs(entry->record.state.position.x - x) < 0.01;
}

static uint64_t reconnects_of(const guest *self)
{
    link_stats stats;
    link_read_stats(self->link, &stats);
    return stats.reconnects;
}

static GBytes *contents_of(const char *path)
{
    char *bytes = NULL;
    size_t size = 0;
    assert_that(g_file_get_contents(path, &bytes, &size, NULL), "cannot read %s", path);
    return g_bytes_new_take(bytes, size);
}

TEST(the_ready_file_is_private_and_the_hub_ends_after_its_duration)
{
    const char *path = scratch_path("ready.json");
    outcome ended = assert_runs(COMMAND("causeway-hub", "serve", "--city", "pad", "--listen", "localhost", "--port",
                                        "0", "--ready-file", path, "--duration", "0.1"));
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0600);
    json_auto_t *ready = json_load_file(path, 0, NULL);
    assert_non_null(strstr(ended.err, text_of("--hub 127.0.0.1:%.0f", json_number_at(ready, "port"))));
}

TEST(what_cannot_be_served_or_joined_is_refused_in_one_line)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    assert_refuses(
        COMMAND("causeway-hub", "serve", "--listen", "localhost", "--city", "pad", "--port", text_of("%u", hub.port)),
        1, text_of("port %u is in use", hub.port));
    assert_ends_cleanly(&hub.process);
    const char *nowhere = free_address();
    assert_refuses(COMMAND("causeway-station", "--headless", "--hub", nowhere), 1,
                   text_of("no hub answers at %s", nowhere));

    assert_refuses(COMMAND("causeway-hub", "serve", "--listen", "desk"), 2, "IPv4 addresses");
    assert_refuses(COMMAND("causeway-hub", "serve", "--listen", "localhost", "--port", "0", "--scenario", "absent"), 1,
                   "no scenario \"absent\"");
    assert_refuses(COMMAND("causeway-station", "--headless", "--scenario", "absent"), 1, "no scenario \"absent\"");
    assert_refuses(COMMAND("causeway-hub", "serve", "--listen", "localhost", "--city", "pad", "--port", "0",
                           "--ready-file", scratch_path("no/such")),
                   1, "no/such");

    error err;
    assert_null(link_open(&(link_options){.hub = hub.address, .name = "two\nlines"}, &err));
    assert_non_null(strstr(err.message, "control characters"));
    assert_null(link_open(&(link_options){.hub = hub.address, .name = text_of("%064d", 0)}, &err));
    assert_non_null(strstr(err.message, "the most is 63"));
}

/* Joins and leaves, and returns how many bytes that took from the hub. */
static double bytes_to_join(const running_hub *hub, GBytes *city, const char **path)
{
    proxy *meter = proxy_start(&(proxy_options){.target_port = hub->port});
    guest joiner = join(proxy_address(meter));
    double bytes = (double)proxy_reply_bytes(meter);
    *path = text_of("%s", link_city_path(joiner.link));
    g_autoptr(GBytes) fetched = contents_of(*path);
    assert_true(g_bytes_equal(fetched, city));
    leave(&joiner);
    proxy_stop(meter);
    return bytes;
}

TEST(the_city_is_fetched_once_resumed_when_cut_off_fetched_again_when_damaged_and_kept_while_used)
{
    error err;
    g_autofree char *city_path = city_resolve("harbour", &err);
    assert_that(city_path != NULL, "%s", err.message);
    g_autoptr(GBytes) city = contents_of(city_path);
    double size = (double)g_bytes_get_size(city);
    double chatter = 15000 + 0.01 * size; /* handshakes, and the framing of TLS */
    running_hub hub = hub_start(COMMAND("--city", city_path, "--traffic", "0"));

    const char *path = NULL;
    assert_between(bytes_to_join(&hub, city, &path), size, size + chatter);
    const char *unused_path = text_of("%s.other", path), *recent_path = text_of("%s.recent", path);
    assert_runs(COMMAND("touch", "--date=31 days ago", path, unused_path));
    assert_runs(COMMAND("touch", "--date=29 days ago", recent_path));
    assert_between(bytes_to_join(&hub, city, &path), 0, chatter);
    assert_true(access(unused_path, F_OK) != 0 && access(recent_path, F_OK) == 0);

    const char *part_path = text_of("%s.part", path);
    assert_true(rename(path, part_path) == 0 && truncate(part_path, (off_t)(size / 2)) == 0);
    assert_between(bytes_to_join(&hub, city, &path), size / 2, size / 2 + chatter);

    assert_true(truncate(path, 1) == 0 && truncate(path, (off_t)size) == 0);
    assert_true(g_file_set_contents(part_path, "not its beginning", -1, NULL));
    assert_between(bytes_to_join(&hub, city, &path), size, 2 * size + chatter);
    assert_ends_cleanly(&hub.process);
}

/* How soon is held in simulated time, by the tests of hub/world. */
TEST(a_killed_or_frozen_station_disappears_and_a_thawed_one_returns)
{
    running_hub hub = hub_start(COMMAND("--city", "pad", "--hour", "21.5", "--rain", "0.25"));
    process killed = process_start(COMMAND("causeway-station", "--headless", "--hub", hub.address, "--name", "Rig 9"));
    process frozen = process_start(COMMAND("causeway-station", "--headless", "--hub", hub.address, "--name", "Fay"));
    guest watcher = join(hub.address);
    assert_true(watcher.known.view.conditions.hour == 21.5 && watcher.known.view.conditions.rain == 0.25);
    READ_UNTIL(&watcher, watcher.known.entries.count == 2);

    process_stop(&killed, SIGKILL);
    READ_UNTIL(&watcher, watcher.known.entries.count == 1);
    entity_identity left = watcher.known.entries.items[0].identity;
    assert_string_equal(left.name, "Fay");

    kill(frozen.id, SIGSTOP);
    READ_UNTIL(&watcher, watcher.known.entries.count == 0);
    kill(frozen.id, SIGCONT);
    READ_UNTIL(&watcher, ledger_find(&watcher.known, left.id) != NULL);

    assert_int_equal(process_stop(&frozen, SIGINT).status, 0);
    leave(&watcher);
    assert_ends_cleanly(&hub.process);
}

TEST(a_station_whose_connections_are_cut_or_go_silent_rejoins_as_itself)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    proxy *cable = proxy_start(&(proxy_options){.target_port = hub.port, .delay_s = 0.01});
    guest direct = join(hub.address);
    guest remote = join(proxy_address(cable));
    park_at(&direct, 1);
    park_at(&remote, 2);
    READ_UNTIL(&remote, sees_at(&remote, &direct, 1));

    proxy_cut(cable);
    park_at(&remote, 3);
    READ_UNTIL(&remote, reconnects_of(&remote) >= 1);
    READ_UNTIL(&direct, sees_at(&direct, &remote, 3));

    proxy_hold_replies(cable, true);
    READ_UNTIL(&remote, remote.known.view.link_state == LINK_LOST);
    park_at(&direct, 4);
    proxy_hold_replies(cable, false);
    READ_UNTIL(&remote, sees_at(&remote, &direct, 4));
    assert_int_equal(remote.known.view.own.id, link_identity(remote.link)->id);

    leave(&remote);
    leave(&direct);
    proxy_stop(cable);
    assert_ends_cleanly(&hub.process);
}

TEST(stations_return_to_a_hub_that_was_killed_and_started_again)
{
    running_hub hub = hub_start(COMMAND("--city", "pad"));
    guest leaver = join(hub.address);
    guest one = join(hub.address);
    guest other = join(hub.address);
    leave(&leaver); /* so that the other two come back to other slots */
    process_stop(&hub.process, SIGKILL);
    READ_UNTIL(&one, one.known.view.link_state == LINK_LOST);

    hub = hub_start(COMMAND("--city", "pad", "--port", text_of("%u", hub.port)));
    READ_UNTIL(&one, one.known.fresh_starts >= 2);
    READ_UNTIL(&other, other.known.fresh_starts >= 2);
    /* The hub ignores a car's records until its station has heard where the new seat puts it. */
    READ_UNTIL(&one, (park_at(&other, 7), sees_at(&one, &other, 7)));
    assert_int_equal(one.known.view.own.id, link_identity(one.link)->id);
    assert_int_equal(other.known.view.own.id, link_identity(other.link)->id);
    leave(&one);
    leave(&other);
    assert_ends_cleanly(&hub.process);
}

TEST(a_private_hub_ends_when_its_station_is_killed)
{
    /* The orphan then becomes a child of this process. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const char *path = scratch_path("alone.csv");
    process station = process_start(COMMAND("causeway-station", "--headless", "--city", "pad", "--telemetry", path));
    assert_true(wait_for_file(path, AWAIT_PATIENCE_S));
    process_stop(&station, SIGKILL);

    int status = -1;
    AWAIT(waitpid(-1, &status, WNOHANG) != 0);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ready_file_is_private_and_the_hub_ends_after_its_duration),
        cmocka_unit_test(what_cannot_be_served_or_joined_is_refused_in_one_line),
        cmocka_unit_test(the_city_is_fetched_once_resumed_when_cut_off_fetched_again_when_damaged_and_kept_while_used),
        cmocka_unit_test(a_killed_or_frozen_station_disappears_and_a_thawed_one_returns),
        cmocka_unit_test(a_station_whose_connections_are_cut_or_go_silent_rejoins_as_itself),
        cmocka_unit_test(stations_return_to_a_hub_that_was_killed_and_started_again),
        cmocka_unit_test(a_private_hub_ends_when_its_station_is_killed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
