#include "fuzz/fuzz.h"
#include "gateway/pdu.h"

#include <string.h>

static bool is_finite(xyz value)
{
    return isfinite(value.x) && isfinite(value.y) && isfinite(value.z);
}

int fuzz_one(const uint8_t *bytes, size_t size)
{
    for (size_t length; (length = pdu_length(bytes, size)) > 0; bytes += length, size -= length) {
        REQUIRE(length <= size);
        entity_state_pdu pdu;
        if (!entity_state_read(&pdu, bytes, length))
            continue;
        REQUIRE(is_finite(pdu.location) && is_finite(pdu.velocity) && is_finite(pdu.acceleration));
        REQUIRE(is_finite(pdu.orientation) && is_finite(pdu.angular_velocity));
        REQUIRE(strlen(pdu.marking) <= MARKING_LETTERS);
        for (const char *letter = pdu.marking; *letter != '\0'; letter++)
            REQUIRE(*letter >= ' ' && *letter <= '~');
    }
    return 0;
}
