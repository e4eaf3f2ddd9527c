#include "tasks/tasks.h"

#include "base/cli.h"
#include "base/translate.h"
#include "rig/profile.h"
#include "rig/wiring_file.h"
#include "tasks/sitting.h"

#include <stdlib.h>
#include <string.h>

enum {
    FLAG_USE = CLI_FIRST_KEY,
    FLAG_FIND,
    FLAG_OFF,
    FLAG_PLAIN,
    FLAG_CURVE,
    FLAG_TRAVEL,
    FLAG_STEERING_RATIO,
    FLAG_FORCE_LIMIT,
    FLAG_TERMINAL,
};

/* The command line is read twice: for the profile's name, and then to change what was loaded. */
typedef struct request {
    const char *name;
    profile edited;
    bool must_find[CONTROL_COUNT];
    bool in_terminal;
} request;

static rig_control control_named(const struct argp_state *state, const char *name)
{
    rig_control control;
    if (!control_parse(name, &control))
        cli_refuse(state, "there is no control \"%s\"", name);
    return control;
}

/* Reads CONTROL=VALUE. */
static rig_control control_before_value(const struct argp_state *state, const char *text, const char **value)
{
    const char *sign = strchr(text, '=');
    if (sign == NULL)
        cli_refuse(state, "\"%s\" must be a control, an equals sign and a value", text);
    char name[DEVICE_TEXT_SIZE];
    g_strlcpy(name, text, MIN(sizeof name, (size_t)(sign - text) + 1));
    *value = sign + 1;
    return control_named(state, name);
}

static void give_source(profile *edited, rig_control control, rig_control source)
{
    edited->own.bindings[control] = (binding){0};
    edited->adaptations[control].source = source;
    edited->adaptations[control].is_off = false;
}

static void parse_pair(int key, const char *text, const struct argp_state *state, profile *edited)
{
    const char *value;
    rig_control control = control_before_value(state, text, &value);
    adaptation *adapted = &edited->adaptations[control];
    if (key == FLAG_CURVE)
        adapted->curve = cli_number(state, "--curve", value, PROFILE_LEAST_CURVE, PROFILE_MOST_CURVE);
    else if (key == FLAG_TRAVEL)
        adapted->travel = cli_number(state, "--travel", value, PROFILE_LEAST_TRAVEL_PERCENT, PERCENT) / PERCENT;
    else if ((control == CONTROL_STEERING) != (control_named(state, value) == CONTROL_STEERING))
        cli_refuse(state, "steering goes both ways, so use steer_left and steer_right instead");
    else
        give_source(edited, control, control_named(state, value));
}

static void parse_control(int key, rig_control control, request *asked)
{
    if (key == FLAG_OFF) {
        asked->edited.adaptations[control].is_off = true;
        return;
    }
    give_source(&asked->edited, control, control);
    asked->must_find[control] = key == FLAG_FIND;
    if (key == FLAG_PLAIN)
        asked->edited.adaptations[control] = profile_plain().adaptations[control];
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    if (key == FLAG_USE || key == FLAG_CURVE || key == FLAG_TRAVEL)
        parse_pair(key, text, state, &asked->edited);
    else if (key == FLAG_FIND || key == FLAG_OFF || key == FLAG_PLAIN)
        parse_control(key, control_named(state, text), asked);
    else if (key == FLAG_STEERING_RATIO)
        asked->edited.steering_ratio =
            cli_number(state, "--steering-ratio", text, PROFILE_LEAST_RATIO, PROFILE_MOST_RATIO);
    else if (key == FLAG_FORCE_LIMIT)
        asked->edited.force_limit = cli_number(state, "--force-limit", text, 0, PERCENT) / PERCENT;
    else if (key == FLAG_TERMINAL)
        asked->in_terminal = true;
    else if (key == ARGP_KEY_ARG && state->arg_num == 0)
        asked->name = text;
    else if (key == ARGP_KEY_END && (asked->name == NULL || asked->name[0] == '\0'))
        cli_refuse(state, "name the profile");
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool keep_input(wiring *own, const wiring *found, rig_control control, error *err)
{
    binding bound = found->bindings[control];
    if (!bound.is_bound)
        return error_set(err, "the %s was skipped, so nothing was saved", control_name(control));
    int place = wiring_add_device(own, &found->devices[bound.device]);
    if (place < 0)
        return error_set(err, "a profile has at most %d devices; take one out with --plain", WIRING_MOST_DEVICES);
    bound.device = (size_t)place;
    for (rig_control other = 0; other < CONTROL_COUNT; other++)
        if (binding_overlaps(&own->bindings[other], &bound))
            return error_set(err, "that input works the %s already, so nothing was saved; add --find %s or --plain %s",
                             control_name(other), control_name(other), control_name(other));
    own->bindings[control] = bound;
    return true;
}

static bool find_inputs(request *asked, error *err)
{
    wiring_drop_unused_devices(&asked->edited.own);
    if (memchr(asked->must_find, true, sizeof asked->must_find) == NULL)
        return true;
    rig_setup found;
    if (!sit_through_wizard(asked->in_terminal, asked->must_find, &found, err))
        return false;
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        if (asked->must_find[control] && !keep_input(&asked->edited.own, &found.wiring, control, err))
            return false;
    return true;
}

static char *describe(void)
{
    GString *text = g_string_new("Makes or changes one driver's adapted controls. They apply only when the station is "
                                 "started with --profile NAME.\vControls:");
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        g_string_append_printf(text, " %s", control_name(control));
    g_string_append(text, "\n\nExample, for a left-foot throttle and light steering:\n"
                          "  causeway-calib profile p17 --use throttle=clutch --force-limit 30");
    return g_string_free(text, FALSE);
}

int task_profile(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"use", FLAG_USE, "CONTROL=OTHER", 0, "Work a control with what the rig has for another", 0},
        {"find", FLAG_FIND, "CONTROL", 0, "Ask for any axis or button to work it, such as a hand lever", 0},
        {"off", FLAG_OFF, "CONTROL", 0, "Switch it off", 0},
        {"plain", FLAG_PLAIN, "CONTROL", 0, "Undo every change to it", 0},
        {"curve", FLAG_CURVE, "CONTROL=EXPONENT", 0, "Above 1 is gentler at first; below 1 is keener", 0},
        {"travel", FLAG_TRAVEL, "CONTROL=PERCENT", 0, "Apply it fully with this much of its travel", 0},
        {"steering-ratio", FLAG_STEERING_RATIO, "N", 0, "Turn the car's wheel N degrees for each at the rig", 0},
        {"force-limit", FLAG_FORCE_LIMIT, "PERCENT", 0, "Of the rig's strength, down to 0", 0},
        {"terminal", FLAG_TERMINAL, NULL, 0, "Run --find in this terminal, not in a window", 0},
        {0},
    };
    g_autofree char *description = describe();
    const struct argp parser = {options, parse, "NAME|FILE.ini", .doc = description};
    request asked = {.edited = profile_plain()};
    cli_parse(&parser, argc, argv, &asked);

    error err;
    g_autofree char *path = profile_path(asked.name);
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !profile_load(&asked.edited, path, &err))
        return cli_fail(&err);
    cli_parse(&parser, argc, argv, &asked);
    if (!find_inputs(&asked, &err) || !profile_save(&asked.edited, path, &err))
        return cli_fail(&err);
    printf(TR("Saved the profile as %s\n"), path);
    return EXIT_SUCCESS;
}
