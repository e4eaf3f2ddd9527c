/* The detection-response task (ISO 17488), peripheral targets and the sickness rating. All take the one response
 * button, so only one of them asks for it at a time. */

#include "tutor/parts.h"

#include "base/translate.h"

#define DETECTION_LEAST_S 3.0 /* from one onset to the next */
#define DETECTION_MOST_S 5.0
#define DETECTION_LIT_S 1.0
#define TARGET_LEAST_S 6.0
#define TARGET_MOST_S 10.0
#define TARGET_LIT_S 2.0
#define SOONEST_RESPONSE_S 0.1
#define LATEST_RESPONSE_S 2.5
#define RATING_SETTLES_S 3.0
#define OWN_RESPONSE_LEAST_S 0.35
#define OWN_RESPONSE_MOST_S 0.6

static void close_stimulus(tutor *self, double response_s)
{
    static const char *const sides[] = {[STIMULUS_LEFT] = "left", [STIMULUS_RIGHT] = "right"};
    side_tasks *tasks = &self->tasks;
    bool is_hit = response_s >= SOONEST_RESPONSE_S && response_s <= LATEST_RESPONSE_S;
    g_queue_push_tail(&self->reports,
                      json_pack("{ss sf so sb ss*}", "report",
                                tasks->open == STIMULUS_DETECTION ? "detection" : "peripheral", "t", tasks->onset_t,
                                "response_ms", is_hit ? json_real(round(response_s * 1000)) : json_null(), "too_early",
                                response_s < SOONEST_RESPONSE_S, "side", sides[tasks->open]));
    tasks->open = STIMULUS_NONE;
}

/* Each pair of targets has one on either side, in an order that cannot be foreseen. */
static stimulus_kind next_side(side_tasks *self)
{
    bool is_left = random_chance(&self->random, 0.5), is_owed = self->owed_side != STIMULUS_NONE;
    stimulus_kind side = is_owed ? self->owed_side : is_left ? STIMULUS_LEFT : STIMULUS_RIGHT;
    self->owed_side = is_owed ? STIMULUS_NONE : is_left ? STIMULUS_RIGHT : STIMULUS_LEFT;
    return side;
}

static bool is_due(side_tasks *self, bool is_on, double *due_t, double least_s, double most_s, double world_t)
{
    bool has_come = is_on && *due_t != 0 && world_t >= *due_t && self->open == STIMULUS_NONE;
    if (!is_on)
        *due_t = 0;
    else if (has_come || *due_t == 0 || *due_t > world_t + most_s)
        *due_t = world_t + random_between(&self->random, least_s, most_s);
    return has_come;
}

static void open_if_due(tutor *self, const tutor_frame *frame)
{
    side_tasks *tasks = &self->tasks;
    const duties *asked = &self->briefing.duties;
    if (tasks->detection_due_t == 0 && tasks->target_due_t == 0)
        tasks->random = (random_source){asked->seed + (uint64_t)asked->question};
    stimulus_kind before = tasks->open;
    if (is_due(tasks, asked->has_peripheral_targets, &tasks->target_due_t, TARGET_LEAST_S, TARGET_MOST_S,
               frame->world_t))
        tasks->open = next_side(tasks);
    if (is_due(tasks, asked->has_detection_task, &tasks->detection_due_t, DETECTION_LEAST_S, DETECTION_MOST_S,
               frame->world_t))
        tasks->open = STIMULUS_DETECTION;
    if (tasks->open == before)
        return;
    tasks->onset_t = frame->own.t;
    tasks->own_press_t = tasks->onset_t + random_between(&tasks->random, OWN_RESPONSE_LEAST_S, OWN_RESPONSE_MOST_S);
    self->display.stimulus_height = random_between(&tasks->random, -1, 1);
}

static void ask_rating(tutor *self, const tutor_frame *frame, uint32_t presses)
{
    side_tasks *tasks = &self->tasks;
    int *rating = &self->display.rating;
    if (tasks->question != self->briefing.duties.question) {
        tasks->question = self->briefing.duties.question;
        tasks->rated_t = frame->own.t;
        *rating = self->answers_itself ? 0 : -1;
        tutor_say(self, g_strdup(TR("How sick do you feel, from 0 to 20?")));
    } else if (presses > 0) {
        *rating = (int)((uint32_t)(*rating + 1) + presses - 1) % (WORST_SICKNESS + 1);
        tasks->rated_t = frame->own.t;
    } else if (*rating >= 0 && frame->own.t > tasks->rated_t + RATING_SETTLES_S) {
        tasks->answered = tasks->question;
        g_queue_push_tail(&self->reports, json_pack("{ss sI si}", "report", "sickness", "number",
                                                    (json_int_t)tasks->question, "rating", *rating));
    }
}

void side_tasks_watch(tutor *self, const tutor_frame *frame)
{
    side_tasks *tasks = &self->tasks;
    uint32_t question = self->briefing.duties.question, presses = frame->presses - tasks->presses;
    tasks->presses = frame->presses;
    if (question == 0)
        tasks->question = tasks->answered = 0;
    self->display.is_asking = question != tasks->answered;
    if (self->display.is_asking)
        ask_rating(self, frame, presses);

    double lit_s = frame->own.t - tasks->onset_t;
    if (frame->is_paused || self->display.is_asking || self->briefing.duties.is_held)
        tasks->open = STIMULUS_NONE;
    else if (tasks->open == STIMULUS_NONE)
        open_if_due(self, frame);
    else if (presses > 0)
        close_stimulus(self, frame->pressed_t - tasks->onset_t);
    else if (self->answers_itself && frame->own.t >= tasks->own_press_t)
        close_stimulus(self, tasks->own_press_t - tasks->onset_t);
    else if (lit_s > LATEST_RESPONSE_S)
        close_stimulus(self, INFINITY);
    bool is_lit = frame->own.t - tasks->onset_t < (tasks->open == STIMULUS_DETECTION ? DETECTION_LIT_S : TARGET_LIT_S);
    self->display.stimulus = is_lit ? tasks->open : STIMULUS_NONE;
}
