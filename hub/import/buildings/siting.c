#include "buildings/siting.h"

#include "osm/tags.h"

#define SMALLEST_M2 1.0
#define LONGEST_M 3000.0
#define PARTS_SUFFICE_SHARE 0.7 /* of a building's area */
#define INTRUSION_M 0.15        /* into a carriageway; less is let be */
#define LEAST_ROOM_M 1.2        /* from the middle of any road */
#define JUNCTION_ROOM_M 0.45    /* from its outline, for the nose of a turning van */
#define ARCH_HEIGHT_M 4.2
#define OVER_ARCH_M 1.5
#define UNDER_DECK_M 1.2
#define STREET_REACH_M 40.0
#define SHOP_STREET_GAP_M 7.0
#define SHOP_STREET_BUILT_SHARE 0.3
#define HIGHEST_PLINTH_M 1.0
#define OVER_TUNNEL_FOUNDATION_M 0.1 /* so that it does not hang through the ceiling */

static const repair_kind odd_outline = {"odd_building_outline", "buildings with no area, or over 3 km long: left out"};
static const repair_kind on_road = {"building_on_road", "buildings that stand on a road: opened for it"};

static ring outer_ring(const site *self, const feature *thing)
{
    return ring_of_area(self->all->map, &self->all->map->areas.items[thing->object], 0);
}

static bool is_given_as_parts(const site *self, const feature *whole)
{
    ring outline = outer_ring(self, whole);
    double parts_m2 = 0;
    for (size_t i = 0; i < self->features[FEATURE_BUILDING_PART].count; i++) {
        const feature *part = self->features[FEATURE_BUILDING_PART].items[i];
        osm_span tags = self->all->map->areas.items[part->object].tags;
        if (box_holds(whole->box, box_middle(part->box)) && ring_winding(outline, box_middle(part->box)) != 0 &&
            !osm_tag_is_set(self->all->map, tags, "min_height") &&
            !osm_tag_is_set(self->all->map, tags, "building:min_level"))
            parts_m2 += ring_area_m2(outer_ring(self, part));
    }
    return parts_m2 > 0 && parts_m2 > PARTS_SUFFICE_SHARE * ring_area_m2(outline);
}

/* By the pieces that were last gathered. Beside a cutting, the foundation is needed to meet the cutting's wall. */
static double foundation_m(const site *self)
{
    unsigned structures = 0;
    for (size_t i = 0; i < self->nearby.count; i++)
        structures |= 1U << self->nearby.items[i].piece->structure;
    return (structures & 1U << IN_TUNNEL) && !(structures & 1U << ON_WALLS) ? OVER_TUNNEL_FOUNDATION_M : FOUNDATION_M;
}

static void set_on_ground(const site *self, building *house)
{
    double lowest_m = INFINITY;
    double highest_m = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double z_m = site_height(self, GROUND_SHEET, frame_corner(house->frame, corner));
        lowest_m = lesser(lowest_m, z_m);
        highest_m = greater(highest_m, z_m);
    }
    house->floor_z_m = greater(mix(lowest_m, highest_m, 0.5), highest_m - HIGHEST_PLINTH_M) + KERB_HEIGHT_M;
    house->bottom_z_m =
        house->design.base_m > 0 ? house->floor_z_m + house->design.base_m : lowest_m - foundation_m(self);
    house->eaves_z_m = house->floor_z_m + house->design.eaves_m;
}

static double box_gap_m(plan_box box, xy point)
{
    return xy_distance(point, (xy){clamp(point.x, box.low.x, box.high.x), clamp(point.y, box.low.y, box.high.y)});
}

/* A building faces the nearest street rather than its own driveway. */
static void face_street(const site *self, building *house)
{
    xy middle = house->frame.middle;
    double least_m = STREET_REACH_M + house->frame.half_length_m;
    const city_road *street = NULL;
    plan_box reach = box_around(middle, least_m);
    sieve_search search = sieve_search_of(&self->piece_sieve, reach);
    for (size_t i; sieve_next(&search, &i);) {
        const piece *next = self->pieces.items[i].piece;
        if (!boxes_meet(next->box, reach) || next->road == NULL || next->structure == IN_TUNNEL)
            continue;
        double handicap_m = next->road->class == ROAD_SERVICE ? STREET_REACH_M / 2 : 0;
        if (box_gap_m(next->box, middle) + handicap_m >= least_m)
            continue;
        piece_foot foot = piece_nearest(next, middle);
        if (foot.gap_m + handicap_m < least_m) {
            least_m = foot.gap_m + handicap_m;
            reach = box_around(middle, least_m);
            street = next->road;
            house->to_street = xy_unit(xy_sub(xy_of(foot.at), middle));
        }
    }
    house->has_shops = street != NULL && street->class <= ROAD_TERTIARY && street->class != ROAD_MOTORWAY &&
                       least_m < SHOP_STREET_GAP_M + house->frame.half_length_m &&
                       self->plot->built_share > SHOP_STREET_BUILT_SHARE &&
                       house->design.walls.material == MATERIAL_FACADE_FLATS;
}

static bool holds_shop(const site *self, const building *house, ring outline)
{
    for (size_t i = 0; i < self->features[FEATURE_SHOP].count; i++) {
        xy shop = self->features[FEATURE_SHOP].items[i]->box.low;
        if (box_holds(house->box, shop) && ring_winding(outline, shop) != 0)
            return true;
    }
    return osm_tag_is_set(self->all->map, house->area->tags, "shop");
}

bool building_is_level_with(const building *self, const piece *road, double *road_z_m)
{
    double lowest_m = INFINITY;
    double highest_m = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double z_m = piece_nearest(road, frame_corner(self->frame, corner)).at.z;
        lowest_m = lesser(lowest_m, z_m);
        highest_m = greater(highest_m, z_m);
    }
    *road_z_m = highest_m;
    return highest_m > self->bottom_z_m - ARCH_HEIGHT_M &&
           lowest_m < self->eaves_z_m + self->design.roof_rise_m + UNDER_DECK_M;
}

/* From the building to a road's middle or a junction's outline: 0 where they overlap, and at most `reach_m`. */
static double gap_to_line_m(const site *self, const building *house, const piece *road, double reach_m)
{
    double least_m = reach_m;
    int winding = 0;
    plan_box reach = box_grown(house->box, reach_m);
    uint32_t segments = road->line.count - piece_is_ribbon(road);
    for (uint32_t number = 0; number < house->area->rings.count; number++) {
        ring outline = ring_of_area(self->all->map, house->area, number);
        for (uint32_t i = 0; i < segments && least_m > 0; i++) {
            xy from = xy_of(road->line.points[i].at);
            xy to = xy_of(road->line.points[i + 1 < road->line.count ? i + 1 : 0].at);
            if (boxes_meet(reach, box_between(from, to)))
                least_m = ring_gap_m(outline, from, to, least_m);
        }
        winding += ring_winding(outline, xy_of(road->line.points[0].at));
    }
    return winding > 0 ? 0 : least_m;
}

static void make_way_for(const site *self, building *house, const piece *road)
{
    double reach_m = piece_is_ribbon(road) ? greater(road->half_width_m - INTRUSION_M, LEAST_ROOM_M) : JUNCTION_ROOM_M;
    double gap_m = gap_to_line_m(self, house, road, reach_m);
    xy corner = ring_of_area(self->all->map, house->area, 0).points[0];
    bool overlaps = gap_m < reach_m || (!piece_is_ribbon(road) && outline_holds(road->line, corner));
    double road_z_m;
    if (!overlaps || !building_is_level_with(house, road, &road_z_m))
        return;
    house->is_on_road = true;
    if (gap_m == 0 && road->road != NULL)
        house->arch_z_m = fmax(house->arch_z_m, road_z_m + ARCH_HEIGHT_M);
    house->highest_road_z_m = fmax(house->highest_road_z_m, road_z_m);
}

/* A building that a road passes through bridges it. One that a road only clips loses that corner. */
static void make_way_for_roads(site *self, building *house)
{
    house->arch_z_m = house->highest_road_z_m = NAN;
    for (size_t i = 0; i < self->nearby.count; i++)
        make_way_for(self, house, self->nearby.items[i].piece);
    if (isnan(house->arch_z_m)) {
        house->arch_z_m = house->eaves_z_m;
        return;
    }
    house->arch_z_m = house->highest_road_z_m + ARCH_HEIGHT_M;
    if (house->design.is_height_guessed && house->highest_road_z_m < house->floor_z_m + OVER_ARCH_M)
        house->eaves_z_m = greater(house->eaves_z_m, house->arch_z_m + OVER_ARCH_M);
    house->arch_z_m = lesser(house->arch_z_m, house->eaves_z_m);
}

/* These countries build in brick, as Britain does. */
static city_style building_style_of(const city *town)
{
    return osm_value_in(town->country, "IE|NL|BE") ? STYLE_BRITISH : town->style;
}

static void add_building(site *self, const feature *thing, building_list *buildings, repairs *report)
{
    const osm_area *area = &self->all->map->areas.items[thing->object];
    ring outline = outer_ring(self, thing);
    building house = {.area = area, .box = thing->box, .frame = frame_round(outline), .area_m2 = ring_area_m2(outline)};
    if (house.area_m2 < SMALLEST_M2 || xy_distance(thing->box.low, thing->box.high) > LONGEST_M) {
        repairs_note(report, &odd_outline, area->source.type, area->source.id);
        return;
    }
    building_setting setting = {building_style_of(self->town), hash_bytes(0, &self->box, sizeof self->box),
                                house.area_m2, 2 * house.frame.half_width_m, self->plot->built_share};
    house.design = design_building(self->all->map, area, setting, report);
    site_gather(self, house.box);
    set_on_ground(self, &house);
    face_street(self, &house);
    house.has_shops |= may_have_shops(house.design.walls.material) && holds_shop(self, &house, outline);
    make_way_for_roads(self, &house);
    if (house.is_on_road)
        repairs_note(report, &on_road, area->source.type, area->source.id);
    ARRAY_PUSH(buildings, house);
}

void site_buildings(site *self, building_list *buildings, repairs *report)
{
    buildings->count = 0;
    for (feature_kind kind = FEATURE_BUILDING; kind <= FEATURE_BUILDING_PART; kind++) {
        for (size_t i = 0; i < self->features[kind].count; i++) {
            const feature *thing = self->features[kind].items[i];
            if (site_owns(self, thing->box) && (kind == FEATURE_BUILDING_PART || !is_given_as_parts(self, thing)))
                add_building(self, thing, buildings, report);
        }
    }
}
