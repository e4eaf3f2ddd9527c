#include "markings/bays.h"

#include "markings/brush.h"
#include "osm/tags.h"

#define BAY_WIDTH_M 2.5
#define BAY_DEPTH_M 4.8
#define BAY_LINE ((line_style){.width_m = 0.1})
#define STRAIGHT_COSINE 0.995 /* between the lines on the two sides of a bay */
#define ROAD_ROOM_M 0.5
#define OVERLAP_M 1.5 /* that two bays may have, back to back */

typedef struct bay_line {
    xy mouth, back;
} bay_line;

static bool is_marked_car_park(const osm_map *map, const feature *cover)
{
    osm_span tags = map->areas.items[cover->object].tags;
    return cover->layer == LAYER_PARKING && osm_tag_is(map, tags, "amenity", "parking") &&
           !osm_tag_is(map, tags, "markings", "no");
}

static bool is_in_car_park(const site *self, xy point)
{
    const osm_map *map = self->all->map;
    for (size_t i = 0; i < self->features[FEATURE_COVER].count; i++) {
        const feature *cover = self->features[FEATURE_COVER].items[i];
        if (box_holds(cover->box, point) && is_marked_car_park(map, cover) &&
            area_holds(map, &map->areas.items[cover->object], point))
            return true;
    }
    return false;
}

/* Where the bays of two aisles would overlap, the longer aisle keeps its own. */
static double room_for_m(const piece *other, const city_road *aisle)
{
    bool is_first =
        other->road != NULL && other->road->class == ROAD_SERVICE && other->road->length_m > aisle->length_m;
    return is_first ? BAY_DEPTH_M - OVERLAP_M : ROAD_ROOM_M;
}

static bool is_free(site *self, const piece *aisle, xy point)
{
    if (!is_in_car_park(self, point) || site_is_built_on(self, point))
        return false;
    site_gather(self, box_around(point, BAY_DEPTH_M));
    for (size_t i = 0; i < self->nearby.count; i++) {
        const piece *other = self->nearby.items[i].piece;
        if (other->road != aisle->road && other->structure != IN_TUNNEL &&
            piece_nearest(other, point).beyond_m < room_for_m(other, aisle->road))
            return false;
    }
    return true;
}

/* `side` is 1 for the left, and -1 for the right. */
static bay_line line_at(const site *self, const piece *aisle, int number, int side)
{
    line_pose pose = line_pose_at(city_line_of(self->town, aisle->road->line), number * BAY_WIDTH_M);
    xy outward = xy_scale(xy_left(pose.forward), side);
    xy mouth = xy_add_scaled(xy_of(pose.at), outward, aisle->half_width_m);
    return (bay_line){mouth, xy_add_scaled(mouth, outward, BAY_DEPTH_M)};
}

/* Between the line of that number and the next. */
static bool has_bay(site *self, const piece *aisle, int number, int side)
{
    if (number < 0 || (number + 1) * BAY_WIDTH_M > aisle->road->length_m)
        return false;
    bay_line first = line_at(self, aisle, number, side);
    bay_line second = line_at(self, aisle, number + 1, side);
    return xy_dot(xy_sub(first.back, first.mouth), xy_sub(second.back, second.mouth)) >
               STRAIGHT_COSINE * square(BAY_DEPTH_M) &&
           is_free(self, aisle, first.back) && is_free(self, aisle, second.back) &&
           is_free(self, aisle, xy_mix(first.mouth, second.mouth, 0.5));
}

static void paint_line(site *self, xy from, xy to)
{
    city_point ends[] = {{.at = xyz_at(from, site_height(self, GROUND_SHEET, from))},
                         {.at = xyz_at(to, site_height(self, GROUND_SHEET, to))}};
    line_measure(ends, COUNT_OF(ends));
    brush tool = {.site = self, .line = {ends, COUNT_OF(ends)}, .to_m = INFINITY, .level_count = 1};
    brush_along(&tool, BAY_LINE, 0, 0, ends[1].along_m);
}

static bool is_by_car_park(const site *self, const piece *aisle)
{
    for (size_t i = 0; i < self->features[FEATURE_COVER].count; i++) {
        const feature *cover = self->features[FEATURE_COVER].items[i];
        if (cover->layer == LAYER_PARKING && boxes_meet(cover->box, aisle->box))
            return true;
    }
    return false;
}

void paint_bays(site *self, const piece *aisle)
{
    if (aisle->road->class != ROAD_SERVICE || aisle->road->surface == ROAD_GRAVEL || aisle->structure != ON_GROUND ||
        aisle->left_verge_m + aisle->right_verge_m > 0 || !is_by_car_park(self, aisle))
        return;
    int first = (int)ceil(aisle->line.points[0].along_m / BAY_WIDTH_M);
    for (int side = -1; side <= 1; side += 2) {
        bool has_last = has_bay(self, aisle, first - 1, side);
        for (int number = first; number * BAY_WIDTH_M < line_length_m(aisle->line); number++) {
            bool has_next = has_bay(self, aisle, number, side);
            bay_line line = line_at(self, aisle, number, side);
            if (has_last || has_next)
                paint_line(self, line.mouth, line.back);
            has_last = has_next;
        }
    }
}
