/* Spaces frames evenly, and starts each as late as it safely can, so that it shows the newest state. Pure logic: the
 * caller passes the time in. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    PACER_HISTORY = 32
};

/* Set the first two fields, and leave the rest zero. */
typedef struct pacer {
    double period_s; /* of the monitor; 0 lets frames follow each other at once */
    bool is_locked;  /* presenting waits for a vertical blank, so frames can only be whole periods apart */

    double work_s[PACER_HISTORY];
    size_t frame_count;
    double start_s, due_s; /* of the frame that was planned last */
} pacer;

/* Sets when the next frame is to start, which is never before now, and when it should be seen. */
void pacer_plan(pacer *self, double now_s);

/* When to present the frame that was planned last, if it is drawn by then. With no blank to wait for, a quick frame
 * would otherwise be seen early, and leave a long gap before the next. */
double pacer_present_s(const pacer *self);

/* The frame's drawing was done at `drawn_s`, and presenting it returned at `shown_s`. */
void pacer_note_frame(pacer *self, double drawn_s, double shown_s);
