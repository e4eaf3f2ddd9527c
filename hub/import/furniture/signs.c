#include "city/road_parts.h"
#include "furniture/furniture.h"
#include "furniture/standing.h"

#include <string.h>

#define ASIDE_SETBACK_M 1.7 /* likewise, out of the line of sight to a signal or a stop sign */
#define SEARCH_STEP_M 1.5
#define ENTRY_SIGN_M 3.0  /* from a mouth, for those who are turning in */
#define LIMIT_SIGN_M 12.0 /* likewise */
#define WARNING_M 35.0    /* before a roundabout */
#define AIMED_BACK_M 12.0 /* a signal across the junction faces a driver this far before the line */
#define SAME_LIMIT_M_S 0.3F

enum {
    SEARCH_STEPS = 5,
    LIMIT_ROUNDING = 5
};

/* A road as it is seen from one of its ends. */
typedef struct arm_view {
    site *site;
    const city_junction *junction;
    const city_arm *arm;
    const city_road *road;
} arm_view;

typedef enum road_hand {
    ARRIVING_KERB, /* beside the traffic that comes to the junction */
    LEAVING_KERB,
} road_hand;

static bool has_arrivals(arm_view way)
{
    return !(way.road->flags & ROAD_ONE_WAY) || way.arm->is_road_end;
}

static bool has_departures(arm_view way)
{
    return !(way.road->flags & ROAD_ONE_WAY) || !way.arm->is_road_end;
}

static arm_view view_of_arm(site *self, const city_junction *junction, uint32_t number)
{
    const city_arm *arm = &self->town->arms[junction->arms.first + number];
    return (arm_view){self, junction, arm, &self->town->roads[arm->road]};
}

/* Its `forward` points away from the junction. */
static line_pose kerb_pose(arm_view way, road_hand hand, double back_m, double setback_m)
{
    const city *town = way.site->town;
    line_pose pose =
        line_pose_at(city_line_of(town, way.road->line), way.arm->is_road_end ? way.road->length_m - back_m : back_m);
    pose.forward = xy_scale(pose.forward, way.arm->is_road_end ? -1 : 1);
    double side = (hand == ARRIVING_KERB) == (town->side == DRIVE_ON_RIGHT) ? 1 : -1;
    pose.at = xyz_add(pose.at, xyz_at(xy_scale(xy_left(pose.forward), side * (way.road->half_width_m + setback_m)), 0));
    return pose;
}

/* At the first clear place from `back_m` up the road. The fixture's heading is given from the way up the road. */
static bool place_by_kerb(arm_view way, road_hand hand, double back_m, scenery_fixture fixture)
{
    for (int step = 0; step < SEARCH_STEPS; step++) {
        line_pose pose = kerb_pose(way, hand, back_m + step * SEARCH_STEP_M, POLE_SETBACK_M);
        bool must_yield = !is_control(&fixture);
        if (must_yield && hides_a_control(way.site, xy_of(pose.at)))
            pose = kerb_pose(way, hand, back_m + step * SEARCH_STEP_M, ASIDE_SETBACK_M);
        if (is_crowded(way.site, xy_of(pose.at), POLE_SPACING_M) ||
            !has_standing_room(way.site, pose.at, POLE_ROOM_M) ||
            (must_yield && hides_a_control(way.site, xy_of(pose.at))))
            continue;
        fixture.heading_rad = (float)angle_wrap(xy_heading(pose.forward) + fixture.heading_rad);
        add_fixture(way.site, fixture, pose.at);
        return true;
    }
    return false;
}

static bool sign_for_arrivals(arm_view way, double back_m, sign_type type)
{
    scenery_fixture sign = {.kind = FIXTURE_SIGN, .sign = (uint8_t)type};
    return place_by_kerb(way, ARRIVING_KERB, back_m, sign) || place_by_kerb(way, LEAVING_KERB, back_m, sign);
}

static void sign_for_departures(arm_view way, road_hand hand, double back_m, sign_type type, long value)
{
    place_by_kerb(
        way, hand, lesser(back_m, way.road->length_m / 2),
        (scenery_fixture){
            .kind = FIXTURE_SIGN, .sign = (uint8_t)type, .value = (uint16_t)value, .heading_rad = (float)M_PI});
}

/* The arm's straightest movement under its main signal head, or NULL. */
static const city_lane *signalled_movement(arm_view way)
{
    const city *town = way.site->town;
    const city_lane *best = NULL;
    for (uint32_t i = 0; i < way.junction->movements.count; i++) {
        const city_lane *movement = &town->lanes[way.junction->movements.first + i];
        if (town->lanes[movement->from].road == way.arm->road && movement->signal_group != CITY_NONE &&
            movement->signal_group == way.arm->signal_group && (best == NULL || movement->turn < best->turn))
            best = movement;
    }
    return best;
}

/* A driver at the line cannot see the heads beside it, so another stands across the junction. */
static void place_far_signal(arm_view way, const city_lane *movement, scenery_fixture head)
{
    const city *town = way.site->town;
    uint32_t exit_road = town->lanes[movement->next.first].road;
    xy line = xy_of(town->points[movement->line.first].at);
    for (uint32_t i = 0; i < way.junction->arms.count; i++) {
        arm_view far = view_of_arm(way.site, way.junction, i);
        if (far.arm->road != exit_road || far.arm == way.arm)
            continue;
        bool turns_to_kerb = movement->turn == (town->side == DRIVE_ON_RIGHT ? TURN_RIGHT : TURN_LEFT);
        if (place_by_kerb(far, turns_to_kerb ? ARRIVING_KERB : LEAVING_KERB, 0, head)) {
            scenery_fixture *placed = &ARRAY_LAST(&way.site->contents.fixtures);
            xy foot = xy_add(way.site->box.low, (xy){placed->position[0], placed->position[1]});
            xy back = kerb_pose(way, ARRIVING_KERB, 0, 0).forward;
            placed->heading_rad = (float)xy_heading(xy_sub(xy_add_scaled(line, back, AIMED_BACK_M), foot));
        }
        return;
    }
}

static void place_signals(arm_view way)
{
    const city_lane *movement = signalled_movement(way);
    if (movement == NULL)
        return;
    scenery_fixture head = {.kind = FIXTURE_SIGNAL, .movement = (uint32_t)(movement - way.site->town->lanes)};
    double back_m = greater(way.arm->stop_back_m - SEARCH_STEP_M, 0);
    bool is_placed = place_by_kerb(way, ARRIVING_KERB, back_m, head);
    if (!is_placed || (way.road->flags & ROAD_ONE_WAY) || way.junction->arms.count == 2)
        place_by_kerb(way, LEAVING_KERB, back_m, head);
    place_far_signal(way, movement, head);
}

static void place_controls(arm_view way)
{
    bool is_minor = way.road->class == ROAD_SERVICE;
    if (way.arm->control == CONTROL_SIGNAL)
        place_signals(way);
    else if (way.arm->control == CONTROL_STOP && !(is_minor && way.junction->is_guessed))
        sign_for_arrivals(way, way.arm->stop_back_m, SIGN_STOP);
    else if (way.arm->control == CONTROL_GIVE_WAY && !is_minor)
        sign_for_arrivals(way, way.arm->stop_back_m, SIGN_GIVE_WAY);
    bool is_roundabout = way.junction->kind == JUNCTION_ROUNDABOUT || way.junction->kind == JUNCTION_MINI_ROUNDABOUT;
    if (is_roundabout && !(way.road->flags & ROAD_ROUNDABOUT) && !is_minor)
        sign_for_arrivals(way, WARNING_M, SIGN_ROUNDABOUT);
}

/* What the junction's other streets have that bears on this one's signs. */
typedef struct other_streets {
    int count;
    bool has_other_limit, has_no_school, has_other_name, has_two_way;
} other_streets;

static other_streets look_at_others(arm_view way)
{
    other_streets others = {0};
    for (uint32_t i = 0; i < way.junction->arms.count; i++) {
        arm_view other = view_of_arm(way.site, way.junction, i);
        if (other.arm == way.arm || other.road->class == ROAD_SERVICE)
            continue;
        others.count++;
        others.has_other_name |=
            strcmp(city_text(way.site->town, other.road->name), city_text(way.site->town, way.road->name)) != 0;
        if (!has_arrivals(other))
            continue;
        others.has_other_limit |= fabsf(other.road->limit_m_s - way.road->limit_m_s) > SAME_LIMIT_M_S;
        others.has_no_school |= !(other.road->flags & ROAD_SCHOOL_ZONE);
        others.has_two_way |= !(other.road->flags & ROAD_ONE_WAY);
    }
    return others;
}

static void place_entry_signs(arm_view way, other_streets others)
{
    const city *town = way.site->town;
    const city_road *road = way.road;
    bool is_plain_street = !(road->flags & (ROAD_ROUNDABOUT | ROAD_SLIP)) && road->class != ROAD_MOTORWAY &&
                           way.junction->kind != JUNCTION_ROUNDABOUT;
    if (!has_departures(way)) {
        for (road_hand hand = ARRIVING_KERB; hand <= LEAVING_KERB && others.has_two_way; hand++)
            sign_for_departures(way, hand, 0, SIGN_NO_ENTRY, 0);
        return;
    }
    if ((road->flags & ROAD_ONE_WAY) && is_plain_street && others.has_two_way && others.has_other_name)
        sign_for_departures(way, LEAVING_KERB, ENTRY_SIGN_M, SIGN_ONE_WAY, 0);
    long limit =
        LIMIT_ROUNDING * lrint(road->limit_m_s * (town->uses_mph ? MPH_PER_M_S : KMH_PER_M_S) / LIMIT_ROUNDING);
    if (others.has_other_limit && !(road->flags & (ROAD_ROUNDABOUT | ROAD_LIMIT_GUESSED)))
        sign_for_departures(way, LEAVING_KERB, LIMIT_SIGN_M, SIGN_SPEED_LIMIT, limit);
    if ((road->flags & ROAD_SCHOOL_ZONE) && others.has_no_school)
        sign_for_departures(way, LEAVING_KERB, 2 * LIMIT_SIGN_M, SIGN_SCHOOL, 0);
    const city_junction *beyond = &town->junctions[way.arm->is_road_end ? road->from_junction : road->to_junction];
    if (beyond->kind == JUNCTION_TURNING_PLACE && others.count > 1)
        sign_for_departures(way, LEAVING_KERB, ENTRY_SIGN_M, SIGN_DEAD_END, 0);
}

static bool is_named_already(const site *self, size_t first_fixture, const char *name)
{
    for (size_t i = first_fixture; i < self->contents.fixtures.count; i++) {
        const scenery_fixture *fixture = &self->contents.fixtures.items[i];
        if (fixture->kind == FIXTURE_STREET_NAME && strcmp(self->contents.text.items + fixture->text, name) == 0)
            return true;
    }
    return false;
}

/* The plate runs along its street, so that those who cross it can read it. */
static void place_street_name(arm_view way, size_t first_fixture)
{
    site *self = way.site;
    const char *name = city_text(self->town, way.road->name);
    if (name[0] == '\0' || way.road->class == ROAD_MOTORWAY || (way.road->flags & (ROAD_SLIP | ROAD_ROUNDABOUT)) ||
        is_named_already(self, first_fixture, name))
        return;
    scenery_fixture plate = {
        .kind = FIXTURE_STREET_NAME, .text = (uint32_t)self->contents.text.count, .heading_rad = (float)M_PI_2};
    if (place_by_kerb(way, LEAVING_KERB, SEARCH_STEP_M, plate))
        for (size_t i = 0; i <= strlen(name); i++)
            ARRAY_PUSH(&self->contents.text, name[i]);
}

static void furnish_junction(site *self, const city_junction *junction)
{
    size_t first_fixture = self->contents.fixtures.count;
    for (uint32_t i = 0; i < junction->arms.count; i++) {
        arm_view way = view_of_arm(self, junction, i);
        if (has_arrivals(way))
            place_controls(way);
    }
    for (uint32_t i = 0; i < junction->arms.count; i++) {
        arm_view way = view_of_arm(self, junction, i);
        if (way.road->class == ROAD_SERVICE || (way.road->flags & ROAD_TUNNEL))
            continue;
        other_streets others = look_at_others(way);
        place_entry_signs(way, others);
        if (others.has_other_name && others.count > 1)
            place_street_name(way, first_fixture);
    }
}

static void place_crossing_signs(site *self, const piece *part)
{
    const city_road *road = part->road;
    crossing_run crossings = crossings_of_road(self->town, road);
    for (const city_crossing *crossing = crossings.first; crossing < crossings.end; crossing++) {
        for (int is_end = 0; is_end <= 1 && crossing->kind == CROSSING_ZEBRA && piece_holds(part, crossing->along_m);
             is_end++) {
            arm_view way = {self, NULL, arm_of_road(self->town, road, is_end), road};
            double back_m = (is_end ? road->length_m - crossing->along_m : crossing->along_m) + crossing->width_m / 2;
            if (way.arm != NULL && has_arrivals(way) && road->class != ROAD_SERVICE &&
                (way.arm->control == CONTROL_PRIORITY || back_m > LIMIT_SIGN_M))
                place_by_kerb(way, ARRIVING_KERB, back_m,
                              (scenery_fixture){.kind = FIXTURE_SIGN, .sign = SIGN_CROSSING});
        }
    }
}

void place_signs(site *self)
{
    for (size_t i = 0; i < self->plot->junctions.count; i++)
        furnish_junction(self, &self->town->junctions[self->plot->junctions.items[i]]);
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (part->road != NULL && site_owns(self, part->box))
            place_crossing_signs(self, part);
    }
}
