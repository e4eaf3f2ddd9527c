#include "markings/markings.h"

#include "markings/bays.h"
#include "markings/junction_paint.h"
#include "markings/road_paint.h"

void build_markings(site *self)
{
    marking_code code = marking_code_of(self->town);
    for (size_t i = 0; i < self->pieces.count; i++) {
        const piece *part = self->pieces.items[i].piece;
        if (!site_owns(self, part->box))
            continue;
        if (part->road != NULL) {
            paint_road(self, &code, part);
            paint_bays(self, part);
        } else if (!piece_is_ribbon(part)) {
            paint_junction(self, &code, part);
        }
    }
}
