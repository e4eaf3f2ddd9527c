#include "base/array.h"
#include "gateway/earth_motion.h"
#include "support/places.h"
#include "support/testing.h"

#include <glib.h>
#include <string.h>

/* As the samples' own notes give them. Headings are clockwise from north. */
static const struct sample {
    const char *name, *marking;
    uint8_t version, exercise, algorithm, records;
    uint32_t timestamp, appearance;
    dis_id id;
    dis_type type;
    xyz location, orientation;
    double latitude_deg, longitude_deg, height_m, heading_deg, pitch_deg, roll_deg;
} samples[] = {
    {"26",
     "26",
     6,
     7,
     2,
     0,
     0x001e91e2,
     0x00200000,
     {42, 4, 26},
     {1, 1, 39, 7, 2, 1, 0},
     {4374082.8049, 1667679.9573, 4318284.3689},
     {1.935047, 0, -2.319237},
     42.88248100,
     20.87004414,
     499.384,
     90,
     0,
     0},
    {"vbs-articulated-parameters",
     "13",
     6,
     1,
     4,
     16,
     0x7bab1540,
     0x00200000,
     {1425, 2850, 1},
     {1, 1, 20000, 0, 0, 3, 243},
     {3999544.8039, -149846.7154, 4949674.3627},
     {3.100596, -0.614084, 3.078120},
     51.22870999,
     -2.14563681,
     201.070,
     0.166,
     -3.587,
     -3.764},
    {"vrf-articulated-parameters",
     "Leo2A4 1",
     6,
     1,
     4,
     8,
     0x23d70f26,
     0x00400000,
     {1, 3001, 4},
     {1, 1, 78, 1, 2, 0, 0},
     {3529294.8758, 555520.4392, 5265906.3839},
     {-1.414810, 0.000201, 2.547648},
     56.02295155,
     8.94511700,
     42.893,
     270,
     -0.014,
     -0.053},
    {"articulated_parts",
     "Leopard2",
     7,
     1,
     2,
     2,
     0x9011a3dc,
     0x001193a1,
     {1, 200, 1},
     {1, 2, 57, 1, 1, 1, 0},
     {3521841.2229, 523619.3661, 5274056.1402},
     {1.724580, 0.009163, -2.549290},
     56.15467443,
     8.45665801,
     3.365,
     89.998,
     -0.633,
     0.090},
    {"attached_parts",
     "Leopard2",
     7,
     1,
     2,
     1,
     0x733d1a6a,
     0x001193a1,
     {1, 200, 1},
     {1, 2, 57, 1, 1, 1, 0},
     {3521841.2229, 523619.3661, 5274056.1402},
     {1.724580, 0.009163, -2.549290},
     56.15467443,
     8.45665801,
     3.365,
     89.998,
     -0.633,
     0.090},
    {"separationVP",
     "Leopard2",
     7,
     1,
     2,
     1,
     0x29402008,
     0x001193a1,
     {1, 200, 1},
     {1, 2, 57, 1, 1, 1, 0},
     {3521841.2229, 523619.3661, 5274056.1402},
     {1.724580, 0.009163, -2.549290},
     56.15467443,
     8.45665801,
     3.365,
     89.998,
     -0.633,
     0.090},
};

static void assert_at(xyz got, xyz expected, double tolerance)
{
    assert_between(xyz_length(xyz_sub(got, expected)), 0, tolerance);
}

TEST(other_simulators_packets_decode_to_their_listed_values)
{
    for (const struct sample *known = samples; known < samples + COUNT_OF(samples); known++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(reference_path_or_skip(text_of("dis/EntityStatePdu-%s.raw", known->name)),
                                        &bytes, &size, NULL));
        entity_state_pdu pdu;
        for (size_t cut = 0; cut < size; cut++)
            assert_false(entity_state_read(&pdu, (uint8_t *)bytes, cut));
        assert_true(entity_state_read(&pdu, (uint8_t *)bytes, size));
        assert_true(pdu.version == known->version && pdu.exercise == known->exercise &&
                    pdu.algorithm == known->algorithm && pdu.variable_records == known->records);
        assert_true(pdu.timestamp == known->timestamp && pdu.appearance == known->appearance && pdu.force == 1);
        assert_memory_equal(&pdu.id, &known->id, sizeof pdu.id);
        assert_memory_equal(&pdu.type, &known->type, sizeof pdu.type);
        assert_string_equal(pdu.marking, known->marking);
        assert_at(pdu.location, known->location, 1e-4);
        assert_at(pdu.orientation, known->orientation, 2e-6);

        projection origin = projection_at((lat_lon){known->latitude_deg, known->longitude_deg});
        motion_state motion = entity_state_motion_after(&pdu, &origin, 1);
        assert_at(motion.position, (xyz){0, 0, known->height_m}, 0.002);
        assert_near(angle_wrap(motion.heading_rad - radians(90 - known->heading_deg)), 0, 2e-5);
        assert_near(degrees(motion.pitch_rad), known->pitch_deg, 0.001);
        assert_near(degrees(motion.roll_rad), known->roll_deg, 0.001);

        entity_state_set_motion(&pdu, &origin, &motion);
        assert_at(pdu.location, known->location, 0.001);
        assert_at(pdu.orientation, known->orientation, 2e-6);
    }
}

/* A car at the origin that faces east at 10 m/s, gains 2 m/s each second, and turns left at 0.5 rad/s. */
TEST(each_algorithm_follows_its_closed_form)
{
    const double t = 2, speed = 10, gain = 2, spin = 0.5, turn = spin * t;
    const xy arc = {speed * sin(turn) / spin, speed * (1 - cos(turn)) / spin};
    const xy spiral = {arc.x + gain * (t * sin(turn) / spin + (cos(turn) - 1) / square(spin)),
                       arc.y + gain * (sin(turn) / square(spin) - t * cos(turn) / spin)};
    const struct {
        xy place;
        double heading_rad;
    } expected[] = {
        [DIS_STATIC] = {{0, 0}, 0},  [DIS_FPW] = {{20, 0}, 0},   [DIS_RPW] = {{20, 0}, turn},
        [DIS_RVW] = {{24, 0}, turn}, [DIS_FVW] = {{24, 0}, 0},   [DIS_FPB] = {arc, 0},
        [DIS_RPB] = {arc, turn},     [DIS_RVB] = {spiral, turn}, [DIS_FVB] = {spiral, 0},
    };
    projection origin = projection_at((lat_lon){-33.9, 151.2});
    for (int algorithm = DIS_STATIC; algorithm <= DIS_FVB; algorithm++) {
        entity_state_pdu sent = {0}, heard;
        entity_state_set_motion(
            &sent, &origin,
            &(motion_state){.velocity = {speed, 0, 0}, .acceleration = {gain, 0}, .yaw_rate_rad_s = spin});
        sent.algorithm = (uint8_t)algorithm;
        if (algorithm >= DIS_FPB) {
            sent.velocity = (xyz){speed, 0, 0};
            sent.acceleration = (xyz){gain, 0, 0};
        }
        uint8_t bytes[ENTITY_STATE_BYTES];
        entity_state_write(&sent, bytes);
        assert_true(entity_state_read(&heard, bytes, sizeof bytes));
        motion_state motion = entity_state_motion_after(&heard, &origin, t);
        assert_at(motion.position, xyz_at(expected[algorithm].place, 0), 0.001);
        assert_near(motion.heading_rad, expected[algorithm].heading_rad, 1e-5);
    }
}

TEST(a_number_that_is_not_finite_is_refused)
{
    uint8_t bytes[ENTITY_STATE_BYTES];
    entity_state_pdu heard;
    entity_state_write(&(entity_state_pdu){.acceleration = {0, NAN, 0}}, bytes);
    assert_false(entity_state_read(&heard, bytes, sizeof bytes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(other_simulators_packets_decode_to_their_listed_values),
                                       cmocka_unit_test(each_algorithm_follows_its_closed_form),
                                       cmocka_unit_test(a_number_that_is_not_finite_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
