#include "city/ground.h"

#include "city/ground_state.h"

#include <glib.h>

#define RELOAD_AFTER_M 40.0
#define LOAD_RADIUS_M (GROUND_LOADED_M + RELOAD_AFTER_M)

ground *ground_create(ground_surface plain_surface)
{
    ground *self = g_new0(ground, 1);
    self->plain = (ground_point){.normal = {0, 0, 1}, .surface = plain_surface, .is_known = true};
    self->askers = g_new0(atomic_int, 1);
    neighbourhood *nothing = g_new0(neighbourhood, 1);
    nothing->centre = (xy){INFINITY, INFINITY};
    nothing->known = EMPTY_BOX;
    atomic_init(&self->present, nothing);
    return self;
}

ground *ground_open(const city *town, error *err)
{
    ground *self = ground_create(SURFACE_GRASS);
    self->town = town;
    if (!scenery_load_index(town, &self->index, err)) {
        ground_free(self);
        return NULL;
    }
    self->plain.height_m = self->index.plain_z_m;
    return self;
}

static void neighbourhood_free(neighbourhood *self)
{
    for (size_t i = 0; i < self->tiles.count; i++)
        ground_tile_release(self->tiles.items[i].tile);
    ARRAY_FREE(&self->tiles);
    g_free(self);
}

static void free_retired(ground *self)
{
    while (self->retired.count > 0)
        neighbourhood_free(self->retired.items[--self->retired.count]);
}

void ground_free(ground *self)
{
    if (self == NULL)
        return;
    free_retired(self);
    ARRAY_FREE(&self->retired);
    neighbourhood_free(self->present);
    scenery_index_free(&self->index);
    g_free((void *)self->askers);
    g_free(self);
}

static ground_surface surface_of(scenery_material material)
{
    switch (material) {
    case MATERIAL_ASPHALT:
        return SURFACE_ASPHALT;
    case MATERIAL_SETTS:
        return SURFACE_SETTS;
    case MATERIAL_GRAVEL:
        return SURFACE_GRAVEL;
    case MATERIAL_GRASS:
    case MATERIAL_SOIL:
        return SURFACE_GRASS;
    case MATERIAL_WATER:
        return SURFACE_WATER;
    default:
        return SURFACE_PAVEMENT;
    }
}

static xy place_of(const float position[2], xy origin)
{
    return xy_add(origin, (xy){position[0], position[1]});
}

static ground_tile *tile_of(const scenery_mesh *mesh, const scenery_contents *contents, xy origin)
{
    size_t triangle_count = (mesh->first_paint_index - mesh->first_ground_index) / 3;
    ground_triangle *triangles = g_new(ground_triangle, triangle_count);
    for (size_t i = 0; i < triangle_count * 3; i++) {
        const scenery_vertex *vertex = &mesh->vertices.items[mesh->indices.items[mesh->first_ground_index + i]];
        triangles[i / 3].corners[i % 3] = xyz_at(place_of(vertex->position, origin), vertex->position[2]);
        triangles[i / 3].surface = surface_of(vertex->material);
    }
    ground_wall *walls = g_new(ground_wall, contents->walls.count);
    for (size_t i = 0; i < contents->walls.count; i++) {
        const scenery_wall *wall = &contents->walls.items[i];
        walls[i] = (ground_wall){place_of(wall->from, origin), place_of(wall->to, origin), wall->bottom_m, wall->top_m};
    }
    ground_tile *tile = ground_tile_create(triangles, triangle_count, walls, contents->walls.count);
    g_free(triangles);
    g_free(walls);
    return tile;
}

static ground_tile *obtain_tile(const ground *self, size_t sector, error *err)
{
    const neighbourhood *present = self->present;
    for (size_t i = 0; i < present->tiles.count; i++)
        if (present->tiles.items[i].sector == sector)
            return ground_tile_acquire(present->tiles.items[i].tile);

    scenery_mesh mesh = {0};
    scenery_contents contents = {0};
    ground_tile *tile = NULL;
    if (scenery_load_mesh(self->town, (uint32_t)sector, 0, &mesh, err) &&
        scenery_load_contents(self->town, (uint32_t)sector, &contents, err))
        tile = tile_of(&mesh, &contents, scenery_sector_origin(&self->index.sectors.items[sector]));
    scenery_mesh_free(&mesh);
    scenery_contents_free(&contents);
    return tile;
}

static neighbourhood *load_neighbourhood(const ground *self, xy place, error *err)
{
    neighbourhood *next = g_new0(neighbourhood, 1);
    next->centre = place;
    next->known = box_around(place, LOAD_RADIUS_M);
    for (size_t i = 0; i < self->index.sectors.count; i++) {
        const scenery_sector *sector = &self->index.sectors.items[i];
        xy origin = scenery_sector_origin(sector);
        if (!boxes_meet(next->known, (plan_box){place_of(sector->low, origin), place_of(sector->high, origin)}))
            continue;
        ground_tile *tile = obtain_tile(self, i, err);
        if (tile == NULL) {
            neighbourhood_free(next);
            return NULL;
        }
        ARRAY_PUSH(&next->tiles, (held_tile){tile, i});
    }
    return next;
}

bool ground_load_around(ground *self, xy place, error *err)
{
    const neighbourhood *present = self->present;
    if (xy_distance(place, present->centre) > RELOAD_AFTER_M) {
        neighbourhood *next = load_neighbourhood(self, place, err);
        if (next == NULL)
            return false;
        ARRAY_PUSH(&self->retired, atomic_exchange(&self->present, next));
    }
    if (self->retired.count > 0 && atomic_load(self->askers) == 0)
        free_retired(self);
    return true;
}

static const neighbourhood *begin_question(const ground *self)
{
    atomic_fetch_add(self->askers, 1);
    return self->present;
}

static void end_question(const ground *self)
{
    atomic_fetch_sub(self->askers, 1);
}

ground_point ground_at(const ground *self, xyz near)
{
    const neighbourhood *present = begin_question(self);
    const ground_triangle *best = NULL;
    for (size_t i = 0; i < present->tiles.count; i++)
        best = ground_tile_find(present->tiles.items[i].tile, near, best);

    ground_point point = {.height_m = near.z, .normal = {0, 0, 1}, .surface = SURFACE_ASPHALT};
    if (best != NULL)
        point = ground_triangle_point(best, xy_of(near));
    else if (box_holds(present->known, xy_of(near)))
        point = self->plain;
    end_question(self);
    return point;
}

size_t ground_walls_near(const ground *self, xyz near, double radius_m, ground_wall *walls, size_t capacity)
{
    const neighbourhood *present = begin_question(self);
    size_t count = 0;
    for (size_t i = 0; i < present->tiles.count; i++)
        count += ground_tile_walls_near(present->tiles.items[i].tile, near, radius_m, walls + count, capacity - count);
    end_question(self);
    return count;
}
