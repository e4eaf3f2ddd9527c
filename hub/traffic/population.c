#include "traffic/state.h"

#include "city/lookup.h"
#include "city/route.h"
#include "motion/outline.h"
#include "traffic/paint.h"

/* A station is sent nothing from further away than the first of these. */
#define SIGHT_M 720.0
#define STAGE_M 900.0
#define WALKER_SIGHT_M 330.0 /* where a person is two pixels wide */
#define WALKER_STAGE_M 420.0
#define GOING_MARGIN_M 120.0 /* that a watcher can come nearer, while a vehicle is past stopping at an exit */
#define START_CLEAR_M 35.0
#define ROAD_SEARCH_M 70.0
#define PLACING_GAP_M 4.0
#define SURE_BRAKING_M_S2 6.0
#define ENTRY_TIME_GAP_S 2.0
#define ENTRY_SPEED_SHARE 0.85 /* of the limit: no temperament is slower */
#define GREATEST_APPEAL 6.0
#define VAN_SHARE 0.12
#define BUS_SHARE 0.1 /* on the roads that have buses */
#define CYCLIST_SHARE 0.06

enum {
    TRIES_AT_FIRST = 60,
    TRIES_LATER = 8,
    MOST_CHANGES_A_REVIEW = 64
};

xy population_focus(const traffic *all, xy place)
{
    xy nearest = all->start;
    for (size_t index = 0; index < all->watchers.count; index++)
        if (index == 0 || xy_distance(all->watchers.items[index], place) < xy_distance(nearest, place))
            nearest = all->watchers.items[index];
    return nearest;
}

static double distance_from_focus_m(const traffic *all, xy place)
{
    return xy_distance(place, population_focus(all, place));
}

static bool is_unseen(const traffic *all, xy place, double sight_m)
{
    return all->watchers.count == 0 || distance_from_focus_m(all, place) > sight_m;
}

bool population_is_way_barred(const traffic *all, uint32_t lane)
{
    uint32_t exit = all->roads.lanes[lane].exit;
    return exit != CITY_NONE && (all->is_gathered || all->watchers.count > 0) &&
           distance_from_focus_m(all, lane_end_of(all->roads.town, exit)) < STAGE_M;
}

bool population_lets_go(const traffic *all, const traffic_vehicle *self)
{
    const leg *berth = leg_at(self, self->granted_end - 1);
    city_line line = city_line_of(all->roads.town, lane_of(all, berth)->line);
    return all->watchers.count == 0 ||
           is_unseen(all, xy_of(line_point_at(line, self->gate_m - berth->start_m)), SIGHT_M + GOING_MARGIN_M);
}

static temperament draw_temperament(random_source *random, body_model model)
{
    double boldness = random_between(random, 0, 1);
    temperament drawn = {.speed_share = mix(0.88, 1.02, boldness),
                         .top_speed_m_s = INFINITY,
                         .acceleration_m_s2 = mix(1.5, 2.5, boldness),
                         .time_gap_s = mix(1.8, 1.2, boldness),
                         .politeness = random_between(random, 0, 0.5)};
    if (model == BODY_BUS || model == BODY_CYCLIST) {
        drawn.acceleration_m_s2 = mix(0.8, 1.2, boldness);
        drawn.top_speed_m_s = model == BODY_BUS ? 22 : mix(4.2, 6.5, boldness);
    }
    return drawn;
}

static lane_user user_of(body_model model)
{
    if (model == BODY_BUS)
        return USER_BUS;
    return model == BODY_CYCLIST ? USER_CYCLIST : USER_CAR;
}

static bool fits_in_queue(const traffic *all, const traffic_vehicle *made, const vehicle_placing *placing,
                          uint32_t ahead, double gap_m)
{
    if (ahead != CITY_NONE &&
        (front_on_lane_m(all, ahead) - owner_of(all, ahead)->length_m - placing->along_m < gap_m ||
         owner_of(all, ahead)->overtaken_by != CITY_NONE))
        return false;
    uint32_t behind = queue_leg_behind(all, placing->lane, ahead);
    if (behind == CITY_NONE)
        return true;
    const traffic_vehicle *follower = owner_of(all, behind);
    return leg_of(all, behind) == leg_at(follower, follower->granted_end - 1) && !follower->overtaking.is_on &&
           follower->overtaken_by == CITY_NONE &&
           placing->along_m - made->length_m - front_on_lane_m(all, behind) >=
               gap_m + follower->speed_m_s + stopping_distance_m(follower->speed_m_s, COMFORTABLE_BRAKING_M_S2);
}

bool population_place(traffic *all, traffic_vehicle *self, const vehicle_placing *placing, double gap_m)
{
    traffic_vehicle made = {.model = placing->model,
                            .user = user_of(placing->model),
                            .length_m = body_shape_of(placing->model)->length_m,
                            .odometer_m = placing->along_m,
                            .speed_m_s = placing->speed_m_s,
                            .overtaken_by = CITY_NONE,
                            .red_line_m = INFINITY,
                            .granted_end = 1,
                            .planned_end = 1};
    if ((all->roads.lanes[placing->lane].users & made.user) == 0 || !berth_has_room(all, placing->lane, &made) ||
        all->lanes[placing->lane].obstacles != CITY_NONE)
        return false;
    const lane_facts *facts = &all->roads.lanes[placing->lane];
    uint32_t ahead = queue_leg_ahead_of(all, placing->lane, placing->along_m);
    if (placing->along_m - made.length_m < facts->berth_from_m || placing->along_m > facts->berth_to_m ||
        !fits_in_queue(all, &made, placing, ahead, gap_m))
        return false;

    made.serial = ++all->last_serial;
    made.colour = paint_for(made.model, &all->random);
    made.temperament = draw_temperament(&all->random, made.model);
    made.next_thought_t = all->world_t + random_between(&all->random, 0, 1);
    made.swerve.to_left_m =
        made.model != BODY_CYCLIST ? 0 : CYCLIST_OFFSET_M * (all->roads.town->side == DRIVE_ON_LEFT ? 1 : -1);
    made.legs[0] = passage_leg(all, placing->lane, 0, true);
    made.gate_m = facts->berth_to_m;
    *self = made;
    pose_reset(all, self);
    queue_join(all, self, &self->legs[0], ahead);
    berth_book(all, self, &self->legs[0]);
    return true;
}

static body_model draw_model(traffic *all, uint32_t lane)
{
    if ((all->roads.lanes[lane].users & USER_BUS) != 0 && random_chance(&all->random, BUS_SHARE))
        return BODY_BUS;
    if ((all->roads.lanes[lane].users & USER_CYCLIST) != 0 && random_chance(&all->random, CYCLIST_SHARE))
        return BODY_CYCLIST;
    if (random_chance(&all->random, VAN_SHARE))
        return BODY_VAN;
    return random_chance(&all->random, 0.5) ? BODY_HATCHBACK : BODY_SALOON;
}

/* A place on a road that traffic uses: near the watchers if it is gathered, unless `is_anywhere`. */
static const lane_piece *draw_piece(traffic *all, double stage_m, bool is_anywhere)
{
    const network *roads = &all->roads;
    if (!all->is_gathered || is_anywhere)
        return &roads->pieces.items[random_below(&all->random, (uint32_t)roads->pieces.count)];
    xy focus = all->watchers.count > 0 ? all->watchers.items[random_below(&all->random, (uint32_t)all->watchers.count)]
                                       : population_focus(all, (xy){0});
    /* Thickest near the start at first; later, where they can come from. */
    double radius_m = stage_m * (all->watchers.count > 0 ? random_between(&all->random, SIGHT_M / STAGE_M, 1)
                                                         : pow(random_between(&all->random, 0, 1), 1.5));
    xy place = xy_add_scaled(focus, xy_from_heading(random_between(&all->random, 0, 2 * M_PI)), radius_m);
    lane_query query = {.at = xyz_at(place, 0), .reach_m = ROAD_SEARCH_M, .is_roads_only = true};
    lane_match match = city_nearest_lane(roads->town, &query);
    query.required = LANE_CORE;
    if (match.lane != CITY_NONE && roads->lanes[match.lane].users == 0)
        match = city_nearest_lane(roads->town, &query);
    if (match.lane == CITY_NONE)
        return NULL;
    city_span pieces = roads->lanes[match.lane].pieces;
    return &roads->pieces.items[pieces.first + random_below(&all->random, pieces.count)];
}

static bool is_fit_place(const traffic *all, const lane_piece *piece, double sight_m)
{
    return piece != NULL && piece->reach_m > 0 && !lane_is_movement(&all->roads.town->lanes[piece->lane]) &&
           is_unseen(all, piece->from, sight_m);
}

static bool bring_vehicle(traffic *all, traffic_vehicle *self, int tries)
{
    for (int attempt = 0; attempt < tries; attempt++) {
        const lane_piece *piece = draw_piece(all, STAGE_M, attempt >= tries / 2 && all->watchers.count == 0);
        if (!is_fit_place(all, piece, SIGHT_M) || population_is_way_barred(all, piece->lane) ||
            (all->is_gathered && distance_from_focus_m(all, piece->from) < START_CLEAR_M))
            continue;
        if (population_place(all, self,
                             &(vehicle_placing){
                                 .model = draw_model(all, piece->lane), .lane = piece->lane, .along_m = piece->start_m},
                             PLACING_GAP_M))
            return true;
    }
    return false;
}

/* As fast as the room to its gate and to the vehicle ahead allows. */
static double entry_speed_m_s(const traffic *all, const vehicle_placing *placing)
{
    const city_lane *lane = &all->roads.town->lanes[placing->lane];
    uint32_t last = all->lanes[placing->lane].last;
    double room_m = fmin(all->roads.lanes[placing->lane].berth_to_m,
                         last != CITY_NONE ? front_on_lane_m(all, last) - owner_of(all, last)->length_m : INFINITY);
    room_m = fmax(0, room_m - placing->along_m - PLACING_GAP_M);
    return placing->model == BODY_CYCLIST
               ? 0
               : fmin(fmin(room_m / ENTRY_TIME_GAP_S, sqrt(COMFORTABLE_BRAKING_M_S2 * room_m)),
                      ENTRY_SPEED_SHARE * all->roads.point_speeds_m_s[lane->line.first]);
}

/* From the map's border or a dead end, and more often by a bigger road. */
static bool bring_vehicle_in(traffic *all, traffic_vehicle *self)
{
    const city *town = all->roads.town;
    for (int attempt = 0; all->roads.entries.count > 0 && attempt < TRIES_LATER; attempt++) {
        uint32_t lane = all->roads.entries.items[random_below(&all->random, (uint32_t)all->roads.entries.count)];
        vehicle_placing placing = {.model = draw_model(all, lane), .lane = lane};
        placing.along_m =
            network_survey(&all->roads, lane)->berth_from_m + body_shape_of(placing.model)->length_m + GATE_ROOM_M / 2;
        xy place = xy_of(line_point_at(city_line_of(town, town->lanes[lane].line), placing.along_m));
        if (!random_chance(&all->random, city_lane_appeal(town, &town->lanes[lane]) / GREATEST_APPEAL) ||
            !is_unseen(all, place, SIGHT_M) || population_is_way_barred(all, lane) ||
            (all->is_gathered && !(all->watchers.count > 0 && distance_from_focus_m(all, place) < STAGE_M)))
            continue;
        placing.speed_m_s = entry_speed_m_s(all, &placing);
        if (population_place(all, self, &placing, PLACING_GAP_M))
            return true;
    }
    return false;
}

static bool bring_walker(traffic *all, walker *self, int tries)
{
    for (int attempt = 0; attempt < tries; attempt++) {
        const lane_piece *piece = draw_piece(all, WALKER_STAGE_M, false);
        walker made;
        if (!is_fit_place(all, piece, 0) || !walker_place(all, &made, all->roads.town->lanes[piece->lane].road) ||
            !is_unseen(all, xy_of(made.at), WALKER_SIGHT_M))
            continue;
        *self = made;
        self->serial = ++all->last_serial;
        self->colour = paint_for(BODY_PEDESTRIAN, &all->random);
        return true;
    }
    return false;
}

static void send_away(traffic *all, traffic_vehicle *self)
{
    if (is_changing_lane(self))
        queue_leave(all, self, &self->legs[LEFT_BEHIND_LEG]);
    if (self->overtaking.is_on && self->overtaking.cyclist != CITY_NONE)
        all->vehicles.items[self->overtaking.cyclist].overtaken_by = CITY_NONE;
    if (self->overtaken_by != CITY_NONE)
        all->vehicles.items[self->overtaken_by].overtaking.cyclist = CITY_NONE;
    self->overtaking.is_on = false;
    while (self->granted_end > self->tail_leg)
        queue_leave(all, self, leg_at(self, --self->granted_end));
    self->serial = 0;
}

void population_see_off(traffic *all, traffic_vehicle *self)
{
    send_away(all, self);
    if (vehicle_index(all, self) < all->wanted_vehicles && !bring_vehicle_in(all, self))
        bring_vehicle(all, self, TRIES_LATER);
}

void traffic_make_room(traffic *self, xy place, double radius_m)
{
    for (size_t index = 0; index < self->vehicles.count; index++) {
        traffic_vehicle *each = &self->vehicles.items[index];
        if (each->serial != 0 && xy_distance(xy_of(vehicle_as_user(self, each).state.position), place) < radius_m)
            send_away(self, each);
    }
}

static bool would_hit(const traffic_user *user, const traffic_outsider *comer)
{
    const motion_state *own = &user->state, *other = &comer->state;
    xy forward = xy_from_heading(own->heading_rad);
    double closing_m_s = fmax(0, xy_dot(xy_of(xyz_sub(own->velocity, other->velocity)), forward));
    double stopping_m = stopping_distance_m(closing_m_s, SURE_BRAKING_M_S2);
    outline swept = outline_of_body(user->model, xy_add_scaled(xy_of(own->position), forward, stopping_m / 2), forward);
    swept.half_m.x += stopping_m / 2;
    outline body = outline_of_body(comer->model, xy_of(other->position), xy_from_heading(other->heading_rad));
    return fabs(own->position.z - other->position.z) < SAME_LEVEL_M && outlines_overlap(&swept, &body, &(overlap){0});
}

void traffic_make_way(traffic *self, const traffic_outsider *comer)
{
    for (traffic_vehicle *each = self->vehicles.items; each < self->vehicles.items + self->vehicles.count; each++) {
        if (each->serial == 0)
            continue;
        traffic_user user = vehicle_as_user(self, each);
        if (would_hit(&user, comer))
            send_away(self, each);
    }
}

static bool should_leave(const traffic *all, xy place, bool is_surplus, double sight_m, double stage_m)
{
    bool has_strayed = all->is_gathered && all->watchers.count > 0 && distance_from_focus_m(all, place) > stage_m * 1.2;
    return has_strayed || (is_surplus && is_unseen(all, place, sight_m));
}

static void review(traffic *all, int tries, size_t most_changes)
{
    while (all->vehicles.count < all->wanted_vehicles)
        ARRAY_PUSH(&all->vehicles, (traffic_vehicle){0});
    while (all->walkers.count < all->wanted_walkers)
        ARRAY_PUSH(&all->walkers, (walker){0});

    for (size_t index = 0, changes = 0; index < all->vehicles.count && changes < most_changes; index++) {
        traffic_vehicle *self = &all->vehicles.items[index];
        bool is_surplus = index >= all->wanted_vehicles;
        if (self->serial != 0 && (is_surplus || all->is_gathered) &&
            should_leave(all, xy_of(vehicle_as_user(all, self).state.position), is_surplus, SIGHT_M, STAGE_M))
            send_away(all, self);
        else if (self->serial == 0 && !is_surplus)
            changes += 1 + bring_vehicle(all, self, tries);
    }
    for (size_t index = 0, changes = 0; index < all->walkers.count && changes < most_changes; index++) {
        walker *self = &all->walkers.items[index];
        bool is_surplus = index >= all->wanted_walkers;
        if (self->serial != 0 && should_leave(all, xy_of(self->at), is_surplus, WALKER_SIGHT_M, WALKER_STAGE_M))
            self->serial = 0;
        else if (self->serial == 0 && !is_surplus)
            changes += 1 + bring_walker(all, self, tries);
    }
}

void population_fill(traffic *all)
{
    review(all, TRIES_AT_FIRST, SIZE_MAX);
}

void population_review(traffic *all)
{
    review(all, TRIES_LATER, MOST_CHANGES_A_REVIEW);
}
