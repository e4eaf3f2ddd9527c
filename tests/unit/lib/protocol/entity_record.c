#include "protocol/entity_record.h"

#include "base/random.h"
#include "support/testing.h"

#include <string.h>

enum {
    ROUNDS = 5000
};

static entity_record any_record(random_source *dice)
{
    bool has_colour = random_chance(dice, 0.5);
    return (entity_record){
        .id = (uint32_t)random_bits(dice) >> random_below(dice, 32),
        .path = (record_path)random_below(dice, 2),
        .onset = (record_onset)random_below(dice, 3),
        .level = (interest_level)random_below(dice, INTEREST_LEVEL_COUNT),
        .has_colour = has_colour,
        .colour = has_colour ? random_below(dice, 1 << 24) : 0,
        .state.t = random_between(dice, -100, 2e9),
        .state.position = {random_between(dice, -2e5, 2e5), random_between(dice, -2e5, 2e5),
                           random_between(dice, -500, 5000)},
        .state.velocity = {random_between(dice, -80, 80), random_between(dice, -80, 80), random_between(dice, -30, 30)},
        .state.acceleration = {random_between(dice, -20, 20), random_between(dice, -20, 20)},
        .state.heading_rad = random_between(dice, -100, 100),
        .state.yaw_rate_rad_s = random_between(dice, -10, 10),
        .state.pitch_rad = random_between(dice, -1.5, 1.5),
        .state.roll_rad = random_between(dice, -3, 3),
        .state.lamps = (uint8_t)random_below(dice, 256),
    };
}

static entity_record through_the_wire(const entity_record *record, double near_t)
{
    uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
    size_t size = entity_record_encode(record, bytes);
    entity_record decoded;
    assert_int_equal(entity_record_decode(bytes, size, near_t, &decoded), size);
    return decoded;
}

/* `looseness` 1 is what quantising may change, and 0 is equality. */
static void assert_alike(const entity_record *a, const entity_record *b, double looseness)
{
    assert_true(a->id == b->id && a->path == b->path && a->onset == b->onset && a->level == b->level);
    assert_true(a->has_colour == b->has_colour && a->colour == b->colour && a->state.lamps == b->state.lamps);
    assert_near(a->state.t, b->state.t, 0.000501 * looseness);
    assert_near(xyz_length(xyz_sub(a->state.position, b->state.position)), 0, 0.005 * looseness);
    assert_near(xyz_length(xyz_sub(a->state.velocity, b->state.velocity)), 0, 0.005 * looseness);
    assert_near(xy_distance(a->state.acceleration, b->state.acceleration), 0, 0.006 * looseness);
    assert_near(angle_wrap(a->state.heading_rad - b->state.heading_rad), 0, radians(0.025) * looseness);
    assert_near(a->state.yaw_rate_rad_s, b->state.yaw_rate_rad_s, 0.001 * looseness);
    assert_near(a->state.pitch_rad, b->state.pitch_rad, radians(0.1) * looseness);
    assert_near(a->state.roll_rad, b->state.roll_rad, radians(0.1) * looseness);
}

TEST(a_record_arrives_within_a_few_millimetres_and_exactly_as_its_owner_expects)
{
    random_source dice = {1};
    for (int round = 0; round < ROUNDS; round++) {
        entity_record record = any_record(&dice);
        entity_record expected = entity_record_quantise(&record);
        entity_record decoded = through_the_wire(&record, record.state.t + random_between(&dice, -30, 30));
        entity_record relayed = through_the_wire(&decoded, record.state.t);
        assert_alike(&decoded, &record, 1);
        assert_alike(&decoded, &expected, 0);
        assert_alike(&relayed, &expected, 0);
    }
}

TEST(a_heading_due_west_survives_from_either_side)
{
    for (int step = -20; step <= 20; step++) {
        entity_record record = {.state.heading_rad = M_PI + step * 1e-4};
        entity_record decoded = through_the_wire(&record, 0);
        assert_alike(&decoded, &record, 1);
    }
}

/* 16 bits of time, 1000001 for the id, then each field as a 1 and its usual bits: all zero but for x, which is 512. */
TEST(the_layout_is_fixed)
{
    const uint8_t expected[] = {0x03, 0xE8, 0x83, 0xDC, 0x00, 0x10, 0x02, 0x00, 0x80, 0x00,
                                0x04, 0x00, 0x40, 0x02, 0x08, 0x40, 0x40, 0x84, 0x40};
    uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
    entity_record record = {.id = 1, .state.t = 1, .state.position.x = 1};
    assert_int_equal(entity_record_encode(&record, bytes), sizeof expected);
    assert_memory_equal(bytes, expected, sizeof expected);
}

TEST(absurd_values_are_clamped_and_still_fit)
{
    const double absurd[] = {NAN, INFINITY, -INFINITY, 1e300, -1e300, 4e4};
    for (size_t i = 0; i < sizeof absurd / sizeof absurd[0]; i++) {
        double x = absurd[i];
        entity_record record = {UINT32_MAX,
                                PATH_PARABOLA,
                                ONSET_PLACED,
                                INTEREST_NONE,
                                true,
                                UINT32_MAX,
                                {x, {x, x, x}, {x, x, x}, {x, x}, x, x, x, x, UINT8_MAX}};
        assert_false(entity_record_can_hold(&record.state));
        entity_record decoded = through_the_wire(&record, 0);
        assert_between(xyz_length(decoded.state.position), 0, 4e5);
        assert_between(xyz_length(decoded.state.velocity), 0, 200);
        assert_between(xy_length(decoded.state.acceleration), 0, 50);
        assert_between(decoded.state.heading_rad, -M_PI, M_PI);
    }
}

TEST(a_record_that_is_cut_off_is_refused)
{
    random_source dice = {2};
    for (int round = 0; round < ROUNDS / 10; round++) {
        entity_record record = any_record(&dice);
        uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
        size_t size = entity_record_encode(&record, bytes);
        for (size_t cut = 0; cut < size; cut++)
            assert_int_equal(entity_record_decode(bytes, cut, 0, &record), 0);
    }
}

TEST(noise_is_refused_or_decodes_to_something_bounded)
{
    random_source dice = {3};
    int decoded_count = 0;
    for (int round = 0; round < ROUNDS * 10; round++) {
        uint8_t bytes[ENTITY_RECORD_MOST_BYTES];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_bits(&dice);
        entity_record record;
        if (entity_record_decode(bytes, random_below(&dice, sizeof bytes), 0, &record) == 0)
            continue;
        decoded_count++;
        assert_true(record.path <= PATH_PARABOLA && record.onset <= ONSET_PLACED && record.level <= INTEREST_NONE);
        assert_between(xyz_length(record.state.velocity), 0, 200);
        assert_between(record.state.t, -33, 33);
    }
    assert_true(decoded_count > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_arrives_within_a_few_millimetres_and_exactly_as_its_owner_expects),
        cmocka_unit_test(a_heading_due_west_survives_from_either_side),
        cmocka_unit_test(the_layout_is_fixed),
        cmocka_unit_test(absurd_values_are_clamped_and_still_fit),
        cmocka_unit_test(a_record_that_is_cut_off_is_refused),
        cmocka_unit_test(noise_is_refused_or_decodes_to_something_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
