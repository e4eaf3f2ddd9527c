#include "view/tunnels.h"

#include "city/ground_tile.h"

#include <glib.h>

static const double CELL_M = 1;          /* two of them are less than the least cover over a tunnel's floor */
static const double WIDEST_MOUTH_M = 30; /* points nearer than this to a mouth's middle are part of it */
static const double ON_FLOOR_M = 1.5;    /* under half of that cover */
static const xyz BELOW_FLOOR_M = {2, 2, 1}, ABOVE_FLOOR_M = {2, 2, 5};

bool vertex_is_in_tunnel(const scenery_vertex *vertex)
{
    return vertex->material == MATERIAL_TUNNEL ||
           (vertex->material <= MATERIAL_PAINT && (vertex->variant & VARIANT_INDOORS) != 0);
}

static xyz place_of(const scenery_vertex *vertex, xy origin)
{
    return (xyz){origin.x + vertex->position[0], origin.y + vertex->position[1], vertex->position[2]};
}

ground_tile *tunnel_floors_find(const scenery_mesh *mesh, xy origin)
{
    ARRAY(ground_triangle) floors = {0};
    for (size_t i = mesh->first_ground_index; i + 2 < mesh->first_paint_index; i += 3) {
        const scenery_vertex *vertices = mesh->vertices.items;
        const uint32_t *corners = &mesh->indices.items[i];
        if (vertex_is_in_tunnel(&vertices[corners[0]]))
            ARRAY_PUSH(&floors, (ground_triangle){.corners = {place_of(&vertices[corners[0]], origin),
                                                              place_of(&vertices[corners[1]], origin),
                                                              place_of(&vertices[corners[2]], origin)}});
    }
    ground_tile *filed = floors.count > 0 ? ground_tile_create(floors.items, floors.count, NULL, 0) : NULL;
    ARRAY_FREE(&floors);
    return filed;
}

bool tunnel_floors_bear(tunnel_floor_list floors, xyz foot)
{
    const ground_triangle *below = NULL;
    for (size_t i = 0; i < floors.count; i++)
        below = ground_tile_find(floors.items[i], foot, below);
    return below != NULL && fabs(ground_triangle_point(below, xy_of(foot)).height_m - foot.z) < ON_FLOOR_M;
}

/* The key of one of the eight cells that meet nearest to the vertex. Two points share one if they are within a cell of
 * each other. */
static void *cell_round(const scenery_vertex *vertex, unsigned corner)
{
    const unsigned axis_bits = 10;
    unsigned key = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        long step = lround(vertex->position[axis] / CELL_M) + (corner >> axis & 1U);
        key = key << axis_bits | ((unsigned)step & ((1U << axis_bits) - 1));
    }
    return GUINT_TO_POINTER(key); /* NOLINT(performance-no-int-to-ptr): GLib's way to key a table by a number */
}

static bool touches(GHashTable *cells, const scenery_vertex *vertex)
{
    for (unsigned corner = 0; corner < 8; corner++)
        if (g_hash_table_contains(cells, cell_round(vertex, corner)))
            return true;
    return false;
}

static void add_threshold(tunnel_mouths *self, xyz at)
{
    xyz low = xyz_sub(at, BELOW_FLOOR_M), high = xyz_add(at, ABOVE_FLOOR_M);
    for (size_t i = 0; i < self->count; i++) {
        tunnel_mouth *mouth = &self->items[i];
        if (xyz_length(xyz_sub(at, xyz_mix(mouth->low, mouth->high, 0.5))) < WIDEST_MOUTH_M) {
            mouth->low = (xyz){MIN(mouth->low.x, low.x), MIN(mouth->low.y, low.y), MIN(mouth->low.z, low.z)};
            mouth->high = (xyz){MAX(mouth->high.x, high.x), MAX(mouth->high.y, high.y), MAX(mouth->high.z, high.z)};
            return;
        }
    }
    ARRAY_PUSH(self, (tunnel_mouth){low, high});
}

tunnel_mouths tunnel_mouths_find(const scenery_mesh *mesh, xy origin)
{
    g_autoptr(GHashTable) floor_cells = g_hash_table_new(NULL, NULL);
    for (size_t i = mesh->first_ground_index; i < mesh->first_paint_index; i++) {
        const scenery_vertex *vertex = &mesh->vertices.items[mesh->indices.items[i]];
        for (unsigned corner = 0; corner < 8 && vertex_is_in_tunnel(vertex); corner++)
            g_hash_table_add(floor_cells, cell_round(vertex, corner));
    }
    tunnel_mouths found = {0};
    for (size_t i = mesh->first_ground_index; i < mesh->first_paint_index && g_hash_table_size(floor_cells) > 0; i++) {
        const scenery_vertex *vertex = &mesh->vertices.items[mesh->indices.items[i]];
        if (!vertex_is_in_tunnel(vertex) && touches(floor_cells, vertex))
            add_threshold(&found, place_of(vertex, origin));
    }
    return found;
}

/* A box as the eye sees it, by the ball round it. */
typedef struct cone {
    xyz axis;
    double sine, cosine, near_m, far_m;
} cone;

static cone cone_round(xyz eye, xyz low, xyz high)
{
    xyz ray = xyz_sub(xyz_mix(low, high, 0.5), eye);
    double distance_m = xyz_length(ray), radius_m = xyz_length(xyz_sub(high, low)) / 2;
    double sine = radius_m < distance_m ? radius_m / distance_m : 1;
    return (cone){xyz_unit(ray), sine, sqrt(1 - square(sine)), distance_m - radius_m, distance_m + radius_m};
}

bool tunnel_mouths_reveal(const tunnel_mouths *self, xyz eye, xyz low, xyz high)
{
    cone box = cone_round(eye, low, high);
    for (size_t i = 0; i < self->count; i++) {
        cone mouth = cone_round(eye, self->items[i].low, self->items[i].high);
        bool is_in_line = mouth.near_m <= 0 || box.near_m <= 0 ||
                          xyz_dot(mouth.axis, box.axis) >= mouth.cosine * box.cosine - mouth.sine * box.sine;
        if (is_in_line && box.far_m >= mouth.near_m)
            return true;
    }
    return false;
}
