#include "devices/watch.h"

#include <limits.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

/* /dev/input exists only while it has a device in it. */
static void follow_folder(const device_watch *self)
{
    if (inotify_add_watch(self->file, "/dev/input", IN_CREATE | IN_DELETE | IN_ATTRIB) < 0)
        inotify_add_watch(self->file, "/dev", IN_CREATE);
}

device_watch device_watch_open(void)
{
    device_watch self = {inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    follow_folder(&self);
    return self;
}

void device_watch_close(device_watch *self)
{
    if (self->file >= 0)
        close(self->file);
    self->file = -1;
}

bool device_watch_wait(device_watch *self, double limit_s)
{
    struct pollfd wanted = {.fd = self->file, .events = POLLIN};
    if (poll(&wanted, 1, (int)(limit_s * 1000)) <= 0)
        return false;
    char events[sizeof(struct inotify_event) + NAME_MAX + 1];
    while (read(self->file, events, sizeof events) > 0)
        continue;
    follow_folder(self);
    return true;
}
