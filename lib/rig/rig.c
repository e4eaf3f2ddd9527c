#include "rig/rig.h"

#include "base/clock.h"
#include "base/geometry.h"
#include "base/handover.h"
#include "base/translate.h"
#include "rig/keeper.h"
#include "rig/mixer.h"

#include <glib.h>
#include <stdatomic.h>

#define FROZEN_PICTURE_S 0.5 /* the stop key is read between frames, so it is dead too */

/* A pad rumbles with the part of the torque that changes quickly. */
#define STEADY_TORQUE_SHARE_A_TICK 0.05
#define RUMBLE_DECAY_A_TICK 0.98
#define FULL_RUMBLE_NM 2.5
#define LEAST_RUMBLE 0.04

enum {
    MOST_UNREAD_NOTICES = 32
};

/* What only the control thread touches. */
typedef struct control_side {
    mixer mixer;
    safety safety;
    wired_input wired;
    rig_reading reading;
    force_setup force;
    force_situation situation;
    unsigned seen_changes;
    double steady_torque_nm, jolt_nm;
} control_side;

struct rig {
    rig_setup calibrated;
    profile profile;
    motor *motor;
    keeper *keeper; /* NULL when hands are off */
    GAsyncQueue *notices;

    desk desk; /* the main thread's, as is the next */
    force_cut told_cut;
    latest *desk_input;
    control_side control;

    atomic_bool is_paused;
    _Atomic double attended_s, rumble;
    _Atomic force_cut cut;
};

static void post_notice(void *listener, bool is_warning, const char *text)
{
    rig *self = listener;
    if (g_async_queue_length(self->notices) >= MOST_UNREAD_NOTICES)
        g_free(g_async_queue_try_pop(self->notices));
    rig_notice *notice = g_new0(rig_notice, 1);
    notice->is_warning = is_warning;
    g_autofree char *fitting = g_strndup(text, sizeof notice->text - sizeof "\uFFFD");
    g_autofree char *whole = g_utf8_make_valid(fitting, -1);
    g_strlcpy(notice->text, whole, sizeof notice->text);
    g_async_queue_push(self->notices, notice);
}

static bool load_files(rig *self, const rig_options *options, error *err)
{
    g_autofree char *person_path = options->profile != NULL ? profile_path(options->profile) : NULL;
    self->profile = profile_plain();
    return setup_load_chosen(&self->calibrated, options->rig_path, err) &&
           (person_path == NULL || profile_load(&self->profile, person_path, err));
}

rig *rig_open(const rig_options *options, error *err)
{
    rig *self = g_new0(rig, 1);
    if (!load_files(self, options, err)) {
        g_free(self);
        return NULL;
    }
    self->notices = g_async_queue_new_full(g_free);
    self->desk_input = latest_create(sizeof(desk_input));
    self->motor = motor_create();
    self->control.mixer.is_stopped = options->is_stopped;
    self->control.force = self->calibrated.force;
    self->control.force.limits.cap *= self->profile.force_limit;
    desk_open(&self->desk, options->has_window && !options->is_hands_off);
    latest_put(self->desk_input, &self->desk.input);
    if (options->is_hands_off)
        return self;

    bool names_devices = options->rig_path != NULL && self->calibrated.wiring.device_count > 0;
    self->keeper = keeper_start(
        &(keeper_options){&self->calibrated, !names_devices, &self->profile, self->motor, post_notice, self}, err);
    if (self->keeper == NULL)
        g_clear_pointer(&self, rig_close);
    return self;
}

void rig_close(rig *self)
{
    if (self == NULL)
        return;
    if (self->keeper != NULL)
        keeper_stop(self->keeper);
    motor_free(self->motor);
    desk_close(&self->desk);
    latest_free(self->desk_input);
    g_async_queue_unref(self->notices);
    g_free(self);
}

screen_layout rig_screen_layout(const rig *self)
{
    return self->calibrated.screens;
}

picture_settings rig_picture_settings(const rig *self)
{
    return self->calibrated.picture;
}

static bool is_live(const wiring *wired, const device_state *const *states, rig_control control)
{
    return wired->bindings[control].is_bound && states[wired->bindings[control].device] != NULL;
}

static void read_devices(control_side *self, const kept_rig *kept)
{
    const wiring *wired = &kept->setup.wiring;
    const device_state *states[WIRING_MOST_DEVICES] = {0};
    wired_input input = {.has_devices = wired->device_count > 0, .input_s = self->wired.input_s};
    for (size_t i = 0; i < wired->device_count; i++) {
        if (kept->devices[i] != NULL && device_poll(kept->devices[i])) {
            states[i] = device_state_of(kept->devices[i]);
            input.input_s = fmax(input.input_s, states[i]->reported_s);
        } else {
            input.missing_devices |= 1U << i;
        }
    }
    bool has_wheel = is_live(wired, states, CONTROL_STEERING);
    input.shares = wiring_read(wired, states);
    input.rotation_deg = has_wheel ? wired->bindings[CONTROL_STEERING].rotation_deg : 0;
    input.has_lever = is_live(wired, states, CONTROL_GEAR_1);
    input.has_clutch = is_live(wired, states, CONTROL_CLUTCH);
    self->wired = input;

    self->force = kept->setup.force;
    self->situation.has_motor = kept->has_motor && has_wheel;
    self->situation.wheel_deg = wiring_wheel_deg(wired, states);
    self->situation.lock_deg = input.rotation_deg / 2;
    self->situation.is_allowed = kept->changes == self->seen_changes; /* a new motor starts from nothing */
    self->seen_changes = kept->changes;
}

rig_reading rig_read(rig *self, double speed_m_s, double now_s)
{
    control_side *control = &self->control;
    control->situation.is_allowed = true;
    control->situation.speed_m_s = speed_m_s;
    const kept_rig *kept = self->keeper != NULL ? keeper_borrow(self->keeper) : NULL;
    if (kept != NULL) {
        read_devices(control, kept);
        keeper_give_back(self->keeper);
    }

    control->reading =
        mixer_step(&control->mixer, &control->wired, latest_get(self->desk_input), &self->profile, speed_m_s, now_s);
    if (control->mixer.has_resumed && control->safety.cut != FORCE_NOT_CUT)
        safety_reset(&control->safety);
    if (control->reading.status == RIG_READY && control->safety.cut != FORCE_NOT_CUT)
        control->reading.status = RIG_FORCE_CUT;
    return control->reading;
}

void rig_withhold_force(rig *self)
{
    self->control.situation.is_allowed = false;
}

static double rumble_for(control_side *self, double torque_nm)
{
    double bounded_nm = isnan(torque_nm) ? 0 : clamp(torque_nm, -2 * SAFETY_FULL_TORQUE_NM, 2 * SAFETY_FULL_TORQUE_NM);
    self->steady_torque_nm = mix(self->steady_torque_nm, bounded_nm, STEADY_TORQUE_SHARE_A_TICK);
    self->jolt_nm = fmax(self->jolt_nm * RUMBLE_DECAY_A_TICK, fabs(bounded_nm - self->steady_torque_nm));
    double rumble = fmin(1, self->jolt_nm / FULL_RUMBLE_NM) * self->safety.fade;
    return rumble >= LEAST_RUMBLE && self->reading.source == RIG_SOURCE_GAME_PAD ? rumble : 0;
}

double rig_request_force(rig *self, double torque_nm, double now_s)
{
    control_side *control = &self->control;
    double attended_s = self->attended_s;
    bool is_frozen = control->situation.has_motor && attended_s > 0 && now_s - attended_s > FROZEN_PICTURE_S;
    force_situation situation = control->situation;
    situation.torque_nm = torque_nm;
    situation.is_allowed &= control->reading.status == RIG_READY && !self->is_paused && !is_frozen;

    double force = safety_step(&control->safety, &control->force.limits, &situation, now_s);
    motor_send(self->motor, situation.has_motor ? force_for_device(&control->force, force) : 0,
               control->reading.input_s, control->force.rate_hz, now_s);
    atomic_store_explicit(&self->cut, control->safety.cut, memory_order_relaxed);
    atomic_store_explicit(&self->rumble, rumble_for(control, torque_nm) * self->profile.force_limit,
                          memory_order_relaxed);
    return force;
}

void rig_set_paused(rig *self, bool is_paused)
{
    self->is_paused = is_paused;
}

void rig_take_event(rig *self, const SDL_Event *event)
{
    if (desk_take_event(&self->desk, event, clock_now_s()))
        latest_put(self->desk_input, &self->desk.input);
}

void rig_attend(rig *self, double now_s)
{
    self->attended_s = now_s;
    desk_rumble(&self->desk, self->rumble, now_s);
}

bool rig_awaits_resume(const rig *self)
{
    return self->control.mixer.is_stopped || self->cut != FORCE_NOT_CUT;
}

bool rig_needs_wizard(const rig *self)
{
    return self->keeper != NULL && keeper_needs_wizard(self->keeper);
}

static void notice_cut(rig *self)
{
    force_cut cut = self->cut;
    if (cut != self->told_cut && cut == FORCE_CUT_BY_RUNAWAY)
        post_notice(self, true,
                    TR("The wheel ran away, so its force was cut. If it does so again, run causeway-calib."));
    if (cut != self->told_cut && cut == FORCE_CUT_BY_OSCILLATION)
        post_notice(self, true,
                    TR("The wheel was oscillating, so its force was cut. Keep a hand on it, or lower its strength."));
    self->told_cut = cut;
}

bool rig_next_notice(rig *self, rig_notice *notice)
{
    notice_cut(self);
    g_autofree rig_notice *oldest = g_async_queue_try_pop(self->notices);
    if (oldest != NULL)
        *notice = *oldest;
    return oldest != NULL;
}

const char *rig_status_advice(rig_status status)
{
    switch (status) {
    case RIG_UNPLUGGED:
        return TR("A control is unplugged. Plug it in, or press Enter to go on without it.");
    case RIG_STOPPED:
        return TR("Emergency stop. Press Enter to go on.");
    case RIG_FORCE_CUT:
        return TR("The force is cut. Hold the wheel, then press Enter.");
    default:
        return NULL;
    }
}

histogram rig_input_to_force_ms(rig *self)
{
    return motor_input_to_force_ms(self->motor);
}
