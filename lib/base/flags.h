/* A command line as a table, for a command whose flags each set one variable. */
#pragma once

#include "base/cli.h"

/* Exactly one of the five pointers is set, and is left alone unless the flag is given. */
typedef struct flag {
    const char *name;  /* with no dashes; NULL ends the table */
    const char *value; /* what --help calls it, or NULL for a switch */
    const char *help;
    char letter;

    bool *is_on;
    const char **text; /* with `most`, an array of that many and a NULL, to which each use adds */
    double *number;    /* from `least` to `most` */
    uint64_t *whole;   /* likewise; with no `most`, up to INT64_MAX */
    int *choice;       /* an index into `choices`, which ends in NULL */
    double least, most;
    const char *const *choices;
} flag;

typedef struct usage {
    const char *doc, *args_doc; /* as argp takes them */
    const flag *flags;
    const char **operand;     /* the one word that is no flag, or NULL if there is none */
    const char *operand_name; /* for "name ..." */
    const struct argp *child; /* further flags, or NULL */
    void *child_input;
} usage;

/* As cli_parse. */
void flags_parse(const usage *command, int argc, char **argv);

/* For wrong usage that shows only once all is parsed: `cli_refuse(FLAGS_STATE(argv), ...)`. */
#define FLAGS_STATE(argv) (&(const struct argp_state){.name = (argv)[0]})
