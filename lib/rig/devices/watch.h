/* Tells when input devices come, go or change their permissions. It uses inotify, so it needs no udev daemon. */
#pragma once

#include <stdbool.h>

typedef struct device_watch {
    int file;
} device_watch;

device_watch device_watch_open(void);
void device_watch_close(device_watch *self);

/* True when something has changed since the last call. Waits up to `limit_s` for that. */
bool device_watch_wait(device_watch *self, double limit_s);
