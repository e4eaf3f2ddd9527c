#include "base/table.h"

#include "base/array.h"

#include <csv.h>
#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

enum {
    MAX_FILE_MIB = 256,
    HEADER_WITHIN_BYTES = 16384,
    READ_BYTES = 65536,
    MAX_NUMBER_LETTERS = 64,
};

typedef struct row_start {
    uint32_t first_cell, line;
} row_start;

struct table {
    char *path;
    unsigned char separator;
    GString *letters;      /* every cell, each with its terminator */
    ARRAY(uint32_t) cells; /* offsets into letters */
    ARRAY(row_start) rows; /* with one more at the end, which has no cells */
    size_t header;
    bool has_text_in_row;
};

static GString *read_text(const char *path, error *err)
{
    gzFile file = gzopen(path, "rbe");
    if (file == NULL) {
        error_set(err, "%s: cannot be read (%s); check the name", path, g_strerror(errno));
        return NULL;
    }
    GString *text = g_string_new(NULL);
    char block[READ_BYTES];
    int count = 0;
    while (text->len >> 20 < MAX_FILE_MIB && (count = gzread(file, block, sizeof block)) > 0)
        g_string_append_len(text, block, count);
    bool is_whole = gzclose(file) == Z_OK && count >= 0;

    if (text->len >> 20 >= MAX_FILE_MIB)
        error_set(err, "%s: is over %d MiB; split it", path, MAX_FILE_MIB);
    else if (!is_whole)
        error_set(err, "%s: is cut off, or is not a file; save it again as CSV", path);
    else if (memchr(text->str, '\0', text->len) != NULL)
        error_set(err, "%s: is not UTF-8 text; save it as CSV (UTF-8)", path);
    else
        return g_str_has_prefix(text->str, "\uFEFF") ? g_string_erase(text, 0, sizeof "\uFEFF" - 1) : text;
    g_string_free(text, TRUE);
    return NULL;
}

static void take_cell(void *letters, size_t length, void *context)
{
    table *self = context;
    ARRAY_PUSH(&self->cells, (uint32_t)self->letters->len);
    g_string_append_len(self->letters, length > 0 ? letters : "", (gssize)length);
    g_string_append_c(self->letters, '\0');
    self->has_text_in_row = self->has_text_in_row || length > 0;
}

static void end_row(int terminator, void *context)
{
    (void)terminator;
    table *self = context;
    row_start present = ARRAY_LAST(&self->rows);
    if (self->has_text_in_row)
        ARRAY_PUSH(&self->rows, (row_start){(uint32_t)self->cells.count, present.line});
    else
        self->cells.count = present.first_cell;
    self->has_text_in_row = false;
}

/* Fed a line at a time, because libcsv does not count them. */
static void split(table *self, const char *text, size_t length)
{
    self->cells.count = self->rows.count = 0;
    g_string_truncate(self->letters, 0);
    ARRAY_PUSH(&self->rows, (row_start){0});

    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, self->separator);
    uint32_t line = 0;
    for (size_t at = 0; at < length;) {
        size_t end = at + strcspn(text + at, "\r\n");
        end = MIN(length, end + (text[end] == '\r' && text[end + 1] == '\n' ? 2 : 1));
        ARRAY_LAST(&self->rows).line = ++line;
        csv_parse(&parser, text + at, end - at, take_cell, end_row, self);
        at = end;
    }
    csv_fini(&parser, take_cell, end_row, self);
    csv_free(&parser);
}

static size_t width_of(const table *self, size_t file_row)
{
    return self->rows.items[file_row + 1].first_cell - self->rows.items[file_row].first_cell;
}

static const char *cell_of(const table *self, size_t file_row, int column)
{
    if (column < 0 || (size_t)column >= width_of(self, file_row))
        return "";
    return self->letters->str + self->cells.items[self->rows.items[file_row].first_cell + (size_t)column];
}

static int column_from(const table *self, const char *name, int first)
{
    for (int column = first; (size_t)column < width_of(self, self->header); column++)
        if (g_ascii_strcasecmp(cell_of(self, self->header, column), name) == 0)
            return column;
    return -1;
}

int table_column(const table *self, const char *name)
{
    return column_from(self, name, 0);
}

const char *table_column_name(const table *self, int column)
{
    return (size_t)column < width_of(self, self->header) ? cell_of(self, self->header, column) : NULL;
}

static size_t count_missing(const table *self, const char *const *required, const char **first_missing)
{
    size_t count = 0;
    for (; *required != NULL; required++)
        if (table_column(self, *required) < 0 && count++ == 0)
            *first_missing = *required;
    return count;
}

static bool find_header(table *self, const GString *text, const char *const *required, error *err)
{
    size_t fewest = SIZE_MAX;
    const char *lacking = required[0];
    for (const char *separator = ",;\t"; *separator != '\0'; separator++) {
        self->separator = (unsigned char)*separator;
        split(self, text->str, MIN(text->len, (size_t)HEADER_WITHIN_BYTES));
        for (self->header = 0; self->header + 1 < self->rows.count; self->header++) {
            const char *missing = NULL;
            size_t count = count_missing(self, required, &missing);
            if (count == 0)
                return true;
            if (count < fewest) {
                fewest = count;
                lacking = missing;
            }
        }
    }
    g_autofree char *names = g_strjoinv(",", (char **)required);
    return error_set(err, "%s: has no column \"%s\"; its header must name %s", self->path, lacking, names);
}

static bool check_shape(const table *self, const char *const *required, error *err)
{
    for (; *required != NULL; required++)
        if (column_from(self, *required, table_column(self, *required) + 1) >= 0)
            return error_set(err, "%s: has two columns \"%s\"; keep one", self->path, *required);

    /* Decimal commas in a file that commas also separate would shift every cell after them. */
    for (size_t row = self->header + 1; row + 1 < self->rows.count; row++)
        for (size_t column = width_of(self, self->header); column < width_of(self, row); column++)
            if (*cell_of(self, row, (int)column) != '\0')
                return error_set(err, "%s: line %u has more cells than the header; write decimals with a point",
                                 self->path, self->rows.items[row].line);
    return true;
}

table *table_read(const char *path, const char *const *required, error *err)
{
    g_autoptr(GString) text = read_text(path, err);
    if (text == NULL)
        return NULL;
    table *self = g_new0(table, 1);
    self->path = g_strdup(path);
    self->letters = g_string_new(NULL);
    if (find_header(self, text, required, err)) {
        split(self, text->str, text->len);
        if (check_shape(self, required, err))
            return self;
    }
    table_free(self);
    return NULL;
}

void table_free(table *self)
{
    if (self == NULL)
        return;
    g_free(self->path);
    g_string_free(self->letters, TRUE);
    ARRAY_FREE(&self->cells);
    ARRAY_FREE(&self->rows);
    g_free(self);
}

size_t table_row_count(const table *self)
{
    return self->rows.count - self->header - 2;
}

size_t table_line_of(const table *self, size_t row)
{
    return self->rows.items[self->header + 1 + row].line;
}

const char *table_text(const table *self, size_t row, int column)
{
    return cell_of(self, self->header + 1 + row, column);
}

bool table_number(const table *self, size_t row, int column, double *number, error *err)
{
    const char *cell = table_text(self, row, column);
    char letters[MAX_NUMBER_LETTERS];
    bool fits = g_strlcpy(letters, cell, sizeof letters) < sizeof letters;
    if (self->separator != ',')
        g_strdelimit(letters, ",", '.');
    char *end = NULL;
    *number = g_ascii_strtod(g_strstrip(letters), &end);
    if (fits && end != letters && *end == '\0' && isfinite(*number))
        return true;
    return error_set(err, "%s: line %zu, column %s: \"%.40s\" is not a number; write one such as 0.5", self->path,
                     table_line_of(self, row), cell_of(self, self->header, column), cell);
}

void table_write_text(FILE *stream, const char *text)
{
    bool looks_like_formula = *text != '\0' && strchr("=+-@\t\r", *text) != NULL;
    g_autofree char *cell = g_strconcat(looks_like_formula ? "'" : "", text, NULL);
    csv_fwrite(stream, cell, strlen(cell));
}
