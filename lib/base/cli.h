/* What every command line shares, on top of argp. Wrong usage prints one line and exits with status 2. */
#pragma once

#include "base/error.h"

#include <argp.h>
#include <jansson.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EXIT_USAGE = 2,
    CLI_FIRST_KEY = 256, /* argp keys from here up have no short form */
};

/* Parses, with --help and --version. argv[0] names the command in messages, such as "causeway-hub import". */
void cli_parse(const struct argp *parser, int argc, char **argv, void *input);

_Noreturn void cli_refuse(const struct argp_state *state, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Each returns the value of `flag`, or refuses it. */
double cli_number(const struct argp_state *state, const char *flag, const char *text, double low, double high);
int64_t cli_integer(const struct argp_state *state, const char *flag, const char *text, int64_t low, int64_t high);
bool cli_on_or_off(const struct argp_state *state, const char *flag, const char *text);

/* The index of `text` in `names`, a list that ends in NULL. */
int cli_choice(const struct argp_state *state, const char *flag, const char *text, const char *const *names);

/* From `least` to `most` finite numbers with commas between them, in the manner of `form`. Returns how many. */
size_t cli_numbers(const struct argp_state *state, const char *flag, const char *text, const char *form,
                   double *numbers, size_t least, size_t most);

/* Prints the error as one line and returns EXIT_FAILURE. */
int cli_fail(const error *err);

/* Prints the object on standard output, and releases it. */
void cli_print_json(json_t *object);
