#include "transport/inbox.h"

#include "support/testing.h"

#include <malloc.h>

enum {
    MESSAGE_BYTES = 4096,
    MESSAGES = 1000,
};

/* The leak checker overlooks NNG's blocks, so the plain build counts them. */
TEST(a_message_that_was_taken_is_freed_at_the_next_taking)
{
    static const uint8_t bytes[MESSAGE_BYTES];
    static inbox *volatile lasting; /* an inbox is never freed */
    lasting = inbox_create(false);
    size_t used_before = mallinfo2().uordblks;
    for (int count = 0; count < MESSAGES; count++) {
        inbox_post(lasting, (letter){.message = message_of(bytes, sizeof bytes)});
        assert_int_equal(nng_msg_len(inbox_take(lasting, 0)->message), sizeof bytes);
    }
    assert_null(inbox_take(lasting, 0));
    assert_in_range(mallinfo2().uordblks, 0, used_before + MESSAGES / 100 * sizeof bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_message_that_was_taken_is_freed_at_the_next_taking)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
