#include "link/news_queue.h"

#include "support/testing.h"

static void push_departures(news_queue *waiting, uint32_t count)
{
    for (uint32_t id = 1; id <= count; id++)
        news_queue_push(waiting, &(news){.kind = NEWS_DEPARTURE, .id = id});
}

TEST(the_present_of_the_fullest_world_fits)
{
    news_queue *waiting = news_queue_create();
    uint32_t count = 3 * MOST_KNOWN_ENTITIES + 100;
    push_departures(waiting, count);
    news item;
    for (uint32_t id = 1; id <= count; id++) {
        assert_true(news_queue_pop(waiting, &item));
        assert_int_equal(item.id, id);
    }
    assert_false(news_queue_wants_present(waiting));
    news_queue_free(waiting);
}

TEST(a_reader_that_fell_behind_gets_no_backlog_and_the_present_is_asked_for_once)
{
    news_queue *waiting = news_queue_create();
    push_departures(waiting, 10 * MOST_KNOWN_ENTITIES);
    assert_false(news_queue_wants_present(waiting));
    news item;
    assert_false(news_queue_pop(waiting, &item));
    push_departures(waiting, 1);

    assert_true(news_queue_wants_present(waiting));
    assert_false(news_queue_wants_present(waiting));
    news_queue_push(waiting, &(news){.kind = NEWS_OWN_ID});
    assert_true(news_queue_pop(waiting, &item));
    assert_int_equal(item.kind, NEWS_OWN_ID);
    assert_false(news_queue_pop(waiting, &item));
    news_queue_free(waiting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_present_of_the_fullest_world_fits),
        cmocka_unit_test(a_reader_that_fell_behind_gets_no_backlog_and_the_present_is_asked_for_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
