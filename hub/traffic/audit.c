#include "traffic/audit.h"

#include "base/array.h"
#include "base/random.h"
#include "city/signals.h"
#include "motion/outline.h"
#include "traffic/network.h"

#include <glib.h>
#include <string.h>

#define CELL_M 24.0 /* twice the furthest that two centres can be apart while their bodies touch */
#define FARTHEST_M 1e8
#define TOUCHING_LEVEL_M 2.5
#define STANDING_M_S 0.1
#define AT_EXIT_M 100.0 /* by road from the border or a dead end, within which a vehicle that vanishes has left */
#define ONE_COLLISION_WITHIN_S 3.0

enum {
    CELLS_A_USER = 16 /* so that two places seldom share one */
};

typedef struct record {
    traffic_user user;
    double moved_t;
    double line_t; /* when it crossed the stop line of its present lane */
    uint32_t touched_serial;
    double touched_t;
    bool was_stuck;
} record;

/* Kept small and apart from the records, since every step goes through all of them. */
typedef struct spot {
    float x, y, radius_m;
    uint32_t next;
} spot;

struct audit {
    const city *town;
    traffic_verdict verdict;
    double speed_sum_m_s, next_hash_t;
    ARRAY(record) records;
    ARRAY(spot) spots;
    ARRAY(uint32_t) cells;
};

audit *audit_create(const city *town)
{
    audit *self = g_new0(audit, 1);
    self->town = town;
    return self;
}

void audit_free(audit *self)
{
    ARRAY_FREE(&self->records);
    ARRAY_FREE(&self->spots);
    ARRAY_FREE(&self->cells);
    g_free(self);
}

static void judge_signal(audit *self, const city_lane *movement, double line_t)
{
    if (!lane_is_movement(movement) || movement->signal_group == CITY_NONE)
        return;
    signal_aspect aspect = city_signal_at(self->town, movement->signal_group, line_t).aspect;
    self->verdict.red_lights_run += aspect == SIGNAL_RED || aspect == SIGNAL_RED_AMBER;
}

/* Which signal was meant is known only once the vehicle is on its movement, or on the lane after a short one. */
static void judge_lane(audit *self, record *known, const traffic_user *now, double world_t)
{
    const city_lane *lanes = self->town->lanes, *before = &lanes[known->user.lane];
    if (known->user.along_m <= before->stop_m)
        known->line_t = world_t;
    if (now->lane == known->user.lane)
        return;
    if (lane_is_movement(&lanes[now->lane])) {
        judge_signal(self, &lanes[now->lane], lanes[now->lane].from == known->user.lane ? known->line_t : world_t);
    } else {
        for (uint32_t next = before->next.first; next < before->next.first + before->next.count; next++)
            if (lanes[next].next.first == now->lane)
                judge_signal(self, &lanes[next], known->line_t);
    }
    known->line_t = world_t;
}

static void judge_vehicle(audit *self, record *known, const traffic_user *now, double world_t)
{
    double speed_m_s = xyz_length(now->state.velocity);
    self->verdict.vehicle_updates++;
    self->speed_sum_m_s += speed_m_s;
    if (speed_m_s >= STANDING_M_S)
        known->moved_t = world_t;
    if (world_t - known->moved_t > STUCK_AFTER_S && !known->was_stuck) {
        known->was_stuck = true;
        self->verdict.stuck++;
    }
    judge_lane(self, known, now, world_t);
}

static outline outline_of(const traffic_user *user)
{
    return outline_of_body(user->model, xy_of(user->state.position), xy_from_heading(user->state.heading_rad));
}

static void judge_pair(audit *self, record *first, const record *second, double world_t)
{
    if ((first->user.model == BODY_PEDESTRIAN && second->user.model == BODY_PEDESTRIAN) ||
        fabs(first->user.state.position.z - second->user.state.position.z) > TOUCHING_LEVEL_M)
        return;
    outline one = outline_of(&first->user), other = outline_of(&second->user);
    overlap found;
    if (!outlines_overlap(&one, &other, &found))
        return;
    self->verdict.collisions +=
        first->touched_serial != second->user.serial || world_t - first->touched_t > ONE_COLLISION_WITHIN_S;
    first->touched_serial = second->user.serial;
    first->touched_t = world_t;
}

/* Counted from far to the south-west, where cutting off the fraction is the same as rounding down. */
static uint32_t cell_of(double position_m)
{
    return (uint32_t)((position_m + FARTHEST_M) * (1 / CELL_M));
}

static uint32_t *cell_at(audit *self, uint32_t column, uint32_t row)
{
    uint32_t mixed = column * 0x9E3779B1U + row * 0x85EBCA77U;
    return &self->cells.items[((uint64_t)mixed * self->cells.count) >> 32];
}

/* Against all who were entered before, in the four cells nearest to it. */
static void judge_touches(audit *self, uint32_t index, double world_t)
{
    record *known = &self->records.items[index];
    const body_shape *shape = body_shape_of(known->user.model);
    xyz at = known->user.state.position;
    spot *own = &self->spots.items[index];
    *own = (spot){(float)at.x, (float)at.y,
                  (float)xy_length((xy){greater(shape->nose_m, shape->length_m - shape->nose_m), shape->width_m / 2}),
                  CITY_NONE};

    uint32_t column = cell_of(at.x - CELL_M / 2), row = cell_of(at.y - CELL_M / 2);
    for (uint32_t corner = 0; corner < 4; corner++)
        for (uint32_t other = *cell_at(self, column + (corner & 1), row + (corner >> 1)); other != CITY_NONE;
             other = self->spots.items[other].next) {
            const spot *near = &self->spots.items[other];
            if (square(near->x - own->x) + square(near->y - own->y) < square(near->radius_m + own->radius_m))
                judge_pair(self, known, &self->records.items[other], world_t);
        }
    uint32_t *cell = cell_at(self, cell_of(at.x), cell_of(at.y));
    own->next = *cell;
    *cell = index;
}

static bool is_near_exit(const city *town, uint32_t lane, double budget_m)
{
    const city_lane *asked = &town->lanes[lane];
    budget_m -= fmax(asked->length_m, 1);
    if (budget_m >= 0 && !lane_is_movement(asked) && lane_ends_street(town, lane, 1))
        return true;
    for (uint32_t next = asked->next.first; budget_m >= 0 && next < asked->next.first + asked->next.count; next++)
        if (is_near_exit(town, next, budget_m))
            return true;
    return false;
}

static void judge_vanishing(audit *self, const traffic_user *gone)
{
    if (gone->serial == 0 || gone->model == BODY_PEDESTRIAN)
        return;
    bool has_left =
        xyz_length(gone->state.velocity) > 0 && is_near_exit(self->town, gone->lane, gone->along_m + AT_EXIT_M);
    self->verdict.left += has_left;
    self->verdict.removed += !has_left;
}

static void make_room(audit *self, size_t count)
{
    while (self->records.count < count) {
        ARRAY_PUSH(&self->records, (record){0});
        ARRAY_PUSH(&self->spots, (spot){0});
    }
    self->cells.count = CELLS_A_USER * count + 1;
    ARRAY_RESERVE(&self->cells, self->cells.count);
    memset(self->cells.items, 0xFF, self->cells.count * sizeof(uint32_t));
}

void audit_look(audit *self, const traffic *judged, double world_t)
{
    size_t count = traffic_user_count(judged);
    make_room(self, count);
    bool is_hashing = world_t >= self->next_hash_t;
    self->next_hash_t += is_hashing;
    uint64_t earlier_updates = self->verdict.vehicle_updates;
    self->verdict.pedestrians = 0;

    for (uint32_t index = 0; index < count; index++) {
        record *known = &self->records.items[index];
        traffic_user now = traffic_user_at(judged, index);
        if (now.serial != known->user.serial) {
            judge_vanishing(self, &known->user);
            *known = (record){.user = now, .moved_t = world_t};
        }
        if (now.serial == 0)
            continue;
        if (now.model == BODY_PEDESTRIAN)
            self->verdict.pedestrians++;
        else
            judge_vehicle(self, known, &now, world_t);
        known->user = now;
        judge_touches(self, index, world_t);
        if (is_hashing)
            self->verdict.hash = hash_bytes(self->verdict.hash, &now.state.position, sizeof now.state.position);
    }
    self->verdict.vehicles = MAX(self->verdict.vehicles, (size_t)(self->verdict.vehicle_updates - earlier_updates));
}

traffic_verdict audit_verdict(const audit *self)
{
    traffic_verdict verdict = self->verdict;
    verdict.mean_speed_m_s = self->speed_sum_m_s / fmax(1, (double)verdict.vehicle_updates);
    return verdict;
}
