/* What assets/report/debrief.html is filled in with. Everything in it is text, ready to read. */
#pragma once

#include "report/account.h"

/* One drive's part. `wording` is wording_load's, and is only read. The caller releases each result. */
json_t *debrief_of(const account *drive, const json_t *summary, const json_t *wording);

json_t *debrief_comparison(json_t *const summaries[2], json_t *const debriefs[2], const json_t *wording);

/* `debriefs` is a list, and `comparison` may be NULL. */
bool debrief_write(json_t *debriefs, json_t *comparison, const json_t *wording, FILE *stream, error *err);
