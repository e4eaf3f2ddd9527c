#include "wizard/page.h"

#include "base/geometry.h"
#include "base/translate.h"

#include <glib.h>
#include <stdio.h>

static const page_answer all_answers[ANSWER_COUNT] = {
    {ANSWER_NEXT, '\n', TR_LATER("Enter"), TR_LATER("Next")},
    {ANSWER_SKIP, 's', "S", TR_LATER("Skip")},
    {ANSWER_SKIP_BUTTONS, 'a', "A", TR_LATER("Skip all the other controls")},
    {ANSWER_BACK, 'b', "B", TR_LATER("Back")},
    {ANSWER_WEAKER, '-', "-", TR_LATER("Weaker")},
    {ANSWER_STRONGER, '+', "+", TR_LATER("Stronger")},
    {ANSWER_CUT_FORCE, ' ', TR_LATER("Space"), TR_LATER("Cut the force")},
};

static const struct {
    const char *title, *instruction;
} stage_words[] = {
    [STAGE_WAKE] =
        {TR_LATER("Plug everything in"),
         TR_LATER("Turn the wheel a little, and move each pedal and lever once. Then leave the wheel straight, take "
                  "your feet off the pedals, and press Enter.")},
    [STAGE_LEFT_LOCK] = {TR_LATER("Left lock"),
                         TR_LATER("Turn the wheel all the way to the left, hold it there, and press Enter.")},
    [STAGE_RIGHT_LOCK] = {TR_LATER("Right lock"),
                          TR_LATER("Turn the wheel all the way to the right, hold it there, and press Enter.")},
    [STAGE_CENTRE] = {TR_LATER("Centre"),
                      TR_LATER("Turn the wheel back until it is exactly straight, and press Enter.")},
    [STAGE_QUARTER_TURN] = {TR_LATER("Quarter turn"),
                            TR_LATER("Turn the wheel exactly a quarter turn to the left, hold it, and press Enter.")},
    [STAGE_HANDS_OFF] = {TR_LATER("Hands off"),
                         TR_LATER("The wheel will now move a little by itself. Turn it straight, take your hands off, "
                                  "and press Enter.")},
    [STAGE_PROBE] = {TR_LATER("Finding the force"), TR_LATER("Keep your hands off the wheel.")},
    [STAGE_CHECK] = {TR_LATER("Check"),
                     TR_LATER("Try each control, and see that the picture follows it. Then let go of the pedals, and "
                              "press Enter to save.")},
    [STAGE_DONE] = {TR_LATER("Done"), TR_LATER("Everything has been found.")},
};

static const char *instruction_for(rig_control control)
{
    if (control == CONTROL_BRAKE)
        return TR("Press it as hard as you would for an emergency stop, then let go.");
    if (control < CONTROL_STOP)
        return TR("Move it all the way, then let go. Skip it if you have none.");
    if (control == CONTROL_GEAR_1)
        return TR("Put the gear lever into this gear. Skip it if you have no H-shifter.");
    if (control > CONTROL_GEAR_1 && control <= CONTROL_GEAR_REVERSE)
        return TR("Put the gear lever into this gear.");
    return TR("Press the button, paddle or stalk that you want for it. If you skip it, the keyboard still has it.");
}

static void capitalise(char title[PAGE_TEXT_SIZE], const char *words)
{
    int length = g_unichar_to_utf8(g_unichar_totitle(g_utf8_get_char(words)), title);
    g_strlcpy(title + length, g_utf8_next_char(words), PAGE_TEXT_SIZE - (size_t)length);
}

static void write_words(page *shown)
{
    wizard_step step = shown->step;
    bool is_control = step.stage == STAGE_CONTROL;
    capitalise(shown->title, is_control ? control_label(step.control) : TR(stage_words[step.stage].title));
    snprintf(shown->instruction, sizeof shown->instruction, "%s%s",
             step.stage == STAGE_CHECK && shown->strength > 0 ? TR("The wheel should pull gently back to the centre. ")
                                                              : "",
             is_control ? instruction_for(step.control) : TR(stage_words[step.stage].instruction));
}

static void list_answers(const wizard *self, page *shown)
{
    for (wizard_answer answer = 0; answer < ANSWER_COUNT; answer++) {
        if (!wizard_takes(self, answer))
            continue;
        page_answer *offered = &shown->answers[shown->answer_count++];
        *offered = all_answers[answer];
        offered->key_name = TR(offered->key_name);
        offered->action = answer == ANSWER_NEXT && shown->step.stage == STAGE_CHECK ? TR("Save") : TR(offered->action);
    }
}

/* Before its locks are known, the wheel is drawn as a usual one that has been turned to the left. */
static binding guess_steering(const wizard *self, const seen_devices *seen)
{
    binding guess = self->steering.is_bound ? self->steering : finder_leader(&self->finder, seen);
    if (!guess.is_bound || seen->states[guess.device] == NULL)
        return (binding){0};
    const axis_state *axis = &seen->states[guess.device]->axes[guess.code.number];
    bool left_is_low = guess.full < guess.rest;
    guess.rest = axis->minimum / 2 + axis->maximum / 2;
    guess.full = left_is_low ? axis->minimum : axis->maximum;
    guess.right = left_is_low ? axis->maximum : axis->minimum;
    guess.rotation_deg = USUAL_ROTATION_DEG;
    guess.is_bound = guess.full != guess.right;
    return guess;
}

static void take_readings(const wizard *self, const seen_devices *seen, page *shown)
{
    wiring guessed = self->setup.wiring;
    for (rig_control control = 0; control < CONTROL_COUNT; control++)
        shown->is_found[control] = guessed.bindings[control].is_bound;
    if (shown->step.stage == STAGE_CONTROL)
        guessed.bindings[shown->step.control] = finder_leader(&self->finder, seen);
    else if (shown->step.stage > STAGE_WAKE && shown->step.stage < STAGE_CONTROL)
        guessed.bindings[CONTROL_STEERING] = guess_steering(self, seen);
    shown->shares = wiring_read(&guessed, seen->states);
    shown->wheel_deg = wiring_wheel_deg(&guessed, seen->states);
}

page wizard_page(const wizard *self, const seen_devices *seen)
{
    const force_setup *force = &self->setup.force;
    page shown = {.step = wizard_present_step(self),
                  .progress = (double)self->at / (double)(self->step_count - 1),
                  .hint = self->hint,
                  .force = fabs(self->force),
                  .strength = force->sign != FORCE_SIGN_UNKNOWN ? force->limits.cap : 0};
    write_words(&shown);
    list_answers(self, &shown);
    take_readings(self, seen, &shown);
    return shown;
}

void wizard_take_key(wizard *self, char key, const seen_devices *seen, double now_s)
{
    for (wizard_answer answer = 0; answer < ANSWER_COUNT; answer++)
        if (all_answers[answer].key == g_ascii_tolower(key) || (answer == ANSWER_STRONGER && key == '='))
            wizard_answer_with(self, answer, seen, now_s);
}
