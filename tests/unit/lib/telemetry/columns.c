#include "telemetry/formats.h"

#include "base/random.h"
#include "support/testing.h"
#include "telemetry/outbox.h"

#include <glib.h>

/* Smooth, noisy, constant and stepping columns, so that every order and form is used. */
static drive_sample sample_at(size_t index, random_source *random)
{
    double t = 1234.5 + (double)index * SAMPLE_PERIOD_S;
    return (drive_sample){.number = (uint32_t)index,
                          .motion = {.t = t, .position = {100 * sin(t), -3e4 + t, 0}},
                          .steer_deg = random_between(random, -450, 450),
                          .gear = (int32_t)(index / 300) - 1,
                          .lane = index % 400 < 200 ? UINT32_MAX : 7,
                          .is_paused = index % 2 == 0};
}

TEST(rows_come_back_to_within_half_a_step_at_any_length)
{
    column_coder *coder = column_coder_create();
    g_autofree drive_sample *given = g_new(drive_sample, MOST_SAMPLES_IN_BLOCK);
    g_autofree drive_sample *taken = g_new(drive_sample, MOST_SAMPLES_IN_BLOCK);
    random_source random = {1};
    for (size_t count = 1; count <= MOST_SAMPLES_IN_BLOCK; count += 1 + count / 2) {
        for (size_t index = 0; index < count; index++)
            given[index] = sample_at(index, &random);
        byte_array block = {0};
        columns_encode(coder, &sample_format, given, count, &block);
        assert_int_equal(columns_count(&sample_format, block.items, block.count), count);
        assert_true(columns_decode(coder, &sample_format, block.items, block.count, taken));
        for (size_t index = 0; index < count; index++) {
            assert_near(taken[index].motion.t, given[index].motion.t, 0.51e-6);
            assert_near(taken[index].motion.position.x, given[index].motion.position.x, 0.51e-3);
            assert_near(taken[index].motion.position.y, given[index].motion.position.y, 0.51e-3);
            assert_near(taken[index].steer_deg, given[index].steer_deg, 0.51e-2);
            assert_true(taken[index].gear == given[index].gear && taken[index].lane == given[index].lane &&
                        taken[index].is_paused == given[index].is_paused && taken[index].number == index);
        }
        ARRAY_FREE(&block);
    }
    column_coder_free(coder);
}

TEST(absurd_values_are_clamped_and_a_block_with_fewer_columns_reads)
{
    column_coder *coder = column_coder_create();
    drive_sample sample = {.steer_deg = NAN, .throttle = INFINITY, .brake = -3, .stage = 2};
    row_format older = sample_format;
    older.column_count--;
    byte_array block = {0};
    columns_encode(coder, &older, &sample, 1, &block);
    assert_true(columns_decode(coder, &sample_format, block.items, block.count, &sample));
    assert_true(sample.steer_deg == 0 && sample.throttle == 1 && sample.brake == 0 && sample.stage == 0);
    ARRAY_FREE(&block);
    column_coder_free(coder);
}

TEST(a_damaged_block_is_refused_or_stays_within_range)
{
    enum {
        COUNT = 200
    };
    column_coder *coder = column_coder_create();
    g_autofree drive_sample *rows = g_new(drive_sample, MOST_SAMPLES_IN_BLOCK);
    random_source random = {2};
    for (size_t index = 0; index < COUNT; index++)
        rows[index] = sample_at(index, &random);
    byte_array block = {0};
    columns_encode(coder, &sample_format, rows, COUNT, &block);
    for (size_t size = 0; size < block.count; size++)
        assert_false(columns_decode(coder, &sample_format, block.items, size, rows));
    for (int trial = 0; trial < 3000; trial++) {
        g_autofree uint8_t *bytes = g_memdup2(block.items, block.count);
        bytes[random_below(&random, (uint32_t)block.count)] = (uint8_t)random_bits(&random);
        size_t count = columns_count(&sample_format, bytes, block.count);
        if (!columns_decode(coder, &sample_format, bytes, block.count, rows))
            continue;
        for (size_t index = 0; index < count; index++)
            assert_true(fabs(rows[index].steer_deg) <= 3600 && rows[index].throttle >= 0 && rows[index].throttle <= 1);
    }
    ARRAY_FREE(&block);
    column_coder_free(coder);
}

static int first_number_sent(sample_outbox *box, column_coder *coder)
{
    size_t size = 0;
    const uint8_t *parcel = sample_outbox_next(box, &size);
    drive_sample samples[SAMPLES_PER_PARCEL];
    return parcel != NULL && columns_decode(coder, &sample_format, parcel, size, samples) ? (int)samples[0].number : -1;
}

TEST(an_outbox_sends_again_exactly_what_was_not_acknowledged)
{
    column_coder *coder = column_coder_create();
    sample_outbox *box = sample_outbox_create();
    for (int count = 0; count < 35; count++)
        sample_outbox_add(box, &(drive_sample){0});
    for (int first = 0; first < 30; first += 10)
        assert_int_equal(first_number_sent(box, coder), first);
    assert_int_equal(first_number_sent(box, coder), -1);

    sample_outbox_acknowledge(box, 10);
    sample_outbox_start_again(box);
    sample_outbox_flush(box);
    for (int first = 10; first <= 30; first += 10)
        assert_int_equal(first_number_sent(box, coder), first);
    sample_outbox_acknowledge(box, 35);
    assert_int_equal(sample_outbox_acknowledged(box), 35);
    sample_outbox_free(box);
    column_coder_free(coder);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_back_to_within_half_a_step_at_any_length),
        cmocka_unit_test(absurd_values_are_clamped_and_a_block_with_fewer_columns_reads),
        cmocka_unit_test(a_damaged_block_is_refused_or_stays_within_range),
        cmocka_unit_test(an_outbox_sends_again_exactly_what_was_not_acknowledged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
