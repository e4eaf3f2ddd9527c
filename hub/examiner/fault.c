#include "examiner/fault.h"

#include "base/translate.h"

#include <glib.h>

const char *const fault_kind_names[FAULT_KIND_COUNT + 1] = {
    [FAULT_SPEEDING] = "speeding",       [FAULT_RED_LIGHT] = "red_light",         [FAULT_MISSED_STOP] = "missed_stop",
    [FAULT_GIVE_WAY] = "give_way",       [FAULT_WRONG_SIDE] = "wrong_side",       [FAULT_WRONG_WAY] = "wrong_way",
    [FAULT_TOO_CLOSE] = "too_close",     [FAULT_NO_INDICATOR] = "no_indicator",   [FAULT_NO_LOOK] = "no_look",
    [FAULT_HESITATION] = "hesitation",   [FAULT_DRIFTING] = "drifting",           [FAULT_KERB] = "kerb",
    [FAULT_WRONG_PEDAL] = "wrong_pedal", [FAULT_HARSH_BRAKING] = "harsh_braking", [FAULT_STALL] = "stall",
    [FAULT_PARKING] = "parking",         [FAULT_COLLISION] = "collision",         [FAULT_OTHER] = "other",
};

const char *const fault_severity_names[SEVERITY_COUNT + 1] = {"minor", "serious", "dangerous"};

typedef struct fault_words {
    const char *title, *advice, *rule;
} fault_words;

/* The rules state the thresholds of this folder's other files, and change with them. */
static const fault_words words[FAULT_KIND_COUNT] = {
    [FAULT_SPEEDING] =
        {TR_LATER("Speeding"), TR_LATER("Look for the limit on each new road, and glance at the speedometer."),
         TR_LATER("Over the limit by more than a tenth for 2 s. Serious from three tenths, dangerous from six.")},
    [FAULT_RED_LIGHT] = {TR_LATER("Red light"),
                         TR_LATER("Expect a green light to change, and stop at amber if you safely can."),
                         TR_LATER("Crossing the line after 0.3 s of red, and going 3 m on while it is still red. "
                                  "Dangerous with traffic coming.")},
    [FAULT_MISSED_STOP] =
        {TR_LATER("Missed stop"),
         TR_LATER("Bring the car to a complete rest at the line, even when the road looks empty."),
         TR_LATER("Never under 1 km/h from 8 m before a stop line to 3 m after it. Serious if never under 10 km/h.")},
    [FAULT_GIVE_WAY] =
        {TR_LATER("Not giving way"), TR_LATER("Go only when nobody will have to slow down for you."),
         TR_LATER("Entering the path of someone with priority who is under 2 s away (dangerous under 1 s) or has to "
                  "brake hard; or passing within 3 m of someone on a zebra crossing who is walking towards the car.")},
    [FAULT_WRONG_SIDE] = {TR_LATER("Wrong side"),
                          TR_LATER("Keep to your own side, above all when you come out of a turn."),
                          TR_LATER("25 m in an oncoming lane with nothing to pass. Dangerous with traffic coming.")},
    [FAULT_WRONG_WAY] = {TR_LATER("Wrong way"), TR_LATER("Look for no-entry signs and arrows before you turn."),
                         TR_LATER("12 m against a one-way road. Dangerous with traffic coming.")},
    [FAULT_TOO_CLOSE] = {TR_LATER("Following too closely"),
                         TR_LATER("Leave two seconds to the vehicle ahead, and more in the wet."),
                         TR_LATER("A time gap under 1 s (1.3 s in heavy rain) for 3 s, above 18 km/h, and not dropping "
                                  "back. Serious under half of that.")},
    [FAULT_NO_INDICATOR] =
        {TR_LATER("No indicator"), TR_LATER("Signal in good time, so that others know what you mean to do."),
         TR_LATER("No signal to that side in the 3 s before a turn, a change of lane or the exit from a roundabout.")},
    [FAULT_NO_LOOK] = {TR_LATER("No look"), TR_LATER("Look over your shoulder first: mirrors leave a blind spot."),
                       TR_LATER(
                           "No press of that side's look button in the 8 s before changing lane, reversing or moving "
                           "off. Marked only if the lesson asks, or once the driver has used a look button.")},
    [FAULT_HESITATION] = {TR_LATER("Hesitation"), TR_LATER("Get ready while you wait, and take the first safe gap."),
                          TR_LATER("Standing first at a junction for 8 s while the way was clear.")},
    [FAULT_DRIFTING] = {TR_LATER("Drifting out of lane"), TR_LATER("Look well ahead, and steer with small movements."),
                        TR_LATER("A front tyre 0.2 m over the edge of a marked lane for 0.5 s, above 18 km/h, with no "
                                 "signal and nothing to pass. Serious from 0.8 m.")},
    [FAULT_KERB] = {TR_LATER("Kerb"), TR_LATER("Slow down before a corner, and leave room for the back wheels."),
                    TR_LATER("A wheel hits a kerb, or two wheels leave the road. Serious above 18 km/h.")},
    [FAULT_WRONG_PEDAL] =
        {TR_LATER("Wrong pedal"), TR_LATER("Work the accelerator and the brake with the same foot, one at a time."),
         TR_LATER("Accelerator and brake both past 0.4 of their travel for 0.7 s while moving; or, dangerous, the "
                  "accelerator floored within 0.6 s when under 2.5 s from hitting something.")},
    [FAULT_HARSH_BRAKING] = {TR_LATER("Harsh braking"),
                             TR_LATER("Read the road further ahead, and begin to brake earlier and more gently."),
                             TR_LATER("Braking at over 5 m/s² for 0.3 s, with no hazard and nobody close ahead.")},
    [FAULT_STALL] = {TR_LATER("Stalling"), TR_LATER("Give a little more power, and let the clutch up slowly."),
                     TR_LATER("The engine stalls. Serious inside a junction.")},
    [FAULT_PARKING] = {TR_LATER("Poor parking"), TR_LATER("Take it slowly, and straighten up before you finish."),
                       TR_LATER(
                           "Standing for 3 s with a corner more than 0.2 m outside the bay, or more than 10° askew.")},
    [FAULT_COLLISION] = {TR_LATER("Collision"),
                         TR_LATER("Go at a speed from which you can stop in the space that you see is clear."),
                         TR_LATER("Any contact, unless the car was standing or was hit from behind. Dangerous above 10 "
                                  "km/h, or with a person.")},
    [FAULT_OTHER] = {TR_LATER("Other"), TR_LATER("Ask your instructor about the faults that they added."),
                     TR_LATER("Marked by the instructor.")},
};

const char *fault_title(fault_kind kind)
{
    return TR(words[kind].title);
}

const char *fault_advice(fault_kind kind)
{
    return TR(words[kind].advice);
}

const char *fault_rule(fault_kind kind)
{
    return TR(words[kind].rule);
}

const char *fault_severity_title(fault_severity severity)
{
    static const char *const titles[SEVERITY_COUNT] = {TR_LATER("Minor"), TR_LATER("Serious"), TR_LATER("Dangerous")};
    return TR(titles[severity]);
}

int fault_name_index(const char *const *names, const char *name)
{
    for (int index = 0; names[index] != NULL; index++)
        if (g_strcmp0(names[index], name) == 0)
            return index;
    return -1;
}

uint32_t fault_kinds_named(const json_t *names)
{
    uint32_t kinds = 0;
    for (size_t index = 0; index < json_array_size(names); index++) {
        int kind = fault_name_index(fault_kind_names, json_string_value(json_array_get(names, index)));
        kinds |= kind >= 0 ? 1U << kind : 0;
    }
    return kinds;
}

/* The text may have been cut in the middle of a letter. */
static void set_text(fault *self, const char *text)
{
    g_strlcpy(self->text, text, sizeof self->text);
    const char *end = NULL;
    g_utf8_validate(self->text, -1, &end);
    self->text[end - self->text] = '\0';
}

json_t *fault_to_details(const fault *self)
{
    fault whole = {0};
    set_text(&whole, self->text);
    return json_pack("{sssssssssb}", "fault", fault_kind_names[self->kind], "title", fault_title(self->kind),
                     "severity", fault_severity_names[self->severity], "text", whole.text, "guessed",
                     self->rests_on_guess);
}

fault fault_from_details(const json_t *details)
{
    int kind = fault_name_index(fault_kind_names, json_string_value(json_object_get(details, "fault")));
    int severity = fault_name_index(fault_severity_names, json_string_value(json_object_get(details, "severity")));
    fault found = {.kind = kind < 0 ? FAULT_OTHER : (fault_kind)kind,
                   .severity = severity < 0 ? SEVERITY_MINOR : (fault_severity)severity,
                   .rests_on_guess = json_is_true(json_object_get(details, "guessed"))};
    const char *text = json_string_value(json_object_get(details, "text"));
    set_text(&found, text != NULL ? text : "");
    return found;
}
