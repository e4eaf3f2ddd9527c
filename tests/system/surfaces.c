/* What must hold of the ground of every city, asked as a car asks it. */
#include "base/array.h"
#include "city/ground.h"
#include "city/line.h"
#include "city/scenery.h"
#include "support/driving/made_ground.h"
#include "support/picture/studio.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

#define SAMPLE_STEP_M 1.0
#define HUB_HEIGHT_M 0.3
#define CAR_HALF_WIDTH_M 0.9
#define BURIED_M 0.1 /* what lies further under a lane than this is hidden by its road */
#define EYE_HEIGHT_M 1.2
#define BUMP_M 0.35 /* how far the road may be from its lane's height */

enum {
    FAULTS_SHOWN = 20
};

typedef struct sample {
    xyz at;
    xyz step; /* along the stretch of lane that it stands for */
    uint32_t lane;
    int32_t sector;
} sample;

typedef ARRAY(sample) sample_list;

static int compare_samples(const void *first, const void *second)
{
    const sample *a = first;
    const sample *b = second;
    return a->sector != b->sector ? a->sector - b->sector : (a->lane > b->lane) - (a->lane < b->lane);
}

static sample_list sample_lanes(const city *town, const scenery_index *index)
{
    sample_list samples = {0};
    ARRAY_RESERVE(&samples, town->lane_count);
    for (uint32_t lane = 0; lane < town->lane_count; lane++) {
        city_line line = city_line_of(town, town->lanes[lane].line);
        int count = (int)ceil(line_length_m(line) / SAMPLE_STEP_M);
        for (int i = 0; i < count; i++) {
            xyz at = line_pose_at(line, line_length_m(line) * (i + 0.5) / count).at;
            xyz step = xyz_sub(line_pose_at(line, line_length_m(line) * (i + 1) / count).at,
                               line_pose_at(line, line_length_m(line) * i / count).at);
            int32_t sector = scenery_find_sector(index, scenery_square_of(at.x), scenery_square_of(at.y));
            assert_that(sector >= 0, "lane %u has no sector", lane);
            ARRAY_PUSH(&samples, (sample){at, step, lane, sector});
        }
    }
    qsort(samples.items, samples.count, sizeof(sample), compare_samples);
    return samples;
}

/* Stands a wall on each side of each triangle that is not road, so that even a hairline crack in a lane is found. */
static ground *fence_off_road(const city *town, const scenery_index *index, int32_t sector)
{
    error err;
    scenery_mesh mesh;
    assert_that(scenery_load_mesh(town, (uint32_t)sector, 0, &mesh, &err), "%s", err.message);
    xy origin = scenery_sector_origin(&index->sectors.items[sector]);
    ARRAY(ground_wall) fences = {0};
    for (size_t i = mesh.first_ground_index; i < mesh.first_paint_index; i++) {
        const scenery_vertex *from = &mesh.vertices.items[mesh.indices.items[i]];
        const float *to = mesh.vertices.items[mesh.indices.items[i % 3 == 2 ? i - 2 : i + 1]].position;
        double z_m = from->position[2] + HUB_HEIGHT_M + BURIED_M;
        bool is_road =
            from->material == MATERIAL_ASPHALT || from->material == MATERIAL_SETTS || from->material == MATERIAL_GRAVEL;
        if (!is_road && fabsf(to[2] - from->position[2]) < BUMP_M)
            ARRAY_PUSH(&fences, (ground_wall){xy_add(origin, (xy){from->position[0], from->position[1]}),
                                              xy_add(origin, (xy){to[0], to[1]}), z_m, z_m});
    }
    ground *fenced = ground_make(NULL, 0, fences.items, fences.count);
    ARRAY_FREE(&fences);
    scenery_mesh_free(&mesh);
    return fenced;
}

typedef struct triangle {
    xyz corners[3];
} triangle;

typedef ARRAY(triangle) triangle_list;

/* Bridges, tunnels and retaining walls as they are drawn, whether or not they stop a car. */
static void list_structures(const city *town, const scenery_index *index, int32_t sector, triangle_list *found)
{
    error err;
    scenery_mesh mesh;
    assert_that(scenery_load_mesh(town, (uint32_t)sector, 0, &mesh, &err), "%s", err.message);
    xy origin = scenery_sector_origin(&index->sectors.items[sector]);
    found->count = 0;
    for (size_t i = 0; i < mesh.first_ground_index; i += 3) {
        uint8_t material = mesh.vertices.items[mesh.indices.items[i]].material;
        triangle next;
        for (size_t corner = 0; corner < 3; corner++) {
            const float *at = mesh.vertices.items[mesh.indices.items[i + corner]].position;
            next.corners[corner] = (xyz){origin.x + at[0], origin.y + at[1], at[2]};
        }
        if (material == MATERIAL_CONCRETE || material == MATERIAL_TUNNEL)
            ARRAY_PUSH(found, next);
    }
    scenery_mesh_free(&mesh);
}

static bool passes_through(xyz middle, xyz step, const triangle *face)
{
    const xyz corners[] = {xyz_sub(face->corners[0], middle), xyz_sub(face->corners[1], middle),
                           xyz_sub(face->corners[2], middle)};
    xyz normal = xyz_cross(xyz_sub(corners[1], corners[0]), xyz_sub(corners[2], corners[0]));
    if (fabs(xyz_dot(normal, corners[0])) >= fabs(xyz_dot(normal, step)) / 2)
        return false;
    int leftward = 0;
    for (int i = 0; i < 3; i++)
        leftward += xyz_dot(step, xyz_cross(corners[i], corners[(i + 1) % 3])) > 0;
    return leftward % 3 == 0;
}

static bool blocks_the_view(const triangle_list *structures, const sample *place)
{
    for (size_t i = 0; i < structures->count; i++)
        if (passes_through(xyz_add(place->at, (xyz){0, 0, EYE_HEIGHT_M}), place->step, &structures->items[i]))
            return true;
    return false;
}

/* NULL for none. The text lasts until the program ends. */
static const char *fault_at(const ground *land, const ground *fenced, const triangle_list *structures,
                            const sample *place)
{
    xyz at = place->at;
    xyz hub = {at.x, at.y, at.z + HUB_HEIGHT_M};
    ground_point under = ground_at(land, hub);
    if (!under.is_known || !ground_is_road(under.surface))
        return text_of("surface %d at %+.2f m", under.surface, under.height_m - at.z);
    if (fabs(under.height_m - at.z) > BUMP_M)
        return text_of("road at %+.2f m", under.height_m - at.z);
    ground_wall wall;
    if (ground_walls_near(land, hub, CAR_HALF_WIDTH_M, &wall, 1) > 0)
        return text_of("a wall from %+.2f to %+.2f m", wall.bottom_m - at.z, wall.top_m - at.z);
    if (blocks_the_view(structures, place))
        return "a face drawn across it";
    return ground_walls_near(fenced, hub, SAMPLE_STEP_M / 2, &wall, 1) > 0 ? "a crack or a kerb" : NULL;
}

static size_t count_faulty_lanes(const city *town, const scenery_index *index)
{
    error err;
    ground *land = ground_open(town, &err);
    assert_that(land != NULL, "%s", err.message);
    sample_list samples = sample_lanes(town, index);
    size_t count = 0;
    uint32_t last_lane = CITY_NONE;
    ground *fenced = NULL;
    triangle_list structures = {0};
    for (const sample *next = samples.items; next < samples.items + samples.count; next++) {
        xy middle =
            xy_add_scaled(scenery_sector_origin(&index->sectors.items[next->sector]), (xy){1, 1}, SECTOR_SIZE_M / 2);
        assert_that(ground_load_around(land, middle, &err), "%s", err.message);
        if (next == samples.items || next[-1].sector != next->sector) {
            ground_free(fenced);
            fenced = fence_off_road(town, index, next->sector);
            list_structures(town, index, next->sector, &structures);
        }
        const char *fault = next->lane != last_lane ? fault_at(land, fenced, &structures, next) : NULL;
        if (fault == NULL)
            continue;
        last_lane = next->lane;
        const city_lane *lane = &town->lanes[next->lane];
        if (count++ < FAULTS_SHOWN)
            printf("%s %u of %s %" PRId64 " at %.1f %.1f %.2f: %s\n", lane_is_movement(lane) ? "movement" : "lane",
                   next->lane, lane_is_movement(lane) ? "node" : "way",
                   lane_is_movement(lane) ? town->junctions[lane->junction].osm_node : town->roads[lane->road].osm_way,
                   next->at.x, next->at.y, next->at.z, fault);
    }
    ARRAY_FREE(&samples);
    ARRAY_FREE(&structures);
    ground_free(fenced);
    ground_free(land);
    return count;
}

static void assert_city_is_sound(const char *name)
{
    city *town = studio_city(name);
    error err;
    scenery_index index;
    assert_that(scenery_load_index(town, &index, &err), "%s", err.message);
    size_t faulty = count_faulty_lanes(town, &index);
    uint32_t lane_count = town->lane_count;
    scenery_index_free(&index);
    city_close(town);
    assert_that(faulty == 0, "%s: %zu of %u lanes have a wall in them or no road under them", name, faulty, lane_count);
}

static void lanes_have_road_under_them_and_no_wall_in_them(void **state)
{
    const char *name = *state;
    assert_city_is_sound(g_str_has_prefix(name, "maps/") ? reference_path_or_skip(name) : name);
}

TEST(so_do_those_of_generated_towns)
{
    for (int seed = 1; seed <= 3; seed++) {
        const char *path = scratch_path(text_of("town-%d.osm", seed));
        assert_runs(COMMAND("causeway-hub", "generate", "--seed", text_of("%d", seed), "--side",
                            seed % 2 == 1 ? "left" : "right", "-o", path));
        assert_city_is_sound(path);
    }
}

/* Ridges and valleys with slopes of up to one in five, over the whole of Monaco. */
TEST(so_do_those_of_a_real_city_on_hills)
{
    const char *map = reference_path_or_skip("maps/monaco.osm.pbf");
    const int side = 200;
    g_autoptr(GString) grid = g_string_new(NULL);
    g_string_printf(grid, "ncols %d\nnrows %d\nxllcorner 7.38\nyllcorner 43.70\ncellsize 0.0004\n", side, side);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            g_string_append_printf(grid, "%.1f%c", 60 + 25 * sin(column / 7.0) + 25 * cos(row / 6.0),
                                   column + 1 < side ? ' ' : '\n');
    const char *path = scratch_path("hills.city");
    assert_runs(
        COMMAND("causeway-hub", "import", map, "--elevation", scratch_file("hills.asc", grid->str), "-o", path));
    assert_city_is_sound(path);
}

#define ON_MAP(name)                                                                                                   \
    {                                                                                                                  \
        name, lanes_have_road_under_them_and_no_wall_in_them, NULL, NULL, name                                         \
    }

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        ON_MAP("harbour"),
        ON_MAP("pad"),
        cmocka_unit_test(so_do_those_of_generated_towns),
        cmocka_unit_test(so_do_those_of_a_real_city_on_hills),
        ON_MAP("maps/austin.osm.pbf"),
        ON_MAP("maps/chiang-mai.osm.pbf"),
        ON_MAP("maps/dublin.osm.pbf"),
        ON_MAP("maps/helsinki.osm.pbf"),
        ON_MAP("maps/monaco.osm.pbf"),
        ON_MAP("maps/reisterstown.osm.pbf"),
        ON_MAP("maps/junctions/arizona-interchange.osm.pbf"),
        ON_MAP("maps/junctions/atlanta-tiny-roundabout.osm.pbf"),
        ON_MAP("maps/junctions/bristol-split-islands.osm.pbf"),
        ON_MAP("maps/junctions/fremantle-placement.osm.pbf"),
        ON_MAP("maps/junctions/leeds-signals.osm.pbf"),
        ON_MAP("maps/junctions/manchester-kingsway.osm.pbf"),
        ON_MAP("maps/junctions/perth-peanut-roundabout.osm.pbf"),
        ON_MAP("maps/junctions/seattle-dual-carriageway.osm.pbf"),
        ON_MAP("maps/junctions/seattle-slip-lane.osm.pbf"),
        ON_MAP("maps/junctions/taipei-dual-crossing.osm.pbf"),
        ON_MAP("maps/junctions/tempe-light-rail.osm.pbf"),
        ON_MAP("maps/as-saved/website-export.osm"),
        ON_MAP("maps/as-saved/overpass-ways-first.osm"),
        ON_MAP("maps/as-saved/josm-edited.osm"),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
