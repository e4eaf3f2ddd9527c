#include "rig/keeper.h"

#include "base/clock.h"
#include "base/translate.h"
#include "devices/watch.h"
#include "rig/wheel_table.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

#define WAKING_PERIOD_S 0.1
#define RETRY_S 1.0 /* also long enough for udev to give a new device its permissions */

typedef enum rig_choice {
    CHOSE_NOTHING,
    CHOSE_KNOWN_WHEEL,
    CHOSE_CALIBRATED,
} rig_choice;

struct keeper {
    keeper_options options;
    wheel_table *table;
    device_watch watch;
    pthread_t thread;
    atomic_bool is_ending, needs_wizard;

    survey found;
    rig_choice choice;
    device_identity known_wheel;
    GHashTable *problems;  /* the lines that this look has found */
    GHashTable *suspected; /* those of the last look */
    GHashTable *told;
    double retry_s; /* when to look again though nothing changed; 0 for never */

    pthread_mutex_t lock; /* this thread alone changes `kept`, and does so under the lock */
    kept_rig kept;
};

static __attribute__((format(printf, 3, 4))) void tell(const keeper *self, bool is_warning, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    self->options.tell(self->options.listener, is_warning, text);
}

/* Takes the line. */
static void note_problem(keeper *self, char *line)
{
    if (line != NULL)
        g_hash_table_add(self->problems, line);
}

static GHashTable *new_set_of_lines(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void publish(keeper *self, const kept_rig *changed)
{
    unsigned changes = self->kept.changes + 1;
    pthread_mutex_lock(&self->lock);
    self->kept = *changed;
    self->kept.changes = changes;
    pthread_mutex_unlock(&self->lock);
}

static bool steers(const wiring *wired, size_t slot)
{
    return wired->bindings[CONTROL_STEERING].is_bound && wired->bindings[CONTROL_STEERING].device == slot;
}

static const char *name_of(const device_identity *identity)
{
    return identity->name[0] != '\0' ? identity->name : identity->usb_id;
}

static void release(keeper *self, size_t slot)
{
    kept_rig changed = self->kept;
    device *former = changed.devices[slot];
    bool had_motor = changed.has_motor && steers(&changed.setup.wiring, slot);
    changed.devices[slot] = NULL;
    changed.has_motor = changed.has_motor && !had_motor;
    publish(self, &changed);
    if (had_motor)
        motor_disconnect(self->options.motor);
    device_close(former);
}

static void release_all(keeper *self)
{
    for (size_t slot = 0; slot < WIRING_MOST_DEVICES; slot++)
        if (self->kept.devices[slot] != NULL)
            release(self, slot);
}

static void release_unplugged(keeper *self)
{
    for (size_t slot = 0; slot < WIRING_MOST_DEVICES; slot++)
        if (self->kept.devices[slot] != NULL && !device_is_plugged_in(self->kept.devices[slot])) {
            tell(self, true, TR("%s was unplugged."), name_of(&self->kept.setup.wiring.devices[slot]));
            release(self, slot);
        }
}

static void choose(keeper *self, rig_choice choice, const rig_setup *setup)
{
    release_all(self);
    kept_rig changed = {.setup = *setup};
    error err;
    if (!profile_apply(self->options.profile, &changed.setup, &err) && choice != CHOSE_NOTHING)
        tell(self, true, "%s", err.message);
    self->choice = choice;
    publish(self, &changed);
}

static void match(const keeper *self, const device_identity *wanted, size_t count, int *matches)
{
    device_identity found[SURVEY_MOST_DEVICES];
    for (size_t i = 0; i < self->found.count; i++)
        found[i] = self->found.devices[i].identity;
    identity_match(wanted, count, found, self->found.count, matches);
}

static bool is_present(const keeper *self, const device_identity *wanted)
{
    int index;
    match(self, wanted, 1, &index);
    return index >= 0;
}

static void try_known_wheels(keeper *self)
{
    for (size_t i = 0; i < self->found.count; i++) {
        const device_facts *facts = &self->found.devices[i];
        if (!facts->is_permitted || !wheel_is_known(self->table, facts))
            continue;
        error err;
        device *opened = device_open(facts, &err);
        if (opened == NULL) {
            note_problem(self, g_strdup(err.message));
            continue;
        }
        rig_setup setup = wheel_known_setup(self->table, facts, device_state_of(opened));
        device_close(opened);
        if (self->options.calibrated->wiring.device_count == 0) /* such a file may still lower the strength */
            setup.force.limits.cap = MIN(setup.force.limits.cap, self->options.calibrated->force.limits.cap);
        self->known_wheel = facts->identity;
        choose(self, CHOSE_KNOWN_WHEEL, &setup);
        return;
    }
}

/* A rig that is being driven is kept for as long as its wheel is there, and waited for while no other is. */
static void choose_rig(keeper *self)
{
    const wiring *calibrated = &self->options.calibrated->wiring;
    const device_identity *wheel = &calibrated->devices[calibrated->bindings[CONTROL_STEERING].device];
    if (self->choice == CHOSE_KNOWN_WHEEL && is_present(self, &self->known_wheel))
        return;
    if (calibrated->device_count > 0 && is_present(self, wheel)) {
        if (self->choice != CHOSE_CALIBRATED)
            choose(self, CHOSE_CALIBRATED, self->options.calibrated);
        return;
    }
    if (self->options.may_use_known_wheel && self->choice != CHOSE_CALIBRATED)
        try_known_wheels(self);
    if (calibrated->device_count > 0 && self->choice == CHOSE_NOTHING)
        note_problem(
            self, g_strdup_printf(TR("%s is not plugged in. Until it is, drive with the keyboard."), name_of(wheel)));
}

static bool connect_motor(keeper *self, const device_facts *wheel, const force_setup *force)
{
    error err;
    if (!wheel->has_force)
        return false;
    if (force->sign == FORCE_SIGN_UNKNOWN) {
        if (!self->options.profile->own.bindings[CONTROL_STEERING].is_bound)
            tell(self, true, TR("%s gives no force until it is calibrated. Run causeway-calib."), wheel->identity.name);
        return false;
    }
    if (motor_connect(self->options.motor, wheel, force_resting_centring(force), &err))
        return true;
    tell(self, true, TR("%s gives no force: %s."), wheel->identity.name, err.message);
    return false;
}

static void prepare_wheel(keeper *self, device *wheel, kept_rig *changed)
{
    binding *steering = &changed->setup.wiring.bindings[CONTROL_STEERING];
    double rotation_deg = device_set_rotation(wheel, steering->rotation_deg);
    if (rotation_deg != steering->rotation_deg)
        tell(self, true, TR("%s turns through %.0f degrees, and that could not be changed to %.0f."),
             device_facts_of(wheel)->identity.name, rotation_deg, steering->rotation_deg);
    steering->rotation_deg = rotation_deg;
    changed->has_motor = connect_motor(self, device_facts_of(wheel), &changed->setup.force);
}

static void attach(keeper *self, size_t slot, const device_facts *facts)
{
    error err;
    device *opened = device_open(facts, &err);
    if (opened == NULL) {
        note_problem(self, g_strdup(err.message));
        return;
    }
    kept_rig changed = self->kept;
    changed.devices[slot] = opened;
    changed.setup.wiring.devices[slot] = facts->identity; /* its present socket tells it from a twin that moves next */
    if (steers(&changed.setup.wiring, slot))
        prepare_wheel(self, opened, &changed);
    publish(self, &changed);
    tell(self, false, TR("Using %s."), facts->identity.name);
}

static void attach_missing(keeper *self)
{
    const wiring *wired = &self->kept.setup.wiring;
    int matches[WIRING_MOST_DEVICES];
    match(self, wired->devices, wired->device_count, matches);
    for (size_t slot = 0; slot < wired->device_count; slot++) {
        const char *name = name_of(&wired->devices[slot]);
        if (self->kept.devices[slot] != NULL)
            continue;
        if (matches[slot] == IDENTITY_AMBIGUOUS)
            note_problem(self, g_strdup_printf(TR("Two devices are called %s. Plug each into the socket that it was "
                                                  "calibrated in, or run causeway-calib again."),
                                               name));
        else if (matches[slot] == IDENTITY_ABSENT)
            note_problem(self, g_strdup_printf(TR("Waiting for %s to be plugged in."), name));
        else if (self->found.devices[matches[slot]].is_permitted)
            attach(self, slot, &self->found.devices[matches[slot]]);
    }
}

static void note_remedies(keeper *self)
{
    bool would_wizard_help = false;
    for (size_t i = 0; i < self->found.count; i++) {
        const device_facts *facts = &self->found.devices[i];
        char *remedy = facts->is_game_pad ? NULL : wheel_remedy(self->table, facts);
        bool needs_wizard = self->choice == CHOSE_NOTHING && !facts->is_game_pad && facts->identity.axes != 0 &&
                            !wheel_is_known(self->table, facts) && self->kept.setup.wiring.device_count == 0;
        would_wizard_help = would_wizard_help || (remedy == NULL && needs_wizard);
        if (remedy == NULL && needs_wizard)
            remedy = g_strdup_printf(TR("%s must be calibrated before you can drive with it. Run causeway-calib."),
                                     facts->identity.name);
        note_problem(self, remedy);
    }
    self->needs_wizard = would_wizard_help;
}

static gboolean is_solved(void *line, void *value, void *problems)
{
    (void)value;
    return !g_hash_table_contains(problems, line);
}

/* A problem is told once, and only when it has lasted, since a device has no permissions in its first moments. */
static void tell_problems(keeper *self, bool has_waited)
{
    g_hash_table_foreach_remove(self->told, is_solved, self->problems);
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, self->problems);
    for (void *line; g_hash_table_iter_next(&lines, &line, NULL);) {
        bool has_lasted = self->suspected == NULL || (has_waited && g_hash_table_contains(self->suspected, line));
        if (has_lasted && g_hash_table_add(self->told, g_strdup(line)))
            tell(self, true, "%s", (const char *)line);
    }
    self->retry_s = g_hash_table_size(self->problems) > 0 ? clock_now_s() + RETRY_S : 0;
    g_clear_pointer(&self->suspected, g_hash_table_unref);
    self->suspected = g_steal_pointer(&self->problems);
}

static void look(keeper *self, bool has_waited)
{
    self->problems = new_set_of_lines();
    release_unplugged(self);
    wheel_table_survey(self->table, &self->found);
    choose_rig(self);
    attach_missing(self);
    note_remedies(self);
    tell_problems(self, has_waited);
}

static void *run(void *argument)
{
    keeper *self = argument;
    pthread_setname_np(pthread_self(), "devices");
    while (!self->is_ending) {
        bool has_changed = device_watch_wait(&self->watch, WAKING_PERIOD_S);
        if (has_changed || (self->retry_s != 0 && clock_now_s() >= self->retry_s))
            look(self, !has_changed);
    }
    return NULL;
}

keeper *keeper_start(const keeper_options *options, error *err)
{
    wheel_table *table = wheel_table_load(err);
    if (table == NULL)
        return NULL;
    keeper *self = g_new0(keeper, 1);
    self->options = *options;
    self->table = table;
    self->watch = device_watch_open();
    self->told = new_set_of_lines();
    pthread_mutex_init(&self->lock, NULL);

    rig_setup nothing = setup_empty();
    choose(self, CHOSE_NOTHING, &nothing);
    look(self, true);
    if (pthread_create(&self->thread, NULL, run, self) != 0)
        g_error("cannot start the thread that watches for devices");
    return self;
}

void keeper_stop(keeper *self)
{
    self->is_ending = true;
    pthread_join(self->thread, NULL);
    release_all(self);
    pthread_mutex_destroy(&self->lock);
    g_hash_table_unref(self->suspected);
    g_hash_table_unref(self->told);
    device_watch_close(&self->watch);
    wheel_table_free(self->table);
    g_free(self);
}

bool keeper_needs_wizard(const keeper *self)
{
    return self->needs_wizard;
}

const kept_rig *keeper_borrow(keeper *self)
{
    return pthread_mutex_trylock(&self->lock) == 0 ? &self->kept : NULL;
}

void keeper_give_back(keeper *self)
{
    pthread_mutex_unlock(&self->lock);
}
