#include "tasks/tasks.h"

#include "base/cli.h"
#include "base/translate.h"
#include "rig/wheel_table.h"

#include <glib.h>
#include <stdlib.h>

enum {
    FLAG_JSON = CLI_FIRST_KEY
};

static error_t parse(int key, __attribute__((unused)) char *text, struct argp_state *state)
{
    if (key != FLAG_JSON)
        return ARGP_ERR_UNKNOWN;
    *(bool *)state->input = true;
    return 0;
}

static json_t *axis_names(const device_facts *facts)
{
    json_t *names = json_array();
    char name[INPUT_CODE_TEXT_SIZE];
    for (unsigned axis = 0; axis < ABS_CNT; axis++)
        if ((facts->identity.axes >> axis & 1U) != 0)
            json_array_append_new(names, json_string(input_code_name((input_code){true, axis}, name)));
    return names;
}

static json_t *describe(const wheel_table *table, const device_facts *facts)
{
    g_autofree char *remedy = wheel_remedy(table, facts);
    return json_pack("{ss ss ss so si sb sb sb ss?}", "name", facts->identity.name, "path", facts->path, "usb_id",
                     facts->identity.usb_id, "axes", axis_names(facts), "buttons", facts->button_count,
                     "force_feedback", facts->has_force, "known", wheel_is_known(table, facts), "game_pad",
                     facts->is_game_pad, "remedy", remedy);
}

static const char *verdict(const wheel_table *table, const device_facts *facts)
{
    if (wheel_is_known(table, facts))
        return TR("A known wheel: it needs no calibration.");
    return facts->is_game_pad ? TR("A game pad: it needs no calibration.") : TR("To use it, run causeway-calib.");
}

static void print_device(const wheel_table *table, const device_facts *facts)
{
    g_autofree char *remedy = wheel_remedy(table, facts);
    printf("%s  (%s)  %s\n", facts->identity.name, facts->identity.usb_id, facts->path);
    if (facts->path[0] != '\0') {
        json_t *names = axis_names(facts);
        printf("  %s", TR("Axes:"));
        for (size_t i = 0; i < json_array_size(names); i++)
            printf(" %s", json_string_value(json_array_get(names, i)));
        json_decref(names);
        printf(TR("\n  Buttons: %d\n  Force feedback: %s\n"), facts->button_count,
               facts->has_force ? TR("yes") : TR("no"));
    }
    printf("  %s\n", remedy != NULL ? remedy : verdict(table, facts));
}

static void print_json(const wheel_table *table, const survey *found)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < found->count; i++)
        json_array_append_new(devices, describe(table, &found->devices[i]));
    cli_print_json(json_pack("{so}", "devices", devices));
}

static void print_words(const wheel_table *table, const survey *found)
{
    for (size_t i = 0; i < found->count; i++)
        print_device(table, &found->devices[i]);
    if (found->count == 0)
        puts(TR("No wheel, pedals or game pad is plugged in. Check the USB cable and the power supply."));
}

int task_list(int argc, char **argv)
{
    static const struct argp_option options[] = {{"json", FLAG_JSON, NULL, 0, "Print one JSON object", 0}, {0}};
    static const struct argp parser = {options, parse,
                                       .doc = "Lists the wheels, pedals and pads that are plugged in, and what to do "
                                              "about any that cannot be used.\vExample:\n  causeway-calib list --json"};
    bool wants_json = false;
    cli_parse(&parser, argc, argv, &wants_json);

    error err;
    wheel_table *table = wheel_table_load(&err);
    if (table == NULL)
        return cli_fail(&err);
    g_autofree survey *found = g_new(survey, 1);
    wheel_table_survey(table, found);
    (wants_json ? print_json : print_words)(table, found);
    wheel_table_free(table);
    return EXIT_SUCCESS;
}
