/* Figures as a person reads them. Each function returns a JSON string, which the caller releases. */
#pragma once

#include "base/error.h"
#include "base/geometry.h"
#include "base/json_file.h"

#include <jansson.h>

/* From assets/report: {"measures":[{key, group, title, unit, meaning}], "hazards":[{key, title}]}. NULL on failure. */
json_t *wording_load(error *err);

/* `unit` is one of those in assets/report/measures.csv, and the value is in SI. NAN is a dash. */
json_t *wording_amount(double value, const char *unit, bool uses_mph);

/* The same with a sign, or "none" where the two read alike. */
json_t *wording_change(double from, double to, const char *unit, bool uses_mph);

/* "3:07" */
json_t *wording_clock(double seconds);

static inline double wording_speed_scale(bool uses_mph)
{
    return uses_mph ? MPH_PER_M_S : KMH_PER_M_S;
}

/* "" for a missing key, or one that is no text. */
static inline const char *text_in(const json_t *object, const char *key)
{
    return json_text_or(object, key, "");
}
