/* Single keys from standard input, and a screenful of live text on standard output. Either may be a pipe: then each
 * line of input is one key, or Enter if it is empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <termios.h>

enum {
    NO_KEY = -1,
    KEY_TO_QUIT = -2
};

typedef struct terminal {
    bool reads_keys, is_live; /* whether standard input, and standard output, is a terminal */
    bool line_has_key;
    bool has_no_more_keys;
    struct termios found;
} terminal;

terminal terminal_open(void);
void terminal_close(const terminal *self);

/* Never waits. Q and Esc give KEY_TO_QUIT. */
int terminal_next_key(terminal *self);

/* Replaces what a live terminal shows, breaking long lines between words. */
void terminal_show(const char *text);

/* A bar of `share`, from 0 to 1; and one with a mark at `share`, from -1 at the left to 1. */
void terminal_append_bar(GString *text, double share);
void terminal_append_slider(GString *text, double share);
