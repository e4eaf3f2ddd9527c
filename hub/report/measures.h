/* The figures of a drive, or of part of one. assets/report/measures.csv names and defines each. */
#pragma once

#include "base/json_file.h"
#include "report/account.h"

/* An object with a number for each measure's key, or null where there was nothing to measure. The caller releases it.
 */
json_t *measures_of(const account *drive, stretch part);

/* Null for NAN. */
json_t *json_measured(double value);

/* NAN for null, or a missing key. */
static inline double measure_in(const json_t *measures, const char *key)
{
    return json_number_or(measures, key, NAN);
}
