#include "wizard/wizard.h"

#include "base/array.h"
#include "base/geometry.h"
#include "base/translate.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define LEAST_SWEEP 0.25  /* of the axis's range, from lock to lock */
#define CENTRAL_SHARE 0.2 /* of the sweep, either side of its middle */
#define QUARTER_TURN_DEG 90.0
#define ROTATION_TOLERANCE 0.08 /* how well a quarter turn can be judged by eye */
#define LEAST_ROTATION_DEG 150.0
#define MOST_ROTATION_DEG 3600.0
#define STRAIGHT_DEG 45.0
#define LOAD_CELL_TRAVEL 0.85 /* of what the axis could give */

/* Friction at the rim is half a newton metre at most, on any wheel, so this many times the weakest force is about 3. */
#define STRENGTH_PER_WEAKEST 6.0
#define LEAST_STRENGTH 0.04
#define MOST_PUSH 0.4
#define STRENGTH_STEP 1.15

static const rig_control asked_controls[] = {
    CONTROL_THROTTLE,
    CONTROL_BRAKE,
    CONTROL_CLUTCH,
    CONTROL_HANDBRAKE,
    CONTROL_GEAR_1,
    CONTROL_GEAR_1 + 1,
    CONTROL_GEAR_1 + 2,
    CONTROL_GEAR_1 + 3,
    CONTROL_GEAR_1 + 4,
    CONTROL_GEAR_6,
    CONTROL_GEAR_REVERSE,
    CONTROL_OF(BUTTON_SHIFT_UP),
    CONTROL_OF(BUTTON_SHIFT_DOWN),
    CONTROL_OF(BUTTON_DRIVE),
    CONTROL_OF(BUTTON_REVERSE),
    CONTROL_OF(BUTTON_STARTER),
    CONTROL_OF(BUTTON_INDICATE_LEFT),
    CONTROL_OF(BUTTON_INDICATE_RIGHT),
    CONTROL_OF(BUTTON_HEADLAMPS),
    CONTROL_OF(BUTTON_WIPERS),
    CONTROL_OF(BUTTON_HORN),
    CONTROL_OF(BUTTON_LOOK_LEFT),
    CONTROL_OF(BUTTON_LOOK_RIGHT),
    CONTROL_OF(BUTTON_RESPOND),
    CONTROL_OF(BUTTON_RECOVER),
    CONTROL_OF(BUTTON_HITCH),
    CONTROL_STOP,
    CONTROL_RESUME,
};

static __attribute__((format(printf, 2, 3))) void hint(wizard *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->hint, sizeof self->hint, format, arguments);
    va_end(arguments);
}

static void add_step(wizard *self, wizard_stage stage, rig_control control)
{
    self->steps[self->step_count++] = (wizard_step){stage, control};
}

void wizard_start(wizard *self, const bool *only)
{
    memset(self, 0, sizeof *self);
    self->setup = setup_empty();
    self->is_whole_rig = only == NULL;
    add_step(self, STAGE_WAKE, CONTROL_STEERING);
    if (only == NULL || only[CONTROL_STEERING])
        for (wizard_stage stage = STAGE_LEFT_LOCK; stage <= STAGE_QUARTER_TURN; stage++)
            add_step(self, stage, CONTROL_STEERING);
    for (rig_control control = CONTROL_THROTTLE; only != NULL && control < CONTROL_COUNT; control++)
        if (only[control])
            add_step(self, STAGE_CONTROL, control);
    for (size_t i = 0; only == NULL && i < COUNT_OF(asked_controls); i++)
        add_step(self, STAGE_CONTROL, asked_controls[i]);
    for (wizard_stage stage = only == NULL ? STAGE_HANDS_OFF : STAGE_CHECK; stage <= STAGE_DONE; stage++)
        add_step(self, stage, CONTROL_STEERING);
}

wizard_step wizard_present_step(const wizard *self)
{
    return self->steps[self->at];
}

static bool is_bound(const wizard *self, rig_control control)
{
    return self->setup.wiring.bindings[control].is_bound;
}

static bool applies(const wizard *self, wizard_step step, const seen_devices *seen)
{
    const seen_device *wheel = &seen->items[self->steering.device];
    switch (step.stage) {
    case STAGE_RIGHT_LOCK:
    case STAGE_CENTRE:
        return self->steering.is_bound;
    case STAGE_QUARTER_TURN:
        return self->steering.is_bound && wheel->rotation_deg == 0;
    case STAGE_CONTROL:
        return step.control <= CONTROL_GEAR_1 || step.control > CONTROL_GEAR_REVERSE ||
               is_bound(self, CONTROL_GEAR_1) || !self->is_whole_rig;
    case STAGE_HANDS_OFF:
        return is_bound(self, CONTROL_STEERING) && wheel->has_force;
    case STAGE_PROBE: /* it is entered only by name, since it moves the wheel */
        return false;
    default:
        return true;
    }
}

/* What a step finds is forgotten on entering it, so that going back asks again. */
static void enter(wizard *self, size_t at)
{
    self->at = at;
    wizard_step step = wizard_present_step(self);
    binding *bindings = self->setup.wiring.bindings;
    if (step.stage == STAGE_LEFT_LOCK)
        self->steering = (binding){0};
    if (step.stage <= STAGE_CONTROL)
        bindings[step.control] = (binding){0};
    if (step.stage <= STAGE_PROBE)
        self->setup.force = setup_empty().force;
    self->force = 0;
    self->is_force_cut = false;
    self->player = (effect_player){0};
    finder_start(&self->finder, &bindings[CONTROL_STEERING]);
}

static void move_by(wizard *self, int direction, const seen_devices *seen)
{
    size_t at = self->at;
    do
        at = direction > 0 ? at + 1 : at - 1;
    while (!applies(self, self->steps[at], seen));
    enter(self, at);
}

static bool read_steering(wizard *self, const seen_devices *seen, int *value)
{
    const device_state *state = seen->states[self->steering.device];
    bool is_heard = state != NULL && state->axes[self->steering.code.number].is_heard;
    if (is_heard)
        *value = state->axes[self->steering.code.number].value;
    else
        hint(self, TR("The wheel is not answering. Plug it in and turn it a little."));
    return is_heard;
}

static bool take_left_lock(wizard *self, const seen_devices *seen)
{
    binding leader = finder_leader(&self->finder, seen);
    if (!leader.is_bound) {
        hint(self, TR("Nothing has moved. Turn the wheel to the middle, and then all the way to the left."));
        return false;
    }
    self->steering = (binding){.is_bound = true, .device = leader.device, .code = leader.code, .rest = leader.rest};
    return read_steering(self, seen, &self->steering.full);
}

static bool take_right_lock(wizard *self, const seen_devices *seen)
{
    binding *steering = &self->steering;
    if (!read_steering(self, seen, &steering->right))
        return false;
    const axis_state *axis = &seen->states[steering->device]->axes[steering->code.number];
    if (fabs((double)steering->right - steering->full) > LEAST_SWEEP * ((double)axis->maximum - axis->minimum))
        return true;
    hint(self, TR("The wheel has hardly moved. Turn it all the way to the right."));
    return false;
}

static void finish_steering(wizard *self, double rotation_deg)
{
    self->steering.rotation_deg = rotation_deg;
    self->setup.wiring.bindings[CONTROL_STEERING] = self->steering;
    hint(self, TR("The wheel turns through %.0f degrees."), rotation_deg);
}

static bool take_centre(wizard *self, const seen_devices *seen)
{
    binding *steering = &self->steering;
    if (!read_steering(self, seen, &steering->rest))
        return false;
    double sweep = (double)steering->right - steering->full;
    if (fabs((steering->rest - (double)steering->full) / sweep - 0.5) > CENTRAL_SHARE) {
        hint(self, TR("That is far from the middle of its travel. It may be a whole turn out."));
        return false;
    }
    if (seen->items[steering->device].rotation_deg != 0)
        finish_steering(self, seen->items[steering->device].rotation_deg);
    return true;
}

static double usual_rotation_near(double measured_deg)
{
    static const double usual_deg[] = {180, 200, 240, 270, 360, 450, 540, 720, 900, 1080, 1440, 1800, 2520};
    double nearest_deg = usual_deg[0];
    for (size_t i = 0; i < COUNT_OF(usual_deg); i++)
        if (fabs(measured_deg / usual_deg[i] - 1) < fabs(measured_deg / nearest_deg - 1))
            nearest_deg = usual_deg[i];
    return fabs(measured_deg / nearest_deg - 1) <= ROTATION_TOLERANCE ? nearest_deg : round(measured_deg);
}

static bool take_quarter_turn(wizard *self, const seen_devices *seen)
{
    const binding *steering = &self->steering;
    int value;
    if (!read_steering(self, seen, &value))
        return false;
    double share_of_sweep = ((double)value - steering->rest) / ((double)steering->full - steering->right);
    if (share_of_sweep < QUARTER_TURN_DEG / MOST_ROTATION_DEG ||
        share_of_sweep > QUARTER_TURN_DEG / LEAST_ROTATION_DEG) {
        hint(self, TR("That is not a quarter turn to the left. The top of the wheel should point at nine o'clock."));
        return false;
    }
    finish_steering(self, usual_rotation_near(QUARTER_TURN_DEG / share_of_sweep));
    return true;
}

static void describe_found(wizard *self, rig_control control, const seen_devices *seen)
{
    const binding *found = &self->setup.wiring.bindings[control];
    const binding *throttle = &self->setup.wiring.bindings[CONTROL_THROTTLE];
    char code[INPUT_CODE_TEXT_SIZE];
    hint(self, TR("Found the %s: %s on %s."), control_label(control), input_code_name(found->code, code),
         seen->items[found->device].identity.name);
    if (control != CONTROL_BRAKE || !found->code.is_axis)
        return;
    const axis_state *axis = &seen->states[found->device]->axes[found->code.number];
    double end = found->full > found->rest ? axis->maximum : axis->minimum;
    if (throttle->is_bound && throttle->device == found->device && throttle->code.number == found->code.number)
        hint(self, TR("The throttle and the brake share one axis, so they cannot be pressed together."));
    else if (((double)found->full - found->rest) / (end - found->rest) < LOAD_CELL_TRAVEL)
        hint(self, TR("The brake seems to be a load cell. The press that you gave it is now full braking."));
}

static void watch_control(wizard *self, const seen_devices *seen, double now_s)
{
    rig_control control = wizard_present_step(self).control;
    binding *bindings = self->setup.wiring.bindings;
    binding found = finder_result(&self->finder, seen, control < CONTROL_STOP, now_s);
    if (!found.is_bound || seen->states[found.device] == NULL)
        return;
    finder before = self->finder;
    for (rig_control other = 0; other < CONTROL_COUNT; other++)
        if (binding_overlaps(&bindings[other], &found)) {
            hint(self, TR("That is already the %s. Use another, or skip this one."), control_label(other));
            enter(self, self->at);
            finder_keep_rests(&self->finder, &before, now_s);
            return;
        }
    bindings[control] = found;
    describe_found(self, control, seen);
    move_by(self, 1, seen);
    finder_keep_rests(&self->finder, &before, now_s);
}

static double wheel_deg(const wizard *self, const seen_devices *seen)
{
    return wiring_wheel_deg(&self->setup.wiring, seen->states);
}

static void start_probe(wizard *self, const seen_devices *seen, double now_s)
{
    const binding *steering = &self->steering;
    int value;
    if (!read_steering(self, seen, &value))
        return;
    if (fabs(wheel_deg(self, seen)) > STRAIGHT_DEG) {
        hint(self, TR("Turn the wheel straight first."));
        return;
    }
    enter(self, self->at + 1);
    self->probe = probe_start(fmin(MOST_PUSH, seen->items[steering->device].safe_strength),
                              steering->rotation_deg / fabs((double)steering->full - steering->right), now_s);
}

static void watch_probe(wizard *self, const seen_devices *seen, double now_s)
{
    int value;
    if (!read_steering(self, seen, &value)) {
        move_by(self, -1, seen);
        return;
    }
    self->force = probe_step(&self->probe, wheel_deg(self, seen), now_s);
    if (self->probe.outcome == PROBE_FOUND) {
        double weakest = self->probe.weakest;
        double most = seen->items[self->steering.device].safe_strength;
        self->setup.force.sign = self->probe.sign;
        self->setup.force.limits = (force_limits){clamp(STRENGTH_PER_WEAKEST * weakest, LEAST_STRENGTH, most), weakest};
        hint(self, TR("The wheel starts to move at %.1f%% of its force."), weakest * 100);
        move_by(self, 1, seen);
    } else if (self->probe.outcome != PROBE_RUNNING) {
        hint(self, "%s",
             self->probe.outcome == PROBE_DID_NOT_MOVE
                 ? TR("The wheel did not move. Check its power supply and any stop switch, and try again.")
                 : TR("The wheel did not follow the force. Take your hands off it, and try again."));
        move_by(self, -1, seen);
    }
}

static void watch_check(wizard *self, const seen_devices *seen, double now_s)
{
    force_setup *force = &self->setup.force;
    bool has_force = force->sign != FORCE_SIGN_UNKNOWN && !self->is_force_cut && seen->states[self->steering.device];
    effect chosen = has_force ? EFFECT_SPRING : EFFECT_NONE;
    self->force = force_for_device(force, effect_play(&self->player, chosen, &self->setup, seen->states, now_s));
    if (self->player.safety.cut == FORCE_CUT_BY_RUNAWAY) {
        hint(self, TR("The wheel ran away, so its force must be found again."));
        move_by(self, -1, seen);
    } else if (self->player.safety.cut == FORCE_CUT_BY_OSCILLATION) {
        hint(self, TR("The wheel was oscillating, so its force was cut. Make it weaker."));
    }
}

void wizard_watch(wizard *self, const seen_devices *seen, double now_s)
{
    wiring *wired = &self->setup.wiring;
    wired->device_count = seen->count;
    for (size_t i = 0; i < seen->count; i++)
        wired->devices[i] = seen->items[i].identity;

    finder_watch(&self->finder, seen, now_s);
    wizard_stage stage = wizard_present_step(self).stage;
    if (stage == STAGE_CONTROL)
        watch_control(self, seen, now_s);
    else if (stage == STAGE_PROBE)
        watch_probe(self, seen, now_s);
    else if (stage == STAGE_CHECK)
        watch_check(self, seen, now_s);
}

static bool passes_check(wizard *self, const seen_devices *seen)
{
    const binding *bindings = self->setup.wiring.bindings;
    control_shares shares = wiring_read(&self->setup.wiring, seen->states);
    bool has_any = false;
    for (rig_control control = 0; control < CONTROL_COUNT; control++) {
        has_any = has_any || bindings[control].is_bound;
        if (bindings[control].is_bound && seen->states[bindings[control].device] == NULL) {
            hint(self, TR("The %s is unplugged. Plug it in again."), control_label(control));
            return false;
        }
        if (control != CONTROL_STEERING && control <= CONTROL_STOP && shares.of[control] > 0) {
            hint(self, TR("The %s reads as pressed. Let go of it; if that does not help, go back and find it again."),
                 control_label(control));
            return false;
        }
    }
    if (!has_any)
        hint(self, TR("Nothing has been found, so there is nothing to save. Go back."));
    return has_any;
}

static bool has_devices(wizard *self, const seen_devices *seen)
{
    for (size_t i = 0; i < seen->count; i++)
        if (seen->states[i] != NULL)
            return true;
    hint(self, TR("No wheel or pedals can be read yet."));
    return false;
}

static void take_next(wizard *self, const seen_devices *seen, double now_s)
{
    static bool (*const finishers[STAGE_DONE])(wizard *, const seen_devices *) = {
        [STAGE_WAKE] = has_devices,   [STAGE_LEFT_LOCK] = take_left_lock,       [STAGE_RIGHT_LOCK] = take_right_lock,
        [STAGE_CENTRE] = take_centre, [STAGE_QUARTER_TURN] = take_quarter_turn, [STAGE_CHECK] = passes_check,
    };
    wizard_stage stage = wizard_present_step(self).stage;
    if (stage == STAGE_HANDS_OFF)
        start_probe(self, seen, now_s);
    else if (finishers[stage](self, seen))
        move_by(self, 1, seen);
}

static void skip_buttons(wizard *self, const seen_devices *seen)
{
    while (wizard_present_step(self).stage == STAGE_CONTROL)
        move_by(self, 1, seen);
}

static void change_strength(wizard *self, double factor)
{
    force_limits *limits = &self->setup.force.limits;
    limits->cap = clamp(limits->cap * factor, LEAST_STRENGTH / 2, 1);
    if (self->is_force_cut || self->player.safety.cut != FORCE_NOT_CUT)
        safety_reset(&self->player.safety);
    self->is_force_cut = false;
}

static void cut_force(wizard *self, const seen_devices *seen)
{
    if (wizard_present_step(self).stage == STAGE_PROBE)
        move_by(self, -1, seen);
    self->is_force_cut = true;
    self->force = 0;
    hint(self, TR("The force is cut."));
}

bool wizard_takes(const wizard *self, wizard_answer answer)
{
    wizard_step step = wizard_present_step(self);
    bool has_force = step.stage == STAGE_CHECK && self->setup.force.sign != FORCE_SIGN_UNKNOWN;
    switch (answer) {
    case ANSWER_NEXT:
        return step.stage != STAGE_CONTROL && step.stage != STAGE_PROBE && step.stage != STAGE_DONE;
    case ANSWER_SKIP:
        return step.stage == STAGE_LEFT_LOCK || step.stage == STAGE_CONTROL || step.stage == STAGE_HANDS_OFF;
    case ANSWER_SKIP_BUTTONS:
        return step.stage == STAGE_CONTROL && step.control > CONTROL_BRAKE &&
               self->steps[self->at + 1].stage == STAGE_CONTROL;
    case ANSWER_BACK:
        return step.stage != STAGE_WAKE && step.stage != STAGE_PROBE && step.stage != STAGE_DONE;
    case ANSWER_CUT_FORCE:
        return has_force || step.stage == STAGE_PROBE;
    default:
        return has_force;
    }
}

void wizard_answer_with(wizard *self, wizard_answer answer, const seen_devices *seen, double now_s)
{
    if (!wizard_takes(self, answer))
        return;
    self->hint[0] = '\0';
    if (answer == ANSWER_NEXT)
        take_next(self, seen, now_s);
    else if (answer == ANSWER_SKIP || answer == ANSWER_BACK)
        move_by(self, answer == ANSWER_SKIP ? 1 : -1, seen);
    else if (answer == ANSWER_SKIP_BUTTONS)
        skip_buttons(self, seen);
    else if (answer == ANSWER_CUT_FORCE)
        cut_force(self, seen);
    else
        change_strength(self, answer == ANSWER_STRONGER ? STRENGTH_STEP : 1 / STRENGTH_STEP);
    /* A new page knows how things stand before it is shown, since the person may answer it at once. */
    finder_watch(&self->finder, seen, now_s);
}

int wizard_motor(const wizard *self)
{
    wizard_stage stage = wizard_present_step(self).stage;
    bool needs_motor = stage == STAGE_HANDS_OFF || stage == STAGE_PROBE ||
                       (stage == STAGE_CHECK && self->setup.force.sign != FORCE_SIGN_UNKNOWN);
    return needs_motor ? (int)self->steering.device : -1;
}

rig_setup wizard_result(const wizard *self)
{
    rig_setup result = self->setup;
    wiring_drop_unused_devices(&result.wiring);
    return result;
}
