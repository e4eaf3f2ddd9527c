#include "tasks/tasks.h"

#include "base/cli.h"
#include "base/clock.h"
#include "base/stop.h"
#include "base/translate.h"
#include "faces/terminal.h"
#include "panel/panel.h"
#include "wizard/effects.h"

#include <math.h>
#include <stdlib.h>

#define LIVE_PERIOD_S 0.05
#define PIPED_PERIOD_S 1.0
#define RATE_WINDOW_S 0.5
#define LONGEST_DURATION_S 86400.0

enum {
    FLAG_RIG = CLI_FIRST_KEY,
    FLAG_EFFECT,
    FLAG_DURATION
};

typedef struct report_meter {
    uint64_t reports;
    double began_s, rate_hz, best_hz;
} report_meter;

typedef struct trial {
    const char *rig_path;
    double duration_s;
    effect chosen;

    rig_setup calibrated;
    panel *devices;
    report_meter meters[WIRING_MOST_DEVICES];
    effect_player player;
    int wheel; /* among the seen devices; -1 while none may be pushed */
    double force;
} trial;

static error_t parse(int key, char *text, struct argp_state *state)
{
    trial *self = state->input;
    if (key == FLAG_RIG)
        self->rig_path = text;
    else if (key == FLAG_EFFECT)
        self->chosen = (effect)cli_choice(state, "--effect", text, effect_names);
    else if (key == FLAG_DURATION)
        self->duration_s = cli_number(state, "--duration", text, 0, LONGEST_DURATION_S);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* The calibrated wheel, else a known one, as in the station. Returns its place among the seen devices, or -1. */
static int find_wheel(const trial *self, const seen_devices *seen, rig_setup *setup)
{
    const wiring *wired = &self->calibrated.wiring;
    const binding *steering = &wired->bindings[CONTROL_STEERING];
    device_identity present[WIRING_MOST_DEVICES] = {0};
    for (size_t i = 0; i < seen->count; i++)
        if (seen->states[i] != NULL)
            present[i] = seen->items[i].identity;
    int place = -1;
    if (steering->is_bound)
        identity_match(&wired->devices[steering->device], 1, present, seen->count, &place);
    *setup = self->calibrated;
    for (size_t i = 0; i < seen->count && place < 0; i++)
        if (panel_known_setup(self->devices, i, setup))
            place = (int)i;
    return place >= 0 && seen->items[place].has_force && setup->force.sign != FORCE_SIGN_UNKNOWN ? place : -1;
}

static void play(trial *self, const seen_devices *seen, double now_s)
{
    rig_setup setup;
    self->wheel = find_wheel(self, seen, &setup);
    const device_state *states[WIRING_MOST_DEVICES] = {0};
    if (self->wheel >= 0)
        states[setup.wiring.bindings[CONTROL_STEERING].device] = seen->states[self->wheel];
    effect playing = self->wheel >= 0 ? self->chosen : EFFECT_NONE;
    self->force = effect_play(&self->player, playing, &setup, states, now_s);
    panel_push(self->devices, playing != EFFECT_NONE ? self->wheel : -1, force_for_device(&setup.force, self->force),
               now_s);
}

/* Most devices report only while something moves, so the best rate is kept. */
static void measure_rates(trial *self, const seen_devices *seen, double now_s)
{
    for (size_t i = 0; i < seen->count; i++) {
        report_meter *meter = &self->meters[i];
        if (seen->states[i] == NULL) {
            *meter = (report_meter){0};
        } else if (now_s - meter->began_s >= RATE_WINDOW_S) {
            double rate_hz = (double)(seen->states[i]->reports - meter->reports) / (now_s - meter->began_s);
            *meter = (report_meter){seen->states[i]->reports, now_s, rate_hz, fmax(meter->best_hz, rate_hz)};
        }
    }
}

static void append_device(GString *text, const seen_device *item, const device_state *state, const report_meter *meter)
{
    char name[INPUT_CODE_TEXT_SIZE];
    g_string_append_printf(text, TR("%s: %.0f reports a second, at best %.0f\n"), item->identity.name, meter->rate_hz,
                           meter->best_hz);
    for (unsigned code = 0; code < ABS_CNT; code++) {
        const axis_state *axis = &state->axes[code];
        if ((item->identity.axes >> code & 1U) == 0)
            continue;
        g_string_append_printf(text, "  %-13s", input_code_name((input_code){true, code}, name));
        terminal_append_bar(text,
                            ((double)axis->value - axis->minimum) / fmax(1, (double)axis->maximum - axis->minimum));
        if (axis->is_heard)
            g_string_append_printf(text, " %6d  (%d..%d)\n", axis->value, axis->minimum, axis->maximum);
        else
            g_string_append_printf(text, " %s\n", TR("not moved yet"));
    }
    g_string_append_printf(text, "  %s", TR("Pressed:"));
    for (unsigned code = 0; code < KEY_CNT; code++)
        if (state->is_down[code])
            g_string_append_printf(text, " %s", input_code_name((input_code){false, code}, name));
    g_string_append(text, "\n");
}

static void append_force(GString *text, const trial *self)
{
    if (self->wheel < 0) {
        g_string_append_printf(text, "%s\n", TR("To try the force, plug in a known or calibrated wheel with a motor."));
        return;
    }
    for (effect each = 0; each < EFFECT_COUNT; each++)
        g_string_append_printf(text, each == self->chosen ? "[%d %s] " : " %d %s  ", each, effect_names[each]);
    g_string_append_printf(text, "\n  %-13s", TR("force"));
    terminal_append_slider(text, -self->force);
    g_string_append_printf(text, " %5.0f%%\n", fabs(self->force) * 100);
    g_string_append_printf(text, "%s\n",
                           self->player.safety.cut != FORCE_NOT_CUT
                               ? TR("The wheel ran away or oscillated, so the force was cut.")
                               : TR("Hold the wheel, then press a number. Space cuts the force."));
}

static void show(const trial *self, const seen_devices *seen, const terminal *screen)
{
    g_autoptr(GString) text = g_string_new(panel_remedies(self->devices));
    append_force(text, self);
    g_string_append_printf(text, "%s\n\n", TR("Q quits."));
    for (size_t i = 0; i < seen->count; i++)
        if (seen->states[i] != NULL)
            append_device(text, &seen->items[i], seen->states[i], &self->meters[i]);
    if (screen->is_live)
        terminal_show(text->str);
    else
        puts(text->str);
    fflush(stdout);
}

static void take_key(trial *self, int key)
{
    if (key == NO_KEY)
        return;
    self->chosen = key > '0' && key < '0' + EFFECT_COUNT ? (effect)(key - '0') : EFFECT_NONE;
    safety_reset(&self->player.safety);
}

static void run(trial *self)
{
    terminal screen = terminal_open();
    double began_s = clock_now_s();
    double shown_s = began_s;
    for (bool is_last = false; !is_last; clock_sleep(PANEL_PERIOD_S)) {
        int key = terminal_next_key(&screen);
        const seen_devices *seen = panel_read(self->devices);
        double now_s = clock_now_s();
        is_last = key == KEY_TO_QUIT || stop_is_requested() || now_s - began_s >= self->duration_s ||
                  (screen.has_no_more_keys && isinf(self->duration_s));
        take_key(self, key);
        measure_rates(self, seen, now_s);
        play(self, seen, now_s);
        if (is_last || now_s - shown_s >= (screen.is_live ? LIVE_PERIOD_S : PIPED_PERIOD_S)) {
            show(self, seen, &screen);
            shown_s = now_s;
        }
    }
    terminal_close(&screen);
}

int task_test(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"rig", FLAG_RIG, "FILE", 0, "Take the force's sign and strength from here (default: the calibrated rig)", 0},
        {"effect", FLAG_EFFECT, "NAME", 0, "Start with left, right, spring, damper, end-stops, road or kerb", 0},
        {"duration", FLAG_DURATION, "S", 0, "Stop after this many seconds", 0},
        {0},
    };
    static const struct argp parser = {options, parse,
                                       .doc = "Shows every axis and button live, with each device's report rate, and "
                                              "plays each force effect.\vExample:\n"
                                              "  causeway-calib test --effect spring --duration 10"};
    g_autofree trial *self = g_new0(trial, 1);
    self->duration_s = INFINITY;
    cli_parse(&parser, argc, argv, self);

    error err;
    if (!setup_load_chosen(&self->calibrated, self->rig_path, &err))
        return cli_fail(&err);
    self->devices = panel_open(&err);
    if (self->devices == NULL)
        return cli_fail(&err);
    run(self);
    panel_close(self->devices);
    return EXIT_SUCCESS;
}
