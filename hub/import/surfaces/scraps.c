#include "surfaces/scraps.h"

#include "surfaces/cover.h"

#define NARROWEST_VERGE_M 1.1 /* mean widths */
#define NARROWEST_ISLAND_M 0.45
#define NARROWEST_NOSE_M 0.6
#define SPIKE_TANGENT 0.6
#define SMALLEST_LAWN_M2 16.0
#define SMALLEST_ISLAND_M2 1.5

/* Triangles of one colour that hang together. */
typedef struct patch {
    ARRAY(int32_t) triangles;
    double area_m2, border_m;
    bool touches_rim;
    unsigned neighbours; /* a set of 1 << cover */
    uint8_t road_colour; /* of a road beside it */
} patch;

static void take_in(patch *self, const mosaic *sheet, int32_t triangle, bool *is_seen)
{
    xy corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = xy_of(mosaic_position(sheet, sheet->edges.items[3 * triangle + i].from));
    self->area_m2 += ring_area_m2((ring){corners, 3});
    for (int i = 0; i < 3; i++) {
        int32_t next = sheet->edges.items[3 * triangle + i].twin / 3;
        uint8_t colour = sheet->colours.items[next];
        if (colour == MOSAIC_OUTSIDE) {
            self->touches_rim = true;
        } else if (colour != sheet->colours.items[triangle]) {
            self->border_m += xy_distance(corners[i], corners[(i + 1) % 3]);
            self->neighbours |= 1U << cover_in(colour);
            self->road_colour = cover_is_road(cover_in(colour)) ? colour : self->road_colour;
        } else if (!is_seen[next]) {
            is_seen[next] = true;
            ARRAY_PUSH(&self->triangles, next);
        }
    }
}

static void measure(patch *self, const mosaic *sheet, int32_t first, bool *is_seen)
{
    self->triangles.count = 0;
    *self = (patch){.triangles = self->triangles};
    is_seen[first] = true;
    ARRAY_PUSH(&self->triangles, first);
    for (size_t i = 0; i < self->triangles.count; i++)
        take_in(self, sheet, self->triangles.items[i], is_seen);
}

/* A patch on the rim may be the corner of something large, so it must be long to be judged narrow. */
static bool is_scrap(const patch *self, double narrowest_m, double smallest_m2)
{
    if (self->touches_rim && self->area_m2 < 4 * square(narrowest_m))
        return false;
    return 2 * self->area_m2 < narrowest_m * self->border_m || (!self->touches_rim && self->area_m2 < smallest_m2);
}

static uint8_t tidied_colour(const patch *self, uint8_t colour)
{
    bool is_island = self->neighbours != 0 && self->neighbours % (1U << COVER_GRAVEL) == 0;
    if (is_island && is_scrap(self, NARROWEST_ISLAND_M, SMALLEST_ISLAND_M2))
        return self->road_colour;
    bool is_by_pavement = self->neighbours & 1U << COVER_PAVED;
    return colour == COVER_GRASS && is_by_pavement && is_scrap(self, NARROWEST_VERGE_M, SMALLEST_LAWN_M2) ? COVER_PAVED
                                                                                                          : colour;
}

static bool faces_road(const mosaic *sheet, int32_t edge)
{
    return cover_is_road(cover_in(mosaic_colour_of(sheet, sheet->edges.items[edge].twin)));
}

/* Whether the triangle is a thin point with road on both flanks, and this edge as its base. */
static bool is_spike(const mosaic *sheet, int32_t base)
{
    cover kind = cover_in(mosaic_colour_of(sheet, base));
    if (kind == COVER_NONE || kind > COVER_PAVED || !faces_road(sheet, mosaic_next(base)) ||
        !faces_road(sheet, mosaic_previous(base)))
        return false;
    xy tip = xy_of(mosaic_position(sheet, sheet->edges.items[mosaic_previous(base)].from));
    xy one = xy_sub(xy_of(mosaic_position(sheet, sheet->edges.items[base].from)), tip);
    xy other = xy_sub(xy_of(mosaic_position(sheet, sheet->edges.items[mosaic_next(base)].from)), tip);
    double cross_m2 = xy_cross(one, other);
    return cross_m2 < SPIKE_TANGENT * xy_dot(one, other) &&
           cross_m2 < NARROWEST_NOSE_M * greater(xy_length(one), xy_length(other));
}

/* Where two roads merge, the land between them would taper to nothing. */
static void blunt_noses(mosaic *sheet)
{
    for (int32_t first = 0; first < (int32_t)sheet->edges.count; first++) {
        for (int32_t base = first; is_spike(sheet, base);) {
            sheet->colours.items[base / 3] = mosaic_colour_of(sheet, sheet->edges.items[mosaic_next(base)].twin);
            int32_t flank = sheet->edges.items[base].twin;
            base = faces_road(sheet, mosaic_next(flank)) ? mosaic_previous(flank) : mosaic_next(flank);
        }
    }
}

void tidy_scraps(mosaic *sheet)
{
    bool *is_seen = g_new0(bool, sheet->colours.count);
    patch found = {0};
    for (int32_t first = 0; first < (int32_t)sheet->colours.count; first++) {
        uint8_t colour = sheet->colours.items[first];
        if (is_seen[first] || cover_in(colour) == COVER_NONE || cover_in(colour) > COVER_PAVED)
            continue;
        measure(&found, sheet, first, is_seen);
        colour = tidied_colour(&found, colour);
        for (size_t i = 0; i < found.triangles.count; i++)
            sheet->colours.items[found.triangles.items[i]] = colour;
    }
    blunt_noses(sheet);
    ARRAY_FREE(&found.triangles);
    g_free(is_seen);
}
