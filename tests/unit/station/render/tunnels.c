/* The mouths of tunnels, and what they reveal. */
#include "base/random.h"
#include "streets/chunks.h"
#include "support/testing.h"
#include "view/view.h"

#include <glib.h>

/* A strip of ground 8 m wide, from one x to another. */
static void add_strip(scenery_mesh *mesh, float from_m, float to_m, float z_m, uint8_t variant)
{
    const float corners[][2] = {{from_m, 0}, {to_m, 0}, {to_m, 8}, {from_m, 0}, {to_m, 8}, {from_m, 8}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        ARRAY_PUSH(&mesh->indices, (uint32_t)mesh->vertices.count);
        ARRAY_PUSH(&mesh->vertices,
                   (scenery_vertex){.position = {corners[i][0], corners[i][1], z_m}, .variant = variant});
    }
    mesh->first_paint_index = (uint32_t)mesh->indices.count;
}

TEST(a_mouth_is_where_the_floor_meets_open_road_and_not_where_ground_lies_over_it)
{
    scenery_mesh mesh = {0};
    add_strip(&mesh, 0, 50, -3.2F, 0);
    add_strip(&mesh, 50, 150, -3.2F, VARIANT_INDOORS);
    add_strip(&mesh, 50, 150, 0, 0);
    chunk_set set = chunk_set_cut(&mesh, (xy){1000, 0});

    assert_int_equal(set.mouths.count, 1);
    tunnel_mouth mouth = set.mouths.items[0];
    assert_near(distance_to_box((xyz){1050, 0, -3.2}, mouth.low, mouth.high), 0, 0);
    assert_near(distance_to_box((xyz){1050, 8, 1.6}, mouth.low, mouth.high), 0, 0);
    assert_between(mouth.high.x - mouth.low.x, 0, 5);

    assert_int_equal(set.runs[RUN_GROUND].count, 2);
    for (const chunk *part = set.runs[RUN_GROUND].items; part < set.runs[RUN_GROUND].items + 2; part++)
        assert_int_equal(part->index_count / 3, part->is_underground ? 2 : 4);
    chunk_set_free(&set);
    scenery_mesh_free(&mesh);
}

TEST(a_tunnel_bears_what_is_in_it_and_not_what_is_before_it_or_on_the_ground_above)
{
    scenery_mesh mesh = {0};
    add_strip(&mesh, 0, 50, -3.2F, 0);
    assert_null(tunnel_floors_find(&mesh, (xy){1000, 0}));
    add_strip(&mesh, 50, 150, -3.2F, VARIANT_INDOORS);
    add_strip(&mesh, 50, 150, 0, 0);
    chunk_set set = chunk_set_cut(&mesh, (xy){1000, 0});
    const tunnel_floor_list floors = {.items = (const ground_tile *[]){set.tunnel_floors}, .count = 1};

    assert_true(tunnel_floors_bear(floors, (xyz){1051, 4, -3.2}));
    assert_true(tunnel_floors_bear(floors, (xyz){1149, 1, -3.1}));
    assert_false(tunnel_floors_bear(floors, (xyz){1049, 4, -3.2}));
    assert_false(tunnel_floors_bear(floors, (xyz){1100, 4, 0}));
    chunk_set_free(&set);
    scenery_mesh_free(&mesh);
}

static xyz somewhere(random_source *dice, xyz low, xyz high)
{
    double x = random_between(dice, low.x, high.x), y = random_between(dice, low.y, high.y);
    return (xyz){x, y, random_between(dice, low.z, high.z)};
}

TEST(all_that_a_ray_reaches_through_a_mouth_is_revealed_and_little_else)
{
    random_source dice = {1};
    tunnel_mouth mouth = {{-2, -6, -4}, {2, 6, 2}};
    const tunnel_mouths mouths = {.items = &mouth, .count = 1};
    const xyz far_low = {-200, -200, -10}, far_high = {200, 200, 10};
    int revealed_by_chance = 0;
    for (int trial = 0; trial < 2000; trial++) {
        xyz eye = somewhere(&dice, far_low, far_high), through = somewhere(&dice, mouth.low, mouth.high);
        xyz reached = xyz_mix(eye, through, random_between(&dice, 1, 4));
        xyz size = somewhere(&dice, (xyz){0}, (xyz){30, 30, 5}),
            low = somewhere(&dice, xyz_sub(reached, size), reached);
        assert_true(tunnel_mouths_reveal(&mouths, eye, low, xyz_add(low, size)));
        low = somewhere(&dice, far_low, far_high);
        revealed_by_chance += tunnel_mouths_reveal(&mouths, eye, low, xyz_add(low, size));
    }
    assert_between(revealed_by_chance, 0, 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mouth_is_where_the_floor_meets_open_road_and_not_where_ground_lies_over_it),
        cmocka_unit_test(a_tunnel_bears_what_is_in_it_and_not_what_is_before_it_or_on_the_ground_above),
        cmocka_unit_test(all_that_a_ray_reaches_through_a_mouth_is_revealed_and_little_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
