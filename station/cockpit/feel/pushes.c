#include "feel/pushes.h"

#define KEPT_S 1.5           /* after the hub's answer to the last touch is due */
#define LEAST_SHOVE_N_S 0.01 /* so that resting against a prop says nothing */
#define EASING_S 0.05
#define HANDING_BACK_S 1.0 /* the end of that, in which the picture goes over to the hub's prop */

static prop_push *find(pushes *self, uint32_t id)
{
    for (size_t index = 0; index < MOST_PUSHES; index++)
        if (self->items[index].copy.id == id)
            return &self->items[index];
    return NULL;
}

/* Numbers go on from the clock, so that the hub's word on an earlier copy is not taken for word on this one. */
static prop_push *begin(pushes *self, const road_user *shown, double t)
{
    prop_push *oldest = self->items;
    for (size_t index = 1; index < MOST_PUSHES; index++)
        if (self->items[index].touched_t < oldest->touched_t)
            oldest = &self->items[index];
    uint32_t number = (uint32_t)(uint64_t)(t / PROP_STEP_S);
    *oldest = (prop_push){.copy = *shown, .seen.id = shown->id, .first_number = number + 1, .number = number};
    oldest->copy.state.t = t;
    return oldest;
}

bool pushes_touch(pushes *self, vehicle *car, const road_user *shown, double t, contact *found)
{
    prop_push *known = find(self, shown->id);
    if (known != NULL) {
        const motion_state *own = &known->copy.state;
        known->copy.state.position.z = shown->state.position.z;
        shift_ease(&known->seen, xy_scale(xy_of(xyz_sub(own->position, shown->state.position)), known->trust),
                   angle_wrap(own->heading_rad - shown->state.heading_rad) * known->trust, VEHICLE_STEP_S / EASING_S);
    }
    if (!vehicle_touch(car, known != NULL ? &known->copy : shown, found))
        return false;
    blow struck = prop_share_of(known != NULL ? &known->copy : shown, found);
    if (xy_length(struck.impulse_n_s) < LEAST_SHOVE_N_S)
        return true;
    known = known != NULL ? known : begin(self, shown, t);
    prop_strike(&known->copy, struck);
    known->touched_t = t;
    known->gathered =
        (shove){known->has_gathered ? known->gathered.t : t, blow_add_scaled(known->gathered.struck, struck, 1)};
    known->has_gathered = true;
    return true;
}

static void send_gathered(prop_push *self, double t, mail *out)
{
    self->sent[++self->number % REMEMBERED_SHOVES] = self->gathered;
    blow struck = self->gathered.struck;
    mail_post(out, &(feeling){.kind = FEELING_SHOVE,
                              .id = self->copy.id,
                              .number = self->number,
                              .blow = {self->gathered.t, struck.impulse_n_s, struck.twist_n_m_s, 0}});
    self->gathered = (shove){0};
    self->has_gathered = false;
    self->sent_t = t;
}

void pushes_step(pushes *self, const ground *land, double hub_delay_s, double t, mail *out)
{
    for (size_t index = 0; index < MOST_PUSHES; index++) {
        prop_push *pushed = &self->items[index];
        if (pushed->copy.id == 0)
            continue;
        prop_step(&pushed->copy, land, VEHICLE_STEP_S);
        pushed->copy.state.t = t;
        if (pushed->has_gathered && t - pushed->sent_t >= PROP_STEP_S)
            send_gathered(pushed, t, out);
        double left_s = pushed->touched_t + 2 * hub_delay_s + KEPT_S - t;
        pushed->trust = smoothstep(left_s / HANDING_BACK_S);
        if (left_s < 0)
            *pushed = (prop_push){0};
    }
}

static void run_to(road_user *copy, const ground *land, double t)
{
    while (copy->state.t < t - VEHICLE_STEP_S / 2)
        prop_step(copy, land, fmin(PROP_STEP_S, t - copy->state.t));
}

void pushes_take_word(pushes *self, const ground *land, const feeling *word)
{
    prop_push *pushed = word->id != 0 ? find(self, word->id) : NULL;
    double now_t = pushed != NULL ? pushed->copy.state.t : 0;
    if (pushed == NULL || word->pose.t > now_t || now_t - word->pose.t > REMEMBERED_SHOVES * PROP_STEP_S)
        return;
    pushed->copy.state = feeling_pose_state(&word->pose, pushed->copy.state.position.z);
    uint32_t count = pushed->number + 1 - pushed->first_number;
    for (uint32_t back = count < REMEMBERED_SHOVES ? count : REMEMBERED_SHOVES; back-- > 0;) {
        uint32_t number = pushed->number - back;
        const shove *sent = &pushed->sent[number % REMEMBERED_SHOVES];
        if (sent->t + PROP_STEP_S / 2 < word->pose.t && number <= word->number)
            continue;
        run_to(&pushed->copy, land, sent->t);
        prop_strike(&pushed->copy, sent->struck);
    }
    if (pushed->has_gathered) {
        run_to(&pushed->copy, land, pushed->gathered.t);
        prop_strike(&pushed->copy, pushed->gathered.struck);
    }
    run_to(&pushed->copy, land, now_t);
}
