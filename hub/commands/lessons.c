#include "commands/commands.h"

#include "base/flags.h"
#include "teaching/catalogue.h"

int command_lessons(int argc, char **argv)
{
    bool wants_json = false;
    const flag flags[] = {
        {"json", NULL, "Print the list as JSON", .is_on = &wants_json},
        {0},
    };
    const usage command = {.flags = flags,
                           .doc = "Lists the names that --scenario takes: the bundled lessons, and your own in "
                                  "~/.local/share/causeway/scenarios.\vExample:\n  causeway-hub lessons"};
    flags_parse(&command, argc, argv);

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
