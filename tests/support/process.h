/* Real processes for tests and benchmarks. Each dies with the program that started it. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct process {
    pid_t id;
    const char *out_path, *err_path;
    double began_s;
} process;

typedef struct outcome {
    int status;            /* the exit status, or 128 plus the signal */
    const char *out, *err; /* all that it printed; they last until the program ends */
    double wall_s, cpu_s, peak_mib;
} outcome;

#define COMMAND(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A first word that starts with "causeway-" is one of our programs; any other is looked for on PATH. */
process process_start(const char *const *words);

/* Kills the process if it has not ended within the limit. */
outcome process_wait(process *self, double limit_s);
outcome process_stop(process *self, int signal_number);
outcome process_run(const char *const *words);

/* Runs the command, and fails the test unless it exits with 0. */
outcome assert_runs(const char *const *words);

/* Sends SIGTERM, and fails the test unless the process then exits with 0. */
outcome assert_ends_cleanly(process *self);

/* Fails the test unless the command exits with `status` and prints one line, which holds `phrase`, as its error. */
void assert_refuses(const char *const *words, int status, const char *phrase);

bool wait_for_file(const char *path, double limit_s);

/* The number at a path such as "frame_ms.p99". Fails the test when there is none. */
double json_number_at(const json_t *object, const char *path);
