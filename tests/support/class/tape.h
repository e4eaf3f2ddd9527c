/* Records a classroom's session on the caller's thread, since simulated time would outrun a recorder's own. */
#pragma once

#include "school/school.h"

typedef struct tape tape;

tape *tape_open(const char *path);

/* As a classroom's `add_parts`, with the tape as its context. */
void tape_join_school(void *self, school *host);

/* Finishes the recording and frees the tape, once the school has been freed. */
void tape_finish(tape *self);
