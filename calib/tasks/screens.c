#include "tasks/tasks.h"

#include "base/cli.h"
#include "base/output.h"
#include "base/translate.h"
#include "faces/layout_editor.h"
#include "rig/screen_measure.h"
#include "rig/setup.h"

#include <glib.h>
#include <stdlib.h>

enum {
    FLAG_COUNT = CLI_FIRST_KEY,
    FLAG_WINDOWS,
    FLAG_SAVE,
    FLAG_SCREENSHOT,
    FLAG_FIRST_MEASURE, /* then each screen_measure */
};

/* The command line is read twice: for the rig's path, and then to change what was loaded. */
typedef struct request {
    const char *path, *screenshot_path;
    bool saves_at_once;
    rig_setup setup;
} request;

static const struct argp_option options[] = {
    {"width", FLAG_FIRST_MEASURE + MEASURE_WIDTH, "MM", 0, "Of one screen's picture, without its frame", 0},
    {"bezel", FLAG_FIRST_MEASURE + MEASURE_BEZEL, "MM", 0, "The gap between two neighbouring pictures", 0},
    {"distance", FLAG_FIRST_MEASURE + MEASURE_DISTANCE, "MM", 0, "From the eyes to the centre screen", 0},
    {"angle", FLAG_FIRST_MEASURE + MEASURE_SIDE_ANGLE, "DEGREES", 0, "How far each side screen is turned in", 0},
    {"fov", FLAG_FIRST_MEASURE + MEASURE_FOV, "DEGREES", 0, "One screen's field of view, in place of the true one", 0},
    {"eye-above", FLAG_FIRST_MEASURE + MEASURE_EYE_ABOVE, "MM", 0, "The eyes' height over the screen's middle", 0},
    {"eye-right", FLAG_FIRST_MEASURE + MEASURE_EYE_RIGHT, "MM", 0, "How far right of its middle they are", 0},
    {"count", FLAG_COUNT, "N", 0, "How many screens there are", 0},
    {"windows", FLAG_WINDOWS, "MODE", 0, "auto, plain, spanning or per-monitor", 0},
    {"save", FLAG_SAVE, NULL, 0, "Save at once, with no window", 0},
    {"screenshot", FLAG_SCREENSHOT, "FILE.png", 0, "Only save a picture of the test pattern", 0},
    {"output", 'o', "RIG.ini", 0, "The rig file to change (default: the station's)", 0},
    {0},
};

static void parse_measure(const struct argp_state *state, screen_measure measure, const char *text,
                          screen_layout *layout)
{
    char flag[sizeof "--eye-above"];
    snprintf(flag, sizeof flag, "--%s", options[measure].name);
    const measure_facts *facts = screen_measure_facts(measure);
    screen_measure_set(layout, measure, cli_number(state, flag, text, facts->low, facts->high));
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *asked = state->input;
    screen_layout *layout = &asked->setup.screens;
    if (key >= FLAG_FIRST_MEASURE && key < FLAG_FIRST_MEASURE + MEASURE_COUNT)
        parse_measure(state, (screen_measure)(key - FLAG_FIRST_MEASURE), text, layout);
    else if (key == FLAG_COUNT)
        layout->count = (int)cli_integer(state, "--count", text, 1, SCREEN_LAYOUT_MOST_SCREENS);
    else if (key == FLAG_WINDOWS)
        layout->windows = (screen_windows)cli_choice(state, "--windows", text, screen_windows_names);
    else if (key == FLAG_SAVE)
        asked->saves_at_once = true;
    else if (key == FLAG_SCREENSHOT)
        asked->screenshot_path = text;
    else if (key == 'o')
        asked->path = text;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool carry_out(request *asked, error *err)
{
    if (asked->screenshot_path != NULL)
        return output_spares_input(asked->screenshot_path, asked->path, err) &&
               layout_photograph(&asked->setup.screens, asked->screenshot_path, err);
    if ((!asked->saves_at_once && !layout_edit(&asked->setup.screens, err)) ||
        !setup_save(&asked->setup, asked->path, err))
        return false;
    printf(TR("Saved the screens in %s\n"), asked->path);
    return true;
}

int task_screens(int argc, char **argv)
{
    static const struct argp parser = {options, parse,
                                       .doc = "Sets where the screens stand, over a test pattern.\vExample:\n"
                                              "  causeway-calib screens --count 3 --width 597 --bezel 18"};
    g_autofree char *usual_path = setup_usual_path();
    request asked = {.path = usual_path, .setup = setup_empty()};
    cli_parse(&parser, argc, argv, &asked);

    error err;
    if (g_file_test(asked.path, G_FILE_TEST_EXISTS) && !setup_load(&asked.setup, asked.path, &err))
        return cli_fail(&err);
    cli_parse(&parser, argc, argv, &asked);
    return carry_out(&asked, &err) ? EXIT_SUCCESS : cli_fail(&err);
}
