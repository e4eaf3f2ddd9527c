/* The wizard in a terminal: a live screen, or, into a pipe, each new page once. */

#include "faces/face.h"

#include "base/translate.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SHOWING_PERIOD_S 0.05

enum {
    LABEL_COLUMNS = 12
};

typedef struct terminal_face {
    face face;
    terminal terminal;
    char *printed;
} terminal_face;

static void append_label(GString *text, const char *label)
{
    g_string_append_printf(text, "%s%*s", label, (int)MAX(1, LABEL_COLUMNS - g_utf8_strlen(label, -1)), "");
}

static void append_devices(GString *text, const seen_devices *seen)
{
    for (size_t i = 0; i < seen->count; i++)
        if (seen->states[i] != NULL)
            g_string_append_printf(text, "  %s\n", seen->items[i].identity.name);
}

static void append_buttons(GString *text, const page *shown)
{
    for (rig_control control = CONTROL_STOP; control < CONTROL_COUNT; control++)
        if (control_is_on(&shown->shares, control))
            g_string_append_printf(text, "[%s] ", control_label(control));
    g_string_append_c(text, '\n');
}

static void append_readings(GString *text, const page *shown)
{
    append_label(text, control_label(CONTROL_STEERING));
    terminal_append_slider(text, -shown->shares.of[CONTROL_STEERING]);
    if (shown->is_found[CONTROL_STEERING])
        g_string_append_printf(text, " %4.0f°", fabs(shown->wheel_deg));
    for (rig_control pedal = CONTROL_THROTTLE; pedal < CONTROL_STOP; pedal++)
        if (shown->is_found[pedal] || shown->step.control == pedal) {
            g_string_append_c(text, '\n');
            append_label(text, control_label(pedal));
            terminal_append_bar(text, shown->shares.of[pedal]);
            g_string_append_printf(text, " %4.0f%%", shown->shares.of[pedal] * 100);
        }
    g_string_append_c(text, '\n');
    if (shown->strength > 0 || shown->step.stage == STAGE_PROBE) {
        append_label(text, TR("force"));
        terminal_append_bar(text, shown->force);
        g_string_append_printf(text, " %4.0f%%\n", shown->force * 100);
    }
    append_buttons(text, shown);
}

static void append_answers(GString *text, const page *shown)
{
    for (size_t i = 0; i < shown->answer_count; i++)
        g_string_append_printf(text, "%s: %s  ", shown->answers[i].key_name, shown->answers[i].action);
    g_string_append_printf(text, "Q: %s\n", TR("Quit"));
}

static void show(face *base, const page *shown, const seen_devices *seen, const char *remedies)
{
    terminal_face *self = (terminal_face *)base;
    g_autoptr(GString) text = g_string_new("");
    g_string_append_printf(text, "%s\n\n== %s ==  %.0f%%\n%s\n\n", shown->hint, shown->title, shown->progress * 100,
                           shown->instruction);
    if (shown->step.stage == STAGE_WAKE)
        append_devices(text, seen);
    else if (self->terminal.is_live)
        append_readings(text, shown);
    if (shown->strength > 0)
        g_string_append_printf(text, TR("Strength: %.0f%%\n"), shown->strength * 100);
    g_string_append_printf(text, "%s\n", remedies);
    append_answers(text, shown);

    if (self->terminal.is_live) {
        terminal_show(text->str);
    } else if (g_strcmp0(text->str, self->printed) != 0) {
        puts(text->str);
        fflush(stdout);
        g_free(self->printed);
        self->printed = g_strdup(text->str);
    }
}

static int next_key(face *base)
{
    terminal_face *self = (terminal_face *)base;
    return self->terminal.has_no_more_keys ? KEY_TO_QUIT : terminal_next_key(&self->terminal);
}

static void close_face(face *base)
{
    terminal_face *self = (terminal_face *)base;
    terminal_close(&self->terminal);
    g_free(self->printed);
    g_free(self);
}

face *terminal_face_open(void)
{
    terminal_face *self = g_new0(terminal_face, 1);
    self->face = (face){SHOWING_PERIOD_S, show, next_key, close_face};
    self->terminal = terminal_open();
    return &self->face;
}
