#include "rig/profile.h"

#include "base/geometry.h"
#include "base/output.h"
#include "base/paths.h"
#include "base/translate.h"
#include "rig/wiring_file.h"

#include <string.h>

#define FORMAT_VERSION 1

static const char *const no_or_yes[] = {"no", "yes", NULL};

profile profile_plain(void)
{
    profile self = {.steering_ratio = 1, .force_limit = 1};
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        self.adaptations[control] = (adaptation){.source = control, .curve = 1, .travel = 1};
    return self;
}

char *profile_path(const char *name)
{
    if (strchr(name, '/') != NULL || g_str_has_suffix(name, ".ini"))
        return g_strdup(name);
    g_autofree char *saved = g_strdup_printf("profiles/%s.ini", name);
    return path_in_config(saved);
}

static void take_source(profile *self, settings *file, rig_control control)
{
    const char *section = control_name(control);
    const char *name = settings_text(file, section, "use");
    rig_control source;
    if (name == NULL)
        return;
    if (!control_parse(name, &source))
        settings_refuse(file, section, "use", "use is \"%s\"; name one of the rig's controls, such as clutch", name);
    else if ((source == CONTROL_STEERING) != (control == CONTROL_STEERING))
        settings_refuse(file, section, "use", "steering goes both ways; use [steer_left] and [steer_right] instead");
    else if (self->own.bindings[control].is_bound)
        settings_refuse(file, section, "use", "[%s] has both use and input; remove one", section);
    else
        self->adaptations[control].source = source;
}

static void take_adaptation(profile *self, settings *file, rig_control control)
{
    const char *section = control_name(control);
    adaptation *adapted = &self->adaptations[control];
    take_source(self, file, control);
    adapted->is_off = !settings_choice(file, section, "enabled", no_or_yes, true);
    adapted->curve = settings_number(file, section, "curve", PROFILE_LEAST_CURVE, PROFILE_MOST_CURVE, 1);
    adapted->travel =
        settings_number(file, section, "travel_percent", PROFILE_LEAST_TRAVEL_PERCENT, PERCENT, PERCENT) / PERCENT;
}

bool profile_load(profile *self, const char *path, error *err)
{
    settings *file = settings_read(path, err);
    if (file == NULL)
        return false;
    *self = profile_plain();
    settings_require_version(file, "profile", FORMAT_VERSION);
    self->steering_ratio =
        settings_number(file, "profile", "steering_ratio", PROFILE_LEAST_RATIO, PROFILE_MOST_RATIO, 1);
    self->force_limit = settings_number(file, "profile", "force_limit_percent", 0, PERCENT, PERCENT) / PERCENT;
    wiring_take_settings(&self->own, file);
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        take_adaptation(self, file, control);
    return settings_finish(file, err);
}

static void write_control(const profile *self, rig_control control, GString *text)
{
    const adaptation *adapted = &self->adaptations[control];
    g_autoptr(GString) keys = g_string_new("");
    if (adapted->is_off)
        g_string_append(keys, "enabled = no\n");
    if (adapted->source != control)
        g_string_append_printf(keys, "use = %s\n", control_name(adapted->source));
    wiring_write_binding(&self->own, control, keys);
    if (adapted->curve != 1)
        g_string_append_printf(keys, "curve = %.4g\n", adapted->curve);
    if (adapted->travel != 1)
        g_string_append_printf(keys, "travel_percent = %.4g\n", adapted->travel * PERCENT);
    if (keys->len > 0)
        g_string_append_printf(text, "\n[%s]\n%s", control_name(control), keys->str);
}

bool profile_save(const profile *self, const char *path, error *err)
{
    g_autoptr(GString) text =
        g_string_new("; One driver's controls. You may edit it: docs/rig.md explains each line.\n");
    g_string_append_printf(text, "[profile]\nversion = %d\nsteering_ratio = %.4g\nforce_limit_percent = %.4g\n",
                           FORMAT_VERSION, self->steering_ratio, self->force_limit * PERCENT);
    wiring_write_devices(&self->own, text);
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        write_control(self, control, text);
    /* It tells of a person's health, so it is for this user's eyes only. */
    return output_write(path, text->str, text->len, 0600, err);
}

/* The profile's own inputs, with their devices added to the rig's. A device that the rig has already is shared. */
static bool adopt_own(const wiring *own, wiring *wired, binding *adopted)
{
    int matches[WIRING_MOST_DEVICES];
    identity_match(own->devices, own->device_count, wired->devices, wired->device_count, matches);
    bool has_room = true;
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        binding bound = own->bindings[control];
        if (bound.is_bound) {
            int index = matches[bound.device];
            index = index >= 0 ? index : wiring_add_device(wired, &own->devices[bound.device]);
            has_room = has_room && index >= 0;
            bound.is_bound = index >= 0;
            bound.device = (size_t)MAX(index, 0);
        }
        adopted[control] = bound;
    }
    return has_room;
}

static bool is_moved(const profile *self, rig_control control)
{
    return self->own.bindings[control].is_bound || self->adaptations[control].source != control;
}

static bool is_given_away(const profile *self, const binding *moved, const binding *bound)
{
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        if (is_moved(self, control) && binding_overlaps(&moved[control], bound))
            return true;
    return false;
}

static bool rewire(const profile *self, wiring *wired, error *err)
{
    binding moved[CONTROL_COUNT];
    bool is_whole = adopt_own(&self->own, wired, moved) ||
                    error_set(err, TR("The rig and the profile have more than %d devices."), WIRING_MOST_DEVICES);
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        rig_control source = self->adaptations[control].source;
        if (source == control)
            continue;
        moved[control] = wired->bindings[source];
        if (!moved[control].is_bound)
            is_whole = error_set(err, TR("The profile works the %s with the %s, and this rig has none."),
                                 control_label(control), control_label(source));
    }
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        binding *bound = &wired->bindings[control];
        if (is_moved(self, control))
            *bound = moved[control];
        if (self->adaptations[control].is_off || (!is_moved(self, control) && is_given_away(self, moved, bound)))
            *bound = (binding){0};
    }
    return is_whole;
}

bool profile_apply(const profile *self, rig_setup *setup, error *err)
{
    bool is_whole = rewire(self, &setup->wiring, err);
    binding *steering = &setup->wiring.bindings[CONTROL_STEERING];
    if (is_moved(self, CONTROL_STEER_LEFT) && is_moved(self, CONTROL_STEER_RIGHT))
        *steering = (binding){0};
    wiring_drop_unused_devices(&setup->wiring);

    /* The sign and the strength were found for the rig's own wheel, and only while that steers do they hold. */
    if (is_moved(self, CONTROL_STEERING) || !steering->is_bound)
        setup->force.sign = FORCE_SIGN_UNKNOWN;
    setup->force.limits.cap *= self->force_limit;
    return is_whole;
}

void profile_shape(const profile *self, control_shares *shares)
{
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        const adaptation *adapted = &self->adaptations[control];
        double share = adapted->is_off ? 0 : fmin(1, fabs(shares->of[control]) / adapted->travel);
        shares->of[control] = copysign(adapted->curve == 1 ? share : pow(share, adapted->curve), shares->of[control]);
    }
}
