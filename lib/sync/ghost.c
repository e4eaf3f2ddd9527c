#include "sync/ghost.h"

#define EARLIEST_S (-1.0)
#define LATEST_S (GHOST_HEARTBEAT_S + 3)

/* Below this, a velocity's direction says little about the path. */
#define CRAWL_M_S 0.5

static void follow_parabola(motion_state *state, double elapsed_s)
{
    xyz gained = xyz_at(xy_scale(state->acceleration, elapsed_s), 0);
    xyz mean_velocity = xyz_add(state->velocity, xyz_scale(gained, 0.5));
    state->position = xyz_add(state->position, xyz_scale(mean_velocity, elapsed_s));
    state->velocity = xyz_add(state->velocity, gained);
    state->heading_rad += state->yaw_rate_rad_s * elapsed_s;
}

/* Keeps the path's curvature and gradient, and the turn of the heading for each metre. */
static void follow_arc(motion_state *state, double speed_m_s, double elapsed_s)
{
    xy course = xy_scale(xy_of(state->velocity), 1 / speed_m_s);
    xy acceleration = xy_to_local(state->acceleration, course);
    double curvature = acceleration.y / square(speed_m_s);
    double distance_m = (speed_m_s + acceleration.x * elapsed_s / 2) * elapsed_s;
    double new_speed_m_s = speed_m_s + acceleration.x * elapsed_s;
    double half_turn_rad = curvature * distance_m / 2;
    xy half_turn = xy_from_heading(half_turn_rad);
    xy chord = xy_to_world(half_turn, course);
    xy new_course = xy_to_world(half_turn, chord);
    double chord_m = half_turn_rad != 0 ? distance_m * half_turn.y / half_turn_rad : distance_m;
    double gradient = state->velocity.z / speed_m_s;
    double turn_rad_m = state->yaw_rate_rad_s / speed_m_s;

    state->position = xyz_add(state->position, xyz_at(xy_scale(chord, chord_m), gradient * distance_m));
    state->velocity = xyz_scale(xyz_at(new_course, gradient), new_speed_m_s);
    state->acceleration = xy_to_world((xy){acceleration.x, curvature * square(new_speed_m_s)}, new_course);
    state->heading_rad += turn_rad_m * distance_m;
    state->yaw_rate_rad_s = turn_rad_m * new_speed_m_s;
}

/* The part of `elapsed_s`, forwards or backwards, before the vehicle would come to rest. */
static double time_in_motion_s(const motion_state *state, double elapsed_s)
{
    xy velocity = xy_of(state->velocity);
    double speed_squared = xy_dot(velocity, velocity);
    double gain = xy_dot(velocity, state->acceleration);
    if (speed_squared == 0)
        return fmax(elapsed_s, 0);
    return speed_squared + gain * elapsed_s < 0 ? -speed_squared / gain : elapsed_s;
}

motion_state ghost_at(const entity_record *record, double t)
{
    motion_state state = record->state;
    double elapsed_s = t - state.t;
    double moving_s = clamp(elapsed_s, EARLIEST_S, LATEST_S);
    double speed_m_s = xy_length(xy_of(state.velocity));
    if (record->path == PATH_VEHICLE)
        moving_s = time_in_motion_s(&state, moving_s);
    if (record->path == PATH_VEHICLE && speed_m_s > CRAWL_M_S)
        follow_arc(&state, speed_m_s, moving_s);
    else
        follow_parabola(&state, moving_s);
    if (moving_s != elapsed_s)
        motion_stand_still(&state);
    state.heading_rad = angle_wrap(state.heading_rad);
    state.t = t;
    return state;
}
