#include "base/array.h"
#include "base/handover.h"
#include "base/histogram.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/random.h"
#include "support/places.h"
#include "support/process.h"
#include "support/testing.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>

TEST(random_bits_are_the_published_splitmix_sequence)
{
    random_source random = {1234567};
    assert_int_equal(random_bits(&random), 6457827717110365317U);
    assert_int_equal(random_bits(&random), 3203168211198807973U);
}

TEST(percentiles_are_within_one_percent)
{
    histogram values = {0};
    assert_near(histogram_percentile(&values, 50), 0, 0);
    for (int value = 1; value <= 10000; value++)
        histogram_add(&values, value);
    assert_near(histogram_percentile(&values, 50), 5000, 50);
    assert_near(histogram_percentile(&values, 99), 9900, 99);
    assert_near(values.max, 10000, 0);
}

enum {
    HANDED_OVER = 100000
};

typedef struct pair {
    int number, negative;
} pair;

typedef struct hand {
    queue *all;
    latest *newest;
} hand;

static void *hand_over(void *shared)
{
    hand *self = shared;
    for (int number = 1; number <= HANDED_OVER; number++) {
        latest_put(self->newest, &(pair){number, -number});
        while (!queue_push(self->all, &number))
            sched_yield();
    }
    return NULL;
}

TEST(hand_overs_keep_order_and_never_tear)
{
    hand shared = {queue_create(sizeof(int), 1000), latest_create(sizeof(pair))};
    assert_null(latest_get(shared.newest));
    pthread_t writer;
    pthread_create(&writer, NULL, hand_over, &shared);
    for (int expected = 1, number = 0; expected <= HANDED_OVER; expected++) {
        while (!queue_pop(shared.all, &number))
            sched_yield();
        const pair *newest = latest_get(shared.newest);
        assert_that(number == expected && newest->number >= number && newest->negative == -newest->number, "at %d",
                    expected);
    }
    pthread_join(writer, NULL);
    queue_free(shared.all);
    latest_free(shared.newest);
}

static void count_visit(void *visits, size_t index, size_t worker)
{
    ((int *)visits)[index] += worker < parallel_worker_count();
}

TEST(parallel_jobs_each_run_once)
{
    int visits[500] = {0};
    parallel_for(COUNT_OF(visits), count_visit, visits);
    for (size_t index = 0; index < COUNT_OF(visits); index++)
        assert_int_equal(visits[index], 1);
}

TEST(an_abandoned_output_leaves_the_old_file)
{
    const char *path = scratch_file("kept", "old");
    error err;
    output file;
    assert_true(output_begin(&file, path, 0666, &err));
    fputs("new", file.stream);
    const char *draft = text_of("%s", file.draft_path);
    output_abandon(&file);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_string_equal(text, "old");
    assert_false(g_file_test(draft, G_FILE_TEST_EXISTS));
    assert_false(output_begin(&file, "/dev/null", 0666, &err));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_bits_are_the_published_splitmix_sequence),
        cmocka_unit_test(percentiles_are_within_one_percent),
        cmocka_unit_test(hand_overs_keep_order_and_never_tear),
        cmocka_unit_test(parallel_jobs_each_run_once),
        cmocka_unit_test(an_abandoned_output_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
