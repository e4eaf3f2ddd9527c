#include "commands/commands.h"

#include "base/flags.h"
#include "base/output.h"
#include "report/measures.h"
#include "report/report.h"
#include "report/wording.h"

#include <glib.h>

typedef struct request {
    report_source source, compared;
    const char *output_path;
    bool wants_json;
} request;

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
    request wanted = {0};
    uint64_t driver = 0, other_driver = 0;
    const flag flags[] = {
        {"output", "FILE.html", "Write the debrief here", 'o', .text = &wanted.output_path},
        {"driver", "N", "Only this driver, by the number that the table shows", .whole = &driver, .least = 1,
         .most = UINT32_MAX},
        {"against", "FILE", "Set a drive from this file beside it", .text = &wanted.compared.path},
        {"against-driver", "N", "Set this driver beside it, from that file or else the same one",
         .whole = &other_driver, .least = 1, .most = UINT32_MAX},
        {"json", NULL, "Print every measure, fault and response as JSON", .is_on = &wanted.wants_json},
        {0},
    };
    const usage command = {
        .flags = flags,
        .operand = &wanted.source.path,
        .operand_name = "a recording, or a CSV file of telemetry",
        .args_doc = "RECORDING|TELEMETRY.csv",
        .doc = "Measures drives, and writes their debrief as one HTML file.\vA CSV file needs the column t, and gives "
               "the measures "
               "that its other columns allow.\n\nExample:\n  causeway-hub report monday.recording -o debrief.html"};
    flags_parse(&command, argc, argv);
    wanted.source.driver = (uint32_t)driver;
    wanted.compared.driver = (uint32_t)other_driver;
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
