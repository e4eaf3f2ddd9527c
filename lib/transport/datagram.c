#include "transport/datagram.h"

#include "transport/address.h"

#include <errno.h>
#include <glib.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

static bool open_for(datagram_socket *self, const char *where, error *err)
{
    const char *colon = strrchr(where, ':');
    g_autofree char *host = colon != NULL ? g_strndup(where, (size_t)(colon - where)) : g_strdup(LOOPBACK_HOST);
    guint64 port = 0;
    if (!g_ascii_string_to_unsigned(colon != NULL ? colon + 1 : where, 10, 1, UINT16_MAX, &port, NULL))
        return error_set(err, "%s: has no port from 1 to 65535; write it like " LOOPBACK_HOST ":3000", where);
    struct addrinfo *found = NULL;
    int failure = getaddrinfo(host, NULL, &(struct addrinfo){.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, &found);
    if (failure != 0)
        return error_set(err, "%s: %s; give an IPv4 address or a host's name", where, gai_strerror(failure));
    memcpy(&self->address, found->ai_addr, sizeof self->address);
    freeaddrinfo(found);
    self->address.sin_port = htons((uint16_t)port);
    self->descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    self->is_open = self->descriptor >= 0;
    return self->is_open || error_set(err, "%s: %s", where, g_strerror(errno));
}

static bool switch_on(const datagram_socket *self, int option)
{
    return setsockopt(self->descriptor, SOL_SOCKET, option, &(int){1}, sizeof(int)) == 0;
}

static bool give_up(datagram_socket *self, const char *where, const char *what, error *err)
{
    error_set(err, "%s: cannot %s (%s); check the address and the port", where, what, g_strerror(errno));
    datagram_close(self);
    return false;
}

bool datagram_open_sender(datagram_socket *self, const char *where, error *err)
{
    *self = (datagram_socket){0};
    if (where == NULL)
        return true;
    if (!open_for(self, where, err))
        return false;
    /* Connecting sends nothing, but finds out whether there is a route. It is undone, so that a listener that is not
     * there yet costs no later packet. */
    bool has_route =
        switch_on(self, SO_BROADCAST) &&
        connect(self->descriptor, (struct sockaddr *)&self->address, sizeof self->address) == 0 &&
        connect(self->descriptor, &(struct sockaddr){.sa_family = AF_UNSPEC}, sizeof(struct sockaddr)) == 0;
    return has_route || give_up(self, where, "be reached", err);
}

bool datagram_open_listener(datagram_socket *self, const char *where, error *err)
{
    *self = (datagram_socket){0};
    if (where == NULL)
        return true;
    if (!open_for(self, where, err))
        return false;
    /* Several programs on one machine may share a group or a broadcast, but a packet for this machine reaches only one.
     */
    in_addr_t address = ntohl(self->address.sin_addr.s_addr);
    bool is_group = IN_MULTICAST(address), is_shared = address >> IN_CLASSA_NSHIFT != IN_LOOPBACKNET;
    struct ip_mreq group = {.imr_multiaddr = self->address.sin_addr};
    bool is_listening =
        (!is_shared || switch_on(self, SO_REUSEADDR)) &&
        bind(self->descriptor, (struct sockaddr *)&self->address, sizeof self->address) == 0 &&
        (!is_group || setsockopt(self->descriptor, IPPROTO_IP, IP_ADD_MEMBERSHIP, &group, sizeof group) == 0);
    return is_listening || give_up(self, where, "be listened on", err);
}

void datagram_close(datagram_socket *self)
{
    if (self->is_open)
        close(self->descriptor);
    self->is_open = false;
}

void datagram_send(const datagram_socket *self, const void *bytes, size_t size)
{
    if (self->is_open)
        sendto(self->descriptor, bytes, size, 0, (const struct sockaddr *)&self->address, sizeof self->address);
}

size_t datagram_receive(const datagram_socket *self, void *bytes, size_t capacity)
{
    ssize_t size = self->is_open ? recv(self->descriptor, bytes, capacity, 0) : 0;
    return size > 0 ? (size_t)size : 0;
}
