#include "motion/driver.h"

#include "motion/limbs.h"
#include "motion/lookout.h"
#include "motion/whereabouts.h"

#include <glib.h>

/* The thinking is spread over the steps of a round, so that no one step is dear. */
enum {
    STEP_ADVANCE,
    STEP_JUNCTIONS,
    STEP_FIRST_LOOK,
    LOOKING_STEPS = 6, /* the others are shared out among these */
    STEP_TRAFFIC = STEP_FIRST_LOOK + LOOKING_STEPS,
    STEP_DECIDE,
    ROUND_STEPS
};
#define ROUND_S (ROUND_STEPS * VEHICLE_STEP_S)

#define MOVED_M 1.0 /* further than any car goes in a step */

#define LEAST_ALIGNING_M 1.5 /* a heading error is taken out over this far, and an offset over three times it */
#define ALIGNING_S 0.38
#define OFFSET_ALIGNINGS 3.0
#define STEERING_LEAD_S 0.17
#define MOST_CORRECTING_M_S2 3.0
#define WANDER_M 0.09
#define WANDER_LENGTH_M 190.0

#define SPEED_LEAD_S 1.0
#define GIVE_WAY_M_S 3.0
#define ASTRAY_M 1.2
#define ASTRAY_RAD 0.5
#define ASTRAY_M_S 2.0
#define CROSS_COUNTRY_M_S 14.0
#define WET_SLOWING 0.12
#define HARDEST_M_S2 (-9.0)
#define GUESS_S 1.0 /* where another will be after longer than this is a guess, and calls for no emergency stop */
#define FIRM_M_S2 4.2
#define ARRIVED_M 0.25
#define STANDING_M_S 0.25
#define MOST_EASING_M_S2 2.2
#define END_MARGIN_M 1.0
#define MOVING_OFF_M 0.5

#define STANDING_GAP_M 4.0 /* enough to pull out round what is ahead */
#define TIME_GAP_S 1.6
#define LEADER_SLOWING_M_S 5.0 /* what the car ahead may lose before this one answers */
#define LEAST_ROOM_M 0.8

#define PUSHING_S 3.0
#define SWUNG_WIDE_M 1.3
#define BACKING_M 3.0
#define BACKING_M_S 1.2
#define BACKING_S 8.0
#define BACKED_ENOUGH_RAD 0.15
#define MOST_BACKINGS 5
#define BACKINGS_FOR_A_PUSH 2 /* a wall is given fewer tries than a tight bend */
#define PROGRESS_M 8.0
#define PASSES_AFTER_S 8.0
#define PASSES_QUEUE_AFTER_S 60.0
#define MAKES_WAY_AFTER_S 3.0
#define MAKES_WAY_FOR_S 4.0
#define MOST_WAYS_MADE 2
#define QUEUE_M 60.0
#define DEAD_END_WAIT_S 2.0
#define GIVES_UP_AFTER_S 23.0
#define LONGEST_WAIT_S 150.0
#define WIPERS_FROM 0.15

typedef struct standing_by {
    double mark_m;    /* the place on the course at which progress was last noted */
    double stalled_s; /* since then */
    double pushing_s; /* for which the car has not answered the throttle */
    double blocked_s; /* for which something has stood in the way */
    double queued_s;  /* the part of that for which it seemed to be queuing */
    double backed_m, backing_s;
    double waiting_s; /* how much longer it lets another car by */
    int backings, ways_made;
} standing_by;

struct driver {
    course way;
    lookout lookout;
    limbs limbs;
    intent wish;
    junction_call junction;
    obstacle ahead, being_sought;
    standing_by trouble;
    double acceleration_m_s2, patience; /* this driver's own */
    double advised_m_s;
    xy last_position;
    size_t route_index;
    uint64_t step;
    double began_m; /* where on the course it took the road */
    int indicator, glance;
    bool is_on_course, wants_recovery, has_arrived;
};

/* Where the car is against its course. */
typedef struct bearing {
    double speed_m_s;
    double offset_m, heading_rad; /* of the rear axle, to the left */
    double curvature_per_m;       /* a little ahead */
} bearing;

driver *driver_create(const city *town, const driver_options *options)
{
    driver *self = g_new0(driver, 1);
    random_source random = {options->seed};
    self->way.town = town;
    self->way.pace.limit_share = random_between(&random, 0.9, 0.97);
    self->way.pace.cornering_m_s2 = random_between(&random, 1.9, 2.4);
    self->way.pace.braking_m_s2 = random_between(&random, 1.3, 1.6);
    self->way.pace.top_speed_m_s = options->top_speed_m_s > 0 ? options->top_speed_m_s : INFINITY;
    self->acceleration_m_s2 = random_between(&random, 1.3, 1.8);
    self->patience = random_between(&random, 1, 1.5);
    self->way.random = random;
    self->advised_m_s = INFINITY;
    return self;
}

void driver_free(driver *self)
{
    g_free(self);
}

void driver_follow(driver *self, const uint32_t *lanes, size_t count)
{
    self->way.route = count > 0 ? lanes : NULL;
    self->way.route_count = count;
    self->way.finish_along_m = self->way.finish_left_m = 0;
    self->route_index = 0;
    self->is_on_course = false;
    self->has_arrived = false;
    self->wants_recovery = false;
}

void driver_finish_at(driver *self, double along_m, double left_m)
{
    self->way.finish_along_m = along_m;
    self->way.finish_left_m = left_m;
}

void driver_advise(driver *self, double speed_m_s)
{
    self->advised_m_s = speed_m_s;
}

static void find_road(driver *self, const vehicle *car)
{
    lane_match match = self->way.route ? whereabouts_on_route(&self->way, car, &self->route_index) : (lane_match){0};
    if (self->wants_recovery && match.foot.distance_m > NEAR_LANE_M)
        self->way.route = NULL;
    if (!self->way.route)
        match = whereabouts_to_roam(self->way.town, car);
    self->limbs = (limbs){.steer_deg = car->input.steer_deg, .brake = car->input.brake};
    self->wish = (intent){.is_holding = true};
    self->lookout = (lookout){0};
    self->step = 0;
    self->is_on_course = match.lane != CITY_NONE;
    self->wants_recovery = !self->is_on_course;
    if (self->is_on_course)
        course_begin(&self->way, match.lane, self->route_index, match.foot.along_m, xyz_length(car->body.velocity));
    self->trouble = (standing_by){.mark_m = self->way.here_m};
    self->began_m = self->way.here_m;
}

static bearing take_bearing(const driver *self, const vehicle *car)
{
    const course *way = &self->way;
    double speed_m_s = xyz_dot(car->body.velocity, car->body.forward);
    course_pose pose = course_pose_at(way, way->here_m, speed_m_s);
    xy heading = xy_to_local(car->body.level_forward, pose.forward);
    return (bearing){speed_m_s, xy_cross(pose.forward, xy_sub(xy_of(whereabouts_rear_axle(car)), pose.at)),
                     xy_heading(heading),
                     course_pose_at(way, way->here_m + speed_m_s * STEERING_LEAD_S, speed_m_s).curvature_per_m};
}

/* Nobody holds the very middle of a lane. */
static double wander_m(const driver *self, double speed_m_s)
{
    double phase = 2 * M_PI * self->way.here_m / (WANDER_LENGTH_M * self->patience);
    return WANDER_M * (sin(phase) + sin(phase * M_E) / 2) * smoothstep(speed_m_s / CROSS_COUNTRY_M_S);
}

static double curvature_to_follow(const driver *self, const vehicle *car, const bearing *now)
{
    double aligning_m = LEAST_ALIGNING_M + ALIGNING_S * fabs(now->speed_m_s);
    double offset_m = now->offset_m - wander_m(self, now->speed_m_s);
    double bend = now->curvature_per_m * smoothstep(2 - fabs(offset_m) / ASTRAY_M / 2);
    double slip_rad = bend * square(now->speed_m_s) / (GRAVITY_M_S2 * car->spec.tyre.across.stiffness);
    double error_rad = angle_wrap(-atan(offset_m / (OFFSET_ALIGNINGS * aligning_m)) - now->heading_rad + slip_rad);
    double most = MOST_CORRECTING_M_S2 / fmax(square(now->speed_m_s), 1);
    return bend + clamp(error_rad / aligning_m, -most, most);
}

/* The acceleration that comes down to `final_m_s` within `room_m`: in comfort if it can, and else as hard as needed. */
static double arriving(const driver *self, double speed_m_s, double room_m, double final_m_s)
{
    double braking_m_s2 = self->way.pace.braking_m_s2;
    double then_m = fmax(0, room_m - speed_m_s * SPEED_LEAD_S / 2);
    double easy_m_s2 = (sqrt(square(final_m_s) + 2 * braking_m_s2 * then_m) - speed_m_s) / SPEED_LEAD_S;
    double needed_m_s2 = (square(final_m_s) - square(speed_m_s)) / (2 * fmax(room_m, ARRIVED_M));
    return final_m_s == 0
               ? fmin(easy_m_s2, mix(easy_m_s2, needed_m_s2, smoothstep(-2 * needed_m_s2 / braking_m_s2 - 1)))
               : easy_m_s2;
}

static double free_speed(const driver *self, const bearing *now, double wetness)
{
    const course *way = &self->way;
    double lead_m = fmax(0, now->speed_m_s) * SPEED_LEAD_S;
    double speed_m_s = INFINITY;
    for (int i = 0; i <= 4; i++)
        speed_m_s = fmin(speed_m_s, course_speed_at(way, way->here_m + lead_m * i / 4));
    double astray_m = fabs(now->offset_m) - ASTRAY_M;
    if (astray_m > 0 || fabs(now->heading_rad) > ASTRAY_RAD) {
        double squarely = xy_dot(xy_from_heading(now->heading_rad), (xy){0, -copysign(1, now->offset_m)});
        double rejoining_m_s = ASTRAY_M_S + sqrt(fmax(0, astray_m)) * fmax(0, squarely);
        speed_m_s = fmin(fmin(way->pace.top_speed_m_s, CROSS_COUNTRY_M_S * way->pace.limit_share), rejoining_m_s);
    }
    return speed_m_s * (1 - WET_SLOWING * wetness);
}

/* The Intelligent Driver Model's braking term. Alone it would stamp on the brake for anything that appears close by. */
static double following(const driver *self, double speed_m_s, const obstacle *ahead)
{
    double closing_m_s = speed_m_s - ahead->speed_m_s;
    double braking_m = speed_m_s * closing_m_s / (2 * sqrt(self->acceleration_m_s2 * self->way.pace.braking_m_s2));
    double wanted_m = STANDING_GAP_M + fmax(0, speed_m_s * TIME_GAP_S + braking_m);
    double needed_m_s2 = speed_m_s * fmax(0, speed_m_s - fmax(0, ahead->speed_m_s - LEADER_SLOWING_M_S)) /
                         (2 * fmax(ahead->gap_m - 2 * LEAST_ROOM_M, ARRIVED_M));
    double most_m_s2 =
        fmin(self->way.pace.braking_m_s2 + needed_m_s2, ahead->foreseen_s > GUESS_S ? FIRM_M_S2 : INFINITY);
    return fmax(self->acceleration_m_s2 * (1 - square(wanted_m / fmax(ahead->gap_m, ARRIVED_M))), -most_m_s2);
}

static double room_to_end(const driver *self, const vehicle *car)
{
    const course *way = &self->way;
    return way->has_end ? way->end_m - END_MARGIN_M - way->here_m - lookout_nose_m(car) : INFINITY;
}

static void drive_on(driver *self, const vehicle *car, const driver_view *view, const bearing *now)
{
    double speed_m_s = fmax(0, now->speed_m_s);
    double room_m = fmin(self->junction.stop_m, room_to_end(self, car));
    double wanted_m_s2 =
        fmin(self->acceleration_m_s2, (free_speed(self, now, view->wetness) - speed_m_s) / SPEED_LEAD_S);
    wanted_m_s2 = fmin(wanted_m_s2, arriving(self, speed_m_s, room_m, 0));
    wanted_m_s2 = fmin(wanted_m_s2, arriving(self, speed_m_s, self->junction.slow_m, GIVE_WAY_M_S));
    double following_m_s2 = following(self, speed_m_s, &self->ahead);
    bool is_slow = speed_m_s < STANDING_M_S;
    self->wish = (intent){.curvature_per_m = curvature_to_follow(self, car, now),
                          .acceleration_m_s2 = fmax(HARDEST_M_S2, fmin(wanted_m_s2, following_m_s2)),
                          .is_holding = room_m < (is_slow ? LEAST_ROOM_M : ARRIVED_M) ||
                                        (is_slow && following_m_s2 < self->acceleration_m_s2 / 3)};
}

/* How far the car must turn to the left to point at the course a car's length on. */
static double turn_needed_rad(const driver *self, const vehicle *car)
{
    xyz aim = course_point_at(&self->way, self->way.here_m + 2 * lookout_nose_m(car));
    return xy_heading(xy_to_local(xy_of(xyz_sub(aim, whereabouts_rear_axle(car))), car->body.level_forward));
}

/* On full lock, with the front wheels running out wide of a bend that is too tight for one go. */
static bool has_swung_wide(const driver *self, const vehicle *car, const bearing *now)
{
    if (fabs(self->wish.curvature_per_m) < limbs_lock_curvature(car) || fabs(now->offset_m) > NEAR_LANE_M)
        return false;
    double side = copysign(1, self->wish.curvature_per_m);
    xy front = car->wheels[side > 0 ? WHEEL_FRONT_RIGHT : WHEEL_FRONT_LEFT].footing.place;
    double nearest_m = INFINITY;
    for (int i = 0; i < (int)NEAR_LANE_M; i++) {
        xy from = xy_of(course_point_at(&self->way, self->way.here_m + i));
        xy to = xy_of(course_point_at(&self->way, self->way.here_m + i + 1));
        nearest_m = fmin(nearest_m, xy_distance(front, xy_mix(from, to, xy_nearest_share(from, to, front))));
    }
    return nearest_m > SWUNG_WIDE_M + car->spec.axles[AXLE_FRONT].track_m / 2 &&
           side * turn_needed_rad(self, car) > 2 * ASTRAY_RAD;
}

static void begin_backing(driver *self, const vehicle *car)
{
    self->trouble.backed_m = 0;
    self->trouble.backing_s = 0;
    self->trouble.backings += self->trouble.pushing_s > PUSHING_S ? BACKINGS_FOR_A_PUSH : 1;
    self->trouble.pushing_s = 0;
    self->wants_recovery = self->trouble.backings > MOST_BACKINGS;
    self->wish = (intent){.curvature_per_m = -copysign(limbs_lock_curvature(car), turn_needed_rad(self, car)),
                          .is_reversing = true};
}

/* Reverses on the opposite lock, which swings the nose towards the course. */
static void back_up(driver *self, const vehicle *car, const driver_view *view, const bearing *now)
{
    standing_by *trouble = &self->trouble;
    trouble->backing_s += ROUND_S;
    trouble->backed_m += fmax(0, -now->speed_m_s) * ROUND_S;
    if (trouble->waiting_s > 0)
        self->wish.curvature_per_m = now->curvature_per_m;
    else if (-copysign(1, self->wish.curvature_per_m) * turn_needed_rad(self, car) < BACKED_ENOUGH_RAD)
        self->wish.curvature_per_m = 0;
    self->wish.acceleration_m_s2 = (BACKING_M_S + now->speed_m_s) / SPEED_LEAD_S;
    bool is_tail_astray =
        car->wheels[WHEEL_REAR_LEFT].footing.has_met_kerb || car->wheels[WHEEL_REAR_RIGHT].footing.has_met_kerb;
    if (trouble->backed_m > BACKING_M || trouble->backing_s > BACKING_S || is_tail_astray ||
        lookout_room(car, view, -1, BACKING_M) < 2 * LEAST_ROOM_M)
        self->wish.is_reversing = false;
}

static void note_progress(driver *self, const bearing *now)
{
    standing_by *trouble = &self->trouble;
    bool is_standing = fabs(now->speed_m_s) < STANDING_M_S;
    bool is_crossing_country = fabs(now->offset_m) > NEAR_LANE_M && now->speed_m_s > 2 * ASTRAY_M_S;
    if (self->way.here_m > trouble->mark_m + PROGRESS_M)
        *trouble = (standing_by){.mark_m = self->way.here_m};
    if (!is_crossing_country)
        trouble->stalled_s += ROUND_S;
    trouble->pushing_s = is_standing && !self->wish.is_holding ? trouble->pushing_s + ROUND_S : 0;
    bool is_blocked =
        is_standing && self->ahead.gap_m < 2 * STANDING_GAP_M && fabs(self->ahead.speed_m_s) < STANDING_M_S;
    if (is_blocked && !(self->junction.is_red_light && self->junction.stop_m < QUEUE_M))
        trouble->blocked_s += ROUND_S;
    else
        trouble->blocked_s = trouble->queued_s = 0;
    if (trouble->stalled_s > LONGEST_WAIT_S && !self->has_arrived)
        self->wants_recovery = true;
}

static void stop_at_end(driver *self, const vehicle *car, const bearing *now)
{
    if (room_to_end(self, car) > LEAST_ROOM_M || fabs(now->speed_m_s) > STANDING_M_S)
        return;
    self->has_arrived = self->way.route != NULL;
    self->wants_recovery = !self->way.route && self->trouble.stalled_s > DEAD_END_WAIT_S;
}

static int shoulder_to_look_over(const driver *self)
{
    bool is_moving_off =
        self->way.route != NULL && !self->wish.is_holding && self->way.here_m < self->began_m + MOVING_OFF_M;
    if (is_moving_off || self->wish.is_reversing)
        return self->way.town->side == DRIVE_ON_RIGHT ? 1 : -1;
    return lookout_glance(&self->way);
}

static void keep_below(driver *self, const bearing *now, double speed_m_s)
{
    double easing_m_s2 = fmax((speed_m_s - now->speed_m_s) / SPEED_LEAD_S, -MOST_EASING_M_S2);
    self->wish.acceleration_m_s2 = fmin(self->wish.acceleration_m_s2, easing_m_s2);
    if (speed_m_s < 2 * STANDING_M_S && now->speed_m_s < 2 * STANDING_M_S) {
        self->wish.is_holding = true;
        self->trouble.stalled_s = 0;
    }
}

static void decide(driver *self, const vehicle *car, const driver_view *view)
{
    bearing now = take_bearing(self, car);
    note_progress(self, &now);
    self->indicator = lookout_indicator(&self->way, now.speed_m_s);
    self->glance = shoulder_to_look_over(self);
    if (self->wish.is_reversing) {
        back_up(self, car, view, &now);
        return;
    }
    drive_on(self, car, view, &now);
    keep_below(self, &now, lookout_is_next_lane_taken(&self->way, car, view) ? 0 : self->advised_m_s);
    self->trouble.waiting_s -= ROUND_S;
    self->wish.is_holding |= self->trouble.waiting_s > 0;
    stop_at_end(self, car, &now);
    if (self->trouble.pushing_s > PUSHING_S || (now.speed_m_s > STANDING_M_S && has_swung_wide(self, car, &now)))
        begin_backing(self, car);
}

/* Two cars that block each other nose to nose: the less patient one backs off, and waits. */
static void make_way(driver *self)
{
    self->trouble.ways_made++;
    self->trouble.waiting_s = MAKES_WAY_FOR_S;
    self->trouble.blocked_s = 0;
    self->trouble.backed_m = self->trouble.backing_s = 0;
    self->wish = (intent){.is_reversing = true};
}

/* A car that shows its brake lamps is taken to be queuing, and gets longer. */
static void get_past(driver *self, const vehicle *car, const driver_view *view)
{
    standing_by *trouble = &self->trouble;
    const road_user *user = &self->ahead.user;
    double alignment = xy_dot(xy_from_heading(user->state.heading_rad), car->body.level_forward);
    bool is_queuing = alignment > cos(2 * ASTRAY_RAD) && (user->state.lamps & LAMP_BRAKE);
    trouble->queued_s += is_queuing && trouble->blocked_s > 0 ? ROUND_S : 0;
    double obstructed_s = (trouble->blocked_s - trouble->queued_s) / self->patience;
    bool would_pass = obstructed_s > PASSES_AFTER_S || trouble->queued_s > PASSES_QUEUE_AFTER_S * self->patience;
    if (would_pass && lookout_pass(&self->way, car, view, &self->ahead))
        trouble->blocked_s = trouble->queued_s = 0;
    else if (obstructed_s > GIVES_UP_AFTER_S)
        self->wants_recovery = true;
    else if (alignment < 0 && (user->state.lamps & LAMP_BRAKE) && obstructed_s > MAKES_WAY_AFTER_S &&
             trouble->ways_made < MOST_WAYS_MADE)
        make_way(self);
}

static void watch_traffic(driver *self, const vehicle *car, const driver_view *view)
{
    self->ahead = self->being_sought;
    if (isfinite(self->ahead.gap_m) && !self->wish.is_reversing)
        get_past(self, car, view);

    /* Off its course, the car may meet what the course would miss. */
    bearing now = take_bearing(self, car);
    if (fabs(now.offset_m) < ASTRAY_M && fabs(now.heading_rad) < ASTRAY_RAD)
        return;
    double sight_m = 2 * STANDING_GAP_M + fabs(now.speed_m_s) * TIME_GAP_S;
    double room_m = lookout_room(car, view, 1, sight_m);
    if (room_m < fmin(sight_m, self->ahead.gap_m))
        self->ahead = (obstacle){.gap_m = room_m};
}

static void think(driver *self, const vehicle *car, const driver_view *view)
{
    size_t step = self->step++ % ROUND_STEPS;
    switch (step) {
    case STEP_ADVANCE:
        self->being_sought = (obstacle){.gap_m = INFINITY};
        course_advance(&self->way, xy_of(whereabouts_rear_axle(car)), xyz_length(car->body.velocity));
        self->route_index = course_leg_number(&self->way, self->way.current_leg)->route_index;
        break;
    case STEP_JUNCTIONS:
        self->junction = lookout_junctions(&self->lookout, &self->way, car, view, ROUND_S);
        break;
    case STEP_TRAFFIC:
        watch_traffic(self, car, view);
        break;
    case STEP_DECIDE:
        decide(self, car, view);
        break;
    default:
        lookout_ahead(&self->being_sought, &self->way, car, view, step - STEP_FIRST_LOOK, LOOKING_STEPS);
        break;
    }
}

/* Each button is pressed for one step, and let go before it is pressed again. */
static uint32_t buttons_to_press(const driver *self, const vehicle *car, const driver_view *view)
{
    const switches *stalks = &car->switches;
    uint32_t buttons = self->wants_recovery ? 1U << BUTTON_RECOVER : 0;
    int side = self->indicator != 0 ? self->indicator : stalks->indicator;
    if (self->indicator != stalks->indicator && !(self->indicator == 0 && stalks->is_cancel_armed))
        buttons |= 1U << (side > 0 ? BUTTON_INDICATE_LEFT : BUTTON_INDICATE_RIGHT);
    if (stalks->are_wipers_on != (view->wetness > WIPERS_FROM))
        buttons |= 1U << BUTTON_WIPERS;
    if (stalks->are_headlamps_on != view->is_dark)
        buttons |= 1U << BUTTON_HEADLAMPS;
    return buttons & ~stalks->held;
}

controls driver_step(driver *self, const vehicle *car, const driver_view *view)
{
    xy position = xy_of(car->body.position);
    if (!self->is_on_course || controls_hold(&car->input, BUTTON_RECOVER) ||
        xy_distance(position, self->last_position) > MOVED_M)
        find_road(self, car);
    self->last_position = position;
    if (self->is_on_course)
        think(self, car, view);
    controls moved = limbs_move(&self->limbs, &self->wish, car);
    moved.buttons |= buttons_to_press(self, car, view);
    if (self->glance != 0)
        moved.buttons |= 1U << (self->glance > 0 ? BUTTON_LOOK_LEFT : BUTTON_LOOK_RIGHT);
    return moved;
}
