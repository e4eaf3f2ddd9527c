#include "transport/address.h"

#include "base/clock.h"
#include "base/stop.h"

#include <arpa/inet.h>
#include <glib.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <pthread.h>
#include <string.h>

#define ADDRESS_PATTERN "^\\s*([A-Za-z0-9._-]+|\\[[0-9A-Fa-f:.]+\\])(?::([0-9]+))?\\s*$"

bool hub_address_parse(hub_address *self, const char *text, error *err)
{
    g_autoptr(GRegex) pattern = g_regex_new(ADDRESS_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (strlen(text) >= HOST_CAPACITY || !g_regex_match(pattern, text, 0, &match))
        return error_set(err, "'%.80s' is not a hub's address; write HOST:PORT, such as 127.0.0.1:%d", text,
                         DEFAULT_HUB_PORT);

    g_autofree char *host = g_match_info_fetch(match, 1);
    g_autofree char *port_text = g_match_info_fetch(match, 2);
    guint64 port = DEFAULT_HUB_PORT;
    bool has_port = port_text != NULL && port_text[0] != '\0';
    if (has_port && !g_ascii_string_to_unsigned(port_text, 10, 1, UINT16_MAX, &port, NULL))
        return error_set(err, "'%s' is not a hub's address; its port must be from 1 to %d", text, UINT16_MAX);

    g_strlcpy(self->host, host, sizeof self->host);
    self->port = (uint16_t)port;
    return true;
}

static const char *without_localhost(const char *host)
{
    return g_ascii_strcasecmp(host, "localhost") == 0 ? LOOPBACK_HOST : host;
}

const char *hub_address_dialled_host(const hub_address *self)
{
    return without_localhost(self->host);
}

bool hub_address_is_numeric(const hub_address *self)
{
    return self->host[0] == '[' || g_hostname_is_ip_address(hub_address_dialled_host(self));
}

struct addrinfo *hub_address_resolve(const hub_address *self)
{
    g_autofree char *host = g_strstrip(g_strdelimit(g_strdup(hub_address_dialled_host(self)), "[]", ' '));
    g_autofree char *port = g_strdup_printf("%u", self->port);
    struct addrinfo wanted = {.ai_family = self->host[0] == '[' ? AF_INET6 : AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    return getaddrinfo(host, port, &wanted, &found) == 0 ? found : NULL;
}

static bool leads_to(const hub_address *named, const char *number)
{
    struct addrinfo *found = hub_address_resolve(named);
    if (found == NULL)
        return false;
    char first[INET_ADDRSTRLEN] = "";
    getnameinfo(found->ai_addr, found->ai_addrlen, first, sizeof first, NULL, 0, NI_NUMERICHOST);
    freeaddrinfo(found);
    return strcmp(first, number) == 0;
}

/* Shared between the one who asks and a thread that may outlast its patience. */
typedef struct name_search {
    hub_address address;
    char host_name[HOST_CAPACITY];
} name_search;

static void *search_for_name(void *context)
{
    static const char *const suffixes[] = {"", ".local"};
    name_search *self = context;
    for (size_t index = 0; index < G_N_ELEMENTS(suffixes) && g_hostname_is_ip_address(self->address.host); index++) {
        hub_address named = {.port = self->address.port};
        g_snprintf(named.host, sizeof named.host, "%s%s", self->host_name, suffixes[index]);
        if (leads_to(&named, self->address.host))
            self->address = named;
    }
    g_atomic_rc_box_release(self);
    return NULL;
}

void hub_address_prefer_name(hub_address *self, const char *host_name, double patience_s)
{
    if (host_name[0] == '\0')
        return;
    name_search *search = g_atomic_rc_box_new0(name_search);
    search->address = *self;
    g_strlcpy(search->host_name, host_name, sizeof search->host_name);
    struct timespec until = timespec_of(clock_now_s() + patience_s);
    pthread_t thread;
    if (pthread_create(&thread, NULL, search_for_name, g_atomic_rc_box_acquire(search)) != 0)
        g_atomic_rc_box_release(search);
    else if (pthread_clockjoin_np(thread, NULL, CLOCK_MONOTONIC, &until) == 0)
        *self = search->address;
    else
        pthread_detach(thread);
    g_atomic_rc_box_release(search);
}

bool hub_address_explain_silence(const hub_address *self, error *err)
{
    if (stop_is_requested())
        return error_set(err, "stopped before the drive began");
    return error_set(err, "no hub answers at %s:%u; start one with `causeway-hub serve`, or check --hub", self->host,
                     self->port);
}

bool hub_address_explain_stranger(const hub_address *self, error *err)
{
    return error_set(err, "%s:%u does not answer as a Causeway hub does; check --hub", self->host, self->port);
}

const char *listen_host_parse(const char *text)
{
    const char *host = without_localhost(text);
    return inet_pton(AF_INET, host, &(struct in_addr){0}) == 1 ? host : NULL;
}

char **listen_host_addresses(const char *listen_host)
{
    g_autoptr(GPtrArray) hosts = g_ptr_array_new();
    bool is_any = strcmp(listen_host, ANY_HOST) == 0;
    struct ifaddrs *interfaces = NULL;
    if (is_any && getifaddrs(&interfaces) == 0) {
        for (const struct ifaddrs *one = interfaces; one != NULL; one = one->ifa_next) {
            char host[INET_ADDRSTRLEN];
            if (one->ifa_addr != NULL && one->ifa_addr->sa_family == AF_INET &&
                (one->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING &&
                getnameinfo(one->ifa_addr, sizeof(struct sockaddr_in), host, sizeof host, NULL, 0, NI_NUMERICHOST) == 0)
                g_ptr_array_add(hosts, g_strdup(host));
        }
        freeifaddrs(interfaces);
    }
    if (hosts->len == 0)
        g_ptr_array_add(hosts, g_strdup(is_any ? LOOPBACK_HOST : listen_host));
    g_ptr_array_add(hosts, NULL);
    return (char **)g_ptr_array_steal(hosts, NULL);
}
