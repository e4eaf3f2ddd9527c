#include "commands/commands.h"

#include "base/flags.h"
#include "reckon/tally.h"

#include <stdlib.h>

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
    request wanted = {.threshold_m = DEFAULT_THRESHOLD_M};
    int scheme = -1;
    const flag flags[] = {
        {"scheme", "NAME",
         "Only this one: vehicle, direction, hold, velocity, acceleration, two-step-velocity or two-step-acceleration",
         .choice = &scheme, .choices = reckoning_scheme_names},
        {"threshold", "M", "How far the ghost may stray, in metres (default: 0.1)", .number = &wanted.threshold_m,
         .least = LEAST_THRESHOLD_M, .most = MOST_THRESHOLD_M},
        {"json", NULL, "Print the result as JSON, for one scheme (default: vehicle)", .is_on = &wanted.wants_json},
        {0},
    };
    const usage command = {
        .flags = flags,
        .operand = &wanted.path,
        .operand_name = "the drive to read, a CSV file",
        .args_doc = "DRIVE.csv",
        .doc = "Compares dead-reckoning schemes on a recorded drive.\vThe drive needs the columns t, x, y, heading, "
               "vx, vy, ax, ay and yaw_rate, as a station's --telemetry has them.\n\nExample:\n  causeway-hub reckon "
               "drive.csv --threshold 0.25"};
    flags_parse(&command, argc, argv);
    wanted.has_scheme = scheme >= 0;
    wanted.scheme = wanted.has_scheme ? (reckoning_scheme)scheme : RECKONING_VEHICLE;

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
