#include "faces/terminal.h"

#include "base/geometry.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ENTER_OWN_SCREEN "\033[?1049h\033[?25l"
#define LEAVE_OWN_SCREEN "\033[?25h\033[?1049l"
#define GO_TO_TOP "\033[H"
#define CLEAR_REST_OF_LINE "\033[K"
#define CLEAR_REST_OF_SCREEN "\033[J"

enum {
    ESCAPE = '\033',
    BAR_COLUMNS = 31,
    USUAL_COLUMNS = 80,
    USUAL_ROWS = 24,
    WIDEST_TEXT = 100
};

terminal terminal_open(void)
{
    terminal self = {.is_live = isatty(STDOUT_FILENO)};
    self.reads_keys = tcgetattr(STDIN_FILENO, &self.found) == 0;
    if (self.reads_keys) {
        struct termios keyed = self.found;
        keyed.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        keyed.c_cc[VMIN] = 1;
        tcsetattr(STDIN_FILENO, TCSANOW, &keyed);
    }
    if (self.is_live)
        fputs(ENTER_OWN_SCREEN, stdout);
    return self;
}

void terminal_close(const terminal *self)
{
    if (self->is_live)
        fputs(LEAVE_OWN_SCREEN, stdout);
    fflush(stdout);
    if (self->reads_keys)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &self->found);
}

static int next_byte(terminal *self)
{
    unsigned char byte;
    if (self->has_no_more_keys || poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0)
        return NO_KEY;
    self->has_no_more_keys = read(STDIN_FILENO, &byte, 1) != 1;
    return self->has_no_more_keys ? NO_KEY : byte;
}

/* An arrow key is Esc and more, and its last letter must not be taken for an answer. */
static int key_after_escape(terminal *self)
{
    if (next_byte(self) == NO_KEY)
        return KEY_TO_QUIT;
    while (next_byte(self) != NO_KEY)
        continue;
    return NO_KEY;
}

int terminal_next_key(terminal *self)
{
    int key = next_byte(self);
    if (key == NO_KEY || key == '\r')
        return NO_KEY;
    if (key == ESCAPE)
        return key_after_escape(self);
    bool is_rest_of_line = !self->reads_keys && self->line_has_key;
    self->line_has_key = key != '\n';
    if (is_rest_of_line)
        return NO_KEY;
    return g_ascii_tolower((char)key) == 'q' ? KEY_TO_QUIT : key;
}

/* The end of as much of `line` as fits, at a space where there is one. */
static const char *end_of_row(const char *line, int columns)
{
    const char *space = NULL;
    const char *end = line;
    for (int used = 0; *end != '\0' && *end != '\n'; end = g_utf8_next_char(end)) {
        space = *end == ' ' ? end : space;
        used += g_unichar_iswide(g_utf8_get_char(end)) ? 2 : 1;
        if (used > columns)
            return space != NULL ? space : end;
    }
    return end;
}

void terminal_show(const char *text)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    int columns = size.ws_col > 2 ? MIN(size.ws_col - 1, WIDEST_TEXT) : USUAL_COLUMNS - 1;
    int rows = size.ws_row > 0 ? size.ws_row : USUAL_ROWS;

    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) screen = g_string_new(GO_TO_TOP);
    const char *line = valid;
    for (int row = 0; row < rows && *line != '\0'; row++) {
        const char *end = end_of_row(line, columns);
        g_string_append_printf(screen, "%s%.*s" CLEAR_REST_OF_LINE, row > 0 ? "\n" : "", (int)(end - line), line);
        line = *end == ' ' || *end == '\n' ? end + 1 : end;
    }
    printf("%s" CLEAR_REST_OF_SCREEN, screen->str);
    fflush(stdout);
}

static void append_gauge(GString *text, long first, long last, char mark)
{
    g_string_append_c(text, '[');
    for (long column = 0; column < BAR_COLUMNS; column++)
        g_string_append_c(text, column >= first && column <= last ? mark : '.');
    g_string_append_c(text, ']');
}

void terminal_append_bar(GString *text, double share)
{
    append_gauge(text, 0, lround(clamp(share, 0, 1) * BAR_COLUMNS) - 1, '#');
}

void terminal_append_slider(GString *text, double share)
{
    long column = lround((clamp(share, -1, 1) + 1) / 2 * (BAR_COLUMNS - 1));
    append_gauge(text, column, column, 'O');
}
