#include "base/table.h"
#include "fuzz/fuzz.h"

#include <string.h>

int fuzz_one(const uint8_t *bytes, size_t size)
{
    error err;
    table *rows = table_read(fuzz_file(bytes, size), (const char *const[]){"t", "steer", NULL}, &err);
    if (rows == NULL) {
        REQUIRE(err.message[0] != '\0' && strchr(err.message, '\n') == NULL);
        return 0;
    }
    for (size_t row = 0; row < table_row_count(rows); row++) {
        double number = 0;
        REQUIRE(table_line_of(rows, row) > 0 && table_text(rows, row, table_column(rows, "t")) != NULL);
        REQUIRE(!table_amount(rows, row, table_column(rows, "steer"), "deg", &number, &err) || isfinite(number));
    }
    table_free(rows);
    return 0;
}
