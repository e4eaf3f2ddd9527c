#include "surfaces/sheets.h"

#include "survey/overlap.h"

static bool sheet_can_take(const site *self, int sheet, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (self->pieces.items[i].sheet == sheet &&
            pieces_overlap_with_gap(self->pieces.items[i].piece, self->pieces.items[index].piece, ONE_SURFACE_M,
                                    INFINITY))
            return false;
    return true;
}

int sheets_assign(site *self)
{
    int count = 1;
    for (size_t i = 0; i < self->pieces.count; i++) {
        if (self->pieces.items[i].piece->structure == ON_GROUND)
            continue;
        int sheet = GROUND_SHEET + 1;
        while (!sheet_can_take(self, sheet, i))
            sheet++;
        self->pieces.items[i].sheet = sheet;
        count = MAX(count, sheet + 1);
    }
    return count;
}

bool sheet_is_in_way_of(const site *self, int sheet, const piece *road)
{
    for (size_t i = 0; i < self->pieces.count; i++)
        if (self->pieces.items[i].sheet == sheet &&
            pieces_overlap_with_gap(self->pieces.items[i].piece, road, 0, LEAST_HEADROOM_M))
            return true;
    return false;
}
