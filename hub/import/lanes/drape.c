/* Lays a movement on its junction's surface. */
#include "lanes/plan.h"

#include "city/outline.h"

#define DRAPE_STEP_M 2.0

void path_drape(path *line, city_line outline)
{
    if (outline.count < 3 || outline_is_level(outline))
        return;
    path draped = {0};
    path_add(&draped, line->items[0].at);
    for (size_t i = 1; i < line->count; i++) {
        int steps = (int)ceil((line->items[i].along_m - line->items[i - 1].along_m) / DRAPE_STEP_M);
        for (int step = 1; step <= steps; step++) {
            xyz at = step < steps ? xyz_mix(line->items[i - 1].at, line->items[i].at, (double)step / steps)
                                  : line->items[i].at;
            if (step < steps || i + 1 < line->count)
                at.z = outline_nearest(outline, xy_of(at)).at.z;
            path_add(&draped, at);
        }
    }
    ARRAY_FREE(line);
    *line = draped;
}
