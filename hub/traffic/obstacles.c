/* Lays outsiders onto the lanes that they stand in, or are about to. Nothing is assumed of their good sense. */

#include "traffic/state.h"

#include "city/lookup.h"
#include "city/signals.h"
#include "motion/outline.h"

#define SIDE_ROOM_M 0.15
#define FORESIGHT_S 2.0
#define FORESIGHT_STEP_S 0.25
#define PARKED_AFTER_S 5.0
#define QUEUE_REACH_M 14.0
#define DUE_WITHIN_S 6.0
#define MOVING_M_S 1.0
#define IN_LINE_COSINE 0.9

enum {
    DUE_HOPS = 6
};

void obstacles_clear(traffic *all)
{
    for (size_t index = 0; index < all->obstacles.count; index++)
        all->lanes[all->obstacles.items[index].lane].obstacles = CITY_NONE;
    all->obstacles.count = 0;
}

void obstacles_add(traffic *all, obstacle added)
{
    added.next = all->lanes[added.lane].obstacles;
    all->lanes[added.lane].obstacles = (uint32_t)all->obstacles.count;
    ARRAY_PUSH(&all->obstacles, added);
}

const obstacle *obstacle_after(const traffic *all, uint32_t lane, double along_m, uint32_t ignored_outsider)
{
    const obstacle *first = NULL;
    for (uint32_t index = all->lanes[lane].obstacles; index != CITY_NONE; index = all->obstacles.items[index].next) {
        const obstacle *met = &all->obstacles.items[index];
        if (met->to_m >= along_m && (ignored_outsider == 0 || met->outsider_id != ignored_outsider) &&
            (first == NULL || met->from_m < first->from_m))
            first = met;
    }
    return first;
}

static void merge_in(traffic *all, obstacle found)
{
    uint32_t newest = all->lanes[found.lane].obstacles;
    if (newest == CITY_NONE || all->obstacles.items[newest].outsider_id != found.outsider_id) {
        obstacles_add(all, found);
        return;
    }
    obstacle *known = &all->obstacles.items[newest];
    if (found.is_foreseen && known->speed_m_s > 0)
        return;
    known->from_m = fmin(known->from_m, found.from_m);
    known->to_m = fmax(known->to_m, found.to_m);
    known->right_m = fmin(known->right_m, found.right_m);
    known->left_m = fmax(known->left_m, found.left_m);
}

static void lay_outline(traffic *all, const traffic_outsider *outsider, const outline *body, bool is_foreseen,
                        bool is_parked)
{
    double radius_m = xy_length(body->half_m) + body->corner_radius_m + WIDEST_REACH_M + SIDE_ROOM_M;
    grid_search search = segment_grid_search(&all->roads.grid, body->centre, body->centre, radius_m);
    for (uint32_t index; grid_search_next(&search, &index);) {
        const lane_piece *piece = &all->roads.pieces.items[index];
        outline swept = {xy_add_scaled(piece->from, piece->along, piece->length_m / 2),
                         piece->along,
                         {piece->length_m / 2, piece->reach_m + SIDE_ROOM_M},
                         0};
        overlap touch;
        if (piece->reach_m == 0 || fabs(piece->z - outsider->state.position.z) >= SAME_LEVEL_M ||
            !outlines_overlap(body, &swept, &touch))
            continue;
        xy local = xy_to_local(xy_sub(body->centre, piece->from), piece->along);
        double along_m = outline_reach(body, piece->along), across_m = outline_reach(body, xy_left(piece->along));
        bool is_in_line = xy_dot(xy_unit(xy_of(outsider->state.velocity)), piece->along) > IN_LINE_COSINE;
        merge_in(all, (obstacle){.lane = piece->lane,
                                 .outsider_id = outsider->id,
                                 .from_m = piece->start_m + local.x - along_m,
                                 .to_m = piece->start_m + local.x + along_m,
                                 .speed_m_s = is_in_line ? xy_dot(xy_of(outsider->state.velocity), piece->along) : 0,
                                 .right_m = local.y - across_m,
                                 .left_m = local.y + across_m,
                                 .may_be_passed = is_parked,
                                 .is_foreseen = is_foreseen});
    }
}

static void mark_due(traffic *all, uint32_t lane, double budget_m, int hops)
{
    const city *town = all->roads.town;
    city_span next = town->lanes[lane].next;
    for (uint32_t after = next.first; budget_m > 0 && hops > 0 && after < next.first + next.count; after++) {
        const city_lane *onward = &town->lanes[after];
        bool is_signalled = lane_is_movement(onward) && onward->signal_group != CITY_NONE;
        if (onward->control == CONTROL_GIVE_WAY || onward->control == CONTROL_STOP ||
            (is_signalled && city_signal_at(town, onward->signal_group, all->world_t).aspect == SIGNAL_RED))
            continue;
        all->lanes[after].driver_due_t = all->world_t + all->step_s / 2;
        mark_due(all, after, budget_m - onward->length_m, hops - 1);
    }
}

static double standing_time_s(traffic *all, const traffic_outsider *outsider, bool is_standing)
{
    for (size_t index = 0; index < all->standing.count; index++)
        if (all->standing.items[index].id == outsider->id) {
            if (is_standing)
                return all->world_t - all->standing.items[index].since_t;
            all->standing.items[index] = all->standing.items[--all->standing.count];
            return 0;
        }
    if (is_standing)
        ARRAY_PUSH(&all->standing, (standing_outsider){outsider->id, all->world_t});
    return 0;
}

/* One who stands close behind another vehicle is in a queue, and has not stopped. */
static bool is_queueing(const traffic *all, lane_match match)
{
    uint32_t ahead = match.lane == CITY_NONE ? CITY_NONE : queue_leg_ahead_of(all, match.lane, match.foot.along_m);
    return ahead != CITY_NONE && owner_of(all, ahead)->speed_m_s < MOVING_M_S &&
           front_on_lane_m(all, ahead) - owner_of(all, ahead)->length_m - match.foot.along_m < QUEUE_REACH_M;
}

static void add_outsider(traffic *all, const traffic_outsider *outsider)
{
    const motion_state *state = &outsider->state;
    xy forward = xy_from_heading(state->heading_rad), velocity = xy_of(state->velocity);
    double speed_m_s = xy_length(velocity);
    bool is_vehicle = outsider->model <= BODY_CYCLIST;
    lane_match match = {.lane = CITY_NONE};
    if (is_vehicle)
        match = city_nearest_lane(all->roads.town,
                                  &(lane_query){.at = state->position, .forward = forward, .reach_m = WIDEST_REACH_M});
    bool is_standing = speed_m_s < STANDING_M_S && !is_queueing(all, match);
    bool is_parked = is_vehicle ? standing_time_s(all, outsider, is_standing) >= PARKED_AFTER_S
                                : is_standing && !body_is_on_foot(outsider->model);

    outline body = outline_of_body(outsider->model, xy_of(state->position), forward);
    lay_outline(all, outsider, &body, false, is_parked);
    if (speed_m_s < MOVING_M_S)
        return;
    /* It is taken to hold its speed and its turn. */
    for (int step = 1; step * FORESIGHT_STEP_S <= FORESIGHT_S; step++) {
        xy turn = xy_from_heading(state->yaw_rate_rad_s * FORESIGHT_STEP_S);
        velocity = xy_to_world(velocity, turn);
        body.forward = xy_to_world(body.forward, turn);
        body.centre = xy_add_scaled(body.centre, velocity, FORESIGHT_STEP_S);
        lay_outline(all, outsider, &body, true, false);
    }
    if (match.lane != CITY_NONE)
        mark_due(all, match.lane,
                 speed_m_s * DUE_WITHIN_S - (all->roads.town->lanes[match.lane].length_m - match.foot.along_m),
                 DUE_HOPS);
}

void obstacles_add_outsiders(traffic *all, const traffic_outsider *outsiders, size_t count)
{
    for (size_t index = 0; index < count; index++)
        add_outsider(all, &outsiders[index]);
}
