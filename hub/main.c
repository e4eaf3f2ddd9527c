/* causeway-hub: hands its command line to a subcommand. */

#include "base/cli.h"
#include "commands/commands.h"

#include <glib.h>
#include <string.h>

typedef struct subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommand;

static const subcommand subcommands[] = {
    {"serve", command_serve, "Run a hub for stations to join"},
    {"code", command_code, "Print or renew the code that stations join with"},
    {"import", command_import, "Compile an OpenStreetMap file into a city"},
    {"check", command_check, "Check a scenario, a study, a city, a recording or a vehicle"},
    {"lessons", command_lessons, "List the lessons and scenarios"},
    {"generate", command_generate, "Invent a town"},
    {"export", command_export, "Write a city as OBJ, GeoJSON or SVG, or a recording as CSV"},
    {"report", command_report, "Measure drives, and write their debrief"},
    {"replay", command_replay, "Play a recording to the console and stations, or verify it"},
    {"recordings", command_recordings, "List the recordings"},
    {"pupils", command_pupils, "List or add pupils, or export or erase one's data"},
    {"backup", command_backup, "Write all pupils and recordings to one file"},
    {"restore", command_restore, "Bring a backup back"},
    {"reckon", command_reckon, "Compare dead-reckoning schemes on a recorded drive"},
    {"simulate", command_simulate, "Run a city's traffic as fast as it can, and judge it"},
    {NULL, NULL, NULL},
};

typedef struct choice {
    const subcommand *command;
    int first_word;
} choice;

static error_t parse(int key, char *text, struct argp_state *state)
{
    choice *chosen = state->input;
    if (key == ARGP_KEY_NO_ARGS)
        cli_refuse(state, "name a command");
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    for (const subcommand *command = subcommands; command->name != NULL; command++)
        if (strcmp(command->name, text) == 0) {
            *chosen = (choice){command, state->next - 1};
            return 0;
        }
    cli_refuse(state, "there is no command \"%s\"", text);
}

static char *describe(void)
{
    GString *text = g_string_new("Runs a class of drivers, and prepares their cities.\vCommands:\n");
    for (const subcommand *command = subcommands; command->name != NULL; command++)
        g_string_append_printf(text, "  %-12s%s\n", command->name, command->summary);
    g_string_append(text, "\nEach has its own --help.\n\nExample:\n  causeway-hub serve --city harbour\n");
    return g_string_free(text, FALSE);
}

int main(int argc, char **argv)
{
    g_autofree char *description = describe();
    const struct argp parser = {.parser = parse, .args_doc = "COMMAND [OPTION...]", .doc = description};
    choice chosen = {0};
    /* Only the first word is ours: the flags after it are the subcommand's. */
    cli_parse(&parser, MIN(argc, 2), argv, &chosen);

    g_autofree char *name = g_strconcat("causeway-hub ", chosen.command->name, NULL);
    argv[chosen.first_word] = name;
    return chosen.command->run(argc - chosen.first_word, argv + chosen.first_word);
}
