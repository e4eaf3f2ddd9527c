#include "furniture/furniture.h"
#include "furniture/standing.h"
#include "surfaces/structures.h"

#define LAMP_SPACING_M 34.0
#define TUNNEL_LAMP_SPACING_M 9.0
#define MAIN_LAMP_HEIGHT_M 9.0F
#define SIDE_LAMP_HEIGHT_M 6.5F
#define MAPPED_LAMP_REACH_M 12.0

static bool has_mapped_lamp_near(const site *self, xy place)
{
    for (size_t i = 0; i < self->features[FEATURE_LAMP].count; i++)
        if (xy_distance(self->features[FEATURE_LAMP].items[i]->box.low, place) < LAMP_SPACING_M / 2)
            return true;
    return false;
}

static bool place_lamp(site *self, xyz foot, xy to_road, const city_road *road)
{
    if (is_crowded(self, xy_of(foot), 2 * POLE_SPACING_M) || !has_standing_room(self, foot, POLE_ROOM_M))
        return false;
    add_fixture(self,
                (scenery_fixture){.kind = FIXTURE_LAMP,
                                  .heading_rad = (float)xy_heading(to_road),
                                  .height_m = road->class <= ROAD_TERTIARY ? MAIN_LAMP_HEIGHT_M : SIDE_LAMP_HEIGHT_M},
                foot);
    return true;
}

/* On alternate sides of a two-way road, and on the kerb side of a one-way one. */
static void place_road_lamps(site *self, const piece *part)
{
    const city_road *road = part->road;
    int count = (int)lrint(road->length_m / LAMP_SPACING_M);
    for (int i = 0; i < count && (road->flags & ROAD_LIT) && part->structure != IN_TUNNEL; i++) {
        double along_m = road->length_m * (i + 0.5) / count;
        if (!piece_holds(part, along_m))
            continue;
        line_pose pose = line_pose_at(part->line, along_m);
        bool is_left = road->flags & ROAD_ONE_WAY ? self->town->side == DRIVE_ON_LEFT : i % 2 == 0;
        xy outward = xy_scale(xy_left(pose.forward), is_left ? 1 : -1);
        for (int tries = 0; tries < 2 && !has_mapped_lamp_near(self, xy_of(pose.at)); tries++) {
            xyz foot = xyz_add(pose.at, xyz_at(xy_scale(outward, road->half_width_m + POLE_SETBACK_M), 0));
            outward = xy_scale(outward, -1);
            if (place_lamp(self, foot, outward, road))
                break;
        }
    }
}

static void place_tunnel_lamps(site *self, const piece *part)
{
    int count = (int)lrint(part->road->length_m / TUNNEL_LAMP_SPACING_M);
    for (int i = 0; i < count; i++) {
        double along_m = part->road->length_m * (i + 0.5) / count;
        if (!piece_holds(part, along_m))
            continue;
        line_pose pose = line_pose_at(part->line, along_m);
        if (site_owns(self, box_around(xy_of(pose.at), 0)))
            add_fixture(self,
                        (scenery_fixture){.kind = FIXTURE_TUNNEL_LAMP, .heading_rad = (float)xy_heading(pose.forward)},
                        xyz_at(xy_of(pose.at), tunnel_ceiling_m(self, pose.at)));
    }
}

/* A road's width is mostly a guess, so a lamp that would stand on it moves to its kerb. */
static void place_mapped_lamp(site *self, xy place)
{
    const piece *nearest = NULL;
    piece_foot foot = {.gap_m = MAPPED_LAMP_REACH_M};
    site_gather(self, box_around(place, MAPPED_LAMP_REACH_M));
    for (size_t i = 0; i < self->nearby.count; i++) {
        const piece *next = self->nearby.items[i].piece;
        piece_foot next_foot = piece_nearest(next, place);
        if (next->road != NULL && next->structure != IN_TUNNEL && next_foot.gap_m < foot.gap_m) {
            nearest = next;
            foot = next_foot;
        }
    }
    if (nearest == NULL)
        return;
    xy to_road = xy_unit(xy_sub(xy_of(foot.at), place));
    place = xy_add_scaled(place, to_road, lesser(foot.gap_m - POLE_SETBACK_M, 0));
    place_lamp(self, xyz_at(place, foot.beyond_m == 0 ? foot.at.z : site_height(self, GROUND_SHEET, place)), to_road,
               nearest->road);
}

void place_lamps(site *self)
{
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (part->road != NULL && site_owns(self, part->box))
            place_road_lamps(self, part);
        if (part->road != NULL && part->structure == IN_TUNNEL)
            place_tunnel_lamps(self, part);
    }
    for (size_t i = 0; i < self->features[FEATURE_LAMP].count; i++)
        if (site_owns(self, self->features[FEATURE_LAMP].items[i]->box))
            place_mapped_lamp(self, self->features[FEATURE_LAMP].items[i]->box.low);
}
