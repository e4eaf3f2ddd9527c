/* Writes a map's nodes and ways as OpenStreetMap XML.
 *
 * A town is drawn on a square plan, and the survey bends the whole plan gently, so that streets curve while things
 * that were side by side stay so. Nodes must come before ways, so a town is surveyed twice, once for each, and takes
 * no memory in proportion to its size.
 *
 * Tags are written "key=value|key=value", and need no escaping. */
#pragma once

#include "base/array.h"
#include "city/projection.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct survey {
    FILE *stream;
    projection origin;
    double bend_m, bend_phase_rad;
    bool is_writing_ways;
    int64_t node_count, way_count;
    ARRAY(int64_t) way; /* the nodes of the way in hand */
} survey;

typedef struct plan_box {
    xy low, high;
} plan_box;

int64_t survey_node(survey *self, xy place, const char *tags);

/* Each adds to the way in hand. */
void survey_join(survey *self, int64_t node);
int64_t survey_pass(survey *self, xy place, const char *tags);

/* Passes through points along a cubic Bezier curve, but not through its ends. */
void survey_curve(survey *self, xy from, xy first_pull, xy second_pull, xy to);

/* Passes through points along a straight of the plan, so that it bends with it, but not through its ends. */
void survey_straight(survey *self, xy from, xy to);

/* Ends the way in hand. */
void survey_way(survey *self, const char *tags, ...) __attribute__((format(printf, 2, 3)));

/* Each adds a closed outline to the way in hand. */
void survey_ring(survey *self, const xy *corners, size_t count);
void survey_outline(survey *self, plan_box box);

plan_box plan_box_between(xy corner, xy opposite);
plan_box plan_box_inset(plan_box box, double inset_m);
