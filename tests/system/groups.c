/* DIS by multicast and broadcast, and a rig that starts before its hub. All of it stays inside a network namespace of
 * this program's own, where the only device is loopback and every port is free. */

#include "base/clock.h"
#include "support/drive_logs.h"
#include "support/hubs.h"
#include "support/network/tunnel.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <net/if.h>
#include <net/route.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define PAD "--city", "pad", "--traffic", "0"
#define PATIENCE_S 120.0

static bool route_everything_to_loopback(void)
{
    char name[] = "lo";
    struct ifreq device = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_MULTICAST};
    struct rtentry route = {
        .rt_dst.sa_family = AF_INET, .rt_genmask.sa_family = AF_INET, .rt_flags = RTF_UP, .rt_dev = name};
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    bool is_routed = ioctl(control, SIOCSIFFLAGS, &device) == 0 && ioctl(control, SIOCADDRT, &route) == 0;
    close(control);
    return is_routed;
}

static void await_text(const char *path, const char *wanted)
{
    for (double until_s = clock_now_s() + PATIENCE_S;; clock_sleep(0.1)) {
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && strstr(text, wanted) != NULL)
            return;
        assert_that(clock_now_s() < until_s, "%s never held \"%s\"", path, wanted);
    }
}

/* Each hub hears its own packets too, and must not take its own driver for a guest. */
static void assert_hubs_meet(const char *send_to, const char *listen_on)
{
    const char *names[] = {"east", "west"}, *starts[] = {"0,6,0", "0,-6,0"}, *seen_paths[2];
    running_hub hubs[2];
    process stations[2];
    for (size_t side = 0; side < 2; side++)
        hubs[side] = hub_start(
            COMMAND(PAD, "--dis", send_to, "--dis-listen", listen_on, "--dis-site", text_of("%zu", side + 1)));
    for (size_t side = 0; side < 2; side++) {
        seen_paths[side] = scratch_path(text_of("%s %s.csv", names[side], send_to));
        stations[side] = process_start(COMMAND("causeway-station", "--hub", hubs[side].address, "--code",
                                               hubs[side].code, "--name", names[side], "--headless", "--autopilot",
                                               "--start", starts[side], "--observed", seen_paths[side]));
    }
    for (size_t side = 0; side < 2; side++)
        await_text(seen_paths[side], names[1 - side]);
    for (size_t side = 0; side < 2; side++) {
        assert_int_equal(process_stop(&stations[side], SIGTERM).status, 0);
        assert_int_equal(process_stop(&hubs[side].process, SIGTERM).status, 0);
        table *seen = read_observed(seen_paths[side]);
        for (size_t row = 0; row < table_row_count(seen); row++)
            assert_string_equal(cell_text(seen, row, "name"), names[1 - side]);
        table_free(seen);
    }
}

TEST(two_hubs_share_a_multicast_group)
{
    assert_hubs_meet("239.1.2.3:3000", "239.1.2.3:3000");
}

TEST(two_hubs_share_a_broadcast)
{
    assert_hubs_meet("255.255.255.255:3000", "0.0.0.0:3000");
}

TEST(a_rig_that_waits_joins_once_its_hub_is_up)
{
    running_hub hub = hub_start(COMMAND(PAD, "--port", "7420"));
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    process station =
        process_start(COMMAND("causeway-station", "--wait", "--hub", hub.address, "--headless", "--autopilot",
                              "--duration", "0.2", "--telemetry", scratch_path("waited.csv")));
    await_text(station.err_path, "still trying");
    hub = hub_start(COMMAND(PAD, "--port", "7420"));
    assert_int_equal(process_wait(&station, PATIENCE_S).status, 0);
    assert_int_equal(process_stop(&hub.process, SIGTERM).status, 0);
    table *driven = read_telemetry(scratch_path("waited.csv"));
    assert_between((double)table_row_count(driven), 10, 30);
    table_free(driven);
}

int main(void)
{
    if (!tunnel_prepare() || !route_everything_to_loopback()) {
        puts("Skipped: a network namespace cannot be made here.");
        return 77;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_hubs_share_a_multicast_group),
                                       cmocka_unit_test(two_hubs_share_a_broadcast),
                                       cmocka_unit_test(a_rig_that_waits_joins_once_its_hub_is_up)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
