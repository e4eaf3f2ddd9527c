#include "tasks/sitting.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/stop.h"
#include "base/translate.h"
#include "faces/face.h"
#include "panel/panel.h"

#include <unistd.h>

static face *open_face(bool in_terminal, error *err)
{
    face *opened = in_terminal ? terminal_face_open() : window_face_open(err);
    if (opened != NULL)
        return opened;
    if (!isatty(STDIN_FILENO)) {
        error_set(err, "the wizard has no window (%s); add --terminal", err->message);
        return NULL;
    }
    log_notice(TR("There is no window, so the wizard runs in this terminal."));
    return terminal_face_open();
}

/* One key a turn, so that each answer meets the readings that came before it. */
static bool run(wizard *guide, panel *devices, face *front)
{
    double shown_s = 0;
    while (wizard_present_step(guide).stage != STAGE_DONE) {
        int key = front->next_key(front);
        if (key == KEY_TO_QUIT || stop_is_requested())
            return false;
        const seen_devices *seen = panel_read(devices);
        double now_s = clock_now_s();
        wizard_watch(guide, seen, now_s);
        if (key != NO_KEY)
            wizard_take_key(guide, (char)key, seen, now_s);
        panel_push(devices, wizard_motor(guide), guide->force, now_s);

        if (key != NO_KEY || now_s - shown_s >= front->period_s) {
            page shown = wizard_page(guide, seen);
            front->show(front, &shown, seen, panel_remedies(devices));
            shown_s = clock_now_s();
        }
        clock_sleep(PANEL_PERIOD_S);
    }
    return true;
}

bool sit_through_wizard(bool in_terminal, const bool *only, rig_setup *found, error *err)
{
    panel *devices = panel_open(err);
    if (devices == NULL)
        return false;
    face *front = open_face(in_terminal, err);
    if (front == NULL) {
        panel_close(devices);
        return false;
    }
    g_autofree wizard *guide = g_new(wizard, 1);
    wizard_start(guide, only);
    bool is_done = run(guide, devices, front);
    panel_close(devices); /* before the window, which ends SDL */
    front->close(front);
    *found = wizard_result(guide);
    return is_done || error_set(err, "%s", TR("the wizard was left before its end, so nothing was saved"));
}
