#include "commands/commands.h"

#include "base/cli.h"
#include "reckon/tally.h"

#include <stdlib.h>

enum {
    KEY_SCHEME = CLI_FIRST_KEY,
    KEY_THRESHOLD,
    KEY_JSON
};

#define DEFAULT_THRESHOLD_M 0.1
#define LEAST_THRESHOLD_M 0.005 /* twice what quantising a position can be out by */
#define MOST_THRESHOLD_M 1000.0

typedef struct request {
    const char *path;
    reckoning_scheme scheme;
    bool has_scheme;
    double threshold_m;
    bool wants_json;
} request;

static const struct argp_option options[] = {
    {"scheme", KEY_SCHEME, "NAME", 0,
     "Only this one: vehicle, direction, hold, velocity, acceleration, two-step-velocity or two-step-acceleration", 0},
    {"threshold", KEY_THRESHOLD, "M", 0, "How far the ghost may stray, in metres (default: 0.1)", 0},
    {"json", KEY_JSON, NULL, 0, "Print the result as JSON, for one scheme (default: vehicle)", 0},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    request *self = state->input;
    switch (key) {
    case KEY_SCHEME:
        self->scheme = (reckoning_scheme)cli_choice(state, "--scheme", text, reckoning_scheme_names);
        self->has_scheme = true;
        return 0;
    case KEY_THRESHOLD:
        self->threshold_m = cli_number(state, "--threshold", text, LEAST_THRESHOLD_M, MOST_THRESHOLD_M);
        return 0;
    case KEY_JSON:
        self->wants_json = true;
        return 0;
    case ARGP_KEY_ARG:
        if (self->path != NULL)
            cli_refuse(state, "name one drive, not several");
        self->path = text;
        return 0;
    case ARGP_KEY_NO_ARGS:
        cli_refuse(state, "name the drive to read, a CSV file");
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static void print_json(const request *wanted, const recorded_drive *drive)
{
    tally cost = tally_drive(drive, wanted->scheme, wanted->threshold_m);
    cli_print_json(json_pack("{sssfsfsIsfsfsI}", "scheme", reckoning_scheme_names[wanted->scheme], "threshold_m",
                             wanted->threshold_m, "duration_s", recorded_drive_duration_s(drive), "updates",
                             (json_int_t)cost.updates, "updates_per_s", cost.updates_per_s, "max_error_m",
                             cost.max_error_m, "bytes", (json_int_t)cost.bytes));
}

static void print_table(const request *wanted, const recorded_drive *drive)
{
    printf("%.0f s of driving, at a threshold of %g m\n\n", recorded_drive_duration_s(drive), wanted->threshold_m);
    printf("%-22s %9s %10s %10s %16s\n", "Scheme", "Updates", "a second", "Bytes", "Worst error, m");
    for (reckoning_scheme scheme = 0; scheme < RECKONING_SCHEME_COUNT; scheme++) {
        if (wanted->has_scheme && scheme != wanted->scheme)
            continue;
        tally cost = tally_drive(drive, scheme, wanted->threshold_m);
        printf("%-22s %9zu %10.3f %10zu %16.3f\n", reckoning_scheme_names[scheme], cost.updates, cost.updates_per_s,
               cost.bytes, cost.max_error_m);
    }
}

int command_reckon(int argc, char **argv)
{
    const struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "DRIVE.csv",
        .doc = "Compares dead-reckoning schemes on a recorded drive.\vThe drive needs the columns t, x, y, heading, "
               "vx, vy, ax, ay and yaw_rate, as a station's --telemetry has them.\n\nExample:\n  causeway-hub reckon "
               "drive.csv --threshold 0.25",
    };
    request wanted = {.threshold_m = DEFAULT_THRESHOLD_M};
    cli_parse(&parser, argc, argv, &wanted);

    error err;
    recorded_drive drive;
    if (!recorded_drive_read(&drive, wanted.path, &err))
        return cli_fail(&err);
    if (wanted.wants_json)
        print_json(&wanted, &drive);
    else
        print_table(&wanted, &drive);
    recorded_drive_free(&drive);
    return EXIT_SUCCESS;
}
