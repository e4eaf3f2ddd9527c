#include "scenario/plan.h"

#include "motion/body.h"
#include "scenario/places.h"
#include "teaching/briefing.h"

#include <glib.h>

#define JUNCTION_RUN_UP_M 100.0
#define QUEUE_SPACING_M 14.0
#define ROOM_AHEAD_M 50.0 /* of road for each car that queues ahead of a start, junctions included */
#define ABREAST_SPACING_M 5.0
#define LANE_END_M 5.0 /* a start keeps this clear of a junction */
#define RUN_OUT_M 40.0
#define KERB_GAP_M 0.22
#define ACTOR_RUN_M 3000.0
#define ACTOR_LEAD_M 30.0

struct plan {
    const scenario *script;
    const city *town;
    GPtrArray *seats, *actors; /* of itineraries; a seat that has not been asked for is NULL */
    GHashTable *points;        /* from a place to its xyz */
};

static void itinerary_free(void *data)
{
    itinerary *self = data;
    if (self == NULL)
        return;
    journey_free(self->way);
    ARRAY_FREE(&self->stops_m);
    ARRAY_FREE(&self->footsteps);
    g_free(self);
}

static double length_so_far_m(const trail *way)
{
    journey *so_far = journey_create(way->town, way->lanes.items, way->lanes.count);
    double length_m = ARRAY_LAST(&so_far->legs).start_m + way->along_m;
    journey_free(so_far);
    return length_m;
}

static bool check_place(const plan *self, const json_t *place, error *err)
{
    bool has_coordinates = json_object_get(place, "x") != NULL || json_object_get(place, "lat") != NULL;
    int ways = (json_object_get(place, "x") != NULL) + (json_object_get(place, "lat") != NULL) +
               (json_object_get(place, "street") != NULL) + (json_object_get(place, "find") != NULL);
    if (ways != 1)
        return json_file_refuse(&self->script->file, place, NULL, err,
                                "give exactly one of: lat and lon, x and y, street, find");
    return has_coordinates || !json_flag_or(place, "off_road", false) ||
           json_file_refuse(&self->script->file, place, "off_road", err, "it needs lat and lon, or x and y");
}

static double clear_of_junctions_m(const journey *way, double along_m)
{
    const journey_leg *leg = journey_leg_at(way, along_m);
    leg -= lane_is_movement(journey_lane_of(way, leg)) && leg > way->legs.items;
    return fmin(along_m, leg->start_m + fmax(journey_lane_of(way, leg)->stop_m - LANE_END_M, 0));
}

/* Begins the trail `*queued` cars before the place, and says how far along the trail that is. Where the road behind
 * runs out, it begins at the place itself, and leaves in `*queued` how many cars that still is; otherwise 0. */
static bool begin(const plan *self, trail *way, const json_t *place, unsigned *queued, double *start_m, error *err)
{
    if (!check_place(self, place, err) || !trail_begin(way, place, err))
        return false;
    bool is_junction = lane_is_movement(&self->town->lanes[way->lanes.items[0]]);
    *start_m = way->along_m - json_number_or(place, "before_m", is_junction ? JUNCTION_RUN_UP_M : 0);
    *start_m = fmax(LANE_END_M, *start_m + route_extend_back(self->town, &way->lanes, 2 * LANE_END_M - *start_m));
    for (double head_m = *start_m; *queued > 0; --*queued) {
        /* The car in front may have been moved back out of a junction. */
        journey *so_far = journey_create(self->town, way->lanes.items, way->lanes.count);
        *start_m = clear_of_junctions_m(so_far, *start_m) - QUEUE_SPACING_M;
        journey_free(so_far);
        double added_m = route_extend_back(self->town, &way->lanes, 2 * LANE_END_M - *start_m);
        *start_m += added_m;
        head_m += added_m;
        if (*start_m < LANE_END_M) {
            *start_m = head_m;
            break;
        }
    }
    return true;
}

static bool is_by_an_actor(const plan *self, xyz place)
{
    for (size_t index = 0; index < self->actors->len; index++)
        if (xy_distance(xy_of(plan_actor(self, index)->start.at), xy_of(place)) < QUEUE_SPACING_M / 2)
            return true;
    return false;
}

/* That many free places on from there. It is beyond the way's end if there are too few. */
static double further_on_m(const plan *self, const journey *way, double along_m, unsigned cars)
{
    for (; cars > 0; cars--) {
        along_m += QUEUE_SPACING_M;
        while (along_m < way->length_m &&
               (clear_of_junctions_m(way, along_m) < along_m || is_by_an_actor(self, journey_pose_at(way, along_m).at)))
            along_m += 1;
    }
    return along_m;
}

static bool lay_route(const plan *self, trail *way, const json_t *route, itinerary *made, error *err)
{
    size_t index;
    json_t *place;
    json_array_foreach (route, index, place) {
        if (!check_place(self, place, err) || !trail_go_to(way, place, err))
            return false;
        if (way->lanes.count >= MOST_ROUTE_LANES / 2)
            return json_file_refuse(&self->script->file, place, NULL, err,
                                    "the route is over %d lanes long by here, which is the most; shorten it",
                                    MOST_ROUTE_LANES / 2);
        made->end_m = length_so_far_m(way) - json_number_or(place, "before_m", 0);
        ARRAY_PUSH(&made->stops_m, made->end_m);
    }
    made->has_route = made->stops_m.count > 0;
    const city_lane *last = &self->town->lanes[ARRAY_LAST(&way->lanes)];
    if (lane_is_movement(last))
        made->end_m += last->length_m + RUN_OUT_M;
    route_extend(self->town, &way->lanes, lane_is_movement(last) ? RUN_OUT_M : 0);
    return true;
}

static bool is_off_road(const plan *self, const json_t *place, city_place *found)
{
    return json_flag_or(place, "off_road", false) && place_coordinates(self->town, place, found);
}

static bool lay_itinerary(const plan *self, const json_t *entry, unsigned position, unsigned round, double run_on_m,
                          itinerary *made, error *err)
{
    const json_t *start = json_object_get(entry, "start"), *route = json_object_get(entry, "route");
    trail way = {.script = self->script, .town = self->town};
    made->has_start = start != NULL;
    made->start = city_start_place(self->town, position);
    bool is_on_lane = start != NULL && !is_off_road(self, start, &made->start);
    if (start != NULL && !is_on_lane)
        made->start.at =
            xyz_add(made->start.at,
                    xyz_at(xy_scale(xy_left(xy_from_heading(made->start.heading_rad)), ABREAST_SPACING_M * round), 0));
    if (!is_on_lane && (route == NULL || !trail_begin_near(&way, made->start)))
        return start == NULL || check_place(self, start, err);
    made->start_m = way.along_m;
    unsigned ahead = is_on_lane ? round : 0;
    bool is_well = (!is_on_lane || begin(self, &way, start, &ahead, &made->start_m, err)) &&
                   lay_route(self, &way, route, made, err);
    if (is_well) {
        route_extend(self->town, &way.lanes, (made->has_route ? 0 : run_on_m) + ahead * ROOM_AHEAD_M);
        made->way = journey_create(self->town, way.lanes.items, way.lanes.count);
        made->start_m = further_on_m(self, made->way, clear_of_junctions_m(made->way, made->start_m), ahead);
        made->end_m = clear_of_junctions_m(made->way, made->has_route ? made->end_m : made->way->length_m);
        /* The cars stop in the order in which they started. */
        if (made->has_route)
            made->end_m = clear_of_junctions_m(made->way, ahead > 0 ? further_on_m(self, made->way, made->end_m, ahead)
                                                                    : made->end_m - QUEUE_SPACING_M * round);
        if (is_on_lane && made->start_m <= made->way->length_m)
            made->start = roadside_place(made->way, made->start_m, 0);
    }
    ARRAY_FREE(&way.lanes);
    return is_well;
}

const json_t *plan_seat_entry(const plan *self, unsigned position)
{
    const json_t *seats = json_object_get(self->script->file.root, "seats");
    return json_array_get(seats, position % MAX(json_array_size(seats), 1));
}

static bool lay_seat(plan *self, unsigned position, error *err)
{
    const json_t *entry = plan_seat_entry(self, position);
    unsigned round = position / (unsigned)json_array_size(json_object_get(self->script->file.root, "seats"));
    itinerary *made = g_new0(itinerary, 1);
    g_ptr_array_set_size(self->seats, (int)MAX(self->seats->len, position + 1));
    self->seats->pdata[position] = made;
    if (!lay_itinerary(self, entry, position, round, 0, made, err))
        return false;
    int side = kerb_side_of(self->town);
    if (json_flag_or(entry, "park", false) && made->has_route && round == 0)
        made->end_left_m = side * fmax(KERB_GAP_M, roadside_at(made->way, made->end_m, side).kerb_m - KERB_GAP_M -
                                                       body_shape_of(BODY_VAN)->width_m / 2);
    return made->has_route || !json_flag_or(entry, "park", false) ||
           json_file_refuse(&self->script->file, entry, "park", err, "it needs a \"route\", at whose end to park");
}

const itinerary *plan_seat(plan *self, unsigned position)
{
    error ignored;
    if (plan_seat_entry(self, position) == NULL)
        return NULL;
    if (position >= self->seats->len || self->seats->pdata[position] == NULL)
        lay_seat(self, position, &ignored);
    return self->seats->pdata[position];
}

static bool find_point(const plan *self, const json_t *place, city_place *found, error *err)
{
    if (!check_place(self, place, err))
        return false;
    if (json_object_get(place, "before_m") == NULL && place_coordinates(self->town, place, found))
        return true;
    trail way = {.script = self->script, .town = self->town};
    bool is_found = trail_begin(&way, place, err);
    if (is_found) {
        double back_m = json_number_or(place, "before_m", 0) - way.along_m;
        double added_m = route_extend_back(self->town, &way.lanes, back_m);
        journey *line = journey_create(self->town, way.lanes.items, way.lanes.count);
        *found = roadside_place(line, added_m - back_m, 0);
        journey_free(line);
    }
    ARRAY_FREE(&way.lanes);
    return is_found;
}

static bool lay_walk(const plan *self, const json_t *entry, itinerary *made, error *err)
{
    size_t index;
    json_t *place;
    json_array_foreach (json_object_get(entry, "route"), index, place) {
        city_place step = {0};
        if (!find_point(self, place, &step, err))
            return false;
        ARRAY_PUSH(&made->footsteps, step.at);
    }
    return find_point(self, json_object_get(entry, "start"), &made->start, err);
}

static bool lay_ahead_of_seat(plan *self, const json_t *entry, itinerary *made, error *err)
{
    const itinerary *led = plan_seat(self, (unsigned)json_number_or(entry, "ahead_of_seat", 1) - 1);
    if (led == NULL || !led->has_route)
        return json_file_refuse(&self->script->file, entry, "ahead_of_seat", err, "that seat needs a \"route\"");
    city_route lanes = {0};
    journey_list_lanes(led->way, 0, INFINITY, &lanes);
    route_extend(self->town, &lanes, ACTOR_RUN_M / 10);
    made->way = journey_create(self->town, lanes.items, lanes.count);
    ARRAY_FREE(&lanes);
    made->start_m = fmin(led->start_m + json_number_or(entry, "ahead_m", ACTOR_LEAD_M), made->way->length_m);
    made->end_m = clear_of_junctions_m(made->way, made->way->length_m);
    made->start = roadside_place(made->way, made->start_m, 0);
    return true;
}

static bool lay_actor(plan *self, const json_t *entry, error *err)
{
    static const char *const walkers[] = {"pedestrian", "child", NULL};
    itinerary *made = g_new0(itinerary, 1);
    g_ptr_array_add(self->actors, made);
    bool walks = json_choice_or(entry, "body", walkers, -1) >= 0;
    if (json_object_get(entry, "ahead_of_seat") != NULL && json_object_get(entry, "start") == NULL && !walks)
        return lay_ahead_of_seat(self, entry, made, err);
    if (json_object_get(entry, "start") == NULL || json_object_get(entry, "ahead_of_seat") != NULL)
        return json_file_refuse(&self->script->file, entry, NULL, err,
                                "it needs a \"start\" or, for a vehicle, \"ahead_of_seat\" in its place");
    return walks ? lay_walk(self, entry, made, err) : lay_itinerary(self, entry, 0, 0, ACTOR_RUN_M, made, err);
}

static bool note_point(plan *self, const json_t *holder, error *err)
{
    json_t *place = json_object_get(holder, "place");
    city_place found = {0};
    if (place != NULL && !find_point(self, place, &found, err))
        return false;
    g_hash_table_insert(self->points, place, g_memdup2(&found.at, sizeof found.at));
    return true;
}

static bool lay_all(plan *self, error *err)
{
    const json_t *root = self->script->file.root;
    size_t index, inner;
    json_t *entry, *action;
    json_array_foreach (json_object_get(root, "seats"), index, entry)
        if (!lay_seat(self, (unsigned)index, err))
            return false;
    json_array_foreach (json_object_get(root, "actors"), index, entry)
        if (!lay_actor(self, entry, err))
            return false;
    json_array_foreach (json_object_get(root, "events"), index, entry) {
        if (!note_point(self, json_object_get(entry, "when"), err))
            return false;
        json_array_foreach (json_object_get(entry, "do"), inner, action)
            if (!note_point(self, action, err))
                return false;
    }
    return true;
}

plan *plan_create(const scenario *script, const city *town, error *err)
{
    plan *self = g_new0(plan, 1);
    *self = (plan){script, town, g_ptr_array_new_with_free_func(itinerary_free),
                   g_ptr_array_new_with_free_func(itinerary_free), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (lay_all(self, err))
        return self;
    plan_free(self);
    return NULL;
}

void plan_free(plan *self)
{
    if (self == NULL)
        return;
    g_ptr_array_unref(self->seats);
    g_ptr_array_unref(self->actors);
    g_hash_table_unref(self->points);
    g_free(self);
}

const itinerary *plan_actor(const plan *self, size_t index)
{
    return self->actors->pdata[index];
}

xyz plan_place(const plan *self, const json_t *place)
{
    return *(const xyz *)g_hash_table_lookup(self->points, place);
}
