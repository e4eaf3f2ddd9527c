#include "panel/panel.h"

#include "base/clock.h"
#include "base/translate.h"
#include "devices/device.h"
#include "devices/watch.h"
#include "force/motor.h"
#include "force/pacer.h"

#include <glib.h>
#include <string.h>

#define RETRY_S 1.0

struct panel {
    wheel_table *table;
    device_watch watch;
    seen_devices seen;
    device *devices[WIRING_MOST_DEVICES];
    GString *remedies;
    motor *motor;
    int pushed_device;
    double retry_s; /* nothing announces that another program has let go of a device */
};

static bool is_open(const panel *self, const device_facts *facts)
{
    for (size_t i = 0; i < self->seen.count; i++)
        if (self->devices[i] != NULL && strcmp(device_facts_of(self->devices[i])->path, facts->path) == 0)
            return true;
    return false;
}

/* A device that comes back takes its old place, by its socket if there is a choice. */
static size_t place_for(const panel *self, const device_identity *identity)
{
    size_t place = self->seen.count;
    for (size_t i = 0; i < self->seen.count; i++) {
        const device_identity *former = &self->seen.items[i].identity;
        if (self->devices[i] == NULL && identity_is_alike(former, identity) &&
            (place == self->seen.count || strcmp(former->socket, identity->socket) == 0))
            place = i;
    }
    return place;
}

static void admit(panel *self, const device_facts *facts)
{
    size_t place = place_for(self, &facts->identity);
    error err;
    if (place == WIRING_MOST_DEVICES) {
        g_string_append_printf(self->remedies, TR("%s is left out, since there are more than %d devices.\n"),
                               facts->identity.name, WIRING_MOST_DEVICES);
        return;
    }
    self->devices[place] = device_open(facts, &err);
    if (self->devices[place] == NULL) {
        g_string_append_printf(self->remedies, "%s\n", err.message);
        self->retry_s = clock_now_s() + RETRY_S;
        return;
    }
    self->seen.count = MAX(self->seen.count, place + 1);
    self->seen.states[place] = device_state_of(self->devices[place]);
    self->seen.items[place] = (seen_device){facts->identity, facts->has_force, device_setting(facts->path, "range", 0),
                                            wheel_safe_strength(self->table, facts)};
}

static void let_go_of_motor(panel *self)
{
    motor_disconnect(self->motor);
    self->pushed_device = -1;
}

static void dismiss(panel *self, size_t place)
{
    if (self->pushed_device == (int)place)
        let_go_of_motor(self);
    g_clear_pointer(&self->devices[place], device_close);
    self->seen.states[place] = NULL;
}

static void poll_devices(panel *self)
{
    for (size_t i = 0; i < self->seen.count; i++)
        if (self->devices[i] != NULL && !device_poll(self->devices[i]))
            dismiss(self, i);
}

static void look(panel *self)
{
    g_autofree survey *found = g_new(survey, 1);
    wheel_table_survey(self->table, found);
    poll_devices(self); /* a new device may have the event number of one that has just gone */
    g_string_truncate(self->remedies, 0);
    self->retry_s = 0;
    for (size_t i = 0; i < found->count; i++) {
        const device_facts *facts = &found->devices[i];
        g_autofree char *remedy = wheel_remedy(self->table, facts);
        if (remedy != NULL)
            g_string_append_printf(self->remedies, "%s\n", remedy);
        if (facts->is_permitted && !is_open(self, facts))
            admit(self, facts);
    }
}

panel *panel_open(error *err)
{
    wheel_table *table = wheel_table_load(err);
    if (table == NULL)
        return NULL;
    panel *self = g_new0(panel, 1);
    self->table = table;
    self->watch = device_watch_open();
    self->remedies = g_string_new("");
    self->motor = motor_create();
    self->pushed_device = -1;
    look(self);
    return self;
}

void panel_close(panel *self)
{
    motor_free(self->motor);
    for (size_t i = 0; i < self->seen.count; i++)
        device_close(self->devices[i]);
    g_string_free(self->remedies, TRUE);
    device_watch_close(&self->watch);
    wheel_table_free(self->table);
    g_free(self);
}

const seen_devices *panel_read(panel *self)
{
    if (device_watch_wait(&self->watch, 0) || (self->retry_s != 0 && clock_now_s() >= self->retry_s))
        look(self);
    poll_devices(self);
    return &self->seen;
}

const char *panel_remedies(const panel *self)
{
    return self->remedies->str;
}

bool panel_known_setup(const panel *self, size_t place, rig_setup *setup)
{
    if (self->devices[place] == NULL || !wheel_is_known(self->table, device_facts_of(self->devices[place])))
        return false;
    *setup = wheel_known_setup(self->table, device_facts_of(self->devices[place]), self->seen.states[place]);
    return true;
}

static void connect_motor(panel *self, int place)
{
    const device_facts *facts = device_facts_of(self->devices[place]);
    force_setup safe = {.limits = {.cap = self->seen.items[place].safe_strength}};
    error err;
    if (!motor_connect(self->motor, facts, force_resting_centring(&safe), &err))
        g_string_append_printf(self->remedies, TR("%s gives no force: %s.\n"), facts->identity.name, err.message);
    self->pushed_device = place;
}

void panel_push(panel *self, int place, double force, double now_s)
{
    bool is_there = place >= 0 && self->devices[place] != NULL;
    if (!is_there && self->pushed_device >= 0)
        let_go_of_motor(self);
    else if (is_there && place != self->pushed_device)
        connect_motor(self, place);
    motor_send(self->motor, is_there ? force : 0, 0, FORCE_USUAL_RATE_HZ, now_s);
}
