#include "feel/coupling.h"

#include "motion/contact.h"

#define LONGEST_UNSEEN_S 1.0
#define SHORTEST_SPAN_M 1.0
#define DECLUTCHING_BRAKE 0.3
#define FADES_AFTER_S 0.15 /* of silence */
#define LETS_GO_AFTER_S 1.5
#define FADING_IN_S 1.0
#define FADING_OUT_S 0.3
#define RATE_LAG_S 0.004

enum {
    STEPS_PER_WHEEL = 10
};

static void begin(coupling *self, const feeling *item, double t)
{
    if (item->number != self->number || self->role == ROLE_NONE) {
        *self = (coupling){
            .role = item->code, .partner_id = item->id, .number = item->number, .silent_s = -2 * item->terms.delay_s};
        tow_begin(&self->tow, &(tow_terms){role_has_bar(self->role), item->terms.delay_s, item->terms.span_m,
                                           item->terms.slack_m, t - item->terms.t});
    }
    self->terms = item->terms;
}

void coupling_take(coupling *self, const feeling *item, double t)
{
    if (item->kind == FEELING_COUPLING)
        begin(self, item, t);
    if (item->number != self->number)
        return;
    if (item->kind == FEELING_PARTING)
        self->role = ROLE_NONE;
    if (item->kind == FEELING_WAVE) {
        const feeling_wave *wave = &item->wave;
        tow_hear(&self->tow, &(tow_wave){wave->age_s, wave->wave_n, wave->total_n_s, wave->travel_m, wave->outward_m_s,
                                         wave->tension_n});
    }
    if (item->kind == FEELING_WHEEL) {
        self->partner_wheel = item->wheel;
        self->has_heard = true;
        self->silent_s = 0;
    }
}

void coupling_let_go(coupling *self, parting_cause cause, mail *out)
{
    if (self->role != ROLE_NONE)
        mail_post(out, &(feeling){.kind = FEELING_PARTING, .code = cause, .number = self->number});
    self->role = ROLE_NONE;
}

/* The last that was heard holds through a stall, since a brake that lets go by itself is the worse fault. */
void coupling_override(const coupling *self, controls *learners)
{
    double brake = self->partner_wheel.brake;
    if (self->role != ROLE_LEARNER || brake < OVERRIDING_BRAKE)
        return;
    learners->brake = fmax(learners->brake, brake);
    learners->throttle = 0;
    learners->clutch = brake > DECLUTCHING_BRAKE ? 1 : learners->clutch;
}

void coupling_tow(coupling *self, vehicle *car, const road_user *partner, mail *out)
{
    if (!role_tows(self->role))
        return;
    self->unseen_s = partner == NULL ? self->unseen_s + VEHICLE_STEP_S : 0;
    if (self->unseen_s > LONGEST_UNSEEN_S)
        coupling_let_go(self, CAUSE_SILENCE, out);
    if (partner == NULL)
        return;

    bool is_in_front = role_is_in_front(self->role);
    xy arm = xy_to_world(xy_of(tow_eye(car->spec.body, is_in_front)), car->body.level_forward);
    xy far_eye = xy_of(tow_eye_in_world(partner->model, &partner->state, !is_in_front));
    xy apart = xy_sub(far_eye, xy_add(xy_of(car->body.position), arm));

    /* A bar that is pushed in by the line's give keeps its direction, instead of folding. */
    xy straight = xy_scale(car->body.level_forward, is_in_front ? -1 : 1);
    xy way = xy_unit(xy_mix(straight, xy_unit(apart), smoothstep(xy_length(apart) / SHORTEST_SPAN_M - 1)));
    xy eye_velocity = xy_add_scaled(xy_of(car->body.velocity), xy_left(arm), chassis_yaw_rate(&car->body));
    bool is_due = tow_step(&self->tow, -xy_dot(eye_velocity, way), xy_dot(apart, way));
    vehicle_pull(car, arm, xy_scale(way, self->tow.tension_n));

    const tow_wave *own = &self->tow.own;
    if (self->tow.fate != TOW_HOLDS)
        coupling_let_go(self, self->tow.fate == TOW_SNAPPED ? CAUSE_SNAPPED : CAUSE_SILENCE, out);
    else if (is_due)
        mail_post(out, &(feeling){.kind = FEELING_WAVE,
                                  .number = self->number,
                                  .wave = {own->age_s, own->wave_n, own->total_n_s, own->travel_m, own->outward_m_s,
                                           own->tension_n}});
}

static void follow_hands(coupling *self, double steer_deg)
{
    double turned_rad = self->steps > 0 ? radians(steer_deg) - self->hand_rad : 0;
    self->hand_rate_rad_s = mix(self->hand_rate_rad_s, turned_rad / VEHICLE_STEP_S, VEHICLE_STEP_S / RATE_LAG_S);
    self->hand_rad = radians(steer_deg);
}

double coupling_share_wheel(coupling *self, const controls *hands, mail *out)
{
    if (self->role != ROLE_LEARNER && self->role != ROLE_INSTRUCTOR)
        return 0;
    follow_hands(self, isfinite(hands->steer_deg) ? hands->steer_deg : 0);
    if (self->steps++ % STEPS_PER_WHEEL == 0)
        mail_post(out,
                  &(feeling){.kind = FEELING_WHEEL, .number = self->number, .wheel = {hands->steer_deg, hands->brake}});
    self->silent_s += VEHICLE_STEP_S;
    if (self->silent_s > LETS_GO_AFTER_S)
        coupling_let_go(self, CAUSE_SILENCE, out);

    bool is_linked = self->terms.wheel_link > 0 && self->has_heard && self->silent_s < FADES_AFTER_S;
    self->strength = approach(self->strength, is_linked, VEHICLE_STEP_S / (is_linked ? FADING_IN_S : FADING_OUT_S));
    self->link.leaning_nm *= self->strength;
    if (self->strength == 0)
        self->link = (wheel_link){0};
    return self->strength * wheel_link_step(&self->link, self->hand_rad, self->hand_rate_rad_s,
                                            radians(self->partner_wheel.steer_deg), self->terms.delay_s);
}
