/* A lesson as one station's frames show it: directions, advice, the side tasks, and the moment at which a hazard is
 * first seen. No I/O.
 *
 * Its reports are REPORT_LESSON: {"report":"hazard","number","t","arrival_s"}, {"report":"sickness","number","rating"},
 * and {"report":"detection" or "peripheral","t","response_ms","too_early","side"}. */
#pragma once

#include "city/ground.h"
#include "sync/shown.h"
#include "teaching/briefing.h"
#include "teaching/directions.h"

#include <jansson.h>

typedef struct tutor tutor;

typedef struct tutor_frame {
    motion_state own; /* its t is when the frame is shown */
    body_model model;
    double world_t;
    bool is_paused;
    const shown_thing *things;
    size_t thing_count;
    uint32_t presses; /* of the response button, so far */
    double pressed_t; /* the last */
} tutor_frame;

typedef enum stimulus_kind {
    STIMULUS_NONE,
    STIMULUS_DETECTION,
    STIMULUS_LEFT,
    STIMULUS_RIGHT
} stimulus_kind;

enum {
    TUTOR_TEXT_CAPACITY = 256
};

/* What to draw over the picture. The texts are translated, and empty for nothing. */
typedef struct tutor_display {
    direction next;
    char direction[TUTOR_TEXT_CAPACITY], distance[TUTOR_TEXT_CAPACITY], advice[TUTOR_TEXT_CAPACITY];
    bool keeps_left;
    stimulus_kind stimulus;
    double stimulus_height; /* of a peripheral target, from -1 at the lowest to 1 */
    bool is_asking;
    int rating; /* so far; -1 before the first press */
} tutor_display;

/* With `answers_itself` it presses the response button, as the autopilot's other hand. The city and its ground must
 * outlive it. */
tutor *tutor_create(const city *town, const ground *land, bool answers_itself);
void tutor_free(tutor *self);

void tutor_take_order(tutor *self, const small_note *order);
void tutor_watch(tutor *self, const tutor_frame *frame);

const tutor_display *tutor_display_of(const tutor *self);

/* Each is NULL when there is no more. The caller releases the first, and g_frees the second. */
json_t *tutor_next_report(tutor *self);
char *tutor_next_speech(tutor *self);
