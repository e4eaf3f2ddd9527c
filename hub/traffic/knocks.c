/* A vehicle that a driver has hit slides off its line, stops, stands for a while, and then drives back onto its line.
 * It keeps its place in the queues, so it slides no further than the gap to its neighbours. */

#include "traffic/state.h"

#define SLIDING_M_S2 7.0
#define FURTHEST_ALONG_M 1.5
#define FURTHEST_ASIDE_M 1.0
#define MOST_TURN_RAD 0.15
#define REBOUND 1.2 /* 1 plus the restitution of crumpling cars */
#define SHAKEN_S 10.0
#define STOPPING_M_S2 5.0
#define RECOVERING_M 15.0

void traffic_knock(traffic *self, size_t index, const traffic_outsider *striker, double closing_m_s)
{
    traffic_vehicle *struck = &self->vehicles.items[index];
    motion_state state = vehicle_as_user(self, struck).state;
    const body_shape *own = body_shape_of(struck->model), *other = body_shape_of(striker->model);
    xy from = xy_to_local(xy_of(xyz_sub(striker->state.position, state.position)), xy_from_heading(state.heading_rad));
    bool is_end_on = fabs(from.x) * own->width_m > fabs(from.y) * own->length_m;
    xy push = is_end_on ? (xy){-copysign(1, from.x), 0} : (xy){0, -copysign(1, from.y)};
    double speed_m_s = REBOUND * closing_m_s * other->mass_kg / (other->mass_kg + own->mass_kg);
    xy slide = xy_add_scaled(struck->knock.offset_m, push, stopping_distance_m(speed_m_s, SLIDING_M_S2));

    knock *made = &struck->knock;
    made->to_m =
        (xy){clamp(slide.x, -FURTHEST_ALONG_M, FURTHEST_ALONG_M), clamp(slide.y, -FURTHEST_ASIDE_M, FURTHEST_ASIDE_M)};
    made->turn_rad_per_m = MOST_TURN_RAD * clamp(2 * from.x / own->length_m, -1, 1) / FURTHEST_ASIDE_M;
    made->until_t = self->world_t + SHAKEN_S;
}

void knock_move(const traffic *all, traffic_vehicle *self)
{
    knock *own = &self->knock;
    if (all->world_t >= own->until_t) {
        double kept = fmax(0, 1 - self->speed_m_s * all->step_s / (RECOVERING_M / 3));
        own->offset_m = xy_scale(own->offset_m, kept);
        if (xy_length(own->offset_m) < 1e-3)
            *own = (knock){0};
        return;
    }
    self->acceleration_m_s2 = fmin(self->acceleration_m_s2, -STOPPING_M_S2);
    xy rest = xy_sub(own->to_m, own->offset_m);
    double stride_m = fmin(xy_length(rest), sqrt(2 * SLIDING_M_S2 * xy_length(rest)) * all->step_s);
    own->offset_m = xy_add_scaled(own->offset_m, xy_unit(rest), stride_m);
}

void knock_show(const traffic *all, const knock *self, motion_state *state)
{
    xy forward = xy_from_heading(state->heading_rad), rest = xy_sub(self->to_m, self->offset_m);
    state->position = xyz_add(state->position, xyz_at(xy_to_world(self->offset_m, forward), 0));
    state->heading_rad = angle_wrap(state->heading_rad + self->turn_rad_per_m * self->offset_m.y);
    if (all->world_t >= self->until_t)
        return;
    xy sliding = xy_scale(xy_unit(rest), sqrt(2 * SLIDING_M_S2 * xy_length(rest)));
    state->velocity = xyz_add(state->velocity, xyz_at(xy_to_world(sliding, forward), 0));
    state->lamps |= LAMP_LEFT | LAMP_RIGHT;
}
