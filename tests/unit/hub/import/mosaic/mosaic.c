#include "mosaic/mosaic.h"
#include "base/random.h"
#include "support/testing.h"

#define SIDE_M 64.0

enum {
    RINGS = 12,
    MOST_POINTS = 9,
    LAYERS = 4
};

typedef struct drawing {
    xy points[RINGS][MOST_POINTS];
    size_t counts[RINGS];
} drawing;

static uint8_t colour_is_the_layers(unsigned layers)
{
    return (uint8_t)layers;
}

static double area_of(const mosaic *sheet, int colour)
{
    double area_m2 = 0;
    for (int32_t edge = 0; edge < (int32_t)sheet->edges.count; edge += 3) {
        uint8_t found = mosaic_colour_of(sheet, edge);
        if (found == MOSAIC_OUTSIDE || (colour >= 0 && found != colour))
            continue;
        xy corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = xy_of(mosaic_position(sheet, sheet->edges.items[edge + i].from));
        double twice_m2 = xy_cross(xy_sub(corners[1], corners[0]), xy_sub(corners[2], corners[0]));
        assert_that(twice_m2 > 0, "triangle %d is turned over", edge / 3);
        area_m2 += twice_m2 / 2;
    }
    return area_m2;
}

static size_t triangles_in_use(const mosaic *sheet)
{
    size_t count = 0;
    for (size_t i = 0; i < sheet->colours.count; i++)
        count += sheet->colours.items[i] != MOSAIC_OUTSIDE;
    return count;
}

/* By counting crossings of a ray. False where the point is too near an outline to tell. */
static bool layers_at(const drawing *rings, xy point, double margin_m, unsigned *layers)
{
    int windings[LAYERS] = {0};
    for (int ring = 0; ring < RINGS; ring++) {
        for (size_t i = 0; i < rings->counts[ring]; i++) {
            xy a = rings->points[ring][i];
            xy b = rings->points[ring][(i + 1) % rings->counts[ring]];
            if (xy_distance(xy_mix(a, b, xy_nearest_share(a, b, point)), point) < margin_m)
                return false;
            bool is_left = xy_cross(xy_sub(b, a), xy_sub(point, a)) > 0;
            windings[ring % LAYERS] +=
                (a.y <= point.y && b.y > point.y && is_left) - (b.y <= point.y && a.y > point.y && !is_left);
        }
    }
    *layers = 0;
    for (int layer = 0; layer < LAYERS; layer++)
        *layers |= (unsigned)(windings[layer] > 0) << layer;
    return true;
}

/* Points on a coarse lattice, some of them shaken by a step or two, share corners, lines and near misses. */
static drawing random_drawing(random_source *random)
{
    drawing rings;
    double lattice_m = random_chance(random, 0.5) ? SIDE_M / 4 : MOSAIC_STEP_M;
    double shake_m = random_chance(random, 0.5) ? 0 : 3 * MOSAIC_STEP_M;
    for (int ring = 0; ring < RINGS; ring++) {
        rings.counts[ring] = 3 + random_below(random, MOST_POINTS - 2);
        for (size_t i = 0; i < rings.counts[ring]; i++) {
            double x = lattice_m * round(random_between(random, -SIDE_M / 2, 1.5 * SIDE_M) / lattice_m);
            double y = lattice_m * round(random_between(random, -SIDE_M / 2, 1.5 * SIDE_M) / lattice_m);
            rings.points[ring][i] =
                (xy){x + random_between(random, -shake_m, shake_m), y + random_between(random, -shake_m, shake_m)};
        }
    }
    return rings;
}

static void assert_shows(mosaic *sheet, const drawing *rings, double margin_m, random_source *random)
{
    assert_near(area_of(sheet, -1), SIDE_M * SIDE_M, 1e-6);
    for (int i = 0; i < 60; i++) {
        xy point = {random_between(random, 0, SIDE_M), random_between(random, 0, SIDE_M)};
        unsigned layers;
        double z_m;
        if (layers_at(rings, point, margin_m, &layers))
            assert_that(mosaic_colour_at(sheet, point, &z_m) == layers, "wrong colour at %f, %f, with a margin of %g",
                        point.x, point.y, margin_m);
    }
}

TEST(tangled_rings_tile_the_square_in_the_colours_that_a_ray_counts)
{
    mosaic sheet = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        random_source random = {seed};
        drawing rings = random_drawing(&random);
        mosaic_begin(&sheet, (xy){0, 0}, SIDE_M, seed % 2 == 0);
        for (int ring = 0; ring < RINGS; ring++)
            mosaic_add_ring(&sheet, ring % LAYERS, rings.points[ring], rings.counts[ring]);
        mosaic_resolve(&sheet, colour_is_the_layers);
        assert_shows(&sheet, &rings, 0.1, &random);
        mosaic_simplify(&sheet, 0.5, 0);
        assert_shows(&sheet, &rings, 0.6, &random);
    }
    mosaic_free(&sheet);
}

TEST(a_ring_round_the_whole_square_covers_it_with_two_triangles)
{
    mosaic sheet = {0};
    mosaic_begin(&sheet, (xy){640, -640}, SIDE_M, true);
    mosaic_add_ring(&sheet, 2, (xy[]){{-9e4, -9e4}, {9e4, -9e4}, {0, 9e4}}, 3);
    mosaic_resolve(&sheet, colour_is_the_layers);
    assert_near(area_of(&sheet, 1 << 2), SIDE_M * SIDE_M, 0);
    assert_int_equal(triangles_in_use(&sheet), 2);
    mosaic_free(&sheet);
}

TEST(simplifying_removes_hidden_outlines_and_keeps_a_summit)
{
    mosaic sheet = {0};
    mosaic_begin(&sheet, (xy){0, 0}, SIDE_M, true);
    mosaic_add_ring(&sheet, 0, (xy[]){{10, 10}, {30, 10}, {30, 30}, {10, 30}}, 4);
    mosaic_add_ring(&sheet, 0, (xy[]){{20, 10}, {40, 10}, {40, 30}, {20, 30}}, 4);
    mosaic_add_point(&sheet, (xy){50, 50});
    ARRAY_LAST(&sheet.vertices).z_m = 2;
    mosaic_resolve(&sheet, colour_is_the_layers);
    mosaic_simplify(&sheet, 0.01, 0.01);

    assert_near(area_of(&sheet, 1), 30 * 20, 0);
    /* Euler: a square with five points inside it has 2 * 5 + 2 triangles. */
    assert_int_equal(triangles_in_use(&sheet), 12);
    double z_m;
    mosaic_colour_at(&sheet, (xy){50, 50}, &z_m);
    assert_near(z_m, 2, 0);
    mosaic_free(&sheet);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tangled_rings_tile_the_square_in_the_colours_that_a_ray_counts),
        cmocka_unit_test(a_ring_round_the_whole_square_covers_it_with_two_triangles),
        cmocka_unit_test(simplifying_removes_hidden_outlines_and_keeps_a_summit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
