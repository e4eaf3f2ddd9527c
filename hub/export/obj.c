#include "export/export.h"

#include "base/digits.h"
#include "city/scenery.h"

typedef struct obj_writer {
    GString *text;
    int64_t vertex_count; /* in the sectors before this one */
} obj_writer;

static void append_thousandths(GString *text, double x, double y, double z)
{
    append_real(text, ' ', x, 3);
    append_real(text, ' ', y, 3);
    append_real(text, ' ', z, 3);
}

static void append_vertex(GString *text, const scenery_vertex *vertex, xy origin)
{
    const double shade = 1.0 / UINT8_MAX;
    const double unit = 1.0 / INT8_MAX;
    g_string_append_c(text, 'v');
    append_thousandths(text, origin.x + vertex->position[0], vertex->position[2], -origin.y - vertex->position[1]);
    append_thousandths(text, vertex->tint[0] * shade, vertex->tint[1] * shade, vertex->tint[2] * shade);
    g_string_append_len(text, "\nvn", 3);
    append_thousandths(text, vertex->normal[0] * unit, vertex->normal[2] * unit, -vertex->normal[1] * unit);
    g_string_append_c(text, '\n');
}

static void append_sector(obj_writer *self, const scenery_sector *sector, const scenery_mesh *mesh)
{
    g_string_append_printf(self->text, "g sector_%d_%d\n", sector->column, sector->row);
    for (size_t i = 0; i < mesh->vertices.count; i++)
        append_vertex(self->text, &mesh->vertices.items[i], scenery_sector_origin(sector));
    for (size_t i = 0; i < mesh->indices.count; i += 3) {
        g_string_append_c(self->text, 'f');
        for (size_t corner = i; corner < i + 3; corner++) {
            int64_t number = self->vertex_count + mesh->indices.items[corner] + 1;
            append_decimal(self->text, ' ', number, 0);
            g_string_append_c(self->text, '/');
            append_decimal(self->text, '/', number, 0);
        }
        g_string_append_c(self->text, '\n');
    }
    self->vertex_count += (int64_t)mesh->vertices.count;
}

bool export_obj(const city *town, FILE *stream, error *err)
{
    scenery_index index;
    if (!scenery_load_index(town, &index, err))
        return false;
    fprintf(stream, "# A Causeway city: metres, y up, -z north, from latitude %.7f, longitude %.7f\n# %s\n",
            town->origin.latitude_deg, town->origin.longitude_deg, EXPORT_CREDIT);
    g_autoptr(GString) text = g_string_new(NULL);
    obj_writer writer = {.text = text};
    bool is_read = true;
    for (uint32_t i = 0; i < index.sectors.count && is_read; i++) {
        scenery_mesh mesh;
        is_read = scenery_load_mesh(town, i, 0, &mesh, err);
        append_sector(&writer, &index.sectors.items[i], &mesh);
        fwrite(text->str, 1, text->len, stream);
        g_string_truncate(text, 0);
        scenery_mesh_free(&mesh);
    }
    scenery_index_free(&index);
    return is_read;
}
