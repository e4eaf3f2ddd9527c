#include "city/ground_tile.h"

#include <glib.h>
#include <stdint.h>

#define ASKER_HEIGHT_M 0.2 /* a little under a hub, so that of two surfaces that nearly meet, the upper is taken */
#define EDGE_SLACK_M2 1e-7 /* so that rounding lets no point slip between two triangles */

enum {
    GRID_SIDE = 32,
    GRID_CELLS = GRID_SIDE * GRID_SIDE
};

typedef struct cell_range {
    int west, south, east, north;
} cell_range;

/* For each cell, the items whose boxes touch it. */
typedef struct grid {
    plan_box bounds;
    uint32_t starts[GRID_CELLS + 1];
    uint32_t *items;
} grid;

struct ground_tile {
    ground_triangle *triangles;
    ground_wall *walls;
    grid triangle_grid, wall_grid;
};

static int cell_of(double coordinate, double low, double high)
{
    return (int)clamp((coordinate - low) / (high - low) * GRID_SIDE, 0, GRID_SIDE - 1);
}

static cell_range cells_of(const grid *self, plan_box box)
{
    xy low = self->bounds.low;
    xy high = self->bounds.high;
    return (cell_range){cell_of(box.low.x, low.x, high.x), cell_of(box.low.y, low.y, high.y),
                        cell_of(box.high.x, low.x, high.x), cell_of(box.high.y, low.y, high.y)};
}

static void grid_fill(grid *self, const plan_box *boxes, size_t count)
{
    self->bounds = EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        self->bounds = box_with(box_with(self->bounds, boxes[i].low), boxes[i].high);
    self->bounds = box_grown(self->bounds, 1);

    for (size_t i = 0; i < count; i++) {
        cell_range cells = cells_of(self, boxes[i]);
        for (int row = cells.south; row <= cells.north; row++)
            for (int column = cells.west; column <= cells.east; column++)
                self->starts[row * GRID_SIDE + column]++;
    }
    for (int cell = 1; cell <= GRID_CELLS; cell++)
        self->starts[cell] += self->starts[cell - 1];
    self->items = g_new(uint32_t, self->starts[GRID_CELLS]);
    for (size_t i = 0; i < count; i++) {
        cell_range cells = cells_of(self, boxes[i]);
        for (int row = cells.south; row <= cells.north; row++)
            for (int column = cells.west; column <= cells.east; column++)
                self->items[--self->starts[row * GRID_SIDE + column]] = (uint32_t)i;
    }
}

ground_tile *ground_tile_create(const ground_triangle *triangles, size_t triangle_count, const ground_wall *walls,
                                size_t wall_count)
{
    ground_tile *self = g_rc_box_new0(ground_tile);
    self->triangles = g_memdup2(triangles, triangle_count * sizeof *triangles);
    self->walls = g_memdup2(walls, wall_count * sizeof *walls);

    plan_box *boxes = g_new0(plan_box, MAX(triangle_count, wall_count));
    for (size_t i = 0; i < triangle_count; i++) {
        const xyz *corners = triangles[i].corners;
        boxes[i] = box_with(box_between(xy_of(corners[0]), xy_of(corners[1])), xy_of(corners[2]));
    }
    grid_fill(&self->triangle_grid, boxes, triangle_count);
    for (size_t i = 0; i < wall_count; i++)
        boxes[i] = box_between(walls[i].from, walls[i].to);
    grid_fill(&self->wall_grid, boxes, wall_count);
    g_free(boxes);
    return self;
}

ground_tile *ground_tile_acquire(ground_tile *self)
{
    return g_rc_box_acquire(self);
}

static void clear_tile(void *tile)
{
    ground_tile *self = tile;
    g_free(self->triangles);
    g_free(self->walls);
    g_free(self->triangle_grid.items);
    g_free(self->wall_grid.items);
}

void ground_tile_release(ground_tile *self)
{
    g_rc_box_release_full(self, clear_tile);
}

static bool triangle_holds(const ground_triangle *triangle, xy place)
{
    xy a = xy_sub(xy_of(triangle->corners[0]), place);
    xy b = xy_sub(xy_of(triangle->corners[1]), place);
    xy c = xy_sub(xy_of(triangle->corners[2]), place);
    return xy_cross(a, b) >= -EDGE_SLACK_M2 && xy_cross(b, c) >= -EDGE_SLACK_M2 && xy_cross(c, a) >= -EDGE_SLACK_M2 &&
           xy_cross(xy_sub(b, a), xy_sub(c, a)) > EDGE_SLACK_M2;
}

ground_point ground_triangle_point(const ground_triangle *triangle, xy place)
{
    xyz corner = triangle->corners[0];
    xyz normal = xyz_unit(xyz_cross(xyz_sub(triangle->corners[1], corner), xyz_sub(triangle->corners[2], corner)));
    double height_m = corner.z - xy_dot(xy_of(normal), xy_sub(place, xy_of(corner))) / normal.z;
    return (ground_point){.height_m = height_m, .normal = normal, .surface = triangle->surface, .is_known = true};
}

static bool suits_better(const ground_triangle *triangle, const ground_triangle *other, xyz near)
{
    double height_m = ground_triangle_point(triangle, xy_of(near)).height_m;
    double other_m = ground_triangle_point(other, xy_of(near)).height_m;
    double highest_m = near.z + GROUND_STEP_M;
    if (height_m > highest_m || other_m > highest_m)
        return height_m < other_m;
    return fabs(height_m + ASKER_HEIGHT_M - near.z) < fabs(other_m + ASKER_HEIGHT_M - near.z);
}

const ground_triangle *ground_tile_find(const ground_tile *self, xyz near, const ground_triangle *best)
{
    const grid *filed = &self->triangle_grid;
    if (!box_holds(filed->bounds, xy_of(near)))
        return best;
    cell_range cells = cells_of(filed, box_around(xy_of(near), 0));
    int cell = cells.south * GRID_SIDE + cells.west;
    for (uint32_t i = filed->starts[cell]; i < filed->starts[cell + 1]; i++) {
        const ground_triangle *triangle = &self->triangles[filed->items[i]];
        if (triangle_holds(triangle, xy_of(near)) && (best == NULL || suits_better(triangle, best, near)))
            best = triangle;
    }
    return best;
}

static bool wall_is_near(const ground_wall *wall, xyz near, double radius_m)
{
    if (wall->top_m <= near.z || wall->bottom_m >= near.z + GROUND_STEP_M)
        return false;
    xy nearest = xy_mix(wall->from, wall->to, xy_nearest_share(wall->from, wall->to, xy_of(near)));
    return xy_distance(nearest, xy_of(near)) <= radius_m;
}

size_t ground_tile_walls_near(const ground_tile *self, xyz near, double radius_m, ground_wall *walls, size_t capacity)
{
    const grid *filed = &self->wall_grid;
    plan_box reach = box_around(xy_of(near), radius_m);
    if (!boxes_meet(filed->bounds, reach))
        return 0;
    size_t count = 0;
    cell_range cells = cells_of(filed, reach);
    for (int row = cells.south; row <= cells.north; row++) {
        for (int column = cells.west; column <= cells.east; column++) {
            int cell = row * GRID_SIDE + column;
            for (uint32_t i = filed->starts[cell]; i < filed->starts[cell + 1] && count < capacity; i++) {
                const ground_wall *wall = &self->walls[filed->items[i]];
                if (!wall_is_near(wall, near, radius_m))
                    continue;
                /* A wall is filed in many cells: only the first of them in reach reports it. */
                cell_range own = cells_of(filed, box_between(wall->from, wall->to));
                if (column == MAX(own.west, cells.west) && row == MAX(own.south, cells.south))
                    walls[count++] = *wall;
            }
        }
    }
    return count;
}
