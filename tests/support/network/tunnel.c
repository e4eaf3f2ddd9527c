#include "support/network/tunnel.h"

#include "base/clock.h"
#include "support/places.h"
#include "support/testing.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/if_tun.h>
#include <math.h>
#include <net/if.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TUN_PATH "/dev/net/tun"
#define DEVICE_NAME "tunnel"
#define LONGEST_WAIT_S 0.05

enum {
    PACKET_BYTES = 2048
};

static const char *const hosts[TUNNEL_END_COUNT] = {TUNNEL_HUB_HOST, "10.77.0.2"};

struct tunnel {
    int namespaces[TUNNEL_END_COUNT], devices[TUNNEL_END_COUNT];
    channel *towards[TUNNEL_END_COUNT];
    pthread_t carrier;
    atomic_bool is_closing;
};

static bool write_setting(const char *path, const char *text)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool is_written = file >= 0 && write(file, text, strlen(text)) > 0;
    close(file);
    return is_written;
}

bool tunnel_prepare(void)
{
    const char *users = text_of("%u %u 1", getuid(), getuid());
    const char *groups = text_of("%u %u 1", getgid(), getgid());
    return access(TUN_PATH, R_OK | W_OK) == 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0 &&
           write_setting("/proc/self/uid_map", users) && write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/gid_map", groups);
}

static void configure(unsigned long request, struct ifreq setting)
{
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    assert_that(ioctl(control, request, &setting) == 0, "cannot set up %s", setting.ifr_name);
    close(control);
}

static void set_address(unsigned long request, const char *host)
{
    struct ifreq setting = {.ifr_name = DEVICE_NAME};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {inet_addr(host)}};
    memcpy(&setting.ifr_addr, &address, sizeof address);
    configure(request, setting);
}

static tunnel_end other_end(tunnel_end end)
{
    return end == TUNNEL_HUB_END ? TUNNEL_STATION_END : TUNNEL_HUB_END;
}

static void make_end(tunnel *self, tunnel_end end)
{
    assert_that(unshare(CLONE_NEWNET) == 0, "cannot make a network namespace");
    self->namespaces[end] = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    self->devices[end] = open(TUN_PATH, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    struct ifreq device = {.ifr_name = DEVICE_NAME, .ifr_flags = IFF_TUN | IFF_NO_PI};
    assert_that(ioctl(self->devices[end], TUNSETIFF, &device) == 0, "cannot make a TUN device");
    set_address(SIOCSIFADDR, hosts[end]);
    set_address(SIOCSIFDSTADDR, hosts[other_end(end)]);
    configure(SIOCSIFFLAGS, (struct ifreq){.ifr_name = DEVICE_NAME, .ifr_flags = IFF_UP});
    configure(SIOCSIFFLAGS, (struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP});
}

static void carry_from(const tunnel *self, tunnel_end end)
{
    channel *way = self->towards[other_end(end)];
    uint8_t packet[PACKET_BYTES];
    for (ssize_t size; (size = read(self->devices[end], packet, sizeof packet)) > 0;)
        channel_put(way, clock_now_s(), packet, (size_t)size);
    size_t size = 0;
    for (const uint8_t *due; (due = channel_take(way, clock_now_s(), &size)) != NULL;)
        if (write(self->devices[other_end(end)], due, size) < 0)
            return;
}

static void *carry(void *context)
{
    const tunnel *self = context;
    while (!self->is_closing) {
        struct pollfd watched[TUNNEL_END_COUNT];
        double wait_s = LONGEST_WAIT_S;
        for (tunnel_end end = 0; end < TUNNEL_END_COUNT; end++) {
            carry_from(self, end);
            watched[end] = (struct pollfd){.fd = self->devices[end], .events = POLLIN};
            wait_s = fmin(wait_s, channel_next_due_s(self->towards[other_end(end)]) - clock_now_s());
        }
        struct timespec wait = timespec_of(fmax(wait_s, 0));
        ppoll(watched, TUNNEL_END_COUNT, &wait, NULL);
    }
    return NULL;
}

tunnel *tunnel_open(channel_quality quality)
{
    tunnel *self = g_new0(tunnel, 1);
    for (tunnel_end end = 0; end < TUNNEL_END_COUNT; end++) {
        make_end(self, end);
        self->towards[end] = channel_create(quality, end);
    }
    pthread_create(&self->carrier, NULL, carry, self);
    return self;
}

void tunnel_close(tunnel *self)
{
    self->is_closing = true;
    pthread_join(self->carrier, NULL);
    for (tunnel_end end = 0; end < TUNNEL_END_COUNT; end++) {
        close(self->devices[end]);
        close(self->namespaces[end]);
        channel_free(self->towards[end]);
    }
    g_free(self);
}

void tunnel_enter(const tunnel *self, tunnel_end end)
{
    assert_that(setns(self->namespaces[end], CLONE_NEWNET) == 0, "cannot enter a network namespace");
}
