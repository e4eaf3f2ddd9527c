#include "city/mesh_codec.h"
#include "base/random.h"
#include "support/testing.h"

#include <string.h>

/* Drawn from few values, so that neighbours often agree, as they do in a city. */
static float random_measure(random_source *random)
{
    return random_chance(random, 0.7) ? (float)random_below(random, 3) : (float)random_between(random, -3000, 3000);
}

static scenery_mesh random_mesh(random_source *random)
{
    scenery_mesh mesh = {.first_ground_index = 3, .first_paint_index = 9};
    for (int i = 0; i < 90; i++) {
        scenery_vertex vertex = {.normal = {(int8_t)random_below(random, 2), -127, 0},
                                 .material = (uint8_t)random_below(random, 2),
                                 .variant = 200};
        for (int axis = 0; axis < 3; axis++)
            vertex.position[axis] = random_measure(random);
        for (int axis = 0; axis < 2; axis++)
            vertex.uv_m[axis] = i % 3 == 0 ? vertex.position[axis] : random_measure(random);
        ARRAY_PUSH(&mesh.vertices, vertex);
        ARRAY_PUSH(&mesh.indices, random_below(random, 90));
    }
    return mesh;
}

TEST(a_mesh_comes_back_within_half_a_step)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        scenery_mesh mesh = random_mesh(&(random_source){seed});
        g_autoptr(GBytes) bytes = mesh_pack(&mesh);
        scenery_mesh back = {0};
        assert_that(mesh_unpack(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &back), "refused");
        assert_int_equal(back.vertices.count, mesh.vertices.count);
        assert_int_equal(back.first_paint_index, mesh.first_paint_index);
        assert_memory_equal(back.indices.items, mesh.indices.items, mesh.indices.count * sizeof(uint32_t));
        for (size_t i = 0; i < mesh.vertices.count; i++) {
            const scenery_vertex *given = &mesh.vertices.items[i];
            for (int axis = 0; axis < 2; axis++) {
                assert_near(back.vertices.items[i].position[axis], given->position[axis], MESH_PLAN_STEP_M / 2);
                assert_near(back.vertices.items[i].uv_m[axis], given->uv_m[axis], MESH_PLAN_STEP_M / 2);
            }
            assert_near(back.vertices.items[i].position[2], given->position[2], MESH_HEIGHT_STEP_M / 2);
            assert_memory_equal(back.vertices.items[i].normal, given->normal,
                                sizeof *given - offsetof(scenery_vertex, normal));
        }
        scenery_mesh_free(&mesh);
        scenery_mesh_free(&back);
    }
}

TEST(damaged_bytes_are_refused_or_give_a_mesh_that_is_safe_to_draw)
{
    random_source random = {1};
    scenery_mesh mesh = random_mesh(&random);
    g_autoptr(GBytes) bytes = mesh_pack(&mesh);
    size_t size = g_bytes_get_size(bytes);
    size_t refused_count = 0;
    for (size_t place = 0; place < size; place++) {
        uint8_t *damaged = g_memdup2(g_bytes_get_data(bytes, NULL), size);
        scenery_mesh back = {0};
        assert_false(mesh_unpack(damaged, place, &back));
        damaged[place] = (uint8_t)random_bits(&random);
        bool is_taken = mesh_unpack(damaged, size, &back);
        refused_count += !is_taken;
        for (size_t i = 0; is_taken && i < back.indices.count; i++)
            assert_true(back.indices.items[i] < back.vertices.count &&
                        back.vertices.items[back.indices.items[i]].material < MATERIAL_COUNT);
        scenery_mesh_free(&back);
        g_free(damaged);
    }
    assert_true(refused_count > 0);
    scenery_mesh_free(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_comes_back_within_half_a_step),
        cmocka_unit_test(damaged_bytes_are_refused_or_give_a_mesh_that_is_safe_to_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
