/* Which monitor shows which screen. */
#include "draw/monitors.h"
#include "support/testing.h"

#include <string.h>

enum {
    WIDTH_PX = 100
};

/* Each letter is a socket, in the desktop's order. They are added from the right, to be sorted. */
static monitor_list row_of(const char *sockets)
{
    monitor_list row = {0};
    for (int i = (int)strlen(sockets) - 1; i >= 0; i--)
        monitor_list_add(&row, (monitor){(unsigned long)sockets[i], {i * WIDTH_PX, 0, WIDTH_PX, WIDTH_PX}});
    return row;
}

/* `expected` has each screen's socket, or a dash. */
static void assert_shared(const char *first, const char *now, const char *expected)
{
    monitor_list at_first = row_of(first), at_present = row_of(now);
    SDL_Rect bounds[MOST_MONITORS];
    char found[MOST_MONITORS + 1] = "";
    monitors_share_out(&at_first, &at_present, strlen(expected), bounds);
    for (size_t i = 0; i < strlen(expected); i++)
        found[i] = (char)(bounds[i].w > 0 ? now[bounds[i].x / WIDTH_PX] : '-');
    assert_string_equal(found, expected);
}

TEST(screens_keep_their_monitors_and_spare_ones_stay_at_the_edges)
{
    assert_shared("abcde", "abcde", "bcd");
    assert_shared("abcde", "bcd", "bcd");
    assert_shared("abc", "cab", "abc");
    assert_shared("abcde", "abce", "bc-");
}

TEST(the_view_ahead_takes_the_nearest_monitor_that_is_left)
{
    assert_shared("abc", "ac", "-ac");
    assert_shared("abc", "c", "-c-");
    assert_shared("abcde", "ade", "a-d-e");
    assert_shared("ab", "a", "-a");
    assert_shared("abc", "c", "c");
    assert_shared("abc", "", "---");
}

TEST(a_monitor_in_another_socket_takes_the_empty_place)
{
    assert_shared("abc", "acx", "axc");
    assert_shared("abc", "xabc", "abc");
}

TEST(a_monitor_that_repeats_another_does_not_count)
{
    monitor_list row = row_of("ab");
    monitor_list_add(&row, (monitor){'c', {0, 0, 2 * WIDTH_PX, WIDTH_PX}});
    assert_int_equal(row.count, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screens_keep_their_monitors_and_spare_ones_stay_at_the_edges),
        cmocka_unit_test(the_view_ahead_takes_the_nearest_monitor_that_is_left),
        cmocka_unit_test(a_monitor_in_another_socket_takes_the_empty_place),
        cmocka_unit_test(a_monitor_that_repeats_another_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
