/* One junction, worked out apart from the others so that many can be at once. */
#pragma once

#include "lanes/draft.h"

/* The lanes of one arm that run one way, from the driver's left. */
typedef struct lane_row {
    uint32_t lanes[MOST_LANES];
    int count;
} lane_row;

typedef struct plan_arm {
    end_id end;
    const city_road *road;
    line_pose mouth; /* facing out of the junction */
    lane_row entries, exits;
    const uint8_t *arrows; /* the map's, for the entries */
    uint32_t corner;
    lane_control control;
    uint32_t signal_group, crossing_group; /* among this plan's, or CITY_NONE */
    city_span crossings;                   /* those that belong to this junction */
    double stop_back_m;
} plan_arm;

typedef struct movement {
    int from_arm, to_arm;
    int from_lane, to_lane; /* in the arms' rows */
    lane_turn turn;
    lane_control control;
    uint32_t signal_group;
    bool is_tight;
    city_span line; /* in the plan's points */
} movement;

typedef struct plan_conflict {
    uint32_t movements[2];
    float from_m[2], to_m[2];
    int yielder; /* 0 or 1 */
} plan_conflict;

typedef struct junction_plan {
    const city_draft *draft;
    const graph_junction *source;
    junction_kind kind;
    bool is_guessed, has_ignored_restriction;
    plan_arm arms[MOST_ARMS];
    int arm_count;
    ARRAY(movement) movements; /* sorted by the lane that they come from */
    ARRAY(plan_conflict) conflicts;
    ARRAY(city_signal_group) signal_groups;
    ARRAY(city_point) points;
    path outline, scratch;
} junction_plan;

/* The steps, in order. */
void plan_movements(junction_plan *self);
void plan_shapes(junction_plan *self);
void plan_conflicts(junction_plan *self);
void plan_priorities(junction_plan *self);
void plan_signals(junction_plan *self);

static inline city_line movement_line(const junction_plan *self, const movement *move)
{
    return (city_line){self->points.items + move->line.first, move->line.count};
}

static inline const city_lane *entry_lane(const junction_plan *self, int arm, int lane)
{
    return &self->draft->lanes.items[self->arms[arm].entries.lanes[lane]];
}

static inline const city_lane *exit_lane(const junction_plan *self, int arm, int lane)
{
    return &self->draft->lanes.items[self->arms[arm].exits.lanes[lane]];
}

/* The turn that crosses oncoming traffic, and the one that does not. */
static inline lane_turn far_turn(const junction_plan *self)
{
    return self->draft->side == DRIVE_ON_RIGHT ? TURN_LEFT : TURN_RIGHT;
}

static inline lane_turn near_turn(const junction_plan *self)
{
    return self->draft->side == DRIVE_ON_RIGHT ? TURN_RIGHT : TURN_LEFT;
}

static inline bool crosses_oncoming(const junction_plan *self, const movement *move)
{
    return move->turn == far_turn(self) || move->turn == TURN_BACK;
}

static inline bool arms_are_opposite(const junction_plan *self, int a, int b)
{
    const double opposite_cosine = -0.7;
    return xy_dot(self->arms[a].mouth.forward, self->arms[b].mouth.forward) < opposite_cosine;
}

/* Where a vehicle enters the junction by a lane, or leaves it. */
line_pose entry_pose(const junction_plan *self, int arm, int lane);
line_pose exit_pose(const junction_plan *self, int arm, int lane);

/* Higher for a bigger road. */
int arm_importance(const plan_arm *arm);

void path_drape(path *line, city_line outline);
