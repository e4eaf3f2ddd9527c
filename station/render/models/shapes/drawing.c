#include "shapes/drawing.h"

#include "base/paths.h"
#include "shapes/mesh.h"

#include <glib.h>

bool drawing_open(drawing *self, const char *name, error *err)
{
    g_autofree char *asset = g_strdup_printf("models/%s.csv", name);
    g_autofree char *path = path_of_asset(asset);
    table *cells = table_read(path, (const char *const[]){"x", NULL}, err);
    if (cells == NULL)
        return false;
    *self = (drawing){.cells = cells, .path = g_steal_pointer(&path), .err = err};
    return true;
}

bool drawing_close(drawing *self)
{
    table_free(self->cells);
    g_free(self->path);
    return !self->is_faulty;
}

const char *drawing_text(const drawing *self, size_t row, const char *column)
{
    return table_text(self->cells, row, table_column(self->cells, column));
}

double drawing_number(drawing *self, size_t row, const char *column, double usual)
{
    double number = usual;
    if (*drawing_text(self, row, column) != '\0' &&
        !table_number(self->cells, row, table_column(self->cells, column), &number, self->err))
        self->is_faulty = true;
    return number;
}

double drawing_metres(drawing *self, size_t row, const char *column)
{
    return drawing_number(self, row, column, 0) * M_PER_CM;
}

bool drawing_has_at_level(drawing *self, size_t row, int level)
{
    return drawing_number(self, row, "coarsest", MODEL_LEVELS) >= level;
}

void drawing_refuse(drawing *self, size_t row, const char *column)
{
    self->is_faulty = true;
    error_set(self->err, "%s:%zu: \"%s\" will not do as the %s; see docs/models.md", self->path,
              table_line_of(self->cells, row), drawing_text(self, row, column), column);
}
