#include "commands/commands.h"

#include "base/cli.h"
#include "base/output.h"
#include "report/measures.h"
#include "report/report.h"
#include "report/wording.h"

#include <glib.h>

enum {
    KEY_DRIVER = CLI_FIRST_KEY,
    KEY_AGAINST,
    KEY_AGAINST_DRIVER,
    KEY_JSON
};

typedef struct request {
    report_source source, compared;
    const char *output_path;
    bool wants_json;
} request;

static const struct argp_option options[] = {
    {"output", 'o', "FILE.html", 0, "Write the debrief here", 0},
    {"driver", KEY_DRIVER, "N", 0, "Only this driver, by the number that the table shows", 0},
    {"against", KEY_AGAINST, "FILE", 0, "Set a drive from this file beside it", 0},
    {"against-driver", KEY_AGAINST_DRIVER, "N", 0, "Set this driver beside it, from that file or else the same one", 0},
    {"json", KEY_JSON, NULL, 0, "Print every measure, fault and response as JSON", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case 'o':
        self->output_path = text;
        return 0;
    case KEY_DRIVER:
        self->source.driver = (uint32_t)cli_integer(state, "--driver", text, 1, UINT32_MAX);
        return 0;
    case KEY_AGAINST:
        self->compared.path = text;
        return 0;
    case KEY_AGAINST_DRIVER:
        self->compared.driver = (uint32_t)cli_integer(state, "--against-driver", text, 1, UINT32_MAX);
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (self->source.path != NULL)
            cli_refuse(state, "name one file; to compare two, use --against");
        self->source.path = text;
        return 0;
    case ARGP_KEY_NO_ARGS:
        cli_refuse(state, "name a recording, or a CSV file of telemetry");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void print_table(const json_t *drivers)
{
    static const struct {
        const char *heading, *key;
        int decimals;
    } columns[] = {{"Driver", "driver", 0},          {"Time, s", "duration_s", 0},
                   {"Distance, m", "distance_m", 0}, {"Mean, m/s", "mean_speed", 1},
                   {"SDLP, m", "sdlp_m", 3},         {"Reversals/min", "reversals_per_min", 1},
                   {"Collisions", "collisions", 0},  {"Faults", "faults", 0}};
    for (size_t column = 0; column < COUNT_OF(columns); column++)
        printf("%s  ", columns[column].heading);
    puts("Name");
    for (size_t row = 0; row < json_array_size(drivers); row++) {
        const json_t *driver = json_array_get(drivers, row);
        for (size_t column = 0; column < COUNT_OF(columns); column++) {
            int width = (int)strlen(columns[column].heading);
            double value = measure_in(driver, columns[column].key);
            if (isnan(value))
                printf("%*s  ", width, "-");
            else
                printf("%*.*f  ", width, columns[column].decimals, value);
        }
        for (const char *letter = text_in(driver, "name"); *letter != '\0'; letter++)
            putchar(g_ascii_iscntrl(*letter) ? ' ' : *letter);
        putchar('\n');
    }
}

/* A debrief is about a person, so it is for its owner alone. */
static json_t *make(const request *wanted, error *err)
{
    const report_source *compared = wanted->compared.path != NULL ? &wanted->compared : NULL;
    if (wanted->output_path == NULL)
        return report_make(wanted->source, compared, NULL, err);
    output page;
    if (!output_spares_input(wanted->output_path, wanted->source.path, err) ||
        !output_spares_input(wanted->output_path, wanted->compared.path, err) ||
        !output_begin(&page, wanted->output_path, 0600, err))
        return NULL;
    json_auto_t *summary = report_make(wanted->source, compared, page.stream, err);
    if (summary == NULL)
        output_abandon(&page);
    return summary != NULL && output_finish(&page, err) ? json_incref(summary) : NULL;
}

int command_report(int argc, char **argv)
{
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "RECORDING|TELEMETRY.csv",
        .doc = "Measures drives, and writes their debrief as one HTML file.\vA CSV file needs the column t, and gives "
               "the measures "
               "that its other columns allow.\n\nExample:\n  causeway-hub report monday.recording -o debrief.html",
    };
    request wanted = {0};
    cli_parse(&parser, argc, argv, &wanted);
    if (wanted.compared.path == NULL && wanted.compared.driver != 0)
        wanted.compared.path = wanted.source.path;

    error err;
    json_auto_t *summary = make(&wanted, &err);
    if (summary == NULL)
        return cli_fail(&err);
    if (wanted.wants_json)
        cli_print_json(json_incref(summary));
    else
        print_table(json_object_get(summary, "drivers"));
    return EXIT_SUCCESS;
}
