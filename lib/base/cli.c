#include "base/cli.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    JSON_DIGITS = 10
};

/* Comes after the command's own parser, so it sees only what that left. */
static error_t parse_rest(int key, char *text, struct argp_state *state)
{
    switch (key) {
    case ARGP_KEY_INIT:
        /* getopt has named an unknown flag in one line; this keeps argp from adding a second. */
        state->err_stream = NULL;
        return 0;
    case ARGP_KEY_ARG:
        cli_refuse(state, "\"%s\" was not expected", text);
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static ssize_t pass_on(void *has_spoken, const char *bytes, size_t size)
{
    *(bool *)has_spoken = true;
    return write(STDERR_FILENO, bytes, size);
}

/* getopt explains its own refusals, on stderr, and argp does not say which failures those were. */
static void parse_or_explain(const struct argp *parser, int argc, char **argv, void *input)
{
    bool has_spoken = false;
    FILE *usual = stderr, *watched = fopencookie(&has_spoken, "w", (cookie_io_functions_t){.write = pass_on});
    setvbuf(watched, NULL, _IONBF, 0); /* by the time that exit flushes it, OpenAL has closed the descriptor */
    stderr = watched;
    error_t failure = argp_parse(parser, argc, argv, 0, NULL, input);
    stderr = usual;
    (void)fclose(watched);
    if (failure == 0)
        return;
    if (!has_spoken)
        fprintf(stderr, "%s: cannot use these arguments (%s); see --help\n", argv[0], g_strerror(failure));
    exit(EXIT_USAGE);
}

void cli_parse(const struct argp *parser, int argc, char **argv, void *input)
{
    argp_program_version = "Causeway " CAUSEWAY_VERSION;
    const struct argp rest = {.parser = parse_rest};
    const struct argp_child children[] = {{.argp = parser}, {.argp = &rest}, {0}};
    /* With no parser of its own, argp hands the input on to the first child. */
    const struct argp whole = {.children = children};
    parse_or_explain(&whole, argc, argv, input);
}

void cli_refuse(const struct argp_state *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    error err;
    error_set(&err, "%s: %s; see --help", state->name, reason);
    g_free(reason);
    fprintf(stderr, "%s\n", err.message);
    exit(EXIT_USAGE);
}

double cli_number(const struct argp_state *state, const char *flag, const char *text, double low, double high)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end != '\0' || !(number >= low && number <= high))
        cli_refuse(state, "%s takes a number from %.10g to %.10g, not \"%s\"", flag, low, high, text);
    return number;
}

int64_t cli_integer(const struct argp_state *state, const char *flag, const char *text, int64_t low, int64_t high)
{
    gint64 number = 0;
    if (!g_ascii_string_to_signed(text, 10, low, high, &number, NULL))
        cli_refuse(state, "%s takes a whole number from %jd to %jd, not \"%s\"", flag, (intmax_t)low, (intmax_t)high,
                   text);
    return number;
}

int cli_choice(const struct argp_state *state, const char *flag, const char *text, const char *const *names)
{
    for (int index = 0; names[index] != NULL; index++)
        if (g_ascii_strcasecmp(text, names[index]) == 0)
            return index;
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    cli_refuse(state, "%s takes one of %s, not \"%s\"", flag, choices, text);
}

bool cli_on_or_off(const struct argp_state *state, const char *flag, const char *text)
{
    return cli_choice(state, flag, text, (const char *const[]){"on", "off", NULL}) == 0;
}

size_t cli_numbers(const struct argp_state *state, const char *flag, const char *text, const char *form,
                   double *numbers, size_t least, size_t most)
{
    const char *next = text;
    for (size_t count = 1; count <= most; count++) {
        char *end = NULL;
        numbers[count - 1] = g_ascii_strtod(next, &end);
        if (end == next || !isfinite(numbers[count - 1]))
            break;
        end += strspn(end, " ");
        if (*end == '\0' && count >= least)
            return count;
        if (*end != ',')
            break;
        next = end + 1;
    }
    cli_refuse(state, "%s takes %s, not \"%s\"", flag, form, text);
}

int cli_fail(const error *err)
{
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, err->message);
    return EXIT_FAILURE;
}

void cli_print_json(json_t *object)
{
    json_dumpf(object, stdout, JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(object);
}
