#include "rig/wheel_table.h"

#include "base/paths.h"
#include "base/table.h"
#include "base/translate.h"
#include "rig/wiring_file.h"

#include <glib.h>
#include <string.h>

#define UNLISTED_STRENGTH 0.25 /* it may be a direct-drive base of 25 N m */

struct wheel_table {
    table *rows;
};

static const rig_control axis_controls[] = {CONTROL_STEERING, CONTROL_THROTTLE, CONTROL_BRAKE, CONTROL_CLUTCH};

wheel_table *wheel_table_load(error *err)
{
    static const char *const columns[] = {
        "name",           "usb_id",           "rotation_degrees", "steering", "throttle",   "brake", "clutch",
        "positive_turns", "strength_percent", "buttons",          "driver",   "wrong_mode", NULL};
    g_autofree char *path = path_of_asset("rig/wheels.tsv");
    table *rows = table_read(path, columns, err);
    return rows == NULL ? NULL : g_memdup2(&(wheel_table){rows}, sizeof(wheel_table));
}

void wheel_table_free(wheel_table *self)
{
    if (self != NULL)
        table_free(self->rows);
    g_free(self);
}

static const char *cell_at(const wheel_table *self, size_t row, const char *column)
{
    return table_text(self->rows, row, table_column(self->rows, column));
}

/* "?" for a model that is not listed. */
static const char *cell(const wheel_table *self, const device_facts *facts, const char *column)
{
    for (size_t row = 0; row < table_row_count(self->rows); row++)
        if (strcmp(cell_at(self, row, "usb_id"), facts->identity.usb_id) == 0)
            return cell_at(self, row, column);
    return "?";
}

static bool says_something(const char *text)
{
    return strcmp(text, "?") != 0 && strcmp(text, "-") != 0;
}

void wheel_table_survey(const wheel_table *self, survey *found)
{
    survey_take(found);
    for (size_t row = 0; row < table_row_count(self->rows); row++)
        survey_add_mute(found, cell_at(self, row, "usb_id"), cell_at(self, row, "name"));
}

/* Reads such as "ABS_Z falls": the axis, and what it does as the pedal goes down or the wheel turns left. */
static bool find_axis(const wheel_table *self, const device_facts *facts, rig_control control, input_code *code,
                      bool *falls)
{
    g_auto(GStrv) words = g_strsplit(cell(self, facts, control_name(control)), " ", 2);
    if (g_strv_length(words) != 2 || !input_code_parse(words[0], code))
        return false;
    *falls = strcmp(words[1], "falls") == 0;
    return code->is_axis && (facts->identity.axes >> code->number & 1U) != 0;
}

bool wheel_is_known(const wheel_table *self, const device_facts *facts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(axis_controls); i++) {
        input_code code;
        bool falls;
        bool is_lacking =
            axis_controls[i] == CONTROL_CLUTCH && strcmp(cell(self, facts, control_name(CONTROL_CLUTCH)), "-") == 0;
        if (!is_lacking && !find_axis(self, facts, axis_controls[i], &code, &falls))
            return false;
    }
    return true;
}

static void bind_axes(const wheel_table *self, const device_facts *facts, const device_state *state, wiring *wired)
{
    for (size_t i = 0; i < G_N_ELEMENTS(axis_controls); i++) {
        input_code code;
        bool falls;
        if (!find_axis(self, facts, axis_controls[i], &code, &falls))
            continue;
        const axis_state *axis = &state->axes[code.number];
        if (axis->maximum > axis->minimum)
            wired->bindings[axis_controls[i]] = binding_of_pedal(0, code.number, falls ? axis->maximum : axis->minimum,
                                                                 falls ? axis->minimum : axis->maximum);
    }
    binding *steering = &wired->bindings[CONTROL_STEERING];
    steering->right = steering->rest;
    steering->rest = (int)(((int64_t)steering->full + steering->right + 1) / 2);
    steering->dead_zone = steering->end_zone = 0;
    steering->rotation_deg = g_ascii_strtod(cell(self, facts, "rotation_degrees"), NULL);
}

/* Reads such as "shift_up=BTN_TOP2 shift_down=BTN_PINKIE". */
static void bind_buttons(const char *text, wiring *wired)
{
    g_auto(GStrv) words = g_strsplit_set(text, " =", -1);
    for (size_t i = 0; words[i] != NULL && words[i + 1] != NULL; i += 2) {
        rig_control control;
        input_code code;
        if (control_parse(words[i], &control) && input_code_parse(words[i + 1], &code))
            wired->bindings[control] = binding_of_button(0, code.number);
    }
}

rig_setup wheel_known_setup(const wheel_table *self, const device_facts *facts, const device_state *state)
{
    rig_setup setup = setup_empty();
    wiring_add_device(&setup.wiring, &facts->identity);
    bind_axes(self, facts, state, &setup.wiring);
    bind_buttons(cell(self, facts, "buttons"), &setup.wiring);
    setup.force.limits.cap = wheel_safe_strength(self, facts);
    if (strcmp(cell(self, facts, "positive_turns"), "left") == 0)
        setup.force.sign = FORCE_SIGN_LEFT;
    return setup;
}

double wheel_safe_strength(const wheel_table *self, const device_facts *facts)
{
    const char *percent = cell(self, facts, "strength_percent");
    return says_something(percent) ? g_ascii_strtod(percent, NULL) / PERCENT : UNLISTED_STRENGTH;
}

static char *permission_remedy(const device_facts *facts)
{
    g_autofree char *rule = path_of_asset("rig/70-causeway.rules");
    g_autofree char *quoted = g_shell_quote(rule);
    return g_strdup_printf(TR("%s may not be opened by this user. Run \"sudo cp %s /etc/udev/rules.d/\", then unplug "
                              "it and plug it in again."),
                           facts->identity.name, quoted);
}

char *wheel_remedy(const wheel_table *self, const device_facts *facts)
{
    const char *name = facts->identity.name;
    const char *wrong_mode = cell(self, facts, "wrong_mode");
    const char *driver = cell(self, facts, "driver");
    if (says_something(wrong_mode))
        return g_strdup_printf(TR("%s is in the wrong mode. %s"), name, wrong_mode);
    if (facts->path[0] == '\0')
        return g_strdup_printf(TR("%s is plugged in and gives no input. %s"), name,
                               says_something(driver) ? driver : TR("Unplug it and plug it in again."));
    if (!facts->is_permitted)
        return permission_remedy(facts);
    if (says_something(driver) && !facts->has_force && (facts->identity.axes >> ABS_X & 1U) != 0)
        return g_strdup_printf(TR("%s has no force feedback, because its driver is missing. %s"), name, driver);
    return NULL;
}
