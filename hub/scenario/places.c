#include "scenario/places.h"

#include "base/spelling.h"
#include "city/lookup.h"
#include "scenario/landmarks.h"

#include <glib.h>

#define ROAD_WITHIN_M 40.0
#define FURTHEST_ROAD_M 3000.0
#define SAME_WAY_COSINE 0.5
#define LEAST_BEYOND_M 20.0

/* What a lane must be, to hold a place. */
typedef struct wish {
    const city *town;
    double beyond_m; /* of the trail's newest place */
    double from_m;   /* where that is on its lane */
    xy towards;      /* zero for any direction */

    const landmark *kind;
    bool *is_street, *is_crossing_street; /* by road */
    lane_match near;                      /* of coordinates */
} wish;

static xy direction_of(const json_t *place)
{
    static const char *const points[] = {"east", "north", "west", "south", NULL};
    double heading_deg = 90 - json_number_or(place, "bearing_deg", NAN);
    int point = json_choice_or(place, "towards", points, -1);
    heading_deg = point >= 0 ? 90.0 * point : heading_deg;
    return isnan(heading_deg) ? (xy){0} : xy_from_heading(radians(heading_deg));
}

bool place_coordinates(const city *town, const json_t *place, city_place *found)
{
    xy point = {json_number_or(place, "x", NAN), json_number_or(place, "y", NAN)};
    if (json_object_get(place, "lat") != NULL)
        point = projection_to_plane(&town->origin,
                                    (lat_lon){json_number_or(place, "lat", 0), json_number_or(place, "lon", 0)});
    if (isnan(point.x))
        return false;
    lane_match near = city_nearest_lane(town, &(lane_query){.at = xyz_at(point, 0), .reach_m = FURTHEST_ROAD_M});
    *found =
        (city_place){xyz_at(point, near.lane != CITY_NONE ? near.foot.pose.at.z : 0), xy_heading(direction_of(place))};
    return true;
}

/* A map gives no height with a place, so every level is tried. */
static lane_match nearest_in_plan(const city *town, xy point, xy towards)
{
    lane_match best = {.lane = CITY_NONE, .foot.distance_m = ROAD_WITHIN_M};
    for (uint32_t lane = 0; lane < town->lane_count && !lane_is_movement(&town->lanes[lane]); lane++) {
        city_line line = city_line_of(town, town->lanes[lane].line);
        if (xy_distance(xy_of(line.points[0].at), point) > town->lanes[lane].length_m + ROAD_WITHIN_M)
            continue;
        line_foot foot = line_nearest(line, point);
        if (foot.distance_m < best.foot.distance_m && xy_dot(foot.pose.forward, towards) >= 0)
            best = (lane_match){lane, foot};
    }
    return best;
}

static bool *find_street(const trail *self, const json_t *place, const char *key, error *err)
{
    const city *town = self->town;
    spelling search = {.written = json_text_or(place, key, "")};
    g_autofree char *wanted = spelling_plain(search.written);
    bool *is_named = g_new0(bool, town->road_count);
    bool is_found = false;
    for (uint32_t road = 0; road < town->road_count; road++) {
        g_autofree char *name = spelling_plain(city_text(town, town->roads[road].name));
        is_named[road] = *wanted != '\0' && (strcmp(name, wanted) == 0 ||
                                             spelling_is_same(city_text(town, town->roads[road].reference), wanted));
        is_found |= is_named[road];
    }
    if (is_found)
        return is_named;
    g_free(is_named);
    for (uint32_t road = 0; road < town->road_count; road++)
        spelling_offer(&search, city_text(town, town->roads[road].name));
    const char *meant = spelling_suggestion(&search);
    json_file_refuse(&self->script->file, place, key, err, "this city has no street \"%.100s\"%s%s%s", search.written,
                     meant != NULL ? "; did you mean \"" : "", meant != NULL ? meant : "", meant != NULL ? "\"?" : "");
    return NULL;
}

static bool ends_at_crossing_street(const wish *self, const city_lane *lane)
{
    const city *town = self->town;
    if (lane->next.count == 0)
        return false;
    city_span arms = town->junctions[town->lanes[lane->next.first].junction].arms;
    for (uint32_t arm = arms.first; arm < arms.first + arms.count; arm++) {
        const city_road *road = &town->roads[town->arms[arm].road];
        if (self->is_crossing_street[town->arms[arm].road] && road != &town->roads[lane->road])
            return true;
    }
    return false;
}

static double along_on(const wish *self, uint32_t lane)
{
    const city_lane *asked = &self->town->lanes[lane];
    if (self->kind != NULL)
        return landmark_along_m(self->kind, self->town, lane);
    if (self->is_street != NULL)
        return self->is_crossing_street != NULL ? asked->stop_m : asked->length_m / 2;
    return line_nearest(city_line_of(self->town, asked->line), xy_of(self->near.foot.pose.at)).along_m;
}

static bool is_granted(const void *context, uint32_t lane, double distance_m)
{
    const wish *self = context;
    const city_lane *asked = &self->town->lanes[lane];
    bool is_kind = self->kind != NULL        ? landmark_is_on(self->kind, self->town, lane)
                   : lane_is_movement(asked) ? false
                   : self->is_street != NULL ? self->is_street[asked->road]
                                             : asked->road == self->town->lanes[self->near.lane].road;
    if (!is_kind || (self->is_crossing_street != NULL && !ends_at_crossing_street(self, asked)))
        return false;
    double along_m = along_on(self, lane);
    xy forward = line_pose_at(city_line_of(self->town, asked->line), along_m).forward;
    return distance_m + along_m - self->from_m >= self->beyond_m &&
           xy_dot(forward, self->towards) >= SAME_WAY_COSINE * xy_length(self->towards);
}

static bool read_wish(const trail *self, const json_t *place, wish *made, error *err)
{
    const json_file *file = &self->script->file;
    *made = (wish){.town = self->town,
                   .beyond_m = json_number_or(place, "beyond_m", 0),
                   .from_m = self->along_m,
                   .towards = direction_of(place),
                   .kind = landmark_named(json_text_or(place, "find", NULL))};
    city_place point;
    if (place_coordinates(self->town, place, &point)) {
        made->near = nearest_in_plan(self->town, xy_of(point.at), made->towards);
        return made->near.lane != CITY_NONE ||
               json_file_refuse(file, place, NULL, err, "this city has no road%s within %.0f m of here",
                                xy_length(made->towards) > 0 ? " that runs that way" : "", ROAD_WITHIN_M);
    }
    if (json_object_get(place, "street") != NULL && (made->is_street = find_street(self, place, "street", err)) == NULL)
        return false;
    return json_object_get(place, "at") == NULL ||
           (made->is_crossing_street = find_street(self, place, "at", err)) != NULL;
}

/* A place that lies behind on the same lane is come back to from the lane after. */
static bool search(trail *self, wish *wanted)
{
    const city *town = self->town;
    route_options options = {.may_change_lanes = true, .keeps_first_lane = true};
    city_route onward = {0};
    bool is_found =
        city_find_route_to_goal(town, ARRAY_LAST(&self->lanes), (route_goal){is_granted, wanted}, options, &onward);
    size_t first = 1;
    city_span next = town->lanes[ARRAY_LAST(&self->lanes)].next;
    wish later = *wanted;
    later.from_m -= town->lanes[ARRAY_LAST(&self->lanes)].length_m;
    options.may_use_any_lane = wanted->kind == NULL;
    for (uint32_t lane = next.first; !is_found && lane < next.first + next.count; lane++, first = 0)
        is_found = city_find_route_to_goal(town, lane, (route_goal){is_granted, &later}, options, &onward);
    for (size_t index = first; is_found && index < onward.count; index++)
        ARRAY_PUSH(&self->lanes, onward.items[index]);
    if (is_found)
        self->along_m = along_on(wanted, ARRAY_LAST(&self->lanes));
    ARRAY_FREE(&onward);
    return is_found;
}

/* A small city may have nothing so far off, or nothing of quite that kind. */
static bool search_for_landmark(trail *self, wish wanted)
{
    for (double asked_m = wanted.beyond_m; wanted.kind != NULL; wanted.kind = landmark_named(wanted.kind->otherwise)) {
        wanted.beyond_m = asked_m;
        while (wanted.beyond_m > LEAST_BEYOND_M) {
            if (search(self, &wanted))
                return true;
            wanted.beyond_m /= 2;
        }
        if (search(self, &wanted))
            return true;
    }
    return false;
}

static void go_straight_on(trail *self, double distance_m)
{
    double left_m = distance_m + self->along_m - self->town->lanes[ARRAY_LAST(&self->lanes)].length_m;
    size_t before = self->lanes.count;
    route_extend(self->town, &self->lanes, left_m);
    for (size_t index = before; index < self->lanes.count; index++)
        left_m -= self->town->lanes[self->lanes.items[index]].length_m;
    double length_m = self->town->lanes[ARRAY_LAST(&self->lanes)].length_m;
    self->along_m = clamp(length_m + left_m, fmin(LEAST_BEYOND_M, length_m / 2), length_m);
}

/* A start need not be one that can be driven to. */
static bool take_any(trail *self, const wish *wanted)
{
    uint32_t lane = wanted->is_street == NULL ? wanted->near.lane : 0;
    while (wanted->is_street != NULL && lane < self->town->lane_count && !is_granted(wanted, lane, INFINITY))
        lane++;
    if (lane == self->town->lane_count)
        return false;
    ARRAY_PUSH(&self->lanes, lane);
    self->along_m = along_on(wanted, lane);
    return true;
}

static bool reach(trail *self, const json_t *place, bool is_start, error *err)
{
    const json_file *file = &self->script->file;
    const char *kind = json_text_or(place, "find", NULL);
    if (g_strcmp0(kind, "straight_on") == 0) {
        go_straight_on(self, json_number_or(place, "beyond_m", 0));
        return true;
    }
    wish wanted;
    bool is_well = read_wish(self, place, &wanted, err);
    if (is_well && kind != NULL)
        is_well = search_for_landmark(self, wanted) ||
                  json_file_refuse(file, place, "find", err,
                                   "this city has no %s that can be driven to; choose another city", kind);
    else if (is_well)
        is_well =
            ((!is_start || wanted.is_street != NULL) && search(self, &wanted)) ||
            (is_start && take_any(self, &wanted)) ||
            json_file_refuse(file, place, NULL, err, "%s; check the direction, and that the streets meet",
                             is_start ? "this city has no such place" : "no road leads here from the place before");
    g_free(wanted.is_street);
    g_free(wanted.is_crossing_street);
    return is_well;
}

bool trail_go_to(trail *self, const json_t *place, error *err)
{
    return reach(self, place, false, err);
}

bool trail_begin_near(trail *self, city_place place)
{
    lane_match near = city_nearest_lane(
        self->town, &(lane_query){place.at, xy_from_heading(place.heading_rad), FURTHEST_ROAD_M, 0, true});
    self->lanes.count = 0;
    if (near.lane != CITY_NONE)
        ARRAY_PUSH(&self->lanes, near.lane);
    self->along_m = near.foot.along_m;
    return near.lane != CITY_NONE;
}

/* The movement that comes into the same junction from the nth arm anticlockwise, straight over if it can. */
static uint32_t from_other_arm(const city *town, uint32_t movement, uint32_t steps)
{
    const city_junction *junction = &town->junctions[town->lanes[movement].junction];
    const city_arm *arms = town->arms + junction->arms.first;
    uint32_t own = 0, found = CITY_NONE;
    while (own + 1 < junction->arms.count && arms[own].road != town->lanes[town->lanes[movement].from].road)
        own++;
    for (uint32_t index = 0; index < junction->movements.count; index++) {
        const city_lane *other = &town->lanes[junction->movements.first + index];
        if (town->lanes[other->from].road == arms[(own + steps) % junction->arms.count].road &&
            (found == CITY_NONE || other->turn < town->lanes[found].turn))
            found = junction->movements.first + index;
    }
    return found;
}

bool trail_begin(trail *self, const json_t *place, error *err)
{
    const json_file *file = &self->script->file;
    if (!trail_begin_near(self, city_start_place(self->town, 0)))
        return json_file_refuse(file, place, NULL, err, "this city has no roads");
    if (!reach(self, place, true, err))
        return false;
    uint32_t lane = ARRAY_LAST(&self->lanes), arm = (uint32_t)json_number_or(place, "arm", 0);
    if (arm > 0)
        lane = lane_is_movement(&self->town->lanes[lane]) ? from_other_arm(self->town, lane, arm) : CITY_NONE;
    self->lanes.items[0] = lane;
    self->lanes.count = 1;
    return lane != CITY_NONE || json_file_refuse(file, place, "arm", err, "the place is no junction with that way in");
}
