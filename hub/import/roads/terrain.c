#include "roads/terrain.h"

#include "osm/tags.h"
#include "roads/elevation_grid.h"

#define MARGIN_M 600.0
#define LEAST_CELL_M 12.0
#define MOST_CELLS_ACROSS 1500.0
#define MOST_HILL_M 2000.0
#define LEAST_COVERED_SHARE 0.95
#define METRES_PER_DEGREE 111200.0

enum {
    MOST_HILLS = 4096
};

typedef struct hill {
    xy top;
    double height_m, radius_m;
} hill;

/* Stored in a city as it lies in memory. */
typedef struct raster {
    xy low;
    double cell_m;
    uint32_t columns, rows;
    float heights_m[]; /* rows from south to north */
} raster;

struct terrain {
    ARRAY(hill) hills;
    raster *samples;
};

typedef ARRAY(elevation_grid) grid_list;

static size_t raster_size(const raster *samples)
{
    return sizeof *samples + sizeof(float) * samples->columns * samples->rows;
}

static void find_hills(terrain *self, const osm_map *map)
{
    for (const osm_node *node = map->nodes.items; node < map->nodes.items + map->nodes.count; node++) {
        hill found = {.top = node->at};
        if (node->tags.count > 0 && osm_parse_length(osm_tag(map, node->tags, "causeway:hill"), &found.height_m) &&
            osm_parse_length(osm_tag(map, node->tags, "causeway:radius"), &found.radius_m) && found.radius_m >= 1 &&
            fabs(found.height_m) <= fmin(MOST_HILL_M, found.radius_m) && self->hills.count < MOST_HILLS)
            ARRAY_PUSH(&self->hills, found);
    }
}

static raster *raster_around(const osm_map *map, double grid_cell_m)
{
    xy size = xy_add(xy_sub(map->high, map->low), (xy){2 * MARGIN_M, 2 * MARGIN_M});
    double cell_m = fmax(fmax(grid_cell_m, LEAST_CELL_M), fmax(size.x, size.y) / MOST_CELLS_ACROSS);
    raster shape = {xy_sub(map->low, (xy){MARGIN_M, MARGIN_M}), cell_m, (uint32_t)(size.x / cell_m) + 2,
                    (uint32_t)(size.y / cell_m) + 2};
    raster *samples = g_malloc(raster_size(&shape));
    *samples = shape;
    return samples;
}

/* False when no grid covers the point. */
static bool sample(const grid_list *grids, const osm_map *map, xy point, float *height_m)
{
    lat_lon place = projection_to_globe(&map->origin, point);
    bool is_covered = false;
    double found_m = NAN;
    for (size_t i = 0; i < grids->count && isnan(found_m); i++)
        is_covered |= elevation_grid_sample(&grids->items[i], place, &found_m);
    *height_m = (float)found_m;
    return is_covered;
}

static bool check_cover(const grid_list *grids, const osm_map *map, const char *path, error *err)
{
    const int across = 20;
    int covered = 0;
    xy bare = {0};
    for (int i = 0; i < across * across; i++) {
        div_t cell = div(i, across);
        xy point = {mix(map->low.x, map->high.x, (cell.rem + 0.5) / across),
                    mix(map->low.y, map->high.y, (cell.quot + 0.5) / across)};
        float height_m;
        if (sample(grids, map, point, &height_m))
            covered++;
        else
            bare = point;
    }
    lat_lon place = projection_to_globe(&map->origin, bare);
    return covered >= LEAST_COVERED_SHARE * across * across ||
           error_set(
               err, "%s does not cover the town at latitude %.3f, longitude %.3f; add --elevation %c%02.0f%c%03.0f.hgt",
               path, place.latitude_deg, place.longitude_deg, place.latitude_deg < 0 ? 'S' : 'N',
               fabs(floor(place.latitude_deg)), place.longitude_deg < 0 ? 'W' : 'E', fabs(floor(place.longitude_deg)));
}

/* Bridges each void in a row or column with a straight line. */
static void fill_voids(float *heights_m, size_t count, size_t stride)
{
    for (size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && isnan(heights_m[end * stride]);)
            end++;
        if (first == 0 && end == count)
            return;
        float before_m = heights_m[(first > 0 ? first - 1 : end) * stride];
        float after_m = end < count ? heights_m[end * stride] : before_m;
        for (size_t i = first; i < end; i++)
            heights_m[i * stride] = (float)mix(before_m, after_m, (double)(i - first + 1) / (double)(end - first + 1));
    }
}

static bool resample(terrain *self, const grid_list *grids, const osm_map *map, const char *path, error *err)
{
    raster *samples = self->samples = raster_around(map, grids->items[0].step.latitude_deg * METRES_PER_DEGREE);
    for (uint32_t row = 0; row < samples->rows; row++) {
        float *heights_m = samples->heights_m + (size_t)row * samples->columns;
        for (uint32_t column = 0; column < samples->columns; column++)
            sample(grids, map, xy_add_scaled(samples->low, (xy){column, row}, samples->cell_m), &heights_m[column]);
        fill_voids(heights_m, samples->columns, 1);
    }
    for (uint32_t column = 0; column < samples->columns; column++)
        fill_voids(samples->heights_m + column, samples->rows, samples->columns);
    return !isnan(samples->heights_m[0]) || error_set(err, "%s has no heights for this town, only voids", path);
}

static bool read_grids(terrain *self, const osm_map *map, const char *const *paths, error *err)
{
    grid_list grids = {0};
    bool is_fine = true;
    for (size_t i = 0; is_fine && paths[i]; i++) {
        ARRAY_PUSH(&grids, (elevation_grid){0});
        is_fine = elevation_grid_read(&ARRAY_LAST(&grids), paths[i], err);
    }
    is_fine = is_fine && check_cover(&grids, map, paths[0], err) && resample(self, &grids, map, paths[0], err);
    for (size_t i = 0; i < grids.count; i++)
        g_free(grids.items[i].heights_m);
    ARRAY_FREE(&grids);
    return is_fine;
}

terrain *terrain_create(const osm_map *map, const char *const *grid_paths, error *err)
{
    terrain *self = g_new0(terrain, 1);
    find_hills(self, map);
    if (!grid_paths || !grid_paths[0] || read_grids(self, map, grid_paths, err))
        return self;
    terrain_free(self);
    return NULL;
}

void terrain_free(terrain *self)
{
    if (!self)
        return;
    ARRAY_FREE(&self->hills);
    g_free(self->samples);
    g_free(self);
}

const void *terrain_samples(const terrain *self, size_t *size)
{
    *size = self->samples ? raster_size(self->samples) : 0;
    return self->samples;
}

bool terrain_restore_samples(terrain *self, const void *bytes, size_t size)
{
    const double most_m = 1e6;
    const raster *samples = bytes;
    if (size <= sizeof *samples || MAX(samples->columns, samples->rows) > 2 * MOST_CELLS_ACROSS ||
        raster_size(samples) != size || !(samples->cell_m >= LEAST_CELL_M && xy_length(samples->low) < most_m))
        return false;
    for (size_t i = 0; i < (size_t)samples->columns * samples->rows; i++)
        if (!(fabsf(samples->heights_m[i]) < most_m))
            return false;
    self->samples = g_memdup2(bytes, size);
    return true;
}

bool terrain_is_flat(const terrain *self)
{
    return self->hills.count == 0 && !self->samples;
}

/* A cubic B-spline has no kinks, and evens out the whole metres that SRTM is rounded to. */
static void spline_weights(double position, uint32_t count, size_t indices[4], double weights[4])
{
    position = clamp(position, -2, count + 1.0);
    double share = position - floor(position);
    weights[0] = (1 - share) * square(1 - share) / 6;
    weights[1] = (4 + square(share) * (3 * share - 6)) / 6;
    weights[3] = share * square(share) / 6;
    weights[2] = 1 - weights[0] - weights[1] - weights[3];
    for (int i = 0; i < 4; i++)
        indices[i] = (size_t)clamp(floor(position) + i - 1, 0, count - 1.0);
}

static double raster_height(const raster *samples, xy point)
{
    size_t columns[4];
    size_t rows[4];
    double column_weights[4];
    double row_weights[4];
    spline_weights((point.x - samples->low.x) / samples->cell_m, samples->columns, columns, column_weights);
    spline_weights((point.y - samples->low.y) / samples->cell_m, samples->rows, rows, row_weights);
    double height_m = 0;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            height_m += row_weights[row] * column_weights[column] *
                        samples->heights_m[rows[row] * samples->columns + columns[column]];
    return height_m;
}

double terrain_height(const terrain *self, xy point)
{
    double height_m = self->samples ? raster_height(self->samples, point) : 0;
    for (size_t i = 0; i < self->hills.count; i++) {
        const hill *mound = &self->hills.items[i];
        height_m += mound->height_m * smoothstep(1 - xy_distance(point, mound->top) / mound->radius_m);
    }
    return height_m;
}
