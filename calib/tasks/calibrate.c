#include "tasks/tasks.h"

#include "base/cli.h"
#include "base/log.h"
#include "base/output.h"
#include "base/translate.h"
#include "tasks/sitting.h"

#include <glib.h>
#include <stdlib.h>

enum {
    FLAG_TERMINAL = CLI_FIRST_KEY
};

typedef struct request {
    bool in_terminal;
    const char *path;
} request;

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    if (key == FLAG_TERMINAL)
        asked->in_terminal = true;
    else if (key == 'o')
        asked->path = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Found out now, and not after two minutes of work. */
static bool can_write(const char *path, error *err)
{
    output trial;
    if (!output_begin(&trial, path, 0666, err))
        return false;
    output_abandon(&trial);
    return true;
}

/* The screens carry over. The whole of the former file is kept beside the new one, in case it was edited by hand. */
static bool inherit(const char *path, rig_setup *found, error *err)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, &size, NULL))
        return true;
    rig_setup former;
    if (setup_load(&former, path, err)) {
        found->screens = former.screens;
        found->picture = former.picture;
    } else {
        log_notice(TR("The screens were not carried over: %s"), err->message);
    }
    g_autofree char *kept_path = g_strconcat(path, ".old", NULL);
    return output_write(kept_path, text, size, 0666, err);
}

int task_calibrate(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"terminal", FLAG_TERMINAL, NULL, 0, "Run in this terminal, not in a window", 0},
        {"output", 'o', "RIG.ini", 0, "Save the rig here (default: where the station looks for it)", 0},
        {0},
    };
    static const struct argp parser = {
        options, parse, "\nlist|test|screens|profile [OPTION...]",
        .doc = "Finds the controls and the force of any wheel by asking you to move them, and saves a rig file."
               "\vOther tasks, each with its own --help:\n"
               "  list      What is plugged in, and what to do about any that does not work\n"
               "  test      Live axes and buttons, report rates, and each force effect\n"
               "  screens   The screen layout, with a test pattern\n"
               "  profile   One driver's adapted controls\n\n"
               "Example:\n  causeway-calib --terminal -o seat-2.ini"};
    g_autofree char *usual_path = setup_usual_path();
    request asked = {.path = usual_path};
    cli_parse(&parser, argc, argv, &asked);

    error err;
    rig_setup found;
    if (!can_write(asked.path, &err) || !sit_through_wizard(asked.in_terminal, NULL, &found, &err) ||
        !inherit(asked.path, &found, &err) || !setup_save(&found, asked.path, &err))
        return cli_fail(&err);
    printf(TR("Saved the rig as %s\n"), asked.path);
    return EXIT_SUCCESS;
}
