/* Lines for the driver at the top of the centre screen. A plain value, empty when zero. */
#pragma once

#include "draw/canvas.h"

enum {
    MOST_NOTICES = 4,
    NOTICE_CAPACITY = 1024
};

typedef struct notice {
    char text[NOTICE_CAPACITY];
    bool is_warning;
    double until_s;
} notice;

typedef struct notices {
    notice items[MOST_NOTICES];
} notices;

/* It stays long enough to be read, in place of the same words or else of the notice that would go first. */
void notices_post(notices *self, const char *text, bool is_warning, double now_s);

/* For what is so until further notice: post it each frame, and it goes when that stops. NULL posts nothing. */
void notices_hold(notices *self, const char *warning, double now_s);

/* They keep to the driver's side of `mirror_x`, which is as renderer_stats has it. */
void notices_draw(const notices *self, canvas *page, double mirror_x, double now_s);
