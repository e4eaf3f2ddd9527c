#include "devices/device.h"

#include "base/translate.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <libevdev/libevdev.h>
#include <math.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

struct device {
    device_facts facts;
    device_state state;
    int file;
    struct libevdev *evdev;
    struct input_absinfo found_axes[ABS_CNT];
    int found_rotation_deg; /* 0 unless we changed it */
};

/* The kernel takes the value along with the filter, so the present one is read first. */
static void set_filter(const device *self, unsigned axis, int fuzz, int flat)
{
    struct input_absinfo info;
    if (ioctl(self->file, EVIOCGABS(axis), &info) != 0 || (info.fuzz == fuzz && info.flat == flat))
        return;
    info.fuzz = fuzz;
    info.flat = flat;
    libevdev_kernel_set_abs_info(self->evdev, axis, &info);
}

static void take_first_state(device *self)
{
    for (unsigned axis = 0; axis < ABS_CNT; axis++) {
        const struct input_absinfo *info = libevdev_get_abs_info(self->evdev, axis);
        if (info == NULL)
            continue;
        self->found_axes[axis] = *info;
        set_filter(self, axis, 0, 0);
        self->state.axes[axis] = (axis_state){info->value, info->minimum, info->maximum, .is_heard = info->value != 0};
    }
    for (unsigned key = 0; key < KEY_CNT; key++)
        self->state.is_down[key] = libevdev_get_event_value(self->evdev, EV_KEY, key) != 0;
}

/* Returns 0, or an errno. Changing the clock drops waiting events, so it comes before libevdev reads the state. */
static int take_charge(int file, struct libevdev **evdev)
{
    int clock = CLOCK_MONOTONIC;
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) != 0 || ioctl(file, EVIOCSCLOCKID, &clock) != 0)
        return errno;
    return -libevdev_new_from_fd(file, evdev);
}

device *device_open(const device_facts *facts, error *err)
{
    int file = open(facts->path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    struct libevdev *evdev = NULL;
    int failure = take_charge(file, &evdev);
    if (failure != 0) {
        if (file >= 0)
            close(file);
        error_set(err, "%s (%s): %s", facts->identity.name, facts->path,
                  failure == EWOULDBLOCK ? TR("another Causeway program is using it; close that one")
                                         : g_strerror(failure));
        return NULL;
    }
    device *self = g_new0(device, 1);
    self->facts = *facts;
    self->file = file;
    self->evdev = evdev;
    take_first_state(self);
    return self;
}

void device_close(device *self)
{
    if (self == NULL)
        return;
    for (unsigned axis = 0; axis < ABS_CNT; axis++)
        if (libevdev_has_event_code(self->evdev, EV_ABS, axis))
            set_filter(self, axis, self->found_axes[axis].fuzz, self->found_axes[axis].flat);
    if (self->found_rotation_deg != 0 && device_is_plugged_in(self))
        device_change_setting(self->facts.path, "range", self->found_rotation_deg);
    libevdev_free(self->evdev);
    close(self->file);
    g_free(self);
}

const device_facts *device_facts_of(const device *self)
{
    return &self->facts;
}

const device_state *device_state_of(const device *self)
{
    return &self->state;
}

static void take_event(device_state *state, const struct input_event *event)
{
    if (event->type == EV_ABS && event->code < ABS_CNT) {
        state->axes[event->code].value = event->value;
        state->axes[event->code].is_heard = true;
    } else if (event->type == EV_KEY && event->code < KEY_CNT) {
        state->is_down[event->code] = event->value != 0;
    } else if (event->type == EV_SYN && event->code == SYN_REPORT) {
        state->reports++;
        state->reported_s = (double)event->input_event_sec + (double)event->input_event_usec / G_USEC_PER_SEC;
    }
}

/* After SYN_DROPPED, libevdev makes up the events that lead to the device's present state. */
static void resynchronise(device *self)
{
    struct input_event event;
    while (libevdev_next_event(self->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) == LIBEVDEV_READ_STATUS_SYNC)
        take_event(&self->state, &event);
}

bool device_poll(device *self)
{
    for (;;) {
        struct input_event event;
        int status = libevdev_next_event(self->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event);
        if (status < 0)
            return status == -EAGAIN || status == -EINTR;
        if (status == LIBEVDEV_READ_STATUS_SYNC)
            resynchronise(self);
        else
            take_event(&self->state, &event);
    }
}

bool device_is_plugged_in(const device *self)
{
    int version;
    return ioctl(self->file, EVIOCGVERSION, &version) == 0;
}

double device_set_rotation(device *self, double rotation_deg)
{
    int wanted_deg = (int)lround(rotation_deg);
    int present_deg = device_setting(self->facts.path, "range", 0);
    if (present_deg == 0 || present_deg == wanted_deg)
        return rotation_deg;
    if (device_change_setting(self->facts.path, "range", wanted_deg) && self->found_rotation_deg == 0)
        self->found_rotation_deg = present_deg;
    return device_setting(self->facts.path, "range", present_deg);
}
