/* Small maps, imported and then asked what was built. */
#include "city/ground.h"
#include "city/scenery.h"
#include "import/import.h"
#include "support/driving/sketch.h"
#include "support/places.h"
#include "support/testing.h"

#define STREET "highway=residential&sidewalk=both&width=6"
#define SQUARE_M2 (SECTOR_SIZE_M * SECTOR_SIZE_M)

typedef struct face {
    xyz corners[3];
    scenery_vertex look;
    bool is_ground;
} face;

typedef struct built {
    import_summary summary;
    city *town;
    ground *land;
    scenery_index index;
    ARRAY(face) faces;               /* of the finest level */
    ARRAY(scenery_fixture) fixtures; /* placed from the city's origin */
} built;

static void gather_sector(built *self, uint32_t sector)
{
    error err;
    scenery_mesh mesh;
    scenery_contents contents;
    assert_that(scenery_load_mesh(self->town, sector, 0, &mesh, &err), "%s", err.message);
    assert_that(scenery_load_contents(self->town, sector, &contents, &err), "%s", err.message);
    xy origin = scenery_sector_origin(&self->index.sectors.items[sector]);
    for (size_t i = 0; i < mesh.indices.count; i += 3) {
        face next = {.is_ground = i >= mesh.first_ground_index && i < mesh.first_paint_index};
        for (size_t corner = 0; corner < 3; corner++) {
            next.look = mesh.vertices.items[mesh.indices.items[i + corner]];
            next.corners[corner] =
                (xyz){origin.x + next.look.position[0], origin.y + next.look.position[1], next.look.position[2]};
        }
        ARRAY_PUSH(&self->faces, next);
    }
    for (size_t i = 0; i < contents.fixtures.count; i++) {
        ARRAY_PUSH(&self->fixtures, contents.fixtures.items[i]);
        ARRAY_LAST(&self->fixtures).position[0] += (float)origin.x;
        ARRAY_LAST(&self->fixtures).position[1] += (float)origin.y;
    }
    scenery_mesh_free(&mesh);
    scenery_contents_free(&contents);
}

/* The roads' box must be centred on the sketch's origin, so that places stay where they were drawn. */
static built build(sketch *drawn)
{
    built self = {0};
    error err;
    import_options options = {.map.path = scratch_file("sketch.osm", sketch_to_xml(drawn)),
                              .city_path = scratch_path("sketch.city")};
    assert_that(import_map(&options, &self.summary, &err), "%s", err.message);
    self.town = city_open(options.city_path, &err);
    assert_that(self.town != NULL, "%s", err.message);
    self.land = ground_open(self.town, &err);
    assert_that(self.land != NULL && ground_load_around(self.land, (xy){0, 0}, &err), "%s", err.message);
    assert_that(scenery_load_index(self.town, &self.index, &err), "%s", err.message);
    for (uint32_t sector = 0; sector < self.index.sectors.count; sector++)
        gather_sector(&self, sector);
    return self;
}

static void demolish(built *self)
{
    ARRAY_FREE(&self->summary.repaired);
    ARRAY_FREE(&self->faces);
    ARRAY_FREE(&self->fixtures);
    scenery_index_free(&self->index);
    ground_free(self->land);
    city_close(self->town);
}

static sketch street_in(lat_lon place, const char *tags)
{
    sketch drawn = sketch_begin(place);
    sketch_way(&drawn, "-150,0 150,0", tags);
    return drawn;
}

static xyz area_vector(const face *one)
{
    return xyz_scale(xyz_cross(xyz_sub(one->corners[1], one->corners[0]), xyz_sub(one->corners[2], one->corners[0])),
                     0.5);
}

static bool is_roof(const face *one)
{
    return one->look.material == MATERIAL_FLAT_ROOF || one->look.material == MATERIAL_TILED_ROOF;
}

typedef struct roofs {
    double plan_m2, volume_m3, lowest_m, highest_m;
} roofs;

/* Heights are from the pavement, where a ground floor is. */
static roofs measure_roofs(const built *self)
{
    roofs found = {.lowest_m = INFINITY};
    for (const face *one = self->faces.items; one < self->faces.items + self->faces.count; one++) {
        for (int corner = 0; corner < 3 && is_roof(one); corner++) {
            double height_m = one->corners[corner].z - KERB_HEIGHT_M;
            found.plan_m2 += area_vector(one).z / 3;
            found.volume_m3 += area_vector(one).z / 3 * height_m;
            found.lowest_m = fmin(found.lowest_m, height_m);
            found.highest_m = fmax(found.highest_m, height_m);
        }
    }
    return found;
}

static ground_point ground_by(const built *self, double x, double y, double z)
{
    return ground_at(self->land, (xyz){x, y, z + 0.3});
}

static size_t walls_by(const built *self, double x, double y, double z, double radius_m)
{
    ground_wall walls[16];
    return ground_walls_near(self->land, (xyz){x, y, z + 0.3}, radius_m, walls, COUNT_OF(walls));
}

TEST(the_ground_of_a_crossroads_has_no_gap_or_overlap_and_its_kerbs_are_round)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_way(&drawn, "-150,0 0,0 150,0", STREET);
    sketch_way(&drawn, "0,-150 0,0 0,150", STREET);
    sketch_way(&drawn, "-40,-40 60,-30 20,70 -40,-40", "leisure=park");
    built town = build(&drawn);
    double area_m2 = 0;
    for (const face *one = town.faces.items; one < town.faces.items + town.faces.count; one++) {
        assert_true(!one->is_ground || area_vector(one).z > 0);
        area_m2 += one->is_ground ? area_vector(one).z : 0;
    }
    assert_near(area_m2, (double)town.index.sectors.count * SQUARE_M2, 1e-3);

    assert_near(ground_by(&town, 50, 2.9, 0).height_m, 0, 1e-3);
    assert_near(ground_by(&town, 50, 3.1, 0).height_m, KERB_HEIGHT_M, 1e-3);
    assert_int_equal(ground_by(&town, 50, 3.1, 0).surface, SURFACE_PAVEMENT);
    assert_int_equal(ground_by(&town, 3.4, 3.4, 0).surface, SURFACE_ASPHALT);
    assert_int_equal(ground_by(&town, 80, 80, 0).surface, SURFACE_GRASS);
    demolish(&town);
}

/* A map's places are rounded to a centimetre, so the widths sweep the kerb across the edge. */
TEST(a_kerb_that_lies_on_the_edge_of_a_sector_has_its_face)
{
    for (int width_mm = 5976; width_mm <= 6024; width_mm += 6) {
        sketch drawn = sketch_begin(IN_GERMANY);
        sketch_way(&drawn, "-150,3 150,3", text_of("highway=tertiary&sidewalk=both&width=%.3f", width_mm / 1000.0));
        sketch_way(&drawn, "-170,-100 -170,100", STREET);
        sketch_way(&drawn, "170,-100 170,100", STREET);
        built town = build(&drawn);
        double facing_road_m2 = 0;
        for (const face *one = town.faces.items; one < town.faces.items + town.faces.count; one++)
            if (one->look.material == MATERIAL_KERB && fabs(one->corners[0].y) < 0.1)
                facing_road_m2 += fmax(area_vector(one).y, 0);
        assert_between(facing_road_m2, 280 * KERB_HEIGHT_M, INFINITY);
        demolish(&town);
    }
}

TEST(a_courtyard_is_open_to_the_sky_and_walled_inside)
{
    sketch drawn = street_in(IN_GERMANY, STREET);
    int outer = sketch_way(&drawn, "0,10 40,10 40,50 0,50 0,10", "");
    int inner = sketch_way(&drawn, "10,20 30,20 30,40 10,40 10,20", "");
    sketch_relation(&drawn, text_of("way %d outer&way %d inner", outer, inner),
                    "type=multipolygon&building=yes&height=12.5 m");
    built town = build(&drawn);
    roofs found = measure_roofs(&town);
    assert_int_equal(town.summary.buildings, 1);
    assert_near(found.plan_m2, 40 * 40 - 20 * 20, 2);
    assert_near(found.highest_m, 12.5, 0.01);
    assert_int_equal(walls_by(&town, 20, 21, 0, 1.5), 1);
    demolish(&town);
}

TEST(roofs_hold_the_volumes_of_their_solids)
{
    /* Over 20 m by 10 m, with 4 m of rise above eaves at 6 m. */
    const struct {
        const char *shape;
        double volume_m3;
    } cases[] = {{"gabled", 200 * 4 / 2.0},
                 {"skillion", 200 * 4 / 2.0},
                 {"pyramidal", 200 * 4 / 3.0},
                 {"hipped", 100 * 4 / 2.0 + 100 * 4 / 3.0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch drawn = street_in(IN_GERMANY, STREET);
        sketch_way(&drawn, "0,20 16,32 10,40 -6,28 0,20",
                   text_of("building=house&height=10&roof:height=4&roof:shape=%s", cases[i].shape));
        built town = build(&drawn);
        roofs found = measure_roofs(&town);
        assert_near(found.lowest_m, 6, 0.02);
        assert_near(found.highest_m, 10, 0.02);
        assert_near(found.volume_m3, 200 * 6 + cases[i].volume_m3, 4);
        demolish(&town);
    }
}

TEST(parts_replace_their_building_and_are_not_counted)
{
    sketch drawn = street_in(IN_GERMANY, STREET);
    sketch_way(&drawn, "0,10 20,10 40,10 40,30 20,30 0,30 0,10", "building=yes&height=60");
    sketch_way(&drawn, "0,10 20,10 20,30 0,30 0,10", "building:part=yes&building:levels=2&roof:shape=flat");
    sketch_way(&drawn, "20,10 40,10 40,30 20,30 20,10", "building:part=yes&building:levels=5&roof:shape=flat");
    built town = build(&drawn);
    assert_int_equal(town.summary.buildings, 1);
    assert_near(measure_roofs(&town).volume_m3, 400 * 6 + 400 * 15, 20);
    demolish(&town);
}

TEST(a_building_over_a_road_leaves_it_open_and_keeps_its_roof)
{
    sketch drawn = street_in(IN_GERMANY, STREET);
    sketch_way(&drawn, "0,-15 20,-15 20,15 0,15 0,-15", "building=office&height=12");
    built town = build(&drawn);
    for (int x = -5; x < 25; x++)
        assert_int_equal(walls_by(&town, x, 0, 0, 3), 0);
    assert_int_equal(walls_by(&town, 10, 0, 0, 4), 2);
    assert_near(measure_roofs(&town).plan_m2, 20 * 30, 1);
    assert_true(repairs_mention(&town.summary.repaired, "building_on_road"));
    demolish(&town);
}

TEST(absurd_buildings_are_guessed_or_left_out_and_reported)
{
    sketch drawn = street_in(IN_GERMANY, STREET);
    sketch_way(&drawn, "0,10 10,10 10,20 0,20 0,10",
               "building=house&height=1000000&building:levels=-3&roof:height=nan&min_height=99999");
    sketch_way(&drawn, "20,10 900000,10 900000,900000 20,10", "building=yes");
    sketch_way(&drawn, "-40,10 -20,30 -20,10 -40,36 -40,10", "building=yes&roof:shape=gabled");
    built town = build(&drawn);
    assert_between(measure_roofs(&town).highest_m, 3, 15);
    assert_true(repairs_mention(&town.summary.repaired, "odd_building_height"));
    assert_true(repairs_mention(&town.summary.repaired, "odd_building_outline"));
    demolish(&town);
}

TEST(a_bridge_and_a_tunnel_clear_the_road_that_they_cross)
{
    for (int layer = -1; layer <= 1; layer += 2) {
        sketch drawn = street_in(IN_GERMANY, STREET);
        sketch_way(&drawn, "0,-300 0,-40", STREET);
        sketch_way(&drawn, "0,-40 0,40", layer > 0 ? STREET "&bridge=yes&layer=1" : STREET "&tunnel=yes&layer=-1");
        sketch_way(&drawn, "0,40 0,300", STREET);
        built town = build(&drawn);
        ground_point own = ground_by(&town, 0, 0, layer * 6);
        ground_point crossed = ground_by(&town, 0, 0, own.height_m - layer * 6);
        assert_between(layer * (own.height_m - crossed.height_m), 4.5, 7);
        assert_int_equal(own.surface, SURFACE_ASPHALT);
        assert_int_equal(crossed.surface, SURFACE_ASPHALT);
        assert_int_equal(walls_by(&town, 0, 0, own.height_m, 3), 0);
        assert_true(walls_by(&town, 4, 0, own.height_m, 2) > 0);
        assert_int_equal(walls_by(&town, 4, 0, crossed.height_m, 2), 0);
        demolish(&town);
    }
}

TEST(the_sea_lies_to_the_right_of_a_coast_that_the_map_cuts_off)
{
    sketch drawn = street_in(IN_GERMANY, STREET);
    sketch_way(&drawn, "900,50 0,50", "natural=coastline");
    sketch_way(&drawn, "0,50 -900,50", "natural=coastline");
    sketch_way(&drawn, "-900,-50 900,-50", "natural=coastline");
    sketch_way(&drawn, "0,80 30,80 30,110 0,110 0,80", "natural=coastline");
    built town = build(&drawn);
    assert_int_equal(ground_by(&town, -20, 60, 0).surface, SURFACE_WATER);
    assert_int_equal(ground_by(&town, -20, -60, 0).surface, SURFACE_WATER);
    assert_int_equal(ground_by(&town, -20, 40, 0).surface, SURFACE_GRASS);
    assert_int_equal(ground_by(&town, 15, 95, 0).surface, SURFACE_GRASS);
    demolish(&town);
}

TEST(empty_land_between_two_roads_gets_no_sectors)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_way(&drawn, "-20000,-20000 -19900,-20000", STREET);
    sketch_way(&drawn, "19900,20000 20000,20000", STREET);
    built town = build(&drawn);
    assert_between((double)town.summary.sectors, 2, 8);
    assert_int_equal(ground_by(&town, 0, 0, 0).surface, SURFACE_GRASS);
    demolish(&town);
}

static double paint_m2(const built *self, bool is_yellow)
{
    double area_m2 = 0;
    for (const face *one = self->faces.items; one < self->faces.items + self->faces.count; one++)
        if (one->look.material == MATERIAL_PAINT && (one->look.tint[2] < one->look.tint[0] / 2) == is_yellow)
            area_m2 += area_vector(one).z;
    return area_m2;
}

TEST(a_centre_line_is_double_yellow_in_kansas_and_broken_white_in_germany)
{
    sketch drawn = street_in(IN_KANSAS, "highway=tertiary&sidewalk=both&lanes=2");
    built town = build(&drawn);
    assert_near(paint_m2(&town, true), 2 * 0.1 * town.town->roads[0].length_m, 2);
    assert_near(paint_m2(&town, false), 0, 0);
    demolish(&town);

    drawn = street_in(IN_GERMANY, "highway=tertiary&sidewalk=both&lanes=2");
    town = build(&drawn);
    assert_near(paint_m2(&town, true), 0, 0);
    assert_near(paint_m2(&town, false), 0.12 * town.town->roads[0].length_m / 3, 0.5);
    demolish(&town);
}

/* Three lanes of 3 m have their lines 1.5 m to each side of the middle. */
TEST(zigzags_run_between_the_lanes_and_not_along_one)
{
    sketch drawn = sketch_begin(IN_ENGLAND);
    sketch_node(&drawn, "0,0", "highway=crossing&crossing=zebra");
    sketch_way(&drawn, "-100,0 0,0 100,0", "highway=primary&sidewalk=both&oneway=yes&lanes=3&width=9");
    built town = build(&drawn);
    int between_lanes = 0;
    for (const face *one = town.faces.items; one < town.faces.items + town.faces.count; one++) {
        xyz corner = one->corners[0];
        if (one->look.material == MATERIAL_PAINT && fabs(corner.x) > 4 && fabs(corner.x) < 16 && fabs(corner.y) < 3) {
            assert_near(fabs(corner.y), 1.5, 0.3);
            between_lanes++;
        }
    }
    assert_true(between_lanes > 0);
    demolish(&town);
}

TEST(a_car_park_has_bays_where_it_has_room_unless_it_is_unmarked)
{
    for (int is_marked = 0; is_marked <= 1; is_marked++) {
        sketch drawn = street_in(IN_GERMANY, "highway=service&service=parking_aisle&width=6");
        sketch_way(&drawn, "10,-5 60,-5 60,20 10,20 10,-5",
                   is_marked ? "amenity=parking" : "amenity=parking&markings=no");
        built town = build(&drawn);
        /* On one side only, 50 m holds 19 or 20 bays of 2.5 m, between lines of 4.8 m by 10 cm. */
        assert_between(paint_m2(&town, false) / (4.8 * 0.1), is_marked * 19, is_marked * 21.5);
        demolish(&town);
    }
}

TEST(a_crossing_under_a_bridge_stays_off_the_bridge)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_node(&drawn, "2,0", "highway=crossing&crossing=zebra");
    sketch_way(&drawn, "-300,0 0,0 2,0 300,0", STREET);
    sketch_way(&drawn, "0,-200 0,0 0,200", STREET);
    sketch_way(&drawn, "-200,-100 -38,-19", STREET);
    sketch_way(&drawn, "-38,-19 42,19", STREET "&bridge=yes&layer=1");
    sketch_way(&drawn, "42,19 200,100", STREET);
    built town = build(&drawn);
    assert_int_equal(town.town->crossing_count, 1);
    assert_int_equal(town.town->roads[town.town->crossings[0].road].layer, 0);
    demolish(&town);
}

TEST(a_stop_sign_stands_on_the_drivers_kerb_and_faces_the_driver)
{
    for (int is_british = 0; is_british <= 1; is_british++) {
        sketch drawn = sketch_begin(is_british ? IN_ENGLAND : IN_GERMANY);
        sketch_node(&drawn, "0,92", "highway=stop");
        sketch_way(&drawn, "-150,100 0,100 150,100", "highway=primary");
        sketch_way(&drawn, "0,-100 0,92 0,100", STREET);
        built town = build(&drawn);
        size_t count = 0;
        for (const scenery_fixture *one = town.fixtures.items; one < town.fixtures.items + town.fixtures.count; one++) {
            if (one->kind != FIXTURE_SIGN || one->sign != SIGN_STOP)
                continue;
            count++;
            assert_near(one->position[0], is_british ? -3.5 : 3.5, 0.3);
            assert_between(one->position[1], 80, 97);
            assert_near(one->heading_rad, -M_PI / 2, 0.01);
        }
        assert_int_equal(count, 1);
        demolish(&town);
    }
}

TEST(no_entry_signs_stand_clear_of_the_view_of_a_one_way_streets_signals)
{
    sketch drawn = sketch_begin(IN_GERMANY);
    sketch_node(&drawn, "0,100", "highway=traffic_signals");
    sketch_way(&drawn, "-150,100 0,100 150,100", "highway=primary");
    sketch_way(&drawn, "0,-100 0,100", STREET "&oneway=yes");
    built town = build(&drawn);
    const scenery_fixture *end = town.fixtures.items + town.fixtures.count;
    size_t count = 0;
    for (const scenery_fixture *sign = town.fixtures.items; sign < end; sign++) {
        if (sign->kind != FIXTURE_SIGN || sign->sign != SIGN_NO_ENTRY)
            continue;
        count++;
        for (const scenery_fixture *head = town.fixtures.items; head < end; head++)
            if (head->kind == FIXTURE_SIGNAL && head->position[1] > sign->position[1] && head->position[1] < 97)
                assert_between(fabsf(head->position[0] - sign->position[0]), 0.8, INFINITY);
    }
    assert_int_equal(count, 2);
    demolish(&town);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ground_of_a_crossroads_has_no_gap_or_overlap_and_its_kerbs_are_round),
        cmocka_unit_test(a_kerb_that_lies_on_the_edge_of_a_sector_has_its_face),
        cmocka_unit_test(a_courtyard_is_open_to_the_sky_and_walled_inside),
        cmocka_unit_test(roofs_hold_the_volumes_of_their_solids),
        cmocka_unit_test(parts_replace_their_building_and_are_not_counted),
        cmocka_unit_test(a_building_over_a_road_leaves_it_open_and_keeps_its_roof),
        cmocka_unit_test(absurd_buildings_are_guessed_or_left_out_and_reported),
        cmocka_unit_test(a_bridge_and_a_tunnel_clear_the_road_that_they_cross),
        cmocka_unit_test(the_sea_lies_to_the_right_of_a_coast_that_the_map_cuts_off),
        cmocka_unit_test(empty_land_between_two_roads_gets_no_sectors),
        cmocka_unit_test(a_centre_line_is_double_yellow_in_kansas_and_broken_white_in_germany),
        cmocka_unit_test(zigzags_run_between_the_lanes_and_not_along_one),
        cmocka_unit_test(a_car_park_has_bays_where_it_has_room_unless_it_is_unmarked),
        cmocka_unit_test(a_crossing_under_a_bridge_stays_off_the_bridge),
        cmocka_unit_test(no_entry_signs_stand_clear_of_the_view_of_a_one_way_streets_signals),
        cmocka_unit_test(a_stop_sign_stands_on_the_drivers_kerb_and_faces_the_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
