#include "roads/elevation_grid.h"

#include "osm/stream.h"

#include <string.h>

#define LOWEST_M (-500.0)
#define HIGHEST_M 9000.0

enum {
    MOST_FILE_MIB = 512,
    CHUNK_SIZE = 1 << 20,
};

/* Ends in a 0, which its length counts. NULL on failure. */
static GByteArray *read_whole(const char *path, error *err)
{
    GByteArray *bytes = g_byte_array_new();
    map_stream stream;
    bool is_fine = map_stream_open(&stream, &(osm_input){.path = path}, err);
    for (size_t got = CHUNK_SIZE; is_fine && got == CHUNK_SIZE;) {
        guint size = bytes->len;
        g_byte_array_set_size(bytes, size + CHUNK_SIZE);
        is_fine = map_stream_read(&stream, bytes->data + size, CHUNK_SIZE, &got, err) &&
                  (size >> 20 < MOST_FILE_MIB ||
                   error_set(err, "%s is over %d MiB; crop it to the town", path, MOST_FILE_MIB));
        g_byte_array_set_size(bytes, size + (guint)got);
    }
    map_stream_close(&stream);
    if (is_fine)
        return g_byte_array_append(bytes, (const guint8 *)"", 1);
    g_byte_array_unref(bytes);
    return NULL;
}

/* Both formats mark a void with a height that no land has. */
static float height_or_void(double height_m)
{
    return height_m >= LOWEST_M && height_m <= HIGHEST_M ? (float)height_m : NAN;
}

static bool read_corner_from_name(const char *path, lat_lon *corner)
{
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) parts =
        g_regex_split_simple("([NS])(\\d\\d)([EW])(\\d\\d\\d)", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) < 5)
        return false;
    *corner = (lat_lon){g_ascii_strtod(parts[2], NULL) * (g_ascii_toupper(*parts[1]) == 'N' ? 1 : -1),
                        g_ascii_strtod(parts[4], NULL) * (g_ascii_toupper(*parts[3]) == 'E' ? 1 : -1)};
    return true;
}

static bool read_hgt(elevation_grid *self, const char *path, const guint8 *bytes, size_t size, error *err)
{
    size_t side = (size_t)lround(sqrt((double)size / 2));
    lat_lon corner;
    if (side < 2 || 2 * side * side != size)
        return error_set(err, "%s is cut off, or is neither an SRTM .hgt tile nor an ESRI ASCII grid", path);
    if (!read_corner_from_name(path, &corner))
        return error_set(err, "%s: an SRTM tile's place is in its name; give it back one such as N53W007.hgt", path);
    double step_deg = 1 / (double)(side - 1);
    *self = (elevation_grid){
        {corner.latitude_deg + 1, corner.longitude_deg}, {step_deg, step_deg}, side, side, g_new(float, side *side)};
    for (size_t i = 0; i < side * side; i++)
        self->heights_m[i] = height_or_void((int16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]));
    return true;
}

typedef enum esri_field {
    COLUMNS,
    ROWS,
    WEST_EDGE,
    SOUTH_EDGE,
    WEST_CENTRE,
    SOUTH_CENTRE,
    CELL,
    CELL_WIDTH,
    CELL_HEIGHT,
    NO_DATA,
    FIELD_COUNT
} esri_field;

static const char spaces[] = " \t\r\n";

static bool read_esri_header(char **text, double fields[FIELD_COUNT], const char *path, error *err)
{
    static const char *const names[FIELD_COUNT] = {"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                                   "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};
    for (int i = 0; i < FIELD_COUNT; i++)
        fields[i] = NAN;
    while (*text += strspn(*text, spaces), g_ascii_isalpha(**text) && g_ascii_strncasecmp(*text, "nan", 3) != 0) {
        size_t size = strcspn(*text, spaces);
        int field = 0;
        while (field < FIELD_COUNT &&
               (strlen(names[field]) != size || g_ascii_strncasecmp(*text, names[field], size) != 0))
            field++;
        if (field == FIELD_COUNT)
            return error_set(err, "%s: \"%.*s\" is not a field of an ESRI ASCII grid", path, (int)MIN(size, 40), *text);
        fields[field] = g_ascii_strtod(*text + size, text);
    }
    return true;
}

static double either(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static bool place_esri_grid(elevation_grid *self, const double *fields, size_t text_size, const char *path, error *err)
{
    lat_lon step = {either(fields[CELL_HEIGHT], fields[CELL]), either(fields[CELL_WIDTH], fields[CELL])};
    double west_deg = either(fields[WEST_CENTRE], fields[WEST_EDGE] + step.longitude_deg / 2);
    double south_deg = either(fields[SOUTH_CENTRE], fields[SOUTH_EDGE] + step.latitude_deg / 2);
    if (!(fields[COLUMNS] >= 2 && fields[ROWS] >= 2 && step.latitude_deg > 0 && step.longitude_deg > 0) ||
        isnan(west_deg + south_deg))
        return error_set(err, "%s: the header needs ncols, nrows, xllcorner, yllcorner and cellsize", path);
    if (fabs(west_deg) > 360 || fabs(south_deg) > 90 || step.latitude_deg >= 0.5)
        return error_set(err, "%s is not in degrees; convert it with: gdalwarp -t_srs EPSG:4326 -of AAIGrid IN OUT.asc",
                         path);
    if (fields[COLUMNS] * fields[ROWS] > (double)text_size)
        return error_set(err, "%s is cut off: it has fewer heights than ncols times nrows", path);
    *self = (elevation_grid){{south_deg + (floor(fields[ROWS]) - 1) * step.latitude_deg, west_deg},
                             step,
                             (size_t)fields[COLUMNS],
                             (size_t)fields[ROWS],
                             NULL};
    return true;
}

static bool read_esri(elevation_grid *self, const char *path, char *text, error *err)
{
    /* Numbers are parted by spaces, so a comma can only be a decimal one. */
    g_strdelimit(text, ",", '.');
    double fields[FIELD_COUNT];
    if (!read_esri_header(&text, fields, path, err) || !place_esri_grid(self, fields, strlen(text), path, err))
        return false;
    self->heights_m = g_new(float, self->columns * self->rows);
    for (size_t i = 0; i < self->columns * self->rows; i++) {
        const char *start = text;
        double height_m = g_ascii_strtod(start, &text);
        if (text == start)
            return error_set(err, "%s is cut off or damaged at row %zu, column %zu", path, i / self->columns + 1,
                             i % self->columns + 1);
        self->heights_m[i] = height_m == fields[NO_DATA] ? NAN : height_or_void(height_m);
    }
    return true;
}

bool elevation_grid_read(elevation_grid *self, const char *path, error *err)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    *self = (elevation_grid){0};
    g_autoptr(GByteArray) bytes = read_whole(path, err);
    if (!bytes)
        return false;
    char *text = (char *)bytes->data;
    text += g_str_has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0;
    if (strcasestr(text, "ncols"))
        return read_esri(self, path, text, err);
    return read_hgt(self, path, bytes->data, bytes->len - 1, err);
}

bool elevation_grid_sample(const elevation_grid *self, lat_lon place, double *height_m)
{
    double last_column = (double)self->columns - 1;
    double last_row = (double)self->rows - 1;
    double column = (place.longitude_deg - self->first.longitude_deg) / self->step.longitude_deg;
    double row = (self->first.latitude_deg - place.latitude_deg) / self->step.latitude_deg;
    if (!(column >= -0.5 && column <= last_column + 0.5 && row >= -0.5 && row <= last_row + 0.5))
        return false;
    double west = floor(clamp(column, 0, last_column - 1));
    double north = floor(clamp(row, 0, last_row - 1));
    const float *above = self->heights_m + (size_t)north * self->columns + (size_t)west;
    const float *below = above + self->columns;
    *height_m = mix(mix(above[0], above[1], column - west), mix(below[0], below[1], column - west), row - north);
    return true;
}
