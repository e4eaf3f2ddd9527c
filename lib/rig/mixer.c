#include "rig/mixer.h"

#include "base/geometry.h"

#define LONGEST_STEP_S 0.05
#define SHORTEST_PRESS_S 0.06
#define KEY_PEDAL_DOWN_S 0.6
#define KEY_PEDAL_UP_S 0.15
#define KEY_CLUTCH_DOWN_S 0.15
#define KEY_CLUTCH_UP_S 1.0
#define STOPPING_BRAKE 0.7
#define STOPPING_RISE_S 0.2
#define MISSING_PAD (1U << WIRING_MOST_DEVICES)

/* A key or a stick at its end asks for a brisk corner at any speed, in a typical car. */
#define LOCK_DEG 500.0
#define CORNERING_DEG_M2_S2 13000.0 /* 5.5 m/s2 with a wheelbase of 2.6 m and a steering ratio of 16 */
#define UNDERSTEER_DEG 10.0
#define KEY_TURN_S 0.9 /* from straight to that corner */
#define STICK_TURN_S 0.4
#define STRAIGHTEN_S 0.35
#define SHORT_WHEEL_POWER 5

static control_shares stretch(press_stretcher *self, const desk_device *device, double now_s)
{
    control_shares shares = device->shares;
    for (rig_control control = CONTROL_STOP; control < CONTROL_COUNT; control++) {
        if (self->presses[control] != device->presses[control])
            self->until_s[control] = now_s + SHORTEST_PRESS_S;
        self->presses[control] = device->presses[control];
        if (now_s < self->until_s[control])
            shares.of[control] = 1;
    }
    return shares;
}

static void ease_pedals(control_shares *eased, control_shares *keys, double step_s)
{
    for (rig_control pedal = CONTROL_THROTTLE; pedal <= CONTROL_HANDBRAKE; pedal++) {
        double down_s = pedal == CONTROL_CLUTCH ? KEY_CLUTCH_DOWN_S : KEY_PEDAL_DOWN_S;
        double up_s = pedal == CONTROL_CLUTCH ? KEY_CLUTCH_UP_S : KEY_PEDAL_UP_S;
        eased->of[pedal] = approach(eased->of[pedal], keys->of[pedal], step_s / (keys->of[pedal] > 0 ? down_s : up_s));
        keys->of[pedal] = eased->of[pedal];
    }
}

/* A wheel with little rotation is true near the centre, and gains towards its locks so that the car can be parked. */
static double steer_by_wheel(double share, double rotation_deg, double ratio)
{
    double lock_deg = ratio * rotation_deg / 2;
    double lacking_deg = ratio < 1 ? 0 : fmax(0, USUAL_ROTATION_DEG / 2 - lock_deg);
    return share * lock_deg + copysign(pow(fabs(share), SHORT_WHEEL_POWER), share) * lacking_deg;
}

static double steer_by_hand(double steer_deg, const control_shares *shares, double speed_m_s, double step_s)
{
    double reach_deg = fmin(LOCK_DEG, CORNERING_DEG_M2_S2 / fmax(1, square(speed_m_s)) + UNDERSTEER_DEG);
    double stick = shares->of[CONTROL_STEERING];
    double wanted_deg =
        reach_deg * clamp(stick + shares->of[CONTROL_STEER_LEFT] - shares->of[CONTROL_STEER_RIGHT], -1, 1);
    bool is_straightening = (wanted_deg - steer_deg) * steer_deg < 0;
    double turn_s = stick != 0 ? STICK_TURN_S : KEY_TURN_S;
    return approach(steer_deg, wanted_deg,
                    fmax(reach_deg, fabs(steer_deg)) * step_s / (is_straightening ? STRAIGHTEN_S : turn_s));
}

static void merge(control_shares *all, const control_shares *other)
{
    for (rig_control control = CONTROL_THROTTLE; control < CONTROL_COUNT; control++)
        all->of[control] = fmax(all->of[control], other->of[control]);
}

static control_shares gather(mixer *self, const wired_input *wired, const desk_input *at_desk, const profile *adapted,
                             double step_s)
{
    control_shares all = wired->shares;
    control_shares pad = stretch(&self->pad, &at_desk->pad, self->stepped_s);
    control_shares keys = stretch(&self->keys, &at_desk->keys, self->stepped_s);
    if (wired->rotation_deg == 0) { /* SDL may take a rig's own wheel for a pad */
        merge(&all, &pad);
        all.of[CONTROL_STEERING] = pad.of[CONTROL_STEERING];
    }
    profile_shape(adapted, &all);
    ease_pedals(&self->key_pedals, &keys, step_s);
    merge(&all, &keys);
    return all;
}

static rig_status follow_status(mixer *self, const control_shares *all)
{
    bool is_resuming = control_is_on(all, CONTROL_RESUME);
    self->has_resumed = is_resuming && !self->was_resuming;
    self->was_resuming = is_resuming;
    if (self->has_resumed) {
        self->is_stopped = false;
        self->forgone = self->missing;
    }
    if (control_is_on(all, CONTROL_STOP))
        self->is_stopped = true;
    self->forgone &= self->missing;

    if (self->is_stopped)
        return RIG_STOPPED;
    return self->missing != self->forgone ? RIG_UNPLUGGED : RIG_READY;
}

static void stop_car(mixer *self, controls *driven, double step_s)
{
    self->stopping_brake = approach(self->stopping_brake, STOPPING_BRAKE, STOPPING_BRAKE * step_s / STOPPING_RISE_S);
    driven->throttle = 0;
    driven->clutch = 1;
    driven->brake = fmax(driven->brake, self->stopping_brake);
}

static rig_source source_of(const wired_input *wired, const desk_input *at_desk)
{
    if (wired->has_devices)
        return RIG_SOURCE_WHEEL;
    return at_desk->has_pad ? RIG_SOURCE_GAME_PAD : RIG_SOURCE_KEYBOARD;
}

rig_reading mixer_step(mixer *self, const wired_input *wired, const desk_input *at_desk, const profile *adapted,
                       double speed_m_s, double now_s)
{
    double step_s = clamp(now_s - self->stepped_s, 0, LONGEST_STEP_S);
    self->stepped_s = now_s;
    control_shares all = gather(self, wired, at_desk, adapted, step_s);
    self->steer_deg = wired->rotation_deg > 0
                          ? steer_by_wheel(all.of[CONTROL_STEERING], wired->rotation_deg, adapted->steering_ratio)
                          : steer_by_hand(self->steer_deg, &all, speed_m_s, step_s);

    self->missing = wired->missing_devices | (at_desk->has_lost_pad && wired->rotation_deg == 0 ? MISSING_PAD : 0);
    rig_reading reading = {.controls = controls_of(&all),
                           .input_s = fmax(wired->input_s, at_desk->input_s),
                           .source = source_of(wired, at_desk),
                           .status = follow_status(self, &all),
                           .has_clutch = wired->has_clutch};
    reading.controls.steer_deg = self->steer_deg;
    reading.controls.has_lever = wired->has_lever;
    if (reading.status == RIG_READY)
        self->stopping_brake = 0;
    else
        stop_car(self, &reading.controls, step_s);
    return reading;
}
