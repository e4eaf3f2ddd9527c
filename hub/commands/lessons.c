#include "commands/commands.h"

#include "base/cli.h"
#include "teaching/catalogue.h"

enum {
    KEY_JSON = CLI_FIRST_KEY
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    if (key == ARGP_KEY_ARG)
        cli_refuse(state, "this takes no \"%s\"; to check one scenario, use check", text);
    if (key == KEY_JSON)
        *(bool *)state->input = true;
    return key == KEY_JSON ? 0 : ARGP_ERR_UNKNOWN;
}

int command_lessons(int argc, char **argv)
{
    const struct argp_option options[] = {{"json", KEY_JSON, NULL, 0, "Print the list as JSON", 0}, {0}};
    const struct argp parser = {.options = options,
                                .parser = parse,
                                .doc = "Lists the names that --scenario takes: the bundled lessons, and your own in "
                                       "~/.local/share/causeway/scenarios.\vExample:\n  causeway-hub lessons"};
    bool wants_json = false;
    cli_parse(&parser, argc, argv, &wants_json);

    catalogue all = catalogue_list();
    json_auto_t *list = json_array();
    for (size_t index = 0; index < all.count; index++) {
        const catalogue_entry *entry = &all.items[index];
        json_array_append_new(list, json_pack("{ss ss ss sI sb}", "name", entry->name, "title", entry->title, "summary",
                                              entry->summary, "drivers", (json_int_t)entry->least_drivers, "bundled",
                                              entry->is_bundled));
        if (!wants_json)
            printf("%-20s %s\n", entry->name, entry->title);
    }
    if (wants_json)
        cli_print_json(json_pack("{sO}", "lessons", list));
    ARRAY_FREE(&all);
    return EXIT_SUCCESS;
}
