#include "surfaces/surfaces.h"

#include "surfaces/layout.h"
#include "surfaces/structures.h"

#include <string.h>

#define FINEST_STRAY_M 0.06
#define FINEST_SAG_M 0.008

enum {
    COLOUR_COUNT = (IN_TUNNEL + 1) * COLOURS_PER_STRUCTURE
};

/* What is known of a mosaic's vertex while one level is made. */
typedef struct vertex_note {
    xyz normal;
    uint32_t index; /* in the mesher, for `colour` */
    uint8_t colour;
    bool is_by_pavement;
} vertex_note;

typedef struct sheet_pass {
    site *site;
    int sheet, level;
    vertex_note *notes;
    int32_t firsts[COLOUR_COUNT]; /* the triangles of each colour are a chain, by their first edges */
    int32_t *nexts;               /* by triangle */
} sheet_pass;

static xyz surface_point(const sheet_pass *self, int32_t edge, uint8_t colour)
{
    int32_t vertex = self->site->sheet.edges.items[edge].from;
    xyz point = mosaic_position(&self->site->sheet, vertex);
    if (cover_in(colour) != COVER_NONE)
        point.z += cover_rise_m(cover_in(colour), self->notes[vertex].is_by_pavement, self->level);
    return point;
}

static void take_notes(sheet_pass *self)
{
    const mosaic *sheet = &self->site->sheet;
    memset(self->firsts, MOSAIC_NONE, sizeof self->firsts);
    memset(self->notes, 0, sheet->vertices.count * sizeof *self->notes);
    for (int32_t edge = (int32_t)sheet->edges.count - 3; edge >= 0; edge -= 3) {
        uint8_t colour = mosaic_colour_of(sheet, edge);
        if (cover_in(colour) == COVER_NONE)
            continue;
        self->nexts[edge / 3] = self->firsts[colour];
        self->firsts[colour] = edge;
        const mosaic_edge *corners = &sheet->edges.items[edge];
        xyz first = mosaic_position(sheet, corners[0].from);
        xyz normal = xyz_cross(xyz_sub(mosaic_position(sheet, corners[1].from), first),
                               xyz_sub(mosaic_position(sheet, corners[2].from), first));
        for (int i = 0; i < 3; i++) {
            vertex_note *note = &self->notes[corners[i].from];
            note->normal = xyz_add(note->normal, normal);
            note->is_by_pavement |= cover_in(colour) == COVER_PAVED;
        }
    }
}

static uint32_t shared_vertex(sheet_pass *self, int32_t edge, uint8_t colour)
{
    vertex_note *note = &self->notes[self->site->sheet.edges.items[edge].from];
    if (note->colour != colour) {
        finish look = cover_finish(cover_in(colour));
        look.variant = structure_in(colour) == IN_TUNNEL ? VARIANT_INDOORS : 0;
        xyz point = surface_point(self, edge, colour);
        note->colour = colour;
        note->index = mesher_add_vertex(&self->site->levels[self->level], look, point, xyz_unit(note->normal),
                                        xy_sub(xy_of(point), self->site->box.low));
    }
    return note->index;
}

/* A bridge's soffit, or a tunnel's ceiling. */
static void add_underside(sheet_pass *self, int32_t edge, structure carried)
{
    xyz corners[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = surface_point(self, edge + 2 - i, COVER_NONE);
        corners[i].z = carried == IN_TUNNEL ? tunnel_ceiling_m(self->site, corners[i]) : corners[i].z - DECK_DEPTH_M;
    }
    mesher_add_face(&self->site->levels[self->level], carried == IN_TUNNEL ? TUNNEL_LINING : CONCRETE, corners, 3);
}

static void add_triangle(sheet_pass *self, int32_t edge, uint8_t colour)
{
    uint32_t a = shared_vertex(self, edge, colour);
    uint32_t b = shared_vertex(self, edge + 1, colour);
    uint32_t c = shared_vertex(self, edge + 2, colour);
    mesher_add_triangle(&self->site->levels[self->level], RUN_GROUND, a, b, c);
    if (structure_in(colour) == ON_BRIDGE || structure_in(colour) == IN_TUNNEL)
        add_underside(self, edge, structure_in(colour));
}

static uint8_t with_pavement_as_road(uint8_t colour)
{
    return cover_in(colour) == COVER_PAVED ? (uint8_t)(colour + COVER_ASPHALT - COVER_PAVED) : colour;
}

static void add_borders(sheet_pass *self, int32_t first, uint8_t left)
{
    const mosaic *sheet = &self->site->sheet;
    for (int32_t edge = first; edge < first + 3; edge++) {
        int32_t twin = sheet->edges.items[edge].twin;
        uint8_t right = mosaic_colour_of(sheet, twin);
        /* The next sector's cover is not known, so a pavement gets a kerb there, hidden if the pavement carries on. */
        if (right == MOSAIC_OUTSIDE)
            right = with_pavement_as_road(left);
        if (right == left)
            continue;
        xyz from = surface_point(self, edge, left);
        xyz to = surface_point(self, twin, left);
        build_border(self->site, &(border){self->sheet,
                                           self->level,
                                           xy_of(from),
                                           xy_of(to),
                                           left,
                                           right,
                                           {from.z, to.z},
                                           {surface_point(self, edge, right).z, surface_point(self, twin, right).z}});
    }
}

static void for_each_triangle(sheet_pass *self, void (*add)(sheet_pass *self, int32_t first_edge, uint8_t colour))
{
    for (int colour = 0; colour < COLOUR_COUNT; colour++)
        for (int32_t edge = self->firsts[colour]; edge != MOSAIC_NONE; edge = self->nexts[edge / 3])
            add(self, edge, (uint8_t)colour);
}

/* From afar, a pavement cannot be told from its road. */
static void merge_pavements(mosaic *sheet)
{
    for (size_t i = 0; i < sheet->colours.count; i++)
        sheet->colours.items[i] = with_pavement_as_road(sheet->colours.items[i]);
}

static void build_sheet(site *self, int sheet, void (*furnish)(site *self))
{
    lay_out_sheet(self, sheet);
    g_autofree vertex_note *notes = g_new(vertex_note, self->sheet.vertices.count);
    g_autofree int32_t *nexts = g_new(int32_t, self->sheet.colours.count);
    for (int level = 0; level < SCENERY_LEVELS; level++) {
        if (level == SCENERY_LEVELS - 1)
            merge_pavements(&self->sheet);
        mosaic_simplify(&self->sheet, greater(level_errors_m[level], FINEST_STRAY_M),
                        greater(level_errors_m[level] / 2, FINEST_SAG_M));
        sheet_pass pass = {.site = self, .sheet = sheet, .level = level, .notes = notes, .nexts = nexts};
        take_notes(&pass);
        for_each_triangle(&pass, add_triangle);
        for_each_triangle(&pass, add_borders);
        if (level == 0 && sheet == GROUND_SHEET)
            furnish(self);
        /* No car drives on the coarser levels, so their decks need less care. */
        self->sheet.has_relief &= sheet == GROUND_SHEET;
    }
}

void build_surfaces(site *self, int sheet_count, void (*furnish)(site *self))
{
    for (int sheet = GROUND_SHEET; sheet < sheet_count; sheet++)
        build_sheet(self, sheet, furnish);
    build_piers(self);
}
