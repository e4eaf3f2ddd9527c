#include "support/network/listening.h"

#include "support/places.h"
#include "support/testing.h"

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

enum {
    OWN_HOSTS = 0x7F400000, /* 127.64.0.0, with room for the 22 bits of a process id */
    FIRST_FREE_PORT = 23000,
};

listening_post listening_post_open(void)
{
    datagram_socket opened = {true,
                              socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0),
                              {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}}};
    socklen_t size = sizeof opened.address;
    assert_that(opened.descriptor >= 0 && bind(opened.descriptor, (struct sockaddr *)&opened.address, size) == 0 &&
                    getsockname(opened.descriptor, (struct sockaddr *)&opened.address, &size) == 0,
                "cannot listen on loopback");
    return (listening_post){opened, text_of("127.0.0.1:%d", ntohs(opened.address.sin_port))};
}

/* The host is this process's own, and the kernel lends out no port this low, so no other program can take it first. */
const char *free_address(void)
{
    static int next_port = FIRST_FREE_PORT;
    struct in_addr host = {htonl(OWN_HOSTS | (in_addr_t)getpid())};
    return text_of("%s:%d", inet_ntoa(host), next_port++);
}

size_t listening_post_hear(const listening_post *self, void *bytes, size_t capacity, double limit_s)
{
    poll(&(struct pollfd){.fd = self->socket.descriptor, .events = POLLIN}, 1, (int)(limit_s * 1000));
    return datagram_receive(&self->socket, bytes, capacity);
}
