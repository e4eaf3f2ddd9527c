#include "support/wheels/virtual_wheel.h"

#include "base/clock.h"
#include "base/geometry.h"
#include "support/places.h"
#include "support/testing.h"

#include <fcntl.h>
#include <glib.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/uinput.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define PHYSICS_STEP_S 0.001
#define LONGEST_CATCH_UP_S 0.02 /* the program under test was stalled too, and could not have answered */

enum {
    REPORT_PERIOD_MS = 4,
    FUZZ_SHIFT = 8, /* as the kernel sets them for a joystick */
    FLAT_SHIFT = 4,
    FULL_CIRCLE = 0x10000
};

struct virtual_wheel {
    struct libevdev_uinput *device;
    int file;
    const char *path;
    pthread_t thread;
    atomic_bool is_ending;

    pthread_mutex_t lock;
    mock_wheel mock;
    struct ff_effect effect;
    felt_force felt;
};

/* A failed test jumps out past its own clean-up, so its teardown finds the devices here. */
static GPtrArray *plugged(void)
{
    static GPtrArray *wheels;
    if (wheels == NULL)
        wheels = g_ptr_array_new();
    return wheels;
}

static double level_of(const struct ff_effect *effect)
{
    return effect->u.constant.level / (double)INT16_MAX * sin(2 * M_PI * effect->direction / FULL_CIRCLE);
}

static double playing_level(const virtual_wheel *self, double now_s)
{
    return now_s < self->felt.ends_s ? level_of(&self->effect) : 0;
}

static void take_upload(virtual_wheel *self, unsigned request, double at_s)
{
    struct uinput_ff_upload upload = {.request_id = request};
    ioctl(self->file, UI_BEGIN_FF_UPLOAD, &upload);
    felt_force *felt = &self->felt;
    double level = level_of(&upload.effect);
    felt->strongest = fmax(felt->strongest, fabs(level));
    felt->longest_ms =
        MAX(felt->longest_ms, upload.effect.replay.length == 0 ? UINT16_MAX : upload.effect.replay.length);
    felt->uploads++;
    self->effect = upload.effect;
    if (at_s < felt->ends_s) /* the kernel's own drivers start a playing effect again when it changes */
        felt->ends_s = level == 0 ? at_s : at_s + upload.effect.replay.length / 1000.0;
    ioctl(self->file, UI_END_FF_UPLOAD, &upload);
}

static void take_play(virtual_wheel *self, const struct input_event *event, double at_s)
{
    felt_force *felt = &self->felt;
    if (event->code == FF_AUTOCENTER) {
        felt->centring = event->value;
    } else if (event->code == FF_GAIN) {
        felt->gain = event->value;
    } else if (event->value == 0) {
        felt->ends_s = fmin(felt->ends_s, at_s);
    } else {
        felt->ends_s =
            self->effect.replay.length == 0 ? INFINITY : at_s + event->value * self->effect.replay.length / 1000.0;
    }
}

static void answer_requests(virtual_wheel *self)
{
    struct input_event event;
    while (read(self->file, &event, sizeof event) == sizeof event) {
        double at_s = (double)event.input_event_sec + (double)event.input_event_usec / G_USEC_PER_SEC;
        if (event.type == EV_FF) {
            take_play(self, &event, at_s);
        } else if (event.type == EV_UINPUT && event.code == UI_FF_UPLOAD) {
            take_upload(self, (unsigned)event.value, at_s);
        } else if (event.type == EV_UINPUT && event.code == UI_FF_ERASE) {
            struct uinput_ff_erase erase = {.request_id = (unsigned)event.value};
            ioctl(self->file, UI_BEGIN_FF_ERASE, &erase);
            ioctl(self->file, UI_END_FF_ERASE, &erase);
        }
    }
}

/* One write, so that nobody sees half a report. The kernel drops the values that have not changed. */
static void report(const virtual_wheel *self)
{
    struct input_event events[MOCK_MOST_AXES + 1] = {0};
    size_t count = 0;
    for (const mock_axis *axis = self->mock.model.axes; count < MOCK_MOST_AXES && axis->role != ROLE_NONE; axis++)
        events[count++] = (struct input_event){
            .type = EV_ABS, .code = (uint16_t)axis->code, .value = mock_wheel_reading(&self->mock, axis)};
    if (write(self->file, events, (count + 1) * sizeof events[0]) < 0)
        g_warning("cannot report from %s", self->mock.model.name);
}

static void *run(void *argument)
{
    virtual_wheel *self = argument;
    double stepped_s = clock_now_s();
    while (!self->is_ending) {
        poll(&(struct pollfd){.fd = self->file, .events = POLLIN}, 1, REPORT_PERIOD_MS);
        pthread_mutex_lock(&self->lock);
        answer_requests(self);
        double now_s = clock_now_s();
        double was_deg = self->mock.wheel_deg;
        stepped_s = fmax(stepped_s, now_s - LONGEST_CATCH_UP_S);
        while (stepped_s < now_s) {
            mock_wheel_step(&self->mock, playing_level(self, now_s), PHYSICS_STEP_S);
            stepped_s += PHYSICS_STEP_S;
        }
        if (self->mock.wheel_deg != was_deg)
            report(self);
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

static struct libevdev *describe(const wheel_model *model)
{
    struct libevdev *described = libevdev_new();
    libevdev_set_name(described, model->name);
    libevdev_set_id_bustype(described, BUS_USB);
    libevdev_set_id_vendor(described, model->vendor);
    libevdev_set_id_product(described, model->product);
    for (size_t i = 0; i < MOCK_MOST_AXES && model->axes[i].role != ROLE_NONE; i++) {
        const mock_axis *axis = &model->axes[i];
        int range = axis->maximum - axis->minimum;
        libevdev_enable_event_code(described, EV_ABS, axis->code,
                                   &(struct input_absinfo){.minimum = axis->minimum,
                                                           .maximum = axis->maximum,
                                                           .fuzz = range >> FUZZ_SHIFT,
                                                           .flat = range >> FLAT_SHIFT});
    }
    for (unsigned button = 0; button < model->button_count; button++)
        libevdev_enable_event_code(described, EV_KEY, BTN_TRIGGER + button, NULL);
    static const unsigned forces[] = {FF_CONSTANT, FF_GAIN, FF_AUTOCENTER};
    for (size_t i = 0; i < G_N_ELEMENTS(forces) && model->force_sign != 0; i++)
        libevdev_enable_event_code(described, EV_FF, forces[i], NULL);
    return described;
}

virtual_wheel *virtual_wheel_plug(const wheel_model *model)
{
    virtual_wheel *self = g_new0(virtual_wheel, 1);
    self->mock = (mock_wheel){.model = *model, .is_held = true};
    self->felt = (felt_force){.centring = -1, .gain = -1};
    self->file = open("/dev/uinput", O_RDWR | O_NONBLOCK | O_CLOEXEC);
    assert_that(self->file >= 0, "there is no uinput: run this under tests/in-vm");
    if (model->socket != NULL)
        ioctl(self->file, UI_SET_PHYS, model->socket);
    struct libevdev *described = describe(model);
    assert_int_equal(libevdev_uinput_create_from_device(described, self->file, &self->device), 0);
    libevdev_free(described);
    self->path = text_of("%s", libevdev_uinput_get_devnode(self->device));
    pthread_mutex_init(&self->lock, NULL);
    pthread_create(&self->thread, NULL, run, self);
    g_ptr_array_add(plugged(), self);
    return self;
}

void virtual_wheel_unplug(virtual_wheel *self)
{
    g_ptr_array_remove(plugged(), self);
    self->is_ending = true;
    pthread_join(self->thread, NULL);
    libevdev_uinput_destroy(self->device);
    close(self->file);
    g_free(self);
}

int virtual_wheels_unplug_all(__attribute__((unused)) void **state)
{
    while (plugged()->len > 0)
        virtual_wheel_unplug(g_ptr_array_index(plugged(), 0));
    return 0;
}

const char *virtual_wheel_path(const virtual_wheel *self)
{
    return self->path;
}

void virtual_wheel_hold(virtual_wheel *self, double wheel_deg)
{
    pthread_mutex_lock(&self->lock);
    self->mock.is_held = true;
    self->mock.wheel_deg = wheel_deg;
    report(self);
    pthread_mutex_unlock(&self->lock);
}

void virtual_wheel_let_go(virtual_wheel *self)
{
    pthread_mutex_lock(&self->lock);
    self->mock.is_held = false;
    pthread_mutex_unlock(&self->lock);
}

void virtual_wheel_press(virtual_wheel *self, double throttle, double brake, double clutch)
{
    pthread_mutex_lock(&self->lock);
    self->mock.throttle = throttle;
    self->mock.brake = brake;
    self->mock.clutch = clutch;
    report(self);
    pthread_mutex_unlock(&self->lock);
}

void virtual_wheel_set_button(virtual_wheel *self, unsigned code, bool is_down)
{
    libevdev_uinput_write_event(self->device, EV_KEY, code, is_down);
    libevdev_uinput_write_event(self->device, EV_SYN, SYN_REPORT, 0);
}

felt_force virtual_wheel_feel(virtual_wheel *self)
{
    pthread_mutex_lock(&self->lock);
    answer_requests(self);
    felt_force felt = self->felt;
    felt.pull = playing_level(self, clock_now_s()) * self->mock.model.force_sign;
    felt.wheel_deg = self->mock.wheel_deg;
    pthread_mutex_unlock(&self->lock);
    return felt;
}
