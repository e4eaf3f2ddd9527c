#include "generate/parts.h"

#define ROUNDABOUT_CLEAR_M 30.0
#define PARK_CHANCE 0.06
#define PARK_TREES 26
#define GARDEN_TREES 4

/* How the plots of a district are built on. Each pair is a least and a most. */
typedef struct district {
    double front_garden_m, depth_m;
    double frontage_m[2], gap_m[2];
    uint32_t levels[2];
    const char *tags;
} district;

static const district town_centre = {0, 17, {12, 24}, {0, 0}, {3, 7}, "building=retail"};
static const district terraces = {2, 11, {14, 26}, {0, 0}, {2, 3}, "building=terrace|roof:shape=gabled"};
static const district flats = {4, 14, {26, 40}, {6, 10}, {4, 6}, "building=apartments"};
static const district gabled_houses = {6, 8.5, {10, 14}, {6, 11}, {2, 2}, "building=house|roof:shape=gabled"};
static const district hipped_houses = {7, 9, {10, 14}, {6, 11}, {1, 2}, "building=house|roof:shape=hipped"};
static const district warehouses = {5, 26, {28, 44}, {8, 14}, {2, 3}, "building=warehouse"};

static const district *district_of(town_plan *plan, grid_place block, int ring)
{
    if (ring <= CENTRE_LINES)
        return &town_centre;
    if (block.row == -plan->reach)
        return &warehouses;
    if (ring <= CENTRE_LINES + 1 + plan->reach / 5)
        return random_chance(&plan->random, 0.75) ? &terraces : &flats;
    return random_chance(&plan->random, 0.5) ? &gabled_houses : &hipped_houses;
}

/* From a street's centre line to the back of its pavement. */
static double street_half_width_m(const town_plan *plan, int line, int ring)
{
    if (line == 0 && ring <= CENTRE_LINES)
        return 10.5;
    return plan_is_artery(plan, line) ? 8 : 7;
}

static plan_box land_of(const town_plan *plan, grid_place block, int ring)
{
    xy low = plan_point(plan, block), high = plan_point(plan, (grid_place){block.column + 1, block.row + 1});
    return (plan_box){
        {low.x + street_half_width_m(plan, block.column, ring), low.y + street_half_width_m(plan, block.row, ring)},
        {high.x - street_half_width_m(plan, block.column + 1, ring),
         high.y - street_half_width_m(plan, block.row + 1, ring)}};
}

static bool crowds_a_roundabout(const town_plan *plan, grid_place block, plan_box plot)
{
    for (int corner = 0; corner < 4; corner++) {
        const plan_crossing *crossing =
            plan_crossing_at(plan, (grid_place){block.column + corner % 2, block.row + corner / 2});
        xy nearest = {clamp(crossing->centre.x, plot.low.x, plot.high.x),
                      clamp(crossing->centre.y, plot.low.y, plot.high.y)};
        if (crossing->radius_m > 0 && xy_distance(nearest, crossing->centre) < ROUNDABOUT_CLEAR_M)
            return true;
    }
    return false;
}

/* Builds along one side of a block, with the block's inside on the left. */
static void build_row(town_plan *plan, grid_place block, const district *kind, xy from, xy to)
{
    double length_m = xy_distance(from, to);
    xy along = xy_unit(xy_sub(to, from));
    for (double at_m = 0; at_m + kind->frontage_m[0] <= length_m;) {
        double end_m = fmin(length_m, at_m + random_between(&plan->random, kind->frontage_m[0], kind->frontage_m[1]));
        if (kind->gap_m[1] == 0 && length_m - end_m < kind->frontage_m[0])
            end_m = length_m;
        plan_box plot =
            box_between(xy_add_scaled(from, along, at_m), xy_add(from, xy_to_world((xy){end_m, kind->depth_m}, along)));
        uint32_t levels = kind->levels[0] + random_below(&plan->random, kind->levels[1] - kind->levels[0] + 1);
        if (!crowds_a_roundabout(plan, block, plot)) {
            pen_outline(plan->pen, plot);
            pen_way(plan->pen, "%s|building:levels=%u", kind->tags, levels);
        }
        at_m = end_m + random_between(&plan->random, kind->gap_m[0], kind->gap_m[1]);
    }
}

static void plant_trees(town_plan *plan, plan_box box, int count)
{
    for (int tree = 0; tree < count; tree++) {
        double x = random_between(&plan->random, box.low.x, box.high.x);
        pen_node(plan->pen, (xy){x, random_between(&plan->random, box.low.y, box.high.y)}, "natural=tree");
    }
}

static void build_block(town_plan *plan, grid_place block, const district *kind, plan_box land)
{
    plan_box front = box_grown(land, -kind->front_garden_m);
    double corner_m = kind->depth_m + kind->gap_m[0];
    build_row(plan, block, kind, front.low, (xy){front.high.x, front.low.y});
    build_row(plan, block, kind, front.high, (xy){front.low.x, front.high.y});
    build_row(plan, block, kind, (xy){front.high.x, front.low.y + corner_m},
              (xy){front.high.x, front.high.y - corner_m});
    build_row(plan, block, kind, (xy){front.low.x, front.high.y - corner_m}, (xy){front.low.x, front.low.y + corner_m});
    if (kind != &town_centre && kind != &warehouses)
        plant_trees(plan, box_grown(front, -(kind->depth_m + 4)), GARDEN_TREES);
}

static void lay_park(town_plan *plan, plan_box land)
{
    pen_outline(plan->pen, land);
    pen_way(plan->pen, "leisure=park");
    plant_trees(plan, box_grown(land, -4), PARK_TREES);
}

static void build_school(town_plan *plan, plan_box land)
{
    pen_outline(plan->pen, land);
    pen_way(plan->pen, "amenity=school|name=Harbour School");
    plan_box yard = box_grown(land, -12);
    pen_outline(plan->pen, (plan_box){yard.low, {yard.high.x, yard.low.y + 16}});
    pen_way(plan->pen, "building=school|building:levels=2|roof:shape=hipped");
    pen_outline(plan->pen, (plan_box){{yard.low.x, yard.low.y + 24}, yard.high});
    pen_way(plan->pen, "leisure=pitch");
}

static void lay_car_park(town_plan *plan, plan_box land)
{
    pen_outline(plan->pen, box_grown(land, -2));
    pen_way(plan->pen, "amenity=parking|parking=surface|surface=asphalt");
    pen_join(plan->pen, plan->car_park_gates[0]);
    pen_join(plan->pen, plan->car_park_gates[1]);
    pen_way(plan->pen, "highway=service|service=parking_aisle|lanes=2|maxspeed=%s", plan_limit(plan, ZONE_SLOW));
}

static void fill_block(town_plan *plan, grid_place block)
{
    /* Blocks are counted from their corner farthest from the centre. */
    int ring = grid_distance((grid_place){block.column + (block.column >= 0), block.row + (block.row >= 0)});
    plan_box land = land_of(plan, block, ring);
    if (grid_is_same(block, SCHOOL_BLOCK))
        build_school(plan, land);
    else if (grid_is_same(block, CAR_PARK_BLOCK))
        lay_car_park(plan, land);
    else if (grid_is_same(block, PARK_BLOCK) || (ring > CENTRE_LINES && random_chance(&plan->random, PARK_CHANCE)))
        lay_park(plan, land);
    else
        build_block(plan, block, district_of(plan, block, ring), land);
}

void fill_blocks(town_plan *plan)
{
    for (int row = -plan->reach; row < plan->reach; row++)
        for (int column = -plan->reach; column < plan->reach; column++)
            if (column != RIVER_COLUMN)
                fill_block(plan, (grid_place){column, row});
}
