#include "base/table.h"

#include "base/array.h"
#include "base/numeral.h"
#include "base/spelling.h"
#include "base/units.h"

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
    DECIMAL_MARK_WITHIN_CELLS = 20000,
};

typedef struct row_start {
    uint32_t first_cell, line;
} row_start;

typedef struct heading {
    char *name; /* in plain spelling, and without its unit */
    char *unit; /* "" when the file states none */
    bool is_repeated;
} heading;

struct table {
    char *path;
    unsigned char separator;
    GString *letters;      /* every cell, each with its terminator */
    ARRAY(uint32_t) cells; /* offsets into letters */
    ARRAY(row_start) rows; /* with one more at the end, which has no cells */
    ARRAY(heading) headings;
    size_t header, first_row; /* among `rows` */
    char decimal_mark;        /* 0 for either */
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

/* Cuts "(km/h)" or "[km/h]" off the end of the text, and returns what it held. NULL when there is none. */
static char *cut_brackets(char *text)
{
    char *open = strpbrk(text, "(["), *last = text + strlen(text) - 1;
    if (open == NULL || *last != (*open == '(' ? ')' : ']'))
        return NULL;
    *open = *last = '\0';
    return g_strstrip(open + 1);
}

static void clear_headings(table *self)
{
    for (size_t column = 0; column < self->headings.count; column++) {
        g_free(self->headings.items[column].name);
        g_free(self->headings.items[column].unit);
    }
    self->headings.count = 0;
}

static void read_headings(table *self)
{
    clear_headings(self);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    ARRAY_RESERVE(&self->headings, width_of(self, self->header));
    for (int column = 0; (size_t)column < width_of(self, self->header); column++) {
        g_autofree char *text = g_strdup(cell_of(self, self->header, column));
        const char *unit = *text != '\0' ? cut_brackets(text) : NULL;
        ARRAY_PUSH(&self->headings, (heading){spelling_plain(text), g_strdup(unit != NULL ? unit : ""), false});
        heading *latest = &ARRAY_LAST(&self->headings), *first = g_hash_table_lookup(firsts, latest->name);
        if (first != NULL)
            first->is_repeated = true;
        else
            g_hash_table_insert(firsts, latest->name, latest);
    }
}

int table_column(const table *self, const char *name)
{
    for (size_t column = 0; column < self->headings.count; column++)
        if (strcmp(self->headings.items[column].name, name) == 0)
            return (int)column;
    return -1;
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
            read_headings(self);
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

/* "" for a dash, which stands for no unit. */
static char *unit_in(const char *cell)
{
    g_autofree char *text = g_strdup(cell);
    const char *unit = *text != '\0' ? cut_brackets(text) : NULL;
    unit = unit != NULL ? unit : text;
    return g_strdup(strcmp(unit, "-") == 0 ? "" : unit);
}

static bool is_row_of_units(const table *self, size_t file_row, int leading_column)
{
    for (int column = 0; (size_t)column < width_of(self, file_row); column++)
        if (!isnan(numeral_read(cell_of(self, file_row, column), 0)))
            return false;
    const char *cell = cell_of(self, file_row, leading_column);
    g_autofree char *unit = unit_in(cell);
    return unit_is_known(unit) || (*unit == '\0' && *cell != '\0');
}

static void read_units(table *self, int leading_column)
{
    self->first_row = self->header + 1;
    if (self->first_row + 1 >= self->rows.count || !is_row_of_units(self, self->first_row, leading_column))
        return;
    for (size_t column = 0; column < self->headings.count; column++) {
        heading *named = &self->headings.items[column];
        if (*named->unit == '\0') {
            g_free(named->unit);
            named->unit = unit_in(cell_of(self, self->first_row, (int)column));
        }
    }
    self->first_row++;
}

static char find_decimal_mark(const table *self)
{
    size_t first = self->rows.items[self->first_row].first_cell;
    for (size_t index = first; index < MIN(self->cells.count, first + DECIMAL_MARK_WITHIN_CELLS); index++) {
        char mark = numeral_decimal_mark(self->letters->str + self->cells.items[index]);
        if (mark != 0)
            return mark;
    }
    return self->separator == ',' ? '.' : 0;
}

static bool is_only_of_its_name(const table *self, int column, error *err)
{
    const heading *named = &self->headings.items[column];
    return !named->is_repeated || error_set(err, "%s: has two columns \"%s\"; keep one", self->path, named->name);
}

static bool check_shape(const table *self, const char *const *required, error *err)
{
    for (; *required != NULL; required++)
        if (!is_only_of_its_name(self, table_column(self, *required), err))
            return false;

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
        read_headings(self);
        read_units(self, table_column(self, required[0]));
        self->decimal_mark = find_decimal_mark(self);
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
    clear_headings(self);
    ARRAY_FREE(&self->headings);
    ARRAY_FREE(&self->cells);
    ARRAY_FREE(&self->rows);
    g_free(self);
}

size_t table_row_count(const table *self)
{
    return self->rows.count - self->first_row - 1;
}

size_t table_line_of(const table *self, size_t row)
{
    return self->rows.items[self->first_row + row].line;
}

const char *table_text(const table *self, size_t row, int column)
{
    return cell_of(self, self->first_row + row, column);
}

bool table_lacks(const table *self, size_t row, int column)
{
    const char *cell = table_text(self, row, column);
    return !g_ascii_isdigit(*cell) &&
           g_strv_contains((const char *const[]){"", "NA", "N/A", "n/a", "#N/A", NULL}, cell);
}

static bool refuse_number(const table *self, size_t row, int column, error *err)
{
    const char *cell = table_text(self, row, column);
    return error_set(err, "%s: line %zu, column %s: \"%.40s\" %s", self->path, table_line_of(self, row),
                     cell_of(self, self->header, column), cell,
                     isnan(numeral_read(cell, 0)) ? "is not a number; write one such as 0.5"
                                                  : "may hold thousands or decimals; save it without thousands marks");
}

bool table_amount(const table *self, size_t row, int column, const char *unit, double *amount, error *err)
{
    *amount = numeral_read(table_text(self, row, column), self->decimal_mark);
    if (isnan(*amount) || column < 0 || (size_t)column >= self->headings.count)
        return refuse_number(self, row, column, err);
    const heading *named = &self->headings.items[column];
    *amount *= *named->unit != '\0' ? unit_ratio(named->unit, unit) : 1;
    if (!isfinite(*amount))
        return error_set(err, "%s: column %s cannot be read in \"%.20s\"; give it %s%s", self->path, named->name,
                         named->unit, *unit != '\0' ? "in " : "no unit", unit);
    return is_only_of_its_name(self, column, err);
}

bool table_number(const table *self, size_t row, int column, double *number, error *err)
{
    return table_amount(self, row, column, "", number, err);
}

void table_write_text(FILE *stream, const char *text)
{
    bool looks_like_formula = *text != '\0' && strchr("=+-@\t\r", *text) != NULL;
    g_autofree char *cell = g_strconcat(looks_like_formula ? "'" : "", text, NULL);
    csv_fwrite(stream, cell, strlen(cell));
}
