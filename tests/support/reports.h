/* Reads what `report` and `export` give. Each fails the test if it cannot. */
#pragma once

#include "base/table.h"
#include "report/measures.h"
#include "report/wording.h"
#include "support/testing.h"

#include <string.h>

/* Within 1%. */
#define assert_measure(object, key, expected)                                                                          \
    test_between(__FILE__, __LINE__, key, measure_in(object, key), (expected)-fabs(expected) / 100,                    \
                 (expected) + fabs(expected) / 100)
#define assert_holds(text, phrase) assert_that(strstr(text, phrase) != NULL, "there is no \"%s\"", phrase)
#define assert_lacks(text, phrase) assert_that(strstr(text, phrase) == NULL, "there is \"%s\"", phrase)

/* The `drivers` of `causeway-hub report --json` with these further words. The caller releases them. */
json_t *report_drivers(const char *const *words);

/* The first in the list that has this `name`. */
const json_t *item_named(const json_t *list, const char *name);

/* An item of the list that is the object's member `key`. */
const json_t *item_of(const json_t *object, const char *key, size_t index);

/* One of the tables that `export` wrote. Free it with table_free. */
table *read_export(const char *folder, const char *name);

/* It lasts until the program ends. */
const char *text_of_file(const char *path);

/* Anywhere among its bytes. */
bool file_holds(const char *path, const char *text);

/* In any file below it. */
bool folder_holds(const char *folder, const char *text);

/* The caller closes it. */
recording *open_recording(const char *path);

/* When the first driver's newest sample was made, on this machine's clock, or 0. */
double newest_sample_s(const char *recording_path);
