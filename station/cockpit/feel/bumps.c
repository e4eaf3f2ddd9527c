#include "feel/bumps.h"

#define LIGHT_BODY_KG 200.0 /* the hub's people and cyclists do not give way, and must not stop a car like a post */
#define GHOST_SETTLES_S 0.15
#define KNOCK_FADES_S 0.6
#define SHIFT_FADES_S 0.25

enum {
    SETTLING_STEPS = 150
};

static bump *find(bumps *self, uint32_t id, double t)
{
    for (size_t index = 0; index < MOST_BUMPS; index++)
        if (self->items[index].seen.id == id && t - self->items[index].touched_t < ONE_COLLISION_WITHIN_S)
            return &self->items[index];
    return NULL;
}

static bump *begin(bumps *self, uint32_t id, double closing_m_s, double t)
{
    bump *oldest = self->items;
    for (size_t index = 1; index < MOST_BUMPS; index++)
        if (self->items[index].touched_t < oldest->touched_t)
            oldest = &self->items[index];
    *oldest = (bump){.seen.id = id, .touched_t = t};
    self->felt_count++;
    self->last_closing_m_s = closing_m_s;
    return oldest;
}

static void first_touch(bumps *self, vehicle *car, const road_user *other, const contact *found, ownership owner,
                        double t, mail *out)
{
    motion_state before = vehicle_motion(car, t);
    feeling claim = {.kind = FEELING_CLAIM, .id = other->id, .pose = feeling_pose_of(&before)};
    claim.pose.closing_m_s = found->closing_m_s;
    mail_post(out, &claim);

    bump *hit = begin(self, other->id, found->closing_m_s, t);
    if (owner.mover == MOVER_ANYONE || (owner.mover == MOVER_DRIVER && found->closing_m_s < GENTLE_TOUCH_M_S))
        return;
    hit->taken = blow_at(xy_sub(found->point, xy_of(before.position)), found->impulse_n_s);
    vehicle_take_blow(car, hit->taken);
    if (owner.mover == MOVER_DRIVER) {
        hit->knock_m_s = xy_scale(found->impulse_n_s, -1 / body_shape_of(other->model)->mass_kg);
        hit->leans_from_t = t + 3 * owner.delay_s + 2 * GHOST_SETTLES_S;
    }
}

void bumps_touch(bumps *self, vehicle *car, const road_user *other, const contact *found, ownership owner, double t,
                 mail *out)
{
    bump *known = find(self, other->id, t);
    if (known == NULL) {
        if (found->closing_m_s > LEAST_CLOSING_M_S)
            first_touch(self, car, other, found, owner, t, out);
        else if (owner.mover == MOVER_DRIVER)
            vehicle_lean(car, found, owner.delay_s);
        return;
    }
    known->touched_t = t;
    if (owner.mover == MOVER_DRIVER && t > known->leans_from_t)
        vehicle_lean(car, found, owner.delay_s);
    if (owner.mover == MOVER_HUB && body_shape_of(other->model)->mass_kg > LIGHT_BODY_KG)
        vehicle_touch(car, other, &(contact){0});
}

void bumps_take_verdict(bumps *self, vehicle *car, const feeling *verdict, double delay_s, double t)
{
    blow ruled = {verdict->blow.impulse_n_s, verdict->blow.twist_n_m_s};
    bump *hit = find(self, verdict->id, t);
    if (verdict->code == VERDICT_HIT && (hit == NULL || hit->is_settled)) {
        hit = hit != NULL ? hit : begin(self, verdict->id, verdict->blow.closing_m_s, t);
        hit->taken = ruled;
        vehicle_take_blow(car, ruled);
    }
    if (hit != NULL && verdict->code != VERDICT_STANDS) {
        hit->owed = blow_add_scaled(ruled, hit->taken, -1);
        hit->owed_steps = SETTLING_STEPS;
        hit->taken = ruled;
        bool is_gentle = verdict->code == VERDICT_HIT && verdict->blow.closing_m_s < GENTLE_TOUCH_M_S;
        hit->leans_from_t = is_gentle ? t : t + delay_s + GHOST_SETTLES_S;
    }
    if (hit != NULL) {
        hit->is_settled = true;
        hit->knock_m_s = verdict->code == VERDICT_MISS ? (xy){0, 0} : hit->knock_m_s;
    }
    self->upheld_count += verdict->number != 0;
}

void bumps_see_impact(bumps *self, uint32_t other_id)
{
    for (size_t index = 0; index < MOST_BUMPS; index++)
        if (self->items[index].seen.id == other_id)
            self->items[index].knock_m_s = (xy){0, 0};
}

/* The other car is shown knocked away until its own records say so. */
static void carry_knock(bump *hit, double t)
{
    if (t > hit->leans_from_t)
        hit->knock_m_s = (xy){0, 0};
    hit->knock_m_s = xy_scale(hit->knock_m_s, 1 - VEHICLE_STEP_S / KNOCK_FADES_S);
    hit->seen.offset = xy_add_scaled(hit->seen.offset, hit->knock_m_s, VEHICLE_STEP_S);
    if (xy_length(hit->knock_m_s) == 0)
        shift_ease(&hit->seen, (xy){0, 0}, 0, VEHICLE_STEP_S / SHIFT_FADES_S);
}

void bumps_step(bumps *self, vehicle *car, double t)
{
    for (size_t index = 0; index < MOST_BUMPS; index++) {
        bump *hit = &self->items[index];
        if (hit->seen.id == 0)
            continue;
        carry_knock(hit, t);
        if (hit->owed_steps > 0) {
            hit->owed_steps--;
            chassis_strike(&car->body, &car->spec, blow_add_scaled((blow){0}, hit->owed, 1.0 / SETTLING_STEPS));
        } else if (t - hit->touched_t > ONE_COLLISION_WITHIN_S) {
            *hit = (bump){0};
        }
    }
}

void bumps_forget(bumps *self)
{
    for (size_t index = 0; index < MOST_BUMPS; index++)
        self->items[index] = (bump){0};
}
