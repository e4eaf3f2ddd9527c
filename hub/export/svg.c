#include "export/export.h"

#include "base/digits.h"
#include "city/box.h"
#include "city/ground_tile.h"
#include "city/line.h"
#include "city/scenery.h"

#include <string.h>

#define MARGIN_M 40.0
#define LETTER_HEIGHT_M 4.0
#define LETTER_WIDTH_M 2.6
#define DECK_ABOVE_M 2.0     /* a surface this far over paint hides it */
#define NAME_SPACING_M 300.0 /* between two labels of one name */

typedef enum plan_layer {
    PLAN_GROUND,
    PLAN_PAINT,
    PLAN_BUILDINGS,
    PLAN_LAYER_COUNT
} plan_layer;

static const char *const layer_openings[PLAN_LAYER_COUNT] = {
    "<g id=\"ground\">",
    "<g id=\"markings\">",
    "<g id=\"buildings\" fill=\"#c2917a\" stroke=\"#333\" stroke-width=\"0.15\" stroke-linejoin=\"round\">",
};

typedef struct side {
    uint32_t from, to;
    bool is_spent;
} side;

typedef struct plan_writer {
    GString *text;
    const scenery_mesh *mesh;
    ARRAY(side) sides;
} plan_writer;

static int compare_sides(const void *first, const void *second)
{
    const side *a = first;
    const side *b = second;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

/* The first side from the vertex, to `to` or beyond, that is not spent; or NULL. */
static side *free_side(const plan_writer *self, uint32_t from, uint32_t to)
{
    size_t low = BISECT(i, self->sides.count, compare_sides(&self->sides.items[i], &(side){from, to, false}) < 0);
    for (; low < self->sides.count && self->sides.items[low].from == from; low++)
        if (!self->sides.items[low].is_spent)
            return &self->sides.items[low];
    return NULL;
}

/* The sides that two of the triangles share are dropped, and the rest are followed round. */
static void append_outlines(plan_writer *self, size_t first, size_t end)
{
    const uint32_t *indices = self->mesh->indices.items;
    self->sides.count = 0;
    ARRAY_RESERVE(&self->sides, end - first);
    for (size_t i = first; i < end; i++)
        ARRAY_PUSH(&self->sides, (side){indices[i], indices[i % 3 == 2 ? i - 2 : i + 1], false});
    qsort(self->sides.items, self->sides.count, sizeof(side), compare_sides);
    for (side *next = self->sides.items; next < self->sides.items + self->sides.count; next++) {
        side *reverse = next->is_spent ? NULL : free_side(self, next->to, next->from);
        if (reverse != NULL && reverse->to == next->from)
            reverse->is_spent = next->is_spent = true;
    }
    for (side *start = self->sides.items; start < self->sides.items + self->sides.count; start++) {
        if (start->is_spent)
            continue;
        for (side *next = start; next != NULL; next = free_side(self, next->to, 0)) {
            const float *position = self->mesh->vertices.items[next->from].position;
            append_real(self->text, next == start ? 'M' : ' ', position[0], 2);
            append_real(self->text, ',', -position[1], 2);
            next->is_spent = true;
        }
        g_string_append_c(self->text, 'z');
    }
}

static const scenery_vertex *first_corner(const scenery_mesh *mesh, size_t index)
{
    return &mesh->vertices.items[mesh->indices.items[index]];
}

static bool look_alike(const scenery_vertex *a, const scenery_vertex *b)
{
    return a->material == b->material && a->variant == b->variant && memcmp(a->tint, b->tint, sizeof a->tint) == 0;
}

static void append_layer(plan_writer *self, plan_layer layer)
{
    const scenery_mesh *mesh = self->mesh;
    const size_t firsts[] = {mesh->first_ground_index, mesh->first_paint_index, 0};
    const size_t ends[] = {mesh->first_paint_index, mesh->indices.count, mesh->first_ground_index};
    for (size_t first = firsts[layer], end = first; first < ends[layer]; first = end) {
        const scenery_vertex *look = first_corner(mesh, first);
        while (end < ends[layer] && look_alike(look, first_corner(mesh, end)))
            end += 3;
        if (layer == PLAN_BUILDINGS && look->material != MATERIAL_FLAT_ROOF && look->material != MATERIAL_TILED_ROOF)
            continue;
        g_string_append(self->text, look->variant & VARIANT_INDOORS ? "<path opacity=\"0.3\"" : "<path");
        if (layer != PLAN_BUILDINGS)
            g_string_append_printf(self->text, " fill=\"#%02x%02x%02x\"", look->tint[0], look->tint[1], look->tint[2]);
        g_string_append(self->text, " d=\"");
        append_outlines(self, first, end);
        g_string_append(self->text, "\"/>\n");
    }
}

static xyz corner_at(const scenery_mesh *mesh, size_t index)
{
    const float *position = first_corner(mesh, index)->position;
    return (xyz){position[0], position[1], position[2]};
}

static ground_tile *surfaces_of(const scenery_mesh *mesh)
{
    size_t count = (mesh->first_paint_index - mesh->first_ground_index) / 3;
    ground_triangle *triangles = g_new0(ground_triangle, count);
    for (size_t i = 0; i < 3 * count; i++)
        triangles[i / 3].corners[i % 3] = corner_at(mesh, mesh->first_ground_index + i);
    ground_tile *surfaces = ground_tile_create(triangles, count, NULL, 0);
    g_free(triangles);
    return surfaces;
}

/* All markings are drawn over all ground, so those under a bridge would show through it. */
static void drop_hidden_paint(scenery_mesh *mesh)
{
    if (mesh->first_paint_index == mesh->indices.count)
        return;
    const double sky_m = 1e5;
    ground_tile *surfaces = surfaces_of(mesh);
    size_t kept = mesh->first_paint_index;
    for (size_t i = kept; i < mesh->indices.count; i += 3) {
        xyz middle =
            xyz_scale(xyz_add(corner_at(mesh, i), xyz_add(corner_at(mesh, i + 1), corner_at(mesh, i + 2))), 1.0 / 3);
        const ground_triangle *top = ground_tile_find(surfaces, xyz_at(xy_of(middle), sky_m), NULL);
        if (top && !(first_corner(mesh, i)->variant & VARIANT_INDOORS) &&
            ground_triangle_point(top, xy_of(middle)).height_m > middle.z + DECK_ABOVE_M)
            continue;
        memmove(&mesh->indices.items[kept], &mesh->indices.items[i], 3 * sizeof *mesh->indices.items);
        kept += 3;
    }
    mesh->indices.count = kept;
    ground_tile_release(surfaces);
}

static bool write_layer(const city *town, const scenery_index *index, plan_layer layer, FILE *stream, error *err)
{
    g_autoptr(GString) text = g_string_new(NULL);
    scenery_mesh mesh;
    plan_writer writer = {.text = text, .mesh = &mesh};
    bool is_read = true;
    fprintf(stream, "%s\n", layer_openings[layer]);
    for (uint32_t i = 0; i < index->sectors.count && is_read; i++) {
        is_read = scenery_load_mesh(town, i, 0, &mesh, err);
        if (layer == PLAN_PAINT)
            drop_hidden_paint(&mesh);
        append_layer(&writer, layer);
        xy origin = scenery_sector_origin(&index->sectors.items[i]);
        if (text->len > 0)
            fprintf(stream, "<g transform=\"translate(%.0f %.0f)\">\n%s</g>\n", origin.x, -origin.y, text->str);
        g_string_truncate(text, 0);
        scenery_mesh_free(&mesh);
    }
    fputs("</g>\n", stream);
    ARRAY_FREE(&writer.sides);
    return is_read;
}

static void write_names(const city *town, FILE *stream)
{
    g_autoptr(GHashTable) last_places = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    fprintf(stream,
            "<g id=\"names\" font-family=\"sans-serif\" font-size=\"%g\" text-anchor=\"middle\" fill=\"#fff3b0\">\n",
            LETTER_HEIGHT_M);
    for (const city_road *road = town->roads; road < town->roads + town->road_count; road++) {
        char *name = town->text + road->name;
        line_pose pose = line_pose_at(city_line_of(town, road->line), road->length_m / 2);
        const xyz *last = g_hash_table_lookup(last_places, name);
        if (name[0] == '\0' || (double)g_utf8_strlen(name, -1) * LETTER_WIDTH_M > road->length_m ||
            (last != NULL && xy_distance(xy_of(*last), xy_of(pose.at)) < NAME_SPACING_M))
            continue;
        g_hash_table_insert(last_places, name, g_memdup2(&pose.at, sizeof pose.at));
        g_autofree char *escaped = g_markup_escape_text(name, -1);
        double turn_deg = -degrees(xy_heading(xy_scale(pose.forward, pose.forward.x < 0 ? -1 : 1)));
        fprintf(stream, "<text transform=\"translate(%.1f %.1f) rotate(%.0f)\" y=\"%g\">%s</text>\n", pose.at.x,
                -pose.at.y, turn_deg, LETTER_HEIGHT_M / 3, escaped);
    }
    fputs("</g>\n", stream);
}

static void write_opening(const city *town, const scenery_index *index, FILE *stream)
{
    plan_box box = box_grown((plan_box){town->low, town->high}, MARGIN_M);
    xy size = xy_sub(box.high, box.low);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"%.0f %.0f %.0f %.0f\">\n<desc>%s</desc>\n",
            box.low.x, -box.high.y, size.x, size.y, EXPORT_CREDIT);
    fprintf(stream, "<rect x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" fill=\"#%02x%02x%02x\"/>\n", box.low.x,
            -box.high.y, size.x, size.y, index->plain_tint[0], index->plain_tint[1], index->plain_tint[2]);
}

bool export_svg(const city *town, FILE *stream, error *err)
{
    scenery_index index;
    if (!scenery_load_index(town, &index, err))
        return false;
    write_opening(town, &index, stream);
    bool is_read = true;
    for (plan_layer layer = 0; layer < PLAN_LAYER_COUNT && is_read; layer++)
        is_read = write_layer(town, &index, layer, stream, err);
    write_names(town, stream);
    fputs("</svg>\n", stream);
    scenery_index_free(&index);
    return is_read;
}
