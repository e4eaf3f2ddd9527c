#include "generate/parts.h"

#define RIVER_HALF_WIDTH_M 13.0
#define QUAY_M 16.0
#define SEA_M 500.0
#define SOURCE_BEYOND_TOWN_M 120.0
#define FIELD_M 190.0
#define FIELD_BEYOND_TOWN_M 40.0

/* One outline for the sea and for the river that runs into it, from a pool north of the town. */
static void lay_water(const town_plan *plan)
{
    xy low = plan_point(plan, (grid_place){-plan->reach, -plan->reach}),
       high = plan_point(plan, (grid_place){plan->reach, plan->reach});
    double river_x =
        (plan_point(plan, (grid_place){RIVER_COLUMN, 0}).x + plan_point(plan, (grid_place){RIVER_COLUMN + 1, 0}).x) / 2;
    double west = river_x - RIVER_HALF_WIDTH_M, east = river_x + RIVER_HALF_WIDTH_M;
    double shore = low.y - QUAY_M, source = high.y + SOURCE_BEYOND_TOWN_M, pool_m = 3 * RIVER_HALF_WIDTH_M;
    const xy corners[] = {
        {low.x - SEA_M, shore - SEA_M},
        {high.x + SEA_M, shore - SEA_M},
        {high.x + SEA_M, shore},
        {east, shore},
        {east, source - pool_m},
        {east + pool_m, source},
        {east, source + pool_m},
        {west, source + pool_m},
        {west - pool_m, source},
        {west, source - pool_m},
        {west, shore},
        {low.x - SEA_M, shore},
    };
    pen_ring(plan->pen, corners, COUNT_OF(corners));
    pen_way(plan->pen, "natural=water|name=The Harbour");
}

/* Between the town and each country road. */
static void lay_fields(town_plan *plan, int outwards, const char *first_kind)
{
    xy edge = plan_point(plan, (grid_place){outwards * plan->reach, plan->reach});
    double near_x = edge.x + outwards * FIELD_BEYOND_TOWN_M;
    int count = (int)(edge.y / FIELD_M);
    for (int field = 1; field <= count; field++) {
        plan_box box =
            box_between((xy){near_x, field * FIELD_M}, (xy){near_x + outwards * 2.3 * FIELD_M, (field + 1) * FIELD_M});
        pen_outline(plan->pen, box_grown(box, -3));
        pen_way(plan->pen, "%s", field % 2 != 0 ? first_kind : "landuse=meadow");
    }
}

void shape_landscape(town_plan *plan)
{
    lay_water(plan);
    lay_fields(plan, -1, "natural=wood");
    lay_fields(plan, 1, "landuse=farmland");
    pen_node(plan->pen, plan_point(plan, (grid_place){1 - plan->reach, plan->reach - 1}),
             "natural=peak|name=Beacon Hill|causeway:hill=20|causeway:radius=330");
}
