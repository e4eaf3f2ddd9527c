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

static void push_order(news_queue *waiting, order_kind kind)
{
    news_queue_push(waiting, &(news){.kind = NEWS_ORDER, .order.kind = (uint8_t)kind});
}

static void assert_next_order(news_queue *waiting, order_kind kind)
{
    news item;
    assert_true(news_queue_pop(waiting, &item));
    assert_int_equal(item.kind, NEWS_ORDER);
    assert_int_equal(item.order.kind, kind);
}

TEST(a_reader_that_fell_behind_still_gets_its_orders_in_order_but_no_stale_blow)
{
    news_queue *waiting = news_queue_create();
    push_order(waiting, ORDER_FEELING);
    push_order(waiting, ORDER_CITY);
    push_departures(waiting, 10 * MOST_KNOWN_ENTITIES);
    push_order(waiting, ORDER_PLACE);
    push_order(waiting, ORDER_FEELING);
    assert_next_order(waiting, ORDER_CITY);
    assert_false(news_queue_pop(waiting, &(news){0}));
    push_order(waiting, ORDER_DUTIES);

    assert_true(news_queue_wants_present(waiting));
    assert_next_order(waiting, ORDER_PLACE);
    assert_next_order(waiting, ORDER_DUTIES);
    assert_false(news_queue_pop(waiting, &(news){0}));
    news_queue_free(waiting);
}

TEST(a_new_reader_gets_nothing_that_was_meant_for_the_old_one)
{
    news_queue *waiting = news_queue_create();
    push_order(waiting, ORDER_ROUTE);
    push_departures(waiting, 10 * MOST_KNOWN_ENTITIES);
    push_order(waiting, ORDER_PLACE);
    news_queue_start_afresh(waiting);
    push_order(waiting, ORDER_DUTIES);
    assert_false(news_queue_wants_present(waiting));
    assert_next_order(waiting, ORDER_DUTIES);
    assert_false(news_queue_pop(waiting, &(news){0}));
    news_queue_free(waiting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_present_of_the_fullest_world_fits),
        cmocka_unit_test(a_reader_that_fell_behind_gets_no_backlog_and_the_present_is_asked_for_once),
        cmocka_unit_test(a_reader_that_fell_behind_still_gets_its_orders_in_order_but_no_stale_blow),
        cmocka_unit_test(a_new_reader_gets_nothing_that_was_meant_for_the_old_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
