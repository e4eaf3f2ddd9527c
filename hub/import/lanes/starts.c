/* Where drivers appear: in a queue on a plain street near the middle, or by a node tagged causeway:start=HEADING. */
#include "city/frontier.h"
#include "city/line.h"
#include "lanes/network.h"
#include "osm/tags.h"

#define QUEUE_GAP_M 9.0
#define SIDE_GAP_M 5.0
#define LEAST_GAP_M 5.5
#define END_CLEARANCE_M 4.0
#define FIRST_PLACE_M 42.0 /* from the start of its lane, which leaves room for others behind */
#define RUN_UP_M 20.0
#define SNAP_M 20.0
#define UNFIT_M 1e6F /* distances that a lane's faults count as */
#define AWKWARD_M 3000.0F
#define SHORT_M 300.0F

enum {
    START_COUNT = 128,
    ROW_PLACES = 8,
};

typedef ARRAY(city_place) place_list;

static bool find_tagged_start(const osm_map *map, const terrain *land, city_place *start)
{
    for (const osm_node *node = map->nodes.items; node < map->nodes.items + map->nodes.count; node++) {
        double heading_deg = 0;
        if (node->tags.count > 0 && osm_parse_number(osm_tag(map, node->tags, "causeway:start"), &heading_deg) &&
            xy_length(node->at) <= xy_distance(map->low, map->high)) {
            *start = (city_place){xyz_at(node->at, terrain_height(land, node->at)), angle_wrap(radians(heading_deg))};
            return true;
        }
    }
    return false;
}

static float awkwardness_m(const city *town, const city_lane *lane)
{
    const city_road *road = &town->roads[lane->road];
    bool is_awkward = road->class == ROAD_MOTORWAY || road->class >= ROAD_LIVING_STREET ||
                      road->flags & (ROAD_TUNNEL | ROAD_COVERED | ROAD_BRIDGE | ROAD_ROUNDABOUT | ROAD_SLIP);
    return (lane->flags & LANE_CORE ? 0 : UNFIT_M) + (is_awkward ? AWKWARD_M : 0);
}

static double cost_as_first_m(const city *town, const city_lane *lane, const line_foot *foot, const city_place *wish)
{
    if (wish)
        return foot->distance_m + SIDE_GAP_M * (1 - xy_dot(foot->pose.forward, xy_from_heading(wish->heading_rad)));
    uint32_t kerbward = town->side == DRIVE_ON_RIGHT ? lane->right : lane->left;
    return foot->distance_m + awkwardness_m(town, lane) + (kerbward != CITY_NONE ? SHORT_M : 0) +
           SHORT_M * clamp((FIRST_PLACE_M + RUN_UP_M - lane->stop_m) / RUN_UP_M, 0, INFINITY);
}

/* With no wish, the middle of the map is wished for. */
static const city_lane *choose_first_lane(const city *town, const city_place *wish, line_foot *foot)
{
    const city_lane *best = town->lanes;
    double least_m = INFINITY;
    for (const city_lane *lane = town->lanes; lane < town->lanes + town->lane_count && !lane_is_movement(lane);
         lane++) {
        line_foot own = line_nearest(city_line_of(town, lane->line), wish ? xy_of(wish->at) : (xy){0, 0});
        double cost_m = cost_as_first_m(town, lane, &own, wish);
        if (cost_m < least_m) {
            least_m = cost_m;
            best = lane;
            *foot = own;
        }
    }
    return best;
}

static void add_if_clear(place_list *places, line_pose pose)
{
    for (size_t i = 0; i < places->count; i++)
        if (xyz_length(xyz_sub(places->items[i].at, pose.at)) < LEAST_GAP_M)
            return;
    ARRAY_PUSH(places, (city_place){pose.at, xy_heading(pose.forward)});
}

static void queue_back_from(place_list *places, const city *town, const city_lane *lane, double front_m, int most)
{
    for (int i = 0; i < most && places->count < START_COUNT && front_m - i * QUEUE_GAP_M >= END_CLEARANCE_M; i++)
        add_if_clear(places, line_pose_at(city_line_of(town, lane->line), front_m - i * QUEUE_GAP_M));
}

static void fill_nearby_lanes(place_list *places, const city *town)
{
    xyz first = places->items[0].at;
    frontier nearest = {0};
    for (uint32_t i = 0; i < town->lane_count && !lane_is_movement(&town->lanes[i]); i++)
        frontier_add(&nearest, i,
                     (float)line_nearest(city_line_of(town, town->lanes[i].line), xy_of(first)).distance_m +
                         awkwardness_m(town, &town->lanes[i]));
    while (nearest.count > 0 && places->count < START_COUNT) {
        const city_lane *lane = &town->lanes[frontier_take(&nearest).place];
        double abreast_m = line_nearest(city_line_of(town, lane->line), xy_of(first)).along_m;
        queue_back_from(places, town, lane, fmin(abreast_m + ROW_PLACES * QUEUE_GAP_M, lane->stop_m - END_CLEARANCE_M),
                        2 * ROW_PLACES);
    }
    ARRAY_FREE(&nearest);
}

static void line_up_in_rows(place_list *places, city_place first, const terrain *land)
{
    for (int i = 0; i < START_COUNT; i++) {
        div_t cell = div(i, ROW_PLACES);
        xy at = xy_add(xy_of(first.at), xy_to_world((xy){-cell.quot * QUEUE_GAP_M, cell.rem * SIDE_GAP_M},
                                                    xy_from_heading(first.heading_rad)));
        ARRAY_PUSH(places, (city_place){xyz_at(at, terrain_height(land, at)), first.heading_rad});
    }
}

void network_place_starts(city *town, const osm_map *map, const terrain *land)
{
    city_place wish;
    bool is_tagged = find_tagged_start(map, land, &wish);
    line_foot foot = {0};
    const city_lane *lane = choose_first_lane(town, is_tagged ? &wish : NULL, &foot);
    place_list places = {0};
    if (is_tagged && foot.distance_m > SNAP_M) {
        line_up_in_rows(&places, wish, land);
    } else {
        double last_m = fmax(lane->stop_m - RUN_UP_M, lane->length_m / 2);
        double front_m = is_tagged ? foot.along_m : fmin(fmax(foot.along_m, FIRST_PLACE_M), last_m);
        add_if_clear(&places, line_pose_at(city_line_of(town, lane->line), front_m));
        queue_back_from(&places, town, lane, front_m, ROW_PLACES);
        fill_nearby_lanes(&places, town);
    }
    town->starts = places.items;
    town->start_count = (uint32_t)places.count;
}
