/* Gives every driver in a school an examiner, announces each "fault", and tells the driver of it if asked to. It adds
 * the commands "examine" and "add_fault". docs/faults.md describes them. */
#pragma once

#include "record/sample_feed.h"
#include "school/school.h"

void marking_join_school(school *host, sample_feed *samples);
